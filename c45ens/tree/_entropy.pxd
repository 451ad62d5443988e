# The arithmetic of information, shared by the vector kernels and the scalar code.

from libc.math cimport fabs
from libc.stdint cimport uint64_t

from c45ens.tree._common cimport EPSILON, TIE, Bits


cdef inline double xlogx(double x) noexcept nogil:
    """x·log2(x), with the logarithm good to 2e-14, and 0 at 0.

    Unlike the C library's it has no branch or table, so loops over it vectorise, and it gives the same
    bits on every CPU.
    """
    cdef Bits mantissa, exponent
    cdef uint64_t shifted
    cdef double s, z, zz
    # x = 2^exponent · mantissa, with the mantissa between sqrt(1/2) and sqrt(2).
    mantissa.real = fabs(x)
    shifted = mantissa.whole + <uint64_t> 0x00095F619980C433ULL
    exponent.whole = (shifted >> 52) | <uint64_t> 0x4330000000000000ULL
    mantissa.whole = (shifted & <uint64_t> 0x000FFFFFFFFFFFFFULL) + <uint64_t> 0x3FE6A09E667F3BCDULL
    # log2(m) = 2·atanh(s) / ln 2, with Chebyshev's coefficients in place of the series'.
    s = (mantissa.real - 1) / (mantissa.real + 1)
    z = s * s
    zz = z * z
    return x * ((exponent.real - 4503599627371519.0) + s * (
        (2.885390081777851 + 0.9617966941122649 * z)
        + zz * ((0.5770779426603044 + 0.41220922406110433 * z) + zz * (0.31990680380701336 + 0.28288502340748234 * z))
    ))


cdef inline double score(double gain, double split_info, double least_gain, bint by_gain) noexcept nogil:
    """A test's worth: its gain ratio if its gain reaches `least_gain`, or under the gain criterion its gain."""
    cdef double ratio = gain / split_info
    if by_gain:
        return gain if (split_info > TIE) & (gain > -EPSILON) else -EPSILON
    return ratio if (split_info > EPSILON) & (gain >= least_gain - TIE) else -EPSILON
