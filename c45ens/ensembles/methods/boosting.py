"""AdaBoost.M1 and arc-x4: each member attends to the cases that those before it got wrong."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from pydantic import Field

from c45ens.common.arrays import Floats
from c45ens.common.errors import Message, Option
from c45ens.ensembles._tallies import reweight, weigh_errors
from c45ens.ensembles.assembly import sequential
from c45ens.ensembles.declaration import Method
from c45ens.ensembles.options import EnsembleOptions
from c45ens.ensembles.task import LIGHTEST, Member, Task

# A tree that repeats the last one has an error of exactly one half, give or take rounding.
HALF = 0.5 - 1e-12
EARLY_STOPS = TOO_WEAK, PERFECT = "error of one half or more", "no training error"


class ArcOptions(EnsembleOptions):
    resample: bool = Field(
        default=True, description="Train on a sample drawn by the weights, not on the weights."
    )


def adaboost(task: Task, options: EnsembleOptions, *, resample: bool = False) -> Iterator[Member]:
    weights, floors = task.weights.copy(), task.cases * LIGHTEST
    task.record["stop_reason"] = "size reached"
    for t in range(task.size):
        tree, predicted = task.tree_and_predictions(task.sample(t, weights) if resample else weights)
        right, wrong = weigh_errors(weights, task.rows, predicted, task.y)
        if wrong >= HALF * (right + wrong):
            _stop_early(task, TOO_WEAK, n_members=max(t, 1))
            if t == 0:  # a weak tree is better than none
                _note_watched(task, weights)
                yield Member(tree)
            return
        _note_watched(task, weights)
        if wrong == 0:
            _stop_early(task, PERFECT, n_members=t + 1)
            yield Member(tree, math.log(max(2 * task.total - 1, 1)))  # as if it had missed half a case
            return
        yield Member(tree, math.log(right / wrong))
        # The right and the wrong cases now get half of the total each.
        reweight(
            weights, task.rows, predicted, task.y, task.total / (2 * right), task.total / (2 * wrong), floors
        )


def _stop_early(task: Task, reason: str, n_members: int) -> None:
    """Record why boosting stops, and tell the user who asked for an ensemble and gets one tree."""
    task.record["stop_reason"] = reason
    if n_members == 1 and task.size > 1:
        fix = ("For weaker trees, raise ", Option("min_cases"), ".") if reason == PERFECT else ()
        task.notices.append(
            Message(f"Boosting stopped at one tree ({reason}), so this is no ensemble.", *fix)
        )


def arc_weights(misses: Floats, cases: Floats) -> Floats:
    """In proportion to 1 + misses**4 for each case, with the total weight kept."""
    squares = misses * misses
    weights: Floats = cases * (1 + squares * squares)
    weights *= cases.sum() / weights.sum()
    return weights


def arc_x4(task: Task, options: ArcOptions) -> Iterator[Member]:
    weights, misses = task.weights.copy(), np.zeros(len(task.rows))
    for t in range(task.size):
        tree = task.tree(task.sample(t, weights) if options.resample else weights)
        _note_watched(task, weights)
        yield Member(tree)
        misses += task.predictions(tree) != task.y
        weights[task.rows] = arc_weights(misses, task.cases)


def _note_watched(task: Task, weights: Floats) -> None:
    """Record the share of the weight that is on the watched rows as a member is trained."""
    if task.watch is not None:
        share = float(weights.compress(task.watch).sum()) / task.total
        task.record.setdefault("watched_weight", []).append(share)


BOOSTING = Method(
    "boosting",
    "Adaboosted C4.5",
    "AdaBoost.M1 by weighting.",
    sequential(adaboost),
    EnsembleOptions,
    100,
    reweights=True,
    is_base=True,
)
BOOSTING_SAMPLING = Method(
    "boosting-sampling",
    "AdaBoost by sampling",
    "AdaBoost.M1 on samples drawn by the weights.",
    sequential(partial(adaboost, resample=True)),
    EnsembleOptions,
    100,
    reweights=True,
)
ARC_X4 = Method(
    "arc-x4",
    "Arc-x4",
    "A case that k trees missed weighs 1 + k^4.",
    sequential(arc_x4),
    ArcOptions,
    100,
    reweights=True,
)
