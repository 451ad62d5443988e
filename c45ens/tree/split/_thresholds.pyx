"""A cut's threshold: the largest value in the training set that is not above the cut's midpoint."""

cimport cython
from libc.string cimport memset

from c45ens.datasets._ranks cimport ROW_MASK, read_value
from c45ens.tree.core._workspace cimport reserve

cdef enum:
    WAYS = 8  # values read at once, so that their cache misses overlap


cdef inline double ranked_value(const Ranked* column, Py_ssize_t row_stride, Py_ssize_t rank) noexcept nogil:
    if column.slot >= 0:
        return column.values[rank]
    return read_value(column.first_value, row_stride, column.order[rank] & ROW_MASK)


@cython.final
cdef class Thresholds(Component):
    cdef int start(self, Context context) except -1:
        Component.start(self, context)
        reserve(self, &self.seen, self.data.first_bins[self.data.n_binned])
        reserve(self, &self.searched, self.data.n_binned * sizeof(Py_ssize_t))
        memset(self.seen, 0, self.data.first_bins[self.data.n_binned])
        memset(self.searched, 0, self.data.n_binned * sizeof(Py_ssize_t))
        cdef Py_ssize_t row = 0
        while row < self.data.n_rows and self.data.training_weights[row] > 0:
            row += 1
        self.has_every_row = row == self.data.n_rows
        return 0

    cdef void learn(self, const double* totals, int n_slots) noexcept nogil:
        cdef Py_ssize_t i
        cdef char* seen = self.seen
        for i in range(self.data.first_bins[n_slots]):
            seen[i] = totals[i] > 0
        for i in range(n_slots):
            self.searched[i] = self.data.n_rows

    cdef double between(self, int attribute, double lower, double upper) noexcept nogil:
        cdef const Ranked* column = &self.data.columns[attribute]
        cdef Py_ssize_t j, step, n_within, rank = 0, stride = self.data.row_stride
        cdef Py_ssize_t span = column.n_values if column.slot >= 0 else column.n_known
        cdef double midpoint = (lower + upper) / 2
        if not lower <= midpoint < upper:  # neighbouring floats, or overflow
            midpoint = lower
        cdef Py_ssize_t last = span - 1
        # Find the last rank whose value is not above the midpoint. It is a binary search with WAYS ways.
        while span > 1:
            step = (span + WAYS - 1) // WAYS
            n_within = 0
            for j in range(1, WAYS):
                n_within += ranked_value(column, stride, min(rank + j * step, last)) <= midpoint
            rank = rank + n_within * step
            span = step
        # The ranks cover test rows too, whose values must not leak into the tree.
        while ranked_value(column, stride, rank) > lower and not self.in_training(column, rank):
            rank -= 1
        return ranked_value(column, stride, rank) + 0.0  # never -0.0

    cdef bint in_training(self, const Ranked* column, Py_ssize_t rank) noexcept nogil:
        if self.has_every_row:
            return True
        if column.slot < 0:
            return self.data.training_weights[column.order[rank] & ROW_MASK] > 0
        cdef Py_ssize_t j, at, row = self.searched[column.slot], width = self.data.n_binned
        cdef int[WAYS] found
        cdef int unknown_bin = column.first_bin + column.n_values
        # Go on through the rows until that bin is seen: if the row is in training, seen[its bin] = True.
        # To save the jump, any other row marks the bin for unknown, which is never asked about.
        while row < self.data.n_rows and not self.seen[column.first_bin + rank]:
            for j in range(WAYS):
                at = min(row + j, self.data.n_rows - 1)
                found[j] = self.data.bins[at * width + column.slot]
                found[j] = found[j] if self.data.training_weights[at] > 0 else unknown_bin
            for j in range(WAYS):
                self.seen[found[j]] = True
            row += WAYS
        self.searched[column.slot] = row
        return self.seen[column.first_bin + rank]
