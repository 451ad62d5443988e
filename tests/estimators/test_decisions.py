"""The predicted class is the likeliest, and with costs the cheapest, by every method and way in."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.base import clone

from c45ens import (
    BaggedC45Classifier,
    BoostedC45Classifier,
    C45Classifier,
    EnsembleClassifier,
    InputError,
    load_domain,
    load_model,
    save_model,
)
from c45ens.cli.main import main
from c45ens.cli.method_options import costs_from
from c45ens.ensembles import METHODS
from tests.models.test_storage import rezipped

pytestmark = pytest.mark.filterwarnings("ignore::c45ens.NoticeWarning")

SMALL = {"base_size": 2, "inner_folds": 2, "trials": 2, "budget": 40}
CASES = [(name, {}) for name in METHODS] + [
    ("bagging", {"combiner": "own"}),
    ("bagging", {"combiner": "likelihood"}),
    ("loss-ratio", {"loss_ratio": 2}),
    ("stacking", {"meta": "c45"}),
]
every_method = pytest.mark.parametrize(("method", "options"), CASES, ids=str)


def table(seed, classes="cab", n=60):
    """Few values and nearly random labels, so that ties abound. The classes' own order is not sorted."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.integers(3, size=(n, 3)).astype(float), columns=list("xyz"))
    codes = (X["x"].to_numpy(int) + rng.integers(2, size=n)) % len(classes)
    return X.mask(rng.random(X.shape) < 0.1), pd.Categorical.from_codes(codes, list(classes))


def small(method, options, **parameters):
    known = {key: value for key, value in SMALL.items() if key in METHODS[method].options.model_fields}
    size = METHODS[method].default_size and 4
    return EnsembleClassifier(method, known | options, n_estimators=size, prune=False, **parameters)


def classes_for(method):
    return "ba" if method == "loss-ratio" else "cab"


@every_method
@pytest.mark.parametrize("costly", [False, True])
def test_the_predicted_class_is_the_likeliest(method, options, costly):
    for seed in range(3):
        X, y = table(seed, classes_for(method))
        model = small(method, options, costs={"a": {"b": 2}} if costly else None).fit(X, y)
        stages = zip(model.staged_predict(X), model.staged_predict_proba(X), strict=True)
        for labels, proba in [(model.predict(X), model.predict_proba(X)), *stages]:
            assert (model.classes_[proba.argmax(axis=1)] == labels).all()
            assert (model.classes_[proba.round(12).argmax(axis=1)] == labels).all()
            np.testing.assert_allclose(proba.sum(axis=1), 1, rtol=1e-14)
        if not costly:  # and nothing but ties has moved
            own, rows = model.model_.classifier, X.to_numpy()
            assert (np.asarray(y.categories)[own.predict(rows)] == model.predict(X)).all()
            expected = own.predict_proba(rows)[:, y.categories.argsort()]
            np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-9)


