"""Smoothed estimates from the class weights in a tree's leaves.

`reach` must be what `Tree.reach` gave for the same tree: for each leaf that a row ends in, the row's
position, the leaf, and the fraction of the row that gets there. The entries of one row lie together. A row
with unknown values gets the mean over its leaves, by those fractions.

A node lists only the classes that it has cases of. Laplace smoothing adds one case of each class to a leaf.
"""

import numpy as np

from c45ens.tree.core._common cimport ClassWeight, Node
from c45ens.tree.core._tree cimport FlatTree


def label_probabilities(FlatTree tree not None, reach, const int[::1] classes):
    """Per row, the Laplace-smoothed probability of the class that `classes` gives it."""
    cdef const Py_ssize_t[:] positions = reach[0], leaves = reach[1]
    cdef const double[:] fractions = reach[2]
    result = np.zeros(classes.shape[0])
    cdef double[::1] chances = result
    cdef const Node* leaf
    cdef const ClassWeight* present
    cdef Py_ssize_t i, k
    cdef double count
    with nogil:
        for i in range(positions.shape[0]):
            leaf = &tree.arrays.nodes[leaves[i]]
            present = tree.arrays.class_weights + leaf.first_class
            count = 1
            for k in range(leaf.n_classes):
                # if present[k].label == classes[positions[i]]:
                #     count += present[k].weight
                count += present[k].weight * (present[k].label == classes[positions[i]])
            chances[positions[i]] += fractions[i] * count / (leaf.weight + tree.n_classes)
    return result


def highest_probabilities(FlatTree tree not None, reach, Py_ssize_t n_rows):
    """Per row, the highest Laplace-smoothed probability of any class."""
    cdef const Py_ssize_t[:] positions = reach[0], leaves = reach[1]
    cdef const double[:] fractions = reach[2]
    result = np.zeros(n_rows)
    cdef double[::1] chances = result, sums = np.zeros(tree.n_classes)
    cdef const Node* leaf
    cdef const ClassWeight* present
    cdef Py_ssize_t i, k, n = positions.shape[0]
    cdef double share  # what one case in this leaf adds to the row's probability
    cdef double added = 0  # what smoothing adds, which is the same for every class
    cdef double highest = 0  # of `sums`, which are without it
    with nogil:
        for i in range(n):
            leaf = &tree.arrays.nodes[leaves[i]]
            present = tree.arrays.class_weights + leaf.first_class
            share = fractions[i] / (leaf.weight + tree.n_classes)
            added += share
            for k in range(leaf.n_classes):
                sums[present[k].label] += share * present[k].weight
                highest = max(highest, sums[present[k].label])
            if i + 1 == n or positions[i + 1] != positions[i]:  # the row's last leaf
                chances[positions[i]] = highest + added
                added = highest = 0
                for k in range(tree.n_classes):
                    sums[k] = 0
    return result


def likelihood_ratios(FlatTree tree not None, reach, Py_ssize_t n_rows, double smoothing):
    """Per row and class, P(leaf | class) / P(leaf | another class); 1 for a class that the tree never saw.

    Each probability is estimated as (n + smoothing) / (N + 2 smoothing), for n cases in the leaf of N in all.
    The ratio is then the class's smoothed odds at the leaf over those at the root.
    """
    cdef const Py_ssize_t[:] positions = reach[0], leaves = reach[1]
    cdef const double[:] fractions = reach[2]
    result = np.zeros((n_rows, tree.n_classes))
    cdef double[:, ::1] ratios = result
    cdef double[::1] at_root = np.empty(tree.n_classes), at_leaf = np.empty(tree.n_classes)
    cdef Py_ssize_t i, c
    cdef double ratio
    # The odds at the root of a class with no cases.
    cdef double absent = 2 * smoothing / (tree.arrays.nodes.weight + 2 * smoothing)
    with nogil:
        class_odds(tree, 0, 2 * smoothing, &at_root[0])
        for i in range(positions.shape[0]):
            class_odds(tree, leaves[i], smoothing, &at_leaf[0])
            for c in range(tree.n_classes):
                ratio = at_leaf[c] / at_root[c] if at_root[c] > absent else 1
                ratios[positions[i], c] += fractions[i] * ratio
    return result


cdef inline void class_odds(FlatTree tree, Py_ssize_t index, double added, double* odds) noexcept nogil:
    """Each class's weight at a node over that of the others, with `added` added to both."""
    cdef const Node* node = &tree.arrays.nodes[index]
    cdef const ClassWeight* present = tree.arrays.class_weights + node.first_class
    cdef Py_ssize_t k
    cdef double own
    for k in range(tree.n_classes):
        odds[k] = added / (node.weight + added)
    for k in range(node.n_classes):
        own = present[k].weight
        odds[present[k].label] = (own + added) / (max(node.weight - own, 0.0) + added)
