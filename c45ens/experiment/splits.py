"""Label noise and folds: how a data set becomes the training and test cases of one cell."""

import hashlib
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal

import numpy as np

from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.folds import Cases, Folds, Shuffle, count_units, forward_folds, stratified_folds
from c45ens.datasets.weights import as_counts
from c45ens.experiment.boundary import Boundary, boundary
from c45ens.experiment.hashing import derive_seed, raw_draws

NoiseKind = Literal["uniform", "flip", "boundary"]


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


def corrupt_counts(
    data: Dataset, rate: float, seed: int, *, flip: bool = False, near: Boundary | None = None
) -> tuple[Ints, Ints, Floats]:
    """`corrupt` for rows that count cases, of which each is changed with the chance `rate`.

    A row falls into a part for each label that its cases then have. Returns each part's row, label and count.
    """
    random, classes = np.random.default_rng(seed), np.flatnonzero(np.bincount(data.y))
    counts = np.ceil(data.row_weights).astype(np.int64)  # a test file's need not be whole
    chances = (
        rate if near is None else np.minimum(rate * near.rank / np.average(near.rank, weights=counts), 1)
    )
    left = random.binomial(counts, chances)
    kept = np.flatnonzero(left < counts)
    parts = [[kept, data.y[kept], (counts - left)[kept]]]
    n_shifts = 1 if flip or near is not None else len(classes) - 1
    for shift in range(1, n_shifts + 1):
        moved = random.binomial(left, 1 / (n_shifts + 1 - shift))
        left, rows = left - moved, np.flatnonzero(moved)
        shifted = classes[(classes.searchsorted(data.y[rows]) + shift) % len(classes)]
        parts.append([rows, shifted if near is None else near.across[rows], moved[rows]])
    table = np.hstack(parts)
    rows, labels, sizes = table[:, table[0].argsort(kind="stable")]
    return rows, labels, sizes * (data.row_weights[rows] / counts[rows])


def seeded_shuffle(seed: int) -> Shuffle:
    return lambda n: raw_draws(seed, n).argsort(kind="stable")


def most_folds(data: Dataset, weights: Floats) -> int:
    """How many folds the rows of positive weight can give."""
    if data.order:
        return len(np.unique(data.order.codes[weights > 0])) - 1  # the first block is no fold
    return count_units(data, weights)


def make_folds(data: Dataset, weights: Floats, n_folds: int, seed: int) -> Folds:
    """Folds of the rows of positive weight: forward ones if the data has an order, and else stratified."""
    if data.order:
        return forward_folds(data, weights, n_folds)
    return stratified_folds(data, weights, n_folds, seeded_shuffle(seed))


@dataclass(frozen=True)
class Partition:
    """The training and test cases of one fold, which every method gets alike."""

    data: Dataset  # all the rows, with the noisy labels
    source_rows: Ints  # each row's position in the clean data, where noise may have parted a count
    folds: Folds  # with the weights that metrics use
    train: Floats  # for each row, the part of that weight that is trained on
    test: Cases  # under an order, later rows are neither trained on nor tested
    truth: Ints  # the labels by which the test cases are scored
    corrupted: Bools  # the training rows whose label was changed
    seed: int

    @property
    def test_weights(self) -> Floats | None:
        """None if each test row counts once."""
        return None if self.data.weights is None else self.test.weights

    def training_weights(self, train: Floats | None = None) -> Floats:
        """The numbers of cases that a learner gets for `train`, or for a part of it."""
        train = self.train if train is None else train
        if self.data.splits_counts:
            return train
        return as_counts(self.data.row_weights * (train > 0), self.data.weighting)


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
    noisy, source_rows = _with_noise(data, noise, kind, derive_seed("noise", *identity))
    clean_y, weights = data.y[source_rows], noisy.scoring_weights()
    if data.n_test:
        rows = np.flatnonzero(weights)
        folds = Folds(len(noisy), rows, weights[rows], np.where(noisy.is_training[rows], -1, fold))
    else:
        folds = make_folds(noisy, weights, n_folds, derive_seed("folds", *identity))
    train, test = folds.training_weights(fold), folds.held_out(fold)
    return Partition(
        data=noisy,
        source_rows=source_rows,
        folds=folds,
        train=train,
        test=test,
        truth=(clean_y if clean_test_labels else noisy.y)[test.rows],
        corrupted=(train > 0) & (noisy.y != clean_y),
        seed=derive_seed("split", *identity, fold),
    )


def _with_noise(data: Dataset, rate: float, kind: NoiseKind, seed: int) -> tuple[Dataset, Ints]:
    """The noisy data, and each of its rows' position in `data`."""
    near = boundary(data) if rate and kind == "boundary" else None
    if rate and data.units.counts_cases:
        rows, labels, counts = corrupt_counts(data, rate, seed, flip=kind == "flip", near=near)
        return replace(data.take(rows), weights=counts).relabel(labels), rows
    labels = corrupt(data.y, rate, seed, data.n_test, flip=kind == "flip", near=near)
    return data.relabel(labels), np.arange(len(data))
