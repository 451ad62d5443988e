"""Running cells on a Dask cluster. Workers need the same c45ens, and no shared file system."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice
from threading import Event
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker, WorkerPlugin, as_completed, get_worker
from distributed.comm.addressing import get_address_host_port
from distributed.deploy.cluster import Cluster as Deployment

import c45ens
from c45ens.common.errors import InputError, Message, Option
from c45ens.common.threads import Stopped, stopped_by
from c45ens.common.wording import quoted
from c45ens.datasets.dataset import Dataset
from c45ens.ensembles import METHODS
from c45ens.experiment.design import ALGORITHM_VERSION, CellId, CellSpec
from c45ens.experiment.running.evaluation import Finished, attempt
from c45ens.experiment.running.executors import FinishedCells

_CONNECT_SECONDS = 10
_QUEUED_PER_THREAD = 4
_MIN_QUEUED = 32  # an adaptive cluster grows only if it sees waiting work
_RECOUNT_CELLS = 50  # workers come and go, so they are counted again after this many cells
_KILLS_WORKERS = "every worker that tried it died, even with no other cell, perhaps for want of memory"
_SAME_VERSION = "Install the same c45ens on the scheduler and every worker."


class _Datasets(WorkerPlugin):
    """Carries the data to the workers, and stops a worker's fits when the run ends.

    The scheduler hands a plugin to each worker once, also to those that join or restart later. Scattered data
    would be lost with the worker that held it.
    """

    def __init__(self, datasets: Mapping[str, Dataset]) -> None:
        self.datasets = {label: replace(data) for label, data in datasets.items()}  # without their ranks

    def setup(self, worker: Any) -> None:
        self.stop = Event()

    def teardown(self, worker: Any) -> None:
        self.stop.set()


def _version() -> str:
    """All that must be the same on a worker for it to give the same cells."""
    revisions = "".join(f", {name} {method.revision}" for name, method in METHODS.items() if method.revision)
    return f"{c45ens.__version__} (algorithm {ALGORITHM_VERSION}{revisions})"


def _check_version(worker: str, theirs: object, ours: str) -> None:
    if theirs != ours:
        found = f"c45ens {theirs}" if isinstance(theirs, str) else "no c45ens that can run cells"
        raise InputError(f"The worker at {worker} has {found}, and this is c45ens {ours}.", _SAME_VERSION)


def _attempt_on_worker(plugin_name: str, version: str, spec: CellSpec) -> Finished | None:
    """The task that Dask runs for a cell. It returns None if the worker closed before the cell was done."""
    worker = get_worker()
    _check_version(worker.address, _version(), version)  # it may have joined after the first check
    plugin: Any = worker.plugins[plugin_name]
    try:
        spec.method.settings.check_source()
    except InputError as error:
        fix = "Put the same code on every worker."
        raise InputError(
            f"The worker at {worker.address} cannot run {spec.id.method}: {error}", fix
        ) from error
    with suppress(Stopped), stopped_by(plugin.stop):
        return attempt(spec, plugin.datasets[spec.id.domain])
    return None  # the worker is closing


class Cluster:
    """An `Executor` for a scheduler's address, or for Dask's own Cluster or Client, which is left open."""

    def __init__(self, scheduler: Any, on_notice: Callable[[Message], None]) -> None:
        if not isinstance(scheduler, str | Client | Deployment):
            problem = f"should be an address, a Dask Cluster or a Client, not {quoted(scheduler)}."
            raise InputError(problem, place=Option("scheduler"))
        status = getattr(scheduler, "status", "running")  # a Cluster's is an Enum
        if getattr(status, "name", status) != "running":
            raise InputError("it is not running.", "Start a new one.", place=Option("scheduler"))
        self.scheduler = scheduler
        self.address: Any = scheduler
        if isinstance(scheduler, Deployment):
            self.address = scheduler.scheduler_address
        elif isinstance(scheduler, Client):
            self.address = getattr(scheduler.scheduler, "address", None)
        self.on_notice = on_notice
        self.workers = 0  # the most threads seen

    def run(self, specs: Iterator[CellSpec], datasets: Mapping[str, Dataset]) -> FinishedCells:
        client: Any = self.scheduler if isinstance(self.scheduler, Client) else self._connect()
        plugin_name = f"c45ens-{uuid4()}"
        running: dict[Any, CellSpec] = {}
        try:
            versions = client.run(_version, on_error="return")
            for worker, version in versions.items():
                _check_version(worker, version, _version())
            if not versions:
                self.on_notice(Message(f"The cluster at {self.address} has no workers yet. Waiting for one."))
            client.register_plugin(_Datasets(datasets), name=plugin_name)
            lost: list[CellSpec] = []
            yield from self._stream(client, plugin_name, specs, running, lost)
            # Dask gives up on every cell that was on a dying worker. Run alone, only the cause is lost again.
            for spec in lost:
                lost_again: list[CellSpec] = []
                yield from self._stream(client, plugin_name, iter([spec]), running, lost_again)
                if lost_again:
                    yield Finished(spec.id, 0.0, failure=_KILLS_WORKERS)
        except (OSError, CancelledError) as error:
            fix = "Finished cells are kept; the next run resumes."
            raise InputError(f"Lost the scheduler at {self.address}.", fix) from error
        finally:
            if client.status == "running":
                with suppress(Exception):  # never registered, or the scheduler is gone
                    client.cancel(list(running))
                    client.unregister_worker_plugin(plugin_name)
            if client is not self.scheduler:
                client.close()

    def _connect(self) -> Any:
        options = {"timeout": _CONNECT_SECONDS, "set_as_default": False}
        try:
            get_address_host_port(self.address)  # a client given a malformed address hangs as it closes
            return Client(self.scheduler, **options)  # type: ignore[no-untyped-call]
        except TypeError as error:  # how Dask refuses TLS without certificates
            fix = "Name them in Dask's configuration, or give `run_experiment` a Client that has them."
            raise InputError(f"The scheduler at {self.address!r} needs TLS certificates.", fix) from error
        except (OSError, ValueError, RuntimeError) as error:
            fix = "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
            raise InputError(f"No Dask scheduler answers at {self.address!r}.", fix) from error

    def _stream(
        self,
        client: Any,
        plugin_name: str,
        specs: Iterator[CellSpec],
        running: dict[Any, CellSpec],
        lost: list[CellSpec],
    ) -> Iterator[Finished]:
        """Keep the cluster supplied with cells, and yield them as they finish.

        `running` holds the futures in flight, for the caller to cancel. The cells that Dask gives up on,
        because their workers died, are added to `lost`.
        """
        finished: Any = as_completed(loop=client.loop)  # type: ignore[no-untyped-call]
        order = count()  # earlier cells get a higher priority, which keeps the schedule's order

        def submit(spec: CellSpec) -> None:
            future = client.submit(
                _attempt_on_worker, plugin_name, _version(), spec, pure=False, priority=-next(order)
            )
            running[future] = spec
            finished.add(future)

        for done in count():
            if done % _RECOUNT_CELLS == 0 or not self.workers:
                self.workers = max(self.workers, sum(client.nthreads().values()))
            room = max(_MIN_QUEUED, _QUEUED_PER_THREAD * self.workers) - len(running)
            for spec in islice(specs, room):
                submit(spec)
            if not running:
                return
            future = next(finished)
            spec = running.pop(future)
            if future.status == "error" and isinstance(future.exception(), KilledWorker):
                lost.append(spec)
            elif (result := _result(future, spec.id)) is None:
                submit(spec)  # its worker closed
            else:
                yield result


def _result(future: Any, cell: CellId) -> Finished | None:
    try:
        result: Finished | None = future.result()
    except (InputError, OSError, CancelledError):
        raise
    except Exception as error:  # a cell's own errors are in its result, so the worker could not even start it
        raise InputError(f"The cluster could not run {cell} ({error!r}).", _SAME_VERSION) from error
    return result
