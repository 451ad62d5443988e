# Subtrees that are cut out of a tree, grown or pruned on another thread, and grafted back.

from c45ens.tree.core._cases cimport CaseStack
from c45ens.tree.core._context cimport Context
from c45ens.tree.core._tree cimport TreeBuffer
from c45ens.tree.core._workspace cimport Workspace
from c45ens.tree.split._histogram cimport Histogram, HistogramInfo
from c45ens.tree.split._lists cimport SortedLists
from c45ens.tree.split._node cimport NodeStats


cdef class SubtreeTask(Workspace):
    # *Home* is the tree and stack that the subtree belongs to.
    cdef TreeBuffer tree, home_tree
    cdef CaseStack stack, home_stack
    cdef Py_ssize_t root  # in its own tree; its cases start at 0 on its own stack
    cdef Py_ssize_t node, start  # the same at home
    cdef readonly Py_ssize_t n  # cases
    cdef readonly bint in_place  # each node's cases lie at its span, so their order matters at home

    # Only for growing:
    cdef object resume  # what a grower needs to go on
    cdef SortedLists lists
    cdef double* counts
    cdef HistogramInfo histogram_info

    # Copy the subtree and its cases from home, which is only read. The copy's root gets the index `root`.
    cdef int cut(self, Py_ssize_t root) except -1 nogil
    # After `cut`, copy the root's histogram and lists, which must be the current ones. Keep `resume` too.
    cdef int pack(
        self, Context context, Histogram histogram, SortedLists lists, const NodeStats* stats, resume
    ) except -1
    # Give a grower what was packed: into its current histogram, and as a loan to its lists.
    cdef void unpack(self, Histogram histogram, SortedLists lists) noexcept nogil
    # Take the lists back and free them, once the subtree is grown. `in_place` is as the grower left it.
    cdef void finish_growing(self, SortedLists lists, bint in_place)


cdef class BaseParallelGrower:
    cdef readonly Context context
    cdef readonly int jobs
    # The fewest cases for which it pays to hand over a subtree, or to share a node by attribute.
    cdef readonly Py_ssize_t min_cases_to_grow, min_cases_to_prune, min_cases_to_share
    # These change only under the GIL. Growers read them without it, as mere hints.
    cdef int n_waiting  # tasks that no thread has begun
    cdef int n_growing  # the root and the tasks, until they are grown

    # Whether a grower should hand over a node of n cases now.
    cdef bint wants_task(self, Py_ssize_t n) noexcept nogil
    # How many threads one grower may count on.
    cdef int jobs_per_grower(self) noexcept nogil
    # Have another thread grow a packed task.
    cdef int hand_over(self, SubtreeTask task) except -1
    # A grower reports that it has begun a task, or has finished a task or the root.
    cdef void task_begun(self)
    cdef void grower_finished(self)