@every_method
def test_predictions_have_the_least_expected_cost(method, options, tmp_path):
    X, y = table(5, classes_for(method))
    costs = np.random.default_rng(0).uniform(0, 9, size=(len(y.categories),) * 2)
    model, plain = small(method, options, costs=costs).fit(X, y), small(method, options).fit(X, y)
    if model.model_.classifier.kind != plain.model_.classifier.kind:  # its vote is calibrated for the costs
        plain.model_ = replace(plain.model_, classifier=model.model_.classifier)
    expected = plain.predict_proba(X) @ costs
    paid = expected[np.arange(len(X)), np.searchsorted(model.classes_, model.predict(X))]
    np.testing.assert_allclose(paid, expected.min(axis=1), atol=1e-7)
    save_model(model, tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    for same in (loaded, clone(loaded).fit(X, y)):
        assert np.array_equal(same.predict_proba(X), model.predict_proba(X))


def test_costs_weigh_the_probabilities_and_name_the_leaves():
    X, y = np.zeros((10, 1)), ["no"] * 8 + ["yes"] * 2
    tree = C45Classifier(costs={"yes": {"no": 6}}).fit(X, y)
    np.testing.assert_allclose(tree.predict_proba(X[:1]), [[8 / 20, 12 / 20]])
    assert "yes predicted as no: 6" in tree.export_text() and "yes (10.0/8.0)" in tree.export_text()


def test_out_of_bag_scores_follow_the_combiner_and_the_costs():
    X, y = table(0, "ab")
    plain, vote, costly = (
        BaggedC45Classifier(30, oob_score=True, units="rows", **given).fit(X, y)
        for given in ({}, {"combiner": "own"}, {"costs": {"a": {"b": 3}}})
    )
    assert (vote.oob_decision_function_ == 0).sum() > (plain.oob_decision_function_ == 0).sum()
    weighted = plain.oob_decision_function_ * [3, 1]
    np.testing.assert_allclose(costly.oob_decision_function_, weighted / weighted.sum(1)[:, None], atol=1e-9)
    for model in (plain, vote, costly):
        labels = model.classes_[model.oob_decision_function_.argmax(axis=1)]
        assert model.oob_error_ == pytest.approx(np.mean(labels != y))


def test_a_bagged_model_of_version_1_keeps_its_vote():
    model = load_model(Path(__file__).parents[1] / "models" / "version-1" / "bagging.zip")
    assert "combiner=own" in model.export_text()
    again = clone(model).set_params(class_weight=None).fit(*table(0))
    assert again.model_.classifier.scoring == model.model_.classifier.scoring == "vote"


@pytest.mark.parametrize(
    ("costs", "words"),
    [
        ({"a": {"d": 2}}, "'d' is not a class"),
        ({"a": 2}, "true class"),
        ({"a": {"b": -1}}, "from 0"),
        ({"a": {"b": np.nan}}, "from 0"),
        (np.ones((2, 2)), "3 x 3"),
    ],
)
def test_wrong_costs_are_named(costs, words):
    with pytest.raises(InputError, match=words):
        C45Classifier(costs=costs).fit(*table(0))


@pytest.mark.parametrize("costs", [[["a", "d", 2]], [["a", "b", -2]], [["a", "b"]], [["a", "b", 1]] * 2])
def test_stored_costs_are_checked(costs, tmp_path):
    save_model(C45Classifier().fit(*table(0)), path := tmp_path / "model")
    path.write_bytes(rezipped(path.read_bytes(), lambda header: header["learner"].update(costs=costs)))
    with pytest.raises(InputError, match="damaged"):
        load_model(path)


def test_a_label_may_hold_the_marks_of_the_flag():
    assert costs_from(["<=5:10:30=2"], ["<=5", "10:30"]) == (("<=5", "10:30", 2),)
    with pytest.raises(InputError, match="more than one pair"):
        costs_from(["a:a:a=2"], ["a", "a:a"])


def test_the_command_line_gives_pythons_answers(tmp_path):
    X, y = table(1, [0, 1, 2])
    X.assign(label=y).to_csv(data := str(tmp_path / "data.csv"), index=False)
    path = str(tmp_path / "model")
    fit = ["fit", data, "--target", "label", "-o", path, "--method", "bagging", "--ensemble-size", "4"]
    flags = ["--combiner", "own", "--class-weight", "2=3", "--cost", "0:1=3"]
    assert CliRunner().invoke(main, fit + flags).exit_code == 0
    printed = pd.read_csv(io.StringIO(CliRunner().invoke(main, ["predict", path, data, "--proba"]).stdout))
    model = BaggedC45Classifier(4, combiner="own", class_weight={2: 3}, costs={0: {1: 3}}).fit(X, y)
    np.testing.assert_allclose(printed.iloc[:, 1:], model.predict_proba(X), atol=1e-12)
    assert (printed.iloc[:, 1:].to_numpy().argmax(axis=1) == printed["prediction"]).all()
    for flag, value in [("--cost", "0:7=2"), ("--class-weight", "7=2")]:
        assert f"{flag}: '7' is not a class" in CliRunner().invoke(main, [*fit, flag, value]).stderr


@pytest.mark.parametrize("ratio", [5, 20])
def test_costs_lower_what_boosting_pays(ratio, tmp_path):
    X, y = load_domain("sick")
    rare, common = y.value_counts().index[::-1]

    def paid(model):
        wrong = model.fit(X[::2], y[::2]).predict(X[1::2]) != y[1::2]
        return np.where(y[1::2] == rare, ratio, 1)[wrong].sum()

    aware = BoostedC45Classifier(30, costs={rare: {common: ratio}})
    assert paid(aware) < paid(BoostedC45Classifier(30))
    save_model(aware, tmp_path / "model")
    assert np.array_equal(load_model(tmp_path / "model").predict_proba(X), aware.predict_proba(X))
