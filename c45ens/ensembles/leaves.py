"""Estimates from the class counts in a tree's leaves."""

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.ensembles._tallies import mix_leaves
from c45ens.tree import Tree


def at_leaves(tree: Tree, table: Floats, X: Floats, rows: Ints | None) -> Floats:
    """Each row's entry in a nodes x classes table; with unknown values, the mean by branch weight."""
    positions, leaves, fractions = tree.reach(X, rows)
    n_rows = len(X if rows is None else rows)
    return mix_leaves(np.asarray(positions, np.intp), np.asarray(leaves, np.intp), fractions, table, n_rows)


def laplace_proba(tree: Tree, X: Floats, rows: Ints | None) -> Floats:
    """Class probabilities with one case of each class added to every leaf."""
    counts = tree.distributions + 1.0
    return at_leaves(tree, counts / counts.sum(axis=1, keepdims=True), X, rows)


def certainty(tree: Tree, X: Floats, rows: Ints | None) -> Floats:
    """Each row's highest smoothed class probability."""
    highest: Floats = laplace_proba(tree, X, rows).max(axis=1)
    return highest


def log_sufficiency(tree: Tree, X: Floats, rows: Ints | None, smoothing: float = 1.0) -> Floats:
    """ln P(leaf | class) / P(leaf | another class); 0 for a class that the tree never saw."""
    own = tree.distributions
    others = own.sum(axis=1, keepdims=True) - own
    table = (
        (own + smoothing) / (others + smoothing) * ((others[0] + 2 * smoothing) / (own[0] + 2 * smoothing))
    )
    table[:, own[0] == 0] = 1
    return np.log(at_leaves(tree, table, X, rows))
