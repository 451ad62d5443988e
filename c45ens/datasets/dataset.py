"""The encoded table that every learner trains on."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.common.errors import InputError, Message, Option
from c45ens.datasets._ranks import Ranks
from c45ens.datasets.equal_rows import combined, equal_sets, find_copies, is_frequency_table
from c45ens.datasets.schema import Schema
from c45ens.datasets.weights import MAX_TOTAL, Meaning, Weighting, are_whole, as_counts

UnitRule = Literal["auto", "rows"]  # "rows" looks for no copies and no repeating id

HEAVY_ROW = 0.04  # of the weight; if such a row counts cases, keeping it whole would spoil the scores


class FoldColumn(NamedTuple):
    """The column that folds must follow."""

    role: Literal["group", "order"]
    name: str
    codes: Ints  # per row, from 0 without gaps: its group, or the rank of its value


class IndependentUnits(NamedTuple):
    """What is independent in a data set. No unit may be on both sides of a split.

    A unit is a group, if there are any; else a case, if the weights count cases; else a row with its copies.
    """

    codes: Ints | None = None  # per row, equal for those that belong together; None if no two do
    counts_cases: bool = False  # whether a row of weight 3 stands for three separate cases


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows with labels. Folds and samples are row weights over one `Dataset`, never copies of it."""

    schema: Schema
    X: Floats  # rows x attributes, in any memory order: finite numbers or level indices; NaN is unknown
    y: Ints  # int32 indices into schema.classes
    weights: Floats | None = None  # case weights that came with the data
    n_test: int = 0  # the last rows are a test set of the data's own
    notices: tuple[Message, ...] = ()  # what the reader wants the user to know
    weighting: Meaning = "counts"  # in training; settled once, so that every fold reads the weights alike
    weighting_is_given: bool = False  # by the user
    fold_column: FoldColumn | None = None
    unit_rule: UnitRule = "auto"
    file_rows: Ints | None = None  # each row's position in its file, if some there were left out
    # The data set that this one was made from, and its rows there. That one settles the units.
    parent: tuple["Dataset", Ints | slice] | None = field(default=None, repr=False)
    # A cache of at most one item. It is a list so that a frozen instance can fill it, and `relabel` share it.
    _ranks: list[Ranks] = field(default_factory=list, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.y)

    @property
    def n_classes(self) -> int:
        return len(self.schema.classes)

    @property
    def is_training(self) -> Bools:
        """The rows outside the data's own test set."""
        return np.arange(len(self)) < len(self) - self.n_test

    @property
    def row_numbers(self) -> Ints:
        """Each row's number among the data rows of its file, from 1. A test file has its own numbers."""
        return 1 + (np.arange(len(self)) if self.file_rows is None else self.file_rows)

    @property
    def group(self) -> FoldColumn | None:
        return self.fold_column if self.fold_column and self.fold_column.role == "group" else None

    @property
    def order(self) -> FoldColumn | None:
        return self.fold_column if self.fold_column and self.fold_column.role == "order" else None

    @property
    def row_weights(self) -> Floats:
        """`weights`, or ones if there are none."""
        return np.ones(len(self)) if self.weights is None else self.weights

    def training_weights(self) -> Floats:
        """Numbers of cases, with 0 for the rows of the test set."""
        return as_counts(
            self.row_weights * self.is_training if self.n_test else self.row_weights, self.weighting
        )

    def scoring_weights(self) -> Floats:
        """What each row weighs in a metric: its count of cases, or else its weight over the mean weight."""
        if self.weights is None or self.units.counts_cases:
            return self.row_weights
        shares = self.weights / self.weights.max()  # so that their sum cannot overflow
        return np.asarray(shares / shares[shares > 0].mean())

    def weighted_as(self, weighting: Weighting) -> "Dataset":
        """The same data, with the meaning of its weights settled by the user or else by the training rows.

        Under "auto", whole numbers are counts if the smallest positive one is 1, or in a frequency table.
        """
        if self.weights is None or (self.weights == 1).all():
            return self if self.weights is None else replace(self, weights=None)
        if weighting != "auto":
            return replace(self, weighting=weighting, weighting_is_given=True)
        weights = self.weights[self.is_training]
        are_counts = are_whole(weights) and ((weights == 1).any() or self._is_frequency_table)
        return replace(self, weighting="counts" if are_counts else "relative")

    def check_weighting(self) -> None:
        """Refuse a column of weights that may or may not count cases, where that matters to the scores."""
        if self.weights is None or self.weighting_is_given or self.schema.weight is None:
            return
        weights = self.weights[self._weighty_rows]
        heaviest = weights.max() / weights.sum()
        if heaviest > HEAVY_ROW and np.ptp(weights) and are_whole(weights) and not self.units.counts_cases:
            raise InputError(
                f"The weights in {self.schema.weight!r} are whole numbers, and one row holds {heaviest:.0%} "
                "of them, but this is no complete frequency table.",
                "If a weight counts separate cases, use ",
                Option("weighting", "counts"),
                ". If it says how much one case matters, use ",
                Option("weighting", "relative"),
                ".",
            )

    @cached_property
    def units(self) -> IndependentUnits:
        """They are found when first asked for, so a fit that holds nothing out does not pay for them."""
        if self.parent:
            parent, rows = self.parent
            codes, counts_cases = parent.units
            return IndependentUnits(None if codes is None else codes[rows], counts_cases)
        counts_cases = (
            self.weights is not None
            and self.weighting == "counts"
            and are_whole(self.weights[self.is_training])
            and self.weights.max() <= MAX_TOTAL / len(self)
            and (self.weighting_is_given or self._is_frequency_table)
        )
        if self.group:
            return IndependentUnits(self.group.codes, counts_cases)
        if counts_cases or self.unit_rule == "rows":
            return IndependentUnits(None, counts_cases)
        rows = self._weighty_rows
        if (copies := find_copies(self.X, self.y, self.schema, rows)) is None:
            return IndependentUnits()
        codes = len(self) + np.arange(len(self))  # the other rows stand alone
        codes[rows] = copies
        return IndependentUnits(codes)

    @property
    def splits_counts(self) -> bool:
        """Whether a row's cases may go to different folds."""
        return self.weights is not None and not self.fold_column and self.units.counts_cases

    @property
    def _weighty_rows(self) -> Ints:
        """The training rows of positive weight."""
        return np.flatnonzero(self.is_training & (self.row_weights > 0))

    @property
    def _is_frequency_table(self) -> bool:
        rows = self._weighty_rows
        if not len(rows):
            return False
        sets = equal_sets(self.X, self.schema, rows)
        if self.fold_column:  # each group or date may have a table of its own
            sets = combined(sets, self.fold_column.codes[rows])
        return is_frequency_table(sets, self.y[rows], self.row_weights[rows])

    @property
    def ranks(self) -> Ranks:
        """The attributes ranked, once for all the trees grown on these rows."""
        return self.rank()

    def rank(self, jobs: int = 1) -> Ranks:
        """`ranks`, computed on `jobs` threads if this is the first call."""
        if not self._ranks:
            usable = [attribute.unused is None for attribute in self.schema.attributes]
            self._ranks.append(Ranks(self.X, self.schema.n_levels, usable, jobs))
        return self._ranks[0]

    def relabel(self, y: Ints, classes: tuple[str, ...] | None = None) -> "Dataset":
        """The same rows, ranks and units with other labels."""
        schema = self.schema if classes is None else replace(self.schema, classes=classes)
        y = np.ascontiguousarray(y, dtype=np.int32)
        other = replace(self, y=y, schema=schema, parent=(self, slice(None)))
        object.__setattr__(other, "_ranks", self._ranks)
        return other

    def take(self, rows: Ints) -> "Dataset":
        """A copy of these rows, each in the unit that it has here. Any of the test set must come last."""
        column = self.fold_column
        return replace(
            self,
            X=self.X[rows],
            y=self.y[rows],
            weights=None if self.weights is None else self.weights[rows],
            n_test=int(np.count_nonzero(~self.is_training[rows])),
            fold_column=column
            and column._replace(codes=np.unique(column.codes[rows], return_inverse=True)[1]),
            file_rows=self.row_numbers[rows] - 1,
            parent=(self, rows),
        )

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of all that a learner can see, and all that shapes the folds.

        It is part of the key of an experiment's cells, so a change to it makes all stored results outdated.
        """
        columns = [(a.name, a.kind, a.levels, a.unused is None) for a in self.schema.attributes]
        digest = hashlib.sha256(json.dumps([columns, self.schema.classes, self.n_test]).encode())
        arrays = [*self.X.T, self.y]
        # These add nothing for plain rows, so that the keys of their stored cells hold.
        if self.weights is not None:
            arrays.append(self.weights)
            digest.update(json.dumps([self.weighting, self.units.counts_cases]).encode())
        if self.fold_column:
            arrays.append(self.fold_column.codes)
            digest.update(self.fold_column.role.encode())
        if self.units.codes is not None:
            arrays.append(self.units.codes)
        for column in arrays:
            # NaN has many bit patterns; infinity has one, and is never a value.
            digest.update(np.where(np.isnan(column), np.inf, column).astype("<f8").tobytes())
        return digest.hexdigest()
