"""Counting: a node's weight per class and value, for the attributes that have few values."""

cimport cython
from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memcpy, memset

from c45ens.tree.core._intrinsics cimport prefetch
from c45ens.tree.core._kernel_table cimport LANES, padded
from c45ens.tree.core._workspace cimport reserve

cdef enum:
    AHEAD = 6  # how many cases ahead to prefetch
    MAX_COUNTS = 1 << 22  # in all histograms together
    CASE_COST = 3  # adding a case to one bin takes about as long as subtracting this many bins

# A few bins cost less than any list, so a small node counts more than `values_per_case` says.
cdef double FEW_BINS = 40
cdef double FEW_BINS_FACTOR = 2.5

# Subtraction leaves a residue of about 1e-16 of the weight that was counted. These keep it far below any
# case.
cdef double MAX_COUNTED_WEIGHT = 1e9
cdef double MIN_NODE_SHARE = 1e-2
cdef double MIN_CASE_SHARE = 1e-9


cdef inline void add_to_bins(double* row, const uint16_t* bins, int n_words, double weight) noexcept nogil:
    """for bin in bins[:4 * n_words]: row[bin] += weight

    The bins are read four to a word, and all before the first write; split/__init__.py says why.
    """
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
        self.stride = padded(self.data.first_bins[self.max_slots]) + LANES  # spreads rows over the cache
        self.histogram_size = n_classes * self.stride
        self.max_histograms = min(max(MAX_COUNTS // self.histogram_size, 1), <Py_ssize_t> MAX_HISTOGRAMS)
        reserve(self, &self.all_counts, self.max_histograms * self.histogram_size * sizeof(double))
        reserve(self, &self.totals, self.stride * sizeof(double))
        return 0

    cdef int slots_for(self, Py_ssize_t n_cases, int max_slots) noexcept nogil:
        cdef const int* first_bins = self.data.first_bins
        cdef double max_bins = self.params.values_per_case * n_cases
        max_bins = max(max_bins, min(FEW_BINS_FACTOR * max_bins, FEW_BINS))
        cdef int n = min(max_slots, self.max_slots)
        while n > self.data.n_nominal and first_bins[n] - first_bins[n - 1] > max_bins:
            n -= 1
        return n

    cdef void select(self, int index, int n_slots) noexcept nogil:
        self.index = index
        self.n_slots = n_slots
        self.counts = self.all_counts + index * self.histogram_size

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
        cdef Py_ssize_t n_counts = <Py_ssize_t> self.data.first_bins[n_slots] * n_classes
        return self.index + 1 < self.max_histograms and CASE_COST * n_spared * n_slots > n_counts

    cdef bint allow_subtraction(self, double weight, double lightest) noexcept nogil:
        cdef HistogramInfo* info = &self.infos[self.index]
        info.empty = lightest / 2
        return (
            info.counted_weight <= MAX_COUNTED_WEIGHT
            and weight >= MIN_NODE_SHARE * info.counted_weight
            and lightest >= MIN_CASE_SHARE * info.counted_weight
        )

    cdef void sum_bins(self, const NodeStats* stats) noexcept nogil:
        cdef int k
        cdef Py_ssize_t n_bins = self.n_bins()
        cdef const double* first_row = self.counts + stats.classes[0].label * self.stride
        self.empty = self.infos[self.index].empty
        memcpy(self.totals, first_row, padded(n_bins) * sizeof(double))
        for k in range(1, stats.n_classes):
            self.kernels.add(self.totals, self.counts + stats.classes[k].label * self.stride, 1, n_bins)

    cdef inline Py_ssize_t n_bins(self) noexcept nogil:
        return self.data.first_bins[self.n_slots]

    cdef HistogramInfo save(self, const ClassWeight* classes, int n, double* saved) noexcept nogil:
        cdef Py_ssize_t k, n_bins = self.n_bins()
        for k in range(n):
            memcpy(saved + k * n_bins, self.counts + classes[k].label * self.stride, n_bins * sizeof(double))
        return self.infos[self.index]

    cdef void restore(
        self, const ClassWeight* classes, int n, const double* saved, HistogramInfo info
    ) noexcept nogil:
        cdef Py_ssize_t k, n_bins = self.n_bins()
        for k in range(n):
            memcpy(self.counts + classes[k].label * self.stride, saved + k * n_bins, n_bins * sizeof(double))
        self.infos[self.index] = info

    cdef void add_cases(self, const Case* cases, Py_ssize_t n, double sign) noexcept nogil:
        # for case in cases:
        #     for slot in range(n_slots): counts[case.label][bins[case.row][slot]] += sign * case.weight
        #
        # This is the core's hottest loop, so the slots are taken 16, 8, 4 and then 1 at a time.
        cdef Py_ssize_t i, slot, n_slots = self.n_slots, width = self.data.n_binned
        cdef const uint16_t* bins
        cdef double* row
        cdef double weight
        for i in range(n):
            bins = self.data.bins + cases[i].row * width
            row = self.counts + cases[i].label * self.stride
            weight = sign * cases[i].weight
            prefetch(self.data.bins + cases[min(i + AHEAD, n - 1)].row * width)
            for slot in range(n_slots >> 4):
                add_to_bins(row, bins + 16 * slot, 4, weight)
            if n_slots & 8:
                add_to_bins(row, bins + (n_slots & ~15), 2, weight)
            if n_slots & 4:
                add_to_bins(row, bins + (n_slots & ~7), 1, weight)
            for slot in range(n_slots & ~3, n_slots):
                row[bins[slot]] += weight
