"""Classifying by the walk: each row goes from node to node.

A row with an unknown value is split among the branches, and ends in several leaves. Its class distribution
is the sum of theirs, each weighted by the fraction of the row that got there (Quinlan, 1993).

The loops are nested to suit the caches: for each *block* of rows, for each tree, for each *group* of the
block's rows. `Predictor.walk_next_group` steps through all three, so that each kind of answer is one flat
loop.
"""

import numpy as np

cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memset

from c45ens.tree.core._common cimport TIE, ClassWeight, Node, branch_of
from c45ens.tree.core._tree cimport Arrays, FlatTree, Step
from c45ens.tree.core._workspace cimport Workspace, address, reserve, tick
from c45ens.tree.predict._walk cimport (
    GROUP_ROWS, Walk, descend_interleaved, descend_one_by_one, heaviest_branch, is_split, prefetch_range,
    step_of,
)

cdef enum:
    BLOCK_VALUES = 1 << 16  # of the table; so many stay in the cache from one tree to the next
    ROW_OVERHEAD = 4  # a row's address and results take about as much of the cache as this many values
    PREFETCH_NODES_PER_ROW = 4  # a tree is loaded ahead if it has fewer nodes than this for each row


cdef struct RowPart:  # a fraction of one row, at a node
    Py_ssize_t node
    double fraction


