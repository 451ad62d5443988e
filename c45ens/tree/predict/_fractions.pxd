# The class distributions of split rows, by masks. The plain counterpart is `Predictor.add_split_row`.
#
# The tree is visited depth first, with a mask of the rows that reach each node. A row that lacks a test's
# value is in the mask of every branch that has any weight. Its fraction changes only at such a test, and
# counts only at a leaf, so only there are rows listed and handled one by one.
#
# Each row meets its leaves in the walk's order and with the walk's arithmetic, so its sums have the same
# bits. Throughout this file, rows go by their bit index (see _masks.pxd).

from libc.stdint cimport int32_t

from c45ens.tree.core._common cimport ClassWeight
from c45ens.tree.core._intrinsics cimport prefetch
from c45ens.tree.core._workspace cimport Workspace, reserve, tick
from c45ens.tree.predict._mask_plan cimport MAX_DENSE_DISTRIBUTION, MaskPlan, PlannedTree, NodeVisit
from c45ens.tree.predict._masks cimport BLOCK, LANES, ConstWords, RowMask, Words, is_empty, list_bits
from c45ens.tree.simd._lanes cimport SPARE

cdef enum:
    READ_AHEAD = 16  # how far ahead to prefetch, in items of `visits` and of `distributions`


cdef struct TestFrame:  # the rows at one test on the path to the node in hand
    RowMask known  # those that go down one branch
    RowMask unknown  # those that it splits
    Py_ssize_t first, end  # where the latter are listed, in `bits` and `scales`


cdef struct FractionBuffers:
    double* sums  # rows x classes: the result
    TestFrame* frames  # frames[d] is for the parent of the node at depth d
    # Two parallel stacks, with the rows that each test on the path splits:
    int32_t* bits
    double* scales  # the row's fraction at the test, divided by the test's weight
    double fractions[BLOCK]  # how much of each row reaches the test that was entered last


cdef struct ListedRows:  # some of the rows at a node
    const int32_t* bits
    Py_ssize_t n
    const double* values  # their `scales` if the node's parent has just split them; otherwise `fractions`
    double weight  # the node's


cdef inline double fraction_of(ListedRows rows, Py_ssize_t i, bint just_split) noexcept nogil:
    """How much of the i-th listed row reaches the node. Pass `just_split` as a constant."""
    return rows.values[i] * rows.weight if just_split else rows.values[rows.bits[i]]


cdef inline void enter_branch(
    Words reaching, ConstWords known, ConstWords unknown, ConstWords from_branch, ConstWords past_branch,
    short keep_unknown,
) noexcept nogil:
    """Write the mask of the rows that take one branch of a test, from its frame and the child's masks.

    `keep_unknown` must be all ones (-1) to include the rows that the test splits, or 0 to leave them out.
    """
    cdef int i
    for i in range(LANES):
        reaching[i] = (known[i] & from_branch[i] & ~past_branch[i]) | (unknown[i] & keep_unknown)


cdef inline void enter_test(
    Words known, Words unknown, ConstWords reaching, ConstWords lacking
) noexcept nogil:
    """Part the rows `reaching` a test into `unknown`, which are also in `lacking`, and `known`."""
    cdef int i
    for i in range(LANES):
        known[i], unknown[i] = reaching[i] & ~lacking[i], reaching[i] & lacking[i]


cdef inline void add_dense_leaf(
    double* sums, ListedRows rows, const ClassWeight* classes, bint just_split, int width
) noexcept nogil:
    """`add_leaf` where `classes` has an item for each of `width` classes. Pass `width` as a constant."""
    cdef double[MAX_DENSE_DISTRIBUTION] shares, added
    cdef Py_ssize_t i, c, bit
    for c in range(width):
        shares[c] = classes[c].weight
    for i in range(rows.n):
        bit = rows.bits[i]
        # All the loads come before the stores, so that the compiler can make one vector of them.
        for c in range(width):
            added[c] = sums[bit * width + c] + fraction_of(rows, i, just_split) * shares[c]
        for c in range(width):
            sums[bit * width + c] = added[c]


cdef inline void add_leaf(
    double* sums, ListedRows rows, const ClassWeight* classes, int n_classes, bint just_split,
    Py_ssize_t width,
) noexcept nogil:
    """To the `width` sums of each listed row, add its fraction times a leaf's distribution, `classes`."""
    cdef Py_ssize_t i, k
    if width == 2:
        add_dense_leaf(sums, rows, classes, just_split, 2)
    elif width == MAX_DENSE_DISTRIBUTION:
        add_dense_leaf(sums, rows, classes, just_split, MAX_DENSE_DISTRIBUTION)
    else:
        for k in range(n_classes):
            for i in range(rows.n):
                sums[rows.bits[i] * width + classes[k].label] += (
                    fraction_of(rows, i, just_split) * classes[k].weight
                )


