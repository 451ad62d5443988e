from c45ens.tree._common cimport Case, ClassWeight
from c45ens.tree._workspace cimport Workspace


cdef class Tally(Workspace):
    cdef int n_classes
    cdef const double* costs  # per class, the cost of misclassifying one of its cases; NULL for 1
    cdef double* sums  # zero between uses
    # Set by `close`:
    cdef ClassWeight* present
    cdef int n_present
    cdef int label
    cdef double weight, error

    cdef int start(self, int n_classes, const double* costs) except -1 nogil
    cdef void add_cases(self, const Case* cases, Py_ssize_t n) noexcept nogil
    cdef void add_weights(self, const ClassWeight* weights, int n) noexcept nogil
    cdef void close(self) noexcept nogil
    cdef int heaviest(self, double tie) noexcept nogil
    cdef double worth(self, int k) noexcept nogil
