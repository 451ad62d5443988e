"""From an estimator to a model file, and back."""

import os
from dataclasses import fields, replace
from numbers import Integral
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from c45ens.common.options import Options, mistakes
from c45ens.datasets.weights import Weighting
from c45ens.ensembles.class_weights import ClassWeight
from c45ens.ensembles.costs import by_true_class
from c45ens.estimators.base import C45Estimator
from c45ens.estimators.classifiers import (
    OUT_OF_BAG_ERROR,
    BaggedC45Classifier,
    BoostedC45Classifier,
    C45Classifier,
    EnsembleClassifier,
    RandomizedC45Classifier,
    RobustC45Classifier,
    RuleSetClassifier,
)
from c45ens.models.archive import damaged
from c45ens.models.model import Model
from c45ens.models.storage import read_model, write_model

_BY_METHOD: dict[str, type[C45Estimator]] = {
    estimator._method: estimator
    for estimator in (
        C45Classifier,
        BaggedC45Classifier,
        BoostedC45Classifier,
        RandomizedC45Classifier,
        RobustC45Classifier,
        RuleSetClassifier,
    )
}


class _EstimatorState(Options):
    """What an estimator has beyond its model. The defaults suit a model from the command line."""

    general: bool = False  # an EnsembleClassifier, even if its method has a class of its own
    named: bool = True
    class_weight: ClassWeight = None  # version 1 has it here, not in the learner
    weighting: Weighting = "auto"
    n_jobs: int | None = None


def save_model(estimator: C45Estimator, path: str | os.PathLike[str]) -> None:
    """Write a fitted estimator as a model file, which `load_model` and the commands open."""
    if not isinstance(estimator, C45Estimator):
        raise TypeError(
            f"save_model takes a c45ens estimator and then a path, not a {type(estimator).__name__}. "
            "From a search or a pipeline, save its best_estimator_ or its last step."
        )
    model, n_jobs = estimator._fitted(), estimator.n_jobs
    saved = {
        "general": isinstance(estimator, EnsembleClassifier),
        "named": estimator._named,
        "class_weight": model.estimator.get("class_weight"),
        "weighting": estimator.weighting,
        "n_jobs": int(n_jobs) if isinstance(n_jobs, Integral) else None,
    }
    write_model(replace(model, estimator=_EstimatorState.model_validate(saved).model_dump()), Path(path))


def load_model(path: str | os.PathLike[str]) -> Any:
    """The fitted estimator in a file from `save_model` or `c45ens fit`. Nothing in the file is run."""
    model = read_model(Path(path))
    try:
        saved = _EstimatorState.model_validate(model.estimator)
    except ValidationError as error:
        raise damaged(Path(path), str(mistakes(error)[0])) from error
    return _unfitted(model, saved)._set_model(model, named=saved.named)


def _unfitted(model: Model, saved: _EstimatorState) -> C45Estimator:
    """The estimator that, given the same data, would fit this model again."""
    learner, options = model.learner, model.learner.options.model_dump(exclude_defaults=True)
    kind = _BY_METHOD.get(learner.method)
    if saved.general or kind is None or not options.keys() <= set(kind._option_names):
        kind, options = EnsembleClassifier, {"method": learner.method, "options": options or None}
    class_weight = learner.class_weight or saved.class_weight
    parameters = {
        **learner.tree.model_dump(),
        **options,
        "prune": model.pruned,
        "class_weight": dict(class_weight) if isinstance(class_weight, tuple) else class_weight,
        "costs": by_true_class(learner.costs),
        "weighting": saved.weighting,
        "n_estimators": learner.size,
        "n_jobs": saved.n_jobs,
        "random_state": model.seed,
        "oob_score": OUT_OF_BAG_ERROR in model.record,
    }
    return kind(**{field.name: parameters[field.name] for field in fields(kind) if field.name in parameters})
