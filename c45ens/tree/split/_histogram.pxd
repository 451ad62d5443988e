from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._common cimport Case
from c45ens.tree.core._context cimport Context, Component
from c45ens.tree.split._node cimport NodeStats

cdef enum:
    MAX_HISTOGRAMS = 12


cdef struct HistogramInfo:  # one node's counts
    double empty  # a bin with no more weight than this holds no case
    double counted_weight  # of the node at which it was last counted afresh


cdef class Histogram(Component):  # the grower fills it; raters read the node in hand
    cdef int max_slots, max_histograms
    cdef Py_ssize_t stride, histogram_size
    cdef double* all_counts  # infos x classes x stride
    cdef HistogramInfo infos[MAX_HISTOGRAMS]
    # Of the node in hand:
    cdef int index
    cdef int n_slots  # the first slots are counted
    cdef double* counts
    cdef double* totals  # per bin
    cdef double empty

    cdef int start(self, Context context) except -1
    cdef int slots_for(self, Py_ssize_t n_cases, int max_slots) noexcept nogil
    cdef void select(self, int index, int n_slots) noexcept nogil
    cdef void build(self, const NodeStats* stats) noexcept nogil
    cdef void subtract_from_parent(self, const NodeStats* stats) noexcept nogil
    cdef bint is_worth_subtracting(self, int n_slots, Py_ssize_t n_spared, int n_classes) noexcept nogil
    cdef bint allow_subtraction(self, double weight, double lightest) noexcept nogil
    cdef void sum_bins(self, const NodeStats* stats) noexcept nogil
    cdef void add_cases(self, const Case* cases, Py_ssize_t n, double sign) noexcept nogil


cdef inline bint is_counted(Histogram histogram, const Ranked* column) noexcept nogil:
    return 0 <= column.slot < histogram.n_slots
