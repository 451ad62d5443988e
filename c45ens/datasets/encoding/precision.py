"""Where training rows or new rows are float32, a value meets a threshold at that precision."""

from collections.abc import Sequence

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.datasets.raw import RawTable
from c45ens.datasets.schema import Schema

_SPARE_BITS = 29  # that a double has below a float32's last
_LARGEST = np.finfo(np.float32).max


def match_precision(X: Floats, table: RawTable, positions: Sequence[int | None], schema: Schema) -> Floats:
    """Finite rows, such that `value <= threshold` is what it would be with both rounded to float32."""
    names, given, trained = table.names, set(table.float32), set(schema.float32)
    if not trained and len(given) == len(names) and schema.is_numeric:
        return _lowest_doubles(X)
    X = np.array(X, order="F")  # it may be the caller's own
    for attribute, position, values in zip(schema.attributes, positions, X.T, strict=True):
        if position is None or attribute.kind != "numeric":
            continue
        if attribute.name in trained:
            values[:] = values.clip(-_LARGEST, _LARGEST).astype(np.float32)
        elif names[position] in given:
            values[:] = _lowest_doubles(values)
    return X


def _lowest_doubles(values: Floats) -> Floats:
    """The lowest double that rounds to each float32: half a step down, less a bit if a tie rounds away."""
    bits = values.view(np.int64)
    step = bits >> _SPARE_BITS
    step &= 1
    step -= 1 << (_SPARE_BITS - 1)
    step *= (values > 0).view(np.int8) - (values < 0).view(np.int8)  # the bits count away from zero
    step += bits
    return step.view(np.float64)
