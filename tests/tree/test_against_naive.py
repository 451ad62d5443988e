from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from c45ens.tree import Randomization, grow, prune
from tests.tree.naive import NaiveC45, first_best
from tests.tree.tables import random_problem


def assert_same(tree, expected, index=0):
    node = tree.nodes[index]
    assert node["attribute"] == expected.get("attribute", -1)
    assert node["label"] == expected["label"]
    assert node["error"] == pytest.approx(expected["error"], abs=1e-8)
    assert node["weight"] == pytest.approx(sum(expected["weights"]), abs=1e-8)
    if expected.get("threshold") is not None:
        assert node["threshold"] == expected["threshold"]
    if expected.get("groups"):
        assert tree.branch_levels(index) == expected["groups"]
    for place, child in zip(tree.children(index), expected.get("children", []), strict=True):
        assert_same(tree, child, place)


@pytest.mark.parametrize("seed", range(120))
def test_growing_pruning_and_classifying(seed):
    compare(*random_problem(seed, 20 + seed), seed)


@pytest.mark.parametrize("seed", range(60))
def test_subset_tests(seed):
    data, weights, settings = random_problem(seed, 30 + seed, kinds=(0, 2, 3, 4, 6, 9))
    compare(data, weights, settings.model_copy(update={"subsets": True}), seed)


@pytest.mark.parametrize("seed", range(30))
def test_a_depth_limit(seed):
    data, weights, settings = random_problem(seed, 60 + 2 * seed)
    compare(data, weights, settings.model_copy(update={"max_depth": 1 + seed % 4}), seed)


def compare(data, weights, settings, seed):
    naive = NaiveC45(data, weights, settings)
    unpruned, expected = grow(data, weights, settings), naive.grow()
    rows = np.where(np.random.default_rng(seed).random(data.X.shape) < 0.1, np.nan, data.X)
    for tree, root in [
        (unpruned, expected),
        (prune(unpruned, data, weights, settings), naive.drop_unreachable_levels(naive.prune(expected))),
    ]:
        assert_same(tree, root)
        scores = [naive.classify(root, row) for row in rows]
        np.testing.assert_allclose(tree.predict_proba(rows), scores, atol=1e-9)
        assert tree.predict(rows).tolist() == [first_best(range(len(s)), s.__getitem__) for s in scores]


@pytest.mark.parametrize("draw", ["uniform", "gain"])
@pytest.mark.parametrize("filtered", [True, False])
@pytest.mark.parametrize("variant", ["classic", "release8"])
@pytest.mark.parametrize("seed", [1, 2, 4])
def test_random_root_is_drawn_from_the_best_twenty(seed, variant, filtered, draw):
    data, weights, settings = random_problem(seed, 120)
    settings = settings.model_copy(update={"variant": variant, "min_cases": 1, "criterion": "gain_ratio"})
    naive = NaiveC45(data, weights, settings)
    pool = {
        (t.attribute, naive.threshold(t)): t.gain if draw == "gain" else 1 for t in naive.pool(20, filtered)
    }
    randomization = Randomization(mean_gain_filter=filtered, draw=draw)
    roots = [grow(data, weights, settings, randomization=randomization, seed=s).nodes[0] for s in range(500)]
    drawn = Counter((r["attribute"], None if np.isnan(r["threshold"]) else r["threshold"]) for r in roots)
    assert set(drawn) <= set(pool)
    shares = np.array(list(pool.values())) / sum(pool.values())
    assert len(pool) == 1 or chisquare([drawn[split] for split in pool], 500 * shares).pvalue > 1e-4
