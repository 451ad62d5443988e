"""Any installed scikit-learn-style classifier as a method, on the same folds as the rest."""

import hashlib
import inspect
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

import numpy as np

from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.common.errors import InputError, suggestion
from c45ens.datasets.dataset import Dataset
from c45ens.experiment.design import MethodInfo

MAX_INDICATORS = 256  # per nominal attribute; its rarer levels share the last


def rival_class(name: str) -> type[Any]:
    """The class at an import path. Nothing is called here, and nothing but a classifier is returned."""
    module_name, _, class_name = name.rpartition(".")
    parts = name.split(".")
    refusal = (
        f"{name!r} is not a classifier class. Name one, such as sklearn.ensemble.RandomForestClassifier."
    )
    # Some modules act when imported. The standard library and packages' programs hold no classifier.
    if (
        not all(map(str.isidentifier, parts))
        or parts[0] in sys.stdlib_module_names
        or "__main__" in parts[1:]
    ):
        raise InputError(refusal)
    try:
        module = import_module(module_name)
    except Exception as error:
        raise InputError(
            f"cannot import {module_name!r} ({error}). Install it, or put its folder on PYTHONPATH."
        ) from error
    if not hasattr(module, class_name):
        classes = [key for key in dir(module) if key[0].isupper()]
        raise InputError(f"{module_name} has no {class_name!r}. {suggestion(class_name, classes)}")
    found = getattr(module, class_name)
    if not _is_classifier_class(found):
        raise InputError(refusal)
    return found  # type: ignore[no-any-return]


def _is_classifier_class(candidate: object) -> bool:
    """By the class alone: scikit-learn's own test needs an instance, and so would call it."""
    if not inspect.isclass(candidate):
        return False
    marked = any(base.__name__ == "ClassifierMixin" for base in candidate.__mro__)
    methods = all(hasattr(candidate, name) for name in ("fit", "predict", "get_params", "set_params"))
    return methods and (marked or getattr(candidate, "_estimator_type", None) == "classifier")


@cache
def _installed_version(package: str) -> str:
    return (
        ", ".join(map(metadata.version, metadata.packages_distributions().get(package, []))) or "unversioned"
    )


def rival_version(rival: type[Any]) -> str:
    """Its library's version, and a digest of its source file: a learner of one's own changes more often."""
    package = rival.__module__.partition(".")[0]
    version = getattr(sys.modules.get(package), "__version__", None) or _installed_version(package)
    if source := getattr(sys.modules[rival.__module__], "__file__", None):
        return f"{version} ({hashlib.sha256(Path(source).read_bytes()).hexdigest()[:12]})"
    raise InputError(f"{rival.__name__} has no source file to tell its versions apart. Put it in a module.")


def parameter_defaults(rival: type[Any]) -> tuple[dict[str, Any], bool]:
    """The class's parameters with their defaults, and whether it also takes any other name."""
    parameters = inspect.signature(rival).parameters.values()
    named = {p.name: p.default for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}
    return named, any(p.kind == p.VAR_KEYWORD for p in parameters)


def describe_rival(name: str, params: dict[str, Any]) -> MethodInfo:
    """Check the parameters as far as the class can before a fit, and drop those that repeat a default."""
    rival = rival_class(name)
    try:
        json.dumps(params, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise InputError(
            "a rival's parameters must be finite numbers, text, lists or mappings. "
            "Wrap anything else in a classifier class of your own."
        ) from error
    try:
        estimator = rival(**params)
        if hasattr(estimator, "_parameter_constraints"):
            estimator._validate_params()
    except Exception as error:
        raise InputError(str(error)) from error
    defaults, _ = parameter_defaults(rival)
    changed = {
        key: value
        for key, value in sorted(params.items())
        if key in ("random_state", "n_jobs") or key not in defaults or repr(value) != repr(defaults[key])
    }
    return MethodInfo(name, rival.__name__, {"params": changed, "version": rival_version(rival)})


def check_takes_weights(method: MethodInfo) -> None:
    parameters = inspect.signature(rival_class(method.name).fit).parameters.values()
    if not any(p.name == "sample_weight" or p.kind == p.VAR_KEYWORD for p in parameters):
        raise InputError(
            f"{method.title} takes no case weights, and the data has some. Leave one of them out."
        )


@contextmanager
def single_threaded(needed: bool = True) -> Iterator[None]:
    """Keep BLAS and OpenMP to one thread: the cells are the parallel part, and sums then have one order.

    BLAS's limit is the process's and OpenMP's is a thread's, so both the runner and each fit set it.
    """
    if not needed:
        yield
        return
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        yield


def encode_for_rival(data: Dataset, train: Bools) -> Floats:
    """All rows as plain numbers, by medians and levels that come from the training rows alone."""
    columns: list[Floats | Bools] = []
    for attribute, values in zip(data.schema.attributes, data.X.T, strict=True):
        unknown = np.isnan(values)
        known = values[train & ~unknown]
        if attribute.unused or not len(known):
            continue
        if attribute.kind == "nominal":
            counts = np.bincount(known.astype(np.intp))
            levels = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
            kept = len(levels) if len(levels) <= MAX_INDICATORS else MAX_INDICATORS - 1
            columns.extend(values == level for level in np.sort(levels[:kept]))
            if kept < len(levels):
                columns.append(np.isin(values, levels[kept:]))
        else:
            columns.append(np.where(unknown, np.median(known), values))
        if unknown[train].any():
            columns.append(unknown)
    return np.column_stack(columns or [np.zeros(len(data))]).astype(np.float64, copy=False)


def rival_predictions(method: MethodInfo, data: Dataset, train: Bools, test_rows: Ints, seed: int) -> Ints:
    """Fit the rival on the training rows and classify the test rows."""
    rival = rival_class(method.name)
    if (version := rival_version(rival)) != method.settings["version"]:
        raise InputError(f"{method.name} is version {version} here, not {method.settings['version']}.")
    # A fold may lack a class, and some libraries take only labels 0 to k-1.
    classes, y = np.unique(data.y[train], return_inverse=True)
    if len(classes) == 1:
        return np.full(len(test_rows), classes[0])
    params = method.settings["params"]
    estimator = rival(**params)
    ours = {"random_state": seed % 2**31, "n_jobs": 1}
    estimator.set_params(
        **{key: ours[key] for key in estimator.get_params() if key in ours and params.get(key) is None}
    )
    X = encode_for_rival(data, train)
    weights = {} if data.weights is None else {"sample_weight": data.weights[train]}
    with single_threaded():
        estimator.fit(X[train], y, **weights)
        answers = np.ravel(estimator.predict(X[test_rows]))
    if len(answers) != len(test_rows) or not np.isin(answers, np.arange(len(classes))).all():
        raise ValueError(f"{method.title}.predict must return one of the training labels for each row.")
    predictions: Ints = classes[answers.astype(np.intp)]
    return predictions
