"""What the members of an ensemble do: how much they agree, and how the error falls as they are added."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from c45ens.analysis.scores import Score
from c45ens.common.arrays import Floats, Ints
from c45ens.experiment.cell import Cell

CASES_PER_PRODUCT = 4096  # bounds memory, and keeps float32 counts exact


@dataclass(frozen=True)
class KappaErrorPoints:
    """The points of a kappa-error diagram, one per pair of members (Margineantu and Dietterich, 1997)."""

    kappa: Floats
    error: Floats  # the mean of the two members' error rates
    n_constant: int  # pairs that give one and the same class to every case, whose kappa is 0/0 and taken as 1


def kappa_matrix(predictions: Ints, weights: Floats | None = None) -> Floats:
    """Cohen's kappa between each two members, whose predictions are the rows."""
    from c45ens.ensembles import cohen_kappa  # loads the learners, which most tables do without

    members, cases = predictions.shape
    weights = np.ones(cases) if weights is None else weights
    # Single precision counts plain cases exactly, and is twice as quick.
    dtype = np.float32 if (weights == 1).all() else np.float64
    agreed = np.zeros((members, members))
    by_chance = np.zeros((members, members))
    for label in np.unique(predictions):
        says = predictions == label
        totals = np.einsum("mc,c->m", says, weights)
        by_chance += np.outer(totals, totals)
        given = np.flatnonzero(says.any(axis=0))  # with many classes, few cases are ever given this one
        for start in range(0, len(given), CASES_PER_PRODUCT):
            some = given[start : start + CASES_PER_PRODUCT]
            block = says[:, some].astype(dtype)
            agreed += (block * weights[some].astype(dtype)) @ block.T
    return cohen_kappa(agreed, by_chance, weights.sum())


def kappa_error(predictions: Ints, truth: Ints, weights: Floats | None = None) -> KappaErrorPoints:
    """The points for some members' predictions, as members x cases, on cases of known class."""
    first, second = np.triu_indices(len(predictions), k=1)
    errors = np.average(predictions != truth, axis=1, weights=weights)
    _, alike = np.unique(predictions[np.ptp(predictions, axis=1) == 0, 0], return_counts=True)
    n_constant = int((alike * (alike - 1) // 2).sum())
    return KappaErrorPoints(
        kappa_matrix(predictions, weights)[first, second], (errors[first] + errors[second]) / 2, n_constant
    )


def mean_curve(stages: Sequence[Ints], errors: Sequence[Floats]) -> tuple[Ints, Floats]:
    """The mean over splits, from the first stage that all have. One that stopped keeps its last error."""
    grid = np.unique(np.concatenate(stages))
    grid = grid[grid >= max(own[0] for own in stages)]
    held = [
        rates[np.searchsorted(own, grid, side="right") - 1] for own, rates in zip(stages, errors, strict=True)
    ]
    return grid, np.mean(held, axis=0)


def staged_error(score: Score, cells: Sequence[Cell]) -> tuple[Ints, Floats]:
    """The members, or labels, at each stage and the mean error there, from all the score's cells in order."""
    stages, errors = [], []
    for split, cell in zip(np.ndindex(score.errors.shape), cells, strict=True):
        outcome = cell.outcomes[score.pruning_at(*split)]
        stages.append(outcome.stages)
        errors.append(outcome.staged_errors / cell.n_test)
    return mean_curve(stages, errors)
