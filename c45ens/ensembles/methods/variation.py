"""Diversity from the learner, not the cases: other attributes, or other settings, for each member."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np
from pydantic import Field

from c45ens.ensembles.options import EnsembleOptions
from c45ens.ensembles.task import Grown, Task

VARIED = {
    "confidence": (0.05, 0.25, 0.5),
    "min_cases": (1, 2, 4, 8, 16),
    "criterion": ("gain_ratio", "gain"),
    "variant": ("release8", "classic"),
}
GRID = [dict(zip(VARIED, values, strict=True)) for values in product(*VARIED.values())]


class SubspaceOptions(EnsembleOptions):
    share: float = Field(
        default=0.5, gt=0, le=1, description="The share of the attributes that a member may test."
    )


def subspace(task: Task, options: SubspaceOptions) -> Callable[[int], Grown]:
    n_seen = max(int(options.share * len(task.attributes) + 1e-9), 1)

    def member(t: int) -> Grown:
        seen = np.sort(task.attributes[task.shuffled(t, len(task.attributes))[:n_seen]])
        return task.grow(attributes=seen)

    return member


def varied_settings(task: Task, options: EnsembleOptions) -> Callable[[int], Grown]:
    """The members walk the grid in a random order, so none repeats until it is used up."""
    order = task.shuffled(0, len(GRID))

    def member(t: int) -> Grown:
        settings = task.settings.model_copy(update=GRID[order[t % len(GRID)]])
        return replace(task, settings=settings).grow()

    return member
