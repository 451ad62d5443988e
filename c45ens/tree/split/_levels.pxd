from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._context cimport Component
from c45ens.tree.split._histogram cimport Histogram
from c45ens.tree.split._lists cimport Entry, SortedLists
from c45ens.tree.split._node cimport SplitScore, NodeStats


cdef struct Sums:  # over a test's branches
    double known  # K
    double branch_info  # xlogx(K_b)
    double class_info  # xlogx of each class's weight in each branch
    double known_class_info  # xlogx of each class's known weight; needed only if some is unknown
    bint some_unknown
    int n_large  # branches of at least m


cdef class NominalScorer(Component):  # `set_node` a node, then `score` its attributes
    cdef Histogram histogram
    cdef SortedLists lists
    cdef NodeStats stats
    cdef double* branch_info  # per bin
    cdef double* class_info
    cdef double* per_class

    cdef int set_node(self, const NodeStats* stats) except -1 nogil
    cdef SplitScore score(self, int attribute) noexcept nogil
    # Private:
    cdef Sums sum_counted(self, const Ranked* column) noexcept nogil
    cdef Sums sum_listed(self, const Entry* entries) noexcept nogil
