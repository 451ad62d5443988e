"""Randomized C4.5: every member sees all the cases, and draws each test from the best few."""

from collections.abc import Callable

from c45ens.ensembles._draws import derive
from c45ens.ensembles.options import EnsembleOptions
from c45ens.ensembles.task import Grown, Task
from c45ens.tree import Randomization


class RandomizationOptions(EnsembleOptions, Randomization):
    pass


def randomization(task: Task, options: RandomizationOptions) -> Callable[[int], Grown]:
    return lambda t: task.grow(randomization=options, seed=derive(task.seed, t))
