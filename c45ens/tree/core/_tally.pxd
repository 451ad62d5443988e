from libc.stdint cimport uint64_t

from c45ens.tree.core._common cimport Case, ClassWeight
from c45ens.tree.core._context cimport Context, Component


cdef struct Leaf:  # what some class weights would make
    double weight
    double heaviest  # the heaviest class's weight, times its cost
    double error


cdef class Tally(Component):  # add cases or class weights, then `finish`
    cdef double* sums  # zero between uses
    cdef uint64_t* touched  # a bit per class, so that a small node need not look at every class
    cdef ClassWeight* present  # set by `finish`, as is the next
    cdef int n_present

    cdef int start(self, Context context) except -1
    cdef void add_cases(self, const Case* cases, Py_ssize_t n) noexcept nogil
    cdef void add_weights(self, const ClassWeight* weights, int n, double sign) noexcept nogil
    cdef void add(self, Py_ssize_t label, double weight) noexcept nogil
    cdef Leaf finish(self) noexcept nogil


cdef inline double cost_weighted(ClassWeight entry, const double* costs) noexcept nogil:
    return entry.weight * costs[entry.label] if costs else entry.weight


cdef inline void count_class(Leaf* leaf, ClassWeight entry, const double* costs) noexcept nogil:
    cdef double value = cost_weighted(entry, costs)
    leaf.weight += entry.weight
    leaf.error += value if value < leaf.heaviest else leaf.heaviest
    leaf.heaviest = value if value > leaf.heaviest else leaf.heaviest


cdef inline int first_reaching(
    const ClassWeight* classes, int n, const double* costs, double cutoff
) noexcept nogil:
    """The first class that is worth at least `cutoff`."""
    cdef int k, label = 0
    for k in range(n - 1, -1, -1):
        label += (classes[k].label - label) * (cost_weighted(classes[k], costs) >= cutoff)
    return label
