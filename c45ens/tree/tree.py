"""A finished tree, and classifying with one or many."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from c45ens.common.arrays import Floats, Ints, sum_by
from c45ens.datasets.schema import Schema
from c45ens.tree.core._tree import CLASS_WEIGHT, NODE, FlatTree, compact
from c45ens.tree.predict._predictor import Predictor
from c45ens.tree.storage import pack, unpack

_ONE_VOTE = np.ones(1)


class Tree(FlatTree):
    """An immutable C4.5 tree.

    `nodes` is a record array with the fields of `Node` in core/_common.pxd. It is in breadth-first order, so
    the root comes first and a node's children are consecutive. `class_weights` has the training weight of the
    classes at each node in turn, and `subsets` an entry for each subset test and each sparse test, as
    `branch_of` in that file describes.

    A *sparse* test is on an attribute of many levels, and stores one child for all its empty leaves. Node
    indices and per-node arrays refer to the stored nodes. `children` and the counts describe the full tree.

    The methods that classify take `X` encoded as `Dataset.X` is. `rows` picks some rows without a copy.
    """

    @property
    def node_count(self) -> int:
        """C4.5's size: tests, leaves and empty leaves."""
        if not len(self.subsets):
            return len(self.nodes)
        return 1 + int(self._n_branches().sum())

    @property
    def leaf_count(self) -> int:
        """The number of leaves, with the empty ones."""
        return self.node_count - int(np.count_nonzero(self.nodes["n_children"]))

    @cached_property
    def parents(self) -> Ints:
        """Each node's parent; -1 for the root."""
        return np.concatenate([[-1], np.repeat(np.arange(len(self.nodes)), self.nodes["n_children"])])

    @cached_property
    def depths(self) -> Ints:
        """Each node's depth; 0 for the root."""
        # In breadth-first order, each depth ends with the children of the last node of the depth above.
        children_end = 1 + np.cumsum(self.nodes["n_children"])
        depth_ends = [1]
        while depth_ends[-1] < len(self.nodes):
            depth_ends.append(int(children_end[depth_ends[-1] - 1]))
        return np.repeat(np.arange(len(depth_ends)), np.diff(depth_ends, prepend=0))

    @property
    def distributions(self) -> Floats:
        """Nodes x classes: the training weight of each class at each node."""
        dense = np.zeros((len(self.nodes), self.n_classes))
        dense[_class_weight_nodes(self.nodes), self.class_weights["label"]] = self.class_weights["weight"]
        return dense

    def path_to_root(self, node: int) -> list[int]:
        """The node, then each of its ancestors."""
        path = [node]
        while path[-1] != 0:
            path.append(int(self.parents[path[-1]]))
        return path

    def children(self, node: int) -> list[int]:
        """The child of each branch. A sparse test's shared empty leaf repeats."""
        first, n, start = (int(self.nodes[field][node]) for field in ("first_child", "n_children", "subset"))
        is_sparse = n > 0 and start >= 0 and self.subsets[start] < 0
        if not is_sparse:
            return list(range(first, first + n))
        n_levels, shared_leaf = -self.subsets[start], first + n - 1
        children = np.full(n_levels, shared_leaf)
        children[self.subsets[start + 1 : start + n]] = np.arange(first, shared_leaf)
        return list(children.tolist())

    def in_full(self) -> Self:
        """The same tree with every empty leaf stored, for whatever needs to number them."""
        n_branches = self._n_branches()
        tests = np.flatnonzero(n_branches)
        with_entry = tests[self.nodes["subset"][tests] >= 0]
        sparse = with_entry[self.subsets[self.nodes["subset"][with_entry]] < 0]
        if not len(sparse):
            return self
        nodes = self.nodes.copy()
        nodes["n_children"] = n_branches
        nodes["subset"][sparse] = -1
        nodes["first_child"][tests] = (1 + np.cumsum(n_branches) - n_branches)[tests]
        stored = np.concatenate([[0], *map(self.children, tests.tolist())])  # for each node of the full tree
        arrays, _ = compact(FlatTree(nodes[stored], self.class_weights, self.subsets, self.n_classes))
        return type(self)(*arrays, self.n_classes, self.costs)

    def branch_levels(self, node: int) -> list[list[int]]:
        """The levels that each branch of a nominal test takes."""
        n_children, start = int(self.nodes["n_children"][node]), int(self.nodes["subset"][node])
        if start < 0:  # a branch per level
            return [[level] for level in range(n_children)]
        if self.subsets[start] < 0:  # the same, stored sparsely
            return [[level] for level in range(-self.subsets[start])]
        branch_of_level = self.subsets[start + 1 : start + 1 + self.subsets[start]]
        return [np.flatnonzero(branch_of_level == branch).tolist() for branch in range(n_children)]

    def importances(self, n_attributes: int) -> Floats:
        """The `information_gained` by each attribute's tests."""
        return information_gained([self], n_attributes)

    def predict(self, X: Floats, rows: Ints | None = None) -> Ints:
        """The class of each row, as int32. It takes account of the tree's `costs`."""
        classes: Ints = Predictor([self], X, rows).predict()[0]
        return classes

    def predict_proba(self, X: Floats, rows: Ints | None = None) -> Floats:
        """Rows x classes: the class distribution at each row's leaves. It ignores the tree's `costs`."""
        return Predictor([self], X, rows).distributions(_ONE_VOTE)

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

    def _n_branches(self) -> Ints:
        """Each node's number of branches, with the empty ones that a sparse test does not store."""
        counts: Ints = self.nodes["n_children"].astype(np.intp)
        has_entry = (counts > 0) & (self.nodes["subset"] >= 0)
        heads = self.subsets[self.nodes["subset"][has_entry]]  # the number of levels, negated if sparse
        counts[has_entry] = np.where(heads < 0, -heads, counts[has_entry])
        return counts


