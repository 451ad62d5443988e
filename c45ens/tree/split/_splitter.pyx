"""Choosing a node's test among the attributes: the best one, or one of the best at random."""

cimport cython
from libc.math cimport round
from libc.string cimport memcpy

from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._common cimport EPSILON, TIE
from c45ens.tree.core._context cimport GrowParams
from c45ens.tree.core._kernel_table cimport NO_TEST, best_of, padded
from c45ens.tree.core._workspace cimport reserve, tick
from c45ens.tree.split._fast_paths cimport AttributeScores
from c45ens.tree.split._node cimport MAX_SIDE, SplitScore

from c45ens.tree.simd.builds import load_part

cdef int MIN_BINARY = 4
cdef double MANY_LEVELS = 0.3  # C4.5's bound, as a share of the training set
cdef double NO_MEAN = 1e6  # C4.5's mean gain of no attributes, which no test reaches


cdef inline bint is_grouped(const GrowParams* params, int n_levels) noexcept nogil:
    return params.subsets and n_levels > 2


@cython.final
cdef class Splitter(Component):
    def __cinit__(self, histogram, lists):
        self.cuts, self.levels = NumericScorer(histogram, lists), NominalScorer(histogram, lists)
        self.subsets, self.pool = SubsetSearch(), Pool()
        self.binary = BinaryAttributes(histogram)

    cdef int start(self, Context context) except -1:
        if context.kernels != self.kernels:
            suffix = context.kernels.suffix.decode()
            histogram, lists = self.levels.histogram, self.levels.lists
            self.bitset = load_part("_bitset", suffix).BitsetSubtree(lists, self.pool)
            self.screen = load_part("_screen", suffix).Float32Screen(histogram, lists, self.pool)
        Component.start(self, context)
        for part in (self.cuts, self.levels, self.subsets, self.pool, self.binary, self.bitset, self.screen):
            (<Component> part).start(context)
        cdef Py_ssize_t row, width = padded(self.data.n_attributes)
        cdef int a, n_allowed = 0, max_levels = 0
        cdef double n_cases = 0
        reserve(self, &self.nominal, width * sizeof(int))
        reserve(self, &self.many_valued, width * sizeof(int))
        reserve(self, &self.gains, width * sizeof(double))
        reserve(self, &self.split_infos, width * sizeof(double))
        reserve(self, &self.criteria, width * sizeof(double))
        reserve(self, &self.tests, width * sizeof(Candidate))
        for a in range(self.data.n_attributes):
            max_levels = max(max_levels, self.data.columns[a].n_levels)
        for row in range(self.data.n_rows):
            n_cases += self.data.training_weights[row]
            if n_cases > max_levels / MANY_LEVELS + 2:  # so none has many
                break
        self.n_nominal = self.n_many_valued = 0
        for a in range(self.data.n_attributes):
            self.gains[a], self.split_infos[a], self.tests[a].attribute = NO_TEST, 1, a
            n_allowed += self.data.allowed[a]
            if self.data.allowed[a] and self.data.columns[a].n_levels:
                self.nominal[self.n_nominal] = a
                self.n_nominal += 1
                if self.data.columns[a].n_levels >= MANY_LEVELS * round(n_cases):
                    self.many_valued[self.n_many_valued] = a
                    self.n_many_valued += 1
        if self.params.subsets or self.n_many_valued == n_allowed:
            self.n_many_valued = 0
        cdef bint by_ratio = not (self.params.by_gain or self.params.draw_by_gain)
        self.screening = self.params.screening and by_ratio and self.params.min_cases <= MAX_SIDE
        self.bitset_weight = self.params.bitset_weight
        if not by_ratio or self.n_many_valued or (self.params.subsets and self.n_nominal):
            self.bitset_weight = 0
        return 0

    cdef int choose_by_bitset(self, const NodeStats* stats, bint at_random, uint64_t seed, Split* split) except -1 nogil:
        """As `choose`, in the subtree that `bitset` has entered."""
        if at_random:
            self.pool.open(seed)
        return self.bitset.find_test(stats, at_random, split)

    cdef int choose(self, const NodeStats* stats, bint at_random, uint64_t seed, Split* split) except -1 nogil:
        """Write the node's test in `split`. False if none is usable."""
        cdef SplitScore unused
        cdef Candidate test
        if at_random:
            self.pool.open(seed)
        self.choose_test(stats, at_random, &test)
        if test.attribute < 0:
            return False
        cdef int a = test.attribute, n_levels = self.data.columns[a].n_levels
        split[0] = Split(a, n_levels or 2, 0, 0, NULL)
        if n_levels == 0:
            split.lower, split.upper = self.cuts.value_of(a, test.low), self.cuts.value_of(a, test.high)
        elif is_grouped(&self.params, n_levels):
            self.subsets.search(stats, a, &unused)  # again, for its groups
            split.n_branches, split.branches = self.subsets.n_branches, self.subsets.branches
        return True

    cdef int choose_test(self, const NodeStats* stats, bint at_random, Candidate* test) except -1 nogil:
        cdef AttributeScores scores = AttributeScores(self.gains, self.split_infos, self.tests)
        cdef int first = self.count_binary(), end = self.cuts.n_numeric
        if self.n_nominal:
            self.score_nominal(stats)
        if first:
            self.binary.score_all(stats, self.cuts.numeric, first, scores)
        cdef bint is_approximate = self.screening and first < end and self.screen.score_all(
            stats, self.cuts.numeric + first, end - first, at_random, scores
        )
        cdef int n_scored = end if is_approximate else first
        self.cuts.score_all(stats, n_scored, at_random, self.gains, self.split_infos, self.tests)
        cdef double min_gain = self.min_gain(at_random)
        if is_approximate and at_random:
            if not self.screen.draw(min_gain, not self.params.mean_gain_filter, test):
                self.screen.make_all_exact()
                self.screen.draw(self.min_gain(at_random), True, test)
            return 0
        if is_approximate and self.screen.certify(min_gain):
            min_gain = self.min_gain(at_random)
        self.kernels.criterion_values(
            self.criteria, self.gains, self.split_infos, self.data.n_attributes,
            0, min_gain, self.params.by_gain,
        )
        if at_random:
            self.fill_pool(min_gain, first > 0)
        test[0] = self.pool.draw() if at_random else self.best()
        return 0

    cdef inline int count_binary(self) noexcept nogil:
        """How many of the numeric attributes to leave to `binary` at this node."""
        cdef int n = self.cuts.n_binary
        if n < MIN_BINARY or not self.params.binary_attributes:
            return 0
        return n if self.data.columns[self.cuts.numeric[n - 1]].slot < self.binary.histogram.n_slots else 0

    cdef inline double min_gain(self, bint at_random) noexcept nogil:
        return (self.mean_gain() if self.params.mean_gain_filter or not at_random else 0) - EPSILON

    cdef int score_nominal(self, const NodeStats* stats) except -1 nogil:
        cdef int j, a
        cdef SplitScore score
        self.levels.set_node(stats)
        for j in range(self.n_nominal):
            a = self.nominal[j]
            if is_grouped(&self.params, self.data.columns[a].n_levels):
                self.subsets.search(stats, a, &score)
            else:
                score = self.levels.score(a)
            self.gains[a], self.split_infos[a] = score.gain, score.split_info
            tick(self, stats.n)
        return 0

    cdef double mean_gain(self) noexcept nogil:
        """Of the usable attributes, less the many-valued ones."""
        cdef double* gains = self.gains
        cdef int j
        if self.n_many_valued:
            gains = <double*> memcpy(self.criteria, gains, self.data.n_attributes * sizeof(double))
            for j in range(self.n_many_valued):
                gains[self.many_valued[j]] = NO_TEST
        cdef double mean = self.kernels.mean_gain(gains, self.data.n_attributes)
        return mean if mean == mean else NO_MEAN

    cdef Candidate best(self) noexcept nogil:
        cdef Py_ssize_t a = best_of(self.kernels, self.criteria, self.data.n_attributes, False).place
        if self.data.n_attributes and self.criteria[a] > -EPSILON:
            return self.tests[a]
        return Candidate(-1, 0, 0, 0, 0)

    cdef int fill_pool(self, double min_gain, bint with_binary) except -1 nogil:
        """Offer each nominal attribute's test, and every cut of each numeric one."""
        cdef const Ranked* column
        cdef int a
        # Under release8 no cut gains more than the attribute's own, so most attributes are ruled out whole.
        cdef double bound = NO_TEST if self.params.classic or self.params.by_gain else min_gain - 2 * TIE
        for a in range(self.data.n_attributes):
            column = &self.data.columns[a]
            if column.n_levels or (with_binary and column.slot >= 0 and self.cuts.is_binary(a)):
                if self.criteria[a] > self.pool.cutoff:
                    self.pool.offer(Candidate(a, 0, 1, self.gains[a], self.criteria[a]))
            elif self.gains[a] > bound:
                self.cuts.offer(self.pool, a, min_gain)
        return 0
