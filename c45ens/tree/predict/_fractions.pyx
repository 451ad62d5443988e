"""Rows with unknown values go down a tree together, as lists that each test divides without a jump.

Each row meets its leaves in the walk's order, with the walk's arithmetic, so its sums have the same bits.
"""

cimport cython
from libc.string cimport memcpy, memset

from c45ens.tree.core._common cimport ClassWeight, branch_of
from c45ens.tree.core._walk cimport heaviest_branch
from c45ens.tree.core._workspace cimport reserve, tick


cdef inline double value_of(const char* column, Py_ssize_t stride, Part part) noexcept nogil:
    return (<const double*> (column + part.row * stride))[0]


cdef inline void add_leaf(
    const Arrays* tree, const Node* leaf, const Part* parts, Py_ssize_t n, double* sums, Py_ssize_t n_sent
) noexcept nogil:
    cdef const ClassWeight* classes = tree.class_weights + leaf.first_class
    cdef Py_ssize_t i, k
    cdef double share
    cdef double* of_class
    for k in range(max(leaf.n_classes, 1)):
        share = classes[k].weight / leaf.weight if leaf.n_classes else 1
        of_class = sums + n_sent * (classes[k].label if leaf.n_classes else leaf.label)
        for i in range(n):
            of_class[parts[i].place] += parts[i].weight * share


@cython.final
cdef class Fractions(Workspace):
    cdef const double* spread(
        self, const Arrays* tree, int n_classes, Rows rows, const int32_t* sent, Py_ssize_t n
    ) except NULL nogil:
        """The tree's distributions for the rows `sent`, as classes x rows. Good until the next call."""
        cdef Py_ssize_t i
        cdef Visit at
        cdef const Node* node
        cdef Part* joined
        reserve(self, &self.sums, n * n_classes * sizeof(double))
        reserve(self, &self.parts, n * sizeof(Part))
        reserve(self, &self.visits, sizeof(Visit))
        memset(self.sums, 0, n * n_classes * sizeof(double))
        for i in range(n):
            self.parts[i] = Part(1, sent[i], i)
        self.visits[0], self.n_visits = Visit(0, 0, n, 0, 0, n), 1
        while self.n_visits:
            self.n_visits -= 1
            at = self.visits[self.n_visits]
            node = &tree.nodes[at.node]
            reserve(self, &self.parts, (at.free + 3 * (at.n + at.n_shared)) * sizeof(Part))
            if at.n_shared:
                joined = self.parts + at.free
                memcpy(joined, self.parts + at.start, at.n * sizeof(Part))
                for i in range(at.n_shared):
                    joined[at.n + i] = self.parts[at.shared + i]
                    joined[at.n + i].weight = self.parts[at.shared + i].weight * node.weight
                at.start, at.n = at.free, at.n + at.n_shared
                at.free += at.n
            reserve(self, &self.visits, (self.n_visits + node.n_children) * sizeof(Visit))
            if node.n_children == 0:
                add_leaf(tree, node, self.parts + at.start, at.n, self.sums, n)
            elif node.n_children == 2 and node.subset < 0:
                self.divide_in_two(tree, rows, at)
            else:
                self.divide(tree, rows, at)
            tick(self, 16 + at.n * max(node.n_classes, 1))
        return self.sums

    cdef void divide_in_two(self, const Arrays* tree, Rows rows, Visit at) noexcept nogil:
        cdef const Node* test = &tree.nodes[at.node]
        cdef const char* column = rows.first + test.attribute * rows.column_stride
        cdef Part* parts = self.parts + at.start  # the left branch's stay here
        cdef Part* right = self.parts + at.free
        cdef Part* unknown = right + at.n
        cdef Py_ssize_t i, goes_left, goes_right, n_left = 0, n_right = 0, n_unknown = 0
        cdef double value, scale, threshold = test.threshold, weight = test.weight
        cdef double left_weight = tree.nodes[test.first_child].weight
        cdef double right_weight = tree.nodes[test.first_child + 1].weight
        cdef Part part
        for i in range(at.n):
            value = value_of(column, rows.row_stride, parts[i])
            memcpy(&part, &parts[i], sizeof(Part))
            memcpy(&parts[n_left], &part, sizeof(Part))
            memcpy(&right[n_right], &part, sizeof(Part))
            memcpy(&unknown[i - n_left - n_right], &part, sizeof(Part))
            if threshold == threshold:
                goes_left, goes_right = value <= threshold, value > threshold
            else:
                goes_left, goes_right = (value >= 0) & (value < 1), (value >= 1) & (value < 2)
            n_left += goes_left
            n_right += goes_right
        n_unknown = at.n - n_left - n_right
        for i in range(n_unknown):
            part = unknown[i]
            scale = part.weight / weight
            parts[n_left + i] = Part(scale * left_weight, part.row, part.place)
            right[n_right + i] = Part(scale * right_weight, part.row, part.place)
        n_left += n_unknown
        n_right += n_unknown
        cdef Visit[2] both = [
            Visit(test.first_child, at.start, n_left, 0, 0, at.free + n_right),
            Visit(test.first_child + 1, at.free, n_right, 0, 0, at.free + n_right),
        ]
        cdef int heavier = right_weight > left_weight
        for i in range(2):
            self.visits[self.n_visits] = both[1 ^ i ^ heavier]
            self.n_visits += both[1 ^ i ^ heavier].n > 0

    cdef int divide(self, const Arrays* tree, Rows rows, Visit at) except -1 nogil:
        """A counting sort by branch, with the unknown first."""
        cdef const Node* test = &tree.nodes[at.node]
        cdef const Node* children = tree.nodes + test.first_child
        cdef const char* column = rows.first + test.attribute * rows.column_stride
        cdef const Part* parts = self.parts + at.start
        cdef Part* by_branch = self.parts + at.free
        cdef Py_ssize_t i, b
        reserve(self, &self.ends, (test.n_children + 2 + at.n) * sizeof(int32_t))
        cdef int32_t* ends = self.ends + 1  # from branch -1
        cdef int32_t* branches = ends + test.n_children + 1
        memset(self.ends, 0, (test.n_children + 2) * sizeof(int32_t))
        for i in range(at.n):
            branches[i] = branch_of(test, tree.subsets, value_of(column, rows.row_stride, parts[i]))
            ends[branches[i] + 1] += 1
        for b in range(test.n_children):
            ends[b + 1] += ends[b]
        for i in range(at.n):
            by_branch[ends[branches[i]]] = parts[i]
            ends[branches[i]] += 1
        cdef Py_ssize_t n_unknown = self.ends[0]
        for i in range(n_unknown):
            by_branch[i].weight /= test.weight
        cdef int heaviest = heaviest_branch(children, test.n_children)
        cdef Visit visit = Visit(0, 0, 0, at.free, 0, at.free + at.n)
        for i in range(test.n_children):
            b = heaviest if i == test.n_children - 1 else i + (i >= heaviest)
            visit.node, visit.start = test.first_child + b, at.free + ends[b - 1]
            visit.n, visit.n_shared = ends[b] - ends[b - 1], n_unknown * (children[b].weight > 0)
            self.visits[self.n_visits] = visit
            self.n_visits += visit.n + visit.n_shared > 0
        return 0
