"""The interface through which cells run, and its local form: threads."""

import time
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from queue import SimpleQueue
from threading import Event, Thread
from typing import Protocol

from c45ens.common.errors import InputError, Message, Spell
from c45ens.common.threads import Stopped, stopped_by
from c45ens.datasets.dataset import Dataset
from c45ens.experiment.cell import encode_cell
from c45ens.experiment.design import CellId, CellSpec
from c45ens.experiment.running.evaluation import evaluate

_QUEUED_PER_JOB = 4  # keeps the threads busy while the finished cells are written
_LONGEST_REASON = 500
_GRACE_SECONDS = 0.15  # our own fits stop within this; a rival's cannot be stopped, and is abandoned


@dataclass(frozen=True)
class Finished:
    id: CellId
    seconds: float
    content: bytes = b""  # the encoded cell
    failure: str | tuple[Message, ...] | None = None  # a refusal is data until its reader is known

    def reason(self, spell: Spell) -> str:
        text = InputError(self.failure).words(spell) if isinstance(self.failure, tuple) else str(self.failure)
        return " ".join(text.split())[:_LONGEST_REASON]


FinishedCells = Generator[Finished, None, None]


def attempt(spec: CellSpec, data: Dataset) -> Finished:
    """Compute a cell. A failure is returned, not raised, so that the other cells go on."""
    start = time.perf_counter()
    try:
        content = encode_cell(evaluate(spec, data), spec.key)
    except InputError as error:
        return Finished(spec.id, time.perf_counter() - start, failure=error.messages)
    except (Exception, SystemExit) as error:
        message = str(error).strip()
        failure = f"{type(error).__name__}: {message}" if message else type(error).__name__
        return Finished(spec.id, time.perf_counter() - start, failure=failure)
    return Finished(spec.id, time.perf_counter() - start, content)


class Executor(Protocol):
    @property
    def workers(self) -> int:
        """How many cells run at once."""

    def run(self, specs: Iterator[CellSpec], datasets: Mapping[str, Dataset]) -> FinishedCells:
        """Yield cells as they finish, taking specs only as needed. Closing the generator stops the work."""


@dataclass(frozen=True)
class Threads:
    workers: int

    def run(self, specs: Iterator[CellSpec], datasets: Mapping[str, Dataset]) -> FinishedCells:
        waiting: SimpleQueue[CellSpec | None] = SimpleQueue()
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

        # Daemon threads, because Python would wait at exit for a pool's, however long a rival's fit takes.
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
                if isinstance(result := finished.get(), BaseException):
                    raise result
                pending -= 1
                yield result
        finally:
            stop.set()
            for _ in range(len(threads) + 1):
                waiting.put(None)
            deadline = time.monotonic() + _GRACE_SECONDS
            for thread in threads:
                thread.join(max(0, deadline - time.monotonic()))
