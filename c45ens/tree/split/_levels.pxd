from c45ens.datasets._ranks cimport Ranked, Ranks
from c45ens.tree.split._histogram cimport Histogram
from c45ens.tree.split._lists cimport Entry, SortedLists
from c45ens.tree.split._node cimport Rating, Rules, Site
from c45ens.tree.split._vectors cimport Kernels
from c45ens.tree.core._workspace cimport Workspace


cdef struct Sums:  # over a test's branches
    double known  # K
    double branch_info  # xlogx(K_b)
    double class_info  # xlogx of each class's weight in each branch
    double known_class_info  # xlogx of each class's known weight; needed only if some is unknown
    bint some_unknown
    int n_large  # branches of at least m


cdef class Levels(Workspace):
    cdef Ranks ranks
    cdef Histogram histogram
    cdef SortedLists lists
    cdef const Kernels* kernels
    cdef Rules rules
    cdef Site site
    cdef double* branch_info  # per bin
    cdef double* class_info
    cdef double* per_class

    cdef int visit(self, const Site* site) except -1 nogil
    cdef Rating rate(self, int attribute) noexcept nogil
    cdef Sums sum_counted(self, const Ranked* column) noexcept nogil
    cdef Sums sum_listed(self, const Entry* entries) noexcept nogil
