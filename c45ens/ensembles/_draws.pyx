"""Random draws of rows. Unlike NumPy's, they are the same in every release.

`uniform(seed, i)` is the ith number of a SplitMix64 stream, so no draw depends on the one before. `rows` must
be positions in `counts` and `weights`, which is not checked.
"""

import numpy as np

from libc.stdint cimport int64_t, uint64_t

from c45ens.tree.core._random cimport STEP, mix, uniform

cdef enum:
    BATCH = 256  # draws; reading a batch of rows before counting them lets the cache misses overlap


def derive(uint64_t seed, uint64_t key):
    """A seed below 2**63 that depends only on `seed` and `key`."""
    return mix(mix(seed + STEP) ^ mix(STEP * key)) >> 1


def permutation(uint64_t seed, Py_ssize_t n):
    """range(n) in a random order, by the inside-out form of the Fisher-Yates shuffle."""
    result = np.zeros(n, dtype=np.intp)
    cdef Py_ssize_t[::1] order = result
    cdef Py_ssize_t i, other
    for i in range(n):
        other = <Py_ssize_t> (uniform(seed, i) * (i + 1))
        order[i] = order[other]
        order[other] = i
    return result


def draw_evenly(uint64_t seed, const Py_ssize_t[::1] rows, double[::1] counts):
    """Draw as many of `rows` as there are, with replacement, and add them to `counts`."""
    cdef Py_ssize_t i, size, first = 0, n = rows.shape[0]
    cdef Py_ssize_t[BATCH] drawn
    # for i in range(n):
    #     counts[rows[int(uniform(seed, i) * n)]] += 1
    with nogil:
        while first < n:
            size = min(n - first, BATCH)
            for i in range(size):
                drawn[i] = rows[<Py_ssize_t> (uniform(seed, first + i) * n)]
            for i in range(size):
                counts[drawn[i]] += 1
            first += size


def draw_rounded(uint64_t seed, const float[::1] weights, double scale, double[::1] counts):
    """Write `weights` times `scale` in `counts`, each rounded up or down at random so that its mean holds.

    A tree needs a case, so if all come to 0, the heaviest row gets one.
    """
    cdef Py_ssize_t i
    cdef int64_t count, total = 0
    with nogil:
        for i in range(weights.shape[0]):
            count = <int64_t> (weights[i] * scale + uniform(seed, i))
            counts[i] = count
            total += count
    if total == 0:
        counts[np.argmax(weights)] = 1


def draw_by_weight(
    uint64_t seed, const Py_ssize_t[::1] rows, const double[::1] weights, Py_ssize_t draws, double[::1] counts
):
    """Draw from `rows` in proportion to `weights`, with replacement, and add them to `counts`.

    It inverts the cumulative weights with a guide table (Chen and Asau, 1974), in place of a binary search.
    """
    cdef Py_ssize_t i, at = 0, n = rows.shape[0]
    cdef double[::1] ends = np.empty(n)  # the cumulative weights
    cdef Py_ssize_t[::1] guide = np.empty(n, dtype=np.intp)
    cdef double u, total = 0
    with nogil:
        for i in range(n):
            total += weights[rows[i]]
            ends[i] = total
        # guide[i] is the first row that a number in the i-th n-th of [0, 1) can hit: no search is long.
        for i in range(n):
            while at < n - 1 and ends[at] < total * i / n:
                at += 1
            guide[i] = at
        for i in range(draws):
            u = uniform(seed, i)
            at = guide[<Py_ssize_t> (u * n)]
            while at < n - 1 and ends[at] <= u * total:
                at += 1
            counts[rows[at]] += 1
