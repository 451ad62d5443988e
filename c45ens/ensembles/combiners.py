"""How members' answers are combined: a weight for each member, and what it adds to the scores.

Each function takes the task and the members, and returns their weights.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.ensembles._leaves import label_probabilities
from c45ens.ensembles.classifier import softmax
from c45ens.ensembles.committee import Scoring
from c45ens.ensembles.task import Member, Task
from c45ens.tree import predict_each

BLOCK_PREDICTIONS = 2**20  # trees times rows to classify at a time, which bounds the memory
# Keeps the early stages meaningful, where the weight of every member so far may have underflowed.
MIN_POSTERIOR = 1e-300


def own_weights(task: Task, members: Sequence[Member]) -> Floats:
    return np.array([member.vote for member in members])


def equal_weights(task: Task, members: Sequence[Member]) -> Floats:
    return np.ones(len(members))


def accuracy_weights(task: Task, members: Sequence[Member]) -> Floats:
    """The log odds of being right on the training cases.

    The error is clipped to at least half a case and at most one half, so each weight is finite and from 0 up.
    """
    trees = [member.tree for member in members]
    step = 1 + BLOCK_PREDICTIONS // len(task.rows)
    blocks = (predict_each(trees[t : t + step], task.data.X, task.rows) for t in range(0, len(trees), step))
    errors = [task.error(predicted) for block in blocks for predicted in block]
    clipped = np.clip(errors, 0.5 / task.total, 0.5)
    return _relative(np.log((1 - clipped) / clipped))


def performance_weights(task: Task, members: Sequence[Member]) -> Floats:
    """Out-of-bag accuracy. A member that trained on every case is taken to be average."""
    known = [member.out_of_bag_error for member in members if member.out_of_bag_error is not None]
    average = sum(known) / max(len(known), 1)
    return _relative(
        1 - np.array([average if m.out_of_bag_error is None else m.out_of_bag_error for m in members])
    )


def posterior_weights(task: Task, members: Sequence[Member]) -> Floats:
    """Bayesian model averaging: P(member | training cases), from equal priors and Laplace-smoothed leaves."""
    chances = (label_probabilities(m.tree, m.tree.reach(task.data.X, task.rows), task.y) for m in members)
    log_likelihoods = [(np.log(chance) * task.cases).sum() for chance in chances]
    return np.maximum(softmax(np.array([log_likelihoods])).ravel(), MIN_POSTERIOR)


def _relative(weights: Floats) -> Floats:
    # Equal weights become exactly 1, so that their sums tie where the uniform vote's do.
    return weights / weights.max() if weights.any() else weights


# For each value of the `combiner` option, the members' weights and what each adds to the scores.
COMBINERS: Mapping[str, tuple[Callable[[Task, Sequence[Member]], Floats], Scoring]] = {
    "own": (own_weights, "vote"),
    "uniform": (equal_weights, "vote"),
    "accuracy": (accuracy_weights, "vote"),
    "performance": (performance_weights, "vote"),
    "distribution": (equal_weights, "distribution"),
    "bayesian": (posterior_weights, "distribution"),
    "likelihood": (equal_weights, "likelihood"),
}
