"""Wall time of every command as a user calls it, on a small and a large input."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.inputs import generate
from benchmarks.learners import best_time
from benchmarks.peers import print_row

PAPER = Path(__file__).resolve().parents[1] / "results" / "paper"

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


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for size, rows in {"small": 300, "large": 200_000}.items():
            X, y = generate(rows, 12, classes=3, levels=8, unknown=0)
            X.round(3).assign(label=y).to_csv(folder / f"{size}.csv", index=False)
            X.round(2).to_csv(folder / f"{size}-pool.csv", index=False)
        print_row("command", "300 rows", "200,000 rows")
        print_row("---", "---", "---")
        for command in ON_A_FILE:
            times = (f"{seconds(command.format(size), folder):.2f} s" for size in ("small", "large"))
            print_row(f"`{command.format('FILE')}`", *times)
        print()
        (folder / "three.yaml").write_text(THREE_ENSEMBLES)
        seconds("run three.yaml --out three", folder, repeat=False)
        print_row("command", "time")
        print_row("---", "---")
        for command in OTHERS:
            print_row(
                f"`{command.replace(str(PAPER), 'results/paper')}`", f"{seconds(command, folder):.2f} s"
            )
        for jobs in (1, 2):
            command = f"run quick --jobs {jobs} --out quick-{jobs}"
            print_row(f"`{command}`", f"{seconds(command, folder, repeat=False):.2f} s")


if __name__ == "__main__":
    main()
