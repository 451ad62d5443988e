"""Finding the branches that can have no test, before the deferred cases are copied into them."""

cimport cython
from libc.string cimport memset

from c45ens.datasets._ranks cimport Ranked, read_value
from c45ens.tree.core._common cimport EPSILON, Case
from c45ens.tree.core._workspace cimport reserve, tick


cdef inline double sum_levels(
    double* sums, const Case* cases, Py_ssize_t n, const char* values, Py_ssize_t stride, bint clear
) noexcept nogil:
    """Add each case to its level's sum and return the highest, or `clear` those sums."""
    cdef Py_ssize_t i
    cdef double value, most = 0
    for i in range(n):
        value = read_value(values, stride, cases[i].row)
        if value == value:
            sums[<int> value] = 0 if clear else sums[<int> value] + cases[i].weight
            most = max(most, sums[<int> value])
    return most


@cython.final
cdef class UnsplittableBranches(Component):
    cdef int rule_out(self, Partitioner partitioner, Py_ssize_t* targets) except -1 nogil:
        cdef int a, b, n_leaves = 0
        if not self.params.unsplittable_branches:
            return 0
        for a in range(self.data.n_attributes):
            if self.data.allowed[a] and (self.params.subsets or self.data.columns[a].n_levels == 0):
                return 0
        reserve(self, &self.leaves, partitioner.n_branches * sizeof(int))
        for b in range(partitioner.n_branches):
            if targets[b] >= 0:
                self.leaves[n_leaves] = b
                n_leaves += 1
        for a in range(self.data.n_attributes):
            if n_leaves and self.data.allowed[a]:
                n_leaves = self.keep_leaves(partitioner, a, n_leaves)
        for b in range(n_leaves):
            targets[self.leaves[b]] = -1
        return 0

    cdef int keep_leaves(self, Partitioner partitioner, int attribute, int n_leaves) except -1 nogil:
        cdef const Ranked* column = &self.data.columns[attribute]
        cdef Py_ssize_t i, n, stride = self.data.row_stride
        cdef int k, b, n_heavy, n_kept = 0
        cdef double value, share, heavy = self.params.min_cases * (1 - EPSILON)  # m, well clear of rounding
        cdef const Case* cases
        reserve(self, &self.deferred_sums, column.n_levels * sizeof(double))
        reserve(self, &self.known_sums, column.n_levels * sizeof(double))
        cdef const Case* deferred = partitioner.deferred_cases
        cdef Py_ssize_t n_deferred = partitioner.n_unknown
        cdef double most = sum_levels(
            self.deferred_sums, deferred, n_deferred, column.first_value, stride, False
        )
        for k in range(n_leaves):
            b = self.leaves[k]
            cases = partitioner.cases + partitioner.branches[b].start
            n = partitioner.branches[b].n - partitioner.n_unknown
            share = partitioner.branches[b].known / partitioner.known
            n_heavy = 2 if share * most >= heavy else 0  # fractions alone might then make a test
            sum_levels(self.known_sums, cases, n, column.first_value, stride, False)
            for i in range(n):
                value = read_value(column.first_value, stride, cases[i].row)
                if value == value:
                    if self.known_sums[<int> value] + share * self.deferred_sums[<int> value] >= heavy:
                        n_heavy += 1
                    self.known_sums[<int> value] = 0
            if n_heavy < 2:
                self.leaves[n_kept] = b
                n_kept += 1
            tick(self, n)
        if column.n_levels < 16 * n_deferred:  # clear the sums in whichever way is quicker
            memset(self.deferred_sums, 0, column.n_levels * sizeof(double))
        else:
            sum_levels(self.deferred_sums, deferred, n_deferred, column.first_value, stride, True)
        tick(self, partitioner.n_unknown)
        return n_kept
