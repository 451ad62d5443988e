"""Finding the branches that can have no test, before the deferred cases are copied into them.

A test by levels needs two levels of weight m. In a branch, a level weighs its known cases plus the branch's
share of the deferred ones, and those are summed once for all the branches.
"""

cimport cython
from libc.string cimport memset

from c45ens.datasets._ranks cimport Ranked, cell
from c45ens.tree.core._common cimport EPSILON, Case
from c45ens.tree.core._workspace cimport reserve, tick


cdef inline double sum_levels(
    double* sums, const Case* cases, Py_ssize_t n, const char* values, Py_ssize_t stride, bint clear
) noexcept nogil:
    """Add each case to its level's sum and return the highest, or `clear` those sums."""
    cdef Py_ssize_t i
    cdef double value, most = 0
    for i in range(n):
        value = cell(values, stride, cases[i].row)
        if value == value:
            sums[<int> value] = 0 if clear else sums[<int> value] + cases[i].weight
            most = max(most, sums[<int> value])
    return most


@cython.final
cdef class UnsplittableBranches(Component):
    cdef int rule_out(self, Partitioner partitioner, Py_ssize_t* targets) except -1 nogil:
        """Set their `targets` to -1. A cut or a subset test is never ruled out."""
        cdef int a, b, n_unproven = 0
        for a in range(self.data.n_attributes):
            if self.data.allowed[a] and (self.params.subsets or self.data.columns[a].n_levels == 0):
                return 0
        reserve(self, &self.unproven, partitioner.n_branches * sizeof(int))
        for b in range(partitioner.n_branches):
            self.unproven[n_unproven] = b
            n_unproven += targets[b] >= 0
        for a in range(self.data.n_attributes):
            if n_unproven and self.data.allowed[a]:
                n_unproven = self.keep_unproven(partitioner, a, n_unproven)
        for b in range(n_unproven):
            targets[self.unproven[b]] = -1
        return 0

    cdef int keep_unproven(self, Partitioner partitioner, int attribute, int n_unproven) except -1 nogil:
        """Keep those in which this attribute surely has no two heavy levels, and return how many."""
        cdef const Ranked* column = &self.data.columns[attribute]
        cdef Py_ssize_t i, n, stride = self.data.row_stride
        cdef int k, b, n_heavy, n_kept = 0
        cdef double value, share, least = self.params.min_cases * (1 - EPSILON)  # well clear of rounding
        cdef const Case* cases
        reserve(self, &self.deferred_sums, column.n_levels * sizeof(double))
        reserve(self, &self.known_sums, column.n_levels * sizeof(double))
        cdef double most = sum_levels(self.deferred_sums, partitioner.deferred_cases, partitioner.n_unknown, column.cells, stride, 0)
        for k in range(n_unproven):
            b = self.unproven[k]
            cases = partitioner.cases + partitioner.branches[b].start
            n = partitioner.branches[b].n - partitioner.n_unknown
            share = partitioner.branches[b].known / partitioner.known
            n_heavy = 2 * (share * most >= least)
            sum_levels(self.known_sums, cases, n, column.cells, stride, False)
            for i in range(n):
                value = cell(column.cells, stride, cases[i].row)
                if value == value:
                    n_heavy += self.known_sums[<int> value] + share * self.deferred_sums[<int> value] >= least
                    self.known_sums[<int> value] = 0
            self.unproven[n_kept] = b
            n_kept += n_heavy < 2
            tick(self, n)
        if column.n_levels < 16 * partitioner.n_unknown:
            memset(self.deferred_sums, 0, column.n_levels * sizeof(double))
        else:
            sum_levels(self.deferred_sums, partitioner.deferred_cases, partitioner.n_unknown, column.cells, stride, True)
        tick(self, partitioner.n_unknown)
        return n_kept
