# A cut's threshold. C4.5 uses the largest value of the training set that is not above the cut's midpoint, so
# that every threshold in a tree is a value that occurs.

from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._context cimport Component, Context


cdef class Thresholds(Component):
    # The data set also holds rows that are not in the training set. Which bins have a training row is found
    # only as far as it is asked, so each grower needs its own `Thresholds`.
    cdef char* seen  # per bin: a training row is known to lie there
    cdef Py_ssize_t* searched  # per slot: the rows looked at so far
    cdef bint has_every_row  # the training set is the whole data set

    cdef int start(self, Context context) except -1
    # Spare the search in the first slots, given the `totals` of a histogram of the whole training set.
    cdef void learn(self, const double* totals, int n_slots) noexcept nogil
    # The threshold of a cut between two values of the attribute, lower < upper, which training cases have.
    cdef double between(self, int attribute, double lower, double upper) noexcept nogil

    # Private:
    # Whether a training row has the value at `rank`: its bin, or its position in an ordered attribute's
    # order.
    cdef bint in_training(self, const Ranked* column, Py_ssize_t rank) noexcept nogil
