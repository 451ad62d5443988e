"""Sorted lists: a node's cases in order of value, kept so from parent to child with no further sort."""

cimport cython
from libc.stdint cimport INT32_MAX, INT32_MIN, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from c45ens.datasets._ranks cimport NEW_VALUE_BIT, ROW_MASK, Ranked
from c45ens.tree.core._partitioner cimport Route
from c45ens.tree.core._workspace cimport capacity, enlarge, release, reserve, tick
from c45ens.tree.simd._lanes cimport SPARE


cdef enum:
    FEW_CASES = 64
    BATCH = 4  # read before any is written; see split/__init__.py
    WORTH_VECTORS = 12  # entries


cdef struct Writer:
    Entry* next
    Entry flags  # of the entries passed over since the last one written


cdef inline void append_unless_absent(Writer* writer, int32_t place, Entry flags) noexcept nogil:
    """Append the case at `place`, or pass over it if that is -1, without a jump."""
    cdef int32_t absent = place >> 31
    writer.flags |= flags
    writer.next[0] = <Entry> (<uint32_t> place << FLAG_BITS) | writer.flags
    writer.next += 1 + absent
    writer.flags &= absent


cdef void keep_one_side(Entry* entries, Py_ssize_t n, const Route* routes, int side) noexcept nogil:
    cdef Writer kept = Writer(entries, 0)
    cdef Py_ssize_t i
    for i in range(n):
        append_unless_absent(&kept, routes[case_of(entries[i])].to[side], entries[i] & FLAGS)


cdef void keep_both_sides(
    Entry* entries, Py_ssize_t n, const Route* routes, int side, Entry* scratch
) noexcept nogil:
    """`side` stays in place, and the other goes to `scratch`."""
    cdef Writer kept = Writer(entries, 0), moved = Writer(scratch, 0)
    cdef Entry entry
    cdef int32_t here, there
    cdef Py_ssize_t i
    for i in range(n):
        entry = entries[i]
        here, there = routes[case_of(entry)].to[side], routes[case_of(entry)].to[1 - side]
        append_unless_absent(&kept, here, entry & FLAGS)
        append_unless_absent(&moved, there, entry & FLAGS)


cdef inline void append(Cursor* cursor, Py_ssize_t place, Entry entry, Py_ssize_t value) noexcept nogil:
    if cursor.next:
        cursor.next[0] = (place << FLAG_BITS) | (entry & UNKNOWN) | (value != cursor.value)
        cursor.next, cursor.value = cursor.next + 1, value


cdef void scatter(
    const Entry* entries, Py_ssize_t n, Partitioner partitioner, Cursor* cursors, const int* growing, int n_growing
) noexcept nogil:
    """Deal a list out to the branches of a many-way test. A case of unknown value goes to each."""
    cdef Py_ssize_t i, value = 0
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
            append(&cursors[b], partitioner.branches[b].n - partitioner.n_unknown + route.to[1], entries[i], value)


