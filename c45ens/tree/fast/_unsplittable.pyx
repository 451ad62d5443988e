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
    double* sums, const Case* cases, Py_ssize_t n, const char* cells, Py_ssize_t stride, bint clear
) noexcept nogil:
    """Add each case to its level's sum and return the highest, or `clear` those sums."""
    cdef Py_ssize_t i
    cdef double value, most = 0
    for i in range(n):
        value = cell(cells, stride, cases[i].row)
        if value == value:
            sums[<int> value] = 0 if clear else sums[<int> value] + cases[i].weight
            most = max(most, sums[<int> value])
    return most


@cython.final
cdef class Prospects(Part):
    cdef int rule_out(self, Division division, Py_ssize_t* targets) except -1 nogil:
        """Set their `targets` to -1. A cut or a subset test is never ruled out."""
        cdef int a, b, n_doubtful = 0
        for a in range(self.table.n_attributes):
            if self.table.allowed[a] and (self.rules.subsets or self.table.columns[a].n_levels == 0):
                return 0
        reserve(self, &self.doubtful, division.n_branches * sizeof(int))
        for b in range(division.n_branches):
            self.doubtful[n_doubtful] = b
            n_doubtful += targets[b] >= 0
        for a in range(self.table.n_attributes):
            if n_doubtful and self.table.allowed[a]:
                n_doubtful = self.keep_doubtful(division, a, n_doubtful)
        for b in range(n_doubtful):
            targets[self.doubtful[b]] = -1
        return 0

    cdef int keep_doubtful(self, Division division, int attribute, int n_doubtful) except -1 nogil:
        """Keep those in which this attribute surely has no two heavy levels, and return how many."""
        cdef const Ranked* column = &self.table.columns[attribute]
        cdef Py_ssize_t i, n, stride = self.table.row_stride
        cdef int k, b, n_heavy, n_kept = 0
        cdef double value, share, least = self.rules.min_cases * (1 - EPSILON)  # well clear of rounding
        cdef const Case* cases
        reserve(self, &self.held, column.n_levels * sizeof(double))
        reserve(self, &self.own, column.n_levels * sizeof(double))
        cdef double most = sum_levels(self.held, division.held, division.n_unknown, column.cells, stride, 0)
        for k in range(n_doubtful):
            b = self.doubtful[k]
            cases = division.cases + division.branches[b].start
            n = division.branches[b].n - division.n_unknown
            share = division.branches[b].known / division.known
            n_heavy = 2 * (share * most >= least)
            sum_levels(self.own, cases, n, column.cells, stride, False)
            for i in range(n):
                value = cell(column.cells, stride, cases[i].row)
                if value == value:
                    n_heavy += self.own[<int> value] + share * self.held[<int> value] >= least
                    self.own[<int> value] = 0
            self.doubtful[n_kept] = b
            n_kept += n_heavy < 2
            tick(self, n)
        if column.n_levels < 16 * division.n_unknown:
            memset(self.held, 0, column.n_levels * sizeof(double))
        else:
            sum_levels(self.held, division.held, division.n_unknown, column.cells, stride, True)
        tick(self, division.n_unknown)
        return n_kept
