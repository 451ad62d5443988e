"""From an estimator to a model file, and back."""

import os
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from c45ens.common.options import Options, mistakes
from c45ens.datasets.dataset import UnitRule
from c45ens.datasets.weights import ClassWeight, Weighting
from c45ens.estimators.base import ESTIMATOR_OF_METHOD, C45Estimator
from c45ens.estimators.classifiers import EnsembleClassifier
from c45ens.models.archive import damaged
from c45ens.models.model import Model
from c45ens.models.storage import read_model, write_model


class _EstimatorState(Options):
    """What a file holds of an estimator beyond its model. The defaults suit a model from the command line."""

    general: bool = False  # an EnsembleClassifier, even if its method has a class of its own
    named: bool = True  # the columns had names of their own
    class_weight: ClassWeight = None  # version 1 has it here, not in the learner
    weighting: Weighting = "auto"
    units: UnitRule = "auto"
    n_jobs: int | None = None


def save_model(estimator: C45Estimator, path: str | os.PathLike[str]) -> None:
    """Write a fitted estimator as a model file, which `load_model` and the commands open.

    Unlike a pickle, the file opens in later releases, and loading it runs no code.

    Parameters
    ----------
    estimator : fitted c45ens classifier
        From a search or a pipeline, give its `best_estimator_` or its last step.
    path : str or path-like
        The file to write. An existing file is replaced only if it is a model file.

    Raises
    ------
    TypeError
        If `estimator` is not one of c45ens's.
    NotFittedError
        If it is not fitted.
    InputError
        If `path` is a file of another kind.
    OSError
        If it cannot be written.

    See Also
    --------
    load_model : Reads the file.

    Notes
    -----
    The file keeps everything but `oob_decision_function_` and the training frame's index, which may
    name people; so `suspects_` comes back indexed by position. A `random_state` that is not a number
    comes back as the seed that was drawn from it. Labels such as dates and Enums come back as text,
    and an array of `costs` as a dict.

    Examples
    --------
    >>> from c45ens import C45Classifier, load_domain, save_model
    >>> save_model(C45Classifier().fit(*load_domain("iris")), "iris.model")
    """
    if not isinstance(estimator, C45Estimator):
        raise TypeError(
            f"save_model takes a c45ens estimator and then a path, not a {type(estimator).__name__}. "
            "From a search or a pipeline, save its best_estimator_ or its last step."
        )
    model = estimator._fitted()
    state = _EstimatorState(
        general=estimator._takes_any_method,
        named=estimator._named,
        class_weight=model.estimator.get("class_weight"),
        weighting=estimator.weighting,
        units=estimator.units,
        n_jobs=int(estimator.n_jobs) if isinstance(estimator.n_jobs, Integral) else None,
    )
    write_model(replace(model, estimator=state.model_dump()), Path(path))


def load_model(path: str | os.PathLike[str]) -> Any:
    """Read a model file as a fitted estimator. The file is checked in full, and nothing in it is run.

    Parameters
    ----------
    path : str or path-like
        A file from `save_model` or from `c45ens fit`.

    Returns
    -------
    estimator : fitted c45ens classifier
        It has the parameters that gave the model. A model from `c45ens fit` gets its method's own
        class, or `EnsembleClassifier` if no class has parameters for its method and options.

    Raises
    ------
    InputError
        If the file is not a model file, is damaged, or needs a later release.
    OSError
        If it cannot be opened.

    See Also
    --------
    save_model : Writes the file.

    Examples
    --------
    >>> from c45ens import BaggedC45Classifier, load_domain, load_model, save_model
    >>> X, y = load_domain("iris")
    >>> save_model(BaggedC45Classifier(5).fit(X, y), "iris.model")
    >>> bagged = load_model("iris.model")
    >>> bagged
    BaggedC45Classifier(n_estimators=5)
    >>> bagged.predict(X.iloc[[0]]).tolist()
    ['Iris-setosa']
    """
    model = read_model(Path(path))
    try:
        state = _EstimatorState.model_validate(model.estimator)
    except ValidationError as error:
        raise damaged(Path(path), str(mistakes(error)[0])) from error
    return _unfitted(model, state)._set_model(model, named=state.named)


def _unfitted(model: Model, state: _EstimatorState) -> C45Estimator:
    """The estimator that, given the same data, would fit this model again."""
    estimator_class = ESTIMATOR_OF_METHOD.get(model.learner.method)
    if state.general or estimator_class is None or not estimator_class._can_express(model.learner):
        estimator_class = EnsembleClassifier
    class_weight = model.learner.class_weight or state.class_weight
    return estimator_class(
        **estimator_class._parameters_of(model),
        class_weight=dict(class_weight) if isinstance(class_weight, tuple) else class_weight,
        weighting=state.weighting,
        units=state.units,
        n_jobs=state.n_jobs,
    )
