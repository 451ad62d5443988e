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

_LOG_SECONDS = 15  # between the lines of a log
_QUIET_SECONDS = 1.0  # work that ends sooner shows nothing
_BAR_WIDTH = 30


class ProgressBar:
    """The progress of one task. `name` heads its lines in a log; a `transient` bar is wiped at the end."""

    def __init__(self, name: str, transient: bool = False) -> None:
        self._name = name
        self._transient = transient
        self._share = 0.0
        self._started = self._last_logged = time.monotonic()
        self._bar: Any = None  # rich's, made when it is first shown

    def show(self, text: str, share: float | None, last: bool = False) -> None:
        """Show `text`, and the `share` of the work that is done, or None if that is not known.

        The share may be an estimate, but what is shown never falls. The `last` call is always logged, and
        closes the bar.
        """
        now = time.monotonic()
        self._share = max(self._share, share or 0)
        text = _with_times(text, share or 0, now - self._started)
        if sys.stderr.isatty():
            self._bar = self._bar or _terminal_bar(share is not None, self._transient)
            self._bar.update(self._bar.task_ids[0], completed=self._share, description=text)
            self._bar.start()
        elif last or now - self._last_logged > _LOG_SECONDS:
            self._last_logged = now
            say(f"{self._name}: {text}" if share is None else f"{self._name}: {self._share:.0%}, {text}")
        if last:
            self.close()

    def close(self) -> None:
        if self._bar and self._bar.live.is_started:
            self._bar.stop()


def _with_times(text: str, share: float, elapsed: float) -> str:
    """`text`, the time gone, and the time left if the rest goes at the same pace."""
    text = f"{text}, {timedelta(seconds=round(elapsed))} gone"
    if not 0 < share < 1:
        return text
    return f"{text}, about {timedelta(seconds=round(elapsed * (1 - share) / share))} left"


@contextmanager
def fit_progress(learner: Learner) -> Iterator[None]:
    """Show how far the fit inside has come: an ensemble's members, one tree's cases, or else only the time.

    The fit's threads only add to the counts. A thread of its own shows them, so that the time moves on even
    while the fit reports nothing.
    """
    done: dict[Unit, float] = {"members": 0, "cases": 0}
    lock, ended = threading.Lock(), threading.Event()

    def count(unit: Unit, amount: float) -> None:
        with lock:
            done[unit] += amount

    def state() -> tuple[str, float | None]:
        # Inner folds grow more members than the ensemble has, and then the share is not known.
        if learner.size and done["members"] <= learner.size:
            return f"{done['members']:,.0f}/{learner.size:,} members", done["members"] / learner.size
        if learner.declared.is_one_tree:
            return "cases in leaves", min(done["cases"], 1)
        return "fitting", None

    def follow() -> None:
        with closing(ProgressBar(learner.method, transient=True)) as bar:
            pause = _QUIET_SECONDS
            while not ended.wait(pause):
                bar.show(*state())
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
    """Give `blocks` one by one, showing the rows done, unless a terminal shows the rows themselves."""

    def follow() -> Iterator[slice]:
        start = time.monotonic()
        for block in blocks:
            if block.start and time.monotonic() - start > _QUIET_SECONDS and not sys.stdout.isatty():
                bar.show(f"{block.start:,}/{n_rows:,} rows", block.start / n_rows)
            yield block

    with closing(ProgressBar(name, transient=True)) as bar:
        yield follow()


def _terminal_bar(share_is_known: bool, transient: bool) -> Any:
    # Most commands end before a bar is due, so they need not import rich.
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn

    columns = SpinnerColumn(), BarColumn(_BAR_WIDTH), TaskProgressColumn(), TextColumn("{task.description}")
    bar = Progress(
        *columns,
        console=Console(stderr=True),
        refresh_per_second=4,
        redirect_stdout=False,
        transient=transient,
    )
    bar.add_task("", total=1 if share_is_known else None)
    return bar
