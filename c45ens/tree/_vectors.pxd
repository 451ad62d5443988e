# The loops that vectorise. setup.py compiles _kernels.pyx once per instruction set, and vectors.py
# picks one; all do the same operations on each element, so the results are the same to the bit.
# Arrays are read and written in whole blocks of LANES.

cdef enum:
    LANES = 8

cdef extern from *:
    const double NOT_A_CUT "(-1.0)"  # below any gain or score
    ctypedef double* Output "double *__restrict"
    ctypedef const double* Input "const double *__restrict"


cdef struct Sides:  # what all cuts of one attribute at one node have in common
    double known  # K
    double per_weight  # 1 / W
    double known_info  # I(n) of the known cases
    double whole_info  # xlogx(W) - xlogx(U)
    double least_side  # M
    double min_cases  # m


cdef struct Gains:  # a summary of one attribute's candidate cuts
    Py_ssize_t count
    double mean


cdef struct Kernels:
    void (*add)(Output total, Input row, Py_ssize_t n) noexcept nogil
    void (*add_xlogx)(Output total, Input row, Py_ssize_t n) noexcept nogil
    void (*pair_xlogx)(Output left, Input right, Py_ssize_t n) noexcept nogil
    void (*sum_classes)(
        Output info, Output weight, Input left, Py_ssize_t stride, int n_classes, Py_ssize_t n
    ) noexcept nogil
    Gains (*rate_cuts)(Output info, Output weight, Py_ssize_t n, const Sides* sides) noexcept nogil
    void (*score_cuts)(
        Output scores, Input gain, Input split_info, Py_ssize_t n, double penalty, double least_gain, bint by_gain
    ) noexcept nogil
    Py_ssize_t (*best_cut)(Input scores, Py_ssize_t n, bint last_wins) noexcept nogil


cdef inline Py_ssize_t padded(Py_ssize_t n) noexcept nogil:
    return (n + LANES - 1) & ~(<Py_ssize_t> LANES - 1)
