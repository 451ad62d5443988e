import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import balanced_accuracy_score

from c45ens.analysis.comparison import compare, count_all_wins, scaled_difference, surviving_wins, win_frame
from c45ens.analysis.diversity import mean_curve, staged_error
from c45ens.analysis.ranking import rank_methods
from c45ens.analysis.scores import error_frame
from c45ens.common.errors import InputError
from tests.report.invented import TRUTH, invent, wrong_on_last

KEY = ("d", 0.0, "bagging")


def test_error_and_limit_are_students_over_the_folds(tmp_path):
    rates = np.array([10, 14, 9, 21, 12]) / 100
    score = invent(tmp_path, {KEY: [10, 14, 9, 21, 12]})[KEY]
    interval = stats.t.interval(0.95, 4, rates.mean(), stats.sem(rates))
    assert (score.error - score.limit, score.error + score.limit) == pytest.approx(interval)


def test_one_test_set_gets_the_binomial_limit_however_often_it_is_repeated(tmp_path):
    score = invent(tmp_path, {KEY: [10, 10, 10]}, repeats=3)[KEY]
    assert score.limit == pytest.approx(1.96 * 0.03, abs=1e-5)


@pytest.mark.parametrize(
    ("errors", "pruning", "chosen", "error"),
    [
        ([(10, 5), (10, 20)], "best-on-test", "pruned", 0.10),  # by the mean, never fold by fold
        ([(10, 5), (10, 11)], "best-on-test", "unpruned", 0.08),
        ([(10, 20), (20, 10)], "best-on-test", "unpruned", 0.15),
        ([(10, 5), (10, 5)], "pruned", "pruned", 0.10),
        ([(5, 10), (5, 10)], "unpruned", "unpruned", 0.10),
        ([(30, 5, "pruned"), (1, 10, "unpruned")], "inner-cv", "mixed", 0.20),
    ],
)
def test_pruning_follows_the_policy(tmp_path, errors, pruning, chosen, error):
    score = invent(tmp_path, {KEY: errors}, pruning=pruning)[KEY]
    assert (score.pruning, score.error) == (chosen, pytest.approx(error))
    assert score.answers().wrong.mean() == pytest.approx(error)
    cells = score.results.cells(score.results.design.cells(score.series))
    assert staged_error(score, cells)[1][-1] == pytest.approx(error)


def test_balanced_error_agrees_with_scikit_learn(tmp_path):
    score = invent(tmp_path, {KEY: [4, 30]}).by("balanced-error")[KEY]
    predicted = np.concatenate([wrong_on_last(4), wrong_on_last(30)])
    assert score.value == pytest.approx(1 - balanced_accuracy_score(np.tile(TRUTH, 2), predicted))
    assert score.limit == pytest.approx(stats.t.ppf(0.975, 1) * stats.sem([4 / 20 / 2, (1 + 10 / 80) / 2]))


def test_a_failed_fold_is_a_gap_and_enters_no_mean(tmp_path):
    scores = invent(
        tmp_path,
        {
            ("hard", 0.0, "a"): [40, 42, 44],
            ("hard", 0.0, "b"): [1, None, 2],
            ("hard", 0.0, "c"): [None] * 3,
            ("easy", 0.0, "a"): [1, 2, 3],
            ("easy", 0.0, "b"): [11, 13, 13],
            ("easy", 0.0, "c"): [None] * 3,
        },
    )
    assert scores.get("hard", 0.0, "b") is None
    found = rank_methods(scores, 0.0)
    assert (found.methods, found.domains, found.unranked) == (["a", "b"], ["easy"], ["c"])
    won = count_all_wins(scores, scores.domains(), 0.0)["a", "b"]
    assert (won.counts, won.gaps) == ((1, 0, 0), ["hard"])
    assert error_frame(scores, 0.0)["error"].isna().tolist() == [False, True, True, False, False, True]


def test_wins_follow_the_paired_t_test_and_some_do_not_survive_the_correction(tmp_path):
    base = np.arange(10, 20)
    gains = {
        "firm": [5, 6] * 5,
        "weak": [0, 4, -1, 3, 0, 4, 0, 3, 0, 3],
        "same": [0] * 10,
        "lost": [-5, -6] * 5,
    }
    errors = {}
    for domain, gain in gains.items():
        errors[domain, 0.0, "a"], errors[domain, 0.0, "b"] = base.tolist(), (base + gain).tolist()
    scores = invent(tmp_path, errors)
    p = compare(scores["weak", 0.0, "a"], scores["weak", 0.0, "b"]).p
    assert p == pytest.approx(stats.ttest_rel(base, base + gains["weak"]).pvalue)
    won = count_all_wins(scores, scores.domains(), 0.0)["a", "b"]
    assert (won.wins, won.losses, won.ties) == (["firm", "weak"], ["lost"], ["same"])
    assert surviving_wins(scores, 0.0, "a", "b", won.wins) == 1
    frame = win_frame({0.0: count_all_wins(scores, scores.domains(), 0.0)})
    assert frame.to_numpy().tolist() == [[0, "a", "b", 2, 1, 1], [0, "b", "a", 1, 2, 1]]


def test_a_train_test_domain_is_compared_case_by_case(tmp_path):
    scores = invent(tmp_path, {("d", 0.0, "a"): [10], ("d", 0.0, "b"): [20]})
    limit = 1.96 * np.sqrt(10 - 1) / 100 + 0.01
    found = compare(scores["d", 0.0, "a"], scores["d", 0.0, "b"])
    assert found.interval == pytest.approx((-0.1 - limit, -0.1 + limit), abs=1e-5)


def test_reductions_of_38_and_15_percent_are_a_difference_of_minus_023(tmp_path):
    scores = invent(tmp_path, {("d", 0.0, "a"): [30, 32], ("d", 0.0, "b"): [42, 43]})
    point = scaled_difference(scores["d", 0.0, "a"], scores["d", 0.0, "b"], scale=0.5)
    assert point.value == pytest.approx(-0.23)
    assert (point.low, point.high) == pytest.approx((-0.23 - 0.12706, -0.23 + 0.12706), abs=1e-4)


def test_a_curve_that_stopped_early_keeps_its_last_error():
    stages, errors = mean_curve(
        [np.array([1]), np.array([1, 2, 3])], [np.array([0.2]), np.array([0.4, 0.2, 0])]
    )
    assert (stages.tolist(), errors.tolist()) == ([1, 2, 3], pytest.approx([0.3, 0.2, 0.1]))


def test_names_and_rates_are_found_as_typed_or_refused_with_the_choices(tmp_path):
    scores = invent(tmp_path, {("Sonar", 0.07, "c45"): [1, 2]})
    assert (
        *scores.find_domains(["sonar", "SONAR"]),
        scores.find_noise(7 / 100),
        scores.find_noise(None),
    ) == (
        "Sonar",
        0.07,
        0.07,
    )
    with pytest.raises(InputError, match="Did you mean 'Sonar'"):
        scores.find_domains(["sonnar"])
    with pytest.raises(InputError, match=r"Choose from: 0\.07"):
        scores.find_noise(0.2)
