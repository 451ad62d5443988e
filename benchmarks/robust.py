"""The method `robust` beside CatBoost, LightGBM, XGBoost and a random forest, all at their defaults.

Everything runs on one thread. `robust_tables` has the tables, and `contenders` the classifiers.
"""

import tempfile
import warnings
from collections.abc import Iterable, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import fmean, geometric_mean, median

import click
import numpy as np
import pandas as pd
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from threadpoolctl import threadpool_limits

from benchmarks.contenders import CONTENDERS, on_disk, one_hot, probabilities
from benchmarks.inputs import half_option
from benchmarks.robust_tables import MILLION, NOISE_RATES, TRAINING_ROWS, split, table_names
from benchmarks.timing import best_times, print_header, print_row
from c45ens import RobustC45Classifier, save_model
from c45ens.common.arrays import Bools, Ints
from c45ens.experiment.splits import corrupt

size_option = click.option(
    "--size", "sizes", type=click.Choice(list(TRAINING_ROWS)), multiple=True, default=list(TRAINING_ROWS)
)


@click.group(help=__doc__)
def main() -> None:
    warnings.simplefilter("ignore")
    threadpool_limits(1)


# Accuracy.


def table_scores(name: str, size: str, noise: float) -> pd.DataFrame:
    """Contenders x (error, log loss). It prints the table's row."""
    part = split(name, noise, TRAINING_ROWS[size])
    scores = {label: part.scores(probabilities(label, part.X, part.y, part.test_X)) for label in CONTENDERS}
    print_row(name, f"{len(part.y):,}", *(f"{error:.4f} / {loss:.4f}" for error, loss in scores.values()))
    return pd.DataFrame(scores).T


def ranks_and_wins(tables: Sequence[pd.DataFrame]) -> list[str]:
    """Each contender's mean ranks, and then our wins and losses against CatBoost."""
    ranks = np.mean([scores.rank() for scores in tables], axis=0)
    leads = np.array([scores.loc["CatBoost"] - scores.loc["robust"] for scores in tables])
    wins = " / ".join(f"{(lead > 0).sum()}-{(lead < 0).sum()}" for lead in leads.T)
    return [*(f"{error:.2f} / {loss:.2f}" for error, loss in ranks), wins]


@main.command()
@half_option
@size_option
def accuracy(half: str | None, sizes: tuple[str, ...]) -> None:
    """Error and log loss, with clean labels and with 20% noise in the training labels.

    Each learner is tested on a stratified third of a table. Error is measured against the clean labels, and
    log loss against labels as noisy as the training ones. The first run takes about 40 minutes, nearly all
    of it CatBoost's.
    """
    summary = []
    for size in sizes:
        for noise in NOISE_RATES:
            print(f"\n{size} tables, {noise:.0%} noise: error / log loss\n")
            print_header("table", "training rows", *CONTENDERS)
            scores = {name: table_scores(name, size, noise) for name in table_names(size, half)}
            for which in [half] if half else [None, "held-out"]:
                tables = [scores[name] for name in table_names(size, which)]
                title = f"{len(tables)} {size}" + (f", {which}" if which else "")
                summary.append([title, f"{noise:.0%}", *ranks_and_wins(tables)])
    print("\nMean rank in error / log loss\n")
    print_header("tables", "noise", *CONTENDERS, "wins-losses against CatBoost")
    for row in summary:
        print_row(*row)


# Time and size.

# CatBoost takes minutes on a very large table, and the forest more.
TIMED_PEERS = {
    "small": ("forest", "LightGBM"),
    "large": ("CatBoost", "LightGBM"),
    "very-large": ("LightGBM",),
}


def file_megabytes(model: RobustC45Classifier) -> float:
    with tempfile.TemporaryDirectory() as folder:
        save_model(model, path := Path(folder, "model"))
        return path.stat().st_size / 1e6


