"""C4.5's error-based pruning, with subtree raising (Quinlan, 1993).

`prune` in tests/tree/naive.py is the plain form.

A leaf's error is estimated by the upper confidence limit of its training error. From the leaves up, each test
is then compared with two simpler things: a leaf, and its largest branch raised to take all the node's cases.
A raised branch is pruned again.

The recursion is a stack of visits. A test is visited twice: once to send its cases down, and once to
`decide`. A visit that has been popped still lies at `visits[n_visits]`, so `n_visits += 1` puts it back.
"""

cimport cython
from libc.math cimport INFINITY, exp, log, sqrt
from libc.string cimport memcpy

from c45ens.tree.core._cases cimport Builder, Span, put_branch, reserve_cases, reserve_spans
from c45ens.tree.core._common cimport TIE, Case, ClassWeight, Node
from c45ens.tree.core._context cimport Context
from c45ens.tree.core._partitioner cimport child_of
from c45ens.tree.core._tally cimport LeafStats, cost_weighted, first_reaching
from c45ens.tree.core._tree cimport FlatTree, add_node, as_leaf, label_cutoff, make_leaf
from c45ens.tree.core._workspace cimport reserve
from c45ens.tree.parallel._subtrees cimport BaseParallelGrower, SubtreeTask

from c45ens.tree.induction._trace import describe_decision

cdef enum:
    TABULATED = 32  # the side of `Pruner.estimates`
    MIN_TASKS = 8  # threads share a subtree if it has the cases for this many tasks

cdef double SLACK = 0.1  # estimated errors that C4.5 gives up for a smaller tree
cdef double GAVE_UP = -1  # see `estimate_subtree`


cdef struct Visit:
    Py_ssize_t node
    Py_ssize_t start, n  # its cases
    Py_ssize_t top  # of the case stack before its branches were pushed, or -1 until they are
    bint as_grown  # its cases and class weights are still as growing left them


cdef struct Confidence:
    double logarithm  # of the confidence level
    double z_squared  # of its normal deviate


cdef inline Confidence confidence_of(double confidence_level) noexcept nogil:
    # C4.5 interpolates the normal deviate in this table, and its trees depend on the difference.
    cdef double[9] levels = [0, 0.001, 0.005, 0.01, 0.05, 0.10, 0.20, 0.40, 1.00]
    cdef double[9] deviates = [4.0, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0]
    cdef int i = 1
    while i < 8 and confidence_level > levels[i]:
        i += 1
    cdef double z = deviates[i - 1] + (deviates[i] - deviates[i - 1]) * (
        (confidence_level - levels[i - 1]) / (levels[i] - levels[i - 1])
    )
    return Confidence(log(confidence_level), z * z)


cdef inline double wilson_errors(double n, double e, double zz) noexcept nogil:
    """The errors to add by Wilson's score interval, with a continuity correction.

    `zz` is the squared deviate.
    """
    cdef double h = e + 0.5
    if h >= n - TIE:
        return 0.67 * (n - e)
    return n * (h + zz / 2 + sqrt(zz * (h * (1 - h / n) + zz / 4))) / (n + zz) - e


cdef inline double added_errors(double n, double e, Confidence confidence) noexcept nogil:
    """What to add to the `e` errors seen in `n` cases, to reach their upper confidence limit."""
    # With no error the binomial limit is exact. Below one error, C4.5 interpolates between the two.
    if e >= 0.9999:
        return wilson_errors(n, e, confidence.z_squared)
    cdef double if_none = n * (1 - exp(confidence.logarithm / n))
    if e < 1e-6:
        return if_none
    return if_none + e * (wilson_errors(n, 1, confidence.z_squared) - if_none)


def extra_errors(double n, double e, double confidence):
    """`added_errors`, for tests."""
    return added_errors(n, e, confidence_of(confidence))


