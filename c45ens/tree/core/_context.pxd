from libc.stdint cimport int32_t, uint16_t, uint64_t

from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._kernel_table cimport Kernels
from c45ens.tree.core._workspace cimport Workspace


cdef struct TrainingData:  # the training data; down to `bins`, as in `Ranks`
    Py_ssize_t n_rows, row_stride
    int n_attributes, n_binned, n_nominal
    bint has_unknown
    const Ranked* columns
    const int* binned
    const int* first_bins
    const uint16_t* bins
    int n_classes  # declared, whether or not they occur
    const int32_t* y
    const double* weights
    const double* training_weights  # the weights of the whole training set, of which the tree may see a part
    const char* allowed  # per attribute: it may be tested


cdef struct GrowParams:  # `TreeSettings`, `Randomization` and `FastPaths`
    bint classic, by_gain, subsets
    double min_cases, min_gap, confidence
    int max_depth  # 0: no limit
    const double* costs  # per class; NULL if all are 1
    int pool  # 0: no randomization
    bint mean_gain_filter, draw_by_gain, random_below_root
    uint64_t seed
    double values_per_case
    bint screening, pruning_shortcuts
    int bitset_weight
    bint vector_partitioning, binary_attributes, block_bounds
    double audit


cdef class Context:
    cdef TrainingData data
    cdef GrowParams params
    cdef const Kernels* kernels
    cdef object owners  # of all that those point to


cdef class Component(Workspace):
    # Copies, so that a loop pays for no further pointer, and an idle part keeps no data alive.
    # They hold from `start` for as long as the context lives.
    cdef TrainingData data
    cdef GrowParams params
    cdef const Kernels* kernels

    cdef int start(self, Context context) except -1  # before each tree; a part starts the parts that it uses
