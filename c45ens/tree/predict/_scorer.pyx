"""Runs a layout on blocks of rows. Plain loops, built once per instruction set; all give the same bits."""

cimport cython
from cpython.buffer cimport PyBUF_RECORDS_RO, PyBuffer_Release, PyObject_GetBuffer
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint16_t
from libc.string cimport memset

from c45ens.tree.core._common cimport TIE
from c45ens.tree.core._workspace cimport Workspace, address, reserve, tick
from c45ens.tree.predict._fractions cimport Fractions, spread
from c45ens.tree.predict._mask_plan cimport (
    EVERY_ROW, N_SLOTS, PLANES, WIDEST, Fork, LaidTree, MaskPlan, Share, TestedColumn, Toggle, bucket_of,
)
from c45ens.tree.predict._masks cimport BLOCK, LANES, Read, RowMask, Written, is_empty, list_bits, row_of
from c45ens.tree.predict._walk cimport fetch
from c45ens.tree.simd._lanes cimport SPARE

cdef extern from *:
    ctypedef const double* Values "const double *__restrict"
    ctypedef int32_t* Ranks "int32_t *__restrict"

cdef enum:
    GROUP = 4  # trees whose leaves are added in one pass over the scores
    AHEAD = 12  # forks between asking for a mask and using it
    SETTLE_EVERY = 4  # trees
    FEW_TO_SEARCH = 6  # cuts; up to here, a value is compared with each
    FEW_TO_SCATTER = 24  # and up to here, a rank

BLOCK_ROWS = BLOCK


cdef struct RowBlock:
    const char* first
    Py_ssize_t row_stride, column_stride


cdef inline void mask_above(Written mask, Read ranks, uint16_t rank) noexcept nogil:
    cdef int i, b
    cdef uint16_t bits
    for i in range(LANES):
        bits = 0
        for b in range(PLANES):
            bits |= (<uint16_t> 1 << b) & -(<short> ranks[LANES * b + i] > <short> rank)
        mask[i] = bits


cdef inline void add_rows(Written mask, Read other) noexcept nogil:
    cdef int i
    for i in range(LANES):
        mask[i] |= other[i]


cdef inline void count_below(Written ranks, Values values, const double* thresholds, int n) noexcept nogil:
    cdef int i, j
    cdef int64_t rank
    for i in range(BLOCK):
        rank = 0
        for j in range(n):
            rank += values[i] > thresholds[j]
        ranks[i] = rank


cdef inline void search(
    Ranks ranks, Values values, MaskPlan layout, const TestedColumn* column
) noexcept nogil:
    """How many thresholds lie below each value."""
    cdef const double* thresholds = layout.thresholds + column.first_threshold
    cdef const int32_t* before = layout.buckets + column.first_bucket
    cdef double low = column.low, scale = column.scale, last = column.last_bucket
    cdef int i, half = column.window >> 1
    for i in range(BLOCK):
        ranks[i] = bucket_of(values[i], low, scale, last)
    for i in range(BLOCK):
        ranks[i] = before[ranks[i]]
    while half:
        for i in range(BLOCK):
            ranks[i] += half & -(values[i] > thresholds[ranks[i] + half - 1])
        half >>= 1


cdef inline bint is_unknown(double value, double n_levels) noexcept nogil:
    return value != value if n_levels == 0 else not ((value >= 0) & (value < n_levels))


cdef inline bint find_unknown(
    Written mask, Written flags, Values values, double n_levels, const char* wanted_next
) noexcept nogil:
    cdef int64_t n = 0
    cdef int b, i
    for b in range(PLANES):
        fetch(wanted_next + b * LANES * sizeof(double), LANES * sizeof(double))
        for i in range(LANES):
            n += is_unknown(values[LANES * b + i], n_levels)
    if n == 0:
        memset(mask, 0, sizeof(RowMask))
        return False
    for i in range(BLOCK):
        flags[i] = is_unknown(values[i], n_levels)
    mask_above(mask, flags, 0)
    return True


