from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._context cimport Context, Component


cdef class Thresholds(Component):  # one per grower, since `between` fills `seen` as it goes
    cdef char* seen  # per bin: a training row is known to lie there
    cdef Py_ssize_t* searched  # per slot: the rows looked at so far
    cdef bint has_every_row  # of the data, in the training set

    cdef int start(self, Context context) except -1
    cdef void learn(self, const double* totals, int n_slots) noexcept nogil
    cdef double between(self, int attribute, double lower, double upper) noexcept nogil
    # Private:
    cdef bint in_training(self, const Ranked* column, Py_ssize_t rank) noexcept nogil
