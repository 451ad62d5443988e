"""Many trees over bins, in a few arrays of small integers. A node takes about a tenth of a `Tree`'s bytes."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import pairwise, repeat
from typing import Self, TypeVar

import numpy as np

from c45ens.common.arrays import Ints, row_blocks
from c45ens.ensembles.classifier import State
from c45ens.ensembles.robust._unpacking import unpack_nodes
from c45ens.ensembles.robust.binning import LAST_BIN
from c45ens.ensembles.state import stored_integers
from c45ens.tree import Tree
from c45ens.tree.core._tree import CLASS_WEIGHT
from c45ens.tree.tree import joined_class_weights, joined_nodes

BATCH = 25  # trees

Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class PackedTrees:
    """The trees lie one after another, each in breadth-first order. Every test has two branches.

    A leaf has a score for at least one class, and the other classes have 0.
    """

    columns: Ints  # per node: 0 for a leaf, or else 1 + the column that it tests
    cuts: Ints  # per test: the last bin of its first branch
    cases: Ints  # per leaf: those that it was grown from
    sizes: Ints  # per leaf: its number of scores
    labels: Ints  # per score: its class
    scores: Ints

    @classmethod
    def of(cls, trees: Sequence[Tree], node_scores: Sequence[Ints] | None = None) -> Self:
        """`node_scores` is nodes x classes for each tree. By default, the scores are counts of cases."""
        scores = repeat(None) if node_scores is None else batches(node_scores)
        by_field = zip(*map(_arrays, batches(trees), scores), strict=True)
        return cls(*(_narrowed(np.concatenate(parts)) for parts in by_field))

    @property
    def n_trees(self) -> int:
        return len(self.cases) - len(self.cuts)  # each has one more leaf than it has tests

    def unpacked(self, n_classes: int, score_unit: float | None = None) -> list[Tree]:
        """Trees whose `predict_proba` gives the scores, in `score_unit` or else as shares of the cases.

        So `Forest` sums the scores and `Attribution` explains them, as they do for class distributions. The
        trees are good for nothing else, since a score may be negative.
        """
        per_node = (np.asarray(a, np.int64) for a in (self.columns, self.cuts, self.cases, self.sizes))
        nodes, ends = unpack_nodes(*per_node)
        weights = np.empty(len(self.scores), CLASS_WEIGHT)
        weights["label"], weights["weight"] = self.labels, self.scores
        if score_unit is not None:
            weights["weight"] *= score_unit * self.cases.repeat(self.sizes)
        firsts = np.append(0, nodes["n_classes"].cumsum())
        no_subsets = np.empty(0, np.int32)
        return [
            Tree(nodes[start:end], weights[firsts[start] : firsts[end]], no_subsets, n_classes)
            for start, end in pairwise([0, *ends])
        ]

    def state(self) -> State:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def restore(cls, state: State, n_columns: int, n_classes: int, lowest_score: int) -> Self:
        """It checks each array. `unpacked` checks that together they are whole trees."""
        sizes = stored_integers(state, "sizes", low=1, high=n_classes)
        n_scores = int(sizes.sum(dtype=np.int64))
        return cls(
            stored_integers(state, "columns", high=n_columns),
            stored_integers(state, "cuts", high=LAST_BIN),
            stored_integers(state, "cases", len(sizes), low=1),
            sizes,
            stored_integers(state, "labels", n_scores, high=n_classes - 1),
            stored_integers(state, "scores", n_scores, low=lowest_score),
        )


def batches(items: Sequence[Item]) -> list[Sequence[Item]]:
    """Enough trees at a time to hide Python's overhead, and few enough to copy in little memory."""
    return [items[block] for block in row_blocks(len(items), BATCH)]


def _arrays(trees: Sequence[Tree], node_scores: Sequence[Ints] | None) -> list[Ints]:
    """The fields of `PackedTrees`."""
    nodes = joined_nodes(trees)
    is_leaf = nodes["n_children"] == 0
    if node_scores is None:
        counts = joined_class_weights(trees)[is_leaf.repeat(nodes["n_classes"])]
        sizes, labels, scores = nodes["n_classes"][is_leaf], counts["label"], counts["weight"]
    else:
        dense = np.concatenate(node_scores)[is_leaf]
        is_stored = dense != 0
        is_stored[:, 0] |= ~is_stored.any(axis=1)
        sizes, labels, scores = is_stored.sum(axis=1), is_stored.nonzero()[1], dense[is_stored]
    arrays = (
        nodes["attribute"] + 1,
        nodes["threshold"][~is_leaf],
        nodes["weight"][is_leaf],
        sizes,
        labels,
        scores,
    )
    return [array.astype(np.int32) for array in arrays]


def _narrowed(values: Ints) -> Ints:
    """Whole numbers in the smallest type that holds them."""
    low, high = int(values.min(initial=0)), int(values.max(initial=0))
    return values.astype(np.min_scalar_type(min(low, -high - 1) if low < 0 else high))
