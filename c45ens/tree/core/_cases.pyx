"""The stack on which each node's cases lie together. The grower and then the pruner borrow it."""

from libc.stdint cimport int32_t, uint64_t

from c45ens.tree.core._intrinsics cimport lowest_bit


cdef inline bint put_case(Case* case, double weight, int row, int label, unsigned n_classes) noexcept nogil:
    """Write a case, and return whether its weight and class are valid."""
    case[0] = Case(weight, row, label)
    return (weight > 0) & (weight < 1e200) & (<unsigned> label < n_classes)


cdef class CaseStack(Component):
    cdef Py_ssize_t load(self) except -1 nogil:
        # for row in range(n_rows):
        #     if weights[row] != 0: cases.append(Case(weights[row], row, y[row]))
        #
        # In a bootstrap sample that `if` is unpredictable. So 64 rows at a time become the bits of a word,
        # and only its ones are visited.
        reserve_cases(self, self.data.n_rows)
        cdef Case* cases = self.cases
        cdef const double* weights = self.data.weights
        cdef const int32_t* y = self.data.y
        cdef Py_ssize_t row, end, first = 0, n = 0
        cdef uint64_t present
        cdef unsigned n_classes = self.data.n_classes
        cdef bint valid = True
        while first < self.data.n_rows:
            end = min(first + 64, self.data.n_rows)
            present = 0
            for row in range(end - 1, first - 1, -1):
                present = 2 * present + (weights[row] != 0)
            if present == <uint64_t> -1:  # all 64
                for row in range(first, end):
                    valid &= put_case(&cases[n + row - first], weights[row], row, y[row], n_classes)
                n += 64
                present = 0
            while present:
                row = first + lowest_bit(present)
                valid &= put_case(&cases[n], weights[row], row, y[row], n_classes)
                n += 1
                present &= present - 1
            first = end
        if not (valid and n):
            raise ValueError("a tree needs rows with a class and a positive, finite weight")
        return n


cdef class Builder(Component):
    def __cinit__(
        self, TreeBuffer tree, CaseStack stack, Tally tally, Partitioner partitioner, trace_callback
    ):
        self.tree = tree
        self.stack = stack
        self.tally = tally
        self.partitioner = partitioner
        self.trace_callback = trace_callback

    cdef int start(self, Context context) except -1:
        self.stack.start(context)
        self.tally.start(context)
        self.partitioner.start(context)
        return Component.start(self, context)
