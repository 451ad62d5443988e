from libc.stdint cimport int32_t

from c45ens.datasets._ranks cimport ROW_MASK, Column, Ranks, cell
from c45ens.tree._workspace cimport Workspace


cdef class Thresholds(Workspace):
    cdef Ranks ranks
    cdef const double* weights  # per row; positive in the training set
    cdef char* seen  # per bin: a training row is known to lie there
    cdef Py_ssize_t* searched  # per slot: the rows looked at so far

    cdef int start(self, Ranks ranks, const double* weights) except -1
    cdef double between(self, int attribute, int32_t low, int32_t high) noexcept nogil
    cdef bint in_training(self, const Column* column, int32_t code) noexcept nogil


cdef inline double value_of(const Column* column, Py_ssize_t row_stride, int32_t code) noexcept nogil:
    if column.slot >= 0:
        return column.values[code]
    return cell(column.cells, row_stride, column.order[code] & ROW_MASK)
