# Randomization (Dietterich, 2000): a node's test is drawn from the pool of its best few candidates.
#
# A uniform draw of the rank is made first, since to find the k-th best test only k need be kept. If fewer
# than k are then offered, a second draw picks among those, which leaves the whole draw uniform.

from libc.stdint cimport uint64_t

from c45ens.tree.core._context cimport Component
from c45ens.tree.core._random cimport uniform
from c45ens.tree.split._node cimport Candidate


cdef class Pool(Component):
    cdef Candidate* best  # in descending order of criterion
    cdef int n
    cdef int n_wanted  # how many are kept: the rank drawn, or the pool's size in a draw by gain
    cdef double cutoff  # the criterion value that a further candidate must exceed
    cdef uint64_t seed

    # Empty the pool for a node that has this seed.
    cdef int open(self, uint64_t seed) except -1 nogil
    # Take in a candidate whose criterion exceeds `cutoff`. On a tie, the one offered first ranks higher.
    cdef void offer(self, Candidate candidate) noexcept nogil
    # The drawn test, or `no_candidate()` if none was offered.
    cdef Candidate draw(self) noexcept nogil
    # Have `draw` return the candidate of this rank among those offered. It is for a caller that has found the
    # `drawn_rank`, and offers only the candidates near it. The pool must be open, empty and uniform.
    cdef void fix_rank(self, int rank) noexcept nogil


cdef inline int drawn_rank(Pool pool, int n) noexcept nogil:
    """The rank, from 1 for the best, that an open, uniform pool would draw if it were offered n tests."""
    return pool.n_wanted if n >= pool.n_wanted else 1 + <int> (uniform(pool.seed, 1) * n)
