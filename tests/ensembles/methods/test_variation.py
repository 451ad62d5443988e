"""Randomization, random subspaces and varied settings."""

from collections import Counter
from dataclasses import replace

import pytest

from tests.ensembles.samples import fitted, mixed, same_trees


def root_tests(model):
    return Counter((tree.nodes["attribute"][0], str(tree.nodes["threshold"][0])) for tree in model.trees)


def test_randomization_draws_the_root_evenly_from_its_pool():
    counts = root_tests(fitted("randomization", mixed(unknown=0), size=500, pool=5, prune=False))
    assert len(counts) == 5 and all(70 < count < 130 for count in counts.values())


def test_drawing_by_gain_reaches_the_tree():
    even, by_gain = (fitted("randomization", mixed(), size=20, draw=draw) for draw in ("uniform", "gain"))
    assert not same_trees(even.trees, by_gain.trees)


@pytest.mark.parametrize("method", ["bagging", "randomization", "subspace", "varied-settings", "arc-x4"])
def test_members_differ_and_depend_on_the_seed(method):
    first, second = (fitted(method, mixed(), size=10, seed=seed) for seed in (0, 1))
    assert len({tree.node_count for tree in first.trees}) > 2
    assert not same_trees(first.trees, second.trees)


@pytest.mark.parametrize(("share", "most"), [(0.5, 2), (0.01, 1), (0.75, 3)])
def test_a_subspace_member_tests_only_its_share_of_the_usable_attributes(share, most):
    data = mixed(200, noise=0.3)
    attributes = (replace(data.schema.attributes[0], unused="ignored"), *data.schema.attributes[1:])
    data = replace(data, schema=replace(data.schema, attributes=attributes))
    trees = fitted("subspace", data, size=30, share=share, prune=False).trees
    tested = [set(tree.nodes["attribute"]) - {-1} for tree in trees]
    assert max(map(len, tested)) == most
    assert 0 not in set().union(*tested) and len(set().union(*tested)) > most
