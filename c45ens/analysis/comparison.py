"""Methods against each other: the difference on one domain, and wins, losses and ties over many."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd

from c45ens.analysis.metrics import DIGITS, ERROR
from c45ens.analysis.scores import Score, Scores
from c45ens.analysis.significance import Difference, Paired, find_test


def compare(first: Score, second: Score, test: str | None = None) -> Difference:
    """The first's loss minus the second's, by the named test or else the run's own."""

    def discordant() -> tuple[int, int]:
        return int(np.sum(first.wrong & ~second.wrong)), int(np.sum(second.wrong & ~first.wrong))

    metric, sizes = first.metric, (first.n_test, first.n_train)
    test = test or first.results.config.evaluation.test
    if first.counts_errors:
        return find_test(test).run(Paired(first.errors, second.errors, *sizes, discordant))
    # Rounded, or the last bits of two equal scores could make a significant difference.
    excess = (metric.flip(first.by_split) - metric.flip(second.by_split)).round(DIGITS) * first.n_test
    influence = None if metric is ERROR else first.measured.influence - second.measured.influence
    # Only the difference of the two totals is tested, so the second may be zero.
    return find_test(test).run(Paired(excess, np.zeros_like(excess), *sizes, discordant, influence))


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
    """The domains on which a method beats an opponent, loses to it, and cannot be told from it."""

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
