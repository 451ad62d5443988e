"""The blend: from what boosting and the forest say of a row to its probabilities.

It is stacking (Wolpert, 1992) with a multinomial logistic model, fitted to the held-out cases.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.ensembles.calibration import BIASES, DECIMALS, FLOORS, RIDGE, SLOPES, SMOOTHING, label_loss
from c45ens.ensembles.classifier import State
from c45ens.ensembles.robust._elementary import log, softmax
from c45ens.ensembles.state import stored_floats

PULL = 5.0  # of the slopes towards equal shares, which matters only with few rows
FIRST_FLOOR = 0.02  # where the optimizer starts


def vote_scores(shares: Floats) -> Floats:
    """The forest's scores, from the classes' shares of its vote."""
    return log(shares + SMOOTHING)


@dataclass(frozen=True, eq=False)
class Blend:
    """softmax(the sum of slope * scores + biases), mixed with a `floor` of labels that are drawn at random.

    Each part has a slope, and gives scores as rows x classes. Boosting is first, and then the forest if any.
    """

    slopes: Floats
    biases: Floats
    floor: float

    def __call__(self, *scores: Floats) -> Floats:
        total = sum((slope * part for slope, part in zip(self.slopes, scores, strict=True)), self.biases)
        return (1 - self.floor) * softmax(total) + self.floor / len(self.biases)

    @property
    def shares(self) -> Floats:
        """Of each part, in the slopes."""
        return self.slopes / (self.slopes.sum() or 1)

    def state(self) -> State:
        return {"slopes": self.slopes, "biases": self.biases, "floor": np.array([self.floor])}

    @classmethod
    def restore(cls, state: State, n_parts: int, n_classes: int) -> Self:
        (floor,) = stored_floats(state, "floor", 1, low=FLOORS[0], high=FLOORS[1])
        slopes = stored_floats(state, "slopes", n_parts, low=0, high=SLOPES[1])
        return cls(
            slopes, stored_floats(state, "biases", n_classes, low=BIASES[0], high=BIASES[1]), float(floor)
        )


def fit_blend(scores: Sequence[Floats], y: Ints, cases: Floats) -> Blend:
    """The blend under which the labels `y` are likeliest, with a penalty. `cases` are the rows' weights."""
    from scipy.optimize import minimize

    parts = np.stack([part.T for part in scores])  # sums over a few classes are far quicker this way round
    n_parts, n_classes, _ = parts.shape
    labelled = (np.arange(n_classes)[:, None] == y).astype(np.float64)
    # The parameters are the slopes, the floor and the biases.
    centre = np.concatenate([np.full(n_parts, 1 / n_parts), [FIRST_FLOOR], np.zeros(n_classes)])
    ridge = np.concatenate([np.full(n_parts, PULL), [0], np.full(n_classes, RIDGE)])
    n = max(float(cases.sum()), 1)

    def loss(at: Floats) -> tuple[float, Floats]:
        total = np.einsum("p,pki->ki", at[:n_parts], parts) + at[n_parts + 1 :, None]
        odds = np.exp(total - total.max(axis=0))
        value, by_score, by_floor = label_loss(odds / odds.sum(axis=0), float(at[n_parts]), labelled, cases)
        gradient = np.concatenate([np.einsum("pki,ki->p", parts, by_score), [by_floor], by_score.sum(axis=1)])
        return (value + (ridge * (at - centre) ** 2).sum()) / n, (gradient + 2 * ridge * (at - centre)) / n

    bounds = [*[(0, SLOPES[1])] * n_parts, FLOORS, *[BIASES] * n_classes]
    found = minimize(loss, centre, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-6)
    best = found.x.round(DECIMALS) + 0.0  # rounding hides the CPU's last bits, and adding 0 a negative zero
    return Blend(best[:n_parts], best[n_parts + 1 :], float(best[n_parts]))
