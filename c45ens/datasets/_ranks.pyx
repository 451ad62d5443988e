"""Values become ranks, once per data set, so that no tree has to sort numbers."""

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from c45ens.common.stopping import checkpoint

cdef enum:
    MOST_LEVELS = 64  # past this, sweeping a nominal attribute's bins costs small nodes more than its cases
    MOST_VALUES = 2048  # past this, a numeric attribute's bins fall out of the cache
    MOST_BINS = 0xFFFF
    HASH_BITS = 13
    SORT_CELLS = 1 << 17  # short columns are sorted several at a time, to share the cost of the call


cdef inline uint64_t sort_key(double value) noexcept nogil:
    """An integer that sorts as the value does, with unknown last."""
    cdef uint64_t bits
    if value != value:
        return <uint64_t> -1
    value += 0.0  # -0.0 is 0.0
    memcpy(&bits, &value, sizeof(bits))
    return bits ^ (-(bits >> 63) | (<uint64_t> 1 << 63))


cdef int number_values(
    Column* column, Py_ssize_t stride, Py_ssize_t n, int most, uint16_t* numbers, double* values
) noexcept nogil:
    """Number a column's distinct values from 1 as they appear. Returns how many, or -1 if over `most`."""
    cdef const char* cells = column.cells
    cdef uint16_t table[1 << HASH_BITS]
    cdef uint64_t seen[MOST_VALUES + 1]
    cdef uint64_t bits
    cdef Py_ssize_t row
    cdef int count = 0, width = HASH_BITS
    cdef uint32_t place
    cdef uint16_t number
    cdef double value
    while width > 4 and (1 << width) > 16 * most:
        width -= 1
    memset(table, 0, sizeof(uint16_t) << width)
    for row in range(n):
        value = cell(cells, stride, row) + 0.0
        if value != value:
            numbers[row], column.has_unknown = 0, True
            continue
        memcpy(&bits, &value, sizeof(bits))
        place = ((bits ^ (bits >> 32)) * <uint64_t> 0x9E3779B97F4A7C15ULL) >> (64 - width)
        number = table[place]
        while number != 0 and seen[number] != bits:
            place = (place + 1) & ((1 << width) - 1)
            number = table[place]
        if number == 0:
            if count == most:
                return -1
            values[count] = value
            count += 1
            number = table[place] = count
            seen[number] = bits
        numbers[row] = number
    return count


cdef void number_levels(Column* column, Py_ssize_t stride, Py_ssize_t n, uint16_t* numbers) noexcept nogil:
    cdef const char* cells = column.cells
    cdef Py_ssize_t row
    cdef double value, n_levels = column.n_levels
    cdef uint16_t least = 1
    for row in range(n):
        value = cell(cells, stride, row)
        numbers[row] = <int> (value + 1 if (value >= 0) & (value < n_levels) else 0)
        least = min(least, numbers[row])
    column.has_unknown = least == 0


cdef bint mark_new_values(Column* column, Py_ssize_t stride, Py_ssize_t n, uint32_t* order) noexcept nogil:
    """Flag where each value starts in `order`. False if the rows are not in order after all."""
    cdef Py_ssize_t i
    cdef double value, step, previous = -INFINITY, closest = INFINITY
    cdef uint32_t row
    column.n_known = n
    for i in range(n):
        row = order[i] & ROW_MASK
        value = cell(column.cells, stride, row)
        if value != value:
            column.n_known, column.has_unknown = i, True
            break
        if value < previous:
            return False
        order[i] = row | (<uint32_t> (value > previous) << NEW_VALUE_BIT)
        step = value - previous
        closest = min(closest, step if step > 0 else INFINITY)
        previous = value
    column.closest = closest
    return True


