"""Sorted lists: a node's cases in order of value, kept so from parent to child with no further sort."""

cimport cython
from libc.stdint cimport INT32_MAX, INT32_MIN, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from c45ens.datasets._ranks cimport NEW_VALUE_BIT, ROW_MASK, Ranked
from c45ens.tree.core._partitioner cimport Route
from c45ens.tree.core._workspace cimport capacity, enlarge, release, reserve, tick
from c45ens.tree.simd._lanes cimport SPARE


cdef enum:
    FEW_CASES = 64  # the most that `place_by_comparing` sorts
    BATCH = 4  # items that are read before any is written; split/__init__.py says why
    MIN_VECTOR_ENTRIES = 12  # a shorter list is partitioned sooner one entry at a time


cdef struct Writer:
    Entry* next
    Entry flags  # of the entries passed over since the last one written


cdef inline void append_unless_absent(Writer* writer, int32_t place, Entry flags) noexcept nogil:
    """Append the case at `place`, or pass over it if that is -1.

    An entry that is passed over hands on its flags, since the next one kept then begins the new value. That
    is, without a jump:

        writer.flags |= flags
        if place >= 0:
            append(place << FLAG_BITS | writer.flags)
            writer.flags = 0
    """
    cdef int32_t absent = place >> 31
    writer.flags |= flags
    writer.next[0] = <Entry> (<uint32_t> place << FLAG_BITS) | writer.flags
    writer.next += 1 + absent
    writer.flags &= absent


cdef void keep_one_side(Entry* entries, Py_ssize_t n, const Route* routes, int side) noexcept nogil:
    """Turn a list into that of one side of a two-way test, in place."""
    cdef Writer kept = Writer(entries, 0)
    cdef Py_ssize_t i
    for i in range(n):
        append_unless_absent(&kept, routes[case_of(entries[i])].to[side], entries[i] & FLAGS)


cdef void keep_both_sides(
    Entry* entries, Py_ssize_t n, const Route* routes, int side, Entry* scratch
) noexcept nogil:
    """As `keep_one_side`, and write the other side's list in `scratch`."""
    cdef Writer kept = Writer(entries, 0), moved = Writer(scratch, 0)
    cdef Entry entry
    cdef int32_t here, there
    cdef Py_ssize_t i
    for i in range(n):
        entry = entries[i]
        here = routes[case_of(entry)].to[side]
        there = routes[case_of(entry)].to[1 - side]
        append_unless_absent(&kept, here, entry & FLAGS)
        append_unless_absent(&moved, there, entry & FLAGS)


cdef inline void append(Cursor* cursor, Py_ssize_t place, Entry entry, Py_ssize_t value) noexcept nogil:
    """Append to a branch's list, if it has one. `value` numbers the entry's value in the parent's list."""
    if cursor.next:
        cursor.next[0] = (place << FLAG_BITS) | (entry & UNKNOWN) | (value != cursor.value)
        cursor.next = cursor.next + 1
        cursor.value = value


cdef void scatter(
    const Entry* entries, Py_ssize_t n, Partitioner partitioner, Cursor* cursors, const int* growing,
    int n_growing,
) noexcept nogil:
    """Partition a list among the branches of a multiway test. A case that was split goes to each."""
    cdef Py_ssize_t i, first_fraction, value = 0
    cdef int b, k
    cdef Route route
    for i in range(n):
        route = partitioner.routes[case_of(entries[i])]
        value += entries[i] & NEW_VALUE
        if route.to[0] >= 0:
            append(&cursors[route.to[0]], route.to[1], entries[i], value)
            continue
        for k in range(n_growing):
            b = growing[k]
            first_fraction = partitioner.branches[b].n - partitioner.n_unknown
            append(&cursors[b], first_fraction + route.to[1], entries[i], value)


cdef int write_destinations(
    ListScratch scratch, Partitioner partitioner, Py_ssize_t n, int side
) except -1 nogil:
    """Fill `scratch.positions` with the table by which the kernel `partition_list` keeps `side`.

    If some cases went both ways, a second table follows, which keeps the other side.
    """
    reserve(scratch, &scratch.positions, (2 if partitioner.n_unknown else 1) * n * sizeof(int32_t))
    cdef int32_t* to = scratch.positions
    cdef const Route* routes = partitioner.routes
    cdef int32_t here, there
    cdef Py_ssize_t i
    for i in range(n):
        here = routes[i].to[side]
        there = routes[i].to[1 - side]
        # The sign bit of -1 marks the cases that leave.
        to[i] = <uint32_t> (here if here >= 0 else there) << FLAG_BITS | (here & INT32_MIN)
    if partitioner.n_unknown:
        for i in range(n):
            to[n + i] = <uint32_t> routes[i].to[1 - side] << FLAG_BITS
    return 0


