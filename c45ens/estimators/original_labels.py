"""Labels such as dates, intervals and Enums: a model knows them by name, and its estimator returns them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45ens.common.errors import InputError
from c45ens.datasets.parsing.labels import Label, as_labels, in_order

# The types of label that a model can hold as they are.
_PLAIN_TYPES = frozenset((str, int, float, bool, type(None), np.str_, np.int64, np.float64, np.bool_))


class OriginalLabels(NamedTuple):
    """The names that a model has for the user's labels."""

    names: list[Label]
    labels: NDArray[Any]  # the label that each name stands for


def name_labels(y: Any) -> tuple[Any, OriginalLabels | None]:
    """A 1-D array of labels as ones that a model file can hold, and the originals if those differ."""
    if isinstance(y, np.ndarray) and not y.dtype.isnative:  # pandas refuses the other byte order
        y = y.astype(y.dtype.newbyteorder("="))
    if _are_plain(y.categories if isinstance(y, pd.Categorical) else y):
        return y, None
    try:
        codes, distinct = (y.codes, y.categories) if isinstance(y, pd.Categorical) else pd.factorize(y)
    except TypeError:
        raise InputError("Unknown label type: y holds lists or the like.", "Give one class a row.") from None
    labels = np.asarray(distinct)
    names = as_labels(list(labels))
    if len(set(names)) < len(names):  # different labels print alike
        names = list(map(repr, labels))
    named = pd.Categorical.from_codes(codes, pd.Index(names, dtype=object))
    if not isinstance(y, pd.Categorical):  # ties must not depend on the order of the rows
        sorted_names = [names[at] for at in _argsort_labels(names, labels)]
        named = named.reorder_categories(pd.Index(sorted_names, dtype=object))
    return named, OriginalLabels(names, labels)


def restore_labels(
    classes: tuple[Label, ...], originals: OriginalLabels | None
) -> tuple[NDArray[Any], list[int]]:
    """A model's classes as its user has them, and the positions that would sort them."""
    if originals is None:
        types = set(map(type, classes))
        is_one_type_of_number = len(types) == 1 and str not in types
        return np.array(classes, dtype=None if is_one_type_of_number else object), _argsort_names(classes)
    position = {name: at for at, name in enumerate(originals.names)}
    labels = originals.labels[[position[name] for name in classes]]
    return labels, _argsort_labels(classes, labels)


def _are_plain(values: Any) -> bool:
    """Whether all the values are numbers, truth values or text."""
    if values.dtype.kind in "biufcU" or isinstance(values.dtype, pd.StringDtype):
        return True
    # `tolist` turns dates and durations in nanoseconds into integers, which would pass for plain.
    return values.dtype.kind not in "Mm" and _PLAIN_TYPES.issuperset(map(type, values.tolist()))


def _argsort_labels(names: Sequence[Label], labels: NDArray[Any]) -> list[int]:
    with suppress(TypeError):  # Enums have no order, so their names decide
        return list(map(int, labels.argsort()))
    return _argsort_names(names)


def _argsort_names(names: Sequence[Label]) -> list[int]:
    position = {name: at for at, name in enumerate(names)}
    return [position[name] for name in in_order(position)]
