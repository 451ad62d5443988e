from c45ens.datasets._ranks cimport Column, Ranks
from c45ens.tree._common cimport Case, ClassWeight
from c45ens.tree._division cimport Division
from c45ens.tree._vectors cimport Kernels
from c45ens.tree._workspace cimport Workspace


cdef class Histogram(Workspace):
    cdef Ranks ranks
    cdef const Kernels* kernels
    cdef int most_slots
    cdef double values_per_case
    cdef int n_slots  # the first slots of `ranks` are counted at this node
    cdef Py_ssize_t stride
    cdef double* cells  # classes x stride
    cdef double* totals  # per bin
    cdef double empty  # a bin with no more weight than this holds no case
    cdef double counted_weight  # of the node at which the cells were last counted afresh

    cdef int start(self, Ranks ranks, int n_classes, const Kernels* kernels, double values_per_case) except -1
    cdef void narrow(self, int n_slots, Py_ssize_t n_cases) noexcept nogil
    cdef void count(
        self, const Case* cases, Py_ssize_t n, const ClassWeight* classes, int n_classes, double weight
    ) noexcept nogil
    cdef bint hand_down(self, Division division, int heir, double weight) noexcept nogil
    cdef void sum_bins(self, const ClassWeight* classes, int n_classes) noexcept nogil
    cdef void add_cases(self, const Case* cases, Py_ssize_t n, double sign) noexcept nogil


cdef inline bint is_counted(Histogram histogram, const Column* column) noexcept nogil:
    return 0 <= column.slot < histogram.n_slots
