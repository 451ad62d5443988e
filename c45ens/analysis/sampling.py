"""How the test cases were sampled, and so how much evidence they are: their weights, folds and units."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from c45ens.common.arrays import Bools, Floats, Ints, sum_by
from c45ens.datasets.equal_rows import combined
from c45ens.experiment.design import DomainInfo
from c45ens.experiment.folder.results import FoldPredictions


@dataclass(frozen=True, eq=False)
class Sampling:
    """The arrays have an item for each test row of each split, in order. Each repeat tests the same rows."""

    weights: Floats
    split: Ints  # repeat * n_folds + fold
    n_repeats: int = 1
    n_folds: int = 1
    units: Ints | None = None  # equal for rows that belong together; None if none do
    counts_cases: bool = False  # whether a row of weight 3 is three separate cases
    units_are_cases: bool = False  # whether a unit has one label, as copies and subjects do but sites do not

    @classmethod
    def of(cls, splits: Sequence[FoldPredictions], truth: Ints, domain: DomainInfo) -> Self:
        weights = [split.weights for split in splits if split.weights is not None]
        parts = [split.units for split in splits if split.units is not None]
        units = np.concatenate(parts) if parts else None
        n_folds = len({split.fold for split in splits})
        return cls(
            weights=np.concatenate(weights) if weights else np.ones(len(truth)),
            split=np.repeat(np.arange(len(splits)), [len(split.truth) for split in splits]),
            n_repeats=len(splits) // n_folds,
            n_folds=n_folds,
            units=units,
            counts_cases=domain.weights == "counts",
            units_are_cases=units is not None and (domain.group is None or _have_one_class(units, truth)),
        )

    @cached_property
    def total(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def _clusters(self) -> Ints | None:
        """A code for each unit in each repeat."""
        return None if self.units is None else combined(self.units, self.split // self.n_folds)

    @property
    def n_units(self) -> int:
        """The independent units that one repeat tests."""
        if self._clusters is not None:
            return int(self._clusters.max() + 1) // self.n_repeats
        return round((self.total if self.counts_cases else len(self.weights)) / self.n_repeats)

    def mean(self, values: Floats | Bools) -> float:
        return float((self.weights * values).sum() / self.total)

    def by_split(self, values: Floats | Bools) -> Floats:
        """Repeats x folds: the weighted sum of `values`."""
        sums = sum_by(self.split, self.weights * values, self.n_repeats * self.n_folds)
        return sums.reshape(self.n_repeats, self.n_folds)

    def variance(self, influence: Floats) -> float:
        """The variance of one repeat's estimate if its units are independent: the sandwich estimator."""
        pulls = self.weights * influence
        if self._clusters is not None:
            squares = np.square(np.bincount(self._clusters, pulls))
        else:
            squares = pulls * (influence if self.counts_cases else pulls)
        return float(squares.sum() * self.n_repeats / self.total**2)

    def effective_sizes(self, truth: Ints) -> Floats:
        """For each class, how many unweighted cases would tell as much as its own do (Kish, 1965)."""
        weights, truth = self.weights, truth.astype(np.intp)
        if self._clusters is not None and self.units_are_cases:
            cases = combined(self._clusters, truth)
            weights, truth = sum_by(cases, weights), truth[np.unique(cases, return_index=True)[1]]
            squares = weights**2
        else:
            squares = weights if self.counts_cases else weights**2
        totals, sums = np.bincount(truth, weights), np.bincount(truth, squares)
        return np.asarray(totals**2 / np.where(sums > 0, sums, 1) / self.n_repeats)

    @cached_property
    def effective_size(self) -> float:
        """The same for all the cases."""
        return float(self.effective_sizes(np.zeros(len(self.weights), dtype=np.intp))[0])


def _have_one_class(units: Ints, truth: Ints) -> bool:
    return bool(combined(units, truth).max() + 1 == len(np.unique(units)))
