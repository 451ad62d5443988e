"""A forest of deep C4.5 trees with random tests. It finds the fine local structure that boosting misses.

It grows only as far as it earns weight in the blend, and is dropped if it earns next to none.
"""

import math

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.threads import checkpoint, thread_map
from c45ens.ensembles._draws import derive, draw_rounded
from c45ens.ensembles.robust._elementary import log
from c45ens.ensembles.robust.blend import Blend, fit_blend, vote_scores
from c45ens.ensembles.robust.training_set import TrainingSet
from c45ens.ensembles.task import Task
from c45ens.tree import Randomization, Tree, TreeSettings, grow

ANY_GOOD_TEST = Randomization(pool=100_000)  # so each is drawn from all those with at least the mean gain
TREES_PER_FOLD = 20  # it grows by so many at a time: fewer give too rough a vote to judge it by
CASES_PER_TREE = 10_000  # a tree of more cases counts as several, which bounds the time and the model's size
MAX_CASES, MAX_LEAVES = 100_000, 20_000  # of one tree
MIN_SHARE = 1 / 15  # of the blend


def grow_forest(task: Task, training: TrainingSet, proba: Floats) -> tuple[list[Tree], Blend, Floats]:
    """`task.size` trees times their share of the blend, that blend, and its held-out probabilities.

    `proba` has boosting's probabilities for all the training rows.
    """
    forest, n_folds = GrowingForest(task, training), len(training.held_out)
    most, step = task.size * forest.scale, math.ceil(TREES_PER_FOLD * forest.scale)
    # The first fold goes ahead alone, so that a forest of no use costs little.
    n_judging, n_each = 1, min(step, math.ceil(most / n_folds))
    while True:
        forest.grow(n_judging, n_each)
        blend, blended = _blend(training, proba, forest.held_out_shares(n_judging), n_judging)
        n_wanted = math.ceil(most * blend.shares[1])
        if blend.shares[1] < MIN_SHARE:
            return [], *_blend(training, proba, None, n_folds)
        if n_judging < n_folds:
            n_judging = n_folds
        elif n_each * n_folds < n_wanted:
            n_each = min(n_each + step, math.ceil(n_wanted / n_folds))
        else:
            return forest.first(n_wanted), blend, blended


def _blend(training: TrainingSet, proba: Floats, votes: Floats | None, n_folds: int) -> tuple[Blend, Floats]:
    """The blend that suits the rows of the first folds, and its probabilities for them."""
    rows = np.concatenate(training.held_out[:n_folds])
    scores = [log(proba[rows])] if votes is None else [log(proba[rows]), vote_scores(votes)]
    blend = fit_blend(scores, training.y[rows], training.cases[rows])
    return blend, blend(*scores)


def _tree_settings(users: TreeSettings, n_rows: float) -> TreeSettings:
    """Leaves are as small as `MAX_LEAVES` allows, unless the user has set their size."""
    is_set = users.min_cases != TreeSettings().min_cases
    min_cases = users.min_cases if is_set else math.ceil(n_rows / MAX_LEAVES)
    return TreeSettings(variant="classic", max_depth=users.max_depth, min_cases=min_cases)


class GrowingForest:
    """Each tree leaves out one of the held-out folds, and votes on it."""

    def __init__(self, task: Task, training: TrainingSet) -> None:
        self.task, self.training = task, training
        self.cases = [training.cases_without(held_out) for held_out in training.held_out]
        self.totals = [float(cases.sum(dtype=np.float64)) for cases in self.cases]
        n_rows = min(self.totals[0], len(training), MAX_CASES)  # in one tree
        self.scale = min(CASES_PER_TREE / n_rows, 1)  # of its size
        self.settings = _tree_settings(task.settings, n_rows)
        self.trees: list[list[Tree]] = [[] for _ in training.held_out]
        self.votes = [np.zeros((len(held_out), len(training.classes))) for held_out in training.held_out]

    def grow(self, n_folds: int, n_each: int) -> None:
        """Add trees until each of the first folds has so many."""
        missing = [
            (fold, number) for fold in range(n_folds) for number in range(len(self.trees[fold]), n_each)
        ]
        grown = thread_map(lambda place: self._tree_and_votes(*place), missing, self.task.jobs)
        for (fold, _), (tree, votes) in zip(missing, grown, strict=True):
            self.trees[fold].append(tree)
            self.votes[fold] += votes

    def held_out_shares(self, n_folds: int) -> Floats:
        """The classes' shares of the vote, for the rows of the first folds."""
        return np.concatenate(self.votes[:n_folds]) / len(self.trees[0])

    def first(self, n_trees: int) -> list[Tree]:
        """So many trees, from the folds in turn."""
        return [self.trees[t % len(self.trees)][t // len(self.trees)] for t in range(n_trees)]

    def _tree_and_votes(self, fold: int, number: int) -> tuple[Tree, Floats]:
        checkpoint()
        training, seed = self.training, derive(derive(self.task.seed, fold), number)
        counts = np.empty(len(training))
        draw_rounded(derive(seed, 0), self.cases[fold], min(MAX_CASES / self.totals[fold], 1), counts)
        tree = grow(
            training.data,
            counts,
            self.settings,
            attributes=training.random_columns(derive(seed, 2), share=1),
            randomization=ANY_GOOD_TEST,
            seed=derive(seed, 1),
            training_weights=training.cases,
        )
        return tree, tree.predict_proba(training.data.X, training.held_out[fold])
