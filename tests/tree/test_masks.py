"""Prediction's fast paths: each gives the bits of the plain walk."""

import pickle
import threading
from dataclasses import fields, replace

import numpy as np
import pytest

from c45ens.common.threads import Stopped, stopped_by
from c45ens.tree import Forest, TreeSettings, grow, grow_variants
from c45ens.tree.predict import forest
from c45ens.tree.simd.builds import usable_builds
from tests.tree.naive import NaiveC45, first_best
from tests.tree.tables import random_problem, table

SWITCHES = [field.name for field in fields(forest.PredictionPaths) if field.name != "scorer"]
PLAIN = replace(forest.FASTEST, **dict.fromkeys(SWITCHES, False))


@pytest.fixture(params=usable_builds())
def paths(request):
    """All the fast paths, in each build of the vector code."""
    return forest.PredictionPaths(forest.load_scorer(request.param))


def new_rows(data, rng, n_rows, unknown):
    """Training values, which thresholds equal, in new combinations; and levels that no test knows."""
    X = np.array([rng.choice(column, n_rows) for column in data.X.T]).T
    odd = rng.random(X.shape) < unknown
    X[odd] = rng.choice([np.nan, np.nan, -1, 70, 1e300, -1e9], odd.sum())
    return X.copy(order=rng.choice(["C", "F"]))


def is_highest(scores):
    return scores == scores.max(axis=1, keepdims=True)


def assert_same_bits(trees, votes, X, paths=forest.FASTEST):
    for by_distribution in (False, True):
        expected = Forest(trees, votes, by_distribution, PLAIN).scores(X)
        model = Forest(trees, votes, by_distribution, paths)
        assert model.plans
        np.testing.assert_array_equal(model.by_walk(X), expected)
        np.testing.assert_array_equal(model.by_masks(X), expected)
        np.testing.assert_array_equal(is_highest(model.by_masks(X, winner_only=True)), is_highest(expected))


@pytest.mark.parametrize("seed", range(40))
def test_the_fast_paths_give_the_bits_of_the_plain_walk(seed, paths):
    rng = np.random.default_rng(seed)
    data, weights, settings = random_problem(seed, int(rng.choice([60, 300, 1500])))
    if seed % 5 == 0:
        data = table(data.X, (data.y + rng.integers(12, size=len(data))), list(data.schema.n_levels))
    settings = settings.model_copy(update={"subsets": seed % 3 == 0 and len(data) < 1000})
    costs = np.array([1, 3.5]) if data.n_classes == 2 and seed % 4 < 2 else None
    trees = [
        tree
        for _ in range(rng.integers(1, 6))
        for tree in grow_variants(
            data, weights * rng.integers(1, 4, len(data)), settings, (False, True), costs=costs
        )
    ]
    votes = rng.choice([0, 1, 0.1, np.pi], len(trees))
    votes[0] = 1
    X = new_rows(data, rng, rng.choice([1, 700, 1024, 2100]), rng.choice([0, 0.1]))
    assert_same_bits(trees, votes, X, paths)


