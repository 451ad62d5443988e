"""Running a plan: compute the cells that its folder lacks, then summarise them all."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

from c45ens.common.errors import InputError
from c45ens.common.threads import available_cores
from c45ens.experiment.config.plan import Plan
from c45ens.experiment.design import CellId, Design
from c45ens.experiment.folder import layout
from c45ens.experiment.folder.publishing import claimed, publish
from c45ens.experiment.folder.results import Results
from c45ens.experiment.folder.store import CellStore
from c45ens.experiment.running.executors import Executor, Threads
from c45ens.experiment.running.rival_fitting import single_threaded
from c45ens.experiment.running.schedule import Schedule

_REPORT_SECONDS = 0.1

OnProgress = Callable[[int, int, float], None]  # cells finished, cells to compute, share of the work done
OnNotice = Callable[[str], None]


def _quiet(*news: object) -> None:
    pass


def make_executor(jobs: int | None, scheduler: str | None, on_notice: OnNotice = _quiet) -> Executor:
    if scheduler is None:
        return Threads(jobs or available_cores())
    if not scheduler.strip():
        raise InputError("The scheduler's address is empty. Give one, such as tcp://HOST:8786.")
    if jobs is not None:
        raise InputError("A cluster's workers decide how many cells run at once. Leave out --jobs.")
    if find_spec("distributed") is None:
        raise InputError('A scheduler needs Dask. In the c45ens checkout, run: pip install ".[cluster]"')
    from c45ens.experiment.running.cluster import Cluster

    return Cluster(scheduler, on_notice)


def default_folder(plan: Plan) -> Path:
    return layout.RESULTS / plan.design.name


def absent_cells(design: Design, store: CellStore) -> Iterator[CellId]:
    for series in design.series():
        yield from (cell for cell in design.cells(series) if design.spec(cell).key not in store)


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
        store.sweep()
        widths = {label: len(data.schema.attributes) for label, data in plan.datasets.items()}
        schedule = Schedule(plan.design, absent_cells(plan.design, store), widths)
        n_cells = plan.design.n_cells
        on_notice(f"{n_cells:,} cells: {n_cells - schedule.total:,} stored, {schedule.total:,} to compute.")
        failures = _compute(plan, schedule, store, executor, on_progress) if schedule.total else {}
        effort: dict[str, object] = {
            "seconds": round(time.perf_counter() - start, 1),
            "workers": executor.workers,
            "cells": n_cells,
            "cells_computed": schedule.total - len(failures),
        }
        target, notice = publish(plan, folder, store, failures, effort)
        layout.mark_latest(target)
        if notice:
            on_notice(notice)
        results = Results(target)
        write_tables(results)
    return results


def _compute(
    plan: Plan, schedule: Schedule, store: CellStore, executor: Executor, on_progress: OnProgress
) -> dict[CellId, str]:
    failures = {}
    on_progress(0, schedule.total, 0.0)
    reported = time.monotonic()
    datasets = {label: plan.datasets[label] for label in schedule.domains}
    with (
        single_threaded(any(method.is_rival for method in plan.design.methods.values())),
        closing(executor.run(map(plan.design.spec, schedule), datasets)) as results,
    ):
        for count, result in enumerate(results, 1):
            if result.failure is None:
                store.save(plan.design.spec(result.id).key, result.content)
            else:
                failures[result.id] = result.failure
            schedule.record(result.id, result.seconds)
            if count == schedule.total or time.monotonic() - reported > _REPORT_SECONDS:
                on_progress(count, schedule.total, schedule.share_done())
                reported = time.monotonic()
    return failures
