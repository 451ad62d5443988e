"""Label noise, stratified folds and seeds. Each derives from what a cell is, never from where it stands."""

import hashlib
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
from numpy.typing import NDArray

from c45ens.common.arrays import Bools, Ints
from c45ens.datasets.dataset import Dataset
from c45ens.experiment.design import digest


def derive_seed(*identity: object) -> int:
    """A 63-bit seed. Identities that differ at all get unrelated streams."""
    return int(digest(*identity)[:16], 16) >> 1


def _draws(seed: int, count: int) -> NDArray[np.uint64]:
    # NumPy keeps a bit generator's raw stream fixed across releases, but not Generator's methods.
    return np.random.PCG64(seed).random_raw(count)


def corrupt(y: Ints, rate: float, seed: int, n_test: int = 0) -> Ints:
    """Give exactly `rate` of the labels another class that occurs, sharing them fairly with a test set."""
    noisy = y.copy()
    if rate == 0:
        return noisy

    def share(count: int) -> int:
        return int((Decimal(repr(rate)) * count).to_integral_value(ROUND_HALF_UP))

    n_train = len(y) - n_test
    keys, steps = _draws(seed, 2 * len(y)).reshape(2, -1)
    train_rows = np.argsort(keys[:n_train], kind="stable")[: share(n_train)]
    test_rows = n_train + np.argsort(keys[n_train:], kind="stable")[: share(len(y)) - share(n_train)]
    rows = np.concatenate([train_rows, test_rows])
    classes = np.flatnonzero(np.bincount(y))
    shifts = 1 + (steps[rows] % np.uint64(len(classes) - 1)).astype(np.int64)
    noisy[rows] = classes[(np.searchsorted(classes, y[rows]) + shifts) % len(classes)]
    return noisy


def stratify(y: Ints, n_folds: int, seed: int) -> Ints:
    """Each row's fold. Rows are dealt class by class, so sizes differ by at most one, also within a class."""
    folds = np.empty(len(y), dtype=np.int32)
    folds[np.lexsort((_draws(seed, len(y)), y))] = np.arange(len(y)) % n_folds
    return folds


@dataclass(frozen=True)
class Partition:
    data: Dataset  # with the noisy labels
    train: Bools
    corrupted: Bools  # the training rows whose label was changed
    seed: int  # of this partition, shared by all methods


def make_partition(data: Dataset, seed: int, noise: float, n_folds: int, repeat: int, fold: int) -> Partition:
    # A domain is known by its labels, so renaming its file or ignoring a column keeps its noise and folds.
    domain = hashlib.sha256(data.y.astype("<i4").tobytes()).hexdigest()
    identity = (seed, domain, noise, repeat)
    y = corrupt(data.y, noise, derive_seed("noise", *identity), data.n_test)
    train = data.is_training
    if not data.n_test:
        train = stratify(y, n_folds, derive_seed("folds", *identity)) != fold
    return Partition(data.relabel(y), train, train & (y != data.y), derive_seed("split", *identity, fold))
