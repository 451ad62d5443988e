"""Naive Bayes: the cheap learner of heterogeneous sampling, and a base learner unlike any tree."""

import sys
from typing import Self

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.datasets.schema import Schema
from c45ens.ensembles.classifier import Classifier, State, softmax
from c45ens.ensembles.methods._bayes import estimate, posteriors
from c45ens.ensembles.state import require, stored_floats
from c45ens.ensembles.task import Task

NORMAL_ROWS = 3  # the rows of the table that a numeric attribute takes


class NaiveBayes(Classifier, kind="naive-bayes"):
    """Laplace-smoothed counts for nominal attributes, and a normal density for numeric ones.

    `table` is laid out as _bayes.pyx says. `used` are the attributes that it covers.
    """

    def __init__(self, n_levels: Ints, used: Ints, table: Floats, class_weights: Floats) -> None:
        self.n_levels, self.used, self.table, self.class_weights = n_levels, used, table, class_weights
        self._starts = _starts(n_levels, used)
        with np.errstate(divide="ignore"):  # a class with no training case is never predicted
            self._log_priors = np.log(class_weights)

    @classmethod
    def learn(cls, task: Task) -> Self:
        data, used = task.data, task.attributes
        n_levels = data.schema.n_levels
        table = estimate(
            data.X, task.rows, task.y, task.cases, n_levels, _starts(n_levels, used), data.n_classes
        )
        return cls(n_levels, used, table, task.class_weights)

    def predict_proba(self, X: Floats, rows: Ints | None = None) -> Floats:
        if X.shape[1] != len(self.n_levels):
            raise ValueError(f"Expected {len(self.n_levels)} attributes, not {X.shape[1]}.")
        every = np.arange(len(X))
        rows = every if rows is None else every[rows]  # checks them, which the compiled code does not
        return posteriors(X, rows, self.n_levels, self._starts, self.table, self._log_priors).T

    def evidence(self, X: Floats) -> Floats:
        """Rows x attributes x classes: each value's log likelihoods, less their mean."""
        n_classes = len(self.class_weights)
        logs = np.zeros((*X.shape, n_classes))
        every, even_priors = np.arange(len(X)), np.zeros(n_classes)
        for a in self.used.tolist():
            one, starts = slice(a, a + 1), self._starts[a : a + 2]
            alone = posteriors(X[:, one], every, self.n_levels[one], starts, self.table, even_priors)
            logs[:, a] = np.log(np.maximum(alone.T, sys.float_info.min))
        centred: Floats = logs - logs.mean(axis=2, keepdims=True)
        return centred

    def proba(self, evidence: Floats) -> Floats:
        """Probabilities from `evidence` that has been summed over the attributes."""
        return softmax(evidence + self._log_priors)

    def certainty(self, X: Floats, rows: Ints | None) -> Floats:
        """Each row's highest class probability."""
        highest: Floats = self.predict_proba(X, rows).max(axis=1)
        return highest

    def state(self) -> State:
        return {"used": self.used.astype(np.int64), "table": self.table, "classes": self.class_weights}

    @classmethod
    def restore(cls, state: State, schema: Schema) -> Self:
        used, n_classes, most = state["used"], len(schema.classes), sys.float_info.max
        require(used.dtype == np.int64 and used.ndim == 1, "'used'")
        require(((used >= 0) & (used < len(schema.attributes))).all(), "'used'")
        height = int(_starts(schema.n_levels, used)[-1])
        table = stored_floats(state, "table", height, n_classes, low=-most, high=most)
        class_weights = stored_floats(state, "classes", n_classes, low=0)
        require(class_weights.any(), "'classes'")
        return cls(schema.n_levels, used, table, class_weights)


def _starts(n_levels: Ints, used: Ints) -> Ints:
    """Each attribute's first row in the table, and then the table's height."""
    heights = np.zeros(len(n_levels) + 1, dtype=np.intp)
    heights[used + 1] = np.where(n_levels, n_levels, NORMAL_ROWS)[used]
    return heights.cumsum()
