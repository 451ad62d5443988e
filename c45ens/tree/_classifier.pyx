"""Classifying rows. Whole blocks of rows step down a tree together; an unknown value splits its row."""

import numpy as np

cimport cython
from libc.stdint cimport int32_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from c45ens.tree._common cimport TIE, ClassWeight, Node, branch_of, choose
from c45ens.tree._tree cimport Arrays, FlatTree
from c45ens.tree._workspace cimport Workspace, reserve, tick

cdef enum:
    BLOCK = 1024  # rows; their cells stay in the cache from one tree to the next


cdef struct Walker:
    int32_t place  # of its row in the block
    int32_t node


cdef struct Fraction:
    Py_ssize_t node
    double weight


cdef struct Plan:
    Arrays arrays
    bint numeric_only


cdef struct Block:
    const char* rows[BLOCK]
    Py_ssize_t stride  # between columns
    Walker walkers[BLOCK]
    int32_t reached[BLOCK]
    double fraction[BLOCK]  # of the row that got there; below 1 if it met an unknown value


cdef inline double value_at(const Block* block, Py_ssize_t place, const Node* test) noexcept nogil:
    return (<const double*> (block.rows[place] + test.attribute * block.stride))[0]


cdef int likeliest_branch(const Arrays* tree, const Node* test, double value, double* fraction) noexcept nogil:
    """The value's branch. If it has none, the heaviest, which takes only a part of the row."""
    cdef const Node* children = tree.nodes + test.first_child
    cdef int b, branch = branch_of(test, tree.subsets, value)
    if branch < 0:
        branch = 0
        for b in range(1, test.n_children):
            branch = b if children[b].weight > children[branch].weight else branch
        fraction[0] *= min(children[branch].weight / test.weight, 1 - TIE)
    return branch


cdef inline Py_ssize_t step_down(const Arrays* tree, bint numeric_only, Block* block, Py_ssize_t n) noexcept nogil:
    """Move each walker down one level, and return how many have not reached a leaf.

    The steps do not depend on each other, so the processor overlaps them, and the usual one has no jump.
    """
    cdef const Node* nodes = tree.nodes
    cdef const Node* test
    cdef Py_ssize_t i, n_going = 0
    cdef Walker walker
    cdef double value, level
    cdef int branch
    cdef bint usual
    for i in range(n):
        walker = block.walkers[i]
        test = &nodes[walker.node]
        value = value_at(block, walker.place, test)
        branch, usual = value > test.threshold, value == value
        if not numeric_only:
            level = value * choose(test.threshold != test.threshold, 1, 0)
            usual = level >= 0 and level < test.n_children and test.subset < 0
            branch += <int> level if usual else 0
        if not usual:
            branch = likeliest_branch(tree, test, value, &block.fraction[walker.place])
        walker.node = block.reached[walker.place] = test.first_child + branch
        block.walkers[n_going] = walker
        n_going += nodes[walker.node].attribute >= 0
    return n_going


cdef inline bint is_settled(const Arrays* tree, const Node* leaf, double fraction) noexcept nogil:
    """Whether this leaf alone gives its class over half of a split row, so that the others cannot matter."""
    cdef const ClassWeight* classes = tree.class_weights + leaf.first_class
    cdef double most = 0
    cdef int k
    for k in range(leaf.n_classes):
        most = max(most, classes[k].weight)
    return tree.costs == NULL and fraction * most > (0.5 + TIE) * leaf.weight


