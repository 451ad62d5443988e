"""The loops of gradient boosting over the rows. `boosting.py` has the method.

A row's state is its probabilities, not its scores: adding to a score is multiplying by a factor that a whole
leaf shares, so no row needs an exponential. The module is built once for each instruction set, and all builds
give the same bits.
"""

import numpy as np

cimport cython
from libc.stdint cimport int8_t, int32_t, uint8_t
from libc.string cimport memset

from c45ens.tree.core._common cimport Node
from c45ens.tree.core._tree cimport FlatTree

cdef extern from *:
    ctypedef const uint8_t* Bins "const uint8_t *__restrict"
    ctypedef uint8_t* Leaves "uint8_t *__restrict"
    const float MIN_PROBABILITY "1e-12f"  # keeps the arithmetic away from subnormal numbers, which are slow

cdef enum:
    BLOCK = 4096  # rows, whose leaves stay in the cache from one test to the next
    MAX_NODES = 256  # so that a node's index fits in a byte


cdef inline void apply_test(
    Leaves leaves, Bins bins, Py_ssize_t n, uint8_t node, uint8_t first_child, uint8_t cut
) noexcept nogil:
    """Move the rows that are at a node to its children. Every row is looked at, so that it vectorises."""
    cdef Py_ssize_t i
    for i in range(n):
        leaves[i] = <uint8_t> (first_child + (bins[i] > cut)) if leaves[i] == node else leaves[i]


@cython.final
cdef class Booster:
    """The rows as one sequence of trees sees them.

    `bins` is columns x rows. `cases` are the rows' weights, and 0 for those that are held out, whose
    probabilities are kept up all the same. Each row starts at `prior`.
    """

    cdef const uint8_t[:, ::1] bins
    cdef const int32_t[::1] y
    cdef const float[::1] cases
    cdef uint8_t[::1] leaves  # in this round's tree
    cdef float[:, ::1] proba  # rows x classes
    cdef Py_ssize_t n_rows
    cdef int n_classes

    def __cinit__(self, bins, y, cases, prior):
        if not bins.shape[1] == len(y) == len(cases) or not 0 <= y.min() <= y.max() < len(prior):
            raise ValueError("each row needs bins, a class and a weight")
        self.bins = bins
        self.y = y
        self.cases = cases
        self.n_rows = len(y)
        self.n_classes = len(prior)
        self.leaves = np.zeros(self.n_rows, np.uint8)
        self.proba = np.tile(np.maximum(prior, MIN_PROBABILITY).astype(np.float32), (self.n_rows, 1))

    @property
    def probabilities(self):
        """Rows x classes, as float32. The array changes with each `add`."""
        return self.proba.base

    def residuals(self, const int32_t[::1] side_of_class, int32_t[::1] sides, float[::1] weights):
        """Pose a problem of two classes, in which each real class has a side, 0 or 1.

        It writes each row's side, and its weight: its cases times its residual, which is how far its
        probability of that side falls short of 1. Returns the cases' sums of residuals and of their squares.
        """
        if side_of_class.shape[0] != self.n_classes or not sides.shape[0] == weights.shape[0] == self.n_rows:
            raise ValueError("each class needs a side, and each row a place for its own")
        cdef double[2] sums = [0, 0]
        with nogil:
            if self.n_classes == 2:  # the commonest case gets loops of a fixed length, here and below
                find_residuals(self, &side_of_class[0], &sides[0], &weights[0], sums, 2)
            else:
                find_residuals(self, &side_of_class[0], &sides[0], &weights[0], sums, self.n_classes)
        return sums[0], sums[1]

    def newton_steps(self, FlatTree tree not None, double rate, double ridge):
        """Nodes x classes: `rate` times the Newton step of the log loss at each leaf, rounded to an int8.

        The tree must have only cuts of the bins. Its tests get zeros.
        """
        cdef Py_ssize_t node, k, n_nodes = tree.arrays.n_nodes
        if n_nodes > MAX_NODES or tree.n_attributes > self.bins.shape[0]:
            raise ValueError("the tree does not fit the booster")
        cdef double[:, :, ::1] sums = np.zeros((n_nodes, 2, self.n_classes))  # of gradients, and of Hessians
        result = np.empty((n_nodes, self.n_classes), np.int8)
        cdef int8_t[:, ::1] steps = result
        cdef double step
        with nogil:
            self.find_leaves(tree.arrays.nodes, n_nodes)
            if self.n_classes == 2:
                sum_derivatives(self, &sums[0, 0, 0], 2)
            else:
                sum_derivatives(self, &sums[0, 0, 0], self.n_classes)
            for node in range(n_nodes):
                for k in range(self.n_classes):
                    step = min(max(rate * sums[node, 0, k] / (sums[node, 1, k] + ridge), -127), 127)
                    steps[node, k] = <int> (step + 128.5) - 128
        return result

    def add(self, const float[:, ::1] factors):
        """Multiply each row's odds by the factors of its leaf in the tree of the last `newton_steps`."""
        if factors.shape[1] != self.n_classes or factors.shape[0] <= self.leaves.base.max():
            raise ValueError("each leaf needs a factor for each class")
        with nogil:
            if self.n_classes == 2:
                multiply_odds(self, &factors[0, 0], 2)
            else:
                multiply_odds(self, &factors[0, 0], self.n_classes)

    cdef void find_leaves(self, const Node* nodes, Py_ssize_t n_nodes) noexcept nogil:
        """A test comes before its children, so one pass over the tests takes every row to its leaf."""
        cdef Py_ssize_t i, n, first = 0
        cdef uint8_t cut
        memset(&self.leaves[0], 0, self.n_rows)
        while first < self.n_rows:
            n = min(self.n_rows - first, BLOCK)
            for i in range(n_nodes):
                if nodes[i].n_children:
                    bins = &self.bins[nodes[i].attribute, first]
                    cut = <uint8_t> nodes[i].threshold
                    apply_test(&self.leaves[first], bins, n, i, nodes[i].first_child, cut)
            first += n


