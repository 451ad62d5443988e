"""The loops over members' predictions that would otherwise cost more than small trees do.

Indices and lengths are not checked. `weights` has an entry for each row of the table, and is indexed by
`rows`. `predicted`, `truth` and `floors` have one for each of `rows`. `labels` is members x rows.
`preference` lists the classes in the order in which they win ties.
"""

import numpy as np

from libc.math cimport INFINITY


def weigh_errors(
    const double[::1] weights, const Py_ssize_t[::1] rows, const int[::1] predicted, const int[::1] truth
):
    """The weight of the `rows` that are classified rightly, and wrongly."""
    cdef double right = 0, wrong = 0, missed
    cdef Py_ssize_t i
    with nogil:
        for i in range(rows.shape[0]):
            # if predicted[i] != truth[i]:
            #     wrong += weights[rows[i]]
            # else:
            #     right += weights[rows[i]]
            missed = weights[rows[i]] * (predicted[i] != truth[i])
            wrong += missed
            right += weights[rows[i]] - missed
    return right, wrong


def reweight(
    double[::1] weights,
    const Py_ssize_t[::1] rows,
    const int[::1] predicted,
    const int[::1] truth,
    double if_right,
    double if_wrong,
    const double[::1] floors,
):
    """Multiply each row's weight by one of two factors, in place, keeping it above its floor."""
    cdef double[2] factors = [if_right, if_wrong]
    cdef Py_ssize_t i
    with nogil:
        for i in range(rows.shape[0]):
            # factor = if_wrong if predicted[i] != truth[i] else if_right
            weights[rows[i]] = max(weights[rows[i]] * factors[predicted[i] != truth[i]], floors[i])


def staged_winners(const int[:, ::1] labels, const double[::1] votes, const Py_ssize_t[::1] preference):
    """Per member and row, the class that leads once that member has voted; and each row's final tally."""
    cdef Py_ssize_t t, i, n_classes = preference.shape[0]
    winners = np.empty((labels.shape[0], labels.shape[1]), dtype=np.int32)
    cdef int[:, ::1] out = winners
    cdef Py_ssize_t[::1] place = np.argsort(preference)  # each class's place in `preference`
    tallies = np.zeros((labels.shape[1], n_classes))
    cdef double[:, ::1] totals = tallies
    cdef double* tally
    cdef int label, leader
    with nogil:
        for i in range(labels.shape[1]):
            tally = &totals[i, 0]
            leader = preference[0]
            for t in range(labels.shape[0]):
                # Votes are never negative, so only the class just voted for can take the lead.
                label = labels[t, i]
                tally[label] += votes[t]
                if tally[label] > tally[leader] or (
                    tally[label] == tally[leader] and place[label] < place[leader]
                ):
                    leader = label
                out[t, i] = leader
    return winners, tallies


def agreements(const int[:, ::1] labels, const double[::1] weights):
    """Per pair of members, the weight of the rows to which both give the same class.

    Here `weights` has an entry for each column of `labels`.
    """
    cdef Py_ssize_t a, b, i, n_members = labels.shape[0]
    cdef double[:, ::1] lower = np.zeros((n_members, n_members))
    # One row's labels, side by side and of the same type as the sums, so that the inner loop can use vectors.
    cdef double[::1] column = np.empty(n_members)
    cdef double label, weight
    with nogil:
        for i in range(labels.shape[1]):
            weight = weights[i]
            for a in range(n_members):
                column[a] = label = labels[a, i]
                for b in range(a + 1):
                    lower[a, b] += weight if column[b] == label else 0.0
    return np.asarray(lower) + np.tril(lower, -1).T


def winning_classes(const double[:, :] scores, const Py_ssize_t[::1] preference):
    """The class with the highest score in each row."""
    if scores.shape[1] != preference.shape[0]:
        raise ValueError("each class needs one score")
    winners = np.empty(scores.shape[0], dtype=np.int32)
    cdef int[::1] out = winners
    cdef Py_ssize_t i, k, best
    cdef double score, most
    with nogil:
        for i in range(scores.shape[0]):
            best, most = 0, scores[i, preference[0]]
            for k in range(1, preference.shape[0]):
                score = scores[i, preference[k]]
                # if score > most:
                #     best, most = k, score
                best += (k - best) * (score > most)
                most = max(most, score)
            out[i] = preference[best]
    return winners


def near_ties(const double[:, :] proba, double margin):
    """The rows in which a second class comes within `margin` of the highest."""
    rows = np.empty(proba.shape[0], dtype=np.intp)
    cdef Py_ssize_t[::1] out = rows
    cdef Py_ssize_t i, k, n = 0
    cdef double first, second
    with nogil:
        for i in range(proba.shape[0]):
            first = second = -INFINITY
            for k in range(proba.shape[1]):
                # if proba[i, k] > first:
                #     first, second = proba[i, k], first
                # elif proba[i, k] > second:
                #     second = proba[i, k]
                second = max(second, min(first, proba[i, k]))
                first = max(first, proba[i, k])
            # if second >= first - margin:
            #     out[n] = i
            #     n += 1
            out[n] = i
            n += second >= first - margin
    return rows[:n]
