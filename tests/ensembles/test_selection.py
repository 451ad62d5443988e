from itertools import combinations

import numpy as np
import pytest

from tests.ensembles.samples import fitted, mixed, same_model, same_trees, task_of

DATA = mixed(200)


@pytest.fixture(scope="module")
def whole():
    return fitted("boosting", DATA, size=10)


@pytest.fixture(scope="module")
def labels(whole):
    return whole.predict_held_out(DATA.X).member_predictions


def kappa(first, second):
    chance = sum(np.mean(first == c) * np.mean(second == c) for c in range(3))
    return (np.mean(first == second) - chance) / (1 - chance)


def test_kappa_pruning_walks_the_pairs_from_the_lowest(whole, labels):
    pairs = sorted(combinations(range(10), 2), key=lambda pair: kappa(*labels[list(pair)]))
    model = fitted("boosting", DATA, size=10, selection="kappa", keep=2)
    assert model.record["kept"] == list(pairs[0])
    assert same_trees(model.trees, [whole.trees[t] for t in pairs[0]])
    np.testing.assert_array_equal(model.votes, whole.votes[list(pairs[0])])
    better = max(pairs[0], key=lambda t: np.mean(labels[t] == DATA.y))
    assert fitted("boosting", DATA, size=10, selection="kappa", keep=1).record["kept"] == [better]


@pytest.mark.parametrize("selection", ["kappa", "diversity"])
def test_keeping_all_changes_nothing(whole, selection):
    assert same_model(fitted("boosting", DATA, size=10, selection=selection, keep=10), whole)


def test_with_no_reward_for_diversity_members_rank_by_accuracy(labels):
    kept = fitted("boosting", DATA, size=10, selection="diversity", keep=4, diversity=0).record["kept"]
    assert kept == np.argsort(-(labels == DATA.y).sum(axis=1), kind="stable")[:4].tolist()


def test_each_pick_has_the_best_accuracy_plus_disagreement(labels):
    kept = fitted("boosting", DATA, size=10, selection="diversity", keep=4, diversity=2).record["kept"]
    for n in range(1, 4):
        rest = set(range(10)) - set(kept[:n])
        merit = {t: np.mean(labels[t] == DATA.y) + 2 * np.mean(labels[t] != labels[kept[:n]]) for t in rest}
        assert merit[kept[n]] == pytest.approx(max(merit.values()))


def test_growing_stops_when_the_out_of_bag_error_levels_off():
    model, task = fitted("bagging", DATA, size=500, selection="out-of-bag", patience=5), task_of(DATA)
    votes, right = np.zeros((200, 3)), []
    for t, tree in enumerate(model.trees):
        votes[np.arange(200), tree.predict(DATA.X)] += task.sample(t) == 0
        right.append(np.sum((model.decide(votes) == DATA.y) & votes.any(axis=1)))
    assert model.n_members == np.argmax(right) + 1 + 5 < 500
    assert "levelled off" in model.record["stop_reason"]
    assert same_trees(model.trees, fitted("bagging", DATA, size=model.n_members).trees)
