"""The interface through which cells run, and its local form: threads."""

import time
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import islice
from queue import SimpleQueue
from threading import Event, Thread
from typing import Protocol

from c45ens.common.threads import Stopped, stopped_by
from c45ens.datasets.dataset import Dataset
from c45ens.experiment.design import CellId, CellSpec, Design
from c45ens.experiment.external.rival_fitting import single_threaded
from c45ens.experiment.running.evaluation import Finished, attempt

_QUEUED_PER_JOB = 4  # keeps the threads busy while the finished cells are written
_GRACE_SECONDS = 0.15  # our own fits stop within this; a rival's cannot be stopped, and is abandoned

FinishedCells = Generator[Finished, None, None]


class Executor(Protocol):
    """Where cells are computed: `Threads`, or a `cluster.Cluster`."""

    @property
    def workers(self) -> int:
        """How many cells run at once."""

    def run(self, specs: Iterator[CellSpec], datasets: Mapping[str, Dataset]) -> FinishedCells:
        """Yield cells as they finish, taking specs only as needed. Closing the generator stops the work."""


def run_cells(
    design: Design, cells: Iterable[CellId], datasets: Mapping[str, Dataset], executor: Executor
) -> FinishedCells:
    """`executor.run` on these cells, with other libraries kept to one thread if any method may call them."""
    needs_limit = any(method.settings.starts_threads for method in design.methods.values())
    with single_threaded() if needs_limit else nullcontext():
        yield from executor.run(map(design.spec, cells), datasets)


@dataclass(frozen=True)
class Threads:
    """Runs cells on threads of this process, which share the data.

    They are daemon threads and not a `ThreadPoolExecutor`, because Python would wait for a pool's threads at
    exit, however long a rival's fit takes.
    """

    workers: int

    def run(self, specs: Iterator[CellSpec], datasets: Mapping[str, Dataset]) -> FinishedCells:
        waiting: SimpleQueue[CellSpec | None] = SimpleQueue()  # None ends a thread
        finished: SimpleQueue[Finished | BaseException] = SimpleQueue()
        stop = Event()

        def work() -> None:
            try:
                with stopped_by(stop):
                    while (spec := waiting.get()) and not stop.is_set():
                        finished.put(attempt(spec, datasets[spec.id.domain]))
            except Stopped:
                pass
            except BaseException as error:
                finished.put(error)

        threads: list[Thread] = []
        pending = 0
        try:
            while True:
                for spec in islice(specs, _QUEUED_PER_JOB * self.workers - pending):
                    waiting.put(spec)
                    pending += 1
                    if len(threads) < self.workers:
                        thread = Thread(target=work, daemon=True)
                        thread.start()
                        threads.append(thread)
                if not pending:
                    return
                result = finished.get()
                if isinstance(result, BaseException):
                    raise result
                pending -= 1
                yield result
        finally:
            stop.set()
            for _ in range(len(threads) + 1):  # Ctrl-C may have come between starting one and listing it
                waiting.put(None)
            deadline = time.monotonic() + _GRACE_SECONDS
            for thread in threads:
                thread.join(max(0, deadline - time.monotonic()))
