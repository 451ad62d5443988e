"""Growing a tree, from a stack of pending nodes whose cases lie on a stack of their own.

Read the core from here. At each node the splitter chooses a test (see split/__init__.py), `division` sends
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
from c45ens.tree.core._partitioner cimport Branch, Division, child_of
from c45ens.tree.core._random cimport scramble
from c45ens.tree.core._tally cimport Leaf, Tally
from c45ens.tree.core._tree cimport Draft, FlatTree, add_node
from c45ens.tree.core._workspace cimport reserve, tick
from c45ens.tree.fast._unsplittable cimport Prospects
from c45ens.tree.parallel._attributes cimport Stripes
from c45ens.tree.parallel._subtrees cimport Piece, Sharing
from c45ens.tree.split._entropy cimport xlogx
from c45ens.tree.split._histogram cimport Histogram
from c45ens.tree.split._lists cimport Entry, SortedLists
from c45ens.tree.split._node cimport Site, Split
from c45ens.tree.split._splitter cimport Splitter
from c45ens.tree.split._thresholds cimport Thresholds

from c45ens.common.progress import advance
from c45ens.tree.induction._pruner import Pruner

cdef enum:
    FEW_CASES = 12  # are summed afresh sooner than by subtraction
    TABULATED = 256

cdef double[TABULATED] XLOGX = [xlogx(count) for count in range(TABULATED)]
cdef double MOST_FRACTION_BYTES = 2e9  # for the branches of one test; a buffer that grows takes thrice that


class TooManyFractions(Exception):
    """Its arguments are the attribute tested, and the bytes that the fractions would take."""


cdef enum Counts:  # how a node gets its sheet of the histogram
    AFRESH
    AFRESH_FOR_HEIR  # and then taken from the sheet below, which its largest sibling is to inherit
    INHERITED
    MASKED  # it needs none, and no lists: it lies in a tiny subtree


cdef struct Pending:
    Py_ssize_t node
    Py_ssize_t start, n  # its cases
    int parent_slots  # counted at its parent; the other attributes have sorted lists already
    int n_slots  # counted at this node
    int sheet
    Counts counts
    uint64_t seed  # follows from its path, so the order of growing does not matter
    bint whole_numbers
    int depth


cdef bint are_whole_numbers(const Case* cases, Py_ssize_t n) noexcept nogil:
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
    cdef Prospects prospects
    cdef Thresholds thresholds
    cdef public object witness  # if set, it is shown the root's choice, and nothing is grown
    cdef Pending* pending
    cdef Py_ssize_t n_pending
    cdef Py_ssize_t* targets  # per branch, where its cases go on the stack
    cdef bint in_place  # every node's cases still lie at its span, since none has been split
    cdef bint whole_numbers  # every weight in hand is one, so that sums and differences are exact
    cdef Sharing team  # None if it works alone
    cdef Stripes stripes
    cdef double root_weight, settled  # the latter has reached leaves since the last report

    def __cinit__(self):
        self.histogram, self.lists, self.thresholds = Histogram(), SortedLists(), Thresholds()
        self.splitter, self.prospects = Splitter(self.histogram, self.lists), Prospects()

    def grow(self, Context context not None, bint for_pruning, Sharing team):
        """Write the uncollapsed tree in the draft. True if the stack is left with every node's cases."""
        self.start(context)
        self.join(team)
        self.in_place = for_pruning and self.rules.pruning_shortcuts
        with nogil:
            self.grow_from_root(self.stack.load(), scramble(self.rules.seed, 0))
        self.join(None)
        return self.in_place

    cdef int start(self, Context context) except -1:
        Builder.start(self, context)
        self.histogram.start(context)
        self.lists.start(context)
        self.thresholds.start(context)
        self.splitter.start(context)
        self.prospects.start(context)
        self.settled = 0
        return 0

    def grow_piece(self, Sharing team not None, Piece piece not None):
        """Go on where `hand_over` left off. This grower serves no other team."""
        cdef Pending at
        team.n_waiting -= 1
        if not self.root_weight:
            self.start(team.context)
        at, self.root_weight = piece.pending
        self.join(team)
        self.draft, self.stack, self.in_place = piece.draft, piece.stack, piece.in_place
        with nogil:
            self.histogram.turn_to(at.sheet, at.n_slots)
            piece.unpack_counts(self.histogram)
            piece.trade_lists(self.lists)
            self.push(at)
            self.grow_pending()
            piece.trade_lists(self.lists)
        self.join(None)
        piece.lists, piece.in_place = None, self.in_place

    cdef join(self, Sharing team):
        """Begin to grow for a team, or with None leave it."""
        if self.team is not None:
            self.team.n_growing -= 1
        self.team, self.stripes = team, None if team is None else Stripes(team, self.lists, self.splitter)

    cdef inline bint is_large(self, Py_ssize_t n) noexcept nogil:
        return self.team is not None and n >= self.team.fewest_striped

    cdef bint should_hand_over(self, const Pending* at) noexcept nogil:
        if self.team is None or self.n_pending == 0:
            return False
        return at.n >= self.team.fewest_grown and self.team.n_waiting < self.team.jobs - 1

    cdef int hand_over(self, Pending at, const Site* site) except -1 with gil:
        """Leave an arranged node to the team."""
        cdef Piece piece = self.team.piece_of(self, at.node, at.start, at.n)
        self.team.n_waiting += 1
        self.team.n_growing += 1
        at.node, at.start, at.parent_slots, at.counts = 1, 0, at.n_slots, INHERITED  # 0 is the tree's root
        piece.pending, piece.in_place, piece.lists = (at, self.root_weight), self.in_place, SortedLists()
        piece.lists.start(self.team.context)
        with nogil:
            piece.cut(at.node)
            piece.pack(self.histogram, self.lists, site)
        self.settled -= site.weight
        self.team.grow_later(piece)
        return 0

    cdef int check_for_stop(self) except -1 nogil:
        with gil:
            advance("cases", self.settled / self.root_weight)
        self.settled = 0
        return Builder.check_for_stop(self)

    cdef int grow_from_root(self, Py_ssize_t n, uint64_t seed) except -1 nogil:
        cdef int n_slots = self.table.n_binned
        cdef bint whole = are_whole_numbers(self.stack.cases, n)
        self.draft.n_nodes = self.draft.n_class_weights = self.draft.n_subsets = self.n_pending = 0
        self.draft.add_leaves(1, 0)
        self.record_span(0, 0, n)
        self.tally.add_cases(self.stack.cases, n)
        if self.describe(0):
            if self.is_large(n):
                self.stripes.begin_ordered(self.stack.cases, n)
            else:
                self.lists.begin_ordered(self.stack.cases, n)
            self.push(
                Pending(0, 0, n, n_slots, self.histogram.slots_for(n, n_slots), 0, AFRESH, seed, whole, 0)
            )
        self.root_weight = self.draft.nodes[0].weight
        return self.grow_pending()

    cdef int grow_pending(self) except -1 nogil:
        while self.n_pending:
            self.n_pending -= 1
            self.whole_numbers = self.pending[self.n_pending].whole_numbers
            self.settled += self.draft.nodes[self.pending[self.n_pending].node].weight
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
        cdef bint at_random = self.rules.pool and (self.rules.random_below_root or at.node == 0)
        cdef bint found
        if at.counts == MASKED or (site.weight <= self.splitter.tiny_weight and self.enter_tiny(&at, &site)):
            found = self.splitter.choose_tiny(&site, at_random, at.seed, &split)
        else:
            self.arrange(&at, &site)
            if self.should_hand_over(&at):
                return self.hand_over(at, &site)
            # Stripes rate exactly, and would forgo the screening that whole weights get.
            if self.is_large(at.n) and not (at_random or self.whole_numbers):
                found = self.stripes.choose(&site, &split)
            else:
                found = self.splitter.choose(&site, at_random, at.seed, &split)
            if self.witness is not None:
                with gil:
                    self.witness(self.splitter, self.thresholds, split.attribute if found else None)
                return 0
        if found:
            self.make_test(at.node, &site, &split)
            self.division.divide(
                site.cases, at.n, &self.draft.nodes[at.node], self.draft.subsets,
                at.counts != MASKED and self.lists.n_listed > 0,
            )
            self.push_branches(&at)
        return tick(self, (at.n + 64) * self.table.n_attributes)

    cdef int enter_tiny(self, Pending* at, const Site* site) except -1 nogil:
        """Have the node's subtree grown as bit masks, if its cases suit."""
        if self.draft.nodes[at.node].error < 0.4 * (site.weight - 10):  # too few nodes to repay the masks
            return False
        if site.n > site.weight or not self.splitter.tiny.enter(site, at.parent_slots):
            return False
        if at.counts == AFRESH_FOR_HEIR:
            self.histogram.turn_to(at.sheet - 1, at.n_slots)
            self.histogram.add_cases(site.cases, site.n, -1)
        at.counts = MASKED
        return True

    cdef Site site_of(self, const Pending* at) noexcept nogil:
        cdef const Node* node = &self.draft.nodes[at.node]
        cdef double weight_info = self.information(node.weight)
        cdef Site site = Site(
            self.stack.cases + at.start, at.start, at.n,
            self.draft.class_weights + node.first_class, node.n_classes,
            node.weight, 1 / node.weight, weight_info, weight_info, self.whole_numbers,
        )
        cdef int k
        for k in range(site.n_classes):
            site.info -= self.information(site.classes[k].weight)
        return site

    cdef inline double information(self, double weight) noexcept nogil:
        return XLOGX[<int> weight] if self.whole_numbers and weight < TABULATED else xlogx(weight)

    cdef int arrange(self, const Pending* at, const Site* site) except -1 nogil:
        """Have every attribute either counted or listed."""
        self.histogram.turn_to(at.sheet, at.n_slots)
        self.lists.turn_to(site, at.n_slots, at.parent_slots)
        if at.n_slots:
            if at.counts != INHERITED:
                self.histogram.count(site)
            if at.counts == AFRESH_FOR_HEIR:
                self.histogram.take_from_sheet_below(site)
            self.histogram.sum_bins(site)
        if at.node == 0 and self.table.weights == self.table.whole:
            self.thresholds.learn(self.histogram.totals, at.n_slots)
        return 0

    cdef int make_test(self, Py_ssize_t index, const Site* site, const Split* split) except -1 nogil:
        cdef Node test = self.draft.nodes[index]
        cdef int n_present, n_levels = self.table.columns[split.attribute].n_levels
        test.attribute = split.attribute
        if n_levels > FEW_LEVELS and not split.branches:
            n_present = self.division.list_levels(site.cases, site.n, &test, NULL)
            if 2 * n_present < n_levels:
                self.draft.nodes[index] = test
                return self.draft.branch_sparsely(index, n_levels, self.division.levels, n_present)
        test.n_children = split.n_branches
        if n_levels == 0:
            test.threshold = self.thresholds.between(split.attribute, split.lower, split.upper)
        elif split.branches:
            test.subset = self.draft.add_entry(n_levels, split.branches, n_levels)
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
        cdef int heir = self.describe_branches(at.node, at.depth + 1 != self.rules.max_depth)
        cdef Py_ssize_t n_placed = self.division.n_divided
        if self.division.deferred:
            n_placed = self.choose_deferred(at.node, &heir)
        reserve(self.stack, &self.stack.cases, (at.start + n_placed) * sizeof(Case))
        if heir >= 0:
            end = self.push_branch(at, heir, end)
            for b in range(self.division.n_branches):
                if self.targets[b] >= 0 and b != heir:
                    end = self.push_branch(at, b, end)
        if heir >= 0 and at.counts != MASKED:
            if not self.division.deferred:
                self.bequeath(&self.pending[first_pending], heir)
            if self.is_large(at.n):
                self.stripes.divide(at.start, at.n, self.division, self.targets, end)
            else:
                self.lists.divide(at.start, at.n, self.division, self.targets, end)
        if self.in_place:
            for b in range(self.division.n_branches):
                if self.targets[b] < 0:
                    end = self.place(first_child + b, b, end)
        return 0

    cdef int describe_branches(self, Py_ssize_t parent, bint may_test) except -2 nogil:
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
                self.division.tally_branch(b, self.tally)
            else:
                continue
            if self.describe(first_child + b) and may_test:
                self.targets[b] = 0
                heir = b if heir < 0 or branches[b].n > branches[heir].n else heir
        return heir

    cdef Py_ssize_t choose_deferred(self, Py_ssize_t parent, int* heir) except -1 nogil:
        """Narrow `targets` and the heir to the branches that may get a test, and count their cases."""
        cdef const Branch* branches = self.division.branches
        cdef Py_ssize_t n_cases = 0, n_fractions = 0
        cdef int b
        self.prospects.rule_out(self.division, self.targets)
        heir[0] = -1
        for b in range(self.division.n_branches):
            if self.targets[b] >= 0:
                n_cases += branches[b].n
                n_fractions += self.division.n_unknown
                heir[0] = b if heir[0] < 0 or branches[b].n > branches[heir[0]].n else heir[0]
        cdef double size = <double> n_fractions * (sizeof(Case) + self.lists.n_listed * sizeof(Entry))
        if size > MOST_FRACTION_BYTES:
            with gil:
                raise TooManyFractions(self.draft.nodes[parent].attribute, size)
        return n_cases

    cdef inline const Case* cases_of(self, int b) noexcept nogil:
        return self.division.cases + self.division.branches[b].start

    cdef Py_ssize_t push_branch(self, const Pending* at, int b, Py_ssize_t start) except -1 nogil:
        cdef Py_ssize_t child = self.draft.nodes[at.node].first_child + b, n = self.division.branches[b].n
        cdef int n_slots = self.histogram.slots_for(n, at.n_slots)
        cdef bint sparse = is_sparse(&self.draft.nodes[at.node], self.draft.subsets)
        cdef uint64_t seed = scramble(at.seed, 2 + (self.division.levels[b] if sparse else b))
        cdef Counts counts = MASKED if at.counts == MASKED else AFRESH
        self.targets[b] = start
        self.settled -= self.draft.nodes[child].weight
        self.push(
            Pending(
                child, start, n, at.n_slots, n_slots, at.sheet, counts, seed, self.whole_numbers, at.depth + 1
            )
        )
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
        if self.whole_numbers and self.draft.nodes[heir.node].weight <= self.splitter.tiny_weight:
            return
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
        self.record_span(node, start, self.division.branches[b].n)
        return put_branch(self.stack, start, self.division, b)

    cdef inline int record_span(self, Py_ssize_t node, Py_ssize_t start, Py_ssize_t n) except -1 nogil:
        reserve(self.stack, &self.stack.spans, (node + 1) * sizeof(Span))
        self.stack.spans[node] = Span(start, n, False)
        return 0


