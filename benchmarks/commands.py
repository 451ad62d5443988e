"""How long the commands that read results take, from start to exit.

Usage: python benchmarks/commands.py [RESULTS]
"""

import statistics
import subprocess
import sys
import tempfile
import time

RUNS = 5


def seconds(*arguments: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


def main(results: str = "results/paper") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        c45ens, source = ["-m", "c45ens"], ["--results", results]
        commands = {
            "import pandas": ["-c", "import pandas"],
            "c45ens --help": [*c45ens, "--help"],
            **{f"c45ens table {name}": [*c45ens, "table", name, *source] for name in ("1", "2", "3")},
            "c45ens plot kappa": [*c45ens, "plot", "kappa", *source, "-o", f"{scratch}/kappa.png"],
        }
        print(f"Median of {RUNS} runs, after one that fills the caches")
        medians: list[float] = []
        for name, arguments in commands.items():
            seconds(*arguments)
            medians.append(statistics.median(seconds(*arguments) for _ in range(RUNS)))
            print(f"{name:20}{medians[-1]:6.2f} s{medians[-1] / medians[0]:6.1f}x importing pandas")


if __name__ == "__main__":
    main(*sys.argv[1:])
