"""What every method returns, and its simplest form: one tree."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal, Self

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.common.errors import Message
from c45ens.datasets.schema import Schema
from c45ens.tree import Tree

TIE = 1e-12  # probabilities this close differ only by rounding
State = dict[str, Any]  # JSON's types and arrays, nested at will
Decide = Callable[[Floats], Ints]  # from probabilities, rows x classes, to a class for each row


@dataclass(frozen=True, eq=False)
class HeldOutPredictions:
    """All that an experiment keeps of a classifier on its test rows."""

    prediction: Ints
    proba: Floats  # rows x classes
    member_predictions: Ints  # members x rows
    stages: Ints  # the size of the classifier at each stage
    staged_predictions: Ints  # stages x rows
    stage_unit: Literal["members", "labels"] = "members"


class Classifier(ABC):
    """A fitted model. `X` is encoded as `Dataset.X`; `rows` picks some of its rows without a copy."""

    KINDS: ClassVar[dict[str, type["Classifier"]]] = {}
    kind: ClassVar[str]  # its name in model files, which must never change
    noun: ClassVar[str] = "classifier"  # what messages call it, as in "This model is a rule set"
    notices: Sequence[Message] = ()  # what whoever trained it should know; model files do not keep them

    def __init_subclass__(cls, kind: str) -> None:
        cls.kind = kind
        Classifier.KINDS[kind] = cls

    @cached_property
    def record(self) -> dict[str, Any]:
        """What happened in training, such as "stop_reason"."""
        return {}

    @property
    def members(self) -> Sequence["Classifier"]:
        """The classifiers whose answers this one combines."""
        return [self]

    @property
    def n_members(self) -> int:
        return len(self.members)

    @property
    def trees(self) -> Sequence[Tree]:
        """Its trees over the data's own attributes and classes: not graders, nor trees over predictions."""
        return [tree for member in self.members if member is not self for tree in member.trees]

    @property
    def tree_votes(self) -> Floats:
        """The weight of each of `trees`."""
        return np.ones(len(self.trees))

    @property
    def single_tree(self) -> Tree | None:
        """The tree, if the classifier is nothing but one. It is then printed, drawn and traced as a tree."""
        return None

    def node_proba(self) -> Floats:
        """Nodes x classes: the probabilities for a row that ends at each node of `single_tree`."""
        tree = self.single_tree
        assert tree is not None
        counts = tree.distributions
        # An empty leaf answers as its parent does.
        proba = normalized(np.where(counts.any(axis=1, keepdims=True), counts, counts[tree.parents]))
        return proba if tree.costs is None else cost_weighted(proba, np.diag(tree.costs))

    def importances(self, n_attributes: int) -> Floats:
        """How much each attribute matters, from 0 up and on any scale.

        By default it is the attribute's share of the information that a tree gains, summed over `trees`
        with their votes as weights.
        """
        total = np.zeros(n_attributes)
        for tree, vote in zip(self.trees, self.tree_votes, strict=True):
            total += vote * as_shares(tree.importances(n_attributes))
        return total

    def describe(self, schema: Schema) -> str | None:
        """What it has learnt, as lines for `c45ens show` to print below the summary.

        None leaves that to `c45ens.inspection`, which prints the tree, the rules or the importances.
        """
        return None

    @abstractmethod
    def predict_proba(self, X: Floats, rows: Ints | None = None) -> Floats: ...

    def predict(self, X: Floats, rows: Ints | None = None) -> Ints:
        return self.decide(self.predict_proba(X, rows))

    def decide(self, scores: Floats) -> Ints:
        """The class with the highest score in each row; the first on a tie, as in a tree."""
        labels: Ints = (scores - TIE * np.arange(scores.shape[1])).argmax(axis=1).astype(np.int32)
        return labels

    def staged_proba(self, X: Floats) -> Iterator[Floats]:
        yield self.predict_proba(X)

    def staged_predict(self, X: Floats) -> Iterator[Ints]:
        yield self.predict(X)

    def predict_held_out(
        self, X: Floats, rows: Ints | None = None, decide: Decide | None = None
    ) -> HeldOutPredictions:
        """All that an experiment keeps. By default, the one stage is the whole classifier.

        `decide`, if given, chooses each stage's classes from its probabilities, as costs require.
        """
        proba = self.predict_proba(X, rows)
        own = self.decide(proba)
        each = [own if member is self else member.predict(X, rows) for member in self.members]
        prediction = own if decide is None else decide(proba)
        return HeldOutPredictions(prediction, proba, np.stack(each), np.array([len(each)]), prediction[None])

    @abstractmethod
    def state(self) -> State:
        """What `restore` needs. It may hold arrays, trees and other classifiers."""

    @classmethod
    @abstractmethod
    def restore(cls, state: State, schema: Schema) -> Self:
        """The inverse of `state`, from a file that cannot be trusted: raise ValueError if it is unsound."""


class SingleTree(Classifier, kind="tree"):
    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    @property
    def trees(self) -> Sequence[Tree]:
        return [self.tree]

    @property
    def single_tree(self) -> Tree:
        return self.tree

    def predict(self, X: Floats, rows: Ints | None = None) -> Ints:
        return self.tree.predict(X, rows)

    def predict_proba(self, X: Floats, rows: Ints | None = None) -> Floats:
        proba = self.tree.predict_proba(X, rows)
        return proba if self.tree.costs is None else cost_weighted(proba, np.diag(self.tree.costs))

    def state(self) -> State:
        return {"tree": self.tree}

    @classmethod
    def restore(cls, state: State, schema: Schema) -> Self:
        return cls(Tree.from_arrays(state["tree"], schema))


def normalized(scores: Floats) -> Floats:
    """Scores from 0 up as probabilities; a row of zeros becomes uniform."""
    totals = scores.sum(axis=1, keepdims=True)
    if not totals.all():
        scores = scores + (totals == 0)
        totals = scores.sum(axis=1, keepdims=True)
    proba: Floats = scores / totals
    return proba


def as_shares(amounts: Floats) -> Floats:
    """Amounts from 0 up, scaled to sum to 1 unless all are 0."""
    return amounts / (amounts.sum() or 1)


def cost_weighted(proba: Floats, savings: Floats) -> Floats:
    """Each class's share of the expected savings, so that the likeliest is the cheapest to predict.

    `savings` is true class x predicted class. If it is diagonal, this weighs each class by its cost.
    """
    return normalized(np.einsum("it,tp->ip", proba, savings))  # BLAS would round by the size of the batch


def softmax(log_scores: Floats) -> Floats:
    return normalized(np.exp(log_scores - log_scores.max(axis=1, keepdims=True)))


def tie_order(class_weights: Floats) -> Ints:
    """The classes in the order in which they win tied votes: most frequent in training, then first."""
    return (-class_weights).argsort(kind="stable")
