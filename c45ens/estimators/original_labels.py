"""Labels such as dates, intervals and Enums: a model knows them by name, and its estimator returns them."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45ens.common.errors import InputError
from c45ens.datasets.labels import Label, as_labels, in_order

_PLAIN = frozenset((str, int, float, bool, type(None), np.str_, np.int64, np.float64, np.bool_))

OriginalLabels = tuple[list[Label], NDArray[Any]]  # the names, and the label that each stands for


def name_labels(y: Any) -> tuple[Any, OriginalLabels | None]:
    """A 1-D array of labels as ones that a model file can hold, and the originals if those differ."""
    if isinstance(y, np.ndarray) and not y.dtype.isnative:
        y = y.astype(y.dtype.newbyteorder("="))
    values = y.categories if isinstance(y, pd.Categorical) else y
    if values.dtype.kind in "biufcU" or isinstance(values.dtype, pd.StringDtype):
        return y, None
    if values.dtype.kind not in "Mm" and _PLAIN.issuperset(map(type, values.tolist())):
        return y, None
    try:
        codes, values = (y.codes, values) if isinstance(y, pd.Categorical) else pd.factorize(y)
    except TypeError:
        raise InputError("Unknown label type: y holds lists or the like.", "Give one class a row.") from None
    labels = np.asarray(values)
    names = as_labels(list(labels))
    if len(set(names)) < len(names):
        names = list(map(repr, labels))
    named = pd.Categorical.from_codes(codes, pd.Index(names, dtype=object))
    if not isinstance(y, pd.Categorical):  # ties must not depend on the order of the rows
        named = named.reorder_categories(pd.Index([names[at] for at in _sorted(names, labels)], dtype=object))
    return named, (names, labels)


def restore_labels(
    classes: tuple[Label, ...], originals: OriginalLabels | None
) -> tuple[NDArray[Any], list[int]]:
    """A model's classes as its user has them, and their sorted order, which scorers assume."""
    if originals is None:
        kinds = set(map(type, classes))
        labels = np.array(classes, dtype=None if len(kinds) == 1 and str not in kinds else object)
        return labels, _sorted_names(classes)
    position = {name: at for at, name in enumerate(originals[0])}
    labels = originals[1][[position[name] for name in classes]]
    return labels, _sorted(classes, labels)


def _sorted(names: list[Label] | tuple[Label, ...], labels: NDArray[Any]) -> list[int]:
    with suppress(TypeError):  # Enums have no order
        return list(map(int, labels.argsort()))
    return _sorted_names(names)


def _sorted_names(names: list[Label] | tuple[Label, ...]) -> list[int]:
    position = {name: at for at, name in enumerate(names)}
    return [position[name] for name in in_order(position)]
