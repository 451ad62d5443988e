# A rule as the search holds it, and the best condition on one column.
#
# A condition is the set of bins that pass. A column of n bins also has bin n for unknown values, and bin
# n + 1 for levels too rare to be named, which never pass.
#
# The search charges a penalty for each unit of a rule's *length*. The rule itself is one unit long, and so is
# each condition, or two for a range with both bounds. Each further level, or "or unknown", adds the column's
# `extra_length`, which is less than one unless the attribute has over a hundred levels.

from libc.math cimport INFINITY, log2
from libc.stdint cimport uint8_t
from libc.string cimport memset

cdef extern from *:  # macros, since a .pxd cannot give a variable a value; see `extra_length`
    const double MIN_EXTRA_LENGTH "0.3"
    const double EXTRA_LENGTH_PER_BIT "0.15"

cdef enum:
    MAX_CONDITIONS = 12
    N_BIN_NUMBERS = 256
    NO_BIN = 255  # no numeric column has a bin of this number


cdef struct BinnedColumn:
    const uint8_t* bins  # per row
    const double* bin_values  # per bin, a value that falls in it
    int n_bins  # without the two for unknown values and rare levels
    bint nominal
    double extra_length  # of each level after the first, and of "or unknown"


cdef struct BinnedCondition:
    int column
    uint8_t passes[N_BIN_NUMBERS]  # per bin, 1 or 0. In a numeric column, the known bins that pass are a run.
    # Set by `summarize`:
    uint8_t low  # the first bin of that run, or a nominal condition's only level; NO_BIN if none passes
    uint8_t span  # how many more known bins pass
    double length


cdef struct BinnedRule:
    int label
    int n_conditions
    double net_gain  # its gain less its penalty, as `RuleSearch.local_search` last found it
    BinnedCondition conditions[MAX_CONDITIONS]  # each on a different column


cdef inline double extra_length(int n_levels) noexcept nogil:
    """`BinnedColumn.extra_length`, for 0 or more levels. A choice among more levels can fit more noise."""
    return max(MIN_EXTRA_LENGTH, EXTRA_LENGTH_PER_BIT * log2(max(n_levels, 1)))


cdef inline void summarize(BinnedCondition* condition, const BinnedColumn* column) noexcept nogil:
    """Set a condition's `low`, `span` and `length`. Call it after each change to `passes`."""
    cdef int b, n_bounds, n_passing = 0, last = NO_BIN
    cdef bint unknown = condition.passes[column.n_bins]
    for b in range(column.n_bins):
        if condition.passes[b]:
            n_passing += 1
            last = b
    condition.span = max(n_passing - 1, 0)
    condition.low = last - condition.span
    if column.nominal:
        condition.length = 1 + column.extra_length * max(n_passing + unknown - 1, 0)
    elif n_passing:
        n_bounds = (condition.low > 0) + (last < column.n_bins - 1)
        condition.length = max(n_bounds, 1) + (column.extra_length if unknown else 0)
    else:  # "is unknown"
        condition.length = 1


cdef inline int find_condition(const BinnedRule* rule, int column) noexcept nogil:
    """The position of the rule's condition on a column, or `n_conditions` if it has none."""
    cdef int c = 0
    while c < rule.n_conditions and rule.conditions[c].column != column:
        c += 1
    return c


cdef inline double length_of(const BinnedRule* rule) noexcept nogil:
    """The length of a rule whose conditions have been summarized."""
    cdef double length = 1
    cdef int c
    for c in range(rule.n_conditions):
        length += rule.conditions[c].length
    return length


cdef inline void count_failures(
    const BinnedCondition* condition, const BinnedColumn* column, uint8_t step, uint8_t* failures,
    Py_ssize_t n_rows,
) noexcept nogil:
    """Count the rows that fail a summarized condition. `step` is 1, or 255 to take the count back.

        for i in range(n_rows):
            if not condition.passes[bins[i]]: failures[i] += step

    Looking up `passes` does not vectorize, so comparisons take its place where they can.
    """
    cdef const uint8_t* bins = column.bins
    cdef uint8_t low = condition.low, span = condition.span
    cdef uint8_t also = column.n_bins if condition.passes[column.n_bins] else low  # one more bin that passes
    cdef Py_ssize_t i
    if column.nominal and span:  # several levels
        for i in range(n_rows):
            failures[i] += step & (condition.passes[bins[i]] - 1)
    elif column.nominal and low == NO_BIN:  # "is unknown", where NO_BIN could be the bin of rare levels
        for i in range(n_rows):
            failures[i] += step * (bins[i] != column.n_bins)
    else:  # a run of bins; for a bin below `low`, the difference wraps round to a large one
        for i in range(n_rows):
            failures[i] += step if (<uint8_t> (bins[i] - low) > span) & (bins[i] != also) else 0


cdef inline double best_levels(
    const double* gains, const BinnedColumn* column, double penalty, uint8_t* passes
) noexcept nogil:
    """`best_condition` for a nominal column: its best bin, and each other that pays for its extra length."""
    cdef double level_penalty = penalty * column.extra_length, surplus = 0
    cdef int b, top = 0
    for b in range(column.n_bins + 1):
        surplus += max(gains[b] - level_penalty, 0.0)
        if gains[b] > gains[top]:
            top = b
    if passes:
        for b in range(column.n_bins + 1):
            passes[b] = b == top or gains[b] > level_penalty
    # The best bin adds no extra length, so it counts in full.
    return surplus + min(gains[top], level_penalty) - penalty


cdef inline double best_range(
    const double* gains, const BinnedColumn* column, double penalty, uint8_t* passes
) noexcept nogil:
    """`best_condition` for a numeric column: a run of bins, the unknown values, or both.

    This is Kadane's algorithm for the maximum subarray, with a penalty for each bound that the run needs.
    """
    cdef int b, n = column.n_bins, start = 0, low = 0, end = 0
    cdef double best = -INFINITY, run = 0, net_gain
    for b in range(n):
        # `run` is the gain of the best run that ends here, less the penalty for its lower bound, if any.
        if run < -penalty:
            run = -penalty
            start = b
        run += gains[b]
        # A run to the last bin has no upper bound. If it has no lower one either, it pays as "is known".
        net_gain = run - penalty if b < n - 1 or start == 0 else run
        if net_gain > best:
            best = net_gain
            low = start
            end = b + 1

    cdef bint unknown = gains[n] > penalty * column.extra_length
    best += max(gains[n] - penalty * column.extra_length, 0.0)
    if gains[n] - penalty > best:  # the unknown values alone
        best = gains[n] - penalty
        end = low
        unknown = True
    if passes:
        memset(passes + low, 1, end - low)
        passes[n] = unknown
    return best


cdef inline double best_condition(
    const double* gains, const BinnedColumn* column, double penalty, uint8_t* passes
) noexcept nogil:
    """The highest net gain of any condition on a column, given the `gains` of letting each bin pass.

    That is the sum over its bins, less `penalty` times its length. Unless `passes` is NULL, it must be all
    zeros, and the condition's bins are marked in it.
    """
    if column.nominal:
        return best_levels(gains, column, penalty, passes)
    return best_range(gains, column, penalty, passes)
