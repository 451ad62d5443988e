"""Choosing a node's test among the attributes: the best one, or one of the best at random."""

cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memcpy

from c45ens.tree.core._common cimport EPSILON, TIE
from c45ens.tree.split._cuts cimport Profile
from c45ens.tree.split._node cimport Rating
from c45ens.tree.split._vectors cimport NOT_A_CUT, best_of, padded
from c45ens.tree.core._workspace cimport reserve, tick

cdef enum:
    MOST_HELD = 1 << 21  # cuts kept for the pool; past this they are worked out twice instead

cdef double MANY_LEVELS = 0.3  # C4.5's bound, as a share of the training set
cdef double NO_MEAN = 1e6  # C4.5's mean gain of no attributes, which no test reaches


@cython.final
cdef class Splitter(Workspace):
    def __cinit__(self):
        self.cuts, self.levels, self.subsets, self.pool = Cuts(), Levels(), Subsets(), Pool()

    cdef int start(
        self, Histogram histogram, SortedLists lists, Rules rules, const char* allowed, double n_cases
    ) except -1:
        cdef Py_ssize_t width = padded(histogram.ranks.n_attributes)
        self.ranks = self.levels.ranks = self.subsets.ranks = histogram.ranks
        self.rules = self.cuts.rules = self.levels.rules = self.subsets.rules = rules
        self.kernels = self.cuts.kernels = self.levels.kernels = histogram.kernels
        self.cuts.batch.histogram = self.levels.histogram = histogram
        self.cuts.batch.lists = self.levels.lists = lists
        self.cuts.batch.n_classes = rules.n_classes
        reserve(self.cuts, &self.cuts.profiles, width * sizeof(Profile))
        reserve(self, &self.nominal, width * sizeof(int))
        reserve(self, &self.numeric, width * sizeof(int))
        reserve(self, &self.many_valued, width * sizeof(int))
        reserve(self, &self.gains, width * sizeof(double))
        reserve(self, &self.split_infos, width * sizeof(double))
        reserve(self, &self.scores, width * sizeof(double))
        reserve(self, &self.splits, width * sizeof(Split))
        self.list_attributes(allowed, n_cases)
        return 0

    cdef void list_attributes(self, const char* allowed, double n_cases) noexcept:
        cdef int a, slot, n_levels
        self.n_nominal = self.n_numeric = self.n_many_valued = 0
        for slot in range(self.ranks.n_nominal, self.ranks.n_binned):
            self.numeric[self.n_numeric] = self.ranks.binned[slot]
            self.n_numeric += allowed[self.ranks.binned[slot]]
        for a in range(self.ranks.n_attributes):
            self.gains[a], self.split_infos[a], self.splits[a].attribute = NOT_A_CUT, 1, a
            n_levels = self.ranks.columns[a].n_levels
            if allowed[a] and n_levels:
                self.nominal[self.n_nominal] = self.many_valued[self.n_many_valued] = a
                self.n_nominal += 1
                self.n_many_valued += n_levels >= MANY_LEVELS * n_cases
            elif allowed[a] and self.ranks.columns[a].slot < 0:
                self.numeric[self.n_numeric] = a
                self.n_numeric += 1
        if self.rules.subsets or self.n_many_valued == self.n_nominal + self.n_numeric:
            self.n_many_valued = 0

    cdef int choose(self, const Site* site, bint at_random, uint64_t seed, Split* chosen) except -1 nogil:
        cdef Rating unused
        if self.n_nominal:
            self.rate_nominal(site)
        self.rate_numeric(site, at_random)
        cdef double least_gain = (self.mean_gain() if self.pool.filtered or not at_random else 0) - EPSILON
        self.kernels.score(
            self.scores, self.gains, self.split_infos, self.ranks.n_attributes,
            0, least_gain, self.rules.by_gain,
        )
        if at_random:
            self.pool.open(seed)
            self.fill_pool(least_gain)
            chosen[0] = self.pool.draw()
        else:
            chosen[0] = self.best()
        if chosen.attribute >= 0 and is_grouped(&self.rules, self.ranks.columns[chosen.attribute].n_levels):
            self.subsets.search(site, chosen.attribute, &unused)  # again, for its groups
        return 0

    cdef int rate_nominal(self, const Site* site) except -1 nogil:
        cdef int j, a
        cdef Rating rating
        self.levels.visit(site)
        for j in range(self.n_nominal):
            a = self.nominal[j]
            if is_grouped(&self.rules, self.ranks.columns[a].n_levels):
                self.subsets.search(site, a, &rating)
            else:
                rating = self.levels.rate(a)
            self.gains[a], self.split_infos[a] = rating.gain, rating.split_info
            tick(self, site.n)
        return 0

    cdef int rate_numeric(self, const Site* site, bint at_random) except -1 nogil:
        cdef int j, a, n, done = 0
        cdef Py_ssize_t place, origin = 0
        self.cuts.batch.visit(site)
        self.cuts_held = at_random
        while done < self.n_numeric:
            n = self.cuts.rate(self.numeric + done, self.n_numeric - done, origin, not at_random)
            self.cuts.pick(self.numeric + done, n)
            for j in range(done, done + n):
                a = self.numeric[j]
                place = self.cuts.profiles[a].best
                self.gains[a] = self.cuts.usable_gain(a, place)
                self.split_infos[a] = self.cuts.batch.weight[place]
                self.splits[a].low = self.cuts.batch.codes[place]
                self.splits[a].high = self.cuts.batch.codes[place + 1]
            done += n
            self.cuts_held &= self.cuts.batch.end < MOST_HELD
            origin = padded(self.cuts.batch.end) if self.cuts_held else 0
        return 0

    cdef double mean_gain(self) noexcept nogil:
        """Of the usable attributes, less the many-valued ones."""
        cdef double* gains = self.gains
        cdef int j
        if self.n_many_valued:
            gains = <double*> memcpy(self.scores, gains, self.ranks.n_attributes * sizeof(double))
            for j in range(self.n_many_valued):
                gains[self.many_valued[j]] = NOT_A_CUT
        cdef double mean = self.kernels.mean_gain(gains, self.ranks.n_attributes)
        return mean if mean == mean else NO_MEAN

    cdef Split best(self) noexcept nogil:
        cdef Py_ssize_t a = best_of(self.kernels, self.scores, self.ranks.n_attributes, False).place
        return self.splits[a] if self.ranks.n_attributes and self.scores[a] > -EPSILON else Split(-1, 0, 0, 0)

    cdef int fill_pool(self, double least_gain) except -1 nogil:
        """Offer each nominal attribute's test, and every cut of each numeric one."""
        cdef int a
        # Under release8 no cut gains more than the attribute's own, so most attributes are ruled out whole.
        cdef double bound = NOT_A_CUT if self.rules.classic or self.rules.by_gain else least_gain - 2 * TIE
        for a in range(self.ranks.n_attributes):
            if self.ranks.columns[a].n_levels:
                if self.scores[a] > self.pool.bar:
                    self.pool.offer(Split(a, 0, 0, self.gains[a]), self.scores[a])
            elif self.gains[a] > bound:
                self.offer_cuts(a, least_gain)
        return 0

    cdef int offer_cuts(self, int attribute, double least_gain) except -1 nogil:
        if not self.cuts_held:
            self.cuts.rate(&attribute, 1, 0, False)
        cdef Profile profile = self.cuts.profiles[attribute]
        cdef const double* scores = self.cuts.score(attribute, least_gain)
        cdef const int32_t* codes = self.cuts.batch.codes + profile.first
        cdef double gain, bar = self.pool.bar
        cdef Py_ssize_t cut
        for cut in range(profile.n - 1):
            if scores[cut] > bar:
                gain = self.cuts.usable_gain(attribute, profile.first + cut)
                if gain > NOT_A_CUT:
                    self.pool.offer(Split(attribute, codes[cut], codes[cut + 1], gain), scores[cut])
                    bar = self.pool.bar
        return 0
