# Scoring a nominal attribute's test that has one branch per level.

from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._context cimport Component
from c45ens.tree.split._histogram cimport Histogram
from c45ens.tree.split._lists cimport Entry, SortedLists
from c45ens.tree.split._node cimport NodeStats, SplitScore


cdef struct BranchSums:  # over a test's branches
    double known  # K
    double branch_info  # xlogx(K_b)
    double class_info  # xlogx of each class's weight in each branch
    double known_class_info  # xlogx of each class's known weight; summed only if `some_unknown`
    bint some_unknown
    int n_large  # branches that reach m


cdef class NominalScorer(Component):
    cdef Histogram histogram
    cdef SortedLists lists
    cdef NodeStats stats
    cdef double* branch_info  # per bin of the counted nominal attributes, its terms of those sums
    cdef double* class_info
    cdef double* per_class  # scratch for `sum_listed`; all zero between uses

    # Make this the current node. The histogram and the lists must be at it.
    cdef int set_node(self, const NodeStats* stats) except -1 nogil
    # The score of an attribute's test at the current node. Its gain is NO_TEST unless two branches reach m.
    cdef SplitScore score(self, int attribute) noexcept nogil

    # Private:
    # The sums of an attribute that is counted.
    cdef BranchSums sum_counted(self, const Ranked* column) noexcept nogil
    # The sums of one that has this sorted list. Only the levels present are visited, out of maybe thousands.
    cdef BranchSums sum_listed(self, const Entry* entries) noexcept nogil
