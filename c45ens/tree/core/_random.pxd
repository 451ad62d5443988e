# The SplitMix64 generator (Steele, Lea and Flood, 2014). Any position of a stream can be computed directly,
# so every node and every member has a stream of its own, and the order of the work never changes a draw.

from libc.stdint cimport int64_t, uint64_t

cdef extern from *:
    const uint64_t STEP "0x9E3779B97F4A7C15ULL"  # between states: 2^64 over the golden ratio


cdef inline uint64_t mix(uint64_t z) noexcept nogil:
    """The generator's output for the state z. Each bit of z affects every bit of the result."""
    z = (z ^ (z >> 30)) * <uint64_t> 0xBF58476D1CE4E5B9ULL
    z = (z ^ (z >> 27)) * <uint64_t> 0x94D049BB133111EBULL
    return z ^ (z >> 31)


cdef inline uint64_t scramble(uint64_t seed, uint64_t position) noexcept nogil:
    """The number at `position` of the stream that `seed` starts."""
    return mix(seed + STEP * (position + 1))


cdef inline double uniform(uint64_t seed, uint64_t position) noexcept nogil:
    """The top 53 bits of that number, as a double in [0, 1)."""
    return <int64_t> (scramble(seed, position) >> 11) * (1.0 / 9007199254740992.0)
