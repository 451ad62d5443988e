from libc.stdint cimport int32_t

from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._context cimport Component
from c45ens.tree.split._histogram cimport Histogram
from c45ens.tree.split._lists cimport Entry, SortedLists
from c45ens.tree.split._node cimport NodeStats

cdef enum Source:
    FROM_HISTOGRAM
    FROM_LIST  # with few classes: `left` is filled, as for FROM_HISTOGRAM
    INCREMENTAL  # listed, with many classes: `info` and `weight` are filled at once


cdef class Batch(Component):  # `set_node` a node, `open`, then `add` attributes for as long as it `accepts` them
    cdef Histogram histogram
    cdef SortedLists lists
    cdef NodeStats stats
    cdef Source source
    cdef bint holds_unknown  # its one attribute has unknown values, and so totals of its own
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

    cdef int set_node(self, const NodeStats* stats) except -1 nogil
    cdef int open(self, int attribute, Py_ssize_t origin) except -1 nogil
    cdef bint accepts(self, int attribute) noexcept nogil
    cdef Py_ssize_t add(self, int attribute) except -1 nogil
    cdef double value_of(self, int attribute, int32_t code) noexcept nogil
    # Private:
    cdef Source source_of(self, int attribute) noexcept nogil
    cdef bint has_unknown(self, int attribute) noexcept nogil
    cdef Py_ssize_t add_from_histogram(self, const Ranked* column) noexcept nogil
    cdef Py_ssize_t add_from_list(self, const Entry* entries, Py_ssize_t n) noexcept nogil
    cdef Py_ssize_t add_incrementally(self, const Entry* entries, Py_ssize_t n) except -1 nogil
    cdef int spread_by_class(self) except -1 nogil
