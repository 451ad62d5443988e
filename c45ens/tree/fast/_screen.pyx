"""Screening: numeric cuts are rated in single precision, and exactly only where that could decide.

Every rough gain and split information is within e of the exact one. Each choice (an attribute's cut, the
node's test, the pool's draw) is made on those intervals, and where they overlap the rivals are rated
exactly. So the tree is that of `_cuts`, on any CPU.

The bound e. Weights are scaled by a power of two, so that W is N units, with 2^29 <= N < 2^30 or nearly.
With C classes, a gain is a constant plus 2C + 2 terms ±x·log2(x / 2^30) / N: one for each class on each
side, and one for each side. Split information has only the last two. Three things err:

1. The logarithm, by at most 1.4e-5. The x sum to at most 2N, which makes 2.8e-5.
2. Floats, each step by 2^-24 of its result. The classes' terms add up to at most 2 + log2(2C) in size, and
   the sides' to 3. Summing them takes C steps; converting, multiplying, scaling and the mean of 16 gains
   take fewer than 24. That makes 2^-24·(C + 24)·(6 + log2 C).
3. Rounding r fractional weights to units, which moves a share d <= r / 2N of the weight. Adding a share x to
   one class on one side raises the entropy by at most x·log2(e·(1 + 1/x)), and taking it away lowers it by
   no more. That is concave in x, so the 2C shares together make at most d·(log2(1 + 2C/d) + 1.45).

`FastPaths.audit` checks the sum of these on every cut.
"""

cimport cython
from libc.math cimport ceil, fabs
from libc.stdint cimport int32_t, uint32_t

from c45ens.datasets._ranks cimport Ranked, cell
from c45ens.tree.core._common cimport EPSILON, TIE, Case, if_else
from c45ens.tree.core._context cimport Context, Component
from c45ens.tree.core._intrinsics cimport leading_zeros
from c45ens.tree.core._kernel_table cimport NO_TEST, Best, consider, padded
from c45ens.tree.core._workspace cimport reserve, tick
from c45ens.tree.fast._approximate cimport (
    UNIT_BITS, ErrorBounds, Scaling, count_below, count_up_to, lower_ratios, list_reaching, list_contenders,
    score_approximately, sum_gains,
)
from c45ens.tree.fast._block_bounds cimport Blocks, bound_blocks, count_values, sum_blocks
from c45ens.tree.fast._pool_screen cimport (
    ROUNDING, PoolCandidate, ApproximateScan, ScreenedNode, collect_candidates, initial_cutoff, keep_near,
)
from c45ens.tree.fast._prefix_sums cimport MAX_LISTED_CLASSES, PrefixSums, Units, sum_bins, sum_entries
from c45ens.tree.simd._lanes cimport SPARE, WIDTH, Floats, floats, greater, greatest
from c45ens.tree.split._entropy cimport FIXED_UNIT, fixed_point, criterion_value, xlogx
from c45ens.tree.split._fast_paths cimport AttributeScores, BaseScreen
from c45ens.tree.split._histogram cimport is_counted
from c45ens.tree.split._lists cimport UNKNOWN, Entry, case_of, list_at
from c45ens.tree.split._node cimport Candidate, SplitScore, NodeStats, has_narrow_gaps, min_side_weight
from c45ens.tree.split._pool cimport drawn_rank

cdef enum:
    MIN_CASES = 12
    MIN_VALUES = 9  # of the attribute that has the most
    MAX_ROUNDED = 100_000  # fractional weights; more make e too wide to rule much out
    MAX_HELD = 1 << 22  # cuts kept for the pool
    WORTH_BLOCKS = 200  # values in a list
    TABULATED = 1024

cdef double MAX_WEIGHT = 1e8
cdef double[TABULATED] LOGARITHMS = [xlogx(count) / max(count, 1) for count in range(TABULATED)]


cdef inline double logarithm(Py_ssize_t count) noexcept nogil:
    return LOGARITHMS[count] if count < TABULATED else xlogx(count) / count


