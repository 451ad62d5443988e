"""Real tables from the folder that `C45ENS_TABLES` names, and the learners to compare on them."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd
import pooch
from joblib import Memory

import c45ens
from c45ens.common.arrays import Ints
from c45ens.datasets.loading import load_dataset
from c45ens.experiment.splits import corrupt, stratify

FOLDS = 3
SMALLEST_CLASS = 5
WIDE = "wide-sparse"
CACHE = Memory(pooch.os_cache("c45ens") / "benchmarks", verbose=0)  # so that each peer is fitted once

half_option = click.option("--half", type=click.Choice(["development", "held-out"]), help="[default: both]")


@dataclass(frozen=True)
class Split:
    X: pd.DataFrame
    y: Ints  # with the noise
    test_X: pd.DataFrame
    test_y: Ints


def files() -> dict[str, Path]:
    return {path.name.split(".")[0]: path for path in sorted(Path(os.environ["C45ENS_TABLES"]).glob("*.gz"))}


def halves() -> dict[str, list[str]]:
    """The ARFF tables go to each half in turn, by name. The others are for development."""
    held_out = [name for name, path in files().items() if ".arff" in path.suffixes][1::2]
    return {"development": [name for name in files() if name not in held_out], "held-out": held_out}


def names_in(half: str | None) -> list[str]:
    if not os.environ.get("C45ENS_TABLES"):
        click.echo("Skipped: C45ENS_TABLES should name a folder of tables, as .arff.gz or .csv.gz files.")
        click.get_current_context().exit()
    return halves()[half] if half else list(files())


@cache
def load(name: str) -> tuple[pd.DataFrame, Ints]:
    """A table without its unused columns and its tiny classes. A name with no file is a bundled domain."""
    if name == WIDE:
        return _word_counts()
    data = load_dataset(files().get(name, name))
    kept = np.bincount(data.y)[data.y] >= SMALLEST_CLASS
    columns = {
        f"x{a}": pd.Categorical(np.nan_to_num(values, nan=-1).astype(int).astype(str)) if levels else values
        for a, (values, levels) in enumerate(zip(data.X[kept].T, data.schema.n_levels, strict=True))
        if data.schema.attributes[a].unused is None
    }
    return pd.DataFrame(columns), np.unique(data.y[kept], return_inverse=True)[1]


def _word_counts() -> tuple[pd.DataFrame, Ints]:
    """1,080 short texts on nine topics, as the presence of 856 words with Zipf's frequencies."""
    rng, y = np.random.default_rng(0), np.arange(1080) % 9
    zipf = 1 / np.arange(1, 857) / np.log(857)
    topics = np.stack([rng.permutation(zipf) for _ in range(9)])
    present = rng.random((1080, 856)) < 2 * zipf + 4 * topics[y]
    return pd.DataFrame(present.astype(float)).add_prefix("x"), y


def split(name: str, noise: float = 0.0, fold: int = 0, most_rows: int | None = None) -> Split:
    """One stratified fold to test on. The noise is uniform, and in the training labels only."""
    X, y = load(name)
    test = stratify(y, FOLDS, seed=0) == fold
    train = np.sort(np.random.default_rng(0).permutation(np.flatnonzero(~test))[:most_rows])
    return Split(X.iloc[train], corrupt(y[train], noise, seed=fold), X[test], y[test])


def one_hot(X: pd.DataFrame) -> Any:
    return pd.get_dummies(X).to_numpy(np.float32)


@dataclass(frozen=True)
class Entrant:
    package: str
    make: Callable[[Any, pd.DataFrame], Any]  # from the imported module and the table
    encode: Callable[[pd.DataFrame], Any] = lambda X: X

    def model(self, X: pd.DataFrame) -> Any:
        return self.make(import_module(self.package), X)

    @property
    def version(self) -> str:
        return str(import_module(self.package.split(".")[0]).__version__)


# Each has one thread and a fixed seed, and takes nominal columns its own way if it has one.
ENTRANTS = {
    "robust": Entrant("c45ens", lambda *_: c45ens.RobustC45Classifier(n_jobs=1)),
    "forest": Entrant("sklearn.ensemble", lambda m, _: m.RandomForestClassifier(random_state=0), one_hot),
    "extra trees": Entrant("sklearn.ensemble", lambda m, _: m.ExtraTreesClassifier(random_state=0), one_hot),
    "LightGBM": Entrant("lightgbm", lambda m, _: m.LGBMClassifier(n_jobs=1, verbose=-1)),
    "XGBoost": Entrant("xgboost", lambda m, _: m.XGBClassifier(n_jobs=1, enable_categorical=True)),
    "CatBoost": Entrant(
        "catboost",
        lambda m, X: m.CatBoostClassifier(
            thread_count=1,
            verbose=False,
            allow_writing_files=False,
            cat_features=list(X.select_dtypes("category")),
        ),
    ),
}
