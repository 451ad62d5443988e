from c45ens.tree.core._cases cimport Builder, CaseStack
from c45ens.tree.core._context cimport Context
from c45ens.tree.core._tree cimport Draft
from c45ens.tree.core._workspace cimport Workspace
from c45ens.tree.split._histogram cimport Histogram, Sheet
from c45ens.tree.split._lists cimport SortedLists
from c45ens.tree.split._node cimport Site


cdef class Piece(Workspace):
    cdef Draft draft, home_draft
    cdef CaseStack stack, home_stack
    cdef Py_ssize_t root  # in its own draft, where its cases start at 0
    cdef Py_ssize_t node, start  # at home
    cdef readonly Py_ssize_t n
    cdef readonly bint in_place  # the order of its cases matters at home
    # Only for growing:
    cdef object pending
    cdef SortedLists lists
    cdef double* counts
    cdef Sheet sheet

    cdef int cut(self, Py_ssize_t root) except -1 nogil
    cdef int pack(self, Histogram histogram, SortedLists lists, const Site* site) except -1 nogil
    cdef void unpack_counts(self, Histogram histogram) noexcept nogil
    cdef void trade_lists(self, SortedLists lists) noexcept nogil
    # Private:
    cdef void copy_counts(self, Histogram histogram, bint outward) noexcept nogil


cdef class Sharing:
    cdef readonly Context context
    cdef readonly int jobs
    cdef readonly Py_ssize_t fewest_grown, fewest_pruned  # cases in a piece
    cdef readonly Py_ssize_t fewest_striped  # cases in a node that threads share by attribute
    # Growers read these without the GIL, as mere hints:
    cdef int n_waiting  # pieces that no thread has begun
    cdef int n_growing  # the root and the pieces, until they are grown

    cdef Piece piece_of(self, Builder home, Py_ssize_t node, Py_ssize_t start, Py_ssize_t n)
