# The class weights on the left of each cut, for several numeric attributes laid end to end. A small node has
# few cuts per attribute, and a batch gives the kernels arrays that are long enough for their vectors.

from libc.stdint cimport int32_t

from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._context cimport Component
from c45ens.tree.split._histogram cimport Histogram
from c45ens.tree.split._lists cimport Entry, SortedLists
from c45ens.tree.split._node cimport NodeStats

cdef enum Source:  # all the attributes of a batch have the same
    FROM_HISTOGRAM  # `left` is filled, and the caller has the kernel `sum_classes` fill `info` and `weight`
    FROM_LIST  # the same, from a sorted list, where there are few classes
    INCREMENTAL  # from a sorted list, where there are many: `info` and `weight` are filled directly


cdef class Batch(Component):
    cdef Histogram histogram
    cdef SortedLists lists
    cdef NodeStats stats
    cdef Source source
    cdef bint holds_unknown  # it has one attribute, which has unknown values and so totals of its own

    # These three have an item per value, from `origin` to `end`. The owner of the batch works on `info` and
    # `weight` in place.
    cdef Py_ssize_t origin, end
    cdef int32_t* codes
    cdef double* info  # the sum of xlogx over the classes on both sides of the cut after the value
    cdef double* weight  # on the left of that cut
    cdef double* left  # classes x values, from `origin` on: the same weight by class
    cdef Py_ssize_t stride  # between the classes of `left`
    cdef double* totals  # per class present, the known weight

    cdef double* by_class  # cases x classes: each case's weight under its class, and 0 under the others
    cdef bint has_by_class  # it is filled for this node
    cdef double* per_class  # scratch for `add_incrementally`

    # Make this the current node. The histogram and the lists must be at it.
    cdef int set_node(self, const NodeStats* stats) except -1 nogil
    # Start an empty batch at `origin`, of the kind that suits the attribute. Items before `origin` are kept.
    cdef int open(self, int attribute, Py_ssize_t origin) except -1 nogil
    # Whether a further attribute can join the open batch.
    cdef bint accepts(self, int attribute) noexcept nogil
    # Append the known values of the attribute that opened the batch, or one that it accepts. Return how many,
    # or append none and return 0 if there are fewer than two.
    cdef Py_ssize_t add(self, int attribute) except -1 nogil
    # The value that a code names at the current node.
    cdef double value_of(self, int attribute, int32_t code) noexcept nogil

    # Private:
    # Where the attribute's class weights come from at this node.
    cdef Source source_of(self, int attribute) noexcept nogil
    # Whether the attribute is unknown in some case of this node.
    cdef bint has_unknown(self, int attribute) noexcept nogil
    # These do `add` for each source, but leave `end` alone. A list has n known entries.
    cdef Py_ssize_t add_from_histogram(self, const Ranked* column) noexcept nogil
    cdef Py_ssize_t add_from_list(self, const Entry* entries, Py_ssize_t n) noexcept nogil
    cdef Py_ssize_t add_incrementally(self, const Entry* entries, Py_ssize_t n) except -1 nogil
    # Fill `by_class`, so that summing along a list need not look at labels.
    cdef int spread_by_class(self) except -1 nogil
