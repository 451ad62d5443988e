# Subset tests: C4.5's greedy grouping of a nominal attribute's levels (Quinlan, 1993).
#
# Each level starts as a group. Groups that are pure in the same class are merged, and then the best pair at a
# time, for as long as that improves the criterion. `subset_tests` in tests/tree/naive.py is the plain form.

from libc.stdint cimport int32_t

from c45ens.tree.core._context cimport Component
from c45ens.tree.split._node cimport NodeStats, SplitScore


cdef struct Group:
    int level  # one of its levels, whose row of `counts` holds the whole group's class weights
    double weight
    double info  # I(n) of those


cdef struct GroupingScore:
    double gain
    double split_info
    double criterion


cdef struct GroupTotals:  # sums over the groups
    double info
    double weight
    double weight_info  # xlogx of each weight
    int n_filled  # groups that weigh at least one case


cdef class SubsetSearch(Component):
    cdef NodeStats stats
    cdef int* places  # per label, its column of `counts`
    cdef double* counts  # levels x classes present, and then a row for their sum
    cdef Group* groups
    cdef int n_groups, n_levels
    cdef double known, known_info
    # Per level. During the search: the level that it joined, itself, or -1 if it is too light to start a
    # group. After a search that finds a test: its branch.
    cdef int32_t* branches
    cdef int32_t* branch_of_level  # scratch for `number_branches`
    cdef int n_branches

    # Write the score of an attribute's best grouping at a node in `result`. Unless its gain is NO_TEST, the
    # grouping is then in `branches` and `n_branches`.
    cdef int search(self, const NodeStats* stats, int attribute, SplitScore* result) except -1 nogil

    # Private:
    # Fill `counts` from the cases, and start a group for every level.
    cdef int tabulate(self, int attribute) except -1 nogil
    # A level's row of `counts`.
    cdef double* row(self, int level) noexcept nogil
    # The group that two would make; `other` may be NULL. Nothing is changed.
    cdef Group joined(self, const Group* one, const Group* other) noexcept nogil
    # The sums over the present groups.
    cdef GroupTotals totals(self) noexcept nogil
    # The score of the test whose groups have these sums.
    cdef GroupingScore score(self, GroupTotals totals) noexcept nogil
    # How many groups reach m.
    cdef int count_large(self) noexcept nogil
    # Add group j to group i < j. The last group takes j's place, which decides ties and the branches' order.
    cdef void merge(self, int i, int j) noexcept nogil
    # Whether nearly all of group i is in the class of column k.
    cdef bint is_pure(self, int i, int k) noexcept nogil
    # Merge the groups that are pure in the same class. Return whether there were any.
    cdef int merge_pure(self) except -1 nogil
    # Merge the best pair and update `current`, or return False if no merge is worth making. A merge whose
    # gain reaches `min_gain` displaces one whose gain does not.
    cdef int merge_best_pair(self, GroupingScore* current, double min_gain) except -1 nogil
    # Give each group a branch, and then one to the levels that started no group.
    cdef int number_branches(self) except -1 nogil
