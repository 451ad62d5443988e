from libc.stdint cimport uint64_t

from c45ens.tree.core._context cimport Context, Part
from c45ens.tree.fast._binary cimport Pairs
from c45ens.tree.split._cuts cimport Cuts
from c45ens.tree.split._fast_paths cimport Screen, Tiny
from c45ens.tree.split._levels cimport Levels
from c45ens.tree.split._node cimport Candidate, Site, Split
from c45ens.tree.split._pool cimport Pool
from c45ens.tree.split._subsets cimport Subsets


cdef class Splitter(Part):  # reads the histogram and the lists, which must be at the site to `choose` for
    cdef Cuts cuts
    cdef Levels levels
    cdef Subsets subsets
    cdef Pool pool
    cdef Pairs pairs
    cdef Tiny tiny
    cdef Screen screen
    cdef bint screening
    cdef double tiny_weight  # the most that `tiny` takes; 0 under rules that it does not know
    cdef int* nominal  # those that may be tested
    cdef int* many_valued  # those left out of the mean gain
    cdef int n_nominal, n_many_valued
    # Per attribute of the data, its best test at this node:
    cdef double* gains  # NOT_A_CUT if it is unusable
    cdef double* split_infos
    cdef double* scores
    cdef Candidate* tests

    cdef int start(self, Context context) except -1
    cdef int choose(self, const Site* site, bint at_random, uint64_t seed, Split* split) except -1 nogil
    cdef int choose_tiny(self, const Site* site, bint at_random, uint64_t seed, Split* split) except -1 nogil
    # Private:
    cdef int choose_test(self, const Site* site, bint at_random, Candidate* test) except -1 nogil
    cdef int count_pairs(self) noexcept nogil
    cdef double least_gain(self, bint at_random) noexcept nogil
    cdef int rate_nominal(self, const Site* site) except -1 nogil
    cdef double mean_gain(self) noexcept nogil
    cdef Candidate best(self) noexcept nogil
    cdef int fill_pool(self, double least_gain, bint with_pairs) except -1 nogil
