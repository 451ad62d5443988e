# What one tree is grown from, and the base class of the objects that grow it.

from libc.stdint cimport int32_t, uint16_t, uint64_t

from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._kernel_table cimport Kernels
from c45ens.tree.core._workspace cimport Workspace


cdef struct TrainingData:
    # These are copied from `Ranks`; datasets/_ranks.pxd explains them.
    Py_ssize_t n_rows, row_stride
    int n_attributes, n_binned, n_nominal
    bint has_unknown
    const Ranked* columns
    const int* binned
    const int* first_bins
    const uint16_t* bins

    int n_classes  # that the schema declares, whether or not they occur
    const int32_t* y  # per row
    const double* weights  # per row; 0 leaves the row out of this tree
    const double* training_weights  # per row, in the whole training set, of which the tree may see a part
    const char* allowed  # per attribute: whether it may be tested


cdef enum PoolMean:
    OF_ATTRIBUTES
    OF_SPLITS
    OF_OWN_CUTS


cdef struct GrowParams:
    # From `TreeSettings`:
    bint classic  # the variant is classic, not release8
    bint by_gain  # tests are compared by gain, not by gain ratio
    bint subsets
    double min_cases, min_gap, confidence
    int max_depth  # 0 for no limit
    const double* costs  # of misclassifying a case of each of two classes; NULL if both are 1

    # From `Randomization`:
    int pool_size  # 0 for no randomization
    bint mean_gain_filter, draw_by_gain
    bint random_below_root  # if not, only the root's test is drawn
    uint64_t seed

    # From `Interpretation` in interpretation.py, which explains them:
    bint zero_gain_is_usable, filters_cuts, highest_cut_wins, draws_tied_attribute
    PoolMean pool_mean

    # From `FastPaths` in growing.py, which explains them:
    double values_per_case
    bint histogram_subtraction, vector_partitioning, binary_attributes, screening, block_bounds
    int bitset_weight
    bint unsplittable_branches, pruning_shortcuts, attribute_parallel
    double audit


cdef class Context:
    cdef TrainingData data
    cdef GrowParams params
    cdef const Kernels* kernels
    cdef object owners  # keeps alive all that those point to


cdef class Component(Workspace):
    # These are copies, so that a loop follows no further pointer, and an idle component keeps no data alive.
    # They are valid from `start` for as long as the context lives.
    cdef TrainingData data
    cdef GrowParams params
    cdef const Kernels* kernels

    # Get ready for the tree that `context` describes. Call it before each tree. A subclass extends it, and
    # starts the components that it owns.
    cdef int start(self, Context context) except -1
