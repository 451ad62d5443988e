"""Growing a tree, from a stack of pending nodes whose cases lie on a stack of their own.

Read the core from here. At each node:

1. `arrange` has every attribute either counted (_histogram.pyx) or in a sorted list (_lists.pyx).
2. _splitter.pyx chooses the test, from the ratings of _cuts.pyx, _levels.pyx and _subsets.pyx.
3. _thresholds.pyx turns a cut into a threshold, and _division.pyx sends the cases down the branches.
4. `push_branches` describes the children, and puts those that need a test on the stack.

Then `collapse` drops the tests that save no error, and _pruner.pyx prunes. The notation is in _common.pxd.
"""

cimport cython
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.math cimport INFINITY, round
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcpy

from c45ens.datasets._ranks cimport Ranks
from c45ens.tree.core._common cimport EPSILON, TIE, Case, Node
from c45ens.tree.core._division cimport Branch, Division, training_cases
from c45ens.tree.split._entropy cimport xlogx
from c45ens.tree.split._histogram cimport Histogram
from c45ens.tree.split._lists cimport MOST_ROWS, SortedLists
from c45ens.tree.split._node cimport Rules, Site, Split
from c45ens.tree.core._pruner cimport Pruner, Span
from c45ens.tree.core._random cimport scramble
from c45ens.tree.split._splitter cimport Splitter, is_grouped
from c45ens.tree.core._tally cimport Leaf, Tally
from c45ens.tree.split._thresholds cimport Thresholds
from c45ens.tree.core._tree cimport Draft, add_node, address, make_leaf
from c45ens.tree.split._vectors cimport Kernels
from c45ens.tree.core._workspace cimport Workspace, reserve, tick

cdef enum:
    FEW_CASES = 12  # are summed afresh sooner than by subtraction
    TABULATED = 256

cdef double[TABULATED] XLOGX = [xlogx(count) for count in range(TABULATED)]


cdef enum Counts:  # how a node gets its sheet of the histogram
    AFRESH
    AFRESH_FOR_HEIR  # and then taken from the sheet below, which its largest sibling is to inherit
    INHERITED


cdef struct Pending:
    Py_ssize_t node
    Py_ssize_t start, n  # its cases
    int parent_slots  # counted at its parent; the other attributes have sorted lists already
    int n_slots  # counted at this node
    int sheet
    Counts counts
    uint64_t seed  # follows from its path, so the order of growing does not matter