@cython.final
cdef class Classifier(Workspace):
    """Some trees, and the rows to send down them. Good for one call."""

    cdef object trees
    cdef Plan* plans
    cdef Py_ssize_t n_trees, n_rows
    cdef int n_classes
    cdef const double[:, :] X
    cdef const Py_ssize_t[::1] chosen
    cdef Py_ssize_t first, n  # the block in hand
    cdef Block* block
    cdef Fraction* fractions
    cdef Fraction* leaves
    cdef double* scores

    def __cinit__(self, trees, const double[:, :] X not None, rows):
        cdef FlatTree tree
        cdef Py_ssize_t i
        self.trees, self.X, self.block = tuple(trees), X, <Block*> malloc(sizeof(Block))
        if not self.block:
            raise MemoryError
        self.block.stride = X.strides[1]
        self.n_trees, self.n_rows, self.chosen = len(self.trees), X.shape[0], None
        reserve(self, &self.plans, self.n_trees * sizeof(Plan))
        for i in range(self.n_trees):
            tree = <FlatTree?> self.trees[i]
            if tree.n_attributes > X.shape[1] or (i and tree.n_classes != self.n_classes):
                raise ValueError("the trees and the table do not fit together")
            self.plans[i], self.n_classes = Plan(tree.arrays, tree.numeric_only), tree.n_classes
        reserve(self, &self.scores, self.n_classes * sizeof(double))
        if rows is not None:
            self.chosen = np.ascontiguousarray(rows).astype(np.intp, casting="same_kind", copy=False)
            self.n_rows = self.chosen.shape[0]
            for i in range(self.n_rows):
                if not 0 <= self.chosen[i] < X.shape[0]:
                    raise IndexError(f"the table has no row {self.chosen[i]}")

    def __dealloc__(self):
        free(self.block)

    def predict(self):
        """Each tree's class for each row."""
        result = np.empty((self.n_trees, self.n_rows), dtype=np.int32)
        cdef int32_t[:, ::1] classes = result
        cdef Py_ssize_t t
        with nogil:
            while self.load_block():
                for t in range(self.n_trees):
                    self.predict_block(&self.plans[t], &classes[t, self.first])
        return result

    def vote(self, const double[::1] weights not None):
        """For each row and class, the summed weight of the trees that predict it."""
        if weights.shape[0] != self.n_trees:
            raise ValueError("each tree needs one weight")
        result = np.zeros((self.n_rows, self.n_classes))
        cdef double[:, ::1] votes = result
        cdef int32_t classes[BLOCK]
        cdef Py_ssize_t t, i
        with nogil:
            while self.load_block():
                for t in range(self.n_trees):
                    self.predict_block(&self.plans[t], classes)
                    for i in range(self.n):
                        votes[self.first + i, classes[i]] += weights[t]
        return result

    def distributions(self):
        """The first tree's class distribution for each row."""
        result = np.zeros((self.n_rows, self.n_classes))
        cdef double[:, ::1] scores = result
        cdef Py_ssize_t i
        with nogil:
            while self.load_block():
                self.walk(self.plans)
                for i in range(self.n):
                    self.add_scores(&self.plans.arrays, i, &scores[self.first + i, 0])
        return result

    def reach(self):
        """Where the rows end in the first tree: row positions, leaves and fractions."""
        cdef Py_ssize_t i, k, n_leaves, count = 0
        cdef Py_ssize_t[:, ::1] ends = np.empty((self.n_rows, 2), dtype=np.intp)
        cdef double[::1] fractions = np.empty(self.n_rows)
        while self.load_block():
            self.walk(self.plans)
            for i in range(self.n):
                n_leaves = self.spread(&self.plans.arrays, i)
                if count + n_leaves > fractions.shape[0]:
                    ends = np.resize(ends.base, (2 * (count + n_leaves), 2))
                    fractions = np.resize(fractions.base, ends.shape[0])
                for k in range(n_leaves):
                    ends[count, 0], ends[count, 1] = self.first + i, self.leaves[k].node
                    fractions[count] = self.leaves[k].weight
                    count += 1
        return ends.base[:count, 0], ends.base[:count, 1], fractions.base[:count]

    cdef bint load_block(self) noexcept nogil:
        """Move on to the next rows. False at the end."""
        cdef Py_ssize_t i
        self.first += self.n
        self.n = min(<Py_ssize_t> BLOCK, self.n_rows - self.first)
        for i in range(self.n):
            self.block.rows[i] = <const char*> &self.X[0, 0] + self.X.strides[0] * (
                self.first + i if self.chosen is None else self.chosen[self.first + i]
            )
        return self.n > 0

    cdef int walk(self, const Plan* plan) except -1 nogil:
        """Take each row of the block to its likeliest leaf."""
        cdef Py_ssize_t i, n = self.n
        for i in range(self.n):
            self.block.walkers[i], self.block.reached[i], self.block.fraction[i] = Walker(i, 0), 0, 1
        if plan.arrays.nodes[0].attribute < 0:
            return 0
        while n:
            tick(self, n)
            if plan.numeric_only:
                n = step_down(&plan.arrays, True, self.block, n)
            else:
                n = step_down(&plan.arrays, False, self.block, n)
        return 0

    cdef int predict_block(self, const Plan* plan, int32_t* classes) except -1 nogil:
        cdef const Node* leaf
        cdef Py_ssize_t i
        self.walk(plan)
        for i in range(self.n):
            leaf = &plan.arrays.nodes[self.block.reached[i]]
            classes[i] = leaf.prediction
            if self.block.fraction[i] < 1 and not is_settled(&plan.arrays, leaf, self.block.fraction[i]):
                classes[i] = self.predict_split_row(&plan.arrays, i)
        return 0

    cdef int predict_split_row(self, const Arrays* tree, Py_ssize_t place) except -1 nogil:
        cdef int c, best = 0
        memset(self.scores, 0, self.n_classes * sizeof(double))
        self.add_scores(tree, place, self.scores)
        for c in range(self.n_classes):
            if tree.costs:
                self.scores[c] *= tree.costs[c]
            if self.scores[c] > self.scores[best] + TIE:
                best = c
        return best

    cdef int add_scores(self, const Arrays* tree, Py_ssize_t place, double* scores) except -1 nogil:
        cdef const Node* leaf
        cdef const ClassWeight* classes
        cdef Py_ssize_t i, k
        for i in range(self.spread(tree, place)):
            leaf = &tree.nodes[self.leaves[i].node]
            classes = tree.class_weights + leaf.first_class
            if leaf.n_classes == 0:
                scores[leaf.label] += self.leaves[i].weight
            for k in range(leaf.n_classes):
                scores[classes[k].label] += self.leaves[i].weight * (classes[k].weight / leaf.weight)
        return 0

    cdef Py_ssize_t spread(self, const Arrays* tree, Py_ssize_t place) except -1 nogil:
        """Follow a row to all its leaves. Fills `leaves`, and returns how many."""
        cdef Fraction at = Fraction(self.block.reached[place] if self.block.fraction[place] == 1 else 0, 1)
        cdef Py_ssize_t child, n_waiting = 0, n_leaves = 0
        cdef const Node* node
        cdef int branch
        while True:
            node = &tree.nodes[at.node]
            if node.attribute < 0:
                reserve(self, &self.leaves, (n_leaves + 1) * sizeof(Fraction))
                self.leaves[n_leaves] = at
                n_leaves += 1
            else:
                branch = branch_of(node, tree.subsets, value_at(self.block, place, node))
                if branch >= 0:
                    at.node = node.first_child + branch
                    continue
                reserve(self, &self.fractions, (n_waiting + node.n_children) * sizeof(Fraction))
                for child in range(node.first_child, node.first_child + node.n_children):
                    self.fractions[n_waiting] = Fraction(child, at.weight * (tree.nodes[child].weight / node.weight))
                    n_waiting += tree.nodes[child].weight > 0
            if n_waiting == 0:
                tick(self, n_leaves)
                return n_leaves
            n_waiting -= 1
            at = self.fractions[n_waiting]
