"""The methods' mean ranks over the domains, and tests of whether they differ, after Demšar (2006)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations, permutations

import numpy as np
import pandas as pd

from c45ens.analysis.metrics import DIGITS
from c45ens.analysis.scores import Scores
from c45ens.analysis.significance import LEVEL
from c45ens.common.arrays import Floats

# Up to this many domains, not counting those on which all methods tie, p comes from a permutation test.
MAX_PERMUTED_DOMAINS = 14
# Up to this many methods that test counts every shuffle, since a sample can misjudge a p near the level.
MAX_EXACT_METHODS = 4
SHUFFLES = 19_999  # with more methods, it draws this many with a fixed seed, unless there are fewer in all


@dataclass(frozen=True)
class Rankings:
    """Every method is judged on the same domains, so no gap can flatter a mean."""

    methods: list[str]  # best mean rank first
    domains: list[str]
    losses: Floats  # domains x methods
    unranked: list[str]  # methods with no score on any domain

    @cached_property
    def mean_ranks(self) -> Floats:
        return mean_ranks(self.losses)

    @property
    def testable(self) -> bool:
        return len(self.domains) > 1 and len(self.methods) > 1

    @property
    def fewest_domains(self) -> int:
        """How many it takes to tell a pair apart. With n, Wilcoxon's p is at least 2 / 2^n, before Holm."""
        return math.ceil(math.log2(2 * math.comb(len(self.methods), 2) / LEVEL))

    @cached_property
    def friedman_p(self) -> float:
        return friedman(self.losses)

    @cached_property
    def pair_p(self) -> dict[tuple[int, int], float]:
        """Wilcoxon's p after Holm's adjustment, by the places of the better and the worse method."""
        pairs = list(combinations(range(len(self.methods)), 2))
        raw = [wilcoxon(self.losses[:, better] - self.losses[:, worse]) for better, worse in pairs]
        return dict(zip(pairs, holm(np.array(raw)).tolist(), strict=True))

    def differ(self, one: int, other: int) -> bool:
        """A pair is told apart only if Friedman's test finds some difference."""
        return self.friedman_p < LEVEL and self.pair_p[min(one, other), max(one, other)] <= LEVEL

    @property
    def groups(self) -> list[list[int]]:
        """Sets of places of which no two differ. Every pair that does not differ is in one."""
        places = range(len(self.methods))
        groups: list[list[int]] = []
        for first, last in sorted(combinations(places, 2), key=lambda pair: pair[0] - pair[1]):
            if self.differ(first, last) or any(first in group and last in group for group in groups):
                continue
            group = [first, last]
            for place in (*places[first:], *places[:first][::-1]):  # those between them come first
                if place not in group and not any(self.differ(place, member) for member in group):
                    group.append(place)
            groups.append(sorted(group))
        return sorted(groups)


def rank_methods(scores: Scores, noise: float, among: Sequence[str] = ()) -> Rankings:
    """Of the methods that a user names in `among`; by default, of all."""
    named = scores.find_methods(among)
    contenders = [method for method in scores.methods(noise) if method in named]
    planned = scores.domains(noise)
    methods = [method for method in contenders if scores.complete(planned, noise, [method])]
    if not methods or not (domains := scores.complete(planned, noise, methods)):
        return Rankings([], [], np.empty((0, 0)), contenders)
    losses = np.array([[scores[domain, noise, method].loss for method in methods] for domain in domains])
    order = np.argsort(mean_ranks(losses), kind="stable").tolist()
    unranked = [method for method in contenders if method not in methods]
    return Rankings([methods[at] for at in order], domains, losses[:, order], unranked)


def _ranks(losses: Floats) -> Floats:
    """Within each row. The lowest loss has rank 1, and ties share their mean."""
    return pd.DataFrame(losses.round(DIGITS)).rank(axis=1).to_numpy()


def mean_ranks(losses: Floats) -> Floats:
    """Of the columns of domains x methods."""
    return np.asarray(_ranks(losses).mean(axis=0))


def friedman(losses: Floats) -> float:
    """The p of Friedman's test on domains x methods."""
    from scipy import stats  # slow to import, and most tables test no ranks

    ranks = _ranks(losses)
    ranks = ranks[np.ptp(ranks, axis=1) > 0]
    if len(ranks) < 2:
        return 1.0
    if ranks.shape[1] == 2:  # then it is the sign test
        return float(stats.binomtest(int(np.sum(ranks[:, 0] == 1)), len(ranks)).pvalue)
    if len(ranks) <= MAX_PERMUTED_DOMAINS:
        return _by_shuffling(ranks)
    return float(stats.friedmanchisquare(*ranks.T).pvalue)


def wilcoxon(differences: Floats) -> float:
    """The p of the signed-rank test, which leaves zeros out."""
    from scipy import stats

    rounded = differences.round(DIGITS)
    kept = rounded[rounded != 0]
    if len(kept) < 2:
        return 1.0
    if len(kept) > MAX_PERMUTED_DOMAINS:
        return float(stats.wilcoxon(kept).pvalue)
    # With ties `stats.wilcoxon` enumerates the signs too, but ranks anew for each, which takes seconds.
    return _by_shuffling(stats.rankdata(np.abs(kept))[:, None] * np.column_stack([kept > 0, kept < 0]))


def _by_shuffling(ranks: Floats) -> float:
    """The p of a permutation test: how often shuffling each row makes the columns' totals this unequal."""
    # Sorted, so that the order of the domains and methods cannot move a p that is drawn.
    rows = tuple(sorted(map(tuple, np.sort(ranks).tolist())))
    observed = np.square(ranks.sum(axis=0)).sum()
    if ranks.shape[1] <= MAX_EXACT_METHODS:
        squares, counts = _every_shuffle(rows)
        return float(counts[squares >= observed].sum() / counts.sum())
    from scipy import stats

    null = stats.permutation_test(
        np.transpose(rows),
        lambda *columns, axis: sum(column.sum(axis=axis) ** 2 for column in columns),
        permutation_type="samples",
        n_resamples=SHUFFLES,
        batch=2000,
        rng=0,
    ).null_distribution
    # A sample must count the observed order too. The number of all shuffles is even, so it is not SHUFFLES.
    drawn = len(null) == SHUFFLES
    return float((np.count_nonzero(null >= observed) + drawn) / (len(null) + drawn))


@lru_cache(maxsize=128)
def _every_shuffle(rows: tuple[tuple[float, ...], ...]) -> tuple[Floats, Floats]:
    """Each set of totals that can arise, as the sum of its squares, and in how many ways."""
    width = len(rows[0])
    totals, counts = np.zeros((1, width)), np.ones(1)
    for row in rows:
        orders = np.array(list(permutations(row)))
        totals = np.sort((totals[:, None] + orders).reshape(-1, width))
        # Equal sets are merged by a key that has a total as each digit. Totals are halves, and below 500.
        keys = totals @ 1000.0 ** np.arange(width)
        _, first, which = np.unique(keys, return_index=True, return_inverse=True)
        totals, counts = totals[first], np.bincount(which, counts.repeat(len(orders))).astype(float)
    return np.square(totals).sum(axis=1), counts


def holm(p: Floats) -> Floats:
    """Holm's adjusted p-values: reject those at or below the level."""
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)
