# Partitioning a sorted list between two branches, a vector of entries at a time. This is stream compaction,
# or a compress-store. The entries are those of split/_lists.pxd, with NEW_VALUE as bit 0 and UNKNOWN as bit
# 1.

from libc.stdint cimport INT32_MAX, int32_t, uint64_t

from c45ens.tree.core._intrinsics cimport popcount
from c45ens.tree.simd._lanes cimport (
    WIDTH, Ints, first_bits, first_lanes, from_signs, ints, load, look_up, packing, permute, signs, store,
)


cdef enum:
    BATCH = 64  # entries that are read before any is written; split/__init__.py says why


cdef struct ListWriter:
    int32_t* next
    unsigned carry  # an entry passed over since the last one written began a new value


cdef inline void compress_store(
    ListWriter* writer, Ints entries, unsigned taken, unsigned fresh
) noexcept nogil:
    """Append the lanes that `taken` has a bit for. A whole vector is written.

    `entries` lack their NEW_VALUE flags, for which `fresh` has a bit per lane.

    The plain loop is:

        for lane in lanes:
            carry |= fresh[lane]
            if taken[lane]: append(entries[lane] | carry); carry = 0

    One addition does all the carrying. A run of lanes passed over is a run of ones in `passed`, and adding a
    flag anywhere in it carries into the next lane that is taken.
    """
    cdef unsigned passed = taken ^ first_bits(WIDTH)
    cdef unsigned carried = (fresh & passed) + passed + writer.carry
    store(writer.next, permute(entries | from_signs(carried | fresh), packing(taken)))
    writer.next += popcount(taken)
    writer.carry = carried >> WIDTH


cdef inline void compress_list(
    const int32_t* entries, Py_ssize_t n, const int32_t* to, int32_t* kept, int32_t* moved, bint both
) noexcept nogil:
    """Partition a list of n entries. Those that stay go to `kept`, and with `both` the others go to `moved`.

    `to` has each case's new entry, without flags, and with the sign bit set if the case does not stay. All
    three lists need a vector of room past their ends. `keep_both_sides` in split/_lists.pyx is the plain
    form.
    """
    cdef ListWriter here = ListWriter(kept, 0), there = ListWriter(moved, 0)
    cdef int32_t[8] last
    cdef int32_t[BATCH] batch
    cdef Py_ssize_t i, size, first = 0, whole = n - n % WIDTH
    cdef uint64_t leaving, fresh
    cdef unsigned real
    cdef Ints old, new
    store(last, load(entries + whole) & first_lanes(n - whole))  # what lies past the end is no index
    while first < n:
        size = min(n - first, <Py_ssize_t> BATCH)
        i = leaving = fresh = 0
        while i < size:
            old = load(entries + first + i)
            new = look_up(to, entries + first + i if first + i < whole else &last[0], 1)
            leaving |= <uint64_t> signs(new) << i
            fresh |= <uint64_t> signs(old << 31) << i
            store(batch + i, (new & ints(INT32_MAX)) | (old & ints(2)))
            i += WIDTH
        i = 0
        while i < size:
            real = first_bits(size - i)
            compress_store(&here, load(batch + i), ~(leaving >> i) & real, (fresh >> i) & real)
            if both:
                compress_store(&there, load(batch + i), (leaving >> i) & real, (fresh >> i) & real)
            i += WIDTH
        first += BATCH
