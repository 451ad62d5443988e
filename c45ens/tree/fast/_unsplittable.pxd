# Finding the branches that can have no test, before the deferred cases are copied into them as fractions.
#
# After a test of thousands of levels, every branch gets a sliver of every unknown case. Most of those
# branches turn out to be leaves, and making their fractions would take levels times cases of memory.
#
# A test by levels needs two levels of weight m. In a branch, a level weighs its known cases plus the branch's
# share of the deferred ones, and those are summed once for all the branches.

from c45ens.tree.core._context cimport Component
from c45ens.tree.core._partitioner cimport Partitioner


cdef class UnsplittableBranches(Component):
    cdef double* deferred_sums  # per level, the weight of the deferred cases; all zero between uses
    cdef double* known_sums  # the same for one branch's known cases
    cdef int* leaves  # the branches in which none of the attributes tried so far can give a test

    # Set `targets[b]` to -1 for each branch of the last partition that surely gets no test. That partition
    # must have deferred cases. Nothing is ruled out if a cut or a subset test is possible, or if the path is
    # off.
    cdef int rule_out(self, Partitioner partitioner, Py_ssize_t* targets) except -1 nogil

    # Private:
    # Keep those `leaves` in which this attribute surely has no two levels of weight m. Return how many.
    cdef int keep_leaves(self, Partitioner partitioner, int attribute, int n_leaves) except -1 nogil
