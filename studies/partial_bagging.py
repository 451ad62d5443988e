"""Bagging that applies each bootstrap sample to only some of the training cases. The others keep weight 1."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from pydantic import Field

from c45ens.common.arrays import Bools
from c45ens.ensembles import EnsembleOptions, Method, Task, concurrent
from c45ens.ensembles.task import Grown

SUBSET_KEY = 2**41  # members use the keys from 0 up


class PartialOptions(EnsembleOptions):
    cases: Literal["all", "mislabelled", "clean", "as many clean"] = Field(
        default="all", description="The cases that are resampled."
    )
    omits: bool = Field(default=True, description="Whether a case that is not drawn is left out.")
    repeats: bool = Field(default=True, description="Whether a case that is drawn twice counts twice.")


def resampled_rows(task: Task, cases: str) -> Bools:
    """For each row of the data, whether the bootstrap applies to it. All members share these rows."""
    training = task.weights > 0
    mislabelled = np.zeros_like(training) if task.watch is None else task.watch
    clean = training & ~mislabelled
    if cases == "as many clean":
        rows = np.flatnonzero(clean)
        clean[rows[task.shuffled(SUBSET_KEY, len(rows))[np.count_nonzero(mislabelled) :]]] = False
    return {"all": training, "mislabelled": mislabelled}.get(cases, clean)


def partial_bagging(task: Task, options: PartialOptions) -> Callable[[int], Grown]:
    resampled = resampled_rows(task, options.cases)

    def member(t: int) -> Grown:
        counts = task.sample(t).clip(0 if options.omits else 1, None if options.repeats else 1)
        return task.grow(np.where(resampled, counts, task.weights))

    return member


PARTIAL_BAGGING = Method(
    "partial-bagging",
    "Partial bagging",
    "Only some of the cases are resampled.",
    concurrent(partial_bagging),
    PartialOptions,
    default_size=200,
)
