"""AdaBoost.M1 and arc-x4."""

import numpy as np
import pytest

from c45ens.datasets.loading import load_dataset
from c45ens.ensembles.methods.boosting import arc_weights
from tests.ensembles.samples import fitted, mixed, numeric, task_of


def replay(model, data):
    """AdaBoost.M1 from the textbook on the model's trees: each round's weights, mistakes and error."""
    weights = np.ones(len(data))
    for tree in model.trees:
        wrong = tree.predict(data.X) != data.y
        error = weights[wrong].sum() / weights.sum()
        yield weights, wrong, error
        weights = np.where(wrong, weights * (1 - error) / error, weights)
        weights *= len(data) / weights.sum()


@pytest.mark.parametrize("method", ["boosting", "boosting-sampling"])
def test_weights_and_votes_are_the_textbook_ones(method):
    data, watch = mixed(200), np.arange(200) % 7 == 0
    model = fitted(method, data, size=8, watch=watch)
    weights, _, errors = map(np.array, zip(*replay(model, data), strict=True))
    assert model.n_members == 8 and model.record["stop_reason"] == "size reached"
    np.testing.assert_allclose(model.votes, np.log((1 - errors) / errors))
    np.testing.assert_allclose(model.record["watched_weight"], weights[:, watch].sum(axis=1) / 200)
    assert np.mean(model.predict(data.X) != data.y) <= np.prod(2 * np.sqrt(errors * (1 - errors)))
    for t, tree in enumerate(model.trees):
        trained_on = weights[t] if method == "boosting" else task_of(data).sample(t, weights[t])
        np.testing.assert_allclose(tree.distributions[0], np.bincount(data.y, trained_on), rtol=1e-5)


def test_after_the_update_a_tree_is_wrong_on_half_the_weight():
    data = mixed()
    wrong = fitted("c45", data).predict(data.X) != data.y
    assert fitted("boosting", data, size=2, watch=wrong).record["watched_weight"][1] == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (numeric(range(20), [0] * 10 + [1] * 10), "no training error"),
        (numeric([0] * 20, [0, 1] * 10), "error of one half or more"),
        (numeric([0] * 21, [0, 1, 2] * 7, classes=("a", "b", "c")), "error of one half or more"),
        (numeric([0] * 21, [0, 0, 1] * 7), "error of one half or more"),  # the second tree is dropped
    ],
)
def test_stopping_at_once_leaves_a_usable_model(data, reason):
    model = fitted("boosting", data)
    assert (model.n_members, model.record["stop_reason"]) == (1, reason)
    np.testing.assert_array_equal(model.predict(data.X), fitted("c45", data).predict(data.X))


def test_a_late_perfect_tree_joins_as_if_it_had_missed_half_a_case():
    data = numeric(range(20), [0] * 19 + [1])  # the last case is too light for a leaf until it is boosted
    model = fitted("boosting", data, prune=False)
    assert model.n_members > 1 and model.record["stop_reason"] == "no training error"
    assert model.votes[-1] == pytest.approx(np.log((1 - 1 / 40) / (1 / 40)))


@pytest.mark.filterwarnings("error")
def test_two_thousand_rounds_on_noisy_iris_stay_finite():
    iris = load_dataset("iris")
    noisy = iris.relabel((iris.y + (np.arange(150) % 4 == 0)) % 3)
    model = fitted("boosting", noisy, size=2000, prune=False, watch=np.arange(150) % 4 == 0)
    assert model.n_members == 2000
    assert np.isfinite(model.votes).all() and np.isfinite(model.record["watched_weight"]).all()
    np.testing.assert_allclose(model.predict_proba(iris.X).sum(axis=1), 1)


def test_arc_weights_of_the_worked_example():
    np.testing.assert_allclose(arc_weights(np.array([0.0, 1, 2]), np.ones(3)) / 3, np.array([1, 2, 17]) / 20)


def test_arc_x4_counts_the_misses_of_all_earlier_members():
    data, watch = mixed(), np.arange(120) < 30
    model = fitted("arc-x4", data, size=6, watch=watch)
    weights = 1 + sum(tree.predict(data.X) != data.y for tree in model.trees[:-1]) ** 4
    assert model.record["watched_weight"][-1] == pytest.approx(weights[watch].sum() / weights.sum())
    assert model.votes.tolist() == [1] * 6


@pytest.mark.parametrize("options", [{}, {"combiner": "performance"}])
def test_stopping_at_one_tree_gives_one_notice_unless_one_was_asked_for(options):
    data = numeric(range(20), [0] * 10 + [1] * 10)
    [notice] = fitted("boosting", data, **options).notices
    assert "stopped at one tree (no training error)" in str(notice)
    assert not fitted("boosting", data, size=1, **options).notices


def test_keeping_one_of_several_trees_is_not_stopping_at_one():
    model = fitted("boosting", numeric(range(20), [0] * 19 + [1]), prune=False, selection="kappa", keep=1)
    assert (model.n_members, model.record["stop_reason"]) == (1, "no training error")
    assert not model.notices
