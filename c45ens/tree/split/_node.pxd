# What split search is told about the node in hand, and what it answers.

from libc.stdint cimport int32_t

from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._common cimport Case, ClassWeight
from c45ens.tree.core._context cimport GrowParams

cdef enum:
    MAX_SIDE = 25  # C4.5's cap on the least weight of a side


cdef struct NodeStats:
    const Case* cases
    Py_ssize_t start  # of the cases, on the case stack
    Py_ssize_t n
    const ClassWeight* classes  # those present
    int n_classes
    double weight  # W
    double inverse_weight  # 1 / W
    double weight_info  # xlogx(W)
    double info  # I(n) of all the cases
    bint integer_weights  # every weight is known to be a whole number


cdef struct SplitScore:
    double gain  # NO_TEST if the attribute is unusable
    double split_info


cdef struct Candidate:  # a test that is still in the running
    int attribute  # -1: none
    int32_t low, high  # numeric: the codes of the values on either side of the cut
    double gain, criterion  # only for the pool


cdef struct Split:  # the chosen test
    int attribute, n_branches
    double lower, upper  # numeric: the values on either side of the cut
    const int32_t* branches  # subset test: each level's branch, until the next choice; else NULL


cdef inline double min_side_weight(const GrowParams* params, double known, int n_classes) noexcept nogil:
    """M."""
    cdef double share = 0.1 * known / n_classes
    return min(share, <double> MAX_SIDE) if share > params.min_cases else params.min_cases


cdef inline bint has_narrow_gaps(const GrowParams* params, const Ranked* column) noexcept nogil:
    """Whether `min_gap` may forbid some of a numeric attribute's cuts."""
    return params.min_gap and column.closest <= 2 * params.min_gap
