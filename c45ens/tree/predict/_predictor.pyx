"""Classifying rows. One with an unknown value is split among the branches, and ends in several leaves."""

import numpy as np

cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memset

from c45ens.tree.core._common cimport TIE, ClassWeight, Node, branch_of
from c45ens.tree.core._tree cimport Arrays, FlatTree, Step
from c45ens.tree.core._workspace cimport Workspace, address, reserve, tick
from c45ens.tree.predict._walk cimport WALK_ROWS, Walk, descend, fetch, heaviest_branch, step_of

cdef enum:
    BLOCK_CELLS = 1 << 16  # of the table; they stay in the cache from one tree to the next


cdef struct Fraction:
    Py_ssize_t node
    double weight


cdef prepare(FlatTree tree):
    """Give a tree the compact copy of its tests that walking reads."""
    cdef Py_ssize_t i, n = tree.arrays.n_nodes
    step_array = np.empty(n * sizeof(Step), dtype=np.uint8)
    prediction_array = np.empty(n, dtype=np.int32)
    cdef Step* steps = <Step*> address(step_array)
    cdef int32_t* predictions = <int32_t*> address(prediction_array)
    cdef bint numeric_only = True
    for i in range(n):
        steps[i] = step_of(tree.arrays.nodes, i)
        predictions[i] = tree.arrays.nodes[i].prediction
        numeric_only &= steps[i].attribute >= 0
    tree.keep_steps(step_array, prediction_array, numeric_only)


