# A rule as the search holds it, and the best condition on one attribute.
#
# An attribute of n bins keeps bin n for unknown values, and n + 1 for levels too rare to be named.

from libc.math cimport INFINITY, log2
from libc.stdint cimport uint8_t
from libc.string cimport memset

cdef enum:
    MOST_CONDITIONS = 12
    NO_BIN = 255  # of a numeric attribute


cdef struct BinnedColumn:
    const uint8_t* bins  # per row
    const double* values  # per bin, a value in it
    int n_bins
    bint nominal
    double extra  # the length of each level after the first, or of "or unknown"; a bound's is 1


cdef struct BinCondition:
    int column
    uint8_t holds[256]  # per bin
    # Set by `settle`:
    uint8_t low, span
    double length


cdef struct DraftRule:
    int label, n
    double worth  # its gain less its price, when last polished
    BinCondition conditions[MOST_CONDITIONS]


cdef inline double extra_length(int n_levels) noexcept nogil:
    """A choice among more levels fits more noise."""
    return max(0.3, 0.15 * log2(max(n_levels, 1)))


cdef inline void settle(BinCondition* condition, const BinnedColumn* column) noexcept nogil:
    cdef int b, n = 0, last = NO_BIN
    cdef bint unknown = condition.holds[column.n_bins]
    for b in range(column.n_bins):
        if condition.holds[b]:
            n, last = n + 1, b
    condition.low, condition.span = last - max(n - 1, 0), max(n - 1, 0)
    if column.nominal:
        condition.length = 1 + column.extra * max(n + unknown - 1, 0)
    elif n:
        condition.length = max((condition.low > 0) + (last < column.n_bins - 1), 1) + column.extra * unknown
    else:
        condition.length = 1


cdef inline int place_of(const DraftRule* rule, int column) noexcept nogil:
    """Which condition tests the column; `rule.n` if none does."""
    cdef int c = 0
    while c < rule.n and rule.conditions[c].column != column:
        c += 1
    return c


cdef inline double length_of(const DraftRule* rule) noexcept nogil:
    cdef double length = 1
    cdef int c
    for c in range(rule.n):
        length += rule.conditions[c].length
    return length


cdef inline void count_failures(
    const BinCondition* condition, const BinnedColumn* column, uint8_t step, uint8_t* failures,
    Py_ssize_t n_rows
) noexcept nogil:
    """Add `step` for each row that fails the condition."""
    cdef const uint8_t* bins = column.bins
    cdef uint8_t low = condition.low, span = condition.span
    cdef uint8_t also = column.n_bins if condition.holds[column.n_bins] else low
    cdef Py_ssize_t i
    if column.nominal and span:
        for i in range(n_rows):
            failures[i] += step & (condition.holds[bins[i]] - 1)
    elif column.nominal and low == NO_BIN:
        for i in range(n_rows):
            failures[i] += step * (bins[i] != column.n_bins)
    else:
        for i in range(n_rows):
            failures[i] += step if (<uint8_t> (bins[i] - low) > span) & (bins[i] != also) else 0


cdef inline double best_levels(
    const double* gains, const BinnedColumn* column, double price, uint8_t* holds
) noexcept nogil:
    """The worth of the best group of levels, which is marked in `holds` unless that is NULL."""
    cdef double each = price * column.extra, more = 0
    cdef int b, top = 0
    for b in range(column.n_bins + 1):
        more += max(gains[b] - each, 0.0)
        if gains[b] > gains[top]:
            top = b
    if holds:
        for b in range(column.n_bins + 1):
            holds[b] = b == top or gains[b] > each
    return more + min(gains[top], each) - price


cdef inline double best_range(
    const double* gains, const BinnedColumn* column, double price, uint8_t* holds
) noexcept nogil:
    """The same for a run of bins, with or without the unknown values."""
    cdef int b, n = column.n_bins, start = 0, low = 0, high = 0
    cdef double best = -INFINITY, run = 0, worth
    for b in range(n):
        # `run` is the best that ends here, less the price of its lower bound.
        if run < -price:
            run, start = -price, b
        run += gains[b]
        worth = run - price if b < n - 1 or start == 0 else run
        if worth > best:
            best, low, high = worth, start, b + 1
    cdef bint unknown = gains[n] > price * column.extra
    best += max(gains[n] - price * column.extra, 0.0)
    if gains[n] - price > best:
        best, high, unknown = gains[n] - price, low, True
    if holds:
        memset(holds + low, 1, high - low)
        holds[n] = unknown
    return best


cdef inline double best_condition(
    const double* gains, const BinnedColumn* column, double price, uint8_t* holds
) noexcept nogil:
    if column.nominal:
        return best_levels(gains, column, price, holds)
    return best_range(gains, column, price, holds)
