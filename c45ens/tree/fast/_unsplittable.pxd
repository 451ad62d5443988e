from c45ens.tree.core._context cimport Part
from c45ens.tree.core._partitioner cimport Division


cdef class Prospects(Part):
    cdef double* held  # per level, the weight of the deferred cases; zero between uses
    cdef double* own  # the same for one branch's known cases
    cdef int* doubtful  # the branches for which no attribute has been found yet

    cdef int rule_out(self, Division division, Py_ssize_t* targets) except -1 nogil
    # Private:
    cdef int keep_doubtful(self, Division division, int attribute, int n_doubtful) except -1 nogil
