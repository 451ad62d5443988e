"""Counting: a node's weight per class and value, for the attributes that have few values."""

cimport cython
from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memcpy, memset

from c45ens.tree.core._intrinsics cimport prefetch
from c45ens.tree.core._kernel_table cimport LANES, padded
from c45ens.tree.core._workspace cimport reserve

cdef enum:
    AHEAD = 6  # cases
    MOST_CELLS = 1 << 22  # in all sheets together


cdef inline void add_to_bins(double* row, const uint16_t* bins, int n_words, double weight) noexcept nogil:
    """Four bins to a word, all read before the first is written; see split/__init__.py."""
    cdef uint64_t[4] words
    cdef int i, j
    for i in range(n_words):
        memcpy(&words[i], bins + 4 * i, sizeof(uint64_t))
    for i in range(n_words):
        for j in range(4):
            row[<uint16_t> (words[i] >> 16 * j)] += weight


@cython.final
cdef class Histogram(Part):
    cdef int start(self, Context context) except -1:
        Part.start(self, context)
        cdef int n_classes = self.table.n_classes
        self.most_slots = self.table.n_binned if self.rules.values_per_case > 0 else 0
        while <Py_ssize_t> self.table.first_bins[self.most_slots] * n_classes > MOST_CELLS:
            self.most_slots -= 1
        self.stride = padded(self.table.first_bins[self.most_slots]) + LANES  # to spread over the cache
        self.sheet_size = n_classes * self.stride
        self.n_sheets = min(max(MOST_CELLS // self.sheet_size, 1), <Py_ssize_t> MOST_SHEETS)
        reserve(self, &self.all_cells, self.n_sheets * self.sheet_size * sizeof(double))
        reserve(self, &self.totals, self.stride * sizeof(double))
        return 0

    cdef int slots_for(self, Py_ssize_t n_cases, int most_slots) noexcept nogil:
        """How many slots to count: not the numeric attributes with far more values than cases."""
        cdef const int* first_bins = self.table.first_bins
        cdef double most_bins = self.rules.values_per_case * n_cases
        most_bins = max(most_bins, min(2.5 * most_bins, 40))  # a few bins cost less than any list
        cdef int n = min(most_slots, self.most_slots)
        while n > self.table.n_nominal and first_bins[n] - first_bins[n - 1] > most_bins:
            n -= 1
        return n

    cdef void turn_to(self, int sheet, int n_slots) noexcept nogil:
        self.sheet, self.n_slots, self.cells = sheet, n_slots, self.all_cells + sheet * self.sheet_size

    cdef void count(self, const Site* site) noexcept nogil:
        cdef int k
        cdef size_t size = padded(self.table.first_bins[self.n_slots]) * sizeof(double)
        for k in range(site.n_classes):
            memset(self.cells + site.classes[k].label * self.stride, 0, size)
        self.add_cases(site.cases, site.n, 1)
        self.sheets[self.sheet] = Sheet(0, site.weight)

    cdef void take_from_sheet_below(self, const Site* site) noexcept nogil:
        cdef int k
        cdef double* row
        for k in range(site.n_classes):
            row = self.cells + site.classes[k].label * self.stride
            self.kernels.add(row - self.sheet_size, row, -1, self.table.first_bins[self.n_slots])

    cdef bint is_worth_keeping(self, int n_slots, Py_ssize_t n_spared, int n_classes) noexcept nogil:
        """Whether another sheet fits, and counting the spared cases costs more than a pass over it."""
        cdef Py_ssize_t n_cells = <Py_ssize_t> self.table.first_bins[n_slots] * n_classes
        return self.sheet + 1 < self.n_sheets and 3 * n_spared * n_slots > n_cells

    cdef bint pass_to(self, double weight, double lightest) noexcept nogil:
        """Whether a branch may inherit the sheet: subtraction's residue must be far below any case."""
        cdef Sheet* sheet = &self.sheets[self.sheet]
        sheet.empty = lightest / 2
        if sheet.counted_weight > 1e9:  # the residue in an empty bin could pass for a whole case
            return False
        return weight >= 1e-2 * sheet.counted_weight and lightest >= 1e-9 * sheet.counted_weight

    cdef void sum_bins(self, const Site* site) noexcept nogil:
        cdef int k
        cdef Py_ssize_t n_bins = self.table.first_bins[self.n_slots]
        self.empty = self.sheets[self.sheet].empty
        memcpy(self.totals, self.cells + site.classes[0].label * self.stride, padded(n_bins) * sizeof(double))
        for k in range(1, site.n_classes):
            self.kernels.add(self.totals, self.cells + site.classes[k].label * self.stride, 1, n_bins)

    cdef void add_cases(self, const Case* cases, Py_ssize_t n, double sign) noexcept nogil:
        cdef Py_ssize_t i, slot, n_slots = self.n_slots, width = self.table.n_binned
        cdef const uint16_t* bins
        cdef double* row
        cdef double weight
        for i in range(n):
            bins = self.table.bins + cases[i].row * width
            row = self.cells + cases[i].label * self.stride
            weight = sign * cases[i].weight
            prefetch(self.table.bins + cases[min(i + AHEAD, n - 1)].row * width)
            for slot in range(n_slots >> 4):  # this is the core's hottest loop
                add_to_bins(row, bins + 16 * slot, 4, weight)
            if n_slots & 8:
                add_to_bins(row, bins + (n_slots & ~15), 2, weight)
            if n_slots & 4:
                add_to_bins(row, bins + (n_slots & ~7), 1, weight)
            for slot in range(n_slots & ~3, n_slots):
                row[bins[slot]] += weight
