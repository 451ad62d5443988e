"""A lower bound on the number of distinct strings, in one pass and without keeping any."""

from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memcpy


cdef inline uint64_t stir(uint64_t state, uint64_t word) noexcept nogil:
    state = (state ^ word) * <uint64_t> 0x9E3779B97F4A7C15ULL
    return state ^ (state >> 32)


def mark_hashes(const uint8_t[::1] text, const int32_t[::1] offsets, uint8_t[::1] bits):
    """Set a bit for each string that is not empty, and count those newly set. `bits` has 2^k bytes."""
    cdef Py_ssize_t row, at, end, count = 0
    cdef uint64_t state, word, mask = bits.shape[0] - 1
    with nogil:
        for row in range(offsets.shape[0] - 1):
            at, end = offsets[row], offsets[row + 1]
            if at == end:
                continue
            state = end - at
            while at + 8 <= end:
                memcpy(&word, &text[at], 8)
                state, at = stir(state, word), at + 8
            word = 0
            while at < end:
                word, at = word << 8 | text[at], at + 1
            state = stir(stir(state, word), 0)
            count += 1 - (bits[state >> 3 & mask] >> (state & 7) & 1)
            bits[state >> 3 & mask] |= 1 << (state & 7)
    return count
