"""The loops that the compiler vectorises. core/_kernel_table.pxd says what each does."""

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int32_t, int64_t

from c45ens.tree.core._common cimport EPSILON
from c45ens.tree.core._kernel_table cimport LANES, CutSides, Input, Kernels, Leaders, Output, padded
from c45ens.tree.simd._compress cimport compress_list
from c45ens.tree.split._criterion cimport (
    NO_TEST, criterion_value, information_gain, mean_of, reaches, split_information,
)
from c45ens.tree.split._entropy cimport Reduced, fixed_point, logarithm, reduce, xlogx

cdef enum:
    CHUNK = 128  # cuts whose partial results are kept on the stack


cdef inline Py_ssize_t whole_vectors(Py_ssize_t n) noexcept nogil:
    """n rounded up to a multiple of LANES, so that a loop needs no scalar remainder."""
    return (n + LANES - 1) & ~(<Py_ssize_t> LANES - 1)


cdef inline double as_gain(double gain, double left, const CutSides* sides) noexcept nogil:
    """The gain of a cut with weight `left` before it, unless a side is too light.

    M is below m only where `min_cases` exceeds the cap. C4.5 then counts the cuts in between as candidates,
    but gives them no gain.
    """
    cdef double lighter = left if left < sides.known - left else sides.known - left
    gain = gain if reaches(lighter, sides.min_cases) else -EPSILON
    return gain if reaches(lighter, sides.min_side_weight) else NO_TEST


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
    """info[i] += xlogx(left[i]) + xlogx(total - left[i]), for n <= CHUNK. With `first`, `info` starts at 0.

    As one loop, the logarithms' long chains of dependent steps would fill the CPU's queues.
    """
    cdef double[CHUNK] left_exponent, left_s, right_exponent, right_s
    cdef Reduced one, other
    cdef Py_ssize_t i
    for i in range(whole_vectors(n)):
        one = reduce(left[i])
        other = reduce(total - left[i])
        left_exponent[i] = one.exponent
        left_s[i] = one.s
        right_exponent[i] = other.exponent
        right_s[i] = other.s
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
    cdef CutSides s = sides[0]  # a copy, which the stores below cannot change
    cdef double[CHUNK] branch_info
    cdef double gain
    cdef Py_ssize_t i, at = 0
    while at < n:
        add_both_sides(branch_info, weight + at, s.known, min(n - at, CHUNK), True)
        for i in range(whole_vectors(min(n - at, CHUNK))):
            gain = information_gain(s.known_info, branch_info[i], info[at + i], s.inverse_weight)
            info[at + i] = as_gain(gain, weight[at + i], &s)
            weight[at + i] = split_information(s.split_info_base, branch_info[i], s.inverse_weight)
        at += CHUNK


cdef double mean_gain(Input gain, Py_ssize_t n) noexcept nogil:
    cdef int64_t i, count = 0, total = 0, is_test
    for i in range(whole_vectors(n)):
        # if i < n and gain[i] > NO_TEST: count += 1; total += fixed_point(gain[i])
        is_test = (gain[i] > NO_TEST) & (i < n)
        count += is_test
        total += fixed_point(gain[i]) & -is_test
    return mean_of(total, count)


cdef void criterion_values(
    Output criteria, Input gain, Input split_info, Py_ssize_t n, double penalty, double min_gain, bint by_gain
) noexcept nogil:
    cdef Py_ssize_t i
    cdef double value
    for i in range(whole_vectors(n)):
        value = criterion_value(gain[i] - penalty, split_info[i], min_gain, by_gain)
        criteria[i] = value if gain[i] > -EPSILON else NO_TEST


cdef Leaders leaders(Input values, Py_ssize_t n) noexcept nogil:
    cdef int64_t i, value, is_near, floor = fixed_point(NO_TEST), top = floor, first = n, last = 0, count = 0
    for i in range(whole_vectors(n)):
        value = fixed_point(values[i])
        value = value if i < n else floor
        top = max(top, value)
        count += value > floor
    floor = top - fixed_point(1e-6)  # far more than TIE, since one tie can lead to the next
    for i in range(whole_vectors(n)):
        # if i < n and values[i] >= floor: first = min(first, i); last = max(last, i)
        is_near = -((fixed_point(values[i]) >= floor) & (i < n))
        first = min(first, (i & is_near) | (n & ~is_near))
        last = max(last, i & is_near)
    return Leaders(first, last, count)


cdef void partition_list(
    const int32_t* entries, Py_ssize_t n, const int32_t* to, int32_t* kept, int32_t* moved
) noexcept nogil:
    if moved:
        compress_list(entries, n, to, kept, moved, True)
    else:
        compress_list(entries, n, to, kept, NULL, False)


cdef bytes SUFFIX = __name__.rpartition("_kernels")[2].encode()
cdef Kernels kernels = Kernels(
    add=add,
    add_xlogx=add_xlogx,
    sum_classes=sum_classes,
    score_cuts=score_cuts,
    mean_gain=mean_gain,
    criterion_values=criterion_values,
    leaders=leaders,
    partition_list=partition_list,
    suffix=SUFFIX,
)
KERNELS = PyCapsule_New(&kernels, "kernels", NULL)
