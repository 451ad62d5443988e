import numpy as np
import pytest
from scipy import stats

from c45ens.analysis import ranking
from c45ens.common.errors import InputError


def test_friedman_worked_values():
    result = ranking.friedman(np.array([44, 28, 40.5, 27.5]) / 14, 14)
    assert (result.chi_square, result.f) == pytest.approx((9.28, 3.69), abs=0.005)
    assert result.p == pytest.approx(stats.f.sf(result.f, 3, 39))


def test_friedman_agrees_with_scipy():
    errors = np.random.default_rng(0).random((12, 4))
    expected = stats.friedmanchisquare(*errors.T).statistic
    assert ranking.rank_methods(errors).friedman.chi_square == pytest.approx(expected)


def test_ranks_agree_with_scipy_and_ignore_rounding():
    values = np.random.default_rng(0).integers(0, 4, (6, 5)) / 10
    assert (ranking.ranks(values) == stats.rankdata(values, axis=1)).all()
    assert ranking.ranks(np.array([0.1 + 0.2, 0.3])).tolist() == [1.5, 1.5]


@pytest.mark.parametrize(("n", "method"), [(5, "exact"), (25, "exact"), (26, "approx"), (33, "approx")])
def test_wilcoxon_agrees_with_scipy(n, method):
    differences = np.random.default_rng(n).normal(0.3, 1, n)
    assert ranking.wilcoxon(differences) == pytest.approx(stats.wilcoxon(differences, method=method).pvalue)
    assert ranking.wilcoxon(-differences) == ranking.wilcoxon(differences)


def test_wilcoxon_splits_zeros_and_drops_an_odd_one():
    differences = np.array([0, 0, 1, 2, 3, -4, 5, 6, 7.0])
    expected = stats.wilcoxon(differences, zero_method="zsplit", method="exact").pvalue
    assert ranking.wilcoxon(differences) == pytest.approx(expected)
    assert ranking.wilcoxon(np.append(differences, 0)) == pytest.approx(expected)
    assert [ranking.wilcoxon(np.zeros(n)) for n in (1, 4, 31)] == [1, 1, 1]


def test_holm():
    assert ranking.holm(np.array([0.607, 0.016, 0.019])) == pytest.approx([0.607, 0.048, 0.048])
    assert (ranking.holm(np.array([0.02, 0.021, 0.022])) > 0.05).all()


def test_methods_that_cannot_be_told_apart_form_groups():
    errors = np.random.default_rng(0).normal([0.3, 0.1, 0.2, 0.1, 0.3], 0.01, (15, 5))
    assert [sorted(group) for group in ranking.rank_methods(errors).groups] == [[1, 3], [0, 4]]
    assert ranking.rank_methods(np.ones((4, 3))).groups == [[0, 1, 2]]


def test_the_same_order_on_every_domain():
    assert ranking.rank_methods(np.tile([0.1, 0.2, 0.3], (7, 1))).friedman.p == 0


def test_one_domain_is_refused():
    with pytest.raises(InputError, match="at least two domains"):
        ranking.rank_methods(np.ones((1, 3)))