cdef bint are_whole_numbers(const Case* cases, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        if cases[i].weight > 1e6 or cases[i].weight != <int> cases[i].weight:
            return False
    return True


@cython.final
cdef class Grower(Workspace):
    """Reusable, by one thread at a time."""

    cdef Ranks ranks
    cdef Rules rules
    cdef Draft draft
    cdef Tally tally
    cdef Division division
    cdef Histogram histogram
    cdef SortedLists lists
    cdef Splitter splitter
    cdef Thresholds thresholds
    cdef Pruner pruner
    cdef bint in_place  # every node's cases still lie together, for the pruner, since none has been split
    cdef Pending* pending
    cdef Py_ssize_t n_pending
    cdef Py_ssize_t* targets  # per branch, where its cases go on the stack
    cdef char* allowed  # per attribute
    cdef int* listed  # the attributes with sorted lists at this node; the ordered ones come first
    cdef int n_ordered, n_listed
    cdef bint whole_numbers  # every weight so far is one, so that sums and differences are exact
    cdef bint random_below_root, trains_on_whole

    def __cinit__(self):
        self.pruner = Pruner()  # it works on the same draft and case stack
        self.draft, self.tally, self.division = self.pruner.draft, self.pruner.tally, self.pruner.division
        self.histogram, self.lists, self.splitter = Histogram(), SortedLists(), Splitter()
        self.thresholds = Thresholds()

    def grow(
        self, data, const double[::1] weights, const double[::1] whole, settings, randomization,
        bint random_below_root, uint64_t seed, const signed char[::1] allowed, costs, sides, paths,
    ):
        """The arrays of the tree for each side. See `c45ens.tree.grow_sides`."""
        cdef Ranks ranks = data.ranks
        cdef const int32_t[::1] y = data.y
        cdef int n_classes = data.n_classes
        cdef const Kernels* kernels = <Kernels*> PyCapsule_GetPointer(paths.kernels, "kernels")
        cdef Py_ssize_t row, n
        cdef double n_cases = 0
        if ranks.n_rows > MOST_ROWS:
            raise MemoryError
        if not (0 < ranks.n_rows == y.shape[0] == weights.shape[0] == whole.shape[0]):
            raise ValueError("there must be rows, with one label and one weight each")
        for row in range(ranks.n_rows):
            n_cases += whole[row]
        self.ranks, self.random_below_root = ranks, random_below_root
        self.rules = Rules(
            settings.variant == "classic", settings.criterion == "gain", settings.subsets,
            settings.min_cases, settings.min_gap, n_classes,
        )
        self.tally.start(n_classes, <double*> address(costs))
        self.histogram.start(ranks, n_classes, kernels, paths.values_per_case)
        self.lists.start(ranks)
        self.thresholds.start(ranks, &whole[0])
        self.trains_on_whole = &whole[0] == &weights[0]
        self.list_attributes(allowed)
        self.splitter.start(self.histogram, self.lists, self.rules, self.allowed, round(n_cases))
        self.splitter.cuts.screening = paths.screening and not self.rules.classic
        self.splitter.pool.size = 0
        if randomization is not None:
            self.splitter.pool.size = randomization.pool
            self.splitter.pool.filtered = randomization.mean_gain_filter
            self.splitter.pool.by_gain = randomization.draw == "gain"
        self.pruner.start(ranks, settings.confidence, paths.pruning_shortcuts)
        self.in_place = True in sides and paths.pruning_shortcuts
        with nogil:
            n = training_cases(self.pruner.cases, &y[0], &weights[0], ranks.n_rows, n_classes)
            self.grow_from_root(n, seed)
            self.collapse()
        arrays = {False: self.draft.finish()} if False in sides else {}
        if True in sides:
            with nogil:
                if not self.in_place:
                    training_cases(self.pruner.cases, &y[0], &weights[0], ranks.n_rows, n_classes)
                self.pruner.run(n, self.in_place)
            arrays[True] = self.draft.finish()
        return [arrays[side] for side in sides]

    def forget(self):
        """Let go of the data, and keep the buffers."""
        self.ranks = self.pruner.ranks = self.thresholds.ranks = None
        self.histogram.ranks = self.lists.ranks = None
        self.splitter.ranks = self.splitter.levels.ranks = self.splitter.subsets.ranks = None

    cdef int list_attributes(self, const signed char[::1] allowed) except -1:
        cdef int a, width = self.ranks.n_attributes
        reserve(self, &self.listed, width * sizeof(int))
        reserve(self, &self.allowed, width)
        self.n_ordered = 0
        for a in range(width):
            self.allowed[a] = self.ranks.columns[a].usable and (allowed is None or allowed[a])
            self.listed[self.n_ordered] = a
            self.n_ordered += self.allowed[a] and self.ranks.columns[a].slot < 0
        return 0

    cdef int grow_from_root(self, Py_ssize_t n, uint64_t seed) except -1 nogil:
        cdef int n_slots = self.ranks.n_binned
        self.whole_numbers = are_whole_numbers(self.pruner.cases, n)
        self.draft.n_nodes = self.draft.n_class_weights = self.draft.n_subsets = self.n_pending = 0
        self.draft.add_leaves(1, 0)
        self.record_span(0, 0, n)
        self.tally.add_cases(self.pruner.cases, n)
        if self.describe(0):
            self.lists.begin_ordered(self.listed, self.n_ordered, self.pruner.cases, n)
            self.push(
                Pending(0, 0, n, n_slots, self.histogram.slots_for(n, n_slots), 0, AFRESH, scramble(seed, 0))
            )
        while self.n_pending:
            self.n_pending -= 1
            self.grow_node(self.pending[self.n_pending])
        return 0

    cdef int describe(self, Py_ssize_t node) except -1 nogil:
        """Give a node the tally. True if it is worth a test: impure, and heavy enough."""
        cdef Leaf leaf = self.tally.close()
        self.draft.record(node, self.tally, leaf)
        return leaf.error > TIE and leaf.weight >= 2 * self.rules.min_cases - TIE

    cdef int push(self, Pending pending) except -1 nogil:
        reserve(self, &self.pending, (self.n_pending + 1) * sizeof(Pending))
        self.pending[self.n_pending] = pending
        self.n_pending += 1
        return 0

    cdef int grow_node(self, Pending at) except -1 nogil:
        cdef Site site = self.site_of(&at)
        cdef Split split
        cdef bint at_random = self.splitter.pool.size and (self.random_below_root or at.node == 0)
        self.arrange(&at, &site)
        self.splitter.choose(&site, at_random, at.seed, &split)
        if split.attribute >= 0:
            self.make_test(at.node, &split)
            self.division.divide(
                site.cases, at.n, &self.draft.nodes[at.node], self.draft.subsets, self.ranks,
                self.n_listed > 0,
            )
            self.push_branches(&at)
        return tick(self, (at.n + 64) * self.ranks.n_attributes)

    cdef Site site_of(self, const Pending* at) noexcept nogil:
        cdef const Node* node = &self.draft.nodes[at.node]
        cdef double weight_info = self.information(node.weight)
        cdef Site site = Site(
            self.pruner.cases + at.start, at.start, at.n,
            self.draft.class_weights + node.first_class, node.n_classes,
            node.weight, 1 / node.weight, weight_info, weight_info,
        )
        cdef int k
        for k in range(site.n_classes):
            site.info -= self.information(site.classes[k].weight)
        return site

    cdef inline double information(self, double weight) noexcept nogil:
        return XLOGX[<int> weight] if self.whole_numbers and weight < TABULATED else xlogx(weight)

    cdef int arrange(self, const Pending* at, const Site* site) except -1 nogil:
        """Have every attribute either counted or listed."""
        cdef int slot, a
        self.histogram.turn_to(at.sheet, at.n_slots)
        self.n_listed = self.n_ordered
        for slot in range(self.histogram.n_slots, self.ranks.n_binned):
            a = self.ranks.binned[slot]
            if self.allowed[a]:
                self.listed[self.n_listed] = a
                self.n_listed += 1
                if slot < at.parent_slots:
                    self.lists.begin_binned(a, site.cases, at.start, at.n)
                    tick(self, at.n)
        if self.histogram.n_slots:
            if at.counts != INHERITED:
                self.histogram.count(site)
            if at.counts == AFRESH_FOR_HEIR:
                self.histogram.take_from_sheet_below(site)
            self.histogram.sum_bins(site)
        if at.node == 0 and self.trains_on_whole:
            self.thresholds.learn(self.histogram.totals, self.histogram.n_slots)
        return 0

    cdef int make_test(self, Py_ssize_t index, const Split* split) except -1 nogil:
        cdef Node test = self.draft.nodes[index]
        cdef int n_levels = self.ranks.columns[split.attribute].n_levels
        test.attribute, test.n_children = split.attribute, n_levels
        if n_levels == 0:
            test.n_children = 2
            test.threshold = self.thresholds.between(
                split.attribute,
                self.splitter.cuts.batch.value_of(split.attribute, split.low),
                self.splitter.cuts.batch.value_of(split.attribute, split.high),
            )
        elif is_grouped(&self.rules, n_levels):
            test.n_children = self.splitter.subsets.n_branches
            test.subset = self.draft.add_subset(self.splitter.subsets.branches, n_levels)
        test.first_child = self.draft.add_leaves(test.n_children, test.label)
        self.draft.nodes[index] = test
        return 0

    cdef int push_branches(self, const Pending* at) except -1 nogil:
        """Put the branches that need a test in their parent's place, the largest first, to be grown last."""
        cdef Py_ssize_t first_child = self.draft.nodes[at.node].first_child, end = at.start
        cdef Py_ssize_t first_pending = self.n_pending
        cdef int b
        if self.division.n_unknown:
            self.in_place = self.whole_numbers = False
        reserve(self.pruner, &self.pruner.cases, (at.start + self.division.n_divided) * sizeof(Case))
        cdef int heir = self.describe_branches(at.node)
        if heir >= 0:
            end = self.push_branch(at, heir, end)
            for b in range(self.division.n_branches):
                if self.targets[b] >= 0 and b != heir:
                    end = self.push_branch(at, b, end)
            self.bequeath(&self.pending[first_pending], heir)
            self.lists.divide(self.listed, self.n_listed, at.start, at.n, self.division, self.targets, end)
        for b in range(self.division.n_branches if self.in_place else 0):
            if self.targets[b] < 0:
                end = self.place(first_child + b, b, end)
        return 0

    cdef int describe_branches(self, Py_ssize_t parent) except -2 nogil:
        """Mark in `targets` those that need a test, and return the largest of them, or -1."""
        cdef const Branch* branches = self.division.branches
        cdef Py_ssize_t first_child = self.draft.nodes[parent].first_child
        cdef int i, b, heir = -1
        cdef bint by_difference = self.whole_numbers and self.division.two_way
        reserve(self, &self.targets, self.division.n_branches * sizeof(Py_ssize_t))
        for i in range(self.division.n_branches):
            b = i ^ (by_difference and branches[0].n > branches[1].n)  # the smaller first
            self.targets[b] = -1
            if by_difference and i and branches[b].n > FEW_CASES:
                add_node(self.tally, self.draft, parent, 1)
                add_node(self.tally, self.draft, first_child + 1 - b, -1)
            elif branches[b].n:
                self.tally.add_cases(self.cases_of(b), branches[b].n)
            else:
                continue
            if self.describe(first_child + b):
                self.targets[b] = 0
                heir = b if heir < 0 or branches[b].n > branches[heir].n else heir
        return heir

    cdef inline const Case* cases_of(self, int b) noexcept nogil:
        return self.division.cases + self.division.branches[b].start

    cdef Py_ssize_t push_branch(self, const Pending* at, int b, Py_ssize_t start) except -1 nogil:
        cdef Py_ssize_t child = self.draft.nodes[at.node].first_child + b, n = self.division.branches[b].n
        cdef int n_slots = self.histogram.slots_for(n, at.n_slots)
        self.targets[b] = start
        self.push(Pending(child, start, n, at.n_slots, n_slots, at.sheet, AFRESH, scramble(at.seed, 2 + b)))
        return self.place(child, b, start)

    cdef void bequeath(self, Pending* heir, int branch) noexcept nogil:
        """Leave the node's counts to its largest branch, where that saves work. Its siblings follow it."""
        cdef Pending* sibling = heir
        cdef double lightest = 1
        cdef Py_ssize_t i
        cdef int b
        cdef Py_ssize_t in_leaves = self.division.n_divided
        for i in range(&self.pending[self.n_pending] - heir):
            in_leaves -= heir[i].n
        cdef int n_classes = self.draft.nodes[heir.node].n_classes
        if not self.histogram.is_worth_keeping(heir.n_slots, heir.n - in_leaves, n_classes):
            return
        if not self.whole_numbers:
            lightest = INFINITY
            for i in range(heir.n):
                lightest = min(lightest, self.cases_of(branch)[i].weight)
        if not self.histogram.pass_to(self.draft.nodes[heir.node].weight, lightest):
            return
        heir.counts = INHERITED
        self.histogram.turn_to(heir.sheet, heir.n_slots)
        for b in range(self.division.n_branches):
            if b == branch:
                continue
            if self.targets[b] >= 0:
                sibling += 1
                sibling.sheet += 1
                if sibling.n_slots == heir.n_slots:
                    sibling.counts = AFRESH_FOR_HEIR
                    continue
            self.histogram.add_cases(self.cases_of(b), self.division.branches[b].n, -1)

    cdef inline Py_ssize_t place(self, Py_ssize_t node, int b, Py_ssize_t start) except -1 nogil:
        """Copy a branch's cases onto the stack, and return their end."""
        cdef Py_ssize_t n = self.division.branches[b].n
        memcpy(self.pruner.cases + start, self.cases_of(b), n * sizeof(Case))
        self.record_span(node, start, n)
        return start + n

    cdef inline int record_span(self, Py_ssize_t node, Py_ssize_t start, Py_ssize_t n) except -1 nogil:
        """Tell the pruner where a node's cases lie."""
        reserve(self.pruner, &self.pruner.spans, (node + 1) * sizeof(Span))
        self.pruner.spans[node] = Span(start, n, False)
        return 0

    cdef void collapse(self) noexcept nogil:
        """From the leaves up, drop each test that saves no error."""
        cdef Py_ssize_t i, b
        cdef Node* node
        cdef double error
        for i in range(self.draft.n_nodes - 1, -1, -1):
            node = &self.draft.nodes[i]
            if node.n_children:
                error = 0
                for b in range(node.first_child, node.first_child + node.n_children):
                    error += self.draft.nodes[b].error
                if error >= node.error - EPSILON:
                    make_leaf(node)
                node.error = error
