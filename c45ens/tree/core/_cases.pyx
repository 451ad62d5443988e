"""The stack on which each node's cases lie together. The grower and then the pruner borrow it."""

from libc.stdint cimport int32_t

from c45ens.tree.core._workspace cimport reserve


cdef class CaseStack(Part):
    cdef Py_ssize_t load(self) except -1 nogil:
        """Start with a case for each row of positive weight, and return how many."""
        reserve(self, &self.cases, self.table.n_rows * sizeof(Case))
        cdef Case* cases = self.cases
        cdef const double* weights = self.table.weights
        cdef const int32_t* y = self.table.y
        cdef Py_ssize_t row, n = 0
        cdef unsigned n_classes = self.table.n_classes
        cdef bint sound = True
        for row in range(self.table.n_rows):
            cases[n] = Case(weights[row], row, y[row])
            n += weights[row] > 0
            sound &= (weights[row] == 0) | (
                (weights[row] > 0) & (weights[row] < 1e200) & (<unsigned> y[row] < n_classes)
            )
        if not (sound and n):
            raise ValueError("a tree needs rows with a class and a positive, finite weight")
        return n


cdef class Builder(Part):
    def __cinit__(self, Draft draft, CaseStack stack, Tally tally, Division division):
        self.draft, self.stack, self.tally, self.division = draft, stack, tally, division

    cdef int start(self, Context context) except -1:
        self.stack.start(context)
        self.tally.start(context)
        self.division.start(context)
        return Part.start(self, context)
