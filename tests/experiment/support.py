"""Small experiments, and ways to run them."""

import multiprocessing
import os
import signal
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from click.testing import CliRunner

from c45ens.cli.main import main
from c45ens.experiment.config.plan import load_plan
from c45ens.experiment.running.executors import Threads
from c45ens.experiment.running.runner import run_plan

TOYS = "tests.experiment.toy_rivals"
SMALL = """\
domain: [iris, labor]
method: [c45, bagging, boosting, randomization]
noise: [0, 20%]
ensemble_size: 5
pruning: best-on-test
evaluation: {folds: 3}
"""


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def write_data(name, n_rows=30, shift=0):
    rows = (f"{i * 7 % 11 + shift},{'rgb'[i % 3]},{'yes' if i * 7 % 11 > 4 else 'no'}" for i in range(n_rows))
    return write(name, "size,colour,no\n" + "\n".join(rows) + "\n")


def command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def run(config, folder="out", jobs=1, only=()):
    """The results of a config given as YAML text or as a dict, with the count of cells `computed`."""
    source = write("study.yaml", config) if isinstance(config, str) else config
    done = [0]
    results = run_plan(load_plan(source, only), Path(folder), Threads(jobs), lambda n, *_: done.append(n))
    results.computed = done[-1]
    return results


def summary(folder):
    """The files that must not depend on how a run went."""
    return {name: (Path(folder) / name).read_bytes() for name in ("folds.csv", "predictions.npz", "run.json")}


def stored_cells(folder="out"):
    return sorted(Path(folder).glob("cells/*.cell"))


@contextmanager
def process(*arguments, prepare=None):
    """A command in a process of its own. It is forked, which spares it a second of imports."""
    reader, writer = os.pipe()

    def child():
        sys.stdout = sys.stderr = os.fdopen(writer, "w", buffering=1)
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background shell job ignores it
        if prepare:
            prepare()
        main(list(map(str, arguments)))

    started = multiprocessing.get_context("fork").Process(target=child)
    started.start()
    os.close(writer)
    with os.fdopen(reader) as output:
        started.output = output
        try:
            yield started
        finally:
            started.kill()
            started.join()


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def finish(started, seconds=60):
    """Wait for a `process`, and return its exit status and output."""
    started.join(seconds)
    assert started.exitcode is not None, "it did not end"
    output = started.output.read()
    assert "Traceback" not in output
    return started.exitcode, output


def resume():
    """Run the config of the `unbroken` fixture in "out", and return the summary."""
    assert command("run", "small.yaml", "--out", "out").exit_code == 0
    return summary("out")
