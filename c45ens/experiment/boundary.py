"""How near each row lies to another class. It depends on the data alone: on no learner, fold or seed."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from c45ens.common.arrays import Floats, Ints
from c45ens.datasets.dataset import Dataset

MOST_NEIGHBOURS = 2000  # of a larger table, a fixed sample
_BLOCK_DISTANCES = 2**20


class Boundary(NamedTuple):
    rank: Floats  # from 1, for the row deepest within its class; equals share their mean rank
    across: Ints  # the class of the nearest row of another


_FOUND: WeakKeyDictionary[Dataset, Boundary] = WeakKeyDictionary()


def boundary(data: Dataset) -> Boundary:
    """Rows ranked by own / (own + other): the distances to the nearest row of their class, and of another."""
    if data not in _FOUND:
        _FOUND[data] = _measure(data)
    return _FOUND[data]


def _measure(data: Dataset) -> Boundary:
    """By Gower's distance: numbers differ by a share of their range, and levels by 0 or 1."""
    from scipy.spatial.distance import cdist

    used = np.array([not a.unused for a in data.schema.attributes]) & ~np.isnan(data.X).all(axis=0)
    is_nominal = data.schema.n_levels > 0
    levels = np.nan_to_num(data.X[:, used & is_nominal], nan=-1)
    numbers = pd.DataFrame(data.X[:, used & ~is_nominal] / 2)  # halved, so that no range overflows
    low, span = numbers.min(), numbers.max() - numbers.min()
    shares = ((numbers.fillna(numbers.median()) - low) / span.where(span > 0, 1)).to_numpy()
    levels, shares = np.ascontiguousarray(levels), np.ascontiguousarray(shares)
    drawn = np.argsort(np.random.PCG64(0).random_raw(len(data)), kind="stable")[:MOST_NEIGHBOURS]
    others = np.union1d(drawn, np.unique(data.y, return_index=True)[1])  # with a row of each class
    nearness, across = np.empty(len(data)), np.empty_like(data.y)
    for rows in np.array_split(np.arange(len(data)), 1 + len(data) * len(others) // _BLOCK_DISTANCES):
        distances = np.zeros((len(rows), len(others)))
        if shares.size:
            distances += cdist(shares[rows], shares[others], "cityblock")
        if levels.size:
            distances += np.rint(cdist(levels[rows], levels[others], "hamming") * levels.shape[1])
        distances[rows[:, None] == others] = np.inf
        is_own = data.y[rows, None] == data.y[others]
        own = np.where(is_own, distances, np.inf).min(axis=1)
        distances[is_own] = np.inf
        across[rows], other = data.y[others[distances.argmin(axis=1)]], distances.min(axis=1)
        with np.errstate(invalid="ignore"):  # alone in its class, or with a twin in each: on the boundary
            nearness[rows] = np.nan_to_num(own / (own + other), nan=0.5)
    return Boundary(np.asarray(pd.Series(nearness).rank(), np.float64), across)
