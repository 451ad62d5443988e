"""A cut's threshold: the largest value in the training set that is not above the cut's midpoint."""

cimport cython
from libc.string cimport memset

from c45ens.tree._workspace cimport reserve


@cython.final
cdef class Thresholds(Workspace):
    cdef int start(self, Ranks ranks, const double* weights) except -1:
        self.ranks, self.weights = ranks, weights
        reserve(self, &self.seen, ranks.first_bins[ranks.n_binned])
        reserve(self, &self.searched, ranks.n_binned * sizeof(Py_ssize_t))
        memset(self.seen, 0, ranks.first_bins[ranks.n_binned])
        memset(self.searched, 0, ranks.n_binned * sizeof(Py_ssize_t))
        return 0

    cdef double between(self, int attribute, int32_t low, int32_t high) noexcept nogil:
        cdef const Column* column = &self.ranks.columns[attribute]
        cdef Py_ssize_t stride = self.ranks.row_stride
        cdef double lower = value_of(column, stride, low), upper = value_of(column, stride, high)
        cdef double midpoint = (lower + upper) / 2
        cdef int32_t middle, found = low
        if not lower <= midpoint < upper:  # neighbouring floats, or overflow
            return lower
        while high - found > 1:
            middle = found + (high - found) // 2
            if value_of(column, stride, middle) <= midpoint:
                found = middle
            else:
                high = middle
        # The ranks cover test rows too, whose values must not leak into the tree.
        while found > low and not self.in_training(column, found):
            found -= 1
        return value_of(column, stride, found) + 0.0

    cdef bint in_training(self, const Column* column, int32_t code) noexcept nogil:
        if column.slot < 0:
            return self.weights[column.order[code] & ROW_MASK] > 0
        cdef Py_ssize_t row = self.searched[column.slot], width = self.ranks.n_binned
        while row < self.ranks.n_rows and not self.seen[column.first_bin + code]:
            self.seen[self.ranks.bins[row * width + column.slot]] |= self.weights[row] > 0
            row += 1
        self.searched[column.slot] = row
        return self.seen[column.first_bin + code]
