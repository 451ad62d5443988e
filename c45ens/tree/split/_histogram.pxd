from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._common cimport Case
from c45ens.tree.core._context cimport Context, Part
from c45ens.tree.split._node cimport Site

cdef enum:
    MOST_SHEETS = 12


cdef struct Sheet:  # one node's counts
    double empty  # a bin with no more weight than this holds no case
    double counted_weight  # of the node at which it was last counted afresh


cdef class Histogram(Part):  # the grower fills it; raters read the node in hand
    cdef int most_slots, n_sheets
    cdef Py_ssize_t stride, sheet_size
    cdef double* all_cells  # sheets x classes x stride
    cdef Sheet sheets[MOST_SHEETS]
    # Of the node in hand:
    cdef int sheet
    cdef int n_slots  # the first slots are counted
    cdef double* cells
    cdef double* totals  # per bin
    cdef double empty

    cdef int start(self, Context context) except -1
    cdef int slots_for(self, Py_ssize_t n_cases, int most_slots) noexcept nogil
    cdef void turn_to(self, int sheet, int n_slots) noexcept nogil
    cdef void count(self, const Site* site) noexcept nogil
    cdef void take_from_sheet_below(self, const Site* site) noexcept nogil
    cdef bint is_worth_keeping(self, int n_slots, Py_ssize_t n_spared, int n_classes) noexcept nogil
    cdef bint pass_to(self, double weight, double lightest) noexcept nogil
    cdef void sum_bins(self, const Site* site) noexcept nogil
    cdef void add_cases(self, const Case* cases, Py_ssize_t n, double sign) noexcept nogil


cdef inline bint is_counted(Histogram histogram, const Ranked* column) noexcept nogil:
    return 0 <= column.slot < histogram.n_slots
