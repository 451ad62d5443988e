"""Limited-discrepancy randomization."""

import numpy as np

from c45ens.ensembles.methods import discrepancy
from tests.ensembles.samples import fitted, mixed, same_trees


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
