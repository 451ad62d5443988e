"""Computing the few cells that a plot needs and a result folder lacks, as on a fresh clone.

Every command that shows results imports this module, and few of them compute a cell. So the readers and the
learners are imported only when they are needed.
"""

from c45ens.experiment.cell import Cell, CellStore
from c45ens.experiment.design import CellId, Design


def recompute(design: Design, ids: list[CellId], store: CellStore) -> dict[CellId, Cell]:
    from c45ens.experiment.running import runner

    return runner.recompute(design, ids, store)
