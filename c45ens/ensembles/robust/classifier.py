"""What `robust` fits: boosted trees and a forest, both over bins, and the blend of the two."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.common.threads import checkpoint
from c45ens.datasets.schema import Schema
from c45ens.ensembles.calibration import FACTORS
from c45ens.ensembles.classifier import Classifier, Decide, HeldOutPredictions, State, normalized
from c45ens.ensembles.robust._elementary import log
from c45ens.ensembles.robust.binning import Binning
from c45ens.ensembles.robust.blend import Blend, vote_scores
from c45ens.ensembles.robust.boosting import SCORE_UNIT
from c45ens.ensembles.robust.packed_trees import PackedTrees
from c45ens.ensembles.robust.readable_trees import ReadableTrees
from c45ens.ensembles.state import require, stored_floats
from c45ens.tree import Forest, Tree


@dataclass(eq=False, repr=False)
class BlendedEnsemble(Classifier, kind="blended-ensemble"):
    """Its members are the rounds of boosting. Stage t has the first t, and as large a share of the forest.

    Scores and the blend cover only the classes that had training cases.
    """

    class_weights: Floats  # of the training cases, for all the schema's classes
    factors: Floats  # the user's class weights, which multiply the probabilities
    binning: Binning
    boosted: PackedTrees  # round by round, with a tree for each sequence
    n_sequences: int
    forest: PackedTrees  # of no trees, if it was dropped
    blend: Blend
    gains: Floats  # each attribute's share of the information gained

    @cached_property
    def classes(self) -> Ints:
        """Those that had training cases."""
        return np.flatnonzero(self.class_weights)

    @cached_property
    def parts(self) -> list[list[Tree]]:
        """The boosted trees, and the forest if there is one, as `PackedTrees.unpacked` gives them."""
        n_classes = len(self.classes)
        both = self.boosted.unpacked(n_classes, SCORE_UNIT), self.forest.unpacked(n_classes)
        return [trees for trees in both if trees]

    @cached_property
    def _sums(self) -> list[Forest]:
        """For each part, what sums the scores of its trees."""
        return [Forest(trees, np.ones(len(trees)), by_distribution=True) for trees in self.parts]

    @cached_property
    def _log_prior(self) -> Floats:
        return log(self.class_weights[self.classes] / self.class_weights.sum())

    @property
    def n_members(self) -> int:
        return self.boosted.n_trees // self.n_sequences

    @property
    def trees(self) -> Sequence[Tree]:
        """The boosted trees and then the forest's, over the data's own attributes."""
        return ReadableTrees(self.parts, self.binning, self.classes, len(self.class_weights))

    def tree_notes(self, index: int) -> list[str]:
        note = (
            "This is a boosted tree. A leaf names the class that its step favours, and its errors are no "
            "count: the fewer they are, the longer the step."
        )
        return [note] if index < self.boosted.n_trees else []

    @property
    def depends_on_pruning(self) -> bool:
        return False

    def importances(self, n_attributes: int) -> Floats:
        return self.gains.copy()

    def proba(self, boosted: Floats, votes: Floats | None = None, *, n_voters: int | None = None) -> Floats:
        """From the sums of each part's scores. `n_voters` trees gave the `votes`; by default, all did."""
        scores = [self._log_prior + boosted / self.n_sequences]
        if votes is not None:
            scores.append(vote_scores(np.maximum(votes, 0) / (n_voters or self.forest.n_trees)))
        blended = self.blend(*scores)
        if (self.factors != 1).any():
            blended = normalized(blended * self.factors)
        if len(self.classes) == len(self.class_weights):
            return blended
        proba = np.zeros((len(blended), len(self.class_weights)))
        proba[:, self.classes] = blended
        return proba

    def predict_proba(self, X: Floats, rows: Ints | None = None) -> Floats:
        table = self.binning.table(X, rows)
        return self.proba(*(part.scores(table) for part in self._sums))

    def staged_proba(self, X: Floats) -> Iterator[Floats]:
        return (proba for _, proba in self._stages(X, None))

    def staged_predict(self, X: Floats) -> Iterator[Ints]:
        return map(self.decide, self.staged_proba(X))

    def predict_held_out(
        self, X: Floats, rows: Ints | None = None, decide: Decide | None = None
    ) -> HeldOutPredictions:
        """A member's own prediction is the class whose score its round raises most."""
        each, staged = [], []
        for added, proba in self._stages(X, rows):
            each.append(self.classes.astype(np.int32).take(added.argmax(axis=1)))
            staged.append((decide or self.decide)(proba))
        return HeldOutPredictions(
            staged[-1], proba, np.stack(each), np.arange(1, len(each) + 1), np.stack(staged)
        )

    def _stages(self, X: Floats, rows: Ints | None) -> Iterator[tuple[Floats, Floats]]:
        """For each round, what it adds to the boosted scores, and the probabilities after it."""
        table, n_trees = self.binning.table(X, rows), self.forest.n_trees
        boosted, votes = np.zeros((2, len(table), len(self.classes)))
        n_voters, ones = 0, np.ones(self.n_sequences)
        for number in range(1, self.n_members + 1):
            checkpoint()
            trees = self.parts[0][(number - 1) * self.n_sequences : number * self.n_sequences]
            added = Forest(trees, ones, by_distribution=True).by_walk(table)
            boosted += added
            while n_voters < math.ceil(number * n_trees / self.n_members):
                votes += self.parts[1][n_voters].predict_proba(table)
                n_voters += 1
            yield added, self.proba(boosted, votes if n_trees else None, n_voters=n_voters)

    def state(self) -> State:
        return {
            "classes": self.class_weights,
            "factors": self.factors,
            "binning": self.binning.state(),
            "boosted": self.boosted.state(),
            "sequences": self.n_sequences,
            "forest": self.forest.state(),
            "blend": self.blend.state(),
            "gains": self.gains,
        }

    @classmethod
    def restore(cls, state: State, schema: Schema) -> Self:
        class_weights = stored_floats(state, "classes", len(schema.classes), low=0)
        n_classes, n_sequences = int(np.count_nonzero(class_weights)), state["sequences"]
        binning = Binning.restore(state["binning"], schema)
        boosted = PackedTrees.restore(state["boosted"], len(binning), n_classes, lowest_score=-127)
        forest = PackedTrees.restore(state["forest"], len(binning), n_classes, lowest_score=1)
        is_count = type(n_sequences) is int and 1 <= n_sequences <= boosted.n_trees
        require(is_count and boosted.n_trees % n_sequences == 0, "the number of sequences")
        ensemble = cls(
            class_weights,
            stored_floats(state, "factors", n_classes, low=FACTORS[0], high=FACTORS[1]),
            binning,
            boosted,
            n_sequences,
            forest,
            Blend.restore(state["blend"], 2 if forest.n_trees else 1, n_classes),
            stored_floats(state, "gains", len(schema.attributes), low=0, high=1),
        )
        require(len(ensemble.parts) == len(ensemble.blend.slopes), "the forest")  # unpacking checks the trees
        return ensemble
