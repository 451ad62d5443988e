"""Error-based pruning with subtree raising."""

cimport cython
from libc.math cimport INFINITY, exp, log, sqrt
from libc.stdint cimport int32_t
from libc.string cimport memcpy

from c45ens.datasets._ranks cimport Ranks
from c45ens.tree._common cimport TIE, Case, Node
from c45ens.tree._division cimport Branch, Division, training_cases
from c45ens.tree._tally cimport Tally
from c45ens.tree._tree cimport Draft, FlatTree, make_leaf
from c45ens.tree._workspace cimport Workspace, reserve

cdef double SLACK = 0.1  # estimated errors that C4.5 gives up for a smaller tree
cdef double GAVE_UP = -1

# C4.5 interpolates the normal deviate in this table, and its trees depend on the difference.
cdef double[9] CONFIDENCES = [0, 0.001, 0.005, 0.01, 0.05, 0.10, 0.20, 0.40, 1.00]
cdef double[9] DEVIATES = [4.0, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0]


cdef struct Confidence:
    double logarithm
    double z_squared


cdef Confidence confidence_of(double level) noexcept nogil:
    cdef int i = 1
    while i < 8 and level > CONFIDENCES[i]:
        i += 1
    cdef double z = DEVIATES[i - 1] + (DEVIATES[i] - DEVIATES[i - 1]) * (
        (level - CONFIDENCES[i - 1]) / (CONFIDENCES[i] - CONFIDENCES[i - 1])
    )
    return Confidence(log(level), z * z)


cdef inline double wilson_errors(double n, double e, double zz) noexcept nogil:
    cdef double h = e + 0.5
    if h >= n - TIE:
        return 0.67 * (n - e)
    return n * (h + zz / 2 + sqrt(zz * (h * (1 - h / n) + zz / 4))) / (n + zz) - e


cdef inline double added_errors(double n, double e, Confidence confidence) noexcept nogil:
    """What C4.5 adds to the `e` errors seen in `n` cases, to reach their upper confidence limit."""
    if e >= 0.9999:
        return wilson_errors(n, e, confidence.z_squared)
    cdef double if_none = n * (1 - exp(confidence.logarithm / n))
    if e < 1e-6:
        return if_none
    return if_none + e * (wilson_errors(n, 1, confidence.z_squared) - if_none)


def extra_errors(double n, double e, double confidence):
    return added_errors(n, e, confidence_of(confidence))


cdef struct Visit:
    Py_ssize_t node
    Py_ssize_t start, n  # its cases
    Py_ssize_t top  # of the case stack before its branches were pushed, or -1 until they are


cdef struct Note:  # about a node's last visit
    Py_ssize_t start, n
    bint fractional  # a case was split at it or below


