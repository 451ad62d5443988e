# Row `LANES * b + i` of a block is bit b of a mask's lane i, so that every loop runs along the lanes.

from libc.stdint cimport int32_t, uint16_t, uint32_t
from libc.string cimport memcpy

from c45ens.tree.core._intrinsics cimport lowest_bit, popcount
from c45ens.tree.predict._mask_plan cimport PLANES
from c45ens.tree.simd._lanes cimport WIDTH, Ints, first_bits, ints, packing, signs, store, where

cdef extern from *:
    ctypedef uint16_t* Written "uint16_t *__restrict"
    ctypedef const uint16_t* Read "const uint16_t *__restrict"

cdef enum:
    LANES = 64
    BLOCK = PLANES * LANES


cdef struct RowMask:
    uint16_t lanes[LANES]


cdef inline uint32_t filled_pairs(Read mask) noexcept nogil:
    """A bit for each two lanes, set if they hold any row."""
    cdef Ints pairs
    cdef uint32_t empty = 0
    cdef int i
    for i in range(LANES // 2 // WIDTH):
        memcpy(&pairs, mask + 2 * WIDTH * i, sizeof(Ints))
        empty |= signs(where(pairs == ints(0))) << WIDTH * i
    return ~empty


cdef inline bint is_empty(Read mask) noexcept nogil:
    return filled_pairs(mask) == 0


cdef inline Py_ssize_t row_of(Py_ssize_t bit) noexcept nogil:
    return LANES * (bit & (PLANES - 1)) + <size_t> bit // PLANES


cdef inline Py_ssize_t list_bits(int32_t* bits, Read mask) noexcept nogil:
    """The places of the ones, counted lane after lane. It may write a vector past them."""
    cdef uint32_t pair, some, filled = filled_pairs(mask)
    cdef Py_ssize_t i, j, n = 0
    cdef Ints first
    while filled:
        i = lowest_bit(filled)
        filled &= filled - 1
        pair, first = mask[2 * i] | <uint32_t> mask[2 * i + 1] << PLANES, ints(i) * ints(2 * PLANES)
        for j in range(2 * PLANES // WIDTH):
            some = pair >> WIDTH * j & first_bits(WIDTH)
            store(bits + n, (packing(some) | ints(WIDTH * j)) + first)
            n += popcount(some)
    return n
