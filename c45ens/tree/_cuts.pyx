"""Numeric attributes: the gain of every cut, and the cut that C4.5 takes.

An attribute goes through `gather`, `sum_classes`, `rate` and `pick`. They are separate so that at a small
node each step can run over many attributes, which the processor then overlaps.
"""

cimport cython

from c45ens.datasets._ranks cimport cell
from c45ens.tree._common cimport EPSILON, TIE, Case, zero_or_one
from c45ens.tree._entropy cimport xlogx
from c45ens.tree._vectors cimport Sides, padded
from c45ens.tree._histogram cimport is_counted
from c45ens.tree._lists cimport NEW_VALUE, UNKNOWN, case_of, list_at
from c45ens.tree._workspace cimport reserve, tick

cdef enum:
    FEW_CLASSES = 4  # up to here, running sums fit in registers
    MOST_SIDE = 25  # C4.5's cap on the least weight of a side


cdef inline Py_ssize_t accumulate(
    const Entry* entries, Py_ssize_t n, const double* by_class, int n_classes,
    int32_t* codes, double* left, Py_ssize_t stride,
) noexcept nogil:
    """Each class's weight up to each value. Called with a constant `n_classes`, so that its loops unroll."""
    cdef double sums[FEW_CLASSES]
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
cdef class Cuts(Workspace):
    cdef void visit(self, const Site* site) noexcept nogil:
        self.site, self.has_by_class = site[0], False
        self.n_held = self.n_waiting = 0

    cdef int gather(self, Profile* profile) except -1 nogil:
        cdef const Column* column = &self.ranks.columns[profile.attribute]
        cdef bint counted = is_counted(self.histogram, column)
        cdef Py_ssize_t n = column.n_values if counted else self.site.n
        cdef Py_ssize_t end = self.n_held + padded(n + 1)
        cdef const Entry* entries
        reserve(self, &self.codes, end * sizeof(int32_t))
        reserve(self, &self.gain, end * sizeof(double))
        reserve(self, &self.split_info, end * sizeof(double))
        reserve(self, &self.scores, padded(n) * sizeof(double))
        profile.first, profile.left = self.n_held, -1
        if counted:
            self.gather_counted(profile, column)
        else:
            entries = list_at(self.lists, profile.attribute, self.site.start)
            while n and entries[n - 1] & UNKNOWN:
                n -= 1
            if n < 2:
                profile.n = 0
            elif self.site.n_classes <= FEW_CLASSES:
                self.gather_few_classes(profile, entries, n)
            else:
                self.gather_many_classes(profile, entries, n)
        self.n_held += padded(profile.n)
        return tick(self, n)

    cdef int gather_counted(self, Profile* profile, const Column* column) except -1 nogil:
        cdef const double* totals = self.histogram.totals + column.first_bin
        cdef const double* cells = self.histogram.cells + column.first_bin
        cdef int32_t* codes = self.codes + profile.first
        cdef double empty = self.histogram.empty, one_sum, other_sum
        cdef Py_ssize_t i, k, partner, n = 0
        cdef const double* one
        cdef const double* other
        for i in range(column.n_values):
            codes[n] = i
            n += totals[i] > empty
        profile.n = n if n > 1 else 0
        if n < 2:
            return 0
        cdef double* left = self.wait(profile, n)
        cdef Py_ssize_t stride = profile.stride
        for k in range(0, self.site.n_classes, 2):  # two at a time, since each sum waits on its last addition
            partner = min(k + 1, self.site.n_classes - 1)
            one = cells + self.site.classes[k].label * self.histogram.stride
            other = cells + self.site.classes[partner].label * self.histogram.stride
            one_sum = other_sum = 0
            for i in range(n):
                one_sum += one[codes[i]]
                other_sum += other[codes[i]]
                left[k * stride + i], left[partner * stride + i] = one_sum, other_sum
        return 0

    cdef int gather_few_classes(self, Profile* profile, const Entry* entries, Py_ssize_t n) except -1 nogil:
        if not self.has_by_class:
            self.spread_by_class()
        cdef double* left = self.wait(profile, n)
        cdef int32_t* codes = self.codes + profile.first
        if self.site.n_classes == 2:
            profile.n = accumulate(entries, n, self.by_class, 2, codes, left, profile.stride)
        elif self.site.n_classes == 3:
            profile.n = accumulate(entries, n, self.by_class, 3, codes, left, profile.stride)
        else:
            profile.n = accumulate(entries, n, self.by_class, 4, codes, left, profile.stride)
        return 0

    cdef int gather_many_classes(self, Profile* profile, const Entry* entries, Py_ssize_t n) except -1 nogil:
        """Moving one case over the cut changes only its own class's term, so the cost ignores their number."""
        cdef const Case* cases = self.site.cases
        cdef Py_ssize_t i, k, c, place = -1, width = self.rules.n_classes
        cdef double info = 0, weight = 0
        reserve(self, &self.per_class, 3 * width * sizeof(double))
        reserve(self, &self.left, (self.n_waiting + 2 * padded(n)) * sizeof(double))
        cdef double* below = self.per_class
        cdef double* known = below + width
        cdef double* term = known + width
        cdef double* lefts = self.left + self.n_waiting
        cdef double* rights = lefts + padded(n)
        cdef int32_t* codes = self.codes + profile.first
        cdef double* infos = self.gain + profile.first
        cdef double* weights = self.split_info + profile.first
        for k in range(self.site.n_classes):
            c = self.site.classes[k].label
            below[c], known[c] = 0, self.site.classes[k].weight
        for i in range(n, self.site.n):
            known[cases[case_of(entries[i])].label] -= cases[case_of(entries[i])].weight
        for k in range(self.site.n_classes):
            c = self.site.classes[k].label
            term[c] = xlogx(known[c])
            info += term[c]
        for i in range(n):
            c = cases[case_of(entries[i])].label
            below[c] += cases[case_of(entries[i])].weight
            lefts[i], rights[i] = below[c], known[c] - below[c]
        self.kernels.pair_xlogx(lefts, rights, n)
        for i in range(n):
            c = cases[case_of(entries[i])].label
            info += lefts[i] - term[c]
            term[c] = lefts[i]
            weight += cases[case_of(entries[i])].weight
            place += entries[i] & NEW_VALUE
            codes[place] = entries[i]
            infos[place], weights[place] = info, weight
        profile.n = place + 1
        return 0

    cdef int spread_by_class(self) except -1 nogil:
        cdef Py_ssize_t i, k, width = self.site.n_classes
        cdef const Case* cases = self.site.cases
        cdef int label
        reserve(self, &self.by_class, self.site.n * width * sizeof(double))
        cdef double* by_class = self.by_class
        for k in range(width):
            label = self.site.classes[k].label
            for i in range(self.site.n):
                by_class[i * width + k] = cases[i].weight * zero_or_one(cases[i].label == label)
        self.has_by_class = True
        return 0

    cdef inline double* wait(self, Profile* profile, Py_ssize_t most_values) except NULL nogil:
        """Room for a profile's class weights, until `sum_classes`."""
        profile.left, profile.stride = self.n_waiting, padded(most_values)
        self.n_waiting += profile.stride * self.site.n_classes
        reserve(self, &self.left, self.n_waiting * sizeof(double))
        return self.left + profile.left

    cdef void sum_classes(self, Profile* profile) noexcept nogil:
        if profile.left >= 0:
            self.kernels.sum_classes(
                self.gain + profile.first, self.split_info + profile.first,
                self.left + profile.left, profile.stride, self.site.n_classes, profile.n,
            )

    cdef void rate(self, Profile* profile) noexcept nogil:
        cdef double* info = self.gain + profile.first
        cdef double* weight = self.split_info + profile.first
        cdef Sides sides
        profile.gains.count = 0
        if profile.n < 2:
            return
        sides.known, sides.per_weight = weight[profile.n - 1], 1 / self.site.weight
        sides.known_info, sides.whole_info = self.site.info, self.site.weight_info
        if self.site.weight - sides.known > 1e-14 * self.site.weight:
            sides.known_info = xlogx(sides.known) - info[profile.n - 1]
            sides.whole_info -= xlogx(self.site.weight - sides.known)
        sides.min_cases = self.rules.min_cases
        sides.least_side = 0.1 * sides.known / self.rules.n_classes
        sides.least_side = sides.min_cases if sides.least_side <= sides.min_cases else min(sides.least_side, MOST_SIDE)
        if self.rules.min_gap > 0:
            self.close_narrow_gaps(profile)
        profile.gains = self.kernels.rate_cuts(info, weight, profile.n, &sides)

    cdef void close_narrow_gaps(self, const Profile* profile) noexcept nogil:
        cdef Py_ssize_t i
        cdef double low, high
        if self.ranks.columns[profile.attribute].closest > 2 * self.rules.min_gap:
            return
        high = self.value_of(profile.attribute, self.codes[profile.first])
        for i in range(profile.first, profile.first + profile.n - 1):
            low, high = high, self.value_of(profile.attribute, self.codes[i + 1])
            if not low < high - self.rules.min_gap:
                self.split_info[i] = 0  # with no weight on one side, it is no candidate

    cdef Split pick(self, Profile* profile) noexcept nogil:
        cdef Split split
        cdef double count = profile.gains.count
        profile.penalty = 0
        if count == 0:
            split.attribute = -1
        elif self.rules.classic:
            split = self.split_at(
                profile, self.kernels.best_cut(self.score(profile, profile.gains.mean - EPSILON), profile.n, True)
            )
        else:
            profile.penalty = xlogx(count) / (count * self.site.weight)
            split = self.split_at(profile, self.kernels.best_cut(self.gain + profile.first, profile.n, False))
        return split

    cdef const double* score(self, const Profile* profile, double least_gain) noexcept nogil:
        self.kernels.score_cuts(
            self.scores, self.gain + profile.first, self.split_info + profile.first,
            profile.n, profile.penalty, least_gain, self.rules.by_gain,
        )
        return self.scores

    cdef Split split_at(self, const Profile* profile, Py_ssize_t cut) noexcept nogil:
        cdef Py_ssize_t i = profile.first + cut
        cdef double gain = self.gain[i] - profile.penalty
        cdef bint usable = gain > (-EPSILON if self.rules.classic else TIE)
        return Split(profile.attribute if usable else -1, self.codes[i], self.codes[i + 1], gain, self.split_info[i])

    cdef double value_of(self, int attribute, int32_t code) noexcept nogil:
        cdef const Column* column = &self.ranks.columns[attribute]
        if is_counted(self.histogram, column):
            return column.values[code]
        return cell(column.cells, self.ranks.row_stride, self.site.cases[case_of(code)].row)
