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
    stage_unit: Literal["members", "labels"] = "members"  # what `stages` count


class Classifier(ABC):
    """What a method fits.

    A new kind of classifier is a subclass that names its `kind` and defines `predict_proba`, `state` and
    `restore`. That is enough to fit, store, show and explain it, and to run it in an experiment. It may also
    override `describe`, `importances` and `noun`; and `members` or `trees`, if it has any.

    Its methods take `X`, which is encoded as `Dataset.X` is: floats, with each level as its number and NaN
    for an unknown value. `rows`, if given, picks some rows of `X`, and so saves a copy. Classes are positions
    in `Schema.classes`. Explanations call `predict_proba` with some or all of a row's values unknown.

    Attributes
    ----------
    kind : str
        Its name in model files, which must never change. It is a keyword of the class statement.
    noun : str
        What messages call it, as in "This model is a rule set".
    record : dict
        What happened in training, in JSON's types, such as "stop_reason". Model files keep it.
    notices : sequence of Message
        What whoever trained it should know. Model files do not keep them.

    Examples
    --------
    >>> import numpy as np
    >>> from c45ens.datasets.loading import load_dataset
    >>> from c45ens.ensembles import Classifier, from_state, stored_floats, to_state
    >>> class Prior(Classifier, kind="prior"):
    ...     def __init__(self, shares):
    ...         self.shares = shares
    ...     def predict_proba(self, X, rows=None):
    ...         return np.tile(self.shares, (len(X if rows is None else rows), 1))
    ...     def state(self):
    ...         return {"shares": self.shares}
    ...     @classmethod
    ...     def restore(cls, state, schema):
    ...         return cls(stored_floats(state, "shares", len(schema.classes), low=0, high=1))
    >>> iris = load_dataset("iris")
    >>> stored = to_state(Prior(np.array([0.2, 0.5, 0.3])))
    >>> from_state(*stored, iris.schema).predict(iris.X[:2]).tolist()
    [1, 1]
    """

    KINDS: ClassVar[dict[str, type["Classifier"]]] = {}  # every subclass that has been imported
    kind: ClassVar[str]
    noun: ClassVar[str] = "classifier"
    notices: Sequence[Message] = ()

    def __init_subclass__(cls, kind: str) -> None:
        cls.kind = kind
        Classifier.KINDS[kind] = cls

    @cached_property
    def record(self) -> dict[str, Any]:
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

    def tree_notes(self, index: int) -> list[str]:
        """What a reader of one of `trees` must know, if it does not read as C4.5's own."""
        return []

    @property
    def tree_votes(self) -> Floats:
        """The weight of each of `trees`."""
        return np.ones(len(self.trees))

    @property
    def depends_on_pruning(self) -> bool:
        """Whether it matters if it was trained as pruned or unpruned. A summary says which only if so."""
        return bool(self.trees)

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
    def predict_proba(self, X: Floats, rows: Ints | None = None) -> Floats:
        """Rows x classes, in a new array whose rows sum to 1."""

    def predict(self, X: Floats, rows: Ints | None = None) -> Ints:
        """The class of each row, as int32."""
        return self.decide(self.predict_proba(X, rows))

    def decide(self, scores: Floats) -> Ints:
        """The class with the highest score in each row; the first on a tie, as in a tree."""
        # Each class is set back a little more than the one before, so that rounding settles no tie.
        labels: Ints = (scores - TIE * np.arange(scores.shape[1])).argmax(axis=1).astype(np.int32)
        return labels

    def staged_proba(self, X: Floats) -> Iterator[Floats]:
        """`predict_proba` at each stage of its growth, such as after each member. The last is its own."""
        yield self.predict_proba(X)

    def staged_predict(self, X: Floats) -> Iterator[Ints]:
        """`predict` at each stage of its growth."""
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
        """What `restore` needs. It may hold JSON's types, arrays, trees and other classifiers.

        The keys "kind" and "array" are reserved. A tree comes back as the input of `Tree.from_arrays`, and a
        classifier as that of `state.restore`.
        """

    @classmethod
    @abstractmethod
    def restore(cls, state: State, schema: Schema) -> Self:
        """The inverse of `state`, from a file that cannot be trusted: raise ValueError if it is unsound."""


class SingleTree(Classifier, kind="tree"):
    """One tree. If it was grown with a loss ratio, its probabilities are weighted by those costs."""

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
        scores = np.where(totals == 0, 1.0, scores)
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
    """Probabilities from their logarithms, each row of which may be off by a constant."""
    return normalized(np.exp(log_scores - log_scores.max(axis=1, keepdims=True)))


def tie_order(class_weights: Floats) -> Ints:
    """The classes in the order in which they win tied votes: most frequent in training, then first."""
    return (-class_weights).argsort(kind="stable")
