from libc.stdint cimport uint64_t

from c45ens.tree.core._context cimport Component
from c45ens.tree.core._random cimport uniform
from c45ens.tree.split._node cimport Candidate


cdef class Pool(Component):  # at each node: `open`, `offer` whatever exceeds `cutoff`, then `draw`
    cdef Candidate* best  # in descending order of criterion
    cdef int n, room
    cdef double cutoff  # the criterion that a newcomer must exceed
    cdef uint64_t seed

    cdef int open(self, uint64_t seed) except -1 nogil
    cdef void offer(self, Candidate candidate) noexcept nogil
    cdef Candidate draw(self) noexcept nogil


cdef inline int drawn_rank(Pool pool, int n) noexcept nogil:
    """Which test an open pool will draw uniformly if it is offered n, counting from 1 for the best."""
    return pool.room if n >= pool.room else 1 + <int> (uniform(pool.seed, 1) * n)