@cython.final
cdef class Pruner(Workspace):
    """Reusable, by one thread at a time."""

    cdef Ranks ranks
    cdef Draft draft
    cdef Tally tally
    cdef Division division
    cdef Confidence confidence
    cdef bint shortcuts
    cdef Case* cases
    cdef Py_ssize_t top
    cdef Visit* visits
    cdef Py_ssize_t n_visits
    cdef Note* notes

    def __cinit__(self):
        self.draft, self.tally, self.division = Draft(), Tally(), Division()

    def prune(self, FlatTree tree not None, data, const double[::1] weights, double confidence, bint shortcuts):
        """The arrays of the pruned tree. See `c45ens.tree.prune`."""
        cdef Ranks ranks = data.ranks
        cdef const int32_t[::1] y = data.y
        if not (0 < ranks.n_rows == y.shape[0] == weights.shape[0]) or tree.n_attributes > ranks.n_attributes:
            raise ValueError("the data must fit the tree, with one label and one weight per row")
        self.ranks, self.confidence = ranks, confidence_of(confidence)
        # They rely on a leaf's estimate never falling as cases are added.
        self.shortcuts = shortcuts and tree.costs is None and confidence >= CONFIDENCES[1]
        self.draft.load(tree)
        self.tally.start(tree.n_classes, tree.arrays.costs)
        reserve(self, &self.cases, ranks.n_rows * sizeof(Case))
        reserve(self, &self.notes, self.draft.n_nodes * sizeof(Note))
        with nogil:
            self.top = training_cases(self.cases, &y[0], &weights[0], ranks.n_rows, tree.n_classes)
            self.n_visits = 0
            self.push(0, 0, self.top)
            while self.n_visits:
                self.visit()
        return self.draft.finish()

    def forget(self):
        """Let go of the data, and keep the buffers."""
        self.ranks = None

    cdef inline int push(self, Py_ssize_t node, Py_ssize_t start, Py_ssize_t n) except -1 nogil:
        reserve(self, &self.visits, (self.n_visits + 1) * sizeof(Visit))
        self.visits[self.n_visits] = Visit(node, start, n, -1)
        self.n_visits += 1
        return 0

    cdef int visit(self) except -1 nogil:
        """Take the top node one step further: down to its branches, or back up from them."""
        cdef Visit at = self.visits[self.n_visits - 1]
        cdef Node* node = &self.draft.nodes[at.node]
        if at.top >= 0:
            self.n_visits -= 1
            self.decide(&at)
            self.top = at.top
            return 0
        self.notes[at.node] = Note(at.start, at.n, False)
        if node.n_children:
            self.division.divide(self.cases + at.start, at.n, node, self.draft.subsets, self.ranks, False)
            if self.division.n_divided:
                return self.descend(&at)
            make_leaf(node)  # no case here has a known value
        self.n_visits -= 1
        self.tally.add_cases(self.cases + at.start, at.n)
        return self.refresh(at.node)

    cdef int descend(self, const Visit* at) except -1 nogil:
        cdef Node* child = &self.draft.nodes[self.draft.nodes[at.node].first_child]
        cdef int b
        self.visits[self.n_visits - 1].top = self.top
        for b in range(self.division.n_branches):
            if self.division.branches[b].n == 0:
                make_leaf(&child[b])
                child[b].weight = child[b].error = child[b].n_classes = 0
                child[b].prediction = child[b].label
        if self.division.n_unknown:  # the node's own cases are needed again, whole
            self.notes[at.node].fractional = True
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
                self.push(self.draft.nodes[node].first_child + b, start, branch.n)
                start += branch.n
        return start

    cdef inline double estimate(self) noexcept nogil:
        """Close the tally, and return the estimated error of a leaf with its cases."""
        self.tally.close()
        cdef double cost = self.tally.costs[1 - self.tally.label] if self.tally.costs else 1
        return self.tally.error + cost * added_errors(self.tally.weight, self.tally.error / cost, self.confidence)

    cdef int refresh(self, Py_ssize_t index) except -1 nogil:
        """Rewrite a node from the tally, with its error as a leaf. A label that ties for heaviest stays."""
        cdef Node* node = &self.draft.nodes[index]
        cdef int k, label = node.label
        cdef double error = self.estimate(), lead = 0
        self.draft.record(index, self.tally)
        node.error = error
        if label != node.label:
            for k in range(self.tally.n_present):
                lead += self.tally.worth(k) * (
                    (self.tally.present[k].label == node.label) - (self.tally.present[k].label == label)
                )
            if lead <= TIE * min(node.weight, 1.0):
                node.label = label
        return 0

    cdef int decide(self, const Visit* at) except -1 nogil:
        """With its branches pruned, make the node a leaf, raise its largest branch, or keep its test."""
        cdef Node* node = &self.draft.nodes[at.node]
        cdef const Node* child
        cdef Py_ssize_t b, largest = -1
        cdef double as_test = 0, as_raised, share, most = 0
        cdef bint fractional = self.notes[at.node].fractional
        for b in range(node.first_child, node.first_child + node.n_children):
            child = &self.draft.nodes[b]
            self.tally.add_weights(self.draft.class_weights + child.first_class, child.n_classes)
            as_test += child.error
        self.refresh(at.node)
        for b in range(node.first_child, node.first_child + node.n_children):
            if self.draft.nodes[b].n_classes:
                share = self.draft.nodes[b].weight / node.weight
                if share >= most - TIE:
                    largest, most = b, share
                fractional |= self.notes[b].fractional
        if largest < 0 or self.draft.nodes[largest].n_children == 0:
            as_raised = node.error
        else:
            as_raised = self.try_raising(at, largest, as_test + SLACK)
        if node.error <= as_raised + SLACK and node.error <= as_test + SLACK:
            make_leaf(node)
        elif as_raised <= as_test + SLACK:
            node[0] = self.draft.nodes[largest]
            self.push(at.node, at.start, at.n)
        else:
            node.error = as_test
        self.notes[at.node].fractional = fractional and node.n_children
        return 0

    cdef double try_raising(self, const Visit* at, Py_ssize_t branch, double limit) except? -1 nogil:
        """The estimated error of a branch given all its parent's cases, or infinity if above `limit`."""
        cdef Note own = self.notes[branch]
        cdef Py_ssize_t before = own.start - at.start
        cdef double error = GAVE_UP
        reserve(self, &self.cases, (self.top + at.n) * sizeof(Case))
        cdef Case* spare = self.cases + self.top
        if self.shortcuts and not (own.fractional or self.notes[at.node].fractional):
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
        cdef const Node* node
        cdef Visit at
        self.push(root, self.top, n)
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
                self.tally.add_weights(self.draft.class_weights + node.first_class, node.n_classes)
                error -= node.error
            error += self.estimate()
            if self.shortcuts and error > limit + SLACK and not (as_additions and self.ranks.has_unknown):
                self.n_visits = floor
                return INFINITY
        return error
