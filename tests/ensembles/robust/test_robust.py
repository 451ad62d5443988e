"""`robust` as a whole: its probabilities, its two parts, and awkward tables."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

from c45ens import InputError, RobustC45Classifier, load_model
from c45ens.ensembles import from_state, to_state
from c45ens.experiment.splits import corrupt
from tests.ensembles.samples import fitted, mixed, numeric, same_model
from tests.samples import c45ens

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_under_noise_it_errs_far_less_than_boosting(rng):
    X = rng.integers(2, size=(2600, 12))
    y = X[:, 0] & X[:, 1] | X[:, 2]
    data, train = numeric(X, corrupt(y, 0.2, seed=0)), np.arange(2600) < 600
    robust, boosted = (
        np.mean((fitted(m, data, train).predict(data.X) != y)[~train]) for m in ("robust", "boosting")
    )
    assert robust < boosted / 2


def test_without_noise_it_errs_less_than_bagging_on_a_slanted_border(rng):
    X = rng.normal(size=(3400, 8))
    data, train = numeric(X, X.sum(axis=1) > 0), np.arange(3400) < 400
    robust, bagged = (
        np.mean((fitted(m, data, train).predict(X) != data.y)[~train]) for m in ("robust", "bagging")
    )
    assert robust < 0.9 * bagged


def test_the_forest_is_kept_for_local_structure_and_dropped_for_a_smooth_one(rng):
    X = rng.random((6000, 4))
    squares = (X[:, 0] * 20).astype(int) * 20 + (X[:, 1] * 20).astype(int)
    local = fitted("robust", numeric(X, rng.integers(2, size=400)[squares]), size=100)
    smooth = fitted("robust", numeric(X, X.sum(axis=1) + rng.logistic(2, 0.3, 6000) > 4), size=100)
    assert local.blend.shares[1] > 0.5 and local.forest.n_trees >= 50 and smooth.forest.n_trees < 20


def segments(rates, idle_columns=0):
    """Exactly these rates in segments of 1,000 rows, and new rows of each segment."""
    rng, segment = np.random.default_rng(0), np.arange(1000 * len(rates)) // 1000
    X, new = (np.column_stack([segment, rng.normal(size=(len(segment), idle_columns))]) for _ in range(2))
    return X, (np.arange(len(segment)) % 1000 < 1000 * np.take(rates, segment)).astype(int), new


def segment_rates(model, new):
    return model.predict_proba(new)[:, 1].reshape(-1, 1000).mean(axis=1)


@pytest.mark.parametrize("idle_columns", [0, 3])
@pytest.mark.parametrize("rates", [(0.05, 0.3), (0.2, 0.8), (0.15, 0.45), (0.3, 0.7) * 3], ids=str)
def test_segments_get_their_rates(rates, idle_columns):
    X, y, new = segments(rates, idle_columns)
    assert segment_rates(RobustC45Classifier().fit(X, y), new) == pytest.approx(rates, abs=0.03)


def test_class_weights_multiply_the_odds():
    X, y, new = segments((0.05, 0.3))
    model = RobustC45Classifier(class_weight={0: 1, 1: 4}).fit(X, y)
    assert segment_rates(model, new) == pytest.approx((0.2 / 1.15, 1.2 / 1.9), abs=0.04)
    assert model.predict([[0], [1]]).tolist() == [0, 1]


@pytest.mark.parametrize("factor", [1, 2_000])
def test_counts_give_the_rates_of_the_cases(factor):
    X, y, counts = [[0], [0], [1], [1]], [0, 1, 0, 1], np.array([900, 100, 120, 280])
    model = RobustC45Classifier().fit(X, y, sample_weight=factor * counts)
    assert model.predict_proba([[0], [1]])[:, 1] == pytest.approx([0.1, 0.7], abs=0.02)


@pytest.mark.parametrize("n_levels", [0, 30, 400])
@pytest.mark.parametrize("repeats", ["none", "copies", "groups"])
def test_on_pure_noise_it_is_as_good_as_a_constant(rng, repeats, n_levels):
    X = pd.DataFrame(rng.normal(size=(3000, 3)), columns=list("abc"))
    if n_levels:
        X = X.assign(**{name: pd.Categorical(rng.integers(n_levels, size=3000)) for name in "de"})
    y, rows = rng.integers(2, size=3000), np.arange(1000).repeat(1 if repeats == "none" else 3)
    train, groups = X.iloc[rows], rows if repeats == "groups" else None
    if repeats == "groups":
        train = train.assign(a=train["a"] + rng.normal(0, 0.01, len(rows)))
    proba = RobustC45Classifier().fit(train, y[rows], groups=groups).predict_proba(X[1000:])
    assert log_loss(y[1000:], proba) < np.log(2) + 0.015


def test_a_column_of_many_levels_is_used_only_if_it_matters(rng):
    X = pd.DataFrame(rng.normal(size=(6000, 4))).add_prefix("x")
    y, levels = X.x0 + X.x1 * X.x2 + rng.normal(size=6000) > 0, rng.integers(400, size=6000)

    def error(X, y):
        return 1 - RobustC45Classifier(60).fit(X[:2000], y[:2000]).score(X[2000:], y[2000:])

    assert error(X.assign(shop=pd.Categorical(levels)), y) < error(X, y) + 0.01
    y |= levels % 2 == 0
    assert error(X.assign(shop=pd.Categorical(levels % 100)), y) < error(X, y) - 0.05


def test_it_learns_from_a_value_being_unknown_and_explains_that(rng):
    X, y = rng.normal(size=(400, 2)), np.arange(400) % 2
    X[y == 1, 0] = np.nan
    model = RobustC45Classifier(30).fit(X, y)
    assert model.score(X, y) == 1 and model.explain(X[1:2]).loc[(0, 1)].iloc[0] > 0.4


def test_threads_and_rows_of_weight_zero_change_nothing():
    data, train = mixed(150), np.arange(150) % 5 > 0
    relabelled = data.relabel(np.where(train, data.y, (data.y + 1) % 3))
    assert same_model(fitted("robust", data, train), fitted("robust", relabelled, train, jobs=2))


def test_the_stages_improve_and_end_at_the_model():
    data, new = mixed(600), mixed(600, seed=1)
    model = fitted("robust", data)
    stages = list(model.staged_proba(new.X))
    assert len(stages) == model.n_members and log_loss(new.y, stages[-1]) < log_loss(new.y, stages[0])
    np.testing.assert_allclose(stages[-1], model.predict_proba(new.X), atol=1e-12)


@pytest.mark.parametrize(
    ("X", "y", "weights"),
    [
        ([0], [1], [1]),
        ([0, 1], [0, 1], [1, 1]),
        ([0] * 4, [0, 1] * 2, [1] * 4),
        (range(9), [1] * 9, [1] * 9),
        (range(12), [0, 1, 1] * 4, [1e308, 1e300, 1, 1e-300] * 3),
        (range(12), [0, 1, 1] * 4, [1, 1e-300, 1e-300, 1e-300] * 3),
        ([-1e308, 1e308, 5e-324, 0] * 20, [0, 1, 1, 0] * 20, [1] * 80),
    ],
)
def test_tiny_tables_and_extreme_numbers(X, y, weights):
    data = numeric(X, y)
    model = from_state(*to_state(fitted("robust", data, np.array(weights, dtype=float))), data.schema)
    np.testing.assert_allclose(model.predict_proba(data.X).sum(axis=1), 1)
    assert model.predict(data.X)[0] in y and model.trees[0].node_count


def test_wide_tables_and_many_classes(rng):
    X, y = rng.normal(size=(400, 1500)), np.arange(400) % 2
    X[:, 700] += 6 * y
    assert RobustC45Classifier(20).fit(X[:200], y[:200]).score(X[200:], y[200:]) > 0.95
    y = np.arange(3000) % 150
    X = rng.normal(size=(150, 6))[y] + rng.normal(0, 0.05, (3000, 6))
    assert RobustC45Classifier(20).fit(X[:1500], y[:1500]).score(X[1500:], y[1500:]) > 0.9


def test_the_trees_that_users_read_divide_known_rows_as_the_models_own_do():
    data, new = mixed(400), mixed(200, unknown=0, seed=1)
    model = fitted("robust", data, size=20)
    bins, own = model.binning.table(new.X), [tree for part in model.parts for tree in part]
    assert model.forest.n_trees and len(own) == len(model.trees)
    for readable, tree in zip(model.trees, own, strict=True):
        leaves, own_leaves = readable.reach(new.X)[1], tree.reach(bins)[1]
        assert len(set(zip(leaves, own_leaves, strict=True))) == len(set(leaves)) == len(set(own_leaves))
        np.testing.assert_allclose(
            readable.predict_proba(new.X).argsort(axis=1, kind="stable"),
            tree.predict_proba(bins).argsort(axis=1, kind="stable"),
        )


@pytest.mark.parametrize(
    ("part", "key", "damage"),
    [
        ("binning", "attributes", lambda values: values + 9),
        ("binning", "sizes", lambda values: values[::-1]),
        ("binning", "entries", lambda values: values[::-1]),
        ("blend", "slopes", lambda values: -values),
        ("blend", "biases", lambda values: values[1:]),
        ("blend", "floor", lambda values: values + np.nan),
        *(
            (part, key, damage)
            for part in ("boosted", "forest")
            for key, damage in [
                ("columns", lambda values: values * 0),
                ("columns", lambda values: values + 50),
                ("columns", np.sort),
                ("cuts", lambda values: values[1:]),
                ("cases", lambda values: values * 0),
                ("sizes", lambda values: values[1:]),
                ("labels", lambda values: values + 1),
                ("scores", lambda values: values * 1.0),
            ]
        ),
    ],
)
def test_a_damaged_model_is_refused(part, key, damage, monkeypatch):
    data = mixed(400)
    model = fitted("robust", data, size=20)
    state = model.state()
    state[part][key] = damage(state[part][key])
    monkeypatch.setattr(model, "state", lambda: state)
    with pytest.raises(InputError):
        from_state(*to_state(model), data.schema)


def test_show_says_how_to_read_a_boosted_tree(tmp_path):
    c45ens("fit", "iris", "--method", "robust", "-o", tmp_path / "m")
    first, last = (
        c45ens("show", tmp_path / "m", "--member", member).stderr
        for member in (0, len(load_model(tmp_path / "m").estimators_) - 1)
    )
    assert "its errors are no count" in first and last == ""
