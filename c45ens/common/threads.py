"""Running work on other threads, and stopping it there, since they never see Ctrl-C themselves."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from queue import SimpleQueue
from threading import Event
from typing import Any, Self, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each enclosing `stopped_by` adds its event. A pool copies the context, so its threads inherit them all.
_events: ContextVar[tuple[Event, ...]] = ContextVar("stop_events", default=())
_in_pool: ContextVar[bool] = ContextVar("in_pool", default=False)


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
    """The cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def free_jobs(jobs: int) -> int:
    """`jobs`, or 1 on a thread of a pool, since the pool's other threads have the other cores."""
    return 1 if jobs <= 1 or _in_pool.get() else jobs


class CancellablePool:
    """Up to `jobs` threads. Leaving the block stops the calls that are under way, and waits for them."""

    def __init__(self, jobs: int) -> None:
        self.jobs = jobs
        self._pool, self._stop = ThreadPoolExecutor(jobs), Event()
        # Its length counts the submitted calls that `join` has yet to see. A deque needs no lock.
        self._unjoined: deque[None] = deque()
        self._ended: SimpleQueue[Future[Any]] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stop.set()
        self._pool.shutdown(cancel_futures=True)

    def start(self, function: Callable[..., Result], *arguments: Any) -> Future[Result]:
        """A call whose result the caller waits for itself."""
        return self._pool.submit(copy_context().run, self._call, function, *arguments)

    def submit(self, function: Callable[..., Result], *arguments: Any) -> Future[Result]:
        """A call for `join` to wait for. It may submit others."""
        self._unjoined.append(None)
        future = self.start(function, *arguments)
        future.add_done_callback(self._ended.put)
        return future

    def join(self) -> None:
        """Wait for all that was submitted, or raise the first error as soon as it happens."""
        while self._unjoined:
            self._ended.get().result()
            self._unjoined.pop()

    def _call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        _in_pool.set(True)
        with stopped_by(self._stop):
            return function(*arguments)


def thread_map(function: Callable[[Item], Result], items: Iterable[Item], jobs: int) -> Iterator[Result]:
    """`map` on `jobs` threads, in order. An error or Ctrl-C stops the calls that are under way."""
    if free_jobs(jobs) == 1:
        yield from map(function, items)
        return
    pending: deque[Future[Result]] = deque()
    with CancellablePool(jobs) as pool:
        for item in items:
            pending.append(pool.start(function, item))
            if len(pending) > 2 * jobs:  # enough to keep the threads busy, and few results wait in memory
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
