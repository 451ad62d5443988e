"""Values become ranks, once per data set, so that no tree has to sort numbers."""

from functools import partial

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from c45ens.common.threads import checkpoint, thread_map

cdef enum:
    MOST_LEVELS = 64  # past this, sweeping a nominal attribute's bins costs small nodes more than its cases
    MOST_VALUES = 2048  # past this, a numeric attribute's bins fall out of the cache
    FEW_VALUES = 48
    MOST_BINS = 0xFFFF
    HASH_BITS = 13
    SORT_CELLS = 1 << 17  # short columns are sorted several at a time, to share the cost of the call
    THREAD_CELLS = 1 << 19  # a smaller table does not repay starting threads


cdef inline uint64_t sort_key(double value) noexcept nogil:
    """An integer that sorts as the value does, with unknown last."""
    cdef uint64_t bits
    if value != value:
        return <uint64_t> -1
    value += 0.0  # -0.0 is 0.0
    memcpy(&bits, &value, sizeof(bits))
    return bits ^ (-(bits >> 63) | (<uint64_t> 1 << 63))


cdef void write_keys(
    const char* cells, Py_ssize_t stride, Py_ssize_t n, uint64_t row_bits, uint64_t* keys
) noexcept nogil:
    """The row rides in the key's low bits, since sorting integers is several times faster than argsort."""
    cdef Py_ssize_t row
    for row in range(n):
        keys[row] = (sort_key(cell(cells, stride, row)) & ~row_bits) | row


cdef int number_values(
    Ranked* column, Py_ssize_t stride, Py_ssize_t n, int most, uint16_t* numbers, double* values
) noexcept nogil:
    """Number a column's distinct values from 1 as they appear, and unknown 0. Their count, or -1 if many."""
    cdef uint16_t[1 << HASH_BITS] table
    cdef uint64_t[MOST_VALUES + 1] seen
    cdef const char* cells = column.cells
    cdef uint64_t bits, place
    cdef Py_ssize_t row, number, count = 0
    cdef int width = HASH_BITS
    cdef double value
    while width > 4 and (1 << width) > 32 * most:
        width -= 1
    memset(table, 0, sizeof(uint16_t) << width)
    seen[0] = <uint64_t> -1  # an unknown value, so a free place matches no other
    for row in range(n):
        value = cell(cells, stride, row) + 0.0
        memcpy(&bits, &value, sizeof(bits))
        place = ((bits ^ (bits >> 32)) * <uint64_t> 0x9E3779B97F4A7C15ULL) >> (64 - width)
        number = table[place]
        if value != value:
            number, column.has_unknown = 0, True
        elif seen[number] != bits:
            while number and seen[number] != bits:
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


cdef inline void number_levels(
    Ranked* column, Py_ssize_t stride, Py_ssize_t n, uint16_t* numbers
) noexcept nogil:
    """Number a nominal column's levels from 1, and unknown 0."""
    cdef const char* cells = column.cells
    cdef Py_ssize_t row
    cdef double number, n_levels = column.n_levels
    cdef bint has_unknown = False
    for row in range(n):
        number = cell(cells, stride, row) + 1
        number = number if number > 0 else 0
        numbers[row] = <int> (number if number <= n_levels else 0)
    for row in range(n):
        has_unknown |= numbers[row] == 0
    column.has_unknown = has_unknown


cdef int number_column(
    Ranked* column, Py_ssize_t stride, Py_ssize_t n, int most, uint16_t* numbers, double* values
) noexcept nogil:
    if column.n_levels == 0:
        return number_values(column, stride, n, most, numbers, values)
    if stride == sizeof(double):  # with a constant stride it vectorises
        number_levels(column, sizeof(double), n, numbers)
    else:
        number_levels(column, stride, n, numbers)
    return column.n_levels


cdef struct Numbered:
    const uint16_t* numbers  # per row
    const uint16_t* bins  # per number


cdef void write_bins(
    const Numbered* slots, Py_ssize_t width, Py_ssize_t first, Py_ssize_t end, uint16_t* bins
) noexcept nogil:
    """Turn columns into rows, a few rows at a time so that they stay in the cache."""
    cdef Py_ssize_t block, slot, row, j
    cdef Numbered[4] some
    cdef uint16_t[4] found
    for block in range(first, end, 256):
        for slot in range(0, width if width >= 4 else 0, 4):
            slot = min(slot, width - 4)
            memcpy(some, slots + slot, sizeof(some))
            for row in range(block, min(block + 256, end)):
                for j in range(4):
                    found[j] = some[j].bins[some[j].numbers[row]]
                memcpy(bins + row * width + slot, found, sizeof(found))
        for slot in range(width if width < 4 else 0):
            for row in range(block, min(block + 256, end)):
                bins[row * width + slot] = slots[slot].bins[slots[slot].numbers[row]]


