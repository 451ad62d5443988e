from libc.stdint cimport int32_t

from c45ens.datasets._ranks cimport Column, Ranks
from c45ens.tree._histogram cimport Histogram
from c45ens.tree._vectors cimport Gains, Kernels
from c45ens.tree._lists cimport Entry, SortedLists
from c45ens.tree._node cimport Rules, Site, Split
from c45ens.tree._workspace cimport Workspace


cdef struct Profile:  # one numeric attribute at the node: a cut after each value present but the last
    int attribute
    Py_ssize_t first  # in `codes`, `gain` and `split_info`
    Py_ssize_t n  # values present
    Py_ssize_t left  # where its class weights wait in `left`, or -1 if they are summed already
    Py_ssize_t stride  # between classes there
    Gains gains
    double penalty


cdef class Cuts(Workspace):
    cdef Ranks ranks
    cdef Histogram histogram
    cdef SortedLists lists
    cdef const Kernels* kernels
    cdef Rules rules
    cdef Site site
    cdef int32_t* codes  # per value: its rank if the attribute is counted, else a list's entry that has it
    cdef double* gain  # until rated: xlogx summed over both sides' classes
    cdef double* split_info  # until rated: the weight up to the cut
    cdef double* scores
    cdef Py_ssize_t n_held
    cdef double* left  # per class, the weight up to each value
    cdef Py_ssize_t n_waiting
    cdef double* by_class  # per case, its weight in its class's place and 0 in the others
    cdef bint has_by_class
    cdef double* per_class

    cdef void visit(self, const Site* site) noexcept nogil
    cdef int gather(self, Profile* profile) except -1 nogil
    cdef int gather_counted(self, Profile* profile, const Column* column) except -1 nogil
    cdef int gather_few_classes(self, Profile* profile, const Entry* entries, Py_ssize_t n) except -1 nogil
    cdef int gather_many_classes(self, Profile* profile, const Entry* entries, Py_ssize_t n) except -1 nogil
    cdef int spread_by_class(self) except -1 nogil
    cdef double* wait(self, Profile* profile, Py_ssize_t most_values) except NULL nogil
    cdef void sum_classes(self, Profile* profile) noexcept nogil
    cdef void rate(self, Profile* profile) noexcept nogil
    cdef void close_narrow_gaps(self, const Profile* profile) noexcept nogil
    cdef Split pick(self, Profile* profile) noexcept nogil
    cdef const double* score(self, const Profile* profile, double least_gain) noexcept nogil
    cdef Split split_at(self, const Profile* profile, Py_ssize_t cut) noexcept nogil
    cdef double value_of(self, int attribute, int32_t code) noexcept nogil