def joined_nodes(trees: Sequence[FlatTree]) -> NDArray[Any]:
    """The trees' nodes end to end. Joining their bytes is many times quicker than `np.concatenate`."""
    return np.frombuffer(b"".join([tree.nodes.view(np.uint8).data for tree in trees]), NODE)


def joined_class_weights(trees: Sequence[FlatTree]) -> NDArray[Any]:
    return np.frombuffer(b"".join([tree.class_weights.view(np.uint8).data for tree in trees]), CLASS_WEIGHT)


def _class_weight_nodes(nodes: NDArray[Any]) -> Ints:
    """The node of each of their class weights."""
    return np.repeat(np.arange(len(nodes)), nodes["n_classes"])


def information_gained(trees: Sequence[FlatTree], n_attributes: int) -> Floats:
    """The information, in bits times cases, that each attribute's tests gain on the trees' training sets.

    This is the mean decrease in impurity, with entropy as the impurity, before it is normalized.
    """
    nodes, weights = joined_nodes(trees), joined_class_weights(trees)["weight"]
    owners = _class_weight_nodes(nodes)
    information = sum_by(owners, weights * (np.log2(nodes["weight"][owners]) - np.log2(weights)), len(nodes))
    roots = np.cumsum([0, *(len(tree.nodes) for tree in trees)])[:-1]
    parents = np.repeat(np.arange(len(nodes)), nodes["n_children"])
    gains = information - sum_by(parents, np.delete(information, roots), len(nodes))
    tests = nodes["attribute"] >= 0
    return sum_by(nodes["attribute"][tests], np.maximum(gains[tests], 0), n_attributes)


def predict_each(trees: Sequence[Tree], X: Floats, rows: Ints | None = None) -> Ints:
    """Trees x rows: each tree's class for each row."""
    return Predictor(trees, X, rows).predict()


def vote(trees: Sequence[Tree], vote_weights: Floats, X: Floats, rows: Ints | None = None) -> Floats:
    """Rows x classes: the summed weight of the trees that predict each class."""
    return Predictor(trees, X, rows).vote(np.ascontiguousarray(vote_weights, dtype=np.float64))
