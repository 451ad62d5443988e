"""Hashes of strings and of rows, to tell how many are distinct without keeping any."""

import numpy as np

from libc.math cimport INFINITY, isnan
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memcpy

cdef enum:
    BLOCK_ROWS = 256


cdef inline uint64_t mix(uint64_t state, uint64_t word) noexcept nogil:
    """Add 8 bytes to a hash. The multiplier is 2^64 over the golden ratio, as in Fibonacci hashing."""
    state = (state ^ word) * <uint64_t> 0x9E3779B97F4A7C15ULL
    return state ^ (state >> 32)  # a product's high bits are the well-mixed ones


def mark_hashes(const uint8_t[::1] text, const int32_t[::1] offsets, uint8_t[::1] bits):
    """Set a bit for each string that is not empty, and return how many bits were newly set.

    Equal strings set the same bit, so the count of set bits is a lower bound on the count of distinct
    strings. It is linear counting without the correction for collisions.

    The strings are laid out as in Arrow: string i is text[offsets[i]:offsets[i + 1]]. The length of `bits`
    must be a power of two.
    """
    cdef Py_ssize_t row, at, end, count = 0
    cdef uint64_t state, word, byte, bit, mask = bits.shape[0] - 1
    with nogil:
        for row in range(offsets.shape[0] - 1):
            at, end = offsets[row], offsets[row + 1]
            if at == end:
                continue
            state = end - at
            while at + 8 <= end:
                memcpy(&word, &text[at], 8)
                state = mix(state, word)
                at += 8
            word = 0
            while at < end:
                word = word << 8 | text[at]
                at += 1
            state = mix(mix(state, word), 0)
            byte = (state >> 3) & mask
            bit = state & 7
            # Without a branch:
            #     if not bits[byte] & (1 << bit):
            #         count += 1
            count += 1 - (bits[byte] >> bit & 1)
            bits[byte] |= 1 << bit
    return count


def hash_rows(const double[:, :] X, const Py_ssize_t[::1] columns):
    """A 64-bit hash of each row's values in `columns`. All NaNs count as equal, and so do 0 and -0."""
    result = np.zeros(X.shape[0], dtype=np.uint64)
    cdef uint64_t[::1] hashes = result
    cdef Py_ssize_t row, column, start = 0
    cdef uint64_t word
    cdef double value
    with nogil:
        while start < X.shape[0]:  # a block at a time, which stays in the cache in either memory order
            for column in range(columns.shape[0]):
                for row in range(start, min(start + BLOCK_ROWS, X.shape[0])):
                    value = X[row, columns[column]]
                    value = INFINITY if isnan(value) else value + 0.0  # no value is infinite
                    memcpy(&word, &value, 8)
                    hashes[row] = mix(mix(hashes[row], word), 0)
            start += BLOCK_ROWS
    return result
