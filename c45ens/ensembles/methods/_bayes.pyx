"""Naive Bayes as one table with a column per class.

Attribute `a` owns the rows from starts[a] to starts[a + 1]: none if it is unused, a log probability per
level if it is nominal, or a normal density's mean, 1 / deviation and log(1 / deviation).
"""

from libc.math cimport fabs, isnan, log, sqrt

import numpy as np

cdef enum:
    MEAN, INVERSE_DEVIATION, LOG_INVERSE_DEVIATION

cdef enum:
    BLOCK = 128  # rows; their cells stay in the cache from one attribute to the next

cdef double FARTHEST = 1e6  # a cap on squared deviations, so that one wild value leaves the sum finite


def estimate(
    const double[:, :] X,
    const Py_ssize_t[::1] rows,
    const int[::1] y,
    const double[::1] cases,
    const int[::1] n_levels,
    const Py_ssize_t[::1] starts,
    Py_ssize_t n_classes,
):
    result = np.zeros((starts[n_levels.shape[0]], n_classes))
    cdef double[:, ::1] table = result
    cdef double[::1] values = np.empty(rows.shape[0]), known = np.empty(n_classes)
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
    """Each class gets one extra case with the overall variance, so that no density is a spike."""
    cdef Py_ssize_t i, c
    cdef double scale = 0, total = 0, mean = 0, variance = 0, gap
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
        gap = sqrt((table[INVERSE_DEVIATION, c] + variance) / (known[c] + 1))
        table[INVERSE_DEVIATION, c] = min(1 / gap / scale, 1e300)
        table[LOG_INVERSE_DEVIATION, c] = -log(gap)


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
    result -= result.max(axis=0)
    np.exp(result, out=result)
    result /= result.sum(axis=0)
    return result


cdef inline void add_levels(
    const double* values, Py_ssize_t n, const double* table, int n_levels,
    double[:, ::1] scores, Py_ssize_t first,
) noexcept nogil:
    cdef Py_ssize_t i, c, n_classes = scores.shape[0]
    for i in range(n):
        if 0 <= values[i] < n_levels:
            for c in range(n_classes):
                scores[c, first + i] += table[<Py_ssize_t> values[i] * n_classes + c]


cdef inline void add_normals(
    const double* values, Py_ssize_t n, const double* table, double[:, ::1] scores, Py_ssize_t first
) noexcept nogil:
    cdef Py_ssize_t i, c, n_classes = scores.shape[0]
    cdef double mean, inverse_deviation, height, z
    cdef double* out
    for c in range(n_classes):
        mean = table[MEAN * n_classes + c]
        inverse_deviation = table[INVERSE_DEVIATION * n_classes + c]
        height = table[LOG_INVERSE_DEVIATION * n_classes + c]
        out = &scores[c, first]
        for i in range(n):  # no branch, so that the compiler can use vectors
            z = (values[i] - mean) * inverse_deviation
            z *= z
            z = height - 0.5 * (z if z < FARTHEST else FARTHEST)
            out[i] += z * (1.0 if values[i] == values[i] else 0.0)
