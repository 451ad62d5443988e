"""Single passes over integer codes, where NumPy would need several."""

import numpy as np

from libc.math cimport NAN
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t

ctypedef fused code:
    int8_t
    int16_t
    int32_t
    int64_t


def copy_codes(const code[::1] codes, double[::1] into):
    """Copy codes, with NaN for -1."""
    cdef Py_ssize_t row
    cdef code least = 0
    if codes.shape[0] != into.shape[0]:
        raise ValueError("the columns differ in length")
    for row in range(codes.shape[0]):
        into[row] = codes[row]
        least = min(least, codes[row])
    if least < 0:
        for row in range(codes.shape[0]):
            into[row] = into[row] if into[row] >= 0 else NAN


def mark_present(const code[:] codes, Py_ssize_t n):
    """Which of range(n) occur. None if anything else does, or nothing."""
    cdef Py_ssize_t row
    cdef unsigned char[::1] present = np.zeros(n, dtype=np.uint8)
    for row in range(codes.shape[0]):
        if not 0 <= codes[row] < n:
            return None
        present[codes[row]] = 1
    return present.base.view(bool) if codes.shape[0] else None
