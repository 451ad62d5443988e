# Sending a node's cases down the branches of its test.
#
# As in C4.5, a case of unknown value goes down every branch that has known cases. In branch b its weight is
# multiplied by K_b / K, and it is called a *fraction*.

from libc.stdint cimport int32_t

from c45ens.tree.core._common cimport Case, Node, branch_of
from c45ens.tree.core._context cimport Component, Context
from c45ens.tree.core._tally cimport Tally


cdef struct Branch:
    Py_ssize_t start  # of its cases, in `Partitioner.cases`
    Py_ssize_t n  # its cases and fractions; 0 if no case with a known value comes this way
    double known  # K_b; it may be left 0 if the attribute has no unknown value


cdef struct Route:  # where one case went, so that its entries in the sorted lists can follow
    # After a two-way test: its position in each branch, or -1 if it is not in that branch.
    # After any other: its branch and its position there, or -1 and its position among the unknown cases.
    int32_t to[2]


cdef class Partitioner(Component):
    # These are the results of the last `partition`, and hold until the next.
    cdef Case* cases  # copies, branch by branch; each branch keeps the order of the input
    cdef Branch* branches
    cdef Route* routes  # per case of the input, if they were asked for
    cdef Route* unknown  # after a two-way test, the routes of the cases that were split
    cdef int n_branches
    cdef bint two_way  # the test is numeric, or on a nominal attribute of two levels
    cdef Py_ssize_t n_unknown  # cases that were split into fractions
    cdef Py_ssize_t n_partitioned  # cases and fractions in all branches together

    # After a sparse test. Levels that the cases have and the test lacks get a branch too.
    cdef int32_t* levels  # the level of each branch but the last
    cdef int32_t* level_branches  # the reverse, as a subset test's entry; stale for the other levels

    # After a test on more than FEW_LEVELS levels, the cases of unknown value are *deferred*: they are kept
    # once, with their whole weight, and `put_branch` makes the fractions only for the branches that need
    # them. `cases` then has only the known cases, although `Branch.n` counts both.
    cdef bint deferred
    cdef Case* deferred_cases
    cdef Tally deferred_classes
    cdef double known  # K

    cdef int start(self, Context context) except -1
    # Send n cases down `test`, whose tree has these `subsets`. `cases` must not be this object's own.
    cdef int partition(
        self, const Case* cases, Py_ssize_t n, const Node* test, const int32_t* subsets, bint with_routes
    ) except -1 nogil
    # Fill `levels` and `level_branches` with the levels of the test's attribute that n cases have, and those
    # that `test` lists. It must be sparse, or have no children yet. Return how many levels there are.
    cdef int list_levels(
        self, const Case* cases, Py_ssize_t n, const Node* test, const int32_t* subsets
    ) except -1 nogil
    # Add the class weights of branch b, fractions included, to `tally`. The branch must have cases.
    cdef void tally_branch(self, int b, Tally tally) noexcept nogil

    # Private:
    # `partition` for a test that is not two-way. `values` and `stride` locate its attribute's column.
    cdef int partition_multiway(
        self, const Case* cases, Py_ssize_t n, const Node* test, const int32_t* subsets,
        const char* values, Py_ssize_t stride,
    ) except -1 nogil
    # Finish `partition_multiway`, once the routes are known, by deferring the unknown cases.
    cdef int defer_unknown(self, const Case* cases, Py_ssize_t n) except -1 nogil


cdef inline Py_ssize_t child_of(
    Partitioner partitioner, const Node* test, const int32_t* subsets, int b
) noexcept nogil:
    """The node that branch b of the last partition leads to. That was by `test`, and b must have cases."""
    if partitioner.n_branches == test.n_children:
        return test.first_child + b
    # The cases brought levels that a sparse test lacks, so the two number their branches differently.
    return test.first_child + branch_of(test, subsets, partitioner.levels[b])
