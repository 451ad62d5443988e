from c45ens.tree.core._context cimport Component
from c45ens.tree.core._partitioner cimport Partitioner


cdef class UnsplittableBranches(Component):
    cdef double* deferred_sums  # per level, the weight of the deferred cases; zero between uses
    cdef double* known_sums  # the same for one branch's known cases
    cdef int* unproven  # the branches for which no attribute has been found yet

    cdef int rule_out(self, Partitioner partitioner, Py_ssize_t* targets) except -1 nogil
    # Private:
    cdef int keep_unproven(self, Partitioner partitioner, int attribute, int n_unproven) except -1 nogil
