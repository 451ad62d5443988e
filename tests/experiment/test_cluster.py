"""A real Dask scheduler and workers, each a process of its own, on the loopback address alone."""

import asyncio
import json
import multiprocessing
import os
import signal
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

import c45ens
from tests.experiment.support import (
    SMALL,
    TOYS,
    command,
    process,
    stored_cells,
    summary,
    wait_until,
    write,
    write_data,
)

distributed = pytest.importorskip("distributed")

from c45ens.experiment.running import cluster as cluster_module  # noqa: E402

LOOPBACK = "127.0.0.1"
NO_DASHBOARD = {"host": LOOPBACK, "port": 0, "dashboard": False, "dashboard_address": f"{LOOPBACK}:0"}


async def schedule():
    async with distributed.Scheduler(
        allowed_failures=int(os.environ.get("DEATHS_ALLOWED", 3)), **NO_DASHBOARD
    ) as scheduler:
        write("draft", json.dumps(scheduler.address))
        Path("draft").replace("address")
        await scheduler.finished()


async def work(address, version, threads):
    c45ens.__version__ = version
    home, setup = Path.cwd(), cluster_module._Datasets.setup

    def counted(plugin, worker):
        with (home / f"data-{os.getpid()}").open("a") as log:
            log.write("received\n")
        setup(plugin, worker)

    cluster_module._Datasets.setup = counted
    private = home / f"worker-{os.getpid()}"
    private.mkdir()
    os.chdir(private)
    async with distributed.Worker(
        address, nthreads=threads, local_directory=str(private), **NO_DASHBOARD
    ) as worker:
        (private / "ready").touch()
        await worker.finished()


class LocalCluster:
    def __init__(self):
        self.processes = []

    def start(self, main, *arguments):
        started = multiprocessing.get_context("fork").Process(target=lambda: asyncio.run(main(*arguments)))
        started.start()
        self.processes.append(started)
        return started

    def add_worker(self, version=c45ens.__version__, threads=1):
        worker = self.start(work, self.address, version, threads)
        wait_until(Path(f"worker-{worker.pid}/ready").exists)
        return worker

    @contextmanager
    def run(self, config):
        with process("run", config, "--out", "out", "--scheduler", self.address) as started:
            yield started


@pytest.fixture
def cluster():
    local = LocalCluster()
    try:
        local.scheduler = local.start(schedule)
        wait_until(Path("address").exists)
        local.address = json.loads(Path("address").read_text())
        yield local
    finally:
        for started in local.processes:
            started.kill()
            started.join()


def waiting_config():
    """A config that cannot finish until the file `go` exists."""
    return write("study.yaml", SMALL.replace("c45,", f"c45, {{name: {TOYS}.Waiting, cue: '{Path.cwd()}'}},"))


def test_a_worker_killed_mid_run_changes_nothing(cluster):
    doomed, survivor = cluster.add_worker(), cluster.add_worker()
    with cluster.run(waiting_config()) as client:
        wait_until(Path(f"fitting-{doomed.pid}").exists)
        os.kill(doomed.pid, signal.SIGKILL)
        latecomer = cluster.add_worker()
        write("go", "")
        client.join(60)
        assert client.exitcode == 0
    assert command("run", "study.yaml", "--out", "local").exit_code == 0
    assert summary("out") == summary("local")
    assert [cell.read_bytes() for cell in stored_cells()] == [
        cell.read_bytes() for cell in stored_cells("local")
    ]
    for worker in (doomed, survivor, latecomer):
        assert Path(f"data-{worker.pid}").read_text() == "received\n"


@pytest.mark.parametrize("joins_late", [False, True])
def test_a_worker_of_another_version_is_refused(cluster, joins_late):
    if not joins_late:
        cluster.add_worker()
        cluster.add_worker(version="0.0.1")
    with cluster.run(write("study.yaml", SMALL)) as client:
        if joins_late:
            assert any("no workers yet" in line for line in client.output)
            cluster.add_worker(version="0.0.1")
        client.join(60)
        assert client.exitcode == 1
        assert "has c45ens 0.0.1" in client.output.read()
    assert not stored_cells()


