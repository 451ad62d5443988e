"""The classifiers that `robust` is measured against, each at its defaults.

Their answers are kept in the user's cache folder, by version, so that each peer is fitted once.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd
import pooch
from joblib import Memory

from c45ens.common.arrays import Floats, Ints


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


def one_hot_or_codes(X: pd.DataFrame) -> Any:
    """scikit-learn's forest takes no levels. A column with over 32 is given as its codes, not one-hot."""
    many = [name for name in X.select_dtypes("category") if len(X[name].cat.categories) > 32]
    return one_hot(X.assign(**{str(name): X[name].cat.codes for name in many}))


# Each has one thread and a fixed seed, and takes nominal columns its own way if it has one.
CONTENDERS = {
    "robust": Contender("c45ens", "RobustC45Classifier", {"n_jobs": 1}),
    "CatBoost": Contender(
        "catboost",
        "CatBoostClassifier",
        {"thread_count": 1, "verbose": False, "allow_writing_files": False},
        nominal_parameter="cat_features",
    ),
    "LightGBM": Contender("lightgbm", "LGBMClassifier", {"n_jobs": 1, "verbose": -1}),
    "XGBoost": Contender("xgboost", "XGBClassifier", {"n_jobs": 1, "enable_categorical": True}),
    "forest": Contender("sklearn.ensemble", "RandomForestClassifier", {"random_state": 0}, one_hot_or_codes),
}
PEERS = [name for name in CONTENDERS if name != "robust"]


def on_disk(function: Callable[..., Any]) -> Any:
    """`function`, with its results kept in the user's cache folder."""
    return Memory(pooch.os_cache("c45ens") / "benchmarks", verbose=0).cache(function)


def probabilities(label: str, X: pd.DataFrame, y: Ints, test_X: pd.DataFrame) -> Floats:
    """A contender's probabilities for the test rows."""
    predict = on_disk(_fit_and_predict) if label in PEERS else _fit_and_predict
    return np.asarray(predict(label, CONTENDERS[label].version, X, y, test_X), dtype=np.float64)


def _fit_and_predict(label: str, version: str, X: pd.DataFrame, y: Ints, test_X: pd.DataFrame) -> Any:
    """`version` is for the cache's key."""
    contender = CONTENDERS[label]
    return contender.model(X).fit(contender.encode(X), y).predict_proba(contender.encode(test_X))
