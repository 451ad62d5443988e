"""Screening: numeric cuts are scored in float32, and exactly only where that could decide.

Every approximate gain and split information is within e of the exact one. Each choice (an attribute's cut,
the node's test, the pool's draw) is made on those intervals, and where they overlap the contenders are scored
exactly. So the tree is that of split/_numeric.pyx, on any CPU. Computational geometry calls this a
floating-point filter.

The bound e. Weights are scaled by a power of two, so that W is N units, with 2^29 <= N < 2^30 or nearly.
With C classes, a gain is a constant plus 2C + 2 terms ±x·log2(x / 2^30) / N: one for each class on each
side, and one for each side. Split information has only the last two. Three things err:

1. The logarithm, by at most 1.4e-5. The x sum to at most 2N, which makes 2.8e-5.
2. Floats, each step by 2^-24 of its result. The classes' terms add up to at most 2 + log2(2C) in size, and
   the sides' to 3. Summing them takes C steps; converting, multiplying, scaling and the mean of 16 gains
   take fewer than 24. That makes 2^-24·(C + 24)·(6 + log2 C).
3. Rounding r fractional weights to units, which moves a share d <= r / 2N of the weight. Adding a share s to
   one class on one side raises the entropy by at most s·(log2(1 + 1/s) + 1.45), and taking it away lowers it
   by no more. That is concave in s, so the 2C shares together make at most d·(log2(1 + 2C/d) + 1.45).

`FastPaths.audit` checks the sum of these on every cut.
"""

cimport cython
from libc.math cimport ceil, fabs
from libc.stdint cimport int32_t, uint32_t

from c45ens.datasets._ranks cimport Ranked, read_value
from c45ens.tree.core._common cimport EPSILON, TIE, Case, if_else
from c45ens.tree.core._context cimport Component, Context
from c45ens.tree.core._intrinsics cimport leading_zeros
from c45ens.tree.core._kernel_table cimport padded
from c45ens.tree.core._workspace cimport reserve, tick
from c45ens.tree.fast._approximate cimport (
    UNIT_BITS, ErrorBounds, Scaling, count_below, count_up_to, list_contenders, list_reaching, lower_ratios,
    score_approximately, sum_gains,
)
from c45ens.tree.fast._block_bounds cimport Blocks, bound_blocks, count_values, sum_blocks
from c45ens.tree.fast._order_statistics cimport ROUNDING
from c45ens.tree.fast._pool_screen cimport (
    ApproximateScan, PoolCandidate, ScreenedNode, collect_candidates, initial_cutoff, keep_near,
)
from c45ens.tree.fast._prefix_sums cimport MAX_LISTED_CLASSES, PrefixSums, Units, sum_bins, sum_entries
from c45ens.tree.simd._lanes cimport SPARE, WIDTH, Floats, floats, greater, greatest
from c45ens.tree.split._criterion cimport (
    MAX_SIDE_WEIGHT, NO_TEST, Best, compares_by_ratio, consider, criterion_value, cut_penalty,
    has_narrow_gaps, information_gain, is_eligible, is_narrow_gap, mean_of, min_gain_for, min_side_weight,
    min_usable_gain, split_information,
)
from c45ens.tree.split._entropy cimport fixed_point, log2_of_count, xlogx
from c45ens.tree.split._fast_paths cimport BaseScreen
from c45ens.tree.split._histogram cimport Histogram, is_counted
from c45ens.tree.split._lists cimport UNKNOWN, Entry, SortedLists, case_of, list_at
from c45ens.tree.split._node cimport AttributeScores, Candidate, NodeStats, SplitScore, no_candidate
from c45ens.tree.split._pool cimport Pool, drawn_rank

cdef enum:
    # The plain path is as quick for a node with fewer cases, or whose widest attribute has fewer values.
    MIN_CASES = 12
    MIN_VALUES = 9
    MAX_ROUNDED = 100_000  # fractional weights; more make e too wide to rule much out
    MAX_KEPT_CUTS = 1 << 22  # for the pool
    MIN_VALUES_FOR_BLOCKS = 200

cdef double MAX_WEIGHT = 1e8  # so that a weight of 1 is at least a few units


