"""The tests that a row passes in a tree, in words."""

import math
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.wording import counted, printable, spell_cases
from c45ens.datasets.schema import Schema
from c45ens.inspection.trees.outline import Outline
from c45ens.tree import Tree

MAX_PATHS = 8  # that are listed for one row, which can reach every leaf if its values are unknown


class DecisionPath(NamedTuple):
    """The tests that a share of a row passes, and the conclusion that it comes to."""

    share: float  # 1, unless an unknown value sent the row down several branches
    tests: list[str]
    conclusion: str

    def __str__(self) -> str:
        share = "" if self.share == 1 else f"{self.share:.1%} of the row: "
        tests = f"{' and '.join(self.tests)} -> " if self.tests else ""
        return f"{share}{tests}{self.conclusion}"


Reason = tuple[DecisionPath, ...]  # all the paths of one row, the largest share first
Reasoner = Callable[[Floats], list[Reason]]  # from encoded rows to the reason of each


class TreeReasons:
    """The `Reasoner` of a tree. Rows with no unknown value that reach the same leaf share one `Reason`."""

    def __init__(self, tree: Tree, schema: Schema) -> None:
        self._tree = tree
        self._outline = Outline(tree, schema)
        self._parents = tree.parents.tolist()
        self._subset_starts = tree.nodes["subset"].tolist()
        # Many rows pass each node, so each text is made once. The caches go when this object does.
        self._outcomes = cache(self._spell_outcomes)
        self._test = cache(self._spell_test)
        self._conclusion = cache(self._spell_conclusion)
        self._reason_at = cache(lambda leaf: (self._path(leaf, share=1.0, values=None),))

    def __call__(self, X: Floats) -> list[Reason]:
        rows, leaves, shares = self._tree.reach(X)
        order = np.lexsort((leaves, -shares, rows))  # by row, then the largest share first
        reached = list(zip(leaves[order].tolist(), shares[order].tolist(), strict=True))
        row_starts = np.searchsorted(rows, np.arange(len(X) + 1)).tolist()
        n_unknown = np.isnan(X).sum(axis=1).tolist()
        reasons = []
        for row, (start, stop) in enumerate(pairwise(row_starts)):
            if n_unknown[row] or stop > start + 1:
                reasons.append(self._reason_with_unknowns(reached[start:stop], X[row].tolist()))
            else:
                leaf, _ = reached[start]
                reasons.append(self._reason_at(leaf))
        return reasons

    def _reason_with_unknowns(self, reached: list[tuple[int, float]], values: list[float]) -> Reason:
        """`reached` has each leaf that the row with these `values` reaches, and its share there."""
        if len(reached) == 1:
            leaf, _ = reached[0]
            return (self._path(leaf, 1.0, values),)
        n_shown = len(reached) if len(reached) <= MAX_PATHS else MAX_PATHS - 1
        paths = [self._path(leaf, share, values) for leaf, share in reached[:n_shown]]
        if rest := [share for _, share in reached[n_shown:]]:
            paths.append(DecisionPath(sum(rest), [], counted(len(rest), "more leaf", "more leaves")))
        return tuple(paths)

    def _path(self, leaf: int, share: float, values: list[float] | None) -> DecisionPath:
        """`values` are the row's, or None if each is known to have a branch."""
        tests = []
        child = leaf
        while child != 0:  # up to the root
            node = self._parents[child]
            is_known = values is None or self._has_branch(node, values[self._outline.tested[node]])
            tests.append(self._test(child, is_known))
            child = node
        return DecisionPath(share, tests[::-1], self._conclusion(leaf))

    def _has_branch(self, node: int, value: float) -> bool:
        """An unknown value has none, and pruning can leave a level of a subset test with none."""
        if math.isnan(value):
            return False
        start, subsets = self._subset_starts[node], self._tree.subsets
        is_subset_test = start >= 0 and subsets[start] >= 0
        return not is_subset_test or bool(subsets[start + 1 + int(value)] >= 0)

    def _spell_test(self, child: int, is_known: bool) -> str:
        """The test of the parent of `child`, with the outcome that leads to `child`."""
        outline, node = self._outline, self._parents[child]
        outcome = self._outcomes(node)[child]
        if not is_known:
            outcome = f"unknown ({outline.weights[child] / outline.weights[node]:.1%} as {outcome})"
        return f"{outline.name(node)} {outcome}"

    def _spell_outcomes(self, node: int) -> dict[int, str]:
        """By child. In a test with many levels, all those that had no case share one empty leaf."""
        children = self._outline.children(node)
        n_branches = Counter(children)
        return {
            child: outcome if n_branches[child] == 1 else "has a level that no case had here"
            for child, outcome in zip(children, self._outline.outcomes(node), strict=True)
        }

    def _spell_conclusion(self, leaf: int) -> str:
        """The leaf's class with true counts, since a pruned leaf's recorded error is an estimate."""
        label, counts = self._outline.predictions[leaf], self._outline.counts([leaf])
        name = printable(self._outline.schema.classes[label])
        return f"{name} ({spell_cases(counts[label])} of {spell_cases(counts.sum())} cases)"
