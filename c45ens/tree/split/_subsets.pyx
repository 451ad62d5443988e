"""Subset tests: C4.5's greedy grouping of a nominal attribute's levels."""

cimport cython
from libc.string cimport memcpy, memset

from c45ens.datasets._ranks cimport read_value
from c45ens.tree.core._common cimport EPSILON, TIE
from c45ens.tree.core._workspace cimport reserve, tick
from c45ens.tree.split._criterion cimport NO_TEST, criterion_value, reaches
from c45ens.tree.split._entropy cimport xlogx

# C4.5's own constants.
cdef double MIN_LEVEL_WEIGHT = 0.5  # a level no heavier starts no group
cdef double MAX_IMPURITY = 0.1  # the weight of other classes that a pure group may hold
cdef double MIN_IMPROVEMENT = 1e-5


cdef inline void count_in(GroupTotals* totals, const Group* group, int sign) noexcept nogil:
    """Add a group to the totals, or take it out if `sign` is -1."""
    totals.info += sign * group.info
    totals.weight += sign * group.weight
    totals.weight_info += sign * xlogx(group.weight)
    totals.n_filled += sign * reaches(group.weight, 1)


@cython.final
cdef class SubsetSearch(Component):
    cdef int search(self, const NodeStats* stats, int attribute, SplitScore* result) except -1 nogil:
        cdef int level
        self.stats = stats[0]
        self.tabulate(attribute)
        result[0] = SplitScore(NO_TEST, 1)
        if self.known < EPSILON:
            return 0
        cdef GroupingScore current = self.score(self.totals())
        self.n_groups = 0
        for level in range(self.n_levels):
            self.branches[level] = -1
            if self.groups[level].weight > MIN_LEVEL_WEIGHT + TIE:
                self.branches[level] = level
                self.groups[self.n_groups] = self.groups[level]
                self.n_groups += 1
        if self.merge_pure():
            current = self.score(self.totals())
        cdef double min_gain = current.gain / 2
        while self.n_groups > 2:
            if not self.merge_best_pair(&current, min_gain):
                break
        if current.criterion > TIE and self.count_large() >= 2:
            result[0] = SplitScore(self.score(self.totals()).gain, current.split_info)
            self.number_branches()
        return 0

    cdef int tabulate(self, int attribute) except -1 nogil:
        cdef Py_ssize_t i, width = self.stats.n_classes
        cdef int k, level, n_levels = self.data.columns[attribute].n_levels
        cdef double value
        cdef Group group
        self.n_groups = self.n_levels = n_levels
        reserve(self, &self.places, self.data.n_classes * sizeof(int))
        reserve(self, &self.counts, (n_levels + 1) * width * sizeof(double))
        reserve(self, &self.groups, (n_levels + 1) * sizeof(Group))
        reserve(self, &self.branches, n_levels * sizeof(int32_t))
        memset(self.places, 0, self.data.n_classes * sizeof(int))
        memset(self.counts, 0, (n_levels + 1) * width * sizeof(double))
        for k in range(width):
            self.places[self.stats.classes[k].label] = k
        cdef const char* first_value = self.data.columns[attribute].first_value
        for i in range(self.stats.n):
            value = read_value(first_value, self.data.row_stride, self.stats.cases[i].row)
            if 0 <= value < n_levels:
                k = self.places[self.stats.cases[i].label]
                self.row(<int> value)[k] += self.stats.cases[i].weight
                self.row(n_levels)[k] += self.stats.cases[i].weight
        for level in range(n_levels + 1):
            group.level = level
            self.groups[level] = self.joined(&group, NULL)
        self.known = self.groups[n_levels].weight
        self.known_info = self.groups[n_levels].info
        return tick(self, self.stats.n + n_levels * width)

    cdef inline double* row(self, int level) noexcept nogil:
        return self.counts + <Py_ssize_t> level * self.stats.n_classes

    cdef Group joined(self, const Group* one, const Group* other) noexcept nogil:
        cdef Group group = Group(one.level, 0, 0)
        cdef double weight
        cdef int k
        for k in range(self.stats.n_classes):
            weight = self.row(one.level)[k] + (self.row(other.level)[k] if other else 0)
            group.weight += weight
            group.info -= xlogx(weight)
        group.info += xlogx(group.weight)
        return group

    cdef GroupTotals totals(self) noexcept nogil:
        cdef GroupTotals totals = GroupTotals(0, 0, 0, 0)
        cdef int i
        for i in range(self.n_groups):
            count_in(&totals, &self.groups[i], 1)
        return totals

    cdef GroupingScore score(self, GroupTotals totals) noexcept nogil:
        cdef double unknown = self.stats.weight - self.known
        cdef GroupingScore score
        # Light levels belong to no group, so the groups may weigh less than K. C4.5 then takes the split
        # information of what is left, which is why `split_information` does not serve here.
        score.gain = (self.known_info - totals.info) / self.stats.weight if totals.n_filled >= 2 else -EPSILON
        score.split_info = xlogx(unknown + totals.weight) - xlogx(unknown) - totals.weight_info
        score.split_info /= self.stats.weight
        score.criterion = criterion_value(score.gain, score.split_info, 0, self.params.by_gain)
        return score

    cdef int count_large(self) noexcept nogil:
        cdef int i, count = 0
        for i in range(self.n_groups):
            count += reaches(self.groups[i].weight, self.params.min_cases)
        return count

    cdef void merge(self, int i, int j) noexcept nogil:
        cdef int k, into = self.groups[i].level, gone = self.groups[j].level
        self.groups[i] = self.joined(&self.groups[i], &self.groups[j])
        for k in range(self.stats.n_classes):
            self.row(into)[k] += self.row(gone)[k]
        self.branches[gone] = into
        self.n_groups -= 1
        self.groups[j] = self.groups[self.n_groups]

    cdef inline bint is_pure(self, int i, int k) noexcept nogil:
        return self.row(self.groups[i].level)[k] >= self.groups[i].weight - MAX_IMPURITY - TIE

    cdef int merge_pure(self) except -1 nogil:
        cdef int i = 0, j, k, before = self.n_groups
        while i < self.n_groups:
            k = 0
            while k < self.stats.n_classes and self.row(self.groups[i].level)[k] < MAX_IMPURITY - TIE:
                k += 1
            if k < self.stats.n_classes and self.is_pure(i, k):
                j = i + 1
                while j < self.n_groups:
                    if self.is_pure(j, k):
                        self.merge(i, j)
                    else:
                        j += 1
                tick(self, self.n_groups - i)
            i += 1
        return self.n_groups < before

    cdef int merge_best_pair(self, GroupingScore* current, double min_gain) except -1 nogil:
        cdef int i, j, barred = -1, best_i = -1, best_j = -1, n_large = self.count_large()
        cdef bint must_merge = self.params.by_gain or n_large < 2
        cdef GroupTotals whole = self.totals(), totals
        cdef GroupingScore score, best = GroupingScore(-EPSILON, 0, 0)
        cdef Group group
        if n_large < 3:  # the heaviest stays apart, so that two large groups remain
            barred = 0
            for i in range(1, self.n_groups):
                if self.groups[i].weight > self.groups[barred].weight + TIE:
                    barred = i
        for i in range(self.n_groups):
            tick(self, <Py_ssize_t> (self.n_groups - i) * (self.stats.n_classes + 4))
            for j in range(i + 1, self.n_groups):
                if i == barred or j == barred:
                    continue
                totals = whole
                group = self.joined(&self.groups[i], &self.groups[j])
                count_in(&totals, &self.groups[i], -1)
                count_in(&totals, &self.groups[j], -1)
                count_in(&totals, &group, 1)
                score = self.score(totals)
                if (
                    best.gain < min_gain - TIE <= score.gain
                    or score.criterion >= best.criterion - TIE
                    or (best_i < 0 and must_merge)
                ):
                    best = score
                    best_i = i
                    best_j = j
        if best_i < 0 or (not must_merge and best.criterion < current.criterion + MIN_IMPROVEMENT):
            return False
        self.merge(best_i, best_j)
        current[0] = best
        return True

    cdef int number_branches(self) except -1 nogil:
        # `joined` is a union-find forest, whose roots are the groups' own levels.
        cdef int i, level, head
        cdef int32_t* joined = self.branches
        reserve(self, &self.branch_of_level, self.n_levels * sizeof(int32_t))
        for i in range(self.n_groups):
            self.branch_of_level[self.groups[i].level] = i
        self.n_branches = self.n_groups
        for level in range(self.n_levels):
            if joined[level] < 0:
                self.branch_of_level[level] = self.n_groups
                self.n_branches = self.n_groups + 1
                continue
            head = level
            while joined[head] != head:
                joined[head] = joined[joined[head]]  # halves the path for the next level
                head = joined[head]
            self.branch_of_level[level] = self.branch_of_level[head]
        memcpy(self.branches, self.branch_of_level, self.n_levels * sizeof(int32_t))
        return 0
