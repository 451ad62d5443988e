"""What every method must do, with every combiner and way of selecting members."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pytest

from c45ens.datasets.dataset import Dataset
from c45ens.ensembles import METHODS, DecisionPolicy, fit, fit_both, from_state, make_learner, to_state
from c45ens.models.description import LearnerDescription
from c45ens.tree import TreeSettings
from tests.ensembles.samples import mixed, numeric, same_model, same_trees
from tests.ensembles.variants import VARIANTS, small_learner, variant_id

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(params=VARIANTS, ids=variant_id)
def learner(request):
    return small_learner(*request.param)


def n_classes(learner):
    return 2 if learner.method == "loss-ratio" or getattr(learner.options, "loss_ratio", 1) != 1 else 3


@pytest.fixture
def data(learner):
    return mixed(150, n_classes(learner))


WEIGHTS = (np.arange(150) % 5 > 0).astype(float)
TEST_ROWS = np.flatnonzero(WEIGHTS == 0)


@pytest.fixture
def model(learner, data):
    return fit(learner, data, WEIGHTS, seed=1, prune=True)


def assert_sound(model, X, n_classes):
    proba, predicted = model.predict_proba(X), model.predict(X)
    assert proba.shape == (len(X), n_classes) and (proba >= 0).all()
    np.testing.assert_allclose(proba.sum(axis=1), 1)
    assert predicted.dtype == np.int32
    np.testing.assert_allclose(proba[np.arange(len(X)), predicted], proba.max(axis=1), atol=1e-6)


def test_learns_from_mixed_and_unknown_values(learner, data):
    model = fit(replace(learner, size=learner.size and 25), data, WEIGHTS, seed=1, prune=True)
    fresh = mixed(300, data.n_classes, seed=1)
    assert_sound(model, fresh.X, data.n_classes)
    learns = np.mean(model.predict(fresh.X) == fresh.y) > 1 / data.n_classes + 0.08
    assert learns == (learner.method != "majority")


def test_takes_no_rows_wholly_unknown_rows_and_undeclared_levels(model, data):
    assert_sound(model, data.X[:0], data.n_classes)
    assert_sound(model, np.array([[np.nan] * 5, [1e300, -1e300, 0, 9, -1]]), data.n_classes)


def test_held_out_predictions_agree_with_predicting_and_with_the_stages(model, data):
    held_out, X = model.predict_held_out(data.X, TEST_ROWS), data.X[TEST_ROWS]
    np.testing.assert_array_equal(held_out.prediction, model.predict(X))
    np.testing.assert_array_equal(held_out.prediction, model.predict(data.X, TEST_ROWS))
    np.testing.assert_array_equal(held_out.proba, model.predict_proba(X))
    np.testing.assert_array_equal(held_out.staged_predictions, list(model.staged_predict(X)))
    np.testing.assert_array_equal(held_out.staged_predictions[-1], held_out.prediction)
    np.testing.assert_allclose(list(model.staged_proba(X))[-1], model.predict_proba(X))
    assert held_out.member_predictions.shape == (model.n_members, len(X))
    assert len(held_out.stages) == len(held_out.staged_predictions)
    assert model.trees or (model.n_members == 1 and model.single_tree is None)
    assert all(tree.n_classes == data.n_classes for tree in model.trees)


def test_held_out_predictions_with_costs_agree_with_the_stages(model, data):
    costs = 1 - np.eye(data.n_classes)
    costs[0, 1] = 5
    policy, X = DecisionPolicy(model, costs), data.X[TEST_ROWS]
    held_out, plain = policy.predict_held_out(data.X, TEST_ROWS), model.predict_held_out(X)
    np.testing.assert_array_equal(held_out.prediction, policy.predict(X))
    np.testing.assert_array_equal(held_out.staged_predictions, list(policy.staged_predict(X)))
    np.testing.assert_array_equal(held_out.proba, plain.proba)
    np.testing.assert_array_equal(held_out.member_predictions, plain.member_predictions)


def test_threads_and_fitting_both_prunings_change_nothing(learner, data, model):
    assert same_model(model, fit(learner, data, WEIGHTS, seed=1, prune=True, jobs=2))
    pruned, unpruned = fit_both(learner, data, WEIGHTS, seed=1)
    assert same_model(pruned, model)
    assert same_model(unpruned, fit(learner, data, WEIGHTS, seed=1, prune=False))


def test_rows_of_weight_zero_play_no_part(learner, data, model):
    rng, X, y = np.random.default_rng(0), data.X.copy(), data.y.copy()
    X[TEST_ROWS, :3] = rng.normal(size=(len(TEST_ROWS), 3))
    X[TEST_ROWS, 3:] = rng.integers(3, size=(len(TEST_ROWS), 2))
    y[TEST_ROWS] = (y[TEST_ROWS] + 1) % data.n_classes
    assert same_model(model, fit(learner, Dataset(data.schema, X, y), WEIGHTS, seed=1, prune=True))


def test_saves_and_loads_without_pickle(model, data):
    meta, arrays = to_state(model)
    assert all(array.dtype.kind in "biuf" for array in arrays.values())
    loaded = from_state(json.loads(json.dumps(meta, allow_nan=False)), arrays, data.schema)
    assert same_model(loaded, model) and loaded.record == model.record
    np.testing.assert_array_equal(loaded.predict_proba(data.X), model.predict_proba(data.X))


def test_pickles(learner, model):
    assert pickle.loads(pickle.dumps(learner)) == learner
    assert same_model(pickle.loads(pickle.dumps(model)), model)


def test_its_description_makes_the_same_learner(learner):
    described = json.loads(json.dumps(LearnerDescription.of(learner).as_json()))
    assert make_learner(**described | {"tree": TreeSettings(**described["tree"])}) == learner
    assert LearnerDescription.model_validate(described).build() == learner


def test_a_class_missing_from_training_keeps_its_column(learner, data):
    model = fit(learner, data, (data.y != 0).astype(float), seed=0, prune=True)
    assert_sound(model, data.X, data.n_classes)
    assert (model.predict(data.X) != 0).all()


@pytest.mark.parametrize("n_rows", [1, 3])
def test_a_few_rows_are_enough(learner, n_rows):
    data = numeric(range(n_rows), [1, 0, 1][:n_rows])
    assert_sound(fit(learner, data, np.ones(n_rows), seed=0, prune=True), data.X, 2)


def test_weights_that_sum_to_one_are_scaled_to_cases(learner, data, model):
    assert same_trees(fit(learner, data, WEIGHTS / 128, seed=1, prune=True).trees, model.trees)


def test_enormous_weights_neither_hang_nor_overflow(learner, data):
    weights = np.resize([1e308, 1e300, 1.0, 1e-300], 40)
    data = replace(data, X=data.X[:40], y=data.y[:40])
    assert_sound(fit(learner, data, weights, seed=0, prune=True), data.X, data.n_classes)


@pytest.mark.parametrize(
    "name", [name for name in METHODS if METHODS[name].default_size and name != "robust"]
)
def test_a_smaller_ensemble_is_a_prefix_of_a_larger(name):
    """`robust` is left out, since it blends its trees once they are all grown."""
    data = mixed(150)
    large, small = (fit(make_learner(name, size=size), data, WEIGHTS, seed=3, prune=True) for size in (8, 3))
    assert same_trees(large.trees[:3], small.trees)
    np.testing.assert_array_equal(
        large.predict_held_out(data.X).staged_predictions[small.n_members - 1], small.predict(data.X)
    )
