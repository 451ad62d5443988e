import numpy as np
import pytest

from c45ens.ensembles import Committee
from c45ens.ensembles.combiners import accuracy_weights, performance_weights, posterior_weights
from c45ens.ensembles.committee import log_likelihood_ratios
from c45ens.ensembles.task import Member
from tests.ensembles.samples import fitted, mixed, numeric, same_trees, task_of

DATA, KNOWN = mixed(), mixed(unknown=0)


def leaf_counts(tree, X):
    positions, leaves, _ = tree.reach(X)
    return tree.distributions[leaves[np.argsort(positions)]]


def test_the_uniform_vote_counts_members_in_any_order():
    model = fitted("boosting", DATA, size=6, combiner="uniform")
    counts = sum(np.eye(3)[tree.predict(DATA.X)] for tree in model.trees)
    np.testing.assert_allclose(model.predict_proba(DATA.X), counts / 6)
    backwards = Committee(model.trees[::-1], model.votes, model.class_weights)
    np.testing.assert_array_equal(backwards.predict(DATA.X), model.predict(DATA.X))


def test_accuracy_weights_are_the_log_odds_of_being_right():
    model = fitted("randomization", DATA, size=6, combiner="accuracy")
    errors = np.array([np.mean(tree.predict(DATA.X) != DATA.y) for tree in model.trees])
    odds = np.log((1 - errors) / errors)
    np.testing.assert_allclose(model.votes, odds / odds.max())


def test_accuracy_weights_are_clipped():
    task = task_of(numeric(range(10), [0] * 4 + [1] * 6))
    perfect, good, bad = task.tree(), task.only(task.rows[4:]).tree(), task.only(task.rows[:4]).tree()
    weights = accuracy_weights(task, [Member(perfect), Member(good), Member(bad)])
    np.testing.assert_allclose(weights, [1, np.log(6 / 4) / np.log(19), 0])
    useless = Committee([bad, bad], accuracy_weights(task, [Member(bad)] * 2), task.class_weights)
    assert useless.votes.tolist() == [1, 1]


@pytest.mark.parametrize("weigh", [accuracy_weights, performance_weights, posterior_weights])
def test_equally_good_members_weigh_the_same(weigh):
    task = task_of(DATA)
    weights = weigh(task, [Member(task.tree(), out_of_bag_error=0.3)] * 3)
    assert weights[0] > 0 and (weights == weights[0]).all()


def test_performance_is_measured_out_of_bag():
    model, task = fitted("bagging", DATA, size=5, combiner="performance"), task_of(DATA)
    right = [
        np.mean((tree.predict(DATA.X) == DATA.y)[task.sample(t) == 0]) for t, tree in enumerate(model.trees)
    ]
    np.testing.assert_allclose(model.votes, right / np.max(right))
    assert same_trees(model.trees, fitted("bagging", DATA, size=5).trees)


@pytest.mark.parametrize("method", ["randomization", "boosting"])
def test_without_bags_a_fifth_of_the_cases_is_held_out(method):
    model = fitted(method, DATA, size=5, combiner="performance")
    assert [tree.nodes["weight"][0] for tree in model.trees] == pytest.approx([96] * 5)
    assert len(set(model.votes)) > 1


def test_distribution_summation_is_the_mean_distribution():
    model = fitted("bagging", DATA, size=5, combiner="distribution")
    mean = np.mean([tree.predict_proba(DATA.X) for tree in model.trees], axis=0)
    np.testing.assert_allclose(model.predict_proba(DATA.X), mean, atol=1e-7)


def test_with_pure_leaves_distribution_summation_is_the_uniform_vote():
    data, X = numeric(range(0, 400, 10), [0] * 20 + [1] * 20), np.arange(400.0)[:, None]
    summed, voted = (fitted("bagging", data, size=9, combiner=c) for c in ("distribution", "uniform"))
    np.testing.assert_allclose(summed.predict_proba(X), voted.predict_proba(X))


def test_bayesian_weights_are_the_posterior():
    model = fitted("bagging", KNOWN, size=5, combiner="bayesian")
    counts = np.array([leaf_counts(tree, KNOWN.X) + 1 for tree in model.trees])
    likelihoods = (counts[:, np.arange(120), KNOWN.y] / counts.sum(axis=2)).prod(axis=1)
    np.testing.assert_allclose(model.votes, likelihoods / likelihoods.sum())
    mixture = np.average([tree.predict_proba(KNOWN.X) for tree in model.trees], axis=0, weights=model.votes)
    np.testing.assert_allclose(model.predict_proba(KNOWN.X), mixture, atol=1e-7)


def test_likelihood_combination_multiplies_the_prior_odds_by_each_leaf():
    model, totals = fitted("randomization", KNOWN, size=3, combiner="likelihood"), np.bincount(KNOWN.y)
    odds = totals / (120 - totals)
    for tree in model.trees:
        own = leaf_counts(tree, KNOWN.X)
        others = own.sum(axis=1, keepdims=True) - own
        odds = odds * ((own + 1) / (totals + 2)) / ((others + 1) / (120 - totals + 2))
    np.testing.assert_allclose(model.predict_proba(KNOWN.X), odds / odds.sum(axis=1, keepdims=True))


def test_one_barely_smoothed_member_predicts_its_leafs_majority():
    tree, totals = task_of(KNOWN).tree(), np.bincount(KNOWN.y)
    scores = np.log(totals / (120 - totals)) + log_likelihood_ratios(tree, KNOWN.X, None, smoothing=1e-9)
    counts = leaf_counts(tree, KNOWN.X)
    np.testing.assert_array_equal(counts[np.arange(120), scores.argmax(axis=1)], counts.max(axis=1))
