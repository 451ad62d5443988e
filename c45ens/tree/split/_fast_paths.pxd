from c45ens.tree.core._context cimport Component
from c45ens.tree.split._histogram cimport Histogram
from c45ens.tree.split._lists cimport SortedLists
from c45ens.tree.split._node cimport Candidate, NodeStats, Split
from c45ens.tree.split._pool cimport Pool


cdef class BaseBitsetSubtree(Component):  # `enter` a subtree, then `find_test` for its nodes, depth first
    cdef SortedLists lists
    cdef Pool pool

    cdef int enter(self, const NodeStats* stats, int parent_slots) except -1 nogil
    cdef int find_test(self, const NodeStats* stats, bint at_random, Split* split) except -1 nogil


cdef struct AttributeScores:  # per attribute of the data, its best test at the node in hand
    double* gains
    double* split_infos
    Candidate* tests


cdef class BaseScreen(Component):  # `score_all` at a node, then `certify` or `draw`
    cdef Histogram histogram
    cdef SortedLists lists
    cdef Pool pool

    cdef int score_all(
        self, const NodeStats* stats, const int* attributes, int n, bint for_pool, AttributeScores scores
    ) except -1 nogil
    cdef int certify(self, double min_gain) except -1 nogil
    cdef int make_all_exact(self) except -1 nogil
    cdef int draw(self, double min_gain, bint is_exact, Candidate* test) except -1 nogil
