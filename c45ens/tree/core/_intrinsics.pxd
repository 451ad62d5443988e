# The builtins of GCC and Clang that the core uses. Each is one instruction on most CPUs.

from libc.stdint cimport uint32_t, uint64_t

cdef extern from * nogil:
    # The number of ones.
    int popcount "__builtin_popcountll" (uint64_t bits)
    # The position of the lowest one, and the number of zeros above the highest. `bits` must not be 0.
    int lowest_bit "__builtin_ctzll" (uint64_t bits)
    int leading_zeros "__builtin_clz" (uint32_t bits)
    # A hint to load that cache line. The address need not be valid.
    void prefetch "__builtin_prefetch" (const void* address)
