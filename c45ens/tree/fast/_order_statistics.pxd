# Finding the pool's drawn test among many, given bounds on their criteria, with no sorting.

from libc.stdint cimport int32_t

from c45ens.tree.core._intrinsics cimport popcount
from c45ens.tree.simd._lanes cimport (
    SPARE, WIDTH, Floats, first_bits, floats, load_floats, packing, permute, signs, store, to_bits, where,
)


cdef inline int keep_lanes(float* kept, Floats values, unsigned bits) noexcept nogil:
    store(<int32_t*> kept, permute(to_bits(values), packing(bits)))
    return popcount(bits)


cdef inline float kth_largest(const float* values, int n, int k, float* scratch) noexcept nogil:
    """By Hoare's selection, for k from 1 to n. `scratch` has room for 3 * (n + SPARE)."""
    cdef float* higher = scratch
    cdef float* lower = scratch + n + SPARE
    cdef float* idle = lower + n + SPARE
    cdef int i, n_higher, n_lower
    cdef unsigned real
    cdef float pivot
    cdef Floats some
    while True:
        pivot = values[n >> 1]
        i = n_higher = n_lower = 0
        while i < n:
            some = load_floats(values + i)
            real = first_bits(n - i)
            n_higher += keep_lanes(higher + n_higher, some, signs(where(some > floats(pivot))) & real)
            n_lower += keep_lanes(lower + n_lower, some, signs(where(some < floats(pivot))) & real)
            i += WIDTH
        if k <= n_higher:
            values, n = higher, n_higher
            higher, idle = idle, higher
        elif k > n - n_lower:
            values, k, n = lower, k - (n - n_lower), n_lower
            lower, idle = idle, lower
        else:
            return pivot
