from c45ens.tree.core._cases cimport Builder, CaseStack
from c45ens.tree.core._context cimport Context
from c45ens.tree.core._tree cimport TreeBuffer
from c45ens.tree.core._workspace cimport Workspace
from c45ens.tree.split._histogram cimport Histogram, HistogramInfo
from c45ens.tree.split._lists cimport SortedLists
from c45ens.tree.split._node cimport NodeStats


cdef class SubtreeTask(Workspace):
    cdef TreeBuffer tree, home_tree
    cdef CaseStack stack, home_stack
    cdef Py_ssize_t root  # in its own tree, where its cases start at 0
    cdef Py_ssize_t node, start  # at home
    cdef readonly Py_ssize_t n
    cdef readonly bint in_place  # the order of its cases matters at home
    # Only for growing:
    cdef object pending
    cdef SortedLists lists
    cdef double* counts
    cdef HistogramInfo histogram_info

    cdef int cut(self, Py_ssize_t root) except -1 nogil
    cdef int pack(self, Histogram histogram, SortedLists lists, const NodeStats* stats) except -1 nogil
    cdef void unpack_counts(self, Histogram histogram) noexcept nogil
    cdef void trade_lists(self, SortedLists lists) noexcept nogil
    # Private:
    cdef void copy_counts(self, Histogram histogram, bint outward) noexcept nogil


cdef class BaseParallelGrower:
    cdef readonly Context context
    cdef readonly int jobs
    cdef readonly Py_ssize_t min_cases_to_grow, min_cases_to_prune  # cases in a task
    cdef readonly Py_ssize_t min_cases_to_share  # cases in a node that threads share by attribute
    # Growers read these without the GIL, as mere hints:
    cdef int n_waiting  # tasks that no thread has begun
    cdef int n_growing  # the root and the tasks, until they are grown

    cdef SubtreeTask task_for(self, Builder home, Py_ssize_t node, Py_ssize_t start, Py_ssize_t n)
