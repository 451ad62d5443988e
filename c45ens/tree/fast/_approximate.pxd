# Scoring cuts in float32, from integer sums, and searching the results. The header of _screen.pyx bounds the
# error. All arrays here are read and written in whole vectors, so they need SPARE items of room at the end.

from libc.stdint cimport int32_t

from c45ens.tree.core._common cimport EPSILON
from c45ens.tree.core._intrinsics cimport leading_zeros, lowest_bit, popcount
from c45ens.tree.fast._prefix_sums cimport PrefixSums
from c45ens.tree.simd._lanes cimport (
    WIDTH, Floats, Ints, first_bits, first_lanes, floats, from_bits, greater, greatest, ints, load,
    load_floats, multiply_add, packing, select, signs, store, store_floats, to_bits, to_floats, total, where,
)

cdef enum:
    UNIT_BITS = 30  # a node's weight is scaled to just under 2^30 units


cdef struct Scaling:  # from sums of `add_xlogx` to figures
    float per_unit  # 1 / W, in units
    float gain, split_info  # what each is if its sum is 0


cdef inline Floats add_xlogx(Floats so_far, Ints units) noexcept nogil:
    """so_far + x·log2(x / 2^30), where x is `units`, from 0 to 2^30.

    The logarithm is the float's exponent plus a polynomial in its mantissa, which errs by at most 1.4e-5.
    """
    cdef Floats x = to_floats(units)
    cdef Floats exponent = to_floats((to_bits(x) >> 23) - ints(127 + UNIT_BITS))
    cdef Floats mantissa = from_bits((to_bits(x) & ints(0x007FFFFF)) | ints(0x3F800000))
    cdef Floats log = multiply_add(floats(0.04487356171011925), mantissa, floats(-0.41656333208084106))
    log = multiply_add(log, mantissa, floats(1.6311477422714233))
    log = multiply_add(log, mantissa, floats(-3.5507915019989014))
    log = multiply_add(log, mantissa, floats(5.091709613800049))
    log = multiply_add(log, mantissa, floats(-2.800363779067993))
    return multiply_add(x, log + exponent, so_far)


cdef inline Floats both_sides(Ints left, int32_t whole) noexcept nogil:
    """That term for the weight on the left of each cut, plus the one for the rest of `whole`."""
    return add_xlogx(add_xlogx(floats(0), left), ints(whole) - left)


cdef inline float score_approximately(
    PrefixSums sums, int first, int end, Scaling scaling, float* gains, float* split_infos, int n_classes
) noexcept nogil:
    """Score the cuts after the values from `first` to `end` of `sums`, and return the highest gain.

    The rest of the last vector gets a gain of -1, so that later loops need not mask it.
    """
    cdef const int32_t* row
    cdef Floats sides, classes, gain, top = floats(-1)
    cdef int k
    while first < end:
        row = sums.rows + n_classes * sums.stride
        sides = both_sides(load(row + first), row[sums.n - 1])
        classes = -sides
        for k in range(n_classes):
            row = sums.rows + k * sums.stride
            classes = classes + both_sides(load(row + first), row[sums.n - 1])
        gain = multiply_add(classes, floats(scaling.per_unit), floats(scaling.gain))
        gain = select(first_lanes(end - first), gain, floats(-1))
        top = greater(top, gain)
        store_floats(gains + first, gain)
        store_floats(
            split_infos + first, multiply_add(sides, floats(-scaling.per_unit), floats(scaling.split_info))
        )
        first += WIDTH
    return greatest(top)


cdef inline int count_below(const int32_t* ascending, int n, int32_t cutoff) noexcept nogil:
    """How many of n ascending numbers are below `cutoff`.

    It scans from the start, where the answer mostly is.
    """
    cdef int i = 0
    cdef unsigned reach = ~signs(load(ascending) - ints(cutoff)) & first_bits(WIDTH)
    while reach == 0 and i + WIDTH < n:
        i += WIDTH
        reach = ~signs(load(ascending + i) - ints(cutoff)) & first_bits(WIDTH)
    return min(n, i + lowest_bit(reach | 1u << WIDTH))


cdef inline int count_up_to(const int32_t* ascending, int n, int32_t cutoff) noexcept nogil:
    """How many of them are at most `cutoff`.

    It scans from the end, and may read a vector before the start.
    """
    cdef unsigned within = ~signs(ints(cutoff) - load(ascending + n - WIDTH)) & first_bits(WIDTH)
    while within == 0 and n > WIDTH:
        n -= WIDTH
        within = ~signs(ints(cutoff) - load(ascending + n - WIDTH)) & first_bits(WIDTH)
    return max(0, n - WIDTH + 31 - leading_zeros(2 * within + 1))  # just past the highest lane that is within


cdef inline int list_lanes(int32_t* places, int first, Ints mask) noexcept nogil:
    """Write the places of the lanes picked, counting from `first`, and return how many."""
    store(places, packing(signs(mask)) + ints(first))
    return popcount(signs(mask))


cdef inline int list_reaching(
    const float* gains, int first, int end, float cutoff, int32_t* places
) noexcept nogil:
    """places = [i for i in range(first, end) if gains[i] >= cutoff]. Returns how many.

    The rest of the last vector must be below `cutoff`.
    """
    cdef int n = 0
    while first < end:
        n += list_lanes(places + n, first, where(load_floats(gains + first) >= floats(cutoff)))
        first += WIDTH
    return n


cdef inline double sum_gains(const float* gains, int first, int end) noexcept nogil:
    """The sum of the positive gains from `first` to `end`.

    A float adds only 16 of them, to bound its rounding.
    """
    cdef double result = 0
    cdef Floats some
    cdef int stop
    while first < end:
        some = floats(0)
        stop = min(end, first + 16 * WIDTH)
        while first < stop:
            some = some + greater(load_floats(gains + first), floats(0))
            first += WIDTH
        result += total(some)
    return result


cdef struct ErrorBounds:  # which cuts are eligible, and what their ratios can be
    float error  # of gains and split information
    float penalty  # taken off each gain
    float surely, maybe  # a cut surely, or maybe, has enough gain if its approximate gain reaches these


cdef inline Floats lower_ratios(
    const float* gains, const float* split_infos, ErrorBounds bounds
) noexcept nogil:
    """For one vector of cuts: a lower bound on the gain ratio if the cut is surely eligible, and else -1."""
    cdef Floats gain = load_floats(gains) - floats(bounds.penalty), split_info = load_floats(split_infos)
    return select(
        where(gain >= floats(bounds.surely)) & where(split_info > floats(EPSILON + bounds.error)),
        (gain - floats(bounds.error)) / (split_info + floats(bounds.error)), floats(-1),
    )


cdef inline int list_contenders(
    const float* gains, const float* split_infos, int first, int end, ErrorBounds bounds, float cutoff,
    int32_t* places,
) noexcept nogil:
    """List the cuts that may be eligible and whose ratio may reach `cutoff`, and return how many.

    That is where gain >= maybe and (gain + error) / (split_info - error) >= cutoff, with no division.
    """
    cdef Floats gain, needed, error = floats(bounds.error)
    cdef int n = 0
    while first < end:
        gain = load_floats(gains + first) - floats(bounds.penalty)
        needed = floats(cutoff) * (load_floats(split_infos + first) - error) - error
        n += list_lanes(places + n, first, where(gain >= greater(needed, floats(bounds.maybe))))
        first += WIDTH
    return n
