"""Running a plan: compute the cells that its folder lacks, then summarise them all."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

from c45ens.common.errors import InputError, Message, Option
from c45ens.common.threads import available_cores
from c45ens.datasets.options import ReadOptions
from c45ens.experiment.cell import CellStore
from c45ens.experiment.config.plan import Plan
from c45ens.experiment.design import CellId, Design, Series
from c45ens.experiment.folder import layout
from c45ens.experiment.folder.manifest import MANIFEST, Manifest
from c45ens.experiment.folder.publishing import Effort, locked, publish
from c45ens.experiment.folder.results import Results
from c45ens.experiment.folder.trees import write_trees
from c45ens.experiment.running.evaluation import Finished
from c45ens.experiment.running.executors import Executor, Threads, run_cells
from c45ens.experiment.running.recomputing import recompute
from c45ens.experiment.running.schedule import Schedule

_REPORT_SECONDS = 0.1  # the least time between two reports of progress
_MAX_FAILURES_SHOWN = 20

OnProgress = Callable[[int, int, float], None]  # cells finished, cells to compute, share of the work done
OnNotice = Callable[[Message], None]


def _ignore(*arguments: object) -> None:
    pass


def run_plan(
    plan: Plan,
    folder: Path,
    executor: Executor,
    on_progress: OnProgress = _ignore,
    on_notice: OnNotice = _ignore,
    write_tables: Callable[[Results], object] = _ignore,
) -> Results:
    """Run or resume `plan` in `folder`. Cells that fail are listed in the results' `missing`.

    `write_tables` is called while the folder is still locked, so that no other run's summary gets our tables.
    """
    start = time.perf_counter()
    design = plan.design
    with locked(folder):
        store = CellStore(folder / layout.CELLS)
        store.remove_drafts()
        n_attributes = {label: len(data.schema.attributes) for label, data in plan.datasets.items()}
        schedule = Schedule(design, absent_cells(design, store), n_attributes)
        on_progress(0, schedule.total, 0.0)
        failures = _compute(plan, schedule, store, executor, on_progress) if schedule.total else {}
        effort = Effort(
            seconds=round(time.perf_counter() - start, 1),
            workers=executor.workers,
            cells=design.n_cells,
            cells_computed=schedule.total - len(failures),
        )
        manifest = Manifest.of_run(design.seen_from(folder), plan.all_domains, failures, plan.notices)
        target, notice = publish(manifest, folder, store, effort)
        layout.mark_latest(target)
        results = Results(target, recompute=recompute)
        write_tables(results)
        write_trees(target, design, plan.datasets)
    if notice:
        on_notice(notice)
    for label, folds in results.folds.groupby("method"):
        for notice in design.methods[str(label)].settings.notices(folds):
            on_notice(notice.at(str(label)))
    return results


def make_executor(jobs: int | None, scheduler: object, on_notice: OnNotice) -> Executor:
    """Local threads; or a cluster, if `scheduler` is an address, or a Dask Cluster or Client."""
    if jobs is not None and jobs < 1:
        raise InputError(f"should be 1 or more, not {jobs}.", place=Option("jobs"))
    if scheduler is None:
        return Threads(jobs or available_cores())
    if isinstance(scheduler, str) and not scheduler.strip():
        fix = "Give an address, such as tcp://HOST:8786."
        raise InputError("it is empty.", fix, place=Option("scheduler"))
    if jobs is not None:
        problem = "A cluster's workers decide how many cells run at once."
        raise InputError(problem, "Leave out ", Option("jobs", None), ".")
    if find_spec("distributed") is None:
        raise InputError("A scheduler needs Dask.", 'In the c45ens checkout, run: pip install ".[cluster]"')
    from c45ens.experiment.running.cluster import Cluster

    return Cluster(scheduler, on_notice)


def absent_cells(design: Design, store: CellStore) -> Iterator[CellId]:
    """The cells that a run has to compute."""
    for series in design.series():
        yield from (cell for cell in design.cells(series) if not store.is_current(design.spec(cell).key))


def _compute(
    plan: Plan, schedule: Schedule, store: CellStore, executor: Executor, on_progress: OnProgress
) -> dict[CellId, str]:
    """Compute the scheduled cells, and store each as it finishes. Returns the reason for each that failed."""
    failures = {}
    reported = time.monotonic()
    datasets = {label: plan.datasets[label] for label in schedule.domains}
    with closing(run_cells(plan.design, schedule, datasets, executor)) as results:
        for count, result in enumerate(results, 1):
            if result.failure is None:
                store.save(plan.design.spec(result.id).key, result.content)
            elif _blames_the_data(result):  # the domain's other cells would fail too, each as slowly
                raise InputError(result.reason(plan.spell), place=result.id.domain)
            else:
                failures[result.id] = result.reason(plan.spell)
            schedule.record(result.id, result.seconds)
            if count == schedule.total or time.monotonic() - reported > _REPORT_SECONDS:
                on_progress(count, schedule.total, schedule.share_done())
                reported = time.monotonic()
    return failures


def _blames_the_data(result: Finished) -> bool:
    """Whether the failure's fix is a reading option. Changing one gives all the domain's cells new keys."""
    messages = result.failure if isinstance(result.failure, tuple) else ()
    return any(option.name in ReadOptions.model_fields for message in messages for option in message.options)


def failure_notice(results: Results) -> Message:
    """The cells that failed, with a line for each series and reason."""
    groups: dict[tuple[Series, str], list[CellId]] = {}
    for missing in results.missing:
        groups.setdefault((missing.cell.series, missing.reason), []).append(missing.cell)
    lines = []
    for (_, reason), (first, *rest) in groups.items():
        others = f" and {len(rest)} more" if rest else ""
        lines.append(f"\n  {first}{others}: {reason}")
    if len(lines) > _MAX_FAILURES_SHOWN:
        lines[_MAX_FAILURES_SHOWN:] = [f"\n  ... {results.folder / MANIFEST} lists them all."]
    problem = f"{len(results.missing):,} of {results.design.n_cells:,} cells failed."
    return Message(problem, "The next run tries them again.", *lines)
