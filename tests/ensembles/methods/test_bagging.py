"""Bagging and its out-of-bag estimate."""

import numpy as np
import pytest

from c45ens.datasets.dataset import Dataset
from c45ens.ensembles import out_of_bag
from c45ens.tree import TreeSettings, grow
from tests.ensembles.samples import fitted, mixed, numeric, same_trees, task_of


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
