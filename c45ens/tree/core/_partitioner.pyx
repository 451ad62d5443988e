"""Sending cases down the branches of a test; those of unknown value go down all, in fractions."""

cimport cython
from libc.stdlib cimport qsort
from libc.string cimport memcpy, memset

from c45ens.datasets._ranks cimport Ranked, read_value
from c45ens.tree.core._common cimport FEW_LEVELS, if_else, is_sparse
from c45ens.tree.core._intrinsics cimport prefetch
from c45ens.tree.core._workspace cimport reserve, tick

cdef enum:
    AHEAD = 128  # how many cases ahead to prefetch
    CACHED_ROWS = 4096  # a column with no more rows stays in the cache, and prefetching gains nothing


cdef inline void prefetch_values(
    const Case* cases, Py_ssize_t n, const char* values, Py_ssize_t stride
) noexcept nogil:
    """Prefetch the values of n cases. A loop passes a comparison for n, to fetch one case ahead or none.

    A node's rows lie far apart, so partitioning would otherwise wait for one cache miss after another.
    """
    cdef Py_ssize_t i
    for i in range(n):
        prefetch(values + stride * cases[i].row)


cdef inline Py_ssize_t n_to_prefetch(Partitioner partitioner, Py_ssize_t n) noexcept nogil:
    """How many of a node's n cases are worth prefetching: all or none."""
    return n if partitioner.data.n_rows > CACHED_ROWS else 0


cdef inline Py_ssize_t partition_two_way(
    const Case* cases, Py_ssize_t n, const char* values, Py_ssize_t stride, double threshold,
    Case* left, Route* routes, bint with_routes, Py_ssize_t n_fetched,
) noexcept nogil:
    """Partition by a threshold where all values are known, and return how many cases went left.

    The cases that go right start at `left + n`. Each case is written to both sides, and only one side's count
    moves on, so there is no jump to mispredict. The plain loop is:

        for i, case in enumerate(cases):
            if value(case) > threshold:
                routes[i] = (-1, len(right)); right.append(case)
            else:
                routes[i] = (len(left), -1); left.append(case)
    """
    cdef Py_ssize_t i, above, n_right = 0
    cdef Case one
    for i in range(n):
        prefetch_values(cases + i + AHEAD, i + AHEAD < n_fetched, values, stride)
        above = read_value(values, stride, cases[i].row) > threshold
        memcpy(&one, cases + i, sizeof(Case))
        memcpy(left + i - n_right, &one, sizeof(Case))
        memcpy(left + n + n_right, &one, sizeof(Case))
        if with_routes:
            routes[i].to[0] = (i - n_right) | -above
            routes[i].to[1] = n_right | (above - 1)
        n_right += above
    return n - n_right


cdef inline int partition_two_way_unknown(
    Partitioner self, const Case* cases, Py_ssize_t n, double threshold, const char* values,
    Py_ssize_t stride, bint with_routes,
) except -1 nogil:
    """As `partition_two_way`, where a value may be unknown. That case joins both sides, and is scaled later.

    The plain loop is:

        for case in cases:
            if value(case) is unknown: unknown.append((len(left), len(right)))
            if not value(case) > threshold: left.append(case)
            if not value(case) <= threshold: right.append(case)
    """
    reserve(self, &self.unknown, n * sizeof(Route))
    cdef Case* left = self.cases
    cdef Case* right = self.cases + n
    cdef Route* routes = self.routes
    cdef Route* unknown = self.unknown
    cdef Py_ssize_t i, n_left = 0, n_right = 0, goes_left, goes_right, n_fetched = n_to_prefetch(self, n)
    cdef double value, left_weight = 0, right_weight = 0
    cdef Case one
    for i in range(n):
        prefetch_values(cases + i + AHEAD, i + AHEAD < n_fetched, values, stride)
        value = read_value(values, stride, cases[i].row)
        goes_left = not value > threshold  # NaN fails both comparisons, and so goes both ways
        goes_right = not value <= threshold
        left_weight += if_else(goes_right, 0, cases[i].weight)
        right_weight += if_else(goes_left, 0, cases[i].weight)
        memcpy(&one, cases + i, sizeof(Case))
        memcpy(left + n_left, &one, sizeof(Case))
        memcpy(right + n_right, &one, sizeof(Case))
        # The index is the number of unknown cases so far, so a known case's item is soon overwritten.
        unknown[n_left + n_right - i].to[0] = n_left
        unknown[n_left + n_right - i].to[1] = n_right
        if with_routes:
            routes[i].to[0] = n_left | (goes_left - 1)
            routes[i].to[1] = n_right | (goes_right - 1)
        n_left += goes_left
        n_right += goes_right

    self.n_unknown = n_left + n_right - n
    # If all cases went right, then those that also went left are all unknown, and that branch is empty.
    self.branches[0] = Branch(0, n_left if n_right < n else 0, left_weight)
    self.branches[1] = Branch(n, n_right if n_left < n else 0, right_weight)
    self.n_partitioned = self.branches[0].n + self.branches[1].n
    cdef double left_share = left_weight / (left_weight + right_weight)
    cdef double right_share = right_weight / (left_weight + right_weight)
    for i in range(self.n_unknown):
        left[unknown[i].to[0]].weight *= left_share
        right[unknown[i].to[1]].weight *= right_share
    return 0


