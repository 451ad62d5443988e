"""The loops that vectorise; see _vectors.pxd."""

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int64_t

from c45ens.tree._common cimport EPSILON, TIE, Bits
from c45ens.tree._entropy cimport score, xlogx
from c45ens.tree._vectors cimport NOT_A_CUT, Gains, Input, Kernels, Output, Sides, padded


cdef inline int64_t fixed_point(double x) noexcept nogil:
    """A gain or score in units of 2^-36. Sums and maxima of integers vectorise; those of floats may not."""
    cdef Bits shifted, origin
    origin.real = 98304.0
    shifted.real = x + origin.real
    return shifted.signed_whole - origin.signed_whole


cdef void add(Output total, Input row, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(padded(n)):
        total[i] += row[i]


cdef void add_xlogx(Output total, Input row, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(padded(n)):
        total[i] += xlogx(row[i])


cdef void pair_xlogx(Output left, Input right, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(padded(n)):
        left[i] = xlogx(left[i]) + xlogx(right[i])


cdef void sum_classes(
    Output info, Output weight, Input left, Py_ssize_t stride, int n_classes, Py_ssize_t n
) noexcept nogil:
    """From each class's weight up to each of n values: all the weight, and xlogx summed over both sides."""
    cdef Py_ssize_t i, k
    cdef double total = left[n - 1]
    for i in range(padded(n)):
        info[i] = xlogx(left[i]) + xlogx(total - left[i])
        weight[i] = left[i]
    for k in range(1, n_classes):
        total = left[k * stride + n - 1]
        for i in range(padded(n)):
            info[i] += xlogx(left[k * stride + i]) + xlogx(total - left[k * stride + i])
            weight[i] += left[k * stride + i]


cdef Gains rate_cuts(Output info, Output weight, Py_ssize_t n, const Sides* sides) noexcept nogil:
    """Turn `info` into each cut's gain and `weight` into its split information."""
    cdef Sides s = sides[0]
    cdef Py_ssize_t i
    cdef double left, right, lighter, both, gain
    cdef int64_t count = 0, total = 0
    cdef Gains gains
    for i in range(padded(n)):
        left = weight[i]
        right = s.known - left
        both = xlogx(left) + xlogx(right)
        lighter = left if left < right else right
        gain = (s.known_info - both + info[i]) * s.per_weight
        gain = gain if lighter >= s.min_cases - TIE else -EPSILON
        info[i] = gain if (lighter >= s.least_side - TIE) & (<double> <int> i < n) else NOT_A_CUT
        weight[i] = (s.whole_info - both) * s.per_weight
    for i in range(padded(n)):
        count += info[i] > NOT_A_CUT
        total += fixed_point(info[i]) if info[i] > NOT_A_CUT else 0
    gains.count = count
    gains.mean = total / (count * 68719476736.0)
    return gains


cdef void score_cuts(
    Output scores, Input gain, Input split_info, Py_ssize_t n, double penalty, double least_gain, bint by_gain
) noexcept nogil:
    cdef Py_ssize_t i
    cdef double worth
    for i in range(padded(n)):
        worth = score(gain[i] - penalty, split_info[i], least_gain, by_gain)
        scores[i] = worth if gain[i] > -EPSILON else NOT_A_CUT


cdef Py_ssize_t best_cut(Input scores, Py_ssize_t n, bint last_wins) noexcept nogil:
    """The highest score's place. Only those near the top need the tie rule, which works in sequence."""
    cdef int64_t i, top = fixed_point(NOT_A_CUT), first = n, last = 0, best, low, high
    cdef double slack = -TIE if last_wins else TIE
    for i in range(padded(n)):
        top = max(top, fixed_point(scores[i]))
    top -= fixed_point(1e-6)
    for i in range(padded(n)):
        low = i if fixed_point(scores[i]) >= top else n
        high = i if fixed_point(scores[i]) >= top else 0
        first = min(first, low)
        last = max(last, high)
    best = first
    for i in range(first + 1, min(last + 1, n)):
        best = i if scores[i] > scores[best] + slack else best
    return best


cdef Kernels kernels = Kernels(add, add_xlogx, pair_xlogx, sum_classes, rate_cuts, score_cuts, best_cut)
KERNELS = PyCapsule_New(&kernels, "kernels", NULL)
