# A mask: one bit for each row of a block, in LANES words of 16 bits.
#
# Row `LANES * b + i` is bit b of lane i. Neighbouring rows thus lie in neighbouring lanes, so a loop over the
# lanes reads rows in order, and the compiler can turn it into vector code.
#
# Listing a mask's rows is quicker lane by lane. That gives each row a second number, its *bit index*:
# `LANE_BITS * i + b`. `row_of` converts it.

from libc.stdint cimport int32_t, uint16_t, uint32_t
from libc.string cimport memcpy

from c45ens.tree.core._intrinsics cimport lowest_bit, popcount
from c45ens.tree.predict._mask_plan cimport PLANES
from c45ens.tree.simd._lanes cimport WIDTH, Ints, first_bits, ints, packing, signs, store, where

# Arrays of 16-bit words. `restrict` promises the compiler that one that is written overlaps no other.
cdef extern from *:
    ctypedef uint16_t* Words "uint16_t *__restrict"
    ctypedef const uint16_t* ConstWords "const uint16_t *__restrict"

cdef enum:
    LANES = 64
    LANE_BITS = PLANES  # so that one lane of all the planes is a square of bits, which is easy to transpose
    BLOCK = LANE_BITS * LANES  # rows


cdef struct RowMask:
    uint16_t lanes[LANES]


cdef inline uint32_t filled_pairs(ConstWords mask) noexcept nogil:
    """A word whose bit p is set if lane 2p or lane 2p + 1 of the mask holds any row."""
    cdef Ints pairs  # each of its 32-bit items is two lanes
    cdef uint32_t empty = 0
    cdef int i
    for i in range(LANES // 2 // WIDTH):
        memcpy(&pairs, mask + 2 * WIDTH * i, sizeof(Ints))
        empty |= signs(where(pairs == ints(0))) << WIDTH * i
    return ~empty


cdef inline bint is_empty(ConstWords mask) noexcept nogil:
    """Whether the mask holds no row."""
    return filled_pairs(mask) == 0


cdef inline Py_ssize_t row_of(Py_ssize_t bit) noexcept nogil:
    """The row of the block that has this bit index: LANES * (bit % LANE_BITS) + bit // LANE_BITS."""
    return LANES * (bit & (LANE_BITS - 1)) + <size_t> bit // LANE_BITS


cdef inline Py_ssize_t list_bits(int32_t* bits, ConstWords mask) noexcept nogil:
    """Write the bit indices of a mask's rows to `bits`, ascending, and return how many there are.

    `bits` needs room for SPARE more, and other bit indices may be left there. The plain loop is:

        for bit in range(BLOCK):
            if mask[bit // LANE_BITS] >> (bit % LANE_BITS) & 1:
                bits[n] = bit
                n += 1

    This one skips the empty pairs of lanes, and takes the others WIDTH bits at a time.
    """
    cdef uint32_t pair, chunk, filled = filled_pairs(mask)
    cdef Py_ssize_t p, j, n = 0
    cdef Ints first
    while filled:
        p = lowest_bit(filled)
        filled &= filled - 1  # clears that bit
        pair = mask[2 * p] | <uint32_t> mask[2 * p + 1] << LANE_BITS
        first = ints(p) * ints(2 * LANE_BITS)
        for j in range(2 * LANE_BITS // WIDTH):
            chunk = pair >> WIDTH * j & first_bits(WIDTH)
            store(bits + n, (packing(chunk) | ints(WIDTH * j)) + first)
            n += popcount(chunk)
    return n