@cython.final
cdef class Worker:
    """A grower and a pruner over one draft and one case stack. Reusable, by one thread at a time."""

    cdef Draft draft
    cdef CaseStack stack
    cdef Division division
    cdef readonly object grower, pruner

    def __cinit__(self):
        self.draft, self.stack, self.division = Draft(), CaseStack(), Division()
        lent = self.draft, self.stack, Tally(), self.division
        self.grower, self.pruner = Grower(*lent), Pruner(*lent)

    def grow(self, context, prunings, team=None):
        """The arrays of the tree for each side: pruned or not."""
        if team is None:
            as_grown = self.grower.grow(context, True in prunings, None)
        else:
            as_grown = team.grow(partial(self.grower.grow, context, True in prunings, team))
        with nogil:
            self.draft.collapse()
        arrays = {False: self.draft.finish()} if False in prunings else {}
        if True in prunings:
            arrays[True] = self.pruner.prune(context, None, as_grown, team)
        return [arrays[side] for side in prunings]

    def name_classes(self, Py_ssize_t n_nodes, int32_t[::1] classes):
        """Give each case the class of its leaf in the tree just pruned, unless some case is split there."""
        cdef Py_ssize_t i, j
        cdef const Case* cases
        cdef Node node
        cdef Span span
        if classes.shape[0] != self.stack.table.n_rows:
            raise ValueError("each row needs a place for its class")
        with nogil:
            for j in range(0 if self.stack.spans[0].fractional else n_nodes):
                node, span = self.draft.nodes[self.draft.kept[j]], self.stack.spans[self.draft.kept[j]]
                if node.n_children == 0 and node.n_classes:
                    cases = self.stack.cases + span.start
                    for i in range(span.n):
                        classes[cases[i].row] = node.prediction

    def prune(self, context, tree):
        return self.pruner.prune(context, tree)

    def grow_piece(self, team, piece):
        self.grower.grow_piece(team, piece)

    def prune_piece(self, team, piece):
        self.pruner.prune_piece(team, piece)

    def weights_down(self, Context context not None, FlatTree tree not None, path):
        """Each row's weight at the end of a path of nodes, which starts at the root."""
        self.stack.start(context)
        self.division.start(context)
        cdef Py_ssize_t i, n = self.stack.load()
        cdef int b
        for i in range(1, len(path)):
            test = &tree.arrays.nodes[<Py_ssize_t> path[i - 1]]
            self.division.divide(self.stack.cases, n, test, tree.arrays.subsets, False)
            n = 0
            for b in range(self.division.n_branches):
                if self.division.branches[b].n:
                    if child_of(self.division, test, tree.arrays.subsets, b) == path[i]:
                        n = put_branch(self.stack, 0, self.division, b)
        cdef double[::1] weights = np.zeros(context.table.n_rows)
        for i in range(n):
            weights[self.stack.cases[i].row] = self.stack.cases[i].weight
        return weights.base
