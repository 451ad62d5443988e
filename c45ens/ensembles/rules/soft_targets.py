"""The trees that a rule set is distilled from, and what each class would gain on each row.

A search that sees only the labels fits their noise. So the targets are soft: a row's weight is shared between
its label and the out-of-bag votes of some bagged trees. A small table also gets synthetic rows near its own,
which the trees label. Distilling an ensemble by means of synthetic rows follows Domingos (1997), and Bucilua,
Caruana and Niculescu-Mizil (2006).
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.threads import checkpoint, thread_map
from c45ens.datasets.folds import Cases, by_class
from c45ens.ensembles.classifier import normalized
from c45ens.ensembles.committee import OutOfBagVotes
from c45ens.ensembles.task import Task
from c45ens.tree import Forest, Randomization, Tree

N_TREES = 24
POOL = 10  # every second tree draws each test from the best so many, for more varied paths
# The shares of a row's weight that go to its label and to its synthetic rows. Its votes have the rest.
LABEL_SHARE = 0.4
SYNTHETIC_SHARE = 0.5
# Each row gets one synthetic row for each of these sizes that the table does not exceed.
SYNTHETIC_UP_TO_ROWS = (1_500, 10_000)
LEVEL_SWAP_CHANCE = 0.15  # that a synthetic row takes a level from another row


class SoftTargets(NamedTuple):
    trees: list[Tree]
    X: Floats  # the training rows, and then any synthetic ones
    gains: Floats  # rows x classes: the reward, in cases, for giving that row that class
    out_of_bag_errors: float  # the weight of the cases that the out-of-bag votes get wrong


def soft_targets(task: Task) -> SoftTargets:
    """Grow the trees, and let them and the labels share out the weight of each training row."""
    X = task.data.X[task.rows]
    trees, out_of_bag_votes = _bagged_trees(task, X)
    forest = Forest(trees, np.ones(N_TREES), by_distribution=True)
    votes = out_of_bag_votes.scores
    in_every_bag = np.flatnonzero(~out_of_bag_votes.has_votes)  # as rows of great weight are
    if len(in_every_bag):
        votes[in_every_bag] = forest.scores(X, in_every_bag)
    errors = float(task.cases[votes.argmax(axis=1) != task.y].sum())

    n_copies = sum(1 for n_rows in SYNTHETIC_UP_TO_ROWS if len(X) <= n_rows)
    real_share = 1 - SYNTHETIC_SHARE if n_copies else 1
    gains = (real_share - LABEL_SHARE) * normalized(votes)
    gains[np.arange(len(X)), task.y] += LABEL_SHARE
    gains *= task.cases[:, None]
    if not n_copies:
        return SoftTargets(trees, X, gains, errors)

    synthetic = _synthetic_rows(task, X, n_copies, trees)
    weights = np.tile(SYNTHETIC_SHARE / n_copies * task.cases, n_copies)
    # Squaring sharpens the probabilities, since the mean of many trees is less sure than it should be.
    synthetic_gains = normalized(forest.scores(synthetic) ** 2) * weights[:, None]
    return SoftTargets(trees, np.vstack([X, synthetic]), np.vstack([gains, synthetic_gains]), errors)


def _bagged_trees(task: Task, X: Floats) -> tuple[list[Tree], OutOfBagVotes]:
    """Unpruned trees on bootstrap samples, and their summed probabilities for X, the training rows."""
    unpruned = replace(task, prunings=(False,), judges_out_of_bag=True)

    def grow(t: int) -> tuple[Tree, Cases]:
        bag = unpruned.sample(t)
        randomization = Randomization(pool=POOL) if t % 2 else None
        return unpruned.tree(bag, randomization=randomization, seed=task.branch(t).seed), task.out_of_bag(bag)

    trees, place_of_row = [], (task.weights != 0).cumsum() - 1
    votes = OutOfBagVotes(np.zeros((len(X), task.data.n_classes)))
    for tree, out_of_bag in thread_map(grow, range(N_TREES), task.jobs):
        trees.append(tree)
        places = place_of_row.take(out_of_bag.rows)
        votes.add(places, tree.predict_proba(X, places) * task.shares(out_of_bag)[:, None])
    return trees, votes


def _synthetic_rows(task: Task, X: Floats, n_copies: int, trees: list[Tree]) -> Floats:
    """Copies of X, in which each value that a tree tests is perturbed by that of a random row of its class.

    A number moves towards that partner's or away from it, by up to their difference. A level is sometimes
    replaced by the partner's.
    """
    rng = np.random.default_rng(task.seed)
    synthetic, y = np.tile(X, (n_copies, 1)), np.tile(task.y, n_copies)
    grouped, class_sizes = by_class(task.y, np.arange(len(X))), np.bincount(task.y)
    # For each synthetic row, where the rows of its class lie in `grouped`.
    first_partner = (class_sizes.cumsum() - class_sizes)[y]
    n_partners = class_sizes[y]
    tested = np.unique(np.concatenate([tree.nodes["attribute"] for tree in trees]))
    for attribute in tested[tested >= 0]:
        checkpoint()
        values = synthetic[:, attribute]  # a view
        partner_draws, change_draws = rng.random((2, len(synthetic)))
        partners = grouped.take(first_partner + (partner_draws * n_partners).astype(np.intp))
        partner_values = X[:, attribute].take(partners)
        if task.data.schema.n_levels[attribute]:
            np.copyto(values, partner_values, where=change_draws < LEVEL_SWAP_CHANCE)
        else:
            with np.errstate(over="ignore", invalid="ignore"):
                moved = values + (2 * change_draws - 1) * (partner_values - values)
            np.copyto(values, moved, where=np.isfinite(moved))
    return synthetic
