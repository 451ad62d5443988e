"""`robust` finds planted wrong labels, spares a rare class, and gives calibrated probabilities."""

import numpy as np
import pandas as pd
import pytest
from c45ens.ensembles.methods.robust import Emphasis, attribute_chances, surest_error
from scipy.stats import chi2_contingency

from c45ens import RobustC45Classifier, load_model, save_model
from c45ens.ensembles import fit, make_learner
from c45ens.estimators.validation import as_table, training_data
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


def test_the_doubt_is_read_from_the_surer_half():
    certainty = np.array([0.9, 0.5, 1.0, 0.6, 0.8, 0.4, 0.95, 0.7])
    outvoted = np.array([1, 1, 0, 1, 0, 1, 0, 1], dtype=bool)
    assert surest_error(certainty, outvoted) == pytest.approx(1.5 / 5)


def test_a_narrowly_outvoted_row_gains_weight_and_a_clearly_outvoted_one_loses_it():
    emphasis = Emphasis(task_of(numeric(range(40), [0] * 20 + [1] * 20)))
    votes = np.repeat([(40.0, 0), (0, 40)], 20, axis=0)
    votes[:4] = (3, 37), (17, 23), (0, 40), (0, 0)
    emphasis.votes.add(np.arange(40), votes)
    emphasis.update(even_samples=True)
    assert emphasis.weights[2] < emphasis.weights[10] < emphasis.weights[1]


def two_groups(low, high, idle_columns=0):
    """Exactly these rates in two groups of 1,000 rows, and new rows of each group."""
    rng, group = np.random.default_rng(0), np.arange(2000) // 1000
    X, new = (np.column_stack([group, rng.normal(size=(2000, idle_columns))]) for _ in range(2))
    return X, (np.arange(2000) % 1000 < 1000 * np.where(group, high, low)).astype(int), new


def group_rates(model, new):
    return model.predict_proba(new)[:, 1].reshape(2, -1).mean(axis=1)


@pytest.mark.parametrize("idle_columns", [0, 3])
@pytest.mark.parametrize("rates", [(0.05, 0.3), (0.2, 0.8), (0.1, 0.7), (0.15, 0.45)])
def test_two_groups_get_their_rates(rates, idle_columns):
    X, y, new = two_groups(*rates, idle_columns)
    assert group_rates(RobustC45Classifier().fit(X, y), new) == pytest.approx(rates, abs=0.03)


def test_one_floor_under_many_regions_is_halved():
    rng = np.random.default_rng(0)
    X = rng.integers(8, size=(4000, 1))
    y = (X[:, 0] % 2 == 1) ^ (rng.random(4000) < 0.2)
    proba = RobustC45Classifier().fit(X, y).predict_proba(np.arange(8)[:, None])[:, 1]
    assert proba == pytest.approx([0.1, 0.9] * 4, abs=0.04)


def test_class_weights_multiply_the_odds():
    X, y, new = two_groups(0.05, 0.3)
    model = RobustC45Classifier(class_weight={0: 1, 1: 4}).fit(X, y)
    assert group_rates(model, new) == pytest.approx((0.2 / 1.15, 1.2 / 1.9), abs=0.04)
    assert model.predict([[0], [1]]).tolist() == [0, 1]


def test_one_class_put_into_another_is_found_with_its_true_label(tmp_path):
    data, _ = clusters(600, 3)
    y, planted = np.array(["a", "b", "c"])[data.y], np.flatnonzero(data.y == 0)[::5]
    y[planted] = "c"
    model = RobustC45Classifier().fit(data.X, y)
    found = model.suspects_
    assert list(found) == ["row", "label", "suggested", "score"] and found.score.is_monotonic_decreasing
    right = found[found.row.isin(planted)]
    assert len(right) >= 0.9 * max(len(planted), len(found))
    assert set(zip(right.label, right.suggested, strict=True)) == {("c", "a")}
    save_model(model, tmp_path / "m")
    pd.testing.assert_frame_equal(load_model(tmp_path / "m").suspects_, found)


def test_a_rare_class_that_overlaps_is_not_noise():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(4000, 3))
    y = rng.random(4000) < 0.008 + 0.7 * (X[:, 0] > 2)
    assert RobustC45Classifier().fit(X, y).suspects_.label.sum() < 0.1 * y.sum()


def table_with_levels():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(6000, 4))).add_prefix("x")
    y = X.x0 + X.x1 * X.x2 + rng.normal(size=6000) > 0
    return X, y, rng.integers(400, size=6000)


def error(X, y):
    return 1 - RobustC45Classifier(60).fit(X[:2000], y[:2000]).score(X[2000:], y[2000:])


def test_an_irrelevant_column_of_400_levels_costs_under_a_hundredth():
    X, y, levels = table_with_levels()
    assert error(X.assign(shop=pd.Categorical(levels)), y) < error(X, y) + 0.01


def test_a_relevant_column_of_many_levels_is_used():
    X, y, levels = table_with_levels()
    y |= levels % 2 == 0
    assert error(X.assign(shop=pd.Categorical(levels % 100)), y) < error(X, y) - 0.05


def test_a_column_of_many_levels_gets_the_share_of_chi_squared_that_chance_leaves():
    X, y, levels = table_with_levels()
    y, levels = (y | (levels % 20 < 2)).astype(int), levels % 20
    data, _ = training_data(as_table(X.assign(shop=pd.Categorical(levels))), y)
    chi_squared = chi2_contingency(pd.crosstab(levels, y)).statistic
    assert attribute_chances(task_of(data)) == pytest.approx([1] * 4 + [1 - (19 + 2 * 38**0.5) / chi_squared])


@pytest.mark.parametrize(
    "options", [{"combiner": "performance"}, {"selection": "kappa"}, {"selection": "out-of-bag"}]
)
def test_other_combiners_and_selections_keep_the_suspects(options):
    data, planted = clusters(300, noise=0.05)
    model = fit(make_learner("robust", options, size=40), data, np.ones(300), seed=0, prune=True)
    assert set() < set(model.record["suspects"]) <= planted
    assert np.mean(model.predict(data.X) != data.y) == pytest.approx(0.05, abs=0.02)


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
