"""An exact, fast C4.5, its ensembles, and experiments that compare them.

The classifiers are scikit-learn estimators; start with `C45Classifier` or `RobustC45Classifier`.
`read_data` and `load_domain` give them a table, and `save_model` and `load_model` store them.
`run_experiment` compares methods by cross-validation.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from c45ens.api import run_experiment
    from c45ens.common.errors import InputError, NoticeWarning
    from c45ens.datasets.loading import load_domain, read_data
    from c45ens.estimators.classifiers import (
        BaggedC45Classifier,
        BoostedC45Classifier,
        C45Classifier,
        EnsembleClassifier,
        RandomizedC45Classifier,
        RobustC45Classifier,
        RuleSetClassifier,
    )
    from c45ens.estimators.saving import load_model, save_model

__all__ = [
    "BaggedC45Classifier",
    "BoostedC45Classifier",
    "C45Classifier",
    "EnsembleClassifier",
    "InputError",
    "NoticeWarning",
    "RandomizedC45Classifier",
    "RobustC45Classifier",
    "RuleSetClassifier",
    "load_domain",
    "load_model",
    "read_data",
    "run_experiment",
    "save_model",
]

# The module of each public name that is not a classifier.
_MODULES = {
    "InputError": "common.errors",
    "NoticeWarning": "common.errors",
    "load_domain": "datasets.loading",
    "load_model": "estimators.saving",
    "read_data": "datasets.loading",
    "run_experiment": "api",
    "save_model": "estimators.saving",
}


def __getattr__(name: str) -> Any:
    # Imported on first use: pandas and scikit-learn would cost every command over a second.
    if name not in __all__:
        raise AttributeError(f"module 'c45ens' has no attribute {name!r}")
    module = _MODULES.get(name, "estimators.classifiers")
    return getattr(import_module(f"c45ens.{module}"), name)


def __dir__() -> list[str]:
    return __all__
