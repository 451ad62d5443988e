"""Every fast path gives the tree of the plain one."""

from dataclasses import fields, replace

import numpy as np
import pytest

from c45ens.tree import Randomization, TreeSettings, grow, grow_variants, prune
from c45ens.tree.growing import FASTEST, PLAIN, FastPaths, load_kernels
from c45ens.tree.simd.builds import usable_builds
from tests.tree.tables import assert_equal_trees, random_problem, some_depth, table

SWITCHES = [field.name for field in fields(FastPaths) if field.type is bool] + ["bitset_weight"]
# These act only within screening, in pruning or on threads, so alone they do nothing to a grown tree.
DEPENDENT = {"block_bounds", "pruning_shortcuts", "attribute_parallel"}


def test_the_plain_path_has_every_switch_off():
    assert all(getattr(FASTEST, name) and not getattr(PLAIN, name) for name in SWITCHES)


@pytest.mark.parametrize("seed", range(60))
def test_counting_and_shortcuts_change_nothing(seed):
    data, weights, settings = random_problem(seed, 300 + 30 * seed)
    settings = settings.model_copy(update={"subsets": seed % 7 == 0, "max_depth": some_depth(seed)})
    options = {"randomization": Randomization(), "seed": seed} if seed % 3 == 0 else {}
    expected = grow(data, weights, settings, paths=PLAIN, **options)
    for paths in (FASTEST, replace(FASTEST, values_per_case=np.inf), replace(FASTEST, values_per_case=0.1)):
        assert_equal_trees(grow(data, weights, settings, paths=paths, **options), expected)
    pruned = prune(expected, data, weights, settings, paths=PLAIN)
    assert_equal_trees(prune(expected, data, weights, settings), pruned)
    both = grow_variants(data, weights, settings, [True, False], **options)
    assert_equal_trees(both[0], pruned)
    assert_equal_trees(both[1], expected)
    assert expected.depths.max() <= (settings.max_depth or np.inf)


def varied_problem(seed):
    """(data, weights, settings, options), which between them reach every path and every rule."""
    rng = np.random.default_rng(seed)
    n = int(rng.choice([40, 150, 600, 1500]))
    data, weights, settings = random_problem(
        seed, n, kinds=(0, 0, 0, 0, 0, 2, 3, 70)[: rng.choice([5, 7, 8])]
    )
    X, n_levels = data.X, data.schema.n_levels.tolist()
    if rng.random() < 0.3:  # columns of two values, or one
        flags = rng.random((n, 9)) < rng.choice([0, 0.05, 0.3], 9) * (1 + data.y[:, None] % 2)
        X, n_levels = np.c_[X, flags * rng.choice([0.01, 1, 1, 1], 9)], n_levels + [0] * 9
    if rng.random() < 0.3:  # a copy ties with its original at every cut
        X, n_levels = np.c_[X, X[:, 0]], n_levels + n_levels[:1]
    if rng.random() < 0.3:
        weights = rng.integers(1, 4, n) * rng.choice([1, 1, 0.5, 1000.0])
    options = {"seed": seed}
    if rng.random() < 0.4:
        options["randomization"] = Randomization(
            pool=int(rng.choice([1, 3, 20, 100])),
            mean_gain_filter=bool(rng.random() < 0.7),
            draw=str(rng.choice(["uniform", "gain"], p=[0.9, 0.1])),
        )
    if data.n_classes == 2 and rng.random() < 0.3:
        options["costs"] = np.array([1, 3.0])
    if rng.random() < 0.2:
        options["attributes"] = rng.permutation(len(n_levels))[: 1 + len(n_levels) // 2]
    settings = settings.model_copy(update={"subsets": rng.random() < 0.1 and max(n_levels) < 70})
    return table(X, data.y, n_levels, data.n_classes), weights, settings, options


@pytest.mark.parametrize("first_seed", range(0, 300, 30))
def test_each_path_alone_and_all_together_give_the_plain_tree(first_seed):
    alone = [
        replace(PLAIN, values_per_case=1, **{name: getattr(FASTEST, name)})
        for name in SWITCHES
        if name not in DEPENDENT
    ]
    together = [
        replace(FASTEST, kernels=load_kernels(build), bitset_weight=64, audit=1) for build in usable_builds()
    ]
    for seed in range(first_seed, first_seed + 30):
        data, weights, settings, options = varied_problem(seed)
        expected = grow(data, weights, settings, paths=PLAIN, **options)
        for paths in (alone[seed % len(alone)], *together):
            assert_equal_trees(grow(data, weights, settings, paths=paths, **options), expected)


@pytest.mark.parametrize("build", usable_builds())
@pytest.mark.parametrize(
    ("n_rows", "n_classes", "n_values"), [(20_000, 2, 1e9), (3000, 14, 1e9), (3000, 300, 40)]
)
def test_approximate_scores_are_within_their_bound_at_every_cut(build, n_rows, n_classes, n_values):
    rng = np.random.default_rng(0)
    X = np.floor(rng.random((n_rows, 2)) * n_values)
    data = table(X, ((X[:, 0] / n_values + rng.random(n_rows) / 9) % 1 * n_classes).astype(int))
    audited = replace(FASTEST, kernels=load_kernels(build), block_bounds=False, audit=1)
    # The last weights all round the same way, which is the worst case.
    for weights in (np.ones(n_rows), 10 ** rng.uniform(-8, 1, n_rows), np.full(n_rows, 1 + 2.0**-16.01)):
        expected = grow(data, weights, TreeSettings(), paths=PLAIN)
        for paths in (audited, replace(audited, block_bounds=True)):
            assert_equal_trees(grow(data, weights, TreeSettings(), paths=paths), expected)
    with pytest.raises(ArithmeticError, match="off by"):
        grow(data, weights, TreeSettings(), paths=replace(audited, audit=0.01))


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
    return (
        table(X, y, n_levels, n_classes),
        weights,
        settings.model_copy(update={"max_depth": some_depth(seed)}),
    )


@pytest.mark.parametrize("kind", ["boosted", "classes", "levels", "bins", "neighbouring floats"])
def test_the_paths_agree_on_awkward_tables(kind):
    for seed in range(2 if kind == "bins" else 20):
        data, weights, settings = awkward_problem(kind, seed)
        expected = grow(data, weights, settings, paths=PLAIN)
        pruned, unpruned = grow_variants(data, weights, settings, [True, False])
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
            for name in (build, "")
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
