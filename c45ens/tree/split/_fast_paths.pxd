from c45ens.tree.core._context cimport Part
from c45ens.tree.split._histogram cimport Histogram
from c45ens.tree.split._lists cimport SortedLists
from c45ens.tree.split._node cimport Candidate, Site, Split
from c45ens.tree.split._pool cimport Pool


cdef class Tiny(Part):  # `enter` a subtree, then `find_test` for its nodes, depth first
    cdef SortedLists lists
    cdef Pool pool

    cdef int enter(self, const Site* site, int parent_slots) except -1 nogil
    cdef int find_test(self, const Site* site, bint at_random, Split* split) except -1 nogil


cdef struct Ratings:  # per attribute of the data, its best test at the node in hand
    double* gains
    double* split_infos
    Candidate* tests


cdef class Screen(Part):  # `rate_all` at a node, then `certify` or `draw`
    cdef Histogram histogram
    cdef SortedLists lists
    cdef Pool pool

    cdef int rate_all(
        self, const Site* site, const int* attributes, int n, bint for_pool, Ratings ratings
    ) except -1 nogil
    cdef int certify(self, double least_gain) except -1 nogil
    cdef int settle(self) except -1 nogil
    cdef int draw(self, double least_gain, bint is_exact, Candidate* test) except -1 nogil
