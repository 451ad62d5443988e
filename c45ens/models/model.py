"""A fitted classifier with all that is needed to apply, explain and store it."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from c45ens.common.arrays import Floats, row_blocks
from c45ens.common.errors import Message
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.schema import Schema
from c45ens.ensembles import Classifier, DecisionPolicy, Learner, SingleTree, fit, fit_both, make_learner
from c45ens.ensembles.classifier import as_shares
from c45ens.ensembles.costs import cost_matrix
from c45ens.tree import Tree

BLOCK_SCORES = 2**20  # rows times classes to score at a time


@dataclass(frozen=True, eq=False)
class Model:
    """What a model file holds: a classifier, the schema that encodes its rows, and how it was trained."""

    schema: Schema
    classifier: Classifier
    learner: Learner
    pruned: bool
    seed: int
    n_rows: int  # that it was trained on
    # What `load_model` needs to rebuild the estimator that was saved; empty from the command line.
    estimator: dict[str, Any] = field(default_factory=dict)

    @property
    def record(self) -> dict[str, Any]:
        """What happened in training, such as why it stopped."""
        return self.classifier.record

    @property
    def is_weighted(self) -> bool:
        """Whether its cases are known not to be plain rows."""
        if self.learner.class_weight or self.schema.weight:
            return True
        # Sample weights are not stored. They show only in a tree of all the rows that has more cases.
        if not self.learner.declared.is_one_tree or self.tree is None:
            return False
        return bool(self.tree.nodes["weight"][0] > self.n_rows + 0.5)

    @property
    def notices(self) -> list[Message]:
        """What whoever trained it should know."""
        return list(self.classifier.notices)

    @cached_property
    def costs(self) -> Floats | None:
        """True class x predicted class."""
        return cost_matrix(self.learner.costs, self.schema.classes)

    @cached_property
    def decision_policy(self) -> DecisionPolicy:
        """What answers users. `classifier` knows nothing of costs, and leaves ties in its probabilities."""
        return DecisionPolicy(self.classifier, self.costs)

    @cached_property
    def tree(self) -> Tree | None:
        """The tree, if the model is nothing but one. Its leaves name the class that the model predicts."""
        tree = self.classifier.single_tree
        return tree if tree is None or self.costs is None else self._relabelled(tree)

    def _relabelled(self, tree: Tree) -> Tree:
        """`tree` with the class of least expected cost at each node."""
        nodes, counts = tree.nodes.copy(), tree.distributions
        labels, _ = self.decision_policy.answer(self.classifier.node_proba())
        nodes["label"] = nodes["prediction"] = labels
        nodes["error"] = counts.sum(axis=1) - counts[np.arange(len(nodes)), labels]
        return Tree(nodes, tree.class_weights, tree.subsets, tree.n_classes, tree.costs)

    @property
    def votes(self) -> Floats:
        """The weight of each tree."""
        return self.classifier.tree_votes

    def blocks(self, n_rows: int, at_least: int = 1) -> list[slice]:
        """Runs of rows to classify at a time, so that their scores take bounded memory.

        There are about `at_least` runs or more, so that as many threads can share them.
        """
        size = min(BLOCK_SCORES // len(self.schema.classes), math.ceil(n_rows / at_least))
        return row_blocks(n_rows, max(size, 1))

    def members(self, chosen: slice = slice(None)) -> list["Model"]:
        """Each of the `chosen` trees as a model of its own."""
        learner = make_learner("c45", tree=self.learner.tree, class_weight=self.learner.class_weight)
        alone = replace(self, learner=learner, pruned=self.pruned and self.classifier.depends_on_pruning)
        return [replace(alone, classifier=SingleTree(tree)) for tree in self.classifier.trees[chosen]]

    def importances(self) -> Floats:
        """The classifier's importances, as shares. For trees, they are shares of the information gained."""
        return as_shares(self.classifier.importances(len(self.schema.attributes)))

    def unused(self) -> dict[str, str]:
        """The columns that no tree was allowed to test, each with the reason."""
        return {attribute.name: attribute.unused for attribute in self.schema.attributes if attribute.unused}


def fit_model(
    learner: Learner, data: Dataset, weights: Floats, *, prune: bool, seed: int, jobs: int
) -> Model:
    """`fit`, with all that a model file needs beside the classifier."""
    classifier = fit(learner, data, weights, seed=seed, prune=prune, jobs=jobs)
    return Model(data.schema, classifier, learner, prune, seed, int(np.count_nonzero(weights != 0)))


def fit_both_models(
    learner: Learner, data: Dataset, weights: Floats, *, seed: int, jobs: int
) -> tuple[Model, Model]:
    """The pruned and the unpruned model, as from two fits, but growing each tree once where it can."""
    pruned, unpruned = fit_both(learner, data, weights, seed=seed, jobs=jobs)
    model = Model(data.schema, pruned, learner, True, seed, int(np.count_nonzero(weights != 0)))
    return model, replace(model, classifier=unpruned, pruned=False)
