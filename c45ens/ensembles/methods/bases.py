"""The base learners of stacking and grading, and their out-of-fold answers."""

from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import Field, field_validator

from c45ens.common.arrays import Floats, Ints
from c45ens.common.wording import listed
from c45ens.ensembles.classifier import Classifier
from c45ens.ensembles.declaration import METHODS
from c45ens.ensembles.methods.naive_bayes import NaiveBayes
from c45ens.ensembles.options import MethodOptions
from c45ens.ensembles.task import OutOfFold, Task

NAIVE_BAYES = "naive-bayes"  # a base learner, though no method


class BaseOptions(MethodOptions):
    bases: tuple[str, ...] = Field(
        default=("c45", NAIVE_BAYES, "boosting"), description="Two or more different base learners."
    )
    base_size: int = Field(
        default=10, ge=1, le=10_000, description="Trees in a base learner that is an ensemble."
    )
    inner_folds: int = Field(
        default=10, ge=2, le=1000, description="Folds that give the bases' answers on unseen cases."
    )

    @field_validator("bases", mode="before")
    @classmethod
    def _split(cls, value: Any) -> Any:
        """A flag gives the names as one text."""
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("bases")
    @classmethod
    def _known_and_distinct(cls, bases: tuple[str, ...]) -> tuple[str, ...]:
        known = [*(name for name, method in METHODS.items() if method.is_base), NAIVE_BAYES]
        if not set(bases) <= set(known):
            raise ValueError(f"should each be {listed(known, len(known), last=' or ')}")
        if len(bases) < 2 or len(set(bases)) < len(bases):
            raise ValueError("name two or more base learners, each once")
        return bases


def _learn(name: str, task: Task) -> Classifier:
    """Fit one base learner."""
    if name == NAIVE_BAYES:
        return NaiveBayes.learn(task)
    method = METHODS[name]
    # A base has no options in a cell's key, so its vote must not follow the method's default.
    options = {"combiner": "own"} if "combiner" in method.options.model_fields else {}
    return method.fitter(task, method.options(**options), task.prunings)[0]


def learn_bases(task: Task, options: BaseOptions) -> tuple[list[Classifier], OutOfFold]:
    """The bases fitted on all cases, and their out-of-fold probabilities: rows x bases x classes."""
    task = replace(task, size=options.base_size, watch=None)

    def answer(training: Task, rows: Ints) -> Floats:
        probas = [_learn(name, training).predict_proba(task.data.X, rows) for name in options.bases]
        return np.stack(probas, axis=1)

    bases = [_learn(name, task) for name in options.bases]
    if task.n_units > 1:
        return bases, task.cross_validate(0, options.inner_folds, answer, task.jobs)
    # A lone unit has no others to learn from, and gets an even answer.
    even = np.full((len(task.rows), len(bases), task.data.n_classes), 1 / task.data.n_classes)
    return bases, OutOfFold(task.rows, task.y, task.cases, even)
