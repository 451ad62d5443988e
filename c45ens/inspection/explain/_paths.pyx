"""Path attribution (Saabas, 2014): each test on a row's path is credited with the change in its scores.

Every node has a score for each class. A leaf's are given, and a test's are the mean of its children's,
weighted by their training cases. A step from a test to a child changes the scores, and that change is a
*contribution* of the attribute tested. So a leaf's scores are the root's plus the contributions on its path.

For example, let a class score 0.5 at the root, 0.8 after `x > 3`, and 0.7 at the leaf after `y <= 1`. Then x
contributes 0.3, and y contributes -0.1.

A row that lacks a test's value goes down all its branches in proportion to their training weight. By the
definition of the test's scores, those changes cancel, so an unknown value contributes nothing.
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


cdef struct ScoreRange:  # one node's items in `NodeScores.scores`
    Py_ssize_t first, n


cdef struct Edge:  # the step from a node's parent to it
    Py_ssize_t first_change  # in `Attribution.changes`
    int32_t n_changes  # one for each class that has a score at the parent
    int32_t parent
    int32_t attribute  # that the parent tests


@cython.final
cdef class Attribution(Workspace):
    """The change in the scores along each edge of one tree.

    The leaves' scores come as a sparse matrix: leaf `nodes[i]` has the score `values[i]` for the class
    `labels[i]`. `nodes` must ascend, and any tests among them are ignored. A test keeps only the classes that
    occur beneath it, so that many classes cost little.
    """

    cdef FlatTree tree
    cdef Edge* edges  # per node; the root's is unused
    cdef ClassScore* changes
    cdef readonly object base  # the root's score for each class

    def __cinit__(self, FlatTree tree not None, nodes, labels, values):
        cdef Py_ssize_t n_nodes = len(tree.nodes)
        cdef Py_ssize_t[::1] starts = np.searchsorted(nodes, np.arange(n_nodes + 1))  # of each node's items
        cdef const Py_ssize_t[::1] leaf_labels = np.ascontiguousarray(labels, np.intp)
        cdef const double[::1] leaf_values = np.ascontiguousarray(values, np.float64)
        cdef NodeScores node_scores = NodeScores(n_nodes, tree.n_classes)
        cdef Py_ssize_t i, k, child, n_changes = 0
        cdef const Node* node
        cdef ScoreRange own
        self.tree = tree
        reserve(self, &self.edges, n_nodes * sizeof(Edge))
        for i in range(n_nodes - 1, -1, -1):  # so children come before their parents
            node = &tree.arrays.nodes[i]
            if node.n_children == 0:
                for k in range(starts[i], starts[i + 1]):
                    node_scores.add(leaf_labels[k], leaf_values[k])
            for child in range(node.first_child, node.first_child + node.n_children):
                node_scores.add_child(child, tree.arrays.nodes[child].weight / node.weight)
            own = node_scores.finish(i)

            reserve(self, &self.changes, (n_changes + own.n * node.n_children) * sizeof(ClassScore))
            for child in range(node.first_child, node.first_child + node.n_children):
                self.edges[child] = Edge(
                    first_change=n_changes, n_changes=own.n, parent=i, attribute=node.attribute
                )
                node_scores.write_changes(child, own, self.changes + n_changes)
                n_changes += own.n

        self.base = np.zeros(tree.n_classes)
        for k in range(own.first, own.first + own.n):  # the root came last
            self.base[node_scores.scores[k].label] = node_scores.scores[k].value

    def add(self, const double[:, :] X not None, double[:, :, ::1] contributions not None):
        """Add this tree's contributions for the rows of X to an array of rows x attributes x classes."""
        shape = contributions.shape[0], contributions.shape[1], contributions.shape[2]
        if shape != (X.shape[0], X.shape[1], self.tree.n_classes):
            raise ValueError("the contributions must fit the table and the tree")
        reach = (<object> self.tree).reach(X.base)
        cdef const Py_ssize_t[:] rows = reach[0], leaves = reach[1]
        cdef const double[:] fractions = reach[2]
        cdef const Node* nodes = self.tree.arrays.nodes
        cdef const int32_t* subsets = self.tree.arrays.subsets
        cdef const ClassScore* changes
        cdef Py_ssize_t i, k, row, node
        cdef double fraction
        cdef double* by_class
        cdef Edge edge
        with nogil:
            for i in range(rows.shape[0]):  # each leaf that a row reaches, and from there up to the root
                row = rows[i]
                node = leaves[i]
                fraction = fractions[i]
                while node != 0:
                    edge = self.edges[node]
                    node = edge.parent
                    if fraction < 1 and branch_of(&nodes[node], subsets, X[row, edge.attribute]) < 0:
                        continue  # the changes would cancel over the branches, but only up to rounding
                    by_class = &contributions[row, edge.attribute, 0]
                    changes = self.changes + edge.first_change
                    for k in range(edge.n_changes):
                        by_class[changes[k].label] += fraction * changes[k].value


@cython.final
cdef class NodeScores(Workspace):
    """The nodes' sparse scores, made one node at a time: `add` to the current node, and then `finish` it."""

    cdef ClassScore* scores
    cdef ScoreRange* ranges  # per finished node
    cdef ScoreRange current
    cdef Py_ssize_t n_classes
    cdef Py_ssize_t[::1] latest  # per class, the index of its latest item in `scores`

    def __cinit__(self, Py_ssize_t n_nodes, Py_ssize_t n_classes):
        self.n_classes = n_classes
        self.latest = np.full(n_classes, -1, np.intp)
        reserve(self, &self.ranges, n_nodes * sizeof(ScoreRange))
        reserve(self, &self.scores, n_classes * sizeof(ClassScore))

    cdef inline void add(self, Py_ssize_t label, double value) noexcept:
        """Add to the current node's score for one class."""
        if self.latest[label] < self.current.first:  # the node has no item for this class yet
            self.latest[label] = self.current.first + self.current.n
            self.scores[self.latest[label]] = ClassScore(0, label)
            self.current.n += 1
        self.scores[self.latest[label]].value += value

    cdef void add_child(self, Py_ssize_t child, double share) noexcept:
        """Add a finished node's scores, times `share`, to the current node's."""
        cdef Py_ssize_t k
        for k in range(self.ranges[child].first, self.ranges[child].first + self.ranges[child].n):
            self.add(self.scores[k].label, share * self.scores[k].value)

    cdef ScoreRange finish(self, Py_ssize_t node) except *:
        """Keep the current scores as those of `node`, and make room for all the classes of the next."""
        self.ranges[node] = self.current
        self.current = ScoreRange(self.current.first + self.current.n, 0)
        reserve(self, &self.scores, (self.current.first + self.n_classes) * sizeof(ClassScore))
        return self.ranges[node]

    cdef void write_changes(self, Py_ssize_t child, ScoreRange parent, ClassScore* changes) noexcept:
        """Write a child's scores less those of its parent, which must be the node that was finished last."""
        cdef Py_ssize_t k
        for k in range(parent.n):
            changes[k] = ClassScore(-self.scores[parent.first + k].value, self.scores[parent.first + k].label)
        for k in range(self.ranges[child].first, self.ranges[child].first + self.ranges[child].n):
            changes[self.latest[self.scores[k].label] - parent.first].value += self.scores[k].value
