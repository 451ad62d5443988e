"""Dividing a data set's cases among folds, so that no independent unit is in two.

`Dataset.units` says what the units are. An experiment's folds and a method's inner ones are all made here.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from c45ens.common.arrays import Bools, Floats, Ints, sum_by
from c45ens.datasets._placing import place_units
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.equal_rows import renumbered

Shuffle = Callable[[int], Ints]  # from n to range(n) in a random order

ORDER_BLOCKS = 20  # under an order, so many runs of consecutive rows are the units of a method's hold-outs
MAX_HYPERGEOMETRIC = 10**9  # NumPy's limit; with more cases, a draw with replacement is no different


class Cases(NamedTuple):
    """Some of a data set's cases."""

    rows: Ints  # positions in the data set, ascending
    weights: Floats  # for each of `rows`


@dataclass(frozen=True, eq=False)
class Folds:
    """Cases in folds. The arrays have an entry for each row, or for each part of a count that is split."""

    n_rows: int  # of the data set
    rows: Ints  # ascending
    weights: Floats
    fold: Ints  # -1 for cases that are only trained on
    forward: bool = False  # whether a fold trains only on those before it

    def training_weights(self, fold: int) -> Floats:
        """The weight of each row of the data set, when this fold is held out."""
        return self.weights_of(self.fold < fold if self.forward else self.fold != fold)

    def held_out(self, fold: int) -> Cases:
        entries = np.flatnonzero(self.fold == fold)
        return Cases(self.rows.take(entries), self.weights.take(entries))

    def weights_of(self, entries: Ints | Bools) -> Floats:
        """The weight that these entries give each row of the data set."""
        return sum_by(self.rows[entries], self.weights[entries], self.n_rows)


def by_class(y: Ints, order: Ints) -> Ints:
    """`order`, a list of positions in `y`, grouped by class and otherwise unchanged."""
    classes = y.take(order).astype(np.uint16)  # 16 bits get a radix sort
    return order.take(classes.argsort(kind="stable"))


def unit_codes(data: Dataset, rows: Ints) -> Ints | None:
    """The unit of each of `rows`, from 0 without gaps; None if no two of the data's rows belong together."""
    codes = data.units.codes
    codes = None if codes is None else renumbered(codes.take(rows))
    if not data.order:
        return codes
    order = data.order.codes.take(rows)
    blocks = np.sort(order).searchsorted(order) * ORDER_BLOCKS // len(rows)  # equal values share one
    if codes is not None:  # copies follow the first of them
        blocks = blocks[np.unique(codes, return_index=True)[1]][codes]
    return renumbered(blocks)


def count_units(data: Dataset, weights: Floats) -> int:
    """How many units have any weight. It is the most folds that `stratified_folds` can fill."""
    rows = np.flatnonzero(weights != 0)
    if data.splits_counts:
        return round(float(weights.sum()))
    codes = unit_codes(data, rows)
    return len(rows) if codes is None else int(codes.max(initial=-1)) + 1


def stratified_folds(
    data: Dataset, weights: Floats, n_folds: int, shuffle: Shuffle, counts: Floats | None = None
) -> Folds:
    """The rows of positive weight in folds, with the classes as even as the units allow.

    `counts` are the rows' numbers of cases, if `weights` have other factors in them.
    """
    rows = np.flatnonzero(weights != 0)
    if not data.splits_counts:
        folds = deal_rows(data, rows, weights.take(rows), n_folds, shuffle)
        return Folds(len(data), rows, weights.take(rows), folds)
    whole = np.maximum(np.rint((weights if counts is None else counts).take(rows)), 1).astype(np.int64)
    places, parts, folds = _deal_cases(data.y.take(rows), whole, n_folds, shuffle)
    return Folds(len(data), rows.take(places), parts * (weights.take(rows) / whole).take(places), folds)


