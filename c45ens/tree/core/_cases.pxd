# The stack on which each node's cases lie together, and the base class of the grower and the pruner.

from libc.string cimport memcpy

from c45ens.tree.core._common cimport Case
from c45ens.tree.core._context cimport Component, Context
from c45ens.tree.core._partitioner cimport Partitioner
from c45ens.tree.core._tally cimport Tally
from c45ens.tree.core._tree cimport TreeBuffer
from c45ens.tree.core._workspace cimport reserve


cdef struct Span:  # where a node's cases lie on the stack
    Py_ssize_t start, n
    bint fractional  # a case was split into fractions at this node or below it


cdef class CaseStack(Component):
    # When a node gets its test, the cases of its branches take the place of its own. They may need more room,
    # since a case of unknown value goes down every branch.
    cdef Case* cases
    cdef Span* spans  # per node of the tree

    # Put a case for each row of nonzero weight at the bottom, in the order of the rows. Return how many.
    # Raises ValueError if there are none, or if one lacks a class or a positive, finite weight.
    cdef Py_ssize_t load(self) except -1 nogil


cdef class Builder(Component):
    # The grower or the pruner. Both borrow these four from a `Worker`, so the pruner finds the tree and the
    # cases as the grower left them.
    cdef TreeBuffer tree
    cdef CaseStack stack
    cdef Tally tally
    cdef Partitioner partitioner
    cdef object trace_callback  # or None

    cdef int start(self, Context context) except -1


cdef inline int reserve_cases(CaseStack stack, Py_ssize_t n) except -1 nogil:
    """Make room for n cases in all. `stack.cases` may move."""
    return reserve(stack, &stack.cases, n * sizeof(Case))


cdef inline int reserve_spans(CaseStack stack, Py_ssize_t n_nodes) except -1 nogil:
    """Make room for the spans of that many nodes. `stack.spans` may move."""
    return reserve(stack, &stack.spans, n_nodes * sizeof(Span))


cdef inline Py_ssize_t put_branch(
    CaseStack stack, Py_ssize_t start, Partitioner partitioner, int b
) noexcept nogil:
    """Copy the cases of branch b of the last partition to `start`, and return where they end.

    The room must be reserved. Deferred cases become this branch's fractions here.
    """
    cdef Py_ssize_t i, n = partitioner.branches[b].n
    cdef Py_ssize_t n_deferred = partitioner.n_unknown if partitioner.deferred else 0
    cdef const Case* ready = partitioner.cases + partitioner.branches[b].start
    cdef Case* fractions = stack.cases + start + n - n_deferred
    cdef double share
    memcpy(stack.cases + start, ready, (n - n_deferred) * sizeof(Case))
    if n_deferred:
        share = partitioner.branches[b].known / partitioner.known
        for i in range(n_deferred):
            fractions[i] = partitioner.deferred_cases[i]
            fractions[i].weight *= share
    return start + n
