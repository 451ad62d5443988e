"""Single passes over codes and values, where NumPy would need several."""

import numpy as np

from cpython.buffer cimport (
    PyBUF_C_CONTIGUOUS, PyBUF_FORMAT, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer,
)
from libc.math cimport NAN, fabs
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint64_t
from libc.string cimport memcpy

cdef enum:
    SPARE_BITS = 29  # a double has 52 bits of fraction, and a float32 only 23

ctypedef fused code:
    int8_t
    int16_t
    int32_t
    int64_t


cdef void copy_typed(const code* codes, Py_ssize_t n, double* into) noexcept nogil:
    """Two simple loops, which the compiler vectorises. A column with no blanks needs only the first."""
    cdef Py_ssize_t row
    cdef code least = 0
    for row in range(n):
        into[row] = codes[row]
        least = min(least, codes[row])
    if least < 0:
        for row in range(n):
            into[row] = into[row] if into[row] >= 0 else NAN


def copy_codes(codes, into):
    """Copy contiguous signed `codes` into as many contiguous doubles, with NaN for -1.

    It uses the buffer protocol directly, as setting up memoryviews would cost more than a short column.
    """
    cdef Py_buffer source, target
    PyObject_GetBuffer(codes, &source, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT)
    try:
        PyObject_GetBuffer(into, &target, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT | PyBUF_WRITABLE)
        try:
            copy_buffer(&source, &target)
        finally:
            PyBuffer_Release(&target)
    finally:
        PyBuffer_Release(&source)


cdef int copy_buffer(const Py_buffer* codes, Py_buffer* into) except -1:
    cdef Py_ssize_t n = into.len // sizeof(double)
    if codes.format[0] not in b"bhilq" or into.format[0] != ord("d"):
        raise TypeError("codes are signed integers, and become doubles")
    if codes.len != n * codes.itemsize:
        raise ValueError("the columns differ in length")
    if codes.itemsize == 1:
        copy_typed(<const int8_t*> codes.buf, n, <double*> into.buf)
    elif codes.itemsize == 2:
        copy_typed(<const int16_t*> codes.buf, n, <double*> into.buf)
    elif codes.itemsize == 4:
        copy_typed(<const int32_t*> codes.buf, n, <double*> into.buf)
    else:
        copy_typed(<const int64_t*> codes.buf, n, <double*> into.buf)
    return 0


def mark_present(const code[:] codes, Py_ssize_t n):
    """A mask of which of range(n) occur among `codes`. None if any other number does, or none at all."""
    cdef Py_ssize_t row
    cdef unsigned char[::1] present = np.zeros(n, dtype=np.uint8)
    for row in range(codes.shape[0]):
        if not 0 <= codes[row] < n:
            return None
        present[codes[row]] = 1
    return present.base.view(bool) if codes.shape[0] else None


def has_infinity(const double[::1] values):
    """Whether any value is infinite. NaN is not."""
    cdef Py_ssize_t i
    cdef uint64_t bits, found = 0
    # In integers and without a branch, so that the compiler vectorises it:
    #     for value in values:
    #         if isinf(value):
    #             return True
    with nogil:
        for i in range(values.shape[0]):
            memcpy(&bits, &values[i], sizeof(bits))
            bits = (bits << 1 >> 1) ^ (<uint64_t> 0x7FF << 52)  # without the sign; 0 only for infinity
            found |= bits - 1  # the top bit is set only if 0 wraps around
    return found >> 63 != 0


def find_constants(const double[:, :] X):
    """The one known value of each column that has no other, by position. NaN if it has none."""
    cdef Py_ssize_t at, row, n = X.shape[0]
    cdef double value
    found = {}
    for at in range(X.shape[1]):
        row, value = 0, NAN
        while row < n and value != value:  # find the first known value
            value = X[row, at]
            row += 1
        while row < n and not (X[row, at] < value or X[row, at] > value):  # pass over it, and over NaN
            row += 1
        if row == n:
            found[at] = value
    return found


def lower_to_doubles(double[::1] values):
    """Replace each float32, held as a double, by the lowest double that rounds to it. 0 and NaN stay.

    That is the midpoint between it and the float32 below. A tie rounds to the float32 whose last bit is 0, so
    for one whose last bit is 1 it is the next double above the midpoint.
    """
    cdef Py_ssize_t i
    cdef int64_t bits, step
    cdef double moved
    # Adding 1 to a double's bits gives the next double away from zero. Without branches:
    #     step = -2 ** (SPARE_BITS - 1)  # half of a float32's last place, downwards
    #     if the float32's last bit is 1:
    #         step += 1
    #     bits += step if value > 0 else -step
    with nogil:
        for i in range(values.shape[0]):
            memcpy(&bits, &values[i], sizeof(bits))
            step = (<uint64_t> bits >> SPARE_BITS & 1) - (1 << SPARE_BITS - 1)
            bits += (step ^ bits >> 63) - (bits >> 63)  # bits >> 63 is -1 if negative, and else 0
            memcpy(&moved, &bits, sizeof(bits))
            values[i] = moved if fabs(values[i]) > 0 else values[i]
