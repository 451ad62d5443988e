"""Summing cases by class, and the leaf that they would make."""

cimport cython
from libc.string cimport memset

from c45ens.tree._common cimport TIE
from c45ens.tree._workspace cimport reserve

cdef enum:
    COPIES = 4  # of the sums, so that a run of one class does not wait on its own additions


@cython.final
cdef class Tally(Workspace):
    cdef int start(self, int n_classes, const double* costs) except -1 nogil:
        self.n_classes, self.costs = n_classes, costs
        reserve(self, &self.sums, COPIES * n_classes * sizeof(double))
        reserve(self, &self.present, n_classes * sizeof(ClassWeight))
        memset(self.sums, 0, COPIES * n_classes * sizeof(double))
        return 0

    cdef void add_cases(self, const Case* cases, Py_ssize_t n) noexcept nogil:
        cdef double* sums = self.sums
        cdef Py_ssize_t i, copy, width = self.n_classes, done = 0
        if n > 16 + 2 * width:
            done = n - n % COPIES
            for i in range(n // COPIES):
                for copy in range(COPIES):
                    sums[copy * width + cases[i * COPIES + copy].label] += cases[i * COPIES + copy].weight
            for copy in range(1, COPIES):
                for i in range(width):
                    sums[i] += sums[copy * width + i]
                    sums[copy * width + i] = 0
        for i in range(done, n):
            sums[cases[i].label] += cases[i].weight

    cdef void add_weights(self, const ClassWeight* weights, int n) noexcept nogil:
        cdef int k
        for k in range(n):
            self.sums[weights[k].label] += weights[k].weight

    cdef void close(self) noexcept nogil:
        """List the classes present, find the heaviest, and clear the sums."""
        cdef double* sums = self.sums
        cdef ClassWeight* present = self.present
        cdef Py_ssize_t c, k, n = 0
        cdef double weight = 0, total = 0
        for c in range(self.n_classes):
            present[n] = ClassWeight(sums[c], c)
            n += sums[c] > 0
        self.n_present = n
        if n == 0:
            self.label = self.weight = self.error = 0
            return
        for k in range(n):
            sums[present[k].label] = 0
            weight += present[k].weight
            total += self.worth(k)
        k = self.heaviest(TIE * min(weight, 1.0))  # boosting makes whole leaves lighter than TIE
        self.label, self.weight, self.error = present[k].label, weight, total - self.worth(k)

    cdef inline int heaviest(self, double tie) noexcept nogil:
        """Its place in `present`; the first wins a tie."""
        cdef int k, best = 0
        for k in range(1, self.n_present):
            best = k if self.worth(k) > self.worth(best) + tie else best
        return best

    cdef inline double worth(self, int k) noexcept nogil:
        return self.present[k].weight * self.costs[self.present[k].label] if self.costs else self.present[k].weight
