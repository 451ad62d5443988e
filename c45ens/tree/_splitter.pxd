from libc.stdint cimport uint64_t

from c45ens.datasets._ranks cimport Ranks
from c45ens.tree._cuts cimport Cuts, Profile
from c45ens.tree._histogram cimport Histogram
from c45ens.tree._levels cimport Levels
from c45ens.tree._lists cimport SortedLists
from c45ens.tree._node cimport Rules, Site, Split
from c45ens.tree._pool cimport Pool
from c45ens.tree._subsets cimport Subsets
from c45ens.tree._workspace cimport Workspace


cdef class Splitter(Workspace):
    cdef Ranks ranks
    cdef Rules rules
    cdef Cuts cuts
    cdef Levels levels
    cdef Subsets subsets
    cdef Pool pool
    cdef const int* attributes  # those that may be tested, in ascending order
    cdef int n_attributes
    cdef Profile* profiles  # of the numeric ones
    cdef int n_numeric
    cdef Split* splits  # per attribute of the data, its best split at this node
    cdef double many_levels  # a nominal attribute with as many stays out of the mean gain
    cdef bint cuts_held  # every attribute's cuts are still in `cuts`

    cdef int start(
        self, Histogram histogram, SortedLists lists, Rules rules, const int* attributes, int n, double n_cases
    ) except -1
    cdef int choose(self, const Site* site, bint at_random, uint64_t seed, Split* chosen) except -1 nogil
    cdef int rate_nominal(self, const Site* site) except -1 nogil
    cdef int rate_numeric(self, int first, int end, Py_ssize_t most_held) except -1 nogil
    cdef double mean_gain(self) noexcept nogil
    cdef Split best(self, double least_gain) noexcept nogil
    cdef int fill_pool(self, double least_gain) except -1 nogil
    cdef void offer_cuts(self, const Profile* profile, double least_gain) noexcept nogil


cdef inline bint is_grouped(const Rules* rules, int n_levels) noexcept nogil:
    return rules.subsets and n_levels > 2
