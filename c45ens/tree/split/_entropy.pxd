# The arithmetic of information: x·log2(x), and sums that do not depend on their order.

from libc.math cimport fabs
from libc.stdint cimport int64_t, uint64_t

from c45ens.tree.core._common cimport Bits


cdef extern from *:
    const double FIXED_UNIT "68719476736.0"  # 2^36; see `fixed_point`

cdef enum:
    TABULATED = 1024

# xlogx(i) and log2(i) for the integers below TABULATED, and 0 at 0. They equal the computed values to the
# bit.
cdef double[TABULATED] XLOGX
cdef double[TABULATED] LOG2


cdef struct Reduced:  # log2(x) = exponent + 2·atanh(s) / ln 2, with |s| < 0.172
    double exponent
    double s


cdef inline Reduced reduce(double x) noexcept nogil:
    """The first half of a logarithm: write |x| as 2^exponent · m, with m near 1, and s = (m - 1) / (m + 1).

    It is `frexp` done on the bits, so that it vectorises. The sign is dropped because subtraction can leave a
    weight slightly below zero.
    """
    cdef Bits mantissa, exponent
    mantissa.as_double = fabs(x)
    # Adding 1 - sqrt(1/2) in the bits puts the mantissa between sqrt(1/2) and sqrt(2).
    cdef uint64_t shifted = mantissa.as_unsigned + <uint64_t> 0x00095F619980C433ULL
    mantissa.as_unsigned = (shifted & <uint64_t> 0x000FFFFFFFFFFFFFULL) + <uint64_t> 0x3FE6A09E667F3BCDULL
    exponent.as_unsigned = (shifted >> 52) | <uint64_t> 0x4330000000000000ULL  # 2^52 + 1023 + the exponent
    cdef double m = mantissa.as_double
    return Reduced(exponent.as_double - 4503599627371519.0, (m - 1) / (m + 1))  # less 2^52 + 1023


cdef inline double logarithm(double exponent, double s) noexcept nogil:
    """log2 from the result of `reduce`, by the series for atanh with Chebyshev's coefficients.

    Good to 2e-14.
    """
    cdef double z = s * s, zz = z * z
    return exponent + s * (
        (2.885390081777851 + 0.9617966941122649 * z)
        + zz * (
            (0.5770779426603044 + 0.41220922406110433 * z)
            + zz * (0.31990680380701336 + 0.28288502340748234 * z)
        )
    )


cdef inline double xlogx(double x) noexcept nogil:
    """x·log2(x), and 0 at 0.

    Unlike the C library's it has no jump or table, so loops over it vectorise, and it gives the same
    bits on every CPU.
    """
    cdef Reduced reduced = reduce(x)
    return x * logarithm(reduced.exponent, reduced.s)


cdef inline double log2_of_count(Py_ssize_t count) noexcept nogil:
    """log2(count), and 0 at 0, with the same bits on every CPU."""
    return LOG2[count] if count < TABULATED else xlogx(count) / count


cdef inline int64_t fixed_point(double x) noexcept nogil:
    """round(x * FIXED_UNIT), for a gain or a ratio, which is far below 2^15 in size.

    A sum of integers is the same in any order, so the compiler may vectorise it, and all paths agree on it.
    """
    cdef Bits shifted, origin
    origin.as_double = 98304.0  # 1.5 * 2^16, where the last bit is worth 2^-36
    shifted.as_double = x + origin.as_double
    return shifted.as_signed - origin.as_signed
