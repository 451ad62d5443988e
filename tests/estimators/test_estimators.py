import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

from c45ens import (
    BaggedC45Classifier,
    BoostedC45Classifier,
    C45Classifier,
    EnsembleClassifier,
    InputError,
    RandomizedC45Classifier,
    RobustC45Classifier,
    RuleSetClassifier,
    load_domain,
)
from c45ens.ensembles import METHODS
from c45ens.tree import Randomization, TreeSettings
from tests.samples import mixed

ENSEMBLES = [BaggedC45Classifier, BoostedC45Classifier, RandomizedC45Classifier, RobustC45Classifier]


def excused(estimator):
    """The one check that scikit-learn's own bagging is excused from: a sample is not a weight."""
    draws_samples = getattr(estimator, "method", None) == "bagging" or isinstance(
        estimator, BaggedC45Classifier | RobustC45Classifier | RuleSetClassifier
    )
    return {"check_sample_weight_equivalence_on_dense_data": "bootstrap samples"} if draws_samples else {}


@parametrize_with_checks(
    [
        C45Classifier(),
        *(kind(5) for kind in ENSEMBLES),
        EnsembleClassifier(n_estimators=5),
        EnsembleClassifier("loss-ratio"),
        RuleSetClassifier(),
    ],
    expected_failed_checks=excused,
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_defaults_are_the_declared_ones():
    assert TreeSettings().model_dump().items() <= C45Classifier().get_params().items()
    assert Randomization().model_dump().items() <= RandomizedC45Classifier().get_params().items()
    for kind, method in zip(ENSEMBLES, ["bagging", "boosting", "randomization", "robust"], strict=True):
        assert kind().n_estimators == METHODS[method].default_size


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


@pytest.mark.parametrize("kind", ENSEMBLES)
def test_ensembles_take_missing_values(kind):
    X, y = mixed()
    proba = kind(5).fit(X, y).predict_proba(X)
    assert np.isfinite(proba).all()
    np.testing.assert_allclose(proba.sum(axis=1), 1)


def test_constant_and_empty_columns_are_listed_as_unused():
    X, y = mixed()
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


@pytest.mark.parametrize("labels", [[0, 1, 7], [False, True], [1.0, 2.0], ["NA", "EU", "None"]])
def test_labels_keep_their_type(labels):
    X = np.arange(len(labels)).repeat(10)[:, None]
    predicted = C45Classifier().fit(X, np.repeat(labels, 10)).predict(X[::10]).tolist()
    assert predicted == labels
    assert list(map(type, predicted)) == list(map(type, labels))


def test_weights_that_sum_to_one_grow_the_unweighted_tree():
    X, y = mixed()
    weighted = C45Classifier().fit(X, y, sample_weight=np.full(len(y), 1 / len(y)))
    assert weighted.tree_.node_count > 1
    assert weighted.export_rules() == C45Classifier().fit(X, y).export_rules()


def test_class_weights_keep_the_total_of_the_sample_weights():
    X, y = mixed(noise=0.2)
    own = np.arange(len(y)) % 3 + 1.0
    both = own * np.where(y == "no", 4, 1)
    expected = C45Classifier(weighting="counts").fit(X, y, both * own.sum() / both.sum()).export_rules()
    assert C45Classifier(class_weight={"no": 4}).fit(X, y, own).export_rules() == expected


def test_balanced_classes_weigh_the_same():
    tree = C45Classifier(class_weight="balanced").fit(np.zeros((40, 1)), ["a"] * 30 + ["b"] * 10)
    np.testing.assert_allclose(tree.predict_proba([[0]]), [[0.5, 0.5]])


def test_long_boosting_on_noisy_iris_stays_finite():
    X, y = load_domain("iris")
    y = y.copy()
    y.iloc[::5] = y.iloc[::5].to_numpy()[np.random.default_rng(0).permutation(30)]
    with warnings.catch_warnings(action="error"), np.errstate(over="raise", divide="raise", invalid="raise"):
        boosted = BoostedC45Classifier(2000).fit(X, y)
        assert np.isfinite(boosted.estimator_weights_).all()
        assert np.isfinite(boosted.predict_proba(X)).all()


@pytest.mark.parametrize(
    ("X", "reason"), [([[0], [1]] * 10, "no training error"), ([[0]] * 20, "error of one half or more")]
)
def test_boosting_that_stops_at_once_is_usable_and_says_why(X, reason):
    boosted = BoostedC45Classifier().fit(X, ["a", "b"] * 10)
    assert (boosted.n_estimators_, boosted.stop_reason_) == (1, reason)
    assert boosted.predict([[0]]).tolist() == ["a"]
    assert reason in boosted.export_text()


def test_every_member_has_a_column_for_a_rare_class():
    X, y = np.arange(41.0)[:, None], ["a"] * 20 + ["b"] + ["c"] * 20
    for member in BaggedC45Classifier(20).fit(X, y).estimators_:
        assert member.classes_.tolist() == ["a", "b", "c"]
        assert member.predict_proba([[0], [40]]).argmax(axis=1).tolist() == [0, 2]


def test_declared_order_breaks_ties_but_columns_are_sorted():
    y = pd.Series(pd.Categorical(["z", "a"] * 4 + ["m"] * 4, ["z", "never", "m", "a"]))
    X = [[0]] * 8 + [[1]] * 4
    tree = C45Classifier().fit(X, y)
    assert tree.classes_.tolist() == ["a", "m", "z"]
    assert tree.predict([[0], [1]]).tolist() == ["z", "m"]
    assert log_loss(y, tree.predict_proba(X)) == pytest.approx(np.log(2) * 8 / 12)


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


def test_a_stage_equals_a_smaller_ensemble():
    X, y = mixed(noise=0.2)
    for kind in ENSEMBLES:
        whole, small = kind(6).fit(X, y), kind(3).fit(X, y)
        assert list(whole.staged_predict(X))[2].tolist() == small.predict(X).tolist()
        np.testing.assert_allclose(list(whole.staged_predict_proba(X))[2], small.predict_proba(X))


def test_out_of_bag_error_is_that_of_the_out_of_bag_votes():
    X, y = mixed(noise=0.2)
    bagged = BaggedC45Classifier(31, oob_score=True, prune=False).fit(X, y)
    votes = bagged.oob_decision_function_
    sure = votes.max(axis=1) > 0.5
    wrong = (bagged.classes_[votes.argmax(axis=1)] != y)[sure].sum()
    assert wrong <= round(bagged.oob_error_ * len(y)) <= wrong + (~sure).sum()
    assert bagged.oob_score_ == 1 - bagged.oob_error_ < bagged.score(X, y)
    bagged.set_params(oob_score=False).fit(X, y)
    assert not hasattr(bagged, "oob_score_")
    assert not hasattr(bagged, "oob_decision_function_")


def test_threads_and_pickling_change_nothing_and_seeds_do():
    X, y = mixed(4500, noise=0.1)
    expected = BaggedC45Classifier(4).fit(X, y).predict_proba(X)
    threaded = BaggedC45Classifier(4, n_jobs=2).fit(X, y)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(threaded)).predict_proba(X), expected)
    assert (BaggedC45Classifier(4, random_state=1, n_jobs=-1).fit(X, y).predict_proba(X) != expected).any()


