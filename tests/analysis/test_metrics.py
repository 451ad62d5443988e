import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from c45ens.analysis.baseline import with_baseline
from c45ens.analysis.comparison import compare
from c45ens.analysis.metrics import METRICS, Answers
from c45ens.analysis.ranking import rank_methods
from c45ens.analysis.sampling import Sampling
from c45ens.common.errors import InputError
from tests.report.answered import answered, auc_within_folds, guesses, labels

GOOD, POOR = ("d", 0.0, "good"), ("d", 0.0, "poor")
COSTS = [[0, 1, 2], [5, 0, 1], [9, 3, 0]]


def reference(name, truth, proba, folds=None):
    predicted, two = proba.argmax(axis=1), proba.shape[1] == 2
    costs = np.array(COSTS)[: proba.shape[1], : proba.shape[1]]
    return {
        "error": lambda: 1 - metrics.accuracy_score(truth, predicted),
        "balanced-error": lambda: 1 - metrics.balanced_accuracy_score(truth, predicted),
        "auc": lambda: auc_within_folds(truth, proba, folds),
        "log-loss": lambda: metrics.log_loss(truth, proba),
        "brier": lambda: np.square(np.eye(proba.shape[1])[truth] - proba).sum(axis=1).mean() / (1 + two),
        "cost": lambda: (metrics.confusion_matrix(truth, predicted) * costs).sum() / len(truth),
    }[name]()


def two_methods(folder, truth, folds=5, **options):
    probas = {"poor": guesses(truth, 0.5, 1), "good": guesses(truth, 2)}
    probas["poor"][0] = np.eye(truth.max() + 1)[1]  # sure, and wrong
    return answered(folder, truth, probas, folds, **options), probas


@pytest.mark.parametrize("counts", [(150, 50), (120, 77, 3)])
def test_each_metric_is_scikit_learns_though_folds_are_unequal_and_lack_a_class(tmp_path, counts):
    truth = labels(*counts)
    folds = np.minimum(np.arange(200) % 7, 4)
    scores, probas = two_methods(tmp_path, truth, folds, costs=COSTS)
    for name in METRICS:
        score, expected = scores.by(name)[POOR], reference(name, truth, probas["poor"], folds)
        assert (score.value, score.by_split.mean()) == pytest.approx((expected, expected))
        assert 0 < score.limit < np.inf


@pytest.mark.parametrize("name", ["balanced-error", "log-loss", "brier", "cost"])
def test_limits_and_tests_are_students_on_stratified_folds(tmp_path, name):
    truth = labels(100, 60, 40)
    scores, probas = two_methods(tmp_path, truth, costs=COSTS)
    good, poor = (
        [reference(name, truth[fold::5], probas[method][fold::5]) for fold in range(5)]
        for method in ("good", "poor")
    )
    scores = scores.by(name)
    limit, by_folds = scores[GOOD].limit, stats.t.ppf(0.975, 4) * stats.sem(good)
    by_rows = stats.norm.ppf(0.975) * scores[GOOD].measured.influence.std() / np.sqrt(200)
    assert limit == pytest.approx(max(by_folds, by_rows, scores[GOOD].measured.resolution))
    assert compare(scores[GOOD], scores[POOR], "paper").p == pytest.approx(stats.ttest_rel(good, poor).pvalue)


def test_on_one_test_set_auc_has_delongs_limit_and_log_loss_the_paired_t(tmp_path):
    truth = labels(150, 50)
    scores, probas = two_methods(tmp_path, truth, 1)
    assert scores.by("auc")[GOOD].limit == 3 / 50  # it is nearly perfect
    ordered = (1 + np.sign(probas["poor"][150:, 1, None] - probas["poor"][:150, 1])) / 2
    variance = ordered.mean(axis=1).var() / 50 + ordered.mean(axis=0).var() / 150
    assert scores.by("auc")[POOR].limit == pytest.approx(stats.norm.ppf(0.975) * np.sqrt(variance))
    losses = [-np.log(proba[np.arange(200), truth].clip(2.0**-52)) for proba in probas.values()]
    scores = scores.by("log-loss")
    assert compare(scores[GOOD], scores[POOR], "paper").p == pytest.approx(stats.ttest_rel(*losses).pvalue)


