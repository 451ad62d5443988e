"""Summing cases by class."""

cimport cython
from libc.string cimport memset

from c45ens.tree.core._intrinsics cimport lowest_bit
from c45ens.tree.core._workspace cimport reserve

cdef enum:
    COPIES = 4  # of the sums, so that a run of one class does not wait on its own additions


@cython.final
cdef class Tally(Component):
    cdef int start(self, Context context) except -1:
        Component.start(self, context)
        cdef int n_classes = self.data.n_classes
        reserve(self, &self.sums, COPIES * n_classes * sizeof(double))
        reserve(self, &self.touched, (n_classes // 64 + 1) * sizeof(uint64_t))
        reserve(self, &self.present, n_classes * sizeof(ClassWeight))
        memset(self.sums, 0, COPIES * n_classes * sizeof(double))
        return 0

    cdef void add_cases(self, const Case* cases, Py_ssize_t n) noexcept nogil:
        cdef double* sums = self.sums
        cdef double* places[COPIES]
        cdef Py_ssize_t i, copy, width = self.data.n_classes, done = 0
        if n > 16 + 2 * width:
            done = n - n % COPIES
            for i in range(n // COPIES):
                for copy in range(COPIES):
                    places[copy] = sums + copy * width + cases[i * COPIES + copy].label
                for copy in range(COPIES):
                    places[copy][0] += cases[i * COPIES + copy].weight
            for i in range(width):
                for copy in range(1, COPIES):
                    sums[i] += sums[copy * width + i]
                    sums[copy * width + i] = 0
                self.touched[i >> 6] |= <uint64_t> (sums[i] > 0) << (i & 63)
        for i in range(done, n):
            self.add(cases[i].label, cases[i].weight)

    cdef void add_weights(self, const ClassWeight* weights, int n, double sign) noexcept nogil:
        cdef int k
        for k in range(n):
            self.add(weights[k].label, sign * weights[k].weight)

    cdef inline void add(self, Py_ssize_t label, double weight) noexcept nogil:
        self.sums[label] += weight
        self.touched[label >> 6] |= <uint64_t> 1 << (label & 63)

    cdef Leaf finish(self) noexcept nogil:
        """List the classes present, and clear the sums."""
        cdef Leaf leaf = Leaf(0, 0, 0)
        cdef ClassWeight entry
        cdef Py_ssize_t word, n = 0
        cdef uint64_t bits
        for word in range(self.data.n_classes // 64 + 1):
            bits, self.touched[word] = self.touched[word], 0
            while bits:
                entry.label = 64 * word + lowest_bit(bits)
                entry.weight, self.sums[entry.label] = self.sums[entry.label], 0
                count_class(&leaf, entry, self.params.costs)
                self.present[n] = entry
                n += entry.weight > 0
                bits &= bits - 1
        self.n_present = n
        return leaf
