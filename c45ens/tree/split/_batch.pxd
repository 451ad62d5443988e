from libc.stdint cimport int32_t

from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._context cimport Part
from c45ens.tree.split._histogram cimport Histogram
from c45ens.tree.split._lists cimport Entry, SortedLists
from c45ens.tree.split._node cimport Site

cdef enum Source:
    COUNTED
    LISTED  # with few classes: `left` is filled, as for COUNTED
    SUMMED  # listed, with many classes: `info` and `weight` are filled at once


cdef class Batch(Part):  # `visit` a node, `open`, then `add` attributes for as long as it `takes` them
    cdef Histogram histogram
    cdef SortedLists lists
    cdef Site site
    cdef Source source
    cdef bint alone  # its one attribute has unknown values, and so totals of its own
    cdef Py_ssize_t origin, end  # of its values in the three arrays below
    cdef int32_t* codes
    cdef double* info
    cdef double* weight
    cdef double* left  # per class and value from `origin` on, the weight up to that value
    cdef Py_ssize_t stride
    cdef double* totals
    cdef double* by_class  # per case, its weight in its class's place and 0 in the others
    cdef bint has_by_class
    cdef double* per_class

    cdef int visit(self, const Site* site) except -1 nogil
    cdef int open(self, int attribute, Py_ssize_t origin) except -1 nogil
    cdef bint takes(self, int attribute) noexcept nogil
    cdef Py_ssize_t add(self, int attribute) except -1 nogil
    cdef double value_of(self, int attribute, int32_t code) noexcept nogil
    # Private:
    cdef Source source_of(self, int attribute) noexcept nogil
    cdef bint has_unknown(self, int attribute) noexcept nogil
    cdef Py_ssize_t add_counted(self, const Ranked* column) noexcept nogil
    cdef Py_ssize_t add_listed(self, const Entry* entries, Py_ssize_t n) noexcept nogil
    cdef Py_ssize_t add_summed(self, const Entry* entries, Py_ssize_t n) except -1 nogil
    cdef int spread_by_class(self) except -1 nogil
