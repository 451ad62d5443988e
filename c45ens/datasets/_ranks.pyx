"""Values become ranks, once per data set, so that no tree has to sort numbers.

An attribute with few distinct values is *binned*: each row gets the bin of its value, and a node counts its
cases into a histogram. There is one bin per value, so nothing is lost. Any other attribute is *ordered*: its
rows are sorted once (presorting, as in SLIQ; Mehta, Agrawal and Rissanen, 1996).

Binning has two passes. The first numbers each column's values in the order in which they appear. The second,
once the few values are sorted, turns those numbers into bins and the columns into rows.
"""

from functools import partial

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from c45ens.common.threads import checkpoint, thread_map

cdef enum:
    MAX_LEVELS = 64  # past this, sweeping a nominal attribute's bins costs small nodes more than its cases
    ROWS_PER_VALUE = 3  # a numeric attribute is binned only if it has this many rows for each value
    FEW_VALUES = 48  # up to this many are sorted without calling NumPy
    MAX_BINS = 0xFFFF  # of all attributes together, as a bin is a uint16
    HASH_BITS = 13  # the largest hash table has 4 places for each of MAX_VALUES
    BATCH_VALUES = 1 << 17  # short columns are handled several at a time, to share the cost of the calls
    THREAD_VALUES = 1 << 19  # a smaller table does not repay starting threads


cdef inline uint64_t sort_key(double value) noexcept nogil:
    """An integer that sorts as the value does, with unknown last."""
    cdef uint64_t bits
    if value != value:
        return <uint64_t> -1
    value += 0.0  # -0.0 is 0.0
    memcpy(&bits, &value, sizeof(bits))
    # The usual key for sorting floats as integers. Without a branch:
    #     return ~bits if value < 0 else bits | SIGN_BIT
    return bits ^ (-(bits >> 63) | (<uint64_t> 1 << 63))


cdef void write_keys(
    const char* first_value, Py_ssize_t stride, Py_ssize_t n, uint64_t row_bits, uint64_t* keys
) noexcept nogil:
    """Write each row's sort key, with the row's index in place of the low bits that `row_bits` masks.

    Sorting such integers is several times faster than argsort. Values that differ only in those low bits may
    come out in the wrong order, which `Ranks._order_batch` mends.
    """
    cdef Py_ssize_t row
    for row in range(n):
        keys[row] = (sort_key(read_value(first_value, stride, row)) & ~row_bits) | row


cdef int number_values(
    Ranked* column, Py_ssize_t stride, Py_ssize_t n, int max_count, uint16_t* numbers, double* values
) noexcept nogil:
    """Number a numeric column's distinct values from 1 as they appear, and unknown 0.

    Writes each row's number to `numbers`, and the value with number k to values[k - 1]. Returns the count of
    distinct values, or -1 as soon as there are more than `max_count`, which must not exceed MAX_VALUES.
    """
    cdef uint16_t[1 << HASH_BITS] table  # a hash table of numbers, with linear probing; 0 is a free place
    cdef uint64_t[MAX_VALUES + 1] seen  # per number, the bits of its value
    cdef const char* first_value = column.first_value
    cdef uint64_t bits, place
    cdef Py_ssize_t row, number, count = 0
    cdef int width = HASH_BITS
    cdef double value
    while width > 4 and (1 << width) > 32 * max_count:  # a short column clears only a small table
        width -= 1
    memset(table, 0, sizeof(uint16_t) << width)
    seen[0] = <uint64_t> -1  # an unknown value, so a free place matches no other
    for row in range(n):
        value = read_value(first_value, stride, row) + 0.0  # -0.0 is 0.0
        memcpy(&bits, &value, sizeof(bits))
        # Fibonacci hashing: the top bits of a product with 2^64 over the golden ratio.
        place = ((bits ^ (bits >> 32)) * <uint64_t> 0x9E3779B97F4A7C15ULL) >> (64 - width)
        number = table[place]
        if value != value:
            number = 0
            column.has_unknown = True
        elif seen[number] != bits:
            while number and seen[number] != bits:
                place = (place + 1) & ((1 << width) - 1)
                number = table[place]
            if number == 0:
                if count == max_count:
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
    cdef const char* first_value = column.first_value
    cdef Py_ssize_t row
    cdef double number, n_levels = column.n_levels
    cdef bint has_unknown = False
    # In two loops with no branches, so that the compiler vectorises them:
    #     if 0 <= value < n_levels:  # which NaN is not
    #         numbers[row] = value + 1
    #     else:
    #         numbers[row] = 0
    #         has_unknown = True
    for row in range(n):
        number = read_value(first_value, stride, row) + 1
        number = number if number > 0 else 0
        numbers[row] = <int> (number if number <= n_levels else 0)
    for row in range(n):
        has_unknown |= numbers[row] == 0
    column.has_unknown = has_unknown


