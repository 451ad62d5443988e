"""Times `load_dataset` on a large CSV and ARFF file, beside `pandas.read_csv` on the same rows."""

import tempfile
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import click
import numpy as np
import pandas as pd

from benchmarks.timing import best_times, print_header, print_row
from c45ens.datasets.loading import load_dataset


def make_tables(n_rows: int) -> dict[str, pd.DataFrame]:
    rng = np.random.default_rng(0)

    def words(count: int) -> "pd.Categorical[str]":
        levels = pd.Index([f"level{i}" for i in range(count)])
        return pd.Categorical.from_codes(rng.integers(count, size=n_rows), levels)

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
    tables: dict[str, Mapping[str, object]] = {"numbers": numbers, "mixed": mixed, "mixed, id, date": records}
    return {name: pd.DataFrame({**columns, "class": words(3)}) for name, columns in tables.items()}


def write_arff(frame: pd.DataFrame, path: Path) -> None:
    def declare(column: pd.Series) -> str:
        if isinstance(column.dtype, pd.CategoricalDtype):
            return "{" + ",".join(column.cat.categories) + "}"
        return {"f": "numeric", "i": "numeric", "M": "date yyyy-MM-dd"}.get(column.dtype.kind, "string")

    lines = ["@relation generated", *(f"@attribute {name} {declare(frame[name])}" for name in frame), "@data"]
    path.write_text("\n".join(lines) + "\n")
    frame.to_csv(path, mode="a", header=False, index=False, na_rep="?")


@click.command(help=__doc__)
@click.option("--rows", default=1_000_000, show_default=True)
@click.option("--budget", default=15.0, show_default=True, help="Seconds a table; the best read counts.")
def main(rows: int, budget: float) -> None:
    click.echo(
        f"{rows:,} rows, pandas {pd.__version__}. Our time as a multiple of read_csv's; lower is better."
    )
    click.echo()
    print_header("table", "read_csv", "CSV", "ARFF")
    with tempfile.TemporaryDirectory() as folder:
        csv, arff = Path(folder, "table.csv"), Path(folder, "table.arff")
        for name, frame in make_tables(rows).items():
            frame.to_csv(csv, index=False)
            write_arff(frame, arff)
            jobs = partial(pd.read_csv, csv), partial(load_dataset, csv), partial(load_dataset, arff)
            base, *ours = best_times(jobs, budget)
            print_row(name, f"{base:.2f} s", *(f"{own / base:.2f}x" for own in ours))


if __name__ == "__main__":
    main()
