"""A finished tree, and classifying with one or many."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from c45ens.common.arrays import Floats, Ints
from c45ens.datasets.schema import Schema
from c45ens.tree.core._tree import FlatTree, compact
from c45ens.tree.predict._predictor import Predictor
from c45ens.tree.storage import pack, unpack

_WHOLE = np.ones(1)


class Tree(FlatTree):
    """Immutable. `nodes` lists the root, then each level in turn; a node's children are consecutive.

    A sparse test stores one child for all its empty leaves (`branch_of` in core/_common.pxd). Node indices
    and per-node arrays are of the stored nodes; `children` and the counts are of C4.5's tree.

    Rows to classify come as in `Dataset.X`, and `rows` picks some of them without a copy.
    """

    @property
    def node_count(self) -> int:
        """C4.5's size: tests, leaves and empty leaves."""
        if not len(self.subsets):
            return len(self.nodes)
        return 1 + int(self._n_branches().sum())

    @property
    def leaf_count(self) -> int:
        return self.node_count - int(np.count_nonzero(self.nodes["n_children"]))

    @cached_property
    def parents(self) -> Ints:
        """Each node's parent; -1 for the root."""
        return np.concatenate([[-1], np.repeat(np.arange(len(self.nodes)), self.nodes["n_children"])])

    @cached_property
    def depths(self) -> Ints:
        children_end = 1 + np.cumsum(self.nodes["n_children"])
        level_ends = [1]
        while level_ends[-1] < len(self.nodes):
            level_ends.append(int(children_end[level_ends[-1] - 1]))
        return np.repeat(np.arange(len(level_ends)), np.diff(level_ends, prepend=0))

    @property
    def distributions(self) -> Floats:
        """The training weight of each class at each node."""
        dense = np.zeros((len(self.nodes), self.n_classes))
        dense[self._owners(), self.class_weights["label"]] = self.class_weights["weight"]
        return dense

    def path_to_root(self, node: int) -> list[int]:
        """The node, then each of its ancestors."""
        path = [node]
        while path[-1]:
            path.append(int(self.parents[path[-1]]))
        return path

    def children(self, node: int) -> list[int]:
        """The child of each branch. A sparse test's empty one repeats."""
        first, n, start = (int(self.nodes[field][node]) for field in ("first_child", "n_children", "subset"))
        if not n or start < 0 or self.subsets[start] >= 0:
            return list(range(first, first + n))
        children = np.full(-self.subsets[start], first + n - 1)
        children[self.subsets[start + 1 : start + n]] = np.arange(first, first + n - 1)
        return list(children.tolist())

    def in_full(self) -> Self:
        """The same tree with every empty leaf stored, for whatever needs to number them."""
        counts = self._n_branches()
        tests = np.flatnonzero(counts)
        with_entry = tests[self.nodes["subset"][tests] >= 0]
        sparse = with_entry[self.subsets[self.nodes["subset"][with_entry]] < 0]
        if not len(sparse):
            return self
        nodes = self.nodes.copy()
        nodes["n_children"], nodes["subset"][sparse] = counts, -1
        nodes["first_child"][tests] = (1 + np.cumsum(counts) - counts)[tests]
        stored = np.concatenate([[0], *map(self.children, tests.tolist())])
        arrays, _ = compact(FlatTree(nodes[stored], self.class_weights, self.subsets, self.n_classes))
        return type(self)(*arrays, self.n_classes, self.costs)

    def branch_levels(self, node: int) -> list[list[int]]:
        """The levels that each branch of a nominal test takes."""
        n_children, start = int(self.nodes["n_children"][node]), int(self.nodes["subset"][node])
        if start < 0 or self.subsets[start] < 0:
            return [[level] for level in range(n_children if start < 0 else -self.subsets[start])]
        branches = self.subsets[start + 1 : start + 1 + self.subsets[start]]
        return [np.flatnonzero(branches == branch).tolist() for branch in range(n_children)]

    def importances(self, n_attributes: int) -> Floats:
        """The information, in bits times cases, that each attribute's tests gain on the training set."""
        owners, weights = self._owners(), self.class_weights["weight"]
        information = np.bincount(
            owners, weights * (np.log2(self.nodes["weight"][owners]) - np.log2(weights)), len(self.nodes)
        )
        gains = information - np.bincount(self.parents[1:], information[1:], len(self.nodes))
        tests = self.nodes["attribute"] >= 0
        totals = np.bincount(self.nodes["attribute"][tests], np.maximum(gains[tests], 0), n_attributes)
        return totals.astype(np.float64)

    def predict(self, X: Floats, rows: Ints | None = None) -> Ints:
        classes: Ints = Predictor([self], X, rows).predict()[0]
        return classes

    def predict_proba(self, X: Floats, rows: Ints | None = None) -> Floats:
        return Predictor([self], X, rows).distributions(_WHOLE)

    def reach(self, X: Floats, rows: Ints | None = None) -> tuple[Ints, Ints, Floats]:
        """(row position, leaf, fraction) for each leaf that a row ends in; unknown values make several."""
        return Predictor([self], X, rows).reach()

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Plain arrays, free of this release's memory layout."""
        return pack(self)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], schema: Schema) -> Self:
        """The inverse of `to_arrays`. Raises `InputError` unless they are a sound tree for `schema`."""
        return cls(*unpack(arrays, schema))

    def _owners(self) -> Ints:
        return np.repeat(np.arange(len(self.nodes)), self.nodes["n_classes"])

    def _n_branches(self) -> Ints:
        """Per node, with those that are implied."""
        counts: Ints = self.nodes["n_children"].astype(np.intp)
        has_entry = (counts > 0) & (self.nodes["subset"] >= 0)
        heads = self.subsets[self.nodes["subset"][has_entry]]
        counts[has_entry] = np.where(heads < 0, -heads, counts[has_entry])
        return counts


def predict_each(trees: Sequence[Tree], X: Floats, rows: Ints | None = None) -> Ints:
    """Each tree's class for each row."""
    return Predictor(trees, X, rows).predict()


def vote(trees: Sequence[Tree], vote_weights: Floats, X: Floats, rows: Ints | None = None) -> Floats:
    """For each row and class, the summed weight of the trees that predict it."""
    return Predictor(trees, X, rows).vote(np.ascontiguousarray(vote_weights, dtype=np.float64))
