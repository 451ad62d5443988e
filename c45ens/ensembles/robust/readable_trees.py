"""Trees over bins, restated over the data's own attributes and classes, for users to read."""

from collections.abc import Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from c45ens.common.arrays import Floats, Ints
from c45ens.ensembles.robust._elementary import softmax
from c45ens.ensembles.robust.binning import Binning
from c45ens.tree import Tree
from c45ens.tree.core._tree import CLASS_WEIGHT, compact


class ReadableTrees(Sequence[Tree]):
    """Each tree is made when it is asked for, since a test on a nominal attribute lists all its levels.

    A tree says what is done with known values, and leaves out the branches that only unknown ones take. A
    boosted leaf shows its cases in the shares that its scores would give to classes that start equal.

    `parts` has the boosted trees, and then the forest's, as `PackedTrees.unpacked` gives them.
    """

    def __init__(
        self, parts: Sequence[Sequence[Tree]], binning: Binning, classes: Ints, n_classes: int
    ) -> None:
        self._trees = [tree for part in parts for tree in part]
        self._n_boosted = len(parts[0])
        self._binning, self._classes, self._n_classes = binning, classes, n_classes

    def __len__(self) -> int:
        return len(self._trees)

    @overload
    def __getitem__(self, index: int) -> Tree: ...
    @overload
    def __getitem__(self, index: slice) -> list[Tree]: ...
    def __getitem__(self, index: int | slice) -> Tree | list[Tree]:
        picked = range(len(self))[index]
        if isinstance(picked, range):
            return [self[one] for one in picked]
        tree = _with_own_tests(self._trees[picked], self._binning)
        cases, counts = tree.nodes["weight"][:, None], tree.distributions
        if picked < self._n_boosted:
            counts = softmax(counts / cases) * cases * (tree.nodes["n_children"] == 0)[:, None]
        return _with_counts(tree, counts, self._classes, self._n_classes)


def _with_own_tests(tree: Tree, binning: Binning) -> Tree:
    nodes, entries, n_entries = tree.nodes.copy(), [np.empty(0, np.int32)], 0
    for index in np.flatnonzero(nodes["n_children"])[::-1].tolist():  # children before their parents
        node = nodes[index]  # a view
        column, cut = int(node["attribute"]), int(node["threshold"])
        own = binning.entries_of(column)
        node["attribute"] = binning.attributes[column]
        if binning.is_nominal[column]:
            goes_right = own > cut
        else:
            node["threshold"] = own[cut] if cut < len(own) else np.inf
            goes_right = np.array([-1, 1]) * np.finfo(float).max >= node["threshold"]
        if goes_right.all() or not goes_right.any():
            nodes[index] = nodes[node["first_child"] + goes_right[0]]
        elif binning.is_nominal[column]:
            node["threshold"], node["subset"] = np.nan, n_entries
            entries.append(np.append(len(own), goes_right).astype(np.int32))
            n_entries += 1 + len(own)
    arrays, _ = compact(Tree(nodes, tree.class_weights, np.concatenate(entries), tree.n_classes))
    return Tree(*arrays, tree.n_classes)


def _with_counts(tree: Tree, counts: Floats, classes: Ints, n_classes: int) -> Tree:
    """The same tests, from the `counts` of the `classes` at the leaves, which are nodes x classes."""
    nodes, errors = tree.nodes.copy(), counts.sum(axis=1) - counts.max(axis=1)
    for depth in range(tree.depths[-1], 0, -1):
        children = np.flatnonzero(tree.depths == depth)
        np.add.at(counts, tree.parents[children], counts[children])
        np.add.at(errors, tree.parents[children], errors[children])
    nodes["label"] = nodes["prediction"] = classes[counts.argmax(axis=1)]
    nodes["weight"], nodes["error"] = counts.sum(axis=1), errors
    nodes["n_classes"] = np.count_nonzero(counts, axis=1)
    nodes["first_class"] = nodes["n_classes"].cumsum() - nodes["n_classes"]
    weights: NDArray[Any] = np.empty(np.count_nonzero(counts), CLASS_WEIGHT)
    weights["label"], weights["weight"] = classes[counts.nonzero()[1]], counts[counts > 0]
    return Tree(nodes, weights, tree.subsets, n_classes)
