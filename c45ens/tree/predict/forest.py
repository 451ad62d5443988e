"""The summed scores of some trees: by masks where those are quicker, else by the walk."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from types import ModuleType
from typing import Any

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.tree.core._tree import FlatTree
from c45ens.tree.predict._mask_plan import MaskPlan, Unsuited
from c45ens.tree.predict._predictor import Predictor
from c45ens.tree.simd.builds import load_build, usable_builds

FEWEST_ROWS = 48  # a block costs the same however few it holds
NODES_PER_LAYOUT = 2**18  # bounds the masks of a block, at about 16 MB

# Rough nanoseconds, which only decide the path.
_WALK_LEVEL, _WALK_LEAF = 4, 2
_LAY_OUT_NODE, _LAY_OUT = 70, 100_000
_BLOCK_NODE, _BLOCK_TREE, _BLOCK_COLUMN = 2, 400, 1500


def load_scorer(build: str) -> ModuleType:
    return load_build("c45ens.tree.predict._scorer", build)


SCORER = load_scorer(usable_builds()[0])


class Forest:
    """Each tree adds its vote to the class that it predicts, or `by_distribution` shares it out."""

    def __init__(self, trees: Sequence[FlatTree], votes: Floats, by_distribution: bool) -> None:
        self.trees, self.by_distribution = trees, by_distribution
        self.votes = np.ascontiguousarray(votes, dtype=np.float64)
        self._forgone = 0.0  # the time that masks would have saved so far

    def __reduce__(self) -> tuple[Any, ...]:
        return Forest, (self.trees, self.votes, self.by_distribution)

    def scores(self, X: Floats, rows: Ints | None = None, *, winner_only: bool = False) -> Floats:
        """Rows x classes. The path changes no bit, or with `winner_only` no row's highest class."""
        if rows is None and len(X) >= FEWEST_ROWS and self._masks_repay(*X.shape) and self.layouts:
            return self.by_masks(X, winner_only)
        return self.by_walk(X, rows)

    def by_walk(self, X: Floats, rows: Ints | None = None) -> Floats:
        predictor = Predictor(self.trees, X, rows)
        return predictor.distributions(self.votes) if self.by_distribution else predictor.vote(self.votes)

    def by_masks(self, X: Floats, winner_only: bool = False) -> Floats:
        scores = np.zeros((len(X), self.trees[0].n_classes))
        before, all_votes = 0.0, self.votes.sum() if winner_only else np.inf
        for layout in self.layouts:
            SCORER.Scorer(layout, before, all_votes).add(X, scores)
            before += layout.votes
        return scores

    @cached_property
    def layouts(self) -> list[MaskPlan]:
        """One for each run of trees; none if any tree must be walked."""
        runs = np.cumsum(self._sizes) // NODES_PER_LAYOUT
        voters = (list(run) for _, run in groupby(np.flatnonzero(self.votes).tolist(), runs.__getitem__))
        try:
            return [
                MaskPlan([self.trees[t] for t in ts], self.votes[ts], self.by_distribution) for ts in voters
            ]
        except Unsuited:
            return []

    @cached_property
    def _sizes(self) -> Ints:
        return np.array([len(tree.nodes) for tree in self.trees])

    @cached_property
    def _costs(self) -> tuple[int, float]:
        """The number of nodes, and the time to walk one row."""
        return int(self._sizes.sum()), float((_WALK_LEAF + _WALK_LEVEL * np.log2(self._sizes)).sum())

    def _masks_repay(self, n_rows: int, n_columns: int) -> bool:
        """The trees are laid out once that would have paid for itself, in this call or over many."""
        n_nodes, per_row = self._costs
        per_block = (
            _BLOCK_NODE * n_nodes
            + _BLOCK_TREE * len(self.trees)
            + _BLOCK_COLUMN * min(n_columns, n_nodes // 2)
        )
        saved: float = n_rows * per_row - -(-n_rows // SCORER.BLOCK_ROWS) * per_block
        self._forgone += max(saved, 0)
        return saved > 0 and self._forgone > _LAY_OUT + _LAY_OUT_NODE * n_nodes
