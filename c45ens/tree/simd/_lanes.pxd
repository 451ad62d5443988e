# Vectors of WIDTH 32-bit lanes, on which +, -, *, &, | and shifts work lane by lane.
# A *mask* has all bits set in the lanes that it picks; `signs` turns it into one bit per lane.
# Each primitive that has an AVX2 instruction also has a plain body, for any other CPU, which says what it
# does. Loads and stores need no alignment, and always touch a whole vector.

from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

cdef extern from * nogil:
    """
    #ifdef __AVX2__
    #include <immintrin.h>
    #define C45_WIDTH 8
    #define C45_AVX2(call, other) (__typeof__(other)) call
    #else
    #define C45_WIDTH 4
    #define C45_AVX2(call, other) other
    #endif
    typedef int c45_ints __attribute__((vector_size(4 * C45_WIDTH), aligned(4)));
    typedef float c45_floats __attribute__((vector_size(4 * C45_WIDTH), aligned(4)));
    #define C45_LANE(v, i) (v)[i]
    #define C45_SET(v, i, x) ((v)[i] = (x))
    #define C45_INTS(x) ((int) (x) - (c45_ints) {0})
    #define C45_FLOATS(x) ((float) (x) - (c45_floats) {0})
    #define C45_CONVERT(v) __builtin_convertvector(v, c45_floats)
    #define C45_M(v) (__m256i) (v)
    #define C45_SIGNS(v) C45_AVX2(_mm256_movemask_ps((__m256) (v)), 0)
    #define C45_FMA(a, b, c) C45_AVX2(_mm256_fmadd_ps(a, b, c), a)
    #define C45_MAX(a, b) C45_AVX2(_mm256_max_ps(a, b), a)
    #define C45_BLEND(a, b, k) C45_AVX2(_mm256_blend_epi32(C45_M(a), C45_M(b), k), a)
    #define C45_PERMUTE(v, i) C45_AVX2(_mm256_permutevar8x32_epi32(C45_M(v), C45_M(i)), v)
    #define C45_SHIFT(v, k) C45_AVX2(_mm256_slli_si256(C45_M(v), k), v)
    #define C45_SHUFFLE(v, k) C45_AVX2(_mm256_shuffle_epi32(C45_M(v), k), v)
    #define C45_HALVES(v, k) C45_AVX2(_mm256_permute2x128_si256(C45_M(v), C45_M(v), k), v)
    #define C45_WIDEN(p) C45_AVX2(_mm256_cvtepu8_epi32(_mm_loadl_epi64((__m128i*) (p))), C45_INTS(0))
    #define C45_ROUND4(p, x) _mm256_cvtpd_epi32(_mm256_loadu_pd(p) * (x))
    #define C45_ROUND(p, x) C45_AVX2(_mm256_set_m128i(C45_ROUND4(p + 4, x), C45_ROUND4(p, x)), C45_INTS(0))
    #define C45_OVER(p, x) C45_AVX2(_mm256_movemask_pd((__m256d) (_mm256_loadu_pd(p) > (x))), 0)
    """
    enum:
        WIDTH "C45_WIDTH"
    ctypedef int Ints "c45_ints"
    ctypedef float Floats "c45_floats"
    const bint AVX2 "C45_AVX2(1, 0)"

    Ints ints "C45_INTS" (int value)  # the same in every lane
    Floats floats "C45_FLOATS" (double value)
    Floats to_floats "C45_CONVERT" (Ints v)  # converts the values
    Floats from_bits "(c45_floats)" (Ints v)  # these two keep the bits, and change only the type
    Ints to_bits "(c45_ints)" (Floats v)
    Ints where "(c45_ints)" (bint comparison)  # the mask of a comparison of two vectors
    int32_t lane "C45_LANE" (Ints v, int i)
    float float_lane "C45_LANE" (Floats v, int i)
    void set_lane "C45_SET" (Ints v, int i, int32_t value)

    # Intel's intrinsics, as the macros above name them. They are only for the primitives below.
    unsigned avx_signs "C45_SIGNS" (Ints v)
    Floats avx_fma "C45_FMA" (Floats a, Floats b, Floats c)
    Floats avx_max "C45_MAX" (Floats a, Floats b)
    Ints avx_blend "C45_BLEND" (Ints a, Ints b, int from_b)
    Ints avx_permute "C45_PERMUTE" (Ints v, Ints places)
    Ints avx_shift "C45_SHIFT" (Ints v, int n_bytes)
    Ints avx_shuffle "C45_SHUFFLE" (Ints v, int places)
    Ints avx_halves "C45_HALVES" (Ints v, int places)
    Ints avx_widen "C45_WIDEN" (const uint8_t* values)
    Ints avx_round "C45_ROUND" (const double* values, double scale)
    unsigned avx_over "C45_OVER" (const double* four, double cutoff)

