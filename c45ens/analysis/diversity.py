"""How much an ensemble's members agree: Cohen's kappa for every pair (Margineantu and Dietterich, 1997)."""

from dataclasses import dataclass

import numpy as np

from c45ens.common.arrays import Floats, Ints

CASES_PER_PRODUCT = 4096  # bounds memory, and keeps float32 counts exact


@dataclass(frozen=True)
class Cloud:
    """The points of a kappa-error diagram, one per pair of members."""

    kappa: Floats
    error: Floats  # the mean of the two members' error rates


def kappa_matrix(predictions: Ints) -> Floats:
    """Kappa between the rows of members x cases. Two members that give one constant class have kappa 1."""
    members, cases = predictions.shape
    agreed = np.zeros((members, members))
    by_chance = np.zeros((members, members))
    for label in np.unique(predictions):
        says = predictions == label
        totals = says.sum(axis=1, dtype=np.float64)
        by_chance += np.outer(totals, totals)
        says = says[:, says.any(axis=0)]  # with many classes, few cases are ever given this one
        for start in range(0, says.shape[1], CASES_PER_PRODUCT):
            block = says[:, start : start + CASES_PER_PRODUCT].astype(np.float32)
            agreed += block @ block.T
    room = cases**2 - by_chance
    return np.asarray(np.divide(agreed * cases - by_chance, room, out=np.ones_like(room), where=room > 0))


def kappa_error(predictions: Ints, truth: Ints) -> Cloud:
    first, second = np.triu_indices(len(predictions), k=1)
    errors = (predictions != truth).mean(axis=1)
    return Cloud(kappa_matrix(predictions)[first, second], (errors[first] + errors[second]) / 2)
