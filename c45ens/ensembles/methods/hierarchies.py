"""Arbiter trees and combiner trees (Chan and Stolfo, 1995).

Each disjoint part of the cases gets a C4.5 tree. These are joined in pairs, level by level, up to one root.
No tree at a join learns from more rows than the largest part has.
"""

import math
from collections.abc import Callable, Sequence
from typing import Self

import numpy as np
from pydantic import Field

from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.datasets.folds import Folds
from c45ens.datasets.schema import Schema
from c45ens.ensembles.assembly import standalone
from c45ens.ensembles.classifier import Classifier, SingleTree, State
from c45ens.ensembles.declaration import Method
from c45ens.ensembles.methods.stacking import label_schema, learn_over
from c45ens.ensembles.options import MethodOptions
from c45ens.ensembles.state import require, restore
from c45ens.ensembles.task import Task
from c45ens.tree import Tree

# Joins two classifiers. It also takes the cases of both their parts, as shuffled entries of the parts'
# `Folds`, and the most entries that it may learn from.
Join = Callable[[Classifier, Classifier, Ints, int], Classifier]


class PartOptions(MethodOptions):
    parts: int = Field(
        default=4, ge=1, le=10_000, description="Disjoint parts of the cases, each with its own tree."
    )


class ArbiterOptions(PartOptions):
    rule: int = Field(
        default=1,
        ge=1,
        le=3,
        description="Arbiters learn from: 1 disagreements; 2 wrong agreements too; 3 each kind apart.",
    )


class CombinerOptions(PartOptions):
    with_attributes: bool = Field(
        default=False, description="A combiner sees the attributes beside the two predictions."
    )


class Arbitration(Classifier, kind="arbitration"):
    """Two classifiers and their arbiters. An arbiter that had nothing to learn from is None.

    `on_dispute` decides where the two differ. Where they agree their class stands, unless `confirmer`
    (rule 3) gives another, and then `on_doubt` decides.
    """

    def __init__(
        self,
        left: Classifier,
        right: Classifier,
        on_dispute: Tree | None,
        on_doubt: Tree | None = None,
        confirmer: Tree | None = None,
    ) -> None:
        self.left, self.right = left, right
        self.arbiters = (on_dispute, on_doubt, confirmer)

    @property
    def members(self) -> Sequence[Classifier]:
        arbiters = [SingleTree(tree) for tree in self.arbiters if tree]
        return [*self.left.members, *self.right.members, *arbiters]

    def predict(self, X: Floats, rows: Ints | None = None) -> Ints:
        labels = self.left.predict(X, rows)
        rows = np.arange(len(X)) if rows is None else rows
        agreed = labels == self.right.predict(X, rows)
        for arbiter, referred in self._referrals(labels, agreed, X, rows):
            labels[referred] = arbiter.predict(X, rows[referred])
        return labels

    def predict_proba(self, X: Floats, rows: Ints | None = None) -> Floats:
        proba, other = self.left.predict_proba(X, rows), self.right.predict_proba(X, rows)
        labels = self.decide(proba)
        rows = np.arange(len(X)) if rows is None else rows
        agreed = labels == self.decide(other)
        proba = np.where(agreed[:, None], (proba + other) / 2, proba)
        for arbiter, referred in self._referrals(labels, agreed, X, rows):
            proba[referred] = arbiter.predict_proba(X, rows[referred])
        return proba

    def _referrals(self, labels: Ints, agreed: Bools, X: Floats, rows: Ints) -> list[tuple[Tree, Bools]]:
        """The arbiters that have a say, each with the rows that it decides."""
        on_dispute, on_doubt, confirmer = self.arbiters
        referrals = [(on_dispute, ~agreed)] if on_dispute else []
        if on_doubt and confirmer:
            referrals.append((on_doubt, agreed & (confirmer.predict(X, rows) != labels)))
        return referrals

    def state(self) -> State:
        return {"left": self.left, "right": self.right, "arbiters": self.arbiters}

    @classmethod
    def restore(cls, state: State, schema: Schema) -> Self:
        arbiters = [None if tree is None else Tree.from_arrays(tree, schema) for tree in state["arbiters"]]
        return cls(restore(state["left"], schema), restore(state["right"], schema), *arbiters)


