"""The base class that _bitset_base.pxd describes. As it stands, it declines every subtree."""


cdef class BaseBitsetSubtree(Component):
    cdef int enter(self, const NodeStats* stats, double error, int parent_slots) except -1 nogil:
        return False

    cdef int choose(
        self, const NodeStats* stats, bint at_random, uint64_t seed, Split* split
    ) except -1 nogil:
        raise NotImplementedError
