"""Numeric attributes with two values and none unknown. Each has one cut, so all are rated in flat loops."""

cimport cython
from libc.string cimport memset

from c45ens.tree.core._common cimport EPSILON, TIE, if_else
from c45ens.tree.core._kernel_table cimport NO_TEST, padded
from c45ens.tree.core._workspace cimport reserve
from c45ens.tree.split._entropy cimport xlogx
from c45ens.tree.split._node cimport min_side_weight

cdef enum:
    TABULATED = 1024

cdef double[TABULATED] XLOGX = [xlogx(count) for count in range(TABULATED)]


@cython.final
cdef class BinaryAttributes(Component):
    def __cinit__(self, Histogram histogram):
        self.histogram = histogram

    cdef int score_all(self, const NodeStats* stats, const int* attributes, int n, AttributeScores scores) except -1 nogil:
        """The attributes must be counted."""
        reserve(self, &self.live, n * sizeof(int))
        reserve(self, &self.bins, n * sizeof(int))
        reserve(self, &self.sums, 4 * padded(n) * sizeof(double))
        cdef const double* totals = self.histogram.totals
        cdef double least = min_side_weight(&self.params, stats.weight, self.data.n_classes)
        cdef double gain, weight, min_usable_gain = -EPSILON if self.params.classic else TIE
        cdef int j, k, a, first_bin, n_live = 0
        least = max(least, self.params.min_cases) - TIE
        for j in range(n):
            a = attributes[j]
            first_bin = self.data.columns[a].first_bin
            scores.gains[a], self.live[n_live], self.bins[n_live] = NO_TEST, a, first_bin
            n_live += min(totals[first_bin], totals[first_bin + 1]) >= least
        cdef double* between = self.sums + 2 * padded(n_live)
        cdef double* within = between + padded(n_live)
        memset(between, 0, 2 * padded(n_live) * sizeof(double))
        self.add_sides(between, totals, stats.weight, n_live, stats.integer_weights and stats.weight < TABULATED)
        for k in range(stats.n_classes):
            totals = self.histogram.counts + stats.classes[k].label * self.histogram.stride
            weight = stats.classes[k].weight
            self.add_sides(within, totals, weight, n_live, stats.integer_weights and weight < TABULATED)
        for j in range(n_live):
            a, gain = self.live[j], (stats.info - between[j] + within[j]) * stats.inverse_weight
            scores.gains[a] = if_else(gain > min_usable_gain, gain, NO_TEST)
            scores.split_infos[a] = (stats.weight_info - between[j]) * stats.inverse_weight
            scores.tests[a].low, scores.tests[a].high = 0, 1
        return 0

    cdef void add_sides(
        self, double* info, const double* row, double whole, int n, bint is_tabulated
    ) noexcept nogil:
        """Add xlogx of each live attribute's two bins in a row."""
        cdef double* left = self.sums
        cdef double* right = left + padded(n)
        cdef int j, part
        if is_tabulated:
            for j in range(n):
                part = <int> row[self.bins[j]]
                info[j] += XLOGX[part] + XLOGX[<int> whole - part]
            return
        for j in range(n):
            left[j], right[j] = row[self.bins[j]], whole - row[self.bins[j]]
        self.kernels.add_xlogx(info, left, n)
        self.kernels.add_xlogx(info, right, n)
