"""The `robust` method beside forests and gradient boosting, all at their defaults, on real tables.

The tables are those in the folder that C45ENS_TABLES names, without the classes of under five rows. The
peers' answers are kept in the user's cache folder, by version, so that each peer is fitted once.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from statistics import fmean, geometric_mean
from typing import Any, TypeVar

import click
import numpy as np
import pandas as pd
import pooch
from joblib import Memory
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from benchmarks.inputs import REAL, WIDE_SPARSE, generate_sparse, half_option, real_folder
from benchmarks.timing import best_times, print_header, print_row
from c45ens import RobustC45Classifier
from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.datasets.folds import stratify
from c45ens.datasets.loading import load_dataset
from c45ens.experiment.splits import corrupt, seeded_shuffle

FOLDS = 3
SMALLEST_CLASS = 5  # rows

Command = TypeVar("Command", bound=Callable[..., None])


# The tables.


@dataclass(frozen=True)
class Split:
    X: pd.DataFrame
    y: Ints  # with the noise
    test_X: pd.DataFrame
    test_y: Ints


def table_names(half: str | None) -> list[str]:
    """The ARFF tables go to each half in turn, by name. The others are for development."""
    real_folder()  # ends the command if there is none
    held_out = [name for name, path in REAL.items() if ".arff" in path.suffixes][1::2]
    development = [name for name in REAL if name not in held_out]
    return {"development": development, "held-out": held_out, None: list(REAL)}[half]


@cache
def load_table(name: str) -> tuple[pd.DataFrame, Ints]:
    """A table that every contender can take: with plain names, and no unused column or tiny class."""
    if name == WIDE_SPARSE:
        return generate_sparse()
    data = load_dataset(REAL[name])
    kept = np.bincount(data.y)[data.y] >= SMALLEST_CLASS
    columns: dict[str, Any] = {}
    for a, (attribute, values) in enumerate(zip(data.schema.attributes, data.X[kept].T, strict=True)):
        if attribute.unused is not None:
            continue
        if data.schema.n_levels[a]:  # an unknown level becomes a level, since CatBoost takes no NaN there
            columns[f"x{a}"] = pd.Categorical(np.nan_to_num(values, nan=-1).astype(int).astype(str))
        else:
            columns[f"x{a}"] = values
    return pd.DataFrame(columns), np.unique(data.y[kept], return_inverse=True)[1]


def split(name: str, noise: float = 0.0, fold: int = 0, most_rows: int | None = None) -> Split:
    """One stratified fold to test on. The noise is uniform, and in the training labels only."""
    X, y = load_table(name)
    test = stratify(y, FOLDS, seeded_shuffle(0)) == fold
    train = np.sort(np.random.default_rng(0).permutation(np.flatnonzero(~test))[:most_rows])
    return Split(X.iloc[train], corrupt(y[train], noise, seed=fold), X[test], y[test])


# The contenders.


def one_hot(X: pd.DataFrame) -> Any:
    return pd.get_dummies(X).to_numpy(np.float32)


@dataclass(frozen=True)
class Contender:
    """A classifier whose package is imported only when it is used, since it may not be installed."""

    module: str
    class_name: str
    parameters: dict[str, Any]
    encode: Callable[[pd.DataFrame], Any] = lambda X: X
    nominal_parameter: str | None = None  # the parameter that must list the nominal columns, if any

    def model(self, X: pd.DataFrame) -> Any:
        parameters = dict(self.parameters)
        if self.nominal_parameter:
            parameters[self.nominal_parameter] = list(X.select_dtypes("category"))
        return getattr(import_module(self.module), self.class_name)(**parameters)

    @property
    def version(self) -> str:
        return str(import_module(self.module.split(".")[0]).__version__)


# Each has one thread and a fixed seed, and takes nominal columns its own way if it has one.
CONTENDERS = {
    "robust": Contender("c45ens", "RobustC45Classifier", {"n_jobs": 1}),
    "forest": Contender("sklearn.ensemble", "RandomForestClassifier", {"random_state": 0}, one_hot),
    "extra trees": Contender("sklearn.ensemble", "ExtraTreesClassifier", {"random_state": 0}, one_hot),
    "LightGBM": Contender("lightgbm", "LGBMClassifier", {"n_jobs": 1, "verbose": -1}),
    "XGBoost": Contender("xgboost", "XGBClassifier", {"n_jobs": 1, "enable_categorical": True}),
    "CatBoost": Contender(
        "catboost",
        "CatBoostClassifier",
        {"thread_count": 1, "verbose": False, "allow_writing_files": False},
        nominal_parameter="cat_features",
    ),
}
PEERS = [name for name in CONTENDERS if name != "robust"]


def on_disk(function: Callable[..., Any]) -> Any:
    """`function`, with its results kept in the user's cache folder."""
    return Memory(pooch.os_cache("c45ens") / "benchmarks", verbose=0).cache(function)


