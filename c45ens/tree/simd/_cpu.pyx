"""What this CPU and its system can run, by the compiler's own test."""

cdef extern from *:
    # setup.py defines the macro. It takes only a literal, which Cython would turn into a variable.
    const bint AVX2 'C45ENS_CPU_SUPPORTS("avx2")'
    const bint FMA 'C45ENS_CPU_SUPPORTS("fma")'
    const bint BMI 'C45ENS_CPU_SUPPORTS("bmi")'
    const bint BMI2 'C45ENS_CPU_SUPPORTS("bmi2")'
    const bint AVX512F 'C45ENS_CPU_SUPPORTS("avx512f")'
    const bint AVX512DQ 'C45ENS_CPU_SUPPORTS("avx512dq")'
    const bint AVX512VL 'C45ENS_CPU_SUPPORTS("avx512vl")'
    const bint AVX512BW 'C45ENS_CPU_SUPPORTS("avx512bw")'


def has_avx2():
    return AVX2 and FMA and BMI and BMI2


def has_avx512():
    return has_avx2() and AVX512F and AVX512DQ and AVX512VL and AVX512BW
