"""Showing progress on standard error: a bar on a terminal, and a line now and then in a log."""

import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import timedelta
from typing import Any

from c45ens.cli.messages import say
from c45ens.common.progress import Unit, watched_by
from c45ens.ensembles import Learner

_LOG_SECONDS = 15
_QUIET_SECONDS = 1.0  # work that ends sooner shows nothing


class Meter:
    """A `transient` bar is wiped when it closes."""

    def __init__(self, name: str, transient: bool = False) -> None:
        self._name, self._transient, self._share = name, transient, 0.0
        self._start = self._logged = time.monotonic()
        self._bar: Any = None

    def show(self, text: str, share: float | None, last: bool = False) -> None:
        """`share` is of the work, if that is known. It may be an estimate, but what is shown never falls."""
        now, self._share = time.monotonic(), max(self._share, share or 0)
        text = status(text, share or 0, now - self._start)
        if sys.stderr.isatty():
            self._bar = self._bar or _terminal_bar(share is not None, self._transient)
            self._bar.update(self._bar.task_ids[0], completed=self._share, description=text)
            self._bar.start()
        elif last or now - self._logged > _LOG_SECONDS:
            self._logged = now
            say(f"{self._name}: {text}" if share is None else f"{self._name}: {self._share:.0%}, {text}")
        if last:
            self.close()

    def close(self) -> None:
        if self._bar and self._bar.live.is_started:
            self._bar.stop()


def status(text: str, share: float, elapsed: float) -> str:
    text = f"{text}, {timedelta(seconds=round(elapsed))} gone"
    if not 0 < share < 1:
        return text
    return f"{text}, about {timedelta(seconds=round(elapsed * (1 - share) / share))} left"


@contextmanager
def fit_progress(learner: Learner) -> Iterator[None]:
    """Follows an ensemble's members, or one tree's cases. For other methods it shows only the time."""
    done: dict[Unit, float] = {"members": 0, "cases": 0}
    lock, ended = threading.Lock(), threading.Event()

    def count(unit: Unit, amount: float) -> None:
        with lock:
            done[unit] += amount

    def state() -> tuple[str, float | None]:
        if learner.size and done["members"] <= learner.size:
            return f"{done['members']:,.0f}/{learner.size:,} members", done["members"] / learner.size
        if learner.is_one_tree:
            return "cases in leaves", min(done["cases"], 1)
        return "fitting", None

    def follow() -> None:
        with closing(Meter(learner.method, transient=True)) as meter:
            pause = _QUIET_SECONDS
            while not ended.wait(pause):
                meter.show(*state())
                pause = _QUIET_SECONDS / 4

    follower = threading.Thread(target=follow)
    follower.start()
    try:
        with watched_by(count):
            yield
    finally:
        ended.set()
        follower.join()


@contextmanager
def block_progress(name: str, blocks: Sequence[slice], n_rows: int) -> Iterator[Iterator[slice]]:
    """Follows blocks of rows as they are printed, unless a terminal shows the rows themselves."""

    def follow() -> Iterator[slice]:
        start = time.monotonic()
        for block in blocks:
            if block.start and time.monotonic() - start > _QUIET_SECONDS and not sys.stdout.isatty():
                meter.show(f"{block.start:,}/{n_rows:,} rows", block.start / n_rows)
            yield block

    with closing(Meter(name, transient=True)) as meter:
        yield follow()


def _terminal_bar(measured: bool, transient: bool) -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn

    columns = SpinnerColumn(), BarColumn(30), TaskProgressColumn(), TextColumn("{task.description}")
    bar = Progress(
        *columns,
        console=Console(stderr=True),
        refresh_per_second=4,
        redirect_stdout=False,
        transient=transient,
    )
    bar.add_task("", total=1 if measured else None)
    return bar
