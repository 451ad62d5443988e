# Rows with unknown values go down a tree as masks too, and down every branch where they have no value.
# A row's fraction changes only at such a test and counts only at a leaf, so only there are rows listed.
# Each row meets its leaves in the walk's order, with the walk's arithmetic, so its sums have the same bits.

from libc.stdint cimport int32_t

from c45ens.tree.core._common cimport ClassWeight
from c45ens.tree.core._intrinsics cimport prefetch
from c45ens.tree.core._workspace cimport Workspace, reserve, tick
from c45ens.tree.predict._mask_plan cimport NARROW, LaidNode, LaidTree, MaskPlan
from c45ens.tree.predict._masks cimport BLOCK, LANES, Read, RowMask, Written, is_empty, list_bits
from c45ens.tree.simd._lanes cimport SPARE

cdef enum:
    READ_AHEAD = 16  # visits, or shares


cdef struct Level:  # the rows at a test on the way to the node in hand
    RowMask known, unknown
    Py_ssize_t first, end  # of the unknown, in `bits` and `scales`


cdef struct Fractions:
    double* sums  # bits x width
    Level* levels
    int32_t* bits
    double* scales  # fractions per unit of a branch's weight
    double of_bit[BLOCK]  # the part of each row that reaches the node in hand


cdef struct RowFractions:  # of some rows, at a node
    const int32_t* bits
    Py_ssize_t n
    const double* values  # their scales if its parent has just split them, or else `of_bit`
    double weight


cdef inline double fraction(RowFractions parts, Py_ssize_t i, bint just_split) noexcept nogil:
    return parts.values[i] * parts.weight if just_split else parts.values[parts.bits[i]]


cdef inline void enter_branch(
    Written mask, Read known, Read unknown, Read onward, Read past, short shared
) noexcept nogil:
    cdef int i
    for i in range(LANES):
        mask[i] = known[i] & onward[i] & ~past[i] | unknown[i] & shared


cdef inline void enter_test(Written known, Written unknown, Read reaching, Read lacking) noexcept nogil:
    cdef int i
    for i in range(LANES):
        known[i], unknown[i] = reaching[i] & ~lacking[i], reaching[i] & lacking[i]


cdef inline void add_narrow(
    double* sums, RowFractions parts, const ClassWeight* classes, bint just_split, int width
) noexcept nogil:
    cdef double[NARROW] shares, added
    cdef Py_ssize_t i, c, bit
    for c in range(width):
        shares[c] = classes[c].weight
    for i in range(parts.n):
        bit = parts.bits[i]
        for c in range(width):
            added[c] = sums[bit * width + c] + fraction(parts, i, just_split) * shares[c]
        for c in range(width):
            sums[bit * width + c] = added[c]


cdef inline void add_leaf(
    double* sums, RowFractions parts, const ClassWeight* classes, int n_classes, bint just_split,
    Py_ssize_t width
) noexcept nogil:
    cdef Py_ssize_t i, k
    if width == 2:
        add_narrow(sums, parts, classes, just_split, 2)
    elif width == NARROW:
        add_narrow(sums, parts, classes, just_split, NARROW)
    else:
        for k in range(n_classes):
            for i in range(parts.n):
                sums[parts.bits[i] * width + classes[k].label] += (
                    fraction(parts, i, just_split) * classes[k].weight
                )


cdef inline void scale_fractions(
    double* scales, const double* of_bit, const int32_t* bits, Py_ssize_t n, double weight
) noexcept nogil:
    """Four at a time, for one vector division. Past the end, `bits` may hold any place in the block."""
    cdef double[4] some
    cdef Py_ssize_t i, j
    for i in range((n + 3) >> 2):
        for j in range(4):
            some[j] = of_bit[bits[4 * i + j]]
        for j in range(4):
            scales[4 * i + j] = some[j] / weight


cdef inline int spread(
    Workspace owner, Fractions* f, MaskPlan layout, const LaidTree* member, const RowMask* masks,
    const RowMask* sent,
    int width,
) except -1 nogil:
    """Add a tree's distributions to the sums of the rows `sent`."""
    cdef Py_ssize_t i, n, top, v = member.first_visit, end = layout.visits[v].end
    cdef const LaidNode* visit
    cdef Level* above
    cdef Level* level
    cdef RowMask reaching
    cdef RowFractions split, others
    cdef const ClassWeight* classes
    reserve(owner, &f.sums, <size_t> BLOCK * width * sizeof(double))
    reserve(owner, &f.levels, (member.depth + 2) * sizeof(Level))
    f.levels[0].known = sent[0]
    for i in range(BLOCK):
        f.of_bit[i] = 1
    while v < end:
        visit = &layout.visits[v]
        above, classes = &f.levels[visit.depth], layout.distributions + visit.first_class
        prefetch(visit + READ_AHEAD)
        prefetch(classes + READ_AHEAD)
        top = above.end
        reserve(owner, &f.bits, (top + BLOCK + SPARE) * sizeof(int32_t))
        reserve(owner, &f.scales, (top + BLOCK + SPARE) * sizeof(double))
        n = (top - above.first) * (visit.weight > 0)
        split = RowFractions(f.bits + above.first, n, f.scales + above.first, visit.weight)
        enter_branch(
            reaching.lanes, above.known.lanes, above.unknown.lanes, masks[visit.onward].lanes,
            masks[visit.past].lanes, -((n > 0) & (visit.n_classes == 0)),
        )
        if visit.n_classes:  # the rows just split are listed already, so `reaching` has only the others
            add_leaf(f.sums, split, classes, visit.n_classes, True, width)
            n = list_bits(f.bits + top, reaching.lanes)
            others = RowFractions(f.bits + top, n, &f.of_bit[0], 1)
            add_leaf(f.sums, others, classes, visit.n_classes, False, width)
        elif is_empty(reaching.lanes):
            v = visit.end
            continue
        else:
            for i in range(split.n):
                f.of_bit[split.bits[i]] = fraction(split, i, True)
            level = above + 1
            enter_test(level.known.lanes, level.unknown.lanes, reaching.lanes, masks[visit.unknown].lanes)
            n = list_bits(f.bits + top, level.unknown.lanes)
            level.first, level.end = top, top + n
            scale_fractions(f.scales + top, f.of_bit, f.bits + top, n, visit.weight)
        v += 1
        tick(owner, 64 + (split.n + n) * (4 + visit.n_classes))
    return 0