cdef enum:
    SPARE = 16  # items past the end of an array that a loop over whole vectors may touch

cdef uint8_t[256][8] SET_BITS  # the places of each byte's ones


cdef inline Ints load(const int32_t* values) noexcept nogil:
    """WIDTH integers from memory."""
    return (<const Ints*> values)[0]


cdef inline Floats load_floats(const float* values) noexcept nogil:
    """WIDTH floats from memory."""
    return (<const Floats*> values)[0]


cdef inline void store(int32_t* values, Ints v) noexcept nogil:
    """Write all WIDTH lanes."""
    (<Ints*> values)[0] = v


cdef inline void store_floats(float* values, Floats v) noexcept nogil:
    """Write all WIDTH lanes."""
    (<Floats*> values)[0] = v


cdef inline Ints counting(int first) noexcept nogil:
    """first, first + 1, and so on."""
    cdef Ints v = ints(0)
    cdef int i
    for i in range(WIDTH):
        set_lane(v, i, i)
    return v + ints(first)


cdef inline Ints first_lanes(int n) noexcept nogil:
    """The mask of the first n lanes; n may exceed WIDTH."""
    return where(ints(n) > counting(0))


cdef inline unsigned first_bits(Py_ssize_t n) noexcept nogil:
    """The same as one bit per lane, for n >= 0."""
    return (1u << min(n, <Py_ssize_t> WIDTH)) - 1


cdef inline Floats select(Ints mask, Floats picked, Floats other) noexcept nogil:
    """Lane by lane, `picked if mask else other`."""
    return from_bits((to_bits(picked) & mask) | (to_bits(other) & ~mask))


cdef inline unsigned signs(Ints v) noexcept nogil:
    """Each lane's sign bit, with lane i as bit i."""
    cdef int i
    cdef unsigned bits = 0
    if AVX2:
        return avx_signs(v)
    for i in range(WIDTH):
        bits |= (<uint32_t> lane(v, i) >> 31) << i
    return bits


cdef inline Ints from_signs(unsigned bits) noexcept nogil:
    """Each lane's bit, as 0 or 1."""
    return (ints(bits) >> counting(0)) & ints(1)


cdef inline Floats multiply_add(Floats a, Floats b, Floats c) noexcept nogil:
    """a * b + c. Its last bit depends on the CPU, so it is only for figures whose error is bounded."""
    if AVX2:
        return avx_fma(a, b, c)
    return a * b + c


cdef inline Floats greater(Floats a, Floats b) noexcept nogil:
    """Lane by lane, the maximum of two vectors."""
    if AVX2:
        return avx_max(a, b)
    return select(where(a > b), a, b)


cdef inline float greatest(Floats v) noexcept nogil:
    """The maximum of one vector's lanes."""
    if AVX2:
        v = greater(v, from_bits(avx_halves(to_bits(v), 1)))
        v = greater(v, from_bits(avx_shuffle(to_bits(v), 0x4E)))
        return float_lane(greater(v, from_bits(avx_shuffle(to_bits(v), 0xB1))), 0)
    return max(max(float_lane(v, 0), float_lane(v, 1)), max(float_lane(v, 2), float_lane(v, 3)))


