"""How well `robust` finds planted wrong labels, beside cleanlab over a random forest.

    C45ENS_TABLES=FOLDER python -m benchmarks.suspects [--half development|held-out]

A tenth of the labels go to another class at random ("uniform"), or a fifth of the largest class goes to the
second largest ("one way"). The score is F1. Each table is cut to 2,000 rows. cleanlab has its defaults, and
scikit-learn's default forest in five folds.
"""

from importlib import import_module
from statistics import fmean

import click
import numpy as np
import pandas as pd
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

import c45ens
from benchmarks.tables import CACHE, ENTRANTS, half_option, names_in, one_hot, split
from benchmarks.timing import print_header, print_row
from c45ens.common.arrays import Bools, Ints
from c45ens.experiment.splits import corrupt

MOST_ROWS = 2000
KINDS = ("uniform", "one way")


def plant(y: Ints, kind: str) -> Ints:
    if kind == "uniform":
        return corrupt(y, 0.1, seed=0)
    largest, second = np.argsort(-np.bincount(y), kind="stable")[:2]
    rows, noisy = np.flatnonzero(y == largest), y.copy()
    noisy[np.random.default_rng(0).permutation(rows)[: len(rows) // 5]] = second
    return noisy


def by_cleanlab(X: pd.DataFrame, y: Ints, versions: tuple[str, ...]) -> Bools:
    """`versions` is for the cache's key."""
    y, folds = np.unique(y, return_inverse=True)[1], StratifiedKFold(5, shuffle=True, random_state=0)
    proba = cross_val_predict(ENTRANTS["forest"].model(X), one_hot(X), y, cv=folds, method="predict_proba")
    return np.asarray(import_module("cleanlab.filter").find_label_issues(y, proba, n_jobs=1))


def scores(name: str, kind: str) -> tuple[float, float]:
    part = split(name, most_rows=MOST_ROWS)
    y, versions = plant(part.y, kind), (import_module("cleanlab").__version__, ENTRANTS["forest"].version)
    theirs = CACHE.cache(by_cleanlab)(part.X, y, versions)
    ours = np.isin(np.arange(len(y)), c45ens.RobustC45Classifier().fit(part.X, y).suspects_["row"])
    return f1_score(y != part.y, ours), f1_score(y != part.y, theirs)


@click.command(help=__doc__)
@half_option
def main(half: str | None) -> None:
    print_header("table", *(f"{kind}: {finder}" for kind in KINDS for finder in ("robust", "cleanlab")))
    rows = []
    for name in names_in(half):
        rows.append([score for kind in KINDS for score in scores(name, kind)])
        print_row(name, *(f"{score:.3f}" for score in rows[-1]))
    print_row("mean", *(f"{fmean(column):.3f}" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
