"""Local search for the ordered list of rules whose gain, less a price for its length, is highest.

The steps: insert paths of a tree; drop, add or move one condition; drop a rule; move a rule up.
"""

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memmove, memset

from c45ens.ensembles.rules._binned_rule cimport (
    MOST_CONDITIONS,
    BinnedColumn,
    BinCondition,
    DraftRule,
    best_condition,
    count_failures,
    extra_length,
    length_of,
    place_of,
    settle,
)
from c45ens.tree.core._common cimport Node, branch_of
from c45ens.tree.core._tree cimport Arrays, FlatTree

cdef double SLIGHT = 1e-7  # of the price: a smaller improvement may be rounding
cdef int MOST_STEPS = 100  # of one polish


# The way to a node of a tree. After those of all nodes come those to each test's unknown values.
cdef struct Path:
    int start, end  # of its rows in `Search.order`
    int parent, label
    double promise  # its gain as a rule


cdef class Search:
    cdef Py_ssize_t n_rows
    cdef int n_columns, n_classes, n_rules, most_rules, default
    cdef double price
    cdef const double[:, ::1] gains  # class x row; the last class stands for giving no answer
    cdef const uint8_t[:, ::1] by_row
    cdef const int[::1] column_of  # per attribute; -1 if it has none
    cdef int[::1] offsets  # of each column in `histogram`
    cdef BinnedColumn* columns
    cdef DraftRule* rules
    cdef int* first  # per row, the first rule that it meets; `n_rules` if none
    cdef double* earned  # per row, the gain of that rule's class
    cdef uint8_t* failures  # per row, how many conditions of the rule at hand it fails
    cdef int* picked
    cdef int* order
    cdef double* histogram
    cdef double* by_place
    cdef list buffers

    def __init__(self, panel, double price, int most_rules, int default):
        """It starts with no rule."""
        self.buffers, self.price, self.most_rules = [panel], price, most_rules
        self.gains, self.by_row, self.column_of = panel.gains, panel.bins.T.copy(), panel.column_of
        self.n_columns, self.n_rows = panel.bins.shape
        self.n_classes = self.gains.shape[0] - 1
        self.offsets = np.cumsum([0, *[len(values) + 2 for values in panel.values]], dtype=np.int32)
        self.columns = <BinnedColumn*> self.reserve(self.n_columns * sizeof(BinnedColumn))
        self.rules = <DraftRule*> self.reserve((most_rules + 1) * sizeof(DraftRule))
        self.first = <int*> self.reserve(self.n_rows * sizeof(int))
        self.earned = <double*> self.reserve(self.n_rows * sizeof(double))
        self.failures = <uint8_t*> self.reserve(self.n_rows)
        self.picked = <int*> self.reserve(self.n_rows * sizeof(int))
        self.order = <int*> self.reserve(self.n_rows * sizeof(int))
        self.histogram = <double*> self.reserve(self.offsets[self.n_columns] * sizeof(double))
        self.by_place = <double*> self.reserve((most_rules + 2) * sizeof(double))
        cdef const uint8_t[:, ::1] bins = panel.bins
        cdef const double[::1] values
        cdef int a, n_levels
        for a in range(self.n_columns):
            values, n_levels = panel.values[a], panel.n_levels[a]
            self.columns[a] = BinnedColumn(
                &bins[a, 0], &values[0], values.shape[0], n_levels > 0, extra_length(n_levels)
            )
        self.default = default
        self.classify()

    cdef void* reserve(self, Py_ssize_t size) except NULL:
        cdef double[::1] buffer = np.empty(size // sizeof(double) + 1)
        self.buffers.append(buffer)
        return &buffer[0]

    def rules_found(self):
        """Per rule, its conditions as (column, a byte per bin that says whether it holds)."""
        cdef BinCondition* condition
        found = [[] for _ in range(self.n_rules)]
        for r in range(self.n_rules):
            for c in range(self.rules[r].n):
                condition = &self.rules[r].conditions[c]
                size = self.columns[condition.column].n_bins + 1
                found[r].append((condition.column, (<char*> condition.holds)[:size]))
        return found

    def borrow(self, FlatTree tree, int patience, double discount):
        """Polish and insert the tree's most gainful paths, until `patience` of them have not paid.

        They pay only `discount` of the price, since `tidy` may then find older rules needless.
        """
        cdef Py_ssize_t k, best, n_paths = 2 * tree.arrays.n_nodes
        cdef double[::1] buffer = np.zeros(n_paths * sizeof(Path) // sizeof(double))
        cdef Path* paths = <Path*> &buffer[0]
        cdef int place
        cdef double promised
        cdef DraftRule rule
        with nogil:
            self.divide(&tree.arrays, paths)
            for k in range(1, n_paths):
                self.appraise(&paths[k], &place)
            while patience and self.n_rules <= self.most_rules:
                best = 0
                for k in range(n_paths):
                    if paths[k].promise > paths[best].promise:
                        best = k
                if best == 0:
                    break
                promised = paths[best].promise
                self.appraise(&paths[best], &place)
                if paths[best].promise < 0.8 * promised:  # a rule inserted since has taken its rows
                    continue
                paths[best].promise = 0
                self.read_path(&tree.arrays, paths, best, &rule)
                self.polish(&rule, place)
                if rule.worth + (1 - discount) * self.price * length_of(&rule) > 0:
                    self.insert(&rule, place)
                    continue
                patience -= 1
                while best:  # its ancestors would be polished into much the same
                    paths[best].promise, best = 0, paths[best].parent

    def tidy(self, bint answer):
        """Improve each rule, and drop those that do not pay. Returns the list's gain less its price.

        With `answer`, the default becomes the best class for the rows that no rule takes.
        """
        cdef int r, weakest
        cdef Py_ssize_t i
        cdef double worth = 0
        with nogil:
            self.promote()
            if answer:
                memset(self.failures, 0, self.n_rows)
                self.default = self.best_class(self.picked, self.pick(0, self.n_rules))
            self.sweep()
            if self.n_rules > self.most_rules:
                weakest = 0
                for r in range(self.n_rules):
                    if self.rules[r].worth < self.rules[weakest].worth:
                        weakest = r
                self.remove(weakest)
                self.classify()
                self.sweep()
            for i in range(self.n_rows):
                worth += self.earned[i]
            for r in range(self.n_rules):
                worth -= self.price * length_of(&self.rules[r])
        return worth

    cdef void test(self, const DraftRule* rule) noexcept nogil:
        cdef int c
        memset(self.failures, 0, self.n_rows)
        for c in range(rule.n):
            self.count(&rule.conditions[c], 1)

    cdef inline void count(self, const BinCondition* condition, uint8_t step) noexcept nogil:
        count_failures(condition, &self.columns[condition.column], step, self.failures, self.n_rows)

    cdef Py_ssize_t pick(self, int failures, int place) noexcept nogil:
        """List the rows that get as far as `place`, and fail no more conditions than this."""
        cdef Py_ssize_t i, n = 0
        cdef int* picked = self.picked
        cdef const int* first = self.first
        cdef const uint8_t* failed = self.failures
        for i in range(self.n_rows):
            picked[n] = i
            n += (failed[i] <= failures) & (first[i] >= place)
        return n

    cdef void classify(self) noexcept nogil:
        cdef Py_ssize_t i
        cdef int r
        for i in range(self.n_rows):
            self.first[i], self.earned[i] = self.n_rules, self.gains[self.default, i]
        for r in range(self.n_rules):
            self.test(&self.rules[r])
            self.take(r)

    cdef void take(self, int place) noexcept nogil:
        """Give the rule at `place`, which was tested last, its rows."""
        cdef const double* gains = &self.gains[self.rules[place].label, 0]
        cdef Py_ssize_t k, i
        for k in range(self.pick(0, place)):
            i = self.picked[k]
            self.first[i], self.earned[i] = place, gains[i]

    cdef void insert(self, const DraftRule* rule, int place) noexcept nogil:
        """The rule must be the one tested last."""
        cdef Py_ssize_t i
        cdef int* first = self.first
        memmove(self.rules + place + 1, self.rules + place, (self.n_rules - place) * sizeof(DraftRule))
        self.rules[place] = rule[0]
        self.n_rules += 1
        for i in range(self.n_rows):
            first[i] += first[i] >= place
        self.take(place)

    cdef void remove(self, int place) noexcept nogil:
        self.n_rules -= 1
        memmove(self.rules + place, self.rules + place + 1, (self.n_rules - place) * sizeof(DraftRule))

    cdef void close_gap(self, int place) noexcept nogil:
        cdef Py_ssize_t i
        cdef int* first = self.first
        self.remove(place)
        for i in range(self.n_rows):
            first[i] -= first[i] > place

    cdef double best_place(self, const int* rows, Py_ssize_t n, int label, int* place) noexcept nogil:
        """The gain of a rule that these rows meet, at the place in the list where that is highest."""
        cdef const double* gains = &self.gains[label, 0]
        cdef double gain = 0, best = -INFINITY
        cdef Py_ssize_t k
        cdef int r
        memset(self.by_place, 0, (self.n_rules + 1) * sizeof(double))
        for k in range(n):
            self.by_place[self.first[rows[k]]] += gains[rows[k]] - self.earned[rows[k]]
        for r in range(self.n_rules, -1, -1):
            gain += self.by_place[r]
            if gain > best:
                best, place[0] = gain, r
        return best

    cdef void promote(self) noexcept nogil:
        cdef int r, place
        cdef DraftRule rule
        for r in range(1, self.n_rules):
            rule = self.rules[r]
            self.test(&rule)
            if self.best_place(self.picked, self.pick(0, 0), rule.label, &place) > SLIGHT * self.price:
                self.close_gap(r)  # all its rows will follow it
                self.insert(&rule, place)

    cdef int best_class(self, const int* rows, Py_ssize_t n) noexcept nogil:
        cdef double gain, best = -INFINITY
        cdef Py_ssize_t k
        cdef int label, chosen = 0
        for label in range(self.n_classes):
            gain = 0
            for k in range(n):
                gain += self.gains[label, rows[k]]
            if gain > best:
                best, chosen = gain, label
        return chosen

    cdef void sweep(self) noexcept nogil:
        """From the last rule up, so that `earned` is always what a row would get from the rules below."""
        cdef const double* gains
        cdef Py_ssize_t k, i
        cdef int r
        memcpy(self.earned, &self.gains[self.default, 0], self.n_rows * sizeof(double))
        for r in range(self.n_rules - 1, -1, -1):
            self.polish(&self.rules[r], r)
            if self.rules[r].worth <= 0:
                self.remove(r)
                continue
            gains = &self.gains[self.rules[r].label, 0]
            for k in range(self.pick(0, 0)):
                i = self.picked[k]
                self.earned[i] = gains[i]
            if self.rules[r].n == 0:
                self.n_rules, self.default = r, self.rules[r].label
        self.classify()

    cdef void polish(self, DraftRule* rule, int place) noexcept nogil:
        """Change one condition at a time, for as long as that pays. Leaves the rule tested."""
        cdef double gain, now, change, best
        cdef const double* gains
        cdef BinCondition* condition
        cdef int a, b, c, chosen, steps = 0
        cdef bint drop
        self.test(rule)
        while True:
            gain = self.tally(rule, place)
            best, chosen, drop = SLIGHT * self.price, -1, False
            for a in range(self.n_columns):
                c, gains, now = place_of(rule, a), self.histogram + self.offsets[a], gain
                if c < rule.n:
                    now -= self.price * rule.conditions[c].length
                    change = -now
                    for b in range(self.columns[a].n_bins + 2):
                        change += gains[b]
                    if change > best:
                        best, chosen, drop = change, a, True
                elif c == MOST_CONDITIONS:
                    continue
                change = best_condition(gains, &self.columns[a], self.price, NULL) - now
                if change > best:
                    best, chosen, drop = change, a, False
            steps += 1
            if chosen < 0 or steps > MOST_STEPS:
                rule.worth = gain - self.price * length_of(rule)
                return
            c = place_of(rule, chosen)
            condition = &rule.conditions[c]
            if c < rule.n:
                self.count(condition, 255)  # minus one
            if drop:
                rule.n -= 1
                memmove(condition, condition + 1, (rule.n - c) * sizeof(BinCondition))
                continue
            rule.n, condition.column = max(rule.n, c + 1), chosen
            memset(condition.holds, 0, sizeof(condition.holds))
            gains = self.histogram + self.offsets[chosen]
            best_condition(gains, &self.columns[chosen], self.price, condition.holds)
            settle(condition, &self.columns[chosen])
            self.count(condition, 1)

    cdef double tally(self, const DraftRule* rule, int place) noexcept nogil:
        """The rule's gain; and per column and bin, that of the rows that meet its other conditions."""
        cdef const double* gains = &self.gains[rule.label, 0]
        cdef const int* offsets = &self.offsets[0]
        cdef double* histogram = self.histogram
        cdef const BinCondition* condition
        cdef const uint8_t* bins
        cdef double gain, total = 0
        cdef Py_ssize_t k, i
        cdef int a, c
        memset(histogram, 0, offsets[self.n_columns] * sizeof(double))
        for k in range(self.pick(1, place)):
            i = self.picked[k]
            gain, bins = gains[i] - self.earned[i], &self.by_row[i, 0]
            if gain == 0:
                continue
            if self.failures[i]:
                a = 0
                for c in range(rule.n):
                    condition = &rule.conditions[c]
                    a += condition.column * (1 - condition.holds[bins[condition.column]])
                histogram[offsets[a] + bins[a]] += gain
            else:
                total += gain
                for a in range(self.n_columns):
                    histogram[offsets[a] + bins[a]] += gain
        return total

    cdef void divide(self, const Arrays* tree, Path* paths) noexcept nogil:
        """Order the rows so that each path's are a run."""
        cdef int branches[256]
        cdef const Node* test
        cdef const BinnedColumn* column
        cdef int node, child, k, b, start, at, end, row
        for k in range(self.n_rows):
            self.order[k] = k
        paths[0].end = self.n_rows
        for node in range(tree.n_nodes):
            test, at, end = &tree.nodes[node], paths[node].start, paths[node].end
            if test.n_children == 0 or self.column_of[test.attribute] < 0 or at == end:
                continue
            column = &self.columns[self.column_of[test.attribute]]
            for b in range(column.n_bins):
                branches[b] = branch_of(test, tree.subsets, column.values[b])
            branches[column.n_bins] = branches[column.n_bins + 1] = -1
            for b in range(test.n_children):
                start, child = at, test.first_child + b
                if tree.nodes[child].weight > 0:
                    for k in range(start, end):
                        row = self.order[k]
                        self.order[k], self.order[at] = self.order[at], row
                        at += branches[column.bins[row]] == b
                paths[child] = Path(start, at, node, tree.nodes[child].label, 0)
            paths[tree.n_nodes + node] = Path(at, end, node, self.best_class(self.order + at, end - at), 0)

    cdef void appraise(self, Path* path, int* place) noexcept nogil:
        if path.end > path.start:
            path.promise = self.best_place(self.order + path.start, path.end - path.start, path.label, place)

    cdef void read_path(
        self, const Arrays* tree, const Path* paths, int node, DraftRule* rule
    ) noexcept nogil:
        """A path's tests, merged by attribute. Of too many, the lowest are kept."""
        cdef const Node* test
        cdef const BinnedColumn* column
        cdef BinCondition* condition
        cdef int a, b, c
        rule.label, rule.n = paths[node].label, 0
        while node and rule.n < MOST_CONDITIONS:
            test = &tree.nodes[paths[node].parent]
            a = self.column_of[test.attribute]
            c, column = place_of(rule, a), &self.columns[a]
            condition = &rule.conditions[c]
            if c == rule.n:
                rule.n, condition.column = c + 1, a
                memset(condition.holds, 0, sizeof(condition.holds))
                memset(condition.holds, 1, column.n_bins)
                condition.holds[column.n_bins] = node >= tree.n_nodes
            for b in range(column.n_bins):
                if node >= tree.n_nodes or (
                    test.first_child + branch_of(test, tree.subsets, column.values[b]) != node
                ):
                    condition.holds[b] = False
            settle(condition, column)
            node = paths[node].parent
