from c45ens.datasets._ranks cimport Ranks
from c45ens.tree.core._common cimport Case, ClassWeight
from c45ens.tree.core._division cimport Division
from c45ens.tree.core._estimates cimport Confidence
from c45ens.tree.core._tally cimport Leaf, Tally
from c45ens.tree.core._tree cimport Draft
from c45ens.tree.core._workspace cimport Workspace

cdef enum:
    TABULATED = 32


cdef struct Span:  # where a node's cases lie on the case stack
    Py_ssize_t start, n
    bint fractional  # a case was split at it or below


cdef struct Visit:
    Py_ssize_t node
    Py_ssize_t start, n
    Py_ssize_t top  # of the case stack before its branches were pushed, or -1 until they are
    bint as_grown  # its cases and class weights are still as growing left them


cdef class Pruner(Workspace):
    cdef Ranks ranks
    cdef Draft draft
    cdef Tally tally
    cdef Division division
    cdef double level
    cdef Confidence confidence
    cdef double estimates[TABULATED][TABULATED]  # by weight and error, where those are small whole numbers
    cdef bint shortcuts
    cdef Case* cases
    cdef Py_ssize_t top
    cdef Span* spans  # per node
    cdef Visit* visits
    cdef Py_ssize_t n_visits

    cdef int start(self, Ranks ranks, double confidence, bint shortcuts) except -1
    cdef int run(self, Py_ssize_t n_cases, bint as_grown) except -1 nogil
    cdef int push(self, Py_ssize_t node, Py_ssize_t start, Py_ssize_t n, bint as_grown) except -1 nogil
    cdef int revisit(self, const Visit* at) except -1 nogil
    cdef int visit(self, const Visit* at) except -1 nogil
    cdef Py_ssize_t push_branches(self, Py_ssize_t node, Py_ssize_t start) except -1 nogil
    cdef double estimate(self, Leaf leaf, const ClassWeight* classes, int n_classes) noexcept nogil
    cdef void estimate_as_grown(self, Py_ssize_t index) noexcept nogil
    cdef int refresh(self, Py_ssize_t index) except -1 nogil
    cdef int decide(self, const Visit* at) except -1 nogil
    cdef double try_raising(self, const Visit* at, Py_ssize_t branch, double limit) except? -1 nogil
    cdef double trial(self, Py_ssize_t root, Py_ssize_t n, bint as_additions, double limit) except? -1 nogil
