"""Counting: a node's weight per class and value, for the attributes that have few values."""

cimport cython
from libc.stdint cimport uint16_t
from libc.string cimport memcpy, memset

from c45ens.tree._division cimport Branch
from c45ens.tree._vectors cimport LANES, padded
from c45ens.tree._workspace cimport reserve

cdef enum:
    MOST_CELLS = 1 << 22


@cython.final
cdef class Histogram(Workspace):
    cdef int start(self, Ranks ranks, int n_classes, const Kernels* kernels, double values_per_case) except -1:
        self.ranks, self.kernels, self.values_per_case = ranks, kernels, values_per_case
        self.most_slots = ranks.n_binned if values_per_case > 0 else 0
        while <Py_ssize_t> ranks.first_bins[self.most_slots] * n_classes > MOST_CELLS:
            self.most_slots -= 1
        self.stride = padded(ranks.first_bins[self.most_slots]) + LANES  # to spread over the cache
        reserve(self, &self.cells, n_classes * self.stride * sizeof(double))
        reserve(self, &self.totals, self.stride * sizeof(double))
        return 0

    cdef void narrow(self, int n_slots, Py_ssize_t n_cases) noexcept nogil:
        """Of the first `n_slots`, stop counting the numeric attributes with far more values than cases."""
        cdef const int* first_bins = self.ranks.first_bins
        cdef double most_bins = self.values_per_case * n_cases
        while n_slots > self.ranks.n_nominal and first_bins[n_slots] - first_bins[n_slots - 1] > most_bins:
            n_slots -= 1
        self.n_slots = n_slots

    cdef void count(
        self, const Case* cases, Py_ssize_t n, const ClassWeight* classes, int n_classes, double weight
    ) noexcept nogil:
        cdef int k
        cdef size_t size = padded(self.ranks.first_bins[self.n_slots]) * sizeof(double)
        for k in range(n_classes):
            memset(self.cells + classes[k].label * self.stride, 0, size)
        self.add_cases(cases, n, 1)
        self.empty, self.counted_weight = 0, weight

    cdef bint hand_down(self, Division division, int heir, double weight) noexcept nogil:
        """Make these the counts of the branch `heir` by taking the others' cases out, if that is less work.

        Subtraction leaves rounding residue, so it must be clear of the heir's weight and lightest case.
        """
        cdef Branch branch = division.branches[heir]
        cdef double lightest = weight
        cdef Py_ssize_t i
        if self.n_slots == 0 or division.n_divided >= 2 * branch.n or weight < 1e-2 * self.counted_weight:
            return False
        for i in range(branch.start, branch.start + branch.n):
            lightest = min(lightest, division.cases[i].weight)
        if lightest < 1e-9 * self.counted_weight:
            return False
        self.empty = lightest / 2
        for i in range(division.n_branches):
            if i != heir:
                self.add_cases(division.cases + division.branches[i].start, division.branches[i].n, -1)
        return True

    cdef void sum_bins(self, const ClassWeight* classes, int n_classes) noexcept nogil:
        cdef int k
        cdef Py_ssize_t n_bins = self.ranks.first_bins[self.n_slots]
        memcpy(self.totals, self.cells + classes[0].label * self.stride, padded(n_bins) * sizeof(double))
        for k in range(1, n_classes):
            self.kernels.add(self.totals, self.cells + classes[k].label * self.stride, n_bins)

    cdef void add_cases(self, const Case* cases, Py_ssize_t n, double sign) noexcept nogil:
        cdef Py_ssize_t i, slot, n_slots = self.n_slots, width = self.ranks.n_binned
        cdef const uint16_t* bins
        cdef double* row
        cdef double weight
        for i in range(n):
            bins = self.ranks.bins + cases[i].row * width
            row = self.cells + cases[i].label * self.stride
            weight = sign * cases[i].weight
            for slot in range(n_slots):
                row[bins[slot]] += weight
