"""The summed scores of some trees: by masks where those are quicker, and otherwise by the walk."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from types import ModuleType
from typing import Any

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.tree.core._tree import FlatTree
from c45ens.tree.predict._mask_plan import MaskPlan, UnsuitableTree
from c45ens.tree.predict._predictor import Predictor
from c45ens.tree.simd.builds import load_build, usable_builds

MIN_ROWS = 48  # for masks, since a block costs the same however few rows it holds
NODES_PER_PLAN = 2**18  # bounds the masks of a block, at about 16 MB

# Rough costs in nanoseconds. They decide only which way is taken, and so never change a result.
_WALK_PER_DEPTH = 4  # for one row in one tree
_WALK_PER_LEAF = 2
_PLANNING = 100_000  # once
_PLANNING_PER_NODE = 70
_BLOCK_PER_NODE = 2  # for one block of rows
_BLOCK_PER_TREE = 400
_BLOCK_PER_COLUMN = 1500


def load_scorer(build: str) -> ModuleType:
    """The module that runs mask plans, in one of `usable_builds()`."""
    return load_build("c45ens.tree.predict._scorer", build)


@dataclass(frozen=True)
class PredictionPaths:
    """Which fast paths a `Forest` takes. Every choice gives the same answers, as the tests check."""

    scorer: ModuleType  # from `load_scorer`

    # In the walk. Rows take their steps in turns (_walk.pxd), or else each goes down the tree alone.
    interleaving: bool = True
    # A tree's vote for a split row is cast once a class has over half of it, or else after all its leaves.
    majority_shortcut: bool = True

    # Large batches go by masks, or else by the walk. The rest matter only with masks.
    masks: bool = True
    # Rows with unknown values go by masks too (_fractions.pxd), or else by the walk.
    masks_for_unknown: bool = True
    # If only the winner is wanted and a row's is certain, later trees that would split the row are skipped.
    early_stopping: bool = True
    # Neighbouring leaves of a nominal test that add the same scores count as one, or else each needs a fork.
    merging_leaves: bool = True
    # A value is sought only among the thresholds of its bucket, or else among all those of its column.
    bucket_search: bool = True


FASTEST = PredictionPaths(load_scorer(usable_builds()[0]))


class Forest:
    """Trees with a vote each, whose scores are summed.

    A tree adds its vote to the class that it predicts or, with `by_distribution`, shares it among the classes
    by their probabilities. `paths` is for tests and benchmarks.
    """

    def __init__(
        self,
        trees: Sequence[FlatTree],
        votes: Floats,
        by_distribution: bool,
        paths: PredictionPaths = FASTEST,
    ) -> None:
        self.trees = trees
        self.votes = np.ascontiguousarray(votes, dtype=np.float64)
        self.by_distribution = by_distribution
        self.paths = paths
        self._total_saving = 0.0  # the time that masks would have saved in all calls so far

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy makes its own plans, and takes the fastest paths of its own CPU.
        return Forest, (self.trees, self.votes, self.by_distribution)

    def scores(self, X: Floats, rows: Ints | None = None, *, winner_only: bool = False) -> Floats:
        """Rows x classes: the summed votes, which are the same to the bit whichever way is taken.

        With `winner_only`, some votes may be left out, but never so as to change a row's highest class.
        """
        could_mask = rows is None and len(X) >= MIN_ROWS and self.paths.masks
        if could_mask and self._masks_repay(*X.shape) and self.plans:
            return self.by_masks(X, winner_only)
        return self.by_walk(X, rows)

    def by_walk(self, X: Floats, rows: Ints | None = None) -> Floats:
        """`scores`, always by the walk."""
        predictor = Predictor(self.trees, X, rows, self.paths.interleaving, self.paths.majority_shortcut)
        return predictor.distributions(self.votes) if self.by_distribution else predictor.vote(self.votes)

    def by_masks(self, X: Floats, winner_only: bool = False) -> Floats:
        """`scores` by masks, however few the rows. `plans` must not be empty."""
        if self.paths.masks_for_unknown:
            return self._run_plans(X, winner_only)
        has_unknown = np.isnan(X).any(axis=1)
        scores = np.empty((len(X), self.trees[0].n_classes))
        scores[has_unknown] = self.by_walk(X, np.flatnonzero(has_unknown))
        scores[~has_unknown] = self._run_plans(X[~has_unknown], winner_only)
        return scores

    def _run_plans(self, X: Floats, winner_only: bool) -> Floats:
        scores = np.zeros((len(X), self.trees[0].n_classes))
        # No lead beats an infinite vote still to come, so that turns early stopping off.
        total_vote = self.votes.sum() if winner_only and self.paths.early_stopping else np.inf
        vote_before = 0.0
        for plan in self.plans:
            self.paths.scorer.Scorer(plan, vote_before, total_vote).add(X, scores)
            vote_before += plan.total_vote
        return scores

    @cached_property
    def plans(self) -> list[MaskPlan]:
        """A plan for each run of trees with about NODES_PER_PLAN nodes; none if any tree must be walked."""
        run_of = np.cumsum(self._sizes) // NODES_PER_PLAN
        voters = np.flatnonzero(self.votes).tolist()
        try:
            return [self._plan(list(run)) for _, run in groupby(voters, key=run_of.__getitem__)]
        except UnsuitableTree:
            return []

    def _plan(self, run: list[int]) -> MaskPlan:
        return MaskPlan(
            [self.trees[t] for t in run],
            self.votes[run],
            self.by_distribution,
            merging_leaves=self.paths.merging_leaves,
            bucket_search=self.paths.bucket_search,
        )

    @cached_property
    def _sizes(self) -> Ints:
        return np.array([len(tree.nodes) for tree in self.trees])

    @cached_property
    def _n_nodes(self) -> int:
        return int(self._sizes.sum())

    @cached_property
    def _walk_per_row(self) -> float:
        """The time to walk one row down all the trees, if they are balanced."""
        return float((_WALK_PER_LEAF + _WALK_PER_DEPTH * np.log2(self._sizes)).sum())

    def _masks_repay(self, n_rows: int, n_columns: int) -> bool:
        """Whether masks are quicker for this call, and worth planning.

        This is the ski rental problem: the plans are made once the time that they would have saved, in this
        call or over many, exceeds their cost.
        """
        n_tested = min(n_columns, self._n_nodes // 2)
        per_block = (
            _BLOCK_PER_NODE * self._n_nodes + _BLOCK_PER_TREE * len(self.trees) + _BLOCK_PER_COLUMN * n_tested
        )
        n_blocks: int = math.ceil(n_rows / self.paths.scorer.BLOCK_ROWS)
        saving = n_rows * self._walk_per_row - n_blocks * per_block
        self._total_saving += max(saving, 0)
        return saving > 0 and self._total_saving > _PLANNING + _PLANNING_PER_NODE * self._n_nodes
