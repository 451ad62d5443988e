"""Turns trees into a list of operations on masks. The .pxd describes the plan and each method.

Each part of a plan is read-only once it is written, so threads can share one.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY

from c45ens.tree.core._common cimport ClassWeight, is_sparse
from c45ens.tree.core._intrinsics cimport lowest_bit
from c45ens.tree.core._tree cimport FlatTree
from c45ens.tree.core._workspace cimport address, reserve, tick
from c45ens.tree.predict._walk cimport heaviest_branch

cdef enum:
    BUCKETS_PER_CUT = 4
    MAX_CUTS = (1 << 28) - 1  # so that masks and buckets can be numbered in 32 bits
    MAX_SUBSET_WORK = 1 << 16  # levels times branches, which is what planning a subset test costs


class UnsuitableTree(Exception):
    """A tree must be walked.

    It is too large or too deep for masks, has a test with only one branch, or disagrees with the other trees
    on attributes or classes.
    """


@cython.final
cdef class MaskPlan(Workspace):
    """The plan for some trees, each of which adds its vote to one class, or `by_distribution` shares it out.

    Equal cuts share a mask, so masks can be numbered only when all cuts are known. Until `number_cuts`, the
    mask of `cuts[i]` goes by the provisional number ~i, which is negative.
    """

    def __cinit__(self, trees, votes, bint by_distribution, *, bint merging_leaves, bint bucket_search):
        cdef FlatTree tree
        cdef PlannedTree* planned
        self.owners = tuple(trees)
        self.by_distribution = by_distribution
        self.merging_leaves = merging_leaves
        self.bucket_search = bucket_search
        self.n_classes = (<FlatTree?> self.owners[0]).n_classes
        if self.n_classes <= 2:
            self.dense_width = 2
        elif self.n_classes <= MAX_DENSE_SCORES:
            self.dense_width = (self.n_classes + 3) // 4 * 4
        self.n_masks = NO_ROWS + 1
        reserve(self, &self.trees, len(self.owners) * sizeof(PlannedTree))
        for owner, vote in zip(self.owners, votes, strict=True):
            tree = <FlatTree?> owner
            if tree.n_classes != self.n_classes:
                raise UnsuitableTree
            planned = &self.trees[self.n_trees]
            planned.tree = tree.arrays
            planned.vote = vote
            planned.first_node = self.n_nodes
            planned.first_fork = self.n_forks
            planned.first_score = self.n_scores
            self.n_attributes = max(self.n_attributes, tree.n_attributes)
            self.n_nodes += len(tree.nodes)
            reserve(self, &self.column_of, self.n_attributes * sizeof(int32_t))
            reserve(self, &self.leaves, len(tree.nodes) * sizeof(int32_t))
            # New items are zero. So the root and each first child have ALL_ROWS as their `from_branch`.
            reserve(self, &self.node_masks, self.n_nodes * sizeof(NodeMasks))
            self.add_forks(planned)
            self.add_scores(planned)
            self.n_trees += 1
            self.total_vote += planned.vote
            tick(self, 16 * len(tree.nodes))
        self.number_cuts()
        self.fill_buckets()

    # Forks

    cdef int add_forks(self, PlannedTree* planned) except -1:
        # Depth first, from the left. Each fork parts one branch from those after it, which wait on the stack.
        cdef const Arrays* tree = &planned.tree
        cdef const Node* node
        cdef const Node* children
        cdef PendingBranches[MAX_DEPTH] stack
        cdef PendingBranches at = PendingBranches(
            node=0, branch=0, depth=0, from_branch=ALL_ROWS, unknown=NO_ROWS,
            left_edge=FULL_SLOT, right_edge=EMPTY_SLOT, left_fork=0,
        )
        cdef int n_stacked = 0, n_leaves = 0, child, slot
        while True:
            node = &tree.nodes[at.node]
            if node.n_children == 0:
                self.leaves[n_leaves] = at.node
                n_leaves += 1
                if n_stacked == 0:
                    planned.n_forks = n_leaves - 1
                    return 0
                n_stacked -= 1
                at = stack[n_stacked]
                # Only now is it known which edge that fork makes, and so which bit of the Gray code it flips.
                self.forks[at.left_fork].plane = lowest_bit(n_leaves)
                continue

            # There will be at least n_leaves + n_stacked + 2 leaves, and the blank leaf needs a number too.
            if at.depth == MAX_DEPTH or n_leaves + n_stacked + 2 >= 1 << PLANES or node.n_children < 2:
                raise UnsuitableTree
            children = tree.nodes + node.first_child
            child = node.first_child + at.branch
            if at.branch == 0:
                self.start_test(planned, &at)
            # Neighbouring leaves that add the same scores count as one, and need no fork between them. A test
            # keeps its first fork all the same, since forks also find the rows that are split.
            while 0 < at.branch < node.n_children - 1 and self.can_merge(
                tree, &children[at.branch], &children[at.branch + 1]
            ):
                self.next_branch(planned, &at)

            if at.branch < node.n_children - 1:
                self.next_branch(planned, &at)
                # Each place on the stack has two slots, since the left edge may still lie in one of them.
                slot = FIRST_EDGE_SLOT + 2 * n_stacked
                if slot == at.left_edge:
                    slot += 1
                reserve(self, &self.forks, (self.n_forks + 1) * sizeof(Fork))
                self.forks[self.n_forks] = Fork(
                    goes_right=at.from_branch, unknown=at.unknown,
                    left_edge=at.left_edge, right_edge=at.right_edge, result=slot, plane=0,
                )
                stack[n_stacked] = at
                stack[n_stacked].left_edge = slot
                stack[n_stacked].left_fork = self.n_forks
                at.right_edge = slot
                n_stacked += 1
                self.n_forks += 1
            at.node = child
            at.branch = 0
            at.depth += 1

    cdef int start_test(self, const PlannedTree* planned, PendingBranches* at) except -1:
        cdef const Arrays* tree = &planned.tree
        cdef const Node* test = &tree.nodes[at.node]
        cdef TestedColumn* column
        cdef int n_levels = 0
        if test.threshold != test.threshold:  # NaN, so the test is nominal
            n_levels = test.n_children if test.subset < 0 else abs(tree.subsets[test.subset])
        if not self.column_of[test.attribute]:
            reserve(self, &self.columns, (self.n_columns + 1) * sizeof(TestedColumn))
            column = &self.columns[self.n_columns]
            column.attribute = test.attribute
            column.n_levels = n_levels
            column.unknown = self.n_masks
            self.n_masks += 1
            self.n_columns += 1
            self.column_of[test.attribute] = self.n_columns
        column = &self.columns[self.column_of[test.attribute] - 1]
        if column.n_levels != n_levels:
            raise UnsuitableTree

        at.from_branch = ALL_ROWS
        at.unknown = column.unknown
        if test.subset >= 0 and not is_sparse(test, tree.subsets):
            if <Py_ssize_t> n_levels * test.n_children > MAX_SUBSET_WORK:
                raise UnsuitableTree
            # A subset test also splits the rows whose level is in none of its branches.
            at.unknown = self.toggle_branch(at.unknown, test, tree.subsets + test.subset, -1)
        self.node_masks[planned.first_node + at.node].unknown = at.unknown
        return 0

    cdef int next_branch(self, const PlannedTree* planned, PendingBranches* at) except -1:
        cdef const Arrays* tree = &planned.tree
        cdef const Node* test = &tree.nodes[at.node]
        if test.threshold == test.threshold:  # numeric
            at.from_branch = self.add_cut(test.attribute, test.threshold)
        elif test.subset < 0:  # a branch per level
            at.from_branch = self.add_cut(test.attribute, at.branch + 0.5)
        else:
            at.from_branch = self.toggle_branch(at.from_branch, test, tree.subsets + test.subset, at.branch)
        at.branch += 1
        self.node_masks[planned.first_node + test.first_child + at.branch].from_branch = at.from_branch
        return 0

    cdef bint can_merge(self, const Arrays* tree, const Node* one, const Node* other) noexcept:
        if not self.merging_leaves or one.n_children or other.n_children:
            return False
        if not self.by_distribution:
            return one.prediction == other.prediction
        return sole_class(tree, one) == sole_class(tree, other) >= 0

    # Cuts and levels

    cdef int32_t add_cut(self, int attribute, double threshold) except 0:
        if self.n_cuts == MAX_CUTS:
            raise UnsuitableTree
        reserve(self, &self.cuts, (self.n_cuts + 1) * sizeof(Cut))
        self.cuts[self.n_cuts] = Cut(threshold=threshold, column=self.column_of[attribute] - 1, mask=0)
        self.n_cuts += 1
        return ~(self.n_cuts - 1)

    cdef int32_t toggle_branch(
        self, int32_t source, const Node* test, const int32_t* entry, int branch
    ) except -1:
        cdef bint sparse = entry[0] < 0
        cdef int level, first = 0, end = entry[0]
        cdef int32_t from_level, past_level, result = self.n_masks
        if sparse:  # the branch has just one level
            first = entry[1 + branch]
            end = first + 1
        for level in range(first, end):
            if sparse or entry[1 + level] == branch:
                from_level = self.add_cut(test.attribute, level - 0.5)
                past_level = self.add_cut(test.attribute, level + 0.5)
                reserve(self, &self.toggles, (self.n_toggles + 1) * sizeof(LevelToggle))
                self.toggles[self.n_toggles] = LevelToggle(
                    result=result, source=source, from_level=from_level, past_level=past_level
                )
                self.n_toggles += 1
                # The first level makes a new mask, and any others change that in place.
                source = result
                self.n_masks = result + 1
        tick(self, end - first)
        return source

    cdef int number_cuts(self) except -1:
        cdef Py_ssize_t i, n_thresholds = 0
        cdef Cut* cut
        cdef TestedColumn* column
        threshold_array = np.empty(self.n_cuts)
        cdef double* keys = <double*> address(threshold_array)
        for i in range(self.n_cuts):
            keys[i] = self.cuts[i].threshold
        order = threshold_array.argsort()
        cdef const Py_ssize_t* ascending = <Py_ssize_t*> address(order)

        # Rank each cut, from 1, among the distinct cuts of its column. For now, `low` is the column's latest
        # threshold, and `mask` the cut's rank.
        for i in range(self.n_cuts):
            cut = &self.cuts[ascending[i]]
            column = &self.columns[cut.column]
            # if this is the column's first cut, or its threshold is new: n_cuts += 1
            column.n_cuts += column.n_cuts == 0 or cut.threshold != column.low
            column.low = cut.threshold
            cut.mask = column.n_cuts

        for i in range(self.n_columns):
            column = &self.columns[i]
            column.first_mask = self.n_masks
            column.first_threshold = n_thresholds
            self.n_masks += 1 + column.n_cuts
            n_thresholds += 3 * column.n_cuts + 1  # a search may read a window, up to 2 * n_cuts, too far
        reserve(self, &self.thresholds, n_thresholds * sizeof(double))
        for i in range(n_thresholds):
            self.thresholds[i] = INFINITY
        for i in range(self.n_cuts):
            cut = &self.cuts[i]
            self.thresholds[self.columns[cut.column].first_threshold + cut.mask - 1] = cut.threshold
            cut.mask += self.columns[cut.column].first_mask

        # Replace the provisional numbers.
        for i in range(self.n_forks):
            if self.forks[i].goes_right < 0:
                self.forks[i].goes_right = self.cuts[~self.forks[i].goes_right].mask
        for i in range(self.n_nodes):
            if self.node_masks[i].from_branch < 0:
                self.node_masks[i].from_branch = self.cuts[~self.node_masks[i].from_branch].mask
        for i in range(self.n_toggles):
            self.toggles[i].from_level = self.cuts[~self.toggles[i].from_level].mask
            self.toggles[i].past_level = self.cuts[~self.toggles[i].past_level].mask
        return 0

    cdef int fill_buckets(self) except -1:
        cdef Py_ssize_t c, i, last, n_starts = 0
        cdef TestedColumn* column
        cdef const double* thresholds
        cdef int32_t* starts
        for c in range(self.n_columns):
            column = &self.columns[c]
            thresholds = self.thresholds + column.first_threshold
            # With just one bucket, the search is a plain binary search of all the thresholds.
            last = BUCKETS_PER_CUT * column.n_cuts if self.bucket_search else 0
            column.low = thresholds[0]
            # With fewer than two cuts, the scale is infinite or NaN. `bucket_of` still stays in range.
            column.scale = last / (thresholds[max(column.n_cuts - 1, 0)] - column.low)
            column.last_bucket = last
            column.first_bucket = n_starts
            n_starts += last + 2
            reserve(self, &self.bucket_starts, n_starts * sizeof(int32_t))
            # Count each bucket's thresholds one place on, and then make the counts running sums.
            starts = self.bucket_starts + column.first_bucket
            for i in range(column.n_cuts):
                starts[1 + bucket_of(thresholds[i], column.low, column.scale, last)] += 1
            column.window = 1
            for i in range(1, last + 2):
                while column.window <= starts[i]:
                    column.window *= 2
                starts[i] += starts[i - 1]
        return 0

    # What the leaves add

    cdef int add_scores(self, PlannedTree* planned) except -1:
        cdef Py_ssize_t i, k, index, n_leaves = planned.n_forks + 1
        cdef const Node* leaf
        cdef const ClassWeight* classes
        cdef SparseScore score = SparseScore(value=0, label=0, next=0)
        cdef bint is_shared
        cdef int n_labels
        self.n_scores += n_leaves + 1  # the blank leaf keeps the zeros that `reserve` gives it
        reserve(self, &self.dense_scores, self.n_scores * self.dense_width * sizeof(double))
        for i in range(n_leaves):
            leaf = &planned.tree.nodes[self.leaves[i]]
            classes = planned.tree.class_weights + leaf.first_class
            index = planned.first_score + i
            is_shared = self.by_distribution and leaf.n_classes > 0  # else one class gets the whole vote
            n_labels = leaf.n_classes if is_shared else 1
            for k in range(n_labels):
                if is_shared:
                    score.value = classes[k].weight / leaf.weight * planned.vote
                    score.label = classes[k].label
                else:
                    score.value = planned.vote
                    score.label = leaf.label if self.by_distribution else leaf.prediction
                if self.dense_width:
                    self.dense_scores[index * self.dense_width + score.label] += score.value
                    continue
                reserve(self, &self.sparse_scores, (self.n_scores + 1) * sizeof(SparseScore))
                if k > 0:  # link a new item to the leaf's list
                    self.sparse_scores[index].next = self.n_scores - planned.first_score
                    index = self.n_scores
                    self.n_scores += 1
                self.sparse_scores[index] = score
        planned.n_scores = self.n_scores - planned.first_score
        return 0

    # Visits, for split rows

    cdef int make_visits(self) except -1:
        cdef Py_ssize_t t
        if self.has_visits:
            return 0
        for t in range(self.n_trees):
            self.trees[t].first_visit = self.n_visits
            self.add_visits(&self.trees[t], 0, NO_ROWS, 0)
        self.has_visits = True
        return 0

    cdef int add_visits(self, PlannedTree* planned, int index, int32_t past_branch, int depth) except -1:
        # The recursion is safe, since `add_forks` has refused any tree deeper than MAX_DEPTH.
        cdef const Node* node = &planned.tree.nodes[index]
        cdef const NodeMasks* masks = self.node_masks + planned.first_node
        cdef Py_ssize_t visit = self.n_visits, first_share = self.n_shares
        cdef int i, b, last = node.n_children - 1
        if node.n_children == 0:
            self.add_distribution(&planned.tree, node)
        reserve(self, &self.visits, (visit + 1) * sizeof(NodeVisit))
        self.visits[visit] = NodeVisit(
            weight=node.weight, from_branch=masks[index].from_branch, past_branch=past_branch,
            unknown=masks[index].unknown, depth=depth, end=0,
            first_class=first_share, n_classes=self.n_shares - first_share,
        )
        self.n_visits += 1
        planned.depth = max(planned.depth, depth)

        # The order of `Predictor.next_leaf`: the heaviest branch, and then the others from right to left.
        cdef int heaviest = heaviest_branch(planned.tree.nodes + node.first_child, node.n_children)
        for i in range(node.n_children):
            if i == 0:
                b = heaviest
            elif last - i >= heaviest:
                b = last - i + 1
            else:
                b = last - i
            past_branch = NO_ROWS if b == last else masks[node.first_child + b + 1].from_branch
            self.add_visits(planned, node.first_child + b, past_branch, depth + 1)
        self.visits[visit].end = self.n_visits
        return 0

    cdef int add_distribution(self, const Arrays* tree, const Node* leaf) except -1:
        cdef const ClassWeight* classes = tree.class_weights + leaf.first_class
        cdef bint is_dense = self.n_classes <= MAX_DENSE_DISTRIBUTION
        cdef int k, n_present = max(leaf.n_classes, 1)
        cdef Py_ssize_t first = self.n_shares
        cdef ClassWeight share = ClassWeight(1, leaf.label)  # for an empty leaf
        self.n_shares += self.dense_width if is_dense else n_present
        reserve(self, &self.distributions, self.n_shares * sizeof(ClassWeight))
        for k in range(n_present):
            if leaf.n_classes:
                share = ClassWeight(classes[k].weight / leaf.weight, classes[k].label)
            self.distributions[first + (share.label if is_dense else k)] = share
        return 0


cdef inline int sole_class(const Arrays* tree, const Node* leaf) noexcept:
    """The class that has all of a leaf's distribution, or -1 if none has."""
    if leaf.n_classes == 0:
        return leaf.label
    cdef ClassWeight first = tree.class_weights[leaf.first_class]
    return first.label if leaf.n_classes == 1 and first.weight == leaf.weight else -1
