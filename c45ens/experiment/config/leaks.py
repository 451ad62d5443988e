"""Columns whose presence makes a domain's scores suspect. They are named, and nothing is changed."""

import numpy as np

from c45ens.datasets.dataset import Dataset
from c45ens.datasets.encoding.identifiers import find_row_numbers
from c45ens.datasets.folds import Folds
from c45ens.datasets.weights import as_counts
from c45ens.ensembles.task import Task, as_cases
from c45ens.experiment.design import Leak
from c45ens.tree import TreeSettings

MIN_MINORITY = 10  # with fewer cases outside the commonest class, a column may part them by chance
GIVEAWAY_SHARE = 0.1  # of the baseline's errors that a column may leave, and still give the target away


def find_leaks(data: Dataset, folds: Folds) -> dict[str, Leak]:
    """By name: the only column, if it numbers the rows; else each column that alone gives the target away."""
    names, used = data.schema.names, data.schema.used
    if len(used) == 1 and find_row_numbers(data.X[np.ix_(data.is_training, used)]):
        return {names[used[0]]: "row number"}
    return {names[at]: "giveaway" for at in _giveaways(data, folds)}


def _giveaways(data: Dataset, folds: Folds) -> list[int]:
    """Cross-validate one tree on each column alone. Most have made too many errors after the first fold."""
    tested = folds.fold >= 0
    y, weights = data.y[folds.rows[tested]], folds.weights[tested]
    totals = np.bincount(y, weights)
    is_minority = y != totals.argmax()
    if (weights[is_minority] if data.splits_counts else is_minority).sum() < MIN_MINORITY:
        return []
    errors_left = dict.fromkeys(data.schema.used.tolist(), GIVEAWAY_SHARE * weights[is_minority].sum())
    for fold in np.unique(folds.fold[tested]).tolist():
        cases = as_cases(as_counts(folds.training_weights(fold), data.weighting), len(data))
        task, test = Task(data, cases, TreeSettings(), seed=0), folds.held_out(fold)
        for at in list(errors_left):
            predicted = task.tree(attributes=np.array([at])).predict(data.X, test.rows)
            errors_left[at] -= test.weights[predicted != data.y[test.rows]].sum()
            if errors_left[at] < 0:
                del errors_left[at]
    return list(errors_left)
