"""A lower bound on the number of distinct strings, in one pass and without keeping any.

Each string sets one bit of a table, chosen by its hash. Equal strings set the same bit, so the count of set
bits cannot exceed the count of distinct strings. It is linear counting without the correction for collisions.
"""

from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memcpy


cdef inline uint64_t mix(uint64_t state, uint64_t word) noexcept nogil:
    """Add 8 bytes to a hash. The multiplier is 2^64 over the golden ratio, as in Fibonacci hashing."""
    state = (state ^ word) * <uint64_t> 0x9E3779B97F4A7C15ULL
    return state ^ (state >> 32)  # a product's high bits are the well-mixed ones


def mark_hashes(const uint8_t[::1] text, const int32_t[::1] offsets, uint8_t[::1] bits):
    """Set a bit for each string that is not empty, and return how many bits were newly set.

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
