"""Test error as an ensemble gains members, or as a sampler gains labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from c45ens.analysis.scores import Score
from c45ens.common.arrays import Floats, Ints


@dataclass(frozen=True)
class Curve:
    stages: Ints
    errors: Floats
    unit: str  # "members" or "labels"


def mean_curve(stages: Sequence[Ints], errors: Sequence[Floats]) -> tuple[Ints, Floats]:
    """The mean over splits, from the first stage that all have. One that stopped keeps its last error."""
    grid = np.unique(np.concatenate(stages))
    grid = grid[grid >= max(own[0] for own in stages)]
    held = [
        rates[np.searchsorted(own, grid, side="right") - 1] for own, rates in zip(stages, errors, strict=True)
    ]
    return grid, np.mean(held, axis=0)


def staged_error(score: Score) -> Curve:
    """Averaged over all splits, so it ends at the score's error."""
    splits = list(np.ndindex(score.errors.shape))
    stages, errors = [], []
    for split, cell in zip(splits, score.results.cells((*score.key, *one) for one in splits), strict=True):
        outcome = cell.outcomes[score.pruning_at(*split)]
        stages.append(outcome.stages)
        errors.append(outcome.staged_errors / len(cell.truth))
    return Curve(*mean_curve(stages, errors), outcome.stage_unit)
