"""What case weights mean: numbers of cases, or only each row's importance beside the others."""

from typing import Literal

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError
from c45ens.datasets.schema import Label

Meaning = Literal["counts", "relative"]
Weighting = Literal["auto", "counts", "relative"]
ClassWeight = tuple[tuple[Label, float], ...] | Literal["balanced"] | None

MAX_TOTAL = 1e15  # float64 still counts exactly here, and sums are far from overflow
LIGHTEST = 1e-30  # no training row weighs less, so none underflows out of the training set


def check_weights(weights: Floats, what: str = "case") -> float:
    """The heaviest of `weights`, if they can be learnt from. An error calls them `what` weights."""
    heaviest = float(weights.max(initial=0))
    if not (weights.min(initial=0) == 0 and heaviest < np.inf):  # NaN fails both tests
        raise InputError(
            f"A {what} weight is negative, infinite or missing.", "Use finite numbers from 0 up."
        )
    if heaviest == 0:
        raise InputError(f"Every {what} weight is zero, so there is nothing to learn from.")
    return heaviest


def are_whole(weights: Floats) -> bool:
    return bool((weights == np.floor(weights)).all())


def ratios(weights: Floats, what: str = "case") -> Floats:
    """Each weight as a multiple of the lightest positive one.

    They are rounded to float32, which hides the rounding error of scaling all weights by a constant. So
    relative weights give the same tree whatever their scale.
    """
    shares = np.maximum(weights / check_weights(weights, what), LIGHTEST)
    used = weights > 0
    return np.asarray(used * shares / shares[used].min(), dtype=np.float32).astype(np.float64)


def as_counts(weights: Floats, weighting: Meaning) -> Floats:
    """Numbers of cases. Relative weights average 1 over the rows that have any."""
    if weighting == "counts":
        return weights
    multiples = ratios(weights)
    return multiples * float(np.count_nonzero(multiples) / multiples.sum())


def shares_left_out(draws: Floats, counts: Floats) -> Floats:
    """For each row, the share of its `counts` separate cases that its `draws` are expected to miss.

    That holds for a bootstrap sample. Any other weights are taken to hold all of a row's cases, or none.
    """
    whole = np.rint(draws)
    if abs(draws.sum() - counts.sum()) >= 1 or not np.allclose(draws, whole):
        return np.where(draws == 0, 1.0, 0.0)
    shares: Floats = (1 - 1 / np.maximum(np.rint(counts), 1)) ** whole
    return shares
