from libc.stdint cimport int32_t

from c45ens.tree.core._common cimport Case, Node
from c45ens.tree.core._context cimport Part


cdef struct Branch:
    Py_ssize_t start  # in Division.cases
    Py_ssize_t n  # 0 if no case with a known value comes this way
    double known  # K_b; summed only where some value is unknown


cdef struct Route:
    # After a two-way test: a case's place in each branch, or -1.
    # After any other: its branch and its place there, or -1 and its place among the unknown cases.
    int32_t to[2]


cdef class Division(Part):  # `divide` copies the cases, and its results hold until the next
    cdef Case* cases
    cdef Branch* branches
    cdef Route* routes  # per case divided; sure to be filled only `with_routes`
    cdef int32_t* unknown
    cdef int n_branches
    cdef bint two_way
    cdef Py_ssize_t n_unknown  # cases that were split into fractions
    cdef Py_ssize_t n_divided  # cases in all branches together

    cdef int divide(
        self, const Case* cases, Py_ssize_t n, const Node* test, const int32_t* subsets, bint with_routes
    ) except -1 nogil
    # Private:
    cdef int share_two_ways(
        self, const Case* cases, Py_ssize_t n, double threshold, const char* cells, Py_ssize_t stride
    ) except -1 nogil
    cdef int divide_many_ways(
        self, const Case* cases, Py_ssize_t n, const Node* test, const int32_t* subsets,
        const char* cells, Py_ssize_t stride,
    ) except -1 nogil
