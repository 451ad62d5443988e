"""Scores as a base plus a contribution per column, and how contributions pass through a non-linear step.

Contributions pass through a weighted sum as they are. Softmax, calibration, costs and a meta-learner are not
sums, so `propagate` asks such a step what each column changes:

    first = step(base + its contribution) - step(base)
    last = step(total) - step(total - its contribution)

The column's new contribution is the mean of the two. That is its Shapley value in the step, if the step is
linear or only two columns contribute. Otherwise the contributions miss the step's result by a remainder,
which `Contributions.adjusted_to` shares out. A step thus runs twice per column, and not once per subset of
the columns.

In the subscripts of `einsum`, i is a row, a is a column (an attribute) and c is a class.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from c45ens.common.arrays import Floats, Ints

_ROUNDING = 1e-13  # a smaller remainder or contribution is only rounding error
# A column that was used claims this much of a remainder even in a class where it contributes nothing. It is
# so small that it matters only where no other column has a claim.
_MIN_CLAIM = 1e-9


@dataclass(frozen=True, eq=False)
class Contributions:
    """The scores of some rows, as `total = base + by_column.sum(axis=1)`."""

    base: Floats  # rows x classes
    by_column: Floats  # rows x columns x classes
    total: Floats  # rows x classes, to the last bit as the classifier gives it: a later step may compare it

    @classmethod
    def summed(cls, base: Floats, by_column: Floats) -> "Contributions":
        """With the total worked out. One `base` may serve for all the rows."""
        total = base + np.einsum("iac->ic", by_column)
        return cls(np.broadcast_to(base, total.shape), by_column, total)

    @cached_property
    def magnitudes(self) -> Floats:
        """Rows x columns: how much each column contributes to all the classes, ignoring signs."""
        return _magnitudes(self.by_column)

    def with_only(self, column: int, rows: Ints) -> Floats:
        """The scores of `rows` if no other column contributed."""
        scores: Floats = self.base[rows] + self.by_column[rows, column]
        return scores

    def without(self, column: int, rows: Ints) -> Floats:
        """The scores of `rows` if this column contributed nothing."""
        scores: Floats = self.total[rows] - self.by_column[rows, column]
        return scores

    def adjusted_to(self, total: Floats, used: Floats | None = None) -> "Contributions":
        """Contributions that add up to `total`. They reuse `by_column`, so `self` is spent.

        In each class the columns share the remainder by the size of their contributions. If those are all 0,
        they share it by `used`, which is rows x columns and by default `magnitudes`. If that is 0 too, the
        base takes it.
        """
        remainder = total - self.total
        rows = np.flatnonzero((np.abs(remainder) > _ROUNDING).any(axis=1))
        remainder, by_column = remainder[rows], self.by_column[rows]
        used = _magnitudes(by_column) if used is None else used[rows]
        claims = np.abs(by_column) + _MIN_CLAIM * used[..., None]
        claimed = np.einsum("iac->ic", claims)
        base = self.base.copy()
        base[rows] += np.where(claimed > 0, 0, remainder)
        self.by_column[rows] = by_column + claims * (remainder / np.where(claimed > 0, claimed, 1))[:, None]
        return Contributions(base, self.by_column, total)


Contributor = Callable[[Floats], Contributions]  # from encoded rows to the contributions to their scores


class RawInputs:
    """The rows themselves as an input to a step, with the members of `Contributions` that `propagate` uses.

    To leave a column out is to make its value unknown, so the base is a row of unknown values.
    """

    def __init__(self, X: Floats, columns_read: Ints | slice = slice(None)) -> None:
        """`columns_read` are those that the step may look at. No other is tried."""
        self.total = X
        self.base = np.full(X.shape, np.nan)
        self.magnitudes = np.zeros(X.shape)
        self.magnitudes[:, columns_read] = ~np.isnan(X[:, columns_read])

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
    """The contributions to `total`, which is what `step` makes of the totals of `inputs`.

    `step` takes an array for each input, and must treat each row on its own.
    """
    base = step(*(source.base for source in inputs))
    used = np.sum([source.magnitudes for source in inputs], axis=0)
    by_column = np.zeros((*used.shape, total.shape[1]))
    for column in np.flatnonzero(used.any(axis=0)).tolist():
        rows = np.flatnonzero(used[:, column])
        added_first = step(*(source.with_only(column, rows) for source in inputs)) - base[rows]
        added_last = total[rows] - step(*(source.without(column, rows) for source in inputs))
        by_column[rows, column] = (added_first + added_last) / 2
    return Contributions.summed(base, by_column).adjusted_to(total, used)


def _magnitudes(by_column: Floats) -> Floats:
    magnitudes: Floats = np.einsum("iac->ia", np.abs(by_column))
    return np.where(magnitudes > _ROUNDING, magnitudes, 0)