@cython.final
cdef class Pruner(Builder):
    cdef double confidence_level
    cdef Confidence confidence
    cdef double estimates[TABULATED][TABULATED]  # by weight and error, where those are small integers
    cdef bint shortcuts
    cdef Py_ssize_t top  # of the case stack
    cdef Visit* visits
    cdef Py_ssize_t n_visits
    cdef BaseParallelGrower parallel  # None if it works alone

    def prune(
        self, Context context not None, FlatTree tree=None, bint as_grown=False,
        BaseParallelGrower parallel=None,
    ):
        """The arrays of `tree` pruned, or else of the tree just grown, whose grower returned `as_grown`."""
        if tree is not None:
            self.tree.load(tree)
        self.start(context)
        self.parallel = parallel
        with nogil:
            self.run(self.stack.spans[0].n if as_grown else self.stack.load(), as_grown)
        self.parallel = None
        return self.tree.finish()

    def prune_task(self, BaseParallelGrower parallel not None, SubtreeTask task not None):
        """Cut out a task's subtree and prune it. The caller grafts it back."""
        self.tree = task.tree
        self.stack = task.stack
        self.start(parallel.context)
        with nogil:
            task.cut(0)
            self.run(task.n, task.in_place)

    cdef int start(self, Context context) except -1:
        cdef int n, e
        Builder.start(self, context)
        if self.params.confidence != self.confidence_level:
            self.confidence_level = self.params.confidence
            self.confidence = confidence_of(self.params.confidence)
            for n in range(1, TABULATED):
                for e in range(n):
                    self.estimates[n][e] = e + added_errors(n, e, self.confidence)
        # The shortcuts in `estimate_subtree` rely on a leaf's estimate never falling as cases are added.
        self.shortcuts = (
            self.params.pruning_shortcuts and not self.params.costs and self.confidence_level >= 0.001
        )
        return 0

    cdef int run(self, Py_ssize_t n_cases, bint as_grown) except -1 nogil:
        reserve_spans(self.stack, self.tree.n_nodes)
        self.top = n_cases
        self.n_visits = 0
        self.push(0, 0, n_cases, as_grown)
        return self.run_down_to(0)

    cdef int run_down_to(self, Py_ssize_t floor) except -1 nogil:
        """Make the visits on the stack until only `floor` are left."""
        cdef Visit at
        while self.n_visits > floor:
            self.n_visits -= 1
            at = self.visits[self.n_visits]
            if at.top >= 0:
                self.decide(&at)
                self.top = at.top
            elif self.parallel is not None and at.n >= MIN_TASKS * self.parallel.min_cases_to_prune:
                self.prune_in_parallel()
            else:
                self.descend(&at)
        return 0

    cdef inline int descend(self, const Visit* at) except -1 nogil:
        return self.visit_as_grown(at) if at.as_grown else self.visit(at)

    cdef int prune_in_parallel(self) except -1 with gil:
        """Have threads prune the subtrees well below the visit just taken, and leave the top to `decide`."""
        cdef Py_ssize_t floor = self.n_visits
        cdef Py_ssize_t max_cases = self.visits[floor].n // (2 * self.parallel.jobs)  # in one task
        cdef Visit at
        tasks = []
        undecided = []
        self.n_visits += 1
        while self.n_visits > floor:
            self.n_visits -= 1
            at = self.visits[self.n_visits]
            if at.top >= 0:
                undecided.append(at)
            elif at.n < self.parallel.min_cases_to_prune:
                with nogil:
                    self.n_visits += 1
                    self.run_down_to(self.n_visits - 1)
            elif at.n > max_cases or self.tree.nodes[at.node].n_children == 0:
                with nogil:
                    self.descend(&at)
            else:
                tasks.append(SubtreeTask(self, at.node, at.start, at.n, at.as_grown))
        self.parallel.prune_all(tasks)
        for at in reversed(undecided):  # all their cases stay on the stack until the first is decided
            self.push(at.node, at.start, at.n, at.as_grown)
            self.visits[self.n_visits - 1].top = at.top if self.n_visits == floor + 1 else self.top
        return 0

    cdef inline int push(
        self, Py_ssize_t node, Py_ssize_t start, Py_ssize_t n, bint as_grown
    ) except -1 nogil:
        reserve(self, &self.visits, (self.n_visits + 1) * sizeof(Visit))
        self.visits[self.n_visits] = Visit(node, start, n, -1, as_grown)
        self.n_visits += 1
        return 0

    cdef int visit_as_grown(self, const Visit* at) except -1 nogil:
        """As `visit`, where growing has partitioned and summed the cases already."""
        cdef Node* node = &self.tree.nodes[at.node]
        cdef Py_ssize_t child
        cdef LeafStats leaf = as_leaf(self.tree, at.node, self.params.costs)
        node.error = self.estimate(leaf, self.tree.class_weights + node.first_class, node.n_classes)
        if node.n_children:
            self.visits[self.n_visits].top = self.top
            self.n_visits += 1
        for child in range(node.first_child, node.first_child + node.n_children):
            if self.tree.nodes[child].n_classes:
                self.push(child, self.stack.spans[child].start, self.stack.spans[child].n, True)
        return 0

    cdef int visit(self, const Visit* at) except -1 nogil:
        """A node's first visit. A leaf is rewritten from its cases; a test goes back beneath its branches."""
        cdef Node* node = &self.tree.nodes[at.node]
        cdef int b, n_levels
        self.stack.spans[at.node] = Span(at.start, at.n, False)
        if node.n_children:
            self.partitioner.partition(self.stack.cases + at.start, at.n, node, self.tree.subsets, False)
        if node.n_children == 0 or self.partitioner.n_partitioned == 0:
            make_leaf(node)
            self.tally.add_cases(self.stack.cases + at.start, at.n)
            return self.refresh(at.node)
        if self.partitioner.n_branches > node.n_children:  # raising has brought new levels to a sparse test
            n_levels = -self.tree.subsets[node.subset]
            self.tree.branch_sparsely(
                at.node, n_levels, self.partitioner.levels, self.partitioner.n_branches - 1
            )
            reserve_spans(self.stack, self.tree.n_nodes)
            node = &self.tree.nodes[at.node]
        cdef Node* child = &self.tree.nodes[node.first_child]
        self.visits[self.n_visits].top = self.top
        self.n_visits += 1
        for b in range(node.n_children):
            if self.partitioner.branches[b].n == 0:
                make_leaf(&child[b])
                child[b].weight = child[b].error = child[b].n_classes = 0
                child[b].prediction = child[b].label
            elif self.is_tallied(node.first_child + b):
                self.stack.spans[node.first_child + b] = Span(0, 0, False)
                self.partitioner.tally_branch(b, self.tally)
                self.refresh(node.first_child + b)
        if self.partitioner.n_unknown:  # the node's own cases are needed again, whole
            self.stack.spans[at.node].fractional = True
            self.top = self.push_branches(at.node, self.top)
        else:
            self.push_branches(at.node, at.start)
        return 0

    cdef inline bint is_tallied(self, Py_ssize_t child) noexcept nogil:
        """Whether a child is summed straight from the partition, with no visit: a leaf needs no fractions."""
        return self.partitioner.deferred and self.tree.nodes[child].n_children == 0

    cdef Py_ssize_t push_branches(self, Py_ssize_t node, Py_ssize_t start) except -1 nogil:
        """Copy the partitioned cases to `start`, push a visit for each branch, and return their end."""
        cdef Py_ssize_t child, n
        cdef int b
        for b in range(self.partitioner.n_branches):
            n = self.partitioner.branches[b].n
            if n == 0:
                continue
            child = child_of(self.partitioner, &self.tree.nodes[node], self.tree.subsets, b)
            if not self.is_tallied(child):
                reserve_cases(self.stack, start + n)
                self.push(child, start, n, False)
                start = put_branch(self.stack, start, self.partitioner, b)
        return start

    cdef inline double estimate(
        self, LeafStats leaf, const ClassWeight* classes, int n_classes
    ) noexcept nogil:
        """A leaf's pessimistic error.

        With costs, its errors are cases of the other class, at that one's cost.
        """
        cdef const double* costs = self.params.costs
        cdef int n = <int> min(leaf.weight, TABULATED), e = <int> min(leaf.error, TABULATED)
        if not costs and n == leaf.weight and e == leaf.error and n < TABULATED:
            return self.estimates[n][e]
        if not costs:
            return leaf.error + added_errors(leaf.weight, leaf.error, self.confidence)
        cdef double cost = costs[1 - first_reaching(classes, n_classes, costs, label_cutoff(leaf))]
        return leaf.error + cost * added_errors(leaf.weight, leaf.error / cost, self.confidence)

    cdef int refresh(self, Py_ssize_t index) except -1 nogil:
        """Rewrite a node from the tally, with its error as a leaf. A label that ties for heaviest stays."""
        cdef Node* node = &self.tree.nodes[index]
        cdef int k, label = node.label
        cdef LeafStats leaf = self.tally.finish()
        cdef const ClassWeight* classes = self.tally.present
        self.tree.record(index, self.tally, leaf)
        node.error = self.estimate(leaf, classes, node.n_classes)
        if label != node.label:
            for k in range(node.n_classes):
                if classes[k].label == label:
                    if cost_weighted(classes[k], self.params.costs) >= label_cutoff(leaf):
                        node.label = label
        return 0

    cdef int decide(self, const Visit* at) except -1 nogil:
        """With its branches pruned, make the node a leaf, raise its largest branch, or keep its test."""
        cdef Node* node = &self.tree.nodes[at.node]
        cdef const Node* child
        cdef Py_ssize_t b, largest = -1
        cdef double as_test = 0, as_raised, largest_weight = 0
        cdef bint fractional = self.stack.spans[at.node].fractional
        for b in range(node.first_child, node.first_child + node.n_children):
            child = &self.tree.nodes[b]
            as_test += child.error
            if not at.as_grown:
                add_node(self.tally, self.tree, b, 1)
        if not at.as_grown:
            self.refresh(at.node)
        for b in range(node.first_child, node.first_child + node.n_children):
            child = &self.tree.nodes[b]
            if child.n_classes:
                fractional |= self.stack.spans[b].fractional
                if child.weight >= largest_weight - TIE * node.weight:  # the last wins a tie
                    largest = b
                    largest_weight = child.weight
        if largest < 0 or self.tree.nodes[largest].n_children == 0:
            as_raised = node.error
        else:
            as_raised = self.try_raising(at, largest, as_test + SLACK)
        cdef bint to_leaf = node.error <= as_raised + SLACK and node.error <= as_test + SLACK
        cdef bint to_raise = not to_leaf and as_raised <= as_test + SLACK
        if self.trace_callback is not None:
            with gil:
                self.report_decision(at.node, largest, as_test, as_raised, to_leaf, to_raise)
        if to_leaf:
            make_leaf(node)
        elif to_raise:
            node[0] = self.tree.nodes[largest]
            self.push(at.node, at.start, at.n, False)
        else:
            node.error = as_test
        self.stack.spans[at.node].fractional = fractional and node.n_children
        return 0

    cdef report_decision(self, Py_ssize_t node, largest, as_test, as_raised, to_leaf, to_raise):
        """Tell the trace callback of a decision, before it is carried out."""
        above = [self.visits[i].node for i in range(self.n_visits) if self.visits[i].top >= 0]
        if to_leaf:
            action = "leaf"
        elif to_raise:
            action = "raise"
        else:
            action = "keep"
        place = describe_decision(self, [*above, node], largest)
        self.trace_callback(*place, action, as_test, self.tree.nodes[node].error, as_raised)

    cdef double try_raising(self, const Visit* at, Py_ssize_t branch, double limit) except? -1 nogil:
        """The estimated error of a branch given all its parent's cases. Above `limit` it may be infinity."""
        cdef Span own = self.stack.spans[branch]
        cdef Py_ssize_t before = own.start - at.start
        cdef double error = GAVE_UP
        reserve_cases(self.stack, self.top + at.n)
        cdef Case* scratch = self.stack.cases + self.top
        cdef const Case* cases = self.stack.cases + at.start
        if self.shortcuts and not (own.fractional or self.stack.spans[at.node].fractional):
            # The branch's own cases would end where they are, so only the others' need be sent.
            memcpy(scratch, cases, before * sizeof(Case))
            memcpy(scratch + before, cases + before + own.n, (at.n - before - own.n) * sizeof(Case))
            error = self.estimate_subtree(branch, at.n - own.n, True, limit)
        if error == GAVE_UP:  # send all the cases; `scratch` and `cases` are void if the stack has moved
            memcpy(self.stack.cases + self.top, self.stack.cases + at.start, at.n * sizeof(Case))
            error = self.estimate_subtree(branch, at.n, False, limit)
        return error

    cdef double tallied_error(self, const Node* test) noexcept nogil:
        """The estimated error of those children of the last partition that are `is_tallied`."""
        cdef double error = 0
        cdef LeafStats leaf
        cdef int b
        for b in range(self.partitioner.n_branches):
            if self.partitioner.branches[b].n:
                if self.is_tallied(child_of(self.partitioner, test, self.tree.subsets, b)):
                    self.partitioner.tally_branch(b, self.tally)
                    leaf = self.tally.finish()
                    error += self.estimate(leaf, self.tally.present, self.tally.n_present)
        return error

    cdef double estimate_subtree(
        self, Py_ssize_t root, Py_ssize_t n, bint as_additions, double limit
    ) except? -1 nogil:
        """A subtree's estimated error for the n cases above the stack's top. The tree is not changed.

        It may return infinity once the error has passed `limit`. With `as_additions`, the cases join those
        recorded at the leaves. That fails, with GAVE_UP, if one must be split, since the new cases change
        every fraction.
        """
        cdef Py_ssize_t floor = self.n_visits
        cdef double error = self.tree.nodes[root].error if as_additions else 0
        cdef bint may_stop = self.shortcuts and not (as_additions and self.data.has_unknown)
        cdef const Node* node
        cdef LeafStats leaf
        cdef Visit at
        self.push(root, self.top, n, False)
        while self.n_visits > floor:
            self.n_visits -= 1
            at = self.visits[self.n_visits]
            node = &self.tree.nodes[at.node]
            if node.n_children:
                self.partitioner.partition(self.stack.cases + at.start, at.n, node, self.tree.subsets, False)
                if as_additions and self.partitioner.n_unknown:
                    self.n_visits = floor
                    return GAVE_UP
                if self.partitioner.deferred:
                    error += self.tallied_error(node)
                self.push_branches(at.node, at.start)
                continue
            self.tally.add_cases(self.stack.cases + at.start, at.n)
            if as_additions:
                add_node(self.tally, self.tree, at.node, 1)
                error -= node.error
            leaf = self.tally.finish()
            error += self.estimate(leaf, self.tally.present, self.tally.n_present)
            if may_stop and error > limit + SLACK:
                self.n_visits = floor
                return INFINITY
        return error
