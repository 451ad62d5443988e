"""Small changes to finished trees."""

import numpy as np

from c45ens.common.arrays import Ints
from c45ens.tree.core._tree import compact
from c45ens.tree.tree import Tree


def graft(tree: Tree, node: int, subtree: Tree) -> tuple[Tree, Ints]:
    """Put `subtree` in a node's place, and collapse any test above that no longer saves an error."""
    scion = subtree.nodes.copy()
    scion["first_child"] += len(tree.nodes)
    scion["first_class"] += len(tree.class_weights)
    scion["subset"][scion["subset"] >= 0] += len(tree.subsets)
    nodes = np.concatenate([tree.nodes, scion])
    nodes[node] = scion[0]
    class_weights = np.concatenate([tree.class_weights, subtree.class_weights])
    subsets = np.concatenate([tree.subsets, subtree.subsets])
    arrays, origins = compact(Tree(nodes, class_weights, subsets, tree.n_classes, tree.costs), collapse=True)
    places = np.full(len(nodes), -1)
    places[origins] = np.arange(len(origins))
    return Tree(*arrays, tree.n_classes, tree.costs), places[: len(tree.nodes)]


def drop_unreachable_levels(tree: Tree) -> Tree:
    """C4.5's tidying of subset tests: the last branch loses the levels that tests above have excluded."""
    if not len(tree.subsets):
        return tree
    starts = tree.nodes["subset"][tree.nodes["n_children"] > 0]
    if (tree.subsets[starts[starts >= 0]] < 0).all():  # sparse tests only
        return tree
    nodes, subsets = tree.nodes.copy(), tree.subsets.copy()
    pending: list[tuple[int, dict[int, Ints]]] = [(0, {})]  # a node, and the levels that can reach it
    while pending:
        index, possible = pending.pop()
        node = nodes[index]
        first, attribute, start = int(node["first_child"]), int(node["attribute"]), int(node["subset"])
        if start < 0 or subsets[start] < 0:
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
