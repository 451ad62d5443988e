# Finding the k-th largest of some criterion values with no sorting, which is all that the pool's draw needs.

from libc.stdint cimport int32_t

from c45ens.tree.core._intrinsics cimport popcount
from c45ens.tree.simd._lanes cimport (
    SPARE, WIDTH, Floats, first_bits, floats, load_floats, packing, permute, signs, store, to_bits, where,
)


cdef extern from *:
    const double ROUNDING "1e-6"  # more than a gain ratio can move by being held as a float


cdef inline int keep_lanes(float* kept, Floats values, unsigned bits) noexcept nogil:
    """Write the lanes that `bits` picks to the start of `kept`, and return how many. A vector is written."""
    store(<int32_t*> kept, permute(to_bits(values), packing(bits)))
    return popcount(bits)


cdef inline float kth_largest(const float* values, int n, int k, float* scratch) noexcept nogil:
    """The k-th largest of n values, for k from 1 to n, by quickselect (Hoare, 1961).

    `values` is read in whole vectors and not changed. `scratch` must have room for 3 * (n + SPARE).
    """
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
        # higher = [v for v in values if v > pivot]; lower = [v for v in values if v < pivot]
        while i < n:
            some = load_floats(values + i)
            real = first_bits(n - i)
            n_higher += keep_lanes(higher + n_higher, some, signs(where(some > floats(pivot))) & real)
            n_lower += keep_lanes(lower + n_lower, some, signs(where(some < floats(pivot))) & real)
            i += WIDTH
        if k <= n_higher:
            values = higher
            n = n_higher
            higher, idle = idle, higher
        elif k > n - n_lower:
            values = lower
            k = k - (n - n_lower)
            n = n_lower
            lower, idle = idle, lower
        else:
            return pivot
