"""Scores as a base plus a part per column, and how the parts pass through a step that is not linear."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from c45ens.common.arrays import Floats, Ints

_ROUNDING = 1e-13  # a smaller remainder is not worth sharing out
_LAST_RESORT = 1e-9  # the claim to a remainder of a column that was used, but has no part in this class


@dataclass(frozen=True, eq=False)
class Contributions:
    base: Floats  # rows x classes
    parts: Floats  # rows x columns x classes
    total: Floats  # their sum, to the last bit as the classifier gives it: a later step may compare it

    @classmethod
    def summed(cls, base: Floats, parts: Floats) -> "Contributions":
        total = base + np.einsum("iac->ic", parts)
        return cls(np.broadcast_to(base, total.shape), parts, total)

    @cached_property
    def sizes(self) -> Floats:
        """Rows x columns; 0 where a column has no part."""
        return _sizes(self.parts)

    def with_only(self, column: int, rows: Ints) -> Floats:
        scores: Floats = self.base[rows] + self.parts[rows, column]
        return scores

    def without(self, column: int, rows: Ints) -> Floats:
        scores: Floats = self.total[rows] - self.parts[rows, column]
        return scores

    def settled(self, total: Floats, used: Floats | None = None) -> "Contributions":
        """Made to add up to `total`, in place: the columns share the remainder by the size of their parts.

        If no column was `used`, the base takes it.
        """
        remainder = total - self.total
        rows = np.flatnonzero((np.abs(remainder) > _ROUNDING).any(axis=1))
        base, parts, remainder = self.base.copy(), self.parts[rows], remainder[rows]
        claims = np.abs(parts) + _LAST_RESORT * (_sizes(parts) if used is None else used[rows])[..., None]
        claimed = np.einsum("iac->ic", claims)
        base[rows] += np.where(claimed > 0, 0, remainder)
        self.parts[rows] = parts + claims * (remainder / np.where(claimed > 0, claimed, 1))[:, None]
        return Contributions(base, self.parts, total)


Contributor = Callable[[Floats], Contributions]  # from rows


class RawInputs:
    """The rows themselves as a step's input. To leave a column out is to make it unknown."""

    def __init__(self, X: Floats, read: Ints | slice = slice(None)) -> None:
        """`read` has the columns that the step may look at."""
        self.total, self.base, self.sizes = X, np.full(X.shape, np.nan), np.zeros(X.shape)
        self.sizes[:, read] = ~np.isnan(X[:, read])

    def with_only(self, column: int, rows: Ints) -> Floats:
        X = self.base[rows]
        X[:, column] = self.total[rows, column]
        return X

    def without(self, column: int, rows: Ints) -> Floats:
        X = self.total[rows]
        X[:, column] = np.nan
        return X


def propagate(
    step: Callable[..., Floats], inputs: Sequence[Contributions | RawInputs], total: Floats
) -> Contributions:
    """The parts of `total`, which `step` made of the inputs' totals, row by row.

    A column gets the mean of what it changes when it is added first and when it is added last. That is its
    Shapley value if the step is linear or has two columns; otherwise it leaves a remainder to settle.
    """
    base, used = step(*(one.base for one in inputs)), np.sum([one.sizes for one in inputs], axis=0)
    parts = np.zeros((*used.shape, total.shape[1]))
    for column in np.flatnonzero(used.any(axis=0)).tolist():
        rows = np.flatnonzero(used[:, column])
        first = step(*(one.with_only(column, rows) for one in inputs)) - base[rows]
        last = total[rows] - step(*(one.without(column, rows) for one in inputs))
        parts[rows, column] = (first + last) / 2
    return Contributions.summed(base, parts).settled(total, used)


def _sizes(parts: Floats) -> Floats:
    sizes: Floats = np.einsum("iac->ia", np.abs(parts))
    return np.where(sizes > _ROUNDING, sizes, 0)
