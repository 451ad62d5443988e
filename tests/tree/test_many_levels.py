"""Sparse tests and deferred fractions: C4.5's trees, in memory that follows the cases."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from c45ens.common.errors import InputError, Option
from c45ens.inspection.trees.export import to_dot, to_records
from c45ens.inspection.trees.indented import to_text
from c45ens.inspection.trees.leaf_rules import to_rules
from c45ens.tree import Randomization, Tree, TreeSettings, grow, grow_variants, prune, redraw
from tests.tree.naive import NaiveC45
from tests.tree.tables import assert_equal_trees, table
from tests.tree.test_against_naive import assert_same, compare


def problem(seed, n_rows=240):
    """Of 70 levels a few are common and many rare, so raising a subtree brings it new ones."""
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.random(n_rows) < 0.2, rng.zipf(1.5, (n_rows, 2)) * 11 % 70]).astype(float)
    y = (X[:, 1] % 2 + X[:, 0] * rng.random(n_rows) + rng.normal(size=n_rows) * 0.4 + X[:, 2] % 3 / 3) > 0.9
    X[rng.random(X.shape) < 0.25 * (seed % 2)] = np.nan
    return table(X, y.astype(int), [2 * (seed % 4 < 2), 70, 70]), np.ones(n_rows), TreeSettings()


def size(node):
    return 1 + sum(map(size, node.get("children", [])))


@pytest.mark.parametrize("seed", range(16))
def test_trees_and_sizes_are_the_naive_ones(seed):
    data, weights, settings = problem(seed)
    compare(data, weights, settings, seed)
    unpruned, pruned = grow_variants(data, weights, settings, [False, True])
    assert len(unpruned.nodes) < unpruned.node_count == size(NaiveC45(data, weights, settings).grow())
    assert_equal_trees(pruned, prune(unpruned, data, weights, settings))


@pytest.mark.parametrize("seed", range(8))
def test_pruning_gives_each_new_level_a_leaf_of_its_own(seed):
    data, weights, settings = problem(seed)
    half = weights * (np.arange(len(data)) % 2)
    expected = NaiveC45(data, weights, settings).prune(NaiveC45(data, half, settings).grow())
    assert_same(prune(grow(data, half, settings), data, weights, settings), expected)


@pytest.mark.parametrize("seed", range(4))
def test_implied_leaves_act_as_stored_ones(seed):
    data, weights, settings = problem(seed)
    tree = Tree.from_arrays(grow(data, weights, settings).to_arrays(), data.schema)
    full = Tree.from_arrays(tree.in_full().to_arrays(), data.schema)
    assert len(tree.nodes) < len(full.nodes) == tree.node_count
    assert tree.leaf_count == (full.nodes["attribute"] < 0).sum()
    assert_same(full, NaiveC45(data, weights, settings).grow())
    rows = np.random.default_rng(seed).integers([2, 72, 72], size=(500, 3)).astype(float)
    np.testing.assert_array_equal(tree.predict_proba(rows), full.predict_proba(rows))
    for export in (to_text, to_rules, to_dot, to_records):
        assert export(tree, data.schema) == export(full, data.schema)
    one, other = (
        redraw(t, np.flatnonzero(t.nodes["n_children"])[-1], data, weights, settings, Randomization(), 1)[0]
        for t in (tree, full)
    )
    assert_equal_trees(one.in_full(), other.in_full())


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        ([-99, 3, 8], "subset"),
        ([-100, 3], "subset is out of range"),
        ([-100, 8, 3], "out of order"),
        ([-100, 3, 3], "out of order"),
        ([-100, -1, 8], "out of order"),
        ([-100, 3, 100], "out of order"),
    ],
)
def test_a_damaged_list_of_levels_is_refused(entry, fault):
    data = table([3, 8] * 4, [0, 1] * 4, [100])
    arrays = grow(data, np.ones(8), TreeSettings()).to_arrays()
    assert arrays["subsets"].tolist() == [-100, 3, 8]
    with pytest.raises(InputError, match=fault):
        Tree.from_arrays({**arrays, "subsets": np.array(entry, "<i4")}, data.schema)
    with pytest.raises(InputError, match="implied leaf"):
        Tree.from_arrays({**arrays, "weight": arrays["weight"][[0, 1, 3, 2]]}, data.schema)


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's peak memory")
@pytest.mark.memory_cap
def test_tables_of_many_levels_take_under_500_mb():
    script = """
from benchmarks.memory import *
for shape in ([10_000, 6_600], 0), ([10_000] * 12, 0.3):
    tree = grow_variants(many_levels(100_000, *shape), np.ones(100_000), TreeSettings(), [False, True])[0]
    print(tree.node_count, len(tree.nodes))
print(peak_bytes())
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[2])
    counted, stored, with_unknown, _, peak = map(int, printed.split())
    assert counted > 100 * stored > 1_000_000
    assert with_unknown > 10_000
    assert peak < 500e6


def test_fractions_that_cannot_fit_are_refused_by_column():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.integers(10_000, size=100_000), rng.random(100_000)])
    y = X[:, 0].astype(int) % 2
    X[:30_000, 0] = np.nan
    with pytest.raises(InputError, match=r"a0.* 10,000 levels") as raised:
        grow(table(X, y, [10_000, 0]), np.ones(len(y)), TreeSettings())
    assert raised.value.messages[0].options == [Option("unknown_as_level", ["a0"])]
