import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from c45ens.analysis import significance as sig
from c45ens.common.errors import InputError


def draw(shape, seed=0):
    return np.random.default_rng(seed).normal(0.01, 0.02, shape)


def paired(repeats, folds, *, swap=False, discordant=(10, 20)):
    first, second = np.random.default_rng(1).integers(0, 15, (2, repeats, folds))
    if swap:
        first, second, discordant = second, first, discordant[::-1]
    many_cases = sig.ByCases(variance=0, n_units=10**6, resolution=1e-9)  # so that only the folds decide
    ratio = 1 / max(folds - 1, 1)
    return sig.Paired((first - second) / 50, ratio, lambda: many_cases, lambda: (*discordant, 50))


def width(result):
    return result.interval[1] - result.interval[0]


def test_cv_t_agrees_with_scipy():
    differences = draw(10)
    result, expected = sig.cv_t(differences), stats.ttest_1samp(differences, 0)
    assert result.p == pytest.approx(expected.pvalue)
    assert result.interval == pytest.approx(tuple(expected.confidence_interval()))
    assert width(result) / 2 == pytest.approx(2.262 * differences.std(ddof=1) / math.sqrt(10), rel=1e-3)


def test_repeating_the_same_folds_is_no_more_evidence():
    differences = draw(10)
    assert sig.cv_t(np.tile(differences, (5, 1))).p == pytest.approx(sig.cv_t(differences).p)


def test_the_correction_widens_one_ten_fold_run_by_a_known_factor():
    pair = paired(1, 10)
    ratio = width(sig.TESTS["corrected-t"].run(pair)) / width(sig.TESTS["paper"].run(pair))
    assert ratio == pytest.approx(math.sqrt(19 / 9))


def test_corrected_t_pools_all_repeats():
    differences = draw((3, 10))
    t = differences.mean() / math.sqrt((1 / 30 + 1 / 9) * differences.var(ddof=1))
    assert sig.corrected_t(differences, 1 / 9).p == pytest.approx(2 * stats.t.sf(abs(t), 29))


def test_paired_binomial_worked_value():
    assert sig.paired_binomial(10, 20, 50).interval == pytest.approx((-0.4274, 0.0274), abs=5e-5)


def test_paired_binomial_is_significant_exactly_when_its_interval_excludes_zero():
    for first in range(21):
        for second in range(21 - first):
            result = sig.paired_binomial(first, second, 20)
            low, high = result.interval
            assert -1 <= low <= high <= 1
            assert result.outcome == (high < 0) - (low > 0)


@pytest.mark.parametrize("name", ["paper", "corrected-t"])
def test_a_test_set_takes_the_paired_binomial_however_often_it_is_repeated(name):
    expected = sig.paired_binomial(10, 20, 50)
    assert sig.TESTS[name].run(paired(1, 1)) == expected
    assert sig.TESTS[name].run(paired(3, 1)) == expected


def test_under_groups_or_an_order_the_corrected_test_counts_no_repeat():
    once = paired(1, 5)
    often = replace(once, differences=np.tile(once.differences, (10, 1)))
    p = [
        sig.TESTS["corrected-t"].run(pair).p
        for pair in (once, often, replace(often, has_dependent_folds=True))
    ]
    assert p[1] < p[0] == pytest.approx(p[2])


@pytest.mark.parametrize(("variance", "resolution", "limit"), [(0.01**2, 0.001, 0.0196), (0, 0.03, 0.03)])
def test_folds_that_agree_are_no_surer_than_the_cases(variance, resolution, limit):
    pair = sig.Paired(np.full((1, 5), -0.015), 0.25, lambda: sig.ByCases(variance, 10**6, resolution))
    found = sig.TESTS["corrected-t"].run(pair)
    assert (found.outcome, found.limit) == (0, pytest.approx(limit, abs=1e-5))


def test_mcnemar():
    assert sig.mcnemar(10, 20, 50).p == pytest.approx(stats.chi2.sf(2.7, 1))
    assert sig.mcnemar(10, 20, 50).p == pytest.approx(0.100, abs=5e-4)
    assert sig.mcnemar(0, 0, 50).p == 1
    for first, second in [(0, 6), (3, 3), (7, 17), (1, 0)]:
        assert sig.mcnemar(first, second, 50).p == pytest.approx(
            stats.binomtest(first, first + second).pvalue
        )


def test_five_by_two_worked_values():
    # Each halving's variance is 0.0002, and the squares sum to 0.0138.
    differences = np.array([[0.06, 0.04], [0.02, 0.04], [0.0, 0.02], [0.04, 0.06], [0.03, 0.01]])
    assert sig.five_by_two_t(differences).p == pytest.approx(2 * stats.t.sf(0.06 / math.sqrt(0.0002), 5))
    assert sig.five_by_two_f(differences).p == pytest.approx(stats.f.sf(0.0138 / 0.002, 10, 5))
    assert sig.five_by_two_f(differences[::-1]).p == pytest.approx(sig.five_by_two_f(differences).p)
    assert sig.five_by_two_t(differences[::-1]).p != pytest.approx(sig.five_by_two_t(differences).p)


@pytest.mark.parametrize("name", sig.TESTS)
def test_swapping_the_methods_changes_only_the_sign(name):
    design = (5, 2) if name.startswith("5x2") else (1, 10)
    one, other = (sig.TESTS[name].run(paired(*design, swap=swap)) for swap in (False, True))
    assert one.p == pytest.approx(other.p)
    assert one.difference == pytest.approx(-other.difference)


@pytest.mark.parametrize(
    "test", [sig.cv_t, lambda d: sig.corrected_t(d, 1), sig.five_by_two_t, sig.five_by_two_f]
)
def test_zero_variance(test):
    same, apart = test(np.zeros((5, 2))), test(np.full((5, 2), -0.1))
    assert (same.p, same.outcome, same.zero_variance) == (1, 0, False)
    assert (apart.p, apart.outcome, apart.zero_variance) == (0, 1, True)


@pytest.mark.parametrize(
    ("name", "design", "reason"),
    [
        ("5x2cv-t", (1, 10), "has 1 of 10"),
        ("5x2cv-f", (2, 5), "has 2 of 5"),
        ("5x2cv-f", (5, 1), "test set of its own"),
        ("mcnemar", (3, 10), "3 repeats"),
    ],
)
def test_a_test_that_does_not_fit_is_refused(name, design, reason):
    with pytest.raises(InputError, match=reason):
        sig.TESTS[name].run(paired(*design))


def test_a_misspelt_test_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'mcnemar'"):
        sig.find_test("McNemar")
