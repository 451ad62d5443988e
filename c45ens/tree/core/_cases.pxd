from libc.string cimport memcpy

from c45ens.tree.core._common cimport Case
from c45ens.tree.core._context cimport Context, Part
from c45ens.tree.core._partitioner cimport Division
from c45ens.tree.core._tally cimport Tally
from c45ens.tree.core._tree cimport Draft


cdef struct Span:  # where a node's cases lie
    Py_ssize_t start, n
    bint fractional  # a case was split at it or below


cdef class CaseStack(Part):
    cdef Case* cases  # a node's branches take its place; whoever writes here reserves the room first
    cdef Span* spans  # per node

    cdef Py_ssize_t load(self) except -1 nogil


cdef class Builder(Part):  # a grower or a pruner, and what it borrows
    cdef Draft draft
    cdef CaseStack stack
    cdef Tally tally
    cdef Division division

    cdef int start(self, Context context) except -1


cdef inline Py_ssize_t put_branch(CaseStack stack, Py_ssize_t start, Division division, int b) noexcept nogil:
    """Copy a branch's cases to `start`, and return their end."""
    cdef Py_ssize_t i, n = division.branches[b].n, n_held = division.deferred * division.n_unknown
    cdef Case* fractions = stack.cases + start + n - n_held
    cdef double share = division.branches[b].known / division.known if n_held else 0
    memcpy(stack.cases + start, division.cases + division.branches[b].start, (n - n_held) * sizeof(Case))
    for i in range(n_held):
        fractions[i] = Case(division.held[i].weight * share, division.held[i].row, division.held[i].label)
    return start + n
