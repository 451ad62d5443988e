"""The trees that a rule set learns from, and what each class would gain on each row.

A search that sees only the labels fits their noise. So a row's gain is partly the opinion of the trees that
did not see it, and a small table gets made-up rows, near its own, that the trees label.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.common.threads import checkpoint, thread_map
from c45ens.ensembles.classifier import normalized
from c45ens.ensembles.committee import OutOfBagVotes
from c45ens.ensembles.task import Task, by_class
from c45ens.tree import Forest, Randomization, Tree

N_TREES = 24
POOL = 10  # every other tree draws its tests from this many
LABELS = 0.4  # their share of the gain; the trees' opinion has the rest
MADE_UP = 0.5  # the made-up rows' share of the gain
COPIES_UP_TO = (1_500, 10_000)  # each row gets a made-up one for each of these that the table is within
SWAP = 0.15  # the chance that a made-up row has another row's level


class Lesson(NamedTuple):
    trees: list[Tree]
    X: Floats  # the training rows, then any made-up ones
    gains: Floats  # rows x classes
    errors: float  # the weight of the cases that the trees get wrong without having seen them


def teach(task: Task) -> Lesson:
    X, growing = task.data.X[task.rows], replace(task, prunings=(False,))

    def grow(t: int) -> tuple[Tree, Ints]:
        bag, randomization = growing.sample(t), Randomization(pool=POOL) if t % 2 else None
        tree = growing.tree(bag, randomization=randomization, seed=task.branch(t).seed)
        return tree, task.out_of_bag(bag)

    trees, out_of_bag_votes = [], OutOfBagVotes(np.zeros((len(X), task.data.n_classes)))
    for tree, out_of_bag in thread_map(grow, range(N_TREES), task.jobs):
        trees.append(tree)
        out_of_bag_votes.add(out_of_bag, tree.predict_proba(X, out_of_bag))
    opinions = out_of_bag_votes.scores
    forest = Forest(trees, np.ones(N_TREES), by_distribution=True)
    if len(always_seen := np.flatnonzero(~out_of_bag_votes.has_votes)):  # as heavy rows are
        opinions[always_seen] = forest.scores(X, always_seen)
    errors = float(task.cases[opinions.argmax(axis=1) != task.y].sum())
    copies = sum(len(X) <= rows for rows in COPIES_UP_TO)
    gains = ((1 - MADE_UP if copies else 1) - LABELS) * normalized(opinions)
    gains[np.arange(len(X)), task.y] += LABELS
    gains *= task.cases[:, None]
    if not copies:
        return Lesson(trees, X, gains, errors)
    made = _made_up(task, X, copies, trees)
    # Squared, since the mean of many trees is less sure than it should be.
    votes = normalized(forest.scores(made) ** 2) * np.tile(MADE_UP / copies * task.cases, copies)[:, None]
    return Lesson(trees, np.vstack([X, made]), np.vstack([gains, votes]), errors)


def _made_up(task: Task, X: Floats, copies: int, trees: list[Tree]) -> Floats:
    """Each number moves to or from that of a random row of its class, by up to their difference."""
    rng, made, y = np.random.default_rng(task.seed), np.tile(X, (copies, 1)), np.tile(task.y, copies)
    order, sizes = by_class(task.y, np.arange(len(X))), np.bincount(task.y)
    starts, choices = (sizes.cumsum() - sizes)[y], sizes[y]
    tested = np.unique(np.concatenate([tree.nodes["attribute"] for tree in trees]))
    for attribute in tested[tested >= 0]:
        checkpoint()
        cells, (pick, step) = made[:, attribute], rng.random((2, len(made)))
        others = X[:, attribute].take(order.take(starts + (pick * choices).astype(np.intp)))
        if task.data.schema.n_levels[attribute]:
            np.copyto(cells, others, where=step < SWAP)
        else:
            with np.errstate(over="ignore", invalid="ignore"):
                moved = cells + (2 * step - 1) * (others - cells)
            np.copyto(cells, moved, where=np.isfinite(moved))
    return made