@cython.final
cdef class Float32Screen(BaseScreen):
    cdef ApproximateScan* scans  # per attribute
    cdef int* usable  # the attributes found so
    cdef int n_usable
    cdef int32_t* places  # per label, its place among the node's classes
    cdef double* per_class  # working room for `score_exactly`
    cdef double* totals  # the node's class weights, then those of each attribute with unknown values
    cdef const double** counts  # per class, its row of the histogram
    # Of the node in hand:
    cdef NodeStats stats
    cdef AttributeScores scores
    cdef Py_ssize_t node_number
    cdef bint for_pool
    cdef int shift  # a weight of 1 is 2^shift units
    cdef int n_rounded
    cdef float error  # e
    cdef int32_t* units
    cdef int32_t* rows  # of `sums`, which hold the attribute last rated
    cdef PrefixSums sums
    cdef int32_t* block_room
    cdef int32_t* ends
    cdef float* gains
    cdef float* split_infos
    cdef int32_t* listed  # some cuts of one attribute
    cdef SplitScore* exact  # of those
    cdef PoolCandidate* candidates
    cdef float* criterion_bounds  # on their criteria

    cdef int start(self, Context context) except -1:
        Component.start(self, context)
        cdef Py_ssize_t width = self.data.n_attributes, n_classes = self.data.n_classes
        reserve(self, &self.scans, width * sizeof(ApproximateScan))
        reserve(self, &self.usable, width * sizeof(int))
        reserve(self, &self.places, n_classes * sizeof(int32_t))
        reserve(self, &self.per_class, (4 * n_classes + SPARE) * sizeof(double))
        reserve(self, &self.counts, n_classes * sizeof(double*))
        return 0

    cdef int score_all(
        self, const NodeStats* stats, const int* attributes, int n, bint for_pool, AttributeScores scores
    ) except -1 nogil:
        cdef const Ranked* widest = &self.data.columns[attributes[n - 1]]
        cdef bint any_listed = not is_counted(self.histogram, widest)
        cdef Py_ssize_t j, offset = 0, max_values = stats.n if any_listed else min(stats.n, widest.n_values)
        cdef ApproximateScan* scan
        self.n_rounded = 0 if stats.integer_weights else min(stats.n, max_values * stats.n_classes)
        if (
            stats.n < MIN_CASES or max_values < MIN_VALUES or stats.weight > MAX_WEIGHT
            or self.n_rounded > MAX_ROUNDED
            or (any_listed and stats.n_classes > MAX_LISTED_CLASSES)
            or (for_pool and max_values * n > MAX_HELD)
        ):
            return False
        self.stats, self.scores, self.for_pool = stats[0], scores, for_pool
        self.make_room(max_values, n)
        self.set_node(any_listed)
        for j in range(n):
            scan = &self.scans[attributes[j]]
            scan.attribute, scan.offset = attributes[j], offset
            scores.gains[attributes[j]] = NO_TEST
            if self.score(scan):
                scan.node_number, self.usable[self.n_usable] = self.node_number, attributes[j]
                self.n_usable += 1
                offset += self.sums.n + WIDTH if for_pool else 0
            tick(self, max_values)
        return True

    cdef inline int make_room(self, Py_ssize_t max_values, Py_ssize_t n_attributes) except -1 nogil:
        cdef Py_ssize_t n_classes = self.stats.n_classes, stride = padded(max_values + 2 * SPARE) | SPARE
        cdef Py_ssize_t n_held = stride * (n_attributes if self.for_pool else 1)
        reserve(self, &self.rows, ((n_classes + 1) * stride + SPARE) * sizeof(int32_t))
        reserve(self, &self.ends, n_held * sizeof(int32_t))
        reserve(self, &self.gains, n_held * sizeof(float))
        reserve(self, &self.split_infos, n_held * sizeof(float))
        reserve(self, &self.listed, stride * sizeof(int32_t))
        reserve(self, &self.totals, (1 + self.data.has_unknown * n_attributes) * n_classes * sizeof(double))
        self.sums = PrefixSums(self.rows + SPARE, stride, self.ends, 0)
        return 0

    cdef inline int set_node(self, bint any_listed) except -1 nogil:
        cdef Py_ssize_t i, label, n = self.stats.n
        cdef int k, n_classes = self.stats.n_classes
        self.node_number, self.n_usable = self.node_number + 1, 0
        self.shift = leading_zeros(<uint32_t> self.stats.weight + 1) - (32 - UNIT_BITS)
        cdef double scale = 1 << self.shift, moved = self.n_rounded / (2 * scale) * self.stats.inverse_weight
        self.error = 2.8e-5 + 6e-8 * (n_classes + 24) * (6 + logarithm(n_classes))
        if self.n_rounded:
            self.error += moved * (xlogx(1 + 2 * n_classes / moved) / (1 + 2 * n_classes / moved) + 1.45)
        for k in range(n_classes):
            label = self.stats.classes[k].label
            self.places[label], self.totals[k] = k, self.stats.classes[k].weight
            self.counts[k] = self.histogram.counts + label * self.histogram.stride
            self.sums.rows[k * self.sums.stride - 1] = 0
        if not any_listed:
            return 0
        reserve(self, &self.units, 2 * n * sizeof(int32_t))
        cdef int32_t* units = self.units
        cdef const Case* cases = self.stats.cases
        for i in range(n):
            k = units[n + i] = self.places[cases[i].label]
            units[i] = <uint32_t> (cases[i].weight * scale + 0.5) << 2 | (k & 3)
        return 0

    cdef inline int score(self, ApproximateScan* scan) except -1 nogil:
        """Find and publish an attribute's cut. False if it is unusable."""
        if not self.begin_scan(scan):
            return False
        if self.stats.n_classes == 2:
            return self.score_with(scan, 2)
        if self.stats.n_classes == 3:
            return self.score_with(scan, 3)
        return self.score_with(scan, self.stats.n_classes)

    cdef inline bint begin_scan(self, ApproximateScan* scan) noexcept nogil:
        """Fill in what is known of an attribute before any cut. False if it can have none."""
        cdef const Ranked* column = &self.data.columns[scan.attribute]
        cdef bint has_unknown = column.has_unknown
        scan.column, scan.entries, scan.totals = column, NULL, self.totals
        scan.known, scan.n_known = self.stats.weight, self.stats.n
        scan.known_info, scan.split_info_base = self.stats.info, self.stats.weight_info
        scan.penalty, scan.is_exact = 0, False
        if not is_counted(self.histogram, column):
            scan.entries = list_at(self.lists, scan.attribute, self.stats.start)
            has_unknown = has_unknown and scan.entries[self.stats.n - 1] & UNKNOWN
        elif has_unknown:
            has_unknown = self.histogram.totals[column.first_bin + column.n_values] > self.histogram.empty
        return self.leave_out_unknown(scan) if has_unknown else True

    cdef bint leave_out_unknown(self, ApproximateScan* scan) noexcept nogil:
        cdef int k, n_classes = self.stats.n_classes
        cdef double* totals = self.totals + (1 + self.n_usable) * n_classes
        cdef double* terms = self.per_class
        cdef const Case* case
        for k in range(n_classes):
            totals[k] = self.totals[k]
            if not scan.entries:
                totals[k] -= self.counts[k][scan.column.first_bin + scan.column.n_values]
        while scan.entries and scan.n_known and scan.entries[scan.n_known - 1] & UNKNOWN:
            scan.n_known -= 1
            case = &self.stats.cases[case_of(scan.entries[scan.n_known])]
            totals[self.places[case.label]] -= case.weight
        scan.totals, scan.known = totals, 0
        for k in range(n_classes):
            terms[k] = totals[k]
            scan.known += totals[k]
        if scan.known < 2 * self.params.min_cases - EPSILON:
            return False
        terms[n_classes], terms[n_classes + 1] = scan.known, self.stats.weight - scan.known
        take_xlogx(terms, n_classes + 2)
        scan.known_info = terms[n_classes]
        scan.split_info_base -= terms[n_classes + 1]
        for k in range(n_classes):
            scan.known_info -= terms[k]
        return True

    cdef inline int score_with(self, ApproximateScan* scan, int n_classes) except -1 nogil:
        """Called with a constant where it can be, so that the loops over classes unroll."""
        cdef const Ranked* column = scan.column
        cdef double scale = 1 << self.shift, inverse_weight = self.stats.inverse_weight
        cdef double least = min_side_weight(&self.params, scan.known, self.data.n_classes)
        cdef bint is_narrow = has_narrow_gaps(&self.params, column)
        cdef Scaling scaling = Scaling(
            inverse_weight / scale, scan.known_info * inverse_weight,
            (scan.split_info_base + scan.known * (self.shift - UNIT_BITS)) * inverse_weight,
        )
        cdef int n_skipped = 0
        self.sums.ends, self.sums.n = self.ends + scan.offset, 0
        if scan.entries:
            n_skipped = self.sum_list(scan, least, scaling, is_narrow, n_classes)
        else:
            sum_bins(
                &self.sums, self.counts, self.histogram.totals, column.first_bin, column.n_values,
                self.histogram.empty, scale, n_classes,
            )
        if self.sums.n < 2 or not self.find_range(scan, least):
            return False
        scan.top = score_approximately(
            self.sums, scan.first, scan.end, scaling,
            self.gains + scan.offset, self.split_infos + scan.offset, n_classes,
        )
        if self.params.audit:
            self.audit(scan)
        cdef int count = scan.end - scan.first + n_skipped
        if is_narrow:
            count -= self.close_narrow_gaps(scan)
        if count == 0:
            return False
        return self.pick_by_ratio(scan, count) if self.params.classic else self.pick_by_gain(scan, count)

    cdef inline int sum_list(
        self, ApproximateScan* scan, double least, Scaling scaling, bint is_narrow, int n_classes
    ) except -1 nogil:
        """Fill `sums` from a list, less the blocks that cannot have its cut. Returns the cuts skipped."""
        cdef Units units = Units(self.units, self.units + self.stats.n)
        cdef int32_t none = 0
        cdef int j, run, first, end, n_kept, n_values = 0, n = scan.n_known
        cdef Blocks blocks
        if n >= WORTH_BLOCKS and self.params.block_bounds:
            if not (self.params.classic or self.for_pool or is_narrow):
                n_values = count_values(scan.entries, n)
        if n_values < WORTH_BLOCKS:
            sum_entries(&self.sums, units, scan.entries, 0, n, n, &none, 0, n_classes)
            return 0
        self.lay_out(&blocks, n)
        sum_blocks(&blocks, units, scan.entries, n, n_classes)
        # The blocks from `first` to `end` are those whose cuts surely leave M on both sides.
        cdef const int32_t* before = blocks.before + n_classes * blocks.stride
        cdef int32_t side = <int32_t> (least * (1 << self.shift)) + self.n_rounded // 2 + 2
        first = count_below(before, blocks.n, side)
        end = max(count_up_to(before, blocks.n, before[blocks.n] - side) - 1, first)
        cdef float cutoff = bound_blocks(blocks, first, end, scaling, n_classes) - self.error
        cdef int fewest_cuts = max(n_values - (n - blocks.firsts[end] + blocks.firsts[first]), 1)
        cutoff = max(cutoff, <float> (logarithm(fewest_cuts) * self.stats.inverse_weight)) - 2 * self.error
        for j in range(first):
            blocks.bounds[j] = cutoff
        for j in range(end, blocks.n + WIDTH):
            blocks.bounds[j] = cutoff if j < blocks.n else cutoff - 1
        n_kept, j = list_reaching(blocks.bounds, 0, blocks.n, cutoff, self.listed), 0
        while j < n_kept:
            run = self.listed[j]
            while j + 1 < n_kept and self.listed[j + 1] == self.listed[j] + 1:
                j += 1
            sum_entries(
                &self.sums, units, scan.entries, blocks.firsts[run], blocks.firsts[self.listed[j] + 1], n,
                blocks.before + run, blocks.stride, n_classes,
            )
            j += 1
        return n_values - self.sums.n

    cdef inline int lay_out(self, Blocks* blocks, int n_entries) except -1 nogil:
        cdef Py_ssize_t stride = padded(n_entries // 8) + 3 * SPARE, n_rows = self.stats.n_classes + 1
        reserve(self, &self.block_room, (2 * n_rows + 3) * stride * sizeof(int32_t))
        cdef int32_t* rest = self.block_room + 2 * n_rows * stride
        blocks[0] = Blocks(
            self.block_room, <float*> self.block_room + n_rows * stride, stride,
            rest, rest + stride, <float*> rest + 2 * stride, 0,
        )
        return 0

    cdef inline bint find_range(self, ApproximateScan* scan, double least) noexcept nogil:
        """Find the cuts that leave the `least` weight on both sides. False if there are none."""
        cdef const int32_t* left = self.sums.rows + self.stats.n_classes * self.sums.stride
        cdef int n = self.sums.n - 1
        cdef int32_t slack = self.n_rounded // 2 + 4 if self.n_rounded else 0
        cdef int32_t side = <int32_t> ((least if slack else ceil(least - TIE)) * (1 << self.shift))
        scan.first = count_below(left, n, side - slack)
        scan.end = count_up_to(left, n, left[n] - side + slack)
        if scan.first >= scan.end:
            return False
        if left[scan.first] < side + slack or left[scan.end - 1] > left[n] - side - slack:
            self.find_range_exactly(scan, least - TIE)
        return scan.first < scan.end

    cdef void find_range_exactly(self, ApproximateScan* scan, double least) noexcept nogil:
        cdef const int32_t* ends = self.sums.ends
        cdef double weight = 0
        cdef int place = 0
        while scan.first < scan.end:
            while place <= ends[scan.first]:
                weight += self.weight_at(scan, place)
                place += 1
            if weight >= least:
                break
            scan.first += 1
        weight, place = 0, ends[self.sums.n - 1]
        while scan.first < scan.end:
            while place > ends[scan.end - 1]:
                weight += self.weight_at(scan, place)
                place -= 1
            if weight >= least:
                break
            scan.end -= 1

    cdef inline double weight_at(self, const ApproximateScan* scan, int place) noexcept nogil:
        """Of an entry or a bin."""
        if scan.entries:
            return self.stats.cases[case_of(scan.entries[place])].weight
        return self.histogram.totals[scan.column.first_bin + place]

    cdef inline double value_at(self, const ApproximateScan* scan, int place) noexcept nogil:
        if not scan.entries:
            return scan.column.values[place]
        cdef Py_ssize_t row = self.stats.cases[case_of(scan.entries[place])].row
        return cell(scan.column.cells, self.data.row_stride, row)

    cdef int close_narrow_gaps(self, ApproximateScan* scan) noexcept nogil:
        """Returns how many cuts `min_gap` forbids."""
        cdef float* gains = self.gains + scan.offset
        cdef double lower, upper = self.value_at(scan, self.sums.ends[scan.first])
        cdef int i, count = 0
        scan.top = NO_TEST
        for i in range(scan.first, scan.end):
            lower, upper = upper, self.value_at(scan, self.sums.ends[i + 1])
            if lower >= upper - self.params.min_gap:
                gains[i] = NO_TEST
                count += 1
            scan.top = max(scan.top, gains[i])
        return count

    cdef inline int pick_by_gain(self, ApproximateScan* scan, int count) except -1 nogil:
        """As release8 does, among `count` cuts."""
        cdef Best best = Best(0, 0, 0)
        cdef int j, n
        scan.penalty = logarithm(count) * self.stats.inverse_weight
        if scan.top + self.error < scan.penalty:
            return False
        n = list_reaching(
            self.gains + scan.offset, scan.first, scan.end, scan.top - 2 * self.error, self.listed
        )
        if n == 1 and scan.top - self.error > scan.penalty + TIE:
            return self.publish_approximate(scan, self.listed[0])
        self.score_listed(scan, n)
        for j in range(n):
            consider(&best, j, self.exact[j].gain, False)
        return self.publish(scan, self.listed[best.place], self.exact[best.place], True)

    cdef inline int pick_by_ratio(self, ApproximateScan* scan, int count) except -1 nogil:
        """As classic does: the best ratio among the cuts that reach the attribute's mean gain."""
        cdef const float* gains = self.gains + scan.offset
        cdef const float* split_infos = self.split_infos + scan.offset
        cdef double least = sum_gains(gains, scan.first, scan.end) / count - EPSILON
        cdef ErrorBounds bounds = ErrorBounds(self.error, 0, least + 2 * self.error, least - 2 * self.error)
        cdef Floats ratios = floats(NO_TEST)
        cdef int j, n, i = scan.first
        cdef Py_ssize_t total = 0
        while i < scan.end:
            ratios = greater(ratios, lower_ratios(gains + i, split_infos + i, bounds))
            i += WIDTH
        cdef float cutoff = greatest(ratios) - ROUNDING
        if cutoff > NO_TEST:
            n = list_contenders(gains, split_infos, scan.first, scan.end, bounds, cutoff, self.listed)
            if n == 1:
                return self.publish_approximate(scan, self.listed[0])
            self.score_listed(scan, n)
            j = self.best_ratio(n, least - self.error)
            if self.exact[j].gain >= least + self.error:
                return self.publish(scan, self.listed[j], self.exact[j], True)
        n = list_reaching(gains, scan.first, scan.end, NO_TEST / 2, self.listed)
        self.score_listed(scan, n)
        for j in range(n):
            total += fixed_point(self.exact[j].gain)
        j = self.best_ratio(n, total / (n * FIXED_UNIT) - EPSILON)
        return self.publish(scan, self.listed[j], self.exact[j], True)

    cdef int best_ratio(self, int n, double min_gain) noexcept nogil:
        cdef Best best = Best(0, 0, 0)
        cdef int j
        for j in range(n):
            consider(&best, j, criterion_value(self.exact[j].gain, self.exact[j].split_info, min_gain, False), True)
        return best.place

    cdef inline bint publish_approximate(self, ApproximateScan* scan, int cut) noexcept nogil:
        cdef SplitScore score = SplitScore(self.gains[scan.offset + cut], self.split_infos[scan.offset + cut])
        return self.publish(scan, cut, score, False)

    cdef inline bint publish(
        self, ApproximateScan* scan, int cut, SplitScore score, bint is_exact
    ) noexcept nogil:
        """Make a cut the attribute's own. False if C4.5 would not use it."""
        cdef double gain = score.gain - scan.penalty
        cdef bint is_usable = gain > self.min_usable_gain()
        scan.best_end, scan.is_exact = self.ends[scan.offset + cut], is_exact
        self.scores.gains[scan.attribute] = if_else(is_usable, gain, NO_TEST)
        self.scores.split_infos[scan.attribute] = score.split_info
        self.scores.tests[scan.attribute] = self.test_at(scan, cut)
        return is_usable

    cdef inline double min_usable_gain(self) noexcept nogil:
        return -EPSILON if self.params.classic else TIE

    cdef inline Candidate test_at(self, const ApproximateScan* scan, int cut) noexcept nogil:
        cdef const int32_t* ends = self.ends + scan.offset + cut
        if scan.entries:
            return Candidate(scan.attribute, scan.entries[ends[0]], scan.entries[ends[0] + 1], 0, 0)
        return Candidate(scan.attribute, ends[0], ends[1], 0, 0)

    cdef int score_listed(self, const ApproximateScan* scan, int n) except -1 nogil:
        """Fill `exact` for the cuts `listed` of the attribute last rated. Whole weights need no sweep."""
        cdef int j, k
        if self.n_rounded:
            return self.sweep(scan, self.ends + scan.offset, self.listed, n)
        reserve(self, &self.exact, n * sizeof(SplitScore))
        for j in range(n):
            for k in range(self.stats.n_classes):
                self.per_class[k] = self.sums.rows[k * self.sums.stride + self.listed[j]] >> self.shift
            self.exact[j] = self.score_exactly(scan)
        return 0

    cdef int sweep(
        self, const ApproximateScan* scan, const int32_t* ends, const int32_t* cuts, int n
    ) except -1 nogil:
        """Fill `exact` for some ascending cuts, in one pass over the attribute's entries or bins."""
        cdef int j, k, end, place = 0, n_classes = self.stats.n_classes
        cdef double* left = self.per_class
        reserve(self, &self.exact, n * sizeof(SplitScore))
        for k in range(n_classes):
            left[k] = 0
        for j in range(n):
            end = ends[cuts[j]] + 1
            if scan.entries:
                self.add_entries(scan.entries + place, end - place)
            else:
                for k in range(n_classes):
                    left[k] += sum_between(self.counts[k] + scan.column.first_bin, place, end)
            place = end
            self.exact[j] = self.score_exactly(scan)
        return 0

    cdef inline void add_entries(self, const Entry* entries, int n) noexcept nogil:
        """Add to the start of `per_class`, through four sums, so that a run of one class waits less."""
        cdef int i, j, n_classes = self.stats.n_classes, done = n - n % 8 if n >= 32 else 0
        cdef const Case* cases = self.stats.cases
        cdef double* sums = self.per_class
        cdef double* targets[8]
        for i in range(n_classes, 4 * n_classes if done else 0):
            sums[i] = 0
        for i in range(done // 8):
            for j in range(8):
                targets[j] = sums + j % 4 * n_classes + self.places[cases[case_of(entries[8 * i + j])].label]
            for j in range(8):
                targets[j][0] += cases[case_of(entries[8 * i + j])].weight
        for i in range(n_classes if done else 0):
            sums[i] += sums[n_classes + i] + sums[2 * n_classes + i] + sums[3 * n_classes + i]
        for i in range(done, n):
            sums[self.places[cases[case_of(entries[i])].label]] += cases[case_of(entries[i])].weight

    cdef inline SplitScore score_exactly(self, const ApproximateScan* scan) noexcept nogil:
        """The cut whose class weights on the left are at the start of `per_class`."""
        cdef int k, n_classes = self.stats.n_classes
        cdef double* terms = self.per_class + 2 * n_classes
        cdef double left = 0, within = 0
        for k in range(n_classes):
            terms[2 + 2 * k], terms[3 + 2 * k] = self.per_class[k], scan.totals[k] - self.per_class[k]
            left += self.per_class[k]
        terms[0], terms[1] = left, scan.known - left
        take_xlogx(terms, 2 * n_classes + 2)
        for k in range(n_classes):
            within += terms[2 + 2 * k] + terms[3 + 2 * k]
        return SplitScore(
            (scan.known_info - (terms[0] + terms[1]) + within) * self.stats.inverse_weight,
            (scan.split_info_base - (terms[0] + terms[1])) * self.stats.inverse_weight,
        )

    cdef int audit(self, const ApproximateScan* scan) except -1 nogil:
        cdef int j, n = scan.end - scan.first
        cdef const float* gains = self.gains + scan.offset + scan.first
        cdef const float* split_infos = self.split_infos + scan.offset + scan.first
        cdef double off
        for j in range(n):
            self.listed[j] = scan.first + j
        self.sweep(scan, self.ends + scan.offset, self.listed, n)
        for j in range(n):
            off = max(fabs(gains[j] - self.exact[j].gain), fabs(split_infos[j] - self.exact[j].split_info))
            if not off <= self.params.audit * self.error:
                with gil:
                    raise ArithmeticError(f"a rough figure is off by {off}, with a bound of {self.error}")
        return 0

    cdef int make_exact(self, ApproximateScan* scan) except -1 nogil:
        cdef int32_t only = 0
        if not scan.is_exact:
            self.sweep(scan, &scan.best_end, &only, 1)
            self.scores.gains[scan.attribute] = self.exact[0].gain - scan.penalty
            self.scores.split_infos[scan.attribute], scan.is_exact = self.exact[0].split_info, True
        return 0

    cdef int make_all_exact(self) except -1 nogil:
        cdef int j
        for j in range(self.n_usable):
            self.make_exact(&self.scans[self.usable[j]])
        return 0

    cdef int certify(self, double min_gain) except -1 nogil:
        cdef const double* gains = self.scores.gains
        cdef const double* split_infos = self.scores.split_infos
        cdef double e = self.error, cutoff = NO_TEST
        cdef int a, j, n_contenders = 0
        cdef bint counts, is_contender, in_doubt = False
        if self.n_usable == 0:
            return False
        for a in range(self.data.n_attributes):
            counts = (gains[a] >= min_gain + 2 * e) & (split_infos[a] > EPSILON + e)
            cutoff = max(cutoff, if_else(counts, (gains[a] - e) / (split_infos[a] + e) - ROUNDING, NO_TEST))
        for a in range(self.data.n_attributes):
            counts = (gains[a] >= min_gain + 2 * e) & (split_infos[a] > EPSILON + e)
            is_contender = (gains[a] >= min_gain - 2 * e) & (gains[a] + e >= cutoff * (split_infos[a] - e))
            n_contenders += is_contender
            in_doubt |= is_contender & (not counts)
        if in_doubt or cutoff == NO_TEST:
            self.make_all_exact()
            return True
        for j in range(self.n_usable if n_contenders > 1 else 0):
            a = self.usable[j]
            if gains[a] >= min_gain - 2 * e and gains[a] + e >= cutoff * (split_infos[a] - e):
                self.make_exact(&self.scans[a])
        return False

    cdef int draw(self, double min_gain, bint is_exact, Candidate* test) except -1 nogil:
        cdef double e = self.error, margin = 0 if is_exact else e
        cdef ErrorBounds bounds = ErrorBounds(
            e, 0, max(min_gain + margin, self.min_usable_gain()) + e + ROUNDING,
            max(min_gain - margin, self.min_usable_gain()) - e - ROUNDING,
        )
        cdef ScreenedNode node = ScreenedNode(
            self.scans, self.data.n_attributes, self.usable, self.n_usable, self.node_number,
            self.gains, self.split_infos, self.scores,
        )
        cdef float cutoff = initial_cutoff(&node, self.pool.room, bounds)
        cdef int j, n = 0, n_candidates = collect_candidates(&node, bounds, cutoff, self, &self.candidates, self.listed)
        cdef PoolCandidate* candidates = self.candidates
        cdef PoolCandidate candidate
        for j in range(n_candidates):
            candidates[j].is_wanted = (candidates[j].gain < bounds.surely) | (candidates[j].split_info <= EPSILON + 2 * e)
        self.refine(n_candidates)
        for j in range(n_candidates):
            candidate = candidates[n] = candidates[j]
            if candidate.is_wanted and not is_exact and fabs(candidate.gain - min_gain) <= margin + TIE:
                return False
            n += not candidate.is_wanted or (
                candidate.gain >= min_gain - TIE and candidate.split_info > EPSILON
                and (candidate.cut < 0 or candidate.gain > self.min_usable_gain())
            )
        test[0] = Candidate(-1, 0, 0, 0, 0)
        if n:
            self.draw_among(n, test)
        return True

    cdef int refine(self, int n_candidates) except -1 nogil:
        """Make exact the candidates that are wanted, in one sweep per attribute."""
        cdef PoolCandidate* candidates = self.candidates
        cdef const ApproximateScan* scan
        cdef int i, j, n, end
        for i in range(n_candidates):
            if candidates[i].is_wanted <= candidates[i].is_exact:
                continue
            scan, end, n = &self.scans[candidates[i].attribute], i, 0
            while end < n_candidates and candidates[end].attribute == scan.attribute:
                self.listed[n] = candidates[end].cut
                n += candidates[end].is_wanted
                end += 1
            self.sweep(scan, self.ends + scan.offset, self.listed, n)
            n = 0
            for j in range(i, end):
                if candidates[j].is_wanted:
                    candidates[j].gain, candidates[j].is_exact = self.exact[n].gain - scan.penalty, True
                    candidates[j].split_info = self.exact[n].split_info
                    n += 1
        return 0

    cdef int draw_among(self, int n, Candidate* test) except -1 nogil:
        """All n candidates count. Only those whose criteria may have the drawn rank go to the pool."""
        reserve(self, &self.criterion_bounds, 5 * (n + SPARE) * sizeof(float))
        cdef PoolCandidate* candidates = self.candidates
        cdef Candidate candidate
        cdef int j, rank = drawn_rank(self.pool, n)
        cdef int n_near = keep_near(candidates, n, self.error, self.criterion_bounds, &rank)
        if n_near > 1:
            self.refine(n_near)
        self.pool.room = rank
        for j in range(n_near):
            candidate = self.scores.tests[candidates[j].attribute]
            if candidates[j].cut >= 0:
                candidate = self.test_at(&self.scans[candidates[j].attribute], candidates[j].cut)
            candidate.criterion = max(candidates[j].gain, 0) / candidates[j].split_info
            if candidate.criterion > self.pool.cutoff:
                self.pool.offer(candidate)
        test[0] = self.pool.draw()
        return 0


cdef inline void take_xlogx(double* terms, int n) noexcept nogil:
    """In place, and on to a multiple of four, so that it vectorises with nothing left over."""
    cdef int i, j
    for i in range((n + 3) // 4):
        for j in range(4):
            terms[4 * i + j] = xlogx(terms[4 * i + j])


cdef inline double sum_between(const double* values, int first, int end) noexcept nogil:
    cdef double[4] sums = [0, 0, 0, 0]
    cdef int i
    while first + 4 <= end:
        for i in range(4):
            sums[i] += values[first + i]
        first += 4
    for i in range(first, end):
        sums[0] += values[i]
    return (sums[0] + sums[1]) + (sums[2] + sums[3])
