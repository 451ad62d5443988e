"""Diversity from the learner, not the cases: each member has other tests, attributes or settings."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np
from pydantic import Field

from c45ens.ensembles._draws import derive
from c45ens.ensembles.assembly import concurrent
from c45ens.ensembles.declaration import Method
from c45ens.ensembles.options import AveragingOptions
from c45ens.ensembles.task import Grown, Task
from c45ens.tree import Randomization

# The settings of `varied_settings`, which uses every combination of them.
VARIED = {
    "confidence": (0.05, 0.25, 0.5),
    "min_cases": (1, 2, 4, 8, 16),
    "criterion": ("gain_ratio", "gain"),
    "variant": ("release8", "classic"),
}
GRID = [dict(zip(VARIED, values, strict=True)) for values in product(*VARIED.values())]


class RandomizationOptions(AveragingOptions, Randomization):
    """An ensemble's options, with those that say how a test is drawn."""


def randomization(task: Task, options: RandomizationOptions) -> Callable[[int], Grown]:
    """Randomized C4.5 (Dietterich, 2000): each test is drawn from the best few."""
    return lambda t: task.grow(randomization=options, seed=derive(task.seed, t))


class SubspaceOptions(AveragingOptions):
    share: float = Field(
        default=0.5, gt=0, le=1, description="The share of the attributes that a member may test."
    )


def subspace(task: Task, options: SubspaceOptions) -> Callable[[int], Grown]:
    """The random subspace method (Ho, 1998)."""
    # Rounded down, but not for a product that falls short of a whole number only by rounding.
    n_seen = max(int(options.share * len(task.attributes) + 1e-9), 1)

    def member(t: int) -> Grown:
        seen = np.sort(task.attributes[task.shuffled(t, len(task.attributes))[:n_seen]])
        return task.grow(attributes=seen)

    return member


def varied_settings(task: Task, options: AveragingOptions) -> Callable[[int], Grown]:
    """The members walk the grid in a random order, so none repeats until it is used up."""
    order = task.shuffled(0, len(GRID))

    def member(t: int) -> Grown:
        settings = task.settings.model_copy(update=GRID[order[t % len(GRID)]])
        return replace(task, settings=settings).grow()

    return member


RANDOMIZATION = Method(
    "randomization",
    "Randomized C4.5",
    "Each test is drawn from the best few.",
    concurrent(randomization),
    RandomizationOptions,
    default_size=200,
    is_base=True,
)
SUBSPACE = Method(
    "subspace",
    "Random subspaces",
    "Each tree sees a random subset of the attributes.",
    concurrent(subspace),
    SubspaceOptions,
    default_size=200,
)
VARIED_SETTINGS = Method(
    "varied-settings",
    "Varied settings",
    "Each tree is grown and pruned with other settings.",
    concurrent(varied_settings),
    AveragingOptions,
    default_size=len(GRID),
)
