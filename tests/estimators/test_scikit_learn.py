"""The estimators keep scikit-learn's conventions, and work inside its tools."""

import copy

import joblib
import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

from c45ens import (
    BaggedC45Classifier,
    BoostedC45Classifier,
    C45Classifier,
    EnsembleClassifier,
    RandomizedC45Classifier,
    RobustC45Classifier,
    RuleSetClassifier,
    load_domain,
)
from tests.samples import mixed

# A bootstrap sample of weighted rows is not that of repeated rows, so these must fail the check that the
# two fits are equal. scikit-learn excuses its own bagging from it.
DRAW_SAMPLES = [BaggedC45Classifier(5), RobustC45Classifier(5), EnsembleClassifier(n_estimators=5)]
OTHERS = [
    C45Classifier(),
    BoostedC45Classifier(5),
    RandomizedC45Classifier(5),
    EnsembleClassifier("loss-ratio"),
    RuleSetClassifier(),
]


@pytest.mark.filterwarnings("ignore::c45ens.NoticeWarning")  # the checks' tiny tables stop boosting at once
@parametrize_with_checks(DRAW_SAMPLES + OTHERS)
def test_scikit_learn_checks(estimator, check):
    draws_samples = repr(estimator) in map(repr, DRAW_SAMPLES)
    if draws_samples and check.func.__name__ == "check_sample_weight_equivalence_on_dense_data":
        with pytest.raises(AssertionError, match="not equivalent to fitting with removed or repeated"):
            check(estimator)
    else:
        check(estimator)


def test_a_search_over_a_pipeline_finds_the_real_tree():
    X, y = mixed(300)
    grid = {"c45classifier__min_cases": np.array([200, 2]), "c45classifier__subsets": np.array([False])}
    search = GridSearchCV(
        make_pipeline(FunctionTransformer(), C45Classifier()), grid, cv=2, scoring="roc_auc"
    )
    assert search.fit(X, y).best_params_["c45classifier__min_cases"] == 2


def test_a_methods_options_are_nested_parameters():
    X, y = mixed(noise=0.1)
    options = {"combiner": "distribution"}
    subspace = EnsembleClassifier("subspace", options, n_estimators=2)
    best = GridSearchCV(subspace, {"options__share": [0.3]}, cv=2).fit(X, y).best_estimator_
    assert best.model_.learner.options.share == best.get_params()["options__share"] == 0.3
    assert best.options == options | {"share": 0.3} != options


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


def test_no_n_jobs_follows_joblib():
    with joblib.parallel_config(n_jobs=3):
        assert [BaggedC45Classifier(n_jobs=n)._jobs() for n in (None, 2)] == [3, 2]
    assert BaggedC45Classifier()._jobs() == 1


@pytest.mark.filterwarnings("ignore:For want of names:c45ens.NoticeWarning")
def test_feature_names_can_be_set_as_shap_does():
    X, y = mixed(noise=0.1)
    tree = C45Classifier().fit(X, y)
    other = copy.deepcopy(tree)
    other.feature_names_in_ = None
    assert np.array_equal(other.predict_proba(X.to_numpy()), tree.predict_proba(X))
    other.feature_names_in_ = list("abcd")
    assert np.array_equal(other.predict(X.set_axis(list("abcd"), axis=1)[list("dcba")]), tree.predict(X))
