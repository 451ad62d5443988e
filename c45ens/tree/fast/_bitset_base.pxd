# What the grower knows of _bitset.pyx, which is compiled once per instruction set.

from libc.stdint cimport uint64_t

from c45ens.tree.core._context cimport Component
from c45ens.tree.split._node cimport NodeStats, Split


cdef class BaseBitsetSubtree(Component):
    cdef double max_weight  # of a subtree that it takes; 0 if it is off, or does not suit this tree

    # Take over the subtree of a node that weighs at most `max_weight`, or return False if its cases do not
    # suit. `error` is the node's as a leaf. The attributes beyond `parent_slots` must have lists for the
    # node.
    cdef int enter(self, const NodeStats* stats, double error, int parent_slots) except -1 nogil
    # As `Splitter.choose`, for the nodes of the subtree last entered. They must come depth first.
    cdef int choose(self, const NodeStats* stats, bint at_random, uint64_t seed, Split* split) except -1 nogil
