from libc.stdint cimport int32_t

from c45ens.tree.core._common cimport Node
from c45ens.tree.core._tree cimport Arrays
from c45ens.tree.core._workspace cimport Workspace


cdef struct Rows:
    const char* first
    Py_ssize_t row_stride, column_stride


cdef struct Part:  # of a row
    double weight
    int32_t row
    int32_t place  # among the rows that were sent


cdef struct Visit:  # a node, and where in `parts` those that reach it are
    Py_ssize_t node
    Py_ssize_t start, n
    Py_ssize_t shared, n_shared  # its parent's unknown ones, per unit of a branch's weight
    Py_ssize_t free


cdef class Fractions(Workspace):
    cdef Part* parts
    cdef Visit* visits
    cdef Py_ssize_t n_visits
    cdef int32_t* ends
    cdef double* sums

    cdef const double* spread(
        self, const Arrays* tree, int n_classes, Rows rows, const int32_t* sent, Py_ssize_t n
    ) except NULL nogil
    cdef void divide_in_two(self, const Arrays* tree, Rows rows, Visit at) noexcept nogil
    cdef int divide(self, const Arrays* tree, Rows rows, Visit at) except -1 nogil