cdef inline float total(Floats v) noexcept nogil:
    """The sum of the lanes."""
    if AVX2:
        v = v + from_bits(avx_halves(to_bits(v), 1))
    return (float_lane(v, 0) + float_lane(v, 1)) + (float_lane(v, 2) + float_lane(v, 3))


cdef inline Ints running_sums(Ints v) noexcept nogil:
    """Each lane plus all the lanes before it."""
    cdef int i
    if AVX2:
        v = v + avx_shift(v, 4)
        v = v + avx_shift(v, 8)
        return v + avx_halves(avx_shuffle(v, 0xFF), 8)
    for i in range(1, WIDTH):
        set_lane(v, i, lane(v, i) + lane(v, i - 1))
    return v


cdef inline Ints last_lane(Ints v) noexcept nogil:
    """The last lane's value in every lane."""
    if AVX2:
        return avx_permute(v, ints(WIDTH - 1))
    return ints(lane(v, WIDTH - 1))


cdef inline Ints packing(unsigned bits) noexcept nogil:
    """The positions of the ones of `bits`, ascending, in the first lanes.

    With `permute`, it packs a vector.
    """
    cdef Ints places = ints(0)
    cdef int i
    if AVX2:
        return avx_widen(SET_BITS[bits])
    for i in range(WIDTH):
        set_lane(places, i, SET_BITS[bits][i])
    return places


cdef inline Ints permute(Ints v, Ints places) noexcept nogil:
    """Lane i gets `v[places[i] % WIDTH]`."""
    cdef Ints result = ints(0)
    cdef int i
    if AVX2:
        return avx_permute(v, places)
    for i in range(WIDTH):
        set_lane(result, i, lane(v, lane(places, i) & (WIDTH - 1)))
    return result


cdef inline Ints item_of(const int32_t* table, int32_t entry) noexcept nogil:
    """table[entry >> 2] in every lane. Clearing the two low bits gives the offset in bytes with no shift."""
    return ints((<const int32_t*> (<const char*> table + (<uint32_t> entry & ~3u)))[0])


cdef inline Ints look_up(const int32_t* table, const int32_t* entries, Py_ssize_t step) noexcept nogil:
    """table[entry >> 2] for every step-th entry. The gather instruction is slower on most CPUs."""
    cdef Ints v = ints(0)
    cdef int i
    if AVX2:
        return avx_blend(
            avx_blend(
                avx_blend(item_of(table, entries[0]), item_of(table, entries[step]), 0x02),
                avx_blend(item_of(table, entries[2 * step]), item_of(table, entries[3 * step]), 0x08), 0x0C,
            ),
            avx_blend(
                avx_blend(item_of(table, entries[4 * step]), item_of(table, entries[5 * step]), 0x20),
                avx_blend(item_of(table, entries[6 * step]), item_of(table, entries[7 * step]), 0x80), 0xC0,
            ),
            0xF0,
        )
    for i in range(WIDTH):
        set_lane(v, i, table[<uint32_t> entries[i * step] >> 2])
    return v


cdef inline Ints load_rounded(const double* values, double scale) noexcept nogil:
    """The nearest integers to the values times `scale`. Any that would not fit give an arbitrary one."""
    cdef Ints v = ints(0)
    cdef int i
    if AVX2:
        return avx_round(values, scale)
    for i in range(WIDTH):
        set_lane(v, i, <int32_t> min(max(values[i] * scale + 0.5, 0.0), 2e9))
    return v


cdef inline unsigned bits_over(const double* values, double cutoff) noexcept nogil:
    """A bit for each of WIDTH doubles: whether it exceeds `cutoff`."""
    cdef int i
    cdef unsigned bits = 0
    if AVX2:
        return avx_over(values, cutoff) | avx_over(values + 4, cutoff) << 4
    for i in range(WIDTH):
        bits |= <unsigned> (values[i] > cutoff) << i
    return bits