cdef int number_column(
    Ranked* column, Py_ssize_t stride, Py_ssize_t n, int max_count, uint16_t* numbers, double* values
) noexcept nogil:
    """`number_values` or `number_levels`, as the column needs. Returns the count of numbers, or -1."""
    if column.n_levels == 0:
        return number_values(column, stride, n, max_count, numbers, values)
    if stride == sizeof(double):  # with a constant stride it vectorises
        number_levels(column, sizeof(double), n, numbers)
    else:
        number_levels(column, stride, n, numbers)
    return column.n_levels


# A binned attribute between the two passes. A row's bin is bins[numbers[row]].
cdef struct Numbered:
    const uint16_t* numbers  # per row
    const uint16_t* bins  # per number


cdef void write_bins(
    const Numbered* slots, Py_ssize_t width, Py_ssize_t first, Py_ssize_t end, uint16_t* bins
) noexcept nogil:
    """Fill the rows from `first` to before `end` of `bins`, which has a column for each of `width` slots."""
    cdef Py_ssize_t block, block_end, group, slot, row, j
    cdef Numbered[4] four
    cdef uint16_t[4] found
    for block in range(first, end, 256):  # few enough rows to stay in the cache while all slots are written
        block_end = min(block + 256, end)
        if width < 4:
            for slot in range(width):
                for row in range(block, block_end):
                    bins[row * width + slot] = slots[slot].bins[slots[slot].numbers[row]]
            continue
        # The same for four slots at a time, whose bins are one store. The last four may overlap others.
        for group in range(0, width, 4):
            slot = min(group, width - 4)
            memcpy(four, slots + slot, sizeof(four))
            for row in range(block, block_end):
                for j in range(4):
                    found[j] = four[j].bins[four[j].numbers[row]]
                memcpy(bins + row * width + slot, found, sizeof(found))


cdef void settle_near_ties(
    const char* first_value, Py_ssize_t stride, Py_ssize_t n, uint64_t row_bits, uint64_t* keys
) noexcept nogil:
    """Swap sorted keys that are out of order because their values differ only in the row's bits.

    This one pass mends pairs. It may leave a longer run out of order.
    """
    cdef Py_ssize_t i
    for i in range(1, n):
        if keys[i] ^ keys[i - 1] <= row_bits and (
            read_value(first_value, stride, keys[i] & row_bits)
            < read_value(first_value, stride, keys[i - 1] & row_bits)
        ):
            keys[i], keys[i - 1] = keys[i - 1], keys[i]


cdef bint mark_new_values(Ranked* column, Py_ssize_t stride, Py_ssize_t n, uint32_t* order) noexcept nogil:
    """Set NEW_VALUE_BIT where each value starts in `order`, and fill in what that shows of the column.

    Returns False, with the work half done, if the rows are not in order after all.
    """
    cdef Py_ssize_t i
    cdef double value, step, previous = -INFINITY, closest = INFINITY
    cdef uint32_t row
    column.n_known = n
    for i in range(n):
        row = order[i] & ROW_MASK
        value = read_value(column.first_value, stride, row)
        if value != value:
            column.n_known = i
            column.has_unknown = True
            break
        if value < previous:
            return False
        # Without a branch:
        #     if value > previous:
        #         order[i] |= 1 << NEW_VALUE_BIT
        #         closest = min(closest, value - previous)
        order[i] = row | (<uint32_t> (value > previous) << NEW_VALUE_BIT)
        step = value - previous
        closest = min(closest, step if step > 0 else INFINITY)
        previous = value
    column.closest = closest
    return True


