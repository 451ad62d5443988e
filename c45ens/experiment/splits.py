"""Label noise and folds: how a data set becomes the training and test rows of one cell."""

import hashlib
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal

import numpy as np

from c45ens.common.arrays import Bools, Ints
from c45ens.datasets.dataset import Dataset
from c45ens.experiment.boundary import Boundary, boundary
from c45ens.experiment.hashing import derive_seed, raw_draws

NoiseKind = Literal["uniform", "flip", "boundary"]

# Only this many groups, the largest, are placed one at a time. Any other holds under a thousandth of the
# rows, so it matters little where it goes.
_PLACED_SINGLY = 1000


def corrupt(
    y: Ints, rate: float, seed: int, n_test: int = 0, *, flip: bool = False, near: Boundary | None = None
) -> Ints:
    """The labels, with exactly `rate` of them changed to another class that occurs.

    The last `n_test` rows are a test set, which gets its own share. By default, rows and new classes are
    drawn uniformly. With `flip`, the new class is the next one. With `near`, rows are drawn in proportion to
    their rank, and take the class across the boundary.
    """
    noisy = y.copy()
    if rate == 0:
        return noisy

    def share(count: int) -> int:
        """`rate` of a count, rounded half up. It is done in decimal, where a half is exactly a half."""
        return int((Decimal(repr(rate)) * count).to_integral_value(ROUND_HALF_UP))

    n_train = len(y) - n_test
    row_draws, class_draws = raw_draws(seed, 2 * len(y)).reshape(2, -1)
    priority = row_draws if near is None else row_draws / near.rank  # the lowest are changed
    train_rows = np.argsort(priority[:n_train], kind="stable")[: share(n_train)]
    test_rows = n_train + np.argsort(priority[n_train:], kind="stable")[: share(len(y)) - share(n_train)]
    rows = np.concatenate([train_rows, test_rows])
    if near is not None:
        noisy[rows] = near.across[rows]
        return noisy
    classes = np.flatnonzero(np.bincount(y))
    shifts = 1 if flip else 1 + (class_draws[rows] % np.uint64(len(classes) - 1)).astype(np.int64)
    noisy[rows] = classes[(np.searchsorted(classes, y[rows]) + shifts) % len(classes)]
    return noisy


def stratify(y: Ints, n_folds: int, seed: int) -> Ints:
    """Each row's fold. Rows are dealt class by class, so sizes differ by at most one, also within a class."""
    folds = np.empty(len(y), dtype=np.int32)
    folds[np.lexsort((raw_draws(seed, len(y)), y))] = np.arange(len(y)) % n_folds
    return folds


def stratify_groups(y: Ints, groups: Ints, n_folds: int, seed: int) -> Ints:
    """Each row's fold, with each group whole in one fold, and the classes as even as the groups allow.

    It is greedy, like scikit-learn's `StratifiedGroupKFold`.
    """
    groups = np.unique(groups, return_inverse=True)[1]
    sizes = np.bincount(groups)
    class_totals = np.bincount(y)
    draws = raw_draws(seed, len(sizes))
    large, small = np.split(np.lexsort((draws, -sizes)), [max(_PLACED_SINGLY, n_folds)])
    labels = y[np.argsort(groups, kind="stable")]  # group after group
    starts = sizes.cumsum() - sizes  # of each group in `labels`
    fold_of_group = np.empty(len(sizes), dtype=np.int32)

    # From the largest down, each group goes where its classes are scarcest, or on a tie to the smallest fold.
    # That adds least to the sum of the squares of the folds' shares of each class.
    held = np.zeros((n_folds, len(class_totals)), dtype=np.int64)
    for group in large:
        own_labels = labels[starts[group] : starts[group] + sizes[group]]
        counts = np.bincount(own_labels, minlength=len(class_totals))
        crowding = (held * counts / np.maximum(class_totals, 1) ** 2).sum(axis=1)
        fold_of_group[group] = np.lexsort((held.sum(axis=1), crowding))[0]
        held[fold_of_group[group]] += counts

    # The rest are sorted so that similar groups are adjacent, and dealt in turn. They are sorted by their
    # rarest class, then by their rows of that class, then by size.
    class_rank = np.argsort(np.argsort(class_totals, kind="stable"))[labels]  # 0 for the rarest
    rarest = np.minimum.reduceat(class_rank, starts)
    n_rarest = np.add.reduceat(class_rank == np.repeat(rarest, sizes), starts, dtype=np.int64)
    dealt = small[np.lexsort((draws[small], sizes[small], n_rarest[small], rarest[small]))]
    fold_of_group[dealt] = np.arange(len(dealt)) % n_folds
    return fold_of_group[groups]


