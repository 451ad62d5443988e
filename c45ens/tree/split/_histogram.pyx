"""Counting: a node's weight per class and value, for the attributes that have few values."""

cimport cython
from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memcpy, memset

from c45ens.tree.core._intrinsics cimport prefetch
from c45ens.tree.core._kernel_table cimport LANES, padded
from c45ens.tree.core._workspace cimport reserve

cdef enum:
    AHEAD = 6  # cases
    MAX_COUNTS = 1 << 22  # in all infos together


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
cdef class Histogram(Component):
    cdef int start(self, Context context) except -1:
        Component.start(self, context)
        cdef int n_classes = self.data.n_classes
        self.max_slots = self.data.n_binned if self.params.values_per_case > 0 else 0
        while <Py_ssize_t> self.data.first_bins[self.max_slots] * n_classes > MAX_COUNTS:
            self.max_slots -= 1
        self.stride = padded(self.data.first_bins[self.max_slots]) + LANES  # to spread over the cache
        self.histogram_size = n_classes * self.stride
        self.max_histograms = min(max(MAX_COUNTS // self.histogram_size, 1), <Py_ssize_t> MAX_HISTOGRAMS)
        reserve(self, &self.all_counts, self.max_histograms * self.histogram_size * sizeof(double))
        reserve(self, &self.totals, self.stride * sizeof(double))
        return 0

    cdef int slots_for(self, Py_ssize_t n_cases, int max_slots) noexcept nogil:
        """How many slots to build: not the numeric attributes with far more values than cases."""
        cdef const int* first_bins = self.data.first_bins
        cdef double max_bins = self.params.values_per_case * n_cases
        max_bins = max(max_bins, min(2.5 * max_bins, 40))  # a few bins cost less than any list
        cdef int n = min(max_slots, self.max_slots)
        while n > self.data.n_nominal and first_bins[n] - first_bins[n - 1] > max_bins:
            n -= 1
        return n

    cdef void select(self, int index, int n_slots) noexcept nogil:
        self.index, self.n_slots, self.counts = index, n_slots, self.all_counts + index * self.histogram_size

    cdef void build(self, const NodeStats* stats) noexcept nogil:
        cdef int k
        cdef size_t size = padded(self.data.first_bins[self.n_slots]) * sizeof(double)
        for k in range(stats.n_classes):
            memset(self.counts + stats.classes[k].label * self.stride, 0, size)
        self.add_cases(stats.cases, stats.n, 1)
        self.infos[self.index] = HistogramInfo(0, stats.weight)

    cdef void subtract_from_parent(self, const NodeStats* stats) noexcept nogil:
        cdef int k
        cdef double* row
        for k in range(stats.n_classes):
            row = self.counts + stats.classes[k].label * self.stride
            self.kernels.add(row - self.histogram_size, row, -1, self.data.first_bins[self.n_slots])

    cdef bint is_worth_subtracting(self, int n_slots, Py_ssize_t n_spared, int n_classes) noexcept nogil:
        """Whether another index fits, and counting the spared cases costs more than a pass over it."""
        cdef Py_ssize_t n_counts = <Py_ssize_t> self.data.first_bins[n_slots] * n_classes
        return self.index + 1 < self.max_histograms and 3 * n_spared * n_slots > n_counts

    cdef bint allow_subtraction(self, double weight, double lightest) noexcept nogil:
        """Whether a branch may inherit the index: subtraction's residue must be far below any case."""
        cdef HistogramInfo* info = &self.infos[self.index]
        info.empty = lightest / 2
        if info.counted_weight > 1e9:  # the residue in an empty bin could pass for a whole case
            return False
        return weight >= 1e-2 * info.counted_weight and lightest >= 1e-9 * info.counted_weight

    cdef void sum_bins(self, const NodeStats* stats) noexcept nogil:
        cdef int k
        cdef Py_ssize_t n_bins = self.data.first_bins[self.n_slots]
        self.empty = self.infos[self.index].empty
        memcpy(self.totals, self.counts + stats.classes[0].label * self.stride, padded(n_bins) * sizeof(double))
        for k in range(1, stats.n_classes):
            self.kernels.add(self.totals, self.counts + stats.classes[k].label * self.stride, 1, n_bins)

    cdef void add_cases(self, const Case* cases, Py_ssize_t n, double sign) noexcept nogil:
        cdef Py_ssize_t i, slot, n_slots = self.n_slots, width = self.data.n_binned
        cdef const uint16_t* bins
        cdef double* row
        cdef double weight
        for i in range(n):
            bins = self.data.bins + cases[i].row * width
            row = self.counts + cases[i].label * self.stride
            weight = sign * cases[i].weight
            prefetch(self.data.bins + cases[min(i + AHEAD, n - 1)].row * width)
            for slot in range(n_slots >> 4):  # this is the core's hottest loop
                add_to_bins(row, bins + 16 * slot, 4, weight)
            if n_slots & 8:
                add_to_bins(row, bins + (n_slots & ~15), 2, weight)
            if n_slots & 4:
                add_to_bins(row, bins + (n_slots & ~7), 1, weight)
            for slot in range(n_slots & ~3, n_slots):
                row[bins[slot]] += weight
