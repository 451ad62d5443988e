# The arithmetic of information, shared by the vector kernels and the scalar code.

from libc.math cimport fabs
from libc.stdint cimport int64_t, uint64_t

from c45ens.tree.core._common cimport EPSILON, TIE, Bits


cdef extern from *:
    const double FIXED_UNIT "68719476736.0"  # 2^36


cdef struct Reduced:  # log2(x) = exponent + 2·atanh(s) / ln 2, with |s| < 0.172
    double exponent
    double s


cdef inline Reduced reduce(double x) noexcept nogil:
    cdef Bits mantissa, exponent
    mantissa.as_double = fabs(x)
    # Adding 1 - sqrt(1/2) in the bits puts the mantissa between sqrt(1/2) and sqrt(2).
    cdef uint64_t shifted = mantissa.as_unsigned + <uint64_t> 0x00095F619980C433ULL
    mantissa.as_unsigned = (shifted & <uint64_t> 0x000FFFFFFFFFFFFFULL) + <uint64_t> 0x3FE6A09E667F3BCDULL
    exponent.as_unsigned = (shifted >> 52) | <uint64_t> 0x4330000000000000ULL  # 2^52 + 1023 + the exponent
    return Reduced(exponent.as_double - 4503599627371519.0, (mantissa.as_double - 1) / (mantissa.as_double + 1))


cdef inline double logarithm(double exponent, double s) noexcept nogil:
    """The series for atanh, with Chebyshev's coefficients; good to 2e-14."""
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


cdef inline int64_t fixed_point(double x) noexcept nogil:
    """A gain or criterion in units of 2^-36. Sums and maxima of integers vectorise; those of floats may not."""
    cdef Bits shifted, origin
    origin.as_double = 98304.0  # 1.5 * 2^16, where the last bit is worth 2^-36
    shifted.as_double = x + origin.as_double
    return shifted.as_signed - origin.as_signed


cdef inline double criterion_value(double gain, double split_info, double min_gain, bint by_gain) noexcept nogil:
    """A test's gain ratio if its gain reaches `min_gain`; under the gain criterion, its gain."""
    cdef double ratio = gain / split_info
    if by_gain:
        return gain if (split_info > TIE) & (gain > -EPSILON) else -EPSILON
    return ratio if (split_info > EPSILON) & (gain >= min_gain - TIE) else -EPSILON