@pytest.mark.parametrize("folds", [1, 5])
def test_a_higher_auc_wins_and_ranks_first(tmp_path, folds):
    scores = two_methods(tmp_path, labels(150, 50), folds)[0].by("auc")
    assert scores[GOOD].value > scores[POOR].value
    assert compare(scores[GOOD], scores[POOR], "corrected-t").outcome == 1
    assert compare(scores[GOOD], scores[GOOD]).p == 1
    assert rank_methods(scores, 0.0).methods == ["good", "poor"]
    with pytest.raises(InputError, match="counts errors"):
        compare(scores[GOOD], scores[POOR], "mcnemar")


def test_a_method_without_probabilities_is_a_gap_only_where_they_are_needed(tmp_path):
    scores, _ = two_methods(tmp_path, labels(50, 50), mute=["poor"])
    assert scores.by("brier").gaps == {POOR: "no probabilities"} and not scores.by("brier").get(*POOR)
    assert scores.by("cost")[POOR].value == pytest.approx(scores[POOR].error)


def test_a_baseline_that_was_not_run_is_scikit_learns_dummy(tmp_path):
    truth, folds = labels(52, 50, 9), np.random.default_rng(0).integers(0, 4, 111)
    baseline, others = with_baseline(two_methods(tmp_path, truth, folds)[0], "d", 0.0)
    split = PredefinedSplit(folds)
    proba = cross_val_predict(DummyClassifier(), truth[:, None], truth, cv=split, method="predict_proba")
    assert len(others) == 2
    for name in ("error", "auc", "log-loss"):
        assert baseline.by(METRICS[name]).pooled == pytest.approx(reference(name, truth, proba, folds))


@pytest.mark.parametrize("name", METRICS)
def test_a_cases_influence_is_the_slope_of_the_metric_in_its_weight(name):
    truth, rng = labels(30, 20, 10), np.random.default_rng(0)
    truth = rng.permutation(truth)
    proba, weights, split = guesses(truth, 1), rng.uniform(0.5, 3, 60), np.repeat(range(3), [10, 20, 30])

    def measure(weights):
        sampling = Sampling(weights, split, n_folds=3)
        return METRICS[name].measure(Answers(truth, proba.argmax(axis=1), proba, 3, sampling, COSTS))

    value, influence, _ = measure(weights)
    slopes = [(measure(weights + 1e-6 * step).value - value) / 1e-6 for step in np.eye(60)]
    assert slopes == pytest.approx(influence / weights.sum(), abs=1e-6)


def test_copies_and_counts_give_the_variance_and_size_of_the_cases_that_they_are():
    influence, counts = np.array([-1.0, 0.5, 2, -3]), np.array([1, 2, 3, 2])
    rows = np.repeat(range(4), counts)
    plain, spelt_out = Sampling(np.ones(4), np.zeros(4, int)), Sampling(np.ones(8), np.zeros(8, int))
    doubled = Sampling(np.ones(8), np.zeros(8, int), units=np.tile(range(4), 2), units_are_cases=True)
    counted = Sampling(counts * 1.0, np.zeros(4, int), counts_cases=True)
    assert doubled.variance(np.tile(influence, 2)) == plain.variance(influence) == 14.25 / 16
    assert counted.variance(influence) == spelt_out.variance(influence[rows])
    assert (doubled.effective_size, doubled.n_units, counted.effective_size, counted.n_units) == (4, 4, 8, 8)
    assert Sampling(counts * 1.0, np.zeros(4, int)).effective_size == 8**2 / 18
