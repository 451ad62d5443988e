"""The tests that a row passes in a tree, in words."""

import math
from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.wording import counted, printable, spell_cases
from c45ens.datasets.schema import Schema
from c45ens.inspection.trees.outline import Outline
from c45ens.tree import Tree

MOST_PATHS = 8  # a row with many unknown values can reach every leaf


class DecisionPath(NamedTuple):
    """What a share of a row passes, and the verdict that it comes to."""

    share: float
    tests: list[str]
    verdict: str

    def __str__(self) -> str:
        share = "" if self.share == 1 else f"{self.share:.1%} of the row: "
        return f"{share}{' and '.join(self.tests)}{' -> ' if self.tests else ''}{self.verdict}"


Reason = tuple[DecisionPath, ...]


class TreeReasons:
    def __init__(self, tree: Tree, schema: Schema) -> None:
        self._tree, self._outline, self._parents = tree, Outline(tree, schema), tree.parents.tolist()
        self._outcomes, self._verdict = cache(self._outcomes_of), cache(self._verdict_of)
        self._test, self._starts = cache(self._test_of), tree.nodes["subset"].tolist()
        self._whole = cache(lambda leaf: (self._way(leaf, 1.0, None),))  # shared by all the blocks of rows

    def __call__(self, X: Floats) -> list[Reason]:
        """Per row, its ways with the largest share first. Rows that go the same way share a reason."""
        rows, leaves, shares = self._tree.reach(X)
        order, starts = np.lexsort((leaves, -shares, rows)), np.searchsorted(rows, np.arange(len(X) + 1))
        ends = list(zip(leaves[order].tolist(), shares[order].tolist(), strict=True))
        gapped = np.isnan(X).sum(axis=1).tolist()
        return [
            self._split(ends[start:stop], X[row].tolist())
            if gapped[row] or stop > start + 1
            else self._whole(ends[start][0])
            for row, (start, stop) in enumerate(zip(starts[:-1].tolist(), starts[1:].tolist(), strict=True))
        ]

    def _split(self, ends: list[tuple[int, float]], values: list[float]) -> Reason:
        if len(ends) == 1:
            return (self._way(ends[0][0], 1.0, values),)
        shown = len(ends) if len(ends) <= MOST_PATHS else MOST_PATHS - 1
        ways = [self._way(leaf, share, values) for leaf, share in ends[:shown]]
        if rest := [share for _, share in ends[shown:]]:
            ways.append(DecisionPath(sum(rest), [], counted(len(rest), "more leaf", "more leaves")))
        return tuple(ways)

    def _way(self, leaf: int, share: float, values: list[float] | None) -> DecisionPath:
        outline, tests, child = self._outline, [], leaf
        while child:
            node = self._parents[child]
            is_known = values is None or self._has_branch(node, values[outline.tested[node]])
            tests.append(self._test(child, is_known))
            child = node
        return DecisionPath(share, tests[::-1], self._verdict(leaf))

    def _test_of(self, child: int, is_known: bool) -> str:
        outline, node = self._outline, self._parents[child]
        outcome = self._outcomes(node)[child]
        if not is_known:
            outcome = f"unknown ({outline.weights[child] / outline.weights[node]:.1%} as {outcome})"
        return f"{outline.name(node)} {outcome}"

    def _verdict_of(self, leaf: int) -> str:
        """With true counts: a pruned leaf's recorded error is an estimate."""
        label, counts = self._outline.predictions[leaf], self._outline.counts([leaf])
        own, every = spell_cases(counts[label]), spell_cases(counts.sum())
        return f"{printable(self._outline.schema.classes[label])} ({own} of {every} cases)"

    def _has_branch(self, node: int, value: float) -> bool:
        """Pruning leaves some levels of a subset test with none."""
        start, subsets = self._starts[node], self._tree.subsets
        return not math.isnan(value) and (
            start < 0 or subsets[start] < 0 or subsets[start + 1 + int(value)] >= 0
        )

    def _outcomes_of(self, node: int) -> dict[int, str]:
        children = self._outline.children(node)
        branches, pairs = Counter(children), zip(children, self._outline.outcomes(node), strict=True)
        return {c: text if branches[c] == 1 else "has a level that no case had here" for c, text in pairs}
