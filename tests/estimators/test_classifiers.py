"""Each classifier's defaults, fitted attributes and members."""

import pickle
import warnings

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError

from c45ens import (
    BaggedC45Classifier,
    BoostedC45Classifier,
    C45Classifier,
    EnsembleClassifier,
    InputError,
    NoticeWarning,
    RandomizedC45Classifier,
    RobustC45Classifier,
    load_domain,
)
from c45ens.ensembles import METHODS
from c45ens.tree import Randomization, TreeSettings
from tests.samples import mixed

ENSEMBLES = [BaggedC45Classifier, BoostedC45Classifier, RandomizedC45Classifier, RobustC45Classifier]


def test_members_are_built_once_a_fit():
    X, y = mixed(noise=0.1)
    bagged = BaggedC45Classifier(2).fit(X, y)
    assert bagged.estimators_[0] is bagged.estimators_[0]
    assert len(bagged.set_params(n_estimators=3).fit(X, y).estimators_) == 3


def test_defaults_are_the_declared_ones():
    assert TreeSettings().model_dump().items() <= C45Classifier().get_params().items()
    assert Randomization().model_dump().items() <= RandomizedC45Classifier().get_params().items()
    for kind, method in zip(ENSEMBLES, ["bagging", "boosting", "randomization", "robust"], strict=True):
        assert kind().n_estimators == METHODS[method].default_size


@pytest.mark.parametrize("kind", ENSEMBLES)
def test_ensembles_take_missing_values(kind):
    X, y = mixed()
    proba = kind(5).fit(X, y).predict_proba(X)
    assert np.isfinite(proba).all()
    np.testing.assert_allclose(proba.sum(axis=1), 1)


def test_long_boosting_on_noisy_iris_stays_finite():
    X, y = load_domain("iris")
    y = y.copy()
    y.iloc[::5] = y.iloc[::5].to_numpy()[np.random.default_rng(0).permutation(30)]
    with warnings.catch_warnings(action="error"), np.errstate(over="raise", divide="raise", invalid="raise"):
        boosted = BoostedC45Classifier(2000).fit(X, y)
        assert np.isfinite(boosted.estimator_weights_).all()
        assert np.isfinite(boosted.predict_proba(X)).all()


@pytest.mark.filterwarnings("ignore:Not used:c45ens.NoticeWarning")
@pytest.mark.parametrize(
    ("X", "reason"), [([[0], [1]] * 10, "no training error"), ([[0]] * 20, "error of one half or more")]
)
def test_boosting_that_stops_at_once_is_usable_and_says_why(X, reason):
    with pytest.warns(NoticeWarning, match=f"Boosting stopped at one tree .{reason}"):
        boosted = BoostedC45Classifier().fit(X, ["a", "b"] * 10)
    assert (boosted.n_estimators_, boosted.stop_reason_) == (1, reason)
    assert boosted.predict([[0]]).tolist() == ["a"]
    assert reason in boosted.export_text()


@pytest.mark.filterwarnings("ignore:.*rises or falls:c45ens.NoticeWarning")
def test_every_member_has_a_column_for_a_rare_class():
    X, y = np.arange(41.0)[:, None], ["a"] * 20 + ["b"] + ["c"] * 20
    for member in BaggedC45Classifier(20).fit(X, y).estimators_:
        assert member.classes_.tolist() == ["a", "b", "c"]
        assert member.predict_proba([[0], [40]]).argmax(axis=1).tolist() == [0, 2]


def test_a_stage_equals_a_smaller_ensemble():
    X, y = mixed(noise=0.2)
    for kind in BaggedC45Classifier, BoostedC45Classifier, RandomizedC45Classifier:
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


@pytest.mark.filterwarnings("ignore:Not used:c45ens.NoticeWarning")
def test_importances_are_shares_of_the_information_gained():
    # The first column tells 1 bit about four classes, and the second tells the other for half of the rows.
    X = [[0, 0, 0], [0, 1, 0], [1, 0, 0], [1, 0, 0]] * 10
    tree = C45Classifier().fit(X, ["a", "b", "c", "c"] * 10)
    np.testing.assert_allclose(tree.feature_importances_, [2 / 3, 1 / 3, 0])


def test_exports_need_one_fitted_tree():
    with pytest.raises(NotFittedError):
        C45Classifier().export_text()
    with pytest.raises(InputError, match=r"estimators_\[N\], for N from 0 to 2"):
        BaggedC45Classifier(3).fit(*mixed()).export_dot()


@pytest.mark.parametrize(("spelling", "method"), [("C4.5", "c45"), ("Bagging", "bagging")])
def test_a_method_may_be_spelt_as_in_a_config(spelling, method):
    assert EnsembleClassifier(spelling).fit(*mixed(20)).model_.learner.method == method
