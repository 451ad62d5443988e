"""Choosing a node's test among the attributes: the best one, or one of the best at random."""

cimport cython
from libc.math cimport INFINITY

from c45ens.tree._common cimport EPSILON, TIE
from c45ens.tree._entropy cimport score
from c45ens.tree._workspace cimport reserve

cdef enum:
    BATCH = 2048  # class weights gathered before they are rated; more would leave the fastest cache
    MOST_HELD = 1 << 21  # cuts kept for the pool; past this they are worked out twice instead

cdef double MANY_LEVELS = 0.3  # C4.5's bound, as a share of the training set
cdef double NO_MEAN = 1e6  # C4.5's mean gain of no attributes, which no test reaches


@cython.final
cdef class Splitter(Workspace):
    def __cinit__(self):
        self.cuts, self.levels, self.subsets, self.pool = Cuts(), Levels(), Subsets(), Pool()

    cdef int start(
        self, Histogram histogram, SortedLists lists, Rules rules, const int* attributes, int n, double n_cases
    ) except -1:
        cdef int j, n_levels
        cdef bint all_have_many = True
        self.ranks = self.cuts.ranks = self.levels.ranks = self.subsets.ranks = histogram.ranks
        self.rules = self.cuts.rules = self.levels.rules = self.subsets.rules = rules
        self.cuts.histogram = self.levels.histogram = histogram
        self.cuts.lists = self.levels.lists = lists
        self.cuts.kernels = self.levels.kernels = histogram.kernels
        self.attributes, self.n_attributes, self.n_numeric = attributes, n, 0
        reserve(self, &self.profiles, n * sizeof(Profile))
        reserve(self, &self.splits, self.ranks.n_attributes * sizeof(Split))
        for j in range(n):
            n_levels = self.ranks.columns[attributes[j]].n_levels
            all_have_many &= n_levels > 0 and n_levels >= MANY_LEVELS * n_cases
            if n_levels == 0:
                self.profiles[self.n_numeric].attribute = attributes[j]
                self.n_numeric += 1
        self.many_levels = INFINITY if all_have_many or rules.subsets else max(1.0, MANY_LEVELS * n_cases)
        return 0

    cdef int choose(self, const Site* site, bint at_random, uint64_t seed, Split* chosen) except -1 nogil:
        if self.n_numeric < self.n_attributes:
            self.rate_nominal(site)
        self.cuts.visit(site)
        self.cuts_held = True
        self.rate_numeric(0, self.n_numeric, MOST_HELD if at_random else 0)
        if at_random:
            self.pool.open(seed)
            self.fill_pool(self.mean_gain() - EPSILON if self.pool.filtered else -EPSILON)
            chosen[0] = self.pool.draw()
        else:
            chosen[0] = self.best(self.mean_gain() - EPSILON)
        if chosen.attribute >= 0 and is_grouped(&self.rules, self.ranks.columns[chosen.attribute].n_levels):
            self.subsets.search(site, chosen.attribute, chosen)  # again, for its groups
        return 0

    cdef int rate_nominal(self, const Site* site) except -1 nogil:
        cdef int j, a
        self.levels.visit(site)
        for j in range(self.n_attributes):
            a = self.attributes[j]
            if is_grouped(&self.rules, self.ranks.columns[a].n_levels):
                self.subsets.search(site, a, &self.splits[a])
            elif self.ranks.columns[a].n_levels:
                self.splits[a] = self.levels.rate(a)
        return 0

    cdef int rate_numeric(self, int first, int end, Py_ssize_t most_held) except -1 nogil:
        cdef int j, last
        for last in range(first, end):
            if last == first and self.cuts.n_held > most_held:
                self.cuts.n_held, self.cuts_held = 0, False
            self.cuts.gather(&self.profiles[last])
            if last + 1 < end and self.cuts.n_waiting < BATCH and self.profiles[last].n < BATCH:
                continue
            for j in range(first, last + 1):
                self.cuts.sum_classes(&self.profiles[j])
            for j in range(first, last + 1):
                self.cuts.rate(&self.profiles[j])
            for j in range(first, last + 1):
                self.splits[self.profiles[j].attribute] = self.cuts.pick(&self.profiles[j])
            first, self.cuts.n_waiting = last + 1, 0
        return 0

    cdef double mean_gain(self) noexcept nogil:
        cdef int j, a, count = 0
        cdef double total = 0
        for j in range(self.n_attributes):
            a = self.attributes[j]
            if self.splits[a].attribute >= 0 and self.ranks.columns[a].n_levels < self.many_levels:
                total += self.splits[a].gain
                count += 1
        return total / count if count else NO_MEAN

    cdef Split best(self, double least_gain) noexcept nogil:
        cdef Split chosen = Split(-1, 0, 0, 0, 0)
        cdef const Split* split
        cdef double worth, bar = -EPSILON
        cdef int j
        for j in range(self.n_attributes):
            split = &self.splits[self.attributes[j]]
            if split.attribute >= 0:
                worth = score(split.gain, split.split_info, least_gain, self.rules.by_gain)
                if worth > bar:
                    chosen, bar = split[0], worth + TIE
        return chosen

    cdef int fill_pool(self, double least_gain) except -1 nogil:
        """Offer each nominal attribute's test, and every cut of each numeric one."""
        cdef int j, a, numeric = -1
        cdef double worth
        cdef const Split* split
        for j in range(self.n_attributes):
            a = self.attributes[j]
            split = &self.splits[a]
            numeric += self.ranks.columns[a].n_levels == 0
            if split.attribute < 0:
                continue
            if self.ranks.columns[a].n_levels:
                worth = score(split.gain, split.split_info, least_gain, self.rules.by_gain)
                if worth > self.pool.bar:
                    self.pool.offer(split[0], worth)
            elif self.rules.classic or self.rules.by_gain or split.gain >= least_gain - 2 * TIE:
                # Under release8 no cut gains more than the attribute's own, so most are ruled out whole.
                if not self.cuts_held:
                    self.rate_numeric(numeric, numeric + 1, 0)
                self.offer_cuts(&self.profiles[numeric], least_gain)
        return 0

    cdef void offer_cuts(self, const Profile* profile, double least_gain) noexcept nogil:
        cdef const double* scores = self.cuts.score(profile, least_gain)
        cdef double bar = self.pool.bar
        cdef Py_ssize_t cut
        cdef Split split
        for cut in range(profile.n - 1):
            if scores[cut] > bar:
                split = self.cuts.split_at(profile, cut)
                if split.attribute >= 0:
                    self.pool.offer(split, scores[cut])
                    bar = self.pool.bar
