"""Randomized C4.5: every member sees all the cases, and draws each test from the best few."""

from collections.abc import Callable

from c45ens.ensembles._draws import derive
from c45ens.ensembles.member import Grown
from c45ens.ensembles.options import EnsembleOptions
from c45ens.ensembles.task import Task
from c45ens.tree import Randomization, grow


class RandomizationOptions(EnsembleOptions, Randomization):
    pass


def randomization(task: Task, options: RandomizationOptions) -> Callable[[int], Grown]:
    def member(t: int) -> Grown:
        tree = grow(task.data, task.weights, task.settings, randomization=options, seed=derive(task.seed, t))
        return Grown(tree, task.weights, task.settings)

    return member
