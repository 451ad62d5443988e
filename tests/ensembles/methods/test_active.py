"""Uncertainty, heterogeneous and random sampling."""

import numpy as np
import pytest

from c45ens.ensembles import fit, make_learner, most_uncertain
from c45ens.ensembles.methods.naive_bayes import NaiveBayes
from c45ens.tree import TreeSettings
from tests.ensembles.samples import fitted, mixed, numeric, same_model, same_trees, task_of

DATA = mixed(200)
SAMPLERS = ["uncertainty-sampling", "heterogeneous-sampling", "random-sampling"]


def only(rows):
    return np.isin(np.arange(len(DATA)), rows).astype(float)


@pytest.mark.parametrize("method", SAMPLERS)
def test_no_case_is_asked_twice_and_no_other_label_is_read(method):
    model = fitted(method, DATA, budget=45)
    asked = model.record["asked"]
    assert len(set(asked)) == len(asked) == 45
    assert same_model(fitted(method, DATA.relabel((DATA.y + (only(asked) == 0)) % 3), budget=45), model)


@pytest.mark.parametrize("method", SAMPLERS)
def test_stages_count_labels_and_are_the_trees_of_those_labels(method):
    model = fitted(method, DATA, budget=45)
    held_out = model.predict_held_out(DATA.X)
    assert (held_out.stage_unit, held_out.stages.tolist()) == ("labels", [10, 20, 30, 40, 45])
    for n, predicted in zip(held_out.stages, held_out.staged_predictions, strict=True):
        np.testing.assert_array_equal(
            predicted, fitted("c45", DATA, only(model.record["asked"][:n])).predict(DATA.X)
        )
    assert fitted(method, DATA, budget=45, stages=2).predict_held_out(DATA.X).stages.tolist() == [20, 45]


@pytest.mark.parametrize("method", SAMPLERS)
def test_a_spent_pool_gives_c45(method):
    model = fitted(method, DATA, budget=10**9, batch=64)
    assert model.record["stop_reason"] == "pool spent"
    assert same_trees(model.trees, fitted("c45", DATA).trees)


def laplace_certainty(tree, X):
    counts, proba = tree.distributions + 1, np.zeros((len(X), tree.n_classes))
    for position, leaf, fraction in zip(*tree.reach(X), strict=True):
        proba[position] += fraction * counts[leaf] / counts[leaf].sum()
    return proba.max(axis=1)


@pytest.mark.parametrize("method", SAMPLERS[:2])
def test_each_batch_is_the_least_certain_of_the_pool(method):
    asked = fitted(method, DATA, budget=60).record["asked"]
    task = task_of(DATA, only(asked[:50]))
    if method == "uncertainty-sampling":
        certainty = laplace_certainty(task.tree(), DATA.X)
    else:
        certainty = NaiveBayes.learn(task).predict_proba(DATA.X).max(axis=1)
    assert certainty[asked[50:]].max() <= certainty[only(asked) == 0].min() + 1e-12


def test_heterogeneous_selection_does_not_depend_on_the_final_learner():
    learners = [
        make_learner("heterogeneous-sampling", {"budget": 50}, TreeSettings(min_cases=n)) for n in (1, 20)
    ]
    first, second = (fit(learner, DATA, np.ones(200), seed=0, prune=True) for learner in learners)
    assert first.record["asked"] == second.record["asked"] and not same_trees(first.trees, second.trees)


def test_most_uncertain_ranks_the_pool():
    pool = mixed(50, seed=1).X
    rows, certainty = most_uncertain(DATA, pool, 5)
    expected = laplace_certainty(task_of(DATA).tree(), pool)
    np.testing.assert_allclose(certainty, np.sort(expected)[:5])
    np.testing.assert_allclose(certainty, expected[rows])
    assert sorted(most_uncertain(DATA, pool, 99, method="naive-bayes")[0]) == list(range(50))
    assert len(most_uncertain(DATA, pool[:0], 5)[0]) == 0


def test_equally_uncertain_rows_are_drawn_at_random():
    data = numeric([0, 0], [0, 1])
    assert len({most_uncertain(data, np.zeros((100, 1)), 1, seed=seed)[0][0] for seed in range(10)}) > 5
