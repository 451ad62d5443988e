"""Numeric attributes: the gain of every cut, and the cut that C4.5 keeps."""

cimport cython

from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._common cimport if_else
from c45ens.tree.core._kernel_table cimport padded
from c45ens.tree.core._workspace cimport reserve
from c45ens.tree.split._batch cimport INCREMENTAL
from c45ens.tree.split._criterion cimport (
    NO_TEST, best_of, consider, cut_penalty, has_narrow_gaps, is_narrow_gap, min_gain_for, min_side_weight,
    min_usable_gain,
)
from c45ens.tree.split._entropy cimport xlogx
from c45ens.tree.split._node cimport Candidate

cdef enum:
    FEW_VALUES = 16  # per attribute; see `pick_among_few_values`
    MAX_KEPT_CUTS = 1 << 21  # for the pool; past this, cuts are scored a second time instead

cdef double HEAVY_NODE = 1e6  # in a heavier one, rounding could make the last value look like a valid cut


@cython.final
cdef class NumericScorer(Component):
    def __cinit__(self, histogram, lists):
        self.batch = Batch(histogram, lists)

    cdef int start(self, Context context) except -1:
        Component.start(self, context)
        reserve(self, &self.scans, self.data.n_attributes * sizeof(AttributeScan))
        reserve(self, &self.attributes, self.data.n_attributes * sizeof(int))
        self.n_attributes = 0
        self.list_binned(True)
        self.n_binary = self.n_attributes
        self.list_binned(False)
        cdef int a
        for a in range(self.data.n_attributes):
            if self.data.allowed[a] and self.data.columns[a].slot < 0 and not self.data.columns[a].n_levels:
                self.attributes[self.n_attributes] = a
                self.n_attributes += 1
        return self.batch.start(context)

    cdef void list_binned(self, bint binary) noexcept nogil:
        cdef int a, slot
        for slot in range(self.data.n_nominal, self.data.n_binned):
            a = self.data.binned[slot]
            if self.data.allowed[a] and self.is_binary(a) == binary:
                self.attributes[self.n_attributes] = a
                self.n_attributes += 1

    cdef bint is_binary(self, int attribute) noexcept nogil:
        cdef const Ranked* column = &self.data.columns[attribute]
        if column.slot < 0 or column.n_values > 2:
            return False
        return not (column.has_unknown or has_narrow_gaps(&self.params, column))

    cdef int score_range(
        self, const NodeStats* stats, int first, int end, bint for_pool, AttributeScores scores
    ) except -1 nogil:
        cdef int j, a, n
        cdef Py_ssize_t place, origin = 0
        self.batch.set_node(stats)
        self.keeps_all_cuts = for_pool
        while first < end:
            n = self.score_batch(self.attributes + first, end - first, origin)
            self.pick_cuts(self.attributes + first, n)
            for j in range(first, first + n):
                a = self.attributes[j]
                place = self.scans[a].best
                scores.gains[a] = self.usable_gain(a, place)
                scores.split_infos[a] = self.batch.weight[place]
                scores.tests[a].low = self.batch.codes[place]
                scores.tests[a].high = self.batch.codes[place + 1]
            first += n
            self.keeps_all_cuts &= self.batch.end < MAX_KEPT_CUTS
            origin = padded(self.batch.end) if self.keeps_all_cuts else 0
        return 0

    cdef int offer(self, Pool pool, int attribute, double min_gain) except -1 nogil:
        if not self.keeps_all_cuts:
            self.score_batch(&attribute, 1, 0)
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

    cdef int add_gains(self, int attribute, GainSum* gains) except -1 nogil:
        if not self.keeps_all_cuts:
            self.score_batch(&attribute, 1, 0)
        cdef AttributeScan scan = self.scans[attribute]
        cdef double gain
        cdef Py_ssize_t place
        for place in range(scan.first, scan.first + scan.n - 1):
            gain = self.usable_gain(attribute, place)
            if gain > NO_TEST:
                gains.total += gain
                gains.count += 1
        return 0

    cdef double value_of(self, int attribute, int32_t code) noexcept nogil:
        return self.batch.value_of(attribute, code)

    cdef int describe_best_cut(self, int attribute, BestCut* cut) except -1 nogil:
        self.keeps_all_cuts = False
        self.score_batch(&attribute, 1, 0)
        self.pick_cuts(&attribute, 1)
        cdef AttributeScan scan = self.scans[attribute]
        cut.exists = scan.n > 0 and self.batch.info[scan.best] > NO_TEST
        if cut.exists:
            cut.lower = self.value_of(attribute, self.batch.codes[scan.best])
            cut.upper = self.value_of(attribute, self.batch.codes[scan.best + 1])
            cut.gain = self.batch.info[scan.best]
            cut.penalty = scan.penalty
            cut.split_info = self.batch.weight[scan.best]
        return 0

    cdef int score_batch(self, const int* attributes, int n, Py_ssize_t origin) except -1 nogil:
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
        cdef double weight = self.batch.stats.weight
        cdef CutSides sides = CutSides(
            left=self.batch.left,
            stride=self.batch.stride,
            totals=self.batch.totals,
            n_classes=self.batch.stats.n_classes,
            known=weight,
            inverse_weight=self.batch.stats.inverse_weight,
            known_info=self.batch.stats.info,
            split_info_base=self.batch.stats.weight_info,
            min_side_weight=0,
            min_cases=self.params.min_cases,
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
            if is_narrow_gap(&self.params, lower, self.batch.value_of(attribute, codes[i + 1])):
                self.batch.weight[i] = 0  # with no weight on one side, it is no candidate

    cdef int pick_cuts(self, const int* attributes, int n) except -1 nogil:
        cdef AttributeScan* scan
        cdef const double* gains
        cdef const double* criteria
        cdef double mean_gain
        cdef Best best
        cdef int j
        if not self.params.classic and self.batch.end - self.batch.origin < FEW_VALUES * n:
            return self.pick_among_few_values(attributes, n)
        for j in range(n):
            scan = &self.scans[attributes[j]]
            scan.penalty = 0
            scan.best = scan.first
            if scan.n == 0:
                continue
            gains = self.batch.info + scan.first
            if self.params.classic:
                mean_gain = self.kernels.mean_gain(gains, scan.n - 1) if self.params.filters_cuts else 0
                criteria = self.criteria_of(attributes[j], min_gain_for(mean_gain))
                best = best_of(self.kernels, criteria, scan.n - 1, self.params.highest_cut_wins)
            else:
                best = best_of(self.kernels, gains, scan.n - 1, False)
                scan.penalty = cut_penalty(best.count, self.batch.stats.inverse_weight)
            scan.best += best.place
        return 0

    cdef int pick_among_few_values(self, const int* attributes, int n) except -1 nogil:
        # for attribute in attributes: bests.append(best_of(its gains))
        #
        # The CPU would mispredict the end of each of those short loops, so one loop runs over the whole batch
        # and starts afresh after each attribute's last value. That value has no cut, and its gain is NO_TEST.
        cdef Py_ssize_t i, j, goes_on, origin = self.batch.origin, length = self.batch.end - origin
        cdef AttributeScan* scan
        cdef Best best = Best(0, 0, 0)
        reserve(self, &self.is_last, length + 1)
        reserve(self, &self.bests, (n + 1) * sizeof(Best))
        cdef char* is_last = self.is_last + 1  # an attribute with no values marks the item before its place
        cdef Best* found = self.bests
        cdef const double* gains = self.batch.info + origin
        for j in range(n):
            scan = &self.scans[attributes[j]]
            is_last[scan.first + scan.n - 1 - origin] = 1
            if self.batch.stats.weight > HEAVY_NODE and scan.n:
                self.batch.info[scan.first + scan.n - 1] = NO_TEST
        for i in range(length):
            consider(&best, origin + i, gains[i], False)
            goes_on = is_last[i] - 1  # all ones, or 0 at a last value
            is_last[i] = 0
            found.place = best.place
            found.count = best.count
            # if not goes_on: found += 1; best = Best(0, 0, 0)
            found += 1 + goes_on
            best.count &= goes_on
            best.cutoff &= goes_on
        found = self.bests
        for j in range(n):
            # if scan.n: take the next of `bests`; else: leave both 0
            scan = &self.scans[attributes[j]]
            scan.best = found.place * (scan.n > 0)
            scan.penalty = cut_penalty(found.count * (scan.n > 0), self.batch.stats.inverse_weight)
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
        cdef const AttributeScan* scan = &self.scans[attribute]
        cdef double gain = self.batch.info[place] - scan.penalty
        return if_else((scan.n > 0) & (gain > min_usable_gain(&self.params)), gain, NO_TEST)
