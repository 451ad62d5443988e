"""Peak memory and time on large and awkward input. Each case runs in a process of its own.

A peak is that of the whole process, Python and its libraries included, in MB of a million bytes. Most cases
run under a cap on memory, which needs Linux. By default all the PARTS run.
"""

# Every process imports this module, and whatever it imports counts in the peak. So the heavy libraries,
# and the modules that need them, are imported inside the functions that use them.

import gzip
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, redirect_stdout
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

import click
import numpy as np

import c45ens
from benchmarks.timing import best_time, print_header, print_row
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.schema import Attribute, Schema
from c45ens.tree import TreeSettings, grow_variants

MB = 10**6

Result = TypeVar("Result")
Job = Callable[[], object]


class Cap(NamedTuple):
    limit: int  # one of `resource`'s RLIMIT constants
    n_bytes: int


def peak_bytes() -> int:
    """The most memory that this process has had resident."""
    if sys.platform == "linux":
        # getrusage would count the peak of the parent too, which a process inherits.
        kibibytes = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
        return int(kibibytes) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def in_own_process(case: Callable[[], Result], cap: Cap | None = None) -> tuple[Result, int]:
    """The result of `case` in a new process and an empty folder, and that process's peak in bytes."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_run_case, case, cap).result()


def _run_case(case: Callable[[], Result], cap: Cap | None) -> tuple[Result, int]:
    if cap:
        resource.setrlimit(cap.limit, (cap.n_bytes, cap.n_bytes))
    with TemporaryDirectory() as folder, chdir(folder):
        return case(), peak_bytes()


def in_mb(n_bytes: int) -> str:
    return f"{n_bytes / MB:,.0f}"


def scaled(size: int, share: float) -> int:
    return max(round(size * share), 1)


# One tree on more and more rows.

SCALING_ROWS = (1_000, 10_000, 100_000, 1_000_000)
SCALING_COLUMNS = 50


def fit_tree(rows: int) -> float:
    """Seconds."""
    from benchmarks.inputs import generate

    X, y = generate(rows, SCALING_COLUMNS, classes=2)
    return best_time(lambda: c45ens.C45Classifier().fit(X, y), budget=max(2, rows / 100_000))


def scaling(share: float) -> None:
    """How the time and memory of one tree grow with the rows of a table of 50 continuous columns."""
    print_header("rows", "seconds", "over the row above", "peak MB", "peak over the table")
    previous = None
    for full_size in SCALING_ROWS:
        rows = scaled(full_size, share)
        seconds, peak = in_own_process(partial(fit_tree, rows))
        growth = f"{seconds / previous:.1f}x" if previous else ""
        table_bytes = rows * SCALING_COLUMNS * 8
        # On the smaller tables, Python itself outweighs the table.
        over_table = f"{peak / table_bytes:.2f}x" if full_size == SCALING_ROWS[-1] else ""
        print_row(f"{rows:,}", f"{seconds:.3g}", growth, in_mb(peak), over_table)
        previous = seconds


# One tree on columns of many levels.

TREE_CAP = Cap(resource.RLIMIT_AS, 6_000 * MB)
# Rows, each column's levels, and the share of values that is unknown.
MANY_LEVELS = [
    (100_000, [10_000, 6_600], 0.0),
    (1_000_000, [100_000, 66_000], 0.0),
    (100_000, [200] * 12, 0.3),
    (100_000, [10_000] * 12, 0.3),
    (1_000_000, [200] * 12, 0.3),
    (1_000_000, [10_000] * 12, 0.3),
]


def many_levels(n_rows: int, n_levels: list[int], unknown: float) -> Dataset:
    """Two classes, which the first two columns and noise decide."""
    rng = np.random.default_rng(0)
    codes = rng.integers(n_levels, size=(n_rows, len(n_levels)))
    if not unknown:  # each level of the first column meets three of the second, so tests nest
        codes[:, 1] = (7 * codes[:, 0] + codes[:, 1] % 3) % n_levels[1]
    signal = sum(rng.normal(size=n_levels[a])[codes[:, a]] for a in (0, 1)) + rng.normal(size=n_rows)
    X = np.where(rng.random(codes.shape) < unknown, np.nan, codes)
    columns = tuple(Attribute(f"a{a}", "nominal", tuple(range(n))) for a, n in enumerate(n_levels))
    return Dataset(Schema(columns, (0, 1)), X, (signal > 0).astype(np.int32))


def grow_on_many_levels(n_rows: int, n_levels: list[int], unknown: float) -> tuple[str, float]:
    """The outcome, and the CPU seconds."""
    data = many_levels(n_rows, n_levels, unknown)
    start = time.process_time()
    try:
        unpruned, pruned = grow_variants(data, np.ones(n_rows), TreeSettings(), [False, True])
        outcome = f"{unpruned.node_count:,} / {pruned.node_count:,}"
    except c45ens.InputError:
        outcome = "refused"
    except MemoryError:
        outcome = "out of memory"
    return outcome, time.process_time() - start


def trees(share: float) -> None:
    """One pruned tree on columns of many levels."""
    print_header("rows", "columns", "most levels", "unknown", "nodes, grown / pruned", "CPU s", "peak MB")
    for full_size, n_levels, unknown in MANY_LEVELS:
        rows = scaled(full_size, share)
        case = partial(grow_on_many_levels, rows, n_levels, unknown)
        (outcome, seconds), peak = in_own_process(case, TREE_CAP)
        shape = f"{rows:,}", str(len(n_levels)), f"{max(n_levels):,}", f"{unknown:.0%}"
        print_row(*shape, outcome, f"{seconds:.2f}", in_mb(peak))


# Models of many classes or members. A case prepares its job, and only the job is timed.

MODEL_CAP = Cap(resource.RLIMIT_AS, 3 * 2**30)
CLASSES = 1000


def _many_classes(rows: int) -> tuple[Any, Any]:
    """A bagged model, and rows for it to classify."""
    import pandas as pd

    X = pd.DataFrame({"x": np.arange(rows) % CLASSES})
    training = pd.DataFrame({"x": np.arange(10 * CLASSES) % CLASSES})
    return c45ens.BaggedC45Classifier(3).fit(training, training["x"].rename("y")), X


def _many_members(members: int) -> Any:
    x = np.arange(40) % 20
    return c45ens.BaggedC45Classifier(members).fit(x[:, None], x > 9)


def predict(rows: int) -> Job:
    bagged, X = _many_classes(rows)
    return lambda: bagged.predict(X)


def predict_command(rows: int) -> Job:
    from c45ens.cli.main import main as command

    bagged, X = _many_classes(rows)
    c45ens.save_model(bagged, "model")
    X.to_csv("rows.csv", index=False)

    def job() -> None:
        with Path("predictions.csv").open("w") as out, redirect_stdout(out):
            command(["predict", "model", "rows.csv"], standalone_mode=False)

    return job


def each_member(members: int) -> Job:
    bagged = _many_members(members)
    return lambda: [bagged.estimators_[i] for i in range(members)]


def load(members: int) -> Job:
    c45ens.save_model(_many_members(members), "model")
    return lambda: c45ens.load_model("model")


MODEL_CASES: dict[Callable[[int], Job], tuple[int, int]] = {
    predict: (100_000, 1_000_000),
    predict_command: (100_000, 1_000_000),
    each_member: (20_000, 100_000),  # the limit on members
    load: (20_000, 100_000),
}


def time_once(prepare: Callable[[int], Job], size: int) -> float:
    return best_time(prepare(size), budget=0, repeat=False)


def models(share: float) -> None:
    """Predicting among many classes, and handling many members."""
    print_header("case", "rows or members", "seconds", "peak MB")
    for prepare, full_sizes in MODEL_CASES.items():
        for full_size in full_sizes:
            size = scaled(full_size, share)
            seconds, peak = in_own_process(partial(time_once, prepare, size), MODEL_CAP)
            print_row(prepare.__name__, f"{size:,}", f"{seconds:.2f}", in_mb(peak))


# Matching new rows to a schema. A case gives the schema and the rows.

ENCODING_CAP = Cap(resource.RLIMIT_DATA, 2 * 2**30)


def unseen_levels(size: int) -> tuple[Schema, Any]:
    import pandas as pd

    known = Attribute("shop", "nominal", tuple(f"old{at}" for at in range(size)))
    # One row has a known level, or at a small size the column would be refused as misspelt.
    rows = pd.DataFrame({"shop": ["old0", *(f"new{at}" for at in range(size))], "x": 1.0})
    return Schema((known, Attribute("x")), (0, 1)), rows


def names_in_capitals(size: int) -> tuple[Schema, Any]:
    import pandas as pd

    schema = Schema(tuple(Attribute(f"gene_{at}") for at in range(size)), (0, 1))
    return schema, pd.DataFrame(np.ones((3, size)), columns=[name.upper() for name in schema.names])


ENCODING_CASES = {unseen_levels: (20_000, 200_000), names_in_capitals: (8_000, 80_000)}


def time_encoding(case: Callable[[int], tuple[Schema, Any]], size: int) -> tuple[float, float]:
    """Seconds from a frame, and from a CSV file."""
    from c45ens.datasets.encoding.rows import encode_rows
    from c45ens.datasets.formats.frames import to_table
    from c45ens.datasets.loading import read_rows

    schema, frame = case(size)
    frame.to_csv("rows.csv", index=False)
    from_frame = best_time(lambda: encode_rows(to_table(frame, "X"), schema), budget=1)
    from_file = best_time(lambda: read_rows(Path("rows.csv"), schema), budget=1)
    return from_frame, from_file


def encoding(share: float) -> None:
    """Matching many levels or column names to a model's."""
    print_header("case", "size", "frame, s", "CSV, s", "peak MB")
    for case, full_sizes in ENCODING_CASES.items():
        for full_size in full_sizes:
            size = scaled(full_size, share)
            (from_frame, from_file), peak = in_own_process(partial(time_encoding, case, size), ENCODING_CAP)
            print_row(case.__name__, f"{size:,}", f"{from_frame:.2f}", f"{from_file:.2f}", in_mb(peak))


