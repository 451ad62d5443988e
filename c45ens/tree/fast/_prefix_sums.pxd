# The class weights up to each value of a numeric attribute, from its list or its bins.
#
# The weights are integer *units* (see _screen.pyx), since a running sum of integers can be taken a vector at
# a time without changing the result. Arrays are read and written in whole vectors.

from libc.stdint cimport int32_t

from c45ens.tree.core._intrinsics cimport popcount
from c45ens.tree.simd._lanes cimport (
    WIDTH, Ints, bits_over, first_bits, first_lanes, ints, last_lane, load, load_rounded, look_up, packing,
    permute, running_sums, signs, store, where,
)
from c45ens.tree.split._lists cimport Entry

cdef enum:
    MAX_LISTED_CLASSES = 14  # with more, it is quicker to follow the one class that each case changes
    FEW_CLASSES = 4  # as many as the two low bits of `Units.weights` can tell apart


cdef struct PrefixSums:
    int32_t* rows  # one per class, then one for all classes; a zero precedes each
    Py_ssize_t stride
    int32_t* ends  # per value: its bin, or its last entry in the list
    int n  # values so far


cdef struct Units:  # per case of the node
    int32_t* weights  # shifted left by two, over the low bits of `classes`
    int32_t* classes  # its class's place among the node's; needed only past FEW_CLASSES


cdef struct GatheredUnits:  # the same for a vector of entries
    Ints weights, classes


cdef inline GatheredUnits gather_units(
    Units units, const Entry* entries, Py_ssize_t step, int n_classes
) noexcept nogil:
    """The units and classes of the cases of a vector of entries, which lie `step` apart in a list."""
    cdef GatheredUnits gathered
    gathered.weights = look_up(units.weights, entries, step)
    gathered.classes = gathered.weights & ints(3)
    if n_classes > FEW_CLASSES:
        gathered.classes = look_up(units.classes, entries, step)
    gathered.weights = (gathered.weights >> 2) & ints(0x3FFFFFFF)
    return gathered


cdef inline Ints of_class(GatheredUnits gathered, int k) noexcept nogil:
    """Each lane's units if its case is of class k, and else 0."""
    return gathered.weights & where(gathered.classes == ints(k))


cdef inline unsigned value_starts(const Entry* entries) noexcept nogil:
    """A bit for each of a vector of entries: whether it has the flag NEW_VALUE."""
    return signs(load(entries) << 31)


cdef inline void sum_entries(
    PrefixSums* sums, Units units, const Entry* entries, int first, int end, int n_known,
    const int32_t* before, Py_ssize_t before_stride, int n_classes,
) noexcept nogil:
    """Append the values that end among a list's entries from `first` to `end`.

    The list has `n_known` entries of known value. `before` has each class's weight up to `first`,
    `before_stride` apart. With a constant `n_classes` the sums stay in registers. The plain loop is:

        running = before
        for i in range(first, end):
            running[class of entry i] += its units
            if i + 1 == n_known or entries[i + 1] & NEW_VALUE:
                rows.append([*running, sum(running)]); ends.append(i)
    """
    cdef Ints[MAX_LISTED_CLASSES] carried
    cdef Entry[8] last
    cdef PrefixSums to = sums[0]  # a copy, which the stores below cannot change
    cdef Ints places, running, all_classes
    cdef GatheredUnits gathered
    cdef const Entry* safe
    cdef unsigned ends
    cdef int k
    for k in range(n_classes):
        carried[k] = ints(before[k * before_stride])
    while first < end:
        safe = entries + first
        ends = value_starts(entries + first + 1)
        if n_known - first <= WIDTH:  # what lies past the list must not be used as an index
            store(last, load(safe) & first_lanes(n_known - first))
            safe = last
            ends = ends | 1u << (n_known - first - 1)
        ends &= first_bits(end - first)
        gathered = gather_units(units, safe, 1, n_classes)
        places = packing(ends)
        all_classes = ints(0)
        for k in range(n_classes):
            running = running_sums(of_class(gathered, k)) + carried[k]
            carried[k] = last_lane(running)
            running = permute(running, places)
            store(to.rows + k * to.stride + to.n, running)
            all_classes = all_classes + running
        store(to.rows + n_classes * to.stride + to.n, all_classes)
        store(to.ends + to.n, places + ints(first))
        to.n += popcount(ends)
        first += WIDTH
    sums.n = to.n


cdef inline void sum_bins(
    PrefixSums* sums, const double** counts, const double* totals, Py_ssize_t first_bin, int n_bins,
    double empty, double scale, int n_classes,
) noexcept nogil:
    """Append the values of an attribute's bins that are not empty.

    `counts` has each class's row of the histogram, and a weight of 1 is `scale` units. The plain loop is:

        for i in range(n_bins):
            if totals[first_bin + i] > empty:
                for k in classes: running[k] += round(counts[k][first_bin + i] * scale)
                rows.append([*running, sum(running)]); ends.append(i)
    """
    cdef PrefixSums to = sums[0]  # a copy, which the stores below cannot change
    cdef Ints places, running, all_classes
    cdef int32_t* row
    cdef unsigned present
    cdef int k, first = 0
    while first < n_bins:
        present = bits_over(totals + first_bin + first, empty) & first_bits(n_bins - first)
        places = packing(present)
        all_classes = ints(0)
        for k in range(n_classes):
            row = to.rows + k * to.stride + to.n
            running = running_sums(permute(load_rounded(counts[k] + first_bin + first, scale), places))
            running = running + ints((row - 1)[0])
            store(row, running)
            all_classes = all_classes + running
        store(to.rows + n_classes * to.stride + to.n, all_classes)
        store(to.ends + to.n, places + ints(first))
        to.n += popcount(present)
        first += WIDTH
    sums.n = to.n
