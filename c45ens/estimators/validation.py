"""Checks of what the estimators are given, in the words that scikit-learn's users and tools expect.

scikit-learn's own validation costs more than growing a small tree, so it sees only unusual input.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import compress
from numbers import Integral
from typing import Any, get_args

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from sklearn.utils import check_array, check_random_state, column_or_1d

from c45ens.common.errors import InputError, Option, as_argument
from c45ens.datasets.dataset import Dataset, FoldColumn, UnitRule
from c45ens.datasets.encoding._codes import mark_present
from c45ens.datasets.encoding.training import encode_training
from c45ens.datasets.formats.frames import listed_index, named_table, to_column, unmasked
from c45ens.datasets.options import DEFAULTS, ReadOptions
from c45ens.datasets.raw import DECLARED_FRAME, FRAME, Factorized, RawColumn, RawTable
from c45ens.datasets.schema import Label
from c45ens.datasets.weights import Weighting, check_weights
from c45ens.ensembles.costs import Costs, as_triples, read_costs
from c45ens.ensembles.options import SIZE
from c45ens.estimators.original_labels import OriginalLabels, name_labels, restore_labels


def as_parameter(option: Option) -> str:
    """An option as an estimator's user has it: a parameter, or else what to do to X."""
    if advice := ReadOptions.frame_advice(option):
        return advice
    if option.name == SIZE.name:
        option = replace(option, name="n_estimators")
    return as_argument(option)


def as_table(X: Any) -> RawTable:
    """X as named columns, with no copy where it can be avoided."""
    if not isinstance(X, pd.DataFrame) and hasattr(X, "to_pandas"):  # Polars and Arrow keep names and types
        X = X.to_pandas()
    if isinstance(X, pd.DataFrame):
        # An experiment marks the frames whose columns it has settled.
        origin = DECLARED_FRAME if X.attrs.get("declared") is True else FRAME
        return named_table(X, _column_names(listed_index(X.columns)), "X", first_row=0, origin=origin)
    is_usual_array = type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind != "c"
    if not is_usual_array:
        if isinstance(X, list | tuple):
            X = np.array(X, dtype=object)  # or NumPy would turn the numbers of a mixed row into text
        elif isinstance(X, np.ma.MaskedArray):
            X = unmasked(X)
        X = check_array(X, dtype=None, ensure_all_finite=False)
    return named_table(X, None, "X", first_row=0)


def _column_names(labels: list[Any]) -> list[str] | None:
    """As in scikit-learn, only strings are names. Beside strings, the other labels become text too."""
    if (kinds := set(map(type, labels))) == {str}:
        return labels
    if not any(issubclass(kind, str) for kind in kinds):
        return None
    return [f"x{label}" if type(label) is int else str(label) for label in labels]


def training_data(
    table: RawTable, y: Any, groups: Any = None, units: UnitRule = "auto"
) -> tuple[Dataset, OriginalLabels | None]:
    """The encoded table, and the user's labels if the model must know them by other names."""
    labels, originals = _label_column(y)
    if (n_labels := len(labels.values)) != len(table):
        raise InputError(f"X has {len(table)} rows and y has {n_labels}: inconsistent numbers of samples.")
    if units not in get_args(UnitRule):
        raise InputError(f"units must be 'auto' or 'rows', not {units!r}.")
    options = DEFAULTS if units == DEFAULTS.units else ReadOptions(units=units)
    group = None if groups is None else _group_column(groups, len(table))
    return _without_absent_classes(encode_training(table, labels, options, group)), originals


def _group_column(groups: Any, n_rows: int) -> FoldColumn:
    labels = np.asarray(groups, dtype=object if isinstance(groups, list | tuple) else None)
    if labels.shape not in ((n_rows,), (n_rows, 1)):
        raise InputError(f"groups has shape {labels.shape}.", "Give one group for each row of X.")
    codes = pd.Series(labels.ravel()).factorize()[0]
    if (codes < 0).any():
        raise InputError(f"groups lacks a value in row {codes.argmin()}.", "Give every row a group.")
    return FoldColumn("group", "groups", codes)


