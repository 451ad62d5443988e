"""While threads lack subtrees, they share a large node: each takes a *stripe* of its listed attributes.

One thread still makes all of an attribute's sums, in the usual order, so no bit changes.
"""

from functools import partial

cimport cython

from c45ens.tree.split._cuts cimport NumericScorer
from c45ens.tree.split._histogram cimport is_counted

cdef enum:
    MIN_ATTRIBUTES = 4  # in a stripe, whose buffers take several times the room of one list

cdef enum Job:
    BEGIN
    RATE
    DIVIDE


@cython.final
cdef class AttributeChunk:
    """The buffers for one stripe."""

    cdef SortedLists lists
    cdef NumericScorer cuts

    def __cinit__(self, AttributeParallel shared):
        self.lists, self.cuts = SortedLists(), NumericScorer(shared.splitter.cuts.batch.histogram, shared.lists)
        self.lists.start(shared.parallel.context)
        self.cuts.start(shared.parallel.context)

    def do(self, AttributeParallel shared, int job, int first, int end):
        cdef const NodeStats* stats = &shared.stats
        cdef Splitter splitter = shared.splitter
        cdef SortedLists lists = self.lists
        cdef int j
        if job == RATE:
            self.cuts.n_numeric = end
            with nogil:
                self.cuts.score_all(stats, first, False, splitter.gains, splitter.split_infos, splitter.tests)
            return
        for j in range(first, end):
            lists.listed[j - first] = shared.lists.listed[j]
        lists.n_listed = lists.n_ordered = end - first
        own = lists.stacks
        lists.stacks = shared.lists.stacks
        try:
            with nogil:
                if job == BEGIN:
                    lists.begin_ordered(stats.cases, stats.n)
                else:
                    lists.partition(stats.start, stats.n, shared.partitioner, shared.targets, shared.end)
        finally:
            lists.stacks = own


@cython.final
cdef class AttributeParallel:
    def __cinit__(self, BaseParallelGrower parallel, SortedLists lists, Splitter splitter):
        self.parallel, self.lists, self.splitter, self.chunks = parallel, lists, splitter, []

    cdef int begin_ordered(self, const Case* cases, Py_ssize_t n) except -1 nogil:
        if self.count(self.lists.n_ordered) < 2:
            return self.lists.begin_ordered(cases, n)
        self.stats.cases, self.stats.n = cases, n
        return self.share(BEGIN, 0, self.lists.n_ordered)

    cdef int choose(self, const NodeStats* stats, Split* split) except -1 nogil:
        """Never at random. The splitter rates what is counted, and finds the by_attribute' scores in place."""
        cdef int found, end = self.splitter.cuts.n_numeric, first = end
        cdef const int* numeric = self.splitter.cuts.numeric
        while first and not is_counted(
            self.splitter.cuts.batch.histogram, &self.lists.data.columns[numeric[first - 1]]
        ):
            first -= 1
        if self.count(end - first) > 1:
            self.stats = stats[0]
            self.share(RATE, first, end)
            self.splitter.cuts.n_numeric = first
        found = self.splitter.choose(stats, False, 0, split)
        self.splitter.cuts.n_numeric = end
        return found

    cdef int partition(
        self, Py_ssize_t start, Py_ssize_t n, Partitioner partitioner, const Py_ssize_t* targets, Py_ssize_t end
    ) except -1 nogil:
        if self.count(self.lists.n_listed) < 2:
            return self.lists.partition(start, n, partitioner, targets, end)
        self.stats.start, self.stats.n, self.targets, self.end = start, n, targets, end
        with gil:
            self.partitioner = partitioner
        return self.share(DIVIDE, 0, self.lists.n_listed)

    cdef int count(self, int n_attributes) noexcept nogil:
        """The by_attribute to make: this grower's share of the threads."""
        return min(self.parallel.jobs // self.parallel.n_growing, n_attributes // MIN_ATTRIBUTES)

    cdef int share(self, int job, int first, int end) except -1 with gil:
        cdef int k, n = max(self.count(end - first), 1)
        while len(self.chunks) < n:
            self.chunks.append(AttributeChunk(self))
        bounds = [first + <Py_ssize_t> (end - first) * k // n for k in range(n + 1)]
        self.parallel.run_all([partial(self.chunks[k].do, self, job, bounds[k], bounds[k + 1]) for k in range(n)])
        return 0