cdef inline void pass_fork(Written to, Written plane, Read left, Read right, Read test) noexcept nogil:
    cdef int i
    cdef uint16_t past
    for i in range(LANES):
        past = right[i] | left[i] & test[i]
        to[i] = past
        plane[i] ^= past


cdef inline void note_split(Written split, Read left, Read right, Read unknown) noexcept nogil:
    cdef int i
    for i in range(LANES):
        split[i] |= (left[i] ^ right[i]) & unknown[i]


cdef inline void blank_rows(Written leaves, Read mask, uint16_t blank) noexcept nogil:
    cdef int b, i
    for b in range(PLANES):
        for i in range(LANES):
            leaves[LANES * b + i] = blank if mask[i] & <uint16_t> (1 << b) else leaves[LANES * b + i]


cdef inline void swap_bits(uint16_t* words, int shift, uint16_t kept) noexcept nogil:
    """One of the four steps that transpose 16 x 16 bits."""
    cdef int pair, b
    cdef uint16_t moved
    for pair in range(PLANES // 2):
        b = pair + (pair & -shift)
        moved = ((words[b] >> shift) ^ words[b + shift]) & kept
        words[b + shift] ^= moved
        words[b] ^= moved << shift


cdef inline void number_leaves(Written leaves, Written planes, int n_planes) noexcept nogil:
    """Each row's leaf, from the first planes, which it clears."""
    cdef uint16_t[PLANES] words
    cdef uint16_t decoded
    cdef int i, b
    for i in range(LANES):
        decoded = 0
        for b in range(PLANES - 1, -1, -1):
            if b < n_planes:
                decoded ^= planes[LANES * b + i]
                planes[LANES * b + i] = 0
            words[b] = decoded
        swap_bits(words, 1, 0x5555)
        swap_bits(words, 2, 0x3333)
        swap_bits(words, 4, 0x0F0F)
        swap_bits(words, 8, 0x00FF)
        for b in range(PLANES):
            leaves[LANES * b + i] = words[b]


cdef inline void add_table_rows(
    double* scores, Py_ssize_t n, Read leaves, const double** tables, int n_trees, int width
) noexcept nogil:
    """Vectors run along the classes. With `restrict`, compilers would run them along the rows instead."""
    cdef double[WIDEST] sums
    cdef const double* added
    cdef Py_ssize_t i, t, c
    for i in range(n):
        for c in range(width):
            sums[c] = scores[i * width + c]
        for t in range(n_trees):
            added = tables[t] + <Py_ssize_t> leaves[BLOCK * t + i] * width
            for c in range(width):
                sums[c] += added[c]
        for c in range(width):
            scores[i * width + c] = sums[c]


cdef inline void add_tables(
    double* scores, Py_ssize_t n, Read leaves, const double** tables, int n_trees, int width
) noexcept nogil:
    """Makes the width a constant."""
    if width == 2:
        add_table_rows(scores, n, leaves, tables, n_trees, 2)
    elif width == 4:
        add_table_rows(scores, n, leaves, tables, n_trees, 4)
    elif width == 8:
        add_table_rows(scores, n, leaves, tables, n_trees, 8)
    elif width == 12:
        add_table_rows(scores, n, leaves, tables, n_trees, 12)
    else:
        add_table_rows(scores, n, leaves, tables, n_trees, WIDEST)


cdef inline void move_sums(
    double* scores, double* sums, const int32_t* bits, Py_ssize_t n, double vote, Py_ssize_t width
) noexcept nogil:
    cdef Py_ssize_t i, c
    for i in range(n):
        for c in range(width):
            scores[row_of(bits[i]) * width + c] += sums[bits[i] * width + c] * vote
        memset(sums + bits[i] * width, 0, width * sizeof(double))


@cython.final
cdef class Scorer(Workspace):
    """The masks and scores of one block. Good for one call."""

    cdef MaskPlan layout
    cdef Fractions fractions
    cdef RowBlock rows
    cdef Py_ssize_t n  # rows in the block
    cdef RowMask* masks
    cdef RowMask* slots
    cdef double* values  # of one column
    cdef double* padded  # the scores, as wide as the layout's table
    cdef double* scores
    cdef Py_ssize_t width
    cdef uint16_t* leaves  # of each row, for the trees that wait to be added
    cdef const double* tables[GROUP]
    cdef int n_waiting
    cdef double votes_before, all_votes
    cdef RowMask unsettled

    def __cinit__(self, MaskPlan layout not None, double votes_before, double all_votes):
        """Unless `all_votes` is infinite, split rows are scored only until their winner is sure."""
        self.votes_before, self.all_votes = votes_before, all_votes
        self.layout, self.width = layout, layout.width or layout.n_classes
        reserve(self, &self.masks, layout.n_masks * sizeof(RowMask))
        reserve(self, &self.slots, N_SLOTS * sizeof(RowMask))
        reserve(self, &self.values, BLOCK * sizeof(double))
        reserve(self, &self.padded, BLOCK * layout.width * sizeof(double))
        reserve(self, &self.leaves, GROUP * BLOCK * sizeof(uint16_t))
        memset(&self.masks[0], 0xFF, sizeof(RowMask))
        memset(&self.slots[EVERY_ROW], 0xFF, sizeof(RowMask))

    def add(self, X, scores):
        """Add what the trees give each row of X to its scores."""
        cdef Py_buffer table
        cdef Py_ssize_t block, n_rows = len(X), n_classes = self.layout.n_classes
        if X.ndim != 2 or X.shape[1] < self.layout.n_attributes or scores.shape != (n_rows, n_classes):
            raise ValueError("the trees and the table do not fit together")
        if X.dtype != "float64" or scores.dtype != "float64":
            raise ValueError("rows and scores must be doubles")
        cdef double* result = <double*> address(scores)
        PyObject_GetBuffer(X, &table, PyBUF_RECORDS_RO)
        self.rows = RowBlock(NULL, table.strides[0], table.strides[1])
        try:
            with nogil:
                for block in range((n_rows + BLOCK - 1) // BLOCK):
                    self.rows.first = <char*> table.buf + block * BLOCK * self.rows.row_stride
                    self.n = min(<Py_ssize_t> BLOCK, n_rows - block * BLOCK)
                    self.score_block(result + block * BLOCK * n_classes)
        finally:
            PyBuffer_Release(&table)

    cdef int score_block(self, double* result) except -1 nogil:
        cdef Py_ssize_t i, c, t, n_classes = self.layout.n_classes, n_columns = self.layout.n_columns
        cdef bint may_split = self.layout.n_toggles > 0  # a subset test may leave out a level
        for c in range(n_columns):
            may_split |= self.mask_column(&self.layout.columns[c], &self.layout.columns[(c + 1) % n_columns])
            tick(self, BLOCK)
        self.toggle()
        cdef double cast = self.votes_before
        self.scores = result if self.width == n_classes else self.padded
        for i in range(self.n if self.scores != result else 0):
            for c in range(n_classes):
                self.scores[i * self.width + c] = result[i * n_classes + c]
        for i in range(LANES):
            self.unsettled.lanes[i] = (1 << (self.n + LANES - 1 - i) // LANES) - 1
        for t in range(self.layout.n_members):
            cast += self.layout.members[t].vote
            if may_split and t % SETTLE_EVERY == 0 and 2 * cast > self.all_votes:
                self.settle()
            self.add_member(&self.layout.members[t], may_split)
            tick(self, BLOCK + 4 * self.layout.members[t].n_forks)
        self.add_waiting()
        for i in range(self.n if self.scores != result else 0):
            for c in range(n_classes):
                result[i * n_classes + c] = self.scores[i * self.width + c]
        return 0

    cdef bint mask_column(self, const TestedColumn* column, const TestedColumn* following) noexcept nogil:
        """Make the masks of a column's cuts, and say whether any value is unknown."""
        cdef const char* cells = self.rows.first + column.attribute * self.rows.column_stride
        cdef const double* values = <const double*> cells
        cdef const double* thresholds = self.layout.thresholds + column.first_threshold
        cdef RowMask* masks = self.masks + column.first_mask
        cdef int32_t[BLOCK] ranks
        cdef uint16_t[BLOCK] few
        cdef int i, b, j, n_cuts = column.n_cuts
        if self.n < BLOCK or self.rows.row_stride != sizeof(double):
            for i in range(self.n):
                self.values[i] = (<const double*> (cells + i * self.rows.row_stride))[0]
            memset(self.values + self.n, 0, (BLOCK - self.n) * sizeof(double))
            values = self.values
        if n_cuts <= 1:
            count_below(few, values, thresholds, 1)
        elif n_cuts <= FEW_TO_SEARCH // 2:
            count_below(few, values, thresholds, FEW_TO_SEARCH // 2)
        elif n_cuts <= FEW_TO_SEARCH:
            count_below(few, values, thresholds, FEW_TO_SEARCH)
        else:
            search(ranks, values, self.layout, column)
            for i in range(BLOCK):
                few[i] = ranks[i]
        if n_cuts <= FEW_TO_SCATTER:
            for j in range(n_cuts):
                mask_above(masks[1 + j].lanes, few, j)
        else:
            memset(masks, 0, (1 + n_cuts) * sizeof(RowMask))
            for b in range(PLANES):
                for i in range(LANES):
                    masks[ranks[LANES * b + i]].lanes[i] |= 1 << b
            for j in range(n_cuts - 1, 0, -1):
                add_rows(masks[j].lanes, masks[j + 1].lanes)
        cells = self.rows.first + following.attribute * self.rows.column_stride
        if column.n_levels:
            return find_unknown(self.masks[column.unknown].lanes, few, values, column.n_levels, cells)
        return find_unknown(self.masks[column.unknown].lanes, few, values, 0, cells)

    cdef void toggle(self) noexcept nogil:
        cdef const Toggle* toggle
        cdef RowMask mask
        cdef Py_ssize_t t, i
        for t in range(self.layout.n_toggles):
            toggle = &self.layout.toggles[t]
            mask = self.masks[toggle.source]
            for i in range(LANES):
                mask.lanes[i] ^= self.masks[toggle.lower].lanes[i] ^ self.masks[toggle.upper].lanes[i]
            self.masks[toggle.to] = mask

    cdef int add_member(self, const LaidTree* member, bint may_split) except -1 nogil:
        cdef const Fork* forks = self.layout.forks + member.first_fork
        cdef const RowMask* masks = self.masks
        cdef RowMask* slots = self.slots
        cdef uint16_t* leaves = self.leaves + BLOCK * self.n_waiting
        cdef RowMask split
        cdef Fork fork
        cdef Py_ssize_t f, n_forks = member.n_forks
        memset(&split, 0, sizeof(RowMask))
        for f in range(n_forks):
            fork = forks[f]
            fetch(&masks[forks[min(f + AHEAD, n_forks - 1)].test], sizeof(RowMask))
            if may_split:
                note_split(
                    split.lanes, slots[fork.left].lanes, slots[fork.right].lanes, masks[fork.unknown].lanes
                )
            pass_fork(
                slots[fork.to].lanes,
                slots[fork.plane].lanes,
                slots[fork.left].lanes,
                slots[fork.right].lanes,
                masks[fork.test].lanes,
            )
        if member.n_forks < 1 << 8:
            number_leaves(leaves, <uint16_t*> slots, 8)
        else:
            number_leaves(leaves, <uint16_t*> slots, PLANES)
        cdef bint any_sent = False
        if not is_empty(split.lanes):
            blank_rows(leaves, split.lanes, n_forks + 1)
            for f in range(LANES):
                split.lanes[f] &= self.unsettled.lanes[f]
            any_sent = not is_empty(split.lanes)
        if self.layout.width:
            self.tables[self.n_waiting] = self.layout.table + member.first_output * self.width
            self.n_waiting += 1
            if any_sent or self.n_waiting == GROUP:
                self.add_waiting()
        else:
            fetch(self.layout.shares + member.first_output, min(member.n_outputs, 4 * self.n) * sizeof(Share))
            self.add_shares(self.layout.shares + member.first_output)
        return self.add_split_rows(member, &split) if any_sent else 0

    cdef void settle(self) noexcept nogil:
        """Note the rows whose leader is further ahead than all the votes that they still lack."""
        cdef int32_t[BLOCK + SPARE] bits
        cdef const double* scores
        cdef Py_ssize_t i, c
        cdef double first, second, given, enough = self.all_votes * 1.001  # stored weights add up only nearly
        self.add_waiting()
        for i in range(list_bits(bits, self.unsettled.lanes)):
            scores, first, second, given = self.scores + row_of(bits[i]) * self.width, 0, 0, 0
            for c in range(self.width):
                second, first = max(second, min(first, scores[c])), max(first, scores[c])
                given += scores[c]
            self.unsettled.lanes[bits[i] // PLANES] ^= (first - second + given > enough) << bits[i] % PLANES

    cdef void add_waiting(self) noexcept nogil:
        cdef int t
        if self.n_waiting == GROUP:
            add_tables(self.scores, self.n, self.leaves, self.tables, GROUP, self.width)
        else:
            for t in range(self.n_waiting):
                add_tables(self.scores, self.n, self.leaves + BLOCK * t, self.tables + t, 1, self.width)
        self.n_waiting = 0

    cdef void add_shares(self, const Share* shares) noexcept nogil:
        """Every row's first class, then the second of those that have one, and so on."""
        cdef int32_t[BLOCK] rows, places
        cdef double* scores = self.scores
        cdef const uint16_t* leaves = self.leaves
        cdef Py_ssize_t i, row, n, n_more = 0, width = self.width
        cdef Share share
        for i in range(self.n):
            share = shares[leaves[i]]
            scores[i * width + share.label] += share.value
            rows[n_more], places[n_more] = i, share.next
            n_more += share.next != 0
        while n_more:
            n, n_more = n_more, 0
            for i in range(n):
                row, share = rows[i], shares[places[i]]
                scores[row * width + share.label] += share.value
                rows[n_more], places[n_more] = row, share.next
                n_more += share.next != 0

    cdef int add_split_rows(self, const LaidTree* member, const RowMask* split) except -1 nogil:
        cdef Fractions* f = &self.fractions
        cdef int32_t[BLOCK + SPARE] bits
        cdef Py_ssize_t i, c, best, width = self.width, n = list_bits(bits, split.lanes)
        if not f.sums:  # the first time
            with gil:
                self.layout.need_visits()
        spread(self, f, self.layout, member, self.masks, split, width)
        cdef const double* costs = member.tree.costs
        cdef double* sums
        cdef double score, most, vote = member.vote
        if not self.layout.by_distribution:
            for i in range(n):
                sums, best, most = f.sums + bits[i] * width, 0, -INFINITY
                for c in range(self.layout.n_classes):
                    score, sums[c] = sums[c] * (costs[c] if costs else 1), 0
                    best, most = (c if score > most + TIE else best), (score if score > most + TIE else most)
                self.scores[row_of(bits[i]) * width + best] += vote
        elif width == 2:
            move_sums(self.scores, f.sums, bits, n, vote, 2)
        elif width == 4:
            move_sums(self.scores, f.sums, bits, n, vote, 4)
        else:
            move_sums(self.scores, f.sums, bits, n, vote, width)
        return 0
