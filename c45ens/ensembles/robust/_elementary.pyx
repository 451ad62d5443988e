"""exp, log and softmax with the same bits on every CPU. NumPy's and the C library's differ in the last ones.

In boosting, a last bit can change a draw, and so every later tree.
"""

import numpy as np

from libc.stdint cimport int64_t

from c45ens.tree.core._common cimport Bits
from c45ens.tree.split._entropy cimport Reduced, logarithm, reduce

cdef double LN2 = 0.6931471805599453


cdef inline double exponential(double x) noexcept nogil:
    """exp(x) = 2^k exp(r), with r within ln 2 / 2 of 0, where eleven terms of its series are enough."""
    x = min(max(x, -700), 700)
    cdef int64_t k = <int64_t> (x / LN2 + 1023.5)  # with the bias of a double's exponent
    cdef double r = x - (k - 1023) * LN2, series = 1
    cdef int term
    for term in range(11, 0, -1):
        series = 1 + series * (r * (1.0 / term))
    cdef Bits power
    power.as_signed = k << 52
    return series * power.as_double


def exp(values):
    """e to the power of each value, which is first clipped to 700 either way."""
    result = np.array(values, np.float64, order="C")
    cdef double[::1] items = result.reshape(-1)
    cdef Py_ssize_t i
    with nogil:
        for i in range(items.shape[0]):
            items[i] = exponential(items[i])
    return result


def log(values):
    """The natural logarithm of each value. They must be positive."""
    result = np.array(values, np.float64, order="C")
    cdef double[::1] items = result.reshape(-1)
    cdef Py_ssize_t i
    cdef Reduced reduced
    with nogil:
        for i in range(items.shape[0]):
            reduced = reduce(items[i])
            items[i] = LN2 * logarithm(reduced.exponent, reduced.s)
    return result


def softmax(scores):
    """Rows x classes: probabilities from their logarithms, each row of which may be off by a constant."""
    result = np.array(scores, np.float64, order="C")
    cdef double[:, ::1] rows = result
    cdef Py_ssize_t i, k, n_classes = rows.shape[1]
    cdef double highest, total
    with nogil:
        for i in range(rows.shape[0]):
            highest = rows[i, 0]
            for k in range(n_classes):
                highest = max(highest, rows[i, k])
            for k in range(n_classes):
                rows[i, k] = exponential(rows[i, k] - highest)
            total = 0
            for k in range(n_classes):
                total += rows[i, k]
            for k in range(n_classes):
                rows[i, k] /= total
    return result
