"""Fitting a rival on one partition, and collecting its answers."""

import inspect
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.common.errors import InputError
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.parsing.labels import LabelIndex
from c45ens.datasets.weights import ClassWeight, are_whole
from c45ens.ensembles.class_weights import class_factors
from c45ens.ensembles.classifier import normalized
from c45ens.experiment.cell import narrow
from c45ens.experiment.external.rival_input import as_frame, as_numbers
from c45ens.experiment.external.rivals import (
    RivalInput,
    gets_repeated_rows,
    groups_argument,
    input_tag,
    weight_argument,
)
from c45ens.experiment.splits import Partition

_WORKING_MB = 64  # for a block of distances; scikit-learn's default is a gigabyte
_N_SEEDS = 2**31  # some libraries keep a seed in a signed 32-bit integer


class RivalAnswers(NamedTuple):
    """A rival's answers on the test rows, in the data's own class indices."""

    prediction: Ints
    proba: Floats | None  # None if it gives none
    members: Ints | None  # members x rows; None unless it is an ensemble of classifiers


def single_threaded() -> AbstractContextManager[object]:
    """Keep BLAS and OpenMP to one thread: the cells are the parallel part, and sums then have one order.

    BLAS's limit is the process's and OpenMP's is a thread's, so both the runner and each fit set it.
    """
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1)  # type: ignore[no-any-return]


def fit_rival(
    estimator: Any,
    partition: Partition,
    *,
    seed: int,
    form: RivalInput,
    class_weight: ClassWeight,
    config_params: Mapping[str, Any] | None,
) -> RivalAnswers:
    """Fit a new estimator to the training rows, and classify the test rows.

    `config_params` are the parameters that a config gave its class, or None if it was given as an object.
    """
    from sklearn import config_context

    data, weights, test = _cases(partition)
    n_test, title = len(test), type(estimator).__name__
    # A fold may lack a class, and some libraries take only labels 0 to k-1. `classes` maps those back.
    classes, y = np.unique(data.y[weights > 0], return_inverse=True)
    proba = np.zeros((n_test, data.n_classes)) if hasattr(estimator, "predict_proba") else None
    if len(classes) == 1:  # which many classifiers refuse
        if proba is not None:
            proba[:, classes] = 1
        return RivalAnswers(np.full(n_test, classes[0]), proba, None)

    _set_parameters(estimator, config_params, seed, data, classes.tolist())
    X, X_test = _tables(estimator, data, weights > 0, test, form)
    arguments = _fit_arguments(estimator, data, weights, class_weight)
    with single_threaded(), config_context(working_memory=_WORKING_MB):
        estimator.fit(X, y, **arguments)
        answers = np.ravel(estimator.predict(X_test))
        if proba is not None:  # asked for separately, since a rival need not predict its likeliest class
            proba[:, classes] = _checked_proba(estimator.predict_proba(X_test), n_test, len(classes), title)
        members = _member_answers(estimator, X_test, len(classes))
    if not _are_labels(answers, n_test, len(classes)):
        raise ValueError(f"{title}.predict must return one of the training labels for each row.")
    if members is not None:
        members = narrow(classes)[members]
    return RivalAnswers(classes[answers.astype(np.intp)], proba, members)


def _cases(partition: Partition) -> tuple[Dataset, Floats, Ints]:
    """The data as a rival is to see it, each row's training weight, and the test rows."""
    data, weights, test = partition.data, partition.training_weights(), partition.test.rows
    if not gets_repeated_rows(data):
        return data, weights, test
    train = np.repeat(np.arange(len(data)), np.rint(weights).astype(np.intp))
    repeated = replace(data.take(np.concatenate([train, test])), weights=None, n_test=len(test))
    return repeated, repeated.training_weights(), np.flatnonzero(~repeated.is_training)


def _tables(estimator: Any, data: Dataset, train: Bools, test: Ints, form: RivalInput) -> tuple[Any, Any]:
    """The training rows and the test rows."""
    if form == "frame":
        frame = as_frame(data)
        return frame.iloc[train].reset_index(drop=True), frame.iloc[test].reset_index(drop=True)
    X = as_numbers(data, train, scaled=form == "numbers", sparse=input_tag(estimator, "sparse"))
    return X[np.flatnonzero(train)], X[test]


def _fit_arguments(
    estimator: Any, data: Dataset, weights: Floats, class_weight: ClassWeight
) -> dict[str, Any]:
    """The keyword arguments that give `fit` any groups, and any case weights times the class weights."""
    arguments: dict[str, Any] = {}
    train, factors = weights > 0, class_factors(class_weight, data, weights)
    if factors is not None:
        weights = weights * factors[data.y]
    if factors is not None or data.weights is not None:
        arguments[str(weight_argument(estimator))] = weights[train]
    if data.group and (keyword := groups_argument(estimator)):
        arguments[keyword] = data.group.codes[train]
    return arguments