cdef make_steps(FlatTree tree):
    """Give a tree the compact copy of its nodes that the walk reads."""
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
    """Some trees, and the rows to send down them: all of X, or its `rows`. It serves only one call.

    `interleaving` and `majority_shortcut` are the switches of those names in `forest.PredictionPaths`.
    """

    cdef object owners  # keeps the memory of `trees` alive
    cdef Arrays* trees
    cdef Py_ssize_t n_trees, n_rows
    cdef int n_classes
    cdef const double[:, :] X
    cdef const Py_ssize_t[::1] chosen  # the rows of X to classify; None for all
    cdef bint interleaving, majority_shortcut

    # Where the loops stand. The starts and ends are positions among the chosen rows.
    cdef Py_ssize_t block_size, block_start, block_end
    cdef const char** block_rows  # the address of each
    cdef Py_ssize_t tree_index, group_start
    cdef Walk walk

    # The split row in hand:
    cdef RowPart* pending  # a stack of its parts that have not reached a leaf yet
    cdef Py_ssize_t n_pending
    cdef RowPart arrived  # the part that reached a leaf last
    cdef double* row_scores  # per class

    def __cinit__(
        self, trees, const double[:, :] X not None, rows, bint interleaving=True, bint majority_shortcut=True
    ):
        cdef FlatTree tree
        cdef Py_ssize_t i
        self.interleaving = interleaving
        self.majority_shortcut = majority_shortcut
        self.owners = tuple(trees)
        self.n_trees = len(self.owners)
        self.X = X
        self.walk.column_stride = X.strides[1]
        reserve(self, &self.trees, self.n_trees * sizeof(Arrays))
        for i in range(self.n_trees):
            tree = <FlatTree?> self.owners[i]
            if tree.n_attributes > X.shape[1] or (i and tree.n_classes != self.n_classes):
                raise ValueError("the trees and the table do not fit together")
            if tree.walk_arrays is None:
                make_steps(tree)
            self.trees[i] = tree.arrays
            self.n_classes = tree.n_classes

        if rows is None:
            self.chosen = None
            self.n_rows = X.shape[0]
        else:
            self.chosen = np.ascontiguousarray(rows).astype(np.intp, casting="same_kind", copy=False)
            self.n_rows = self.chosen.shape[0]
            for i in range(self.n_rows):
                if not 0 <= self.chosen[i] < X.shape[0]:
                    raise IndexError(f"the table has no row {self.chosen[i]}")

        self.block_size = GROUP_ROWS * max(BLOCK_VALUES // (GROUP_ROWS * (X.shape[1] + ROW_OVERHEAD)), 1)
        self.tree_index = self.n_trees - 1  # as if the last tree had just finished an empty block
        reserve(self, &self.block_rows, min(self.block_size, self.n_rows) * sizeof(char*))
        reserve(self, &self.row_scores, self.n_classes * sizeof(double))

    def predict(self):
        """Trees x rows: each tree's class for each row."""
        result = np.empty((self.n_trees, self.n_rows), dtype=np.int32)
        cdef int32_t[:, ::1] classes = result
        with nogil:
            while self.walk_next_group():
                self.predict_group(&classes[self.tree_index, self.group_start])
        return result

    def vote(self, const double[::1] weights not None):
        """Rows x classes: the summed weight of the trees that predict each class."""
        if weights.shape[0] != self.n_trees:
            raise ValueError("each tree needs one weight")
        result = np.zeros((self.n_rows, self.n_classes))
        cdef double[:, ::1] votes = result
        cdef int32_t[GROUP_ROWS] classes
        cdef Py_ssize_t i, width = self.n_classes
        cdef double weight
        cdef double* group_votes
        with nogil:
            while self.walk_next_group():
                self.predict_group(classes)
                group_votes = &votes[self.group_start, 0]
                weight = weights[self.tree_index]
                for i in range(self.walk.n_rows):
                    group_votes[i * width + classes[i]] += weight
        return result

    def distributions(self, const double[::1] weights not None):
        """Rows x classes: the weighted sum of the trees' class distributions."""
        if weights.shape[0] != self.n_trees:
            raise ValueError("each tree needs one weight")
        result = np.zeros((self.n_rows, self.n_classes))
        cdef double[:, ::1] scores = result
        cdef Py_ssize_t i
        with nogil:
            while self.walk_next_group():
                for i in range(self.walk.n_rows):
                    if is_split(&self.walk, i):
                        self.add_split_row(i, weights[self.tree_index], &scores[self.group_start + i, 0])
                    else:
                        self.arrived = RowPart(self.walk.main_leaf[i], weights[self.tree_index])
                        self.add_leaf(self.arrived, &scores[self.group_start + i, 0])
        return result

    def reach(self):
        """Three arrays with an item for each leaf that a row ends in: row position, leaf and fraction."""
        cdef Py_ssize_t i, count = 0
        cdef Py_ssize_t[:, ::1] ends = np.empty((self.n_rows, 2), dtype=np.intp)
        cdef double[::1] fractions = np.empty(self.n_rows)
        while self.walk_next_group():
            for i in range(self.walk.n_rows):
                self.start_row(i)
                while self.n_pending:
                    if count == fractions.shape[0]:
                        ends = np.resize(ends.base, (2 * count, 2))
                        fractions = np.resize(fractions.base, 2 * count)
                    self.next_leaf(i)
                    ends[count, 0] = self.group_start + i
                    ends[count, 1] = self.arrived.node
                    fractions[count] = self.arrived.fraction
                    count += 1
        return ends.base[:count, 0], ends.base[:count, 1], fractions.base[:count]

    # Groups of rows

    cdef int walk_next_group(self) except -1 nogil:
        """Move on to the next group, tree or block, and walk that group. Return False if none is left."""
        cdef const Arrays* tree
        self.group_start += self.walk.n_rows
        if self.group_start == self.block_end:
            self.tree_index += 1
            if self.tree_index >= self.n_trees and not self.load_next_block():
                return False
            self.group_start = self.block_start
            tree = &self.trees[self.tree_index]
            if self.block_end - self.block_start > tree.n_nodes // PREFETCH_NODES_PER_ROW:
                prefetch_range(tree.steps, tree.n_nodes * sizeof(Step))
                prefetch_range(tree.predictions, tree.n_nodes * sizeof(int32_t))
        tree = &self.trees[self.tree_index]
        self.walk.rows = self.block_rows + (self.group_start - self.block_start)
        self.walk.n_rows = min(<Py_ssize_t> GROUP_ROWS, self.block_end - self.group_start)
        if self.interleaving:
            descend_interleaved(tree, &self.walk)
        else:
            descend_one_by_one(tree, &self.walk)
        tick(self, 64 * self.walk.n_rows + tree.n_nodes // 8)  # a large tree may be a deep one
        return True

    cdef bint load_next_block(self) noexcept nogil:
        """Go back to the first tree, with the next block of rows. Return False if there is nothing to do."""
        cdef Py_ssize_t i, row
        self.block_start = self.block_end
        self.block_end = min(self.block_end + self.block_size, self.n_rows)
        self.tree_index = 0
        for i in range(self.block_start, self.block_end):
            row = i if self.chosen is None else self.chosen[i]
            self.block_rows[i - self.block_start] = <const char*> &self.X[row, 0] if self.X.shape[1] else NULL
        return self.block_start < self.block_end and self.n_trees > 0

    cdef int predict_group(self, int32_t* classes) except -1 nogil:
        """Write the class of each row of the group that was just walked."""
        cdef const int32_t* predictions = self.trees[self.tree_index].predictions
        cdef bint shortcut = self.majority_decides()
        cdef Py_ssize_t i
        for i in range(self.walk.n_rows):
            classes[i] = predictions[self.walk.main_leaf[i]]
        if self.walk.any_split:
            for i in range(self.walk.n_rows):
                if self.walk.fraction[i] < 1 and not (shortcut and self.main_leaf_has_majority(i)):
                    classes[i] = self.predict_split_row(i)
        return 0

    # Split rows. Each is given by its position in the group.

    cdef inline bint majority_decides(self) noexcept nogil:
        """Whether a class that has over half of a row can be taken as the winner. With costs, it may lose."""
        return self.majority_shortcut and self.trees[self.tree_index].costs == NULL

    cdef inline bint main_leaf_has_majority(self, Py_ssize_t position) noexcept nogil:
        """Whether the main leaf alone gives one class over half of the row."""
        cdef const Arrays* tree = &self.trees[self.tree_index]
        cdef const Node* leaf = &tree.nodes[self.walk.main_leaf[position]]
        cdef double heaviest = 0
        cdef int k
        for k in range(leaf.first_class, leaf.first_class + leaf.n_classes):
            heaviest = max(heaviest, tree.class_weights[k].weight)
        return self.walk.fraction[position] * heaviest > (0.5 + TIE) * leaf.weight

    cdef int predict_split_row(self, Py_ssize_t position) except -1 nogil:
        """The class with the highest probability times cost; the first on a tie."""
        cdef const double* costs = self.trees[self.tree_index].costs
        cdef double* scores = self.row_scores
        cdef bint shortcut = self.majority_decides()
        cdef int c, best = 0
        memset(scores, 0, self.n_classes * sizeof(double))
        self.start_row(position)
        while self.n_pending:
            self.next_leaf(position)
            if self.add_leaf(self.arrived, scores) > 0.5 + TIE and shortcut:
                break  # no other class can catch up
        for c in range(self.n_classes):
            scores[c] *= costs[c] if costs else 1
            best = c if scores[c] > scores[best] + TIE else best
        return best

    cdef int add_split_row(self, Py_ssize_t position, double weight, double* scores) except -1 nogil:
        """Add the row's class distribution, times `weight`, to `scores`."""
        cdef int c
        memset(self.row_scores, 0, self.n_classes * sizeof(double))
        self.start_row(position)
        while self.n_pending:
            self.next_leaf(position)
            self.add_leaf(self.arrived, self.row_scores)
        for c in range(self.n_classes):
            scores[c] += self.row_scores[c] * weight
        return 0

    cdef inline double add_leaf(self, RowPart part, double* scores) noexcept nogil:
        """Add the distribution of a part's leaf, times its fraction. Return the highest score so changed.

        An empty leaf gives all to its label, and returns 0.
        """
        cdef const Node* leaf = &self.trees[self.tree_index].nodes[part.node]
        cdef const ClassWeight* classes = self.trees[self.tree_index].class_weights + leaf.first_class
        cdef double highest = 0
        cdef int k
        if leaf.n_classes == 0:
            scores[leaf.label] += part.fraction
        for k in range(leaf.n_classes):
            scores[classes[k].label] += part.fraction * (classes[k].weight / leaf.weight)
            highest = max(highest, scores[classes[k].label])
        return highest

    cdef inline int start_row(self, Py_ssize_t position) except -1 nogil:
        """Start to list a row's leaves. Then call `next_leaf` while `n_pending` is not 0.

        A split row starts again from the root. Any other is at its only leaf already.
        """
        cdef Py_ssize_t start = 0 if is_split(&self.walk, position) else self.walk.main_leaf[position]
        reserve(self, &self.pending, sizeof(RowPart))
        self.pending[0] = RowPart(start, 1)
        self.n_pending = 1
        return 0

    cdef int next_leaf(self, Py_ssize_t position) except -1 nogil:
        """Take the top pending part down to a leaf, and leave it in `arrived`.

        Where a part is split, the heaviest branch comes first, and then the others from right to left. That
        fixes the order of a row's sums, and `MaskPlan.add_visits` must keep to it.
        """
        cdef const Arrays* tree = &self.trees[self.tree_index]
        cdef const Node* children
        cdef int b, branch
        cdef double value, scale
        cdef Py_ssize_t work = 16
        self.n_pending -= 1
        cdef RowPart part = self.pending[self.n_pending]
        cdef const Node* node = &tree.nodes[part.node]
        while node.n_children:
            value = (<const double*> (self.walk.rows[position] + node.attribute * self.walk.column_stride))[0]
            branch = branch_of(node, tree.subsets, value)
            children = tree.nodes + node.first_child
            if branch < 0:
                reserve(self, &self.pending, (self.n_pending + node.n_children) * sizeof(RowPart))
                branch = heaviest_branch(children, node.n_children)
                scale = part.fraction / node.weight
                for b in range(node.n_children):
                    # if children[b].weight > 0 and b != branch: push that child's part
                    self.pending[self.n_pending] = RowPart(node.first_child + b, scale * children[b].weight)
                    self.n_pending += (children[b].weight > 0) & (b != branch)
                part.fraction = scale * children[branch].weight
            part.node = node.first_child + branch
            node = children + branch
            work += 1
        self.arrived = part
        return tick(self, work)
