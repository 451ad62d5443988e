"""A run's progress on standard error: a bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import click

from c45ens.experiment.running.runner import OnProgress

_LOG_SECONDS = 15


def status(done: int, total: int, share: float, elapsed: float) -> str:
    """The time left goes by the share of the work that is done, since cells differ ten-thousandfold."""
    text = f"{done:,}/{total:,} cells, {timedelta(seconds=round(elapsed))} gone"
    if not 0 < share < 1:
        return text
    return f"{text}, about {timedelta(seconds=round(elapsed * (1 - share) / share))} left"


@contextmanager
def progress_bar(name: str) -> Iterator[OnProgress]:
    start = logged = time.monotonic()
    shown = 0.0  # the share is an estimate, which may fall; the percentage should not

    def log(done: int, total: int, share: float) -> None:
        nonlocal logged, shown
        shown = max(shown, share)
        if done == total or time.monotonic() - logged > _LOG_SECONDS:
            logged = time.monotonic()
            click.echo(f"{name}: {shown:.0%}, {status(done, total, share, logged - start)}", err=True)

    if not sys.stderr.isatty():
        yield log
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn

    columns = SpinnerColumn(), BarColumn(30), TaskProgressColumn(), TextColumn("{task.description}")
    bar = Progress(*columns, console=Console(stderr=True), refresh_per_second=4, redirect_stdout=False)
    task = bar.add_task("", total=1)

    def draw(done: int, total: int, share: float) -> None:
        nonlocal shown
        shown = max(shown, share)
        bar.update(task, completed=shown, description=status(done, total, share, time.monotonic() - start))
        if done == 0:
            bar.start()
        if done == total:
            bar.stop()

    try:
        yield draw
    finally:
        if bar.live.is_started:
            bar.stop()
