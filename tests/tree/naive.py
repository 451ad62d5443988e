"""C4.5 as plainly as it can be written: slow, recursive, and sharing no code with the core.

Start at `NaiveC45.grow` and `prune`. A case is (row, weight), and a node is a dict.
"""

import math
from collections import namedtuple
from itertools import combinations

import numpy as np

TIE, EPSILON = 1e-9, 1e-3
# gap: the values either side of a cut. groups: the levels that each branch of a nominal test takes.
Split = namedtuple("Split", "attribute gap gain split_info groups", defaults=[None])


def information(weights):
    """The entropy of some class weights, in bits, times their sum."""
    weights = [w for w in weights if w > 0]
    return sum(w * math.log2(sum(weights) / w) for w in weights)


def first_best(items, key):
    best = None
    for item in items:
        if best is None or key(item) > key(best) + TIE:
            best = item
    return best


def last_best(items, key):
    best = None
    for item in items:
        if best is None or key(item) >= key(best) - TIE:
            best = item
    return best


def deviate(confidence):
    table = [0, 0.001, 0.005, 0.01, 0.05, 0.1, 0.2, 0.4, 1], [4, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0]
    return np.interp(confidence, *table)


def extra_errors(n, e, confidence):
    """What to add to `e` errors in `n` cases to reach their upper confidence limit."""
    zz = deviate(confidence) ** 2
    if e < 0.9999:
        none = n * (1 - confidence ** (1 / n))
        return none if e < 1e-6 else none + e * (extra_errors(n, 1, confidence) - none)
    h = e + 0.5
    if h >= n - TIE:
        return 0.67 * (n - e)
    return n * (h + zz / 2 + math.sqrt(zz * (h * (1 - h / n) + zz / 4))) / (n + zz) - e


