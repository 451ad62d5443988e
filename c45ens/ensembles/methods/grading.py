"""Grading (Seewald and Fürnkranz, 2001): a tree for each base learner predicts whether it will be right."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.datasets.schema import Schema
from c45ens.ensembles._tallies import winning_classes
from c45ens.ensembles.assembly import standalone
from c45ens.ensembles.classifier import Classifier, State, normalized, tie_order
from c45ens.ensembles.declaration import Method
from c45ens.ensembles.methods.bases import BaseOptions, learn_bases
from c45ens.ensembles.state import require, restore, stored_floats
from c45ens.ensembles.task import Task
from c45ens.tree import Tree

GRADES = ("wrong", "right")


class Graded(Classifier, kind="graded"):
    """The bases that are graded right vote, each with its chance of being right. If none is, all do."""

    def __init__(self, bases: Sequence[Classifier], graders: Sequence[Tree], class_weights: Floats) -> None:
        self.bases, self.graders, self.class_weights = bases, graders, class_weights

    @property
    def members(self) -> Sequence[Classifier]:
        return self.bases

    def predict_proba(self, X: Floats, rows: Ints | None = None) -> Floats:
        trust = np.stack([grader.predict_proba(X, rows)[:, 1] for grader in self.graders])
        graded_right = trust > 0.5  # bases x rows
        votes = np.where(graded_right | ~graded_right.any(axis=0), trust, 0.0)
        votes[:, ~votes.any(axis=0)] = 1  # where every base is surely wrong, they vote alike
        every = np.arange(votes.shape[1])
        scores = np.zeros((len(every), len(self.class_weights)))
        for base, vote in zip(self.bases, votes, strict=True):
            scores[every, base.predict(X, rows)] += vote
        return normalized(scores)

    def decide(self, scores: Floats) -> Ints:
        return winning_classes(scores, tie_order(self.class_weights))

    def state(self) -> State:
        return {"bases": self.bases, "graders": self.graders, "classes": self.class_weights}

    @classmethod
    def restore(cls, state: State, schema: Schema) -> Self:
        bases = [restore(base, schema) for base in state["bases"]]
        graded = replace(schema, classes=GRADES)
        graders = [Tree.from_arrays(arrays, graded) for arrays in state["graders"]]
        require(0 < len(bases) == len(graders), "the number of graders")
        return cls(bases, graders, stored_floats(state, "classes", len(schema.classes), low=0))


def grading(task: Task, options: BaseOptions) -> Classifier:
    """Each grader learns, from the attributes, whether its base's out-of-fold answer was right."""
    bases, (rows, y, cases, answers) = learn_bases(task, options)
    if len(rows) > len(task.rows):  # the parts of a count may get different grades, so each needs a row
        graded = replace(task, data=task.data.take(rows), weights=cases, watch=None)
    else:
        graded = task
    graders = []
    for b, base in enumerate(bases):
        grades = np.zeros(len(graded.data), dtype=np.int32)
        grades[graded.rows] = base.decide(answers[:, b]) == y
        graders.append(replace(graded, data=graded.data.relabel(grades, GRADES)).tree())
    return Graded(bases, graders, task.class_weights)


GRADING = Method(
    "grading",
    "Grading",
    "The base learners that are predicted to be right vote.",
    standalone(grading),
    BaseOptions,
)
