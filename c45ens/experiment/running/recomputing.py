"""Computing the few cells that a plot needs and a result folder lacks, as on a fresh clone.

Every command that shows results imports this module, and few of them compute a cell. So the readers and the
learners are imported only when they are needed.
"""

import os
from contextlib import closing, suppress
from pathlib import Path

from c45ens.common.errors import InputError
from c45ens.common.threads import available_cores
from c45ens.datasets.dataset import Dataset
from c45ens.experiment.cell import Cell, CellStore, decode_cell
from c45ens.experiment.design import ALGORITHM_VERSION, CellId, Design, DomainInfo

_RUN_AGAIN = "Run the experiment again."


def recompute(design: Design, ids: list[CellId], store: CellStore) -> dict[CellId, Cell]:
    """Compute cells of a stored design, and add them to its store.

    Raises InputError if the code or the data has changed, since the cells would not match the summary.
    """
    from c45ens.experiment.running.executors import Threads, run_cells
    from c45ens.experiment.spelling import as_key

    _check_code(design, ids, store)
    run_folder = store.folder.parent.resolve()  # stored paths start here
    design = design.with_paths(lambda path: os.path.normpath(run_folder / path))
    datasets = {label: _reload(label, design.domains[label]) for label in {cell.domain for cell in ids}}
    cells = {}
    with closing(run_cells(design, ids, datasets, Threads(available_cores()))) as results:
        for result in results:
            if result.failure is not None:
                raise InputError(f"{result.id} failed: {result.reason(as_key)}")
            cells[result.id] = decode_cell(result.content)
            with suppress(OSError):  # a read-only folder still gets its plot
                store.save(design.spec(result.id).key, result.content)
    return cells


def _check_code(design: Design, ids: list[CellId], store: CellStore) -> None:
    outdated = [cell for cell in ids if design.methods[cell.method].settings.is_outdated]
    if design.algorithm != ALGORITHM_VERSION or outdated:
        cell = (outdated or ids)[0]
        problem = f"it lacks {cell}, and this c45ens computes cells differently from the one that made it."
        raise InputError(problem, _RUN_AGAIN, place=store.folder)
    for label in {cell.method for cell in ids}:
        design.methods[label].settings.check_source()


def _reload(label: str, domain: DomainInfo) -> Dataset:
    """The very data that the stored run used."""
    from c45ens.datasets.loading import load_dataset
    from c45ens.datasets.options import ReadOptions

    options = dict(domain.source)
    if not options:
        raise InputError("results do not keep a data frame.", _RUN_AGAIN, place=label)
    source = Path(options.pop("path")) if "path" in options else options.pop("name")
    data = load_dataset(source, ReadOptions(**options))
    if data.checksum != domain.checksum:
        problem = "it has changed since these results were made, or c45ens now reads or splits it otherwise."
        raise InputError(problem, _RUN_AGAIN, place=source)
    return data
