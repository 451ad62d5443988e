"""From the values of attributes to their bins. `Binning` describes the arrays, and has checked them."""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t

cdef enum:
    BLOCK = 256  # rows; all their columns stay in the cache, whichever way the table lies in memory


cdef inline Py_ssize_t edges_below(const double* edges, Py_ssize_t n, double value) noexcept nogil:
    """How many of n ascending edges, one at least, lie below the value. It is a binary search."""
    cdef Py_ssize_t half, position = 0
    while n > 1:
        half = n >> 1
        # if edges[position + half - 1] < value: position += half
        position += half & -<Py_ssize_t> (edges[position + half - 1] < value)
        n -= half
    return position + (edges[position] < value)


def find_bins(binning, const double[:, :] X not None, rows):
    """Columns x rows: the bin of each value in `rows` of X, or in all its rows if that is None."""
    cdef const int32_t[::1] attributes = binning.attributes
    cdef const uint8_t[::1] is_nominal = binning.is_nominal.view(np.uint8), unknown = binning.unknown_bins
    cdef const int64_t[::1] starts = binning.starts
    cdef const double[::1] entries = binning.entries
    if X.shape[1] <= binning.attributes.max(initial=-1):
        raise ValueError("the table has too few columns")
    every_row = np.arange(X.shape[0])
    cdef const Py_ssize_t[::1] picked = every_row if rows is None else every_row[rows]
    result = np.empty((attributes.shape[0], picked.shape[0]), np.uint8)
    cdef uint8_t[:, ::1] bins = result
    cdef Py_ssize_t c, i, n, end, first = 0
    cdef const double* own
    cdef double value
    with nogil:
        while first < picked.shape[0]:
            end = min(first + BLOCK, picked.shape[0])
            for c in range(attributes.shape[0]):
                own = &entries[starts[c]]
                n = starts[c + 1] - starts[c]
                for i in range(first, end):
                    value = X[picked[i], attributes[c]]
                    if is_nominal[c]:
                        bins[c, i] = <uint8_t> own[<Py_ssize_t> value] if 0 <= value < n else unknown[c]
                    else:
                        bins[c, i] = edges_below(own, n, value) if value == value else unknown[c]
            first = end
    return result
