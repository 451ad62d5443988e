"""Stacking (Wolpert, 1992): a meta-learner learns the true class from the bases' out-of-fold answers.

The linear meta-learner is the multi-response linear regression of Ting and Witten (1999). As in StackingC
(Seewald, 2002), the fit for a class sees only the bases' probabilities for that class.

`answers` are always rows x bases x classes.
"""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from pydantic import Field

from c45ens.common.arrays import Floats, Ints
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.schema import Attribute, Schema
from c45ens.ensembles.assembly import standalone
from c45ens.ensembles.classifier import Classifier, State, normalized
from c45ens.ensembles.declaration import Method
from c45ens.ensembles.methods.bases import BaseOptions, learn_bases
from c45ens.ensembles.state import require, restore, stored_floats
from c45ens.ensembles.task import OutOfFold, Task
from c45ens.tree import Tree, grow_variants

RIDGE = 1e-3  # per case: enough to settle bases that answer alike
MIN_SHARE = 1e-9  # of a class, so that the system for one with no cases can still be solved


class StackingOptions(BaseOptions):
    meta: Literal["linear", "c45"] = Field(
        default="linear", description="The meta-learner: a least-squares fit per class, or a tree."
    )
    inputs: Literal["distributions", "labels"] = Field(
        default="distributions", description="What the meta-learner sees of each base learner's answer."
    )


class Stacked(Classifier, kind="stack"):
    """`meta` is a tree, or per class the weight of each base's probability for that class."""

    def __init__(self, bases: Sequence[Classifier], meta: Tree | Floats, from_labels: bool) -> None:
        self.bases, self.meta, self.from_labels = bases, meta, from_labels

    @property
    def members(self) -> Sequence[Classifier]:
        return self.bases

    def predict_proba(self, X: Floats, rows: Ints | None = None) -> Floats:
        answers = np.stack([base.predict_proba(X, rows) for base in self.bases], axis=1)
        if isinstance(self.meta, Tree):
            return self.meta.predict_proba(_tree_inputs(answers, self.from_labels))
        scores = np.einsum("ibc,cb->ic", _linear_inputs(answers, self.from_labels), self.meta)
        return normalized(np.maximum(scores, 0))

    def state(self) -> State:
        return {"bases": self.bases, "meta": self.meta, "from_labels": self.from_labels}

    @classmethod
    def restore(cls, state: State, schema: Schema) -> Self:
        bases, from_labels = [restore(base, schema) for base in state["bases"]], state["from_labels"]
        require(bool(bases) and isinstance(from_labels, bool), "the stack")
        if isinstance(state["meta"], dict):
            meta_schema = _tree_schema(schema, len(bases), from_labels)
            return cls(bases, Tree.from_arrays(state["meta"], meta_schema), from_labels)
        return cls(bases, stored_floats(state, "meta", len(schema.classes), len(bases)), from_labels)


def stacking(task: Task, options: StackingOptions) -> Classifier:
    bases, held_out = learn_bases(task, options)
    _, y, cases, answers = held_out
    from_labels = options.inputs == "labels"
    if options.meta == "linear":
        inputs = held_out._replace(answers=_linear_inputs(answers, from_labels))
        return Stacked(bases, _least_squares(task, inputs), from_labels)
    schema = _tree_schema(task.data.schema, len(bases), from_labels)
    meta = learn_over(task, schema, _tree_inputs(answers, from_labels), y, cases)
    return Stacked(bases, meta, from_labels)


def _least_squares(task: Task, held_out: OutOfFold) -> Floats:
    """Per class, the weights of the bases that best predict whether a case is of that class."""
    _, y, cases, answers = held_out
    n_rows, n_bases, n_classes = answers.shape
    weighted = answers * (cases / task.total)[:, None, None]
    products = np.einsum("iac,ibc->cab", weighted, answers)  # the normal equations, one system per class
    targets = np.zeros((n_classes, n_bases))
    np.add.at(targets, y, weighted[np.arange(n_rows), :, y])
    # The ridge scales with the class's share, and pulls towards the plain mean of the bases.
    ridge = RIDGE * np.maximum(task.class_weights / task.total, MIN_SHARE)[:, None, None]
    solution = np.linalg.solve(products + ridge * np.eye(n_bases), targets[..., None] + ridge / n_bases)
    return np.asarray(solution[..., 0], dtype=np.float64)


def _linear_inputs(answers: Floats, from_labels: bool) -> Floats:
    if not from_labels:
        return answers
    one_hot: Floats = (answers.argmax(axis=2)[..., None] == np.arange(answers.shape[2])).astype(np.float64)
    return one_hot


def _tree_inputs(answers: Floats, from_labels: bool) -> Floats:
    n_rows, n_bases, n_classes = answers.shape
    inputs: Floats = answers.argmax(axis=2) if from_labels else answers.reshape(n_rows, n_bases * n_classes)
    return inputs.astype(np.float64, copy=False)


def _tree_schema(schema: Schema, n_bases: int, from_labels: bool) -> Schema:
    if from_labels:
        return label_schema(schema, n_bases)
    return label_schema(schema, 0, [Attribute(f"p{i}") for i in range(n_bases * len(schema.classes))])


def label_schema(schema: Schema, n_labels: int, also: Sequence[Attribute] = ()) -> Schema:
    """Columns that each hold a predicted class, and then `also`."""
    labels = (Attribute(f"member {i}", "nominal", schema.classes) for i in range(n_labels))
    return Schema((*labels, *also), schema.classes, schema.target)


def learn_over(task: Task, schema: Schema, answers: Floats, y: Ints, cases: Floats) -> Tree:
    """C4.5 from `answers` to the true class, with the task's settings."""
    (tree,) = grow_variants(Dataset(schema, answers, y), cases, task.settings, task.prunings)
    return tree


STACKING = Method(
    "stacking",
    "Stacking",
    "A meta-learner combines the base learners' answers.",
    standalone(stacking),
    StackingOptions,
)