def peers_option(default: list[str]) -> Callable[[Command], Command]:
    choice = click.Choice(PEERS)
    return click.option("--peer", "peers", type=choice, multiple=True, default=default, show_default=True)


@click.group(help=__doc__)
def main() -> None:
    warnings.simplefilter("ignore")


# Accuracy.

ACCURACY_ROWS = 3000
NOISE_RATES = (0.0, 0.2)
METRICS = ["error", "log loss", "Brier"]
MIN_PROBABILITY = 1e-6  # in log loss


def probabilities(label: str, version: str, X: pd.DataFrame, y: Ints, test_X: pd.DataFrame) -> Floats:
    """`version` is for the cache's key."""
    contender = CONTENDERS[label]
    proba = contender.model(X).fit(contender.encode(X), y).predict_proba(contender.encode(test_X))
    return np.asarray(proba, dtype=np.float64)


def fold_metrics(label: str, part: Split) -> list[float]:
    """One contender's `METRICS`."""
    predict = on_disk(probabilities) if label in PEERS else probabilities
    proba = predict(label, CONTENDERS[label].version, part.X, part.y, part.test_X)
    truth = np.eye(proba.shape[1])[part.test_y]
    error = np.mean(proba.argmax(axis=1) != part.test_y)
    log_loss = -np.log(proba[truth == 1].clip(MIN_PROBABILITY)).mean()
    brier = ((proba - truth) ** 2).sum(axis=1).mean()
    return [error, log_loss, brier]


@main.command()
@half_option
@peers_option(PEERS)
@click.option("--folds", type=click.IntRange(1, FOLDS), default=1, help="How many thirds to test on.")
def accuracy(half: str | None, peers: tuple[str, ...], folds: int) -> None:
    """Error, log loss and Brier score, with clean and with noisy labels.

    Each learner is tested on a stratified third of a table, and trained on at most 3,000 of the other rows,
    with no noise and with 20% in the training labels only. Log loss clips at 1e-6. The first run takes about
    twenty minutes a fold, nearly all of it CatBoost's.
    """
    names = table_names(half)
    labels = ["robust", *peers]
    for noise in NOISE_RATES:
        print(f"\nNoise {noise:.0%}: error / log loss / Brier score\n")
        print_header("table", *labels)
        ranks = []
        for name in names:
            parts = [split(name, noise, fold, ACCURACY_ROWS) for fold in range(folds)]
            means = [np.mean([fold_metrics(label, part) for part in parts], axis=0) for label in labels]
            ranks.append(pd.DataFrame(means, index=labels, columns=METRICS).rank())
            print_row(name, *(" / ".join(f"{value:.3f}" for value in row) for row in means))
        mean_ranks = pd.concat(ranks).groupby(level=0, sort=False).mean()
        for metric in METRICS:
            print_row(f"mean rank in {metric}", *(f"{rank:.2f}" for rank in mean_ranks[metric]))


# Time.


def time_ratios(name: str, peers: tuple[str, ...]) -> list[float]:
    """Print the table's row, and return our time over each peer's."""
    part = split(name)
    contenders = [CONTENDERS[label] for label in ("robust", *peers)]
    fits = [partial(each.model(part.X).fit, each.encode(part.X), part.y) for each in contenders]
    own, *others = best_times(fits, budget=0.5, repeat=False)
    ratios = [own / other for other in others]
    print_row(name, f"{own:.3f}", *(f"{ratio:.2f}" for ratio in ratios))
    return ratios


@main.command("time")
@half_option
@peers_option([peer for peer in PEERS if peer != "CatBoost"])
def fit_time(half: str | None, peers: tuple[str, ...]) -> None:
    """The time to fit, on one thread.

    Each learns from two thirds of a table, however large. A generated wide, sparse, binary table follows the
    means. CatBoost is timed only on request, since it takes minutes.
    """
    names = table_names(half)
    print("\nrobust's time in seconds, then over each peer's\n")
    print_header("table", "robust", *peers)
    by_table = [time_ratios(name, peers) for name in names]
    by_peer = list(zip(*by_table, strict=True))
    print_row("geometric mean", "", *(f"{geometric_mean(ratios):.2f}" for ratios in by_peer))
    print_row("worst", "", *(f"{max(ratios):.2f}" for ratios in by_peer))
    time_ratios(WIDE_SPARSE, peers)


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
    the second largest ("one way"). The score is F1. Each table is cut to 2,000 rows. cleanlab has its
    defaults, and scikit-learn's default forest in five folds.
    """
    names = table_names(half)
    print_header("table", *(f"{kind}: {finder}" for kind in NOISE_KINDS for finder in ("robust", "cleanlab")))
    rows = []
    for name in names:
        rows.append([score for kind in NOISE_KINDS for score in f1_scores(name, kind)])
        print_row(name, *(f"{score:.3f}" for score in rows[-1]))
    print_row("mean", *(f"{fmean(column):.3f}" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
