"""A tree's tests and leaves in words, shared by every way of printing or drawing it."""

from collections.abc import Collection, Sequence
from datetime import timedelta

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.wording import printable
from c45ens.datasets.parsing.labels import EPOCH, MIDNIGHT
from c45ens.datasets.schema import Attribute, Schema
from c45ens.tree import Tree
from c45ens.tree.conditions import shortest_float32

_ROUNDING_NOISE = 1e-9  # an error below this is what is left of a sum of fractions, and is not printed


def spell_threshold(value: float, attribute: Attribute, float32: Collection[str] = ()) -> str:
    """The shortest text that reads back as exactly this number or date.

    `float32` names the columns that came as that type, as `Schema.float32` does.
    """
    if attribute.kind == "date":
        try:
            return (EPOCH + timedelta(seconds=value)).isoformat(" ").removesuffix(MIDNIGHT)
        except OverflowError:
            pass  # outside the years 1 to 9999
    if attribute.name in float32:  # new values of the column are rounded to float32 too, so this reads back
        value = shortest_float32(value)
    return repr(value).removesuffix(".0")


def spell_levels(levels: list[str]) -> str:
    """`= red` for one level, and `in {red,blue}` for several."""
    return f"= {levels[0]}" if len(levels) == 1 else f"in {{{','.join(levels)}}}"


class Outline:
    """A tree with its schema, which answers questions about a node given by its index.

    The nodes' fields are copied to plain lists, since reading one from a record array is slow.
    """

    def __init__(self, tree: Tree, schema: Schema) -> None:
        self.tree = tree
        self.schema = schema
        nodes = tree.nodes
        self.tested: list[int] = nodes["attribute"].tolist()  # the attribute, or negative at a leaf
        self.thresholds: list[float] = nodes["threshold"].tolist()
        self.labels: list[int] = nodes["label"].tolist()
        self.predictions: list[int] = nodes["prediction"].tolist()  # not the label where classes tie
        self.weights: list[float] = nodes["weight"].tolist()
        self.errors: list[float] = nodes["error"].tolist()
        self._has_entry: list[bool] = (nodes["subset"] >= 0).tolist()  # in `tree.subsets`
        self._first_child: list[int] = nodes["first_child"].tolist()
        self._n_children: list[int] = nodes["n_children"].tolist()

    def is_leaf(self, node: int) -> bool:
        return self.tested[node] < 0

    def is_cut(self, node: int) -> bool:
        """Whether this test compares with a threshold."""
        return not self.attribute(node).levels

    def children(self, node: int) -> Sequence[int]:
        """The child that each branch leads to, as `Tree.children` gives it, but faster for plain tests."""
        if self._has_entry[node]:
            return self.tree.children(node)
        if self.is_leaf(node):
            return ()
        first = self._first_child[node]
        return range(first, first + self._n_children[node])

    def attribute(self, node: int) -> Attribute:
        return self.schema.attributes[self.tested[node]]

    def name(self, node: int) -> str:
        return printable(self.attribute(node).name)

    def threshold(self, node: int) -> str:
        return spell_threshold(self.thresholds[node], self.attribute(node), self.schema.float32)

    def levels(self, node: int) -> list[list[str]]:
        """The levels that take each branch of a nominal test."""
        declared = self.attribute(node).levels
        return [[printable(declared[level]) for level in branch] for branch in self.tree.branch_levels(node)]

    def outcomes(self, node: int) -> list[str]:
        """Per branch, what follows the attribute's name: `<= 3`, `= red` or `in {red,blue}`."""
        if self.is_cut(node):
            threshold = self.threshold(node)
            return [f"<= {threshold}", f"> {threshold}"]
        return [spell_levels(levels) for levels in self.levels(node)]

    def counts(self, nodes: list[int]) -> Floats:
        """The training weight of each class at these nodes together."""
        spans = self.tree.nodes[["first_class", "n_classes"]][nodes].tolist()
        held = np.concatenate([self.tree.class_weights[first : first + n] for first, n in spans])
        return np.bincount(held["label"], held["weight"], self.tree.n_classes).astype(np.float64)

    def label(self, node: int) -> str:
        return printable(self.schema.classes[self.labels[node]])

    def cases(self, node: int) -> str:
        """`(cases)` or `(cases/errors)`, as C4.5 writes them."""
        weight, error = self.weights[node], self.errors[node]
        return f"({weight:.1f}/{error:.1f})" if error > _ROUNDING_NOISE else f"({weight:.1f})"

    def leaf_text(self, node: int) -> str:
        """`class (cases/errors)`."""
        return f"{self.label(node)} {self.cases(node)}"