@cython.final
cdef class Float32Screen(BaseScreen):
    cdef Histogram histogram
    cdef SortedLists lists
    cdef bint is_on
    cdef ApproximateScan* scans  # per attribute of the data

    # Of the current node:
    cdef NodeStats stats
    cdef AttributeScores scores
    cdef Py_ssize_t node_number  # counts the nodes, so that `scans` needs no clearing
    cdef bint for_pool
    cdef int* usable  # the attributes that have proved usable
    cdef int n_usable
    cdef int32_t* places  # per label, its place among the node's classes
    cdef double* totals  # the node's class weights, and then those of each attribute with unknown values
    cdef const double** counts  # per class, its row of the histogram
    cdef int shift  # a weight of 1 is 2^shift units
    cdef int n_rounded  # r: the most weights that are rounded to units for any one attribute
    cdef float error  # e
    cdef int32_t* units  # the two arrays of a `Units`

    # Per value of the attribute last scored, or `for_pool` of every usable attribute, each at its `offset`:
    cdef int32_t* ends  # as in `PrefixSums`
    cdef float* gains  # of the cut after the value, before any penalty
    cdef float* split_infos

    # Scratch:
    cdef PrefixSums sums  # of the attribute last scored
    cdef int32_t* rows  # the memory of `sums`
    cdef int32_t* block_room  # the memory of a `Blocks`
    cdef double* per_class  # for `score_exactly`
    cdef int32_t* selected  # some cuts of one attribute
    cdef SplitScore* exact  # the exact scores of those
    cdef PoolCandidate* candidates  # the tests that the pool may draw
    cdef float* criterion_bounds  # on the candidates' gain ratios

    def __cinit__(self, Histogram histogram, SortedLists lists):
        self.histogram = histogram
        self.lists = lists

    cdef int start(self, Context context) except -1:
        Component.start(self, context)
        # Above the cap, M may be less than m, and a cut that leaves M would need a second check.
        self.is_on = (
            self.params.screening
            and compares_by_ratio(&self.params)
            and self.params.min_cases <= MAX_SIDE_WEIGHT
        )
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
        if not self.is_on or stats.n < MIN_CASES:
            return False
        cdef const Ranked* widest = &self.data.columns[attributes[n - 1]]
        cdef bint any_listed = not is_counted(self.histogram, widest)
        cdef Py_ssize_t j, offset = 0, max_values = stats.n if any_listed else min(stats.n, widest.n_values)
        cdef ApproximateScan* scan
        self.n_rounded = 0 if stats.integer_weights else min(stats.n, max_values * stats.n_classes)
        if (
            max_values < MIN_VALUES
            or stats.weight > MAX_WEIGHT
            or self.n_rounded > MAX_ROUNDED
            or (any_listed and stats.n_classes > MAX_LISTED_CLASSES)
            or (for_pool and max_values * n > MAX_KEPT_CUTS)
        ):
            return False
        self.stats = stats[0]
        self.scores = scores
        self.for_pool = for_pool
        self.make_room(max_values, n)
        self.set_node(any_listed)
        for j in range(n):
            scan = &self.scans[attributes[j]]
            scan.attribute = attributes[j]
            scan.offset = offset
            scores.gains[attributes[j]] = NO_TEST
            if self.score(scan):
                scan.node_number = self.node_number
                self.usable[self.n_usable] = attributes[j]
                self.n_usable += 1
                if for_pool:
                    offset += self.sums.n + WIDTH
            tick(self, max_values)
        return True

    cdef inline int make_room(self, Py_ssize_t max_values, Py_ssize_t n_attributes) except -1 nogil:
        """Size the buffers for the current node. An odd multiple of SPARE spreads the rows over the cache."""
        cdef Py_ssize_t n_classes = self.stats.n_classes, stride = padded(max_values + 2 * SPARE) | SPARE
        cdef Py_ssize_t n_held = stride * (n_attributes if self.for_pool else 1)
        reserve(self, &self.rows, ((n_classes + 1) * stride + SPARE) * sizeof(int32_t))
        reserve(self, &self.ends, n_held * sizeof(int32_t))
        reserve(self, &self.gains, n_held * sizeof(float))
        reserve(self, &self.split_infos, n_held * sizeof(float))
        reserve(self, &self.selected, stride * sizeof(int32_t))
        reserve(self, &self.totals, (1 + self.data.has_unknown * n_attributes) * n_classes * sizeof(double))
        self.sums = PrefixSums(self.rows + SPARE, stride, self.ends, 0)
        return 0

    cdef inline int set_node(self, bint any_listed) except -1 nogil:
        """Choose the node's units, work out e, and convert the cases' weights if any list needs them."""
        cdef Py_ssize_t i, label, n = self.stats.n
        cdef int k, n_classes = self.stats.n_classes
        self.node_number = self.node_number + 1
        self.n_usable = 0
        self.shift = leading_zeros(<uint32_t> self.stats.weight + 1) - (32 - UNIT_BITS)
        cdef double scale = 1 << self.shift, moved = self.n_rounded / (2 * scale) * self.stats.inverse_weight
        self.error = 2.8e-5 + 6e-8 * (n_classes + 24) * (6 + log2_of_count(n_classes))
        if self.n_rounded:  # the header's third error, where `moved` is d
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
        scan.column = column
        scan.entries = NULL
        scan.totals = self.totals
        scan.known = self.stats.weight
        scan.n_known = self.stats.n
        scan.known_info = self.stats.info
        scan.split_info_base = self.stats.weight_info
        scan.penalty = 0
        scan.is_exact = False
        if not is_counted(self.histogram, column):
            scan.entries = list_at(self.lists, scan.attribute, self.stats.start)
            has_unknown = has_unknown and scan.entries[self.stats.n - 1] & UNKNOWN
        elif has_unknown:
            has_unknown = self.histogram.totals[column.first_bin + column.n_values] > self.histogram.empty
        return self.leave_out_unknown(scan) if has_unknown else True

    cdef bint leave_out_unknown(self, ApproximateScan* scan) noexcept nogil:
        """Give a scan the class weights of its known cases alone. False if they are too light for a cut."""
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
        scan.totals = totals
        scan.known = 0
        for k in range(n_classes):
            terms[k] = totals[k]
            scan.known += totals[k]
        if scan.known < 2 * self.params.min_cases - EPSILON:
            return False
        terms[n_classes] = scan.known
        terms[n_classes + 1] = self.stats.weight - scan.known
        take_xlogx(terms, n_classes + 2)
        scan.known_info = terms[n_classes]
        scan.split_info_base -= terms[n_classes + 1]
        for k in range(n_classes):
            scan.known_info -= terms[k]
        return True

    cdef inline int score_with(self, ApproximateScan* scan, int n_classes) except -1 nogil:
        """The rest of `score`. A constant `n_classes` lets the loops over classes unroll."""
        cdef const Ranked* column = scan.column
        cdef double scale = 1 << self.shift, inverse_weight = self.stats.inverse_weight
        cdef double min_side = min_side_weight(&self.params, scan.known, self.data.n_classes)
        cdef bint is_narrow = has_narrow_gaps(&self.params, column)
        cdef Scaling scaling = Scaling(
            per_unit=inverse_weight / scale,
            gain=scan.known_info * inverse_weight,
            # The logarithms are of units over 2^30, not of weights. In a gain, that difference cancels.
            split_info=(scan.split_info_base + scan.known * (self.shift - UNIT_BITS)) * inverse_weight,
        )
        cdef int n_skipped = 0
        self.sums.ends = self.ends + scan.offset
        self.sums.n = 0
        if scan.entries:
            n_skipped = self.sum_list(scan, min_side, scaling, is_narrow, n_classes)
        else:
            sum_bins(
                &self.sums, self.counts, self.histogram.totals, column.first_bin, column.n_values,
                self.histogram.empty, scale, n_classes,
            )
        if self.sums.n < 2 or not self.find_range(scan, min_side):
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
        if self.params.classic:
            return self.pick_by_ratio(scan, count)
        return self.pick_by_gain(scan, count)

    cdef inline int sum_list(
        self, ApproximateScan* scan, double min_side, Scaling scaling, bint is_narrow, int n_classes
    ) except -1 nogil:
        """Fill `sums` from a list, less the blocks that cannot have its cut. Returns the cuts skipped."""
        cdef Units units = Units(self.units, self.units + self.stats.n)
        cdef int32_t none = 0
        cdef int j, run, first, end, n_kept, n_values = 0, n = scan.n_known
        cdef Blocks blocks
        if n >= MIN_VALUES_FOR_BLOCKS and self.params.block_bounds:
            if not (self.params.classic or self.for_pool or is_narrow):
                n_values = count_values(scan.entries, n)
        if n_values < MIN_VALUES_FOR_BLOCKS:
            sum_entries(&self.sums, units, scan.entries, 0, n, n, &none, 0, n_classes)
            return 0
        self.lay_out(&blocks, n)
        sum_blocks(&blocks, units, scan.entries, n, n_classes)
        # The blocks from `first` to `end` are those whose cuts surely leave M on both sides.
        cdef const int32_t* before = blocks.before + n_classes * blocks.stride
        cdef int32_t side = <int32_t> (min_side * (1 << self.shift)) + self.n_rounded // 2 + 2
        first = count_below(before, blocks.n, side)
        end = max(count_up_to(before, blocks.n, before[blocks.n] - side) - 1, first)
        cdef float cutoff = bound_blocks(blocks, first, end, scaling, n_classes) - self.error
        cdef int fewest_cuts = max(n_values - (n - blocks.firsts[end] + blocks.firsts[first]), 1)
        # The best cut must also repay the penalty. The blocks at both ends are kept whatever their bounds.
        cutoff = max(cutoff, <float> cut_penalty(fewest_cuts, self.stats.inverse_weight)) - 2 * self.error
        for j in range(first):
            blocks.bounds[j] = cutoff
        for j in range(end, blocks.n + WIDTH):
            blocks.bounds[j] = cutoff if j < blocks.n else cutoff - 1
        n_kept = list_reaching(blocks.bounds, 0, blocks.n, cutoff, self.selected)
        j = 0
        while j < n_kept:  # one run of neighbouring blocks at a time
            run = self.selected[j]
            while j + 1 < n_kept and self.selected[j + 1] == self.selected[j] + 1:
                j += 1
            sum_entries(
                &self.sums, units, scan.entries, blocks.firsts[run], blocks.firsts[self.selected[j] + 1], n,
                blocks.before + run, blocks.stride, n_classes,
            )
            j += 1
        return n_values - self.sums.n

    cdef inline int lay_out(self, Blocks* blocks, int n_entries) except -1 nogil:
        """Point the arrays of `blocks` into `block_room`, for a list of that length."""
        cdef Py_ssize_t stride = padded(n_entries // 8) + 3 * SPARE, n_rows = self.stats.n_classes + 1
        reserve(self, &self.block_room, (2 * n_rows + 3) * stride * sizeof(int32_t))
        cdef int32_t* rest = self.block_room + 2 * n_rows * stride
        blocks[0] = Blocks(
            before=self.block_room,
            terms=<float*> self.block_room + n_rows * stride,
            stride=stride,
            firsts=rest,
            is_cut=rest + stride,
            bounds=<float*> rest + 2 * stride,
            n=0,
        )
        return 0

    cdef inline bint find_range(self, ApproximateScan* scan, double min_side) noexcept nogil:
        """Set `first` and `end` to the cuts that leave `min_side` on both sides. False if none do.

        Rounding may have moved a sum by `slack` units. If an end of the range is that close, real weights
        decide.
        """
        cdef const int32_t* left = self.sums.rows + self.stats.n_classes * self.sums.stride
        cdef int n = self.sums.n - 1
        cdef int32_t slack = self.n_rounded // 2 + 4 if self.n_rounded else 0
        cdef int32_t side = <int32_t> ((min_side if slack else ceil(min_side - TIE)) * (1 << self.shift))
        scan.first = count_below(left, n, side - slack)
        scan.end = count_up_to(left, n, left[n] - side + slack)
        if scan.first >= scan.end:
            return False
        if left[scan.first] < side + slack or left[scan.end - 1] > left[n] - side - slack:
            self.find_range_exactly(scan, min_side - TIE)
        return scan.first < scan.end

    cdef void find_range_exactly(self, ApproximateScan* scan, double min_side) noexcept nogil:
        """Narrow the range from both ends, by summing the real weights."""
        cdef const int32_t* ends = self.sums.ends
        cdef double weight = 0
        cdef int place = 0
        while scan.first < scan.end:
            while place <= ends[scan.first]:
                weight += self.weight_at(scan, place)
                place += 1
            if weight >= min_side:
                break
            scan.first += 1
        weight = 0
        place = ends[self.sums.n - 1]
        while scan.first < scan.end:
            while place > ends[scan.end - 1]:
                weight += self.weight_at(scan, place)
                place -= 1
            if weight >= min_side:
                break
            scan.end -= 1

    cdef inline double weight_at(self, const ApproximateScan* scan, int place) noexcept nogil:
        """The weight of a list's entry, or of a bin."""
        if scan.entries:
            return self.stats.cases[case_of(scan.entries[place])].weight
        return self.histogram.totals[scan.column.first_bin + place]

    cdef inline double value_at(self, const ApproximateScan* scan, int place) noexcept nogil:
        """The attribute's value at a list's entry, or in a bin."""
        if not scan.entries:
            return scan.column.values[place]
        cdef Py_ssize_t row = self.stats.cases[case_of(scan.entries[place])].row
        return read_value(scan.column.first_value, self.data.row_stride, row)

    cdef int close_narrow_gaps(self, ApproximateScan* scan) noexcept nogil:
        """Rule out the cuts that `min_gap` forbids, and return how many there are."""
        cdef float* gains = self.gains + scan.offset
        cdef double lower, upper = self.value_at(scan, self.sums.ends[scan.first])
        cdef int i, count = 0
        scan.top = NO_TEST
        for i in range(scan.first, scan.end):
            lower = upper
            upper = self.value_at(scan, self.sums.ends[i + 1])
            if is_narrow_gap(&self.params, lower, upper):
                gains[i] = NO_TEST
                count += 1
            scan.top = max(scan.top, gains[i])
        return count

    cdef inline int pick_by_gain(self, ApproximateScan* scan, int count) except -1 nogil:
        """Publish the cut that release8 keeps, out of `count` candidates. False if it is unusable."""
        cdef Best best = Best(0, 0, 0)
        cdef int j, n
        scan.penalty = cut_penalty(count, self.stats.inverse_weight)
        if scan.top + self.error < scan.penalty:
            return False
        n = list_reaching(
            self.gains + scan.offset, scan.first, scan.end, scan.top - 2 * self.error, self.selected
        )
        if n == 1 and scan.top - self.error > scan.penalty + min_usable_gain(&self.params):
            return self.publish_approximate(scan, self.selected[0])
        self.score_selected(scan, n)
        for j in range(n):
            consider(&best, j, self.exact[j].gain, False)
        return self.publish(scan, self.selected[best.place], self.exact[best.place], True)

    cdef inline int pick_by_ratio(self, ApproximateScan* scan, int count) except -1 nogil:
        """As `pick_by_gain`, under classic: the best ratio among the cuts that reach their mean gain."""
        cdef const float* gains = self.gains + scan.offset
        cdef const float* split_infos = self.split_infos + scan.offset
        cdef double min_gain = min_gain_for(sum_gains(gains, scan.first, scan.end) / count)
        # The mean may err by e, as may each gain.
        cdef ErrorBounds bounds = ErrorBounds(
            error=self.error, penalty=0, surely=min_gain + 2 * self.error, maybe=min_gain - 2 * self.error
        )
        cdef Floats ratios = floats(NO_TEST)
        cdef int j, n, i = scan.first
        cdef Py_ssize_t total = 0
        while i < scan.end:
            ratios = greater(ratios, lower_ratios(gains + i, split_infos + i, bounds))
            i += WIDTH
        cdef float cutoff = greatest(ratios) - ROUNDING
        if cutoff > NO_TEST:
            n = list_contenders(gains, split_infos, scan.first, scan.end, bounds, cutoff, self.selected)
            if n == 1:
                return self.publish_approximate(scan, self.selected[0])
            self.score_selected(scan, n)
            j = self.best_ratio(n, min_gain - self.error)
            if self.exact[j].gain >= min_gain + self.error:
                return self.publish(scan, self.selected[j], self.exact[j], True)
        # The winner depends on the exact mean, so every cut is scored exactly.
        n = list_reaching(gains, scan.first, scan.end, NO_TEST / 2, self.selected)
        self.score_selected(scan, n)
        for j in range(n):
            total += fixed_point(self.exact[j].gain)
        j = self.best_ratio(n, min_gain_for(mean_of(total, n)))
        return self.publish(scan, self.selected[j], self.exact[j], True)

    cdef int best_ratio(self, int n, double min_gain) noexcept nogil:
        """Which of the n scores in `exact` classic would keep."""
        cdef Best best = Best(0, 0, 0)
        cdef int j
        cdef double ratio
        for j in range(n):
            ratio = criterion_value(self.exact[j].gain, self.exact[j].split_info, min_gain, False)
            consider(&best, j, ratio, True)
        return best.place

    cdef inline bint publish_approximate(self, ApproximateScan* scan, int cut) noexcept nogil:
        cdef Py_ssize_t at = scan.offset + cut
        return self.publish(scan, cut, SplitScore(self.gains[at], self.split_infos[at]), False)

    cdef inline bint publish(
        self, ApproximateScan* scan, int cut, SplitScore score, bint is_exact
    ) noexcept nogil:
        """Write a cut in `scores` as the attribute's own. False if it is unusable."""
        cdef double gain = score.gain - scan.penalty
        cdef bint is_usable = gain > min_usable_gain(&self.params)
        scan.best_end = self.ends[scan.offset + cut]
        scan.is_exact = is_exact
        self.scores.gains[scan.attribute] = if_else(is_usable, gain, NO_TEST)
        self.scores.split_infos[scan.attribute] = score.split_info
        self.scores.tests[scan.attribute] = self.test_at(scan, cut)
        return is_usable

    cdef inline Candidate test_at(self, const ApproximateScan* scan, int cut) noexcept nogil:
        """A cut with the codes of the values on its two sides."""
        cdef const int32_t* ends = self.ends + scan.offset + cut
        if scan.entries:
            return Candidate(scan.attribute, scan.entries[ends[0]], scan.entries[ends[0] + 1], 0, 0)
        return Candidate(scan.attribute, ends[0], ends[1], 0, 0)

    cdef int score_selected(self, const ApproximateScan* scan, int n) except -1 nogil:
        """Fill `exact` for n `selected` cuts of the attribute last scored.

        Integer weights can be read off `sums`.
        """
        cdef int j, k
        if self.n_rounded:
            return self.sweep(scan, self.ends + scan.offset, self.selected, n)
        reserve(self, &self.exact, n * sizeof(SplitScore))
        for j in range(n):
            for k in range(self.stats.n_classes):
                self.per_class[k] = self.sums.rows[k * self.sums.stride + self.selected[j]] >> self.shift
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
        """for entry in entries: per_class[its class] += its weight

        A long run goes through four copies of the sums, so that cases of one class do not wait on each other.
        """
        cdef int i, j, k, n_classes = self.stats.n_classes, done = 0
        cdef const Case* cases = self.stats.cases
        cdef double* sums = self.per_class
        cdef double* targets[8]
        if n >= 32:
            done = n - n % 8
            for i in range(n_classes, 4 * n_classes):
                sums[i] = 0
            for i in range(done // 8):
                for j in range(8):
                    k = self.places[cases[case_of(entries[8 * i + j])].label]
                    targets[j] = sums + j % 4 * n_classes + k
                for j in range(8):
                    targets[j][0] += cases[case_of(entries[8 * i + j])].weight
            for i in range(n_classes):
                sums[i] += sums[n_classes + i] + sums[2 * n_classes + i] + sums[3 * n_classes + i]
        for i in range(done, n):
            sums[self.places[cases[case_of(entries[i])].label]] += cases[case_of(entries[i])].weight

    cdef inline SplitScore score_exactly(self, const ApproximateScan* scan) noexcept nogil:
        """The exact score of the cut whose class weights on the left are at the start of `per_class`."""
        cdef int k, n_classes = self.stats.n_classes
        cdef double* terms = self.per_class + 2 * n_classes
        cdef double left = 0, class_info = 0
        for k in range(n_classes):
            terms[2 + 2 * k], terms[3 + 2 * k] = self.per_class[k], scan.totals[k] - self.per_class[k]
            left += self.per_class[k]
        terms[0] = left
        terms[1] = scan.known - left
        take_xlogx(terms, 2 * n_classes + 2)
        for k in range(n_classes):
            class_info += terms[2 + 2 * k] + terms[3 + 2 * k]
        return SplitScore(
            information_gain(scan.known_info, terms[0] + terms[1], class_info, self.stats.inverse_weight),
            split_information(scan.split_info_base, terms[0] + terms[1], self.stats.inverse_weight),
        )

    cdef int audit(self, const ApproximateScan* scan) except -1 nogil:
        """For tests: score every cut exactly, and raise if an error exceeds the allowed share of e."""
        cdef int j, n = scan.end - scan.first
        cdef const float* gains = self.gains + scan.offset + scan.first
        cdef const float* split_infos = self.split_infos + scan.offset + scan.first
        cdef double off
        for j in range(n):
            self.selected[j] = scan.first + j
        self.sweep(scan, self.ends + scan.offset, self.selected, n)
        for j in range(n):
            off = max(fabs(gains[j] - self.exact[j].gain), fabs(split_infos[j] - self.exact[j].split_info))
            if not off <= self.params.audit * self.error:
                with gil:
                    raise ArithmeticError(f"a score is off by {off}, with a bound of {self.error}")
        return 0

    cdef int make_exact(self, ApproximateScan* scan) except -1 nogil:
        """Replace the score that an attribute has published by the exact one."""
        cdef int32_t only = 0
        if not scan.is_exact:
            self.sweep(scan, &scan.best_end, &only, 1)
            self.scores.gains[scan.attribute] = self.exact[0].gain - scan.penalty
            self.scores.split_infos[scan.attribute] = self.exact[0].split_info
            scan.is_exact = True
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
        cdef bint is_sure, is_contender, in_doubt = False
        if self.n_usable == 0:
            return False
        # The winner's ratio is at least the best lower bound among the tests that are surely eligible.
        for a in range(self.data.n_attributes):
            is_sure = is_surely_eligible(gains[a], split_infos[a], min_gain, e)
            cutoff = max(cutoff, if_else(is_sure, (gains[a] - e) / (split_infos[a] + e) - ROUNDING, NO_TEST))
        for a in range(self.data.n_attributes):
            is_contender = may_win(gains[a], split_infos[a], min_gain, e, cutoff)
            n_contenders += is_contender
            in_doubt |= is_contender & (not is_surely_eligible(gains[a], split_infos[a], min_gain, e))
        if in_doubt or cutoff == NO_TEST:  # only the exact mean can settle it
            self.make_all_exact()
            return True
        if n_contenders > 1:
            for j in range(self.n_usable):
                a = self.usable[j]
                if may_win(gains[a], split_infos[a], min_gain, e, cutoff):
                    self.make_exact(&self.scans[a])
        return False

    cdef int draw(self, Pool pool, double min_gain, bint is_exact, Candidate* test) except -1 nogil:
        cdef double e = self.error, margin = 0 if is_exact else e
        cdef double min_usable = min_usable_gain(&self.params)
        cdef ErrorBounds bounds = ErrorBounds(
            error=e,
            penalty=0,
            surely=max(min_gain + margin, min_usable) + e + ROUNDING,
            maybe=max(min_gain - margin, min_usable) - e - ROUNDING,
        )
        cdef ScreenedNode node = ScreenedNode(
            scans=self.scans,
            n_attributes=self.data.n_attributes,
            usable=self.usable,
            n_usable=self.n_usable,
            node_number=self.node_number,
            gains=self.gains,
            split_infos=self.split_infos,
            scores=self.scores,
        )
        cdef float cutoff = initial_cutoff(&node, pool.n_wanted, bounds)
        cdef int n_candidates = collect_candidates(
            &node, bounds, cutoff, self, &self.candidates, self.selected
        )

        # Score exactly those whose eligibility is in doubt, and keep the eligible ones.
        cdef PoolCandidate* candidates = self.candidates
        cdef PoolCandidate one
        cdef int j, n = 0
        for j in range(n_candidates):
            one = candidates[j]
            candidates[j].is_wanted = (one.gain < bounds.surely) | (one.split_info <= EPSILON + 2 * e)
        self.refine(n_candidates)
        for j in range(n_candidates):
            one = candidates[n] = candidates[j]
            if one.is_wanted and not is_exact and fabs(one.gain - min_gain) <= margin + TIE:
                return False
            n += not one.is_wanted or (
                is_eligible(one.gain, one.split_info, min_gain) and (one.cut < 0 or one.gain > min_usable)
            )
        test[0] = no_candidate()
        if n:
            self.draw_among(pool, n, test)
        return True

    cdef int refine(self, int n_candidates) except -1 nogil:
        """Make exact the candidates that are wanted, in one sweep per attribute."""
        cdef PoolCandidate* candidates = self.candidates
        cdef const ApproximateScan* scan
        cdef int i, j, n, end
        for i in range(n_candidates):
            if candidates[i].is_wanted <= candidates[i].is_exact:  # not wanted, or exact already
                continue
            scan = &self.scans[candidates[i].attribute]
            end = i
            n = 0
            while end < n_candidates and candidates[end].attribute == scan.attribute:
                # if it is wanted: selected.append(its cut)
                self.selected[n] = candidates[end].cut
                n += candidates[end].is_wanted
                end += 1
            self.sweep(scan, self.ends + scan.offset, self.selected, n)
            n = 0
            for j in range(i, end):
                if candidates[j].is_wanted:
                    candidates[j].gain = self.exact[n].gain - scan.penalty
                    candidates[j].is_exact = True
                    candidates[j].split_info = self.exact[n].split_info
                    n += 1
        return 0

    cdef int draw_among(self, Pool pool, int n, Candidate* test) except -1 nogil:
        """Draw from n eligible candidates.

        Only those that may have the drawn rank are offered to the pool.
        """
        reserve(self, &self.criterion_bounds, 5 * (n + SPARE) * sizeof(float))
        cdef PoolCandidate* candidates = self.candidates
        cdef Candidate candidate
        cdef int j, rank = drawn_rank(pool, n)
        cdef int n_near = keep_near(candidates, n, self.error, self.criterion_bounds, &rank)
        if n_near > 1:
            self.refine(n_near)
        pool.fix_rank(rank)
        for j in range(n_near):
            candidate = self.scores.tests[candidates[j].attribute]
            if candidates[j].cut >= 0:
                candidate = self.test_at(&self.scans[candidates[j].attribute], candidates[j].cut)
            candidate.criterion = max(candidates[j].gain, 0) / candidates[j].split_info
            if candidate.criterion > pool.cutoff:
                pool.offer(candidate)
        test[0] = pool.draw()
        return 0


cdef inline bint is_surely_eligible(double gain, double split_info, double min_gain, double e) noexcept nogil:
    """`is_eligible`, however all three figures err by up to e."""
    return (gain >= min_gain + 2 * e) & (split_info > EPSILON + e)


cdef inline bint may_win(
    double gain, double split_info, double min_gain, double e, double cutoff
) noexcept nogil:
    """Whether errors of up to e could make a test eligible, with a ratio that reaches `cutoff`."""
    return (gain >= min_gain - 2 * e) & (gain + e >= cutoff * (split_info - e))


cdef inline void take_xlogx(double* terms, int n) noexcept nogil:
    """Replace n terms by their xlogx. It goes on to a multiple of four, so that it vectorises."""
    cdef int i, j
    for i in range((n + 3) // 4):
        for j in range(4):
            terms[4 * i + j] = xlogx(terms[4 * i + j])


cdef inline double sum_between(const double* values, int first, int end) noexcept nogil:
    """sum(values[first:end]), in four running sums that do not wait on each other."""
    cdef double[4] sums = [0, 0, 0, 0]
    cdef int i
    while first + 4 <= end:
        for i in range(4):
            sums[i] += values[first + i]
        first += 4
    for i in range(first, end):
        sums[0] += values[i]
    return (sums[0] + sums[1]) + (sums[2] + sums[3])
