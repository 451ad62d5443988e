"""Wall time of every command and method as a user calls it, on a small and a large input."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.inputs import generate
from benchmarks.timing import best_time, print_header, print_row
from c45ens.ensembles import METHODS

PAPER = Path(__file__).resolve().parents[1] / "results" / "paper"

ROWS = {"small": 300, "medium": 20_000, "large": 200_000}
ON_A_FILE = [
    "data show {}.csv",
    "fit {0}.csv -o {0}.c45",
    "predict {0}.c45 {0}.csv",
    "show {}.c45",
    "query {0}.csv {0}-pool.csv",
    "fit {0}.csv --method bagging --ensemble-size 20 -o {0}-bagged.c45",
    "predict {0}-bagged.c45 {0}.csv",
    "show {}-bagged.c45",
]
EVERY_METHOD = [
    f"fit {{}}{'-two-classes' if name == 'loss-ratio' else ''}.csv --method {name} -o method.c45"
    for name in METHODS
]
OTHERS = [
    "--help",
    "data list",
    f"table --results {PAPER}",
    f"table 3 --results {PAPER}",
    f"table claims --results {PAPER}",
    f"plot kohavi --results {PAPER} -o kohavi.png",
    "plot kappa --results three -o kappa.png",
]
THREE_ENSEMBLES = "domain: splice\nmethod: [bagging, randomization, boosting]\nensemble_size: 200\n"


def seconds(command: str, folder: Path, repeat: bool = True) -> float:
    arguments = [sys.executable, "-m", "c45ens", *command.split()]
    return best_time(
        lambda: subprocess.run(arguments, cwd=folder, check=True, capture_output=True),
        1 if repeat else 0,
        repeat,
    )


def write_files(folder: Path) -> None:
    for size, rows in ROWS.items():
        X, y = generate(rows, 12, classes=3, levels=8, unknown=0)
        X.round(3).assign(label=y).to_csv(folder / f"{size}.csv", index=False)
        X.round(3).assign(label=y.clip(max=1)).to_csv(folder / f"{size}-two-classes.csv", index=False)
        X.round(2).to_csv(folder / f"{size}-pool.csv", index=False)


def time_on_files(commands: list[str], sizes: tuple[str, str], folder: Path) -> None:
    print_header("command", *(f"{ROWS[size]:,} rows" for size in sizes))
    for command in commands:
        times = (f"{seconds(command.format(size), folder):.2f} s" for size in sizes)
        print_row(f"`{command.format('FILE')}`", *times)
    print()


def time_others(folder: Path) -> None:
    (folder / "three.yaml").write_text(THREE_ENSEMBLES)
    seconds("run three.yaml --out three", folder, repeat=False)
    print_header("command", "time")
    for command in OTHERS:
        print_row(f"`{command.replace(str(PAPER), 'results/paper')}`", f"{seconds(command, folder):.2f} s")
    for jobs in (1, 2):
        command = f"run quick --jobs {jobs} --out quick-{jobs}"
        print_row(f"`{command}`", f"{seconds(command, folder, repeat=False):.2f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_files(folder)
        time_on_files(ON_A_FILE, ("small", "large"), folder)
        time_on_files(EVERY_METHOD, ("small", "medium"), folder)
        time_others(folder)


if __name__ == "__main__":
    main()
