"""Each other interpretation of C4.5 and of randomization, against the naive tree changed in the same way."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from c45ens.tree import Randomization, TreeSettings, grow
from c45ens.tree.interpretation import Interpretation
from c45ens.tree.settings import InterpretedSettings
from tests.tree.naive import EPSILON, TIE, NaiveC45, first_best, last_best
from tests.tree.tables import random_problem, table
from tests.tree.test_against_naive import assert_same

CLASSIC = {"variant": "classic", "criterion": "gain_ratio", "min_cases": 1}


class NaiveInterpreted(NaiveC45):
    def usable(self, test):
        return test.gain > (-EPSILON if self.settings.other.zero_gain_is_usable else TIE)

    def best_per_attribute(self, cases):
        other = self.settings.other
        for a in range(len(self.n_levels)):
            tests = self.candidates(cases, a)
            if any(map(self.usable, tests)):
                mean = np.mean([test.gain for test in tests]) if other.filters_cuts else 0
                best = last_best if other.highest_cut_wins else first_best
                yield best(filter(self.usable, tests), lambda test, mean=mean: self.criterion(test, mean))

    def pool(self, size):
        splits = [
            t for a in range(len(self.n_levels)) for t in self.candidates(self.cases, a) if self.usable(t)
        ]

        def mean_for(test):
            if self.settings.other.pool_mean == "splits":
                return np.mean([split.gain for split in splits])
            if test.gap:
                return np.mean([split.gain for split in splits if split.attribute == test.attribute])
            return self.mean_gain(self.best_per_attribute(self.cases))

        eligible = [test for test in splits if self.criterion(test, mean_for(test)) > -EPSILON]
        return sorted(eligible, key=lambda test: -round(test.gain / test.split_info, 10))[:size]


def interpreted(settings, **choices):
    return InterpretedSettings(**settings.model_dump() | CLASSIC, other=Interpretation(**choices))


@pytest.mark.parametrize("choice", ["zero_gain_is_usable", "filters_cuts", "highest_cut_wins"])
def test_a_choice_in_growing(choice):
    n_changed = 0
    for seed in range(30):
        data, weights, settings = random_problem(seed, 60 + seed, kinds=(0, 2, 2, 3))
        other = interpreted(settings, **{choice: False})
        tree = grow(data, weights, other)
        assert_same(tree, NaiveInterpreted(data, weights, other).grow())
        ours = grow(data, weights, settings.model_copy(update=CLASSIC))
        assert grow(data, weights, interpreted(settings)).nodes.tobytes() == ours.nodes.tobytes()
        n_changed += tree.nodes.tobytes() != ours.nodes.tobytes()
    assert n_changed > 0


@pytest.mark.parametrize("pool_mean", ["splits", "own cuts"])
@pytest.mark.parametrize("seed", [1, 2, 4])
def test_the_mean_that_filters_the_pool(seed, pool_mean):
    data, weights, settings = random_problem(seed, 120, kinds=(0, 0, 0, 3))
    settings = interpreted(settings, pool_mean=pool_mean)
    naive = NaiveInterpreted(data, weights, settings)
    pool = [(test.attribute, naive.threshold(test)) for test in naive.pool(60)]
    randomization = Randomization(pool=60)
    roots = [grow(data, weights, settings, randomization=randomization, seed=s).nodes[0] for s in range(900)]
    drawn = Counter((r["attribute"], None if np.isnan(r["threshold"]) else r["threshold"]) for r in roots)
    assert set(drawn) == set(pool)
    assert len(pool) == 1 or chisquare(list(drawn.values())).pvalue > 1e-4


def test_only_the_tied_attributes_are_drawn_and_evenly():
    y = np.arange(40) // 20
    data = table(np.column_stack([np.arange(40) % 3, y, y, np.arange(40) // 15, y]), y.tolist())
    settings = interpreted(TreeSettings(), draws_tied_attribute=True)
    drawn = Counter(grow(data, np.ones(40), settings, seed=seed).nodes["attribute"][0] for seed in range(300))
    assert set(drawn) == {1, 2, 4}
    assert chisquare(list(drawn.values())).pvalue > 1e-4
