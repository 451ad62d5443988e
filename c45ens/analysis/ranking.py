"""Tests of whether methods differ across domains, after Demšar (2006)."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import special

from c45ens.analysis.significance import LEVEL
from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError

EXACT_WILCOXON_UP_TO = 25
DIGITS = 12  # error rates that differ only by rounding are tied


@dataclass(frozen=True)
class Friedman:
    chi_square: float
    f: float  # Iman and Davenport's form, from which p comes
    p: float


@dataclass(frozen=True)
class Ranking:
    """Methods are in the order of the error matrix's columns."""

    mean_ranks: Floats  # 1 is best
    friedman: Friedman
    p: Floats  # methods x methods: Wilcoxon's p after Holm's adjustment

    def differ(self, first: int, second: int) -> bool:
        """A pair is told apart only if Friedman's test finds some difference."""
        return self.friedman.p < LEVEL and bool(self.p[first, second] <= LEVEL)

    @property
    def groups(self) -> list[list[int]]:
        """The longest runs of methods, in rank order, of which no two differ."""
        order = np.argsort(self.mean_ranks, kind="stable").tolist()
        groups, end = [], 0
        for start in range(len(order)):
            covered = end = max(end, start + 1)
            while end < len(order) and not any(self.differ(one, order[end]) for one in order[start:end]):
                end += 1
            if end > covered:
                groups.append(order[start:end])
        return groups


def rank_methods(errors: Floats) -> Ranking:
    """Friedman's test and Wilcoxon-Holm on a matrix of domains x methods."""
    n_domains, n_methods = errors.shape
    if n_domains < 2 or n_methods < 2:
        raise InputError(
            "Ranking needs at least two methods with results on at least two domains; "
            f"there are {n_methods} on {n_domains}."
        )
    mean_ranks = ranks(errors).mean(axis=0)
    pairs = list(combinations(range(n_methods), 2))
    adjusted = holm(np.array([wilcoxon(errors[:, one] - errors[:, other]) for one, other in pairs]))
    p = np.ones((n_methods, n_methods))
    for (one, other), value in zip(pairs, adjusted, strict=True):
        p[one, other] = p[other, one] = value
    return Ranking(mean_ranks, friedman(mean_ranks, n_domains), p)


def ranks(values: Floats) -> Floats:
    """Ranks from 1 along the last axis, with ties sharing their mean."""
    # scipy.stats.rankdata would add a second of imports to every table that ranks.
    rounded = np.round(values, DIGITS)
    own, others = rounded[..., :, None], rounded[..., None, :]
    return np.asarray((others < own).sum(axis=-1) + ((others == own).sum(axis=-1) + 1) / 2)


def friedman(mean_ranks: Floats, n_domains: int) -> Friedman:
    k = len(mean_ranks)
    chi_square = (
        12 * n_domains / (k * (k + 1)) * max(float(mean_ranks @ mean_ranks) - k * (k + 1) ** 2 / 4, 0)
    )
    if math.isclose(chi_square, n_domains * (k - 1)):  # every domain gives the same order
        return Friedman(chi_square, math.inf, 0.0)
    f = (n_domains - 1) * chi_square / (n_domains * (k - 1) - chi_square)
    return Friedman(chi_square, f, float(special.fdtrc(k - 1, (k - 1) * (n_domains - 1), f)))


def wilcoxon(differences: Floats) -> float:
    """The signed-rank test's p. Zeros count half for each side; an odd one is dropped."""
    signs = np.sign(np.round(differences, DIGITS))
    zeros = np.flatnonzero(signs == 0)
    odd = zeros[: len(zeros) % 2]
    signs, sizes = np.delete(signs, odd), ranks(np.abs(np.delete(differences, odd)))
    n = len(signs)
    smaller = (sizes.sum() - abs(sizes @ signs)) / 2
    if n > EXACT_WILCOXON_UP_TO:
        z = (smaller - n * (n + 1) / 4) / math.sqrt(n * (n + 1) * (2 * n + 1) / 24)
        return 2 * float(special.ndtr(z))
    # The chance of each rank sum, when every rank's sign is a coin toss.
    chances = np.zeros(n * (n + 1) // 2 + 1)
    chances[0] = 1
    for rank in range(1, n + 1):
        chances = (chances + np.roll(chances, rank)) / 2
    return min(2 * float(chances[: math.ceil(smaller) + 1].sum()), 1)


def holm(p: Floats) -> Floats:
    """Holm's adjusted p-values: reject those at or below the level."""
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)
