"""The metrics, each on the weighted test cases of all splits, with each case's influence on it.

The influence is the empirical influence function: the value is, to first order, a weighted mean over the
cases. A fold that lacks a class has no AUC or balanced error of its own, but its cases still have their
influence, so confidence intervals and tests are made from that.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from c45ens.analysis.sampling import Sampling
from c45ens.common.arrays import Bools, Floats, Ints, sum_by
from c45ens.common.errors import InputError
from c45ens.common.wording import suggestion

DIGITS = 12  # scores that differ only by rounding are tied
TIE_TOLERANCE = 1 / 10**DIGITS
SMALLEST_PROBABILITY = float(np.finfo(np.float64).eps)  # where scikit-learn's log loss clips
# The rule of three: what never happens in n cases may still have a rate of 3/n, at 95% confidence.
UNSEEN_CASES = 3
_Value = TypeVar("_Value", float, Floats)


@dataclass(frozen=True, eq=False)
class Answers:
    """What one method said of the test cases of all splits, as class indices."""

    truth: Ints
    prediction: Ints
    proba: Floats  # cases x classes; empty unless asked for
    n_classes: int
    sampling: Sampling
    costs: Sequence[Sequence[float]] | None = None  # true class x predicted class

    @property
    def wrong(self) -> Bools:
        return np.not_equal(self.truth, self.prediction)

    @property
    def counts(self) -> Floats:
        """The weight of each class."""
        return sum_by(self.truth, self.sampling.weights, self.n_classes)

    @property
    def confusion(self) -> Floats:
        """True class x predicted class, by weight."""
        pairs = self.truth.astype(np.int64) * self.n_classes + self.prediction
        return sum_by(pairs, self.sampling.weights, self.n_classes**2).reshape(self.n_classes, -1)

    def one_against_rest(self) -> dict[int, tuple[Bools, Floats]]:
        """For each class that can be told from a rest: which cases are of it, and its probabilities."""
        labels = np.flatnonzero(self.counts).tolist()
        return {label: (self.truth == label, self.proba[:, label]) for label in labels if len(labels) > 1}


class Measured(NamedTuple):
    value: float
    influence: Floats  # per case; its weighted mean is 0
    resolution: float  # the least change that so many cases can show, by the rule of three


@dataclass(frozen=True)
class Metric:
    name: str
    noun: str  # within a sentence
    measure: Callable[[Answers], Measured]
    note: str = ""
    needs_probabilities: bool = False
    higher_is_better: bool = False
    is_share: bool = False  # of cases or of pairs of them, so that it can be given in percent

    @property
    def column(self) -> str:
        return self.name.replace("-", "_")

    @property
    def title(self) -> str:
        return self.noun[0].upper() + self.noun[1:] + (" rate" if self.noun.endswith("error") else "")

    @property
    def best(self) -> str:
        return f"{'highest' if self.higher_is_better else 'lowest'} {self.noun}"

    @property
    def notes(self) -> list[str]:
        return [self.note] if self.note else []

    def flip(self, value: _Value) -> _Value:
        """A value as a loss, of which less is better and 0 is perfect; and a loss as a value."""
        return 1 - value if self.higher_is_better else value


def _rule_of_three(n_cases: float) -> float:
    return min(UNSEEN_CASES / n_cases, 1.0)


def _of_losses(answers: Answers, losses: Floats, worst_loss: float = 1.0) -> Measured:
    value = answers.sampling.mean(losses)
    return Measured(value, losses - value, worst_loss * _rule_of_three(answers.sampling.effective_size))


def _error(answers: Answers) -> Measured:
    return _of_losses(answers, answers.wrong.astype(np.float64))


def _cost(answers: Answers) -> Measured:
    costs = 1 - np.eye(answers.n_classes) if answers.costs is None else np.array(answers.costs, np.float64)
    return _of_losses(answers, costs[answers.truth, answers.prediction], np.ptp(costs, axis=1).max())


def _balanced_error(answers: Answers) -> Measured:
    sampling, wrong = answers.sampling, answers.wrong
    present, truth = np.unique(answers.truth, return_inverse=True)
    totals = answers.counts[present]
    rates = np.bincount(truth, sampling.weights * wrong) / totals
    factors = sampling.total / (totals * len(present))
    resolution = _rule_of_three(sampling.effective_sizes(truth).min()) / len(present)
    return Measured(float(rates.mean()), (wrong - rates[truth]) * factors[truth], resolution)


def _log_loss(answers: Answers) -> Measured:
    given = answers.proba[np.arange(len(answers.truth)), answers.truth]
    return _of_losses(answers, -np.log(given.clip(SMALLEST_PROBABILITY, 1)))


def _brier(answers: Answers) -> Measured:
    losses = np.zeros(len(answers.truth))
    for label in [1] if answers.n_classes == 2 else range(answers.n_classes):
        losses += np.square((answers.truth == label) - answers.proba[:, label].clip(0, 1))
    return _of_losses(answers, losses)


def fold_weights(is_positive: Bools, sampling: Sampling) -> Floats:
    """What each split weighs in AUC: ab / (a + b), for the weights a and b of its two classes.

    They are all 0 if a cross-validation has fewer than two folds with both.
    """
    a, b = sampling.by_split(is_positive), sampling.by_split(~is_positive)
    weights = a * b / np.where(a + b > 0, a + b, 1)
    is_enough = np.count_nonzero(weights, axis=1).min() >= min(sampling.n_folds, 2)
    return np.asarray(weights.ravel() * is_enough)


def _auc(answers: Answers) -> Measured:
    problems = list(answers.one_against_rest().values())
    if answers.n_classes == 2:
        problems = problems[1:]
    found = [auc for problem in problems if (auc := _auc_of_class(*problem, answers.sampling))]
    if not found:
        return Measured(np.nan, np.zeros(len(answers.truth)), np.nan)
    values, influences, resolutions = zip(*found, strict=True)
    return Measured(float(np.mean(values)), np.mean(influences, axis=0), max(resolutions) / len(found))


def _auc_of_class(is_positive: Bools, proba: Floats, sampling: Sampling) -> Measured | None:
    """The weighted mean of the splits' own AUCs. Two folds have two models, whose scores do not compare."""
    weights, split = fold_weights(is_positive, sampling), sampling.split
    if not weights.any():
        return None
    a, b = sampling.by_split(is_positive).ravel(), sampling.by_split(~is_positive).ravel()
    others = np.where(is_positive, b[split], a[split])  # the weight that each case is compared with
    placements = _weight_beaten(is_positive, proba, sampling) / np.where(others > 0, others, 1)
    aucs = sampling.by_split(np.where(is_positive, placements, 0.0)).ravel() / np.where(a > 0, a, 1)
    value = float((weights * aucs).sum() / weights.sum())
    # A case moves its split's AUC by its placement, and that split's weight in the mean by its own weight.
    share = others / (a + b)[split]
    pull = share * (placements - aucs[split]) + share**2 * (aucs[split] - value)
    n_rarer = sampling.effective_sizes(1 * is_positive).min()
    return Measured(value, pull * (sampling.total / weights.sum()), _rule_of_three(n_rarer))


