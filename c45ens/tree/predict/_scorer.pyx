"""Runs a `MaskPlan` on blocks of rows. Read the example in the package's docstring, and then `score_block`.

The loops are written for the compiler to vectorize: most have a fixed length and no jumps. The module is
built once for each instruction set, and all builds give the same bits. Each row's scores are summed in the
order of the trees, as the walk sums them.
"""

cimport cython
from cpython.buffer cimport PyBUF_RECORDS_RO, PyBuffer_Release, PyObject_GetBuffer
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint16_t
from libc.string cimport memset

from c45ens.tree.core._common cimport TIE
from c45ens.tree.core._workspace cimport Workspace, address, reserve, tick
from c45ens.tree.predict._fractions cimport FractionBuffers, add_distributions
from c45ens.tree.predict._mask_plan cimport (
    ALL_ROWS, FULL_SLOT, MAX_DENSE_SCORES, N_SLOTS, PLANES, Fork, LevelToggle, MaskPlan, PlannedTree,
    SparseScore, TestedColumn, bucket_of,
)
from c45ens.tree.predict._masks cimport (
    BLOCK, LANE_BITS, LANES, ConstWords, RowMask, Words, is_empty, list_bits, row_of,
)
from c45ens.tree.predict._walk cimport prefetch_range
from c45ens.tree.simd._lanes cimport SPARE

cdef extern from *:
    ctypedef const double* Values "const double *__restrict"
    ctypedef int32_t* Ranks "int32_t *__restrict"
    # Early stopping allows for this much more than the total vote, since stored weights add up only nearly.
    const double VOTE_MARGIN "1.001"

cdef enum:
    TREES_PER_PASS = 4  # whose leaves' scores are added in one pass over the rows
    TREES_PER_CHECK = 4  # between two checks for rows whose winner is known
    FORKS_AHEAD = 12  # between prefetching a mask and using it
    PREFETCH_SCORES_PER_ROW = 4  # the most sparse scores of a tree that are worth loading ahead
    MAX_CUTS_TO_COUNT = 6  # up to here, a value is ranked by comparing it with every threshold
    MAX_CUTS_TO_COMPARE = 24  # up to here, each cut's mask is made by its own pass over the ranks

BLOCK_ROWS = BLOCK


cdef struct RowBlock:
    const char* first  # the address of its first row's first value
    Py_ssize_t row_stride, column_stride  # in bytes


# From a column's values to the masks of its cuts. A value's *rank* is how many thresholds lie below it.


cdef inline void rank_by_counting(Words ranks, Values values, const double* thresholds, int n) noexcept nogil:
    """Rank a block's values among n thresholds. Pass n as a constant."""
    cdef int i, j
    cdef int64_t rank  # as wide as a double, so that a vector of comparisons adds to it directly
    for i in range(BLOCK):
        rank = 0
        for j in range(n):
            rank += values[i] > thresholds[j]
        ranks[i] = rank


cdef inline void rank_by_search(
    Ranks ranks, Values values, MaskPlan plan, const TestedColumn* column
) noexcept nogil:
    """Rank a block's values by binary search, from the start of each one's bucket. All rows step together."""
    cdef const double* thresholds = plan.thresholds + column.first_threshold
    cdef const int32_t* starts = plan.bucket_starts + column.first_bucket
    cdef double low = column.low, scale = column.scale, last = column.last_bucket
    cdef int i, half = column.window >> 1
    for i in range(BLOCK):
        ranks[i] = bucket_of(values[i], low, scale, last)
    for i in range(BLOCK):
        ranks[i] = starts[ranks[i]]
    while half:
        for i in range(BLOCK):
            # if values[i] > thresholds[ranks[i] + half - 1]: ranks[i] += half
            ranks[i] += half & -(values[i] > thresholds[ranks[i] + half - 1])
        half >>= 1


cdef inline void mask_above(Words mask, ConstWords ranks, uint16_t rank) noexcept nogil:
    """Write the mask of the rows whose rank is above `rank`. All ranks must be below 2^15."""
    cdef int i, b
    cdef uint16_t bits
    for i in range(LANES):
        bits = 0
        for b in range(LANE_BITS):
            # if ranks[LANES * b + i] > rank: bits |= 1 << b
            # The comparison is signed, since SSE2 and AVX2 have no unsigned one.
            bits |= (<uint16_t> 1 << b) & -(<short> ranks[LANES * b + i] > <short> rank)
        mask[i] = bits


