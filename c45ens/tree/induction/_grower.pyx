"""Growing a tree, from a stack of pending nodes whose cases lie on a stack of their own.

Read the core from here. At each node the splitter chooses a test (see split/__init__.py), `partitioner` sends
the cases down it, and `push_branches` puts the children that need a test on the stack. Then `collapse` drops
the tests that save no error, and _pruner.pyx prunes. The notation is in _common.pxd.
"""

from functools import partial

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint64_t

from c45ens.tree.core._cases cimport Builder, CaseStack, Span, put_branch
from c45ens.tree.core._common cimport FEW_LEVELS, TIE, Case, Node, is_sparse
from c45ens.tree.core._context cimport Context
from c45ens.tree.core._partitioner cimport Branch, Partitioner, child_of
from c45ens.tree.core._random cimport scramble
from c45ens.tree.core._tally cimport Leaf, Tally
from c45ens.tree.core._tree cimport TreeBuffer, FlatTree, add_node
from c45ens.tree.core._workspace cimport reserve, tick
from c45ens.tree.fast._unsplittable cimport UnsplittableBranches
from c45ens.tree.parallel._attributes cimport AttributeParallel
from c45ens.tree.parallel._subtrees cimport SubtreeTask, BaseParallelGrower
from c45ens.tree.split._entropy cimport xlogx
from c45ens.tree.split._histogram cimport Histogram
from c45ens.tree.split._lists cimport Entry, SortedLists
from c45ens.tree.split._node cimport NodeStats, Split
from c45ens.tree.split._splitter cimport Splitter
from c45ens.tree.split._thresholds cimport Thresholds

from c45ens.common.progress import advance
from c45ens.tree.induction._pruner import Pruner

cdef enum:
    FEW_CASES = 12  # are summed afresh sooner than by subtraction
    TABULATED = 256

cdef double[TABULATED] XLOGX = [xlogx(count) for count in range(TABULATED)]
cdef double MAX_FRACTION_BYTES = 2e9  # for the branches of one test; a buffer that grows takes thrice that


class TooManyFractions(Exception):
    """Its arguments are the attribute tested, and the bytes that the fractions would take."""


cdef enum HistogramSource:  # how a node gets its histogram_index of the histogram
    BUILD
    BUILD_AND_SUBTRACT  # and then taken from the histogram_index below, which its largest sibling is to inherit
    BY_SUBTRACTION
    IN_BITSET  # it needs none, and no lists: it lies in a bitset subtree


cdef struct Pending:
    Py_ssize_t node
    Py_ssize_t start, n  # its cases
    int parent_slots  # counted at its parent; the other attributes have sorted lists already
    int n_slots  # counted at this node
    int histogram_index
    HistogramSource histogram_source
    uint64_t seed  # follows from its path, so the order of growing does not matter
    bint integer_weights
    int depth