@pytest.fixture(scope="module")
def mixed_trees():
    """Trees with many cuts and many levels, their votes, and rows of which some have unknown values."""
    rng = np.random.default_rng(0)
    X = np.c_[rng.random((600, 2)), rng.integers(12, size=600)]
    y = np.where(X[:, 2] < 4, rng.integers(2, size=600), X[:, 2] // 4)  # only four levels need a subtree
    data = table(X, y, [0, 0, 12], n_classes=3)
    trees = [grow(data, rng.poisson(1, 600) * 1.0, TreeSettings(variant="classic")) for _ in range(12)]
    return trees, np.ones(12), new_rows(data, rng, 1500, 0.1)


@pytest.mark.parametrize("switch", SWITCHES)
def test_any_one_path_can_be_switched_off(switch, mixed_trees):
    assert_same_bits(*mixed_trees, replace(forest.FASTEST, **{switch: False}))


def test_a_path_that_is_switched_off_is_not_taken(mixed_trees):
    trees, votes, X = mixed_trees

    def model(**switches):
        return Forest(trees, votes, False, replace(forest.FASTEST, **switches))

    def rows_cut_short(**switches):
        return model(**switches).by_masks(X, winner_only=True).sum(axis=1) < votes.sum()

    has_nan = np.isnan(X).any(axis=1)
    assert rows_cut_short()[has_nan].any()
    assert not rows_cut_short(early_stopping=False).any()
    assert not rows_cut_short(masks_for_unknown=False)[has_nan].any()
    assert model().plans[0].n_forks < model(merging_leaves=False).plans[0].n_forks
    walked = model(masks=False)
    walked.scores(X)
    assert "plans" not in vars(walked)


@pytest.mark.parametrize("seed", range(12))
def test_masks_give_the_scores_of_the_naive_tree(seed, paths):
    data, weights, settings = random_problem(seed, 60, kinds=(0, 0, 2, 3, 6))
    settings = settings.model_copy(update={"subsets": seed % 3 == 0})
    naive, trees = NaiveC45(data, weights, settings), [grow(data, weights, settings)]
    X = np.where(np.random.default_rng(seed).random(data.X.shape) < 0.1, np.nan, data.X)
    root = naive.grow()
    expected = np.array([naive.classify(root, row) for row in X])
    np.testing.assert_allclose(Forest(trees, [2], True, paths).by_masks(X), 2 * expected, atol=1e-9)
    winners = [first_best(range(len(scores)), scores.__getitem__) for scores in expected]
    assert (Forest(trees, [2], False, paths).by_masks(X) == 2 * np.eye(data.n_classes)[winners]).all()


@pytest.mark.parametrize("scale", [5e-324, 1e-300, 1, 1e305])
@pytest.mark.parametrize("skew", [1, 9])
def test_thresholds_of_any_spread(scale, skew, paths):
    rng = np.random.default_rng(0)
    values = (np.linspace(-1, 1, 1500) ** skew * 1500) * scale
    data = table(np.c_[values, rng.permutation(values)], rng.integers(2, size=1500))
    tree = grow(data, np.full(1500, 3.0), TreeSettings(variant="classic", criterion="gain", min_cases=1))
    assert tree.leaf_count > 256 or skew > 1
    assert_same_bits(
        [tree], [1], np.r_[data.X, np.nextafter(data.X, np.inf), np.nextafter(data.X, -np.inf)], paths
    )


def test_sparse_tests(paths):
    rng = np.random.default_rng(0)
    levels = rng.choice(rng.permutation(500)[:40], 3000)
    data = table(np.c_[levels, rng.random(3000)], levels % 3, [500, 0])
    tree = grow(data, np.ones(3000), TreeSettings())
    assert tree.node_count > len(tree.nodes)
    assert_same_bits([tree], [1], np.c_[[*range(-1, 502), np.nan], rng.random(504)], paths)


@pytest.mark.parametrize("value", [-0.5, 1 - 2.0**32, 2e9 - 2.0**32])
def test_no_negative_value_is_taken_for_a_level(value):
    data = table(np.arange(30) % 3, np.arange(30) % 3, [3])
    tree = grow(data, np.ones(30), TreeSettings())
    X = np.array([[value]])
    np.testing.assert_allclose(tree.predict_proba(X), [[1 / 3] * 3])
    assert_same_bits([tree], [1], X)


@pytest.mark.parametrize("n_classes", [2, 3, 5, 30])
def test_rows_that_are_split_at_most_tests(n_classes, paths):
    rng = np.random.default_rng(0)
    data = table(
        np.c_[rng.random((300, 3)), rng.integers(4, size=300)], np.arange(300) % n_classes, [0, 0, 0, 4]
    )
    trees = [grow(data, rng.poisson(2, 300) * 1.0, TreeSettings(variant="classic")) for _ in range(2)]
    assert min(tree.leaf_count for tree in trees) > 20
    assert_same_bits(trees, [1, 0.3], new_rows(data, rng, 1100, 0.8), paths)


def noisy_trees(n_trees):
    rng = np.random.default_rng(0)
    data = table(rng.random((400, 3)), rng.integers(3, size=400))
    settings = TreeSettings(variant="classic")
    return [grow(data, rng.poisson(1, 400) * 1.0, settings) for _ in range(n_trees)], rng.random((3000, 3))


def test_a_large_ensemble_is_planned_in_runs(monkeypatch):
    monkeypatch.setattr(forest, "NODES_PER_PLAN", 500)
    trees, X = noisy_trees(60)
    X[::2, 0] = np.nan
    model = Forest(trees, np.ones(60), True)
    assert len(model.plans) > 2
    assert (model.by_masks(X, winner_only=True).sum(axis=1) < 59).any()
    assert_same_bits(trees, np.linspace(0.1, 1, 60), X)


def test_only_many_rows_make_plans_and_those_are_not_pickled():
    trees, X = noisy_trees(12)
    model = Forest(trees, np.ones(12), True)
    before, one = pickle.dumps(model), model.scores(X[:1])
    assert "plans" not in vars(model)
    assert (model.scores(X)[:1] == one).all()
    assert vars(model)["plans"]
    assert pickle.dumps(model) == before


def test_a_very_deep_tree_is_walked():
    rows = np.arange(3000)
    chain = table(rows // 2, rows // 2 % 2)
    model = Forest([grow(chain, np.full(3000, 15.0), TreeSettings(variant="classic"))], [1], False)
    assert not model.plans
    assert (model.scores(np.tile(chain.X, (20, 1))).argmax(axis=1) == np.tile(chain.y, 20)).all()


def test_masks_refuse_a_narrow_table_and_stop_when_called_off():
    trees, X = noisy_trees(12)
    model, stop = Forest(trees, np.ones(12), True), threading.Event()
    with pytest.raises(ValueError, match="do not fit"):
        model.by_masks(X[:, :2])
    stop.set()
    for rows in (np.broadcast_to(0.5, (1_000_000, 3)), np.full((1000, 3), np.nan)):
        with stopped_by(stop), pytest.raises(Stopped):
            model.by_masks(rows)
