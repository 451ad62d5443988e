"""What one tree is grown from. Nothing writes to it, so any number of growers may share it."""

import numpy as np

from cpython.pycapsule cimport PyCapsule_GetPointer

from c45ens.datasets._ranks cimport Ranks
from c45ens.tree.core._workspace cimport address


cdef class Context:
    def __cinit__(
        self, data, weights, settings, *, paths, costs=None, whole=None, attributes=None, randomization=None,
        bint random_below_root=True, seed=0,
    ):
        cdef Ranks ranks = data.ranks
        cdef bytearray allowed = bytearray(ranks.n_attributes)
        cdef Py_ssize_t a
        y, weights = np.ascontiguousarray(data.y, np.int32), np.ascontiguousarray(weights, np.float64)
        whole = weights if whole is None else np.ascontiguousarray(whole, np.float64)
        costs = None if costs is None else np.ascontiguousarray(costs, np.float64)
        if not (ranks.n_rows and (ranks.n_rows,) == y.shape == weights.shape == whole.shape):
            raise ValueError("there must be rows, with one label and one weight each")
        if costs is not None and not len(costs) == data.n_classes == 2:
            raise ValueError("costs need two classes")
        for a in range(ranks.n_attributes) if attributes is None else attributes:
            if not 0 <= a < ranks.n_attributes:
                raise IndexError(f"there is no attribute {a}")
            allowed[a] = ranks.columns[a].usable
        self.owners = ranks, y, weights, whole, costs, allowed
        self.kernels = <Kernels*> PyCapsule_GetPointer(paths.kernels, "kernels")
        self.data = TrainingData(
            ranks.n_rows, ranks.row_stride, ranks.n_attributes, ranks.n_binned, ranks.n_nominal,
            ranks.has_unknown, ranks.columns, ranks.binned, ranks.first_bins, ranks.bins,
            data.n_classes, <int32_t*> address(y), <double*> address(weights), <double*> address(whole),
            allowed,
        )
        self.params = GrowParams(
            settings.variant == "classic", settings.criterion == "gain", settings.subsets,
            settings.min_cases, settings.min_gap, settings.confidence, settings.max_depth or 0,
            <double*> address(costs),
            0, True, False, random_below_root, int(seed) % 2**64,
            paths.values_per_case, paths.screening, paths.pruning_shortcuts,
            min(paths.bitset_weight, 64), paths.vector_partitioning, paths.binary_attributes, paths.block_bounds,
            paths.audit,
        )
        if randomization is not None:
            self.params.pool, self.params.mean_gain_filter = randomization.pool, randomization.mean_gain_filter
            self.params.draw_by_gain = randomization.draw == "gain"


cdef class Component(Workspace):
    cdef int start(self, Context context) except -1:
        self.data, self.params, self.kernels = context.data, context.params, context.kernels
        return 0