def forward_chain(order: Ints, n_folds: int) -> Ints:
    """Each row's fold for forward chaining, as in scikit-learn's `TimeSeriesSplit`.

    The rows are cut by `order` into `n_folds + 1` blocks, as even as can be without parting equal values.
    The first block is only trained on, and gets -1.
    """
    _, ranks, counts = np.unique(order, return_inverse=True, return_counts=True)
    rows_before = np.append(0, counts.cumsum())  # each distinct value
    starts = [0]  # of the blocks, among the distinct values
    for n_later in range(n_folds, 0, -1):
        placed = rows_before[starts[-1]]
        even_end = placed + (len(order) - placed) / (n_later + 1)
        nearest = np.abs(rows_before - even_end).argmin()
        # This block and each later one need at least one value.
        starts.append(int(np.clip(nearest, starts[-1] + 1, len(counts) - n_later)))
    return np.searchsorted(starts[1:], ranks, side="right") - 1


@dataclass(frozen=True)
class Folds:
    of_row: Ints  # the fold that tests each row; -1 for none
    forward: bool = False  # whether a fold trains only on those before it

    def train(self, fold: int) -> Bools:
        return self.of_row < fold if self.forward else np.not_equal(self.of_row, fold)

    def test(self, fold: int) -> Ints:
        return np.flatnonzero(self.of_row == fold)


def most_folds(data: Dataset, among: Bools) -> int:
    """How many folds those rows can give."""
    column = data.fold_column
    if column is None:
        return int(np.count_nonzero(among))
    n_values = len(np.unique(column.codes[among]))
    return n_values - 1 if column.role == "order" else n_values  # the first block is no fold


def make_folds(data: Dataset, among: Bools, n_folds: int, seed: int) -> Folds:
    """Folds of those rows, by the data's groups or order if it has either."""
    folds = np.full(len(data), -1)
    column = data.fold_column
    if column is None:
        folds[among] = stratify(data.y[among], n_folds, seed)
    elif column.role == "group":
        folds[among] = stratify_groups(data.y[among], column.codes[among], n_folds, seed)
    else:
        folds[among] = forward_chain(column.codes[among], n_folds)
    return Folds(folds, forward=column is not None and column.role == "order")


@dataclass(frozen=True)
class Partition:
    """The training and test rows of one fold, which every method gets alike."""

    data: Dataset  # all the rows, with the noisy labels
    folds: Folds
    train: Bools
    test: Ints  # positions in `data`. Under an order, later rows are neither trained on nor tested
    truth: Ints  # the labels by which the test rows are scored
    corrupted: Bools  # the training rows whose label was changed
    seed: int


def make_partition(
    data: Dataset,
    seed: int,
    noise: float,
    n_folds: int,
    repeat: int,
    fold: int,
    kind: NoiseKind = "uniform",
    *,
    clean_test_labels: bool = False,
) -> Partition:
    """Add noise, stratify on the new labels, and take one fold. The folds of a repeat share their noise."""
    # A domain is known by its labels, so renaming its file or ignoring a column keeps its noise and folds.
    domain = hashlib.sha256(data.y.astype("<i4").tobytes()).hexdigest()
    identity = (seed, domain, noise, repeat)
    near = boundary(data) if noise and kind == "boundary" else None
    noise_seed = derive_seed("noise", *identity)
    noisy = data.relabel(corrupt(data.y, noise, noise_seed, data.n_test, flip=kind == "flip", near=near))
    if data.n_test:
        folds = Folds(np.where(data.is_training, -1, fold))
    else:
        folds = make_folds(noisy, data.is_training, n_folds, derive_seed("folds", *identity))
    train, test = folds.train(fold), folds.test(fold)
    return Partition(
        data=noisy,
        folds=folds,
        train=train,
        test=test,
        truth=data.y[test] if clean_test_labels else noisy.y[test],
        corrupted=train & (noisy.y != data.y),
        seed=derive_seed("split", *identity, fold),
    )
