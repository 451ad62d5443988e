"""Growing a tree depth first, from a stack of pending nodes whose cases lie on a stack of their own.

Read the core from here, starting at `grow_node`. At each node the splitter chooses a test (split/), the
partitioner sends the cases down it, and `push_branches` puts the children that need a test on the stack.
_worker.pyx then has the tree collapsed and pruned. The notation is in core/_common.pxd.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint64_t

from c45ens.tree.core._cases cimport Builder, Span, put_branch, reserve_cases, reserve_spans
from c45ens.tree.core._common cimport FEW_LEVELS, Case, Node, is_sparse
from c45ens.tree.core._context cimport Context
from c45ens.tree.core._partitioner cimport Branch
from c45ens.tree.core._random cimport scramble
from c45ens.tree.core._tally cimport LeafStats
from c45ens.tree.core._tree cimport add_node
from c45ens.tree.core._workspace cimport reserve, tick
from c45ens.tree.fast._bitset_base cimport BaseBitsetSubtree
from c45ens.tree.fast._unsplittable cimport UnsplittableBranches
from c45ens.tree.parallel._attributes cimport AttributeParallel
from c45ens.tree.parallel._subtrees cimport BaseParallelGrower, SubtreeTask
from c45ens.tree.split._criterion cimport is_worth_splitting
from c45ens.tree.split._entropy cimport TABULATED, XLOGX, xlogx
from c45ens.tree.split._histogram cimport Histogram
from c45ens.tree.split._lists cimport Entry, ListLayout, SortedLists
from c45ens.tree.split._node cimport NodeStats, Split
from c45ens.tree.split._splitter cimport Splitter
from c45ens.tree.split._thresholds cimport Thresholds

from c45ens.common.progress import advance
from c45ens.tree.fast._binary import BinaryAttributes
from c45ens.tree.induction._trace import describe_choice
from c45ens.tree.simd.builds import load_build

cdef enum:
    FEW_CASES = 12  # summing this many is quicker than finding their class weights by subtraction
    NODE_OVERHEAD = 64  # a node costs about as much work as this many cases

cdef double MAX_INTEGER_WEIGHT = 1e6  # so that sums of integer weights stay exact
cdef double MAX_FRACTION_BYTES = 2e9  # for the branches of one test; a buffer that grows takes thrice that


class TooManyFractions(Exception):
    """Its arguments are the attribute tested, and the bytes that the fractions would take."""


cdef enum HistogramSource:  # how a node gets its histogram; see split/_histogram.pxd
    BUILD  # from its cases
    BUILD_AND_SUBTRACT  # the same, and then subtract it from its parent's, which its largest sibling gets
    BY_SUBTRACTION  # it is there already: the parent's, less the siblings'
    IN_BITSET  # it needs none, and no lists, since it lies in a bitset subtree


cdef struct Pending:  # a node that is worth a test, and has not had its turn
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
        if cases[i].weight > MAX_INTEGER_WEIGHT or cases[i].weight != <int> cases[i].weight:
            return False
    return True


@cython.final
cdef class Grower(Builder):
    cdef Histogram histogram
    cdef SortedLists lists
    cdef Splitter splitter
    cdef Thresholds thresholds
    cdef BaseBitsetSubtree bitset
    cdef UnsplittableBranches unsplittable
    cdef BaseParallelGrower parallel  # this and the next are None if it works alone
    cdef AttributeParallel by_attribute

    cdef Pending* pending
    cdef Py_ssize_t n_pending
    cdef Py_ssize_t* targets  # per branch of the current test, where its cases go, or -1 if it is a leaf
    cdef bint integer_weights  # of the current node's cases, so that sums and differences are exact
    # Every node's cases still lie at its span, for the pruner to reuse. Splitting a case ends that.
    cdef bint in_place
    cdef double root_weight  # of the whole tree, even in a task
    cdef double settled_weight  # that has reached leaves since the last report to the progress bar

    def __cinit__(self):
        self.histogram = Histogram()
        self.lists = SortedLists()
        self.thresholds = Thresholds()
        self.unsplittable = UnsplittableBranches()

    def grow(self, Context context not None, bint for_pruning, BaseParallelGrower parallel):
        """Write the uncollapsed tree in `self.tree`, and return `in_place`."""
        self.start(context)
        self.join(parallel)
        self.in_place = for_pruning and self.params.pruning_shortcuts
        with nogil:
            self.grow_from_root(self.stack.load(), scramble(self.params.seed, 0))
        self.leave()
        return self.in_place

    cdef int start(self, Context context) except -1:
        if context.kernels != self.kernels:
            self.load_builds(context.kernels.suffix.decode())
        Builder.start(self, context)
        self.histogram.start(context)
        self.lists.start(context)
        self.thresholds.start(context)
        self.splitter.start(context)
        self.bitset.start(context)
        self.unsplittable.start(context)
        self.settled_weight = 0
        return 0

    cdef load_builds(self, suffix):
        """Make the splitter and the fast paths, in the build for the kernels' instruction set."""
        screen = load_build("c45ens.tree.fast._screen", suffix).Float32Screen(self.histogram, self.lists)
        self.splitter = Splitter(self.histogram, self.lists, BinaryAttributes(self.histogram), screen)
        self.bitset = load_build("c45ens.tree.fast._bitset", suffix).BitsetSubtree(self.lists, self.splitter)

    def grow_task(self, BaseParallelGrower parallel not None, SubtreeTask task not None):
        """Go on where `hand_over` left off. This grower must serve no other tree."""
        cdef Pending at
        parallel.task_begun()
        if self.splitter is None:
            self.start(parallel.context)
        at, self.root_weight = task.resume
        self.join(parallel)
        self.tree = task.tree
        self.stack = task.stack
        self.in_place = task.in_place
        with nogil:
            self.histogram.select(at.histogram_index, at.n_slots)
            task.unpack(self.histogram, self.lists)
            self.push(at)
            self.grow_pending()
        task.finish_growing(self.lists, self.in_place)
        self.leave()

    cdef join(self, BaseParallelGrower parallel):
        """Work with these threads until `leave`, or alone if `parallel` is None."""
        self.parallel = parallel
        if parallel is not None:
            self.by_attribute = AttributeParallel(parallel, self.histogram, self.lists, self.splitter)

    cdef leave(self):
        if self.parallel is not None:
            self.parallel.grower_finished()
        self.parallel = self.by_attribute = None

    cdef inline bint is_worth_sharing(self, Py_ssize_t n) noexcept nogil:
        """Whether threads should share a node of n cases by attribute."""
        if self.parallel is None:
            return False
        return self.params.attribute_parallel and n >= self.parallel.min_cases_to_share

    cdef inline bint should_hand_over(self, const Pending* at) noexcept nogil:
        """A grower never gives away its last node."""
        return self.parallel is not None and self.n_pending and self.parallel.wants_task(at.n)

    cdef int hand_over(self, Pending at, const NodeStats* stats) except -1 with gil:
        """Leave a node, whose histogram and lists are ready, to another thread."""
        cdef SubtreeTask task = SubtreeTask(self, at.node, at.start, at.n, self.in_place)
        at.node = 1  # its index in the task, where node 0 would be mistaken for the root of the whole tree
        at.start = 0
        at.parent_slots = at.n_slots
        at.histogram_source = BY_SUBTRACTION  # the task brings the histogram, so it must not be built again
        with nogil:
            task.cut(at.node)
        task.pack(self.parallel.context, self.histogram, self.lists, stats, (at, self.root_weight))
        self.settled_weight -= stats.weight
        return self.parallel.hand_over(task)

    cdef int check_for_stop(self) except -1 nogil:
        with gil:
            advance("cases", self.settled_weight / self.root_weight)
        self.settled_weight = 0
        return Builder.check_for_stop(self)

    cdef int grow_from_root(self, Py_ssize_t n, uint64_t seed) except -1 nogil:
        cdef Pending root = Pending(
            node=0,
            start=0,
            n=n,
            parent_slots=self.data.n_binned,
            n_slots=self.histogram.slots_for(n, self.data.n_binned),
            histogram_index=0,
            histogram_source=BUILD,
            seed=seed,
            integer_weights=has_integer_weights(self.stack.cases, n),
            depth=0,
        )
        self.n_pending = 0
        self.tree.clear()
        self.tree.add_leaves(1, 0)
        self.record_span(0, 0, n)
        self.tally.add_cases(self.stack.cases, n)
        if self.record_node(0):
            if self.is_worth_sharing(n):
                self.by_attribute.begin_ordered(self.stack.cases, n)
            else:
                self.lists.begin_ordered(self.stack.cases, n, 0, self.lists.n_ordered, self.lists.scratch)
            self.push(root)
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
        """Give a node the class weights that have been tallied, and return whether it is worth a test."""
        cdef LeafStats leaf = self.tally.finish()
        self.tree.record(node, self.tally, leaf)
        return is_worth_splitting(&self.params, leaf)

    cdef int push(self, Pending pending) except -1 nogil:
        reserve(self, &self.pending, (self.n_pending + 1) * sizeof(Pending))
        self.pending[self.n_pending] = pending
        self.n_pending += 1
        return 0

    cdef int grow_node(self, Pending at) except -1 nogil:
        """Give a node its test, if it has one, and push the children that need their own."""
        cdef NodeStats stats = self.stats_of(&at)
        cdef Split split
        cdef bint at_random = self.params.pool_size and (self.params.random_below_root or at.node == 0)
        cdef bint found
        if at.histogram_source == IN_BITSET or self.enter_bitset(&at, &stats):
            found = self.bitset.choose(&stats, at_random, at.seed, &split)
        else:
            self.prepare_attributes(&at, &stats)
            if self.should_hand_over(&at):
                return self.hand_over(at, &stats)
            # Sharing by attribute forgoes screening, which with integer weights gains more.
            if self.is_worth_sharing(at.n) and not (at_random or self.integer_weights):
                found = self.by_attribute.choose(&stats, &split)
            else:
                found = self.splitter.choose(&stats, at_random, at.seed, &split)
            if self.trace_callback is not None:  # a trace wants only the root's choice
                return self.report_choice(found, &split)
        if found:
            self.make_test(at.node, &stats, &split)
            self.partitioner.partition(
                stats.cases, at.n, &self.tree.nodes[at.node], self.tree.subsets,
                at.histogram_source != IN_BITSET and self.lists.n_listed > 0,
            )
            self.push_branches(&at)
        return tick(self, (at.n + NODE_OVERHEAD) * self.data.n_attributes)

    cdef int report_choice(self, bint found, const Split* split) except -1 with gil:
        """Tell the trace callback. A Python variable in `grow_node` would make every node take the GIL."""
        chosen = split.attribute if found else None
        self.trace_callback(*describe_choice(self.splitter, self.thresholds), chosen)
        return 0

    cdef inline int enter_bitset(self, Pending* at, const NodeStats* stats) except -1 nogil:
        """Have the node's subtree grown as bitsets, and return True, if its cases suit."""
        if stats.weight > self.bitset.max_weight:
            return False
        if not self.bitset.enter(stats, self.tree.nodes[at.node].error, at.parent_slots):
            return False
        if at.histogram_source == BUILD_AND_SUBTRACT:  # its largest sibling still counts on the subtraction
            self.histogram.select(at.histogram_index - 1, at.n_slots)
            self.histogram.add_cases(stats.cases, stats.n, -1)
        at.histogram_source = IN_BITSET
        return True

    cdef NodeStats stats_of(self, const Pending* at) noexcept nogil:
        cdef const Node* node = &self.tree.nodes[at.node]
        cdef double weight_info = self.weight_info(node.weight)
        cdef NodeStats stats = NodeStats(
            cases=self.stack.cases + at.start,
            start=at.start,
            n=at.n,
            classes=self.tree.class_weights + node.first_class,
            n_classes=node.n_classes,
            weight=node.weight,
            inverse_weight=1 / node.weight,
            weight_info=weight_info,
            info=weight_info,
            integer_weights=self.integer_weights,
        )
        cdef int k
        for k in range(stats.n_classes):
            stats.info -= self.weight_info(stats.classes[k].weight)
        return stats

    cdef inline double weight_info(self, double weight) noexcept nogil:
        return XLOGX[<int> weight] if self.integer_weights and weight < TABULATED else xlogx(weight)

    cdef int prepare_attributes(self, const Pending* at, const NodeStats* stats) except -1 nogil:
        """Bring the histogram and the lists to a node, so that every attribute is counted or listed."""
        self.histogram.select(at.histogram_index, at.n_slots)
        self.lists.set_node(stats, at.n_slots, at.parent_slots)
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
        """Write a chosen test in its node, with an empty leaf on each branch."""
        cdef Node test = self.tree.nodes[index]
        cdef int n_present, n_levels = self.data.columns[split.attribute].n_levels
        test.attribute = split.attribute
        if n_levels > FEW_LEVELS and not split.branches:
            n_present = self.partitioner.list_levels(stats.cases, stats.n, &test, NULL)
            if 2 * n_present < n_levels:  # most leaves would be empty, so one stands for them all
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
        """Record the children of the node just partitioned, and push those that need a test.

        Their cases and lists take the parent's place. The largest child is pushed first, and so is grown
        last, by when all its siblings have been subtracted from the histogram that it takes over.
        """
        cdef Py_ssize_t first_child = self.tree.nodes[at.node].first_child, end = at.start
        cdef Py_ssize_t first_pending = self.n_pending
        cdef int b
        if self.partitioner.n_unknown:
            self.in_place = self.integer_weights = False
        cdef int largest = self.record_branches(at.node, at.depth + 1 != self.params.max_depth)
        cdef Py_ssize_t n_placed = self.partitioner.n_partitioned
        if self.partitioner.deferred:
            n_placed = self.choose_deferred(at.node, &largest)
        reserve_cases(self.stack, at.start + n_placed)
        if largest >= 0:
            end = self.push_branch(at, largest, end)
            for b in range(self.partitioner.n_branches):
                if self.targets[b] >= 0 and b != largest:
                    end = self.push_branch(at, b, end)
        if largest >= 0 and at.histogram_source != IN_BITSET:
            if self.params.histogram_subtraction and not self.partitioner.deferred:
                self.subtract_sibling_histograms(&self.pending[first_pending], largest)
            self.partition_lists(ListLayout(start=at.start, n=at.n, targets=self.targets, end=end))
        if self.in_place:  # the pruner will want the leaves' cases too
            for b in range(self.partitioner.n_branches):
                if self.targets[b] < 0:
                    end = self.place(first_child + b, b, end)
        return 0

    cdef inline int partition_lists(self, ListLayout layout) except -1 nogil:
        if self.is_worth_sharing(layout.n):
            return self.by_attribute.partition(self.partitioner, layout)
        return self.lists.partition(self.partitioner, layout, 0, self.lists.n_listed, self.lists.scratch)

    cdef int record_branches(self, Py_ssize_t parent, bint may_test) except -2 nogil:
        """Give each child its class weights, and set `targets` to 0 if it needs a test, or else to -1.

        Returns the branch with the most cases among those that need a test, or -1.
        """
        cdef const Branch* branches = self.partitioner.branches
        cdef Py_ssize_t first_child = self.tree.nodes[parent].first_child
        cdef int i, b, largest = -1
        cdef bint by_difference = self.integer_weights and self.partitioner.two_way
        reserve(self, &self.targets, self.partitioner.n_branches * sizeof(Py_ssize_t))
        for i in range(self.partitioner.n_branches):
            # With exact sums, the larger of two is the parent less the smaller, which therefore goes first.
            b = i ^ (by_difference and branches[0].n > branches[1].n)  # 1 - i if the first is larger, else i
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
        """Narrow `targets` and `largest` to the branches that may get a test, and count their cases.

        Raises TooManyFractions if their fractions of the deferred cases would not fit in memory.
        """
        cdef const Branch* branches = self.partitioner.branches
        cdef Py_ssize_t n_cases = 0, n_fractions = 0
        cdef int b
        self.unsplittable.rule_out(self.partitioner, self.targets)
        largest[0] = -1
        for b in range(self.partitioner.n_branches):
            if self.targets[b] >= 0:
                n_cases += branches[b].n
                n_fractions += self.partitioner.n_unknown
                if largest[0] < 0 or branches[b].n > branches[largest[0]].n:
                    largest[0] = b
        cdef double size = <double> n_fractions * (sizeof(Case) + self.lists.n_listed * sizeof(Entry))
        if size > MAX_FRACTION_BYTES:
            with gil:
                raise TooManyFractions(self.tree.nodes[parent].attribute, size)
        return n_cases

    cdef inline const Case* cases_of(self, int b) noexcept nogil:
        return self.partitioner.cases + self.partitioner.branches[b].start

    cdef Py_ssize_t push_branch(self, const Pending* at, int b, Py_ssize_t start) except -1 nogil:
        """Push the child on branch b, with its cases at `start`, and return where they end."""
        cdef Py_ssize_t child = self.tree.nodes[at.node].first_child + b, n = self.partitioner.branches[b].n
        # A sparse test's child gets the seed that it would have if every level had a branch.
        cdef bint sparse = is_sparse(&self.tree.nodes[at.node], self.tree.subsets)
        cdef int branch = self.partitioner.levels[b] if sparse else b
        self.targets[b] = start
        self.settled_weight -= self.tree.nodes[child].weight
        self.push(
            Pending(
                node=child,
                start=start,
                n=n,
                parent_slots=at.n_slots,
                n_slots=self.histogram.slots_for(n, at.n_slots),
                histogram_index=at.histogram_index,
                histogram_source=IN_BITSET if at.histogram_source == IN_BITSET else BUILD,
                seed=scramble(at.seed, 2 + branch),  # the pool uses positions 0 and 1
                integer_weights=self.integer_weights,
                depth=at.depth + 1,
            )
        )
        return self.place(child, b, start)

    cdef void subtract_sibling_histograms(self, Pending* largest, int branch) noexcept nogil:
        """Let the largest child, on `branch`, take over the node's histogram, where that saves work.

        Its pending siblings follow it on the stack. One that counts the same slots will subtract its own
        histogram when it builds it. The cases of any other sibling are subtracted now.
        """
        cdef Pending* sibling = largest
        cdef double lightest = 1  # no integer weight is lighter
        cdef Py_ssize_t i
        cdef int b
        cdef Py_ssize_t in_leaves = self.partitioner.n_partitioned
        for i in range(&self.pending[self.n_pending] - largest):
            in_leaves -= largest[i].n
        cdef int n_classes = self.tree.nodes[largest.node].n_classes
        if self.integer_weights and self.tree.nodes[largest.node].weight <= self.bitset.max_weight:
            return  # it will probably be a bitset subtree, which needs no histogram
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
        reserve_spans(self.stack, node + 1)
        self.stack.spans[node] = Span(start, n, False)
        return 0
