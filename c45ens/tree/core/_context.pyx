"""What one tree is grown from. Nothing writes to it, so any number of growers may share it."""

import numpy as np

from cpython.pycapsule cimport PyCapsule_GetPointer

from c45ens.datasets._ranks cimport Ranks
from c45ens.tree.core._workspace cimport address

from c45ens.tree.interpretation import Interpretation

cdef object OURS = Interpretation()
cdef dict POOL_MEANS = {"attributes": OF_ATTRIBUTES, "splits": OF_SPLITS, "own cuts": OF_OWN_CUTS}


cdef class Context:
    """The arguments are those of `grow` in growing.py. Their sizes are checked here, for all the core."""

    def __cinit__(
        self, data, weights, settings, *, paths, costs=None, training_weights=None, attributes=None,
        randomization=None, bint random_below_root=True, seed=0,
    ):
        cdef Ranks ranks = data.ranks
        y = np.ascontiguousarray(data.y, np.int32)
        weights = np.ascontiguousarray(weights, np.float64)
        if training_weights is None:
            training_weights = weights
        else:
            training_weights = np.ascontiguousarray(training_weights, np.float64)
        if not (ranks.n_rows and (ranks.n_rows,) == y.shape == weights.shape == training_weights.shape):
            raise ValueError("there must be rows, with one label and one weight each")
        if costs is not None:
            costs = np.ascontiguousarray(costs, np.float64)
            if not len(costs) == data.n_classes == 2:
                raise ValueError("costs need two classes")

        cdef bytearray allowed = bytearray(ranks.n_attributes)
        cdef Py_ssize_t a
        if attributes is None:
            attributes = range(ranks.n_attributes)
        for a in attributes:
            if not 0 <= a < ranks.n_attributes:
                raise IndexError(f"there is no attribute {a}")
            allowed[a] = ranks.columns[a].usable

        self.owners = ranks, y, weights, training_weights, costs, allowed
        self.kernels = <Kernels*> PyCapsule_GetPointer(paths.kernels, "kernels")
        self.data = TrainingData(
            n_rows=ranks.n_rows,
            row_stride=ranks.row_stride,
            n_attributes=ranks.n_attributes,
            n_binned=ranks.n_binned,
            n_nominal=ranks.n_nominal,
            has_unknown=ranks.has_unknown,
            columns=ranks.columns,
            binned=ranks.binned,
            first_bins=ranks.first_bins,
            bins=ranks.bins,
            n_classes=data.n_classes,
            y=<int32_t*> address(y),
            weights=<double*> address(weights),
            training_weights=<double*> address(training_weights),
            allowed=allowed,
        )
        interpretation = settings.interpretation or OURS
        cdef bint is_ours = interpretation is OURS  # the fast paths that score or choose know no other
        self.params = GrowParams(
            classic=settings.variant == "classic",
            by_gain=settings.criterion == "gain",
            subsets=settings.subsets,
            min_cases=settings.min_cases,
            min_gap=settings.min_gap,
            confidence=settings.confidence,
            max_depth=settings.max_depth or 0,
            costs=<double*> address(costs),
            pool_size=0,
            mean_gain_filter=True,
            draw_by_gain=False,
            random_below_root=random_below_root,
            seed=int(seed) % 2**64,
            zero_gain_is_usable=interpretation.zero_gain_is_usable,
            filters_cuts=interpretation.filters_cuts,
            highest_cut_wins=interpretation.highest_cut_wins,
            draws_tied_attribute=interpretation.draws_tied_attribute,
            pool_mean=POOL_MEANS[interpretation.pool_mean],
            values_per_case=paths.values_per_case,
            histogram_subtraction=paths.histogram_subtraction,
            vector_partitioning=paths.vector_partitioning,
            binary_attributes=is_ours and paths.binary_attributes,
            screening=is_ours and paths.screening,
            block_bounds=paths.block_bounds,
            bitset_weight=min(paths.bitset_weight, 64) if is_ours else 0,
            unsplittable_branches=paths.unsplittable_branches,
            pruning_shortcuts=paths.pruning_shortcuts,
            attribute_parallel=is_ours and paths.attribute_parallel,
            audit=paths.audit,
        )
        if randomization is not None:
            self.params.pool_size = randomization.pool
            self.params.mean_gain_filter = randomization.mean_gain_filter
            self.params.draw_by_gain = randomization.draw == "gain"


cdef class Component(Workspace):
    cdef int start(self, Context context) except -1:
        self.data = context.data
        self.params = context.params
        self.kernels = context.kernels
        return 0
