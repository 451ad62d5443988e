"""Threads that share one large node, each taking a chunk of its listed attributes.

One thread still makes all of an attribute's sums, in the usual order, so no bit changes.
"""

from functools import partial

cimport cython

from c45ens.tree.split._histogram cimport is_counted
from c45ens.tree.split._lists cimport ListScratch
from c45ens.tree.split._numeric cimport NumericScorer

cdef enum:
    MIN_ATTRIBUTES = 4  # in a chunk, whose buffers take several times the room of one list

cdef enum Job:
    BEGIN
    SCORE
    PARTITION


@cython.final
cdef class AttributeChunk:
    """One thread's own buffers. It writes only to those, and to the lists and scores of its attributes."""

    cdef ListScratch scratch
    cdef NumericScorer numeric

    def __cinit__(self, AttributeParallel shared):
        self.scratch = ListScratch()
        self.numeric = NumericScorer(shared.histogram, shared.lists)
        self.numeric.start(shared.parallel.context)

    def run(self, AttributeParallel shared, int job, int first, int end):
        with nogil:
            if job == BEGIN:
                shared.lists.begin_ordered(shared.stats.cases, shared.stats.n, first, end, self.scratch)
            elif job == SCORE:
                self.numeric.score_range(&shared.stats, first, end, False, shared.splitter.scores)
            else:
                shared.lists.partition(shared.partitioner, shared.layout, first, end, self.scratch)


@cython.final
cdef class AttributeParallel:
    def __cinit__(
        self, BaseParallelGrower parallel, Histogram histogram, SortedLists lists, Splitter splitter
    ):
        self.parallel = parallel
        self.histogram = histogram
        self.lists = lists
        self.splitter = splitter
        self.chunks = []

    cdef int begin_ordered(self, const Case* cases, Py_ssize_t n) except -1 nogil:
        if self.count_chunks(self.lists.n_ordered) < 2:
            return self.lists.begin_ordered(cases, n, 0, self.lists.n_ordered, self.lists.scratch)
        self.stats.cases = cases
        self.stats.n = n
        return self.share(BEGIN, 0, self.lists.n_ordered)

    cdef int choose(self, const NodeStats* stats, Split* split) except -1 nogil:
        cdef const int* attributes = self.splitter.numeric.attributes
        cdef int end = self.splitter.numeric.n_attributes, first_listed = end
        while first_listed > self.splitter.numeric.n_binary:
            if is_counted(self.histogram, &self.lists.data.columns[attributes[first_listed - 1]]):
                break
            first_listed -= 1
        if self.count_chunks(end - first_listed) < 2:
            return self.splitter.choose(stats, False, 0, split)
        self.stats = stats[0]
        self.share(SCORE, first_listed, end)
        return self.splitter.choose_with_scores(stats, first_listed, split)

    cdef int partition(self, Partitioner partitioner, ListLayout layout) except -1 nogil:
        if self.count_chunks(self.lists.n_listed) < 2:
            return self.lists.partition(partitioner, layout, 0, self.lists.n_listed, self.lists.scratch)
        self.layout = layout
        with gil:
            self.partitioner = partitioner
        return self.share(PARTITION, 0, self.lists.n_listed)

    cdef int count_chunks(self, int n_attributes) noexcept nogil:
        return min(self.parallel.jobs_per_grower(), n_attributes // MIN_ATTRIBUTES)

    cdef int share(self, int job, int first, int end) except -1 with gil:
        cdef int k, n = max(self.count_chunks(end - first), 1)  # another grower may have begun meanwhile
        while len(self.chunks) < n:
            self.chunks.append(AttributeChunk(self))
        bounds = [first + <Py_ssize_t> (end - first) * k // n for k in range(n + 1)]
        calls = [partial(self.chunks[k].run, self, job, bounds[k], bounds[k + 1]) for k in range(n)]
        self.parallel.run_all(calls)
        return 0
