from libc.stdint cimport uint64_t

from c45ens.tree.split._node cimport Split
from c45ens.tree.core._workspace cimport Workspace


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
