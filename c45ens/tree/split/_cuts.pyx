"""Numeric attributes: the gain of every cut, and the cut that C4.5 accepts."""

cimport cython

from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._common cimport EPSILON, TIE, if_else
from c45ens.tree.core._kernel_table cimport NO_TEST, best_of, consider, padded
from c45ens.tree.core._workspace cimport reserve
from c45ens.tree.split._batch cimport INCREMENTAL
from c45ens.tree.split._entropy cimport xlogx
from c45ens.tree.split._node cimport has_narrow_gaps, min_side_weight

cdef enum:
    SHORT_RUN = 16  # values per attribute; see `pick_short_runs`
    MAX_HELD = 1 << 21  # cuts kept for the pool; past this they are worked out twice instead
    TABULATED = 256

cdef double HEAVY = 1e6  # in a heavier node, rounding could leave a whole case beyond the last value
cdef double[TABULATED] LOGARITHMS = [xlogx(count) / max(count, 1) for count in range(TABULATED)]


@cython.final
cdef class NumericScorer(Component):
    def __cinit__(self, histogram, lists):
        self.batch = Batch(histogram, lists)

    cdef int start(self, Context context) except -1:
        Component.start(self, context)
        cdef int a, slot
        cdef bint binary
        columns = self.data.columns
        reserve(self, &self.scans, self.data.n_attributes * sizeof(AttributeScan))
        reserve(self, &self.numeric, self.data.n_attributes * sizeof(int))
        self.n_numeric = 0
        for binary in (True, False):
            for slot in range(self.data.n_nominal, self.data.n_binned):
                a = self.data.binned[slot]
                if self.data.allowed[a] and self.is_binary(a) == binary:
                    self.numeric[self.n_numeric] = a
                    self.n_numeric += 1
            self.n_binary = self.n_numeric if binary else self.n_binary
        for a in range(self.data.n_attributes):
            if self.data.allowed[a] and columns[a].slot < 0 and not columns[a].n_levels:
                self.numeric[self.n_numeric] = a
                self.n_numeric += 1
        return self.batch.start(context)

    cdef bint is_binary(self, int attribute) noexcept nogil:
        cdef const Ranked* column = &self.data.columns[attribute]
        return column.n_values <= 2 and not (column.has_unknown or has_narrow_gaps(&self.params, column))

    cdef int score_all(
        self, const NodeStats* stats, int first, bint for_pool, double* gains, double* split_infos, Candidate* cuts
    ) except -1 nogil:
        """Write the best cut of each of `numeric`, from the `first` on, at its index in the arrays."""
        cdef int j, a, n, done = first
        cdef Py_ssize_t place, origin = 0
        self.batch.set_node(stats)
        self.keeps_all_cuts = for_pool
        while done < self.n_numeric:
            n = self.score(self.numeric + done, self.n_numeric - done, origin)
            self.pick(self.numeric + done, n)
            for j in range(done, done + n):
                a = self.numeric[j]
                place = self.scans[a].best
                gains[a], split_infos[a] = self.usable_gain(a, place), self.batch.weight[place]
                cuts[a].low, cuts[a].high = self.batch.codes[place], self.batch.codes[place + 1]
            done += n
            self.keeps_all_cuts &= self.batch.end < MAX_HELD
            origin = padded(self.batch.end) if self.keeps_all_cuts else 0
        return 0

    cdef int offer(self, Pool pool, int attribute, double min_gain) except -1 nogil:
        """Offer the pool every cut of one attribute."""
        if not self.keeps_all_cuts:
            self.score(&attribute, 1, 0)
        cdef AttributeScan scan = self.scans[attribute]
        cdef const double* criteria = self.criteria_of(attribute, min_gain)
        cdef const int32_t* codes = self.batch.codes + scan.first
        cdef double gain, cutoff = pool.cutoff
        cdef Py_ssize_t cut
        for cut in range(scan.n - 1):
            if criteria[cut] > cutoff:
                gain = self.usable_gain(attribute, scan.first + cut)
                if gain > NO_TEST:
                    pool.offer(Candidate(attribute, codes[cut], codes[cut + 1], gain, criteria[cut]))
                    cutoff = pool.cutoff
        return 0

    cdef double value_of(self, int attribute, int32_t code) noexcept nogil:
        return self.batch.value_of(attribute, code)

    cdef int score(self, const int* attributes, int n, Py_ssize_t origin) except -1 nogil:
        """Rate the cuts of as many of the attributes as fit in one batch, and return how many did.

        The batch's `info` then holds gains, and its `weight` split information.
        """
        cdef int j = 0
        cdef AttributeScan* scan
        self.batch.open(attributes[0], origin)
        while j == 0 or (j < n and self.batch.accepts(attributes[j])):
            scan = &self.scans[attributes[j]]
            scan.first = self.batch.end
            scan.n = self.batch.add(attributes[j])
            j += 1
        n = j
        if self.batch.end == origin:
            return n
        cdef CutSides sides = self.sides()
        reserve(self, &self.criteria, sides.stride * sizeof(double))
        if self.batch.source != INCREMENTAL:
            self.kernels.sum_classes(
                self.batch.info + origin, self.batch.weight + origin, self.batch.end - origin, &sides
            )
        if self.params.min_gap:
            for j in range(n):
                self.close_narrow_gaps(attributes[j])
        self.kernels.score_cuts(
            self.batch.info + origin, self.batch.weight + origin, self.batch.end - origin, &sides
        )
        return n

    cdef inline CutSides sides(self) noexcept nogil:
        cdef double weight = self.batch.stats.weight, least = self.params.min_cases
        cdef CutSides sides = CutSides(
            self.batch.left, self.batch.stride, self.batch.totals, self.batch.stats.n_classes,
            weight, self.batch.stats.inverse_weight, self.batch.stats.info, self.batch.stats.weight_info,
            least, least,
        )
        cdef int k
        if self.batch.holds_unknown:
            sides.known = sides.known_info = 0
            for k in range(sides.n_classes):
                sides.known += sides.totals[k]
                sides.known_info -= xlogx(sides.totals[k])
            sides.known_info += xlogx(sides.known)
            sides.split_info_base -= xlogx(weight - sides.known)
        sides.min_side_weight = min_side_weight(&self.params, sides.known, self.data.n_classes)
        return sides

    cdef void close_narrow_gaps(self, int attribute) noexcept nogil:
        cdef AttributeScan scan = self.scans[attribute]
        cdef Py_ssize_t i
        cdef double lower
        cdef const int32_t* codes = self.batch.codes
        if not has_narrow_gaps(&self.params, &self.data.columns[attribute]):
            return
        for i in range(scan.first, scan.first + scan.n - 1):
            lower = self.batch.value_of(attribute, codes[i])
            if lower >= self.batch.value_of(attribute, codes[i + 1]) - self.params.min_gap:
                self.batch.weight[i] = 0  # with no weight on one side, it is no candidate

    cdef inline double penalty(self, Py_ssize_t count) noexcept nogil:
        """What release8 accepts off the gain of an attribute with `count` candidate cuts."""
        return (LOGARITHMS[count] if count < TABULATED else xlogx(count) / count) * self.batch.stats.inverse_weight

    cdef int pick(self, const int* attributes, int n) except -1 nogil:
        """Find the cut of each attribute just rated."""
        cdef AttributeScan* scan
        cdef const double* criteria
        cdef Best best
        cdef int j
        if not self.params.classic and self.batch.end - self.batch.origin < SHORT_RUN * n:
            return self.pick_short_runs(attributes, n)
        for j in range(n):
            scan = &self.scans[attributes[j]]
            scan.penalty, scan.best, criteria = 0, scan.first, self.batch.info + scan.first
            if scan.n == 0:
                continue
            if self.params.classic:
                criteria = self.criteria_of(attributes[j], self.kernels.mean_gain(criteria, scan.n - 1) - EPSILON)
            best = best_of(self.kernels, criteria, scan.n - 1, self.params.classic)
            scan.best += best.place
            if not self.params.classic:
                scan.penalty = self.penalty(best.count)
        return 0

    cdef int pick_short_runs(self, const int* attributes, int n) except -1 nogil:
        """The same under release8, in one loop over the batch: the end of each short loop is mispredicted."""
        cdef Py_ssize_t i, j, goes_on, origin = self.batch.origin, length = self.batch.end - origin
        cdef AttributeScan* scan
        cdef Best best = Best(0, 0, 0)
        reserve(self, &self.ends, length + 1)
        reserve(self, &self.bests, (n + 1) * sizeof(Best))
        cdef char* ends = self.ends + 1
        cdef Best* found = self.bests
        cdef const double* gains = self.batch.info + origin
        for j in range(n):
            scan = &self.scans[attributes[j]]
            ends[scan.first + scan.n - 1 - origin] = 1
            if self.batch.stats.weight > HEAVY and scan.n:
                self.batch.info[scan.first + scan.n - 1] = NO_TEST
        for i in range(length):
            consider(&best, origin + i, gains[i], False)
            found.place, found.count, goes_on, ends[i] = best.place, best.count, ends[i] - 1, 0
            found += 1 + goes_on
            best.count &= goes_on
            best.cutoff &= goes_on
        found = self.bests
        for j in range(n):
            scan = &self.scans[attributes[j]]
            scan.best = found.place * (scan.n > 0)
            scan.penalty = self.penalty(found.count * (scan.n > 0))
            found += scan.n > 0
        return 0

    cdef const double* criteria_of(self, int attribute, double min_gain) noexcept nogil:
        cdef const AttributeScan* scan = &self.scans[attribute]
        self.kernels.criterion_values(
            self.criteria, self.batch.info + scan.first, self.batch.weight + scan.first,
            scan.n - 1, scan.penalty, min_gain, self.params.by_gain,
        )
        return self.criteria

    cdef double usable_gain(self, int attribute, Py_ssize_t place) noexcept nogil:
        """A cut's gain less the penalty, or NO_TEST if C4.5 would not use it."""
        cdef const AttributeScan* scan = &self.scans[attribute]
        cdef double gain = self.batch.info[place] - scan.penalty
        return if_else((scan.n > 0) & (gain > (-EPSILON if self.params.classic else TIE)), gain, NO_TEST)
