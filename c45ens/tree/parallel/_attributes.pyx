"""While threads lack subtrees, they share a large node: each takes a *stripe* of its listed attributes.

One thread still makes all of an attribute's sums, in the usual order, so no bit changes.
"""

from functools import partial

cimport cython

from c45ens.tree.split._cuts cimport Cuts
from c45ens.tree.split._histogram cimport is_counted

cdef enum:
    FEWEST_ATTRIBUTES = 4  # in a stripe, whose buffers take several times the room of one list

cdef enum Job:
    BEGIN
    RATE
    DIVIDE


@cython.final
cdef class Hand:
    """The buffers for one stripe."""

    cdef SortedLists lists
    cdef Cuts cuts

    def __cinit__(self, Stripes shared):
        self.lists, self.cuts = SortedLists(), Cuts(shared.splitter.cuts.batch.histogram, shared.lists)
        self.lists.start(shared.team.context)
        self.cuts.start(shared.team.context)

    def do(self, Stripes shared, int job, int first, int end):
        cdef const Site* site = &shared.site
        cdef Splitter splitter = shared.splitter
        cdef SortedLists lists = self.lists
        cdef int j
        if job == RATE:
            self.cuts.n_numeric = end
            with nogil:
                self.cuts.rate_all(site, first, False, splitter.gains, splitter.split_infos, splitter.tests)
            return
        for j in range(first, end):
            lists.listed[j - first] = shared.lists.listed[j]
        lists.n_listed = lists.n_ordered = end - first
        own = lists.stacks
        lists.stacks = shared.lists.stacks
        try:
            with nogil:
                if job == BEGIN:
                    lists.begin_ordered(site.cases, site.n)
                else:
                    lists.divide(site.start, site.n, shared.division, shared.targets, shared.end)
        finally:
            lists.stacks = own


@cython.final
cdef class Stripes:
    def __cinit__(self, Sharing team, SortedLists lists, Splitter splitter):
        self.team, self.lists, self.splitter, self.hands = team, lists, splitter, []

    cdef int begin_ordered(self, const Case* cases, Py_ssize_t n) except -1 nogil:
        if self.count(self.lists.n_ordered) < 2:
            return self.lists.begin_ordered(cases, n)
        self.site.cases, self.site.n = cases, n
        return self.share(BEGIN, 0, self.lists.n_ordered)

    cdef int choose(self, const Site* site, Split* split) except -1 nogil:
        """Never at random. The splitter rates what is counted, and finds the stripes' ratings in place."""
        cdef int found, end = self.splitter.cuts.n_numeric, first = end
        cdef const int* numeric = self.splitter.cuts.numeric
        while first and not is_counted(
            self.splitter.cuts.batch.histogram, &self.lists.table.columns[numeric[first - 1]]
        ):
            first -= 1
        if self.count(end - first) > 1:
            self.site = site[0]
            self.share(RATE, first, end)
            self.splitter.cuts.n_numeric = first
        found = self.splitter.choose(site, False, 0, split)
        self.splitter.cuts.n_numeric = end
        return found

    cdef int divide(
        self, Py_ssize_t start, Py_ssize_t n, Division division, const Py_ssize_t* targets, Py_ssize_t end
    ) except -1 nogil:
        if self.count(self.lists.n_listed) < 2:
            return self.lists.divide(start, n, division, targets, end)
        self.site.start, self.site.n, self.targets, self.end = start, n, targets, end
        with gil:
            self.division = division
        return self.share(DIVIDE, 0, self.lists.n_listed)

    cdef int count(self, int n_attributes) noexcept nogil:
        """The stripes to make: this grower's share of the threads."""
        return min(self.team.jobs // self.team.n_growing, n_attributes // FEWEST_ATTRIBUTES)

    cdef int share(self, int job, int first, int end) except -1 with gil:
        cdef int k, n = max(self.count(end - first), 1)
        while len(self.hands) < n:
            self.hands.append(Hand(self))
        bounds = [first + <Py_ssize_t> (end - first) * k // n for k in range(n + 1)]
        self.team.run_all([partial(self.hands[k].do, self, job, bounds[k], bounds[k + 1]) for k in range(n)])
        return 0
