"""The table that boosting and the forest both learn from, with the folds that they hold out."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from c45ens.common.arrays import Floats, Ints, sum_by
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.schema import Attribute, Schema
from c45ens.ensembles._draws import permutation
from c45ens.ensembles.robust.binning import Binning, fit_binning
from c45ens.ensembles.task import Task

FOLDS = 5  # the fewest, and the most that are held out
FOLD_ROWS = 10_000  # a large table has more folds, so that it holds less out
SEQUENCE_ROWS = 100_000  # each held-out fold costs a sequence; together, these pass over at most so many rows
MIN_COLUMNS = 4  # that one tree may test
COLUMNS_PER_ROOT = 10  # and the most, as a multiple of the square root of their number
FOLDS_KEY, BINS_KEY = 0, 1


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """It has a row for each training row of a task, or for each part of a count that the folds divide."""

    binning: Binning
    bins: Ints  # uint8, columns x rows
    classes: Ints  # the task's classes that have any case; `y` numbers these from 0
    y: Ints
    cases: Floats  # each row's weight
    task_rows: Ints  # each row's position in the task's data
    held_out: list[Ints]  # the rows of each fold that is held out

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def data(self) -> Dataset:
        """The bins, as trees take them."""
        columns = tuple(Attribute(str(column)) for column in range(len(self.bins)))
        return Dataset(Schema(columns, tuple(self.classes.tolist())), self.bins.T.astype(np.float64), self.y)

    @cached_property
    def held_out_rows(self) -> Ints:
        return np.concatenate(self.held_out)

    @cached_property
    def class_weights(self) -> Floats:
        return sum_by(self.y, self.cases)

    def random_columns(self, seed: int, share: float) -> Ints:
        """The columns that one tree may test: a `share` of them, but more of a few and less of very many."""
        n_columns = len(self.bins)
        n_tested = min(max(share * n_columns, MIN_COLUMNS), COLUMNS_PER_ROOT * math.sqrt(n_columns))
        return permutation(seed, n_columns)[: math.ceil(n_tested)]

    def cases_without(self, held_out: Ints) -> np.typing.NDArray[np.float32]:
        cases = self.cases.astype(np.float32)
        cases[held_out] = 0
        return cases


def training_set(task: Task) -> TrainingSet:
    """`task` must have no class factors."""
    n_rows = len(task.rows)
    folds = task.split(FOLDS_KEY, max(FOLDS, n_rows // FOLD_ROWS))
    # Neither a row's copies nor its weight are evidence. The rows of a group or a period do differ.
    evidence = task.total if task.data.splits_counts else n_rows if task.data.fold_column else task.n_units
    folds = replace(folds, weights=folds.weights * (evidence / task.total))
    known = task.class_weights > 0
    y = (known.cumsum() - 1).astype(np.int32)[task.data.y[folds.rows]]
    binning, bins = fit_binning(task.branch(BINS_KEY), folds, y)

    filled = np.flatnonzero(np.bincount(folds.fold))
    n_held_out = min(max(SEQUENCE_ROWS // n_rows, 1), FOLDS)
    held_out: list[Ints] = [np.flatnonzero(folds.fold == fold) for fold in filled[:n_held_out]]
    if len(filled) == 1:  # one unit, which is needed for training
        held_out = [np.empty(0, dtype=np.intp)]
    return TrainingSet(binning, bins, np.flatnonzero(known), y, folds.weights, folds.rows, held_out)