class Combination(Classifier, kind="combination"):
    """Two classifiers, and a tree over their predictions and perhaps the attributes."""

    def __init__(self, left: Classifier, right: Classifier, combiner: Tree, with_attributes: bool) -> None:
        self.left, self.right, self.combiner, self.with_attributes = left, right, combiner, with_attributes

    @property
    def members(self) -> Sequence[Classifier]:
        return [*self.left.members, *self.right.members]

    def predict(self, X: Floats, rows: Ints | None = None) -> Ints:
        return self.combiner.predict(_inputs(self.left, self.right, self.with_attributes, X, rows))

    def predict_proba(self, X: Floats, rows: Ints | None = None) -> Floats:
        return self.combiner.predict_proba(_inputs(self.left, self.right, self.with_attributes, X, rows))

    def state(self) -> State:
        return {
            "left": self.left,
            "right": self.right,
            "combiner": self.combiner,
            "with_attributes": self.with_attributes,
        }

    @classmethod
    def restore(cls, state: State, schema: Schema) -> Self:
        with_attributes = state["with_attributes"]
        require(isinstance(with_attributes, bool), "'with_attributes'")
        combiner = Tree.from_arrays(state["combiner"], _input_schema(schema, with_attributes))
        return cls(restore(state["left"], schema), restore(state["right"], schema), combiner, with_attributes)


def arbiter_tree(task: Task, options: ArbiterOptions) -> Classifier:
    parts = _split(task, options)

    def join(left: Classifier, right: Classifier, union: Ints, cap: int) -> Classifier:
        rows = parts.rows[union]
        labels = left.predict(task.data.X, rows)
        disputed = labels != right.predict(task.data.X, rows)
        wrong = labels != task.data.y[rows]

        def arbiter(cases: Bools) -> Tree | None:
            return task.tree(parts.weights_of(union.compress(cases)[:cap])) if cases.any() else None

        if options.rule == 1:
            return Arbitration(left, right, on_dispute=arbiter(disputed))
        if options.rule == 2:
            return Arbitration(left, right, on_dispute=arbiter(disputed | wrong))
        return Arbitration(
            left,
            right,
            on_dispute=arbiter(disputed),
            on_doubt=arbiter(~disputed & wrong),
            confirmer=arbiter(~disputed & ~wrong),
        )

    return _pair_up(task, parts, join)


def combiner_tree(task: Task, options: CombinerOptions) -> Classifier:
    schema, parts = _input_schema(task.data.schema, options.with_attributes), _split(task, options)

    def join(left: Classifier, right: Classifier, union: Ints, cap: int) -> Classifier:
        rows, cases = parts.rows[union[:cap]], parts.weights[union[:cap]]
        inputs = _inputs(left, right, options.with_attributes, task.data.X, rows)
        combiner = learn_over(task, schema, inputs, task.data.y[rows], cases)
        return Combination(left, right, combiner, options.with_attributes)

    return _pair_up(task, parts, join)


def _split(task: Task, options: PartOptions) -> Folds:
    return task.split(0, min(options.parts, task.n_units))


def _pair_up(task: Task, parts: Folds, join: Join) -> Classifier:
    """Grow a tree on each part, and join them. An odd one out moves up a level as it is."""
    n_parts, order = int(parts.fold.max()) + 1, task.shuffled(1, len(parts.rows))
    part_of = parts.fold.take(order)
    cap = math.ceil(len(order) / n_parts)  # the size of the largest part, if they are even
    level: list[Classifier] = [
        SingleTree(task.tree(parts.weights_of(parts.fold == part))) for part in range(n_parts)
    ]
    while len(level) > 1:
        part_of //= 2  # now the pair that each row belongs to
        pairs = enumerate(zip(level[::2], level[1::2], strict=False))
        odd = level[-1:] if len(level) % 2 else []
        level = [join(*pair, order.compress(part_of == i), cap) for i, pair in pairs] + odd
    return level[0]


def _inputs(
    left: Classifier, right: Classifier, with_attributes: bool, X: Floats, rows: Ints | None
) -> Floats:
    """What a combiner sees: the two predicted classes, and then perhaps the attributes."""
    columns = [left.predict(X, rows)[:, None], right.predict(X, rows)[:, None]]
    if with_attributes:
        return np.concatenate([*columns, X if rows is None else X[rows]], axis=1, dtype=np.float64)
    return np.concatenate(columns, axis=1, dtype=np.float64)


def _input_schema(schema: Schema, with_attributes: bool) -> Schema:
    return label_schema(schema, 2, schema.attributes if with_attributes else ())


ARBITER_TREE = Method(
    "arbiter-tree",
    "Arbiter tree",
    "Trees on disjoint parts; arbiters settle their disputes.",
    standalone(arbiter_tree),
    ArbiterOptions,
)
COMBINER_TREE = Method(
    "combiner-tree",
    "Combiner tree",
    "Trees on disjoint parts; trees combine them in pairs.",
    standalone(combiner_tree),
    CombinerOptions,
)
