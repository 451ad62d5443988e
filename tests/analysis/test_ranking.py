from itertools import combinations, permutations, product

import numpy as np
import pytest
from scipy import stats

from c45ens.analysis import ranking


@pytest.mark.parametrize(
    ("n", "k", "p"), [(2, 2, 0.5), (7, 2, 1 / 64), (2, 3, 1 / 6), (9, 4, 24**-8), (2, 5, 1 / 120)]
)
def test_friedman_on_one_order_in_every_domain(n, k, p):
    assert ranking.friedman(np.tile(np.arange(k) / 10, (n, 1))) == pytest.approx(p, abs=0, rel=1e-9)


def test_friedman_with_ties_is_the_share_of_shuffles_that_are_as_uneven():
    ranks = np.array([[1, 2, 3], [1.5, 1.5, 3], [1, 2.5, 2.5], [2, 1, 3]])
    totals = np.array(list(product(*map(permutations, ranks)))).sum(axis=1)
    assert ranking.friedman(ranks) == pytest.approx(np.mean(totals.var(1) >= ranks.sum(0).var() - 1e-9))


@pytest.mark.parametrize(("n", "k"), [(12, 4), (12, 6), (30, 4)])
def test_friedman_nears_scipys_chi_square_in_any_order(n, k):
    errors = np.random.default_rng(0).integers(5, size=(n, k)) + np.arange(k) % 2.0
    p = ranking.friedman(errors)
    assert p == pytest.approx(stats.friedmanchisquare(*errors.T).pvalue, abs=0.02)
    assert ranking.friedman(errors[::-1, ::-1]) == pytest.approx(p)


def test_ties_share_their_rank_whatever_the_rounding():
    errors = np.array([[0.1 + 0.2, 0.3, 0.1], [0.1, 0.2, 0.3]])
    assert ranking.mean_ranks(errors).tolist() == [1.75, 2.25, 2]


@pytest.mark.parametrize("n", [2, 5, 9])
def test_wilcoxon_is_the_share_of_sign_patterns_that_are_as_lopsided(n):
    differences = np.random.default_rng(n).normal(0.5, 1, n)
    sizes = np.abs(differences).argsort().argsort() + 1
    sums = np.abs(np.array(list(product([-1, 1], repeat=n))) @ sizes)
    assert ranking.wilcoxon(differences) == pytest.approx(np.mean(sums >= abs(np.sign(differences) @ sizes)))


@pytest.mark.parametrize("n", [6, 30])
def test_wilcoxon_with_ties_agrees_with_scipy(n):
    differences = np.random.default_rng(1).integers(-2, 5, n).astype(float)
    assert ranking.wilcoxon(differences) == pytest.approx(stats.wilcoxon(differences).pvalue)


@pytest.mark.filterwarnings("error")
def test_zeros_are_no_evidence_for_wilcoxon():
    assert ranking.wilcoxon(np.array([0, 0, 0, 0, 0, 1, 2, 3, 4, 5.0])) == 0.0625
    assert ranking.wilcoxon(np.repeat([0, 1.0], [25, 5])) == 0.0625
    assert [ranking.wilcoxon(np.zeros(n)) for n in (2, 3, 31)] == [1, 1, 1]
    assert ranking.wilcoxon(np.array([0, 0.1])) == 1


def test_holm():
    assert ranking.holm(np.array([0.607, 0.016, 0.019])) == pytest.approx([0.607, 0.048, 0.048])
    assert (ranking.holm(np.array([0.02, 0.021, 0.022])) > 0.05).all()


def rankings_of(errors):
    return ranking.Rankings(list(range(errors.shape[1])), list(range(len(errors))), errors, [])


def test_methods_that_cannot_be_told_apart_form_groups():
    errors = np.random.default_rng(0).normal([0.3, 0.1, 0.2, 0.1, 0.3], 0.01, (15, 5))
    assert rankings_of(errors[:, [1, 3, 2, 0, 4]]).groups == [[0, 1], [3, 4]]
    assert rankings_of(np.ones((4, 3))).groups == [[0, 1, 2]]


def test_groups_join_just_the_pairs_that_do_not_differ():
    pairs = list(combinations(range(5), 2))
    for ps in product([0, 1], repeat=len(pairs)):
        found = rankings_of(np.ones((2, 5)))
        vars(found).update(friedman_p=0, pair_p=dict(zip(pairs, ps, strict=True)))
        joined = {pair for group in found.groups for pair in combinations(group, 2)}
        assert joined == {pair for pair in pairs if found.pair_p[pair]}