cdef bint has_integer_weights(const Case* cases, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        if cases[i].weight > 1e6 or cases[i].weight != <int> cases[i].weight:
            return False
    return True


@cython.final
cdef class Grower(Builder):
    cdef Histogram histogram
    cdef SortedLists lists
    cdef Splitter splitter
    cdef UnsplittableBranches unsplittable
    cdef Thresholds thresholds
    cdef public object trace_callback  # if set, it is shown the root's choice, and nothing is grown
    cdef Pending* pending
    cdef Py_ssize_t n_pending
    cdef Py_ssize_t* targets  # per branch, where its cases go on the stack
    cdef bint in_place  # every node's cases still lie at its span, since none has been split
    cdef bint integer_weights  # every weight in hand is one, so that sums and differences are exact
    cdef BaseParallelGrower parallel  # None if it works alone
    cdef AttributeParallel by_attribute
    cdef double root_weight, settled_weight  # the latter has reached leaves since the last report

    def __cinit__(self):
        self.histogram, self.lists, self.thresholds = Histogram(), SortedLists(), Thresholds()
        self.splitter, self.unsplittable = Splitter(self.histogram, self.lists), UnsplittableBranches()

    def grow(self, Context context not None, bint for_pruning, BaseParallelGrower parallel):
        """Write the uncollapsed tree in the tree. True if the stack is left with every node's cases."""
        self.start(context)
        self.join(parallel)
        self.in_place = for_pruning and self.params.pruning_shortcuts
        with nogil:
            self.grow_from_root(self.stack.load(), scramble(self.params.seed, 0))
        self.join(None)
        return self.in_place

    cdef int start(self, Context context) except -1:
        Builder.start(self, context)
        self.histogram.start(context)
        self.lists.start(context)
        self.thresholds.start(context)
        self.splitter.start(context)
        self.unsplittable.start(context)
        self.settled_weight = 0
        return 0

    def grow_task(self, BaseParallelGrower parallel not None, SubtreeTask task not None):
        """Go on where `hand_over` left off. This grower serves no other parallel."""
        cdef Pending at
        parallel.n_waiting -= 1
        if not self.root_weight:
            self.start(parallel.context)
        at, self.root_weight = task.pending
        self.join(parallel)
        self.tree, self.stack, self.in_place = task.tree, task.stack, task.in_place
        with nogil:
            self.histogram.select(at.histogram_index, at.n_slots)
            task.unpack_counts(self.histogram)
            task.trade_lists(self.lists)
            self.push(at)
            self.grow_pending()
            task.trade_lists(self.lists)
        self.join(None)
        task.lists, task.in_place = None, self.in_place

    cdef join(self, BaseParallelGrower parallel):
        """Begin to grow for a parallel, or with None leave it."""
        if self.parallel is not None:
            self.parallel.n_growing -= 1
        self.parallel, self.by_attribute = parallel, None if parallel is None else AttributeParallel(parallel, self.lists, self.splitter)

    cdef inline bint is_worth_sharing(self, Py_ssize_t n) noexcept nogil:
        return self.parallel is not None and n >= self.parallel.min_cases_to_share

    cdef bint should_hand_over(self, const Pending* at) noexcept nogil:
        if self.parallel is None or self.n_pending == 0:
            return False
        return at.n >= self.parallel.min_cases_to_grow and self.parallel.n_waiting < self.parallel.jobs - 1

    cdef int hand_over(self, Pending at, const NodeStats* stats) except -1 with gil:
        """Leave an arranged node to the parallel."""
        cdef SubtreeTask task = self.parallel.task_for(self, at.node, at.start, at.n)
        self.parallel.n_waiting += 1
        self.parallel.n_growing += 1
        at.node, at.start, at.parent_slots, at.histogram_source = 1, 0, at.n_slots, BY_SUBTRACTION  # 0 is the tree's root
        task.pending, task.in_place, task.lists = (at, self.root_weight), self.in_place, SortedLists()
        task.lists.start(self.parallel.context)
        with nogil:
            task.cut(at.node)
            task.pack(self.histogram, self.lists, stats)
        self.settled_weight -= stats.weight
        self.parallel.grow_later(task)
        return 0

    cdef int check_for_stop(self) except -1 nogil:
        with gil:
            advance("cases", self.settled_weight / self.root_weight)
        self.settled_weight = 0
        return Builder.check_for_stop(self)

    cdef int grow_from_root(self, Py_ssize_t n, uint64_t seed) except -1 nogil:
        cdef int n_slots = self.data.n_binned
        cdef bint whole = has_integer_weights(self.stack.cases, n)
        self.tree.n_nodes = self.tree.n_class_weights = self.tree.n_subsets = self.n_pending = 0
        self.tree.add_leaves(1, 0)
        self.record_span(0, 0, n)
        self.tally.add_cases(self.stack.cases, n)
        if self.record_node(0):
            if self.is_worth_sharing(n):
                self.by_attribute.begin_ordered(self.stack.cases, n)
            else:
                self.lists.begin_ordered(self.stack.cases, n)
            self.push(
                Pending(0, 0, n, n_slots, self.histogram.slots_for(n, n_slots), 0, BUILD, seed, whole, 0)
            )
        self.root_weight = self.tree.nodes[0].weight
        return self.grow_pending()

    cdef int grow_pending(self) except -1 nogil:
        while self.n_pending:
            self.n_pending -= 1
            self.integer_weights = self.pending[self.n_pending].integer_weights
            self.settled_weight += self.tree.nodes[self.pending[self.n_pending].node].weight
            self.grow_node(self.pending[self.n_pending])
        return 0

    cdef int record_node(self, Py_ssize_t node) except -1 nogil:
        """Give a node the tally. True if it is worth a test: impure, and heavy enough."""
        cdef Leaf leaf = self.tally.finish()
        self.tree.record(node, self.tally, leaf)
        return leaf.error > TIE and leaf.weight >= 2 * self.params.min_cases - TIE

    cdef int push(self, Pending pending) except -1 nogil:
        reserve(self, &self.pending, (self.n_pending + 1) * sizeof(Pending))
        self.pending[self.n_pending] = pending
        self.n_pending += 1
        return 0

    cdef int grow_node(self, Pending at) except -1 nogil:
        cdef NodeStats stats = self.stats_of(&at)
        cdef Split split
        cdef bint at_random = self.params.pool and (self.params.random_below_root or at.node == 0)
        cdef bint found
        if at.histogram_source == IN_BITSET or (stats.weight <= self.splitter.bitset_weight and self.enter_bitset(&at, &stats)):
            found = self.splitter.choose_by_bitset(&stats, at_random, at.seed, &split)
        else:
            self.prepare_attributes(&at, &stats)
            if self.should_hand_over(&at):
                return self.hand_over(at, &stats)
            # AttributeParallel score exactly, and would forgo the screening that whole weights get.
            if self.is_worth_sharing(at.n) and not (at_random or self.integer_weights):
                found = self.by_attribute.choose(&stats, &split)
            else:
                found = self.splitter.choose(&stats, at_random, at.seed, &split)
            if self.trace_callback is not None:
                with gil:
                    self.trace_callback(self.splitter, self.thresholds, split.attribute if found else None)
                return 0
        if found:
            self.make_test(at.node, &stats, &split)
            self.partitioner.partition(
                stats.cases, at.n, &self.tree.nodes[at.node], self.tree.subsets,
                at.histogram_source != IN_BITSET and self.lists.n_listed > 0,
            )
            self.push_branches(&at)
        return tick(self, (at.n + 64) * self.data.n_attributes)

    cdef int enter_bitset(self, Pending* at, const NodeStats* stats) except -1 nogil:
        """Have the node's subtree grown as bit masks, if its cases suit."""
        if self.tree.nodes[at.node].error < 0.4 * (stats.weight - 10):  # too few nodes to repay the masks
            return False
        if stats.n > stats.weight or not self.splitter.bitset.enter(stats, at.parent_slots):
            return False
        if at.histogram_source == BUILD_AND_SUBTRACT:
            self.histogram.select(at.histogram_index - 1, at.n_slots)
            self.histogram.add_cases(stats.cases, stats.n, -1)
        at.histogram_source = IN_BITSET
        return True

    cdef NodeStats stats_of(self, const Pending* at) noexcept nogil:
        cdef const Node* node = &self.tree.nodes[at.node]
        cdef double weight_info = self.information(node.weight)
        cdef NodeStats stats = NodeStats(
            self.stack.cases + at.start, at.start, at.n,
            self.tree.class_weights + node.first_class, node.n_classes,
            node.weight, 1 / node.weight, weight_info, weight_info, self.integer_weights,
        )
        cdef int k
        for k in range(stats.n_classes):
            stats.info -= self.information(stats.classes[k].weight)
        return stats

    cdef inline double information(self, double weight) noexcept nogil:
        return XLOGX[<int> weight] if self.integer_weights and weight < TABULATED else xlogx(weight)

    cdef int prepare_attributes(self, const Pending* at, const NodeStats* stats) except -1 nogil:
        """Have every attribute either counted or listed."""
        self.histogram.select(at.histogram_index, at.n_slots)
        self.lists.select(stats, at.n_slots, at.parent_slots)
        if at.n_slots:
            if at.histogram_source != BY_SUBTRACTION:
                self.histogram.build(stats)
            if at.histogram_source == BUILD_AND_SUBTRACT:
                self.histogram.subtract_from_parent(stats)
            self.histogram.sum_bins(stats)
        if at.node == 0 and self.data.weights == self.data.training_weights:
            self.thresholds.learn(self.histogram.totals, at.n_slots)
        return 0

    cdef int make_test(self, Py_ssize_t index, const NodeStats* stats, const Split* split) except -1 nogil:
        cdef Node test = self.tree.nodes[index]
        cdef int n_present, n_levels = self.data.columns[split.attribute].n_levels
        test.attribute = split.attribute
        if n_levels > FEW_LEVELS and not split.branches:
            n_present = self.partitioner.list_levels(stats.cases, stats.n, &test, NULL)
            if 2 * n_present < n_levels:
                self.tree.nodes[index] = test
                return self.tree.branch_sparsely(index, n_levels, self.partitioner.levels, n_present)
        test.n_children = split.n_branches
        if n_levels == 0:
            test.threshold = self.thresholds.between(split.attribute, split.lower, split.upper)
        elif split.branches:
            test.subset = self.tree.add_entry(n_levels, split.branches, n_levels)
        test.first_child = self.tree.add_leaves(test.n_children, test.label)
        self.tree.nodes[index] = test
        return 0

    cdef int push_branches(self, const Pending* at) except -1 nogil:
        """Put the branches that need a test in their parent's place, the largest first, to be grown last."""
        cdef Py_ssize_t first_child = self.tree.nodes[at.node].first_child, end = at.start
        cdef Py_ssize_t first_pending = self.n_pending
        cdef int b
        if self.partitioner.n_unknown:
            self.in_place = self.integer_weights = False
        cdef int largest = self.record_branches(at.node, at.depth + 1 != self.params.max_depth)
        cdef Py_ssize_t n_placed = self.partitioner.n_partitioned
        if self.partitioner.deferred:
            n_placed = self.choose_deferred(at.node, &largest)
        reserve(self.stack, &self.stack.cases, (at.start + n_placed) * sizeof(Case))
        if largest >= 0:
            end = self.push_branch(at, largest, end)
            for b in range(self.partitioner.n_branches):
                if self.targets[b] >= 0 and b != largest:
                    end = self.push_branch(at, b, end)
        if largest >= 0 and at.histogram_source != IN_BITSET:
            if not self.partitioner.deferred:
                self.subtract_sibling_histograms(&self.pending[first_pending], largest)
            if self.is_worth_sharing(at.n):
                self.by_attribute.partition(at.start, at.n, self.partitioner, self.targets, end)
            else:
                self.lists.partition(at.start, at.n, self.partitioner, self.targets, end)
        if self.in_place:
            for b in range(self.partitioner.n_branches):
                if self.targets[b] < 0:
                    end = self.place(first_child + b, b, end)
        return 0

    cdef int record_branches(self, Py_ssize_t parent, bint may_test) except -2 nogil:
        """Mark in `targets` those that need a test, and return the largest of them, or -1."""
        cdef const Branch* branches = self.partitioner.branches
        cdef Py_ssize_t first_child = self.tree.nodes[parent].first_child
        cdef int i, b, largest = -1
        cdef bint by_difference = self.integer_weights and self.partitioner.two_way
        reserve(self, &self.targets, self.partitioner.n_branches * sizeof(Py_ssize_t))
        for i in range(self.partitioner.n_branches):
            b = i ^ (by_difference and branches[0].n > branches[1].n)  # the smaller first
            self.targets[b] = -1
            if by_difference and i and branches[b].n > FEW_CASES:
                add_node(self.tally, self.tree, parent, 1)
                add_node(self.tally, self.tree, first_child + 1 - b, -1)
            elif branches[b].n:
                self.partitioner.tally_branch(b, self.tally)
            else:
                continue
            if self.record_node(first_child + b) and may_test:
                self.targets[b] = 0
                largest = b if largest < 0 or branches[b].n > branches[largest].n else largest
        return largest

    cdef Py_ssize_t choose_deferred(self, Py_ssize_t parent, int* largest) except -1 nogil:
        """Narrow `targets` and the largest to the branches that may get a test, and count their cases."""
        cdef const Branch* branches = self.partitioner.branches
        cdef Py_ssize_t n_cases = 0, n_fractions = 0
        cdef int b
        self.unsplittable.rule_out(self.partitioner, self.targets)
        largest[0] = -1
        for b in range(self.partitioner.n_branches):
            if self.targets[b] >= 0:
                n_cases += branches[b].n
                n_fractions += self.partitioner.n_unknown
                largest[0] = b if largest[0] < 0 or branches[b].n > branches[largest[0]].n else largest[0]
        cdef double size = <double> n_fractions * (sizeof(Case) + self.lists.n_listed * sizeof(Entry))
        if size > MAX_FRACTION_BYTES:
            with gil:
                raise TooManyFractions(self.tree.nodes[parent].attribute, size)
        return n_cases

    cdef inline const Case* cases_of(self, int b) noexcept nogil:
        return self.partitioner.cases + self.partitioner.branches[b].start

    cdef Py_ssize_t push_branch(self, const Pending* at, int b, Py_ssize_t start) except -1 nogil:
        cdef Py_ssize_t child = self.tree.nodes[at.node].first_child + b, n = self.partitioner.branches[b].n
        cdef int n_slots = self.histogram.slots_for(n, at.n_slots)
        cdef bint sparse = is_sparse(&self.tree.nodes[at.node], self.tree.subsets)
        cdef uint64_t seed = scramble(at.seed, 2 + (self.partitioner.levels[b] if sparse else b))
        cdef HistogramSource histogram_source = IN_BITSET if at.histogram_source == IN_BITSET else BUILD
        self.targets[b] = start
        self.settled_weight -= self.tree.nodes[child].weight
        self.push(
            Pending(
                child, start, n, at.n_slots, n_slots, at.histogram_index, histogram_source, seed, self.integer_weights, at.depth + 1
            )
        )
        return self.place(child, b, start)

    cdef void subtract_sibling_histograms(self, Pending* largest, int branch) noexcept nogil:
        """Leave the node's histogram_source to its largest branch, where that saves work. Its siblings follow it."""
        cdef Pending* sibling = largest
        cdef double lightest = 1
        cdef Py_ssize_t i
        cdef int b
        cdef Py_ssize_t in_leaves = self.partitioner.n_partitioned
        for i in range(&self.pending[self.n_pending] - largest):
            in_leaves -= largest[i].n
        cdef int n_classes = self.tree.nodes[largest.node].n_classes
        if self.integer_weights and self.tree.nodes[largest.node].weight <= self.splitter.bitset_weight:
            return
        if not self.histogram.is_worth_subtracting(largest.n_slots, largest.n - in_leaves, n_classes):
            return
        if not self.integer_weights:
            lightest = INFINITY
            for i in range(largest.n):
                lightest = min(lightest, self.cases_of(branch)[i].weight)
        if not self.histogram.allow_subtraction(self.tree.nodes[largest.node].weight, lightest):
            return
        largest.histogram_source = BY_SUBTRACTION
        self.histogram.select(largest.histogram_index, largest.n_slots)
        for b in range(self.partitioner.n_branches):
            if b == branch:
                continue
            if self.targets[b] >= 0:
                sibling += 1
                sibling.histogram_index += 1
                if sibling.n_slots == largest.n_slots:
                    sibling.histogram_source = BUILD_AND_SUBTRACT
                    continue
            self.histogram.add_cases(self.cases_of(b), self.partitioner.branches[b].n, -1)

    cdef inline Py_ssize_t place(self, Py_ssize_t node, int b, Py_ssize_t start) except -1 nogil:
        """Copy a branch's cases onto the stack, and return their end."""
        self.record_span(node, start, self.partitioner.branches[b].n)
        return put_branch(self.stack, start, self.partitioner, b)

    cdef inline int record_span(self, Py_ssize_t node, Py_ssize_t start, Py_ssize_t n) except -1 nogil:
        reserve(self.stack, &self.stack.spans, (node + 1) * sizeof(Span))
        self.stack.spans[node] = Span(start, n, False)
        return 0


@cython.final
cdef class Worker:
    """A grower and a pruner over one tree and one case stack. Reusable, by one thread at a time."""

    cdef TreeBuffer tree
    cdef CaseStack stack
    cdef Partitioner partitioner
    cdef readonly object grower, pruner

    def __cinit__(self):
        self.tree, self.stack, self.partitioner = TreeBuffer(), CaseStack(), Partitioner()
        lent = self.tree, self.stack, Tally(), self.partitioner
        self.grower, self.pruner = Grower(*lent), Pruner(*lent)

    def grow(self, context, prunings, parallel=None):
        """The arrays of the tree for each side: pruned or not."""
        if parallel is None:
            as_grown = self.grower.grow(context, True in prunings, None)
        else:
            as_grown = parallel.grow(partial(self.grower.grow, context, True in prunings, parallel))
        with nogil:
            self.tree.collapse()
        arrays = {False: self.tree.finish()} if False in prunings else {}
        if True in prunings:
            arrays[True] = self.pruner.prune(context, None, as_grown, parallel)
        return [arrays[side] for side in prunings]

    def write_predictions(self, Py_ssize_t n_nodes, int32_t[::1] classes):
        """Give each case the class of its leaf in the tree just pruned, unless some case is split there."""
        cdef Py_ssize_t i, j
        cdef const Case* cases
        cdef Node node
        cdef Span span
        if classes.shape[0] != self.stack.data.n_rows:
            raise ValueError("each row needs a place for its class")
        with nogil:
            for j in range(0 if self.stack.spans[0].fractional else n_nodes):
                node, span = self.tree.nodes[self.tree.kept[j]], self.stack.spans[self.tree.kept[j]]
                if node.n_children == 0 and node.n_classes:
                    cases = self.stack.cases + span.start
                    for i in range(span.n):
                        classes[cases[i].row] = node.prediction

    def prune(self, context, tree):
        return self.pruner.prune(context, tree)

    def grow_task(self, parallel, task):
        self.grower.grow_task(parallel, task)

    def prune_task(self, parallel, task):
        self.pruner.prune_task(parallel, task)

    def weights_at_end(self, Context context not None, FlatTree tree not None, path):
        """Each row's weight at the end of a path of nodes, which starts at the root."""
        self.stack.start(context)
        self.partitioner.start(context)
        cdef Py_ssize_t i, n = self.stack.load()
        cdef int b
        for i in range(1, len(path)):
            test = &tree.arrays.nodes[<Py_ssize_t> path[i - 1]]
            self.partitioner.partition(self.stack.cases, n, test, tree.arrays.subsets, False)
            n = 0
            for b in range(self.partitioner.n_branches):
                if self.partitioner.branches[b].n:
                    if child_of(self.partitioner, test, tree.arrays.subsets, b) == path[i]:
                        n = put_branch(self.stack, 0, self.partitioner, b)
        cdef double[::1] weights = np.zeros(context.data.n_rows)
        for i in range(n):
            weights[self.stack.cases[i].row] = self.stack.cases[i].weight
        return weights.base
