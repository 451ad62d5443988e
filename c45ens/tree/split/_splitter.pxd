from libc.stdint cimport uint64_t

from c45ens.datasets._ranks cimport Ranks
from c45ens.tree.split._cuts cimport Cuts
from c45ens.tree.split._histogram cimport Histogram
from c45ens.tree.split._levels cimport Levels
from c45ens.tree.split._lists cimport SortedLists
from c45ens.tree.split._node cimport Rules, Site, Split
from c45ens.tree.split._pool cimport Pool
from c45ens.tree.split._subsets cimport Subsets
from c45ens.tree.split._vectors cimport Kernels
from c45ens.tree.core._workspace cimport Workspace


cdef class Splitter(Workspace):
    cdef Ranks ranks
    cdef Rules rules
    cdef const Kernels* kernels
    cdef Cuts cuts
    cdef Levels levels
    cdef Subsets subsets
    cdef Pool pool
    # The attributes that may be tested. The numeric ones come in the order in which they stop being counted.
    cdef int* nominal
    cdef int* numeric
    cdef int* many_valued
    cdef int n_nominal, n_numeric, n_many_valued
    # Per attribute of the data, its best split at this node:
    cdef double* gains  # NOT_A_CUT if it is unusable
    cdef double* split_infos
    cdef double* scores
    cdef Split* splits
    cdef bint cuts_held  # every attribute's cuts are still in the batch's arrays

    cdef int start(
        self, Histogram histogram, SortedLists lists, Rules rules, const char* allowed, double n_cases
    ) except -1
    cdef void list_attributes(self, const char* allowed, double n_cases) noexcept
    cdef int choose(self, const Site* site, bint at_random, uint64_t seed, Split* chosen) except -1 nogil
    cdef int rate_nominal(self, const Site* site) except -1 nogil
    cdef int rate_numeric(self, const Site* site, bint at_random) except -1 nogil
    cdef double mean_gain(self) noexcept nogil
    cdef Split best(self) noexcept nogil
    cdef int fill_pool(self, double least_gain) except -1 nogil
    cdef int offer_cuts(self, int attribute, double least_gain) except -1 nogil


cdef inline bint is_grouped(const Rules* rules, int n_levels) noexcept nogil:
    return rules.subsets and n_levels > 2
