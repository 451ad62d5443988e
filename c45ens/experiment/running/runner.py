"""Running a plan: compute the cells that its folder lacks, then summarise them all."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, nullcontext, suppress
from importlib.util import find_spec
from pathlib import Path

from c45ens.common.errors import InputError, Message, Option
from c45ens.common.threads import available_cores
from c45ens.common.wording import counted, listed
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.options import ReadOptions
from c45ens.ensembles.methods.boosting import EARLY_STOPS
from c45ens.experiment.cell import Cell, CellStore, decode_cell
from c45ens.experiment.config.domain_entries import reload
from c45ens.experiment.config.plan import Plan
from c45ens.experiment.design import ALGORITHM_VERSION, CellId, Design, Series
from c45ens.experiment.external.methods import check_source
from c45ens.experiment.external.rival_fitting import single_threaded
from c45ens.experiment.folder import layout
from c45ens.experiment.folder.manifest import MANIFEST
from c45ens.experiment.folder.publishing import claimed, publish
from c45ens.experiment.folder.results import Results
from c45ens.experiment.folder.trees import write_trees
from c45ens.experiment.running.executors import Executor, Finished, FinishedCells, Threads
from c45ens.experiment.running.schedule import Schedule
from c45ens.experiment.spelling import as_key

_REPORT_SECONDS = 0.1
_MOST_FAILURES_SHOWN = 20

OnProgress = Callable[[int, int, float], None]  # cells finished, cells to compute, share of the work done
OnNotice = Callable[[Message], None]


def _quiet(*news: object) -> None:
    pass


def make_executor(jobs: int | None, scheduler: object, on_notice: OnNotice) -> Executor:
    """`scheduler` is None, an address, or a Dask Cluster or Client."""
    if jobs is not None and jobs < 1:
        raise InputError(f"should be 1 or more, not {jobs}.", place=Option("jobs"))
    if scheduler is None:
        return Threads(jobs or available_cores())
    if isinstance(scheduler, str) and not scheduler.strip():
        raise InputError(
            "it is empty.", "Give an address, such as tcp://HOST:8786.", place=Option("scheduler")
        )
    if jobs is not None:
        problem = "A cluster's workers decide how many cells run at once."
        raise InputError(problem, "Leave out ", Option("jobs", None), ".")
    if find_spec("distributed") is None:
        raise InputError("A scheduler needs Dask.", 'In the c45ens checkout, run: pip install ".[cluster]"')
    from c45ens.experiment.running.cluster import Cluster

    return Cluster(scheduler, on_notice)


def absent_cells(design: Design, store: CellStore) -> Iterator[CellId]:
    for series in design.series():
        yield from (cell for cell in design.cells(series) if not store.is_current(design.spec(cell).key))


def run_plan(
    plan: Plan,
    folder: Path,
    executor: Executor,
    on_progress: OnProgress = _quiet,
    on_notice: OnNotice = _quiet,
    write_tables: Callable[[Results], object] = _quiet,
) -> Results:
    """Run or resume `plan` in `folder`. Cells that fail are listed in the results' `missing`.

    `write_tables` is called while the folder is still ours, so that no other run's summary gets our tables.
    """
    start = time.perf_counter()
    with claimed(folder):
        store = CellStore(folder / layout.CELLS)
        for draft in store.folder.glob(".*.tmp"):  # half-written by a run that was killed
            draft.unlink(missing_ok=True)
        widths = {label: len(data.schema.attributes) for label, data in plan.datasets.items()}
        schedule = Schedule(plan.design, absent_cells(plan.design, store), widths)
        on_progress(0, schedule.total, 0.0)
        failures = _compute(plan, schedule, store, executor, on_progress) if schedule.total else {}
        effort: dict[str, object] = {
            "seconds": round(time.perf_counter() - start, 1),
            "workers": executor.workers,
            "cells": plan.design.n_cells,
            "cells_computed": schedule.total - len(failures),
        }
        target, notice = publish(plan, folder, store, failures, effort)
        layout.mark_latest(target)
        results = Results(target)
        write_tables(results)
        write_trees(target, plan.design, plan.datasets)
    if notice:
        on_notice(notice)
    for lone in _lone_trees(results):
        on_notice(lone)
    return results


def _lone_trees(results: Results) -> Iterator[Message]:
    """For each boosting method, where it was no ensemble."""
    folds = results.folds
    alone = folds[(folds["members"] == 1) & folds["stop_reason"].isin(EARLY_STOPS)]
    for label, rows in alone.groupby("method"):
        if (results.methods[str(label)].size or 1) > 1:
            n_cells = len(rows.drop_duplicates(list(CellId._fields)))
            where = f"{counted(n_cells, 'cell')} of {listed(list(rows['domain'].unique()))}"
            yield Message(f"It stopped at one tree in {where}.", "It is plain C4.5 there.", place=str(label))


def _run_cells(
    design: Design, cells: Iterable[CellId], datasets: dict[str, Dataset], executor: Executor
) -> FinishedCells:
    with single_threaded() if any(method.is_rival for method in design.methods.values()) else nullcontext():
        yield from executor.run(map(design.spec, cells), datasets)


def _compute(
    plan: Plan, schedule: Schedule, store: CellStore, executor: Executor, on_progress: OnProgress
) -> dict[CellId, str]:
    failures = {}
    reported = time.monotonic()
    datasets = {label: plan.datasets[label] for label in schedule.domains}
    with closing(_run_cells(plan.design, schedule, datasets, executor)) as results:
        for count, result in enumerate(results, 1):
            if result.failure is None:
                store.save(plan.design.spec(result.id).key, result.content)
            elif _blames_the_data(result):  # so its other cells would fail alike, each as slowly
                raise InputError(result.reason(plan.spell), place=result.id.domain)
            else:
                failures[result.id] = result.reason(plan.spell)
            schedule.record(result.id, result.seconds)
            if count == schedule.total or time.monotonic() - reported > _REPORT_SECONDS:
                on_progress(count, schedule.total, schedule.share_done())
                reported = time.monotonic()
    return failures


def _blames_the_data(result: Finished) -> bool:
    """Whether the way out is to read the domain otherwise, which makes all its cells anew."""
    messages = result.failure if isinstance(result.failure, tuple) else ()
    return any(option.name in ReadOptions.model_fields for message in messages for option in message.options)


def failure_notice(results: Results) -> Message:
    """The cells that failed, with a line for each series and reason."""
    groups: dict[tuple[Series, str], list[CellId]] = {}
    for missing in results.missing:
        groups.setdefault((missing.cell.series, missing.reason), []).append(missing.cell)
    lines = [
        f"\n  {first}{f' and {len(rest)} more' if rest else ''}: {reason}"
        for (_, reason), (first, *rest) in groups.items()
    ]
    if len(lines) > _MOST_FAILURES_SHOWN:
        lines[_MOST_FAILURES_SHOWN:] = [f"\n  ... {results.folder / MANIFEST} lists them all."]
    problem = f"{len(results.missing):,} of {results.design.n_cells:,} cells failed."
    return Message(problem, "The next run tries them again.", *lines)


def recompute(design: Design, ids: list[CellId], store: CellStore) -> dict[CellId, Cell]:
    """The few cells that a plot needs and a folder lacks, as on a fresh clone."""
    outdated = [cell for cell in ids if design.methods[cell.method].is_outdated]
    if design.algorithm != ALGORITHM_VERSION or outdated:
        cell = (outdated or ids)[0]
        problem = f"it lacks {cell}, and this c45ens computes cells differently from the one that made it."
        raise InputError(problem, "Run the experiment again.", place=store.folder)
    for label in {cell.method for cell in ids}:
        check_source(design.methods[label])
    home = store.folder.parent.resolve()  # stored paths start here
    design = design.with_paths(lambda path: os.path.normpath(home / path))
    datasets = {label: reload(label, design.domains[label]) for label in {cell.domain for cell in ids}}
    cells = {}
    with closing(_run_cells(design, ids, datasets, Threads(available_cores()))) as results:
        for result in results:
            if result.failure is not None:
                raise InputError(f"{result.id} failed: {result.reason(as_key)}")
            cells[result.id] = decode_cell(result.content)
            with suppress(OSError):  # a read-only folder still gets its plot
                store.save(design.spec(result.id).key, result.content)
    return cells