def _weight_beaten(is_positive: Bools, proba: Floats, sampling: Sampling) -> Floats:
    """For each case, the weight of the other class's cases in its split that it is rightly ordered against.

    Ties count half. As a share, it is the placement value of DeLong, DeLong and Clarke-Pearson (1988).
    """
    levels = np.unique(proba, return_inverse=True)[1]
    ties, tie_of_case = np.unique(sampling.split * len(proba) + levels, return_inverse=True)
    split_of_tie = ties // len(proba)
    first, end = (split_of_tie.searchsorted(split_of_tie, side) for side in ("left", "right"))

    def cumulative(members: Bools) -> tuple[Floats, Floats]:
        """The weight of these cases before each set of ties, and up to its middle."""
        before = np.append(0, np.bincount(tie_of_case, sampling.weights * members).cumsum())
        return before, (before[:-1] + before[1:]) / 2

    negatives, mid_negatives = cumulative(~is_positive)
    positives, mid_positives = cumulative(is_positive)
    below, above = mid_negatives - negatives[first], positives[end] - mid_positives
    return np.where(is_positive, below[tie_of_case], above[tie_of_case])


METRICS: Mapping[str, Metric] = {
    metric.name: metric
    for metric in (
        Metric("error", "error", _error, is_share=True),
        Metric(
            "balanced-error",
            "balanced error",
            _balanced_error,
            "Balanced error weighs each class alike.",
            is_share=True,
        ),
        Metric(
            "auc",
            "AUC",
            _auc,
            "A higher AUC is better. It compares cases within each fold, and each class against the rest.",
            needs_probabilities=True,
            higher_is_better=True,
            is_share=True,
        ),
        Metric(
            "log-loss",
            "log loss",
            _log_loss,
            f"Log loss takes a probability of 0 as {SMALLEST_PROBABILITY:.1e}.",
            needs_probabilities=True,
        ),
        Metric("brier", "Brier score", _brier, needs_probabilities=True),
        Metric("cost", "cost", _cost, "Cost is per test case; without a cost matrix, each error costs 1."),
    )
}
ERROR = METRICS["error"]


def find_metric(name: str) -> Metric:
    if name not in METRICS:
        raise InputError(f"There is no metric {name!r}.", suggestion(name, METRICS))
    return METRICS[name]