def _as_settled(data: Dataset) -> dict[str, str]:
    """The parameters by which our own estimators read the rows as the domain was read."""
    # Whole weights that do not count cases are left to "auto", since "counts" would let them be split.
    stay_whole = data.weights is not None and not data.units.counts_cases and are_whole(data.weights)
    return {
        "weighting": "auto" if stay_whole and data.weighting == "counts" else data.weighting,
        "units": "rows" if data.units.codes is None else "auto",
    }


def _set_parameters(
    estimator: Any, config_params: Mapping[str, Any] | None, seed: int, data: Dataset, present: list[int]
) -> None:
    """Seed the estimator and all within it, and keep them to one thread, unless the user has said otherwise.

    `present` are the data's classes that are in the training rows.
    """
    params, index, settled = estimator.get_params(), LabelIndex(data.schema.classes), _as_settled(data)
    ours: dict[str, Any] = {}
    for key, value in params.items():
        prefix, _, name = key.rpartition("__")
        owner = params.get(prefix, estimator)
        # A config shows what the user set. On an object, only a value of None shows what was left unset.
        users_value = value if config_params is None or prefix else config_params.get(key)
        if name == "random_state" and users_value is None:
            n_seeded = sum(other.endswith(name) for other in ours)  # so that no two share a seed
            ours[key] = (seed + n_seeded) % _N_SEEDS
        elif name == "n_jobs" and users_value is None:
            if value is not None or not _is_serial_by_default(owner):
                ours[key] = 1
        elif name in settled and value == "auto" and type(owner).__module__.startswith("c45ens."):
            ours[key] = settled[name]
        elif name in ("class_weight", "costs") and isinstance(value, Mapping) and config_params is None:
            ours[key] = _by_code(value, index, present)
    estimator.set_params(**ours)


def _is_serial_by_default(estimator: object) -> bool:
    """scikit-learn's `n_jobs=None` is one thread, and some of its classes warn at any other value."""
    bases = (base for base in type(estimator).__mro__ if base.__module__.startswith("sklearn."))
    return any("n_jobs" in inspect.signature(base).parameters for base in bases)


def _by_code(by_class: Mapping[Any, Any], index: LabelIndex, present: list[int]) -> dict[int, Any]:
    """A parameter that names the data's classes, translated to the labels 0 to k-1 that the rival gets."""
    coded = {}
    for label, value in by_class.items():
        position = index.find(label)
        if position < 0:
            raise InputError(f"its parameters name the class {label!r}, which the data lacks.")
        if position not in present:
            continue
        if isinstance(value, Mapping):  # a row of costs
            value = _by_code(value, index, present)
        coded[present.index(position)] = value
    return coded


def _are_labels(answers: Any, n_rows: int, n_classes: int) -> bool:
    return len(answers) == n_rows and bool(np.isin(answers, np.arange(n_classes)).all())


def _checked_proba(given: object, n_rows: int, n_classes: int, title: str) -> Floats:
    proba = np.asarray(given, dtype=np.float64)
    if proba.shape != (n_rows, n_classes) or not (np.isfinite(proba) & (proba >= 0)).all():
        raise ValueError(f"{title}.predict_proba must return a probability for each row and class.")
    return normalized(proba)  # single precision sums to 1 only roughly


def _member_answers(estimator: Any, X: Any, n_classes: int) -> Ints | None:
    """Each member's labels, if there is an ensemble here, perhaps within a search or a Pipeline."""
    if hasattr(estimator, "best_estimator_"):
        return _member_answers(estimator.best_estimator_, X, n_classes)
    with suppress(Exception):  # an `estimators_` that follows no convention must not fail the cell
        steps = getattr(estimator, "steps", None)
        if not steps:
            return _ensemble_answers(estimator, X, n_classes)
        _, last = steps[-1]
        if hasattr(last, "estimators_") or hasattr(last, "best_estimator_"):
            transformed = estimator[:-1].transform(X) if len(steps) > 1 else X
            return _member_answers(last, transformed, n_classes)
    return None


def _ensemble_answers(ensemble: Any, X: Any, n_classes: int) -> Ints | None:
    """Each member's labels, if the members are classifiers that answer the ensemble's own question.

    An ensemble that encodes its labels for its members leaves ours as they are, since they are 0 to k-1.
    """
    members = list(ensemble.estimators_)
    # One class against the rest is another question, and gradient boosting's trees have no classes.
    if any(base.__module__ == "sklearn.multiclass" for base in type(ensemble).__mro__):
        return None
    if {label for member in members for label in member.classes_} != set(range(n_classes)):
        return None
    features = getattr(ensemble, "estimators_features_", [None] * len(members))
    answers = [_answer(member, X, columns) for member, columns in zip(members, features, strict=True)]
    if all(_are_labels(answer, X.shape[0], n_classes) for answer in answers):
        return narrow(np.array(answers))
    return None


def _answer(member: Any, X: Any, columns: Ints | None) -> Any:
    """One member's predictions, from the columns that it was trained on, and in the same form."""
    is_frame = isinstance(X, pd.DataFrame)
    if columns is not None:
        X = X.iloc[:, columns] if is_frame else X[:, columns]
    if is_frame and not hasattr(member, "feature_names_in_"):
        X = X.to_numpy()
    return np.ravel(member.predict(X))
