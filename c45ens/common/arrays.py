"""Names for the array types that the layers pass each other, and cutting rows into blocks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def row_blocks(n_rows: int, size: int) -> list[slice]:
    """Runs of `size` rows that cover `n_rows`. No rows give one empty run, so results keep their shape."""
    return [slice(start, start + size) for start in range(0, n_rows or 1, size)]


def sum_by(codes: Ints, weights: Floats | Bools, n_codes: int = 0) -> Floats:
    """The sum of the weights of each code. `np.bincount` alone gives integers if there are none."""
    return np.asarray(np.bincount(codes, weights, n_codes), dtype=np.float64)