@cython.final
cdef class Predictor(Workspace):
    """Some trees, and the rows to send down them. Good for one call."""

    cdef object owners
    cdef Arrays* trees
    cdef Py_ssize_t n_trees, n_rows
    cdef int n_classes
    cdef const double[:, :] X
    cdef const Py_ssize_t[::1] chosen
    # The rows are taken a block at a time; each tree in turn takes the block, in walks of a few rows.
    cdef const char** rows
    cdef Py_ssize_t block_size, block_start, block_end
    cdef Py_ssize_t t, first  # the tree and the first row of the walk in hand
    cdef Walk walk
    cdef Fraction* waiting  # the parts of a split row that have not reached a leaf yet
    cdef Py_ssize_t n_waiting
    cdef Fraction leaf  # the part that reached one last
    cdef double* scores

    def __cinit__(self, trees, const double[:, :] X not None, rows):
        cdef FlatTree tree
        cdef Py_ssize_t i
        self.owners, self.X, self.walk.stride = tuple(trees), X, X.strides[1]
        self.n_trees, self.n_rows, self.chosen = len(self.owners), X.shape[0], None
        reserve(self, &self.trees, self.n_trees * sizeof(Arrays))
        for i in range(self.n_trees):
            tree = <FlatTree?> self.owners[i]
            if tree.n_attributes > X.shape[1] or (i and tree.n_classes != self.n_classes):
                raise ValueError("the trees and the table do not fit together")
            if tree.walk_arrays is None:
                prepare(tree)
            self.trees[i], self.n_classes = tree.arrays, tree.n_classes
        if rows is not None:
            self.chosen = np.ascontiguousarray(rows).astype(np.intp, casting="same_kind", copy=False)
            self.n_rows = self.chosen.shape[0]
            for i in range(self.n_rows):
                if not 0 <= self.chosen[i] < X.shape[0]:
                    raise IndexError(f"the table has no row {self.chosen[i]}")
        self.block_size = WALK_ROWS * max(BLOCK_CELLS // (WALK_ROWS * (X.shape[1] + 4)), 1)
        self.t = self.n_trees - 1
        reserve(self, &self.rows, min(self.block_size, self.n_rows) * sizeof(char*))
        reserve(self, &self.scores, self.n_classes * sizeof(double))

    def predict(self):
        """Each tree's class for each row."""
        result = np.empty((self.n_trees, self.n_rows), dtype=np.int32)
        cdef int32_t[:, ::1] classes = result
        with nogil:
            while self.walk_next_group():
                self.predict_group(&classes[self.t, self.first])
        return result

    def vote(self, const double[::1] weights not None):
        """For each row and class, the summed weight of the trees that predict it."""
        if weights.shape[0] != self.n_trees:
            raise ValueError("each tree needs one weight")
        result = np.zeros((self.n_rows, self.n_classes))
        cdef double[:, ::1] votes = result
        cdef int32_t[WALK_ROWS] classes
        cdef Py_ssize_t i, width = self.n_classes
        cdef double weight
        cdef double* rows
        with nogil:
            while self.walk_next_group():
                self.predict_group(classes)
                rows, weight = &votes[self.first, 0], weights[self.t]
                for i in range(self.walk.n):
                    rows[i * width + classes[i]] += weight
        return result

    def distributions(self, const double[::1] weights not None):
        """For each row, the weighted sum of the trees' class distributions."""
        if weights.shape[0] != self.n_trees:
            raise ValueError("each tree needs one weight")
        result = np.zeros((self.n_rows, self.n_classes))
        cdef double[:, ::1] scores = result
        cdef Py_ssize_t i
        with nogil:
            while self.walk_next_group():
                for i in range(self.walk.n):
                    if self.walk.any_split and self.walk.fraction[i] < 1:
                        self.add_split_row(i, weights[self.t], &scores[self.first + i, 0])
                    else:
                        self.leaf = Fraction(self.walk.reached[i], weights[self.t])
                        self.add_scores(self.leaf, &scores[self.first + i, 0])
        return result

    def reach(self):
        """Where the rows end: row positions, leaves and fractions."""
        cdef Py_ssize_t i, count = 0
        cdef Py_ssize_t[:, ::1] ends = np.empty((self.n_rows, 2), dtype=np.intp)
        cdef double[::1] fractions = np.empty(self.n_rows)
        cdef Fraction leaf
        while self.walk_next_group():
            for i in range(self.walk.n):
                self.follow(i)
                while self.n_waiting:
                    if count == fractions.shape[0]:
                        ends = np.resize(ends.base, (2 * count, 2))
                        fractions = np.resize(fractions.base, 2 * count)
                    self.next_leaf(i)
                    leaf = self.leaf
                    ends[count, 0], ends[count, 1], fractions[count] = self.first + i, leaf.node, leaf.weight
                    count += 1
        return ends.base[:count, 0], ends.base[:count, 1], fractions.base[:count]

    cdef int walk_next_group(self) except -1 nogil:
        """False at the end."""
        self.first += self.walk.n
        if self.first == self.block_end:
            self.t += 1
            if self.t >= self.n_trees and not self.load_next_block():
                return False
            self.first = self.block_start
            if self.block_end - self.block_start > self.trees[self.t].n_nodes // 4:
                fetch(self.trees[self.t].steps, self.trees[self.t].n_nodes * (sizeof(Step) + sizeof(int32_t)))
        self.walk.rows = self.rows + (self.first - self.block_start)
        self.walk.n = min(<Py_ssize_t> WALK_ROWS, self.block_end - self.first)
        descend(&self.trees[self.t], &self.walk)
        tick(self, 64 * self.walk.n + self.trees[self.t].n_nodes // 8)  # a large tree may be a deep one
        return True

    cdef bint load_next_block(self) noexcept nogil:
        cdef Py_ssize_t i, row
        self.block_start, self.block_end = self.block_end, min(self.block_end + self.block_size, self.n_rows)
        self.t = 0
        for i in range(self.block_start, self.block_end):
            row = i if self.chosen is None else self.chosen[i]
            self.rows[i - self.block_start] = <const char*> &self.X[row, 0] if self.X.shape[1] else NULL
        return self.block_start < self.block_end and self.n_trees > 0

    cdef int predict_group(self, int32_t* classes) except -1 nogil:
        cdef const int32_t* predictions = self.trees[self.t].predictions
        cdef Py_ssize_t i
        for i in range(self.walk.n):
            classes[i] = predictions[self.walk.reached[i]]
        if self.walk.any_split:
            for i in range(self.walk.n):
                if self.walk.fraction[i] < 1 and not self.is_settled(i):
                    classes[i] = self.predict_split_row(i)
        return 0

    cdef inline bint is_settled(self, Py_ssize_t place) noexcept nogil:
        """Whether its likeliest leaf alone gives one class over half of a split row."""
        cdef const Arrays* tree = &self.trees[self.t]
        cdef const Node* leaf = &tree.nodes[self.walk.reached[place]]
        cdef double most = 0
        cdef int k
        for k in range(leaf.first_class, leaf.first_class + leaf.n_classes):
            most = max(most, tree.class_weights[k].weight)
        return tree.costs == NULL and self.walk.fraction[place] * most > (0.5 + TIE) * leaf.weight

    cdef int predict_split_row(self, Py_ssize_t place) except -1 nogil:
        cdef const double* costs = self.trees[self.t].costs
        cdef double* scores = self.scores
        cdef int c, best = 0
        memset(scores, 0, self.n_classes * sizeof(double))
        self.follow(place)
        while self.n_waiting:
            self.next_leaf(place)
            if self.add_scores(self.leaf, scores) > 0.5 + TIE and not costs:
                break  # no other class can catch up
        for c in range(self.n_classes):
            scores[c] *= costs[c] if costs else 1
            best = c if scores[c] > scores[best] + TIE else best
        return best

    cdef int add_split_row(self, Py_ssize_t place, double weight, double* scores) except -1 nogil:
        cdef int c
        memset(self.scores, 0, self.n_classes * sizeof(double))
        self.follow(place)
        while self.n_waiting:
            self.next_leaf(place)
            self.add_scores(self.leaf, self.scores)
        for c in range(self.n_classes):
            scores[c] += self.scores[c] * weight
        return 0

    cdef inline double add_scores(self, Fraction at, double* scores) noexcept nogil:
        """Add a leaf's share to the scores, and return the highest that it changed."""
        cdef const Node* leaf = &self.trees[self.t].nodes[at.node]
        cdef const ClassWeight* classes = self.trees[self.t].class_weights + leaf.first_class
        cdef double most = 0
        cdef int k
        if leaf.n_classes == 0:
            scores[leaf.label] += at.weight
        for k in range(leaf.n_classes):
            scores[classes[k].label] += at.weight * (classes[k].weight / leaf.weight)
            most = max(most, scores[classes[k].label])
        return most

    cdef inline int follow(self, Py_ssize_t place) except -1 nogil:
        """Start on a row's leaves. Then call `next_leaf` while any part is waiting."""
        cdef bint is_split = self.walk.any_split and self.walk.fraction[place] < 1
        reserve(self, &self.waiting, sizeof(Fraction))
        self.waiting[0], self.n_waiting = Fraction(0 if is_split else self.walk.reached[place], 1), 1
        return 0

    cdef int next_leaf(self, Py_ssize_t place) except -1 nogil:
        """Sets `leaf`. Heavier branches come first."""
        cdef const Arrays* tree = &self.trees[self.t]
        cdef const Node* children
        cdef int b, branch
        cdef double value, scale
        cdef Py_ssize_t work = 16
        self.n_waiting -= 1
        cdef Fraction at = self.waiting[self.n_waiting]
        cdef const Node* node = &tree.nodes[at.node]
        while node.n_children:
            value = (<const double*> (self.walk.rows[place] + node.attribute * self.walk.stride))[0]
            branch, children = branch_of(node, tree.subsets, value), tree.nodes + node.first_child
            if branch < 0:
                reserve(self, &self.waiting, (self.n_waiting + node.n_children) * sizeof(Fraction))
                branch, scale = heaviest_branch(children, node.n_children), at.weight / node.weight
                for b in range(node.n_children):
                    self.waiting[self.n_waiting] = Fraction(node.first_child + b, scale * children[b].weight)
                    self.n_waiting += (children[b].weight > 0) & (b != branch)
                at.weight = scale * children[branch].weight
            at.node, node = node.first_child + branch, children + branch
            work += 1
        self.leaf = at
        return tick(self, work)
