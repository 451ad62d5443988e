# C4.5's pessimistic estimate of a leaf's errors.

from libc.math cimport exp, log, sqrt

from c45ens.tree.core._common cimport TIE


cdef struct Confidence:
    double logarithm
    double z_squared


cdef inline Confidence confidence_of(double level) noexcept nogil:
    # C4.5 interpolates the normal deviate in this table, and its trees depend on the difference.
    cdef double[9] levels = [0, 0.001, 0.005, 0.01, 0.05, 0.10, 0.20, 0.40, 1.00]
    cdef double[9] deviates = [4.0, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0]
    cdef int i = 1
    while i < 8 and level > levels[i]:
        i += 1
    cdef double z = deviates[i - 1] + (deviates[i] - deviates[i - 1]) * (
        (level - levels[i - 1]) / (levels[i] - levels[i - 1])
    )
    return Confidence(log(level), z * z)


cdef inline double wilson_errors(double n, double e, double zz) noexcept nogil:
    cdef double h = e + 0.5
    if h >= n - TIE:
        return 0.67 * (n - e)
    return n * (h + zz / 2 + sqrt(zz * (h * (1 - h / n) + zz / 4))) / (n + zz) - e


cdef inline double added_errors(double n, double e, Confidence confidence) noexcept nogil:
    """What to add to the `e` errors seen in `n` cases, to reach their upper confidence limit."""
    if e >= 0.9999:
        return wilson_errors(n, e, confidence.z_squared)
    cdef double if_none = n * (1 - exp(confidence.logarithm / n))
    if e < 1e-6:
        return if_none
    return if_none + e * (wilson_errors(n, 1, confidence.z_squared) - if_none)
