"""Defaults against defaults: `robust` beside forests and gradient boosting, on real tables.

    C45ENS_TABLES=FOLDER python -m benchmarks.defaults [--half development|held-out] [--folds N]

Each learner is tested on a stratified third of a table, and trained on at most 3,000 of the other rows, with
no noise and with 20% in the training labels only. Classes of under five rows are left out, and log loss clips
at 1e-6. The peers' probabilities are kept in the user's cache folder, by version. The first run takes about
twenty minutes a fold, nearly all of it CatBoost's. `robust_cost` has the times.
"""

import warnings

import click
import numpy as np
import pandas as pd

from benchmarks.tables import CACHE, ENTRANTS, FOLDS, half_option, names_in, split
from benchmarks.timing import print_header, print_row
from c45ens.common.arrays import Floats, Ints

MOST_ROWS = 3000
NOISE = (0.0, 0.2)
METRICS = ["error", "log loss", "Brier"]


def probabilities(learner: str, version: str, X: pd.DataFrame, y: Ints, test_X: pd.DataFrame) -> Floats:
    """`version` is for the cache's key."""
    entrant = ENTRANTS[learner]
    proba = entrant.model(X).fit(entrant.encode(X), y).predict_proba(entrant.encode(test_X))
    return np.asarray(proba, dtype=np.float64)


def metrics(learner: str, name: str, noise: float, fold: int) -> list[float]:
    part = split(name, noise, fold, MOST_ROWS)
    predict = probabilities if learner == "robust" else CACHE.cache(probabilities)
    proba, y = predict(learner, ENTRANTS[learner].version, part.X, part.y, part.test_X), part.test_y
    truth = np.eye(proba.shape[1])[y]
    brier = ((proba - truth) ** 2).sum(axis=1).mean()
    return [np.mean(proba.argmax(axis=1) != y), -np.log(proba[truth == 1].clip(1e-6)).mean(), brier]


def compare(names: list[str], noise: float, folds: int) -> None:
    print(f"\nNoise {noise:.0%}: error / log loss / Brier score\n")
    print_header("table", *ENTRANTS)
    tables = []
    for name in names:
        rows = [np.mean([metrics(e, name, noise, fold) for fold in range(folds)], axis=0) for e in ENTRANTS]
        tables.append(pd.DataFrame(rows, list(ENTRANTS), METRICS))
        print_row(name, *(" / ".join(f"{value:.3f}" for value in row) for row in rows))
    ranks = pd.concat([table.rank() for table in tables]).groupby(level=0, sort=False).mean()
    for metric in METRICS:
        print_row(f"mean rank in {metric}", *(f"{rank:.2f}" for rank in ranks[metric]))


@click.command(help=__doc__)
@half_option
@click.option("--folds", type=click.IntRange(1, FOLDS), default=1, help="How many thirds to test on.")
def main(half: str | None, folds: int) -> None:
    warnings.simplefilter("ignore")
    for noise in NOISE:
        compare(names_in(half), noise, folds)


if __name__ == "__main__":
    main()
