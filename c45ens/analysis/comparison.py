"""Methods against each other: the difference on one domain, and wins, losses and ties over many."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd

from c45ens.analysis.metrics import DIGITS, ERROR
from c45ens.analysis.scores import Score, Scores
from c45ens.analysis.significance import ByCases, Difference, Paired, find_test

COUNT_DIGITS = 6  # so that plain cases, which are counted by way of their shares, come out whole


def compare(first: Score, second: Score, test: str | None = None) -> Difference:
    """The first's loss minus the second's, by the named test or else the run's own."""
    metric = first.metric

    def by_cases() -> ByCases:
        sampling, influence = first.answers().sampling, first.measured.influence - second.measured.influence
        return ByCases(sampling.variance(influence), sampling.n_units, first.measured.resolution)

    if first.counts_errors:
        differences = np.subtract(first.errors, second.errors, dtype=np.float64) / first.n_test
    else:  # rounded, or the last bits of two equal scores could make a significant difference
        differences = (metric.flip(first.by_split) - metric.flip(second.by_split)).round(DIGITS)
    pair = Paired(
        differences,
        test_to_train=first.test_to_train,
        by_cases=by_cases,
        discordant=partial(_discordant, first, second) if metric is ERROR else None,
        has_dependent_folds=first.domain.has_dependent_folds,
    )
    return find_test(test or first.results.config.evaluation.test).run(pair)


def _discordant(first: Score, second: Score) -> tuple[float, float, float]:
    """As `Paired.discordant`. Weights and units shrink the counts by their design effect (Kish, 1965)."""
    sampling = first.answers().sampling
    signs = np.subtract(first.answers().wrong, second.answers().wrong, dtype=np.float64)
    only_first, only_second = sampling.mean(signs > 0), sampling.mean(signs < 0)
    variance = sampling.variance(signs)  # if the two are equally good
    n = (only_first + only_second) / variance if variance else sampling.effective_size
    return round(only_first * n, COUNT_DIGITS), round(only_second * n, COUNT_DIGITS), round(n, COUNT_DIGITS)


class Count(NamedTuple):
    """How many domains a method wins, loses and ties. `WinCount` names them."""

    wins: int
    losses: int
    ties: int

    @classmethod
    def of(cls, outcomes: Sequence[int]) -> "Count":
        return cls(outcomes.count(1), outcomes.count(-1), outcomes.count(0))

    @property
    def lead(self) -> int:
        return self.wins - self.losses

    def __str__(self) -> str:
        return f"{self.wins}-{self.losses}-{self.ties}"


@dataclass(frozen=True)
class WinCount:
    """The domains on which a method is significantly better than an opponent, worse, and neither."""

    wins: list[str] = field(default_factory=list)
    losses: list[str] = field(default_factory=list)
    ties: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)  # planned for both, but one lacks results
    zero_variance: list[str] = field(default_factory=list)  # decided because all splits agree exactly

    @property
    def counts(self) -> Count:
        return Count(len(self.wins), len(self.losses), len(self.ties))

    def reversed(self) -> "WinCount":
        return WinCount(self.losses, self.wins, self.ties, self.gaps, self.zero_variance)


def count_wins(
    scores: Scores, domains: Sequence[str], noise: float, method: str, opponent: str, test: str | None = None
) -> WinCount:
    result = WinCount()
    for domain in domains:
        first, second = scores.get(domain, noise, method), scores.get(domain, noise, opponent)
        if first and second:
            difference = compare(first, second, test)
            {1: result.wins, -1: result.losses, 0: result.ties}[difference.outcome].append(domain)
            if difference.zero_variance:
                result.zero_variance.append(domain)
        elif scores.planned(domain, noise, method) and scores.planned(domain, noise, opponent):
            result.gaps.append(domain)
    return result


def count_all_wins(
    scores: Scores, domains: Sequence[str], noise: float, test: str | None = None
) -> dict[tuple[str, str], WinCount]:
    """Every (method, opponent), in both orders."""
    found: dict[tuple[str, str], WinCount] = {}
    for method, opponent in permutations(scores.methods(noise), 2):
        known = found.get((opponent, method))
        found[method, opponent] = (
            known.reversed() if known else count_wins(scores, domains, noise, method, opponent, test)
        )
    return found


def win_frame(by_noise: Mapping[float, Mapping[tuple[str, str], WinCount]]) -> pd.DataFrame:
    """The `count_all_wins` of each noise rate as plain numbers."""
    rows = [(noise, *pair, *won.counts) for noise, pairs in by_noise.items() for pair, won in pairs.items()]
    return pd.DataFrame(rows, columns=["noise", "method", "opponent", *Count._fields])


def surviving_wins(scores: Scores, noise: float, method: str, opponent: str, wins: Sequence[str]) -> int:
    """How many of the domains in `wins` are still wins under Nadeau and Bengio's correction."""
    return len(count_wins(scores, wins, noise, method, opponent, "corrected-t").wins)


@dataclass(frozen=True)
class ScaledDifference:
    """A method's loss minus an opponent's, in units of a scale such as one tree's loss."""

    domain: str
    value: float
    low: float
    high: float
    outcome: int  # 1 for a win, -1 for a loss, 0 for a tie


def scaled_difference(
    method: Score, opponent: Score, scale: float, test: str | None = None
) -> ScaledDifference:
    """A point of a Kohavi plot. A test that gives no interval gives a bar of no length."""
    found = compare(method, opponent, test)
    low, high = found.interval or (found.difference, found.difference)
    return ScaledDifference(
        method.series.domain, found.difference / scale, low / scale, high / scale, found.outcome
    )
