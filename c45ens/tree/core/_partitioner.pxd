from libc.stdint cimport int32_t

from c45ens.tree.core._common cimport Case, Node, branch_of
from c45ens.tree.core._context cimport Context, Component
from c45ens.tree.core._tally cimport Tally


cdef struct Branch:
    Py_ssize_t start  # in Partitioner.cases
    Py_ssize_t n  # 0 if no case with a known value comes this way
    double known  # K_b; summed only where some value is unknown


cdef struct Route:
    # After a two-way test: a case's place in each branch, or -1.
    # After any other: its branch and its place there, or -1 and its place among the unknown cases.
    int32_t to[2]


cdef class Partitioner(Component):  # `partition` copies the cases, and its results hold until the next
    cdef Case* cases
    cdef Branch* branches
    cdef Route* routes  # per case divided; sure to be filled only `with_routes`
    cdef Route* unknown  # after a two-way test, those of the cases that were split
    cdef int n_branches
    cdef bint two_way
    cdef Py_ssize_t n_unknown  # cases that were split into fractions
    cdef Py_ssize_t n_partitioned  # cases in all branches together
    # After a sparse test: the level of each branch but the last. Those new to the test have a branch too.
    cdef int32_t* levels
    cdef int32_t* level_branches  # the reverse, as a subset test's entry; stale for the other levels
    # After a test of many levels the unknown cases are `deferred`: deferred_cases once and whole, and made into
    # fractions only for the branches that need them. `cases` then has only each branch's known ones.
    cdef bint deferred
    cdef Case* deferred_cases
    cdef Tally deferred_classes
    cdef double known  # K

    cdef int start(self, Context context) except -1
    cdef int partition(
        self, const Case* cases, Py_ssize_t n, const Node* test, const int32_t* subsets, bint with_routes
    ) except -1 nogil
    cdef int list_levels(
        self, const Case* cases, Py_ssize_t n, const Node* test, const int32_t* subsets
    ) except -1 nogil
    cdef void tally_branch(self, int b, Tally tally) noexcept nogil
    # Private:
    cdef int defer_unknown(self, const Case* cases, Py_ssize_t n) except -1 nogil
    cdef int partition_multiway(
        self, const Case* cases, Py_ssize_t n, const Node* test, const int32_t* subsets,
        const char* values, Py_ssize_t stride,
    ) except -1 nogil


cdef inline Py_ssize_t child_of(
    Partitioner partitioner, const Node* test, const int32_t* subsets, int b
) noexcept nogil:
    """The node at the end of a branch that has cases."""
    if partitioner.n_branches == test.n_children:
        return test.first_child + b
    return test.first_child + branch_of(test, subsets, partitioner.levels[b])
