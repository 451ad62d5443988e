"""Computing the few cells that a plot needs and a folder lacks, as on a fresh clone."""

from contextlib import closing, suppress

from c45ens.common.errors import InputError
from c45ens.common.threads import available_cores
from c45ens.experiment.cell import Cell, decode_cell
from c45ens.experiment.config.domain_entries import reload
from c45ens.experiment.design import ALGORITHM_VERSION, CellId, Design
from c45ens.experiment.folder.store import CellStore
from c45ens.experiment.running.executors import Threads


def recompute(design: Design, ids: list[CellId], store: CellStore) -> dict[CellId, Cell]:
    if design.algorithm != ALGORITHM_VERSION:
        raise InputError(
            f"{store.folder} lacks {ids[0]}, and this c45ens computes cells differently from the one that "
            "made these results. Run the experiment again."
        )
    datasets = {label: reload(label, design.domains[label]) for label in {cell.domain for cell in ids}}
    cells = {}
    with closing(Threads(available_cores()).run(map(design.spec, ids), datasets)) as results:
        for result in results:
            if result.failure is not None:
                raise InputError(f"{result.id} failed: {result.failure}")
            key = design.spec(result.id).key
            cells[result.id] = decode_cell(result.content, key)
            with suppress(OSError):  # a read-only folder still gets its plot
                store.save(key, result.content)
    return cells
