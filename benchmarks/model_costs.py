"""What many classes and many members cost. Each case has a process of its own, under a memory cap."""

import resource
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import chdir, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.timing import print_header, print_row
from c45ens import BaggedC45Classifier, load_model, save_model
from c45ens.cli.main import main as command

CAP = 3 * 2**30  # bytes of address space
CLASSES = 1000

Job = Callable[[], object]


def _many_classes(rows: int) -> tuple[BaggedC45Classifier, pd.DataFrame]:
    X = pd.DataFrame({"x": np.arange(rows) % CLASSES})
    return BaggedC45Classifier(3).fit(X[: 10 * CLASSES], X["x"][: 10 * CLASSES].rename("y")), X


def predict(rows: int) -> Job:
    bagged, X = _many_classes(rows)
    return lambda: bagged.predict(X)


def predict_command(rows: int) -> Job:
    bagged, X = _many_classes(rows)
    save_model(bagged, "model")
    X.to_csv("rows.csv", index=False)

    def job() -> None:
        with Path("predictions.csv").open("w") as out, redirect_stdout(out):
            command(["predict", "model", "rows.csv"], standalone_mode=False)

    return job


def _many_members(members: int) -> BaggedC45Classifier:
    x = np.arange(40) % 20
    return BaggedC45Classifier(members).fit(x[:, None], x > 9)


def each_member(members: int) -> Job:
    bagged = _many_members(members)
    return lambda: [bagged.estimators_[i] for i in range(members)]


def load(members: int) -> Job:
    save_model(_many_members(members), "model")
    return lambda: load_model("model")


CASES = {
    "predict": (predict, 100_000, 1_000_000),
    "predict-command": (predict_command, 100_000, 1_000_000),
    "each-member": (each_member, 20_000, 100_000),  # the limit on members
    "load": (load, 20_000, 100_000),
}


def measure(name: str, size: int) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    with TemporaryDirectory() as folder, chdir(folder):
        job, start = CASES[name][0](size), time.perf_counter()
        job()
        seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print_row(name, f"{size:,}", f"{seconds:.2f}", f"{peak / 1e6:,.0f}")


def main() -> None:
    print_header("case", "rows or members", "seconds", "the process's peak, MB")
    for name, (_, *sizes) in CASES.items():
        for size in sizes:
            subprocess.run([sys.executable, "-m", "benchmarks.model_costs", name, str(size)], check=True)


if __name__ == "__main__":
    measure(sys.argv[1], int(sys.argv[2])) if sys.argv[1:] else main()
