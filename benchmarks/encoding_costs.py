"""What it costs to match levels and column names, at two sizes, in processes under a memory cap (Linux)."""

import resource
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.timing import best_time, print_header, print_row
from c45ens.datasets.encoding.rows import encode_rows
from c45ens.datasets.formats.frames import to_table
from c45ens.datasets.loading import read_rows
from c45ens.datasets.schema import Attribute, Schema

CAP = 2**31


def unseen_levels(size: int) -> tuple[Schema, pd.DataFrame]:
    known = Attribute("shop", "nominal", tuple(f"old{at}" for at in range(size)))
    rows = pd.DataFrame({"shop": [f"new{at}" for at in range(size)], "x": 1.0})
    return Schema((known, Attribute("x")), (0, 1)), rows


def names_in_capitals(size: int) -> tuple[Schema, pd.DataFrame]:
    schema = Schema(tuple(Attribute(f"gene_{at}") for at in range(size)), (0, 1))
    return schema, pd.DataFrame(np.ones((3, size)), columns=[name.upper() for name in schema.names])


CASES = {unseen_levels: 20_000, names_in_capitals: 8_000}


def measure(case: Callable[[int], tuple[Schema, pd.DataFrame]], size: int) -> list[str]:
    """Seconds from a frame and from a CSV file, and the peak memory."""
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
    schema, frame = case(size)
    with TemporaryDirectory() as folder:
        frame.to_csv(file := Path(folder, "rows.csv"), index=False)
        ways = (lambda: encode_rows(to_table(frame, "X"), schema), lambda: read_rows(file, schema))
        seconds = [f"{best_time(way, budget=1):.2f}" for way in ways]
    return [*seconds, f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f}"]


def main() -> None:
    print_header("case", "size", "frame, s", "CSV, s", "peak MB")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for case, size in CASES.items():
            for scaled in (size, 10 * size):
                print_row(case.__name__, f"{scaled:,}", *pool.submit(measure, case, scaled).result())


if __name__ == "__main__":
    main()
