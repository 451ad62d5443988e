"""Trees as a program over masks. Each part is read-only once written, so threads share it."""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX

from c45ens.tree.core._common cimport ClassWeight, is_sparse
from c45ens.tree.core._intrinsics cimport lowest_bit
from c45ens.tree.core._tree cimport FlatTree
from c45ens.tree.core._workspace cimport address, reserve, tick
from c45ens.tree.predict._walk cimport heaviest_branch

cdef enum:
    BUCKETS_PER_CUT = 4
    MOST_SUBSET_WORK = 1 << 16  # levels times branches


class Unsuited(Exception):
    """A tree is too large, deep or odd for masks."""


@cython.final
cdef class MaskPlan(Workspace):
    """Until `number_cuts`, a cut's mask is named by the complement of its place in `cuts`."""

    def __cinit__(self, trees, votes, bint by_distribution):
        cdef FlatTree tree
        cdef LaidTree* member
        self.owners, self.by_distribution = tuple(trees), by_distribution
        self.n_classes = (<FlatTree?> self.owners[0]).n_classes
        if self.n_classes <= WIDEST:
            self.width = 2 if self.n_classes <= 2 else (self.n_classes + 3) // 4 * 4
        self.n_masks = NO_MASK + 1
        reserve(self, &self.members, len(self.owners) * sizeof(LaidTree))
        for owner, vote in zip(self.owners, votes, strict=True):
            tree, member = <FlatTree?> owner, &self.members[self.n_members]
            if tree.n_classes != self.n_classes:
                raise Unsuited
            self.n_attributes = max(self.n_attributes, tree.n_attributes)
            reserve(self, &self.column_of, self.n_attributes * sizeof(int32_t))
            reserve(self, &self.leaves, len(tree.nodes) * sizeof(int32_t))
            member[0] = LaidTree(tree.arrays, vote, self.n_gates, self.n_forks, 0, self.n_outputs, 0, 0, 0)
            self.n_gates += len(tree.nodes)
            reserve(self, &self.gates, self.n_gates * sizeof(Gate))
            self.add_forks(member)
            self.add_outputs(member)
            self.n_members += 1
            self.votes += member.vote
            tick(self, 16 * len(tree.nodes))
        self.number_cuts()
        self.fill_buckets()

    cdef int add_forks(self, LaidTree* member) except -1:
        """Depth first, from the left. Lists the leaves in that order."""
        cdef const Arrays* tree = &member.tree
        cdef const Node* node
        cdef const Node* children
        cdef PendingBranch[MOST_DEPTH] waiting
        cdef PendingBranch at = PendingBranch(0, 0, 0, 0, 0, EVERY_ROW, NO_ROW, 0)
        cdef int n_waiting = 0, n_leaves = 0, child, to
        while True:
            node = &tree.nodes[at.node]
            if node.n_children == 0:
                self.leaves[n_leaves] = at.node
                n_leaves += 1
                if n_waiting == 0:
                    member.n_forks = n_leaves - 1
                    return 0
                n_waiting -= 1
                at = waiting[n_waiting]
                self.forks[at.fork].plane = lowest_bit(n_leaves)
                continue
            if at.depth == MOST_DEPTH or n_leaves + n_waiting + 2 >= 1 << PLANES or node.n_children < 2:
                raise Unsuited
            children, child = tree.nodes + node.first_child, node.first_child + at.branch
            if at.branch == 0:
                self.start_test(member, &at)
            # Neighbouring leaves that add the same need no fork. A test keeps its first, to find unknowns.
            while 0 < at.branch < node.n_children - 1 and self.add_alike(
                tree, &children[at.branch], &children[at.branch + 1]
            ):
                self.pass_branch(member, &at)
            if at.branch < node.n_children - 1:
                self.pass_branch(member, &at)
                to = EVERY_ROW + 1 + 2 * n_waiting  # two for each place, since the left edge may lie in one
                to += to == at.left
                reserve(self, &self.forks, (self.n_forks + 1) * sizeof(Fork))
                self.forks[self.n_forks] = Fork(at.taken, at.unknown, at.left, at.right, to, 0)
                waiting[n_waiting] = at
                waiting[n_waiting].left, waiting[n_waiting].fork, at.right = to, self.n_forks, to
                n_waiting += 1
                self.n_forks += 1
            at.node, at.branch, at.depth = child, 0, at.depth + 1

    cdef int start_test(self, const LaidTree* member, PendingBranch* at) except -1:
        cdef const Arrays* tree = &member.tree
        cdef const Node* test = &tree.nodes[at.node]
        cdef int n_levels = test.n_children if test.subset < 0 else abs(tree.subsets[test.subset])
        n_levels *= test.threshold != test.threshold
        if not self.column_of[test.attribute]:
            reserve(self, &self.columns, (self.n_columns + 1) * sizeof(TestedColumn))
            self.columns[self.n_columns] = TestedColumn(
                test.attribute, n_levels, self.n_masks, 0, 0, 0, 0, 0, 0, 0, 0
            )
            self.n_columns += 1
            self.n_masks += 1
            self.column_of[test.attribute] = self.n_columns
        cdef const TestedColumn* column = &self.columns[self.column_of[test.attribute] - 1]
        if column.n_levels != n_levels:
            raise Unsuited
        at.taken, at.unknown = 0, column.unknown
        if test.subset >= 0 and not is_sparse(test, tree.subsets):
            if <Py_ssize_t> n_levels * test.n_children > MOST_SUBSET_WORK:
                raise Unsuited
            at.unknown = self.toggle(at.unknown, test, tree.subsets + test.subset, -1)
        self.gates[member.first_gate + at.node].unknown = at.unknown
        return 0

    cdef int pass_branch(self, const LaidTree* member, PendingBranch* at) except -1:
        """Move on to the next branch, and make `taken` the rows of that and the later ones."""
        cdef const Arrays* tree = &member.tree
        cdef const Node* test = &tree.nodes[at.node]
        if test.threshold == test.threshold:
            at.taken = self.cut(test.attribute, test.threshold)
        elif test.subset < 0:
            at.taken = self.cut(test.attribute, at.branch + 0.5)
        else:
            at.taken = self.toggle(at.taken, test, tree.subsets + test.subset, at.branch)
        at.branch += 1
        self.gates[member.first_gate + test.first_child + at.branch].onward = at.taken
        return 0

    cdef bint add_alike(self, const Arrays* tree, const Node* one, const Node* other) noexcept:
        if one.n_children or other.n_children:
            return False
        if not self.by_distribution:
            return one.prediction == other.prediction
        return sole_class(tree, one) == sole_class(tree, other) >= 0

    cdef int32_t cut(self, int attribute, double threshold) except 0:
        if self.n_cuts == INT32_MAX // 8:
            raise Unsuited
        reserve(self, &self.cuts, (self.n_cuts + 1) * sizeof(Cut))
        self.cuts[self.n_cuts] = Cut(threshold, self.column_of[attribute] - 1, 0)
        self.n_cuts += 1
        return -self.n_cuts

    cdef int32_t toggle(self, int32_t source, const Node* test, const int32_t* entry, int branch) except -1:
        """The mask that differs from `source` in the levels of a branch. `entry` is as in `branch_of`."""
        cdef int level, first = 0, end = entry[0]
        cdef int32_t to = self.n_masks
        if entry[0] < 0:
            first, end = entry[1 + branch], entry[1 + branch] + 1
        for level in range(first, end):
            if entry[0] < 0 or entry[1 + level] == branch:
                reserve(self, &self.toggles, (self.n_toggles + 1) * sizeof(Toggle))
                self.toggles[self.n_toggles] = Toggle(
                    to, source, self.cut(test.attribute, level - 0.5), self.cut(test.attribute, level + 0.5)
                )
                self.n_toggles += 1
                source, self.n_masks = to, to + 1
        tick(self, end - first)
        return source

    cdef int add_outputs(self, LaidTree* member) except -1:
        """What each leaf adds to a row's scores."""
        cdef Py_ssize_t i, k, at, n_leaves = member.n_forks + 1
        cdef const Node* leaf
        cdef const ClassWeight* classes
        cdef Share share
        cdef bint is_spread
        self.n_outputs += n_leaves + 1
        reserve(self, &self.table, self.n_outputs * self.width * sizeof(double))
        for i in range(n_leaves):
            leaf, at = &member.tree.nodes[self.leaves[i]], member.first_output + i
            classes = member.tree.class_weights + leaf.first_class
            is_spread = self.by_distribution and leaf.n_classes
            for k in range(leaf.n_classes if is_spread else 1):
                share = Share(member.vote, leaf.label if self.by_distribution else leaf.prediction, 0)
                if is_spread:
                    share = Share(classes[k].weight / leaf.weight * member.vote, classes[k].label, 0)
                if self.width:
                    self.table[at * self.width + share.label] += share.value
                    continue
                reserve(self, &self.shares, (self.n_outputs + 1) * sizeof(Share))
                if k:
                    self.shares[at].next = self.n_outputs - member.first_output
                    at = self.n_outputs
                    self.n_outputs += 1
                self.shares[at] = share
        member.n_outputs = self.n_outputs - member.first_output
        return 0

    cdef int need_visits(self) except -1:
        """Only split rows need them. The GIL is held throughout, so one thread writes them all."""
        cdef Py_ssize_t t
        for t in range(0 if self.has_visits else self.n_members):
            self.members[t].first_visit = self.n_visits
            self.add_visits(&self.members[t], 0, NO_MASK, 0)
        self.has_visits = True
        return 0

    cdef int add_visits(self, LaidTree* member, int at, int32_t past, int depth) except -1:
        """A subtree in the walk's order: the heaviest branch, then the others from the right."""
        cdef const Node* node = &member.tree.nodes[at]
        cdef const ClassWeight* classes = member.tree.class_weights + node.first_class
        cdef const Gate* gates = self.gates + member.first_gate
        cdef int i, b, last = node.n_children - 1, n = 0 if node.n_children else max(node.n_classes, 1)
        cdef int n_listed = self.width if n and self.n_classes <= NARROW else n
        cdef Py_ssize_t place = self.n_visits, first = self.n_distributed
        cdef ClassWeight share
        reserve(self, &self.visits, (place + 1) * sizeof(LaidNode))
        reserve(self, &self.distributions, (first + n_listed) * sizeof(ClassWeight))
        self.visits[place] = LaidNode(
            node.weight, gates[at].onward, past, gates[at].unknown, depth, 0, first, n_listed
        )
        for i in range(n):
            share = ClassWeight(1, node.label)
            if node.n_classes:
                share = ClassWeight(classes[i].weight / node.weight, classes[i].label)
            self.distributions[first + (share.label if self.n_classes <= NARROW else i)] = share
        self.n_visits, self.n_distributed = place + 1, first + n_listed
        member.depth = max(member.depth, depth)
        cdef int heaviest = heaviest_branch(member.tree.nodes + node.first_child, node.n_children)
        for i in range(node.n_children):
            b = heaviest if i == 0 else last - i + (last - i >= heaviest)
            past = NO_MASK if b == last else gates[node.first_child + b + 1].onward
            self.add_visits(member, node.first_child + b, past, depth + 1)
        self.visits[place].end = self.n_visits
        return 0

    cdef int number_cuts(self) except -1:
        """Give each distinct cut a mask, by column and then by threshold."""
        cdef Py_ssize_t i
        cdef Cut* cut
        cdef TestedColumn* column
        values = np.empty(self.n_cuts)
        cdef double* keys = <double*> address(values)
        for i in range(self.n_cuts):
            keys[i] = self.cuts[i].threshold
        order = values.argsort()
        cdef const Py_ssize_t* ascending = <Py_ssize_t*> address(order)
        for i in range(self.n_cuts):
            cut = &self.cuts[ascending[i]]
            column = &self.columns[cut.column]
            column.n_cuts += column.n_cuts == 0 or cut.threshold != column.low
            column.low, cut.mask = cut.threshold, column.n_cuts
        cdef Py_ssize_t n_thresholds = 0
        for i in range(self.n_columns):
            column = &self.columns[i]
            column.first_mask, column.first_threshold = self.n_masks, n_thresholds
            self.n_masks += 1 + column.n_cuts
            n_thresholds += 3 * column.n_cuts + 1
        reserve(self, &self.thresholds, n_thresholds * sizeof(double))
        for i in range(n_thresholds):
            self.thresholds[i] = INFINITY
        for i in range(self.n_cuts):
            cut = &self.cuts[i]
            self.thresholds[self.columns[cut.column].first_threshold + cut.mask - 1] = cut.threshold
            cut.mask += self.columns[cut.column].first_mask
        for i in range(self.n_forks):
            if self.forks[i].test < 0:
                self.forks[i].test = self.cuts[~self.forks[i].test].mask
        for i in range(self.n_gates):
            if self.gates[i].onward < 0:
                self.gates[i].onward = self.cuts[~self.gates[i].onward].mask
        for i in range(self.n_toggles):
            self.toggles[i].lower = self.cuts[~self.toggles[i].lower].mask
            self.toggles[i].upper = self.cuts[~self.toggles[i].upper].mask
        return 0

    cdef int fill_buckets(self) except -1:
        cdef Py_ssize_t c, i, n, n_buckets = 0
        cdef TestedColumn* column
        cdef const double* thresholds
        cdef int32_t* before
        for c in range(self.n_columns):
            column = &self.columns[c]
            thresholds, n = self.thresholds + column.first_threshold, BUCKETS_PER_CUT * column.n_cuts
            column.first_bucket, column.window = n_buckets, 1
            column.low, column.last_bucket = thresholds[0], n
            column.scale = n / (thresholds[max(column.n_cuts - 1, 0)] - column.low)
            n_buckets += n + 2
            reserve(self, &self.buckets, n_buckets * sizeof(int32_t))
            before = self.buckets + column.first_bucket
            for i in range(column.n_cuts):
                before[1 + bucket_of(thresholds[i], column.low, column.scale, n)] += 1
            for i in range(1, n + 2):
                while column.window <= before[i]:
                    column.window *= 2
                before[i] += before[i - 1]
        return 0


cdef inline int sole_class(const Arrays* tree, const Node* leaf) noexcept:
    """The class that has all of a leaf's distribution, or -1."""
    if leaf.n_classes == 0:
        return leaf.label
    cdef ClassWeight first = tree.class_weights[leaf.first_class]
    return first.label if leaf.n_classes == 1 and first.weight == leaf.weight else -1
