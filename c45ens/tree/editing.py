"""Small changes to finished trees. A tree is immutable, so each makes a new one."""

import numpy as np

from c45ens.common.arrays import Ints
from c45ens.tree.core._tree import compact
from c45ens.tree.tree import Tree


def graft(tree: Tree, node: int, subtree: Tree) -> tuple[Tree, Ints]:
    """Put `subtree` in a node's place, and collapse any test above that no longer saves an error.

    Returns the new tree, and the index in it of each node of `tree`: -1 for those that are gone.
    """
    # The subtree's arrays go after the tree's, and `compact` drops what the root no longer reaches.
    added = subtree.nodes.copy()
    added["first_child"] += len(tree.nodes)
    added["first_class"] += len(tree.class_weights)
    added["subset"][added["subset"] >= 0] += len(tree.subsets)
    nodes = np.concatenate([tree.nodes, added])
    nodes[node] = added[0]
    class_weights = np.concatenate([tree.class_weights, subtree.class_weights])
    subsets = np.concatenate([tree.subsets, subtree.subsets])
    joined = Tree(nodes, class_weights, subsets, tree.n_classes, tree.costs)
    arrays, old_indices = compact(joined, collapse=True)
    new_indices = np.full(len(nodes), -1)
    new_indices[old_indices] = np.arange(len(old_indices))
    return Tree(*arrays, tree.n_classes, tree.costs), new_indices[: len(tree.nodes)]


def drop_unreachable_levels(tree: Tree) -> Tree:
    """C4.5's tidying of subset tests: the last branch loses the levels that tests above have excluded.

    If that leaves the branch no level, it goes too.
    """
    if not len(tree.subsets):
        return tree
    starts = tree.nodes["subset"][tree.nodes["n_children"] > 0]
    if (tree.subsets[starts[starts >= 0]] < 0).all():  # sparse tests only
        return tree
    nodes, subsets = tree.nodes.copy(), tree.subsets.copy()
    # A node, and for each attribute of a subset test above it, the levels that can reach it.
    pending: list[tuple[int, dict[int, Ints]]] = [(0, {})]
    while pending:
        index, possible = pending.pop()
        node = nodes[index]  # a view, as is `branch_of_level`
        first, attribute, start = int(node["first_child"]), int(node["attribute"]), int(node["subset"])
        if start < 0 or subsets[start] < 0:  # no subset test
            pending += [(first + branch, possible) for branch in range(node["n_children"])]
            continue
        branch_of_level = subsets[start + 1 : start + 1 + subsets[start]]
        reaching = possible.get(attribute, np.arange(len(branch_of_level)))
        last = node["n_children"] - 1
        branch_of_level[np.setdiff1d(np.flatnonzero(branch_of_level == last), reaching)] = -1
        if last not in branch_of_level:
            node["n_children"] -= 1
        for branch in range(node["n_children"]):
            levels = np.intersect1d(np.flatnonzero(branch_of_level == branch), reaching)
            pending.append((first + branch, {**possible, attribute: levels}))
    arrays, _ = compact(Tree(nodes, tree.class_weights, subsets, tree.n_classes))
    return Tree(*arrays, tree.n_classes, tree.costs)
