"""What Python calls to grow or prune: a grower and a pruner, with the buffers that they share."""

from functools import partial

import numpy as np

cimport cython
from libc.stdint cimport int32_t

from c45ens.tree.core._cases cimport CaseStack, Span, put_branch
from c45ens.tree.core._common cimport Case, Node
from c45ens.tree.core._context cimport Context
from c45ens.tree.core._partitioner cimport Partitioner, child_of
from c45ens.tree.core._tally cimport Tally
from c45ens.tree.core._tree cimport FlatTree, TreeBuffer

from c45ens.tree.induction._grower import Grower
from c45ens.tree.induction._pruner import Pruner


@cython.final
cdef class Worker:
    """It keeps its buffers from tree to tree, and serves one thread at a time.

    With a `trace_callback`, `grow` only reports the root's choice, and `prune` reports every decision.
    _trace.pyx describes the arguments.
    """

    cdef TreeBuffer tree
    cdef CaseStack stack
    cdef Partitioner partitioner
    cdef object grower, pruner

    def __cinit__(self, trace_callback=None):
        self.tree = TreeBuffer()
        self.stack = CaseStack()
        self.partitioner = Partitioner()
        shared = self.tree, self.stack, Tally(), self.partitioner, trace_callback
        self.grower = Grower(*shared)
        self.pruner = Pruner(*shared)

    def grow(self, context, prunings, parallel=None):
        """Grow once, and return the tree's arrays for each of `prunings`: pruned or not."""
        for_pruning = True in prunings
        if parallel is None:
            in_place = self.grower.grow(context, for_pruning, None)
        else:
            in_place = parallel.grow(partial(self.grower.grow, context, for_pruning, parallel))
        with nogil:
            self.tree.collapse()
        arrays = {}
        if False in prunings:
            arrays[False] = self.tree.finish()
        if for_pruning:
            arrays[True] = self.pruner.prune(context, None, in_place, parallel)
        return [arrays[pruned] for pruned in prunings]

    def prune(self, context, tree):
        """The arrays of a finished tree, pruned by the context's cases."""
        return self.pruner.prune(context, tree)

    def grow_task(self, parallel, task):
        self.grower.grow_task(parallel, task)

    def prune_task(self, parallel, task):
        self.pruner.prune_task(parallel, task)

    def write_predictions(self, Py_ssize_t n_nodes, int32_t[::1] classes):
        """Write each training row's class in the tree just pruned, which has `n_nodes`.

        Pruning leaves every case at its leaf, so this needs no walk. If the tree splits any case into
        fractions, nothing is written.
        """
        cdef Py_ssize_t i, j
        cdef const Case* cases
        cdef Node node
        cdef Span span
        if classes.shape[0] != self.stack.data.n_rows:
            raise ValueError("each row needs a place for its class")
        if self.stack.spans[0].fractional:
            return
        with nogil:
            for j in range(n_nodes):
                node = self.tree.nodes[self.tree.kept[j]]
                span = self.stack.spans[self.tree.kept[j]]
                if node.n_children == 0 and node.n_classes:
                    cases = self.stack.cases + span.start
                    for i in range(span.n):
                        classes[cases[i].row] = node.prediction

    def weights_at_end(self, Context context not None, FlatTree tree not None, path):
        """Each row's weight at the end of a path of nodes, which starts at the root."""
        self.stack.start(context)
        self.partitioner.start(context)
        cdef Py_ssize_t i, n = self.stack.load()
        cdef int b
        for i in range(1, len(path)):
            test = &tree.arrays.nodes[<Py_ssize_t> path[i - 1]]
            self.partitioner.partition(self.stack.cases, n, test, tree.arrays.subsets, False)
            n = 0
            for b in range(self.partitioner.n_branches):
                if self.partitioner.branches[b].n:
                    if child_of(self.partitioner, test, tree.arrays.subsets, b) == path[i]:
                        n = put_branch(self.stack, 0, self.partitioner, b)
        cdef double[::1] weights = np.zeros(context.data.n_rows)
        for i in range(n):
            weights[self.stack.cases[i].row] = self.stack.cases[i].weight
        return weights.base
