"""Gradient boosting (Friedman, 2001) of C4.5 trees, stopped by the log loss of held-out cases.

C4.5 classifies, and cannot fit a gradient. So each round's tree learns to tell a random half of the classes
from the rest, from cases that are drawn by how wrong their probabilities still are. That finds the regions.
Each leaf then takes a Newton step for every class, over all the cases, drawn or not.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.common.progress import advance
from c45ens.common.threads import checkpoint, thread_map
from c45ens.ensembles._draws import derive, draw_rounded, permutation
from c45ens.ensembles.robust._elementary import exp, log
from c45ens.ensembles.robust.training_set import TrainingSet
from c45ens.ensembles.task import Task
from c45ens.tree import Tree, TreeSettings, grow
from c45ens.tree.simd.builds import load_build, usable_builds

LEARNING_RATE = 0.15
RIDGE = 2.0  # added to each leaf's Hessian
DEPTH, MIN_CASES = 7, 20
SHARE_OF_COLUMNS = 0.6  # that one tree may test
DRAWS = 2  # for each case's worth of residuals
MAX_CASES = 30_000  # that one tree is grown from
ROUNDS_PER_CHECK, PATIENCE = 10, 30  # it stops after so many rounds without a lower loss
# A leaf's score is a whole number of these, in a byte. Later rounds make up for the rounding.
SCORE_UNIT = 1 / 256

_FACTORS = exp(np.arange(256, dtype=np.uint8).view(np.int8) * SCORE_UNIT).astype(np.float32)
_Booster = load_build("c45ens.ensembles.robust._booster", usable_builds()[0]).Booster


class BoostedTree(NamedTuple):
    tree: Tree  # of the round's two halves of the classes
    scores: Ints  # nodes x classes, in `SCORE_UNIT`


class Boosted(NamedTuple):
    trees: list[BoostedTree]  # round by round, with one for each sequence
    # Rows x classes: from the sequence that held the row out or, if none did, from the first.
    proba: Floats


def boost(task: Task, training: TrainingSet) -> Boosted:
    """Grow a sequence for each held-out fold, and cut all back to the round where their loss was least."""
    sequences = [
        TreeSequence(training, held_out, task.settings, derive(task.seed, key))
        for key, held_out in enumerate(training.held_out)
    ]
    trees: list[BoostedTree] = []
    least_loss, best_round = math.inf, 0
    for start in range(0, task.size, ROUNDS_PER_CHECK):
        rounds = range(start, min(start + ROUNDS_PER_CHECK, task.size))
        grown = thread_map(
            partial(TreeSequence.grow, rounds=rounds), sequences, min(task.jobs, len(sequences))
        )
        trees += [tree for of_round in zip(*grown, strict=True) for tree in of_round]
        advance("members", len(rounds))
        loss = math.fsum(sequence.held_out_loss() for sequence in sequences)
        if loss < least_loss:
            least_loss, best_round = loss, rounds.stop
            proba = sequences[0].proba.copy()
            for sequence in sequences[1:]:
                proba[sequence.held_out] = sequence.proba[sequence.held_out]
        elif rounds.stop >= best_round + PATIENCE:
            break
    return Boosted(trees[: best_round * len(sequences)], proba)


class TreeSequence:
    """Boosting on all the cases but those of one fold."""

    def __init__(self, training: TrainingSet, held_out: Ints, settings: TreeSettings, seed: int) -> None:
        self.training, self.held_out, self.seed = training, held_out, seed
        self.settings = TreeSettings(
            variant="classic",
            criterion="gain",
            max_depth=min(settings.max_depth or DEPTH, DEPTH),
            min_cases=max(settings.min_cases, MIN_CASES),
        )
        prior = training.class_weights / training.class_weights.sum()
        self.booster = _Booster(training.bins, training.y, training.cases_without(held_out), prior)
        self.proba: Floats = self.booster.probabilities
        # Each round writes over these two, and over the labels of `halves`.
        self.weights, self.counts = np.empty(len(training), np.float32), np.empty(len(training))
        self.halves = training.data.relabel(np.zeros(len(training), np.int32), ("0", "1"))

    def held_out_loss(self) -> float:
        own = self.proba[self.held_out, self.training.y[self.held_out]]
        return -float((self.training.cases[self.held_out] * log(own)).sum())

    def grow(self, rounds: range) -> list[BoostedTree]:
        return [self._next_tree(derive(self.seed, number)) for number in rounds]

    def _next_tree(self, seed: int) -> BoostedTree:
        checkpoint()
        n_classes = len(self.training.classes)
        side_of_class = (permutation(derive(seed, 1), n_classes) % 2).astype(np.int32)
        total, squares = self.booster.residuals(side_of_class, self.halves.y, self.weights)
        # total² / squares is the effective number of cases: fewer, the more uneven the residuals are.
        n_cases = min(DRAWS * total**2 / squares, MAX_CASES) if squares else 0
        draw_rounded(derive(seed, 2), self.weights, n_cases / (total or 1), self.counts)
        columns = self.training.random_columns(derive(seed, 0), SHARE_OF_COLUMNS)
        tree = grow(
            self.halves, self.counts, self.settings, attributes=columns, training_weights=self.training.cases
        )
        # Friedman's factor: every class steps at once, though only their differences count.
        rate = LEARNING_RATE * (n_classes - 1) / n_classes
        scores = self.booster.newton_steps(tree, rate / SCORE_UNIT, RIDGE)
        self.booster.add(_FACTORS.take(scores.view(np.uint8)))
        return BoostedTree(tree, scores)
