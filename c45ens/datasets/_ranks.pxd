# The attributes of a data set in the forms that the trees read. Nothing here changes once it is built.

from libc.stdint cimport uint16_t, uint32_t

cdef enum:
    MAX_VALUES = 2048  # of a binned attribute; with more, its bins would fall out of the cache

# An entry of `Ranked.order` is a row, and a flag.
cdef enum:
    NEW_VALUE_BIT = 31  # set where the value differs from the one before, and at the first known value
    ROW_MASK = 0x7FFFFFFF


# One attribute. If it is usable, it is either binned or ordered, and only that form's fields are filled in.
cdef struct Ranked:
    bint usable  # whether a tree may test it
    bint has_unknown
    int n_levels  # 0 if numeric
    double closest  # the least difference between two of its values; infinite for binned levels
    const char* first_value  # the address of its first value in X

    # Binned: one bin per value in ascending order, or per level, and then one for unknown.
    int slot  # its column in `Ranks.bins`, or -1 if it is not binned
    int first_bin  # the bins of all attributes are numbered in one sequence
    int n_values  # its bins, without the one for unknown
    const double* values  # if numeric, the value of each of those bins

    # Ordered.
    const uint32_t* order  # the rows by ascending value, then those of unknown value
    Py_ssize_t n_known  # how many of them have a value


cdef class Ranks:
    cdef Py_ssize_t n_rows
    cdef Py_ssize_t row_stride  # the bytes from one row of X to the next
    cdef int n_attributes
    cdef Ranked* columns  # per attribute
    cdef bint has_unknown  # whether any usable attribute has

    # Each binned attribute has a slot: first the nominal ones, then the numeric, each by number of values.
    cdef int n_binned, n_nominal
    cdef int* binned  # per slot, its attribute
    cdef int* first_bins  # per slot, its first bin; one more entry ends the last slot
    cdef const uint16_t* bins  # rows x slots, row by row: the bin of each value

    cdef object source  # the arguments, which keep X alive and are all that a pickle holds
    cdef object arrays  # keeps alive the arrays that the pointers above point into

    # The steps of the constructor, for no other caller. They need at least one row.

    # Bins the usable attributes that have few values, on up to `jobs` threads.
    cdef bin_columns(self, int jobs)
    # Gives the next slot, and the next count + 1 bins, to an attribute. `values` are its `count` distinct
    # doubles as bytes, in the order of their numbers, or None if it is nominal. Writes each number's bin to
    # `bin_of`, and each of its bins' values to `bin_values`, which is indexed by bin.
    cdef add_slot(self, int attribute, int count, values, double* bin_values, uint16_t* bin_of)
    # Orders the listed `attributes`, on up to `jobs` threads.
    cdef order_columns(self, attributes, int jobs)


cdef inline double read_value(const char* first_value, Py_ssize_t row_stride, Py_ssize_t row) noexcept nogil:
    """The value of a row, given its column's address in X. NaN is unknown. The row is not checked."""
    return (<const double*> (first_value + row * row_stride))[0]
