"""What the estimators make of the tables and parameters that they are given."""

import numpy as np
import pandas as pd
import pytest

from c45ens import (
    BaggedC45Classifier,
    C45Classifier,
    EnsembleClassifier,
    InputError,
    NoticeWarning,
    RandomizedC45Classifier,
    load_domain,
)
from tests.samples import mixed


@pytest.mark.filterwarnings("ignore:.*not seen in training:c45ens.NoticeWarning")
@pytest.mark.parametrize("value", ["green", None, np.nan, pd.NA])
def test_an_unseen_or_missing_level_gets_the_prior(value):
    tree = C45Classifier().fit(pd.DataFrame({"c": ["red"] * 30 + ["blue"] * 10}), ["yes"] * 30 + ["no"] * 10)
    row = pd.DataFrame({"c": [value]})
    assert tree.predict(row).tolist() == ["yes"]
    assert tree.predict_proba(row).tolist() == [[0.25, 0.75]]


@pytest.mark.parametrize("levels", [["blue", "red"], ["red"], ["pink", "red", "blue"]])
def test_levels_are_matched_by_label(levels):
    X = pd.DataFrame({"c": pd.Categorical(["red", "blue"] * 10, ["red", "blue"])})
    tree = C45Classifier().fit(X, ["yes", "no"] * 10)
    batch = pd.DataFrame({"c": pd.Categorical(["red", "red"], levels)})
    assert tree.predict_proba(batch).tolist() == [[0, 1], [0, 1]]


def test_constant_and_empty_columns_are_listed_as_unused():
    X, y = mixed()
    with pytest.warns(NoticeWarning, match="Not used"):
        tree = C45Classifier().fit(X.assign(same=1.0, blank=np.nan), y)
    assert tree.unused_features_ == {"same": "constant", "blank": "empty"}
    assert "same (constant), blank (empty)" in tree.export_text()
    assert tree.export_rules() == C45Classifier().fit(X, y).export_rules()


def test_an_id_column_is_named_and_left_out():
    X, y = mixed()
    with pytest.warns(UserWarning, match="customer"):
        tree = C45Classifier().fit(X.assign(customer=[f"c{i}" for i in range(len(X))]), y)
    assert tree.export_rules() == C45Classifier().fit(X, y).export_rules()


def test_tiny_differences_separate_classes():
    tree = C45Classifier().fit([[0], [1e-7]] * 10, ["a", "b"] * 10)
    assert tree.predict([[0], [1e-7]]).tolist() == ["a", "b"]


@pytest.mark.filterwarnings("ignore:For want of names:c45ens.NoticeWarning")
@pytest.mark.filterwarnings("ignore:The model was fitted without column names:c45ens.NoticeWarning")
def test_columns_are_matched_by_name_or_else_by_position():
    X, y = load_domain("iris")
    named, unnamed = C45Classifier().fit(X, y), C45Classifier().fit(X.to_numpy(), y)
    expected = named.predict(X).tolist()
    assert named.predict(X.iloc[:, ::-1].assign(extra=1)).tolist() == expected
    assert named.predict(X.to_numpy()).tolist() == unnamed.predict(X).tolist() == expected
    assert named.feature_names_in_.tolist() == list(X)
    assert not hasattr(unnamed, "feature_names_in_")
    with pytest.raises(InputError, match=X.columns[2]):
        named.predict(X.rename(columns={X.columns[2]: "other"}))


def test_a_float_table_is_not_copied(monkeypatch):
    seen = []
    monkeypatch.setattr(C45Classifier, "_after_fit", lambda self, X, data, weights: seen.append(data.X))
    X = np.random.default_rng(0).random((50, 3))
    for table in (X, pd.DataFrame(X, columns=list("abc"), copy=False)):
        C45Classifier().fit(table, X[:, 0] > 0.5)
        assert np.shares_memory(seen.pop(), X)


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (C45Classifier(confidence=25), "confidence: .* not 25"),
        (C45Classifier(prune="no"), "prune must be True or False"),
        (C45Classifier(class_weight={"yess": 2}), "'yess' is not a class"),
        (C45Classifier(class_weight="even"), "'balanced'"),
        (C45Classifier(class_weight={"yes": -1}), "negative"),
        (BaggedC45Classifier(0), "n_estimators: "),
        (BaggedC45Classifier(n_jobs=0), "n_jobs"),
        (RandomizedC45Classifier(pool=0), "pool: "),
        (EnsembleClassifier("baging"), "Did you mean 'bagging'"),
        (EnsembleClassifier("bagging", {"combinr": "uniform"}), "Did you mean 'combiner'"),
    ],
)
def test_a_bad_parameter_is_named(estimator, message):
    with pytest.raises(InputError, match=message):
        estimator.fit(*mixed(20))
