"""Every fast path gives the tree of the plain one."""

from dataclasses import replace

import numpy as np
import pytest

from c45ens.tree import Randomization, TreeSettings, grow, grow_sides, prune
from c45ens.tree.growing import FASTEST, Paths
from c45ens.tree.vectors import load_kernels, usable_builds
from tests.tree.tables import assert_equal_trees, random_problem, table

PLAIN = Paths(load_kernels("_kernels"), values_per_case=0, screening=False, pruning_shortcuts=False)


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