def deal_rows(data: Dataset, rows: Ints, weights: Floats, n_folds: int, shuffle: Shuffle) -> Ints:
    """A fold for each of `rows`, whose `weights` these are. No row is split, nor any unit."""
    y, codes = data.y.take(rows), unit_codes(data, rows)
    return (
        stratify(y, n_folds, shuffle) if codes is None else _deal_units(y, weights, codes, n_folds, shuffle)
    )


def stratify(y: Ints, n_folds: int, shuffle: Shuffle) -> Ints:
    """Each row's fold. Rows are dealt class by class, so sizes differ by at most one, also within a class."""
    folds = np.empty(len(y), dtype=np.intp)
    folds[by_class(y, shuffle(len(y)))] = np.arange(len(y)) % n_folds
    return folds


def _deal_units(y: Ints, weights: Floats, codes: Ints, n_folds: int, shuffle: Shuffle) -> Ints:
    """Each row's fold, with each unit whole in one."""
    n_classes, sizes = int(y.max()) + 1, np.bincount(codes, weights)
    pairs, pair_of_row = np.unique(codes * n_classes + y, return_inverse=True)
    units, classes = np.divmod(pairs, n_classes)
    shares = sum_by(pair_of_row, weights / np.bincount(y, weights)[y])
    # Large units go first, so that the small ones can even the folds out. Each size counts up to twice as
    # much, at random, or every repeat would have the same folds.
    order = (-sizes * (len(sizes) + shuffle(len(sizes)))).argsort(kind="stable")
    starts = units.searchsorted(np.arange(len(sizes) + 1))
    return place_units(order, starts, classes, shares, n_classes, n_folds)[codes]


def _deal_cases(y: Ints, counts: Ints, n_folds: int, shuffle: Shuffle) -> tuple[Ints, Ints, Ints]:
    """What `stratify` would do to each row repeated `counts` times: the row, size and fold of every part."""
    random = np.random.default_rng(shuffle(32))
    parts, n_dealt = [], 0
    for label in np.unique(y):
        places = np.flatnonzero(y == label)
        left, n_cases = counts[places], int(counts[places].sum())
        for turn in range(min(n_folds, n_cases)):
            size = len(range(turn, n_cases, n_folds))
            if turn == n_folds - 1:
                drawn = left
            elif left.sum() < MAX_HYPERGEOMETRIC:
                drawn = random.multivariate_hypergeometric(left, min(size, left.sum()))
            else:
                drawn = random.binomial(left, 1 / (n_folds - turn))
            left = left - drawn
            (some,) = drawn.nonzero()
            parts.append([places[some], drawn[some], np.full(len(some), (n_dealt + turn) % n_folds)])
        n_dealt += n_cases
    places, sizes, folds = np.hstack(parts)
    by_row = places.argsort(kind="stable")
    return places[by_row], sizes[by_row], folds[by_row]


def forward_folds(data: Dataset, weights: Floats, n_folds: int) -> Folds:
    """Forward chaining by the data's order, as in scikit-learn's `TimeSeriesSplit`.

    The rows of positive weight are cut into `n_folds + 1` blocks, as even as can be without parting equal
    values. The first block is only trained on.
    """
    assert data.order
    rows = np.flatnonzero(weights != 0)
    _, ranks, counts = np.unique(data.order.codes[rows], return_inverse=True, return_counts=True)
    rows_before = np.append(0, counts.cumsum())  # each distinct value
    starts = [0]  # of the blocks, among the distinct values
    for n_later in range(n_folds, 0, -1):
        placed = rows_before[starts[-1]]
        even_end = placed + (len(rows) - placed) / (n_later + 1)
        nearest = np.abs(rows_before - even_end).argmin()
        # This block and each later one need at least one value.
        starts.append(int(np.clip(nearest, starts[-1] + 1, len(counts) - n_later)))
    folds = np.searchsorted(starts[1:], ranks, side="right") - 1
    return Folds(len(data), rows, weights[rows], folds, forward=True)
