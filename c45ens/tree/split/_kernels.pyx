"""The loops that vectorise; see _vectors.pxd."""

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int32_t, int64_t

from c45ens.tree.core._common cimport EPSILON, TIE
from c45ens.tree.core._kernel_table cimport LANES, NO_TEST, Input, Kernels, Leaders, Output, CutSides, padded
from c45ens.tree.simd._compress cimport compress_list
from c45ens.tree.split._entropy cimport FIXED_UNIT, Reduced, fixed_point, logarithm, reduce, criterion_value, xlogx

cdef enum:
    CHUNK = 128  # cuts whose partial results are kept on the stack


cdef inline Py_ssize_t whole_vectors(Py_ssize_t n) noexcept nogil:
    return (n + LANES - 1) & ~(<Py_ssize_t> LANES - 1)


cdef inline double as_gain(double gain, double left, const CutSides* sides) noexcept nogil:
    """The gain of a cut with weight `left` before it, unless a side is too light."""
    cdef double lighter = left if left < sides.known - left else sides.known - left
    gain = gain if lighter >= sides.min_cases - TIE else -EPSILON
    return gain if lighter >= sides.min_side_weight - TIE else NO_TEST


cdef void add(Output total, Input row, double factor, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(whole_vectors(n)):
        total[i] += factor * row[i]


cdef void add_xlogx(Output total, Input row, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(whole_vectors(n)):
        total[i] += xlogx(row[i])


cdef inline void add_both_sides(
    Output info, Input left, double total, Py_ssize_t n, bint first
) noexcept nogil:
    """Add xlogx(left) + xlogx(total - left) for a chunk. As one loop, its long chains would clog the CPU."""
    cdef double[CHUNK] left_exponent, left_s, right_exponent, right_s
    cdef Reduced one, other
    cdef Py_ssize_t i
    for i in range(whole_vectors(n)):
        one, other = reduce(left[i]), reduce(total - left[i])
        left_exponent[i], left_s[i] = one.exponent, one.s
        right_exponent[i], right_s[i] = other.exponent, other.s
    for i in range(whole_vectors(n)):
        info[i] = (0 if first else info[i]) + (
            left[i] * logarithm(left_exponent[i], left_s[i])
            + (total - left[i]) * logarithm(right_exponent[i], right_s[i])
        )


cdef inline void sum_weights(Output weight, Py_ssize_t n, const CutSides* sides) noexcept nogil:
    cdef Py_ssize_t i, k
    cdef const double* left = sides.left
    for i in range(padded(n)):
        weight[i] = left[i] + left[sides.stride + i]
    for k in range(2, sides.n_classes):
        add(weight, left + k * sides.stride, 1, padded(n))


cdef void sum_classes(Output info, Output weight, Py_ssize_t n, const CutSides* sides) noexcept nogil:
    """For each cut: xlogx summed over both sides' classes, and the weight up to it."""
    cdef Py_ssize_t k, at = 0
    sum_weights(weight, n, sides)
    while at < n:
        add_both_sides(info + at, sides.left + at, sides.totals[0], min(n - at, CHUNK), True)
        for k in range(1, sides.n_classes):
            add_both_sides(
                info + at, sides.left + k * sides.stride + at, sides.totals[k], min(n - at, CHUNK), False
            )
        at += CHUNK


cdef void score_cuts(Output info, Output weight, Py_ssize_t n, const CutSides* sides) noexcept nogil:
    """Turn `info` into each cut's gain and `weight` into its split information."""
    cdef CutSides s = sides[0]
    cdef double[CHUNK] both
    cdef Py_ssize_t i, at = 0
    while at < n:
        add_both_sides(both, weight + at, s.known, min(n - at, CHUNK), True)
        for i in range(whole_vectors(min(n - at, CHUNK))):
            info[at + i] = as_gain((s.known_info - both[i] + info[at + i]) * s.inverse_weight, weight[at + i], &s)
            weight[at + i] = (s.split_info_base - both[i]) * s.inverse_weight
        at += CHUNK


cdef double mean_gain(Input gain, Py_ssize_t n) noexcept nogil:
    """Of those that are cuts; NaN if none is."""
    cdef int64_t i, count = 0, total = 0, counts
    for i in range(whole_vectors(n)):
        counts = (gain[i] > NO_TEST) & (i < n)
        count += counts
        total += fixed_point(gain[i]) & -counts
    return total / (count * FIXED_UNIT)


cdef void criterion_values(
    Output criteria, Input gain, Input split_info, Py_ssize_t n, double penalty, double least, bint by_gain
) noexcept nogil:
    cdef Py_ssize_t i
    cdef double value
    for i in range(whole_vectors(n)):
        value = criterion_value(gain[i] - penalty, split_info[i], least, by_gain)
        criteria[i] = value if gain[i] > -EPSILON else NO_TEST


cdef Leaders leaders(Input criteria, Py_ssize_t n) noexcept nogil:
    cdef int64_t i, value, floor = fixed_point(NO_TEST), top = floor, first = n, last = 0, count = 0
    for i in range(whole_vectors(n)):
        value = fixed_point(criteria[i])
        value = value if i < n else floor
        top = max(top, value)
        count += value > floor
    floor = top - fixed_point(1e-6)
    for i in range(whole_vectors(n)):
        value = -((fixed_point(criteria[i]) >= floor) & (i < n))
        first = min(first, (i & value) | (n & ~value))
        last = max(last, i & value)
    return Leaders(first, last, count, top / FIXED_UNIT)


cdef void partition_list(
    const int32_t* entries, Py_ssize_t n, const int32_t* to, int32_t* kept, int32_t* moved
) noexcept nogil:
    """See `compress_list`. `kept` may be `entries`, and `moved` NULL."""
    if moved:
        compress_list(entries, n, to, kept, moved, True)
    else:
        compress_list(entries, n, to, kept, NULL, False)


cdef bytes SUFFIX = __name__.rpartition("_kernels")[2].encode()
cdef Kernels kernels = Kernels(
    add, add_xlogx, sum_classes, score_cuts, mean_gain, criterion_values, leaders, partition_list, SUFFIX
)
KERNELS = PyCapsule_New(&kernels, "kernels", NULL)
