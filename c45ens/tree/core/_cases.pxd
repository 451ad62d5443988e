from libc.string cimport memcpy

from c45ens.tree.core._common cimport Case
from c45ens.tree.core._context cimport Context, Component
from c45ens.tree.core._partitioner cimport Partitioner
from c45ens.tree.core._tally cimport Tally
from c45ens.tree.core._tree cimport TreeBuffer


cdef struct Span:  # where a node's cases lie
    Py_ssize_t start, n
    bint fractional  # a case was split at it or below


cdef class CaseStack(Component):
    cdef Case* cases  # a node's branches take its place; whoever writes here reserves the room first
    cdef Span* spans  # per node

    cdef Py_ssize_t load(self) except -1 nogil


cdef class Builder(Component):  # a grower or a pruner, and what it borrows
    cdef TreeBuffer tree
    cdef CaseStack stack
    cdef Tally tally
    cdef Partitioner partitioner

    cdef int start(self, Context context) except -1


cdef inline Py_ssize_t put_branch(CaseStack stack, Py_ssize_t start, Partitioner partitioner, int b) noexcept nogil:
    """Copy a branch's cases to `start`, and return their end."""
    cdef Py_ssize_t i, n = partitioner.branches[b].n, n_held = partitioner.deferred * partitioner.n_unknown
    cdef Case* fractions = stack.cases + start + n - n_held
    cdef double share = partitioner.branches[b].known / partitioner.known if n_held else 0
    memcpy(stack.cases + start, partitioner.cases + partitioner.branches[b].start, (n - n_held) * sizeof(Case))
    for i in range(n_held):
        fractions[i] = Case(partitioner.deferred_cases[i].weight * share, partitioner.deferred_cases[i].row, partitioner.deferred_cases[i].label)
    return start + n