# Reading awkward files. A case writes its file, in the main process.

READING_CAP = Cap(resource.RLIMIT_DATA, 2**30)


def write_workbook(folder: Path, rows: int, *, far_cell: bool) -> Path:
    """With `far_cell`, a coloured cell in Excel's last column makes the sheet 16,384 columns wide."""
    import openpyxl
    from openpyxl.styles import PatternFill

    book = openpyxl.Workbook()
    book.active.append(["x", "y"])
    for row in range(rows):
        book.active.append([row % 7, "pq"[row % 2]])
    if far_cell:
        book.active["XFD1"].fill = PatternFill("solid", fgColor="FFFF00")
    path = folder / "table.xlsx"
    book.save(path)
    return path


def write_gzip(folder: Path, n_bytes: int) -> Path:
    """Gzip members may follow one another, so one is made and repeated to fill about `n_bytes`."""
    member = gzip.compress(b"5.1,3.5,1.4,0.2,setosa\n7.0,3.2,4.7,1.4,versicolor\n" * 100_000)
    path = folder / "table.csv.gz"
    path.write_bytes(gzip.compress(b"a,b,c,d,y\n") + member * (n_bytes // len(member)))
    return path


READING_CASES: dict[str, tuple[Callable[[Path, int], Path], tuple[int, int]]] = {
    "A plain workbook": (partial(write_workbook, far_cell=False), (500, 5_000)),
    "The same with a coloured cell at XFD1": (partial(write_workbook, far_cell=True), (500, 5_000)),
    "A gzip file past the row limit": (write_gzip, (16 * MB, 160 * MB)),
}


def read_file(path: Path) -> tuple[str, float]:
    """The outcome, and the seconds."""
    from c45ens.datasets.loading import load_dataset

    start = time.perf_counter()
    try:
        outcome = f"{len(load_dataset(path)):,} rows"
    except c45ens.InputError as error:
        outcome = error.messages[0].problem
    return outcome, time.perf_counter() - start


def reading(share: float) -> None:
    """Small files that could take much memory to read."""
    print_header("input", "file, kB", "outcome", "seconds", "peak MB")
    with TemporaryDirectory() as folder:
        for name, (write, full_sizes) in READING_CASES.items():
            for full_size in full_sizes:
                file = write(Path(folder), scaled(full_size, share))
                (outcome, seconds), peak = in_own_process(partial(read_file, file), READING_CAP)
                print_row(name, f"{file.stat().st_size // 1000:,}", outcome, f"{seconds:.1f}", in_mb(peak))


PARTS = {part.__name__: part for part in (scaling, trees, models, encoding, reading)}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--share", default=1.0, show_default=True, help="Multiply the size of every input by this.")
def main(parts: tuple[str, ...], share: float) -> None:
    for name in parts or PARTS:
        print(f"\n{name}: {PARTS[name].__doc__}\n")
        PARTS[name](share)


if __name__ == "__main__":
    main()