cdef inline void scale_fractions(
    double* scales, const double* fractions, const int32_t* bits, Py_ssize_t n, double weight
) noexcept nogil:
    """for i in range(n): scales[i] = fractions[bits[i]] / weight

    It takes four at a time, for one vector division. So `scales` needs room for three more, and the three
    items after the end of `bits` must be bit indices too, though any will do.
    """
    cdef double[4] four
    cdef Py_ssize_t i, j
    for i in range((n + 3) >> 2):
        for j in range(4):
            four[j] = fractions[bits[4 * i + j]]
        for j in range(4):
            scales[4 * i + j] = four[j] / weight


cdef inline int add_distributions(
    Workspace owner, FractionBuffers* buffers, MaskPlan plan, const PlannedTree* planned,
    const RowMask* masks, const RowMask* rows, int width,
) except -1 nogil:
    """Add one tree's class distribution for each of `rows` to `buffers.sums`, which has `width` for a row.

    `masks` are the block's, and `plan.make_visits` must have been called. `buffers` must be a field of
    `owner`, which allocates its arrays. The sums start at zero, and the caller must clear those that it uses.
    """
    cdef Py_ssize_t i, n, top, v = planned.first_visit, end = plan.visits[v].end
    cdef const NodeVisit* visit
    cdef TestFrame* parent
    cdef TestFrame* frame
    cdef RowMask reaching
    cdef ListedRows split, others
    cdef const ClassWeight* classes
    reserve(owner, &buffers.sums, <size_t> BLOCK * width * sizeof(double))
    reserve(owner, &buffers.frames, (planned.depth + 2) * sizeof(TestFrame))
    buffers.frames[0].known = rows[0]  # as if a test above the root sent it all the rows, and split none
    for i in range(BLOCK):
        buffers.fractions[i] = 1

    while v < end:
        visit = &plan.visits[v]
        parent = &buffers.frames[visit.depth]
        classes = plan.distributions + visit.first_class
        prefetch(visit + READ_AHEAD)
        prefetch(classes + READ_AHEAD)
        top = parent.end
        reserve(owner, &buffers.bits, (top + BLOCK + SPARE) * sizeof(int32_t))
        reserve(owner, &buffers.scales, (top + BLOCK + SPARE) * sizeof(double))

        # The rows that the parent splits come here if this node has any weight: n = their number, or else 0.
        n = (top - parent.first) * (visit.weight > 0)
        split = ListedRows(
            bits=buffers.bits + parent.first, n=n, values=buffers.scales + parent.first, weight=visit.weight
        )
        # A test needs them in its mask, but for a leaf their list will do:
        # keep_unknown = -1 if n > 0 and the node is a test else 0
        enter_branch(
            reaching.lanes, parent.known.lanes, parent.unknown.lanes, masks[visit.from_branch].lanes,
            masks[visit.past_branch].lanes, -((n > 0) & (visit.n_classes == 0)),
        )

        if visit.n_classes:  # a leaf
            add_leaf(buffers.sums, split, classes, visit.n_classes, True, width)
            n = list_bits(buffers.bits + top, reaching.lanes)
            others = ListedRows(bits=buffers.bits + top, n=n, values=&buffers.fractions[0], weight=1)
            add_leaf(buffers.sums, others, classes, visit.n_classes, False, width)
        elif is_empty(reaching.lanes):  # skip the subtree
            v = visit.end
            continue
        else:
            # No fraction need be restored later: a row that the parent splits gets a new one in each branch,
            # and any other row takes only this branch.
            for i in range(split.n):
                buffers.fractions[split.bits[i]] = fraction_of(split, i, True)
            frame = parent + 1
            enter_test(frame.known.lanes, frame.unknown.lanes, reaching.lanes, masks[visit.unknown].lanes)
            n = list_bits(buffers.bits + top, frame.unknown.lanes)
            frame.first = top
            frame.end = top + n
            scale_fractions(buffers.scales + top, buffers.fractions, buffers.bits + top, n, visit.weight)
        v += 1
        tick(owner, 64 + (split.n + n) * (4 + visit.n_classes))
    return 0
