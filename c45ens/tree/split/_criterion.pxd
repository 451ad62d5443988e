# How C4.5 chooses a node's test (Quinlan, 1993; the penalty of release8 is from Quinlan, 1996).
#
# This is the one statement of it. The plain search and every fast path call these functions, and differ only
# in how they reach the class weights. The notation is in core/_common.pxd. There are two variants:
# release8 is the last C4.5, and classic the early one that Dietterich (2000) used.
#
# 1. A node gets a test only if it is impure and can fill two branches (`is_worth_splitting`).
# 2. A nominal attribute offers one candidate test, if two of its branches reach m (`reaches`). A numeric
#    attribute offers a cut between each two neighbouring values that leaves M on both sides
#    (`min_side_weight`), unless the two are within `min_gap` (`is_narrow_gap`).
# 3. Each candidate is scored, by `information_gain` and `split_information`.
# 4. Each numeric attribute keeps one cut. Under release8 it is the first with the highest gain, which is then
#    reduced by `cut_penalty`. Under classic it is the last with the highest `criterion_value`, where the mean
#    gain is that of its own cuts. The attribute is *usable* if that cut's gain exceeds `min_usable_gain`.
# 5. The mean gain is taken over the usable attributes. A nominal one that `is_many_valued` is left out,
#    unless every attribute is so, or levels are grouped into subsets.
# 6. A test is *eligible* if its gain reaches the mean (`min_gain_for`, `is_eligible`). The first such test
#    with the highest gain ratio wins (`criterion_value`, `consider`). If there is none, the node is a leaf.
#
# Randomization (Dietterich, 2000) changes the last step: every eligible cut competes, not one per attribute,
# and the test is drawn from the best few. See _pool.pxd.
#
# The sources leave some of this open. ../interpretation.py lists those points, which a study can vary.

from libc.math cimport round
from libc.stdint cimport int64_t

from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._common cimport EPSILON, TIE, Bits
from c45ens.tree.core._context cimport GrowParams
from c45ens.tree.core._kernel_table cimport LANES, Kernels, Leaders
from c45ens.tree.core._tally cimport LeafStats
from c45ens.tree.split._entropy cimport FIXED_UNIT, log2_of_count

cdef extern from *:
    const double NO_TEST "(-1.0)"  # in place of a gain, where there is no candidate; below any real figure
    const double INELIGIBLE "(-1e-3)"  # the criterion value of a test that may not be chosen: -EPSILON
    const double NO_MEAN "1e6"  # C4.5's mean gain of no attributes, which no test reaches
    const double MANY_LEVELS "0.3"  # as a share of the training set's weight

cdef enum:
    MAX_SIDE_WEIGHT = 25  # C4.5's cap on M


cdef struct Best:  # the best of a sequence so far; it starts as zeros
    Py_ssize_t place
    Py_ssize_t count  # of the items that were not NO_TEST
    int64_t cutoff  # that a later item must exceed, as a `comparable`


cdef inline bint reaches(double value, double minimum) noexcept nogil:
    """value >= minimum, in a way that rounding cannot decide."""
    return value >= minimum - TIE


cdef inline bint is_worth_splitting(const GrowParams* params, LeafStats leaf) noexcept nogil:
    """Whether a test is looked for at a node that would otherwise be this leaf."""
    return leaf.error > TIE and reaches(leaf.weight, 2 * params.min_cases)


cdef inline double min_side_weight(const GrowParams* params, double known, int n_classes) noexcept nogil:
    """M, for an attribute of known weight K: a tenth of K per declared class, between m and the cap."""
    cdef double share = 0.1 * known / n_classes
    return min(share, <double> MAX_SIDE_WEIGHT) if share > params.min_cases else params.min_cases


cdef inline bint is_narrow_gap(const GrowParams* params, double lower, double upper) noexcept nogil:
    """Whether `min_gap` forbids a cut between two neighbouring values."""
    return lower >= upper - params.min_gap


cdef inline bint has_narrow_gaps(const GrowParams* params, const Ranked* column) noexcept nogil:
    """Whether `is_narrow_gap` may hold anywhere in a numeric attribute. If not, nobody need ask it."""
    return params.min_gap and column.closest <= 2 * params.min_gap


cdef inline double information_gain(
    double known_info, double branch_info, double class_info, double inverse_weight
) noexcept nogil:
    """(I(known cases) - Σ I(branch)) / W. Dividing by W, not K, is C4.5's discount for unknown values.

    `branch_info` is Σ xlogx(K_b), and `class_info` the sum of xlogx over every class of every branch.
    """
    return (known_info - branch_info + class_info) * inverse_weight


