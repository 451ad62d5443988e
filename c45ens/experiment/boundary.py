"""How near each row lies to another class, for boundary noise.

It depends on the data alone: on no learner, fold or seed.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from c45ens.common.arrays import Floats, Ints
from c45ens.datasets.dataset import Dataset
from c45ens.experiment.hashing import raw_draws

MAX_NEIGHBOURS = 2000  # in a larger table, neighbours are looked for in a fixed sample of this size
_BLOCK_DISTANCES = 2**20  # how many are held at once


class Boundary(NamedTuple):
    """For each row, how near the boundary it lies, and what lies beyond."""

    rank: Floats  # from 1, for the row deepest within its class; equals share their mean rank
    across: Ints  # the class of the nearest row of another class


_CACHE: WeakKeyDictionary[Dataset, Boundary] = WeakKeyDictionary()  # all of a domain's cells share one


def boundary(data: Dataset) -> Boundary:
    """Rows ranked by own / (own + other): the distances to the nearest row of their class, and of another."""
    if data not in _CACHE:
        _CACHE[data] = _measure(data)
    return _CACHE[data]


def _measure(data: Dataset) -> Boundary:
    numbers, levels = _coordinates(data)
    sample = np.argsort(raw_draws(0, len(data)), kind="stable")[:MAX_NEIGHBOURS]
    first_of_each_class = np.unique(data.y, return_index=True)[1]
    others = np.union1d(sample, first_of_each_class)
    nearness, across = np.empty(len(data)), np.empty_like(data.y)
    n_blocks = 1 + len(data) * len(others) // _BLOCK_DISTANCES
    for rows in np.array_split(np.arange(len(data)), n_blocks):
        distances = _gower_distances(numbers, levels, rows, others)
        distances[rows[:, None] == others] = np.inf  # a row is not its own neighbour
        is_own_class = data.y[rows, None] == data.y[others]
        own = np.where(is_own_class, distances, np.inf).min(axis=1)
        distances[is_own_class] = np.inf
        other = distances.min(axis=1)
        across[rows] = data.y[others[distances.argmin(axis=1)]]
        # The ratio is undefined for a row that is alone in its class, or that has a duplicate both in its
        # class and in another. Such a row counts as on the boundary.
        with np.errstate(invalid="ignore"):
            nearness[rows] = np.nan_to_num(own / (own + other), nan=0.5)
    return Boundary(np.asarray(pd.Series(nearness).rank(), np.float64), across)


def _coordinates(data: Dataset) -> tuple[Floats, Floats]:
    """The numeric attributes, scaled to [0, 1], and the nominal ones.

    An unknown number becomes the median, and an unknown level is a level of its own.
    """
    used = np.array([not a.unused for a in data.schema.attributes]) & ~np.isnan(data.X).all(axis=0)
    is_nominal = data.schema.n_levels > 0
    levels = np.nan_to_num(data.X[:, used & is_nominal], nan=-1)
    numbers = pd.DataFrame(data.X[:, used & ~is_nominal] / 2)  # halved, so that no range overflows
    low, span = numbers.min(), numbers.max() - numbers.min()
    scaled = ((numbers.fillna(numbers.median()) - low) / span.where(span > 0, 1)).to_numpy()
    return np.ascontiguousarray(scaled), np.ascontiguousarray(levels)


def _gower_distances(numbers: Floats, levels: Floats, rows: Ints, others: Ints) -> Floats:
    """Rows x others, by Gower (1971): numbers differ by a share of their range, and levels by 0 or 1.

    The differences are summed and not averaged, which changes no ratio.
    """
    from scipy.spatial.distance import cdist

    distances = np.zeros((len(rows), len(others)))
    if numbers.size:
        distances += cdist(numbers[rows], numbers[others], "cityblock")
    if levels.size:  # "hamming" gives the share of the attributes that differ
        distances += np.rint(cdist(levels[rows], levels[others], "hamming") * levels.shape[1])
    return distances