cdef int ascending(const void* one, const void* other) noexcept nogil:
    return (<const int32_t*> one)[0] - (<const int32_t*> other)[0]


@cython.final
cdef class Partitioner(Component):
    def __cinit__(self):
        self.deferred_classes = Tally()

    cdef int start(self, Context context) except -1:
        self.deferred_classes.start(context)
        return Component.start(self, context)

    cdef int partition(
        self, const Case* cases, Py_ssize_t n, const Node* test, const int32_t* subsets, bint with_routes
    ) except -1 nogil:
        cdef const Ranked* column = &self.data.columns[test.attribute]
        cdef Node widened
        if is_sparse(test, subsets):
            # Treat it as a subset test with a branch for each level present, which needs no search.
            widened = test[0]
            widened.subset = 0
            widened.n_children = self.list_levels(cases, n, test, subsets) + 1
            test = &widened
            subsets = self.level_branches
        self.n_branches = test.n_children
        self.deferred = False
        self.two_way = test.n_children == 2 and test.subset < 0
        reserve(self, &self.branches, test.n_children * sizeof(Branch))
        reserve(self, &self.routes, n * sizeof(Route))
        tick(self, n + test.n_children)
        cdef Py_ssize_t n_fetched = n_to_prefetch(self, n)
        prefetch_values(cases, min(n_fetched, <Py_ssize_t> AHEAD), column.first_value, self.data.row_stride)
        if not self.two_way:
            return self.partition_multiway(cases, n, test, subsets, column.first_value, self.data.row_stride)

        # Each call passes a constant for `with_routes`, so that the compiler drops the test from the loop.
        cdef double threshold = 0.5 if column.n_levels else test.threshold
        cdef Py_ssize_t n_left, stride = self.data.row_stride
        reserve(self, &self.cases, 2 * n * sizeof(Case))
        cdef const char* values = column.first_value
        if column.has_unknown and with_routes:
            return partition_two_way_unknown(self, cases, n, threshold, values, stride, True)
        if column.has_unknown:
            return partition_two_way_unknown(self, cases, n, threshold, values, stride, False)
        if with_routes:
            n_left = partition_two_way(
                cases, n, values, stride, threshold, self.cases, self.routes, True, n_fetched
            )
        else:
            n_left = partition_two_way(
                cases, n, values, stride, threshold, self.cases, NULL, False, n_fetched
            )
        self.branches[0] = Branch(0, n_left, 0)
        self.branches[1] = Branch(n, n - n_left, 0)
        self.n_unknown = 0
        self.n_partitioned = n
        return 0

    cdef int list_levels(
        self, const Case* cases, Py_ssize_t n, const Node* test, const int32_t* subsets
    ) except -1 nogil:
        # `levels` and `places` are a sparse set (Briggs and Torczon, 1993): a level is a member if each
        # points to the other. Stale items do no harm, so thousands of levels need no clearing.
        cdef const Ranked* column = &self.data.columns[test.attribute]
        cdef int b, level, n_own = max(test.n_children - 1, 0), count = n_own
        cdef int n_levels = -subsets[test.subset] if test.n_children else column.n_levels
        cdef Py_ssize_t i
        cdef double value
        reserve(self, &self.levels, n_levels * sizeof(int32_t))
        reserve(self, &self.level_branches, (1 + n_levels) * sizeof(int32_t))
        self.level_branches[0] = n_levels
        cdef int32_t* levels = self.levels
        cdef int32_t* places = self.level_branches + 1
        for b in range(n_own):
            levels[b] = subsets[test.subset + 1 + b]
            places[levels[b]] = b
        for i in range(n):
            value = read_value(column.first_value, self.data.row_stride, cases[i].row)
            if 0 <= value < n_levels:
                level = <int> value
                if places[level] >= count or levels[places[level]] != level:
                    levels[count] = level
                    places[level] = count
                    count += 1
        if count > n_own:
            qsort(levels, count, sizeof(int32_t), ascending)
            for b in range(count):
                places[levels[b]] = b
        return count

    cdef void tally_branch(self, int b, Tally tally) noexcept nogil:
        cdef const Branch* branch = &self.branches[b]
        if self.deferred:
            tally.add_cases(self.cases + branch.start, branch.n - self.n_unknown)
            tally.add_weights(
                self.deferred_classes.present, self.deferred_classes.n_present, branch.known / self.known
            )
        else:
            tally.add_cases(self.cases + branch.start, branch.n)

    cdef int defer_unknown(self, const Case* cases, Py_ssize_t n) except -1 nogil:
        cdef Py_ssize_t i, end = 0
        cdef int b
        cdef Route route
        reserve(self, &self.cases, n * sizeof(Case))
        for b in range(self.n_branches):
            self.branches[b].start = end
            end += self.branches[b].n - self.n_unknown if self.branches[b].n else 0
        self.deferred = True
        self.deferred_cases = self.cases + end
        for i in range(n):
            route = self.routes[i]
            b = route.to[0]
            self.cases[(end if b < 0 else self.branches[b].start) + route.to[1]] = cases[i]
        self.deferred_classes.add_cases(self.deferred_cases, self.n_unknown)
        self.deferred_classes.finish()
        return 0

    cdef int partition_multiway(
        self, const Case* cases, Py_ssize_t n, const Node* test, const int32_t* subsets,
        const char* values, Py_ssize_t stride,
    ) except -1 nogil:
        # A counting sort: the first pass finds each case's route, and the second copies it there.
        cdef Branch* branches = self.branches
        cdef Route* routes = self.routes
        cdef Py_ssize_t i, n_unknown = 0, end = 0, n_fetched = n_to_prefetch(self, n)
        cdef int b
        cdef double known = 0
        cdef Case* fraction
        cdef Node own = test[0]  # a copy, so that the compiler need not read it again after each store
        memset(branches, 0, self.n_branches * sizeof(Branch))
        for i in range(n):
            prefetch_values(cases + i + AHEAD, i + AHEAD < n_fetched, values, stride)
            b = routes[i].to[0] = branch_of(&own, subsets, read_value(values, stride, cases[i].row))
            if b < 0:
                routes[i].to[1] = n_unknown
                n_unknown += 1
            else:
                routes[i].to[1] = branches[b].n
                branches[b].n += 1
                branches[b].known += cases[i].weight
        for b in range(self.n_branches):
            branches[b].start = end
            branches[b].n += n_unknown if branches[b].n else 0
            end += branches[b].n
            known += branches[b].known
        self.n_unknown = n_unknown
        self.n_partitioned = end
        self.known = known
        if n_unknown and self.data.columns[test.attribute].n_levels > FEW_LEVELS:
            return self.defer_unknown(cases, n)
        reserve(self, &self.cases, end * sizeof(Case))
        for i in range(n):
            if routes[i].to[0] >= 0:
                self.cases[branches[routes[i].to[0]].start + routes[i].to[1]] = cases[i]
                continue
            for b in range(self.n_branches):  # a branch's fractions follow its known cases
                if branches[b].n:
                    fraction = &self.cases[branches[b].start + branches[b].n - n_unknown + routes[i].to[1]]
                    fraction[0] = cases[i]
                    fraction.weight *= branches[b].known / known
            tick(self, self.n_branches)
        return 0
