"""Choosing a node's test among the attributes: the best one, or one of the best at random."""

cimport cython
from libc.math cimport round
from libc.string cimport memcpy

from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._common cimport EPSILON, TIE
from c45ens.tree.core._context cimport Rules
from c45ens.tree.core._kernel_table cimport NOT_A_CUT, best_of, padded
from c45ens.tree.core._workspace cimport reserve, tick
from c45ens.tree.split._fast_paths cimport Ratings
from c45ens.tree.split._node cimport MOST_SIDE, Rating

from c45ens.tree.simd.builds import load_part

cdef int FEWEST_PAIRS = 4
cdef double MANY_LEVELS = 0.3  # C4.5's bound, as a share of the training set
cdef double NO_MEAN = 1e6  # C4.5's mean gain of no attributes, which no test reaches


cdef inline bint is_grouped(const Rules* rules, int n_levels) noexcept nogil:
    return rules.subsets and n_levels > 2


@cython.final
cdef class Splitter(Part):
    def __cinit__(self, histogram, lists):
        self.cuts, self.levels = Cuts(histogram, lists), Levels(histogram, lists)
        self.subsets, self.pool = Subsets(), Pool()
        self.pairs = Pairs(histogram)

    cdef int start(self, Context context) except -1:
        if context.kernels != self.kernels:
            suffix = context.kernels.suffix.decode()
            histogram, lists = self.levels.histogram, self.levels.lists
            self.tiny = load_part("_bitset", suffix).Masks(lists, self.pool)
            self.screen = load_part("_screen", suffix).Intervals(histogram, lists, self.pool)
        Part.start(self, context)
        for part in (self.cuts, self.levels, self.subsets, self.pool, self.pairs, self.tiny, self.screen):
            (<Part> part).start(context)
        cdef Py_ssize_t row, width = padded(self.table.n_attributes)
        cdef int a, n_allowed = 0, most_levels = 0
        cdef double n_cases = 0
        reserve(self, &self.nominal, width * sizeof(int))
        reserve(self, &self.many_valued, width * sizeof(int))
        reserve(self, &self.gains, width * sizeof(double))
        reserve(self, &self.split_infos, width * sizeof(double))
        reserve(self, &self.scores, width * sizeof(double))
        reserve(self, &self.tests, width * sizeof(Candidate))
        for a in range(self.table.n_attributes):
            most_levels = max(most_levels, self.table.columns[a].n_levels)
        for row in range(self.table.n_rows):
            n_cases += self.table.whole[row]
            if n_cases > most_levels / MANY_LEVELS + 2:  # so none has many
                break
        self.n_nominal = self.n_many_valued = 0
        for a in range(self.table.n_attributes):
            self.gains[a], self.split_infos[a], self.tests[a].attribute = NOT_A_CUT, 1, a
            n_allowed += self.table.allowed[a]
            if self.table.allowed[a] and self.table.columns[a].n_levels:
                self.nominal[self.n_nominal] = a
                self.n_nominal += 1
                if self.table.columns[a].n_levels >= MANY_LEVELS * round(n_cases):
                    self.many_valued[self.n_many_valued] = a
                    self.n_many_valued += 1
        if self.rules.subsets or self.n_many_valued == n_allowed:
            self.n_many_valued = 0
        cdef bint by_ratio = not (self.rules.by_gain or self.rules.draw_by_gain)
        self.screening = self.rules.screening and by_ratio and self.rules.min_cases <= MOST_SIDE
        self.tiny_weight = self.rules.tiny_weight
        if not by_ratio or self.n_many_valued or (self.rules.subsets and self.n_nominal):
            self.tiny_weight = 0
        return 0

    cdef int choose_tiny(self, const Site* site, bint at_random, uint64_t seed, Split* split) except -1 nogil:
        """As `choose`, in the subtree that `tiny` has entered."""
        if at_random:
            self.pool.open(seed)
        return self.tiny.find_test(site, at_random, split)

    cdef int choose(self, const Site* site, bint at_random, uint64_t seed, Split* split) except -1 nogil:
        """Write the node's test in `split`. False if none is usable."""
        cdef Rating unused
        cdef Candidate test
        if at_random:
            self.pool.open(seed)
        self.choose_test(site, at_random, &test)
        if test.attribute < 0:
            return False
        cdef int a = test.attribute, n_levels = self.table.columns[a].n_levels
        split[0] = Split(a, n_levels or 2, 0, 0, NULL)
        if n_levels == 0:
            split.lower, split.upper = self.cuts.value_of(a, test.low), self.cuts.value_of(a, test.high)
        elif is_grouped(&self.rules, n_levels):
            self.subsets.search(site, a, &unused)  # again, for its groups
            split.n_branches, split.branches = self.subsets.n_branches, self.subsets.branches
        return True

    cdef int choose_test(self, const Site* site, bint at_random, Candidate* test) except -1 nogil:
        cdef Ratings ratings = Ratings(self.gains, self.split_infos, self.tests)
        cdef int first = self.count_pairs(), end = self.cuts.n_numeric
        if self.n_nominal:
            self.rate_nominal(site)
        if first:
            self.pairs.rate_all(site, self.cuts.numeric, first, ratings)
        cdef bint is_rough = self.screening and first < end and self.screen.rate_all(
            site, self.cuts.numeric + first, end - first, at_random, ratings
        )
        cdef int n_rated = end if is_rough else first
        self.cuts.rate_all(site, n_rated, at_random, self.gains, self.split_infos, self.tests)
        cdef double least_gain = self.least_gain(at_random)
        if is_rough and at_random:
            if not self.screen.draw(least_gain, not self.rules.mean_gain_filter, test):
                self.screen.settle()
                self.screen.draw(self.least_gain(at_random), True, test)
            return 0
        if is_rough and self.screen.certify(least_gain):
            least_gain = self.least_gain(at_random)
        self.kernels.score(
            self.scores, self.gains, self.split_infos, self.table.n_attributes,
            0, least_gain, self.rules.by_gain,
        )
        if at_random:
            self.fill_pool(least_gain, first > 0)
        test[0] = self.pool.draw() if at_random else self.best()
        return 0

    cdef inline int count_pairs(self) noexcept nogil:
        """How many of the numeric attributes to leave to `pairs` at this node."""
        cdef int n = self.cuts.n_pairs
        if n < FEWEST_PAIRS or not self.rules.two_valued:
            return 0
        return n if self.table.columns[self.cuts.numeric[n - 1]].slot < self.pairs.histogram.n_slots else 0

    cdef inline double least_gain(self, bint at_random) noexcept nogil:
        return (self.mean_gain() if self.rules.mean_gain_filter or not at_random else 0) - EPSILON

    cdef int rate_nominal(self, const Site* site) except -1 nogil:
        cdef int j, a
        cdef Rating rating
        self.levels.visit(site)
        for j in range(self.n_nominal):
            a = self.nominal[j]
            if is_grouped(&self.rules, self.table.columns[a].n_levels):
                self.subsets.search(site, a, &rating)
            else:
                rating = self.levels.rate(a)
            self.gains[a], self.split_infos[a] = rating.gain, rating.split_info
            tick(self, site.n)
        return 0

    cdef double mean_gain(self) noexcept nogil:
        """Of the usable attributes, less the many-valued ones."""
        cdef double* gains = self.gains
        cdef int j
        if self.n_many_valued:
            gains = <double*> memcpy(self.scores, gains, self.table.n_attributes * sizeof(double))
            for j in range(self.n_many_valued):
                gains[self.many_valued[j]] = NOT_A_CUT
        cdef double mean = self.kernels.mean_gain(gains, self.table.n_attributes)
        return mean if mean == mean else NO_MEAN

    cdef Candidate best(self) noexcept nogil:
        cdef Py_ssize_t a = best_of(self.kernels, self.scores, self.table.n_attributes, False).place
        if self.table.n_attributes and self.scores[a] > -EPSILON:
            return self.tests[a]
        return Candidate(-1, 0, 0, 0, 0)

    cdef int fill_pool(self, double least_gain, bint with_pairs) except -1 nogil:
        """Offer each nominal attribute's test, and every cut of each numeric one."""
        cdef const Ranked* column
        cdef int a
        # Under release8 no cut gains more than the attribute's own, so most attributes are ruled out whole.
        cdef double bound = NOT_A_CUT if self.rules.classic or self.rules.by_gain else least_gain - 2 * TIE
        for a in range(self.table.n_attributes):
            column = &self.table.columns[a]
            if column.n_levels or (with_pairs and column.slot >= 0 and self.cuts.is_pair(a)):
                if self.scores[a] > self.pool.bar:
                    self.pool.offer(Candidate(a, 0, 1, self.gains[a], self.scores[a]))
            elif self.gains[a] > bound:
                self.cuts.offer(self.pool, a, least_gain)
        return 0
