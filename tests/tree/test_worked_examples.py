"""Single rules of C4.5, and the core's promises, on tables small enough to work out on paper."""

import pickle
import threading

import numpy as np
import pytest

from c45ens.common.errors import InputError
from c45ens.common.threads import Stopped, stopped_by
from c45ens.tree import Randomization, Tree, TreeSettings, grow, predict_each, prune, redraw, vote
from c45ens.tree.growing import weights_at
from c45ens.tree.induction._pruner import extra_errors
from tests.tree.tables import assert_equal_trees, random_problem, table

DEFAULT = TreeSettings()


def grown(data, settings=DEFAULT, **options):
    return grow(data, np.ones(len(data)), settings, **options)


@pytest.mark.parametrize(
    ("n", "e", "at_25", "at_10"),
    [
        (1, 0, 0.75, 0.9),
        (6, 0, 1.237797, 1.912248),
        (4.5, 0.5, 1.213794, 1.808290),
        (0.4, 0.1, 0.308550, 0.318662),
        (2, 1.6, 0.268, 0.268),
        (16, 1, 1.506894, 2.648073),
        (100, 10, 2.814705, 5.080604),
    ],
)
def test_extra_errors(n, e, at_25, at_10):
    assert [extra_errors(n, e, 0.25), extra_errors(n, e, 0.1)] == pytest.approx([at_25, at_10], abs=1e-6)


@pytest.mark.parametrize(("subtree_side", "raised"), [(1, True), (0, False)])
def test_the_last_of_two_equal_branches_is_raised(subtree_side, raised):
    # The root tests a0. One side goes on to a1, which tells the class everywhere; the other is a pure leaf.
    X = [[subtree_side, 0]] * 5 + [[subtree_side, 1]] * 5 + [[1 - subtree_side, 2]] * 10
    X = np.c_[X, np.arange(20) % 2]  # lowers the mean gain, so that a0 passes the filter
    data = table(X, [0] * 5 + [1] * 5 + [2] * 10, [2, 3, 2])
    unpruned = grown(data)
    assert unpruned.nodes["attribute"][0] == 0
    assert prune(unpruned, data, np.ones(20), DEFAULT).nodes["attribute"][0] == int(raised)


@pytest.mark.parametrize("copies", [2, 20])  # ordered, and binned
def test_thresholds_come_from_training_rows_only(copies):
    data = table([1, 4, 10] * copies, [0, 0, 1] * copies)
    assert grow(data, np.array([1.0, 0, 1] * copies), DEFAULT).nodes["threshold"][0] == 1
    assert (
        grow(data, np.array([1.0, 0, 1] * copies), DEFAULT, training_weights=np.ones(len(data))).nodes[0][0]
        == 4
    )


@pytest.mark.parametrize(
    "pair", [(0, 1e-7), (1, np.nextafter(1, 2)), (np.nextafter(1, 0), 1), (1.6e308, 1.7e308), (-5e-324, 0)]
)
@pytest.mark.parametrize("copies", [2, 10])
def test_any_two_values_can_be_separated(pair, copies):
    data = table(pair[::-1] * copies, [1, 0] * copies)
    assert grown(data).predict(data.X).tolist() == data.y.tolist()


def test_both_zeros_are_one_value():
    for copies in (2, 10):
        assert grown(table([0.0, -0.0] * copies, [0, 1] * copies)).node_count == 1


@pytest.mark.parametrize("seed", range(12))
def test_counts_as_weights_equal_repeated_rows(seed):
    data, _, settings = random_problem(seed, 150)
    counts = np.random.default_rng(seed).poisson(1, len(data))
    rows = np.repeat(np.arange(len(data)), counts)
    repeated = table(data.X[rows], data.y[rows], data.schema.n_levels.tolist(), data.n_classes)
    assert_equal_trees(grow(data, counts, settings), grown(repeated, settings))


def test_costs_move_the_label_of_a_leaf():
    data = table([0] * 10, [0] * 7 + [1] * 3)
    trees = [grown(data, costs=np.array([1, cost])) for cost in (2.0, 3.0)]
    assert [tree.predict(data.X)[0] for tree in trees] == [0, 1]
    assert [tree.nodes["error"][0] for tree in trees] == [6, 7]


def test_only_the_given_attributes_are_tested():
    data, weights, settings = random_problem(0, 400)
    tested = grow(data, weights, settings, attributes=np.array([1, 2])).nodes["attribute"]
    assert {-1} < set(tested) <= {-1, 1, 2}


