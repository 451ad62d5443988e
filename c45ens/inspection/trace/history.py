"""Fitting a single tree so as to tell how it came about, as `c45ens fit` does."""

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.datasets.dataset import Dataset
from c45ens.ensembles import Learner
from c45ens.ensembles.learner import task_for
from c45ens.inspection.confusion import Predictions
from c45ens.inspection.trace.narration import choices_text, decisions_text, pruning_table
from c45ens.inspection.trace.recording import choices, decisions
from c45ens.models.model import fit_both_models, fit_model


class TreeHistory:
    """Fits `model` to the training rows of `data`, and keeps its tree as it was before pruning.

    The learner's method must declare `is_one_tree`. `predictions` are the model's for `data`, and are shared
    so that a caller who wants them too classifies no row again.
    """

    def __init__(self, learner: Learner, data: Dataset, *, prune: bool, seed: int, jobs: int) -> None:
        weights = data.training_weights()
        if prune:
            self.model, self._unpruned = fit_both_models(learner, data, weights, seed=seed, jobs=jobs)
        else:
            self.model = self._unpruned = fit_model(learner, data, weights, prune=False, seed=seed, jobs=jobs)
        self.predictions = Predictions(self.model, data)
        self._data = data
        self._task = task_for(learner, data, weights, seed, jobs, None)  # its weights include class weights

    def trace(self, depth: int) -> str:
        """Why the tests of the top `depth` levels were chosen, and then what pruning decided."""
        (tree,) = self._unpruned.classifier.trees
        data, weights, settings = self._data, self._task.weights, self._task.settings
        growing = choices_text(choices(tree, data, weights, settings, depth), tree, data.schema, settings)
        if not self.model.pruned:
            return growing
        pruning = decisions_text(decisions(tree, data, weights, settings), data.schema, depth)
        return f"{growing}\n{pruning}"

    def pruning_tables(self) -> str:
        """C4.5's table of size and errors, for the training rows and any test rows. Empty if unpruned."""
        if not self.model.pruned:
            return ""
        # Training errors are weighted, to match the cases that the leaves and the estimate count.
        tables = [self._pruning_table("training", self._task.rows, self._task.weights)]
        if len(test_rows := np.flatnonzero(~self._data.is_training)):
            tables.append(self._pruning_table("test", test_rows, self._data.scoring_weights()))
        return "\n".join(tables)

    def _pruning_table(self, rows_name: str, rows: Ints, weights: Floats) -> str:
        truth, weights = self._data.y[rows], weights[rows]
        errors = []
        for predictions in Predictions(self._unpruned, self._data), self.predictions:
            is_wrong = predictions.of(rows) != truth
            errors.append(round(weights @ is_wrong))
        if (weights != 1).any():
            rows_name = f"weighted {rows_name}"
        (unpruned,), (pruned,) = self._unpruned.classifier.trees, self.model.classifier.trees
        return pruning_table(rows_name, round(weights.sum()), unpruned, pruned, errors)
