"""The class weights up to each value of numeric attributes, from the histogram or a sorted list."""

cimport cython
from libc.string cimport memset

from c45ens.datasets._ranks cimport cell
from c45ens.tree.core._common cimport Case, choose
from c45ens.tree.core._kernel_table cimport LANES, padded
from c45ens.tree.core._workspace cimport reserve, tick
from c45ens.tree.split._entropy cimport xlogx
from c45ens.tree.split._histogram cimport is_counted
from c45ens.tree.split._lists cimport NEW_VALUE, UNKNOWN, case_of, list_at

cdef enum:
    FEW = 4  # classes whose running sums are kept at once, in registers
    FULL = 512  # values; many more would leave the fastest cache


cdef inline void accumulate_bins(
    const double** cells, int n_classes, const int32_t* codes, Py_ssize_t n, double* left, Py_ssize_t stride
) noexcept nogil:
    """Called with a constant `n_classes`, so that its loops unroll."""
    cdef double[FEW] sums
    cdef Py_ssize_t i, k
    for k in range(n_classes):
        sums[k] = 0
    for i in range(n):
        for k in range(n_classes):
            sums[k] += cells[k][codes[i]]
            left[k * stride + i] = sums[k]


cdef inline Py_ssize_t accumulate_cases(
    const Entry* entries, Py_ssize_t n, const double* by_class, int n_classes,
    int32_t* codes, double* left, Py_ssize_t stride,
) noexcept nogil:
    """As `accumulate_bins`, along a list. Returns the number of values."""
    cdef double[FEW] sums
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
cdef class Batch(Part):
    def __cinit__(self, Histogram histogram, SortedLists lists):
        self.histogram, self.lists = histogram, lists

    cdef int visit(self, const Site* site) except -1 nogil:
        """Turn to a node."""
        self.site, self.has_by_class = site[0], False
        return reserve(self, &self.totals, site.n_classes * sizeof(double))

    cdef int open(self, int attribute, Py_ssize_t origin) except -1 nogil:
        """Start afresh at `origin`, for this attribute and others like it."""
        cdef int k
        cdef Py_ssize_t room = FULL + self.site.n
        self.source, self.alone = self.source_of(attribute), self.has_unknown(attribute)
        self.origin = self.end = origin
        if self.source == COUNTED:
            room = min(room, self.histogram.stride)
        elif self.source == LISTED and not self.has_by_class:
            self.spread_by_class()
        self.stride = padded(room + 1) + 3 * LANES  # so that the classes spread over the cache
        reserve(self, &self.codes, (origin + self.stride) * sizeof(int32_t))
        reserve(self, &self.info, (origin + self.stride) * sizeof(double))
        reserve(self, &self.weight, (origin + self.stride) * sizeof(double))
        cdef int n_rows = 3 if self.source == SUMMED else self.site.n_classes  # see `add_summed`
        reserve(self, &self.left, n_rows * self.stride * sizeof(double))
        for k in range(self.site.n_classes):
            self.totals[k] = self.site.classes[k].weight
        return 0

    cdef bint takes(self, int attribute) noexcept nogil:
        """Whether the attribute can join the open batch."""
        return (
            self.end - self.origin < FULL
            and self.source == self.source_of(attribute)
            and not (self.alone or self.has_unknown(attribute))
        )

    cdef inline Source source_of(self, int attribute) noexcept nogil:
        if is_counted(self.histogram, &self.table.columns[attribute]):
            return COUNTED
        return LISTED if self.site.n_classes <= FEW else SUMMED

    cdef inline bint has_unknown(self, int attribute) noexcept nogil:
        cdef const Ranked* column = &self.table.columns[attribute]
        if not column.has_unknown:
            return False
        if is_counted(self.histogram, column):
            return self.histogram.totals[column.first_bin + column.n_values] > self.histogram.empty
        return list_at(self.lists, attribute, self.site.start)[self.site.n - 1] & UNKNOWN

    cdef Py_ssize_t add(self, int attribute) except -1 nogil:
        """Append the attribute's values and return how many there are; 0 if they allow no cut."""
        cdef Py_ssize_t k, n_values, n = self.site.n
        cdef const Entry* entries
        if self.source == COUNTED:
            n_values = self.add_counted(&self.table.columns[attribute])
        else:
            entries = list_at(self.lists, attribute, self.site.start)
            while self.alone and n and entries[n - 1] & UNKNOWN:
                n -= 1
            n_values = self.add_listed(entries, n) if self.source == LISTED else self.add_summed(entries, n)
            tick(self, n)
        n_values *= n_values > 1
        self.end += n_values
        if self.alone and n_values and self.source != SUMMED:
            for k in range(self.site.n_classes):
                self.totals[k] = self.left[k * self.stride + n_values - 1]
        return n_values

    cdef inline Py_ssize_t add_counted(self, const Ranked* column) noexcept nogil:
        cdef const double* cells[FEW]
        cdef const double* totals = self.histogram.totals + column.first_bin
        cdef double empty = self.histogram.empty
        cdef int32_t* codes = self.codes + self.end
        cdef double* left
        cdef Py_ssize_t i, k, width, first = 0, n = 0, stride = self.stride
        for i in range(column.n_values):
            codes[n] = i
            n += totals[i] > empty
        while first < self.site.n_classes:
            first = min(first, self.site.n_classes - 2)  # a last class on its own takes a partner
            width = min(<Py_ssize_t> FEW, self.site.n_classes - first)
            left = self.left + first * stride + (self.end - self.origin)
            for k in range(FEW):
                cells[k] = self.histogram.cells + column.first_bin + (
                    self.site.classes[first + min(k, width - 1)].label * self.histogram.stride
                )
            if width == 2:
                accumulate_bins(cells, 2, codes, n, left, stride)
            elif width == 3:
                accumulate_bins(cells, 3, codes, n, left, stride)
            else:
                accumulate_bins(cells, 4, codes, n, left, stride)
            first += width
        return n

    cdef inline Py_ssize_t add_listed(self, const Entry* entries, Py_ssize_t n) noexcept nogil:
        cdef double* left = self.left + (self.end - self.origin)
        cdef int32_t* codes = self.codes + self.end
        if self.site.n_classes == 2:
            return accumulate_cases(entries, n, self.by_class, 2, codes, left, self.stride)
        if self.site.n_classes == 3:
            return accumulate_cases(entries, n, self.by_class, 3, codes, left, self.stride)
        return accumulate_cases(entries, n, self.by_class, 4, codes, left, self.stride)

    cdef Py_ssize_t add_summed(self, const Entry* entries, Py_ssize_t n) except -1 nogil:
        """A case that crosses the cut changes only its own class's term, however many classes there are."""
        cdef const Case* cases = self.site.cases
        cdef const Case* case
        cdef Py_ssize_t i, k, c, place = self.end - 1
        cdef double info = 0, weight = 0
        reserve(self, &self.per_class, 3 * self.table.n_classes * sizeof(double))
        cdef double* below = self.per_class
        cdef double* known = below + self.table.n_classes
        cdef double* term = known + self.table.n_classes
        cdef double* lefts = self.left
        cdef double* rights = lefts + self.stride
        cdef double* terms = rights + self.stride
        for k in range(self.site.n_classes):
            c = self.site.classes[k].label
            below[c], known[c] = 0, self.site.classes[k].weight
        for i in range(n, self.site.n):
            case = &cases[case_of(entries[i])]
            known[case.label] -= case.weight
        for k in range(self.site.n_classes):
            c = self.site.classes[k].label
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
            self.codes[place], self.info[place], self.weight[place] = entries[i], info, weight
        return place + 1 - self.end

    cdef int spread_by_class(self) except -1 nogil:
        """Fill `by_class`, so that summing along a list need not look at labels."""
        cdef Py_ssize_t i, k, width = self.site.n_classes
        cdef const Case* cases = self.site.cases
        cdef int label
        reserve(self, &self.by_class, self.site.n * width * sizeof(double))
        cdef double* by_class = self.by_class
        for k in range(width):
            label = self.site.classes[k].label
            for i in range(self.site.n):
                by_class[i * width + k] = choose(cases[i].label == label, cases[i].weight, 0)
        self.has_by_class = True
        return 0

    cdef double value_of(self, int attribute, int32_t code) noexcept nogil:
        cdef const Ranked* column = &self.table.columns[attribute]
        if is_counted(self.histogram, column):
            return column.values[code]
        return cell(column.cells, self.table.row_stride, self.site.cases[case_of(code)].row)
