"""Error-based pruning with subtree raising."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t
from libc.string cimport memcpy

from c45ens.tree.core._common cimport TIE, Node
from c45ens.tree.core._division cimport Branch, training_cases
from c45ens.tree.core._estimates cimport added_errors, confidence_of
from c45ens.tree.core._tally cimport count_class, first_reaching, worth
from c45ens.tree.core._tree cimport FlatTree, add_node, label_bar, make_leaf
from c45ens.tree.core._workspace cimport reserve

cdef double SLACK = 0.1  # estimated errors that C4.5 gives up for a smaller tree
cdef double GAVE_UP = -1  # see `trial`


def extra_errors(double n, double e, double confidence):
    return added_errors(n, e, confidence_of(confidence))


@cython.final
cdef class Pruner(Workspace):
    """Reusable, by one thread at a time."""

    def __cinit__(self):
        self.draft, self.tally, self.division = Draft(), Tally(), Division()

    def prune(self, FlatTree tree not None, data, const double[::1] weights, settings, paths):
        """The arrays of the pruned tree. See `c45ens.tree.prune`."""
        cdef Ranks ranks = data.ranks
        cdef const int32_t[::1] y = data.y
        if not (0 < ranks.n_rows == y.shape[0] == weights.shape[0]) or tree.n_attributes > ranks.n_attributes:
            raise ValueError("the data must fit the tree, with one label and one weight per row")
        self.draft.load(tree)
        self.tally.start(tree.n_classes, tree.arrays.costs)
        self.start(ranks, settings.confidence, paths.pruning_shortcuts)
        with nogil:
            self.run(training_cases(self.cases, &y[0], &weights[0], ranks.n_rows, tree.n_classes), False)
        return self.draft.finish()

    def forget(self):
        """Let go of the data, and keep the buffers."""
        self.ranks = None

    cdef int start(self, Ranks ranks, double confidence, bint shortcuts) except -1:
        cdef int n, e
        self.ranks = ranks
        if confidence != self.level:
            self.level, self.confidence = confidence, confidence_of(confidence)
            for n in range(1, TABULATED):
                for e in range(n):
                    self.estimates[n][e] = e + added_errors(n, e, self.confidence)
        # The shortcuts in `trial` rely on a leaf's estimate never falling as cases are added.
        self.shortcuts = shortcuts and self.tally.costs == NULL and confidence >= 0.001
        return reserve(self, &self.cases, ranks.n_rows * sizeof(Case))

    cdef int run(self, Py_ssize_t n_cases, bint as_grown) except -1 nogil:
        """Prune the draft by the first cases. With `as_grown`, `spans` tells which are each node's."""
        cdef Visit at
        reserve(self, &self.spans, self.draft.n_nodes * sizeof(Span))
        self.top, self.n_visits = n_cases, 0
        self.push(0, 0, n_cases, as_grown)
        while self.n_visits:
            self.n_visits -= 1
            at = self.visits[self.n_visits]
            if at.top >= 0:
                self.decide(&at)
                self.top = at.top
            elif at.as_grown:
                self.revisit(&at)
            else:
                self.visit(&at)
        return 0

    cdef inline int push(
        self, Py_ssize_t node, Py_ssize_t start, Py_ssize_t n, bint as_grown
    ) except -1 nogil:
        reserve(self, &self.visits, (self.n_visits + 1) * sizeof(Visit))
        self.visits[self.n_visits] = Visit(node, start, n, -1, as_grown)
        self.n_visits += 1
        return 0

    cdef int revisit(self, const Visit* at) except -1 nogil:
        """As `visit`, where growing has divided and summed the cases already."""
        cdef const Node* node = &self.draft.nodes[at.node]
        cdef Py_ssize_t child
        self.estimate_as_grown(at.node)
        if node.n_children:
            self.visits[self.n_visits].top = self.top
            self.n_visits += 1
        for child in range(node.first_child, node.first_child + node.n_children):
            if self.draft.nodes[child].n_classes:
                self.push(child, self.spans[child].start, self.spans[child].n, True)
        return 0

    cdef int visit(self, const Visit* at) except -1 nogil:
        """Refresh a leaf. Put a test back on the stack, beneath its branches."""
        cdef Node* node = &self.draft.nodes[at.node]
        cdef Node* child = &self.draft.nodes[node.first_child]
        cdef int b
        self.spans[at.node] = Span(at.start, at.n, False)
        if node.n_children:
            self.division.divide(self.cases + at.start, at.n, node, self.draft.subsets, self.ranks, False)
        if node.n_children == 0 or self.division.n_divided == 0:
            make_leaf(node)
            self.tally.add_cases(self.cases + at.start, at.n)
            return self.refresh(at.node)
        self.visits[self.n_visits].top = self.top
        self.n_visits += 1
        for b in range(node.n_children):
            if self.division.branches[b].n == 0:
                make_leaf(&child[b])
                child[b].weight = child[b].error = child[b].n_classes = 0
                child[b].prediction = child[b].label
        if self.division.n_unknown:  # the node's own cases are needed again, whole
            self.spans[at.node].fractional = True
            self.top = self.push_branches(at.node, self.top)
        else:
            self.push_branches(at.node, at.start)
        return 0

    cdef Py_ssize_t push_branches(self, Py_ssize_t node, Py_ssize_t start) except -1 nogil:
        """Copy the divided cases to `start` and push a visit per branch that has any. Returns their end."""
        cdef Branch branch
        cdef int b
        reserve(self, &self.cases, (start + self.division.n_divided) * sizeof(Case))
        for b in range(self.division.n_branches):
            branch = self.division.branches[b]
            if branch.n:
                memcpy(self.cases + start, self.division.cases + branch.start, branch.n * sizeof(Case))
                self.push(self.draft.nodes[node].first_child + b, start, branch.n, False)
                start += branch.n
        return start

    cdef inline double estimate(self, Leaf leaf, const ClassWeight* classes, int n_classes) noexcept nogil:
        cdef const double* costs = self.tally.costs
        cdef int n = <int> min(leaf.weight, TABULATED), e = <int> min(leaf.error, TABULATED)
        if not costs and n == leaf.weight and e == leaf.error and n < TABULATED:
            return self.estimates[n][e]
        if not costs:
            return leaf.error + added_errors(leaf.weight, leaf.error, self.confidence)
        cdef double cost = costs[1 - first_reaching(classes, n_classes, costs, label_bar(leaf))]
        return leaf.error + cost * added_errors(leaf.weight, leaf.error / cost, self.confidence)

    cdef inline void estimate_as_grown(self, Py_ssize_t index) noexcept nogil:
        cdef Node* node = &self.draft.nodes[index]
        cdef const ClassWeight* classes = self.draft.class_weights + node.first_class
        cdef Leaf leaf = Leaf(0, 0, 0)
        cdef int k
        for k in range(node.n_classes):
            count_class(&leaf, classes[k], self.tally.costs)
        node.error = self.estimate(leaf, classes, node.n_classes)

    cdef int refresh(self, Py_ssize_t index) except -1 nogil:
        """Rewrite a node from the tally, with its error as a leaf. A label that ties for heaviest stays."""
        cdef Node* node = &self.draft.nodes[index]
        cdef int k, label = node.label
        cdef Leaf leaf = self.tally.close()
        cdef const ClassWeight* classes = self.tally.present
        self.draft.record(index, self.tally, leaf)
        node.error = self.estimate(leaf, classes, node.n_classes)
        for k in range(node.n_classes if label != node.label else 0):
            if classes[k].label == label and worth(classes[k], self.tally.costs) >= label_bar(leaf):
                node.label = label
        return 0

    cdef int decide(self, const Visit* at) except -1 nogil:
        """With its branches pruned, make the node a leaf, raise its largest branch, or keep its test."""
        cdef Node* node = &self.draft.nodes[at.node]
        cdef const Node* child
        cdef Py_ssize_t b, largest = -1
        cdef double as_test = 0, as_raised, most = 0
        cdef bint fractional = self.spans[at.node].fractional
        for b in range(node.first_child, node.first_child + node.n_children):
            child = &self.draft.nodes[b]
            as_test += child.error
            if not at.as_grown:
                add_node(self.tally, self.draft, b, 1)
        if not at.as_grown:
            self.refresh(at.node)
        for b in range(node.first_child, node.first_child + node.n_children):
            child = &self.draft.nodes[b]
            if child.n_classes:
                fractional |= self.spans[b].fractional
                if child.weight >= most - TIE * node.weight:
                    largest, most = b, child.weight
        if largest < 0 or self.draft.nodes[largest].n_children == 0:
            as_raised = node.error
        else:
            as_raised = self.try_raising(at, largest, as_test + SLACK)
        if node.error <= as_raised + SLACK and node.error <= as_test + SLACK:
            make_leaf(node)
        elif as_raised <= as_test + SLACK:
            node[0] = self.draft.nodes[largest]
            self.push(at.node, at.start, at.n, False)
        else:
            node.error = as_test
        self.spans[at.node].fractional = fractional and node.n_children
        return 0

    cdef double try_raising(self, const Visit* at, Py_ssize_t branch, double limit) except? -1 nogil:
        """The estimated error of a branch given all its parent's cases, or infinity if above `limit`."""
        cdef Span own = self.spans[branch]
        cdef Py_ssize_t before = own.start - at.start
        cdef double error = GAVE_UP
        reserve(self, &self.cases, (self.top + at.n) * sizeof(Case))
        cdef Case* spare = self.cases + self.top
        if self.shortcuts and not (own.fractional or self.spans[at.node].fractional):
            # The branch's own cases would end where they are, so only the others' need be sent.
            memcpy(spare, self.cases + at.start, before * sizeof(Case))
            memcpy(spare + before, self.cases + own.start + own.n, (at.n - before - own.n) * sizeof(Case))
            error = self.trial(branch, at.n - own.n, True, limit)
        if error == GAVE_UP:
            memcpy(self.cases + self.top, self.cases + at.start, at.n * sizeof(Case))
            error = self.trial(branch, at.n, False, limit)
        return error

    cdef double trial(self, Py_ssize_t root, Py_ssize_t n, bint as_additions, double limit) except? -1 nogil:
        """A subtree's estimated error for the n cases above the stack's top; it changes nothing.

        With `as_additions` they join the cases recorded at the leaves, unless one must be split.
        """
        cdef Py_ssize_t floor = self.n_visits
        cdef double error = self.draft.nodes[root].error if as_additions else 0
        cdef bint may_stop = self.shortcuts and not (as_additions and self.ranks.has_unknown)
        cdef const Node* node
        cdef Leaf leaf
        cdef Visit at
        self.push(root, self.top, n, False)
        while self.n_visits > floor:
            self.n_visits -= 1
            at = self.visits[self.n_visits]
            node = &self.draft.nodes[at.node]
            if node.n_children:
                self.division.divide(self.cases + at.start, at.n, node, self.draft.subsets, self.ranks, False)
                if as_additions and self.division.n_unknown:
                    self.n_visits = floor
                    return GAVE_UP
                self.push_branches(at.node, at.start)
                continue
            self.tally.add_cases(self.cases + at.start, at.n)
            if as_additions:
                add_node(self.tally, self.draft, at.node, 1)
                error -= node.error
            leaf = self.tally.close()
            error += self.estimate(leaf, self.tally.present, self.tally.n_present)
            if may_stop and error > limit + SLACK:
                self.n_visits = floor
                return INFINITY
        return error
