from c45ens.tree.core._context cimport Part
from c45ens.tree.split._fast_paths cimport Ratings
from c45ens.tree.split._histogram cimport Histogram
from c45ens.tree.split._node cimport Site


cdef class Pairs(Part):
    cdef Histogram histogram
    cdef int* live  # the attributes whose cut is allowed at the node in hand
    cdef int* bins  # the first of each
    cdef double* sums

    cdef int rate_all(self, const Site* site, const int* attributes, int n, Ratings ratings) except -1 nogil
    # Private:
    cdef void add_sides(
        self, double* info, const double* row, double whole, int n, bint is_tabulated
    ) noexcept nogil
