"""Every fast path gives the tree of the plain one."""

from dataclasses import replace

import numpy as np
import pytest

from c45ens.tree import Randomization, TreeSettings, grow, grow_sides, prune
from c45ens.tree.growing import FASTEST, Paths
from c45ens.tree.split.vectors import load_kernels, usable_builds
from tests.tree.tables import assert_equal_trees, random_problem, table

SWITCHES = "screening", "pruning_shortcuts", "tiny_weight", "vector_division", "two_valued", "block_bounds"
PLAIN = Paths(load_kernels("_kernels"), values_per_case=0, **dict.fromkeys(SWITCHES, 0))


@pytest.mark.parametrize("seed", range(60))
def test_counting_and_shortcuts_change_nothing(seed):
    data, weights, settings = random_problem(seed, 300 + 30 * seed)
    settings = settings.model_copy(update={"subsets": seed % 7 == 0})
    options = {"randomization": Randomization(), "seed": seed} if seed % 3 == 0 else {}
    expected = grow(data, weights, settings, paths=PLAIN, **options)
    for paths in (FASTEST, replace(FASTEST, values_per_case=np.inf), replace(FASTEST, values_per_case=0.1)):
        assert_equal_trees(grow(data, weights, settings, paths=paths, **options), expected)
    pruned = prune(expected, data, weights, settings, paths=PLAIN)
    assert_equal_trees(prune(expected, data, weights, settings), pruned)
    both = grow_sides(data, weights, settings, [True, False], **options)
    assert_equal_trees(both[0], pruned)
    assert_equal_trees(both[1], expected)


def awkward_problem(kind, seed):
    rng, n = np.random.default_rng(seed), 1500 if kind == "bins" else 300
    data, weights, settings = random_problem(seed, n)
    X, y, n_levels, n_classes = data.X, data.y, data.schema.n_levels.tolist(), data.n_classes
    if kind == "boosted":
        weights = 10 ** rng.uniform(-30, 3, n)
    elif kind == "classes":
        n_classes = (65, 1100)[seed % 2]
        y = (17 * y + rng.integers(n_classes // 2, size=n)) % n_classes
    elif kind == "levels":
        X, n_levels = np.c_[X, 50 * (rng.integers(50, size=n) + y)], [*n_levels, 3000]
    elif kind == "bins":  # more than 16 bits can number
        X, n_levels = np.c_[X, rng.integers(450, size=(n, 170))], n_levels + [0] * 170
    elif kind == "neighbouring floats":  # beside a column with no known value, and with negative strides
        X = np.c_[X, 1 + 2e-16 * (rng.integers(n, size=n) + 100 * y), np.full(n, np.nan)]
        X, n_levels = np.flip(np.flip(X).copy()), [*n_levels, 0, 0]
    return table(X, y, n_levels, n_classes), weights, settings


@pytest.mark.parametrize("kind", ["boosted", "classes", "levels", "bins", "neighbouring floats"])
def test_the_paths_agree_on_awkward_tables(kind):
    for seed in range(2 if kind == "bins" else 20):
        data, weights, settings = awkward_problem(kind, seed)
        expected = grow(data, weights, settings, paths=PLAIN)
        pruned, unpruned = grow_sides(data, weights, settings, [True, False])
        assert_equal_trees(unpruned, expected)
        assert_equal_trees(pruned, prune(expected, data, weights, settings, paths=PLAIN))


@pytest.mark.parametrize("scale", [1e13, 1e16, 1e100])
def test_rounding_in_huge_weights_makes_no_test_that_divides_nothing(scale):
    for seed in range(30):
        data, _, settings = random_problem(2 * seed, 200)
        weights = scale * np.random.default_rng(seed).exponential(size=len(data))
        tree = grow(data, weights, settings)
        reached = np.bincount(tree.parents[1:], tree.nodes["weight"][1:] > 0, len(tree.nodes))
        assert (reached[tree.nodes["n_children"] > 0] >= 2).all()


@pytest.mark.parametrize("build", usable_builds())
def test_every_instruction_set_gives_the_same_bits(build):
    for seed in range(20):
        data, weights, settings = random_problem(seed, 500)
        trees = [
            grow(data, weights, settings, paths=replace(FASTEST, kernels=load_kernels(name))).to_arrays()
            for name in (build, "_kernels")
        ]
        assert all(trees[0][name].tobytes() == trees[1][name].tobytes() for name in trees[0])


def test_a_pool_too_large_to_hold_its_cuts_is_the_same():
    rng = np.random.default_rng(0)
    X = np.c_[rng.normal(size=60_000), np.tile(rng.normal(size=(60_000, 1)), 40)]
    y = (X[:, 0] > 0).astype(int)
    options = {"randomization": Randomization(pool=5), "seed": 1}
    wide, narrow = (grow(table(X[:, :n], y), np.ones(len(y)), TreeSettings(), **options) for n in (41, 2))
    assert wide.nodes["attribute"][0] == 0
    assert_equal_trees(wide, narrow)