def test_importances_are_shares_of_the_information_gained():
    # The first column tells 1 bit about four classes, and the second tells the other for half of the rows.
    X = [[0, 0, 0], [0, 1, 0], [1, 0, 0], [1, 0, 0]] * 10
    tree = C45Classifier().fit(X, ["a", "b", "c", "c"] * 10)
    np.testing.assert_allclose(tree.feature_importances_, [2 / 3, 1 / 3, 0])


def test_a_search_over_a_pipeline_finds_the_real_tree():
    X, y = mixed(300)
    grid = {"c45classifier__min_cases": np.array([200, 2]), "c45classifier__subsets": np.array([False])}
    search = GridSearchCV(
        make_pipeline(FunctionTransformer(), C45Classifier()), grid, cv=2, scoring="roc_auc"
    )
    assert search.fit(X, y).best_params_["c45classifier__min_cases"] == 2


@pytest.mark.parametrize(
    "outer",
    [
        BaggingClassifier(C45Classifier(), 3, random_state=0),
        AdaBoostClassifier(C45Classifier(), n_estimators=3),
        VotingClassifier([("tree", C45Classifier()), ("bag", BaggedC45Classifier(3))], voting="soft"),
        StackingClassifier([("tree", C45Classifier())], cv=2),
    ],
    ids=lambda outer: type(outer).__name__,
)
def test_inside_scikit_learn_ensembles(outer):
    X, y = load_domain("iris")
    assert outer.fit(X, y).score(X, y) > 0.9


def test_a_float_table_is_not_copied(monkeypatch):
    seen = []
    monkeypatch.setattr(C45Classifier, "_after_fit", lambda self, data, weights: seen.append(data.X))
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


def test_exports_need_one_fitted_tree():
    with pytest.raises(NotFittedError):
        C45Classifier().export_text()
    with pytest.raises(InputError, match=r"estimators_\[N\], for N from 0 to 2"):
        BaggedC45Classifier(3).fit(*mixed()).export_dot()


@pytest.mark.parametrize(
    "kinds", [(float, float), (int, float), (np.float32, float), (np.float32, np.float32)]
)
@pytest.mark.parametrize("named", [True, False])
def test_a_few_rows_get_the_answers_that_they_get_among_many(kinds, named):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(50, size=(3000, 2)) / 10, columns=["a", "b"]).mask(
        rng.random((3000, 2)) < 0.1
    )
    as_given = (lambda frame: frame) if named else pd.DataFrame.to_numpy
    model = BaggedC45Classifier(20).fit(as_given(X[:500]), (X.sum(axis=1) + rng.normal(size=3000))[:500] > 5)
    rows = as_given(X.fillna({"a": 0}).astype(dict(zip(X, kinds, strict=True))))
    for answer in (model.predict, model.predict_proba):
        np.testing.assert_array_equal(answer(rows[:40]), answer(rows)[:40])
    with pytest.raises(InputError, match="infinity"):
        model.predict(as_given(X[:1].assign(b=np.inf)))