cdef void place_by_comparing(int32_t* keys, int n, int n_values, Entry* entries) noexcept nogil:
    """Sort a few keys, each a code times FEW_CASES plus a case, by counting the smaller ones."""
    cdef int32_t i, j, place, key, code, previous = -1, end = (n + 7) & ~7
    for i in range(n, end):
        keys[i] = INT32_MAX
    for i in range(n):
        place, key = 0, keys[i]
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
    """Sort the cases by their codes, after which there is room for as many ranks."""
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
cdef class SortedLists(Component):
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
        self.n_stacks, self.n_ordered = max(self.n_stacks, width), 0
        for a in range(width):
            if self.data.allowed[a] and self.data.columns[a].slot < 0:
                self.listed[self.n_ordered] = a
                self.n_ordered += 1
        return 0

    cdef int begin_ordered(self, const Case* cases, Py_ssize_t n) except -1 nogil:
        """The root's lists of ordered attributes: the data set's order, less the rows not in training."""
        cdef Py_ssize_t i, n_rows = self.data.n_rows
        cdef int j
        cdef const Ranked* column
        cdef const uint32_t* order
        if self.n_ordered == 0:
            return 0
        reserve(self, &self.places, n_rows * sizeof(int32_t))
        reserve(self, &self.scratch, (n_rows + SPARE) * sizeof(Entry))
        cdef int32_t* places = self.places
        cdef Entry* everyone = self.scratch
        memset(places, -1, n_rows * sizeof(int32_t))
        for i in range(n):
            places[cases[i].row] = i << FLAG_BITS
        for j in range(self.n_ordered):
            column = &self.data.columns[self.listed[j]]
            self.stacks[self.listed[j]].origin = 0
            order = column.order
            for i in range(n_rows):
                everyone[i] = (order[i] & ROW_MASK) << FLAG_BITS | order[i] >> NEW_VALUE_BIT
            for i in range(column.n_known, n_rows):
                everyone[i] = (everyone[i] & ~FLAGS) | UNKNOWN | (i == column.n_known)
            self.kernels.partition_list(everyone, n_rows, places, self.room(self.listed[j], 0, n), NULL)
            tick(self, n_rows)
        return 0

    cdef int select(self, const NodeStats* stats, int n_slots, int parent_slots) except -1 nogil:
        """List the attributes beyond the first `n_slots`. Those beyond `parent_slots` have lists already."""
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
        """Start the list of an attribute that was counted until this node."""
        cdef const Ranked* column = &self.data.columns[attribute]
        cdef const uint16_t* bins = self.data.bins + column.slot
        cdef const Case* cases = stats.cases
        cdef Py_ssize_t i, start = stats.start, n = stats.n, width = self.data.n_binned
        cdef int32_t n_values = column.n_values, first_bin = column.first_bin
        self.stacks[attribute].origin = start
        cdef Entry* entries = self.room(attribute, start, start + n)
        reserve(self, &self.places, (n_values + 2 + FEW_CASES) * sizeof(int32_t))
        cdef int32_t* places = self.places
        if n <= FEW_CASES and n * n < 4 * n_values:
            for i in range(n):
                places[i] = (bins[cases[i].row * width] - first_bin) * FEW_CASES + i
            place_by_comparing(places, n, n_values, entries)
            return 0
        reserve(self, &self.scratch, 2 * (n + BATCH) * sizeof(int32_t))
        cdef int32_t* codes = self.scratch
        for i in range(n):
            codes[i] = bins[cases[i].row * width] - first_bin
        place_by_counting(codes, n, n_values, places, entries)
        return 0

    cdef int partition(
        self, Py_ssize_t start, Py_ssize_t n, Partitioner partitioner, const Py_ssize_t* targets, Py_ssize_t end
    ) except -1 nogil:
        """Replace the top node's lists by its branches', which start at `targets` (-1: a leaf needs none)."""
        cdef int j, b, n_growing = 0, side = targets[0] != start
        cdef Entry* entries
        reserve(self, &self.scratch, (n + SPARE) * sizeof(Entry))
        reserve(self, &self.cursors, partitioner.n_branches * sizeof(Cursor))
        reserve(self, &self.growing, partitioner.n_branches * sizeof(int))
        for b in range(partitioner.n_branches):
            self.growing[n_growing] = b
            n_growing += targets[b] >= 0
        cdef bint by_vectors = self.params.vector_partitioning and partitioner.two_way and n >= WORTH_VECTORS
        if by_vectors and self.n_listed:
            self.write_destinations(partitioner, n, side)
        for j in range(self.n_listed):
            entries = self.room(self.listed[j], start, max(end, start + n))
            if not partitioner.two_way:
                memcpy(self.scratch, entries, n * sizeof(Entry))
                for b in range(partitioner.n_branches):
                    self.cursors[b].next = entries + (targets[b] - start) if targets[b] >= 0 else NULL
                    self.cursors[b].value = 0
                scatter(self.scratch, n, partitioner, self.cursors, self.growing, n_growing)
            elif targets[1 - side] < 0:
                if by_vectors:
                    self.kernels.partition_list(entries, n, self.places, entries, NULL)
                else:
                    keep_one_side(entries, n, partitioner.routes, side)
            else:
                if not by_vectors:
                    keep_both_sides(entries, n, partitioner.routes, side, self.scratch)
                elif partitioner.n_unknown:
                    self.kernels.partition_list(entries, n, self.places + n, self.scratch, NULL)
                    self.kernels.partition_list(entries, n, self.places, entries, NULL)
                else:
                    self.kernels.partition_list(entries, n, self.places, entries, self.scratch)
                memcpy(
                    entries + partitioner.branches[side].n, self.scratch,
                    partitioner.branches[1 - side].n * sizeof(Entry),
                )
            tick(self, n + partitioner.n_unknown * n_growing + partitioner.n_branches)
        return 0

    cdef int write_destinations(self, Partitioner partitioner, Py_ssize_t n, int side) except -1 nogil:
        """Put in `places` what `partition_list` needs to keep `side`, and if cases were split, the other."""
        reserve(self, &self.places, (2 if partitioner.n_unknown else 1) * n * sizeof(int32_t))
        cdef int32_t* to = self.places
        cdef const Route* routes = partitioner.routes
        cdef int32_t here, there
        cdef Py_ssize_t i
        for i in range(n):
            here, there = routes[i].to[side], routes[i].to[1 - side]
            to[i] = <uint32_t> (here if here >= 0 else there) << FLAG_BITS | (here & INT32_MIN)
        for i in range(n if partitioner.n_unknown else 0):
            to[n + i] = <uint32_t> routes[i].to[1 - side] << FLAG_BITS
        return 0

    cdef inline Entry* room(self, int attribute, Py_ssize_t start, Py_ssize_t end) except NULL nogil:
        """The entries at `start`, with room up to `end` and for those that branch-free loops overwrite."""
        cdef ListStack* stack = &self.stacks[attribute]
        cdef size_t size = (end + SPARE - stack.origin) * sizeof(Entry)
        if size >= capacity(stack.entries):
            enlarge(<void**> &stack.entries, size)
        return stack.entries + (start - stack.origin)
