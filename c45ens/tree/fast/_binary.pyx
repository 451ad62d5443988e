"""Numeric attributes with two values and none unknown, such as flags and one-hot columns.

Each has a single cut, whose sides are its two bins, so all are scored together in flat loops. With one cut
there is no penalty, and nothing to pick.
"""

cimport cython
from libc.string cimport memset

from c45ens.tree.core._common cimport if_else
from c45ens.tree.core._kernel_table cimport padded
from c45ens.tree.core._workspace cimport reserve
from c45ens.tree.split._criterion cimport (
    NO_TEST, information_gain, min_side_weight, min_usable_gain, reaches, split_information,
)
from c45ens.tree.split._entropy cimport TABULATED, XLOGX
from c45ens.tree.split._fast_paths cimport BaseBinaryAttributes
from c45ens.tree.split._histogram cimport Histogram, is_counted
from c45ens.tree.split._node cimport AttributeScores, NodeStats

cdef enum:
    MIN_ATTRIBUTES = 4  # fewer are scored as quickly in the plain way


@cython.final
cdef class BinaryAttributes(BaseBinaryAttributes):
    cdef Histogram histogram
    cdef int* live  # the attributes whose cut leaves enough weight on both sides at this node
    cdef int* bins  # the first bin of each of those
    cdef double* sums  # four arrays with an item for each of those

    def __cinit__(self, Histogram histogram):
        self.histogram = histogram

    cdef int score_all(
        self, const NodeStats* stats, const int* attributes, int n, AttributeScores scores
    ) except -1 nogil:
        if n < MIN_ATTRIBUTES or not self.params.binary_attributes:
            return False
        if not is_counted(self.histogram, &self.data.columns[attributes[n - 1]]):
            return False
        reserve(self, &self.live, n * sizeof(int))
        reserve(self, &self.bins, n * sizeof(int))
        reserve(self, &self.sums, 4 * padded(n) * sizeof(double))

        cdef const double* row = self.histogram.totals
        cdef double min_side = min_side_weight(&self.params, stats.weight, self.data.n_classes)
        cdef int j, k, a, first_bin, n_live = 0
        min_side = max(min_side, self.params.min_cases)
        for j in range(n):
            a = attributes[j]
            first_bin = self.data.columns[a].first_bin
            scores.gains[a] = NO_TEST
            # if both bins reach min_side: live.append(a); bins.append(first_bin)
            self.live[n_live] = a
            self.bins[n_live] = first_bin
            n_live += reaches(min(row[first_bin], row[first_bin + 1]), min_side)

        cdef double* branch_info = self.sums + 2 * padded(n_live)
        cdef double* class_info = branch_info + padded(n_live)
        memset(branch_info, 0, 2 * padded(n_live) * sizeof(double))
        self.add_sides(branch_info, row, stats.weight, n_live, stats.integer_weights)
        for k in range(stats.n_classes):
            row = self.histogram.counts + stats.classes[k].label * self.histogram.stride
            self.add_sides(class_info, row, stats.classes[k].weight, n_live, stats.integer_weights)

        cdef double gain, min_gain = min_usable_gain(&self.params)
        for j in range(n_live):
            a = self.live[j]
            gain = information_gain(stats.info, branch_info[j], class_info[j], stats.inverse_weight)
            scores.gains[a] = if_else(gain > min_gain, gain, NO_TEST)
            scores.split_infos[a] = split_information(stats.weight_info, branch_info[j], stats.inverse_weight)
            scores.tests[a].low = 0
            scores.tests[a].high = 1
        return True

    cdef void add_sides(
        self, double* info, const double* row, double total, int n, bint integer_weights
    ) noexcept nogil:
        """Add to `info` xlogx of each live attribute's two bins in a row, which together weigh `total`."""
        cdef double* left = self.sums
        cdef double* right = left + padded(n)
        cdef int j, part
        if integer_weights and total < TABULATED:
            for j in range(n):
                part = <int> row[self.bins[j]]
                info[j] += XLOGX[part] + XLOGX[<int> total - part]
            return
        for j in range(n):
            left[j] = row[self.bins[j]]
            right[j] = total - left[j]
        self.kernels.add_xlogx(info, left, n)
        self.kernels.add_xlogx(info, right, n)
