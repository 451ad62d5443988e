"""The class weights up to each value of numeric attributes, from the histogram or a sorted list."""

cimport cython
from libc.string cimport memset

from c45ens.datasets._ranks cimport read_value
from c45ens.tree.core._common cimport Case, if_else
from c45ens.tree.core._kernel_table cimport LANES, padded
from c45ens.tree.core._workspace cimport reserve, tick
from c45ens.tree.split._entropy cimport xlogx
from c45ens.tree.split._histogram cimport is_counted
from c45ens.tree.split._lists cimport NEW_VALUE, UNKNOWN, case_of, list_at

cdef enum:
    FEW_CLASSES = 4  # classes whose running sums are kept at once, in registers
    BATCH_VALUES = 512  # many more would not fit in the fastest cache


cdef inline void accumulate_bins(
    const double** counts, int n_classes, const int32_t* codes, Py_ssize_t n, double* left, Py_ssize_t stride
) noexcept nogil:
    """Write each class's running sum over n bins.

    Callers pass a constant `n_classes`, so that loops unroll.
    """
    cdef double[FEW_CLASSES] sums
    cdef Py_ssize_t i, k
    for k in range(n_classes):
        sums[k] = 0
    for i in range(n):
        for k in range(n_classes):
            sums[k] += counts[k][codes[i]]
            left[k * stride + i] = sums[k]


cdef inline Py_ssize_t accumulate_cases(
    const Entry* entries, Py_ssize_t n, const double* by_class, int n_classes,
    int32_t* codes, double* left, Py_ssize_t stride,
) noexcept nogil:
    """As `accumulate_bins`, along a list. Returns the number of distinct values.

    Every entry writes its value's sums, and the last write stays. That is, without a jump:

        for entry in entries:
            sums[its class] += its weight
            if it is the last of its value: codes.append(entry); left.append(sums)
    """
    cdef double[FEW_CLASSES] sums
    cdef Py_ssize_t i, k, place = -1
    cdef Entry entry
    for k in range(n_classes):
        sums[k] = 0
    for i in range(n):
        entry = entries[i]
        place += entry & NEW_VALUE
        codes[place] = entry
        for k in range(n_classes):
            sums[k] += by_class[case_of(entry) * n_classes + k]
            left[k * stride + place] = sums[k]
    return place + 1