cdef inline void include_rows(Words mask, ConstWords other) noexcept nogil:
    cdef int i
    for i in range(LANES):
        mask[i] |= other[i]


cdef inline bint is_unknown(double value, double n_levels) noexcept nogil:
    """Whether a value is NaN or, in a nominal column, no level."""
    return value != value if n_levels == 0 else not ((value >= 0) & (value < n_levels))


cdef inline bint mask_unknown(
    Words mask, Words scratch, Values values, double n_levels, const char* next_column
) noexcept nogil:
    """Write the mask of the rows whose value is unknown, and return whether there are any.

    Most columns have none, so they are counted first. Meanwhile the next column's values are prefetched.
    """
    cdef int64_t n_unknown = 0
    cdef int b, i
    for b in range(LANE_BITS):
        prefetch_range(next_column + b * LANES * sizeof(double), LANES * sizeof(double))
        for i in range(LANES):
            n_unknown += is_unknown(values[LANES * b + i], n_levels)
    if n_unknown == 0:
        memset(mask, 0, sizeof(RowMask))
        return False
    for i in range(BLOCK):
        scratch[i] = is_unknown(values[i], n_levels)
    mask_above(mask, scratch, 0)
    return True


# From masks to leaf numbers


cdef inline void apply_fork(
    Words result, Words plane, ConstWords left_edge, ConstWords right_edge, ConstWords goes_right
) noexcept nogil:
    """Make the edge between a fork's branches, and flip one bit of the leaf numbers of the rows past it."""
    cdef int i
    cdef uint16_t edge
    for i in range(LANES):
        edge = right_edge[i] | (left_edge[i] & goes_right[i])
        result[i] = edge
        plane[i] ^= edge


cdef inline void note_split_rows(
    Words split, ConstWords left_edge, ConstWords right_edge, ConstWords unknown
) noexcept nogil:
    """Add to `split` the rows that lack a fork's value and reach it, as those between its two edges do."""
    cdef int i
    for i in range(LANES):
        split[i] |= (left_edge[i] ^ right_edge[i]) & unknown[i]