cdef inline void find_residuals(
    Booster rows, const int32_t* side_of_class, int32_t* sides, float* weights, double* sums, int n_classes
) noexcept nogil:
    cdef const float* proba = &rows.proba[0, 0]
    cdef const float* cases = &rows.cases[0]
    cdef const int32_t* y = &rows.y[0]
    cdef Py_ssize_t i, k
    cdef float residual
    cdef double total = 0, squares = 0
    for i in range(rows.n_rows):
        sides[i] = side_of_class[y[i]]
        residual = 0
        for k in range(n_classes):
            residual += proba[i * n_classes + k] * <float> (side_of_class[k] ^ sides[i])
        weights[i] = cases[i] * residual
        total += weights[i]
        squares += <double> weights[i] * residual
    sums[0] = total
    sums[1] = squares


cdef inline void sum_derivatives(Booster rows, double* sums, int n_classes) noexcept nogil:
    """Add up, for each leaf and class, label - p and p(1 - p) over the cases."""
    cdef const float* proba = &rows.proba[0, 0]
    cdef const float* cases = &rows.cases[0]
    cdef const int32_t* y = &rows.y[0]
    cdef const uint8_t* leaves = &rows.leaves[0]
    cdef Py_ssize_t i, k
    cdef double* of_leaf
    cdef double p, weight
    for i in range(rows.n_rows):
        of_leaf = sums + 2 * n_classes * leaves[i]
        weight = cases[i]
        for k in range(n_classes):
            p = proba[i * n_classes + k]
            of_leaf[k] += weight * (<double> (k == y[i]) - p)
            of_leaf[n_classes + k] += weight * p * (1 - p)


cdef inline void multiply_odds(Booster rows, const float* factors, int n_classes) noexcept nogil:
    cdef float* proba = &rows.proba[0, 0]
    cdef const uint8_t* leaves = &rows.leaves[0]
    cdef const float* of_leaf
    cdef Py_ssize_t i, k
    cdef float total, scale
    for i in range(rows.n_rows):
        of_leaf = factors + n_classes * leaves[i]
        total = 0
        for k in range(n_classes):
            total += proba[k] * of_leaf[k]
        scale = 1 / total
        for k in range(n_classes):
            proba[k] = max(proba[k] * of_leaf[k] * scale, MIN_PROBABILITY)
        proba += n_classes
