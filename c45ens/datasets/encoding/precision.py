"""Where training rows or new rows are float32, a value meets a threshold at that precision."""

from collections.abc import Sequence

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.datasets.encoding._codes import lower_to_doubles
from c45ens.datasets.raw import RawTable
from c45ens.datasets.schema import Schema

_LARGEST = np.finfo(np.float32).max


def match_precision(X: Floats, table: RawTable, positions: Sequence[int | None], schema: Schema) -> Floats:
    """Finite rows, such that `value <= threshold` is what it would be with both rounded to float32."""
    names, given, trained = table.names, set(table.float32), set(schema.float32)
    if not trained and len(given) == len(names) and schema.is_numeric:
        X = X.copy("K")
        lower_to_doubles(X.ravel("K"))
        return X
    X = np.array(X, order="F")  # it may be the caller's own
    for attribute, position, values in zip(schema.attributes, positions, X.T, strict=True):
        if position is None or attribute.kind != "numeric":
            continue
        if attribute.name in trained:
            values[:] = values.clip(-_LARGEST, _LARGEST).astype(np.float32)
        elif names[position] in given:
            lower_to_doubles(values)
    return X
