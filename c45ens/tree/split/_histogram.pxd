# A node's histogram: its weight per class and bin, for the attributes that are counted.
#
# It uses *histogram subtraction*, as LightGBM and scikit-learn's gradient boosting do. A node's largest child
# need not be counted: it takes over its parent's histogram, from which its siblings' are subtracted. The
# histograms therefore form a stack, in which the siblings are built one place above the parent's.

from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._common cimport Case, ClassWeight
from c45ens.tree.core._context cimport Component, Context
from c45ens.tree.split._node cimport NodeStats

cdef enum:
    MAX_HISTOGRAMS = 12


cdef struct HistogramInfo:  # what subtraction needs to know of one histogram's rounding errors
    double empty  # a bin with no more weight than this holds no case, only the residue of subtraction
    double counted_weight  # of the node at which it was last built from cases


cdef class Histogram(Component):
    # The grower fills it, and the scorers read the current histogram.
    cdef int max_slots, max_histograms
    cdef Py_ssize_t stride, histogram_size
    cdef double* all_counts  # histograms x classes x stride
    cdef HistogramInfo infos[MAX_HISTOGRAMS]

    # The current histogram:
    cdef int index  # in the stack
    cdef int n_slots  # the first slots are counted
    cdef double* counts  # a row of bins for each label; only those of the node's classes are valid
    cdef double* totals  # per bin, over all classes; set by `sum_bins`, as is the next
    cdef double empty

    cdef int start(self, Context context) except -1
    # How many slots a node of that many cases should count, at most `max_slots`. A numeric attribute with
    # more than `values_per_case` values for each case is quicker as a list.
    cdef int slots_for(self, Py_ssize_t n_cases, int max_slots) noexcept nogil
    # Make a place of the stack current, with that many slots.
    cdef void select(self, int index, int n_slots) noexcept nogil
    # Fill the current histogram from a node's cases.
    cdef void build(self, const NodeStats* stats) noexcept nogil
    # Add n cases to the current histogram, or subtract them if `sign` is -1.
    cdef void add_cases(self, const Case* cases, Py_ssize_t n, double sign) noexcept nogil
    # Subtract the current histogram, just built for this node, from the one beneath it.
    cdef void subtract_from_parent(self, const NodeStats* stats) noexcept nogil
    # Whether the stack has room, and subtraction saves time, for a child of the current node with those slots
    # and classes. `n_spared` is the number of cases that would then not be counted.
    cdef bint is_worth_subtracting(self, int n_slots, Py_ssize_t n_spared, int n_classes) noexcept nogil
    # Prepare the current histogram for a child of that weight, whose lightest case weighs `lightest`. Return
    # False if the residue of subtraction could be taken for a case, so that the child must be built.
    cdef bint allow_subtraction(self, double weight, double lightest) noexcept nogil
    # Fill `totals` and `empty`, once the current histogram is complete for this node.
    cdef void sum_bins(self, const NodeStats* stats) noexcept nogil

    # These move a node's histogram to another thread's stack.
    # The bins in a row of the current histogram.
    cdef Py_ssize_t n_bins(self) noexcept nogil
    # Copy the current rows of n classes to `saved`, which has room for n times `n_bins()`.
    cdef HistogramInfo save(self, const ClassWeight* classes, int n, double* saved) noexcept nogil
    # The reverse. As many slots must be selected as there were then.
    cdef void restore(
        self, const ClassWeight* classes, int n, const double* saved, HistogramInfo info
    ) noexcept nogil


cdef inline bint is_counted(Histogram histogram, const Ranked* column) noexcept nogil:
    """Whether the current histogram has the attribute. If not, and it may be tested, it has a sorted list."""
    return 0 <= column.slot < histogram.n_slots
