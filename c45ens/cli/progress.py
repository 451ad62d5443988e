"""A run's progress on standard error: a bar on a terminal, and a line now and then in a log."""

import gc
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

import click

from c45ens.cli.messages import say
from c45ens.common.wording import counted
from c45ens.experiment.config.plan import Plan
from c45ens.experiment.folder.results import Results
from c45ens.experiment.running.executors import Executor
from c45ens.experiment.running.runner import OnProgress, run_plan
from c45ens.report.tables.by_name import write_tables

_LOG_SECONDS = 15
_INTERRUPTED = 130  # what shells report for Ctrl-C


def run_with_progress(plan: Plan, folder: Path, executor: Executor) -> Results:
    try:
        with progress_bar(plan.design.name, plan.design.n_cells) as on_progress:
            return run_plan(plan, folder, executor, on_progress, say, write_tables)
    except KeyboardInterrupt:
        say(f"Interrupted. Finished cells are kept in {folder}; the same command resumes.")
        gc.freeze()  # else Python spends most of a second collecting the libraries' objects on its way out
        raise click.exceptions.Exit(_INTERRUPTED) from None


def status(done: int, total: int, share: float, elapsed: float) -> str:
    """The time left goes by the share of the work that is done, since cells differ ten-thousandfold."""
    text = f"{done:,}/{total:,} cells, {timedelta(seconds=round(elapsed))} gone"
    if not 0 < share < 1:
        return text
    return f"{text}, about {timedelta(seconds=round(elapsed * (1 - share) / share))} left"


@contextmanager
def progress_bar(name: str, n_cells: int) -> Iterator[OnProgress]:
    start = logged = time.monotonic()
    shown = 0.0  # the share is an estimate, which may fall; the percentage should not
    bar = _terminal_bar() if sys.stderr.isatty() else None

    def show(done: int, total: int, share: float) -> None:
        nonlocal logged, shown
        now, shown = time.monotonic(), max(shown, share)
        text = status(done, total, share, now - start)
        if done == 0:
            say(f"{counted(n_cells, 'cell')}: {n_cells - total:,} stored, {total:,} to compute.")
        if bar and total:
            bar.update(bar.task_ids[0], completed=shown, description=text)
            bar.start()
            if done == total:
                bar.stop()
        elif done and (done == total or now - logged > _LOG_SECONDS):
            logged = now
            say(f"{name}: {shown:.0%}, {text}")

    try:
        yield show
    finally:
        if bar and bar.live.is_started:
            bar.stop()


def _terminal_bar() -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn

    columns = SpinnerColumn(), BarColumn(30), TaskProgressColumn(), TextColumn("{task.description}")
    bar = Progress(*columns, console=Console(stderr=True), refresh_per_second=4, redirect_stdout=False)
    bar.add_task("", total=1)
    return bar
