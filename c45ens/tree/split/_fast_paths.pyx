"""The base classes that _fast_paths.pxd describes. As they stand, they decline every node."""


cdef class BaseBinaryAttributes(Component):
    cdef int score_all(
        self, const NodeStats* stats, const int* attributes, int n, AttributeScores scores
    ) except -1 nogil:
        return False


cdef class BaseScreen(Component):
    cdef int score_all(
        self, const NodeStats* stats, const int* attributes, int n, bint for_pool, AttributeScores scores
    ) except -1 nogil:
        return False

    cdef int certify(self, double min_gain) except -1 nogil:
        raise NotImplementedError

    cdef int make_all_exact(self) except -1 nogil:
        raise NotImplementedError

    cdef int draw(self, Pool pool, double min_gain, bint is_exact, Candidate* test) except -1 nogil:
        raise NotImplementedError
