"""`robust` finds planted wrong labels, keeps them out of boosting, and goes on where AdaBoost.M1 stops."""

import numpy as np
import pytest

from c45ens.ensembles.methods.robust import Booster, Jury, noise_rate
from c45ens.experiment.splits import corrupt
from tests.ensembles.samples import fitted, mixed, numeric, same_model, same_trees, task_of

pytestmark = pytest.mark.filterwarnings("error")


def clusters(n, n_classes=2, noise=0.0, seed=0):
    """Well separated classes, and the rows whose label was changed."""
    y = (np.arange(n) % n_classes).astype(np.int32)
    X = np.random.default_rng(seed).normal(size=(n, 4)) + 4 * y[:, None]
    noisy = corrupt(y, noise, seed)
    return numeric(X, noisy, tuple("abcdefgh"[:n_classes])), set(np.flatnonzero(noisy != y).tolist())


@pytest.mark.parametrize("n_classes", [2, 5])
@pytest.mark.parametrize("noise", [0.05, 0.2])
def test_planted_wrong_labels_are_found_and_counted(n_classes, noise):
    data, planted = clusters(600, n_classes, noise)
    record = fitted("robust", data).record
    found = planted.intersection(record["suspects"])
    assert len(found) >= 0.9 * max(len(planted), len(record["suspects"]))
    assert record["noise_estimate"] == pytest.approx(noise, abs=0.06)


def test_clean_labels_are_not_suspected():
    assert fitted("robust", clusters(300)[0]).record["suspects"] == []


@pytest.mark.parametrize("weight", [1, 1000])
def test_suspects_are_rows_of_the_data_whatever_the_weights(weight):
    data, planted = clusters(200, noise=0.03)
    model = fitted("robust", data, weight * (np.arange(200) >= 80))
    assert set(model.record["suspects"]) == {row for row in planted if row >= 80} != set()


def test_under_noise_it_errs_far_less_than_boosting():
    X = np.random.default_rng(0).integers(2, size=(2600, 12))
    y = X[:, 0] & X[:, 1] | X[:, 2]
    data, train = numeric(X, corrupt(y, 0.2, seed=0)), np.arange(2600) < 600
    robust, boosted = (
        np.mean((fitted(m, data, train).predict(data.X) != y)[~train]) for m in ("robust", "boosting")
    )
    assert robust < boosted / 2


def test_without_noise_it_errs_less_than_bagging_on_a_slanted_border():
    X = np.random.default_rng(0).normal(size=(3400, 8))
    data, train = numeric(X, X.sum(axis=1) > 0), np.arange(3400) < 400
    robust, bagged = (
        np.mean((fitted(m, data, train).predict(X) != data.y)[~train]) for m in ("robust", "bagging")
    )
    assert robust < 0.9 * bagged


def test_it_goes_on_where_boosting_stops_at_once():
    data = numeric(np.arange(240) % 2, np.arange(240) % 8, tuple("abcdefgh"))
    assert fitted("boosting", data).n_members == 1
    assert fitted("robust", data, size=75).n_members == 75


def test_the_noise_rate_is_read_from_the_surer_half():
    certainty = np.array([0.9, 0.5, 1.0, 0.6, 0.8, 0.4, 0.95, 0.7])
    outvoted = np.array([1, 1, 0, 1, 0, 1, 0, 1], dtype=bool)
    assert noise_rate(certainty, outvoted) == pytest.approx(1.5 / 5)


def test_a_narrow_loss_earns_weight_and_a_rout_earns_suspicion():
    jury = Jury(task_of(numeric(range(40), [0] * 20 + [1] * 20)))
    jury.votes[:20], jury.votes[20:] = (40, 0), (0, 40)
    jury.votes[:4] = (3, 37), (17, 23), (0, 40), (0, 0)
    jury.deliberate(even_samples=True)
    assert jury.suspects().tolist() == [2, 0]
    assert jury.emphasis[2] < jury.emphasis[10] < jury.emphasis[1]


def test_boosted_trees_never_see_a_suspect():
    data = mixed(150)
    suspected = np.arange(150) % 4 == 0
    relabelled = data.relabel(np.where(suspected, (data.y + 1) % 3, data.y))
    first, second = (
        [booster.next_tree(key, suspected) for key in range(8)]
        for booster in (Booster(task_of(data)), Booster(task_of(relabelled)))
    )
    assert same_trees(first, second)


def test_a_boosted_tree_is_left_with_half_the_weight_on_its_mistakes():
    data = mixed(150)
    booster = Booster(task_of(data))
    missed = booster.next_tree(0, np.zeros(150, dtype=bool)).predict(data.X) != data.y
    assert (booster.cases[missed].sum(), booster.cases.sum()) == pytest.approx((75, 150))


# The contract's ensembles end within the first block. These reach the steered and the boosted ones.


def test_threads_size_and_rows_of_weight_zero_change_no_tree():
    data, train = mixed(150), np.arange(150) % 5 > 0
    model = fitted("robust", data, train, size=95)
    relabelled = data.relabel(np.where(train, data.y, (data.y + 1) % 3))
    assert same_model(model, fitted("robust", relabelled, train, size=95, jobs=2))
    assert same_trees(model.trees[:67], fitted("robust", data, train, size=67).trees)


@pytest.mark.parametrize("prune", [True, False])
@pytest.mark.parametrize(
    ("y", "weights"),
    [
        ([1], [1]),
        ([0, 1], [1, 1]),
        ([1] * 9, [1] * 9),
        ([0, 1, 1] * 4, [1e308, 1e300, 1, 1e-300] * 3),
        ([0, 1, 1] * 4, [1, 1e-300, 1e-300, 1e-300] * 3),
    ],
)
def test_tiny_tables_and_extreme_weights(y, weights, prune):
    data = numeric(range(len(y)), y)
    model = fitted("robust", data, np.array(weights, dtype=float), size=90, prune=prune)
    np.testing.assert_allclose(model.predict_proba(data.X).sum(axis=1), 1)
    assert model.predict(data.X)[0] in y
