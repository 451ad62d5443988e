from libc.stdint cimport uint64_t

from c45ens.tree._node cimport Split
from c45ens.tree._workspace cimport Workspace


cdef struct Candidate:
    double score
    Split split


cdef class Pool(Workspace):
    cdef int size  # 0: no randomization
    cdef bint filtered, by_gain
    cdef Candidate* best  # in descending order of score
    cdef int n, room
    cdef double bar  # the score that a newcomer must exceed
    cdef uint64_t seed

    cdef int open(self, uint64_t seed) except -1 nogil
    cdef void offer(self, Split split, double score) noexcept nogil
    cdef Split draw(self) noexcept nogil


cdef inline uint64_t scramble(uint64_t seed, uint64_t step) noexcept nogil:
    """Output number `step` of the SplitMix64 generator."""
    seed += (step + 1) * <uint64_t> 0x9E3779B97F4A7C15ULL
    seed = (seed ^ (seed >> 30)) * <uint64_t> 0xBF58476D1CE4E5B9ULL
    seed = (seed ^ (seed >> 27)) * <uint64_t> 0x94D049BB133111EBULL
    return seed ^ (seed >> 31)
