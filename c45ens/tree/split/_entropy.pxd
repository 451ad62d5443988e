# The arithmetic of information, shared by the vector kernels and the scalar code.

from libc.math cimport fabs
from libc.stdint cimport int32_t, uint64_t

from c45ens.tree.core._common cimport EPSILON, TIE, Bits


cdef union FloatBits:
    float real
    int32_t whole


cdef struct Reduced:  # log2(x) = exponent + 2·atanh(s) / ln 2, with |s| < 0.172
    double exponent
    double s


cdef inline Reduced reduce(double x) noexcept nogil:
    cdef Bits mantissa, exponent
    mantissa.real = fabs(x)
    # Adding 1 - sqrt(1/2) in the bits puts the mantissa between sqrt(1/2) and sqrt(2).
    cdef uint64_t shifted = mantissa.whole + <uint64_t> 0x00095F619980C433ULL
    mantissa.whole = (shifted & <uint64_t> 0x000FFFFFFFFFFFFFULL) + <uint64_t> 0x3FE6A09E667F3BCDULL
    exponent.whole = (shifted >> 52) | <uint64_t> 0x4330000000000000ULL  # 2^52 + 1023 + the exponent
    return Reduced(exponent.real - 4503599627371519.0, (mantissa.real - 1) / (mantissa.real + 1))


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


cdef inline float rough_xlogx(float x) noexcept nogil:
    """The same for x up to 1, at a fifth of the cost, with the logarithm good to 3e-6."""
    cdef FloatBits mantissa
    mantissa.real = x
    cdef int32_t shifted = (mantissa.whole & 0x7FFFFFFF) - 0x3F3504F3
    mantissa.whole = (shifted & 0x007FFFFF) + 0x3F3504F3
    cdef float t = mantissa.real - <float> 1, tt = t * t
    return x * (
        (<float> (shifted >> 23) + (<float> -1.69588841e-06 + <float> 1.4427095 * t))
        + tt * (
            (<float> -0.721020947 + <float> 0.479587772 * t)
            + tt * ((<float> -0.369369218 + <float> 0.319914128 * t) + tt * <float> -0.196548278)
        )
    )


cdef inline double score(double gain, double split_info, double least_gain, bint by_gain) noexcept nogil:
    """A test's gain ratio if its gain reaches `least_gain`; under the gain criterion, its gain."""
    cdef double ratio = gain / split_info
    if by_gain:
        return gain if (split_info > TIE) & (gain > -EPSILON) else -EPSILON
    return ratio if (split_info > EPSILON) & (gain >= least_gain - TIE) else -EPSILON
