from libc.stdint cimport int32_t

from c45ens.tree.core._context cimport Context, Component
from c45ens.tree.core._kernel_table cimport Best, CutSides
from c45ens.tree.split._batch cimport Batch
from c45ens.tree.split._node cimport Candidate, NodeStats
from c45ens.tree.split._pool cimport Pool


cdef struct AttributeScan:  # a numeric attribute at the node in hand: a cut follows each value but the last
    Py_ssize_t first, n  # its values in the batch's arrays
    double penalty
    Py_ssize_t best  # the place of the cut that C4.5 accepts


cdef class NumericScorer(Component):  # `offer` and `value_of` speak of the node last given to `score_all`
    cdef Batch batch
    cdef int* numeric  # those that may be tested, in the order in which they stop being counted
    cdef int n_numeric
    cdef int n_binary  # the first ones, which `BinaryAttributes` can score
    cdef bint keeps_all_cuts  # every attribute's cuts are still in the batch's arrays
    cdef AttributeScan* scans  # per attribute
    cdef double* criteria
    cdef char* ends  # per value of the batch, 1 if it is its attribute's last; zero between uses
    cdef Best* bests

    cdef int start(self, Context context) except -1
    cdef int score_all(
        self, const NodeStats* stats, int first, bint for_pool, double* gains, double* split_infos, Candidate* cuts
    ) except -1 nogil
    cdef int offer(self, Pool pool, int attribute, double min_gain) except -1 nogil
    cdef double value_of(self, int attribute, int32_t code) noexcept nogil
    cdef bint is_binary(self, int attribute) noexcept nogil
    # Private:
    cdef int score(self, const int* attributes, int n, Py_ssize_t origin) except -1 nogil
    cdef CutSides sides(self) noexcept nogil
    cdef void close_narrow_gaps(self, int attribute) noexcept nogil
    cdef double penalty(self, Py_ssize_t count) noexcept nogil
    cdef int pick(self, const int* attributes, int n) except -1 nogil
    cdef int pick_short_runs(self, const int* attributes, int n) except -1 nogil
    cdef const double* criteria_of(self, int attribute, double min_gain) noexcept nogil
    cdef double usable_gain(self, int attribute, Py_ssize_t place) noexcept nogil
