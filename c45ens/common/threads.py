"""Running work on other threads, and stopping it there, since they never see Ctrl-C themselves."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from threading import Event
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_events: ContextVar[tuple[Event, ...]] = ContextVar("stop_events", default=())


class Stopped(BaseException):
    """The work was called off. Like KeyboardInterrupt, it passes `except Exception`."""


@contextmanager
def stopped_by(event: Event) -> Iterator[None]:
    """Within this block, `checkpoint` raises `Stopped` once `event` is set."""
    token = _events.set((*_events.get(), event))
    try:
        yield
    finally:
        _events.reset(token)


def checkpoint() -> None:
    """Raise `Stopped` if this thread's work was called off. The tree core calls it as it goes."""
    for event in _events.get():
        if event.is_set():
            raise Stopped


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_map(function: Callable[[Item], Result], items: Iterable[Item], jobs: int) -> Iterator[Result]:
    """`map` on `jobs` threads, in order. An error or Ctrl-C stops the calls that are under way."""
    if jobs <= 1:
        yield from map(function, items)
        return
    stop = Event()

    def call(item: Item) -> Result:
        with stopped_by(stop):
            return function(item)

    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(jobs)
    try:
        for item in items:
            pending.append(pool.submit(copy_context().run, call, item))
            if len(pending) > 2 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
