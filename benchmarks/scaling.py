"""How the time and memory of one tree grow with the rows of a table of 50 continuous columns."""

import resource
import sys

from benchmarks.inputs import generate
from benchmarks.timing import best_time, print_header, print_row
from c45ens import C45Classifier

COLUMNS = 50


def measure(rows: int) -> tuple[float, float]:
    """Seconds, and the whole process's peak memory (the table included) over the table's size."""
    X, y = generate(rows, COLUMNS, classes=2)
    seconds = best_time(lambda: C45Classifier().fit(X, y), budget=max(2, rows / 100_000))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return seconds, peak / (rows * COLUMNS * 8)


def main() -> None:
    print_header("rows", "seconds", "over the row above", "peak memory over the table")
    before = None
    for rows in (1_000, 10_000, 100_000, 1_000_000):
        seconds, memory = measure(rows)
        growth = f"{seconds / before:.1f}x" if before else ""
        share = f"{memory:.2f}x" if rows == 1_000_000 else ""  # below that, Python itself outweighs the table
        print_row(f"{rows:,}", f"{seconds:.3g}", growth, share)
        before = seconds


if __name__ == "__main__":
    main()
