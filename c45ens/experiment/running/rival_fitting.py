"""Fitting a rival on one split. All that it learns of the encoding comes from the training rows."""

from contextlib import AbstractContextManager

import numpy as np

from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.common.errors import InputError
from c45ens.datasets.dataset import Dataset
from c45ens.ensembles.class_weights import class_factors
from c45ens.ensembles.classifier import normalized
from c45ens.experiment.config.rivals import rival_class, rival_version
from c45ens.experiment.design import RivalSpec

MAX_INDICATORS = 256  # per nominal attribute; its rarer levels share the last


def single_threaded() -> AbstractContextManager[object]:
    """Keep BLAS and OpenMP to one thread: the cells are the parallel part, and sums then have one order.

    BLAS's limit is the process's and OpenMP's is a thread's, so both the runner and each fit set it.
    """
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1)  # type: ignore[no-any-return]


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


def rival_predictions(
    name: str, spec: RivalSpec, data: Dataset, train: Bools, test_rows: Ints, seed: int
) -> tuple[Ints, Floats | None]:
    """Fit the rival, and classify the test rows: their classes, and their probabilities if it gives any."""
    rival = rival_class(name)
    if (version := rival_version(rival)) != spec.version:
        raise InputError(f"{name} is version {version} here, not {spec.version}.")
    # A fold may lack a class, and some libraries take only labels 0 to k-1.
    classes, y = np.unique(data.y[train], return_inverse=True)
    estimator = rival(**spec.params)
    proba = np.zeros((len(test_rows), data.n_classes)) if hasattr(estimator, "predict_proba") else None
    if len(classes) == 1:
        if proba is not None:
            proba[:, classes] = 1
        return np.full(len(test_rows), classes[0]), proba
    ours = {"random_state": seed % 2**31, "n_jobs": 1}
    estimator.set_params(
        **{key: ours[key] for key in estimator.get_params() if key in ours and spec.params.get(key) is None}
    )
    X = encode_for_rival(data, train)
    cases = data.training_weights(train)
    if (factors := class_factors(spec.class_weight, data, cases)) is not None:
        cases = cases * factors[data.y]
    weights = {} if data.weights is None and factors is None else {"sample_weight": cases[train]}
    with single_threaded():
        estimator.fit(X[train], y, **weights)
        answers = np.ravel(estimator.predict(X[test_rows]))
        if proba is not None:  # asked apart, since a rival's class need not be its likeliest
            proba[:, classes] = _checked(
                estimator.predict_proba(X[test_rows]), len(test_rows), len(classes), rival
            )
    if len(answers) != len(test_rows) or not np.isin(answers, np.arange(len(classes))).all():
        raise ValueError(f"{rival.__name__}.predict must return one of the training labels for each row.")
    predictions: Ints = classes[answers.astype(np.intp)]
    return predictions, proba


def _checked(given: object, n_rows: int, n_classes: int, rival: type) -> Floats:
    proba = np.asarray(given, dtype=np.float64)
    if proba.shape != (n_rows, n_classes) or not (np.isfinite(proba) & (proba >= 0)).all():
        raise ValueError(f"{rival.__name__}.predict_proba must return a probability for each row and class.")
    return normalized(proba)  # single precision sums to 1 only roughly
