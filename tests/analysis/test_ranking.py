from itertools import product

import numpy as np
import pytest
from scipy import stats

from c45ens.analysis import ranking


def test_friedman_on_demsars_example():
    p = ranking.friedman(np.array([44, 28, 40.5, 27.5]) / 14, 14)
    assert stats.f.isf(p, 3, 39) == pytest.approx(3.69, abs=0.005)


def test_friedman_agrees_with_scipys_chi_square():
    errors = np.random.default_rng(0).random((12, 4))
    chi_square = stats.friedmanchisquare(*errors.T).statistic
    expected = stats.f.sf(11 * chi_square / (36 - chi_square), 3, 33)
    assert ranking.friedman(ranking.mean_ranks(errors), 12) == pytest.approx(expected)


def test_ties_share_their_rank_whatever_the_rounding():
    errors = np.array([[0.1 + 0.2, 0.3, 0.1], [0.1, 0.2, 0.3]])
    assert ranking.mean_ranks(errors).tolist() == [1.75, 2.25, 2]


@pytest.mark.parametrize("n", [2, 5, 9])
def test_wilcoxon_is_the_share_of_sign_patterns_that_are_as_lopsided(n):
    differences = np.random.default_rng(n).normal(0.5, 1, n)
    sizes = np.abs(differences).argsort().argsort() + 1
    sums = np.abs(np.array(list(product([-1, 1], repeat=n))) @ sizes)
    assert ranking.wilcoxon(differences) == pytest.approx(np.mean(sums >= abs(np.sign(differences) @ sizes)))


def test_wilcoxon_is_normal_on_many_domains():
    differences = np.arange(1, 31) * np.repeat([-1, 1], 15)  # the smaller rank sum is 120
    z = (120 - 30 * 31 / 4) / (30 * 31 * 61 / 24) ** 0.5
    assert ranking.wilcoxon(differences) == pytest.approx(2 * stats.norm.cdf(z))


@pytest.mark.filterwarnings("error")
def test_wilcoxon_splits_zeros_and_drops_an_odd_one():
    # The zeros share ranks 1 and 2, so the smaller sum is 1.5: 3 of the 32 sign patterns reach 2 or less.
    assert ranking.wilcoxon(np.array([0, 0, 1, 2, 3.0])) == pytest.approx(6 / 32)
    assert ranking.wilcoxon(np.array([0, 0, 0, 1, 2, 3.0])) == pytest.approx(6 / 32)
    assert [ranking.wilcoxon(np.zeros(n)) for n in (2, 3, 31)] == [1, 1, 1]
    assert ranking.wilcoxon(np.array([0, 0.1])) == 1


def test_holm():
    assert ranking.holm(np.array([0.607, 0.016, 0.019])) == pytest.approx([0.607, 0.048, 0.048])
    assert (ranking.holm(np.array([0.02, 0.021, 0.022])) > 0.05).all()


def standings(errors):
    return ranking.Standings(list(range(errors.shape[1])), list(range(len(errors))), errors, [])


def test_methods_that_cannot_be_told_apart_form_groups():
    errors = np.random.default_rng(0).normal([0.3, 0.1, 0.2, 0.1, 0.3], 0.01, (15, 5))
    assert standings(errors[:, [1, 3, 2, 0, 4]]).groups == [range(2), range(3, 5)]
    assert standings(np.ones((4, 3))).groups == [range(3)]


def test_the_same_order_on_every_domain():
    assert standings(np.tile([0.1, 0.2, 0.3], (7, 1))).friedman_p == 0
