from libc.stdint cimport int32_t, uint32_t

from c45ens.tree.core._common cimport Case
from c45ens.tree.core._context cimport Context, Component
from c45ens.tree.core._partitioner cimport Partitioner
from c45ens.tree.split._node cimport NodeStats

# A case's place among the node's cases, shifted left, over two flags. Four bytes keep tall tables in memory.
ctypedef int32_t Entry

cdef enum:
    NEW_VALUE = 1  # its value differs from that of the entry before
    UNKNOWN = 2  # such entries come last
    FLAG_BITS = 2
    FLAGS = 3
    MAX_ROWS = 1 << 29


cdef struct ListStack:  # one attribute's lists, laid out as the pending nodes' cases are
    Entry* entries
    Py_ssize_t origin  # where on the case stack `entries` begins


cdef struct Cursor:  # where a branch's list continues, or NULL if it needs none
    Entry* next
    Py_ssize_t value  # how many distinct values the parent had seen at its last entry


cdef class SortedLists(Component):  # the grower keeps them; raters read them through `list_at`
    cdef int* listed  # the attributes with lists at the node in hand; the ordered ones come first
    cdef int n_ordered, n_listed
    cdef ListStack* stacks
    cdef int n_stacks
    cdef Entry* scratch
    cdef int32_t* places
    cdef Cursor* cursors
    cdef int* growing  # the branches that need lists

    cdef int start(self, Context context) except -1
    cdef int begin_ordered(self, const Case* cases, Py_ssize_t n) except -1 nogil
    cdef int select(self, const NodeStats* stats, int n_slots, int parent_slots) except -1 nogil
    cdef int partition(
        self, Py_ssize_t start, Py_ssize_t n, Partitioner partitioner, const Py_ssize_t* targets, Py_ssize_t end
    ) except -1 nogil
    # Private:
    cdef int write_destinations(self, Partitioner partitioner, Py_ssize_t n, int side) except -1 nogil
    cdef int begin_binned(self, int attribute, const NodeStats* stats) except -1 nogil
    cdef Entry* room(self, int attribute, Py_ssize_t start, Py_ssize_t end) except NULL nogil


cdef inline const Entry* list_at(SortedLists lists, int attribute, Py_ssize_t start) noexcept nogil:
    return lists.stacks[attribute].entries + (start - lists.stacks[attribute].origin)


cdef inline Py_ssize_t case_of(Entry entry) noexcept nogil:
    return <uint32_t> entry >> FLAG_BITS
