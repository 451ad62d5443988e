"""The stack on which each node's cases lie together. The grower and then the pruner borrow it."""

from libc.stdint cimport int32_t, uint64_t

from c45ens.tree.core._intrinsics cimport lowest_bit
from c45ens.tree.core._workspace cimport reserve


cdef inline bint put_case(Case* case, double weight, int row, int label, unsigned n_classes) noexcept nogil:
    """True if it is sound."""
    case[0] = Case(weight, row, label)
    return (weight > 0) & (weight < 1e200) & (<unsigned> label < n_classes)


cdef class CaseStack(Component):
    cdef Py_ssize_t load(self) except -1 nogil:
        """Start with a case for each row of positive weight, and return how many."""
        reserve(self, &self.cases, self.data.n_rows * sizeof(Case))
        cdef Case* cases = self.cases
        cdef const double* weights = self.data.weights
        cdef const int32_t* y = self.data.y
        cdef Py_ssize_t row, end, first = 0, n = 0
        cdef uint64_t present
        cdef unsigned n_classes = self.data.n_classes
        cdef bint sound = True
        while first < self.data.n_rows:
            end, present = min(first + 64, self.data.n_rows), 0
            for row in range(end - 1, first - 1, -1):
                present = 2 * present + (weights[row] != 0)
            if present == <uint64_t> -1:
                for row in range(first, end):
                    sound &= put_case(&cases[n + row - first], weights[row], row, y[row], n_classes)
                n, present = n + 64, 0
            while present:
                row = first + lowest_bit(present)
                sound &= put_case(&cases[n], weights[row], row, y[row], n_classes)
                n += 1
                present &= present - 1
            first = end
        if not (sound and n):
            raise ValueError("a tree needs rows with a class and a positive, finite weight")
        return n


cdef class Builder(Component):
    def __cinit__(self, TreeBuffer tree, CaseStack stack, Tally tally, Partitioner partitioner):
        self.tree, self.stack, self.tally, self.partitioner = tree, stack, tally, partitioner

    cdef int start(self, Context context) except -1:
        self.stack.start(context)
        self.tally.start(context)
        self.partitioner.start(context)
        return Component.start(self, context)