cdef inline double split_information(double base, double branch_info, double inverse_weight) noexcept nogil:
    """The entropy of the branches' weights, with the unknown cases as one more branch.

    `base` is xlogx(W) - xlogx(U), and `branch_info` is Σ xlogx(K_b).
    """
    return (base - branch_info) * inverse_weight


cdef inline double cut_penalty(Py_ssize_t n_cuts, double inverse_weight) noexcept nogil:
    """What release8 takes off a numeric attribute's gain for having had that many candidate cuts."""
    return log2_of_count(n_cuts) * inverse_weight


cdef inline double min_usable_gain(const GrowParams* params) noexcept nogil:
    """What a cut's gain, less any penalty, must exceed. Under classic a gain of 0 will do."""
    return -EPSILON if params.classic and params.zero_gain_is_usable else TIE


cdef inline bint is_many_valued(int n_levels, double training_weight) noexcept nogil:
    """Whether a nominal attribute has so many levels that its gain would inflate the mean."""
    return n_levels >= MANY_LEVELS * round(training_weight)


cdef inline double mean_of(int64_t total, int64_t count) noexcept nogil:
    """The mean of `count` gains whose `fixed_point` values sum to `total`; NaN if there are none."""
    return total / (count * FIXED_UNIT)


cdef inline double min_gain_for(double mean_gain) noexcept nogil:
    """The gain that an eligible test must reach."""
    return mean_gain - EPSILON


cdef inline bint uses_mean_gain(const GrowParams* params, bint at_random) noexcept nogil:
    """Whether a node's tests must reach the mean gain. If not, the mean counts as 0."""
    return params.mean_gain_filter or not at_random


cdef inline bint is_eligible(double gain, double split_info, double min_gain) noexcept nogil:
    """Whether a test may compete by gain ratio. A split information near 0 would inflate the ratio."""
    return (split_info > EPSILON) & reaches(gain, min_gain)


cdef inline double criterion_value(
    double gain, double split_info, double min_gain, bint by_gain
) noexcept nogil:
    """What tests are compared by: the gain ratio, or with `by_gain` the gain; or else INELIGIBLE."""
    cdef double ratio = gain / split_info
    if by_gain:
        return gain if (split_info > TIE) & (gain > -EPSILON) else INELIGIBLE
    return ratio if is_eligible(gain, split_info, min_gain) else INELIGIBLE


cdef inline bint compares_by_ratio(const GrowParams* params) noexcept nogil:
    """Whether gain ratios alone decide, with or without randomization."""
    return not (params.by_gain or params.draw_by_gain)


cdef inline int64_t comparable(double value) noexcept nogil:
    """An integer that grows with a gain or ratio: the bits of value + 6, which rise 2^50 per unit below 2."""
    cdef Bits shifted
    shifted.as_double = value + 6
    return shifted.as_signed


cdef inline void consider(Best* best, Py_ssize_t place, double value, bint last_wins) noexcept nogil:
    """Show `best` the next item of a sequence. Values within TIE tie, and the first or the last of them wins.

    This is, without a jump:

        if value > NO_TEST: best.count += 1
        if value > best.cutoff:
            best.place = place
            best.cutoff = value - TIE if last_wins else value + TIE
    """
    cdef int64_t bits = comparable(value)
    cdef int64_t wins = (best.cutoff - bits) >> 63  # all ones or all zeros
    best.count += bits > comparable(NO_TEST)
    best.place ^= (best.place ^ place) & wins
    best.cutoff ^= (best.cutoff ^ (bits + comparable(-TIE if last_wins else TIE) - comparable(0))) & wins


cdef inline Best best_of(
    const Kernels* kernels, const double* values, Py_ssize_t n, bint last_wins
) noexcept nogil:
    """`consider` n values in order. The array must have room for `padded(n)`.

    Ties are settled in sequence, which does not vectorise. So a kernel first finds the part of a long array
    that comes near the top, and only that part is considered.
    """
    cdef Leaders leaders = kernels.leaders(values, n) if n > 2 * LANES else Leaders(0, n - 1, 0)
    cdef Best best = Best(0, 0, 0)
    cdef Py_ssize_t i
    for i in range(leaders.first, leaders.last + 1):
        consider(&best, i, values[i], last_wins)
    best.count = max(best.count, leaders.count)
    return best
