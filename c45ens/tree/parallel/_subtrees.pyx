"""A task is a subtree that is cut out, grown or pruned on another thread, and grafted back.

It takes along all that its root would have had at home, down to the rounding in its counts and the order of
its cases. So the tree is the same, bit for bit, wherever it is cut. tree/parallel.py runs the threads.
"""

cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memcpy

from c45ens.tree.core._cases cimport Span
from c45ens.tree.core._common cimport Case, ClassWeight, Node
from c45ens.tree.core._workspace cimport reserve
from c45ens.tree.split._lists cimport Entry, ListStack, list_at


cdef int copy_subtree(
    TreeBuffer source, CaseStack source_stack, Py_ssize_t root, TreeBuffer tree, CaseStack stack, Py_ssize_t target,
    Py_ssize_t shift,
) except -1 nogil:
    """Write the root over `target`, and append the rest. Their spans move by `shift`."""
    cdef Py_ssize_t b, first, n_weights, index = target, following = tree.n_nodes
    cdef const int32_t* entry
    cdef Node node
    tree.nodes[target], stack.spans[target] = source.nodes[root], source_stack.spans[root]
    while index < tree.n_nodes:  # each node copied still points into the source, until its turn comes
        node, n_weights = tree.nodes[index], tree.n_class_weights
        stack.spans[index].start += shift
        tree.n_class_weights += node.n_classes
        if tree.n_class_weights != <int32_t> tree.n_class_weights:
            raise MemoryError
        reserve(tree, &tree.class_weights, tree.n_class_weights * sizeof(ClassWeight))
        for b in range(node.n_classes):
            tree.class_weights[n_weights + b] = source.class_weights[node.first_class + b]
        node.first_class = n_weights
        if node.n_children:
            first = tree.add_leaves(node.n_children, 0)
            reserve(stack, &stack.spans, tree.n_nodes * sizeof(Span))
            for b in range(node.n_children):
                tree.nodes[first + b] = source.nodes[node.first_child + b]
                stack.spans[first + b] = source_stack.spans[node.first_child + b]
            node.first_child = first
            if node.subset >= 0:
                entry = source.subsets + node.subset
                node.subset = tree.add_entry(
                    entry[0], entry + 1, node.n_children - 1 if entry[0] < 0 else entry[0]
                )
        tree.nodes[index] = node
        index, following = following, following + 1
    return 0


@cython.final
cdef class SubtreeTask(Workspace):
    cdef int cut(self, Py_ssize_t root) except -1 nogil:
        """Copy the subtree and its cases from home, which is only read."""
        self.root = root
        self.tree.add_leaves(root + 1, 0)
        reserve(self.stack, &self.stack.spans, (root + 1) * sizeof(Span))
        reserve(self.stack, &self.stack.cases, self.n * sizeof(Case))
        memcpy(self.stack.cases, self.home_stack.cases + self.start, self.n * sizeof(Case))
        return copy_subtree(
            self.home_tree, self.home_stack, self.node, self.tree, self.stack, root, -self.start
        )

    def graft(self, bint with_cases):
        """Put the subtree back. No other thread may be using its home."""
        if self.tree.n_nodes == 0:
            raise RuntimeError("the task was never cut")
        with nogil:
            reserve(self.stack, &self.stack.spans, self.tree.n_nodes * sizeof(Span))
            copy_subtree(
                self.tree, self.stack, self.root, self.home_tree, self.home_stack, self.node, self.start
            )
            if with_cases:
                memcpy(self.home_stack.cases + self.start, self.stack.cases, self.n * sizeof(Case))

    cdef int pack(self, Histogram histogram, SortedLists lists, const NodeStats* stats) except -1 nogil:
        """Copy the counts and lists of the node in hand."""
        cdef int j, a
        for j in range(lists.n_listed):
            a = self.lists.listed[j] = lists.listed[j]
            memcpy(self.lists.room(a, 0, stats.n), list_at(lists, a, stats.start), stats.n * sizeof(Entry))
        self.lists.n_listed, self.histogram_info = lists.n_listed, histogram.infos[histogram.index]
        cdef size_t n_bins = histogram.data.first_bins[histogram.n_slots]
        reserve(self, &self.counts, stats.n_classes * n_bins * sizeof(double))
        self.copy_counts(histogram, False)
        return 0

    cdef void unpack_counts(self, Histogram histogram) noexcept nogil:
        """Into the histogram_info that the histogram is turned to."""
        histogram.infos[histogram.index] = self.histogram_info
        self.copy_counts(histogram, True)

    cdef void copy_counts(self, Histogram histogram, bint outward) noexcept nogil:
        cdef const Node* root = &self.tree.nodes[self.root]
        cdef Py_ssize_t k, n_bins = histogram.data.first_bins[histogram.n_slots]
        cdef double* own
        cdef double* row
        for k in range(root.n_classes):
            own = self.counts + k * n_bins
            row = histogram.counts + self.tree.class_weights[root.first_class + k].label * histogram.stride
            memcpy(row if outward else own, own if outward else row, n_bins * sizeof(double))

    cdef void trade_lists(self, SortedLists lists) noexcept nogil:
        """Lend the lists to a grower, or take them back."""
        cdef ListStack other
        cdef int j, a
        for j in range(self.lists.n_listed):
            a = self.lists.listed[j]
            other = lists.stacks[a]
            lists.stacks[a] = self.lists.stacks[a]
            self.lists.stacks[a] = other


cdef class BaseParallelGrower:
    """What growers and pruners know of their parallel. A subclass adds `grow_later`, `prune_all`, `run_all`."""

    def __init__(self, Context context not None, int jobs, min_cases_to_grow, min_cases_to_prune, min_cases_to_share):
        self.context, self.jobs, self.n_growing = context, jobs, 1
        self.min_cases_to_grow, self.min_cases_to_prune = min_cases_to_grow, min_cases_to_prune
        self.min_cases_to_share = min_cases_to_share

    cdef SubtreeTask task_for(self, Builder home, Py_ssize_t node, Py_ssize_t start, Py_ssize_t n):
        cdef SubtreeTask task = SubtreeTask()
        task.tree, task.stack = TreeBuffer(), CaseStack()
        task.home_tree, task.home_stack = home.tree, home.stack
        task.node, task.start, task.n = node, start, n
        return task
