"""The methods' mean ranks over the domains, and tests of whether they differ, after Demšar (2006)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import special

from c45ens.analysis.metrics import DIGITS
from c45ens.analysis.scores import Scores
from c45ens.analysis.significance import LEVEL
from c45ens.common.arrays import Floats

EXACT_WILCOXON_UP_TO = 25


@dataclass(frozen=True)
class Standings:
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

    @cached_property
    def friedman_p(self) -> float:
        return friedman(self.mean_ranks, len(self.domains))

    @cached_property
    def pair_p(self) -> dict[tuple[int, int], float]:
        """Wilcoxon's p after Holm's adjustment, by the places of the better and the worse method."""
        pairs = list(combinations(range(len(self.methods)), 2))
        raw = [wilcoxon(self.losses[:, better] - self.losses[:, worse]) for better, worse in pairs]
        return dict(zip(pairs, holm(np.array(raw)).tolist(), strict=True))

    def differ(self, better: int, worse: int) -> bool:
        """A pair is told apart only if Friedman's test finds some difference."""
        return self.friedman_p < LEVEL and self.pair_p[better, worse] <= LEVEL

    @property
    def groups(self) -> list[range]:
        """The longest runs of places of which no two differ."""
        groups, end = [], 0
        for start in range(len(self.methods)):
            covered = end = max(end, start + 1)
            while end < len(self.methods) and not any(self.differ(one, end) for one in range(start, end)):
                end += 1
            if end > covered:
                groups.append(range(start, end))
        return groups


def standings(scores: Scores, noise: float, among: Sequence[str] = ()) -> Standings:
    """Of the methods that a user names in `among`; by default, of all."""
    named = scores.find_methods(among)
    entrants = [method for method in scores.methods(noise) if method in named]
    planned = scores.domains(noise)
    methods = [method for method in entrants if scores.complete(planned, noise, [method])]
    if not methods or not (domains := scores.complete(planned, noise, methods)):
        return Standings([], [], np.empty((0, 0)), entrants)
    losses = np.array([[scores[domain, noise, method].loss for method in methods] for domain in domains])
    order = np.argsort(mean_ranks(losses), kind="stable").tolist()
    unranked = [method for method in entrants if method not in methods]
    return Standings([methods[at] for at in order], domains, losses[:, order], unranked)


def mean_ranks(losses: Floats) -> Floats:
    """Of the columns of domains x methods. The lowest loss has rank 1, and ties share their mean."""
    return pd.DataFrame(losses.round(DIGITS)).rank(axis=1).mean().to_numpy()


def friedman(ranks: Floats, n_domains: int) -> float:
    """The p of Friedman's test on mean ranks, in Iman and Davenport's F form, which SciPy lacks."""
    k = len(ranks)
    chi_square = 12 * n_domains / (k * (k + 1)) * max(float(ranks @ ranks) - k * (k + 1) ** 2 / 4, 0)
    if math.isclose(chi_square, n_domains * (k - 1)):  # every domain gives the same order
        return 0.0
    f = (n_domains - 1) * chi_square / (n_domains * (k - 1) - chi_square)
    return float(special.fdtrc(k - 1, (k - 1) * (n_domains - 1), f))


def wilcoxon(differences: Floats) -> float:
    """The signed-rank test's p. Zeros count half for each side; an odd one is dropped."""
    from scipy import stats  # slow to import, and most tables test no ranks

    rounded = differences.round(DIGITS)
    zeros = np.flatnonzero(rounded == 0)
    kept = np.delete(rounded, zeros[: len(zeros) % 2])
    method = "exact" if len(kept) <= EXACT_WILCOXON_UP_TO else "asymptotic"
    return float(stats.wilcoxon(kept, zero_method="zsplit", method=method).pvalue)


def holm(p: Floats) -> Floats:
    """Holm's adjusted p-values: reject those at or below the level."""
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)
