from collections import Counter
from itertools import islice, permutations

import numpy as np
import pytest
from scipy.special import chdtrc

from c45ens.datasets.dataset import Dataset
from c45ens.ensembles import Committee, out_of_bag
from c45ens.ensembles._draws import derive, draw_evenly, permutation
from c45ens.tree import TreeSettings, grow
from tests.ensembles.samples import fitted, mixed, numeric, same_trees, task_of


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


def test_a_member_is_the_tree_of_its_repeated_rows():
    data = mixed(unknown=0)
    rows = np.repeat(np.arange(len(data)), task_of(data).sample(2).astype(int))
    copies = grow(Dataset(data.schema, data.X[rows], data.y[rows]), np.ones(len(rows)), TreeSettings())
    assert same_trees([copies], fitted("bagging", data, size=3, prune=False).trees[2:])


@pytest.mark.parametrize(
    "method", ["c45", "bagging", "randomization", "boosting", "boosting-sampling", "arc-x4"]
)
def test_a_weight_of_three_is_three_copies(method):
    data, weights = mixed(unknown=0), np.resize([3, 1, 0, 2], 120)
    rows = np.repeat(np.arange(120), weights)
    size = None if method == "c45" else 5
    copied = fitted(method, Dataset(data.schema, data.X[rows], data.y[rows]), size=size)
    np.testing.assert_allclose(
        fitted(method, data, weights, size=size).predict_proba(data.X), copied.predict_proba(data.X)
    )


def test_every_member_has_a_column_for_a_class_of_one_row():
    data = numeric(range(41), [0] * 20 + [1] + [2] * 20, classes=("a", "b", "c"))
    trees = fitted("bagging", data, size=20).trees
    assert any(tree.distributions[0, 1] == 0 for tree in trees)
    for tree in trees:
        assert tree.predict_proba(data.X[[0, 40]]).argmax(axis=1).tolist() == [0, 2]


@pytest.mark.parametrize(("class_weights", "winner"), [([1, 5, 9], 2), ([1, 9, 5], 1), ([9, 5, 5], 1)])
def test_a_tied_vote_goes_to_the_commonest_class_and_then_the_first(class_weights, winner):
    leaves = [task_of(numeric([0], [label], classes=("a", "b", "c"))).tree() for label in (2, 1)]
    committee, X = Committee(leaves, np.ones(2), np.array(class_weights, dtype=float)), np.zeros((1, 1))
    assert committee.predict(X).tolist() == [winner]
    assert committee.predict_held_out(X).staged_predictions.tolist() == [[2], [winner]]


@pytest.mark.parametrize("options", [{}, {"selection": "kappa", "keep": 3}])
def test_out_of_bag_votes_come_from_members_that_did_not_see_the_row(options):
    data, weights = mixed(), np.resize([1.0, 1, 1, 0], 120)
    model = fitted("bagging", data, weights, size=5, seed=7, combiner="own", **options)
    task = task_of(data, weights, seed=7)
    votes = np.zeros((120, 3))
    for t, tree in zip(model.record.get("kept", range(5)), model.trees, strict=True):
        votes[np.arange(120), tree.predict(data.X)] += (task.sample(t) == 0) & (weights > 0)
    judged, result = votes.any(axis=1), out_of_bag(model, data, weights, seed=7)
    assert np.isnan(result.proba[~judged]).all() and (weights[~judged] > 0).any()
    np.testing.assert_allclose(result.proba[judged], votes[judged] / votes[judged].sum(axis=1, keepdims=True))
    assert result.error == pytest.approx(np.mean(model.decide(votes[judged]) != data.y[judged]))
