from libc.stdint cimport uint16_t, uint32_t

cdef enum:
    NEW_VALUE_BIT = 31  # set in `order` where the value differs from the one before
    ROW_MASK = 0x7FFFFFFF


# An attribute is either binned or ordered.
cdef struct Ranked:
    bint usable, has_unknown
    int n_levels  # 0 if numeric
    double closest  # the least difference between two values
    const char* cells  # its column of X
    # Binned: one bin per value in ascending order, then one for unknown.
    int slot  # its place in a row of `bins`, or -1 if ordered
    int first_bin
    int n_values
    const double* values
    # Ordered: rows by ascending value, then those of unknown value.
    const uint32_t* order
    Py_ssize_t n_known


cdef class Ranks:
    cdef Py_ssize_t n_rows, row_stride
    cdef int n_attributes
    cdef Ranked* columns
    cdef bint has_unknown
    cdef int n_binned, n_nominal  # the slots hold nominal attributes, then numeric ones by number of values
    cdef int* binned  # slot -> attribute
    cdef int* first_bins  # slot -> first bin; one more entry ends the last slot
    cdef const uint16_t* bins  # rows x slots
    cdef object source, arrays

    cdef bin_columns(self, int jobs)
    cdef add_slot(self, int attribute, int count, values, double* ranked, uint16_t* bin_of)
    cdef order_columns(self, attributes, int jobs)


cdef inline double cell(const char* cells, Py_ssize_t row_stride, Py_ssize_t row) noexcept nogil:
    return (<const double*> (cells + row * row_stride))[0]
