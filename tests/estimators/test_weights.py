"""What case weights and class weights mean."""

from dataclasses import replace

import numpy as np
import pytest

from c45ens import (
    BaggedC45Classifier,
    BoostedC45Classifier,
    C45Classifier,
    EnsembleClassifier,
    NoticeWarning,
    load_model,
    read_data,
    run_experiment,
    save_model,
)
from c45ens.datasets.loading import load_dataset
from c45ens.datasets.options import ReadOptions
from c45ens.ensembles import METHODS
from c45ens.experiment.splits import make_partition
from tests.samples import mixed

X, y = mixed(noise=0.15)


def fitted(method, weights=None, **parameters):
    size = METHODS[method].default_size and 4
    return EnsembleClassifier(method, n_estimators=size, **parameters).fit(X, y, weights).predict_proba(X)


@pytest.mark.parametrize(
    ("weights", "weighting", "counts"),
    [
        ([0, 1, 3], "auto", [0, 1, 3]),
        ([0, 2, 6], "auto", [0, 0.5, 1.5]),
        ([1, 1.5], "auto", [0.8, 1.2]),
        ([1, 3], "relative", [0.5, 1.5]),
        ([2, 6], "counts", [2, 6]),
    ],
)
def test_weights_are_counts_only_where_they_look_so_or_are_said_to_be(weights, weighting, counts):
    data = replace(load_dataset("iris").take(np.arange(len(weights))), weights=np.array(weights, dtype=float))
    assert data.weighted_as(weighting).training_weights().tolist() == pytest.approx(counts)


@pytest.mark.parametrize("method", METHODS)
def test_a_constant_factor_changes_nothing(method):
    rng = np.random.default_rng(list(METHODS).index(method))
    assert np.array_equal(fitted(method, np.full(len(y), 5)), fitted(method))
    weights, factor = rng.lognormal(size=len(y)) * (rng.random(len(y)) < 0.9), 10 ** rng.uniform(-9, 9)
    assert np.array_equal(fitted(method, weights * factor), fitted(method, weights))
    assert np.array_equal(
        fitted(method, class_weight={"no": 7 * factor, "yes": factor}), fitted(method, class_weight={"no": 7})
    )


def test_survey_weights_leave_boosting_and_the_bags_alone():
    weights = np.random.default_rng(0).uniform(2400, 2600, len(y))
    assert BoostedC45Classifier(5).fit(X, y, weights).n_estimators_ == 5
    assert 0 < BaggedC45Classifier(9, oob_score=True).fit(X, y, weights).oob_error_ < 0.5


def test_counts_may_be_halves():
    twice = np.tile(np.arange(len(y)), 2)
    halves = C45Classifier(weighting="counts").fit(X.iloc[twice], y.iloc[twice], 0.5)
    assert halves.export_rules() == C45Classifier().fit(X, y).export_rules()


def test_a_files_weights_have_one_meaning_in_every_fold(tmp_path):
    path = tmp_path / "w.arff"
    path.write_text("@relation w\n@attribute x real\n@attribute c {a,b}\n@data\n1,a,{2}\n2,b,{6}\n3,b,{8}\n")
    fold = np.array([1.0, 1.0, 0.0])
    counts, relative = load_dataset(path), load_dataset(path, ReadOptions(weighting="relative"))
    assert make_partition(counts, 0, 0, 3, 0, 0).training_weights(fold).tolist() == [2, 6, 0]
    assert make_partition(relative, 0, 0, 3, 0, 0).training_weights(fold).tolist() == [0.5, 1.5, 0]
    assert counts.checksum != relative.checksum
    with pytest.warns(NoticeWarning, match="weighting='counts'"):
        read_data(path)


@pytest.mark.filterwarnings("ignore::c45ens.NoticeWarning")
def test_a_column_of_equal_weights_changes_no_cell_of_ours_or_of_a_rival(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rival = {"name": "sklearn.naive_bayes.BernoulliNB", "params": {"alpha": 50}}
    config = {"method": ["boosting", rival], "ensemble_size": 4, "evaluation": {"folds": 3}}
    plain = run_experiment({**config, "domain": X.assign(left=y)}, out="plain")
    weighted = run_experiment({**config, "domain": {"data": X.assign(w=2500, left=y), "weight": "w"}})
    assert weighted.folds.equals(plain.folds)


def test_class_weights_apply_after_the_draw(tmp_path):
    plain, weighted = (
        BaggedC45Classifier(1, oob_score=True, class_weight=weight).fit(X, y)
        for weight in (None, {"yes": 10})
    )
    assert np.array_equal(np.isnan(plain.oob_decision_function_), np.isnan(weighted.oob_decision_function_))
    (no, yes), (light, heavy) = (bag.estimators_[0].tree_.distributions[0] for bag in (plain, weighted))
    assert heavy / light == pytest.approx(10 * yes / no)
    save_model(weighted, tmp_path / "m")
    assert "Class weights: " in (text := load_model(tmp_path / "m").export_text()) and "yes: 10" in text


def test_a_class_of_weight_zero_is_never_predicted():
    assert set(BaggedC45Classifier(3, class_weight={"no": 0}, oob_score=True).fit(X, y).predict(X)) == {"yes"}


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


@pytest.mark.filterwarnings("ignore:Not used:c45ens.NoticeWarning")
def test_balanced_classes_weigh_the_same():
    tree = C45Classifier(class_weight="balanced").fit(np.zeros((40, 1)), ["a"] * 30 + ["b"] * 10)
    np.testing.assert_allclose(tree.predict_proba([[0]]), [[0.5, 0.5]])