def table_costs(name: str, peers: Sequence[str]) -> tuple[list[float], float]:
    """Print and return our time over each peer's to fit and LightGBM's to predict, and our file's size."""
    part = split(name)
    models = {label: CONTENDERS[label].model(part.X) for label in ("robust", *peers)}
    fits = [partial(model.fit, CONTENDERS[label].encode(part.X), part.y) for label, model in models.items()]
    own, *others = best_times(fits, budget=3, repeat=False)
    predictions = [partial(models[label].predict_proba, part.test_X) for label in ("robust", "LightGBM")]
    own_prediction, their_prediction = best_times(predictions, budget=0.5)
    ratios = [*(own / other for other in others), own_prediction / their_prediction]
    ours, megabytes = models["robust"], file_megabytes(models["robust"])
    sizes = ours.n_estimators_, ours.model_.classifier.forest.n_trees
    print_row(name, f"{len(part.y):,}", f"{own:.2f}", *two_places([*ratios, megabytes]), *map(str, sizes))
    return ratios, megabytes


def two_places(values: Iterable[float]) -> list[str]:
    return [f"{value:.2f}" for value in values]


@main.command("time")
@half_option
@size_option
def time_and_size(half: str | None, sizes: tuple[str, ...]) -> None:
    """The time to fit two thirds of each table, however large, and to predict the rest; and the file's size.

    The columns that name a peer give robust's time over that peer's. It takes about ten minutes.
    """
    for size in sizes:
        peers, names = TIMED_PEERS[size], table_names(size, half)
        if size == "very-large":
            names.append(MILLION)
        print(f"\n{size} tables\n")
        titles = [*(f"fit / {peer}" for peer in peers), "predict / LightGBM", "MB", "rounds", "forest"]
        print_header("table", "training rows", "fit, s", *titles)
        ratios, megabytes = zip(*(table_costs(name, peers) for name in names), strict=True)
        columns = list(zip(*ratios, strict=True))
        typical = [*map(geometric_mean, columns), median(megabytes)]
        print_row("geometric mean; median MB", "", "", *two_places(typical), "", "")
        print_row("worst", "", "", *two_places(map(max, [*columns, megabytes])), "", "")


# Suspects.

SUSPECTS_ROWS = 2000
NOISE_KINDS = ("uniform", "one way")


def plant_wrong_labels(y: Ints, kind: str) -> Ints:
    if kind == "uniform":
        return corrupt(y, 0.1, seed=0)
    largest, second = np.argsort(-np.bincount(y), kind="stable")[:2]
    rows = np.flatnonzero(y == largest)
    noisy = y.copy()
    noisy[np.random.default_rng(0).permutation(rows)[: len(rows) // 5]] = second
    return noisy


def cleanlab_suspects(X: pd.DataFrame, y: Ints, versions: tuple[str, ...]) -> Bools:
    """`versions` is for the cache's key."""
    codes = np.unique(y, return_inverse=True)[1]
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    forest = CONTENDERS["forest"].model(X)
    proba = cross_val_predict(forest, one_hot(X), codes, cv=folds, method="predict_proba")
    return np.asarray(import_module("cleanlab.filter").find_label_issues(codes, proba, n_jobs=1))


def f1_scores(name: str, kind: str) -> tuple[float, float]:
    """Ours, and cleanlab's."""
    part = split(name, most_rows=SUSPECTS_ROWS)
    y = plant_wrong_labels(part.y, kind)
    versions = (import_module("cleanlab").__version__, CONTENDERS["forest"].version)
    theirs = on_disk(cleanlab_suspects)(part.X, y, versions)
    ours = np.isin(np.arange(len(y)), RobustC45Classifier().fit(part.X, y).suspects_["row"])
    planted = y != part.y
    return f1_score(planted, ours), f1_score(planted, theirs)


@main.command()
@half_option
def suspects(half: str | None) -> None:
    """How well it finds planted wrong labels, beside cleanlab over a random forest.

    A tenth of the labels go to another class at random ("uniform"), or a fifth of the largest class goes to
    the second largest ("one way"). The score is F1. Each small table is cut to 2,000 rows. cleanlab has
    its defaults, and scikit-learn's default forest in five folds.
    """
    names = table_names("small", half)
    print_header("table", *(f"{kind}: {finder}" for kind in NOISE_KINDS for finder in ("robust", "cleanlab")))
    rows = []
    for name in names:
        rows.append([score for kind in NOISE_KINDS for score in f1_scores(name, kind)])
        print_row(name, *(f"{score:.3f}" for score in rows[-1]))
    print_row("mean", *(f"{fmean(column):.3f}" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