def test_ctrl_c_on_a_cluster(cluster):
    worker = cluster.add_worker()
    with cluster.run(waiting_config()) as client:
        wait_until(Path(f"fitting-{worker.pid}").exists)
        os.kill(client.pid, signal.SIGINT)
        client.join(30)
        assert client.exitcode == 130


def impatient():
    cluster_module._CONNECT_SECONDS = 0.5


def test_a_lost_scheduler_gets_a_clear_message(cluster):
    worker = cluster.add_worker()
    with process("run", waiting_config(), "--scheduler", cluster.address, prepare=impatient) as client:
        wait_until(Path(f"fitting-{worker.pid}").exists)
        cluster.scheduler.kill()
        client.join(30)
        assert client.exitcode == 1
        assert "Lost the scheduler" in client.output.read()


@pytest.mark.parametrize("address", [f"htp://{LOOPBACK}:0", f"tcp://{LOOPBACK}", f"{LOOPBACK}:port"])
def test_a_malformed_address_is_refused_before_connecting(address):
    assert "such as tcp://HOST:8786" in command("run", write("s.yaml", SMALL), "--scheduler", address).stderr


def test_an_address_with_no_scheduler_gets_a_clear_message():
    with socket.socket() as reserved:
        reserved.bind((LOOPBACK, 0))  # ours, and not listening
        address = f"tcp://{LOOPBACK}:{reserved.getsockname()[1]}"
        with process("run", write("study.yaml", SMALL), "--scheduler", address, prepare=impatient) as client:
            client.join(30)
            assert client.exitcode == 1
            assert "No Dask scheduler answers" in client.output.read()


def test_a_cell_that_kills_its_worker_does_not_take_its_neighbours(monkeypatch, request):
    monkeypatch.setenv("DEATHS_ALLOWED", "0")  # Dask then gives up on all that a dead worker was running
    cluster = request.getfixturevalue("cluster")
    worker = cluster.add_worker(threads=2)
    config = f"domain: {write_data('d.csv', 31)}\nmethod: {TOYS}.Deadly\nevaluation: {{folds: 2}}"
    with cluster.run(write("study.yaml", config)) as client:
        for _ in range(2):  # beside its neighbour, and alone
            worker.join(30)
            assert worker.exitcode == 1
            worker = cluster.add_worker(threads=2)
        client.join(30)
        assert "1 of 2 cells failed" in client.output.read()
    assert len(stored_cells()) == 1


def test_a_cluster_or_client_with_tls_is_used_and_left_open():
    request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -days 1 -subj /CN=localhost"
    subprocess.run(["openssl", *request.split()], check=True, capture_output=True)
    files = {
        f"tls_{role}_{part}": f"{part}.pem"
        for role in ("client", "scheduler", "worker")
        for part in ("key", "cert")
    }
    security = distributed.Security(tls_ca_file="cert.pem", require_encryption=True, **files)
    config = {"domain": "iris", "method": "c45", "evaluation": {"folds": 2}}
    local = {"host": LOOPBACK, "dashboard_address": f"{LOOPBACK}:0", "scheduler_kwargs": {"dashboard": False}}
    c45ens.run_experiment(config, out="here")
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, processes=False, protocol="tls://", security=security, **local
    ) as started:
        c45ens.run_experiment(config, out="cluster", scheduler=started)
        with distributed.Client(started) as client:
            c45ens.run_experiment(config, out="client", scheduler=client)
            assert client.submit(abs, -1).result() == 1
        with pytest.raises(c45ens.InputError, match="needs TLS certificates"):
            c45ens.run_experiment(config, scheduler=started.scheduler_address)
    assert summary("cluster") == summary("client") == summary("here")
    for closed in (started, client):
        with pytest.raises(c45ens.InputError, match="not running"):
            c45ens.run_experiment(config, scheduler=closed)
