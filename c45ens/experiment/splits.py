"""Label noise, folds and seeds. Each derives from what a cell is, never from where it stands."""

import hashlib
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
from numpy.typing import NDArray

from c45ens.common.arrays import Bools, Ints
from c45ens.datasets.dataset import Dataset
from c45ens.experiment.boundary import Boundary, boundary
from c45ens.experiment.design import NoiseKind, digest

_PLACED_SINGLY = 1000  # groups; a smaller one holds under a thousandth of the rows


def derive_seed(*identity: object) -> int:
    """A 63-bit seed. Identities that differ at all get unrelated streams."""
    return int(digest(*identity)[:16], 16) >> 1


def _draws(seed: int, count: int) -> NDArray[np.uint64]:
    # NumPy keeps a bit generator's raw stream fixed across releases, but not Generator's methods.
    return np.random.PCG64(seed).random_raw(count)


def corrupt(
    y: Ints, rate: float, seed: int, n_test: int = 0, *, flip: bool = False, near: Boundary | None = None
) -> Ints:
    """Give exactly `rate` of the labels another class that occurs, sharing them fairly with a test set.

    With `flip` it is the next class. With `near`, rows are drawn in proportion to their rank, and cross over.
    """
    noisy = y.copy()
    if rate == 0:
        return noisy

    def share(count: int) -> int:
        return int((Decimal(repr(rate)) * count).to_integral_value(ROUND_HALF_UP))

    n_train = len(y) - n_test
    keys, steps = _draws(seed, 2 * len(y)).reshape(2, -1)
    turns = keys if near is None else keys / near.rank
    train_rows = np.argsort(turns[:n_train], kind="stable")[: share(n_train)]
    test_rows = n_train + np.argsort(turns[n_train:], kind="stable")[: share(len(y)) - share(n_train)]
    rows = np.concatenate([train_rows, test_rows])
    classes = np.flatnonzero(np.bincount(y))
    shifts = 1 if flip else 1 + (steps[rows] % np.uint64(len(classes) - 1)).astype(np.int64)
    shifted = classes[(np.searchsorted(classes, y[rows]) + shifts) % len(classes)]
    noisy[rows] = shifted if near is None else near.across[rows]
    return noisy


def stratify(y: Ints, n_folds: int, seed: int) -> Ints:
    """Each row's fold. Rows are dealt class by class, so sizes differ by at most one, also within a class."""
    folds = np.empty(len(y), dtype=np.int32)
    folds[np.lexsort((_draws(seed, len(y)), y))] = np.arange(len(y)) % n_folds
    return folds


def stratify_groups(y: Ints, groups: Ints, n_folds: int, seed: int) -> Ints:
    """Each row's fold, with every group in one. The largest go first, to where their classes are scarce."""
    groups = np.unique(groups, return_inverse=True)[1]
    sizes, totals = np.bincount(groups), np.bincount(y)
    draws = _draws(seed, len(sizes))
    large, small = np.split(np.lexsort((draws, -sizes)), [max(_PLACED_SINGLY, n_folds)])
    labels, starts = y[np.argsort(groups, kind="stable")], sizes.cumsum() - sizes
    folds = np.empty(len(sizes), dtype=np.int32)
    held = np.zeros((n_folds, len(totals)), dtype=np.int64)
    for group in large:
        counts = np.bincount(labels[starts[group] : starts[group] + sizes[group]], minlength=len(totals))
        crowding = (held * counts / np.maximum(totals, 1) ** 2).sum(axis=1)
        folds[group] = np.lexsort((held.sum(axis=1), crowding))[0]
        held[folds[group]] += counts
    # The rest are dealt in turn, like with like: by their rarest class, its rows, and their size.
    rarity = np.argsort(np.argsort(totals, kind="stable"))[labels]
    rarest = np.minimum.reduceat(rarity, starts)
    n_rarest = np.add.reduceat(rarity == np.repeat(rarest, sizes), starts, dtype=np.int64)
    dealt = small[np.lexsort((draws[small], sizes[small], n_rarest[small], rarest[small]))]
    folds[dealt] = np.arange(len(dealt)) % n_folds
    return folds[groups]


def chain(order: Ints, n_folds: int) -> Ints:
    """Each row's fold, in order, after a first block of -1. Equal values share a block."""
    _, ranks, counts = np.unique(order, return_inverse=True, return_counts=True)
    before, cuts = np.append(0, counts.cumsum()), [0]
    for later in range(n_folds, 0, -1):  # blocks after this one, which each need a value
        even = before[cuts[-1]] + (len(order) - before[cuts[-1]]) / (later + 1)
        cuts.append(int(np.clip(np.abs(before - even).argmin(), cuts[-1] + 1, len(counts) - later)))
    return np.searchsorted(cuts[1:], ranks, side="right") - 1


@dataclass(frozen=True)
class Folds:
    of_row: Ints  # the fold that tests each row; -1 for none
    forward: bool = False  # a fold trains only on those before it

    def train(self, fold: int) -> Bools:
        return self.of_row < fold if self.forward else np.not_equal(self.of_row, fold)

    def test(self, fold: int) -> Ints:
        return np.flatnonzero(self.of_row == fold)


def most_folds(data: Dataset, among: Bools) -> int:
    """How many folds those rows can give."""
    if (column := data.fold_column) is None:
        return int(np.count_nonzero(among))
    return len(np.unique(column.codes[among])) - (column.role == "order")


def divide(data: Dataset, among: Bools, n_folds: int, seed: int) -> Folds:
    """Folds of those rows, by the data's groups or order if it has either."""
    folds, column = np.full(len(data), -1), data.fold_column
    if column is None:
        folds[among] = stratify(data.y[among], n_folds, seed)
    elif column.role == "group":
        folds[among] = stratify_groups(data.y[among], column.codes[among], n_folds, seed)
    else:
        folds[among] = chain(column.codes[among], n_folds)
    return Folds(folds, column is not None and column.role == "order")


@dataclass(frozen=True)
class Partition:
    data: Dataset  # with the noisy labels
    folds: Folds
    train: Bools
    test: Ints  # under an order, later rows are in neither
    corrupted: Bools  # the training rows whose label was changed
    seed: int  # of this partition, shared by all methods


def make_partition(
    data: Dataset, seed: int, noise: float, n_folds: int, repeat: int, fold: int, kind: NoiseKind = "uniform"
) -> Partition:
    # A domain is known by its labels, so renaming its file or ignoring a column keeps its noise and folds.
    domain = hashlib.sha256(data.y.astype("<i4").tobytes()).hexdigest()
    identity = (seed, domain, noise, repeat)
    near = boundary(data) if noise and kind == "boundary" else None
    labels = corrupt(
        data.y, noise, derive_seed("noise", *identity), data.n_test, flip=kind == "flip", near=near
    )
    noisy = data.relabel(labels)
    if data.n_test:
        folds = Folds(np.where(data.is_training, -1, fold))
    else:
        folds = divide(noisy, data.is_training, n_folds, derive_seed("folds", *identity))
    train = folds.train(fold)
    corrupted = train & (noisy.y != data.y)
    return Partition(noisy, folds, train, folds.test(fold), corrupted, derive_seed("split", *identity, fold))
