"""C4.5's windowing (Quinlan, 1993): grow on a sample, add cases that the tree gets wrong, and repeat."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from pydantic import Field

from c45ens.common.arrays import Floats, Ints
from c45ens.common.threads import thread_map
from c45ens.datasets.folds import by_class
from c45ens.ensembles.classifier import Classifier, SingleTree
from c45ens.ensembles.declaration import Method
from c45ens.ensembles.options import MethodOptions
from c45ens.ensembles.task import Task
from c45ens.tree import Tree, grow, prune


class WindowingOptions(MethodOptions):
    trials: int = Field(
        default=10, ge=1, le=100_000, description="Trees to choose from, each from its own window."
    )
    window: int | None = Field(
        default=None, ge=1, description="Rows in the first window; by default max(2 sqrt(rows), rows / 5)."
    )
    increment: int | None = Field(
        default=None,
        ge=1,
        description="Misclassified rows added per cycle; by default a fifth of the first window.",
    )


class Cycle(NamedTuple):
    tree: Tree  # unpruned
    error: float  # on all the training cases
    window_size: int  # in rows


def windowing(task: Task, options: WindowingOptions, prunings: Sequence[bool]) -> list[Classifier]:
    """Each trial offers the tree of its best cycle. The one of least estimated error when pruned is kept."""

    def run_trial(trial: int) -> tuple[Tree, Tree, int]:
        tree, _, size = min(cycles(task, options, trial), key=lambda cycle: cycle.error)
        return prune(tree, task.data, task.weights, task.settings), tree, size

    trials = thread_map(run_trial, range(options.trials), task.jobs)
    pruned, unpruned, size = min(trials, key=lambda trees: trees[0].nodes["error"][0])
    classifiers: list[Classifier] = [SingleTree(pruned if is_pruned else unpruned) for is_pruned in prunings]
    for classifier in classifiers:
        classifier.record["window"] = size
    return classifiers


def cycles(task: Task, options: WindowingOptions, trial: int) -> Iterator[Cycle]:
    """Grow a tree on the window and widen it, until the tree is right on every row outside."""
    n_rows = len(task.rows)
    first_size = min(options.window or int(max(2 * math.sqrt(n_rows), n_rows / 5)), n_rows)
    increment = options.increment or max(first_size // 5, 1)
    order = task.shuffled(trial, n_rows)
    added = balanced_start(task.y, order, first_size)
    outside, size = np.ones(n_rows, dtype=bool), 0
    window: Floats = np.zeros(len(task.data))
    while len(added):
        window[task.rows[added]] = task.cases[added]
        outside[added] = False
        size += len(added)
        tree = grow(task.data, window, task.settings, training_weights=task.weights)
        predicted = task.predictions(tree)
        yield Cycle(tree, task.error(predicted), size)
        missed = order[((predicted != task.y) & outside)[order]]
        # As in C4.5, at least half of the missed rows are added.
        added = missed[: max(min(len(missed), increment), len(missed) // 2)]


def balanced_start(y: Ints, order: Ints, size: int) -> Ints:
    """The first `size` positions in `order` that are as evenly spread over the classes as can be."""
    counts = np.bincount(y)
    grouped, starts = by_class(y, order), (counts.cumsum() - counts).tolist()
    rarest_first = sorted((count, label) for label, count in enumerate(counts.tolist()) if count)
    chosen = []
    # The places that a rare class cannot fill are shared among the later ones.
    for done, (count, label) in enumerate(rarest_first):
        places = min(count, size // (len(rarest_first) - done))
        chosen.append(grouped[starts[label] : starts[label] + places])
        size -= places
    return np.concatenate(chosen)


WINDOWING = Method(
    "windowing",
    "Windowing",
    "One tree, from a sample that grows by its own mistakes.",
    windowing,
    WindowingOptions,
)