cdef int argsort(bytes packed, int n, Py_ssize_t* ascending) except -1:
    """Write to `ascending` the indices that sort the n distinct doubles in `packed`."""
    cdef const double* values = <const double*> <const char*> packed
    cdef int i, j, rank
    if n > FEW_VALUES:
        order = np.frombuffer(packed).argsort().tobytes()
        memcpy(ascending, <const char*> order, n * sizeof(Py_ssize_t))
        return 0
    for i in range(n):  # a value's rank is the count of smaller ones
        rank = 0
        for j in range(n):
            rank += values[j] < values[i]
        ascending[rank] = i
    return 0


cdef class Ranks:
    """The columns of X in the two forms that split search reads. X itself is kept, not copied.

    X holds finite doubles or NaN, in any memory order. Per attribute, `n_levels` (int32) is 0 if it is
    numeric, and `usable` says whether a tree may test it. The work is done on up to `jobs` threads.
    """

    def __cinit__(self, X, n_levels, usable, int jobs=1):
        cdef const double[:, :] view = X
        cdef const int[::1] levels = n_levels
        cdef int a
        if levels.shape[0] != view.shape[1]:
            raise ValueError("X and the schema differ in their number of attributes")
        self.source = (X, n_levels, usable)
        self.arrays = []
        self.n_rows = view.shape[0]
        self.n_attributes = view.shape[1]
        self.row_stride = view.strides[0]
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
            self.columns[a].first_value = <const char*> &view[0, a]
            self.columns[a].slot = -1
        if self.n_rows * self.n_attributes < THREAD_VALUES:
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
        cdef Py_ssize_t n = self.n_rows, i, n_found_before, step = max(1, BATCH_VALUES // n)
        cdef int a, count, start = 0
        cdef bint is_numeric
        cdef uint16_t[:, ::1] numbers
        cdef double[:, ::1] values
        attributes = [
            a for a in range(self.n_attributes)
            if self.columns[a].usable and self.columns[a].n_levels <= MAX_LEVELS
        ]
        batches = [attributes[first:first + step] for first in range(0, len(attributes), step)]

        # The first pass. `found` gets a tuple for each attribute that is to be binned. Its first three items
        # sort the attributes into the order of their slots, and `start` is where it has room in `bin_of`.
        found = []
        kept = []  # keeps alive the arrays of numbers that `found` holds addresses in
        for batch, counts, numbers, values in thread_map(self._number_batch, batches, jobs):
            n_found_before = len(found)
            for i, count in enumerate(counts):
                if 0 <= count < MAX_BINS - start:
                    a = batch[i]
                    is_numeric = self.columns[a].n_levels == 0
                    packed = (<char*> &values[i, 0])[:count * sizeof(double)] if is_numeric else None
                    found.append((is_numeric, count, a, <size_t> &numbers[i, 0], packed, start))
                    start += count + 1  # and a bin for unknown
            if len(found) > n_found_before:
                kept.append(numbers.base)
        if not found:
            return
        found.sort()

        # The second pass.
        cdef uint16_t[:, ::1] bins = np.empty((n, len(found)), dtype=np.uint16)
        cdef double[::1] bin_values = np.empty(start)
        cdef uint16_t[::1] bin_of = np.empty(start, dtype=np.uint16)  # per attribute, each number's bin
        cdef bytearray slots = bytearray(len(found) * sizeof(Numbered))  # an object, to pass to the threads
        cdef Numbered* numbered = <Numbered*> <char*> slots
        self.bins = &bins[0, 0]
        self.arrays += [bins, bin_values]
        for _, count, a, address, packed, start in found:
            numbered[self.n_binned] = Numbered(numbers=<uint16_t*> <size_t> address, bins=&bin_of[start])
            self.add_slot(a, count, packed, &bin_values[0], &bin_of[start])
        step = max(1, 8 * BATCH_VALUES // self.n_binned)
        list(thread_map(partial(self._write_bins, slots, step), range(0, n, step), jobs))

    def _number_batch(self, list batch):
        """`batch`, and for each of its attributes what `number_column` gives: count, numbers and values."""
        cdef Py_ssize_t n = self.n_rows, j
        cdef int count, max_count = min(MAX_VALUES, n // ROWS_PER_VALUE)
        cdef uint16_t[:, ::1] numbers = np.empty((len(batch), n), dtype=np.uint16)
        cdef double[:, ::1] values = np.empty((len(batch), max_count + 1))
        cdef Ranked* column
        counts = []
        for j in range(len(batch)):
            column = &self.columns[<int> batch[j]]
            with nogil:
                count = number_column(column, self.row_stride, n, max_count, &numbers[j, 0], &values[j, 0])
            counts.append(count)
        PyErr_CheckSignals()
        checkpoint()
        return batch, counts, numbers.base, values.base

    def _write_bins(self, bytearray slots, Py_ssize_t n, Py_ssize_t first):
        """Fill up to n rows of `bins`, from the row `first`."""
        cdef const Numbered* numbered = <Numbered*> <char*> slots
        with nogil:
            write_bins(numbered, self.n_binned, first, min(first + n, self.n_rows), <uint16_t*> self.bins)

    cdef add_slot(self, int attribute, int count, values, double* bin_values, uint16_t* bin_of):
        cdef Ranked* column = &self.columns[attribute]
        cdef int i, first = self.first_bins[self.n_binned]
        cdef const double* unsorted
        cdef Py_ssize_t[MAX_VALUES] ascending
        column.slot = self.n_binned
        column.first_bin = first
        column.n_values = count
        column.values = bin_values + first
        column.closest = INFINITY
        self.binned[self.n_binned] = attribute
        self.n_binned += 1
        self.first_bins[self.n_binned] = first + count + 1
        bin_of[0] = first + count  # unknown
        if values is None:
            self.n_nominal += 1
            for i in range(count):
                bin_of[1 + i] = first + i
            return
        unsorted = <const double*> <const char*> values
        argsort(values, count, ascending)
        for i in range(count):
            bin_of[1 + ascending[i]] = first + i
            bin_values[first + i] = unsorted[ascending[i]]
            if i > 0:
                column.closest = min(column.closest, bin_values[first + i] - bin_values[first + i - 1])

    cdef order_columns(self, attributes, int jobs):
        cdef Py_ssize_t step = max(1, BATCH_VALUES // self.n_rows)
        batches = [attributes[first:first + step] for first in range(0, len(attributes), step)]
        self.arrays += thread_map(self._order_batch, batches, jobs)

    def _order_batch(self, list batch):
        """Sort the rows by each of these attributes. Returns the array that their `order`s point into."""
        cdef Py_ssize_t n = self.n_rows, stride = self.row_stride, row, j
        cdef uint32_t[:, ::1] order = np.empty((len(batch), n), dtype=np.uint32)
        cdef uint64_t[:, ::1] keys = np.empty((len(batch), n), dtype=np.uint64)
        cdef uint64_t row_bits = (1 << int(n).bit_length()) - 1
        cdef Ranked* column
        cdef bint ordered
        for j in range(len(batch)):
            column = &self.columns[<int> batch[j]]
            with nogil:
                write_keys(column.first_value, stride, n, row_bits, &keys[j, 0])
        keys.base.sort()
        for j in range(len(batch)):
            column = &self.columns[<int> batch[j]]
            column.order = &order[j, 0]
            with nogil:
                if n > BATCH_VALUES:  # shorter columns seldom have any
                    settle_near_ties(column.first_value, stride, n, row_bits, &keys[j, 0])
                for row in range(n):
                    order[j, row] = keys[j, row] & row_bits
                ordered = mark_new_values(column, stride, n, &order[j, 0])
            if not ordered:  # some values differ only in the row's bits, so sort by the values themselves
                rows = order.base[j] & ROW_MASK
                order.base[j] = rows[self.source[0][rows, batch[j]].argsort(kind="stable")]
                mark_new_values(column, stride, n, &order[j, 0])
        PyErr_CheckSignals()
        checkpoint()
        return order
