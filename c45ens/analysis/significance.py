"""Tests of whether two methods differ on one domain. All are two-sided."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special  # scipy.stats has the same functions, and takes a second to import

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError, Option
from c45ens.common.wording import suggestion

LEVEL = 0.05
NORMAL_QUANTILE = float(special.ndtri(1 - LEVEL / 2))
EXACT_MCNEMAR_BELOW = 25
USE_CORRECTED_T = "Use ", Option("test", "corrected-t")  # it fits every design


@dataclass(frozen=True)
class Difference:
    """The first method's loss, such as error, minus the second's, so a negative one favours the first."""

    difference: float
    p: float
    interval: tuple[float, float] | None = None  # at 95%
    zero_variance: bool = False  # p is 0 only because the splits all agree; the user should be told

    @property
    def limit(self) -> float:
        """Half the interval."""
        low, high = self.interval or (math.nan, math.nan)
        return (high - low) / 2

    @property
    def outcome(self) -> int:
        """1 if the first method wins, -1 if it loses, 0 for a tie."""
        return -int(np.sign(self.difference)) if self.p < LEVEL else 0


def cv_t(differences: Floats) -> Difference:
    """The cross-validated t test, on one difference per fold, or a row of them per repeat.

    Repeats reuse the cases, so they steady the mean and the variance but do not count as more folds.
    """
    rows = np.atleast_2d(differences)
    folds = rows.shape[1]
    return _student(float(rows.mean()), _variance(rows) / folds, folds - 1)


def corrected_t(differences: Floats, test_to_train: float, *, count_repeats: bool = True) -> Difference:
    """The corrected t test of Nadeau and Bengio (2003), which allows for the overlap of the training sets.

    Without `count_repeats`, the rows of `differences` only steady the mean and the variance, as in `cv_t`.
    """
    rows = differences.reshape(1, -1) if count_repeats else np.atleast_2d(differences)
    count = rows.shape[1]
    return _student(float(rows.mean()), _variance(rows) * (1 / count + test_to_train), count - 1)


def paired_binomial(only_first: float, only_second: float, n: float) -> Difference:
    """The normal approximation on `n` test cases, from the counts that only one method gets wrong."""
    surplus = only_first - only_second
    difference, continuity = surplus / n, 1 / n
    deviation = math.sqrt(max(only_first + only_second - surplus**2 / n, 0)) / n
    limit = NORMAL_QUANTILE * deviation + continuity
    interval = max(difference - limit, -1), min(difference + limit, 1)
    excess = max(abs(difference) - continuity, 0)
    if deviation == 0:
        return _without_variance(difference, interval, differs=excess > 0)
    return Difference(difference, 2 * float(special.ndtr(-excess / deviation)), interval)


def units_t(estimate: float, variance: float, n_units: int) -> Difference:
    """The t test on independent units, from the sandwich variance. For AUC it is DeLong's."""
    freedom = max(n_units - 1, 1)
    return _student(estimate, variance * n_units / freedom, freedom)


def rule_of_three(estimate: float, resolution: float) -> Difference:
    """Significant only beyond `resolution`: n cases all escape a rate of r with the chance exp(-rn)."""
    p = LEVEL ** (abs(estimate) / resolution) if resolution else 1.0
    return Difference(estimate, p, (estimate - resolution, estimate + resolution))


def weakest(*tests: Difference) -> Difference:
    """What all of these tests of one difference bear out: the largest p, and the widest interval."""
    lows, highs = zip(*(test.interval for test in tests if test.interval), strict=True)
    return Difference(tests[0].difference, max(test.p for test in tests), (min(lows), max(highs)))


def mcnemar(only_first: float, only_second: float, n: float) -> Difference:
    """McNemar's test: chi-square with a continuity correction, or exact when the counts are small."""
    surplus, total = only_first - only_second, only_first + only_second
    if total < EXACT_MCNEMAR_BELOW:
        p = min(2 * special.bdtr(round(min(only_first, only_second)), round(total), 0.5), 1)
    else:
        p = special.chdtrc(1, max(abs(surplus) - 1, 0) ** 2 / total)
    return Difference(surplus / n, float(p))


def five_by_two_t(differences: Floats) -> Difference:
    """The 5x2cv t test (Dietterich, 1998), with a halving per row.

    Its estimate is the first difference alone.
    """
    return _student(float(differences[0, 0]), _variance(differences), 5)


def five_by_two_f(differences: Floats) -> Difference:
    """The combined 5x2cv F test (Alpaydin, 1999), with a halving per row."""
    mean, variance = float(differences.mean()), _variance(differences)
    if variance == 0:
        return _without_variance(mean, None, differs=bool(differences.any()))
    return Difference(mean, float(special.fdtrc(10, 5, np.square(differences).mean() / variance)))


def _variance(rows: Floats) -> float:
    """The mean of the rows' sample variances. The shift makes it exactly 0 for constant rows."""
    return float((rows - rows[:, :1]).var(axis=1, ddof=1).mean())


