# SplitMix64. A stream costs nothing to start, so every node and member has its own.

from libc.stdint cimport int64_t, uint64_t

cdef extern from *:
    const uint64_t STEP "0x9E3779B97F4A7C15ULL"


cdef inline uint64_t mix(uint64_t z) noexcept nogil:
    z = (z ^ (z >> 30)) * <uint64_t> 0xBF58476D1CE4E5B9ULL
    z = (z ^ (z >> 27)) * <uint64_t> 0x94D049BB133111EBULL
    return z ^ (z >> 31)


cdef inline uint64_t scramble(uint64_t seed, uint64_t position) noexcept nogil:
    """The number at `position` of a stream."""
    return mix(seed + STEP * (position + 1))


cdef inline double uniform(uint64_t seed, uint64_t position) noexcept nogil:
    """The same, in [0, 1)."""
    return <int64_t> (scramble(seed, position) >> 11) * (1.0 / 9007199254740992.0)
