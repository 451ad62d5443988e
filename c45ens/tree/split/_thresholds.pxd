from c45ens.datasets._ranks cimport Ranked, Ranks
from c45ens.tree.core._workspace cimport Workspace


cdef class Thresholds(Workspace):
    cdef Ranks ranks
    cdef const double* weights  # per row; positive in the training set
    cdef char* seen  # per bin: a training row is known to lie there
    cdef Py_ssize_t* searched  # per slot: the rows looked at so far

    cdef int start(self, Ranks ranks, const double* weights) except -1
    cdef void learn(self, const double* totals, int n_slots) noexcept nogil
    cdef double between(self, int attribute, double lower, double upper) noexcept nogil
    cdef bint in_training(self, const Ranked* column, Py_ssize_t rank) noexcept nogil
