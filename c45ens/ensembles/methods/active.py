"""Active learning: the training rows are a pool, and a row's label is read only once it is asked for.

Uncertainty sampling (Lewis and Gale, 1994) asks for the labels that the current classifier is least sure of.
In heterogeneous sampling (Lewis and Catlett, 1994), a cheap learner asks, and C4.5 learns from the result.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Literal, Self

import numpy as np
from pydantic import Field

from c45ens.common.arrays import Floats, Ints
from c45ens.common.errors import InputError
from c45ens.common.threads import checkpoint
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.schema import Schema
from c45ens.ensembles._leaves import highest_probabilities
from c45ens.ensembles.assembly import standalone
from c45ens.ensembles.classifier import Classifier, Decide, HeldOutPredictions, SingleTree, State
from c45ens.ensembles.declaration import Method, RecordKey, declare_key
from c45ens.ensembles.methods.naive_bayes import NaiveBayes
from c45ens.ensembles.methods.single import CostOptions
from c45ens.ensembles.state import require
from c45ens.ensembles.task import Task, as_cases, as_seed
from c45ens.tree import Tree, TreeSettings, predict_each

Selector = Literal["c45", "naive-bayes"]  # the learner whose doubts choose the rows
ASKED = declare_key("asked", RecordKey("Labels asked for", holds="rows"))


class SamplingOptions(CostOptions):
    budget: int = Field(default=500, ge=1, description="The most labels to ask for.")
    batch: int = Field(default=10, ge=1, description="Labels asked for at a time.")
    stages: int = Field(
        default=25, ge=1, description="The most points on the curve of error against labels used."
    )


class LearningCurve(SingleTree, kind="learning-curve"):
    """The tree from all the labels asked for. Its stages are trees from the labels asked for earlier."""

    def __init__(self, curve: Sequence[Tree], labels_used: Sequence[int]) -> None:
        super().__init__(curve[-1])
        self.curve, self.labels_used = tuple(curve), list(labels_used)

    def staged_proba(self, X: Floats) -> Iterator[Floats]:
        return (SingleTree(tree).predict_proba(X) for tree in self.curve)

    def staged_predict(self, X: Floats) -> Iterator[Ints]:
        return (tree.predict(X) for tree in self.curve)

    def predict_held_out(
        self, X: Floats, rows: Ints | None = None, decide: Decide | None = None
    ) -> HeldOutPredictions:
        if decide is None:
            staged = predict_each(self.curve, X, rows)
            own = staged[-1:]
        else:
            staged = np.stack([decide(SingleTree(tree).predict_proba(X, rows)) for tree in self.curve])
            own = self.predict(X, rows)[None]
        proba = self.predict_proba(X, rows)
        return HeldOutPredictions(staged[-1], proba, own, np.array(self.labels_used), staged, "labels")

    def state(self) -> State:
        return {"curve": self.curve, "labels_used": self.labels_used}

    @classmethod
    def restore(cls, state: State, schema: Schema) -> Self:
        curve, used = [Tree.from_arrays(arrays, schema) for arrays in state["curve"]], state["labels_used"]
        rising = all(type(later) is int and earlier < later for earlier, later in pairwise([0, *used]))
        require(rising and 0 < len(curve) == len(used), "the learning curve")
        return cls(curve, used)


def _sample(task: Task, options: SamplingOptions, selector: Selector | None) -> Classifier:
    """Ask for labels a batch at a time. Without a `selector`, the rows are asked for in a random order."""
    costs = options.costs(task.data.schema)
    # The pool's random order gives the first batch and breaks ties. Asked rows move to its front.
    pool = task.rows[task.shuffled(0, len(task.rows))]
    budget = min(options.budget, len(pool))
    batch = min(options.batch, budget)
    ends = [*range(batch, budget, batch), budget]  # the number of labels after each batch
    stages = _evenly_spaced(ends, options.stages)
    is_stage = set(stages)
    curve, weights, start = [], np.zeros(len(task.data)), 0
    for end in ends if selector else stages:
        checkpoint()
        asked, start = pool[start:end], end
        weights[asked] = task.weights[asked]
        if selector == "c45" or end in is_stage:
            tree = task.tree(weights, costs=costs)
        if end in is_stage:
            curve.append(tree)
        if selector and end < budget:
            rest = pool[end:]
            if selector == "c45":
                certainties = certainty(tree, task.data.X, rest)
            else:
                certainties = NaiveBayes.learn(replace(task, weights=weights)).certainty(task.data.X, rest)
            _move_to_front(rest, least(certainties, batch))
    task.record[ASKED] = pool[:budget].tolist()
    task.record["stop_reason"] = "budget spent" if budget == options.budget else "pool spent"
    return LearningCurve(curve, stages)


def _evenly_spaced(ends: list[int], most: int) -> list[int]:
    """At most `most` of `ends`, in equal steps back from the last."""
    step = 1 + (len(ends) - 1) // most
    return ends[::-step][::-1]


def certainty(tree: Tree, X: Floats, rows: Ints) -> Floats:
    """Each row's highest class probability, with one case of each class added to every leaf."""
    return highest_probabilities(tree, tree.reach(X, rows), len(rows))


def _move_to_front(rows: Ints, positions: Ints) -> None:
    """Reorder `rows` in place: those at `positions` first, and then the others as they were."""
    behind = np.ones(len(rows), dtype=bool)
    behind[positions] = False
    rows[: len(positions)], rows[len(positions) :] = rows[positions], rows[behind]


def least(values: Floats, n: int) -> Ints:
    """The positions of the `n` lowest values, lowest first; the earlier on a tie."""
    if n >= len(values):
        return values.argsort(kind="stable")
    # Only the values up to the nth lowest need sorting.
    (low,) = (values <= np.partition(values, n - 1)[n - 1]).nonzero()
    lowest: Ints = low[values[low].argsort(kind="stable")[:n]]
    return lowest


def most_uncertain(
    data: Dataset,
    pool_X: Floats,
    n: int,
    *,
    settings: TreeSettings | None = None,
    seed: int = 0,
    method: Selector = "c45",
) -> tuple[Ints, Floats]:
    """The `n` rows of the pool most worth labelling next, least certain first, and their certainties."""
    if n < 1:
        raise InputError(f"Ask for at least one row, not {n}.")
    weights = as_cases(data.training_weights(), len(data))
    task = Task(data, weights, settings or TreeSettings(), as_seed(seed))
    order = task.shuffled(0, len(pool_X))
    if method == "c45":
        certainties = certainty(task.tree(), pool_X, order)
    else:
        certainties = NaiveBayes.learn(task).certainty(pool_X, order)
    chosen = least(certainties, n)
    return order[chosen], certainties[chosen]


def _sampler(name: str, title: str, summary: str, selector: Selector | None) -> Method:
    fitter = standalone(partial(_sample, selector=selector))
    return Method(name, title, summary, fitter, SamplingOptions, asks_labels=True)


UNCERTAINTY_SAMPLING = _sampler(
    "uncertainty-sampling", "Uncertainty sampling", "C4.5 asks for the labels it is least sure of.", "c45"
)
HETEROGENEOUS_SAMPLING = _sampler(
    "heterogeneous-sampling",
    "Heterogeneous sampling",
    "Naive Bayes asks for labels; C4.5 learns.",
    "naive-bayes",
)
RANDOM_SAMPLING = _sampler(
    "random-sampling", "Random sampling", "Labels are asked for at random: the baseline.", None
)
