"""Each column's contribution to a probability, and the reasons in words."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from c45ens import EnsembleClassifier
from c45ens.ensembles import Committee, SingleTree, make_learner
from c45ens.ensembles.costs import read_costs
from c45ens.ensembles.methods.naive_bayes import NaiveBayes
from c45ens.ensembles.rules.rule_set import RuleSet
from c45ens.inspection.explain.contributions import Contributions, propagate
from c45ens.inspection.explainer import Explainer
from c45ens.inspection.kinds import blended, committees, contributions_of, generic, meta_learners
from c45ens.models.model import fit_model
from c45ens.tree import TreeSettings, grow_variants
from c45ens.tree.conditions import Condition
from tests.ensembles.samples import fitted, mixed, task_of
from tests.ensembles.variants import VARIANTS, small_learner, variant_id
from tests.tree.naive import NaiveC45
from tests.tree.tables import random_problem, table


@pytest.fixture(params=VARIANTS, ids=variant_id)
def learner(request):
    return small_learner(*request.param)


def model_of(learner, data, seed=0):
    return fit_model(learner, data, np.ones(len(data)), prune=True, seed=seed, jobs=1)


@pytest.mark.parametrize("seed", range(2))
def test_contributions_add_up_for_every_method(learner, seed, monkeypatch):
    def checked(step, inputs, total):
        # Adjusting the contributions to the total would hide a step that is not the classifier's own.
        if not (np.isnan(X).any() and getattr(learner.options, "combiner", "") == "likelihood"):
            np.testing.assert_allclose(step(*(one.total for one in inputs)), total, atol=1e-9)
        return propagate(step, inputs, total)

    for module in blended, committees, generic, meta_learners:
        monkeypatch.setattr(module, "propagate", checked)
    n_classes = 2 if getattr(learner.options, "needs_two_classes", False) else 3
    data = mixed(n_classes=n_classes, seed=seed)
    costly = replace(learner, costs=read_costs({"A": {"B": 4}})) if seed else learner
    model, unknown = model_of(costly, data, seed), 0.2 * seed
    X = np.vstack([mixed(40, n_classes, unknown=unknown, seed=9).X, np.full((seed, 5), np.nan)])
    found = Explainer(model).contributions(X)
    np.testing.assert_allclose(
        found.base + found.by_column.sum(axis=1), model.decision_policy.predict_proba(X), atol=1e-12
    )
    np.testing.assert_allclose(found.base.sum(axis=1), 1)
    assert found.by_column.any() == (learner.method != "majority")
    assert learner.method in ("rules", "robust") or not found.by_column[np.isnan(X)].any()
    np.testing.assert_allclose(
        Explainer(model).contributions(X[7:8]).by_column[0], found.by_column[7], atol=1e-9
    )


def naive_contributions(naive, root, values, score):
    """The base and the contributions of one row, by recursion."""

    def shares(node):
        return [(child, sum(child["weights"]) / sum(node["weights"])) for child in node["children"]]

    def mean(node):
        return (
            sum(share * mean(child) for child, share in shares(node)) if "children" in node else score(node)
        )

    def descend(node, fraction):
        if "children" not in node:
            return
        branch = naive.branch(node, values[node["attribute"]])
        if branch is None:
            for child, share in shares(node):
                descend(child, fraction * share)
        else:
            contributions[node["attribute"]] += fraction * (mean(node["children"][branch]) - mean(node))
            descend(node["children"][branch], fraction)

    contributions = np.zeros((len(values), naive.n_classes))
    descend(root, 1)
    return mean(root), contributions


@pytest.mark.parametrize("seed", range(24))
def test_contributions_are_those_of_a_naive_walk(seed):
    data, weights, settings = random_problem(seed, 60)
    settings = settings.model_copy(update={"subsets": seed % 4 == 3 and data.schema.n_levels.max() < 9})
    naive, trees = NaiveC45(data, weights, settings), grow_variants(data, weights, settings, [False, True])
    roots, votes = (
        [naive.grow(), naive.drop_unreachable_levels(naive.prune(naive.grow()))],
        np.array([0.25, 0.75]),
    )
    known = np.nan_to_num(data.X[:10])
    gapped = np.where(np.random.default_rng(seed).random(known.shape) < 0.3, np.nan, known)

    def distribution(leaf):
        return naive.classify(leaf, None)

    def vote(leaf):
        return np.eye(data.n_classes)[distribution(leaf).round(9).argmax()]

    for scoring, score, X in ("distribution", distribution, gapped), ("vote", vote, known):
        found = contributions_of(Committee(trees, 4 * votes, np.ones(data.n_classes), scoring))(X)
        for at, values in enumerate(X):
            bases, contributions = zip(
                *(naive_contributions(naive, root, values, score) for root in roots), strict=True
            )
            np.testing.assert_allclose(found.base[at], votes @ bases, atol=1e-9)
            np.testing.assert_allclose(found.by_column[at], np.tensordot(votes, contributions, 1), atol=1e-9)


def test_a_step_shares_its_change_as_the_manual_says():
    # From 1, the columns add 1, 2 and 3, and the step cubes. First: 7, 26, 63. Last: 127, 218, 279.
    inputs = Contributions.summed(np.ones(1), np.array([[[1.0], [2], [3], [0]]]))
    found = propagate(lambda x: x**3, [inputs], np.array([[343.0]]))
    assert found.base == 1
    np.testing.assert_allclose(found.by_column.ravel(), np.array([67, 122, 171, 0]) * 342 / 360)


def test_naive_bayes_by_its_evidence_equals_any_classifier_by_its_values():
    data = mixed()
    bayes = NaiveBayes.learn(task_of(data))
    general = contributions_of.dispatch(object)(bayes)(data.X)
    np.testing.assert_allclose(contributions_of(bayes)(data.X).by_column, general.by_column, atol=1e-7)


@pytest.mark.parametrize("method", ["bagging", "robust", "stacking", "grading", "arbiter-tree"])
def test_the_column_that_decides_gets_the_credit(method):
    X = np.random.default_rng(0).normal(size=(200, 3))
    X[:, 1] += np.sign(X[:, 1])
    data = table(X, (X[:, 1] > 0).astype(int))
    own = contributions_of(fitted(method, data))(X).by_column[np.arange(200), :, data.y]
    assert own[:, 1].mean() > 0.4 > 0.05 > np.abs(own[:, [0, 2]]).mean()


def test_a_test_with_many_levels_and_a_level_that_it_never_saw():
    data = table(np.arange(40) % 4, np.arange(40) % 2, [100])
    model = model_of(make_learner("c45", tree=TreeSettings()), data)
    X = np.array([[1.0], [77]])
    assert [str(path) for (path,) in Explainer(model).reasons(X)] == [
        "a0 = 1 -> 1 (10 of 10 cases)",
        "a0 has a level that no case had here -> 0 (0 of 0 cases)",
    ]
    assert contributions_of(SingleTree(model.tree))(X).by_column.tolist() == [[[-0.5, 0.5]], [[0.5, -0.5]]]


def test_a_row_that_reaches_many_leaves_lists_the_heaviest():
    model = model_of(make_learner("c45"), table(np.arange(200) % 20, np.arange(200) % 2, [20]))
    (paths,) = Explainer(model).reasons(np.array([[math.nan]]))
    assert len(paths) == 8 and str(paths[-1]) == "65.0% of the row: 13 more leaves"


def test_a_rule_set_on_paper():
    data = table([[1, 1], [1, 0], [0, 0]], [1, 0, 0])
    premise, counts = (Condition(0, above=0.0), Condition(1, above=0.0)), np.array([[0.0, 3], [9, 0]])
    rules = RuleSet([premise], counts, np.ones(2), data.schema.n_levels)
    found = Explainer(replace(model_of(make_learner("rules"), data), classifier=rules))
    # Each rule has one more case, of which a quarter is of class 1.
    fired, default = 3.25 / 4, 0.25 / 10
    base = (3 * fired + 9 * default) / 12
    up, down = fired - base, default - base
    np.testing.assert_allclose(
        found.contributions(data.X).by_column[..., 1], [[up / 2] * 2, [0, down], [down / 2] * 2]
    )
    assert [str(path) for (path,) in found.reasons(data.X[:2])] == [
        "a0 > 0 and a1 > 0 -> 1 (rule 1, 3 of 3 cases)",
        "no rule applies -> 0 (the default, 9 of 9 cases)",
    ]


def test_arrays_and_classes_in_the_order_of_predict_proba():
    data = mixed()
    y = pd.Categorical.from_codes(data.y, ["z", "a", "m"])
    estimator = EnsembleClassifier("bagging", n_estimators=5, random_state=0).fit(data.X, y)
    summed = estimator.explain(data.X).sum(axis=1).unstack()
    assert summed.columns.tolist() == estimator.classes_.tolist()
    np.testing.assert_allclose(summed, estimator.predict_proba(data.X), atol=1e-12)
