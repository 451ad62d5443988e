"""Fitting a rival on one split."""

import inspect
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.common.errors import InputError
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.labels import LabelIndex
from c45ens.ensembles.class_weights import class_factors
from c45ens.ensembles.classifier import normalized
from c45ens.experiment.cell import narrow
from c45ens.experiment.design import MethodInfo, RivalSpec
from c45ens.experiment.external.rival_input import as_frame, as_numbers
from c45ens.experiment.external.rivals import input_tag, new_estimator, weight_argument

_WORKING_MB = 64  # for a block of distances; scikit-learn's default is a gigabyte


class RivalAnswers(NamedTuple):
    prediction: Ints
    proba: Floats | None  # if it gives any
    members: Ints  # members x rows; the prediction alone, if it is no ensemble


def single_threaded() -> AbstractContextManager[object]:
    """Keep BLAS and OpenMP to one thread: the cells are the parallel part, and sums then have one order.

    BLAS's limit is the process's and OpenMP's is a thread's, so both the runner and each fit set it.
    """
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1)  # type: ignore[no-any-return]


def rival_answers(
    method: MethodInfo, data: Dataset, train: Bools, test_rows: Ints, seed: int
) -> RivalAnswers:
    """Fit the rival, and classify the test rows."""
    from sklearn import config_context

    spec, estimator = method.settings, new_estimator(method)
    assert isinstance(spec, RivalSpec)
    # A fold may lack a class, and some libraries take only labels 0 to k-1.
    classes, y = np.unique(data.y[train], return_inverse=True)
    proba = np.zeros((len(test_rows), data.n_classes)) if hasattr(estimator, "predict_proba") else None
    if len(classes) == 1:
        if proba is not None:
            proba[:, classes] = 1
        prediction = np.full(len(test_rows), classes[0])
        return RivalAnswers(prediction, proba, prediction[None])
    _prepare(estimator, spec, seed, data, classes)
    X, X_test = _tables(estimator, spec, data, np.flatnonzero(train), test_rows)
    cases = data.training_weights(train)
    if (factors := class_factors(spec.class_weight, data, cases)) is not None:
        cases = cases * factors[data.y]
    weights = (
        {} if data.weights is None and factors is None else {str(weight_argument(estimator)): cases[train]}
    )
    with single_threaded(), config_context(working_memory=_WORKING_MB):
        estimator.fit(X, y, **weights)
        answers = np.ravel(estimator.predict(X_test))
        if proba is not None:  # asked apart, since a rival's class need not be its likeliest
            proba[:, classes] = _checked(
                estimator.predict_proba(X_test), len(test_rows), len(classes), method
            )
        members = _member_answers(estimator, X_test, len(classes))
    if not _are_labels(answers, len(test_rows), len(classes)):
        raise ValueError(f"{method.title}.predict must return one of the training labels for each row.")
    prediction = classes[answers.astype(np.intp)]
    return RivalAnswers(prediction, proba, prediction[None] if members is None else narrow(classes)[members])


def _tables(estimator: Any, spec: RivalSpec, data: Dataset, train: Ints, test: Ints) -> tuple[Any, Any]:
    if spec.input == "frame":
        frame = as_frame(data)
        return frame.iloc[train].reset_index(drop=True), frame.iloc[test].reset_index(drop=True)
    is_training = np.isin(np.arange(len(data)), train)
    X = as_numbers(data, is_training, scaled=spec.input == "numbers", sparse=input_tag(estimator, "sparse"))
    return X[train], X[test]


def _prepare(estimator: Any, spec: RivalSpec, seed: int, data: Dataset, classes: Ints) -> None:
    """Seed it and all that it holds, and keep them to one thread, unless the user has said otherwise."""
    params, ours = estimator.get_params(), dict[str, Any]()
    for key, value in params.items():
        within, _, name = key.rpartition("__")
        owner = params.get(within, estimator)
        is_open = (value if spec.is_object or within else spec.params.get(key)) is None
        if name == "random_state" and is_open:
            ours[key] = (seed + sum(other.endswith(name) for other in ours)) % 2**31
        elif name == "n_jobs" and is_open and not (value is None and _is_serial_by_default(owner)):
            ours[key] = 1
        elif name == "weighting" and value == "auto" and type(owner).__module__.startswith("c45ens."):
            ours[key] = "counts"  # their meaning is settled
        elif name in ("class_weight", "costs") and isinstance(value, Mapping) and spec.is_object:
            ours[key] = _by_code(value, LabelIndex(data.schema.classes), classes.tolist())
    estimator.set_params(**ours)


def _is_serial_by_default(estimator: object) -> bool:
    """scikit-learn's `n_jobs=None` is one thread, and some of its classes warn at any other value."""
    bases = (base for base in type(estimator).__mro__ if base.__module__.startswith("sklearn."))
    return any("n_jobs" in inspect.signature(base).parameters for base in bases)


def _by_code(by_class: Mapping[Any, Any], index: LabelIndex, present: list[int]) -> dict[int, Any]:
    """A parameter that names the data's classes, for the labels that the rival gets."""
    coded = {}
    for label, value in by_class.items():
        if (at := index.find(label)) < 0:
            raise InputError(f"its parameters name the class {label!r}, which the data lacks.")
        if at in present:
            coded[present.index(at)] = (
                _by_code(value, index, present) if isinstance(value, Mapping) else value
            )
    return coded


def _are_labels(answers: Any, n_rows: int, n_classes: int) -> bool:
    return len(answers) == n_rows and bool(np.isin(answers, np.arange(n_classes)).all())


def _member_answers(estimator: Any, X: Any, n_classes: int) -> Ints | None:
    """Each member's labels, if the members are classifiers that answer the ensemble's own question.

    An ensemble that encodes its labels for them leaves ours as they are: 0 to k-1.
    """
    if hasattr(estimator, "best_estimator_"):
        return _member_answers(estimator.best_estimator_, X, n_classes)
    with suppress(Exception):  # an `estimators_` that follows no convention must not fail the cell
        if steps := getattr(estimator, "steps", None):
            if hasattr(steps[-1][1], "estimators_") or hasattr(steps[-1][1], "best_estimator_"):
                return _member_answers(
                    steps[-1][1], estimator[:-1].transform(X) if steps[1:] else X, n_classes
                )
            return None
        members = list(estimator.estimators_)
        # One class against the rest is another question, and gradient boosting's trees have no classes.
        is_reduction = any(base.__module__ == "sklearn.multiclass" for base in type(estimator).__mro__)
        if is_reduction or {label for m in members for label in m.classes_} != set(range(n_classes)):
            return None
        features = getattr(estimator, "estimators_features_", [None] * len(members))
        answers = [_answer(member, X, columns) for member, columns in zip(members, features, strict=True)]
        if all(_are_labels(answer, X.shape[0], n_classes) for answer in answers):
            return narrow(np.array(answers))
    return None


def _answer(member: Any, X: Any, columns: Ints | None) -> Any:
    if isinstance(X, pd.DataFrame):
        X = X if columns is None else X.iloc[:, columns]
        return np.ravel(member.predict(X if hasattr(member, "feature_names_in_") else X.to_numpy()))
    return np.ravel(member.predict(X if columns is None else X[:, columns]))


def _checked(given: object, n_rows: int, n_classes: int, method: MethodInfo) -> Floats:
    proba = np.asarray(given, dtype=np.float64)
    if proba.shape != (n_rows, n_classes) or not (np.isfinite(proba) & (proba >= 0)).all():
        raise ValueError(f"{method.title}.predict_proba must return a probability for each row and class.")
    return normalized(proba)  # single precision sums to 1 only roughly
