"""What case weights mean: numbers of cases, or only each row's importance beside the others."""

from typing import Literal

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError
from c45ens.datasets.schema import Label

Meaning = Literal["counts", "relative"]
Weighting = Literal["auto", "counts", "relative"]
ClassWeight = tuple[tuple[Label, float], ...] | Literal["balanced"] | None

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


def meaning(weights: Floats, weighting: Weighting) -> Meaning:
    """What `weights` mean. Under "auto", whole numbers whose smallest positive one is 1 are counts."""
    if weighting != "auto":
        return weighting
    return "counts" if (weights == 1).any() and (weights == np.floor(weights)).all() else "relative"


def ratios(weights: Floats, what: str = "case") -> Floats:
    """Each weight as a multiple of the lightest positive one.

    They are rounded to float32, which hides the rounding error of scaling all weights by a constant. So
    relative weights give the same tree whatever their scale.
    """
    shares = np.maximum(weights / check_weights(weights, what), LIGHTEST)
    used = weights > 0
    return np.asarray(used * shares / shares[used].min(), dtype=np.float32).astype(np.float64)


def as_counts(weights: Floats, weighting: Weighting) -> Floats:
    """Numbers of cases. Relative weights average 1 over the rows that have any."""
    if meaning(weights, weighting) == "counts":
        return weights
    multiples = ratios(weights)
    return multiples * float(np.count_nonzero(multiples) / multiples.sum())