def _student(estimate: float, variance: float, freedom: int) -> Difference:
    """Student's t test and interval, for an estimate whose own variance is given."""
    if variance == 0:
        return _without_variance(estimate, (estimate, estimate), differs=estimate != 0)
    deviation = math.sqrt(variance)
    limit = float(special.stdtrit(freedom, 1 - LEVEL / 2)) * deviation
    p = 2 * float(special.stdtr(freedom, -abs(estimate) / deviation))
    return Difference(estimate, p, (estimate - limit, estimate + limit))


def _without_variance(estimate: float, interval: tuple[float, float] | None, *, differs: bool) -> Difference:
    return Difference(estimate, 0.0 if differs else 1.0, interval, zero_variance=differs)


class ByCases(NamedTuple):
    """What the test cases say of a difference, whatever the folds say."""

    variance: float  # of the difference, if the units are independent
    n_units: int
    resolution: float  # the least difference that so many cases can show


@dataclass(frozen=True)
class Paired:
    """Two methods on the same splits of one domain. The functions read predictions when called."""

    differences: Floats  # the first's loss minus the second's: repeats x folds. Train/test is one fold
    test_to_train: float  # the ratio of their sizes
    by_cases: Callable[[], ByCases]
    # Of one repeat's independent test cases: how many only the first gets wrong, how many only the second,
    # and how many there are. None for a metric other than error.
    discordant: Callable[[], tuple[float, float, float]] | None = None
    has_dependent_folds: bool = False  # as under a group or an order, where a repeat is no new evidence

    @property
    def repeats(self) -> int:
        return len(self.differences)

    @property
    def folds(self) -> int:
        return int(self.differences.shape[1])


@dataclass(frozen=True)
class Test:
    """A test that a user can choose. `run` raises InputError on a design that it does not fit."""

    title: str
    run: Callable[[Paired], Difference]
    holdout_title: str | None = None  # what runs on train/test domains, if that differs
    has_interval: bool = True


def _on_test_set(pair: Paired) -> Difference:
    if pair.discordant:
        return paired_binomial(*pair.discordant())
    variance, n_units, _ = pair.by_cases()
    return units_t(float(pair.differences.mean()), variance, n_units)


def _paper(pair: Paired) -> Difference:
    return _on_test_set(pair) if pair.folds == 1 else cv_t(pair.differences)


def _corrected(pair: Paired) -> Difference:
    """Folds may agree by chance, so their test is never allowed to be surer than the cases are."""
    if pair.folds == 1:
        by_folds = _on_test_set(pair)
    else:
        by_folds = corrected_t(
            pair.differences, pair.test_to_train, count_repeats=not pair.has_dependent_folds
        )
    difference, (variance, n_units, resolution) = by_folds.difference, pair.by_cases()
    return weakest(by_folds, units_t(difference, variance, n_units), rule_of_three(difference, resolution))


def _mcnemar(pair: Paired) -> Difference:
    if pair.discordant is None:
        raise InputError("McNemar's test counts errors, and fits no other metric.", *USE_CORRECTED_T, ".")
    if pair.repeats > 1:
        problem = f"McNemar's test needs each case tested once, and this run has {pair.repeats} repeats."
        raise InputError(problem, *USE_CORRECTED_T, ".")
    return mcnemar(*pair.discordant())


def _halvings(pair: Paired) -> Floats:
    if pair.folds == 1:
        problem = "The 5x2cv tests need five halvings, and a domain with a test set of its own is split once."
        raise InputError(problem, *USE_CORRECTED_T, ", or run without such domains.")
    if pair.has_dependent_folds:
        problem = "The 5x2cv tests need five independent halvings, which a group or an order does not give."
        raise InputError(problem, *USE_CORRECTED_T, ".")
    if (pair.repeats, pair.folds) != (5, 2):
        problem = (
            f"The 5x2cv tests need 5 repeats of 2 folds, and this run has {pair.repeats} of {pair.folds}."
        )
        raise InputError(problem, *USE_CORRECTED_T, ", or run with `evaluation: {folds: 2, repeats: 5}`.")
    return pair.differences


TESTS: Mapping[str, Test] = {
    "paper": Test("cross-validated t test", _paper, "paired binomial interval"),
    "corrected-t": Test("Nadeau-Bengio corrected t test", _corrected, "paired binomial interval"),
    "mcnemar": Test("McNemar test on the pooled folds", _mcnemar, "McNemar test", has_interval=False),
    "5x2cv-t": Test("5x2cv t test", lambda pair: five_by_two_t(_halvings(pair))),
    "5x2cv-f": Test("5x2cv F test", lambda pair: five_by_two_f(_halvings(pair)), has_interval=False),
}


def find_test(name: str) -> Test:
    if name not in TESTS:
        raise InputError(f"There is no test {name!r}.", suggestion(name, TESTS))
    return TESTS[name]
