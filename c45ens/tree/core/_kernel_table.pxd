# The table of kernels: the loops that the compiler vectorises. setup.py compiles split/_kernels.pyx once per
# instruction set, and simd/builds.py picks one. All builds do the same operations on each element, so their
# results are the same to the bit.
#
# Kernels work in whole vectors. Every array of n items must therefore have room for `padded(n)`, and the
# items past n may be overwritten. An `Output` must not overlap any other argument.

from libc.stdint cimport int32_t

cdef enum:
    LANES = 8  # doubles in the widest vector
    PADDING = 16  # arrays have room for a multiple of this many items; see `padded`

cdef extern from *:
    ctypedef double* Output "double *__restrict"
    ctypedef const double* Input "const double *__restrict"


cdef struct CutSides:  # the class weights on both sides of some cuts, and what those cuts have in common
    const double* left  # classes x cuts: the weight up to the cut
    Py_ssize_t stride  # between the classes of `left`
    const double* totals  # per class, the known weight
    int n_classes
    double known  # K
    double inverse_weight  # 1 / W
    double known_info  # I(n) of the known cases
    double split_info_base  # xlogx(W) - xlogx(U)
    double min_side_weight  # M
    double min_cases  # m


cdef struct Leaders:  # of an array of gains or criterion values
    Py_ssize_t first, last  # all the items that come near the highest lie between these, inclusive
    Py_ssize_t count  # of the items that are not NO_TEST


cdef struct Kernels:
    # total[i] += factor * row[i]
    void (*add)(Output total, Input row, double factor, Py_ssize_t n) noexcept nogil
    # total[i] += xlogx(row[i])
    void (*add_xlogx)(Output total, Input row, Py_ssize_t n) noexcept nogil
    # For each of n cuts, write in `info` the sum of xlogx over the classes of both sides, and in `weight` the
    # weight of the left side. There must be at least two classes.
    void (*sum_classes)(Output info, Output weight, Py_ssize_t n, const CutSides* sides) noexcept nogil
    # Turn those sums into each cut's gain and split information. The gain is NO_TEST if a side is too light.
    void (*score_cuts)(Output info, Output weight, Py_ssize_t n, const CutSides* sides) noexcept nogil
    # The mean of the gains that are not NO_TEST; NaN if there are none.
    double (*mean_gain)(Input gain, Py_ssize_t n) noexcept nogil
    # Write each test's `criterion_value`, with `penalty` taken off its gain; NO_TEST if gain <= -EPSILON.
    void (*criterion_values)(
        Output criteria, Input gain, Input split_info, Py_ssize_t n, double penalty, double min_gain,
        bint by_gain,
    ) noexcept nogil
    # Where the highest of n values lie.
    Leaders (*leaders)(Input values, Py_ssize_t n) noexcept nogil
    # As `compress_list` in simd/_compress.pxd. `kept` may be `entries`, and `moved` may be NULL.
    void (*partition_list)(
        const int32_t* entries, Py_ssize_t n, const int32_t* to, int32_t* kept, int32_t* moved
    ) noexcept nogil
    const char* suffix  # of the names of the modules that were built for the same instruction set


cdef inline Py_ssize_t padded(Py_ssize_t n) noexcept nogil:
    """n rounded up to a multiple of PADDING."""
    return (n + PADDING - 1) & ~(<Py_ssize_t> PADDING - 1)
