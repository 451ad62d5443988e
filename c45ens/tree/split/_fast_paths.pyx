"""What the splitter asks of the parts that are built once per instruction set."""


cdef class BaseBitsetSubtree(Component):
    def __init__(self, SortedLists lists, Pool pool):
        self.lists, self.pool = lists, pool

    cdef int enter(self, const NodeStats* stats, int parent_slots) except -1 nogil:
        """Take over the subtree of a light node. False if its cases do not suit."""
        raise NotImplementedError

    cdef int find_test(self, const NodeStats* stats, bint at_random, Split* split) except -1 nogil:
        """Write the node's test in `split`, from the open pool if `at_random`. False if none is usable."""
        raise NotImplementedError


cdef class BaseScreen(Component):
    def __init__(self, Histogram histogram, SortedLists lists, Pool pool):
        self.histogram, self.lists, self.pool = histogram, lists, pool

    cdef int score_all(
        self, const NodeStats* stats, const int* attributes, int n, bint for_pool, AttributeScores scores
    ) except -1 nogil:
        """Write each attribute's cut, with figures that may be rough. False if the node does not suit."""
        raise NotImplementedError

    cdef int certify(self, double min_gain) except -1 nogil:
        """Make exact the figures that could decide which test is best. True if that took all."""
        raise NotImplementedError

    cdef int make_all_exact(self) except -1 nogil:
        """Make every attribute's figures exact."""
        raise NotImplementedError

    cdef int draw(self, double min_gain, bint is_exact, Candidate* test) except -1 nogil:
        """Draw a test from the open pool. False if that takes a `min_gain` that `is_exact`."""
        raise NotImplementedError