cdef class Ranks:
    """The columns of X in the two forms that split search reads. X itself is kept, not copied."""

    def __cinit__(self, X, n_levels, usable):
        cdef const double[:, :] view = X
        cdef const int[::1] levels = n_levels
        cdef int a
        if levels.shape[0] != view.shape[1]:
            raise ValueError("X and the schema differ in their number of attributes")
        self.source = (X, n_levels, usable)
        self.arrays = []
        self.n_rows, self.n_attributes, self.row_stride = view.shape[0], view.shape[1], view.strides[0]
        self.columns = <Column*> calloc(self.n_attributes + 1, sizeof(Column))
        self.binned = <int*> calloc(self.n_attributes + 1, sizeof(int))
        self.first_bins = <int*> calloc(self.n_attributes + 1, sizeof(int))
        if not (self.columns and self.binned and self.first_bins):
            raise MemoryError
        if self.n_rows == 0:
            return
        for a in range(self.n_attributes):
            self.columns[a].usable = usable[a]
            self.columns[a].n_levels = levels[a]
            self.columns[a].cells = <const char*> &view[0, a]
            self.columns[a].slot = -1
        self.bin_columns(view)
        self.order_columns(
            X, [a for a in range(self.n_attributes) if self.columns[a].usable and self.columns[a].slot < 0]
        )
        for a in range(self.n_attributes):
            self.has_unknown |= self.columns[a].has_unknown

    def __dealloc__(self):
        free(self.columns)
        free(self.binned)
        free(self.first_bins)

    def __reduce__(self):
        return Ranks, self.source

    cdef bin_columns(self, const double[:, :] X):
        """Give bins to the attributes that have few values."""
        cdef Py_ssize_t n = self.n_rows, row, block
        cdef int a, i, slot, count, n_bins = 0, most = min(MOST_VALUES, n // 3)
        cdef Column* column
        cdef uint16_t[:, ::1] numbers = np.empty((min(self.n_attributes, MOST_BINS), n), dtype=np.uint16)
        cdef double[::1] values = np.empty(min(MOST_BINS, self.n_attributes * (most + MOST_LEVELS + 1)) + most)
        cdef uint16_t[::1] bin_of = np.empty(values.shape[0], dtype=np.uint16)  # by number, per attribute
        cdef uint16_t[:, ::1] bins
        cdef Py_ssize_t[::1] ascending
        cdef double[::1] ranked
        found = []
        for a in range(self.n_attributes):
            column = &self.columns[a]
            if not column.usable or column.n_levels > MOST_LEVELS or n_bins == MOST_BINS:
                continue
            i = len(found)
            with nogil:
                if column.n_levels:
                    number_levels(column, self.row_stride, n, &numbers[i, 0])
                    count = column.n_levels
                else:
                    count = number_values(column, self.row_stride, n, most, &numbers[i, 0], &values[n_bins])
            if 0 <= count < MOST_BINS - n_bins:
                column.n_values = count
                found.append((column.n_levels == 0, count, a, i, n_bins))
                n_bins += count + 1
            if n > SORT_CELLS:
                PyErr_CheckSignals()
                checkpoint()
        if not found:
            return
        found.sort()
        self.n_binned = len(found)
        bins = np.empty((n, self.n_binned), dtype=np.uint16)
        ranked = np.empty(n_bins)
        self.bins = &bins[0, 0]
        self.arrays += [bins, ranked]
        cdef int[:, ::1] sources = np.array([entry[3:] for entry in found], dtype=np.intc)
        cdef int first, start
        for slot in range(self.n_binned):
            a, start, first = found[slot][2], sources[slot, 1], self.first_bins[slot]
            column = &self.columns[a]
            self.binned[slot] = a
            self.first_bins[slot + 1] = first + column.n_values + 1
            column.slot, column.first_bin, column.values, column.closest = slot, first, &ranked[first], INFINITY
            bin_of[start] = first + column.n_values
            if column.n_levels:
                self.n_nominal += 1
                for i in range(column.n_values):
                    bin_of[start + 1 + i] = first + i
                continue
            ascending = values.base[start:start + column.n_values].argsort()
            for i in range(column.n_values):
                bin_of[start + 1 + ascending[i]] = first + i
                ranked[first + i] = values[start + ascending[i]]
                if i:
                    column.closest = min(column.closest, ranked[first + i] - ranked[first + i - 1])
        cdef const uint16_t* source
        cdef const uint16_t* table
        cdef uint16_t* target
        cdef Py_ssize_t width = self.n_binned
        with nogil:
            for block in range(0, n, 256):  # few enough rows of `bins` to stay in the cache
                for slot in range(width):
                    source, table, target = &numbers[sources[slot, 0], 0], &bin_of[sources[slot, 1]], &bins[0, slot]
                    for row in range(block, min(block + 256, n)):
                        target[row * width] = table[source[row]]

    cdef order_columns(self, X, attributes):
        """Sort the rows by each of the other attributes."""
        if not attributes:
            return
        cdef Py_ssize_t n = self.n_rows, row, i, j, step = max(1, SORT_CELLS // n)
        cdef uint32_t[:, ::1] order = np.empty((len(attributes), n), dtype=np.uint32)
        cdef uint64_t[:, ::1] keys
        # The row rides in the key's low bits, since sorting integers is several times faster than argsort.
        cdef uint64_t row_bits = (1 << int(n).bit_length()) - 1
        cdef Column* column
        cdef bint ordered
        self.arrays.append(order)
        for first in range(0, len(attributes), step):
            batch = attributes[first:first + step]
            keys = np.empty((len(batch), n), dtype=np.uint64)
            for j in range(len(batch)):
                column = &self.columns[<int> batch[j]]
                for row in range(n):
                    keys[j, row] = (sort_key(cell(column.cells, self.row_stride, row)) & ~row_bits) | row
            keys.base.sort()
            for j in range(len(batch)):
                column, i = &self.columns[<int> batch[j]], first + j
                column.order = &order[i, 0]
                for row in range(n):
                    order[i, row] = keys[j, row] & row_bits
                ordered = mark_new_values(column, self.row_stride, n, &order[i, 0])
                if not ordered:  # some values differ only in those low bits
                    rows = order.base[i] & ROW_MASK
                    order.base[i] = rows[X[rows, batch[j]].argsort(kind="stable")]
                    mark_new_values(column, self.row_stride, n, &order[i, 0])
            PyErr_CheckSignals()
            checkpoint()