class NaiveC45:
    def __init__(self, data, weights, settings):
        self.X, self.y, self.n_classes = data.X.tolist(), data.y.tolist(), data.n_classes
        self.n_levels, self.settings = data.schema.n_levels.tolist(), settings
        self.cases = [(row, weight) for row, weight in enumerate(weights.tolist()) if weight > 0]

    def class_weights(self, cases):
        weights = [0.0] * self.n_classes
        for row, weight in cases:
            weights[self.y[row]] += weight
        return weights

    def leaf(self, cases, label=None):
        """A leaf of the heaviest class. A given `label` stays if it ties with that class."""
        weights = self.class_weights(cases)
        heaviest = first_best(range(self.n_classes), weights.__getitem__)
        if label is None or weights[label] < weights[heaviest] - TIE:
            label = heaviest
        return {"label": label, "weights": weights, "error": sum(weights) - weights[heaviest]}

    def score(self, attribute, gap, parts, total, groups=None):
        """The test that divides the known cases into `parts`. `total` also counts the unknown ones."""
        parts = [self.class_weights(part) for part in parts]
        sizes = [sum(part) for part in parts]
        gain = (information(np.sum(parts, axis=0)) - sum(map(information, parts))) / total
        if sum(size >= self.settings.min_cases - TIE for size in sizes) < 2:
            gain = -EPSILON
        return Split(attribute, gap, gain, information([*sizes, total - sum(sizes)]) / total, groups)

    def subset_tests(self, a, parts, total):
        """The test that merges levels greedily, if it is usable. `parts` has each level's cases."""
        table = np.array([self.class_weights(part) for part in parts])
        by_gain, m = self.settings.criterion == "gain", self.settings.min_cases

        def weights(group):
            return table[group].sum(axis=0)

        def count(groups, least):
            return sum(weights(group).sum() >= least - TIE for group in groups)

        def scored(groups):  # unlike in `score`, some known levels may be in no group
            gain = (information(table.sum(axis=0)) - sum(information(weights(g)) for g in groups)) / total
            split_info = information([*(weights(g).sum() for g in groups), total - table.sum()]) / total
            return Split(a, None, gain if count(groups, 1) >= 2 else -EPSILON, split_info, groups)

        def criterion(test):  # with this mean, any gain from 0 up is eligible
            return self.criterion(test, EPSILON)

        def merged(groups, i, j):
            groups = list(groups)
            groups[i], groups[j] = sorted(groups[i] + groups[j]), groups[-1]
            return groups[:-1]

        def is_pure(group, label):
            return weights(group)[label] >= weights(group).sum() - 0.1 - TIE

        groups = [[level] for level in range(len(table)) if table[level].sum() > 0.5 + TIE]
        leftovers = [level for level in range(len(table)) if [level] not in groups]
        current, i = scored([[level] for level in range(len(table))]), 0
        while i < len(groups):
            labels, j = np.flatnonzero(weights(groups[i]) >= 0.1 - TIE), i + 1
            pure = len(labels) and is_pure(groups[i], labels[0])
            while pure and j < len(groups):
                if is_pure(groups[j], labels[0]):
                    groups = merged(groups, i, j)
                    current = scored(groups)
                else:
                    j += 1
            i += 1
        floor = current.gain / 2 - TIE
        while len(groups) > 2:
            heaviest = first_best(range(len(groups)), [weights(g).sum() for g in groups].__getitem__)
            free = [i for i in range(len(groups)) if i != heaviest or count(groups, m) >= 3]
            must_merge, best = by_gain or count(groups, m) < 2, None
            for test in (scored(merged(groups, i, j)) for i, j in combinations(free, 2)):
                gain, bar = (best.gain, criterion(best)) if best else (-EPSILON, 0)
                if gain < floor <= test.gain or criterion(test) >= bar - TIE or (must_merge and not best):
                    best = test
            if not must_merge and (not best or criterion(best) < criterion(current) + 1e-5):
                break
            current, groups = best, best.groups
        if criterion(current) <= TIE or count(groups, m) < 2:
            return []
        branches = [*groups, leftovers] if leftovers else groups
        return [Split(a, None, scored(groups).gain, current.split_info, branches)]

    def candidates(self, cases, a):
        """Every candidate test of one attribute, penalised under release8."""
        total, m = sum(w for _, w in cases), self.settings.min_cases
        known = [(row, w) for row, w in cases if not math.isnan(self.X[row][a])]
        if self.n_levels[a]:
            parts = [[c for c in known if self.X[c[0]][a] == level] for level in range(self.n_levels[a])]
            if self.settings.subsets and len(parts) > 2:
                return self.subset_tests(a, parts, total)
            return [self.score(a, None, parts, total, [[level] for level in range(len(parts))])]
        weight = sum(w for _, w in known)
        share = 0.1 * weight / self.n_classes
        least = m if share <= m else min(share, 25)
        values, tests = sorted({self.X[row][a] for row, _ in known}), []
        for low, high in zip(values, values[1:], strict=False):  # noqa: RUF007
            sides = [[c for c in known if (self.X[c[0]][a] > low) == side] for side in (False, True)]
            if low < high - self.settings.min_gap and min(sum(w for _, w in s) for s in sides) >= least - TIE:
                tests.append(self.score(a, (low, high), sides, total))
        if self.settings.variant == "release8":
            return [t._replace(gain=t.gain - math.log2(len(tests)) / total) for t in tests]
        return tests

    def usable(self, test):
        return test.gain > (TIE if test.gap and self.settings.variant == "release8" else -EPSILON)

    def criterion(self, test, mean):
        """What tests are compared by, given the mean gain; -EPSILON if the test is not eligible."""
        if self.settings.criterion == "gain":
            return test.gain if test.split_info > TIE else -EPSILON
        passes = test.gain >= mean - EPSILON - TIE and test.split_info > EPSILON
        return test.gain / test.split_info if passes else -EPSILON

    def best_per_attribute(self, cases):
        """The one test that each usable attribute keeps."""
        for a in range(len(self.n_levels)):
            tests = self.candidates(cases, a)
            if not any(map(self.usable, tests)):
                continue
            if self.settings.variant == "release8":
                yield first_best(tests, lambda t: t.gain)
            else:
                mean = np.mean([t.gain for t in tests])
                yield last_best(filter(self.usable, tests), lambda t, mean=mean: self.criterion(t, mean))

    def mean_gain(self, tests):
        """Attributes with very many levels are left out, unless all are such."""
        n = round(sum(w for _, w in self.cases))
        many = [levels > 0 and levels >= 0.3 * n for levels in self.n_levels]
        gains = [t.gain for t in tests if self.settings.subsets or all(many) or not many[t.attribute]]
        return np.mean(gains) if gains else 1e6

    def pool(self, size, filtered=True, cases=None):
        """The best splits of these cases, by default all. Each cut counts as one."""
        cases = cases or self.cases
        mean = self.mean_gain(self.best_per_attribute(cases)) if filtered else 0
        tests = [t for a in range(len(self.n_levels)) for t in self.candidates(cases, a)]
        tests = [t for t in tests if self.usable(t) and self.criterion(t, mean) > -EPSILON]
        return sorted(tests, key=lambda t: -round(self.criterion(t, mean), 10))[:size]

    def threshold(self, test):
        """The largest training value that is not above the middle of the gap."""
        if test.gap is None:
            return None
        values = (self.X[row][test.attribute] for row, _ in self.cases)
        return max(v for v in values if v <= sum(test.gap) / 2 and v < test.gap[1])

    def branch(self, node, value):
        if math.isnan(value):
            return None
        if node["groups"]:
            return next((branch for branch, group in enumerate(node["groups"]) if value in group), None)
        return int(value > node["threshold"])

    def partition(self, node, cases):
        """Each branch's cases. One of unknown value goes down all, in proportion to the known weight."""
        a = node["attribute"]
        parts = {branch: [] for branch in [*range(len(node["groups"]) if node["groups"] else 2), None]}
        for case in cases:
            parts[self.branch(node, self.X[case[0]][a])].append(case)
        unknown = parts.pop(None)
        sizes = [sum(w for _, w in part) for part in parts.values()]
        return [
            part and part + [(row, w * size / sum(sizes)) for row, w in unknown]
            for part, size in zip(parts.values(), sizes, strict=True)
        ]

    def grow(self, cases=None, depth=0):
        """The unpruned tree of these cases, by default all. A test that saves no error is dropped."""
        cases = cases or self.cases
        leaf = self.leaf(cases)
        if leaf["error"] <= TIE or sum(leaf["weights"]) < 2 * self.settings.min_cases - TIE:
            return leaf
        if depth == self.settings.max_depth:
            return leaf
        tests = list(self.best_per_attribute(cases))
        mean = self.mean_gain(tests)
        test = first_best(tests, lambda t: self.criterion(t, mean))
        if test is None or self.criterion(test, mean) <= -EPSILON:
            return leaf
        node = {**leaf, "attribute": test.attribute, "threshold": self.threshold(test), "groups": test.groups}
        empty = self.leaf([], leaf["label"])
        node["children"] = [
            self.grow(part, depth + 1) if part else empty for part in self.partition(node, cases)
        ]
        error = sum(child["error"] for child in node["children"])
        return {**(leaf if error >= leaf["error"] - EPSILON else node), "error": error}

    def estimated_leaf(self, cases, label=None):
        leaf = self.leaf(cases, label)
        leaf["error"] += extra_errors(sum(leaf["weights"]), leaf["error"], self.settings.confidence)
        return leaf

    def estimate_subtree(self, node, cases):
        """A subtree's estimated error if it had these cases."""
        if "children" not in node:
            return self.estimated_leaf(cases)["error"]
        pairs = zip(node["children"], self.partition(node, cases), strict=True)
        return sum(self.estimate_subtree(child, part) for child, part in pairs if part)

    def prune(self, node, cases=None):
        """The best of a leaf, the largest branch and the test itself, by their estimated errors."""
        cases = cases or self.cases
        leaf = self.estimated_leaf(cases, node["label"])
        if "children" not in node:
            return leaf
        pairs = zip(node["children"], self.partition(node, cases), strict=True)
        children = [self.prune(child, part) if part else child for child, part in pairs]
        as_test = sum(child["error"] for child in children)
        largest = last_best(children, lambda child: sum(child["weights"]) / sum(leaf["weights"]))
        as_raised = self.estimate_subtree(largest, cases)
        if leaf["error"] <= min(as_raised, as_test) + 0.1:
            return leaf
        if as_raised <= as_test + 0.1:
            return self.prune(largest, cases)
        return {**node, **leaf, "children": children, "error": as_test}

    def drop_unreachable_levels(self, node, excluded=frozenset()):
        """After pruning, a subset test's last branch loses the (attribute, level) pairs ruled out above."""
        if "children" not in node:
            return node
        a, groups = node["attribute"], node["groups"]
        if not (self.settings.subsets and self.n_levels[a] > 2):
            return {
                **node,
                "children": [self.drop_unreachable_levels(child, excluded) for child in node["children"]],
            }
        last = [level for level in groups[-1] if (a, level) not in excluded]
        groups = [*groups[:-1], last] if last else groups[:-1]
        children = [
            self.drop_unreachable_levels(
                child, excluded | {(a, level) for level in range(self.n_levels[a]) if level not in group}
            )
            for child, group in zip(node["children"], groups, strict=False)
        ]
        return {**node, "groups": groups, "children": children}

    def classify(self, node, values):
        """A row's class probabilities. At an unknown value, the branches are averaged by their weights."""
        total = sum(node["weights"])
        if "children" not in node:
            return np.array(node["weights"]) / total if total else np.eye(self.n_classes)[node["label"]]
        branch = self.branch(node, values[node["attribute"]])
        if branch is not None:
            return self.classify(node["children"][branch], values)
        return sum(self.classify(c, values) * sum(c["weights"]) / total for c in node["children"])