@pytest.mark.parametrize("seed", range(10))
def test_redrawing_from_a_pool_of_one_changes_nothing(seed):
    data, weights, settings = random_problem(seed, 300)
    settings = TreeSettings(criterion="gain", subsets=seed % 3 == 0)
    tree = grow(data, weights, settings)
    for node in np.flatnonzero(tree.nodes["n_children"])[:5].tolist():
        reaching = weights_at(tree, node, data, weights, settings)
        assert reaching.sum() == pytest.approx(tree.nodes["weight"][node])
        again, places = redraw(tree, node, data, weights, settings, Randomization(pool=1), seed)
        assert_equal_trees(again, tree)
        assert places[node] == node


def test_a_tree_thousands_of_levels_deep():
    data = table(np.arange(6000) // 2, np.arange(6000) // 2 % 2)
    settings = TreeSettings(variant="classic")
    weights = np.full(len(data), 15.0)
    tree = prune(grow(data, weights, settings), data, weights, settings)
    assert tree.depths.max() > 2000
    assert (tree.predict(data.X) == data.y).all()
    assert tree.predict_proba(np.array([[np.nan]])) == pytest.approx(np.full((1, 2), 0.5))


def test_many_trees_at_once_equal_one_at_a_time():
    data, weights, settings = random_problem(1, 2500)
    trees = [grow(data, weights, settings, randomization=Randomization(), seed=seed) for seed in range(3)]
    rows = np.arange(len(data))[::-2]
    each = predict_each(trees, data.X, rows)
    assert each.tolist() == [tree.predict(data.X[rows]).tolist() for tree in trees]
    expected = np.tensordot([1, 2, 4], np.eye(data.n_classes)[each], 1)
    assert (vote(trees, np.array([1.0, 2, 4]), data.X, rows) == expected).all()
    positions, leaves, fractions = trees[0].reach(data.X)
    assert np.bincount(positions, fractions) == pytest.approx(np.ones(len(data)))
    assert (trees[0].nodes["attribute"][leaves] == -1).all()


def test_importance_is_the_information_gained():
    assert grown(table([[0, 0], [0, 1]] * 4, [0, 1] * 4)).importances(2).tolist() == [0, 8]


def test_growing_stops_when_called_off():
    rng = np.random.default_rng(0)
    data = table(rng.normal(size=(20_000, 20)), rng.integers(2, size=20_000))
    assert data.ranks is not None
    stop = threading.Event()
    stop.set()
    with stopped_by(stop), pytest.raises(Stopped):
        grown(data, TreeSettings(variant="classic"))


def test_a_leaf_of_tiny_weight_predicts_its_own_class():
    data = table([0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 1, 2], [3])
    weights = np.array([5, 5, 5, 5, 1e-20, 2e-20])
    unpruned = grow(data, weights, DEFAULT)
    for tree in (unpruned, prune(unpruned, data, weights, DEFAULT)):
        assert tree.predict(data.X).tolist() == [0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize("weight", [0, -1, np.nan, np.inf])
def test_unusable_weights_are_refused(weight):
    with pytest.raises(ValueError, match="positive, finite weight"):
        grow(table([0, 1], [0, 1]), np.full(2, float(weight)), DEFAULT)


@pytest.mark.parametrize("seed", range(8))
def test_stored_arrays_come_back_whole_or_are_refused(seed):
    data, weights, settings = random_problem(seed, 200)
    settings = settings.model_copy(update={"subsets": True})
    tree = prune(grow(data, weights, settings), data, weights, settings)
    assert_equal_trees(Tree.from_arrays(tree.to_arrays(), data.schema), tree)
    assert_equal_trees(pickle.loads(pickle.dumps(tree)), tree)
    rng, refused = np.random.default_rng(seed), 0
    for _ in range(150):
        arrays = tree.to_arrays()
        array = arrays[rng.choice([name for name in arrays if len(arrays[name])])]
        array[rng.integers(len(array))] = rng.choice([-2, -1, 0, 1, 2, 70, 2**31 - 1])
        try:
            damaged = Tree.from_arrays(arrays, data.schema)
        except InputError:
            refused += 1
        else:
            assert damaged.predict_proba(data.X).sum(axis=1) == pytest.approx(np.ones(len(data)))
    assert refused > 50
