"""The encoded table that every learner trains on."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.common.errors import Message
from c45ens.datasets._ranks import Ranks
from c45ens.datasets.schema import Schema
from c45ens.datasets.weights import Meaning, Weighting, as_counts, meaning

MAX_REPEATED_VALUES = 10_000_000  # the size of X up to which `case_by_case` repeats rows


class FoldColumn(NamedTuple):
    """The column that folds must follow."""

    role: Literal["group", "order"]
    name: str
    codes: Ints  # per row, from 0 without gaps: its group, or the rank of its value


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows with labels. Folds and samples are row weights over one `Dataset`, never copies of it."""

    schema: Schema
    X: Floats  # rows x attributes, in any memory order: finite numbers or level indices; NaN is unknown
    y: Ints  # int32 indices into schema.classes
    weights: Floats | None = None  # case weights that came with the data
    n_test: int = 0  # the last rows are a test set of the data's own
    notices: tuple[Message, ...] = ()  # what the reader wants the user to know
    weighting: Meaning = "counts"  # settled once, so that every fold reads the weights alike
    fold_column: FoldColumn | None = None
    file_rows: Ints | None = None  # each row's position in its file, if some there were left out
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

    def training_weights(self, train: Bools | None = None) -> Floats:
        """Numbers of cases, with 0 for the rows outside `train`: by default, those of the test set."""
        weights = np.ones(len(self)) if self.weights is None else self.weights
        if train is not None or self.n_test:
            weights = weights * (self.is_training if train is None else train)
        return as_counts(weights, self.weighting)

    def weighted_as(self, weighting: Weighting) -> "Dataset":
        """The same data, with the meaning of its weights settled by the training rows."""
        if self.weights is None:
            return self
        return replace(self, weighting=meaning(self.weights[self.is_training], weighting))

    def case_by_case(self) -> "Dataset":
        """With each row repeated as often as a column of counts says, so that folds and metrics count cases.

        Any other data, or data that would grow too large, is returned as it is.
        """
        weights = self.weights
        if weights is None or self.schema.weight is None or self.weighting != "counts":
            return self
        if (weights % 1).any() or weights.sum() * self.X.shape[1] > max(MAX_REPEATED_VALUES, self.X.size):
            return self
        rows = np.repeat(np.arange(len(self)), weights.astype(np.intp))
        column = self.fold_column
        if column:  # numbered again, as rows of weight 0 may leave gaps
            column = column._replace(codes=np.unique(column.codes[rows], return_inverse=True)[1])
        notice = Message(f"Each row stands for as many cases as {self.schema.weight!r} says.")
        return Dataset(
            self.schema,
            X=np.asfortranarray(self.X[rows]),
            y=self.y[rows],
            n_test=int(np.count_nonzero(~self.is_training[rows])),
            notices=(*self.notices, notice),
            fold_column=column,
            file_rows=self.row_numbers[rows] - 1,
        )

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
        """The same rows and ranks with other labels."""
        schema = self.schema if classes is None else replace(self.schema, classes=classes)
        other = replace(self, y=np.ascontiguousarray(y, dtype=np.int32), schema=schema)
        object.__setattr__(other, "_ranks", self._ranks)
        return other

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of all that a learner can see, and all that shapes the folds.

        It is part of the key of an experiment's cells, so a change to it makes all stored results outdated.
        """
        columns = [(a.name, a.kind, a.levels, a.unused is None) for a in self.schema.attributes]
        digest = hashlib.sha256(json.dumps([columns, self.schema.classes, self.n_test]).encode())
        arrays = [*self.X.T, self.y]
        if self.weights is not None:
            arrays.append(self.weights)
        for column in arrays:
            # NaN has many bit patterns; infinity has one, and is never a value.
            digest.update(np.where(np.isnan(column), np.inf, column).astype("<f8").tobytes())
        # Counts that average 1 or more add no mark, so that keys that were stored without one still hold.
        if self.weights is not None and (
            self.weighting == "relative" or self.weights.sum() < np.count_nonzero(self.weights)
        ):
            digest.update(self.weighting.encode())
        if self.fold_column:
            digest.update(self.fold_column.role.encode() + self.fold_column.codes.astype("<i8").tobytes())
        return digest.hexdigest()
