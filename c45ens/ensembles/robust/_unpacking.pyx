"""From packed trees to their nodes. `PackedTrees` describes the arrays."""

import numpy as np

from libc.math cimport NAN
from libc.stdint cimport int64_t

from c45ens.tree.core._common cimport Node
from c45ens.tree.core._workspace cimport address

from c45ens.tree.core._tree import NODE


def unpack_nodes(
    const int64_t[::1] columns, const int64_t[::1] cuts, const int64_t[::1] cases, const int64_t[::1] sizes
):
    """All the trees' nodes, and where each tree ends among them. The last node must end one.

    Only leaves have class weights.
    """
    cdef Py_ssize_t i, n_tests = 0, n_leaves = 0, root = 0, n_nodes = columns.shape[0]
    if len(cuts) != np.count_nonzero(columns) or not len(cases) == len(sizes) == n_nodes - len(cuts):
        raise ValueError("each test needs a cut, and each leaf its cases and scores")
    result, ends = np.zeros(n_nodes, NODE), []
    cdef Node* nodes = <Node*> address(result)
    cdef Node* children
    cdef Py_ssize_t j, next_child = 1, next_score = 0  # within the tree
    for i in range(n_nodes):
        nodes[i].attribute = columns[i] - 1
        nodes[i].subset = -1
        nodes[i].first_class = next_score
        if columns[i]:
            nodes[i].threshold = cuts[n_tests]
            nodes[i].first_child = next_child
            nodes[i].n_children = 2
            next_child += 2
            n_tests += 1
        else:
            nodes[i].threshold = NAN
            nodes[i].weight = cases[n_leaves]
            nodes[i].n_classes = sizes[n_leaves]
            next_score += sizes[n_leaves]
            n_leaves += 1
        if root + next_child == i + 1:  # no child is still to come
            for j in range(i, root - 1, -1):
                if nodes[j].n_children:
                    children = nodes + root + nodes[j].first_child
                    nodes[j].weight = children[0].weight + children[1].weight
            root, next_child, next_score = i + 1, 1, 0
            ends.append(root)
    if root != n_nodes:
        raise ValueError("the last tree is cut short")
    return result, ends
