"""How members' answers are combined: a weight for each member, and a rule for what it adds to the scores."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.ensembles._leaves import label_probabilities
from c45ens.ensembles.classifier import softmax
from c45ens.ensembles.committee import Rule
from c45ens.ensembles.task import Member, Task
from c45ens.tree import predict_each


def own_weights(task: Task, members: Sequence[Member]) -> Floats:
    return np.array([member.vote for member in members])


def equal_weights(task: Task, members: Sequence[Member]) -> Floats:
    return np.ones(len(members))


def accuracy_weights(task: Task, members: Sequence[Member]) -> Floats:
    """The log odds of being right on the training cases."""
    trees, step = [member.tree for member in members], 1 + 2**20 // len(task.rows)  # bounds the memory
    blocks = (predict_each(trees[t : t + step], task.data.X, task.rows) for t in range(0, len(trees), step))
    errors = [task.error(predicted) for block in blocks for predicted in block]
    clipped = np.clip(errors, 0.5 / task.total, 0.5)
    return _relative(np.log((1 - clipped) / clipped))


def performance_weights(task: Task, members: Sequence[Member]) -> Floats:
    """Accuracy on unseen cases. A member that saw every case is taken to be average."""
    known = [member.out_of_bag_error for member in members if member.out_of_bag_error is not None]
    average = sum(known) / max(len(known), 1)
    return _relative(
        1 - np.array([average if m.out_of_bag_error is None else m.out_of_bag_error for m in members])
    )


def posterior_weights(task: Task, members: Sequence[Member]) -> Floats:
    """P(member | training cases), from equal priors, with one case of each class added to every leaf."""
    chances = (label_probabilities(m.tree, m.tree.reach(task.data.X, task.rows), task.y) for m in members)
    log_likelihoods = [(np.log(chance) * task.cases).sum() for chance in chances]
    # A floor keeps the early stages meaningful, where every weight so far may have underflowed.
    return np.maximum(softmax(np.array([log_likelihoods])).ravel(), 1e-300)


def _relative(weights: Floats) -> Floats:
    # Equal weights become exactly 1, so that their sums tie where the uniform vote's do.
    return weights / weights.max() if weights.any() else weights


COMBINERS: Mapping[str, tuple[Callable[[Task, Sequence[Member]], Floats], Rule]] = {
    "own": (own_weights, "vote"),
    "uniform": (equal_weights, "vote"),
    "accuracy": (accuracy_weights, "vote"),
    "performance": (performance_weights, "vote"),
    "distribution": (equal_weights, "distribution"),
    "bayesian": (posterior_weights, "distribution"),
    "likelihood": (equal_weights, "likelihood"),
}
