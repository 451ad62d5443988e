"""Tiny subtrees: where the weights are whole and sum to at most 64, a set of cases is one machine word.

A case has as many bits as it weighs, so a population count is a weight. A cut is the mask of the cases up to
it, and a level the mask of its own. Each node narrows its parent's masks and drops those that can no longer
make a test, so the subtree needs no histogram and no lists. Gains come from a table, and are exact.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t
from libc.string cimport memset

from c45ens.datasets._ranks cimport Ranked, cell
from c45ens.tree.core._common cimport EPSILON, TIE, Case, if_else
from c45ens.tree.core._context cimport Context, Component
from c45ens.tree.core._intrinsics cimport lowest_bit, popcount
from c45ens.tree.core._kernel_table cimport Best, consider
from c45ens.tree.core._workspace cimport reserve
from c45ens.tree.fast._order_statistics cimport kth_largest
from c45ens.tree.simd._lanes cimport SPARE
from c45ens.tree.split._entropy cimport FIXED_UNIT, fixed_point, xlogx
from c45ens.tree.split._fast_paths cimport BaseBitsetSubtree
from c45ens.tree.split._lists cimport NEW_VALUE, Entry, case_of, list_at
from c45ens.tree.split._node cimport Candidate, NodeStats, Split, has_narrow_gaps, min_side_weight
from c45ens.tree.split._pool cimport drawn_rank

cdef enum:
    BITS = 64
    MAX_VALUES = 2048  # that an attribute with bins can have
    MAX_WORDS = 32  # of a bit for each
    WEIGHT_BITS = 7

cdef double[BITS + 1] XLOGX = [xlogx(count) for count in range(BITS + 1)]
cdef double[BITS + 1][BITS + 1] BOTH_SIDES  # [whole][part]: xlogx(part) + xlogx(whole - part)
for whole in range(BITS + 1):
    for part in range(whole + 1):
        BOTH_SIDES[whole][part] = XLOGX[part] + XLOGX[whole - part]


cdef struct Mask:  # of a cut or a level
    uint64_t cases
    int32_t attribute
    int32_t weight


cdef struct Frame:  # a node on the path from the subtree's root
    uint64_t cases
    int first_cut, end_cut, first_level, end_level


cdef struct AttributeScan:  # an attribute at the node in hand
    double gain, split_info, penalty
    int first, end, best  # among the node's cuts; a nominal attribute has none


cdef struct Run:  # one attribute's masks
    int first
    int64_t sum_before  # of the gains of earlier cuts, in fixed point


cdef inline int narrow_cuts(const Mask* old, int n_old, uint64_t node, int least, Mask* new) noexcept nogil:
    """Keep the distinct cuts that leave the `least` weight on both sides, and return how many."""
    cdef int i, first = 0, n = 0
    cdef unsigned weight, span = popcount(node) - 2 * least
    cdef uint64_t key, kept, previous = 0
    while first < n_old:  # in batches; see split/__init__.py
        kept = 0
        for i in range(min(n_old - first, <int> BITS)):
            weight = popcount(old[first + i].cases & node)
            key = <uint64_t> old[first + i].attribute << WEIGHT_BITS | weight
            kept |= <uint64_t> ((key != previous) & (weight - least <= span)) << i
            previous = key
        while kept:
            i = first + lowest_bit(kept)
            new[n] = Mask(old[i].cases & node, old[i].attribute, popcount(old[i].cases & node))
            n += 1
            kept &= kept - 1
        first += BITS
    return n


cdef inline int narrow_levels(const Mask* old, int n_old, uint64_t node, int least, Mask* new) noexcept nogil:
    """Keep the levels present, of the attributes with two of the `least` weight, and return how many."""
    cdef int i, fresh, n = 0, first = 0, n_large = 0, previous = -1
    cdef Mask level, following = old[0]
    for i in range(n_old):
        level, following = following, old[i + 1]
        level.cases &= node
        level.weight = popcount(level.cases)
        fresh, previous = -(level.attribute != previous), level.attribute
        n -= (n - first) & fresh & -(n_large < 2)
        first ^= (first ^ n) & fresh
        new[n] = level
        n += level.weight != 0
        n_large = (n_large & ~fresh) + (level.weight >= least)
    return n if n_large >= 2 else first


@cython.final
cdef class BitsetSubtree(BaseBitsetSubtree):
    cdef uint64_t* bits  # per row; valid for the subtree's cases
    cdef Mask* cuts  # a stack, with a part for each frame
    cdef Mask* levels
    cdef Frame frames[BITS + 2]
    cdef int n_frames
    cdef uint64_t by_value[MAX_VALUES + 1]  # zero between uses
    cdef uint64_t* by_label  # the same
    cdef uint64_t* lower  # per slot of two values, the cases that have the lower
    cdef int first_binary, end_binary  # those slots
    cdef int* with_unknown  # the attributes that may be tested and have unknown values
    cdef int n_with_unknown
    # Of the node in hand:
    cdef const NodeStats* stats
    cdef uint64_t classes[BITS]
    cdef double* gains  # per cut or level
    cdef double* split_infos
    cdef Run* runs
    cdef AttributeScan* scans  # per attribute
    cdef uint64_t* usable  # a bit per attribute; zero between uses
    cdef int64_t total_gain  # of those, in fixed point
    cdef int n_usable
    cdef Candidate* candidates
    cdef float* criteria

    cdef int start(self, Context context) except -1:
        Component.start(self, context)
        cdef int a, slot, width = self.data.n_attributes
        reserve(self, &self.bits, self.data.n_rows * sizeof(uint64_t))
        reserve(self, &self.by_label, self.data.n_classes * sizeof(uint64_t))
        reserve(self, &self.lower, width * sizeof(uint64_t))
        reserve(self, &self.with_unknown, width * sizeof(int))
        reserve(self, &self.runs, (width + 2) * sizeof(Run))
        reserve(self, &self.scans, width * sizeof(AttributeScan))
        reserve(self, &self.usable, (width // BITS + 1) * sizeof(uint64_t))
        self.n_with_unknown = 0
        for a in range(width):
            self.with_unknown[self.n_with_unknown] = a
            self.n_with_unknown += self.data.allowed[a] and self.data.columns[a].has_unknown
        self.first_binary = self.end_binary = self.data.n_nominal
        for slot in range(self.data.n_nominal, self.data.n_binned):
            self.first_binary += self.data.columns[self.data.binned[slot]].n_values < 2
            self.end_binary += self.data.columns[self.data.binned[slot]].n_values <= 2
        return 0

    cdef int enter(self, const NodeStats* stats, int parent_slots) except -1 nogil:
        cdef uint64_t[BITS] bits
        cdef int a, i, n_cuts = 0, n_levels = 0, used = 0
        cdef const Ranked* column
        cdef Mask* masks
        self.stats = stats
        if min_side_weight(&self.params, stats.weight, self.data.n_classes) > self.params.min_cases:
            return False
        for i in range(stats.n):
            if stats.cases[i].weight != <int> stats.cases[i].weight:
                return False
            bits[i] = (<uint64_t> -1 >> (BITS - <int> stats.cases[i].weight)) << used
            used += <int> stats.cases[i].weight
        if self.has_unknown():
            return False
        for i in range(stats.n):
            self.bits[stats.cases[i].row] = bits[i]
        reserve(self, &self.cuts, self.data.n_attributes * stats.n * sizeof(Mask))
        reserve(self, &self.levels, self.data.n_attributes * stats.n * sizeof(Mask))
        self.mark_binary(bits)
        for a in range(self.data.n_attributes):
            column = &self.data.columns[a]
            if not self.data.allowed[a] or 0 <= column.slot < self.first_binary and column.n_values < 2:
                continue
            if column.has_unknown and self.is_unknown(column, 0):  # in every case, then
                continue
            masks = self.levels + n_levels if column.n_levels else self.cuts + n_cuts
            if self.first_binary <= column.slot < self.end_binary:
                masks[0], i = Mask(self.lower[column.slot], a, 0), 1
            elif 0 <= column.slot < parent_slots:
                i = self.read_bins(a, bits, masks)
            else:
                i = self.read_list(a, bits, masks)
            if column.n_levels:
                n_levels += i
                continue
            if has_narrow_gaps(&self.params, column) and self.meets_narrow_gap(column):
                return False
            n_cuts += i
        self.frames[0], self.n_frames = Frame(<uint64_t> -1, 0, n_cuts, 0, n_levels), 1
        return True

    cdef inline bint is_unknown(self, const Ranked* column, int case) noexcept nogil:
        cdef double value = cell(column.cells, self.data.row_stride, self.stats.cases[case].row)
        return value != value

    cdef bint has_unknown(self) noexcept nogil:
        """Whether an attribute is known in some of the cases and not in others."""
        cdef int i, j, count
        for j in range(self.n_with_unknown):
            count = 0
            for i in range(self.stats.n):
                count += self.is_unknown(&self.data.columns[self.with_unknown[j]], i)
            if 0 < count < self.stats.n:
                return True
        return False

    cdef bint meets_narrow_gap(self, const Ranked* column) noexcept nogil:
        cdef double[BITS] values
        cdef int i, j, count = 0
        for i in range(self.stats.n):
            values[i] = cell(column.cells, self.data.row_stride, self.stats.cases[i].row)
        for i in range(self.stats.n):
            for j in range(self.stats.n):
                count += (values[j] < values[i]) & (values[j] >= values[i] - self.params.min_gap)
        return count > 0

    cdef void mark_binary(self, const uint64_t* bits) noexcept nogil:
        """Fill `lower`, along the rows of bins, which vectorises."""
        cdef Py_ssize_t i, slot, first = self.first_binary, end = self.end_binary
        cdef const int* first_bins = self.data.first_bins
        cdef const uint16_t* bins
        cdef uint64_t* lower = self.lower
        cdef uint64_t own
        memset(lower + first, 0, (end - first) * sizeof(uint64_t))
        for i in range(self.stats.n if first < end else 0):
            bins, own = self.data.bins + <Py_ssize_t> self.stats.cases[i].row * self.data.n_binned, bits[i]
            for slot in range(first, end):
                lower[slot] |= own & -<uint64_t> (bins[slot] == first_bins[slot])

    cdef inline int read_bins(self, int attribute, const uint64_t* bits, Mask* masks) noexcept nogil:
        """Write the mask of each value present, and return how many. A numeric one's has the lower too."""
        cdef const Ranked* column = &self.data.columns[attribute]
        cdef const uint16_t* bins = self.data.bins + column.slot
        cdef const Case* cases = self.stats.cases
        cdef uint64_t[MAX_WORDS] present
        cdef uint64_t left, words = 0, so_far = 0, keeps = -<uint64_t> (column.n_levels == 0)
        cdef Py_ssize_t i, word, width = self.data.n_binned
        cdef unsigned value, other, n = 0, first_bin = column.first_bin
        cdef unsigned[BITS] values
        left = 0
        for i in range(self.stats.n):
            values[i] = bins[cases[i].row * width] - first_bin
            left |= <uint64_t> 1 << values[i] % BITS
        for i in range(self.stats.n // 2 + 1):  # two at a time; a case may be added twice
            word = self.stats.n - 1 - i
            value, other = values[i], values[word]
            self.by_value[value] |= bits[i]
            self.by_value[other] |= bits[word]
        present[0], words = left, 1
        if column.n_values > BITS:
            memset(present, 0, sizeof(present))
            for i in range(self.stats.n):
                present[values[i] // BITS] |= <uint64_t> 1 << values[i] % BITS
                words |= <uint64_t> 1 << values[i] // BITS
        while words:
            word = lowest_bit(words)
            left = present[word]
            while left:
                value = word * BITS + lowest_bit(left)
                so_far = (so_far & keeps) | self.by_value[value]
                masks[n], self.by_value[value] = Mask(so_far, attribute, 0), 0
                n += 1
                left &= left - 1
            words &= words - 1
        return n

    cdef inline int read_list(self, int attribute, const uint64_t* bits, Mask* masks) noexcept nogil:
        """The same, from the sorted list."""
        cdef const Entry* entries = list_at(self.lists, attribute, self.stats.start)
        cdef uint64_t so_far = 0, is_nominal = self.data.columns[attribute].n_levels > 0
        cdef int i, place = -1
        for i in range(self.stats.n):
            place += entries[i] & NEW_VALUE
            so_far = (so_far & ((entries[i] & is_nominal) - 1)) | bits[case_of(entries[i])]
            masks[place] = Mask(so_far, attribute, 0)
        return place + 1

    cdef int find_test(self, const NodeStats* stats, bint at_random, Split* split) except -1 nogil:
        self.stats = stats
        self.descend()
        cdef Frame frame = self.frames[self.n_frames - 1]
        cdef int n_cuts = frame.end_cut - frame.first_cut, n_levels = frame.end_level - frame.first_level
        reserve(self, &self.gains, max(n_cuts, n_levels) * sizeof(double))
        reserve(self, &self.split_infos, max(n_cuts, n_levels) * sizeof(double))
        if at_random:
            reserve(self, &self.candidates, (n_cuts + n_levels + 1) * sizeof(Candidate))
            reserve(self, &self.criteria, 4 * (n_cuts + n_levels + SPARE) * sizeof(float))
        self.total_gain = self.n_usable = 0
        if n_levels:
            self.score_levels(self.levels + frame.first_level, n_levels)
        if n_cuts:
            self.score_cuts(self.cuts + frame.first_cut, n_cuts)
            self.pick_cuts(self.cuts + frame.first_cut, n_cuts)
        if self.n_usable == 0:
            return False
        cdef double min_gain = -EPSILON - TIE
        if self.params.mean_gain_filter or not at_random:
            min_gain += self.total_gain / (self.n_usable * FIXED_UNIT)
        cdef Candidate test = self.draw(min_gain) if at_random else self.best(min_gain)
        if test.attribute < 0:
            return False
        n_levels = self.data.columns[test.attribute].n_levels
        split[0] = Split(test.attribute, n_levels or 2, 0, 0, NULL)
        if n_levels == 0:
            self.find_values(self.cuts[frame.first_cut + test.low].cases, split)
        return True

    cdef inline int descend(self) except -1 nogil:
        """Fill `classes`, and push the node's frame on its parent's."""
        cdef const NodeStats* stats = self.stats
        cdef uint64_t node = 0
        cdef int i, least = <int> self.params.min_cases
        for i in range(stats.n):
            self.by_label[stats.cases[i].label] |= self.bits[stats.cases[i].row]
        for i in range(stats.n_classes):
            self.classes[i], self.by_label[stats.classes[i].label] = self.by_label[stats.classes[i].label], 0
            node |= self.classes[i]
        while node & ~self.frames[self.n_frames - 1].cases:
            self.n_frames -= 1
        cdef Frame old = self.frames[self.n_frames - 1]
        cdef Frame new = Frame(node, old.end_cut, old.end_cut, old.end_level, old.end_level)
        reserve(self, &self.cuts, (2 * old.end_cut - old.first_cut + 1) * sizeof(Mask))
        reserve(self, &self.levels, (2 * old.end_level - old.first_level + 1) * sizeof(Mask))
        new.end_cut += narrow_cuts(
            self.cuts + old.first_cut, old.end_cut - old.first_cut, node, least, self.cuts + old.end_cut
        )
        new.end_level += narrow_levels(
            self.levels + old.first_level, old.end_level - old.first_level, node, least,
            self.levels + old.end_level,
        )
        self.frames[self.n_frames] = new
        self.n_frames += 1
        return 0

    cdef inline void count_usable(self, int attribute, double gain, bint is_usable) noexcept nogil:
        self.usable[<unsigned> attribute // BITS] |= <uint64_t> is_usable << (<unsigned> attribute % BITS)
        self.total_gain += fixed_point(gain) & -<int64_t> is_usable
        self.n_usable += is_usable

    cdef void score_levels(self, const Mask* levels, int n) noexcept nogil:
        cdef const NodeStats* stats = self.stats
        cdef double* class_info = self.gains
        cdef uint64_t one = self.classes[0], other = self.classes[1]
        cdef int i, j, k, n_runs = 0, previous = -1
        cdef double within, between, gain
        cdef Run* runs = self.runs
        for i in range(n):
            class_info[i] = XLOGX[popcount(levels[i].cases & one)] + XLOGX[popcount(levels[i].cases & other)]
            runs[n_runs].first = i
            n_runs += levels[i].attribute != previous
            previous = levels[i].attribute
        runs[n_runs].first = n
        for k in range(2, stats.n_classes):
            one = self.classes[k]
            for i in range(n):
                class_info[i] += XLOGX[popcount(levels[i].cases & one)]
        for j in range(n_runs):
            k = runs[j].first
            within = class_info[k] + class_info[k + 1]
            between = XLOGX[levels[k].weight] + XLOGX[levels[k + 1].weight]
            for i in range(k + 2, runs[j + 1].first):
                within += class_info[i]
                between += XLOGX[levels[i].weight]
            gain = (stats.info - between + within) * stats.inverse_weight
            self.scans[levels[k].attribute] = AttributeScan(
                gain, (stats.weight_info - between) * stats.inverse_weight, 0, 0, 0, 0
            )
            self.count_usable(levels[k].attribute, gain, True)

    cdef void score_cuts(self, const Mask* cuts, int n) noexcept nogil:
        cdef NodeStats stats = self.stats[0]
        cdef double* gains = self.gains
        cdef double* split_infos = self.split_infos
        cdef const double* of_one
        cdef const double* of_other
        cdef uint64_t one, other
        cdef int i, pair, k
        of_one = BOTH_SIDES[<int> stats.weight]
        for i in range(n):
            split_infos[i] = of_one[cuts[i].weight]
            gains[i] = stats.info - of_one[cuts[i].weight]
        for pair in range((stats.n_classes + 1) // 2):
            k = 2 * pair
            one, other = self.classes[k], self.classes[k + 1] if k + 1 < stats.n_classes else 0
            of_one, of_other = BOTH_SIDES[popcount(one)], BOTH_SIDES[popcount(other)]
            for i in range(n):
                gains[i] += of_one[popcount(cuts[i].cases & one)] + of_other[popcount(cuts[i].cases & other)]
        for i in range(n):
            gains[i] *= stats.inverse_weight
            split_infos[i] = (stats.weight_info - split_infos[i]) * stats.inverse_weight

    cdef void pick_cuts(self, const Mask* cuts, int n) noexcept nogil:
        """Find each attribute's cut in loops over all: the end of each short loop would be mispredicted."""
        cdef const double* gains = self.gains
        cdef const double* split_infos = self.split_infos
        cdef AttributeScan* scans = self.scans
        cdef AttributeScan* own
        cdef Run* runs = self.runs
        cdef Best best = Best(0, 0, 0)
        cdef int i, j, a, count, n_runs = 0, previous = -1
        cdef int64_t so_far = 0
        cdef double ratio
        cdef bint classic = self.params.classic
        if classic:
            for i in range(n):
                runs[n_runs] = Run(i, so_far)
                so_far += fixed_point(gains[i])
                n_runs += cuts[i].attribute != previous
                previous = cuts[i].attribute
            runs[n_runs] = Run(n, so_far)
            for j in range(n_runs):  # for now, the least gain
                scans[cuts[runs[j].first].attribute].gain = (runs[j + 1].sum_before - runs[j].sum_before) / (
                    (runs[j + 1].first - runs[j].first) * FIXED_UNIT
                ) - EPSILON - TIE
            previous = -1
            for i in range(n):
                a = cuts[i].attribute
                best.cutoff &= -<int64_t> (a == previous)
                ratio = gains[i] / split_infos[i]
                consider(&best, i, if_else(gains[i] >= scans[a].gain, ratio, -EPSILON), True)
                scans[a].best, previous = best.place, a
        else:
            for i in range(n):
                a = cuts[i].attribute
                runs[n_runs].first = i
                n_runs += a != previous
                best.cutoff &= -<int64_t> (a == previous)
                consider(&best, i, gains[i], False)
                scans[a].best, previous = best.place, a
            runs[n_runs].first = n
        for j in range(n_runs):
            a, count = cuts[runs[j].first].attribute, runs[j + 1].first - runs[j].first
            own = &scans[a]
            own.first, own.end = runs[j].first, runs[j + 1].first
            own.penalty = 0 if classic else XLOGX[count] / count * self.stats.inverse_weight
            own.gain, own.split_info = gains[own.best] - own.penalty, split_infos[own.best]
            self.count_usable(a, own.gain, own.gain > (-EPSILON if classic else TIE))

    cdef Candidate best(self, double min_gain) noexcept nogil:
        cdef Best best = Best(-1, 0, 0)
        cdef int a, word
        cdef uint64_t left
        cdef const AttributeScan* own
        consider(&best, -1, -EPSILON, False)
        for word in range(self.data.n_attributes // BITS + 1):
            left, self.usable[word] = self.usable[word], 0
            while left:
                a = word * BITS + lowest_bit(left)
                own = &self.scans[a]
                consider(&best, a, if_else(own.gain >= min_gain, own.gain / own.split_info, -EPSILON), False)
                left &= left - 1
        return Candidate(best.place, self.scans[max(best.place, 0)].best, 0, 0, 0)

    cdef Candidate draw(self, double min_gain) noexcept nogil:
        """Only the tests that all but tie with the drawn one need be offered to the pool."""
        cdef Candidate* candidates = self.candidates
        cdef float* criteria = self.criteria
        cdef const double* gains = self.gains
        cdef const double* split_infos = self.split_infos
        cdef double gain, floor = -EPSILON if self.params.classic else TIE
        cdef int a, i, word, n = 0
        cdef uint64_t left, counting
        cdef AttributeScan own
        for word in range(self.data.n_attributes // BITS + 1):
            left, self.usable[word] = self.usable[word], 0
            while left:
                a = word * BITS + lowest_bit(left)
                own = self.scans[a]
                if own.first == own.end:
                    candidates[n] = Candidate(a, 0, 0, own.gain, own.split_info)
                    n += own.gain >= min_gain
                counting = 0
                for i in range(own.end - 1, own.first - 1, -1):
                    gain = gains[i] - own.penalty
                    counting = 2 * counting + ((gain >= min_gain) & (gain > floor))
                while counting:
                    i = own.first + lowest_bit(counting)
                    candidates[n] = Candidate(a, i, 0, gains[i] - own.penalty, split_infos[i])
                    n += 1
                    counting &= counting - 1
                left &= left - 1
        if n == 0:
            return Candidate(-1, 0, 0, 0, 0)
        for i in range(n):
            candidates[i].criterion = candidates[i].gain / candidates[i].criterion
            criteria[i] = candidates[i].criterion
        cdef int rank = drawn_rank(self.pool, n)
        cdef float drawn = kth_largest(criteria, n, rank, criteria + n + SPARE)
        cdef float low = drawn - 1e-6, high = drawn + 1e-6
        for i in range(n):
            rank -= criteria[i] > high
        self.pool.room = rank
        for i in range(n):
            if (criteria[i] >= low) & (criteria[i] <= high) and candidates[i].criterion > self.pool.cutoff:
                self.pool.offer(candidates[i])
        return self.pool.draw()

    cdef void find_values(self, uint64_t below, Split* split) noexcept nogil:
        """The values on either side of a cut."""
        cdef const char* cells = self.data.columns[split.attribute].cells
        cdef double value, lower = -INFINITY, upper = INFINITY
        cdef Py_ssize_t i, row
        cdef bint is_below
        for i in range(self.stats.n):
            row = self.stats.cases[i].row
            value, is_below = cell(cells, self.data.row_stride, row), self.bits[row] & below != 0
            lower = max(lower, if_else(is_below, value, -INFINITY))
            upper = min(upper, if_else(is_below, INFINITY, value))
        split.lower, split.upper = lower, upper
