"""Sending cases down the branches of a test; those of unknown value go down all, in fractions."""

cimport cython
from libc.string cimport memset

from c45ens.datasets._ranks cimport cell
from c45ens.tree._common cimport branch_of
from c45ens.tree._workspace cimport reserve, tick


cdef Py_ssize_t training_cases(
    Case* cases, const int32_t* y, const double* weights, Py_ssize_t n_rows, int n_classes
) except -1 nogil:
    """Write a case for each row of positive weight, and return how many."""
    cdef Py_ssize_t row, n = 0
    cdef bint sound = True
    for row in range(n_rows):
        cases[n] = Case(weights[row], row, y[row])
        n += weights[row] > 0
        sound &= (weights[row] == 0) | ((weights[row] > 0) & (weights[row] < 1e200) & (<unsigned> y[row] < <unsigned> n_classes))
    if not (sound and n):
        raise ValueError("a tree needs rows with a class and a positive, finite weight")
    return n


@cython.final
cdef class Division(Workspace):
    cdef int divide(
        self, const Case* cases, Py_ssize_t n, const Node* test, const int32_t* subsets, Ranks ranks
    ) except -1 nogil:
        cdef const char* cells = ranks.columns[test.attribute].cells
        self.n_branches = test.n_children
        self.two_way = test.n_children == 2 and test.subset < 0
        reserve(self, &self.branches, test.n_children * sizeof(Branch))
        reserve(self, &self.routes, n * sizeof(Route))
        tick(self, n + test.n_children)
        if not self.two_way:
            return self.divide_many_ways(cases, n, test, subsets, cells, ranks.row_stride)
        # Between two levels, 0.5 does as a threshold.
        return self.divide_in_two(
            cases, n, test.threshold if test.threshold == test.threshold else 0.5, cells, ranks.row_stride
        )

    cdef int divide_in_two(
        self, const Case* cases, Py_ssize_t n, double threshold, const char* cells, Py_ssize_t stride
    ) except -1 nogil:
        """Writes each case to both sides and advances only where it belongs, so no branch is mispredicted."""
        reserve(self, &self.cases, 2 * n * sizeof(Case))
        cdef Case* left = self.cases
        cdef Case* right = self.cases + n
        cdef Route* routes = self.routes
        cdef Py_ssize_t i, n_left = 0, n_right = 0, above, below
        cdef Case case
        cdef double value
        for i in range(n):
            case = cases[i]
            value = cell(cells, stride, case.row)
            above, below = value > threshold, value <= threshold  # an unknown value is neither
            left[n_left] = right[n_right] = case
            routes[i].to[0], routes[i].to[1] = n_left | -above, n_right | -below
            n_left += 1 - above
            n_right += 1 - below
        self.branches[0] = Branch(0, n_left, 0)
        self.branches[1] = Branch(n, n_right, 0)
        self.n_unknown = n_left + n_right - n
        if self.n_unknown:
            self.share_unknown_in_two(cases, n)
        self.n_divided = self.branches[0].n + self.branches[1].n
        return 0

    cdef void share_unknown_in_two(self, const Case* cases, Py_ssize_t n) noexcept nogil:
        cdef Py_ssize_t i
        cdef double left = 0, right = 0
        cdef Route route
        for i in range(n):
            left += cases[i].weight * (self.routes[i].to[1] < 0)
            right += cases[i].weight * (self.routes[i].to[0] < 0)
        left, right = left / (left + right), right / (left + right)
        for i in range(n):
            route = self.routes[i]
            if (route.to[0] | route.to[1]) >= 0:
                self.cases[route.to[0]].weight *= left
                self.cases[n + route.to[1]].weight *= right
        for i in range(2):
            if self.branches[i].n == self.n_unknown:
                self.branches[i].n = 0

    cdef int divide_many_ways(
        self, const Case* cases, Py_ssize_t n, const Node* test, const int32_t* subsets,
        const char* cells, Py_ssize_t stride,
    ) except -1 nogil:
        cdef Branch* branches = self.branches
        cdef Route* routes = self.routes
        cdef Py_ssize_t i, n_unknown = 0, end = 0
        cdef int b
        cdef double known = 0
        cdef Case* fraction
        memset(branches, 0, self.n_branches * sizeof(Branch))
        for i in range(n):
            b = routes[i].to[0] = branch_of(test, subsets, cell(cells, stride, cases[i].row))
            if b < 0:
                routes[i].to[1] = n_unknown
                n_unknown += 1
            else:
                routes[i].to[1] = branches[b].n
                branches[b].n += 1
                branches[b].known += cases[i].weight
        for b in range(self.n_branches):
            branches[b].start = end
            branches[b].n += n_unknown if branches[b].n else 0
            end += branches[b].n
            known += branches[b].known
        self.n_unknown, self.n_divided = n_unknown, end
        reserve(self, &self.cases, end * sizeof(Case))
        for i in range(n):
            if routes[i].to[0] >= 0:
                self.cases[branches[routes[i].to[0]].start + routes[i].to[1]] = cases[i]
                continue
            for b in range(self.n_branches):
                if branches[b].n:
                    fraction = &self.cases[branches[b].start + branches[b].n - n_unknown + routes[i].to[1]]
                    fraction[0] = cases[i]
                    fraction.weight *= branches[b].known / known
        return 0
