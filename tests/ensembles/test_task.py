"""A task's random draws, samples and folds."""

from collections import Counter
from itertools import islice, permutations

import numpy as np
import pytest
from scipy.special import chdtrc

from c45ens.ensembles._draws import derive, draw_evenly, permutation
from tests.ensembles.samples import mixed, task_of


def splitmix64(state):
    while True:
        z = state = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        yield z ^ z >> 31


def test_the_draws_are_splitmix64s():
    counts = np.zeros(100)
    draw_evenly(5, np.arange(100), counts)
    drawn = [word * 100 >> 64 for word in islice(splitmix64(5), 100)]
    np.testing.assert_array_equal(counts, np.bincount(drawn, minlength=100))


def test_every_order_is_equally_likely():
    counts = Counter(tuple(permutation(derive(0, key), 3)) for key in range(6000))
    assert set(counts) == set(permutations(range(3))) and all(900 < n < 1100 for n in counts.values())


def test_members_of_neighbouring_seeds_share_no_stream():
    assert len({derive(seed, t) for seed in range(100) for t in range(200)}) == 20_000


def test_a_sample_leaves_out_the_expected_share():
    task = task_of(mixed(100))
    samples = np.array([task.sample(t) for t in range(1000)])
    assert (samples.sum(axis=1) == 100).all()
    assert np.mean(samples == 0) == pytest.approx((1 - 1 / 100) ** 100, abs=0.004)


@pytest.mark.parametrize("cases", [1, 1000], ids=["drawn one by one", "drawn at once"])
def test_draws_follow_the_weights(cases):
    chances = np.array([0.1, 0, 5, 1, 1, 0.4, 12, 0.5])
    task = task_of(mixed(8), cases * (chances > 0).astype(float))
    counts = sum(task.sample(t, chances) for t in range(2000))
    assert counts[1] == 0 and counts.sum() == 2000 * 7 * cases
    expected = (counts.sum() * chances / chances.sum())[task.rows]
    assert chdtrc(6, ((counts[task.rows] - expected) ** 2 / expected).sum()) > 0.001


DATA = mixed(200, noise=0.2)


def test_folds_are_stratified():
    folds = task_of(DATA).folds(0, 7)
    counts = np.array([np.bincount(folds[DATA.y == c]) for c in range(3)])
    assert np.ptp(counts, axis=1).max() <= 1 and np.ptp(counts.sum(axis=0)) <= 1


def test_inner_folds_hold_out_each_training_row_once_and_never_train_on_it():
    task = task_of(DATA, np.resize([2.0, 1, 0], 200), watch=np.ones(200, dtype=bool))
    seeds = []

    def answer(training, rows):
        np.testing.assert_array_equal(training.weights, task.weights - task.weights_of(rows))
        assert training.watch is None
        seeds.append(training.seed)
        return rows

    held_out = task.cross_validate(5, 4, answer)
    assert held_out.answers.tolist() == held_out.rows.tolist() == task.rows.tolist()
    assert seeds == [task.branch(6 + number).seed for number in range(4)]


def test_holding_out_takes_the_last_fold():
    task = task_of(DATA)
    training, held_out = task.hold_out(5, 4)
    is_last = task.folds(5, 4) == 3
    assert training.rows.tolist() == task.rows[~is_last].tolist()
    assert held_out.rows.tolist() == task.rows[is_last].tolist()


def test_only_a_training_row_is_out_of_bag():
    task = task_of(mixed(4), np.array([0.0, 1, 1, 1]))
    assert task.out_of_bag(np.array([0.0, 3, 0, 0])).rows.tolist() == [2, 3]
