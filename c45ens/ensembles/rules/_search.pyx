"""Local search for the ordered list of rules with the highest net gain.

Each row earns the gain of the class that the list gives it. The *net gain* is the sum of those, less
`length_penalty` times the length of each rule (see _binned_rule.pxd). The gain of one rule is how much more
its rows earn with it than they would without it.

The search is hill climbing. Its moves are to insert a path of a tree as a rule; to drop, add or replace one
condition; to drop a rule; and to move a rule up the list. One pass over a rule's rows fills a histogram of
gains for each column, from which every change to one condition can be scored.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memmove, memset

from c45ens.ensembles.rules._binned_rule cimport (
    MAX_CONDITIONS, BinnedColumn, BinnedCondition, BinnedRule, best_condition, count_failures, extra_length,
    find_condition, length_of, summarize,
)
from c45ens.ensembles.rules._tree_paths cimport TreePath, partition_rows, path_to_rule
from c45ens.tree.core._tree cimport Arrays, FlatTree
from c45ens.tree.core._workspace cimport Workspace, reserve

cdef enum:
    MAX_CHANGES = 100  # to one rule in one local search
    MINUS_ONE = 255  # as a byte

cdef double MIN_IMPROVEMENT = 1e-7  # as a share of the penalty; less may be only rounding
cdef double STALE_SHARE = 0.8  # a path that has kept less of its gain than this must wait its turn again


cdef struct Change:  # to one condition of a rule
    int column  # -1 for no change
    bint drop  # the column's condition; or else give the rule the best one on that column


@cython.final
cdef class RuleSearch(Workspace):
    """One list, which starts with no rule. Call `seed_from_tree` and `improve` in turn.

    `data` is a `BinnedData` with at least one column. `default` is the class for the rows that meet no rule,
    or the number of classes to abstain on them.
    """

    # The problem.
    cdef object data  # keeps the memory of `columns` alive
    cdef Py_ssize_t n_rows
    cdef int n_columns, n_classes, max_rules
    cdef double length_penalty
    cdef BinnedColumn* columns
    cdef const uint8_t[:, ::1] bins_by_row  # rows x columns
    cdef const int[::1] column_of  # per attribute; -1 if it has none
    cdef const double[:, ::1] gains  # classes x rows, with one more class for abstaining

    # The list, and what it does with each row.
    cdef BinnedRule* rules
    cdef int n_rules, default
    cdef int* first_rule  # the first that the row meets; `n_rules` if it meets none
    cdef double* earned  # the row's gain for that rule's class

    # Scratch space.
    cdef uint8_t* failures  # per row, how many conditions it fails of the rule that was *matched* last
    cdef int* selected  # the rows that `select_rows` lists
    cdef double* histogram  # a gain for each bin of each column
    cdef int[::1] offsets  # where each column starts in `histogram`
    cdef double* gain_by_rule  # for `best_position`
    cdef TreePath* paths  # of the tree in hand
    cdef int* path_rows  # their rows

    def __cinit__(self, data, double length_penalty, int max_rules, int default):
        cdef const uint8_t[:, ::1] bins = data.bins
        cdef const double[::1] bin_values
        cdef int j, n_levels
        self.data = data
        self.length_penalty = length_penalty
        self.max_rules = max_rules
        self.default = default
        self.n_columns, self.n_rows = data.bins.shape
        self.bins_by_row = data.bins.T.copy()
        self.column_of = data.column_of
        self.gains = data.gains
        self.n_classes = self.gains.shape[0] - 1
        # A column has two more bins, for unknown values and rare levels.
        self.offsets = np.cumsum([0, *[len(values) + 2 for values in data.bin_values]], dtype=np.int32)

        reserve(self, &self.columns, self.n_columns * sizeof(BinnedColumn))
        reserve(self, &self.first_rule, self.n_rows * sizeof(int))
        reserve(self, &self.earned, self.n_rows * sizeof(double))
        reserve(self, &self.failures, self.n_rows)
        reserve(self, &self.selected, self.n_rows * sizeof(int))
        reserve(self, &self.histogram, self.offsets[self.n_columns] * sizeof(double))
        reserve(self, &self.gain_by_rule, (max_rules + 2) * sizeof(double))  # one rule over, and the default
        reserve(self, &self.path_rows, self.n_rows * sizeof(int))
        for j in range(self.n_columns):
            bin_values = data.bin_values[j]
            n_levels = data.n_levels[j]
            self.columns[j] = BinnedColumn(
                bins=&bins[j, 0], bin_values=&bin_values[0], n_bins=bin_values.shape[0],
                nominal=n_levels > 0, extra_length=extra_length(n_levels),
            )
        self.assign_rows()

    def rules_found(self):
        """Each rule's conditions, as the arguments of `BinnedData.condition`."""
        cdef BinnedCondition* condition
        found = [[] for _ in range(self.n_rules)]
        for r in range(self.n_rules):
            for c in range(self.rules[r].n_conditions):
                condition = &self.rules[r].conditions[c]
                size = self.columns[condition.column].n_bins + 1
                found[r].append((condition.column, (<char*> condition.passes)[:size]))
        return found

    def seed_from_tree(self, FlatTree tree not None, int patience, double penalty_share):
        """Improve and insert the tree's paths, best first, until `patience` of them have failed to pay.

        A new rule need gain only `penalty_share` of its penalty, since `improve` may then find older rules
        needless. The list may end with one rule more than `max_rules`.
        """
        cdef Py_ssize_t k, best, n_paths = 2 * tree.arrays.n_nodes
        cdef TreePath* paths
        cdef int position
        cdef double old_gain
        cdef BinnedRule rule
        with nogil:
            self.load_paths(&tree.arrays)
            paths = self.paths
            while patience and self.n_rules <= self.max_rules:
                best = 0  # the root, whose gain stays 0
                for k in range(n_paths):
                    if paths[k].gain > paths[best].gain:
                        best = k
                if best == 0:
                    break
                # This is lazy greedy selection: a gain is brought up to date only when it seems the best.
                old_gain = paths[best].gain
                self.score_path(&paths[best], &position)
                if paths[best].gain < STALE_SHARE * old_gain:  # a newer rule has taken its rows
                    continue

                paths[best].gain = 0
                path_to_rule(&tree.arrays, self.columns, &self.column_of[0], paths, best, &rule)
                self.local_search(&rule, position)
                if rule.net_gain + (1 - penalty_share) * self.length_penalty * length_of(&rule) > 0:
                    self.insert(&rule, position)
                    continue
                patience -= 1
                while best != 0:  # its ancestors would be improved into much the same rule
                    paths[best].gain = 0
                    best = paths[best].parent

    def improve(self, bint choose_default):
        """Reorder and improve the rules, and drop those that do not pay. Return the list's net gain.

        With `choose_default`, the default becomes the best class for the rows that meet no rule.
        """
        cdef int r, weakest
        cdef Py_ssize_t i
        cdef double net_gain = 0
        with nogil:
            self.move_rules_up()
            if choose_default:
                memset(self.failures, 0, self.n_rows)  # as if a rule with no condition had been matched
                self.default = self.best_class(self.selected, self.select_rows(0, self.n_rules))
            self.improve_each_rule()
            if self.n_rules > self.max_rules:
                weakest = 0
                for r in range(self.n_rules):
                    if self.rules[r].net_gain < self.rules[weakest].net_gain:
                        weakest = r
                self.remove(weakest)
                self.assign_rows()
                self.improve_each_rule()
            for i in range(self.n_rows):
                net_gain += self.earned[i]
            for r in range(self.n_rules):
                net_gain -= self.length_penalty * length_of(&self.rules[r])
        return net_gain

    # Which rows meet a rule

    cdef void match(self, const BinnedRule* rule) noexcept nogil:
        """Set `failures` for a rule."""
        cdef int c
        memset(self.failures, 0, self.n_rows)
        for c in range(rule.n_conditions):
            self.count_condition(&rule.conditions[c], 1)

    cdef inline void count_condition(self, const BinnedCondition* condition, uint8_t step) noexcept nogil:
        """Add a condition to `failures` or, if `step` is MINUS_ONE, take it out."""
        count_failures(condition, &self.columns[condition.column], step, self.failures, self.n_rows)

    cdef Py_ssize_t select_rows(self, int max_failures, int position) noexcept nogil:
        """List in `selected` the rows that get as far as `position`, and fail few enough conditions.

        Return their number.
        """
        cdef Py_ssize_t i, n = 0
        cdef int* selected = self.selected
        cdef const int* first_rule = self.first_rule
        cdef const uint8_t* failures = self.failures
        for i in range(self.n_rows):
            # if failures[i] <= max_failures and first_rule[i] >= position: selected[n] = i; n += 1
            selected[n] = i
            n += (failures[i] <= max_failures) & (first_rule[i] >= position)
        return n

    cdef void assign_rows(self) noexcept nogil:
        """Work out `first_rule` and `earned` afresh."""
        cdef Py_ssize_t i
        cdef int r
        for i in range(self.n_rows):
            self.first_rule[i] = self.n_rules
            self.earned[i] = self.gains[self.default, i]
        for r in range(self.n_rules):
            self.match(&self.rules[r])
            self.take_rows(r)

    cdef void take_rows(self, int position) noexcept nogil:
        """Give the rule at `position`, which must have been matched last, the rows that it decides."""
        cdef const double* gains = &self.gains[self.rules[position].label, 0]
        cdef Py_ssize_t k, i
        for k in range(self.select_rows(0, position)):
            i = self.selected[k]
            self.first_rule[i] = position
            self.earned[i] = gains[i]

    cdef int best_class(self, const int* rows, Py_ssize_t n) noexcept nogil:
        """The class with the highest gain on n rows. It is never the one for abstaining."""
        cdef double gain, best = -INFINITY
        cdef Py_ssize_t k
        cdef int label, chosen = 0
        for label in range(self.n_classes):
            gain = 0
            for k in range(n):
                gain += self.gains[label, rows[k]]
            if gain > best:
                best = gain
                chosen = label
        return chosen

    # Changing the list

    cdef int insert(self, const BinnedRule* rule, int position) except -1 nogil:
        """Insert a copy of the rule that was matched last, and give it its rows. It must lie elsewhere."""
        cdef Py_ssize_t i
        cdef int* first_rule = self.first_rule
        reserve(self, &self.rules, (self.n_rules + 1) * sizeof(BinnedRule))
        cdef BinnedRule* target = self.rules + position
        memmove(target + 1, target, (self.n_rules - position) * sizeof(BinnedRule))
        target[0] = rule[0]
        self.n_rules += 1
        for i in range(self.n_rows):
            first_rule[i] += first_rule[i] >= position  # the rules from there on have moved down by one
        self.take_rows(position)
        return 0

    cdef void remove(self, int position) noexcept nogil:
        """Remove a rule. The caller must bring `first_rule` and `earned` up to date."""
        cdef BinnedRule* target = self.rules + position
        self.n_rules -= 1
        memmove(target, target + 1, (self.n_rules - position) * sizeof(BinnedRule))

    cdef double best_position(self, const int* rows, Py_ssize_t n, int label, int* position) noexcept nogil:
        """Set `position` to the best for a new rule that these n rows meet, and return its gain there.

        There it would take each of them whose first rule is not above it. The later position wins a tie.
        """
        cdef const double* gains = &self.gains[label, 0]
        cdef double gain = 0, best = -INFINITY
        cdef Py_ssize_t k
        cdef int r
        memset(self.gain_by_rule, 0, (self.n_rules + 1) * sizeof(double))
        for k in range(n):
            self.gain_by_rule[self.first_rule[rows[k]]] += gains[rows[k]] - self.earned[rows[k]]
        for r in range(self.n_rules, -1, -1):
            gain += self.gain_by_rule[r]
            if gain > best:
                best = gain
                position[0] = r
        return best

    cdef int move_rules_up(self) except -1 nogil:
        """Move each rule to the position above it where it gains most, if there is a better one."""
        cdef int r, position
        cdef Py_ssize_t i, n
        cdef double gain
        cdef int* first_rule = self.first_rule
        cdef BinnedRule rule
        for r in range(1, self.n_rules):
            rule = self.rules[r]
            self.match(&rule)
            n = self.select_rows(0, 0)
            gain = self.best_position(self.selected, n, rule.label, &position)
            if gain > MIN_IMPROVEMENT * self.length_penalty:
                # The rule's own rows need no care, since it takes them all again where it is inserted.
                self.remove(r)
                for i in range(self.n_rows):
                    first_rule[i] -= first_rule[i] > r  # the rules below it have moved up by one
                self.insert(&rule, position)
        return 0

    cdef void improve_each_rule(self) noexcept nogil:
        """Run the local search on each rule, and drop the rule if it does not pay.

        This goes from the last rule up. Meanwhile `earned` is what each row would get from the rules below
        the one in hand, and `first_rule` is still right about which rows get as far as that one.
        """
        cdef const double* gains
        cdef Py_ssize_t k, i
        cdef int r
        memcpy(self.earned, &self.gains[self.default, 0], self.n_rows * sizeof(double))
        for r in range(self.n_rules - 1, -1, -1):
            self.local_search(&self.rules[r], r)
            if self.rules[r].net_gain <= 0:
                self.remove(r)
                continue
            gains = &self.gains[self.rules[r].label, 0]
            for k in range(self.select_rows(0, 0)):
                i = self.selected[k]
                self.earned[i] = gains[i]
            if self.rules[r].n_conditions == 0:  # it takes every row, so it becomes the default
                self.default = self.rules[r].label
                self.n_rules = r
        self.assign_rows()

    # Changing one rule

    cdef void local_search(self, BinnedRule* rule, int position) noexcept nogil:
        """Make the best change to one condition for as long as that pays, and set the rule's `net_gain`.

        The rule is scored on the rows that get as far as `position`, against what they have `earned`. It is
        left as the rule that was matched last.
        """
        cdef double gain
        cdef Change change
        cdef int n_changes = 0
        self.match(rule)
        while True:
            gain = self.fill_histogram(rule, position)
            change = self.best_change(rule, gain)
            if change.column < 0 or n_changes == MAX_CHANGES:
                break
            self.apply_change(rule, change)
            n_changes += 1
        rule.net_gain = gain - self.length_penalty * length_of(rule)

    cdef double fill_histogram(self, const BinnedRule* rule, int position) noexcept nogil:
        """Return the gain of the rule that was matched last, and fill `histogram`.

        A column's bins get the gains of the rows that meet the rule's conditions on all other columns. So a
        row that meets the rule counts in every column, and one that fails one condition only in that one's.
        """
        cdef const double* gains = &self.gains[rule.label, 0]
        cdef const int* offsets = &self.offsets[0]
        cdef double* histogram = self.histogram
        cdef const BinnedCondition* condition
        cdef const uint8_t* bins
        cdef double gain, total = 0
        cdef Py_ssize_t k, i
        cdef int j, c
        memset(histogram, 0, offsets[self.n_columns] * sizeof(double))
        for k in range(self.select_rows(1, position)):
            i = self.selected[k]
            gain = gains[i] - self.earned[i]
            bins = &self.bins_by_row[i, 0]
            if gain == 0:
                continue
            if self.failures[i]:
                j = 0
                for c in range(rule.n_conditions):
                    condition = &rule.conditions[c]
                    # if the row fails this condition, as it does just one: j = condition.column
                    j += condition.column * (1 - condition.passes[bins[condition.column]])
                histogram[offsets[j] + bins[j]] += gain
            else:
                total += gain
                for j in range(self.n_columns):
                    histogram[offsets[j] + bins[j]] += gain
        return total

    cdef inline Change best_change(self, const BinnedRule* rule, double gain) noexcept nogil:
        """The change that adds most to the rule's net gain, after `fill_histogram` has returned `gain`."""
        cdef Change change = Change(column=-1, drop=False)
        cdef double current, improvement, best = MIN_IMPROVEMENT * self.length_penalty
        cdef const double* gains
        cdef int j, b, c
        for j in range(self.n_columns):
            c = find_condition(rule, j)
            gains = self.histogram + self.offsets[j]
            current = gain  # less the penalty for this column's condition; the others' stay the same
            if c < rule.n_conditions:
                current -= self.length_penalty * rule.conditions[c].length
                improvement = -current
                for b in range(self.columns[j].n_bins + 2):  # without the condition, every bin passes
                    improvement += gains[b]
                if improvement > best:
                    best = improvement
                    change = Change(column=j, drop=True)
            elif c == MAX_CONDITIONS:
                continue
            improvement = best_condition(gains, &self.columns[j], self.length_penalty, NULL) - current
            if improvement > best:
                best = improvement
                change = Change(column=j, drop=False)
        return change

    cdef inline void apply_change(self, BinnedRule* rule, Change change) noexcept nogil:
        """Make the change that `best_change` has just found, and keep `failures` up to date."""
        cdef int c = find_condition(rule, change.column)
        cdef BinnedCondition* condition = &rule.conditions[c]
        cdef const BinnedColumn* column = &self.columns[change.column]
        if c < rule.n_conditions:
            self.count_condition(condition, MINUS_ONE)
        else:
            rule.n_conditions += 1
        if change.drop:
            rule.n_conditions -= 1
            memmove(condition, condition + 1, (rule.n_conditions - c) * sizeof(BinnedCondition))
            return
        condition.column = change.column
        memset(condition.passes, 0, sizeof(condition.passes))
        best_condition(
            self.histogram + self.offsets[change.column], column, self.length_penalty, condition.passes
        )
        summarize(condition, column)
        self.count_condition(condition, 1)

    # The paths of a tree

    cdef int load_paths(self, const Arrays* tree) except -1 nogil:
        """Fill `paths` and `path_rows`, and give each path its class and its gain as a rule."""
        cdef Py_ssize_t k, n_paths = 2 * tree.n_nodes
        cdef TreePath* path
        cdef int position
        reserve(self, &self.paths, n_paths * sizeof(TreePath))
        memset(self.paths, 0, n_paths * sizeof(TreePath))
        partition_rows(tree, self.columns, &self.column_of[0], self.n_rows, self.path_rows, self.paths)
        for k in range(1, n_paths):
            path = &self.paths[k]
            if path.end > path.start:
                if k >= tree.n_nodes:  # it leads to unknown values
                    path.label = self.best_class(self.path_rows + path.start, path.end - path.start)
                self.score_path(path, &position)
        return 0

    cdef void score_path(self, TreePath* path, int* position) noexcept nogil:
        """Set the gain of a path that has rows, and the `position` in the list at which it has that gain."""
        cdef const int* rows = self.path_rows + path.start
        path.gain = self.best_position(rows, path.end - path.start, path.label, position)
