"""One tree of an ensemble in the making."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from c45ens.common.arrays import Ints
from c45ens.ensembles.task import Task
from c45ens.tree import Tree, predict_each


class Member(NamedTuple):
    tree: Tree
    vote: float = 1.0
    unseen_error: float | None = None  # on training cases that it did not learn from, if an option needs it


def training_predictions(task: Task, members: Sequence[Member]) -> Iterator[Ints]:
    """Each member's classes for the training rows, a few members at a time to bound the memory."""
    step = 1 + 2**20 // len(task.rows)
    for start in range(0, len(members), step):
        trees = [member.tree for member in members[start : start + step]]
        yield from predict_each(trees, task.data.X, task.rows)
