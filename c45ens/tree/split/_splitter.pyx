"""Choosing a node's test among the attributes: the best one, or one of the best at random."""

cimport cython
from libc.string cimport memcpy

from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._common cimport TIE
from c45ens.tree.core._context cimport OF_OWN_CUTS, OF_SPLITS
from c45ens.tree.core._kernel_table cimport padded
from c45ens.tree.core._random cimport uniform
from c45ens.tree.core._workspace cimport reserve, tick
from c45ens.tree.split._criterion cimport (
    INELIGIBLE, MANY_LEVELS, NO_MEAN, NO_TEST, best_of, is_many_valued, min_gain_for, reaches, uses_mean_gain,
)
from c45ens.tree.split._node cimport SplitScore, no_candidate, plain_split
from c45ens.tree.split._numeric cimport GainSum


@cython.final
cdef class Splitter(Component):
    def __cinit__(self, histogram, lists, BaseBinaryAttributes binary not None, BaseScreen screen not None):
        self.numeric = NumericScorer(histogram, lists)
        self.nominal = NominalScorer(histogram, lists)
        self.subsets = SubsetSearch()
        self.pool = Pool()
        self.binary = binary
        self.screen = screen

    cdef int start(self, Context context) except -1:
        Component.start(self, context)
        for component in (self.numeric, self.nominal, self.subsets, self.pool, self.binary, self.screen):
            (<Component> component).start(context)

        cdef Py_ssize_t width = padded(self.data.n_attributes)
        reserve(self, &self.nominal_attributes, width * sizeof(int))
        reserve(self, &self.many_valued, width * sizeof(int))
        reserve(self, &self.scores.gains, width * sizeof(double))
        reserve(self, &self.scores.split_infos, width * sizeof(double))
        reserve(self, &self.scores.tests, width * sizeof(Candidate))
        reserve(self, &self.criteria, width * sizeof(double))
        reserve(self, &self.gains_in_mean, width * sizeof(double))

        cdef int a
        self.n_nominal = 0
        for a in range(self.data.n_attributes):
            # An attribute that may not be tested keeps this score.
            self.scores.gains[a] = NO_TEST
            self.scores.split_infos[a] = 1
            self.scores.tests[a].attribute = a
            if self.data.allowed[a] and self.data.columns[a].n_levels:
                self.nominal_attributes[self.n_nominal] = a
                self.n_nominal += 1
        self.find_many_valued()
        return 0

    cdef void find_many_valued(self) noexcept nogil:
        cdef Py_ssize_t row
        cdef int j, a, max_levels = 0
        cdef double training_weight = 0
        self.n_many_valued = 0
        if self.params.subsets:  # grouping removes the advantage of many levels
            return
        for j in range(self.n_nominal):
            max_levels = max(max_levels, self.data.columns[self.nominal_attributes[j]].n_levels)
        for row in range(self.data.n_rows):
            training_weight += self.data.training_weights[row]
            if training_weight > max_levels / MANY_LEVELS + 2:  # none is, whatever the other rows weigh
                return
        for j in range(self.n_nominal):
            a = self.nominal_attributes[j]
            if is_many_valued(self.data.columns[a].n_levels, training_weight):
                self.many_valued[self.n_many_valued] = a
                self.n_many_valued += 1
        if self.n_many_valued == self.n_nominal + self.numeric.n_attributes:  # if all are, all count
            self.n_many_valued = 0

    cdef int choose(
        self, const NodeStats* stats, bint at_random, uint64_t seed, Split* split
    ) except -1 nogil:
        cdef Candidate test
        if at_random:
            self.pool.open(seed)
        self.find_test(stats, self.numeric.n_attributes, at_random, &test)
        if self.params.draws_tied_attribute and not at_random and test.attribute >= 0:
            # Like rounding, the draw depends on the node's cases, so it differs from bag to bag.
            test = self.draw_tied(test, uniform(seed, stats.n))
        return self.describe(stats, test, split)

    cdef int choose_with_scores(self, const NodeStats* stats, int end, Split* split) except -1 nogil:
        cdef Candidate test
        self.find_test(stats, end, False, &test)
        return self.describe(stats, test, split)

    cdef int find_test(
        self, const NodeStats* stats, int end, bint at_random, Candidate* test
    ) except -1 nogil:
        if self.n_nominal:
            self.score_nominal(stats)

        # The fast paths take the numeric attributes that they can, and the plain scorer those that are left.
        cdef const int* attributes = self.numeric.attributes
        cdef int n_scored = 0, n_binary = self.numeric.n_binary
        cdef bint scored_binary = n_binary and self.binary.score_all(stats, attributes, n_binary, self.scores)
        if scored_binary:
            n_scored = n_binary
        cdef bint screened = n_scored < end and self.screen.score_all(
            stats, attributes + n_scored, end - n_scored, at_random, self.scores
        )
        if screened:
            n_scored = end
        self.numeric.score_range(stats, n_scored, end, at_random, self.scores)

        cdef double min_gain = self.min_gain(at_random)
        if screened and at_random:
            # The mean of approximate gains is approximate, but that seldom matters.
            if not self.screen.draw(self.pool, min_gain, not uses_mean_gain(&self.params, at_random), test):
                self.screen.make_all_exact()
                self.screen.draw(self.pool, self.min_gain(at_random), True, test)
            return 0
        if screened and self.screen.certify(min_gain):
            min_gain = self.min_gain(at_random)
        if at_random and self.params.pool_mean == OF_SPLITS:
            min_gain = self.min_gain_of_splits(0, self.data.n_attributes)

        self.kernels.criterion_values(
            self.criteria, self.scores.gains, self.scores.split_infos, self.data.n_attributes,
            0, min_gain, self.params.by_gain,
        )
        if at_random:
            self.fill_pool(min_gain, scored_binary)
            test[0] = self.pool.draw()
        else:
            test[0] = self.best()
        return 0

    cdef int score_nominal(self, const NodeStats* stats) except -1 nogil:
        cdef int j, a
        cdef SplitScore score
        self.nominal.set_node(stats)
        for j in range(self.n_nominal):
            a = self.nominal_attributes[j]
            if self.is_grouped(self.data.columns[a].n_levels):
                self.subsets.search(stats, a, &score)
            else:
                score = self.nominal.score(a)
            if not self.params.zero_gain_is_usable and score.gain <= TIE:
                score.gain = NO_TEST
            self.scores.gains[a] = score.gain
            self.scores.split_infos[a] = score.split_info
            tick(self, stats.n)
        return 0

    cdef inline bint is_grouped(self, int n_levels) noexcept nogil:
        return self.params.subsets and n_levels > 2

    cdef double mean_gain(self) noexcept nogil:
        cdef double* gains = self.scores.gains
        cdef int j
        if self.n_many_valued:
            memcpy(self.gains_in_mean, gains, self.data.n_attributes * sizeof(double))
            gains = self.gains_in_mean
            for j in range(self.n_many_valued):
                gains[self.many_valued[j]] = NO_TEST
        cdef double mean = self.kernels.mean_gain(gains, self.data.n_attributes)
        return mean if mean == mean else NO_MEAN

    cdef inline double min_gain(self, bint at_random) noexcept nogil:
        return min_gain_for(self.mean_gain() if uses_mean_gain(&self.params, at_random) else 0)

    cdef double min_gain_of_splits(self, int first, int end) except? -1 nogil:
        cdef GainSum gains = GainSum(total=0, count=0)
        cdef int a
        for a in range(first, end):
            if self.scores.gains[a] == NO_TEST:
                continue
            if self.data.columns[a].n_levels:
                gains.total += self.scores.gains[a]
                gains.count += 1
            else:
                self.numeric.add_gains(a, &gains)
        return min_gain_for(gains.total / gains.count if gains.count else NO_MEAN)

    cdef Candidate draw_tied(self, Candidate best, double point) noexcept nogil:
        cdef double top = self.criteria[best.attribute]
        cdef int a, n_tied = 0
        for a in range(self.data.n_attributes):
            n_tied += reaches(self.criteria[a], top)
        cdef int n_to_skip = <int> (point * n_tied)
        for a in range(self.data.n_attributes):
            if reaches(self.criteria[a], top):
                if n_to_skip == 0:
                    break
                n_to_skip -= 1
        return self.scores.tests[a]

    cdef Candidate best(self) noexcept nogil:
        cdef Py_ssize_t a = best_of(self.kernels, self.criteria, self.data.n_attributes, False).place
        if self.data.n_attributes and self.criteria[a] > INELIGIBLE:
            return self.scores.tests[a]
        return no_candidate()

    cdef int fill_pool(self, double min_gain, bint scored_binary) except -1 nogil:
        cdef const Ranked* column
        cdef const double* gains = self.scores.gains
        cdef int a
        # Under release8 no cut gains more than the attribute's own, so most attributes are ruled out at once.
        cdef double bound = NO_TEST if self.params.classic or self.params.by_gain else min_gain - 2 * TIE
        for a in range(self.data.n_attributes):
            column = &self.data.columns[a]
            if column.n_levels or (scored_binary and self.numeric.is_binary(a)):  # it has one test
                if self.criteria[a] > self.pool.cutoff:
                    self.pool.offer(
                        Candidate(attribute=a, low=0, high=1, gain=gains[a], criterion=self.criteria[a])
                    )
            elif gains[a] > bound and self.params.pool_mean == OF_OWN_CUTS:
                self.numeric.offer(self.pool, a, self.min_gain_of_splits(a, a + 1))
            elif gains[a] > bound:
                self.numeric.offer(self.pool, a, min_gain)
        return 0

    cdef inline int describe(self, const NodeStats* stats, Candidate test, Split* split) except -1 nogil:
        if test.attribute < 0:
            return False
        cdef int a = test.attribute, n_levels = self.data.columns[a].n_levels
        cdef SplitScore unused
        split[0] = plain_split(a, n_levels)
        if n_levels == 0:
            split.lower = self.numeric.value_of(a, test.low)
            split.upper = self.numeric.value_of(a, test.high)
        elif self.is_grouped(n_levels):
            self.subsets.search(stats, a, &unused)  # again, since it keeps only the last attribute's groups
            split.n_branches = self.subsets.n_branches
            split.branches = self.subsets.branches
        return True
