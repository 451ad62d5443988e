"""Numeric attributes: the gain of every cut, and the cut that C4.5 takes."""

cimport cython

from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._common cimport EPSILON, TIE, choose
from c45ens.tree.core._kernel_table cimport NOT_A_CUT, best_of, consider, padded
from c45ens.tree.core._workspace cimport reserve
from c45ens.tree.split._batch cimport SUMMED
from c45ens.tree.split._entropy cimport xlogx
from c45ens.tree.split._node cimport has_narrow_gaps, least_side

cdef enum:
    SHORT_RUN = 16  # values per attribute; see `pick_short_runs`
    MOST_HELD = 1 << 21  # cuts kept for the pool; past this they are worked out twice instead
    TABULATED = 256

cdef double HEAVY = 1e6  # in a heavier node, rounding could leave a whole case beyond the last value
cdef double[TABULATED] LOGARITHMS = [xlogx(count) / max(count, 1) for count in range(TABULATED)]


@cython.final
cdef class Cuts(Part):
    def __cinit__(self, histogram, lists):
        self.batch = Batch(histogram, lists)

    cdef int start(self, Context context) except -1:
        Part.start(self, context)
        cdef int a, slot
        cdef bint pairs
        columns = self.table.columns
        reserve(self, &self.profiles, self.table.n_attributes * sizeof(Profile))
        reserve(self, &self.numeric, self.table.n_attributes * sizeof(int))
        self.n_numeric = 0
        for pairs in (True, False):
            for slot in range(self.table.n_nominal, self.table.n_binned):
                a = self.table.binned[slot]
                if self.table.allowed[a] and self.is_pair(a) == pairs:
                    self.numeric[self.n_numeric] = a
                    self.n_numeric += 1
            self.n_pairs = self.n_numeric if pairs else self.n_pairs
        for a in range(self.table.n_attributes):
            if self.table.allowed[a] and columns[a].slot < 0 and not columns[a].n_levels:
                self.numeric[self.n_numeric] = a
                self.n_numeric += 1
        return self.batch.start(context)

    cdef bint is_pair(self, int attribute) noexcept nogil:
        cdef const Ranked* column = &self.table.columns[attribute]
        return column.n_values <= 2 and not (column.has_unknown or has_narrow_gaps(&self.rules, column))

    cdef int rate_all(
        self, const Site* site, int first, bint for_pool, double* gains, double* split_infos, Candidate* cuts
    ) except -1 nogil:
        """Write the best cut of each of `numeric`, from the `first` on, at its index in the arrays."""
        cdef int j, a, n, done = first
        cdef Py_ssize_t place, origin = 0
        self.batch.visit(site)
        self.held = for_pool
        while done < self.n_numeric:
            n = self.rate(self.numeric + done, self.n_numeric - done, origin)
            self.pick(self.numeric + done, n)
            for j in range(done, done + n):
                a = self.numeric[j]
                place = self.profiles[a].best
                gains[a], split_infos[a] = self.usable_gain(a, place), self.batch.weight[place]
                cuts[a].low, cuts[a].high = self.batch.codes[place], self.batch.codes[place + 1]
            done += n
            self.held &= self.batch.end < MOST_HELD
            origin = padded(self.batch.end) if self.held else 0
        return 0

    cdef int offer(self, Pool pool, int attribute, double least_gain) except -1 nogil:
        """Offer the pool every cut of one attribute."""
        if not self.held:
            self.rate(&attribute, 1, 0)
        cdef Profile profile = self.profiles[attribute]
        cdef const double* scores = self.score(attribute, least_gain)
        cdef const int32_t* codes = self.batch.codes + profile.first
        cdef double gain, bar = pool.bar
        cdef Py_ssize_t cut
        for cut in range(profile.n - 1):
            if scores[cut] > bar:
                gain = self.usable_gain(attribute, profile.first + cut)
                if gain > NOT_A_CUT:
                    pool.offer(Candidate(attribute, codes[cut], codes[cut + 1], gain, scores[cut]))
                    bar = pool.bar
        return 0

    cdef double value_of(self, int attribute, int32_t code) noexcept nogil:
        return self.batch.value_of(attribute, code)

    cdef int rate(self, const int* attributes, int n, Py_ssize_t origin) except -1 nogil:
        """Rate the cuts of as many of the attributes as fit in one batch, and return how many did.

        The batch's `info` then holds gains, and its `weight` split information.
        """
        cdef int j = 0
        cdef Profile* profile
        self.batch.open(attributes[0], origin)
        while j == 0 or (j < n and self.batch.takes(attributes[j])):
            profile = &self.profiles[attributes[j]]
            profile.first = self.batch.end
            profile.n = self.batch.add(attributes[j])
            j += 1
        n = j
        if self.batch.end == origin:
            return n
        cdef Sides sides = self.sides()
        reserve(self, &self.scores, sides.stride * sizeof(double))
        if self.batch.source != SUMMED:
            self.kernels.sum_classes(
                self.batch.info + origin, self.batch.weight + origin, self.batch.end - origin, &sides
            )
        if self.rules.min_gap:
            for j in range(n):
                self.close_narrow_gaps(attributes[j])
        self.kernels.rate_cuts(
            self.batch.info + origin, self.batch.weight + origin, self.batch.end - origin, &sides
        )
        return n

    cdef inline Sides sides(self) noexcept nogil:
        cdef double weight = self.batch.site.weight, least = self.rules.min_cases
        cdef Sides sides = Sides(
            self.batch.left, self.batch.stride, self.batch.totals, self.batch.site.n_classes,
            weight, self.batch.site.per_weight, self.batch.site.info, self.batch.site.weight_info,
            least, least,
        )
        cdef int k
        if self.batch.alone:
            sides.known = sides.known_info = 0
            for k in range(sides.n_classes):
                sides.known += sides.totals[k]
                sides.known_info -= xlogx(sides.totals[k])
            sides.known_info += xlogx(sides.known)
            sides.whole_info -= xlogx(weight - sides.known)
        sides.least_side = least_side(&self.rules, sides.known, self.table.n_classes)
        return sides

    cdef void close_narrow_gaps(self, int attribute) noexcept nogil:
        cdef Profile profile = self.profiles[attribute]
        cdef Py_ssize_t i
        cdef double lower
        cdef const int32_t* codes = self.batch.codes
        if not has_narrow_gaps(&self.rules, &self.table.columns[attribute]):
            return
        for i in range(profile.first, profile.first + profile.n - 1):
            lower = self.batch.value_of(attribute, codes[i])
            if lower >= self.batch.value_of(attribute, codes[i + 1]) - self.rules.min_gap:
                self.batch.weight[i] = 0  # with no weight on one side, it is no candidate

    cdef inline double penalty(self, Py_ssize_t count) noexcept nogil:
        """What release8 takes off the gain of an attribute with `count` candidate cuts."""
        return (LOGARITHMS[count] if count < TABULATED else xlogx(count) / count) * self.batch.site.per_weight

    cdef int pick(self, const int* attributes, int n) except -1 nogil:
        """Find the cut of each attribute just rated."""
        cdef Profile* profile
        cdef const double* scores
        cdef Best best
        cdef int j
        if not self.rules.classic and self.batch.end - self.batch.origin < SHORT_RUN * n:
            return self.pick_short_runs(attributes, n)
        for j in range(n):
            profile = &self.profiles[attributes[j]]
            profile.penalty, profile.best, scores = 0, profile.first, self.batch.info + profile.first
            if profile.n == 0:
                continue
            if self.rules.classic:
                scores = self.score(attributes[j], self.kernels.mean_gain(scores, profile.n - 1) - EPSILON)
            best = best_of(self.kernels, scores, profile.n - 1, self.rules.classic)
            profile.best += best.place
            if not self.rules.classic:
                profile.penalty = self.penalty(best.count)
        return 0

    cdef int pick_short_runs(self, const int* attributes, int n) except -1 nogil:
        """The same under release8, in one loop over the batch: the end of each short loop is mispredicted."""
        cdef Py_ssize_t i, j, goes_on, origin = self.batch.origin, length = self.batch.end - origin
        cdef Profile* profile
        cdef Best best = Best(0, 0, 0)
        reserve(self, &self.ends, length + 1)
        reserve(self, &self.bests, (n + 1) * sizeof(Best))
        cdef char* ends = self.ends + 1
        cdef Best* found = self.bests
        cdef const double* gains = self.batch.info + origin
        for j in range(n):
            profile = &self.profiles[attributes[j]]
            ends[profile.first + profile.n - 1 - origin] = 1
            if self.batch.site.weight > HEAVY and profile.n:
                self.batch.info[profile.first + profile.n - 1] = NOT_A_CUT
        for i in range(length):
            consider(&best, origin + i, gains[i], False)
            found.place, found.count, goes_on, ends[i] = best.place, best.count, ends[i] - 1, 0
            found += 1 + goes_on
            best.count &= goes_on
            best.bar &= goes_on
        found = self.bests
        for j in range(n):
            profile = &self.profiles[attributes[j]]
            profile.best = found.place * (profile.n > 0)
            profile.penalty = self.penalty(found.count * (profile.n > 0))
            found += profile.n > 0
        return 0

    cdef const double* score(self, int attribute, double least_gain) noexcept nogil:
        cdef const Profile* profile = &self.profiles[attribute]
        self.kernels.score(
            self.scores, self.batch.info + profile.first, self.batch.weight + profile.first,
            profile.n - 1, profile.penalty, least_gain, self.rules.by_gain,
        )
        return self.scores

    cdef double usable_gain(self, int attribute, Py_ssize_t place) noexcept nogil:
        """A cut's gain less the penalty, or NOT_A_CUT if C4.5 would not use it."""
        cdef const Profile* profile = &self.profiles[attribute]
        cdef double gain = self.batch.info[place] - profile.penalty
        return choose((profile.n > 0) & (gain > (-EPSILON if self.rules.classic else TIE)), gain, NOT_A_CUT)
