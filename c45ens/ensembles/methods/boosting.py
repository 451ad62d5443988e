"""Boosting, by AdaBoost.M1 or arc-x4: each member attends to the cases that those before it got wrong."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from pydantic import Field

from c45ens.common.arrays import Floats
from c45ens.common.errors import Message, Option
from c45ens.datasets.weights import LIGHTEST
from c45ens.ensembles._tallies import reweight, weigh_errors
from c45ens.ensembles.assembly import sequential
from c45ens.ensembles.declaration import Method
from c45ens.ensembles.options import EnsembleOptions
from c45ens.ensembles.task import Member, Task

# A tree that repeats the last one has an error of exactly one half, give or take rounding.
HALF = 0.5 - 1e-12
# The values of "stop_reason" for a run that ends before its size. Model files and results store them.
TOO_WEAK = "error of one half or more"
PERFECT = "no training error"
EARLY_STOPS = (TOO_WEAK, PERFECT)


class ArcOptions(EnsembleOptions):
    resample: bool = Field(
        default=True, description="Train on a sample drawn by the weights, not on the weights."
    )


def adaboost(task: Task, options: EnsembleOptions, *, resample: bool = False) -> Iterator[Member]:
    """AdaBoost.M1 (Freund and Schapire, 1996). A tree with weighted error e gets the vote ln((1 - e) / e).

    The weights keep their total, since C4.5 reads them as numbers of cases. With `resample`, each tree learns
    from a sample that is drawn by the weights, but its error is still that on all the weighted cases.
    """
    weights = task.weights.copy()
    floors = task.cases * LIGHTEST  # a weight that underflowed to 0 would take its row out for good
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
        if_right, if_wrong = task.total / (2 * right), task.total / (2 * wrong)
        reweight(weights, task.rows, predicted, task.y, if_right, if_wrong, floors)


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
    """Arc-x4 (Breiman, 1998). All members have the same vote, and it never stops early."""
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
    default_size=100,
    reweights=True,
    is_base=True,
)
BOOSTING_SAMPLING = Method(
    "boosting-sampling",
    "AdaBoost by sampling",
    "AdaBoost.M1 on samples drawn by the weights.",
    sequential(partial(adaboost, resample=True)),
    EnsembleOptions,
    default_size=100,
    reweights=True,
)
ARC_X4 = Method(
    "arc-x4",
    "Arc-x4",
    "A case that k trees missed weighs 1 + k^4.",
    sequential(arc_x4),
    ArcOptions,
    default_size=100,
    reweights=True,
)
