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

`Paths.audit` checks the sum of these on every cut.
"""

cimport cython
from libc.math cimport ceil, fabs
from libc.stdint cimport int32_t, uint32_t

from c45ens.datasets._ranks cimport Ranked, cell
from c45ens.tree.core._common cimport EPSILON, TIE, Case, choose
from c45ens.tree.core._context cimport Context, Part
from c45ens.tree.core._intrinsics cimport leading_zeros
from c45ens.tree.core._kernel_table cimport NOT_A_CUT, Best, consider, padded
from c45ens.tree.core._workspace cimport reserve, tick
from c45ens.tree.fast._approximate cimport (
    UNIT_BITS, Doubt, Scaling, count_below, count_up_to, least_ratios, list_reaching, list_rivals,
    rate_roughly, sum_gains,
)
from c45ens.tree.fast._block_bounds cimport Blocks, bound_blocks, count_values, sum_blocks
from c45ens.tree.fast._pool_screen cimport (
    ROUNDING, Offer, RoughProfile, Screened, collect, first_bar, keep_near,
)
from c45ens.tree.fast._prefix_sums cimport MOST_LISTED_CLASSES, PrefixSums, Units, sum_bins, sum_entries
from c45ens.tree.simd._lanes cimport SPARE, WIDTH, Floats, floats, greater, greatest
from c45ens.tree.split._entropy cimport FIXED_UNIT, fixed_point, score, xlogx
from c45ens.tree.split._fast_paths cimport Ratings, Screen
from c45ens.tree.split._histogram cimport is_counted
from c45ens.tree.split._lists cimport UNKNOWN, Entry, case_of, list_at
from c45ens.tree.split._node cimport Candidate, Rating, Site, has_narrow_gaps, least_side
from c45ens.tree.split._pool cimport drawn_rank

cdef enum:
    FEWEST_CASES = 12
    FEWEST_VALUES = 9  # of the attribute that has the most
    MOST_ROUNDED = 100_000  # fractional weights; more make e too wide to rule much out
    MOST_HELD = 1 << 22  # cuts kept for the pool
    WORTH_BLOCKS = 200  # values in a list
    TABULATED = 1024

cdef double MOST_WEIGHT = 1e8
cdef double[TABULATED] LOGARITHMS = [xlogx(count) / max(count, 1) for count in range(TABULATED)]


cdef inline double logarithm(Py_ssize_t count) noexcept nogil:
    return LOGARITHMS[count] if count < TABULATED else xlogx(count) / count


@cython.final
cdef class Intervals(Screen):
    cdef RoughProfile* profiles  # per attribute
    cdef int* usable  # the attributes found so
    cdef int n_usable
    cdef int32_t* places  # per label, its place among the node's classes
    cdef double* per_class  # working room for `rate_exactly`
    cdef double* totals  # the node's class weights, then those of each attribute with unknown values
    cdef const double** cells  # per class, its row of the histogram
    # Of the node in hand:
    cdef Site site
    cdef Ratings ratings
    cdef Py_ssize_t visit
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
    cdef Rating* exact  # of those
    cdef Offer* offers
    cdef float* bounds  # on their scores

    cdef int start(self, Context context) except -1:
        Part.start(self, context)
        cdef Py_ssize_t width = self.table.n_attributes, n_classes = self.table.n_classes
        reserve(self, &self.profiles, width * sizeof(RoughProfile))
        reserve(self, &self.usable, width * sizeof(int))
        reserve(self, &self.places, n_classes * sizeof(int32_t))
        reserve(self, &self.per_class, (4 * n_classes + SPARE) * sizeof(double))
        reserve(self, &self.cells, n_classes * sizeof(double*))
        return 0

    cdef int rate_all(
        self, const Site* site, const int* attributes, int n, bint for_pool, Ratings ratings
    ) except -1 nogil:
        cdef const Ranked* widest = &self.table.columns[attributes[n - 1]]
        cdef bint any_listed = not is_counted(self.histogram, widest)
        cdef Py_ssize_t j, offset = 0, most_values = site.n if any_listed else min(site.n, widest.n_values)
        cdef RoughProfile* profile
        self.n_rounded = 0 if site.is_whole else min(site.n, most_values * site.n_classes)
        if (
            site.n < FEWEST_CASES or most_values < FEWEST_VALUES or site.weight > MOST_WEIGHT
            or self.n_rounded > MOST_ROUNDED
            or (any_listed and site.n_classes > MOST_LISTED_CLASSES)
            or (for_pool and most_values * n > MOST_HELD)
        ):
            return False
        self.site, self.ratings, self.for_pool = site[0], ratings, for_pool
        self.make_room(most_values, n)
        self.turn_to_site(any_listed)
        for j in range(n):
            profile = &self.profiles[attributes[j]]
            profile.attribute, profile.offset = attributes[j], offset
            ratings.gains[attributes[j]] = NOT_A_CUT
            if self.rate(profile):
                profile.visit, self.usable[self.n_usable] = self.visit, attributes[j]
                self.n_usable += 1
                offset += self.sums.n + WIDTH if for_pool else 0
            tick(self, most_values)
        return True

    cdef inline int make_room(self, Py_ssize_t most_values, Py_ssize_t n_attributes) except -1 nogil:
        cdef Py_ssize_t n_classes = self.site.n_classes, stride = padded(most_values + 2 * SPARE) | SPARE
        cdef Py_ssize_t n_held = stride * (n_attributes if self.for_pool else 1)
        reserve(self, &self.rows, ((n_classes + 1) * stride + SPARE) * sizeof(int32_t))
        reserve(self, &self.ends, n_held * sizeof(int32_t))
        reserve(self, &self.gains, n_held * sizeof(float))
        reserve(self, &self.split_infos, n_held * sizeof(float))
        reserve(self, &self.listed, stride * sizeof(int32_t))
        reserve(self, &self.totals, (1 + self.table.has_unknown * n_attributes) * n_classes * sizeof(double))
        self.sums = PrefixSums(self.rows + SPARE, stride, self.ends, 0)
        return 0

    cdef inline int turn_to_site(self, bint any_listed) except -1 nogil:
        cdef Py_ssize_t i, label, n = self.site.n
        cdef int k, n_classes = self.site.n_classes
        self.visit, self.n_usable = self.visit + 1, 0
        self.shift = leading_zeros(<uint32_t> self.site.weight + 1) - (32 - UNIT_BITS)
        cdef double scale = 1 << self.shift, moved = self.n_rounded / (2 * scale) * self.site.per_weight
        self.error = 2.8e-5 + 6e-8 * (n_classes + 24) * (6 + logarithm(n_classes))
        if self.n_rounded:
            self.error += moved * (xlogx(1 + 2 * n_classes / moved) / (1 + 2 * n_classes / moved) + 1.45)
        for k in range(n_classes):
            label = self.site.classes[k].label
            self.places[label], self.totals[k] = k, self.site.classes[k].weight
            self.cells[k] = self.histogram.cells + label * self.histogram.stride
            self.sums.rows[k * self.sums.stride - 1] = 0
        if not any_listed:
            return 0
        reserve(self, &self.units, 2 * n * sizeof(int32_t))
        cdef int32_t* units = self.units
        cdef const Case* cases = self.site.cases
        for i in range(n):
            k = units[n + i] = self.places[cases[i].label]
            units[i] = <uint32_t> (cases[i].weight * scale + 0.5) << 2 | (k & 3)
        return 0

    cdef inline int rate(self, RoughProfile* profile) except -1 nogil:
        """Find and publish an attribute's cut. False if it is unusable."""
        if not self.describe(profile):
            return False
        if self.site.n_classes == 2:
            return self.rate_with(profile, 2)
        if self.site.n_classes == 3:
            return self.rate_with(profile, 3)
        return self.rate_with(profile, self.site.n_classes)

    cdef inline bint describe(self, RoughProfile* profile) noexcept nogil:
        """Fill in what is known of an attribute before any cut. False if it can have none."""
        cdef const Ranked* column = &self.table.columns[profile.attribute]
        cdef bint has_unknown = column.has_unknown
        profile.column, profile.entries, profile.totals = column, NULL, self.totals
        profile.known, profile.n_known = self.site.weight, self.site.n
        profile.known_info, profile.whole_info = self.site.info, self.site.weight_info
        profile.penalty, profile.is_exact = 0, False
        if not is_counted(self.histogram, column):
            profile.entries = list_at(self.lists, profile.attribute, self.site.start)
            has_unknown = has_unknown and profile.entries[self.site.n - 1] & UNKNOWN
        elif has_unknown:
            has_unknown = self.histogram.totals[column.first_bin + column.n_values] > self.histogram.empty
        return self.leave_out_unknown(profile) if has_unknown else True

    cdef bint leave_out_unknown(self, RoughProfile* profile) noexcept nogil:
        cdef int k, n_classes = self.site.n_classes
        cdef double* totals = self.totals + (1 + self.n_usable) * n_classes
        cdef double* terms = self.per_class
        cdef const Case* case
        for k in range(n_classes):
            totals[k] = self.totals[k]
            if not profile.entries:
                totals[k] -= self.cells[k][profile.column.first_bin + profile.column.n_values]
        while profile.entries and profile.n_known and profile.entries[profile.n_known - 1] & UNKNOWN:
            profile.n_known -= 1
            case = &self.site.cases[case_of(profile.entries[profile.n_known])]
            totals[self.places[case.label]] -= case.weight
        profile.totals, profile.known = totals, 0
        for k in range(n_classes):
            terms[k] = totals[k]
            profile.known += totals[k]
        if profile.known < 2 * self.rules.min_cases - EPSILON:
            return False
        terms[n_classes], terms[n_classes + 1] = profile.known, self.site.weight - profile.known
        take_xlogx(terms, n_classes + 2)
        profile.known_info = terms[n_classes]
        profile.whole_info -= terms[n_classes + 1]
        for k in range(n_classes):
            profile.known_info -= terms[k]
        return True

    cdef inline int rate_with(self, RoughProfile* profile, int n_classes) except -1 nogil:
        """Called with a constant where it can be, so that the loops over classes unroll."""
        cdef const Ranked* column = profile.column
        cdef double scale = 1 << self.shift, per_weight = self.site.per_weight
        cdef double least = least_side(&self.rules, profile.known, self.table.n_classes)
        cdef bint is_narrow = has_narrow_gaps(&self.rules, column)
        cdef Scaling scaling = Scaling(
            per_weight / scale, profile.known_info * per_weight,
            (profile.whole_info + profile.known * (self.shift - UNIT_BITS)) * per_weight,
        )
        cdef int n_skipped = 0
        self.sums.ends, self.sums.n = self.ends + profile.offset, 0
        if profile.entries:
            n_skipped = self.sum_list(profile, least, scaling, is_narrow, n_classes)
        else:
            sum_bins(
                &self.sums, self.cells, self.histogram.totals, column.first_bin, column.n_values,
                self.histogram.empty, scale, n_classes,
            )
        if self.sums.n < 2 or not self.find_range(profile, least):
            return False
        profile.top = rate_roughly(
            self.sums, profile.first, profile.end, scaling,
            self.gains + profile.offset, self.split_infos + profile.offset, n_classes,
        )
        if self.rules.audit:
            self.audit(profile)
        cdef int count = profile.end - profile.first + n_skipped
        if is_narrow:
            count -= self.close_narrow_gaps(profile)
        if count == 0:
            return False
        return self.pick_by_ratio(profile, count) if self.rules.classic else self.pick_by_gain(profile, count)

    cdef inline int sum_list(
        self, RoughProfile* profile, double least, Scaling scaling, bint is_narrow, int n_classes
    ) except -1 nogil:
        """Fill `sums` from a list, less the blocks that cannot have its cut. Returns the cuts skipped."""
        cdef Units units = Units(self.units, self.units + self.site.n)
        cdef int32_t none = 0
        cdef int j, run, first, end, n_kept, n_values = 0, n = profile.n_known
        cdef Blocks blocks
        if n >= WORTH_BLOCKS and self.rules.block_bounds:
            if not (self.rules.classic or self.for_pool or is_narrow):
                n_values = count_values(profile.entries, n)
        if n_values < WORTH_BLOCKS:
            sum_entries(&self.sums, units, profile.entries, 0, n, n, &none, 0, n_classes)
            return 0
        self.lay_out(&blocks, n)
        sum_blocks(&blocks, units, profile.entries, n, n_classes)
        # The blocks from `first` to `end` are those whose cuts surely leave M on both sides.
        cdef const int32_t* before = blocks.before + n_classes * blocks.stride
        cdef int32_t side = <int32_t> (least * (1 << self.shift)) + self.n_rounded // 2 + 2
        first = count_below(before, blocks.n, side)
        end = max(count_up_to(before, blocks.n, before[blocks.n] - side) - 1, first)
        cdef float bar = bound_blocks(blocks, first, end, scaling, n_classes) - self.error
        cdef int fewest_cuts = max(n_values - (n - blocks.firsts[end] + blocks.firsts[first]), 1)
        bar = max(bar, <float> (logarithm(fewest_cuts) * self.site.per_weight)) - 2 * self.error
        for j in range(first):
            blocks.bounds[j] = bar
        for j in range(end, blocks.n + WIDTH):
            blocks.bounds[j] = bar if j < blocks.n else bar - 1
        n_kept, j = list_reaching(blocks.bounds, 0, blocks.n, bar, self.listed), 0
        while j < n_kept:
            run = self.listed[j]
            while j + 1 < n_kept and self.listed[j + 1] == self.listed[j] + 1:
                j += 1
            sum_entries(
                &self.sums, units, profile.entries, blocks.firsts[run], blocks.firsts[self.listed[j] + 1], n,
                blocks.before + run, blocks.stride, n_classes,
            )
            j += 1
        return n_values - self.sums.n

    cdef inline int lay_out(self, Blocks* blocks, int n_entries) except -1 nogil:
        cdef Py_ssize_t stride = padded(n_entries // 8) + 3 * SPARE, n_rows = self.site.n_classes + 1
        reserve(self, &self.block_room, (2 * n_rows + 3) * stride * sizeof(int32_t))
        cdef int32_t* rest = self.block_room + 2 * n_rows * stride
        blocks[0] = Blocks(
            self.block_room, <float*> self.block_room + n_rows * stride, stride,
            rest, rest + stride, <float*> rest + 2 * stride, 0,
        )
        return 0

    cdef inline bint find_range(self, RoughProfile* profile, double least) noexcept nogil:
        """Find the cuts that leave the `least` weight on both sides. False if there are none."""
        cdef const int32_t* left = self.sums.rows + self.site.n_classes * self.sums.stride
        cdef int n = self.sums.n - 1
        cdef int32_t slack = self.n_rounded // 2 + 4 if self.n_rounded else 0
        cdef int32_t side = <int32_t> ((least if slack else ceil(least - TIE)) * (1 << self.shift))
        profile.first = count_below(left, n, side - slack)
        profile.end = count_up_to(left, n, left[n] - side + slack)
        if profile.first >= profile.end:
            return False
        if left[profile.first] < side + slack or left[profile.end - 1] > left[n] - side - slack:
            self.find_range_exactly(profile, least - TIE)
        return profile.first < profile.end

    cdef void find_range_exactly(self, RoughProfile* profile, double least) noexcept nogil:
        cdef const int32_t* ends = self.sums.ends
        cdef double weight = 0
        cdef int place = 0
        while profile.first < profile.end:
            while place <= ends[profile.first]:
                weight += self.weight_at(profile, place)
                place += 1
            if weight >= least:
                break
            profile.first += 1
        weight, place = 0, ends[self.sums.n - 1]
        while profile.first < profile.end:
            while place > ends[profile.end - 1]:
                weight += self.weight_at(profile, place)
                place -= 1
            if weight >= least:
                break
            profile.end -= 1

    cdef inline double weight_at(self, const RoughProfile* profile, int place) noexcept nogil:
        """Of an entry or a bin."""
        if profile.entries:
            return self.site.cases[case_of(profile.entries[place])].weight
        return self.histogram.totals[profile.column.first_bin + place]

    cdef inline double value_at(self, const RoughProfile* profile, int place) noexcept nogil:
        if not profile.entries:
            return profile.column.values[place]
        cdef Py_ssize_t row = self.site.cases[case_of(profile.entries[place])].row
        return cell(profile.column.cells, self.table.row_stride, row)

    cdef int close_narrow_gaps(self, RoughProfile* profile) noexcept nogil:
        """Returns how many cuts `min_gap` forbids."""
        cdef float* gains = self.gains + profile.offset
        cdef double lower, upper = self.value_at(profile, self.sums.ends[profile.first])
        cdef int i, count = 0
        profile.top = NOT_A_CUT
        for i in range(profile.first, profile.end):
            lower, upper = upper, self.value_at(profile, self.sums.ends[i + 1])
            if lower >= upper - self.rules.min_gap:
                gains[i] = NOT_A_CUT
                count += 1
            profile.top = max(profile.top, gains[i])
        return count

    cdef inline int pick_by_gain(self, RoughProfile* profile, int count) except -1 nogil:
        """As release8 does, among `count` cuts."""
        cdef Best best = Best(0, 0, 0)
        cdef int j, n
        profile.penalty = logarithm(count) * self.site.per_weight
        if profile.top + self.error < profile.penalty:
            return False
        n = list_reaching(
            self.gains + profile.offset, profile.first, profile.end, profile.top - 2 * self.error, self.listed
        )
        if n == 1 and profile.top - self.error > profile.penalty + TIE:
            return self.publish_roughly(profile, self.listed[0])
        self.rate_listed(profile, n)
        for j in range(n):
            consider(&best, j, self.exact[j].gain, False)
        return self.publish(profile, self.listed[best.place], self.exact[best.place], True)

    cdef inline int pick_by_ratio(self, RoughProfile* profile, int count) except -1 nogil:
        """As classic does: the best ratio among the cuts that reach the attribute's mean gain."""
        cdef const float* gains = self.gains + profile.offset
        cdef const float* split_infos = self.split_infos + profile.offset
        cdef double least = sum_gains(gains, profile.first, profile.end) / count - EPSILON
        cdef Doubt doubt = Doubt(self.error, 0, least + 2 * self.error, least - 2 * self.error)
        cdef Floats ratios = floats(NOT_A_CUT)
        cdef int j, n, i = profile.first
        cdef Py_ssize_t total = 0
        while i < profile.end:
            ratios = greater(ratios, least_ratios(gains + i, split_infos + i, doubt))
            i += WIDTH
        cdef float bar = greatest(ratios) - ROUNDING
        if bar > NOT_A_CUT:
            n = list_rivals(gains, split_infos, profile.first, profile.end, doubt, bar, self.listed)
            if n == 1:
                return self.publish_roughly(profile, self.listed[0])
            self.rate_listed(profile, n)
            j = self.best_ratio(n, least - self.error)
            if self.exact[j].gain >= least + self.error:
                return self.publish(profile, self.listed[j], self.exact[j], True)
        n = list_reaching(gains, profile.first, profile.end, NOT_A_CUT / 2, self.listed)
        self.rate_listed(profile, n)
        for j in range(n):
            total += fixed_point(self.exact[j].gain)
        j = self.best_ratio(n, total / (n * FIXED_UNIT) - EPSILON)
        return self.publish(profile, self.listed[j], self.exact[j], True)

    cdef int best_ratio(self, int n, double least_gain) noexcept nogil:
        cdef Best best = Best(0, 0, 0)
        cdef int j
        for j in range(n):
            consider(&best, j, score(self.exact[j].gain, self.exact[j].split_info, least_gain, False), True)
        return best.place

    cdef inline bint publish_roughly(self, RoughProfile* profile, int cut) noexcept nogil:
        cdef Rating rating = Rating(self.gains[profile.offset + cut], self.split_infos[profile.offset + cut])
        return self.publish(profile, cut, rating, False)

    cdef inline bint publish(
        self, RoughProfile* profile, int cut, Rating rating, bint is_exact
    ) noexcept nogil:
        """Make a cut the attribute's own. False if C4.5 would not use it."""
        cdef double gain = rating.gain - profile.penalty
        cdef bint is_usable = gain > self.least_usable()
        profile.best_end, profile.is_exact = self.ends[profile.offset + cut], is_exact
        self.ratings.gains[profile.attribute] = choose(is_usable, gain, NOT_A_CUT)
        self.ratings.split_infos[profile.attribute] = rating.split_info
        self.ratings.tests[profile.attribute] = self.test_at(profile, cut)
        return is_usable

    cdef inline double least_usable(self) noexcept nogil:
        return -EPSILON if self.rules.classic else TIE

    cdef inline Candidate test_at(self, const RoughProfile* profile, int cut) noexcept nogil:
        cdef const int32_t* ends = self.ends + profile.offset + cut
        if profile.entries:
            return Candidate(profile.attribute, profile.entries[ends[0]], profile.entries[ends[0] + 1], 0, 0)
        return Candidate(profile.attribute, ends[0], ends[1], 0, 0)

    cdef int rate_listed(self, const RoughProfile* profile, int n) except -1 nogil:
        """Fill `exact` for the cuts `listed` of the attribute last rated. Whole weights need no sweep."""
        cdef int j, k
        if self.n_rounded:
            return self.sweep(profile, self.ends + profile.offset, self.listed, n)
        reserve(self, &self.exact, n * sizeof(Rating))
        for j in range(n):
            for k in range(self.site.n_classes):
                self.per_class[k] = self.sums.rows[k * self.sums.stride + self.listed[j]] >> self.shift
            self.exact[j] = self.rate_exactly(profile)
        return 0

    cdef int sweep(
        self, const RoughProfile* profile, const int32_t* ends, const int32_t* cuts, int n
    ) except -1 nogil:
        """Fill `exact` for some ascending cuts, in one pass over the attribute's entries or bins."""
        cdef int j, k, end, place = 0, n_classes = self.site.n_classes
        cdef double* left = self.per_class
        reserve(self, &self.exact, n * sizeof(Rating))
        for k in range(n_classes):
            left[k] = 0
        for j in range(n):
            end = ends[cuts[j]] + 1
            if profile.entries:
                self.add_entries(profile.entries + place, end - place)
            else:
                for k in range(n_classes):
                    left[k] += sum_between(self.cells[k] + profile.column.first_bin, place, end)
            place = end
            self.exact[j] = self.rate_exactly(profile)
        return 0

    cdef inline void add_entries(self, const Entry* entries, int n) noexcept nogil:
        """Add to the start of `per_class`, through four sums, so that a run of one class waits less."""
        cdef int i, j, n_classes = self.site.n_classes, done = n - n % 8 if n >= 32 else 0
        cdef const Case* cases = self.site.cases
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

    cdef inline Rating rate_exactly(self, const RoughProfile* profile) noexcept nogil:
        """The cut whose class weights on the left are at the start of `per_class`."""
        cdef int k, n_classes = self.site.n_classes
        cdef double* terms = self.per_class + 2 * n_classes
        cdef double left = 0, within = 0
        for k in range(n_classes):
            terms[2 + 2 * k], terms[3 + 2 * k] = self.per_class[k], profile.totals[k] - self.per_class[k]
            left += self.per_class[k]
        terms[0], terms[1] = left, profile.known - left
        take_xlogx(terms, 2 * n_classes + 2)
        for k in range(n_classes):
            within += terms[2 + 2 * k] + terms[3 + 2 * k]
        return Rating(
            (profile.known_info - (terms[0] + terms[1]) + within) * self.site.per_weight,
            (profile.whole_info - (terms[0] + terms[1])) * self.site.per_weight,
        )

    cdef int audit(self, const RoughProfile* profile) except -1 nogil:
        cdef int j, n = profile.end - profile.first
        cdef const float* gains = self.gains + profile.offset + profile.first
        cdef const float* split_infos = self.split_infos + profile.offset + profile.first
        cdef double off
        for j in range(n):
            self.listed[j] = profile.first + j
        self.sweep(profile, self.ends + profile.offset, self.listed, n)
        for j in range(n):
            off = max(fabs(gains[j] - self.exact[j].gain), fabs(split_infos[j] - self.exact[j].split_info))
            if not off <= self.rules.audit * self.error:
                with gil:
                    raise ArithmeticError(f"a rough figure is off by {off}, with a bound of {self.error}")
        return 0

    cdef int make_exact(self, RoughProfile* profile) except -1 nogil:
        cdef int32_t only = 0
        if not profile.is_exact:
            self.sweep(profile, &profile.best_end, &only, 1)
            self.ratings.gains[profile.attribute] = self.exact[0].gain - profile.penalty
            self.ratings.split_infos[profile.attribute], profile.is_exact = self.exact[0].split_info, True
        return 0

    cdef int settle(self) except -1 nogil:
        cdef int j
        for j in range(self.n_usable):
            self.make_exact(&self.profiles[self.usable[j]])
        return 0

    cdef int certify(self, double least_gain) except -1 nogil:
        cdef const double* gains = self.ratings.gains
        cdef const double* split_infos = self.ratings.split_infos
        cdef double e = self.error, bar = NOT_A_CUT
        cdef int a, j, n_rivals = 0
        cdef bint counts, is_rival, in_doubt = False
        if self.n_usable == 0:
            return False
        for a in range(self.table.n_attributes):
            counts = (gains[a] >= least_gain + 2 * e) & (split_infos[a] > EPSILON + e)
            bar = max(bar, choose(counts, (gains[a] - e) / (split_infos[a] + e) - ROUNDING, NOT_A_CUT))
        for a in range(self.table.n_attributes):
            counts = (gains[a] >= least_gain + 2 * e) & (split_infos[a] > EPSILON + e)
            is_rival = (gains[a] >= least_gain - 2 * e) & (gains[a] + e >= bar * (split_infos[a] - e))
            n_rivals += is_rival
            in_doubt |= is_rival & (not counts)
        if in_doubt or bar == NOT_A_CUT:
            self.settle()
            return True
        for j in range(self.n_usable if n_rivals > 1 else 0):
            a = self.usable[j]
            if gains[a] >= least_gain - 2 * e and gains[a] + e >= bar * (split_infos[a] - e):
                self.make_exact(&self.profiles[a])
        return False

    cdef int draw(self, double least_gain, bint is_exact, Candidate* test) except -1 nogil:
        cdef double e = self.error, margin = 0 if is_exact else e
        cdef Doubt doubt = Doubt(
            e, 0, max(least_gain + margin, self.least_usable()) + e + ROUNDING,
            max(least_gain - margin, self.least_usable()) - e - ROUNDING,
        )
        cdef Screened node = Screened(
            self.profiles, self.table.n_attributes, self.usable, self.n_usable, self.visit,
            self.gains, self.split_infos, self.ratings,
        )
        cdef float bar = first_bar(&node, self.pool.room, doubt)
        cdef int j, n = 0, n_offers = collect(&node, doubt, bar, self, &self.offers, self.listed)
        cdef Offer* offers = self.offers
        cdef Offer offer
        for j in range(n_offers):
            offers[j].is_wanted = (offers[j].gain < doubt.surely) | (offers[j].split_info <= EPSILON + 2 * e)
        self.refine(n_offers)
        for j in range(n_offers):
            offer = offers[n] = offers[j]
            if offer.is_wanted and not is_exact and fabs(offer.gain - least_gain) <= margin + TIE:
                return False
            n += not offer.is_wanted or (
                offer.gain >= least_gain - TIE and offer.split_info > EPSILON
                and (offer.cut < 0 or offer.gain > self.least_usable())
            )
        test[0] = Candidate(-1, 0, 0, 0, 0)
        if n:
            self.draw_among(n, test)
        return True

    cdef int refine(self, int n_offers) except -1 nogil:
        """Make exact the offers that are wanted, in one sweep per attribute."""
        cdef Offer* offers = self.offers
        cdef const RoughProfile* profile
        cdef int i, j, n, end
        for i in range(n_offers):
            if offers[i].is_wanted <= offers[i].is_exact:
                continue
            profile, end, n = &self.profiles[offers[i].attribute], i, 0
            while end < n_offers and offers[end].attribute == profile.attribute:
                self.listed[n] = offers[end].cut
                n += offers[end].is_wanted
                end += 1
            self.sweep(profile, self.ends + profile.offset, self.listed, n)
            n = 0
            for j in range(i, end):
                if offers[j].is_wanted:
                    offers[j].gain, offers[j].is_exact = self.exact[n].gain - profile.penalty, True
                    offers[j].split_info = self.exact[n].split_info
                    n += 1
        return 0

    cdef int draw_among(self, int n, Candidate* test) except -1 nogil:
        """All n offers count. Only those whose scores may have the drawn rank go to the pool."""
        reserve(self, &self.bounds, 5 * (n + SPARE) * sizeof(float))
        cdef Offer* offers = self.offers
        cdef Candidate candidate
        cdef int j, rank = drawn_rank(self.pool, n)
        cdef int n_near = keep_near(offers, n, self.error, self.bounds, &rank)
        if n_near > 1:
            self.refine(n_near)
        self.pool.room = rank
        for j in range(n_near):
            candidate = self.ratings.tests[offers[j].attribute]
            if offers[j].cut >= 0:
                candidate = self.test_at(&self.profiles[offers[j].attribute], offers[j].cut)
            candidate.score = max(offers[j].gain, 0) / offers[j].split_info
            if candidate.score > self.pool.bar:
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
