"""Times `load_dataset` on a large CSV and ARFF file, beside `pandas.read_csv` on the same rows."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np
import pandas as pd

from c45ens.datasets.loading import load_dataset


def make_tables(n_rows: int) -> dict[str, pd.DataFrame]:
    rng = np.random.default_rng(0)

    def words(count: int) -> pd.Categorical:
        return pd.Categorical.from_codes(
            rng.integers(count, size=n_rows), [f"level{i}" for i in range(count)]
        )

    def with_unknowns() -> np.ndarray:
        return np.where(rng.random(n_rows) < 0.1, np.nan, rng.normal(size=n_rows).round(3))

    numbers = {f"x{i}": rng.normal(size=n_rows).round(5) for i in range(20)}
    mixed = (
        {f"x{i}": rng.normal(size=n_rows) for i in range(3)}
        | {f"u{i}": with_unknowns() for i in range(3)}
        | {f"n{i}": rng.integers(1000, size=n_rows) for i in range(3)}
        | {f"w{i}": words(count) for i, count in enumerate((2, 5, 30, 200))}
    )
    records = {
        "id": [f"C{i:08}" for i in range(n_rows)],
        "day": np.datetime64("2020-01-01") + rng.integers(1500, size=n_rows),
    } | mixed
    tables = {"numbers": numbers, "mixed": mixed, "mixed, id, date": records}
    return {name: pd.DataFrame(columns | {"class": words(3)}) for name, columns in tables.items()}


def write_arff(frame: pd.DataFrame, path: Path) -> None:
    def declare(column: pd.Series) -> str:
        if isinstance(column.dtype, pd.CategoricalDtype):
            return "{" + ",".join(column.cat.categories) + "}"
        return {"f": "numeric", "i": "numeric", "M": "date yyyy-MM-dd"}.get(column.dtype.kind, "string")

    lines = ["@relation generated", *(f"@attribute {name} {declare(frame[name])}" for name in frame), "@data"]
    path.write_text("\n".join(lines) + "\n")
    frame.to_csv(path, mode="a", header=False, index=False, na_rep="?")


def best_time(read: Callable[[Path], object], path: Path, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        read(path)
        times.append(time.perf_counter() - start)
    return min(times)


@click.command(help=__doc__)
@click.option("--rows", default=1_000_000, show_default=True)
@click.option("--repeats", default=3, show_default=True, help="The best of this many reads counts.")
def main(rows: int, repeats: int) -> None:
    click.echo(
        f"{rows:,} rows, pandas {pd.__version__}. Our time as a multiple of read_csv's; lower is better."
    )
    click.echo(f"{'table':<18}{'read_csv':>10}{'CSV':>8}{'ARFF':>8}")
    with tempfile.TemporaryDirectory() as folder:
        csv, arff = Path(folder, "table.csv"), Path(folder, "table.arff")
        for name, frame in make_tables(rows).items():
            frame.to_csv(csv, index=False)
            write_arff(frame, arff)
            base = best_time(pd.read_csv, csv, repeats)
            ratios = (best_time(load_dataset, path, repeats) / base for path in (csv, arff))
            click.echo(f"{name:<18}{base:>8.2f} s" + "".join(f"{ratio:>7.2f}x" for ratio in ratios))


if __name__ == "__main__":
    main()
