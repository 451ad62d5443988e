"""Bitset subtrees: where the weights are integers that sum to at most 64, a set of cases is one machine word.

A case has as many bits as it weighs, so a population count is a weight. A cut is the mask of the cases up to
it, a level is the mask of its own cases, and so is a class. The weight of a class on the left of a cut is
then `popcount(cut & class)`. Each node narrows its parent's masks to its own cases, and drops those that can
no longer make a test. So the subtree needs no histogram and no lists. Gains come from a table, and are exact.

A node's masks lie in one array, attribute after attribute. Most attributes have only a few, and the CPU would
mispredict the end of every short loop. So the loops here run over all masks at once, and notice without a
jump where the attribute changes.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t
from libc.string cimport memset

from c45ens.datasets._ranks cimport MAX_VALUES, Ranked, read_value
from c45ens.tree.core._common cimport Case, if_else
from c45ens.tree.core._context cimport Component, Context
from c45ens.tree.core._intrinsics cimport lowest_bit, popcount
from c45ens.tree.core._workspace cimport reserve
from c45ens.tree.fast._bitset_base cimport BaseBitsetSubtree
from c45ens.tree.fast._order_statistics cimport ROUNDING, kth_largest
from c45ens.tree.simd._lanes cimport SPARE
from c45ens.tree.split._criterion cimport (
    INELIGIBLE, Best, compares_by_ratio, consider, cut_penalty, has_narrow_gaps, information_gain,
    is_eligible, is_narrow_gap, mean_of, min_gain_for, min_side_weight, min_usable_gain, reaches,
    split_information, uses_mean_gain,
)
from c45ens.tree.split._entropy cimport XLOGX, fixed_point
from c45ens.tree.split._lists cimport NEW_VALUE, Entry, SortedLists, case_of, list_at
from c45ens.tree.split._node cimport Candidate, NodeStats, Split, no_candidate, plain_split
from c45ens.tree.split._pool cimport Pool, drawn_rank
from c45ens.tree.split._splitter cimport Splitter

cdef enum:
    BITS = 64
    MAX_WORDS = MAX_VALUES >> 6  # that hold a bit for each value of a binned attribute
    WEIGHT_BITS = 7  # enough for a weight from 0 to 64

# Making the masks pays only for a subtree of several nodes, and a nearly pure node will have few. So its
# error as a leaf must reach MIN_ERROR_SHARE * (weight - BASE_WEIGHT).
cdef double MIN_ERROR_SHARE = 0.4
cdef double BASE_WEIGHT = 10

cdef double[BITS + 1][BITS + 1] BOTH_SIDES  # [whole][part]: xlogx(part) + xlogx(whole - part)
for whole in range(BITS + 1):
    for part in range(whole + 1):
        BOTH_SIDES[whole][part] = XLOGX[part] + XLOGX[whole - part]


cdef struct Mask:  # of a cut or a level
    uint64_t cases
    int32_t attribute
    int32_t weight  # popcount(cases)


cdef struct Frame:  # a node on the path from the subtree's root
    uint64_t cases
    int first_cut, end_cut, first_level, end_level  # its masks, on the two stacks


cdef struct BitsetScan:  # an attribute at the current node
    double gain, split_info, penalty
    int first, end, best  # among the node's cuts; a nominal attribute has none


cdef struct Run:  # one attribute's masks
    int first
    int64_t sum_before  # of the gains of earlier cuts, in fixed point


cdef inline int narrow_cuts(const Mask* old, int n_old, uint64_t node, int m, Mask* new) noexcept nogil:
    """Narrow cuts to a node, keep the distinct ones that leave `m` on both sides, and return how many.

    An attribute's cuts are nested, so two are the same if they weigh the same. The plain loop is:

        for cut in old:
            weight = popcount(cut & node)
            if m <= weight <= popcount(node) - m and (attribute, weight) != previous:
                new.append(cut & node)
            previous = (attribute, weight)

    Here the conditions of 64 cuts become the bits of `kept`, whose ones are then visited.
    """
    cdef int i, first = 0, n = 0
    cdef unsigned weight, span = popcount(node) - 2 * m
    cdef uint64_t key, kept, previous = 0
    while first < n_old:
        kept = 0
        for i in range(min(n_old - first, <int> BITS)):
            weight = popcount(old[first + i].cases & node)
            key = <uint64_t> old[first + i].attribute << WEIGHT_BITS | weight
            # As unsigned numbers, a weight below `m` wraps round to a huge one.
            kept |= <uint64_t> ((key != previous) & (weight - m <= span)) << i
            previous = key
        while kept:
            i = first + lowest_bit(kept)
            new[n] = Mask(old[i].cases & node, old[i].attribute, popcount(old[i].cases & node))
            n += 1
            kept &= kept - 1
        first += BITS
    return n


cdef inline int narrow_levels(const Mask* old, int n_old, uint64_t node, int m, Mask* new) noexcept nogil:
    """Narrow levels to a node, less the empty ones and the attributes with no test. Returns how many.

    `old` is read one item beyond its end. The plain loop is:

        for levels in each attribute's levels:
            present = [level & node for level in levels if level & node]
            if at least two of them weigh `m`: new += present
    """
    cdef int i, fresh, n = 0, first = 0, n_large = 0, previous = -1
    cdef Mask level, following = old[0]
    for i in range(n_old):
        level = following
        following = old[i + 1]
        level.cases &= node
        level.weight = popcount(level.cases)
        fresh = -(level.attribute != previous)  # all ones at an attribute's first level
        previous = level.attribute
        n -= (n - first) & fresh & -(n_large < 2)  # if fresh and n_large < 2: n = first
        first ^= (first ^ n) & fresh  # if fresh: first = n
        new[n] = level
        n += level.weight != 0
        n_large = (n_large & ~fresh) + (level.weight >= m)
    return n if n_large >= 2 else first


cdef inline double gain_ratio(double gain, double split_info, double min_gain) noexcept nogil:
    """`criterion_value` by ratio, with no jump, for loops that do not vectorise."""
    return if_else(is_eligible(gain, split_info, min_gain), gain / split_info, INELIGIBLE)


@cython.final
cdef class BitsetSubtree(BaseBitsetSubtree):
    cdef SortedLists lists
    cdef Splitter splitter  # only read, to learn whether this tree's attributes suit
    cdef Pool pool
    cdef uint64_t* bits  # per row, its case's bits; valid for the subtree's cases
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

    # Of the current node:
    cdef const NodeStats* stats
    cdef uint64_t classes[BITS]  # the mask of each class present
    cdef double* gains  # per cut or level
    cdef double* split_infos
    cdef Run* runs
    cdef BitsetScan* scans  # per attribute
    cdef uint64_t* usable  # a bit per attribute; zero between uses
    cdef int64_t total_gain  # of those, in fixed point
    cdef int n_usable
    cdef Candidate* candidates
    cdef float* criteria  # of the candidates, and then scratch for `kth_largest`

    def __cinit__(self, SortedLists lists, Splitter splitter):
        self.lists = lists
        self.splitter = splitter
        self.pool = Pool()

    cdef int start(self, Context context) except -1:
        """The splitter must have started."""
        Component.start(self, context)
        self.pool.start(context)
        cdef bint has_subsets = self.params.subsets and self.splitter.n_nominal
        self.max_weight = self.params.bitset_weight
        if has_subsets or self.splitter.n_many_valued or not compares_by_ratio(&self.params):
            self.max_weight = 0

        cdef int a, slot, width = self.data.n_attributes
        reserve(self, &self.bits, self.data.n_rows * sizeof(uint64_t))
        reserve(self, &self.by_label, self.data.n_classes * sizeof(uint64_t))
        reserve(self, &self.lower, width * sizeof(uint64_t))
        reserve(self, &self.with_unknown, width * sizeof(int))
        reserve(self, &self.runs, (width + 2) * sizeof(Run))
        reserve(self, &self.scans, width * sizeof(BitsetScan))
        reserve(self, &self.usable, (width // BITS + 1) * sizeof(uint64_t))
        self.n_with_unknown = 0
        for a in range(width):
            if self.data.allowed[a] and self.data.columns[a].has_unknown:
                self.with_unknown[self.n_with_unknown] = a
                self.n_with_unknown += 1
        # The numeric slots are in order of their number of values.
        self.first_binary = self.end_binary = self.data.n_nominal
        for slot in range(self.data.n_nominal, self.data.n_binned):
            self.first_binary += self.data.columns[self.data.binned[slot]].n_values < 2
            self.end_binary += self.data.columns[self.data.binned[slot]].n_values <= 2
        return 0

    cdef int enter(self, const NodeStats* stats, double error, int parent_slots) except -1 nogil:
        cdef uint64_t[BITS] bits
        cdef int a, i, n_masks, n_cuts = 0, n_levels = 0, used = 0
        cdef const Ranked* column
        cdef Mask* masks
        self.stats = stats
        if error < MIN_ERROR_SHARE * (stats.weight - BASE_WEIGHT) or stats.n > stats.weight:
            return False
        # Below, M is taken to be m. If that holds here, it holds at all lighter nodes.
        if min_side_weight(&self.params, stats.weight, self.data.n_classes) > self.params.min_cases:
            return False
        for i in range(stats.n):
            if stats.cases[i].weight != <int> stats.cases[i].weight:
                return False
            # As many ones as the case weighs, above those already used.
            bits[i] = (<uint64_t> -1 >> (BITS - <int> stats.cases[i].weight)) << used
            used += <int> stats.cases[i].weight
        if self.is_partly_unknown():  # a test would split that case into fractions
            return False
        for i in range(stats.n):
            self.bits[stats.cases[i].row] = bits[i]
        reserve(self, &self.cuts, self.data.n_attributes * stats.n * sizeof(Mask))
        reserve(self, &self.levels, self.data.n_attributes * stats.n * sizeof(Mask))
        self.mark_binary(bits)
        for a in range(self.data.n_attributes):
            column = &self.data.columns[a]
            if not self.data.allowed[a]:
                continue
            if 0 <= column.slot < self.first_binary and column.n_values < 2:  # it is constant
                continue
            if column.has_unknown and self.is_unknown(column, 0):  # in every case, then
                continue
            masks = self.levels + n_levels if column.n_levels else self.cuts + n_cuts
            if self.first_binary <= column.slot < self.end_binary:
                masks[0] = Mask(self.lower[column.slot], a, 0)
                n_masks = 1
            elif 0 <= column.slot < parent_slots:
                n_masks = self.read_bins(a, bits, masks)
            else:
                n_masks = self.read_list(a, bits, masks)
            if column.n_levels:
                n_levels += n_masks
                continue
            if has_narrow_gaps(&self.params, column) and self.meets_narrow_gap(column):
                return False
            n_cuts += n_masks
        self.frames[0] = Frame(
            cases=<uint64_t> -1, first_cut=0, end_cut=n_cuts, first_level=0, end_level=n_levels
        )
        self.n_frames = 1
        return True

    cdef inline bint is_unknown(self, const Ranked* column, int case) noexcept nogil:
        cdef double value = read_value(column.first_value, self.data.row_stride, self.stats.cases[case].row)
        return value != value

    cdef bint is_partly_unknown(self) noexcept nogil:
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
        """Whether any two of the cases' values are too close for a cut, which the masks could not tell."""
        cdef double[BITS] values
        cdef int i, j, count = 0
        for i in range(self.stats.n):
            values[i] = read_value(column.first_value, self.data.row_stride, self.stats.cases[i].row)
        for i in range(self.stats.n):
            for j in range(self.stats.n):
                count += (values[j] < values[i]) & is_narrow_gap(&self.params, values[j], values[i])
        return count > 0

    cdef void mark_binary(self, const uint64_t* bits) noexcept nogil:
        """Fill `lower`. It goes along each case's row of bins, which vectorises."""
        cdef Py_ssize_t i, slot, first = self.first_binary, end = self.end_binary
        cdef const int* first_bins = self.data.first_bins
        cdef const uint16_t* bins
        cdef uint64_t* lower = self.lower
        cdef uint64_t own
        memset(lower + first, 0, (end - first) * sizeof(uint64_t))
        if first == end:
            return
        for i in range(self.stats.n):
            bins = self.data.bins + <Py_ssize_t> self.stats.cases[i].row * self.data.n_binned
            own = bits[i]
            for slot in range(first, end):
                # if bins[slot] == first_bins[slot]: lower[slot] |= own
                lower[slot] |= own & -<uint64_t> (bins[slot] == first_bins[slot])

    cdef inline int read_bins(self, int attribute, const uint64_t* bits, Mask* masks) noexcept nogil:
        """Write the mask of each value present, and return how many. The plain loop is:

            for case in cases: by_value[its value] |= its bits
            for value in sorted(by_value):
                so_far = by_value[value] if nominal else so_far | by_value[value]
                masks.append(so_far)

        In place of the sort, `present` has a bit for each value, and `words` a bit for each word of
        `present`.
        """
        cdef const Ranked* column = &self.data.columns[attribute]
        cdef const uint16_t* bins = self.data.bins + column.slot
        cdef const Case* cases = self.stats.cases
        cdef uint64_t[MAX_WORDS] present
        cdef uint64_t remaining, words = 0, so_far = 0
        cdef uint64_t keeps = -<uint64_t> (column.n_levels == 0)  # all ones if the attribute is numeric
        cdef Py_ssize_t i, j, word, width = self.data.n_binned
        cdef unsigned value, other, n = 0, first_bin = column.first_bin
        cdef unsigned[BITS] values
        remaining = 0
        for i in range(self.stats.n):
            values[i] = bins[cases[i].row * width] - first_bin
            remaining |= <uint64_t> 1 << values[i] % BITS
        for i in range(self.stats.n // 2 + 1):  # from both ends at once; adding a case twice does no harm
            j = self.stats.n - 1 - i
            value = values[i]
            other = values[j]
            self.by_value[value] |= bits[i]
            self.by_value[other] |= bits[j]
        present[0] = remaining
        words = 1
        if column.n_values > BITS:
            memset(present, 0, sizeof(present))
            for i in range(self.stats.n):
                present[values[i] // BITS] |= <uint64_t> 1 << values[i] % BITS
                words |= <uint64_t> 1 << values[i] // BITS
        while words:
            word = lowest_bit(words)
            remaining = present[word]
            while remaining:
                value = word * BITS + lowest_bit(remaining)
                so_far = (so_far & keeps) | self.by_value[value]
                masks[n] = Mask(so_far, attribute, 0)
                self.by_value[value] = 0
                n += 1
                remaining &= remaining - 1
            words &= words - 1
        return n

    cdef inline int read_list(self, int attribute, const uint64_t* bits, Mask* masks) noexcept nogil:
        """As `read_bins`, from the attribute's sorted list. Each entry rewrites the mask of its value."""
        cdef const Entry* entries = list_at(self.lists, attribute, self.stats.start)
        cdef uint64_t so_far = 0, is_nominal = self.data.columns[attribute].n_levels > 0
        cdef int i, place = -1
        for i in range(self.stats.n):
            place += entries[i] & NEW_VALUE
            # if is_nominal and entries[i] & NEW_VALUE: so_far = 0
            so_far = (so_far & ((entries[i] & is_nominal) - 1)) | bits[case_of(entries[i])]
            masks[place] = Mask(so_far, attribute, 0)
        return place + 1

    cdef int choose(
        self, const NodeStats* stats, bint at_random, uint64_t seed, Split* split
    ) except -1 nogil:
        self.stats = stats
        self.descend()
        cdef Frame frame = self.frames[self.n_frames - 1]
        cdef int n_cuts = frame.end_cut - frame.first_cut, n_levels = frame.end_level - frame.first_level
        reserve(self, &self.gains, max(n_cuts, n_levels) * sizeof(double))
        reserve(self, &self.split_infos, max(n_cuts, n_levels) * sizeof(double))
        if at_random:
            self.pool.open(seed)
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
        cdef double mean = 0
        if uses_mean_gain(&self.params, at_random):
            mean = mean_of(self.total_gain, self.n_usable)
        cdef Candidate test = self.draw(min_gain_for(mean)) if at_random else self.best(min_gain_for(mean))
        if test.attribute < 0:
            return False
        n_levels = self.data.columns[test.attribute].n_levels
        split[0] = plain_split(test.attribute, n_levels)
        if n_levels == 0:
            self.find_values(self.cuts[frame.first_cut + test.low].cases, split)
        return True

    cdef inline int descend(self) except -1 nogil:
        """Fill `classes`, and push the node's frame on its parent's."""
        cdef const NodeStats* stats = self.stats
        cdef uint64_t node = 0
        cdef int i, m = <int> self.params.min_cases
        for i in range(stats.n):
            self.by_label[stats.cases[i].label] |= self.bits[stats.cases[i].row]
        for i in range(stats.n_classes):
            self.classes[i] = self.by_label[stats.classes[i].label]
            self.by_label[stats.classes[i].label] = 0
            node |= self.classes[i]
        while node & ~self.frames[self.n_frames - 1].cases:  # the parent is the last frame with all its cases
            self.n_frames -= 1
        cdef Frame old = self.frames[self.n_frames - 1]
        cdef Frame new = Frame(node, old.end_cut, old.end_cut, old.end_level, old.end_level)
        reserve(self, &self.cuts, (2 * old.end_cut - old.first_cut + 1) * sizeof(Mask))
        reserve(self, &self.levels, (2 * old.end_level - old.first_level + 1) * sizeof(Mask))
        new.end_cut += narrow_cuts(
            self.cuts + old.first_cut, old.end_cut - old.first_cut, node, m, self.cuts + old.end_cut
        )
        new.end_level += narrow_levels(
            self.levels + old.first_level, old.end_level - old.first_level, node, m,
            self.levels + old.end_level,
        )
        self.frames[self.n_frames] = new
        self.n_frames += 1
        return 0

    cdef inline void count_usable(self, int attribute, double gain, bint is_usable) noexcept nogil:
        """If `is_usable`, add the attribute to `usable` and its gain to the mean, without a jump."""
        self.usable[<unsigned> attribute // BITS] |= <uint64_t> is_usable << (<unsigned> attribute % BITS)
        self.total_gain += fixed_point(gain) & -<int64_t> is_usable
        self.n_usable += is_usable

    cdef void score_levels(self, const Mask* levels, int n) noexcept nogil:
        """Score the nominal attributes. Each has at least two levels here, and so a usable test."""
        cdef const NodeStats* stats = self.stats
        cdef double* level_info = self.gains  # per level, the sum of xlogx over its classes
        cdef uint64_t one = self.classes[0], other = self.classes[1]
        cdef int i, j, k, n_runs = 0, previous = -1
        cdef double class_info, branch_info, gain
        cdef Run* runs = self.runs
        for i in range(n):
            level_info[i] = XLOGX[popcount(levels[i].cases & one)] + XLOGX[popcount(levels[i].cases & other)]
            # if the attribute is new: runs.append(i)
            runs[n_runs].first = i
            n_runs += levels[i].attribute != previous
            previous = levels[i].attribute
        runs[n_runs].first = n
        for k in range(2, stats.n_classes):
            one = self.classes[k]
            for i in range(n):
                level_info[i] += XLOGX[popcount(levels[i].cases & one)]
        for j in range(n_runs):
            k = runs[j].first
            class_info = level_info[k] + level_info[k + 1]
            branch_info = XLOGX[levels[k].weight] + XLOGX[levels[k + 1].weight]
            for i in range(k + 2, runs[j + 1].first):
                class_info += level_info[i]
                branch_info += XLOGX[levels[i].weight]
            gain = information_gain(stats.info, branch_info, class_info, stats.inverse_weight)
            self.scans[levels[k].attribute] = BitsetScan(
                gain=gain,
                split_info=split_information(stats.weight_info, branch_info, stats.inverse_weight),
                penalty=0, first=0, end=0, best=0,
            )
            self.count_usable(levels[k].attribute, gain, True)

    cdef void score_cuts(self, const Mask* cuts, int n) noexcept nogil:
        """Fill `gains` and `split_infos`.

        The terms of `information_gain` are added up two classes at a time.
        """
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
            one = self.classes[k]
            other = self.classes[k + 1] if k + 1 < stats.n_classes else 0
            of_one = BOTH_SIDES[popcount(one)]
            of_other = BOTH_SIDES[popcount(other)]
            for i in range(n):
                gains[i] += of_one[popcount(cuts[i].cases & one)] + of_other[popcount(cuts[i].cases & other)]
        for i in range(n):
            gains[i] *= stats.inverse_weight
            split_infos[i] = split_information(stats.weight_info, split_infos[i], stats.inverse_weight)

    cdef void pick_cuts(self, const Mask* cuts, int n) noexcept nogil:
        """Find the cut that each numeric attribute keeps, and count the attribute if that is usable."""
        cdef bint classic = self.params.classic
        cdef int j, a, n_runs = self.pick_by_ratio(cuts, n) if classic else self.pick_by_gain(cuts, n)
        cdef const Run* runs = self.runs
        cdef double min_gain = min_usable_gain(&self.params)
        cdef BitsetScan* scan
        for j in range(n_runs):
            a = cuts[runs[j].first].attribute
            scan = &self.scans[a]
            scan.first = runs[j].first
            scan.end = runs[j + 1].first
            scan.penalty = 0 if classic else cut_penalty(scan.end - scan.first, self.stats.inverse_weight)
            scan.gain = self.gains[scan.best] - scan.penalty
            scan.split_info = self.split_infos[scan.best]
            self.count_usable(a, scan.gain, scan.gain > min_gain)

    cdef inline int pick_by_gain(self, const Mask* cuts, int n) noexcept nogil:
        """Set each attribute's `best` as release8 does. Fill `runs`, and return how many there are."""
        cdef const double* gains = self.gains
        cdef BitsetScan* scans = self.scans
        cdef Run* runs = self.runs
        cdef Best best = Best(0, 0, 0)
        cdef int i, a, n_runs = 0, previous = -1
        for i in range(n):
            a = cuts[i].attribute
            # if a != previous: runs.append(i); best = Best(0, 0, 0)
            runs[n_runs].first = i
            n_runs += a != previous
            best.cutoff &= -<int64_t> (a == previous)
            consider(&best, i, gains[i], False)
            scans[a].best = best.place
            previous = a
        runs[n_runs].first = n
        return n_runs

    cdef inline int pick_by_ratio(self, const Mask* cuts, int n) noexcept nogil:
        """As `pick_by_gain`, under classic, which first needs each attribute's mean gain."""
        cdef const double* gains = self.gains
        cdef const double* split_infos = self.split_infos
        cdef BitsetScan* scans = self.scans
        cdef Run* runs = self.runs
        cdef Best best = Best(0, 0, 0)
        cdef int i, j, a, n_runs = 0, previous = -1
        cdef int64_t so_far = 0
        cdef double mean
        for i in range(n):
            # if the attribute is new: runs.append(Run(i, so_far))
            runs[n_runs] = Run(i, so_far)
            so_far += fixed_point(gains[i])
            n_runs += cuts[i].attribute != previous
            previous = cuts[i].attribute
        runs[n_runs] = Run(n, so_far)
        for j in range(n_runs):
            mean = mean_of(runs[j + 1].sum_before - runs[j].sum_before, runs[j + 1].first - runs[j].first)
            scans[cuts[runs[j].first].attribute].gain = min_gain_for(mean)  # until `pick_cuts` sets the gain
        previous = -1
        for i in range(n):
            a = cuts[i].attribute
            best.cutoff &= -<int64_t> (a == previous)  # if a != previous: best = Best(0, 0, 0)
            consider(&best, i, gain_ratio(gains[i], split_infos[i], scans[a].gain), True)
            scans[a].best = best.place
            previous = a
        return n_runs

    cdef Candidate best(self, double min_gain) noexcept nogil:
        """The best test of the usable attributes. Its `low` is the position of its cut. Clears `usable`."""
        cdef Best best = Best(-1, 0, 0)
        cdef int a, word
        cdef uint64_t remaining
        consider(&best, -1, INELIGIBLE, False)  # so that no attribute wins unless one is eligible
        for word in range(self.data.n_attributes // BITS + 1):
            remaining = self.usable[word]
            self.usable[word] = 0
            while remaining:
                a = word * BITS + lowest_bit(remaining)
                consider(&best, a, gain_ratio(self.scans[a].gain, self.scans[a].split_info, min_gain), False)
                remaining &= remaining - 1
        return Candidate(best.place, self.scans[max(best.place, 0)].best, 0, 0, 0)

    cdef int list_candidates(self, double min_gain) noexcept nogil:
        """Fill `candidates` with every eligible test, and return how many. Clears `usable`.

        For now, each one's `criterion` holds its split information.
        """
        cdef Candidate* candidates = self.candidates
        cdef const double* gains = self.gains
        cdef const double* split_infos = self.split_infos
        cdef double gain, min_usable = min_usable_gain(&self.params)
        cdef int a, i, word, n = 0
        cdef uint64_t remaining, eligible
        cdef BitsetScan scan
        for word in range(self.data.n_attributes // BITS + 1):
            remaining = self.usable[word]
            self.usable[word] = 0
            while remaining:
                a = word * BITS + lowest_bit(remaining)
                scan = self.scans[a]
                if scan.first == scan.end:  # nominal
                    candidates[n] = Candidate(a, 0, 0, scan.gain, scan.split_info)
                    n += reaches(scan.gain, min_gain)
                # for i in the attribute's cuts: if its gain is usable and reaches min_gain, append it
                eligible = 0
                for i in range(scan.end - 1, scan.first - 1, -1):
                    gain = gains[i] - scan.penalty
                    eligible = 2 * eligible + (reaches(gain, min_gain) & (gain > min_usable))
                while eligible:
                    i = scan.first + lowest_bit(eligible)
                    candidates[n] = Candidate(a, i, 0, gains[i] - scan.penalty, split_infos[i])
                    n += 1
                    eligible &= eligible - 1
                remaining &= remaining - 1
        return n

    cdef Candidate draw(self, double min_gain) noexcept nogil:
        """The test that the open pool would draw. Only those that all but tie with it need be offered."""
        cdef Candidate* candidates = self.candidates
        cdef float* criteria = self.criteria
        cdef int i, n = self.list_candidates(min_gain)
        if n == 0:
            return no_candidate()
        for i in range(n):
            candidates[i].criterion = candidates[i].gain / candidates[i].criterion
            criteria[i] = candidates[i].criterion
        cdef int rank = drawn_rank(self.pool, n)
        cdef float drawn = kth_largest(criteria, n, rank, criteria + n + SPARE)
        cdef float low = drawn - ROUNDING, high = drawn + ROUNDING
        for i in range(n):
            rank -= criteria[i] > high
        self.pool.fix_rank(rank)
        for i in range(n):
            if (criteria[i] >= low) & (criteria[i] <= high) and candidates[i].criterion > self.pool.cutoff:
                self.pool.offer(candidates[i])
        return self.pool.draw()

    cdef void find_values(self, uint64_t below, Split* split) noexcept nogil:
        """Set a cut's two values: the highest among the cases `below`, and the lowest of the rest."""
        cdef const char* first_value = self.data.columns[split.attribute].first_value
        cdef double value, lower = -INFINITY, upper = INFINITY
        cdef Py_ssize_t i, row
        cdef bint is_below
        for i in range(self.stats.n):
            row = self.stats.cases[i].row
            value = read_value(first_value, self.data.row_stride, row)
            is_below = self.bits[row] & below != 0
            lower = max(lower, if_else(is_below, value, -INFINITY))
            upper = min(upper, if_else(is_below, INFINITY, value))
        split.lower = lower
        split.upper = upper