@cython.final
cdef class Batch(Component):
    def __cinit__(self, Histogram histogram, SortedLists lists):
        self.histogram = histogram
        self.lists = lists

    cdef int set_node(self, const NodeStats* stats) except -1 nogil:
        self.stats = stats[0]
        self.has_by_class = False
        return reserve(self, &self.totals, stats.n_classes * sizeof(double))

    cdef int open(self, int attribute, Py_ssize_t origin) except -1 nogil:
        cdef int k
        cdef Py_ssize_t room = BATCH_VALUES + self.stats.n
        self.source = self.source_of(attribute)
        self.holds_unknown = self.has_unknown(attribute)
        self.origin = self.end = origin
        if self.source == FROM_HISTOGRAM:
            room = min(room, self.histogram.stride)
        elif self.source == FROM_LIST and not self.has_by_class:
            self.spread_by_class()
        self.stride = padded(room + 1) + 3 * LANES  # an odd number of lines spreads the rows over the cache
        reserve(self, &self.codes, (origin + self.stride) * sizeof(int32_t))
        reserve(self, &self.info, (origin + self.stride) * sizeof(double))
        reserve(self, &self.weight, (origin + self.stride) * sizeof(double))
        cdef int n_rows = 3 if self.source == INCREMENTAL else self.stats.n_classes  # see `add_incrementally`
        reserve(self, &self.left, n_rows * self.stride * sizeof(double))
        for k in range(self.stats.n_classes):
            self.totals[k] = self.stats.classes[k].weight
        return 0

    cdef bint accepts(self, int attribute) noexcept nogil:
        return (
            self.end - self.origin < BATCH_VALUES
            and self.source == self.source_of(attribute)
            and not (self.holds_unknown or self.has_unknown(attribute))
        )

    cdef inline Source source_of(self, int attribute) noexcept nogil:
        if is_counted(self.histogram, &self.data.columns[attribute]):
            return FROM_HISTOGRAM
        return FROM_LIST if self.stats.n_classes <= FEW_CLASSES else INCREMENTAL

    cdef inline bint has_unknown(self, int attribute) noexcept nogil:
        cdef const Ranked* column = &self.data.columns[attribute]
        if not column.has_unknown:
            return False
        if is_counted(self.histogram, column):
            return self.histogram.totals[column.first_bin + column.n_values] > self.histogram.empty
        return list_at(self.lists, attribute, self.stats.start)[self.stats.n - 1] & UNKNOWN

    cdef Py_ssize_t add(self, int attribute) except -1 nogil:
        cdef Py_ssize_t k, n_values, n = self.stats.n
        cdef const Entry* entries
        if self.source == FROM_HISTOGRAM:
            n_values = self.add_from_histogram(&self.data.columns[attribute])
        else:
            entries = list_at(self.lists, attribute, self.stats.start)
            while self.holds_unknown and n and entries[n - 1] & UNKNOWN:
                n -= 1
            if self.source == FROM_LIST:
                n_values = self.add_from_list(entries, n)
            else:
                n_values = self.add_incrementally(entries, n)
            tick(self, n)
        n_values *= n_values > 1  # if n_values == 1: n_values = 0
        self.end += n_values
        if self.holds_unknown and n_values and self.source != INCREMENTAL:
            for k in range(self.stats.n_classes):
                self.totals[k] = self.left[k * self.stride + n_values - 1]
        return n_values

    cdef inline Py_ssize_t add_from_histogram(self, const Ranked* column) noexcept nogil:
        cdef const double* counts[FEW_CLASSES]
        cdef const double* totals = self.histogram.totals + column.first_bin
        cdef double empty = self.histogram.empty
        cdef int32_t* codes = self.codes + self.end
        cdef double* left
        cdef Py_ssize_t i, k, width, first = 0, n = 0, stride = self.stride
        # codes = [i for i in range(n_values) if totals[i] > empty]
        for i in range(column.n_values):
            codes[n] = i
            n += totals[i] > empty
        while first < self.stats.n_classes:
            first = min(first, self.stats.n_classes - 2)  # a last class on its own repeats the one before
            width = min(<Py_ssize_t> FEW_CLASSES, self.stats.n_classes - first)
            left = self.left + first * stride + (self.end - self.origin)
            for k in range(FEW_CLASSES):
                counts[k] = self.histogram.counts + column.first_bin + (
                    self.stats.classes[first + min(k, width - 1)].label * self.histogram.stride
                )
            if width == 2:
                accumulate_bins(counts, 2, codes, n, left, stride)
            elif width == 3:
                accumulate_bins(counts, 3, codes, n, left, stride)
            else:
                accumulate_bins(counts, 4, codes, n, left, stride)
            first += width
        return n

    cdef inline Py_ssize_t add_from_list(self, const Entry* entries, Py_ssize_t n) noexcept nogil:
        cdef double* left = self.left + (self.end - self.origin)
        cdef int32_t* codes = self.codes + self.end
        if self.stats.n_classes == 2:
            return accumulate_cases(entries, n, self.by_class, 2, codes, left, self.stride)
        if self.stats.n_classes == 3:
            return accumulate_cases(entries, n, self.by_class, 3, codes, left, self.stride)
        return accumulate_cases(entries, n, self.by_class, 4, codes, left, self.stride)

    cdef Py_ssize_t add_incrementally(self, const Entry* entries, Py_ssize_t n) except -1 nogil:
        # A case that crosses the cut changes only its own class's term, xlogx(left) + xlogx(right), however
        # many classes there are. The loop is cut in three so that a kernel can take the logarithms in
        # between.
        cdef const Case* cases = self.stats.cases
        cdef const Case* case
        cdef Py_ssize_t i, k, c, place = self.end - 1
        cdef double info = 0, weight = 0
        reserve(self, &self.per_class, 3 * self.data.n_classes * sizeof(double))
        cdef double* below = self.per_class
        cdef double* known = below + self.data.n_classes
        cdef double* term = known + self.data.n_classes
        cdef double* lefts = self.left
        cdef double* rights = lefts + self.stride
        cdef double* terms = rights + self.stride
        for k in range(self.stats.n_classes):
            c = self.stats.classes[k].label
            below[c], known[c] = 0, self.stats.classes[k].weight
        for i in range(n, self.stats.n):
            case = &cases[case_of(entries[i])]
            known[case.label] -= case.weight
        for k in range(self.stats.n_classes):
            c = self.stats.classes[k].label
            self.totals[k], term[c] = known[c], xlogx(known[c])
            info += term[c]
        memset(terms, 0, padded(n) * sizeof(double))
        for i in range(n):
            case = &cases[case_of(entries[i])]
            below[case.label] += case.weight
            lefts[i], rights[i] = below[case.label], known[case.label] - below[case.label]
        self.kernels.add_xlogx(terms, lefts, n)
        self.kernels.add_xlogx(terms, rights, n)
        for i in range(n):
            case = &cases[case_of(entries[i])]
            info += terms[i] - term[case.label]
            term[case.label] = terms[i]
            weight += case.weight
            place += entries[i] & NEW_VALUE
            self.codes[place] = entries[i]
            self.info[place] = info
            self.weight[place] = weight
        return place + 1 - self.end

    cdef int spread_by_class(self) except -1 nogil:
        cdef Py_ssize_t i, k, width = self.stats.n_classes
        cdef const Case* cases = self.stats.cases
        cdef int label
        reserve(self, &self.by_class, self.stats.n * width * sizeof(double))
        cdef double* by_class = self.by_class
        for k in range(width):
            label = self.stats.classes[k].label
            for i in range(self.stats.n):
                by_class[i * width + k] = if_else(cases[i].label == label, cases[i].weight, 0)
        self.has_by_class = True
        return 0

    cdef double value_of(self, int attribute, int32_t code) noexcept nogil:
        cdef const Ranked* column = &self.data.columns[attribute]
        if is_counted(self.histogram, column):
            return column.values[code]
        return read_value(column.first_value, self.data.row_stride, self.stats.cases[case_of(code)].row)
