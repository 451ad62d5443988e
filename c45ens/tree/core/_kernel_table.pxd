# The loops that vectorise. setup.py compiles _kernels.pyx once per instruction set, and vectors.py
# picks one; all do the same operations on each element, so the results are the same to the bit.
# They work in whole vectors, so every array needs room up to `padded(n)`.

from libc.stdint cimport int32_t, int64_t

from c45ens.tree.core._common cimport TIE, Bits

cdef enum:
    LANES = 8
    PADDING = 16

cdef extern from *:
    const double NOT_A_CUT "(-1.0)"  # below any gain or score
    ctypedef double* Output "double *__restrict"
    ctypedef const double* Input "const double *__restrict"


cdef struct Sides:  # the two sides of some cuts, and what those cuts have in common
    const double* left  # per class and cut, the weight up to the cut
    Py_ssize_t stride  # between classes
    const double* totals  # per class, the known weight
    int n_classes
    double known  # K
    double per_weight  # 1 / W
    double known_info  # I(n) of the known cases
    double whole_info  # xlogx(W) - xlogx(U)
    double least_side  # M
    double min_cases  # m


cdef struct Leaders:  # of some gains or scores
    Py_ssize_t first, last  # all that come near the highest lie between these
    Py_ssize_t count  # of all that are cuts
    double highest


cdef struct Best:
    Py_ssize_t place
    Py_ssize_t count  # of all that are cuts
    int64_t bar  # that a newcomer must exceed, as a `comparable`


cdef struct Kernels:
    void (*add)(Output total, Input row, double factor, Py_ssize_t n) noexcept nogil
    void (*add_xlogx)(Output total, Input row, Py_ssize_t n) noexcept nogil
    void (*sum_classes)(Output info, Output weight, Py_ssize_t n, const Sides* sides) noexcept nogil
    void (*rate_cuts)(Output info, Output weight, Py_ssize_t n, const Sides* sides) noexcept nogil
    double (*mean_gain)(Input gain, Py_ssize_t n) noexcept nogil
    void (*score)(
        Output scores, Input gain, Input split_info, Py_ssize_t n, double penalty, double least, bint by_gain
    ) noexcept nogil
    Leaders (*leaders)(Input scores, Py_ssize_t n) noexcept nogil
    void (*divide_list)(
        const int32_t* entries, Py_ssize_t n, const int32_t* to, int32_t* kept, int32_t* moved
    ) noexcept nogil
    const char* suffix  # of the modules built for the same instruction set


cdef inline Py_ssize_t padded(Py_ssize_t n) noexcept nogil:
    return (n + PADDING - 1) & ~(<Py_ssize_t> PADDING - 1)


cdef inline int64_t comparable(double score) noexcept nogil:
    """A gain or score in units of 2^-50: integers are compared and selected without a jump."""
    cdef Bits shifted
    shifted.real = score + 6
    return shifted.signed_whole


cdef inline void consider(Best* best, Py_ssize_t place, double score, bint last_wins) noexcept nogil:
    cdef int64_t value = comparable(score), wins = (best.bar - value) >> 63
    best.count += value > comparable(NOT_A_CUT)
    best.place ^= (best.place ^ place) & wins
    best.bar ^= (best.bar ^ (value + comparable(-TIE if last_wins else TIE) - comparable(0))) & wins


cdef inline Best best_of(
    const Kernels* kernels, const double* scores, Py_ssize_t n, bint last_wins
) noexcept nogil:
    """C4.5's tie rule works in sequence. In a long run, it need only see the scores near the top."""
    cdef Leaders leaders = kernels.leaders(scores, n) if n > 2 * LANES else Leaders(0, n - 1, 0, 0)
    cdef Best best = Best(0, 0, 0)
    cdef Py_ssize_t i
    for i in range(leaders.first, leaders.last + 1):
        consider(&best, i, scores[i], last_wins)
    best.count = max(best.count, leaders.count)
    return best