cdef inline void swap_quarters(uint16_t* words, int size, uint16_t low_bits) noexcept nogil:
    """One of the four steps that transpose a matrix of 16 x 16 bits, as in Warren's Hacker's Delight.

    In each square of 2 * `size` bits a side, it swaps the two quarters that lie off the diagonal:

        for each w and b in range(16) with w & size == 0 and b & size == 0:
            swap bit b + size of words[w] with bit b of words[w + size]

    `low_bits` must have a one at each such b.
    """
    cdef int pair, w
    cdef uint16_t differing
    for pair in range(PLANES // 2):
        w = pair + (pair & -size)  # counts up, skipping the numbers in which the bit `size` is set
        differing = ((words[w] >> size) ^ words[w + size]) & low_bits
        words[w + size] ^= differing
        words[w] ^= differing << size


cdef inline void read_planes(Words leaves, Words planes, int n_planes) noexcept nogil:
    """Write each row's leaf number from the first planes, and clear them. Pass `n_planes` as a constant.

    It does this for the sixteen rows of a lane at once:

        leaves[row] = bit = 0
        for p in reversed(range(n_planes)):
            bit ^= the row's bit in plane p  # decodes the Gray code
            leaves[row] |= bit << p
    """
    cdef uint16_t[PLANES] words
    cdef uint16_t decoded
    cdef int i, p, b
    for i in range(LANES):
        decoded = 0
        for p in range(PLANES - 1, -1, -1):
            if p < n_planes:
                decoded ^= planes[LANES * p + i]
                planes[LANES * p + i] = 0
            words[p] = decoded
        swap_quarters(words, 1, 0x5555)
        swap_quarters(words, 2, 0x3333)
        swap_quarters(words, 4, 0x0F0F)
        swap_quarters(words, 8, 0x00FF)
        for b in range(LANE_BITS):
            leaves[LANES * b + i] = words[b]


cdef inline void send_to_leaf(Words leaves, ConstWords mask, uint16_t leaf) noexcept nogil:
    """for row in mask: leaves[row] = leaf"""
    cdef int b, i
    for b in range(LANE_BITS):
        for i in range(LANES):
            leaves[LANES * b + i] = leaf if mask[i] & <uint16_t> (1 << b) else leaves[LANES * b + i]


# From leaf numbers to scores


cdef inline void add_dense_of_width(
    double* scores, Py_ssize_t n_rows, ConstWords leaves, const double** tables, int n_trees, int width
) noexcept nogil:
    """for each row i, for each tree t: scores[i, :] += tables[t][leaves[t, i], :]

    The vectors should run along the classes. If `scores` were `restrict`, compilers would run them along the
    rows instead.
    """
    cdef double[MAX_DENSE_SCORES] sums
    cdef const double* added
    cdef Py_ssize_t i, t, c
    for i in range(n_rows):
        for c in range(width):
            sums[c] = scores[i * width + c]
        for t in range(n_trees):
            added = tables[t] + <Py_ssize_t> leaves[BLOCK * t + i] * width
            for c in range(width):
                sums[c] += added[c]
        for c in range(width):
            scores[i * width + c] = sums[c]


cdef inline void add_dense(
    double* scores, Py_ssize_t n_rows, ConstWords leaves, const double** tables, int n_trees, int width
) noexcept nogil:
    """`add_dense_of_width`, compiled for each width that a plan can have."""
    if width == 2:
        add_dense_of_width(scores, n_rows, leaves, tables, n_trees, 2)
    elif width == 4:
        add_dense_of_width(scores, n_rows, leaves, tables, n_trees, 4)
    elif width == 8:
        add_dense_of_width(scores, n_rows, leaves, tables, n_trees, 8)
    elif width == 12:
        add_dense_of_width(scores, n_rows, leaves, tables, n_trees, 12)
    else:
        add_dense_of_width(scores, n_rows, leaves, tables, n_trees, MAX_DENSE_SCORES)


cdef inline void move_sums(
    double* scores, double* sums, const int32_t* bits, Py_ssize_t n, double vote, Py_ssize_t width
) noexcept nogil:
    """Add the distributions of n split rows, times `vote`, to their scores, and clear them from `sums`."""
    cdef Py_ssize_t i, c
    for i in range(n):
        for c in range(width):
            scores[row_of(bits[i]) * width + c] += sums[bits[i] * width + c] * vote
        memset(sums + bits[i] * width, 0, width * sizeof(double))


@cython.final
cdef class Scorer(Workspace):
    """The masks and scores of one block at a time. It serves only one call.

    A large ensemble has several plans, which are run in turn. `vote_before` is the total vote of those
    before this one, and `total_vote` that of all. If that is finite, it allows *early stopping*: once a row's
    winning class is certain, the trees that would split the row are left out of its scores.
    """

    cdef MaskPlan plan
    cdef double vote_before, total_vote

    # The block in hand.
    cdef RowBlock block
    cdef Py_ssize_t n_rows
    cdef double* column_copy  # one column's values, unless the table has them side by side
    cdef RowMask* masks  # these two are described in _mask_plan.pxd
    cdef RowMask* slots
    cdef RowMask undecided  # the rows whose winner is not certain yet
    cdef FractionBuffers fractions

    # Its scores, rows x `width`. They lie in the result, or in `padded_scores` if that has to be wider.
    cdef double* scores
    cdef double* padded_scores
    cdef Py_ssize_t width

    # The trees whose leaves have been found, but whose dense scores wait to be added in one pass.
    cdef int n_queued
    cdef uint16_t* leaves  # trees x rows
    cdef const double* tables[TREES_PER_PASS]  # each tree's part of `plan.dense_scores`

    def __cinit__(self, MaskPlan plan not None, double vote_before, double total_vote):
        self.plan = plan
        self.vote_before = vote_before
        self.total_vote = total_vote
        self.width = plan.dense_width or plan.n_classes
        reserve(self, &self.masks, plan.n_masks * sizeof(RowMask))
        reserve(self, &self.slots, N_SLOTS * sizeof(RowMask))
        reserve(self, &self.column_copy, BLOCK * sizeof(double))
        reserve(self, &self.padded_scores, BLOCK * plan.dense_width * sizeof(double))
        reserve(self, &self.leaves, TREES_PER_PASS * BLOCK * sizeof(uint16_t))
        memset(&self.masks[ALL_ROWS], 0xFF, sizeof(RowMask))
        memset(&self.slots[FULL_SLOT], 0xFF, sizeof(RowMask))

    def add(self, X, scores):
        """Add what the trees give each row of X to `scores`, which is rows x classes, in C order."""
        cdef Py_buffer table
        cdef Py_ssize_t b, n_rows = len(X), n_classes = self.plan.n_classes
        if X.ndim != 2 or X.shape[1] < self.plan.n_attributes or scores.shape != (n_rows, n_classes):
            raise ValueError("the trees and the table do not fit together")
        if X.dtype != "float64" or scores.dtype != "float64":
            raise ValueError("rows and scores must be doubles")
        cdef double* result = <double*> address(scores)
        PyObject_GetBuffer(X, &table, PyBUF_RECORDS_RO)
        self.block = RowBlock(first=NULL, row_stride=table.strides[0], column_stride=table.strides[1])
        try:
            with nogil:
                for b in range((n_rows + BLOCK - 1) // BLOCK):
                    self.block.first = <char*> table.buf + b * BLOCK * self.block.row_stride
                    self.n_rows = min(<Py_ssize_t> BLOCK, n_rows - b * BLOCK)
                    self.score_block(result + b * BLOCK * n_classes)
        finally:
            PyBuffer_Release(&table)

    cdef int score_block(self, double* result) except -1 nogil:
        """Make the block's masks, and then add each tree's scores to `result`."""
        cdef Py_ssize_t i, c, t, n_classes = self.plan.n_classes, n_columns = self.plan.n_columns
        cdef bint may_split = self.plan.n_toggles > 0  # a subset test may have no branch for a known level
        for c in range(n_columns):
            may_split |= self.mask_column(&self.plan.columns[c], &self.plan.columns[(c + 1) % n_columns])
            tick(self, BLOCK)
        self.apply_toggles()

        self.scores = result
        if self.width != n_classes:
            self.scores = self.padded_scores
            for i in range(self.n_rows):
                for c in range(n_classes):
                    self.scores[i * self.width + c] = result[i * n_classes + c]
        for i in range(LANES):
            # for row in range(n_rows): add it to `undecided`. Lane i has ceil((n_rows - i) / LANES) of them.
            self.undecided.lanes[i] = (1 << ((self.n_rows + LANES - 1 - i) // LANES)) - 1

        cdef double vote_cast = self.vote_before
        for t in range(self.plan.n_trees):
            vote_cast += self.plan.trees[t].vote
            # No winner can be certain before half of the vote is cast.
            if may_split and t % TREES_PER_CHECK == 0 and 2 * vote_cast > self.total_vote:
                self.drop_decided_rows()
            self.add_tree(&self.plan.trees[t], may_split)
            tick(self, BLOCK + 4 * self.plan.trees[t].n_forks)
        self.add_queued()

        if self.width != n_classes:
            for i in range(self.n_rows):
                for c in range(n_classes):
                    result[i * n_classes + c] = self.scores[i * self.width + c]
        return 0

    cdef bint mask_column(self, const TestedColumn* column, const TestedColumn* following) noexcept nogil:
        """Make the masks of a column's cuts and of its unknown values. Return whether any is unknown.

        `following` is the column to prefetch.
        """
        cdef const char* start = self.block.first + column.attribute * self.block.column_stride
        cdef const double* values = <const double*> start
        cdef const double* thresholds = self.plan.thresholds + column.first_threshold
        cdef RowMask* masks = self.masks + column.first_mask  # masks[j] is for the rows of rank j or more
        cdef int32_t[BLOCK] ranks
        cdef uint16_t[BLOCK] short_ranks
        cdef int i, b, j, n_cuts = column.n_cuts
        if self.n_rows < BLOCK or self.block.row_stride != sizeof(double):
            for i in range(self.n_rows):
                self.column_copy[i] = (<const double*> (start + i * self.block.row_stride))[0]
            memset(self.column_copy + self.n_rows, 0, (BLOCK - self.n_rows) * sizeof(double))
            values = self.column_copy

        # Counting is compiled for three lengths. The infinities after the last threshold add nothing.
        if n_cuts <= 1:
            rank_by_counting(short_ranks, values, thresholds, 1)
        elif n_cuts <= MAX_CUTS_TO_COUNT // 2:
            rank_by_counting(short_ranks, values, thresholds, MAX_CUTS_TO_COUNT // 2)
        elif n_cuts <= MAX_CUTS_TO_COUNT:
            rank_by_counting(short_ranks, values, thresholds, MAX_CUTS_TO_COUNT)
        else:
            rank_by_search(ranks, values, self.plan, column)
            for i in range(BLOCK):
                short_ranks[i] = ranks[i]

        if n_cuts <= MAX_CUTS_TO_COMPARE:
            for j in range(n_cuts):
                mask_above(masks[1 + j].lanes, short_ranks, j)
        else:
            # Put each row in the mask of its own rank, and then let each mask take in the one above it.
            memset(masks, 0, (1 + n_cuts) * sizeof(RowMask))
            for b in range(LANE_BITS):
                for i in range(LANES):
                    masks[ranks[LANES * b + i]].lanes[i] |= 1 << b
            for j in range(n_cuts - 1, 0, -1):
                include_rows(masks[j].lanes, masks[j + 1].lanes)

        start = self.block.first + following.attribute * self.block.column_stride
        if column.n_levels:
            return mask_unknown(self.masks[column.unknown].lanes, short_ranks, values, column.n_levels, start)
        return mask_unknown(self.masks[column.unknown].lanes, short_ranks, values, 0, start)  # its own loop

    cdef void apply_toggles(self) noexcept nogil:
        """Make the masks of subset tests and sparse tests from those of the cuts."""
        cdef const LevelToggle* toggle
        cdef RowMask mask
        cdef Py_ssize_t t, i
        for t in range(self.plan.n_toggles):
            toggle = &self.plan.toggles[t]
            mask = self.masks[toggle.source]
            for i in range(LANES):
                mask.lanes[i] ^= (
                    self.masks[toggle.from_level].lanes[i] ^ self.masks[toggle.past_level].lanes[i]
                )
            self.masks[toggle.result] = mask

    cdef int add_tree(self, const PlannedTree* planned, bint may_split) except -1 nogil:
        """Find each row's leaf in one tree, and add its scores or queue them."""
        cdef const Fork* forks = self.plan.forks + planned.first_fork
        cdef const RowMask* masks = self.masks
        cdef RowMask* slots = self.slots
        cdef uint16_t* leaves = self.leaves + BLOCK * self.n_queued
        cdef RowMask split
        cdef Fork fork
        cdef Py_ssize_t f, i, n_forks = planned.n_forks
        memset(&split, 0, sizeof(RowMask))
        for f in range(n_forks):
            fork = forks[f]
            prefetch_range(&masks[forks[min(f + FORKS_AHEAD, n_forks - 1)].goes_right], sizeof(RowMask))
            if may_split:
                note_split_rows(
                    split.lanes,
                    slots[fork.left_edge].lanes,
                    slots[fork.right_edge].lanes,
                    masks[fork.unknown].lanes,
                )
            apply_fork(
                slots[fork.result].lanes,
                slots[fork.plane].lanes,
                slots[fork.left_edge].lanes,
                slots[fork.right_edge].lanes,
                masks[fork.goes_right].lanes,
            )
        if planned.n_forks < 1 << 8:  # most trees need only eight planes
            read_planes(leaves, <uint16_t*> slots, 8)
        else:
            read_planes(leaves, <uint16_t*> slots, PLANES)

        # The leaf that was found for a split row means nothing, so it gets the blank one instead.
        cdef bint any_split = False
        if not is_empty(split.lanes):
            send_to_leaf(leaves, split.lanes, n_forks + 1)
            for i in range(LANES):
                split.lanes[i] &= self.undecided.lanes[i]
            any_split = not is_empty(split.lanes)

        cdef const SparseScore* sparse
        if self.plan.dense_width:
            self.tables[self.n_queued] = self.plan.dense_scores + planned.first_score * self.width
            self.n_queued += 1
            # Split rows are added at once, so the earlier trees must be added first to keep the order.
            if any_split or self.n_queued == TREES_PER_PASS:
                self.add_queued()
        else:
            sparse = self.plan.sparse_scores + planned.first_score
            prefetch_range(
                sparse, min(planned.n_scores, PREFETCH_SCORES_PER_ROW * self.n_rows) * sizeof(SparseScore)
            )
            self.add_sparse(sparse)
        if any_split:
            self.add_split_rows(planned, &split)
        return 0

    cdef void drop_decided_rows(self) noexcept nogil:
        """Take out of `undecided` each row whose best class leads by more than the vote still to come."""
        cdef int32_t[BLOCK + SPARE] bits
        cdef const double* scores
        cdef Py_ssize_t i, c
        cdef double first, second, given, total = self.total_vote * VOTE_MARGIN
        self.add_queued()
        for i in range(list_bits(bits, self.undecided.lanes)):
            scores = self.scores + row_of(bits[i]) * self.width
            first = second = given = 0  # the two highest scores, and the sum of all
            for c in range(self.width):
                second = max(second, min(first, scores[c]))
                first = max(first, scores[c])
                given += scores[c]
            # if first - second > total - given: clear the row's bit
            self.undecided.lanes[bits[i] // LANE_BITS] ^= (
                (first - second + given > total) << (bits[i] % LANE_BITS)
            )

    cdef void add_queued(self) noexcept nogil:
        """Add the dense scores of the queued trees, and empty the queue."""
        cdef int t
        if self.n_queued == TREES_PER_PASS:
            add_dense(self.scores, self.n_rows, self.leaves, self.tables, TREES_PER_PASS, self.width)
        else:
            for t in range(self.n_queued):
                add_dense(self.scores, self.n_rows, self.leaves + BLOCK * t, self.tables + t, 1, self.width)
        self.n_queued = 0

    cdef void add_sparse(self, const SparseScore* items) noexcept nogil:
        """Add one tree's sparse scores. The plain loop follows each row's list to its end:

            for each row, for each item in the list that starts at items[leaves[row]]:
                scores[row, item.label] += item.value

        The CPU would mispredict where each list ends. So this takes the first item of every row, then the
        second of the rows that have one, and so on.
        """
        cdef int32_t[BLOCK] rows, next_items  # of the lists that go on
        cdef double* scores = self.scores
        cdef const uint16_t* leaves = self.leaves
        cdef Py_ssize_t i, row, n, n_more = 0, width = self.width
        cdef SparseScore item
        for i in range(self.n_rows):
            item = items[leaves[i]]
            scores[i * width + item.label] += item.value
            rows[n_more] = i
            next_items[n_more] = item.next
            n_more += item.next != 0  # keeps the two only if the list goes on
        while n_more:
            n = n_more
            n_more = 0
            for i in range(n):
                row = rows[i]
                item = items[next_items[i]]
                scores[row * width + item.label] += item.value
                rows[n_more] = row
                next_items[n_more] = item.next
                n_more += item.next != 0

    cdef int add_split_rows(self, const PlannedTree* planned, const RowMask* split) except -1 nogil:
        """Add what one tree gives the rows that it splits: their distributions, or a vote for each."""
        cdef FractionBuffers* buffers = &self.fractions
        cdef int32_t[BLOCK + SPARE] bits
        cdef Py_ssize_t i, c, best, width = self.width, n = list_bits(bits, split.lanes)
        if not buffers.sums:  # this scorer's first split rows
            with gil:
                self.plan.make_visits()
        add_distributions(self, buffers, self.plan, planned, self.masks, split, width)

        cdef const double* costs = planned.tree.costs
        cdef double* sums
        cdef double score, highest, vote = planned.vote
        if not self.plan.by_distribution:
            for i in range(n):  # the class is chosen as in `Predictor.predict_split_row`
                sums = buffers.sums + bits[i] * width
                best = 0
                highest = -INFINITY
                for c in range(self.plan.n_classes):
                    score = sums[c] * (costs[c] if costs else 1)
                    sums[c] = 0
                    # if score > highest + TIE: best = c; highest = score
                    best = c if score > highest + TIE else best
                    highest = score if score > highest + TIE else highest
                self.scores[row_of(bits[i]) * width + best] += vote
        elif width == 2:  # the common widths get loops of their own
            move_sums(self.scores, buffers.sums, bits, n, vote, 2)
        elif width == 4:
            move_sums(self.scores, buffers.sums, bits, n, vote, 4)
        else:
            move_sums(self.scores, buffers.sums, bits, n, vote, width)
        return 0
