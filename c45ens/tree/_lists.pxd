from libc.stdint cimport int32_t

from c45ens.datasets._ranks cimport Ranks
from c45ens.tree._common cimport Case
from c45ens.tree._division cimport Division
from c45ens.tree._workspace cimport Workspace

cdef enum:
    UNKNOWN = 0x7FFFFFFF  # the code of an unknown value; it sorts last


cdef struct Entry:
    int32_t code
    int32_t case  # its place among the node's cases


cdef struct Stack:  # one attribute's lists, laid out as the pending nodes' cases are
    Entry* entries
    Py_ssize_t origin  # where on the case stack `entries` begins


cdef class SortedLists(Workspace):
    cdef Ranks ranks
    cdef Stack* stacks
    cdef int n_stacks
    cdef Entry* spare
    cdef int32_t* places
    cdef Entry** cursors

    cdef int start(self, Ranks ranks) except -1
    cdef int begin_ordered(self, const int* attributes, int count, const Case* cases, Py_ssize_t n) except -1 nogil
    cdef int begin_binned(self, int attribute, const Case* cases, Py_ssize_t start, Py_ssize_t n) except -1 nogil
    cdef int divide(
        self, const int* attributes, int count, Py_ssize_t start, Py_ssize_t n,
        Division division, const Py_ssize_t* targets, Py_ssize_t end,
    ) except -1 nogil
    cdef Entry* room(self, int attribute, Py_ssize_t start, Py_ssize_t end) except NULL nogil


cdef inline const Entry* list_at(SortedLists lists, int attribute, Py_ssize_t start) noexcept nogil:
    return lists.stacks[attribute].entries + (start - lists.stacks[attribute].origin)
