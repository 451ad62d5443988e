"""Path attribution: each test on the way to a leaf is credited with the change that it makes to the scores.

A leaf's scores are given. A test's are the mean of its branches', by their training weight.
"""

import numpy as np

cimport cython
from libc.stdint cimport int32_t

from c45ens.tree.core._common cimport Node, branch_of
from c45ens.tree.core._tree cimport FlatTree
from c45ens.tree.core._workspace cimport Workspace, reserve


cdef struct ClassScore:
    double value
    Py_ssize_t label


cdef struct ScoreRange:  # of scores
    Py_ssize_t first, n


cdef struct Edge:  # from a node's parent to it
    Py_ssize_t first  # of its changes
    int32_t n, parent, attribute


@cython.final
cdef class Attribution(Workspace):
    """Only the classes that occur beneath a test are kept for it, so that many classes cost little."""

    cdef FlatTree tree
    cdef Edge* edges  # per node
    cdef ClassScore* changes
    cdef readonly object base  # the root's scores

    def __cinit__(self, FlatTree tree not None, nodes, labels, values):
        """Entry i gives the leaf nodes[i], which ascend, the score values[i] for the class labels[i]."""
        cdef Py_ssize_t n_nodes = len(tree.nodes)
        self.tree, self.base = tree, np.zeros(tree.n_classes)
        cdef Py_ssize_t[::1] starts = np.searchsorted(nodes, np.arange(n_nodes + 1))
        cdef const Py_ssize_t[::1] classes = np.ascontiguousarray(labels, np.intp)
        cdef const double[::1] amounts = np.ascontiguousarray(values, np.float64)
        cdef Means means = Means(n_nodes, tree.n_classes)
        cdef Py_ssize_t i, k, child, n_changes = 0
        cdef const Node* node
        cdef ScoreRange run
        reserve(self, &self.edges, n_nodes * sizeof(Edge))
        for i in range(n_nodes - 1, -1, -1):
            node = &tree.arrays.nodes[i]
            for k in range(starts[i], starts[i] if node.n_children else starts[i + 1]):
                means.add(classes[k], amounts[k])
            for child in range(node.first_child, node.first_child + node.n_children):
                means.add_node(child, tree.arrays.nodes[child].weight / node.weight)
            run = means.close(i)
            reserve(self, &self.changes, (n_changes + run.n * node.n_children) * sizeof(ClassScore))
            for child in range(node.first_child, node.first_child + node.n_children):
                self.edges[child] = Edge(n_changes, run.n, i, node.attribute)
                means.subtract(child, run, self.changes + n_changes)
                n_changes += run.n
        for k in range(run.first, run.first + run.n):
            self.base[means.scores[k].label] = means.scores[k].value

    def add(self, const double[:, :] X not None, double[:, :, ::1] parts not None):
        """Add to `parts`, rows x attributes x classes. A test of an unknown value adds nothing."""
        if (parts.shape[0], parts.shape[1], parts.shape[2]) != (X.shape[0], X.shape[1], self.tree.n_classes):
            raise ValueError("the parts must fit the table and the tree")
        reach = (<object> self.tree).reach(X.base)
        cdef const Py_ssize_t[:] rows = reach[0], leaves = reach[1]
        cdef const double[:] fractions = reach[2]
        cdef const Node* nodes = self.tree.arrays.nodes
        cdef const int32_t* subsets = self.tree.arrays.subsets
        cdef const ClassScore* changes
        cdef Py_ssize_t i, k, row, node
        cdef double fraction
        cdef double* part
        cdef Edge edge
        with nogil:
            for i in range(rows.shape[0]):
                row, node, fraction = rows[i], leaves[i], fractions[i]
                while node:
                    edge = self.edges[node]
                    node = edge.parent
                    if fraction < 1 and branch_of(&nodes[node], subsets, X[row, edge.attribute]) < 0:
                        continue
                    part, changes = &parts[row, edge.attribute, 0], self.changes + edge.first
                    for k in range(edge.n):
                        part[changes[k].label] += fraction * changes[k].value


@cython.final
cdef class Means(Workspace):
    """The nodes' scores, made from the leaves up: `add` to the node in hand, then `close` it."""

    cdef ClassScore* scores
    cdef ScoreRange* runs  # per node
    cdef ScoreRange open
    cdef Py_ssize_t n_classes
    cdef Py_ssize_t[::1] places  # per class, its latest place in `scores`

    def __cinit__(self, Py_ssize_t n_nodes, Py_ssize_t n_classes):
        self.n_classes, self.places = n_classes, np.full(n_classes, -1, np.intp)
        reserve(self, &self.runs, n_nodes * sizeof(ScoreRange))
        reserve(self, &self.scores, n_classes * sizeof(ClassScore))

    cdef inline void add(self, Py_ssize_t label, double value) noexcept:
        if self.places[label] < self.open.first:
            self.places[label] = self.open.first + self.open.n
            self.scores[self.places[label]] = ClassScore(0, label)
            self.open.n += 1
        self.scores[self.places[label]].value += value

    cdef void add_node(self, Py_ssize_t node, double share) noexcept:
        cdef Py_ssize_t k
        for k in range(self.runs[node].first, self.runs[node].first + self.runs[node].n):
            self.add(self.scores[k].label, share * self.scores[k].value)

    cdef ScoreRange close(self, Py_ssize_t node) except *:
        self.runs[node], self.open = self.open, ScoreRange(self.open.first + self.open.n, 0)
        reserve(self, &self.scores, (self.open.first + self.n_classes) * sizeof(ClassScore))
        return self.runs[node]

    cdef void subtract(self, Py_ssize_t child, ScoreRange parent, ClassScore* changes) noexcept:
        """Write a child's scores less those of its parent, the node that was closed last."""
        cdef Py_ssize_t k
        for k in range(parent.n):
            changes[k] = ClassScore(-self.scores[parent.first + k].value, self.scores[parent.first + k].label)
        for k in range(self.runs[child].first, self.runs[child].first + self.runs[child].n):
            changes[self.places[self.scores[k].label] - parent.first].value += self.scores[k].value
