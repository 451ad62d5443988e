"""The metrics. Each is scikit-learn's value on the pooled test cases, with each case's influence on it.

The influence is the empirical influence function: the value is, to first order, a mean over the cases. A
fold that lacks a class has no AUC or balanced error of its own, but its cases still have their influence, so
confidence limits and tests are made from that.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np

from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.common.errors import InputError
from c45ens.common.wording import suggestion

DIGITS = 12  # scores that differ only by rounding are tied
TIE_TOLERANCE = 1 / 10**DIGITS
SMALLEST_PROBABILITY = float(np.finfo(np.float64).eps)  # where scikit-learn's log loss clips
_Value = TypeVar("_Value", float, Floats)


@dataclass(frozen=True, eq=False)
class Answers:
    """What one method said of the test cases of all splits, as class indices."""

    truth: Ints
    prediction: Ints
    proba: Floats  # cases x classes; empty unless asked for
    n_classes: int
    costs: Sequence[Sequence[float]] | None = None  # true class x predicted class

    @property
    def wrong(self) -> Bools:
        return np.not_equal(self.truth, self.prediction)

    @property
    def counts(self) -> Ints:
        return np.bincount(self.truth, minlength=self.n_classes)

    @property
    def confusion(self) -> Ints:
        """True class x predicted class."""
        pairs = self.truth.astype(np.int64) * self.n_classes + self.prediction
        return np.bincount(pairs, minlength=self.n_classes**2).reshape(self.n_classes, -1)

    def one_against_rest(self) -> dict[int, tuple[Bools, Floats]]:
        """For each class that can be told from a rest: which cases are of it, and its probabilities."""
        counts = self.counts
        labels = np.flatnonzero((counts > 0) & (counts < len(self.truth))).tolist()
        return {label: (self.truth == label, self.proba[:, label]) for label in labels}


class Measured(NamedTuple):
    value: float
    influence: Floats  # per case; its mean is 0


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


def _sklearn() -> Any:
    from sklearn import metrics  # takes a second, and tables of error do without

    return metrics


def _of_losses(value: float, losses: Floats) -> Measured:
    return Measured(float(value), losses - losses.mean())


def _error(answers: Answers) -> Measured:
    return _of_losses(answers.wrong.mean(), answers.wrong.astype(np.float64))


def _cost(answers: Answers) -> Measured:
    costs = 1 - np.eye(answers.n_classes) if answers.costs is None else np.array(answers.costs, np.float64)
    paid = costs[answers.truth, answers.prediction]
    return _of_losses(paid.mean(), paid)


def _balanced_error(answers: Answers) -> Measured:
    present, truth, counts = np.unique(answers.truth, return_inverse=True, return_counts=True)
    rates = 1 - _sklearn().recall_score(answers.truth, answers.prediction, labels=present, average=None)
    weights = len(truth) / (counts * len(present))
    return Measured(float(rates.mean()), (answers.wrong - rates[truth]) * weights[truth])


def _log_loss(answers: Answers) -> Measured:
    given = answers.proba[np.arange(len(answers.truth)), answers.truth].clip(0, 1)
    value = _sklearn().log_loss(np.ones(len(given)), given, labels=[0, 1])  # only the true class counts
    return _of_losses(value, -np.log(np.maximum(given, SMALLEST_PROBABILITY)))


def _brier(answers: Answers) -> Measured:
    value, losses = 0.0, np.zeros(len(answers.truth))
    for label in [1] if answers.n_classes == 2 else range(answers.n_classes):
        is_positive, proba = answers.truth == label, answers.proba[:, label].clip(0, 1)
        value += _sklearn().brier_score_loss(is_positive, proba, pos_label=True)
        losses += np.square(is_positive - proba)
    return _of_losses(value, losses)


def _auc(answers: Answers) -> Measured:
    problems = list(answers.one_against_rest().values())
    if not problems:
        return Measured(np.nan, np.zeros(len(answers.truth)))
    if answers.n_classes == 2:
        problems = problems[1:]
    value = np.mean([_sklearn().roc_auc_score(is_positive, proba) for is_positive, proba in problems])
    return Measured(float(value), np.mean([_placements(*problem) for problem in problems], axis=0))


def _placements(is_positive: Bools, proba: Floats) -> Floats:
    """Each case's influence on AUC, from its placement value (DeLong, DeLong and Clarke-Pearson, 1988).

    That is the share of the other group's cases that it is rightly ordered against, with ties as halves.
    """
    influence = np.empty(len(is_positive))
    for group, signed in ((is_positive, proba), (~is_positive, -proba)):
        own, others = signed[group], np.sort(signed[~group])
        beaten = (others.searchsorted(own, "left") + others.searchsorted(own, "right")) / (2 * len(others))
        influence[group] = (beaten - beaten.mean()) / group.mean()
    return influence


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
            "A higher AUC is better; with many classes it is the mean of each against the rest.",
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
