"""Placing whole units in folds, so that the classes come out as even as the units allow."""

import numpy as np

from libc.math cimport INFINITY


def place_units(
    const Py_ssize_t[::1] order,
    const Py_ssize_t[::1] starts,
    const Py_ssize_t[::1] classes,
    const double[::1] shares,
    Py_ssize_t n_classes,
    Py_ssize_t n_folds,
):
    """Each unit's fold. It is greedy, like scikit-learn's `StratifiedGroupKFold`.

    Unit u holds the share `shares[i]` of the class `classes[i]`, for i in `range(starts[u], starts[u + 1])`.
    In `order`, each unit goes where its classes are scarcest, which adds least to the sum of the squares of
    the folds' shares. A tie goes to the fold with the fewest units, so none stays empty needlessly.
    """
    result = np.empty(order.shape[0], dtype=np.intp)
    cdef Py_ssize_t[::1] fold_of_unit = result
    cdef Py_ssize_t[::1] n_units = np.zeros(n_folds, dtype=np.intp)
    cdef double[:, ::1] held = np.zeros((n_folds, n_classes))
    cdef Py_ssize_t turn, unit, fold, best, i
    cdef double crowding, least
    with nogil:
        for turn in range(order.shape[0]):
            unit, best, least = order[turn], 0, INFINITY
            for fold in range(n_folds):
                crowding = 0
                for i in range(starts[unit], starts[unit + 1]):
                    crowding += held[fold, classes[i]] * shares[i]
                if crowding < least or (crowding == least and n_units[fold] < n_units[best]):
                    best, least = fold, crowding
            for i in range(starts[unit], starts[unit + 1]):
                held[best, classes[i]] += shares[i]
            n_units[best] += 1
            fold_of_unit[unit] = best
    return result
