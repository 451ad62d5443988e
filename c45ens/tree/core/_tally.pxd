# Summing the weights of cases by class, and what those sums mean for a leaf.

from libc.stdint cimport uint64_t

from c45ens.tree.core._common cimport Case, ClassWeight
from c45ens.tree.core._context cimport Component, Context


cdef struct LeafStats:  # of a leaf that had some class weights
    double weight
    double heaviest  # the highest `cost_weighted` class weight
    double error  # the sum of all the others


cdef class Tally(Component):
    # Add any number of cases and class weights, and then call `finish`.
    cdef double* sums  # per class; all zero between uses
    cdef uint64_t* touched  # a bit per class added to, so that a small node need not look at every class
    cdef ClassWeight* present  # after `finish`: the classes of positive weight, ascending
    cdef int n_present

    cdef int start(self, Context context) except -1
    # Add the weights of n cases to their classes.
    cdef void add_cases(self, const Case* cases, Py_ssize_t n) noexcept nogil
    # Add n class weights, each times `factor`.
    cdef void add_weights(self, const ClassWeight* weights, int n, double factor) noexcept nogil
    # Add a weight to one class.
    cdef void add(self, Py_ssize_t label, double weight) noexcept nogil
    # Move the sums to `present`, which holds until the next `finish`, and describe them as a leaf.
    cdef LeafStats finish(self) noexcept nogil


cdef inline double cost_weighted(ClassWeight entry, const double* costs) noexcept nogil:
    """What it costs to misclassify this weight of a class. `costs` may be NULL."""
    return entry.weight * costs[entry.label] if costs else entry.weight


cdef inline void add_class(LeafStats* leaf, ClassWeight entry, const double* costs) noexcept nogil:
    """Include one more class in `leaf`, which starts as zeros."""
    cdef double value = cost_weighted(entry, costs)
    leaf.weight += entry.weight
    leaf.error += value if value < leaf.heaviest else leaf.heaviest  # the lighter of the two is misclassified
    leaf.heaviest = value if value > leaf.heaviest else leaf.heaviest


cdef inline int first_reaching(
    const ClassWeight* classes, int n, const double* costs, double cutoff
) noexcept nogil:
    """The label of the first of n classes whose `cost_weighted` weight reaches `cutoff`; 0 if none does."""
    cdef int k, label = 0
    for k in range(n - 1, -1, -1):
        # if cost_weighted(classes[k], costs) >= cutoff: label = classes[k].label
        label += (classes[k].label - label) * (cost_weighted(classes[k], costs) >= cutoff)
    return label
