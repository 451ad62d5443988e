"""Trees that decide together, and the votes of members on the rows that they did not train on."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self, get_args

import numpy as np

from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.common.threads import checkpoint
from c45ens.datasets.schema import Schema
from c45ens.ensembles._leaves import likelihood_ratios
from c45ens.ensembles._tallies import staged_winners, winning_classes
from c45ens.ensembles.classifier import (
    Classifier,
    Decide,
    HeldOutPredictions,
    SingleTree,
    State,
    normalized,
    softmax,
    tie_order,
)
from c45ens.ensembles.state import require, stored_floats
from c45ens.tree import Forest, Tree, predict_each, vote

# What a member adds to the scores: a vote, its class distribution, or its leaf's log likelihood ratios.
Scoring = Literal["vote", "distribution", "likelihood"]
MIN_WEIGHT = 1e-100  # of the other classes, so that the prior odds of the only class are finite


def log_likelihood_ratios(tree: Tree, X: Floats, rows: Ints | None, smoothing: float = 1.0) -> Floats:
    """ln P(leaf | class) / P(leaf | another class); 0 for a class that the tree never saw."""
    return np.log(likelihood_ratios(tree, tree.reach(X, rows), len(X if rows is None else rows), smoothing))


class Committee(Classifier, kind="committee"):
    """A weighted sum of what each tree says. `scoring` is what a tree adds to the score of each class.

    - "vote": 1 for the class that it predicts.
    - "distribution": its probabilities.
    - "likelihood": the log likelihood ratios of the leaf that the row reaches. The sum starts from the log
      prior odds. This is the likelihood combination of Ali and Pazzani (1996), with leaves for their rules.

    Stage t is the committee of the first t trees.
    """

    def __init__(
        self, trees: Sequence[Tree], votes: Floats, class_weights: Floats, scoring: Scoring = "vote"
    ) -> None:
        self._trees = tuple(trees)
        self.votes = votes if votes.any() else np.ones(len(votes))  # each member's weight
        self.class_weights = class_weights  # of the training cases
        self.scoring = scoring
        self._tie_order = tie_order(class_weights)
        self._forest = Forest(self._trees, self.votes, by_distribution=scoring == "distribution")

    @property
    def trees(self) -> Sequence[Tree]:
        return self._trees

    @property
    def members(self) -> Sequence[Classifier]:
        return [SingleTree(tree) for tree in self._trees]

    @property
    def n_members(self) -> int:
        return len(self._trees)

    @property
    def tree_votes(self) -> Floats:
        return self.votes.copy()

    @property
    def single_tree(self) -> Tree | None:
        return self._trees[0] if len(self._trees) == 1 else None

    def node_proba(self) -> Floats:
        if self.scoring != "vote":
            return super().node_proba()
        (tree,) = self._trees
        one_hot: Floats = np.eye(tree.n_classes)[tree.nodes["prediction"]]
        return one_hot

    def starting_scores(self, n_rows: int) -> Floats:
        """Rows x classes: the scores before any member has added to them."""
        scores = np.zeros((n_rows, len(self.class_weights)))
        if self.scoring == "likelihood":
            others = np.maximum(self.class_weights.sum() - self.class_weights, MIN_WEIGHT)
            with np.errstate(divide="ignore"):  # a class with no training case is never predicted
                scores += np.log(self.class_weights) - np.log(others)
        return scores

    def member_scores(self, t: int, X: Floats, rows: Ints | None) -> Floats:
        """Rows x classes: what member t adds to the scores, with its weight."""
        if self.scoring == "vote":
            return vote(self._trees[t : t + 1], self.votes[t : t + 1], X, rows)
        score = Tree.predict_proba if self.scoring == "distribution" else log_likelihood_ratios
        scores = score(self._trees[t], X, rows)
        scores *= self.votes[t]
        return scores

    def proba(self, scores: Floats) -> Floats:
        """Probabilities from summed scores."""
        return softmax(scores) if self.scoring == "likelihood" else normalized(scores)

    def decide(self, scores: Floats) -> Ints:
        """The class with the highest score; on a tie, the one with most training cases."""
        return winning_classes(scores, self._tie_order)

    def _staged_scores(self, X: Floats, rows: Ints | None) -> Iterator[Floats]:
        """The scores after each member. It yields the same array each time, and then changes it."""
        scores = self.starting_scores(len(X if rows is None else rows))
        for t, weight in enumerate(self.votes):
            checkpoint()
            if weight:
                scores += self.member_scores(t, X, rows)
            yield scores

    def _scores(self, X: Floats, rows: Ints | None, winner_only: bool = False) -> Floats:
        """With `winner_only`, only the highest class of each row is sure to be right."""
        if self.scoring != "likelihood":
            return self._forest.scores(X, rows, winner_only=winner_only)
        *_, scores = self._staged_scores(X, rows)
        return scores

    def predict(self, X: Floats, rows: Ints | None = None) -> Ints:
        return self.decide(self._scores(X, rows, winner_only=True))

    def predict_proba(self, X: Floats, rows: Ints | None = None) -> Floats:
        return self.proba(self._scores(X, rows))

    def staged_proba(self, X: Floats) -> Iterator[Floats]:
        return map(self.proba, self._staged_scores(X, None))

    def staged_predict(self, X: Floats) -> Iterator[Ints]:
        return map(self.decide, self._staged_scores(X, None))

    def predict_held_out(
        self, X: Floats, rows: Ints | None = None, decide: Decide | None = None
    ) -> HeldOutPredictions:
        each = predict_each(self._trees, X, rows)
        if self.scoring == "vote" and decide is None:
            staged, scores = staged_winners(each, self.votes, self._tie_order)
        else:
            staged = np.empty_like(each)
            for t, scores in enumerate(self._staged_scores(X, rows)):
                staged[t] = self.decide(scores) if decide is None else decide(self.proba(scores))
        return HeldOutPredictions(staged[-1], self.proba(scores), each, np.arange(1, len(each) + 1), staged)

    def state(self) -> State:
        return {
            "trees": self._trees,
            "votes": self.votes,
            "classes": self.class_weights,
            "rule": self.scoring,  # the key that model files have for it
        }

    @classmethod
    def restore(cls, state: State, schema: Schema) -> Self:
        trees = [Tree.from_arrays(arrays, schema) for arrays in state["trees"]]
        class_weights = stored_floats(state, "classes", len(schema.classes), low=0)
        require(bool(trees) and class_weights.any() and state["rule"] in get_args(Scoring), "the committee")
        return cls(trees, stored_floats(state, "votes", len(trees), low=0), class_weights, state["rule"])


class OutOfBagVotes:
    """For each row, the summed scores of the members that did not train on it.

    `scores` is rows x classes, and holds what the sums start from, usually zeros. It is updated in place,
    so the caller chooses its memory layout, and whether its rows are a task's or a whole table's. Members
    are summed in the order in which they are added.
    """

    def __init__(self, scores: Floats) -> None:
        self.scores = scores
        self.has_votes: Bools = np.zeros(len(scores), dtype=bool)  # false for a row that was in every bag

    def add(self, rows: Ints, scores: Floats) -> None:
        """Add one member's scores, rows x classes, for the distinct `rows` that are out of its bag."""
        self.scores[rows] += scores
        self.has_votes[rows] = True

    def add_vote(self, rows: Ints, classes: Ints, weight: Floats) -> None:
        """The same for a member that gives all of each row's `weight` to one class."""
        self.scores[rows, classes] += weight
        self.has_votes[rows] = True
