# Scoring numeric attributes exactly: the gain of every cut, and the cut that C4.5 keeps.

from libc.stdint cimport int32_t

from c45ens.tree.core._context cimport Component, Context
from c45ens.tree.core._kernel_table cimport CutSides
from c45ens.tree.split._batch cimport Batch
from c45ens.tree.split._criterion cimport Best
from c45ens.tree.split._node cimport AttributeScores, NodeStats
from c45ens.tree.split._pool cimport Pool


cdef struct AttributeScan:  # a numeric attribute at the current node; a cut follows each value but the last
    Py_ssize_t first, n  # its values in the batch's arrays; none if it has no cut
    double penalty
    Py_ssize_t best  # where the cut that C4.5 keeps lies in those arrays


cdef struct GainSum:  # over some usable splits
    double total
    Py_ssize_t count


cdef struct BestCut:  # for a trace
    bint exists
    double lower, upper  # the values on either side
    double gain  # before the penalty
    double penalty, split_info


cdef class NumericScorer(Component):
    cdef Batch batch
    # The numeric attributes that may be tested: the binary ones, the others that have a slot, in the slots'
    # order, and then the ordered ones. After the binary ones, the counted precede the listed at any node.
    cdef int* attributes
    cdef int n_attributes, n_binary
    cdef AttributeScan* scans  # per attribute of the data
    cdef bint keeps_all_cuts  # the batch's arrays still hold the cuts of every attribute scored
    cdef double* criteria  # of one attribute's cuts
    cdef char* is_last  # per value of the batch: it is its attribute's last; all zero between uses
    cdef Best* bests  # per attribute of the batch that has values

    cdef int start(self, Context context) except -1
    # Make this the current node, and write in `scores` the best cut of `attributes[first:end]`, which may be
    # empty. With `for_pool`, try to keep all the cuts for `offer`.
    cdef int score_range(
        self, const NodeStats* stats, int first, int end, bint for_pool, AttributeScores scores
    ) except -1 nogil
    # Offer an open pool every eligible cut of an attribute that `score_range` found usable at this node.
    cdef int offer(self, Pool pool, int attribute, double min_gain) except -1 nogil
    # Add to `gains` the usable cuts of such an attribute.
    cdef int add_gains(self, int attribute, GainSum* gains) except -1 nogil
    # The value that a code names at the current node.
    cdef double value_of(self, int attribute, int32_t code) noexcept nogil
    # Score an attribute again at the current node, for a trace: `score_range` reports neither the penalty nor
    # a cut that does not repay it.
    cdef int describe_best_cut(self, int attribute, BestCut* cut) except -1 nogil
    # Whether a numeric attribute has at most two values in the data, none unknown, and no gap too narrow.
    cdef bint is_binary(self, int attribute) noexcept nogil

    # Private:
    # Append the attributes that have a slot and are binary, or are not, to `attributes`.
    cdef void list_binned(self, bint binary) noexcept nogil
    # Score every cut of as many of n attributes as fit in one batch, from `origin` in its arrays. Return how
    # many did. The batch's `info` then holds the gains, and its `weight` the split information.
    cdef int score_batch(self, const int* attributes, int n, Py_ssize_t origin) except -1 nogil
    # What the kernels need to know of the open batch.
    cdef CutSides sides(self) noexcept nogil
    # Rule out the cuts of an attribute of the batch that `min_gap` forbids, before they are scored.
    cdef void close_narrow_gaps(self, int attribute) noexcept nogil
    # Set `best` and `penalty` in the scans of the n attributes that `score_batch` has just scored.
    cdef int pick_cuts(self, const int* attributes, int n) except -1 nogil
    # The same under release8, for attributes that have few values each.
    cdef int pick_among_few_values(self, const int* attributes, int n) except -1 nogil
    # Fill `criteria` for a scored attribute's cuts, and return it.
    cdef const double* criteria_of(self, int attribute, double min_gain) noexcept nogil
    # The gain of a scored attribute's cut less the penalty, or NO_TEST if that is not usable.
    cdef double usable_gain(self, int attribute, Py_ssize_t place) noexcept nogil
