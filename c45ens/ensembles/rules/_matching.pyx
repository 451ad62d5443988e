"""Applying a rule set: the first rule that each row meets."""

import numpy as np

from libc.stdint cimport uint8_t

cdef enum:  # the columns of `tests`
    ATTRIBUTE
    UNKNOWN_PASSES
    N_LEVELS  # of the attribute; 0 if it is numeric
    FIRST_LEVEL  # where the condition's items start in `level_passes`

cdef enum:  # the columns of `bounds`
    ABOVE
    AT_MOST


def first_met(
    const double[:, :] X,
    const Py_ssize_t[::1] rows,
    const Py_ssize_t[::1] ends,
    const Py_ssize_t[:, ::1] tests,
    const double[:, ::1] bounds,
    const uint8_t[::1] level_passes,
):
    """For each of `rows`, the first rule whose conditions all hold, or the number of rules if there is none.

    `tests` and `bounds` describe the conditions of all the rules in turn, and those of rule r end before
    `ends[r]`. `level_passes` has 1 or 0 for each level of each nominal condition. No index is checked.
    """
    result = np.empty(rows.shape[0], dtype=np.intp)
    cdef Py_ssize_t[::1] fired = result
    cdef Py_ssize_t i, rule, c
    cdef double value
    cdef bint holds
    with nogil:
        for i in range(rows.shape[0]):
            rule = c = 0
            while rule < ends.shape[0] and c < ends[rule]:  # until the rules run out, or one is met in full
                value = X[rows[i], tests[c, ATTRIBUTE]]
                if tests[c, N_LEVELS] == 0:
                    if value == value:  # not NaN
                        holds = bounds[c, ABOVE] < value <= bounds[c, AT_MOST]
                    else:
                        holds = tests[c, UNKNOWN_PASSES]
                elif 0 <= value < tests[c, N_LEVELS]:
                    holds = level_passes[tests[c, FIRST_LEVEL] + <Py_ssize_t> value]
                else:
                    holds = tests[c, UNKNOWN_PASSES]
                if holds:
                    c += 1
                else:
                    c = ends[rule]
                    rule += 1
            fired[i] = rule
    return result
