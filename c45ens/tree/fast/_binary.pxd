from c45ens.tree.core._context cimport Component
from c45ens.tree.split._fast_paths cimport AttributeScores
from c45ens.tree.split._histogram cimport Histogram
from c45ens.tree.split._node cimport NodeStats


cdef class BinaryAttributes(Component):
    cdef Histogram histogram
    cdef int* live  # the attributes whose cut is allowed at the node in hand
    cdef int* bins  # the first of each
    cdef double* sums

    cdef int score_all(self, const NodeStats* stats, const int* attributes, int n, AttributeScores scores) except -1 nogil
    # Private:
    cdef void add_sides(
        self, double* info, const double* row, double whole, int n, bint is_tabulated
    ) noexcept nogil
