"""Summing cases by class."""

cimport cython
from libc.string cimport memset

from c45ens.tree.core._intrinsics cimport lowest_bit
from c45ens.tree.core._workspace cimport reserve

cdef enum:
    COPIES = 4  # of the sums, so that a run of one class does not wait on its own additions
    MIN_CASES_FOR_COPIES = 16  # beyond two per class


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
        # for case in cases: self.add(case.label, case.weight)
        #
        # Many cases go to the copies in turn, which are then merged into the first.
        cdef double* sums = self.sums
        cdef double* targets[COPIES]
        cdef Py_ssize_t i, copy, n_classes = self.data.n_classes, done = 0
        if n > MIN_CASES_FOR_COPIES + 2 * n_classes:
            done = n - n % COPIES
            for i in range(n // COPIES):
                for copy in range(COPIES):
                    targets[copy] = sums + copy * n_classes + cases[i * COPIES + copy].label
                for copy in range(COPIES):
                    targets[copy][0] += cases[i * COPIES + copy].weight
            for i in range(n_classes):
                for copy in range(1, COPIES):
                    sums[i] += sums[copy * n_classes + i]
                    sums[copy * n_classes + i] = 0
                self.touched[i >> 6] |= <uint64_t> (sums[i] > 0) << (i & 63)
        for i in range(done, n):
            self.add(cases[i].label, cases[i].weight)

    cdef void add_weights(self, const ClassWeight* weights, int n, double factor) noexcept nogil:
        cdef int k
        for k in range(n):
            self.add(weights[k].label, factor * weights[k].weight)

    cdef inline void add(self, Py_ssize_t label, double weight) noexcept nogil:
        self.sums[label] += weight
        self.touched[label >> 6] |= <uint64_t> 1 << (label & 63)

    cdef LeafStats finish(self) noexcept nogil:
        # for label in the touched classes:
        #     if sums[label] > 0: present.append((sums[label], label))
        #     sums[label] = 0
        cdef LeafStats leaf = LeafStats(0, 0, 0)
        cdef ClassWeight entry
        cdef Py_ssize_t word, n = 0
        cdef uint64_t bits
        for word in range(self.data.n_classes // 64 + 1):
            bits = self.touched[word]
            self.touched[word] = 0
            while bits:
                entry.label = 64 * word + lowest_bit(bits)
                entry.weight = self.sums[entry.label]
                self.sums[entry.label] = 0
                add_class(&leaf, entry, self.params.costs)
                self.present[n] = entry
                n += entry.weight > 0  # subtraction may have emptied the class
                bits &= bits - 1  # clears the lowest one
        self.n_present = n
        return leaf
