"""Naive Bayes as one table with a column per class.

Attribute `a` owns the rows from starts[a] to starts[a + 1]: none if it is unused, a log probability per
level if it is nominal, or a normal density's mean, 1 / deviation and log(1 / deviation).

Indices are not checked: `rows` must be rows of `X`, and `starts` must suit `n_levels`, which is 0 for a
numeric attribute. `y` and `cases` give the class and weight of each of `rows`.
"""

from libc.math cimport fabs, isnan, log, sqrt

import numpy as np

cdef enum:
    MEAN, INVERSE_DEVIATION, LOG_INVERSE_DEVIATION

cdef enum:
    BLOCK = 128  # rows; their values stay in the cache from one attribute to the next

cdef double FARTHEST = 1e6  # a cap on squared deviations, so that one wild value leaves the sum finite
cdef double MAX_INVERSE_DEVIATION = 1e300  # keeps it finite for values near the smallest double


def estimate(
    const double[:, :] X,
    const Py_ssize_t[::1] rows,
    const int[::1] y,
    const double[::1] cases,
    const int[::1] n_levels,
    const Py_ssize_t[::1] starts,
    Py_ssize_t n_classes,
):
    """The table for these training rows. Unknown values count for nothing."""
    result = np.zeros((starts[n_levels.shape[0]], n_classes))
    cdef double[:, ::1] table = result
    cdef double[::1] values = np.empty(rows.shape[0])  # of one attribute
    cdef double[::1] known = np.empty(n_classes)  # per class, the weight of the cases with a known value
    cdef Py_ssize_t a, i
    with nogil:
        for a in range(n_levels.shape[0]):
            if starts[a] == starts[a + 1]:
                continue
            known[:] = 0
            for i in range(rows.shape[0]):
                values[i] = X[rows[i], a]
                if not isnan(values[i]):
                    known[y[i]] += cases[i]
            if n_levels[a]:
                count_levels(values, y, cases, known, table[starts[a]:starts[a + 1]])
            else:
                fit_normals(values, y, cases, known, table[starts[a]:starts[a + 1]])
    return result


cdef void count_levels(
    double[::1] values, const int[::1] y, const double[::1] cases, double[::1] known, double[:, ::1] table
) noexcept nogil:
    """Fill one attribute's rows of zeros with the Laplace-smoothed log P(level | class)."""
    cdef Py_ssize_t i, level, c
    for i in range(values.shape[0]):
        if 0 <= values[i] < table.shape[0]:
            table[<Py_ssize_t> values[i], y[i]] += cases[i]
    for level in range(table.shape[0]):
        for c in range(table.shape[1]):
            table[level, c] = log((table[level, c] + 1) / (known[c] + table.shape[0]))


cdef void fit_normals(
    double[::1] values, const int[::1] y, const double[::1] cases, double[::1] known, double[:, ::1] table
) noexcept nogil:
    """Fill one attribute's rows of zeros with a normal density per class. This overwrites `values`.

    Each class gets one extra case with the overall variance, so that no density is a spike. An attribute that
    does not vary keeps an inverse deviation of 0, and so says nothing.
    """
    cdef Py_ssize_t i, c
    cdef double scale = 0, total = 0, mean = 0, variance = 0, gap, deviation
    for i in range(values.shape[0]):
        if fabs(values[i]) > scale:
            scale = fabs(values[i])
    if scale == 0:
        return
    for i in range(values.shape[0]):
        if not isnan(values[i]):
            values[i] /= scale  # squares neither overflow nor vanish
            table[MEAN, y[i]] += cases[i] * values[i]
            mean += cases[i] * values[i]
            total += cases[i]
    mean /= total
    for c in range(table.shape[1]):
        table[MEAN, c] = table[MEAN, c] / known[c] if known[c] else mean
    # The row of inverse deviations first holds each class's sum of squares.
    for i in range(values.shape[0]):
        if not isnan(values[i]):
            gap = values[i] - table[MEAN, y[i]]
            table[INVERSE_DEVIATION, y[i]] += cases[i] * gap * gap
            variance += cases[i] * (values[i] - mean) * (values[i] - mean) / total
    for c in range(table.shape[1]):
        table[MEAN, c] *= scale
        if variance == 0:
            table[INVERSE_DEVIATION, c] = 0
            continue
        deviation = sqrt((table[INVERSE_DEVIATION, c] + variance) / (known[c] + 1))
        table[INVERSE_DEVIATION, c] = min(1 / deviation / scale, MAX_INVERSE_DEVIATION)
        table[LOG_INVERSE_DEVIATION, c] = -log(deviation)  # without `scale`, which all classes share


def posteriors(
    const double[:, :] X,
    const Py_ssize_t[::1] rows,
    const int[::1] n_levels,
    const Py_ssize_t[::1] starts,
    const double[:, ::1] table,
    const double[::1] log_priors,
):
    """Classes x rows of probabilities. Unknown values and undeclared levels count for nothing."""
    result = np.empty((table.shape[1], rows.shape[0]))
    cdef double[:, ::1] scores = result
    cdef double values[BLOCK]
    cdef Py_ssize_t block, first, n, i, a, c
    with nogil:
        for block in range((rows.shape[0] + BLOCK - 1) // BLOCK):
            first = block * BLOCK
            n = min(BLOCK, rows.shape[0] - first)
            for c in range(table.shape[1]):
                for i in range(n):
                    scores[c, first + i] = log_priors[c]
            for a in range(n_levels.shape[0]):
                if starts[a] == starts[a + 1]:
                    continue
                for i in range(n):
                    values[i] = X[rows[first + i], a]
                if n_levels[a]:
                    add_levels(values, n, &table[starts[a], 0], n_levels[a], scores, first)
                else:
                    add_normals(values, n, &table[starts[a], 0], scores, first)
    # The softmax of the log scores, in place.
    result -= result.max(axis=0)
    np.exp(result, out=result)
    result /= result.sum(axis=0)
    return result


cdef inline void add_levels(
    const double* values, Py_ssize_t n, const double* table, int n_levels,
    double[:, ::1] scores, Py_ssize_t first,
) noexcept nogil:
    """Add the log likelihoods of `n` values of a nominal attribute to the scores from row `first` on."""
    cdef Py_ssize_t i, c, n_classes = scores.shape[0]
    for i in range(n):
        if 0 <= values[i] < n_levels:  # false for NaN
            for c in range(n_classes):
                scores[c, first + i] += table[<Py_ssize_t> values[i] * n_classes + c]


cdef inline void add_normals(
    const double* values, Py_ssize_t n, const double* table, double[:, ::1] scores, Py_ssize_t first
) noexcept nogil:
    """The same for a numeric attribute."""
    cdef Py_ssize_t i, c, n_classes = scores.shape[0]
    cdef double mean, inverse_deviation, height, z
    cdef double* out
    for c in range(n_classes):
        mean = table[MEAN * n_classes + c]
        inverse_deviation = table[INVERSE_DEVIATION * n_classes + c]
        height = table[LOG_INVERSE_DEVIATION * n_classes + c]
        out = &scores[c, first]
        # This has no branch, so that the compiler can use vectors. A NaN takes the cap, and is then zeroed.
        #     if not isnan(values[i]):
        #         out[i] += height - 0.5 * min(((values[i] - mean) * inverse_deviation) ** 2, FARTHEST)
        for i in range(n):
            z = (values[i] - mean) * inverse_deviation
            z *= z
            z = height - 0.5 * (z if z < FARTHEST else FARTHEST)
            out[i] += z * (1.0 if values[i] == values[i] else 0.0)
