"""Calibration: from a committee's shares of the vote to probabilities.

The model is temperature scaling with a bias for each class, a form of Platt scaling (Platt, 1999) for many
classes. A floor is added for labels that are noise. It is fitted by penalized maximum likelihood to the votes
on rows that the voters did not train on.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self, TypeGuard

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.datasets.schema import Schema
from c45ens.ensembles.classifier import Classifier, Decide, HeldOutPredictions, State, normalized
from c45ens.ensembles.committee import Committee
from c45ens.ensembles.state import stored_floats
from c45ens.ensembles.task import Task
from c45ens.tree import predict_each

SMOOTHING = 0.01  # added to each share of the vote, so that a share of 0 rules nothing out
RIDGE = 2.0  # pulls the calibrator towards the vote as it is, which matters only with few rows
MIN_CHANCE = 1e-9  # added to the probability of each label, so that its logarithm is finite
FIRST_LOG_SLOPE, FIRST_FLOOR = 0.4, 0.05  # where the optimizer starts
# The lowest and highest value of each parameter, in a fit and in a model file.
SLOPES = (0.1, 20.0)
FLOORS = (0.0, 0.9)
BIASES = (-50.0, 50.0)
FACTORS = (1e-100, 1e100)
FOLDS = 3
FOLDS_KEY = 2**42  # members use the keys from 0 up
DECIMALS = 3  # the optimizer's last digits differ between machines


@dataclass(frozen=True, eq=False)
class Calibrator:
    """softmax(slope * log(shares) + biases), mixed with a `floor` of labels that are drawn at random."""

    slope: float
    biases: Floats
    floor: float

    def __call__(self, shares: Floats) -> Floats:
        clean = _softmax(self.slope, self.biases, _logs(shares)).T
        return (1 - self.floor) * clean + self.floor / len(self.biases)


def _logs(shares: Floats) -> Floats:
    """Classes x rows: sums over a few classes are far quicker that way round."""
    logs: Floats = np.log(np.ascontiguousarray(shares.T) + SMOOTHING)
    return logs


def _softmax(slope: float, biases: Floats, logs: Floats) -> Floats:
    """Classes x rows, as `logs` are."""
    odds: Floats = np.exp(slope * logs + (biases - biases.max())[:, None])
    odds /= odds.sum(axis=0)
    return odds


def label_loss(proba: Floats, floor: float, labelled: Floats, weights: Floats) -> tuple[float, Floats, float]:
    """The summed log loss of the labels, and its derivatives by each input of the softmax and by the floor.

    `proba`, from the softmax, is classes x rows. So is `labelled`, which is 1 at each row's label.
    """
    own = (proba * labelled).sum(axis=0)  # the probability of each row's label, without the floor
    chance = (1 - floor) * own + floor / len(proba) + MIN_CHANCE
    pull = weights / chance  # minus the derivative of the loss by `chance`
    by_score = proba * (own - labelled) * ((1 - floor) * pull)
    return -(weights * np.log(chance)).sum(), by_score, ((own - 1 / len(proba)) * pull).sum()


def fit_calibrator(shares: Floats, y: Ints, weights: Floats) -> Calibrator:
    """The likeliest calibrator for the labels `y`. A weight of 1 is the evidence of one case."""
    from scipy.optimize import minimize

    n, n_classes = max(len(shares), round(weights.sum())), shares.shape[1]
    logs = _logs(shares)
    labelled = np.eye(n_classes).take(y, axis=1)
    ridge = np.full(2 + n_classes, RIDGE)
    ridge[1] = 0  # the floor is not penalized

    def loss(at: Floats) -> tuple[float, Floats]:
        """The mean penalized log loss, and its gradient, at (log slope, floor, biases)."""
        slope = math.exp(at[0])
        value, by_score, by_floor = label_loss(_softmax(slope, at[2:], logs), at[1], labelled, weights)
        gradient = [slope * (by_score * logs).sum(), by_floor, *by_score.sum(axis=1)]
        return (value + (ridge * at**2).sum()) / n, (gradient + 2 * ridge * at) / n

    start = np.concatenate([[FIRST_LOG_SLOPE, FIRST_FLOOR], np.zeros(n_classes)])
    bounds = [np.log(SLOPES), FLOORS, *[BIASES] * n_classes]
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-6).x
    slope, floor = round(math.exp(best[0]), DECIMALS), round(float(best[1]), DECIMALS)
    return Calibrator(slope, best[2:].round(DECIMALS), floor)


class CalibratedCommittee(Committee, kind="calibrated-committee"):
    """A committee whose probabilities are calibrated, and then multiplied by `factors`.

    Those are the user's class weights, or ones if the calibrator was fitted with them. Both cover only the
    classes that had training cases.
    """

    def __init__(self, plain: Committee, calibrator: Calibrator, factors: Floats) -> None:
        super().__init__(plain.trees, plain.votes, plain.class_weights, plain.scoring)
        self.calibrator, self.factors = calibrator, factors
        self.record, self.notices = plain.record, plain.notices

    def proba(self, scores: Floats) -> Floats:
        known, proba = self.class_weights > 0, np.zeros(scores.shape)
        proba[:, known] = self.calibrator(super().proba(scores[:, known])) * self.factors
        return normalized(proba)

    def predict(self, X: Floats, rows: Ints | None = None) -> Ints:
        return self.decide(self.predict_proba(X, rows))

    def staged_predict(self, X: Floats) -> Iterator[Ints]:
        return map(self.decide, self.staged_proba(X))

    def predict_held_out(
        self, X: Floats, rows: Ints | None = None, decide: Decide | None = None
    ) -> HeldOutPredictions:
        X = X if rows is None else X[rows]
        staged = np.stack(list(map(decide or self.decide, self.staged_proba(X))))
        each = predict_each(self.trees, X)
        return HeldOutPredictions(
            staged[-1], self.predict_proba(X), each, np.arange(1, len(each) + 1), staged
        )

    def state(self) -> State:
        return {
            **super().state(),
            "slope": np.array([self.calibrator.slope]),
            "biases": self.calibrator.biases,
            "floor": np.array([self.calibrator.floor]),
            "factors": self.factors,
        }

    @classmethod
    def restore(cls, state: State, schema: Schema) -> Self:
        plain = Committee.restore(state, schema)
        n_known = int(np.count_nonzero(plain.class_weights))
        (slope,) = stored_floats(state, "slope", 1, low=SLOPES[0], high=SLOPES[1])
        (floor,) = stored_floats(state, "floor", 1, low=FLOORS[0], high=FLOORS[1])
        biases = stored_floats(state, "biases", n_known, low=BIASES[0], high=BIASES[1])
        calibrator = Calibrator(float(slope), biases, float(floor))
        factors = stored_floats(state, "factors", n_known, low=FACTORS[0], high=FACTORS[1])
        return cls(plain, calibrator, factors)


def fit_for_costs(task: Task, fit: Callable[[Task], list[Classifier]]) -> list[Classifier]:
    """`fit(task)`, with a vote calibrated by inner folds: costs need probabilities, not shares of votes."""
    fitted = fit(task)
    committees = [classifier for classifier in fitted if _is_uncalibrated_vote(classifier)]
    if len(committees) < len(fitted) or task.n_units < FOLDS:
        return fitted
    known = task.class_weights > 0
    n_known = np.count_nonzero(known)

    def shares_of_vote(training: Task, rows: Ints) -> Floats:
        """Rows x prunings x classes."""
        return np.stack([one.predict_proba(task.data.X, rows)[:, known] for one in fit(training)], axis=1)

    held_out = task.cross_validate(FOLDS_KEY, FOLDS, shares_of_vote)
    shares = held_out.answers.swapaxes(0, 1)
    y = (known.cumsum() - 1)[held_out.y]  # numbered among the known classes
    # These hold the class weights, so the factors are ones.
    weights = held_out.cases / held_out.cases.mean() * _evidence_per_row(task, len(y))
    return [
        CalibratedCommittee(committee, fit_calibrator(own, y, weights), np.ones(n_known))
        for committee, own in zip(committees, shares, strict=True)
    ]


def _evidence_per_row(task: Task, n_rows: int) -> float:
    """The separate cases that each of `n_rows` held-out rows stands for: more than one only for counts."""
    return task.n_units / n_rows if task.data.splits_counts else 1.0


def _is_uncalibrated_vote(classifier: Classifier) -> TypeGuard[Committee]:
    # A subclass gives probabilities in its own way, and a mean of distributions needs no calibration.
    return type(classifier) is Committee and classifier.scoring != "distribution"