def _label_column(y: Any) -> tuple[RawColumn, OriginalLabels | None]:
    """`y` as a checked column. Each label is a class as it stands, even a question mark."""
    name, labels = _as_vector(y)
    labels, originals = name_labels(labels)
    column = to_column(name, labels)
    column.tidy = True
    _check_labels(column)
    return column, originals


def _as_vector(y: Any) -> tuple[str, Any]:
    """The target's name, and its labels as a 1-D array of NumPy's or pandas'."""
    if y is None:
        raise InputError("This estimator requires y to be passed, but the target y is None.")
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        column_or_1d(np.empty((1, 1)), warn=True)  # for its warning alone: the column keeps its type
        y = y.iloc[:, 0]
    name = "class" if getattr(y, "name", None) is None else str(y.name)
    if isinstance(y, pd.Series):
        return name, y.to_numpy() if isinstance(y.dtype, np.dtype) else y.array
    if isinstance(y, pd.Categorical) or (type(y) is np.ndarray and y.ndim == 1):
        return name, y
    if isinstance(y, np.ma.MaskedArray):
        y = unmasked(y)
    elif isinstance(y, list | tuple):
        y = np.array(y, dtype=object)  # or NumPy would turn mixed labels into text
    return name, column_or_1d(y, warn=True)


def _check_labels(column: RawColumn) -> None:
    """Refuse missing labels, and numbers that look like the target of a regression."""
    values = column.values
    missing = values.codes < 0 if isinstance(values, Factorized) else values != values  # true only of NaN
    if missing.any():
        raise InputError(
            f"Input y contains NaN: row {missing.argmax()} has no label.", "Leave such rows out."
        )
    if isinstance(values, Factorized) or values.dtype.kind != "f" or column.declared:
        return
    if not all(map(float.is_integer, np.unique(values).tolist())):
        problem = "infinity" if np.isinf(values).any() else "continuous values"
        raise InputError(f"Unknown label type: y contains {problem}, but a classifier needs classes.")


def _without_absent_classes(data: Dataset) -> Dataset:
    """scikit-learn's scorers expect a column for each class in `y`, not for each declared category."""
    present = mark_present(data.y, data.n_classes)
    if present is None or present.all():
        return data
    classes = tuple(compress(data.schema.classes, present))
    new_codes = present.cumsum() - 1
    y = new_codes[data.y].astype(np.int32)
    return replace(data, y=y, schema=replace(data.schema, classes=classes))


def with_weights(data: Dataset, sample_weight: Any, weighting: Weighting) -> Dataset:
    """The data with these weights, and their meaning settled."""
    if weighting not in get_args(Weighting):
        raise InputError(f"weighting must be 'auto', 'counts' or 'relative', not {weighting!r}.")
    if sample_weight is None:
        return data
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.ndim == 0:
        weights = np.full(len(data), weights)
    if weights.shape != (len(data),):
        raise InputError(f"sample_weight has shape {weights.shape}.", "Give one weight for each row of X.")
    check_weights(weights)
    return replace(data, weights=weights).weighted_as(weighting)


def as_costs(given: Any, classes: tuple[Label, ...], originals: OriginalLabels | None) -> Costs:
    """From a dict of dicts, a DataFrame with a row per true class, or an array in the order of `classes_`."""
    if isinstance(given, pd.DataFrame):
        given = given.to_dict("index")
    if isinstance(given, Mapping):
        return read_costs(given)
    _, class_order = restore_labels(classes, originals)
    names = [classes[at] for at in class_order]
    n = len(names)
    matrix = np.array(given, dtype=object)
    if matrix.shape != (n, n):
        problem = (
            f"should be {{true class: {{predicted class: cost}}}}, or a {n} x {n} array for {n} classes."
        )
        raise InputError(problem, place=Option("costs"))
    return read_costs(as_triples(matrix, names))


def draw_seed(random_state: Any) -> int:
    """A number is the seed itself. From a generator or None, one is drawn."""
    if isinstance(random_state, Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))


def count_jobs(n_jobs: int | None) -> int:
    """As in scikit-learn: None is 1 unless `joblib.parallel_config` says otherwise, and -1 all cores."""
    if n_jobs is None:
        return int(effective_n_jobs(None))
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise InputError(f"n_jobs must be None or a whole number other than 0, not {n_jobs!r}.")
    return int(n_jobs if n_jobs > 0 else effective_n_jobs(n_jobs))
