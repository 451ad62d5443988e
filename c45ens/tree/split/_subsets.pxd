from libc.stdint cimport int32_t

from c45ens.tree.core._context cimport Component
from c45ens.tree.split._node cimport SplitScore, NodeStats


cdef struct Group:
    int level  # one of its levels, whose row of `counts` holds the whole group's class weights
    double weight
    double info


cdef struct GroupingScore:
    double gain
    double split_info
    double criterion


cdef struct GroupTotals:  # over the groups
    double info
    double weight
    double weight_info
    int n_large  # groups of at least one case


cdef class SubsetSearch(Component):  # `search` leaves its answer in `branches` and `n_branches`
    cdef NodeStats stats
    cdef int* places  # class -> its column of `counts`
    cdef double* counts  # levels x classes present, then a row for their sum
    cdef Group* groups
    cdef int n_groups, n_levels
    cdef double known, known_info
    cdef int32_t* branches  # per level: the one it joined, itself, or -1 if left over; at last its branch
    cdef int32_t* branch_of_level  # scratch for `number_branches`
    cdef int n_branches

    cdef int search(self, const NodeStats* stats, int attribute, SplitScore* result) except -1 nogil
    # Private:
    cdef int tabulate(self, int attribute) except -1 nogil
    cdef double* row(self, int level) noexcept nogil
    cdef Group joined(self, const Group* one, const Group* other) noexcept nogil
    cdef GroupTotals totals(self) noexcept nogil
    cdef GroupingScore score(self, GroupTotals totals) noexcept nogil
    cdef int count_big(self) noexcept nogil
    cdef void merge(self, int i, int j) noexcept nogil
    cdef bint is_pure(self, int i, int k) noexcept nogil
    cdef int merge_pure(self) except -1 nogil
    cdef int merge_best_pair(self, GroupingScore* current, double min_gain) except -1 nogil
    cdef int number_branches(self) except -1 nogil
