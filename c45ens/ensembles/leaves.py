"""Smoothed estimates from the class weights in a tree's leaves."""

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.ensembles._leaves import chances_of, highest_chances, sufficiencies
from c45ens.ensembles.task import Task
from c45ens.tree import Tree


def log_likelihood(tree: Tree, task: Task) -> float:
    """Of the training labels, with one case of each class added to every leaf."""
    chances = chances_of(tree, tree.reach(task.data.X, task.rows), task.y)
    return float((np.log(chances) * task.cases).sum())


def certainty(tree: Tree, X: Floats, rows: Ints) -> Floats:
    """Each row's highest class probability, smoothed in the same way."""
    return highest_chances(tree, tree.reach(X, rows), len(rows))


def log_sufficiency(tree: Tree, X: Floats, rows: Ints | None, smoothing: float = 1.0) -> Floats:
    """ln P(leaf | class) / P(leaf | another class); 0 for a class that the tree never saw."""
    return np.log(sufficiencies(tree, tree.reach(X, rows), len(X if rows is None else rows), smoothing))
