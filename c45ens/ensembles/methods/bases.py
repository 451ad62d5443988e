"""The base learners of stacking and grading, and their answers on cases that they did not see."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from pydantic import Field, field_validator

from c45ens.common.arrays import Floats
from c45ens.common.threads import thread_map
from c45ens.ensembles.assembly import Fitter, concurrent, sequential
from c45ens.ensembles.classifier import Classifier, SingleTree
from c45ens.ensembles.methods.bagging import bagging
from c45ens.ensembles.methods.boosting import adaboost
from c45ens.ensembles.methods.naive_bayes import NaiveBayes
from c45ens.ensembles.methods.randomization import RandomizationOptions, randomization
from c45ens.ensembles.options import EnsembleOptions, MethodOptions
from c45ens.ensembles.task import Task

Base = Literal["c45", "naive-bayes", "bagging", "boosting", "randomization"]


def _ensemble(fitter: Fitter, options: type[EnsembleOptions]) -> Callable[[Task], Classifier]:
    return lambda task: fitter(task, options(), task.sides)[0]


BASES: Mapping[Base, Callable[[Task], Classifier]] = {
    "c45": lambda task: SingleTree(task.tree()),
    "naive-bayes": NaiveBayes.learn,
    "bagging": _ensemble(concurrent(bagging, bags=True), EnsembleOptions),
    "boosting": _ensemble(sequential(adaboost), EnsembleOptions),
    "randomization": _ensemble(concurrent(randomization), RandomizationOptions),
}


class BaseOptions(MethodOptions):
    bases: tuple[Base, ...] = Field(
        default=("c45", "naive-bayes", "boosting"), description="Two or more different base learners."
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
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("bases")
    @classmethod
    def _distinct(cls, bases: tuple[Base, ...]) -> tuple[Base, ...]:
        if not 2 <= len(bases) == len(set(bases)):
            raise ValueError("name two or more base learners, each once")
        return bases


def learn_bases(task: Task, options: BaseOptions) -> tuple[list[Classifier], Floats]:
    """The bases fitted on all cases, and their out-of-fold probabilities: rows x bases x classes."""
    n_folds, n_classes = min(options.inner_folds, len(task.rows)), task.data.n_classes
    folds, jobs = task.folds(0, n_folds), task.jobs
    task = replace(task, size=options.base_size, watch=None)
    answers = np.full((len(folds), len(options.bases), n_classes), 1 / n_classes)

    def answer(fold: int) -> None:
        held = folds == fold
        rest = replace(task.only(task.rows[~held]), jobs=1).branch(1 + fold)
        for b, name in enumerate(options.bases):
            answers[held, b] = BASES[name](rest).predict_proba(task.data.X, task.rows[held])

    bases = [BASES[name](task) for name in options.bases]
    if n_folds > 1:
        list(thread_map(answer, range(n_folds), jobs))
    return bases, answers