cdef void settle_near_ties(
    const char* cells, Py_ssize_t stride, Py_ssize_t n, uint64_t row_bits, uint64_t* keys
) noexcept nogil:
    """Swap neighbours that differ only in the bits which the row displaced. Longer runs are left."""
    cdef Py_ssize_t i
    for i in range(1, n):
        if keys[i] ^ keys[i - 1] <= row_bits and (
            cell(cells, stride, keys[i] & row_bits) < cell(cells, stride, keys[i - 1] & row_bits)
        ):
            keys[i], keys[i - 1] = keys[i - 1], keys[i]


cdef bint mark_new_values(Ranked* column, Py_ssize_t stride, Py_ssize_t n, uint32_t* order) noexcept nogil:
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


cdef int argsort(bytes packed, int n, Py_ssize_t* ascending) except -1:
    """Of n distinct values. A few are sorted sooner than NumPy is called."""
    cdef const double* values = <const double*> <const char*> packed
    cdef int i, j, rank
    if n > FEW_VALUES:
        order = np.frombuffer(packed).argsort().tobytes()
        memcpy(ascending, <const char*> order, n * sizeof(Py_ssize_t))
        return 0
    for i in range(n):
        rank = 0
        for j in range(n):
            rank += values[j] < values[i]
        ascending[rank] = i
    return 0


