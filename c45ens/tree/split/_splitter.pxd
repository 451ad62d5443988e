from libc.stdint cimport uint64_t

from c45ens.tree.core._context cimport Context, Component
from c45ens.tree.fast._binary cimport BinaryAttributes
from c45ens.tree.split._cuts cimport NumericScorer
from c45ens.tree.split._fast_paths cimport BaseScreen, BaseBitsetSubtree
from c45ens.tree.split._levels cimport NominalScorer
from c45ens.tree.split._node cimport Candidate, NodeStats, Split
from c45ens.tree.split._pool cimport Pool
from c45ens.tree.split._subsets cimport SubsetSearch


cdef class Splitter(Component):  # reads the histogram and the lists, which must be at the stats to `choose` for
    cdef NumericScorer cuts
    cdef NominalScorer levels
    cdef SubsetSearch subsets
    cdef Pool pool
    cdef BinaryAttributes binary
    cdef BaseBitsetSubtree bitset
    cdef BaseScreen screen
    cdef bint screening
    cdef double bitset_weight  # the most that `bitset` takes; 0 under params that it does not know
    cdef int* nominal  # those that may be tested
    cdef int* many_valued  # those left out of the mean gain
    cdef int n_nominal, n_many_valued
    # Per attribute of the data, its best test at this node:
    cdef double* gains  # NO_TEST if it is unusable
    cdef double* split_infos
    cdef double* criteria
    cdef Candidate* tests

    cdef int start(self, Context context) except -1
    cdef int choose(self, const NodeStats* stats, bint at_random, uint64_t seed, Split* split) except -1 nogil
    cdef int choose_by_bitset(self, const NodeStats* stats, bint at_random, uint64_t seed, Split* split) except -1 nogil
    # Private:
    cdef int choose_test(self, const NodeStats* stats, bint at_random, Candidate* test) except -1 nogil
    cdef int count_binary(self) noexcept nogil
    cdef double min_gain(self, bint at_random) noexcept nogil
    cdef int score_nominal(self, const NodeStats* stats) except -1 nogil
    cdef double mean_gain(self) noexcept nogil
    cdef Candidate best(self) noexcept nogil
    cdef int fill_pool(self, double min_gain, bint with_binary) except -1 nogil
