"""Telling whoever watches how far a fit has come, from any of its threads."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

# "members" counts an ensemble's finished members. "cases" is the share of a tree's cases now in leaves.
Unit = Literal["members", "cases"]
Watcher = Callable[[Unit, float], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Within this block, and on the threads that it starts, `advance` calls `watcher`."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def advance(unit: Unit, amount: float) -> None:
    """Report that this much more is done. It does nothing if nobody watches."""
    if watcher := _watcher.get():
        watcher(unit, amount)
