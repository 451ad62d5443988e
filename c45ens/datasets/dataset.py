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

MOST_REPEATED_VALUES = 10_000_000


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
        """With a row for each case, if a column counts them: folds and metrics must then count them too."""
        weights = self.weights
        if weights is None or self.schema.weight is None or self.weighting != "counts":
            return self
        if (weights % 1).any() or weights.sum() * self.X.shape[1] > max(MOST_REPEATED_VALUES, self.X.size):
            return self
        rows, column = np.repeat(np.arange(len(self)), weights.astype(np.intp)), self.fold_column
        if column:
            column = column._replace(codes=np.unique(column.codes[rows], return_inverse=True)[1])
        n_test, file_rows = int(np.count_nonzero(~self.is_training[rows])), self.row_numbers[rows] - 1
        notices = (
            *self.notices,
            Message(f"Each row stands for as many cases as {self.schema.weight!r} says."),
        )
        X, y = np.asfortranarray(self.X[rows]), self.y[rows]
        return Dataset(self.schema, X, y, None, n_test, notices, fold_column=column, file_rows=file_rows)

    @property
    def ranks(self) -> Ranks:
        """The attributes ranked, once for all the trees grown on these rows."""
        return self.rank()

    def rank(self, jobs: int = 1) -> Ranks:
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
        """SHA-256 of all that a learner can see, and all that shapes the folds."""
        columns = [(a.name, a.kind, a.levels, a.unused is None) for a in self.schema.attributes]
        digest = hashlib.sha256(json.dumps([columns, self.schema.classes, self.n_test]).encode())
        for column in (*self.X.T, self.y, *(() if self.weights is None else (self.weights,))):
            # NaN has many bit patterns; infinity has one, and is never a value.
            digest.update(np.where(np.isnan(column), np.inf, column).astype("<f8").tobytes())
        # Other counts need no mark: every release has read them alike.
        if self.weights is not None and (
            self.weighting == "relative" or self.weights.sum() < np.count_nonzero(self.weights)
        ):
            digest.update(self.weighting.encode())
        if self.fold_column:
            digest.update(self.fold_column.role.encode() + self.fold_column.codes.astype("<i8").tobytes())
        return digest.hexdigest()