cdef class Ranks:
    """The columns of X in the two forms that split search reads. X itself is kept, not copied."""

    def __cinit__(self, X, n_levels, usable, int jobs=1):
        cdef const double[:, :] view = X
        cdef const int[::1] levels = n_levels
        cdef int a
        if levels.shape[0] != view.shape[1]:
            raise ValueError("X and the schema differ in their number of attributes")
        self.source = (X, n_levels, usable)
        self.arrays = []
        self.n_rows, self.n_attributes, self.row_stride = view.shape[0], view.shape[1], view.strides[0]
        self.columns = <Ranked*> calloc(self.n_attributes + 1, sizeof(Ranked))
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
        if self.n_rows * self.n_attributes < THREAD_CELLS:
            jobs = 1
        self.bin_columns(jobs)
        self.order_columns(
            [a for a in range(self.n_attributes) if self.columns[a].usable and self.columns[a].slot < 0], jobs
        )
        for a in range(self.n_attributes):
            self.has_unknown |= self.columns[a].has_unknown

    def __dealloc__(self):
        free(self.columns)
        free(self.binned)
        free(self.first_bins)

    def __reduce__(self):
        return Ranks, self.source

    cdef bin_columns(self, int jobs):
        """Give bins to the attributes that have few values."""
        cdef Py_ssize_t n = self.n_rows, i, step = max(1, SORT_CELLS // n)
        cdef int a, count, start = 0
        cdef uint16_t[:, ::1] numbers
        cdef double[:, ::1] values
        attributes = [
            a for a in range(self.n_attributes)
            if self.columns[a].usable and self.columns[a].n_levels <= MOST_LEVELS
        ]
        batches = [attributes[first:first + step] for first in range(0, len(attributes), step)]
        found, kept = [], []
        for batch, counts, numbers, values in thread_map(self._number_batch, batches, jobs):
            for i, count in enumerate(counts):
                if 0 <= count < MOST_BINS - start:
                    a = batch[i]
                    own = (<char*> &values[i, 0])[:count * sizeof(double)]
                    own = None if self.columns[a].n_levels else own
                    found.append((own is not None, count, a, <size_t> &numbers[i, 0], own, start))
                    start += count + 1
            if found and found[len(found) - 1][2] >= batch[0]:
                kept.append(numbers.base)
        if not found:
            return
        found.sort()
        cdef uint16_t[:, ::1] bins = np.empty((n, len(found)), dtype=np.uint16)
        cdef double[::1] ranked = np.empty(start)
        cdef uint16_t[::1] bin_of = np.empty(start, dtype=np.uint16)  # per attribute from its `start`
        cdef bytearray slots = bytearray(len(found) * sizeof(Numbered))
        cdef Numbered* numbered = <Numbered*> <char*> slots
        self.bins = &bins[0, 0]
        self.arrays += [bins, ranked]
        for _, count, a, address, own, start in found:
            numbered[self.n_binned] = Numbered(<uint16_t*> <size_t> address, &bin_of[start])
            self.add_slot(a, count, own, &ranked[0], &bin_of[start])
        step = max(1, 8 * SORT_CELLS // self.n_binned)
        list(thread_map(partial(self._write_bins, slots, step), range(0, n, step), jobs))

    def _number_batch(self, list batch):
        """Per attribute: how many values it has, each row's number, and the values as they appeared."""
        cdef Py_ssize_t n = self.n_rows, j
        cdef int count, most = min(MOST_VALUES, n // 3)
        cdef uint16_t[:, ::1] numbers = np.empty((len(batch), n), dtype=np.uint16)
        cdef double[:, ::1] values = np.empty((len(batch), most + 1))
        cdef Ranked* column
        counts = []
        for j in range(len(batch)):
            column = &self.columns[<int> batch[j]]
            with nogil:
                count = number_column(column, self.row_stride, n, most, &numbers[j, 0], &values[j, 0])
            counts.append(count)
        PyErr_CheckSignals()
        checkpoint()
        return batch, counts, numbers.base, values.base

    def _write_bins(self, bytearray slots, Py_ssize_t n, Py_ssize_t first):
        cdef const Numbered* numbered = <Numbered*> <char*> slots
        with nogil:
            write_bins(numbered, self.n_binned, first, min(first + n, self.n_rows), <uint16_t*> self.bins)

    cdef add_slot(self, int attribute, int count, values, double* ranked, uint16_t* bin_of):
        """Give an attribute the next bins. A numeric one's `values` are packed in order of number."""
        cdef Ranked* column = &self.columns[attribute]
        cdef int i, first = self.first_bins[self.n_binned]
        cdef const double* unsorted = NULL
        cdef Py_ssize_t[MOST_VALUES] ascending
        if values is not None:
            unsorted = <const double*> <const char*> values
            argsort(values, count, ascending)
        column.slot, column.first_bin, column.n_values = self.n_binned, first, count
        column.values, column.closest = ranked + first, INFINITY
        self.binned[self.n_binned] = attribute
        self.n_binned += 1
        self.n_nominal += values is None
        self.first_bins[self.n_binned] = first + count + 1
        bin_of[0] = first + count
        for i in range(count):
            if values is None:
                bin_of[1 + i] = first + i
                continue
            bin_of[1 + ascending[i]] = first + i
            ranked[first + i] = unsorted[ascending[i]]
            if i:
                column.closest = min(column.closest, ranked[first + i] - ranked[first + i - 1])

    cdef order_columns(self, attributes, int jobs):
        """Sort the rows by each of the other attributes."""
        cdef Py_ssize_t step = max(1, SORT_CELLS // self.n_rows)
        batches = [attributes[first:first + step] for first in range(0, len(attributes), step)]
        self.arrays += thread_map(self._order_batch, batches, jobs)

    def _order_batch(self, list batch):
        cdef Py_ssize_t n = self.n_rows, stride = self.row_stride, row, j
        cdef uint32_t[:, ::1] order = np.empty((len(batch), n), dtype=np.uint32)
        cdef uint64_t[:, ::1] keys = np.empty((len(batch), n), dtype=np.uint64)
        cdef uint64_t row_bits = (1 << int(n).bit_length()) - 1
        cdef Ranked* column
        cdef bint ordered
        for j in range(len(batch)):
            column = &self.columns[<int> batch[j]]
            with nogil:
                write_keys(column.cells, stride, n, row_bits, &keys[j, 0])
        keys.base.sort()
        for j in range(len(batch)):
            column = &self.columns[<int> batch[j]]
            column.order = &order[j, 0]
            with nogil:
                if n > SORT_CELLS:  # shorter columns seldom have any
                    settle_near_ties(column.cells, stride, n, row_bits, &keys[j, 0])
                for row in range(n):
                    order[j, row] = keys[j, row] & row_bits
                ordered = mark_new_values(column, stride, n, &order[j, 0])
            if not ordered:  # some values differ only in those low bits
                rows = order.base[j] & ROW_MASK
                order.base[j] = rows[self.source[0][rows, batch[j]].argsort(kind="stable")]
                mark_new_values(column, stride, n, &order[j, 0])
        PyErr_CheckSignals()
        checkpoint()
        return order
