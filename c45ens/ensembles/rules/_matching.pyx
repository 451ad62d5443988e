"""The first rule that each row meets."""

import numpy as np

from libc.stdint cimport uint8_t


def first_met(
    const double[:, :] X,
    const Py_ssize_t[::1] rows,
    const Py_ssize_t[::1] ends,
    const Py_ssize_t[:, ::1] tests,
    const double[:, ::1] bounds,
    const uint8_t[::1] levels,
):
    """`ends` closes each rule's run of conditions. A row that meets none gets the number of rules.

    Per condition, `tests` has its attribute, whether unknown values pass, its attribute's number of levels,
    and where `levels` marks those that pass; `bounds` has what a number must be above, and at most.
    """
    found = np.empty(rows.shape[0], dtype=np.intp)
    cdef Py_ssize_t[::1] out = found
    cdef Py_ssize_t i, rule, c
    cdef double value
    cdef bint holds
    with nogil:
        for i in range(rows.shape[0]):
            rule = c = 0
            while rule < ends.shape[0] and c < ends[rule]:
                value = X[rows[i], tests[c, 0]]
                if not tests[c, 2]:
                    holds = bounds[c, 0] < value <= bounds[c, 1] if value == value else tests[c, 1]
                elif 0 <= value < tests[c, 2]:
                    holds = levels[tests[c, 3] + <Py_ssize_t> value]
                else:
                    holds = tests[c, 1]
                if holds:
                    c += 1
                else:
                    c, rule = ends[rule], rule + 1
            out[i] = rule
    return found
