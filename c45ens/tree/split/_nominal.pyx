"""Nominal attributes: the gain of a test with one branch per level."""

cimport cython
from libc.string cimport memset

from c45ens.tree.core._common cimport Case, if_else
from c45ens.tree.core._kernel_table cimport padded
from c45ens.tree.core._workspace cimport reserve
from c45ens.tree.split._criterion cimport NO_TEST, information_gain, reaches, split_information
from c45ens.tree.split._entropy cimport xlogx
from c45ens.tree.split._histogram cimport is_counted
from c45ens.tree.split._lists cimport NEW_VALUE, UNKNOWN, case_of, list_at


cdef inline BranchSums no_branches() noexcept nogil:
    return BranchSums(known=0, branch_info=0, class_info=0, known_class_info=0, some_unknown=False, n_large=0)


@cython.final
cdef class NominalScorer(Component):
    def __cinit__(self, Histogram histogram, SortedLists lists):
        self.histogram = histogram
        self.lists = lists

    cdef int set_node(self, const NodeStats* stats) except -1 nogil:
        # The logarithms of all counted nominal attributes are taken here together, in long vectors.
        cdef const double* row
        cdef Py_ssize_t k, n_bins = self.data.first_bins[min(self.data.n_nominal, self.histogram.n_slots)]
        cdef size_t size = padded(n_bins) * sizeof(double)
        self.stats = stats[0]
        reserve(self, &self.per_class, self.data.n_classes * sizeof(double))
        reserve(self, &self.branch_info, size)
        reserve(self, &self.class_info, size)
        memset(self.branch_info, 0, size)
        memset(self.class_info, 0, size)
        self.kernels.add_xlogx(self.branch_info, self.histogram.totals, n_bins)
        for k in range(stats.n_classes):
            row = self.histogram.counts + stats.classes[k].label * self.histogram.stride
            self.kernels.add_xlogx(self.class_info, row, n_bins)
        return 0

    cdef SplitScore score(self, int attribute) noexcept nogil:
        cdef const Ranked* column = &self.data.columns[attribute]
        cdef double known_info = self.stats.info, split_info_base = self.stats.weight_info
        cdef BranchSums sums
        if is_counted(self.histogram, column):
            sums = self.sum_counted(column)
        else:
            sums = self.sum_listed(list_at(self.lists, attribute, self.stats.start))
        if sums.some_unknown:
            known_info = xlogx(sums.known) - sums.known_class_info
            split_info_base -= xlogx(self.stats.weight - sums.known)
        cdef double inverse_weight = self.stats.inverse_weight
        cdef double gain = information_gain(known_info, sums.branch_info, sums.class_info, inverse_weight)
        # An attribute that was tested higher up has one branch with known cases here, so it fails this too.
        return SplitScore(
            gain=if_else(sums.n_large >= 2, gain, NO_TEST),
            split_info=split_information(split_info_base, sums.branch_info, inverse_weight),
        )

    cdef inline BranchSums sum_counted(self, const Ranked* column) noexcept nogil:
        cdef BranchSums sums = no_branches()
        cdef Py_ssize_t k, b, unknown_bin = column.first_bin + column.n_values
        cdef const double* totals = self.histogram.totals
        for b in range(column.first_bin, unknown_bin):
            sums.known += totals[b]
            sums.n_large += reaches(totals[b], self.params.min_cases)
            sums.branch_info += self.branch_info[b]
            sums.class_info += self.class_info[b]
        if totals[unknown_bin] > self.histogram.empty and sums.n_large >= 2:
            sums.some_unknown = True
            for k in range(self.stats.n_classes):
                sums.known_class_info += xlogx(
                    self.stats.classes[k].weight
                    - self.histogram.counts[self.stats.classes[k].label * self.histogram.stride + unknown_bin]
                )
        return sums

    cdef BranchSums sum_listed(self, const Entry* entries) noexcept nogil:
        cdef BranchSums sums = no_branches()
        cdef Py_ssize_t i, k, first, end = 0
        cdef double* per_class = self.per_class
        cdef const Case* case
        cdef double weight
        while end < self.stats.n:  # one level at a time, and the unknown cases last
            first = end
            weight = 0
            while end < self.stats.n and (end == first or not entries[end] & NEW_VALUE):
                case = &self.stats.cases[case_of(entries[end])]
                per_class[case.label] += case.weight
                weight += case.weight
                end += 1
            if entries[first] & UNKNOWN:
                sums.some_unknown = True
                for k in range(self.stats.n_classes):
                    i = self.stats.classes[k].label
                    sums.known_class_info += xlogx(self.stats.classes[k].weight - per_class[i])
                    per_class[i] = 0
                break
            sums.known += weight
            sums.n_large += reaches(weight, self.params.min_cases)
            sums.branch_info += xlogx(weight)
            for i in range(first, end):
                case = &self.stats.cases[case_of(entries[i])]
                if per_class[case.label]:
                    sums.class_info += xlogx(per_class[case.label])
                    per_class[case.label] = 0
        return sums
