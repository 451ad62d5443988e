"""Small changes to finished trees."""

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.tree.core._tree import compact
from c45ens.tree.tree import Tree

COLLAPSE_SLACK = 1e-3  # as in growing


def weights_at(tree: Tree, node: int, X: Floats, weights: Floats) -> Floats:
    """The weight with which each training row of an unpruned tree reaches one of its nodes."""
    rows = np.flatnonzero(weights)
    reaching = weights[rows].astype(np.float64)
    for child in reversed(tree.path_to_root(node)[:-1]):
        parent = int(tree.parents[child])
        test = tree.nodes[parent]
        values, branch = X[rows, test["attribute"]], child - test["first_child"]
        if np.isnan(test["threshold"]):
            taken = np.isin(values, tree.branch_levels(parent)[branch])
        else:
            taken = values > test["threshold"] if branch else values <= test["threshold"]
        unknown = np.isnan(values)
        reaching[unknown] *= tree.nodes["weight"][child] / test["weight"]
        rows, reaching = rows[taken | unknown], reaching[taken | unknown]
    return np.bincount(rows, reaching, len(weights)).astype(np.float64)


def graft(tree: Tree, node: int, subtree: Tree) -> tuple[Tree, Ints]:
    """Put `subtree` in a node's place, and collapse any test above that no longer saves an error."""
    scion = subtree.nodes.copy()
    scion["first_child"] += tree.node_count
    scion["first_class"] += len(tree.class_weights)
    scion["subset"][scion["subset"] >= 0] += len(tree.subsets)
    nodes = np.concatenate([tree.nodes, scion])
    nodes[node] = scion[0]
    for ancestor in tree.path_to_root(node)[1:]:
        test = nodes[ancestor]
        classes = tree.class_weights[test["first_class"] :][: test["n_classes"]]
        worth = classes["weight"] * (1 if tree.costs is None else tree.costs[classes["label"]])
        test["error"] = nodes["error"][test["first_child"] :][: test["n_children"]].sum()
        if test["error"] >= worth.sum() - worth.max() - COLLAPSE_SLACK:
            test["attribute"], test["subset"], test["n_children"] = -1, -1, 0
    class_weights = np.concatenate([tree.class_weights, subtree.class_weights])
    subsets = np.concatenate([tree.subsets, subtree.subsets])
    arrays, origins = compact(Tree(nodes, class_weights, subsets, tree.n_classes))
    places = np.full(len(nodes), -1)
    places[origins] = np.arange(len(origins))
    return Tree(*arrays, tree.n_classes, tree.costs), places[: tree.node_count]


def drop_unreachable_levels(tree: Tree) -> Tree:
    """C4.5's tidying of subset tests: the last branch loses the levels that tests above have excluded."""
    if not len(tree.subsets):
        return tree
    nodes, subsets = tree.nodes.copy(), tree.subsets.copy()
    pending: list[tuple[int, dict[int, Ints]]] = [(0, {})]  # a node, and the levels that can reach it
    while pending:
        index, possible = pending.pop()
        node = nodes[index]
        first, attribute, start = int(node["first_child"]), int(node["attribute"]), int(node["subset"])
        if start < 0:
            pending += [(first + branch, possible) for branch in range(node["n_children"])]
            continue
        branches = subsets[start + 1 : start + 1 + subsets[start]]
        reaching = possible.get(attribute, np.arange(len(branches)))
        last = node["n_children"] - 1
        branches[np.setdiff1d(np.flatnonzero(branches == last), reaching)] = -1
        node["n_children"] -= last not in branches
        for branch in range(node["n_children"]):
            levels = np.intersect1d(np.flatnonzero(branches == branch), reaching)
            pending.append((first + branch, {**possible, attribute: levels}))
    arrays, _ = compact(Tree(nodes, tree.class_weights, subsets, tree.n_classes))
    return Tree(*arrays, tree.n_classes, tree.costs)
