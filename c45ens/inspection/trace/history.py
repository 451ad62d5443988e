"""What `fit` tells of how a single tree came about."""

import numpy as np

from c45ens.common.errors import InputError, Option
from c45ens.datasets.dataset import Dataset
from c45ens.ensembles import DecisionPolicy, Learner
from c45ens.ensembles.learner import task_for
from c45ens.inspection.trace.narration import choices_text, decisions_text, pruning_table
from c45ens.inspection.trace.recording import choices, decisions
from c45ens.models.model import Model

DEFAULT_DEPTH = 2


def check_traceable(learner: Learner) -> None:
    if not learner.is_one_tree:
        raise InputError(
            f"it follows one tree that is grown from all the rows, which {learner.method} does not give.",
            "Use ",
            Option("method", "c45"),
            ", or ask `c45ens explain` why the saved model gives a row its class.",
            place=Option("trace"),
        )


class History:
    """A traceable model, with its tree as it was before pruning."""

    def __init__(self, model: Model, data: Dataset, jobs: int) -> None:
        self._model, self._data, learner = model, data, model.learner
        self._task = task_for(learner, data, data.training_weights(), model.seed, jobs, None)
        self._grown = model.classifier
        if model.pruned:
            (self._grown,) = learner.declared.fitter(self._task, learner.options, [False])

    def trace(self, depth: int) -> str:
        (tree,), schema, settings = self._grown.trees, self._data.schema, self._task.settings
        source = tree, self._data, self._task.weights, settings
        growing = choices_text(choices(*source, depth), tree, schema, settings)
        return (
            f"{growing}\n{decisions_text(decisions(*source), schema, depth)}"
            if self._model.pruned
            else growing
        )

    def tables(self) -> str:
        """Size and errors before and after pruning, if there was any."""
        model, data = self._model, self._data
        both = DecisionPolicy(self._grown, model.costs), model.decision_policy
        (unpruned,), (pruned,), tables = self._grown.trees, model.classifier.trees, []
        for what, rows in ("training", self._task.rows), ("test", np.flatnonzero(~data.is_training)):
            if len(rows) and model.pruned:
                blocks = [rows[block] for block in model.blocks(len(rows))]
                # Training errors are in the cases that the leaves and the estimate count.
                weights = self._task.weights if what == "training" else np.ones(len(data))
                errors = [
                    round(sum(weights[at] @ (one.predict(data.X, at) != data.y[at]) for at in blocks))
                    for one in both
                ]
                name = what if (weights[rows] == 1).all() else f"weighted {what}"
                tables.append(pruning_table(name, round(weights[rows].sum()), unpruned, pruned, errors))
        return "\n".join(tables)
