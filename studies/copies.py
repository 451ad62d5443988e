"""Whether copies raise the scores: each real table as it is, doubled, and with its rare class oversampled.

The tables are those of the folder that C45ENS_TABLES names.
"""

from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import pandas as pd

from benchmarks.inputs import REAL, real_folder
from c45ens.datasets.encoding.decoding import to_frame
from c45ens.datasets.loading import load_dataset
from c45ens.experiment.config.one_table import DEFAULT_METHODS
from c45ens.report.table import Table
from studies.running import RESULTS, run, write_tables

MOST_ROWS = 2_000  # of a table, before any copies
ENSEMBLE_SIZE = 25
MOST_COPIES = 10  # of a row of the rarest class


def versions(path: Path) -> dict[str, pd.DataFrame]:
    X, y = to_frame(load_dataset(path))
    table = pd.concat([X, y.rename("target")], axis=1).sample(min(len(X), MOST_ROWS), random_state=0)
    counts = table["target"].value_counts().loc[lambda counts: counts > 0]
    n_copies = np.clip(counts.max() // counts.min(), 2, MOST_COPIES)
    is_rare = table["target"] == counts.idxmin()
    return {
        "as it is": table,
        "doubled": pd.concat([table, table]),
        "oversampled": pd.concat([table, *[table[is_rare]] * (n_copies - 1)]),
    }


def aucs(table: pd.DataFrame) -> list[float]:
    config = {
        "domain": {"data": table.reset_index(drop=True), "target": "target"},
        "method": list(DEFAULT_METHODS),
        "ensemble_size": ENSEMBLE_SIZE,
        "evaluation": {"folds": 5},
    }
    with TemporaryDirectory() as folder, chdir(folder):
        scores = run(config, Path("run")).by("auc")
        return [scores["data", 0.0, method].value for method in DEFAULT_METHODS]


@click.command(help=__doc__)
def main() -> None:
    real_folder()  # ends the command if there is none
    found = [
        {name: aucs(table) for name, table in versions(path.resolve()).items()} for path in REAL.values()
    ]
    rows = []
    for name in ("doubled", "oversampled"):
        rises = np.array([np.subtract(one[name], one["as it is"]) for one in found])
        rows.append([f"{name}, mean", *(f"{rise:+.3f}" for rise in rises.mean(axis=0))])
        rows.append([f"{name}, most", *(f"{rise:+.3f}" for rise in rises.max(axis=0))])
    table = Table(f"The rise in AUC on {len(found)} real tables", ["rows", *DEFAULT_METHODS], rows)
    write_tables(RESULTS / "false-alarms" / "tables" / "copies.md", table)


if __name__ == "__main__":
    main()
