"""The concurrent methods other than bagging."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from c45ens.ensembles.methods import discrepancy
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


def test_no_discrepancies_give_c45():
    data = mixed()
    assert same_trees(
        fitted("limited-discrepancy", data, size=3, discrepancies=0).trees, fitted("c45", data).trees * 3
    )


def test_members_cycle_through_the_budgets_and_never_undo_a_random_test(monkeypatch):
    data, redraw, budgets, randomized = mixed(300, noise=0.3), discrepancy.redraw, [], []
    greedy = fitted("c45", data, prune=False).trees

    def watched(tree, node, *rest):
        if same_trees([tree], greedy) and (not budgets or budgets[-1] == (len(budgets) - 1) % 3 + 1):
            budgets.append(0)
            randomized.clear()
        for above in randomized:
            while above >= 0:
                assert above != node
                above = tree.parents[above]
        budgets[-1] += 1
        tree, moved = redraw(tree, node, *rest)
        randomized[:] = [moved[old] for old in (*randomized, node)]
        return tree, moved

    monkeypatch.setattr(discrepancy, "redraw", watched)
    model = fitted("limited-discrepancy", data, size=31, discrepancies=3, prune=False)
    assert budgets == [1, 2, 3] * 10
    assert same_trees(model.trees[:1], greedy) and not same_trees(model.trees[1:], greedy * 30)


def test_the_cross_validated_limit_is_recorded_and_used():
    data = mixed()
    model = fitted("limited-discrepancy", data, size=10)
    limit = model.record["discrepancies"]
    assert limit in discrepancy.LIMITS_TRIED
    assert same_trees(model.trees, fitted("limited-discrepancy", data, size=10, discrepancies=limit).trees)
    assert np.array_equal(model.votes, np.ones(10))
