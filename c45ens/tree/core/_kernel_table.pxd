# The loops that vectorise. setup.py compiles _kernels.pyx once per instruction set, and vectors.py
# picks one; all do the same operations on each element, so the results are the same to the bit.
# They work in whole vectors, so every array needs room up to `padded(n)`.

from libc.stdint cimport int32_t, int64_t

from c45ens.tree.core._common cimport TIE, Bits

cdef enum:
    LANES = 8
    PADDING = 16

cdef extern from *:
    const double NO_TEST "(-1.0)"  # below any gain or criterion
    ctypedef double* Output "double *__restrict"
    ctypedef const double* Input "const double *__restrict"


cdef struct CutSides:  # the two sides of some cuts, and what those cuts have in common
    const double* left  # per class and cut, the weight up to the cut
    Py_ssize_t stride  # between classes
    const double* totals  # per class, the known weight
    int n_classes
    double known  # K
    double inverse_weight  # 1 / W
    double known_info  # I(n) of the known cases
    double split_info_base  # xlogx(W) - xlogx(U)
    double min_side_weight  # M
    double min_cases  # m


cdef struct Leaders:  # of some gains or criteria
    Py_ssize_t first, last  # all that come near the highest lie between these
    Py_ssize_t count  # of all that are cuts
    double highest


cdef struct Best:
    Py_ssize_t place
    Py_ssize_t count  # of all that are cuts
    int64_t cutoff  # that a newcomer must exceed, as a `comparable`


cdef struct Kernels:
    void (*add)(Output total, Input row, double factor, Py_ssize_t n) noexcept nogil
    void (*add_xlogx)(Output total, Input row, Py_ssize_t n) noexcept nogil
    void (*sum_classes)(Output info, Output weight, Py_ssize_t n, const CutSides* sides) noexcept nogil
    void (*score_cuts)(Output info, Output weight, Py_ssize_t n, const CutSides* sides) noexcept nogil
    double (*mean_gain)(Input gain, Py_ssize_t n) noexcept nogil
    void (*criterion_values)(
        Output criteria, Input gain, Input split_info, Py_ssize_t n, double penalty, double least, bint by_gain
    ) noexcept nogil
    Leaders (*leaders)(Input criteria, Py_ssize_t n) noexcept nogil
    void (*partition_list)(
        const int32_t* entries, Py_ssize_t n, const int32_t* to, int32_t* kept, int32_t* moved
    ) noexcept nogil
    const char* suffix  # of the modules built for the same instruction set


cdef inline Py_ssize_t padded(Py_ssize_t n) noexcept nogil:
    return (n + PADDING - 1) & ~(<Py_ssize_t> PADDING - 1)


cdef inline int64_t comparable(double criterion) noexcept nogil:
    """A gain or criterion in units of 2^-50: integers are compared and selected without a jump."""
    cdef Bits shifted
    shifted.as_double = criterion + 6
    return shifted.as_signed


cdef inline void consider(Best* best, Py_ssize_t place, double criterion, bint last_wins) noexcept nogil:
    cdef int64_t value = comparable(criterion), wins = (best.cutoff - value) >> 63
    best.count += value > comparable(NO_TEST)
    best.place ^= (best.place ^ place) & wins
    best.cutoff ^= (best.cutoff ^ (value + comparable(-TIE if last_wins else TIE) - comparable(0))) & wins


cdef inline Best best_of(
    const Kernels* kernels, const double* criteria, Py_ssize_t n, bint last_wins
) noexcept nogil:
    """C4.5's tie rule works in sequence. In a long run, it need only see the criteria near the top."""
    cdef Leaders leaders = kernels.leaders(criteria, n) if n > 2 * LANES else Leaders(0, n - 1, 0, 0)
    cdef Best best = Best(0, 0, 0)
    cdef Py_ssize_t i
    for i in range(leaders.first, leaders.last + 1):
        consider(&best, i, criteria[i], last_wins)
    best.count = max(best.count, leaders.count)
    return best
