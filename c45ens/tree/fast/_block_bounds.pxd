# Under release8 only an attribute's highest gain counts, so most blocks of a long list need no scoring.
#
# Let φ_k(x) = xlogx(x) + xlogx(total of class k - x), and ψ the same for all classes together. Then
# W·gain = I + Σφ_k - ψ. In a block whose class weights d_k sum to D, each φ_k is convex and so under its
# chord. ψ is under its own chord too, but by at most D² / (8 ln 2) · (1 / (L + 0.33·D) + 1 / (R + 0.33·D)),
# where L and R are the weights before and after the block. So no cut in the block gains more than that gap,
# plus W·gain at its start, plus Σ max(0, Δφ_k - d_k·Δψ / D). This takes logarithms only at the blocks' ends.

from libc.stdint cimport int32_t

from c45ens.tree.core._intrinsics cimport popcount
from c45ens.tree.fast._approximate cimport Scaling, both_sides
from c45ens.tree.fast._prefix_sums cimport (
    FEW_CLASSES, MAX_LISTED_CLASSES, GatheredUnits, Units, gather_units, of_class, value_starts,
)
from c45ens.tree.simd._lanes cimport (
    WIDTH, Floats, Ints, counting, first_bits, floats, greater, greatest, ints, load, load_floats,
    multiply_add, running_sums, select, store, store_floats, to_floats, where,
)
from c45ens.tree.split._lists cimport NEW_VALUE, Entry, case_of


cdef struct Blocks:  # each array has an item per block, and one for the list's end
    int32_t* before  # rows of the weight before the block, as in `PrefixSums`
    float* terms  # rows of φ_k, and then ψ
    Py_ssize_t stride
    int32_t* firsts  # its first entry
    int32_t* is_cut  # a mask: that entry begins a value
    float* bounds
    int n


cdef inline int block_size(int n_entries) noexcept nogil:
    """The entries in a block. Longer ones cost less, and a long list can afford their looser bounds."""
    if n_entries >= 16384:
        return 64
    if n_entries >= 2048:
        return 32
    return 16 if n_entries >= 384 else 8


cdef inline int count_values(const Entry* entries, int n) noexcept nogil:
    """How many of a list's first n entries begin a value."""
    cdef int i = 0, count = 0
    while i + WIDTH <= n:
        count += popcount(value_starts(entries + i))
        i += WIDTH
    return count + popcount(value_starts(entries + i) & first_bits(n - i))


cdef inline void sum_blocks(
    Blocks* blocks, Units units, const Entry* entries, int n_entries, int n_classes
) noexcept nogil:
    """Cut a list into blocks, and fill `before`, `firsts`, `is_cut` and `n`. The plain loop is:

        for j, block in enumerate(blocks):
            before[k][j + 1] = before[k][j] + the block's units of class k

    Each lane sums a block of its own, so the sums need no shuffling. The last block takes the entries left
    over.
    """
    cdef Ints[MAX_LISTED_CLASSES] sums
    cdef Blocks to = blocks[0]
    cdef GatheredUnits gathered
    cdef Ints all_classes
    cdef int32_t* row
    cdef int i, k, case, size, first = 0, n = 0
    for k in range(n_classes + 1):
        to.before[k * to.stride] = 0
    while n_entries - first > WIDTH:
        size = min(block_size(n_entries), (n_entries - first - 1) // WIDTH)
        for k in range(n_classes):
            sums[k] = ints(0)
        for i in range(first, first + size):
            gathered = gather_units(units, entries + i, size, n_classes)
            for k in range(n_classes):
                sums[k] = sums[k] + of_class(gathered, k)
        all_classes = ints(0)
        for k in range(n_classes):
            row = to.before + k * to.stride + n
            sums[k] = running_sums(sums[k]) + ints(row[0])
            store(row + 1, sums[k])
            all_classes = all_classes + sums[k]
        store(to.before + n_classes * to.stride + n + 1, all_classes)
        for i in range(WIDTH):
            to.firsts[n + i] = first + i * size
            to.is_cut[n + i] = -(entries[first + i * size] & NEW_VALUE)
        first += WIDTH * size
        n += WIDTH
    to.firsts[n] = first
    to.firsts[n + 1] = n_entries
    to.is_cut[n] = 0
    blocks.n = n + 1
    for k in range(n_classes + 1):
        to.before[k * to.stride + n + 1] = to.before[k * to.stride + n]
    for i in range(first, n_entries):
        case = case_of(entries[i])
        k = units.classes[case] if n_classes > FEW_CLASSES else units.weights[case] & 3
        to.before[k * to.stride + n + 1] += <unsigned> units.weights[case] >> 2
        to.before[n_classes * to.stride + n + 1] += <unsigned> units.weights[case] >> 2


cdef inline float bound_blocks(
    Blocks blocks, int first, int end, Scaling scaling, int n_classes
) noexcept nogil:
    """Bound the gain in each block from `first` to `end`, in `bounds`, as the header derives.

    Returns the highest gain of a cut that starts one of those blocks, which the best cut is sure to reach.
    """
    cdef const int32_t* before
    cdef float* terms
    cdef Floats weight, slope, change, gain, rise, left, right, top = floats(-1)
    cdef int j, k
    for k in range(n_classes + 1):
        before = blocks.before + k * blocks.stride
        terms = blocks.terms + k * blocks.stride
        j = 0
        while j <= blocks.n:
            store_floats(terms + j, both_sides(load(before + j), before[blocks.n]))
            j += WIDTH
    j = first
    while j < end:
        before = blocks.before + n_classes * blocks.stride
        terms = blocks.terms + n_classes * blocks.stride
        weight = greater(to_floats(load(before + j + 1) - load(before + j)), floats(1))
        left = multiply_add(weight, floats(0.33), to_floats(load(before + j)))
        right = multiply_add(weight, floats(0.33), to_floats(ints(before[blocks.n]) - load(before + j + 1)))
        rise = weight * weight * floats(0.1804) * ((left + right) / (left * right))  # just over 1 / (8 ln 2)
        slope = (load_floats(terms + j + 1) - load_floats(terms + j)) / weight
        gain = -load_floats(terms + j)
        for k in range(n_classes):
            before = blocks.before + k * blocks.stride
            terms = blocks.terms + k * blocks.stride
            weight = to_floats(load(before + j + 1) - load(before + j))
            gain = gain + load_floats(terms + j)
            change = load_floats(terms + j + 1) - load_floats(terms + j)
            rise = rise + greater(change - weight * slope, floats(0))
        gain = multiply_add(gain, floats(scaling.per_unit), floats(scaling.gain))
        store_floats(blocks.bounds + j, multiply_add(rise, floats(scaling.per_unit), gain))
        top = greater(top, select(load(blocks.is_cut + j) & where(counting(j) < ints(end)), gain, floats(-1)))
        j += WIDTH
    return greatest(top)
