"""Smoothed estimates from the class weights in a tree's leaves.

`reach` is what `Tree.reach` gave for the same tree, in the order of its rows. A row with unknown values gets
the mean over its leaves, by branch weight.
"""

import numpy as np

from c45ens.tree.core._common cimport ClassWeight, Node
from c45ens.tree.core._tree cimport FlatTree


def label_probabilities(FlatTree tree not None, reach, const int[::1] classes):
    """Per row, the probability of the class given for it, with one case of each class added to every leaf."""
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
            leaf, count = &tree.arrays.nodes[leaves[i]], 1
            present = tree.arrays.class_weights + leaf.first_class
            for k in range(leaf.n_classes):
                count += present[k].weight * (present[k].label == classes[positions[i]])
            chances[positions[i]] += fractions[i] * count / (leaf.weight + tree.n_classes)
    return result


def highest_probabilities(FlatTree tree not None, reach, Py_ssize_t n_rows):
    """Per row, the highest of those probabilities."""
    cdef const Py_ssize_t[:] positions = reach[0], leaves = reach[1]
    cdef const double[:] fractions = reach[2]
    result = np.zeros(n_rows)
    cdef double[::1] chances = result, sums = np.zeros(tree.n_classes)
    cdef const Node* leaf
    cdef const ClassWeight* present
    cdef Py_ssize_t i, k, n = positions.shape[0]
    cdef double share, added = 0, highest = 0
    with nogil:
        for i in range(n):
            leaf = &tree.arrays.nodes[leaves[i]]
            present = tree.arrays.class_weights + leaf.first_class
            share = fractions[i] / (leaf.weight + tree.n_classes)
            added += share
            for k in range(leaf.n_classes):
                sums[present[k].label] += share * present[k].weight
                highest = max(highest, sums[present[k].label])
            if i + 1 == n or positions[i + 1] != positions[i]:
                chances[positions[i]] = highest + added
                added = highest = 0
                for k in range(tree.n_classes):
                    sums[k] = 0
    return result


def sufficiencies(FlatTree tree not None, reach, Py_ssize_t n_rows, double smoothing):
    """Per row and class, P(leaf | class) / P(leaf | another class); 1 for a class that the tree never saw."""
    cdef const Py_ssize_t[:] positions = reach[0], leaves = reach[1]
    cdef const double[:] fractions = reach[2]
    result = np.zeros((n_rows, tree.n_classes))
    cdef double[:, ::1] ratios = result
    cdef double[::1] at_root = np.empty(tree.n_classes), at_leaf = np.empty(tree.n_classes)
    cdef Py_ssize_t i, c
    cdef double ratio, unseen = 2 * smoothing / (tree.arrays.nodes.weight + 2 * smoothing)
    with nogil:
        class_odds(tree, 0, 2 * smoothing, &at_root[0])
        for i in range(positions.shape[0]):
            class_odds(tree, leaves[i], smoothing, &at_leaf[0])
            for c in range(tree.n_classes):
                ratio = at_leaf[c] / at_root[c] if at_root[c] > unseen else 1
                ratios[positions[i], c] += fractions[i] * ratio
    return result


cdef inline void class_odds(FlatTree tree, Py_ssize_t index, double added, double* odds) noexcept nogil:
    """Each class's weight at a node over that of the others, with `added` put on both prunings."""
    cdef const Node* node = &tree.arrays.nodes[index]
    cdef const ClassWeight* present = tree.arrays.class_weights + node.first_class
    cdef Py_ssize_t k
    cdef double own
    for k in range(tree.n_classes):
        odds[k] = added / (node.weight + added)
    for k in range(node.n_classes):
        own = present[k].weight
        odds[present[k].label] = (own + added) / (max(node.weight - own, 0.0) + added)
