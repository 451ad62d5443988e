"""Subtrees that are cut out of a tree, grown or pruned on another thread, and grafted back.

A task takes along all that its root would have had at home, down to the rounding in its histogram and the
order of its cases. So the tree is the same, bit for bit, wherever it is cut.
"""

cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memcpy

from c45ens.tree.core._cases cimport Builder, reserve_cases, reserve_spans
from c45ens.tree.core._common cimport Case, Node
from c45ens.tree.core._tree cimport add_class_weights
from c45ens.tree.core._workspace cimport reserve


cdef int copy_subtree(
    TreeBuffer source, CaseStack source_stack, Py_ssize_t root, TreeBuffer tree, CaseStack stack,
    Py_ssize_t target, Py_ssize_t shift,
) except -1 nogil:
    """Copy the subtree at `root` over the node `target`, appending its other nodes. Spans move by `shift`."""
    cdef Py_ssize_t b, first, index = target, following = tree.n_nodes
    cdef const int32_t* entry
    cdef Node node
    tree.nodes[target], stack.spans[target] = source.nodes[root], source_stack.spans[root]
    while index < tree.n_nodes:  # each node copied still points into the source, until its turn comes
        node = tree.nodes[index]
        stack.spans[index].start += shift
        node.first_class = add_class_weights(tree, source.class_weights + node.first_class, node.n_classes)
        if node.n_children:
            first = tree.add_leaves(node.n_children, 0)
            reserve_spans(stack, tree.n_nodes)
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
        index = following  # after `target` come the appended nodes, in order
        following = following + 1
    return 0


@cython.final
cdef class SubtreeTask(Workspace):
    def __cinit__(
        self, Builder home not None, Py_ssize_t node, Py_ssize_t start, Py_ssize_t n, bint in_place
    ):
        self.tree = TreeBuffer()
        self.stack = CaseStack()
        self.home_tree = home.tree
        self.home_stack = home.stack
        self.node = node
        self.start = start
        self.n = n
        self.in_place = in_place

    cdef int cut(self, Py_ssize_t root) except -1 nogil:
        self.root = root
        self.tree.add_leaves(root + 1, 0)
        reserve_spans(self.stack, root + 1)
        reserve_cases(self.stack, self.n)
        memcpy(self.stack.cases, self.home_stack.cases + self.start, self.n * sizeof(Case))
        return copy_subtree(
            self.home_tree, self.home_stack, self.node, self.tree, self.stack, root, -self.start
        )

    def graft(self, bint with_cases):
        """Put the subtree back, and its cases too if their order matters.

        No other thread may use its home.
        """
        if self.tree.n_nodes == 0:
            raise RuntimeError("the subtree was never cut")
        with nogil:
            reserve_spans(self.stack, self.tree.n_nodes)
            copy_subtree(
                self.tree, self.stack, self.root, self.home_tree, self.home_stack, self.node, self.start
            )
            if with_cases:
                memcpy(self.home_stack.cases + self.start, self.stack.cases, self.n * sizeof(Case))

    cdef int pack(
        self, Context context, Histogram histogram, SortedLists lists, const NodeStats* stats, resume
    ) except -1:
        self.resume = resume
        self.lists = SortedLists()
        self.lists.start(context)
        with nogil:
            self.lists.copy_node(lists, stats)
            reserve(self, &self.counts, stats.n_classes * histogram.n_bins() * sizeof(double))
            self.histogram_info = histogram.save(stats.classes, stats.n_classes, self.counts)
        return 0

    cdef void unpack(self, Histogram histogram, SortedLists lists) noexcept nogil:
        cdef const Node* root = &self.tree.nodes[self.root]
        histogram.restore(
            self.tree.class_weights + root.first_class, root.n_classes, self.counts, self.histogram_info
        )
        self.lists.swap_stacks(lists)

    cdef void finish_growing(self, SortedLists lists, bint in_place):
        self.lists.swap_stacks(lists)
        self.lists = None
        self.in_place = in_place


cdef class BaseParallelGrower:
    """What growers and pruners know of the threads.

    A subclass adds `grow`, `grow_later`, `prune_all` and `run_all`; see induction/parallel_grower.py.
    """

    def __init__(
        self, Context context not None, int jobs, min_cases_to_grow, min_cases_to_prune, min_cases_to_share
    ):
        self.context = context
        self.jobs = jobs
        self.min_cases_to_grow = min_cases_to_grow
        self.min_cases_to_prune = min_cases_to_prune
        self.min_cases_to_share = min_cases_to_share
        self.n_growing = 1

    cdef bint wants_task(self, Py_ssize_t n) noexcept nogil:
        return n >= self.min_cases_to_grow and self.n_waiting < self.jobs - 1

    cdef int jobs_per_grower(self) noexcept nogil:
        return self.jobs // self.n_growing

    cdef int hand_over(self, SubtreeTask task) except -1:
        self.n_waiting += 1
        self.n_growing += 1
        self.grow_later(task)
        return 0

    cdef void task_begun(self):
        self.n_waiting -= 1

    cdef void grower_finished(self):
        self.n_growing -= 1
