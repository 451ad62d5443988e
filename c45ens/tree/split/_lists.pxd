# Sorted lists: a node's cases in order of each listed attribute's value.
#
# They are the presorted attribute lists of SPRINT (Shafer, Agrawal and Mehta, 1996). A stable partition of a
# node's list gives its children's, so nothing is sorted twice. An attribute's lists lie on a stack, at the
# same positions as the nodes' cases do on theirs.

from libc.stdint cimport int32_t, uint32_t

from c45ens.tree.core._common cimport Case
from c45ens.tree.core._context cimport Component, Context
from c45ens.tree.core._partitioner cimport Partitioner
from c45ens.tree.core._workspace cimport Workspace
from c45ens.tree.split._node cimport NodeStats

# A case's position among the node's cases, shifted left, over two flags. It holds no value, since four bytes
# per entry are what keeps a tall table's lists in memory.
ctypedef int32_t Entry

cdef enum:
    NEW_VALUE = 1  # its value differs from that of the entry before, or it is the first
    UNKNOWN = 2  # such entries come last
    FLAG_BITS = 2
    FLAGS = 3  # the mask of both
    MAX_ROWS = 1 << 29  # so that a position fits in an entry, and leaves the sign bit free


cdef struct ListStack:  # one attribute's lists
    Entry* entries
    Py_ssize_t origin  # the position on the case stack that `entries[0]` stands for


cdef struct Cursor:  # where a branch's list continues
    Entry* next  # NULL if the branch needs no list
    Py_ssize_t value  # how many distinct values the parent's list had shown at the branch's last entry


cdef struct ListLayout:  # where the lists of the top node and of its branches lie
    Py_ssize_t start, n  # the node's cases
    const Py_ssize_t* targets  # per branch, where its cases start, or -1 if it needs no list
    Py_ssize_t end  # of the branches that need lists; the first of them starts at `start`


cdef class ListScratch(Workspace):
    # The working memory of `SortedLists`. Threads that each have one may work on different attributes at
    # once.
    cdef Entry* entries
    cdef int32_t* positions
    cdef Cursor* cursors  # per branch
    cdef int* growing  # the branches that need lists


cdef class SortedLists(Component):
    # The grower keeps them up, and the scorers read them through `list_at`.
    cdef int* listed  # the attributes that have lists at the current node; the ordered ones come first
    cdef int n_ordered, n_listed
    cdef ListStack* stacks  # per attribute of the data
    cdef int n_stacks
    cdef ListScratch scratch  # for the owner's thread

    cdef int start(self, Context context) except -1
    # Make the root's lists of the ordered attributes `listed[first:end]`, from the root's n cases.
    cdef int begin_ordered(
        self, const Case* cases, Py_ssize_t n, int first, int end, ListScratch scratch
    ) except -1 nogil
    # Make this the current node, at which the attributes beyond the first `n_slots` are listed. Those beyond
    # `parent_slots` have their lists already, and the others get theirs now.
    cdef int set_node(self, const NodeStats* stats, int n_slots, int parent_slots) except -1 nogil
    # Replace the current node's lists of `listed[first:end]` by its branches'. `partitioner` must have just
    # partitioned that node's cases, with routes.
    cdef int partition(
        self, Partitioner partitioner, ListLayout layout, int first, int end, ListScratch scratch
    ) except -1 nogil

    # These move a node's lists to another thread.
    # Become a copy of the lists of `source`'s current node, which then starts at 0. This object must be new.
    cdef int copy_node(self, SortedLists source, const NodeStats* stats) except -1 nogil
    # Exchange the stacks of this object's listed attributes with `other`'s. A second call undoes it.
    cdef void swap_stacks(self, SortedLists other) noexcept nogil

    # Private:
    # Make the current node's list of an attribute that was counted until this node, by sorting its bins.
    cdef int begin_binned(self, int attribute, const NodeStats* stats) except -1 nogil
    # An attribute's entries at `start`, with room up to `end` and for what branch-free loops write beyond.
    cdef Entry* room(self, int attribute, Py_ssize_t start, Py_ssize_t end) except NULL nogil


cdef inline const Entry* list_at(SortedLists lists, int attribute, Py_ssize_t start) noexcept nogil:
    """A listed attribute's list at the current node, whose cases start at `start`."""
    return lists.stacks[attribute].entries + (start - lists.stacks[attribute].origin)


cdef inline Py_ssize_t case_of(Entry entry) noexcept nogil:
    """The position of an entry's case among the node's cases."""
    return <uint32_t> entry >> FLAG_BITS