cdef void place_by_comparing(int32_t* keys, int n, int n_values, Entry* entries) noexcept nogil:
    """Make the list of n <= FEW_CASES cases by a rank sort, whose inner loop vectorises and has no jump.

    Each key is a case's code times FEW_CASES plus its position, so no two are equal, and a key's rank is the
    number of smaller ones. The code `n_values` is unknown. `keys` needs room for a multiple of 8.
    """
    cdef int32_t i, j, place, key, code, previous = -1, end = (n + 7) & ~7
    for i in range(n, end):
        keys[i] = INT32_MAX
    for i in range(n):
        place = 0
        key = keys[i]
        for j in range(end):
            place += keys[j] < key
        entries[place] = key
    for i in range(n):
        key = entries[i]
        code = <uint32_t> key // FEW_CASES
        entries[i] = (
            (<uint32_t> key % FEW_CASES) << FLAG_BITS | (code != previous) | UNKNOWN * (code == n_values)
        )
        previous = code


cdef void place_by_counting(
    int32_t* codes, int n, int n_values, int32_t* starts, Entry* entries
) noexcept nogil:
    """Make the list of n cases from their codes, by a counting sort. The code `n_values` is unknown.

    `codes` needs room for 2 * (n + BATCH), and `starts` for `n_values + 2`. The last batch is filled up with
    a code that sorts after all others. Without the batches, this is:

        for i in range(n): ranks[i] = starts[codes[i]]; starts[codes[i]] += 1
        starts = the sums of the counts before each code
        for i in range(n): entries[starts[codes[i]] + ranks[i]] = the entry of case i
    """
    cdef int32_t* ranks = codes + n + BATCH  # among the cases of the same value
    cdef int32_t[BATCH] some
    cdef int32_t i, j, batch, start = 0
    for j in range(BATCH):
        codes[n + j] = n_values + 1
    memset(starts, 0, (n_values + 2) * sizeof(int32_t))
    for batch in range((n + BATCH - 1) // BATCH):
        for j in range(BATCH):
            some[j] = codes[batch * BATCH + j]
        for j in range(BATCH):
            ranks[batch * BATCH + j] = starts[some[j]]
            starts[some[j]] += 1
    for i in range(n_values + 2):
        starts[i], start = start, start + starts[i]
    for batch in range((n + BATCH - 1) // BATCH):
        for j in range(BATCH):
            some[j] = starts[codes[batch * BATCH + j]] + ranks[batch * BATCH + j]
        for j in range(BATCH):
            i = batch * BATCH + j
            entries[some[j]] = (i << FLAG_BITS) | (ranks[i] == 0) | UNKNOWN * (codes[i] == n_values)


@cython.final
cdef class ListScratch(Workspace):
    pass


@cython.final
cdef class SortedLists(Component):
    def __cinit__(self):
        self.scratch = ListScratch()

    def __dealloc__(self):
        cdef int a
        for a in range(self.n_stacks):
            release(self.stacks[a].entries)

    cdef int start(self, Context context) except -1:
        Component.start(self, context)
        cdef int a, width = self.data.n_attributes
        if self.data.n_rows > MAX_ROWS:
            raise MemoryError
        reserve(self, &self.stacks, width * sizeof(ListStack))
        reserve(self, &self.listed, width * sizeof(int))
        self.n_stacks = max(self.n_stacks, width)
        self.n_ordered = 0
        for a in range(width):
            if self.data.allowed[a] and self.data.columns[a].slot < 0:
                self.listed[self.n_ordered] = a
                self.n_ordered += 1
        return 0

    cdef int begin_ordered(
        self, const Case* cases, Py_ssize_t n, int first, int end, ListScratch scratch
    ) except -1 nogil:
        # The data set's order of all rows is written as a list, and then partitioned to keep the root's
        # cases.
        cdef Py_ssize_t i, n_rows = self.data.n_rows
        cdef int j
        cdef const Ranked* column
        cdef const uint32_t* order
        if first == end:
            return 0
        reserve(scratch, &scratch.positions, n_rows * sizeof(int32_t))
        reserve(scratch, &scratch.entries, (n_rows + SPARE) * sizeof(Entry))
        cdef int32_t* to = scratch.positions
        cdef Entry* all_rows = scratch.entries
        memset(to, -1, n_rows * sizeof(int32_t))
        for i in range(n):
            to[cases[i].row] = i << FLAG_BITS
        for j in range(first, end):
            column = &self.data.columns[self.listed[j]]
            self.stacks[self.listed[j]].origin = 0
            order = column.order
            for i in range(n_rows):
                all_rows[i] = (order[i] & ROW_MASK) << FLAG_BITS | order[i] >> NEW_VALUE_BIT
            for i in range(column.n_known, n_rows):  # unknown counts as one more value
                all_rows[i] = (all_rows[i] & ~FLAGS) | UNKNOWN | (i == column.n_known)
            self.kernels.partition_list(all_rows, n_rows, to, self.room(self.listed[j], 0, n), NULL)
            tick(scratch, n_rows)
        return 0

    cdef int set_node(self, const NodeStats* stats, int n_slots, int parent_slots) except -1 nogil:
        cdef int slot, a
        self.n_listed = self.n_ordered
        for slot in range(n_slots, self.data.n_binned):
            a = self.data.binned[slot]
            if self.data.allowed[a]:
                self.listed[self.n_listed] = a
                self.n_listed += 1
                if slot < parent_slots:
                    self.begin_binned(a, stats)
                    tick(self, stats.n)
        return 0

    cdef int begin_binned(self, int attribute, const NodeStats* stats) except -1 nogil:
        cdef const Ranked* column = &self.data.columns[attribute]
        cdef const uint16_t* bins = self.data.bins + column.slot
        cdef const Case* cases = stats.cases
        cdef Py_ssize_t i, start = stats.start, n = stats.n, width = self.data.n_binned
        cdef int32_t n_values = column.n_values, first_bin = column.first_bin
        self.stacks[attribute].origin = start
        cdef Entry* entries = self.room(attribute, start, start + n)
        reserve(self.scratch, &self.scratch.positions, (n_values + 2 + FEW_CASES) * sizeof(int32_t))
        cdef int32_t* keys = self.scratch.positions
        if n <= FEW_CASES and n * n < 4 * n_values:  # comparing costs n * n, and counting costs n_values
            for i in range(n):
                keys[i] = (bins[cases[i].row * width] - first_bin) * FEW_CASES + i
            place_by_comparing(keys, n, n_values, entries)
            return 0
        reserve(self.scratch, &self.scratch.entries, 2 * (n + BATCH) * sizeof(int32_t))
        cdef int32_t* codes = self.scratch.entries
        for i in range(n):
            codes[i] = bins[cases[i].row * width] - first_bin
        place_by_counting(codes, n, n_values, self.scratch.positions, entries)
        return 0

    cdef int partition(
        self, Partitioner partitioner, ListLayout layout, int first, int end, ListScratch scratch
    ) except -1 nogil:
        if first == end:
            return 0
        cdef const Py_ssize_t* targets = layout.targets
        cdef Py_ssize_t start = layout.start, n = layout.n
        cdef int j, b, n_growing = 0
        cdef int side = targets[0] != start  # of a two-way test: the one whose lists stay in place
        cdef Entry* entries
        reserve(scratch, &scratch.entries, (n + SPARE) * sizeof(Entry))
        reserve(scratch, &scratch.cursors, partitioner.n_branches * sizeof(Cursor))
        reserve(scratch, &scratch.growing, partitioner.n_branches * sizeof(int))
        for b in range(partitioner.n_branches):
            # if targets[b] >= 0: growing.append(b)
            scratch.growing[n_growing] = b
            n_growing += targets[b] >= 0
        cdef bint by_vectors = (
            self.params.vector_partitioning and partitioner.two_way and n >= MIN_VECTOR_ENTRIES
        )
        if by_vectors:
            write_destinations(scratch, partitioner, n, side)
        cdef const int32_t* to = scratch.positions
        cdef Entry* moved = scratch.entries

        for j in range(first, end):
            entries = self.room(self.listed[j], start, max(layout.end, start + n))
            if not partitioner.two_way:
                memcpy(moved, entries, n * sizeof(Entry))
                for b in range(partitioner.n_branches):
                    scratch.cursors[b].next = entries + (targets[b] - start) if targets[b] >= 0 else NULL
                    scratch.cursors[b].value = 0
                scatter(moved, n, partitioner, scratch.cursors, scratch.growing, n_growing)
            elif targets[1 - side] < 0:  # the other side is a leaf
                if by_vectors:
                    self.kernels.partition_list(entries, n, to, entries, NULL)
                else:
                    keep_one_side(entries, n, partitioner.routes, side)
            else:
                if not by_vectors:
                    keep_both_sides(entries, n, partitioner.routes, side, moved)
                elif partitioner.n_unknown:  # one pass cannot send an entry both ways
                    self.kernels.partition_list(entries, n, to + n, moved, NULL)
                    self.kernels.partition_list(entries, n, to, entries, NULL)
                else:
                    self.kernels.partition_list(entries, n, to, entries, moved)
                memcpy(
                    entries + partitioner.branches[side].n, moved,
                    partitioner.branches[1 - side].n * sizeof(Entry),
                )
            tick(scratch, n + partitioner.n_unknown * n_growing + partitioner.n_branches)
        return 0

    cdef int copy_node(self, SortedLists source, const NodeStats* stats) except -1 nogil:
        cdef int j, a
        self.n_listed = source.n_listed
        for j in range(self.n_listed):
            a = source.listed[j]
            self.listed[j] = a
            memcpy(self.room(a, 0, stats.n), list_at(source, a, stats.start), stats.n * sizeof(Entry))
        return 0

    cdef void swap_stacks(self, SortedLists other) noexcept nogil:
        cdef ListStack own
        cdef int j, a
        for j in range(self.n_listed):
            a = self.listed[j]
            own = self.stacks[a]
            self.stacks[a] = other.stacks[a]
            other.stacks[a] = own

    cdef inline Entry* room(self, int attribute, Py_ssize_t start, Py_ssize_t end) except NULL nogil:
        cdef ListStack* stack = &self.stacks[attribute]
        cdef size_t size = (end + SPARE - stack.origin) * sizeof(Entry)
        if size >= capacity(stack.entries):
            enlarge(<void**> &stack.entries, size)
        return stack.entries + (start - stack.origin)
