"""Uniform label noise, stratified folds, and the seeds of both."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from c45ens.datasets.folds import stratify
from c45ens.datasets.loading import load_dataset
from c45ens.experiment.hashing import derive_seed
from c45ens.experiment.splits import corrupt, corrupt_counts, make_partition, seeded_shuffle


@pytest.mark.parametrize(
    ("n_rows", "rate", "changed"),
    [(2800, 0.2, 560), (10, 0.05, 1), (50, 0.29, 15), (9, 0.05, 0), (7, 0.0, 0)],
)
def test_noise_changes_exactly_its_share(n_rows, rate, changed):
    y = np.arange(n_rows, dtype=np.int32) % 3
    assert np.count_nonzero(corrupt(y, rate, seed=1) != y) == changed


def test_noise_is_uniform_over_the_other_classes_that_occur():
    y = np.repeat([0, 2, 5], 6000).astype(np.int32)
    noisy = corrupt(y, 0.5, seed=1)
    for old, others in {0: [2, 5], 2: [0, 5], 5: [0, 2]}.items():
        labels, counts = np.unique(noisy[(y == old) & (noisy != y)], return_counts=True)
        assert labels.tolist() == others
        assert counts == pytest.approx(1500, abs=120)


@pytest.mark.parametrize(("flip", "shares"), [(False, [0.8, 0.1, 0.1]), (True, [0.8, 0.2, 0])])
def test_noise_reaches_counted_cases_one_by_one(flip, shares):
    iris = replace(load_dataset("iris"), weights=np.full(150, 1000.0))
    rows, labels, counts = corrupt_counts(iris, 0.2, seed=0, flip=flip)
    assert (np.bincount(rows, counts) == 1000).all()
    assert np.bincount((labels - iris.y[rows]) % 3, counts, 3) / 150_000 == pytest.approx(shares, abs=0.004)


def test_noise_hits_training_and_test_rows_alike():
    y = np.arange(3770, dtype=np.int32) % 2
    changed = corrupt(y, 0.2, seed=3, n_test=970) != y
    assert (changed[:2800].sum(), changed[2800:].sum()) == (560, 194)


@settings(max_examples=40)
@given(st.lists(st.integers(0, 4), min_size=10, max_size=80), st.integers(2, 10), st.integers(0, 2**63 - 1))
def test_folds_are_even_overall_and_within_each_class(labels, n_folds, seed):
    y = np.array(labels)
    folds = stratify(y, n_folds, seeded_shuffle(seed))
    for part in (folds, *(folds[y == label] for label in set(labels))):
        assert np.ptp(np.bincount(part, minlength=n_folds)) <= 1


def test_folds_partition_the_rows_and_are_stratified_on_the_noisy_labels():
    iris = load_dataset("iris")
    splits = [make_partition(iris, 0, 0.2, 10, 0, fold) for fold in range(10)]
    assert (sum(split.train == 0 for split in splits) == 1).all()
    counts = [np.bincount(splits[0].data.y[split.train == 0], minlength=3) for split in splits]
    assert np.ptp(counts, axis=0).max() <= 1
    for split in splits:
        assert (split.data.y == splits[0].data.y).all()
        assert (split.corrupted == (split.train > 0) & (split.data.y != iris.y)).all()


def test_each_repeat_and_seed_draws_fresh_noise_and_folds():
    iris = load_dataset("iris")
    splits = [make_partition(iris, seed, 0.2, 2, repeat, 0) for seed in (0, 1) for repeat in (0, 1)]
    assert len({split.train.tobytes() for split in splits}) == 4
    assert len({split.data.y.tobytes() for split in splits}) == 4


def test_the_draws_behind_published_results_never_move():
    y = np.arange(12, dtype=np.int32) % 3
    assert derive_seed("folds", 0, 0.05) == 1068063746534490610
    assert stratify(y, 4, seeded_shuffle(7)).tolist() == [3, 3, 1, 1, 0, 3, 0, 2, 2, 2, 1, 0]
    assert corrupt(y, 0.25, seed=7).tolist() == [0, 1, 2, 2, 1, 2, 2, 1, 2, 0, 1, 1]
