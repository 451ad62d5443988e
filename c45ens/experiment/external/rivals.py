"""Finding and examining a rival: a scikit-learn-style classifier that a config names or holds.

A rival need not be built on scikit-learn's base classes, so most questions are asked by duck typing.
"""

import inspect
import json
import sys
from copy import deepcopy
from typing import Any, Literal

from c45ens.common.errors import InputError
from c45ens.datasets.dataset import Dataset
from c45ens.experiment.external.fingerprint import fingerprint, parameters_of
from c45ens.experiment.external.modules import find_object, library_version, not_a_method

# The table that a rival gets: a DataFrame, standardized numbers, or the same numbers as they are.
RivalInput = Literal["frame", "numbers", "unscaled"]

MAX_REPEATED_VALUES = 10_000_000  # the size of the table up to which counts become repeated rows

_REQUIRED_METHODS = ("fit", "predict", "get_params", "set_params")
_FIRST, _LAST = 0, -1  # the ends of a Pipeline


def rival_class(path: str) -> type[Any]:
    """The class at an import path. Nothing is called here, and nothing but a classifier is returned."""
    found: type[Any] = find_object(path)
    if not _is_classifier_class(found):
        raise not_a_method(path)
    return found


def import_path(rival: type[Any]) -> str:
    """The shortest path by which the class can be imported, which is the public one."""
    parts = rival.__module__.split(".")
    for end in range(1, len(parts)):
        package = ".".join(parts[:end])
        if getattr(sys.modules.get(package), rival.__name__, None) is rival:
            return f"{package}.{rival.__name__}"
    return f"{rival.__module__}.{rival.__name__}"


def version_of(rival: Any) -> str:
    """For a class or an estimator, its library's version and its fingerprint.

    The version alone would not do, since a user's own code changes without one.
    """
    module = rival.__module__ if inspect.isclass(rival) else type(rival).__module__
    return f"{library_version(module)} ({fingerprint(rival)})"


def check_is_classifier(estimator: Any) -> None:
    tags = _tags(estimator)  # a Pipeline's depend on its last step
    is_classifier = _is_classifier_class(type(estimator)) or (tags and tags.estimator_type == "classifier")
    if not (is_classifier and all(hasattr(estimator, name) for name in _REQUIRED_METHODS)):
        problem = f"this {type(estimator).__name__} is not a classifier."
        raise InputError(problem, "A Pipeline must end with one.")


def _is_classifier_class(candidate: object) -> bool:
    """Judged by the class alone. scikit-learn's own test needs an instance, and so would call it."""
    if not inspect.isclass(candidate) or not all(hasattr(candidate, name) for name in _REQUIRED_METHODS):
        return False
    has_mixin = _derives_from(candidate, "ClassifierMixin")
    return has_mixin or getattr(candidate, "_estimator_type", None) == "classifier"


def _derives_from(rival: type[Any], base_name: str) -> bool:
    """By name, which saves importing scikit-learn."""
    return any(base.__name__ == base_name for base in rival.__mro__)


def parameter_defaults(rival: type[Any]) -> dict[str, Any]:
    """The parameters that the class names, with their defaults."""
    parameters = inspect.signature(rival).parameters.values()
    return {p.name: p.default for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}


def takes_any_parameter(rival: type[Any]) -> bool:
    return any(p.kind == p.VAR_KEYWORD for p in inspect.signature(rival).parameters.values())


def has_own_class_weight(path: str) -> bool:
    return "class_weight" in parameter_defaults(rival_class(path))


def weighs_classes(estimator: Any) -> bool:
    """Whether it has a `class_weight` set, or an estimator within it has."""
    params = estimator.get_params()
    return any(
        key.rpartition("__")[2] == "class_weight" and value is not None for key, value in params.items()
    )


def changed_parameters(rival: type[Any], params: dict[str, Any]) -> dict[str, Any]:
    """Those that are not at their defaults. They are compared by `repr`, which tells 1 from 1.0."""
    defaults = parameter_defaults(rival)
    return {
        name: value
        for name, value in params.items()
        if name not in defaults or repr(value) != repr(defaults[name])
    }


def takes_value(rival: type[Any], name: str, value: object) -> bool:
    """False if the class has scikit-learn's constraints, and they refuse that value."""
    constraints = getattr(rival, "_parameter_constraints", {})
    if name not in constraints:
        return True
    from sklearn.utils._param_validation import validate_parameter_constraints

    try:
        validate_parameter_constraints(constraints, {name: value}, rival.__name__)
    except ValueError:
        return False
    return True


def instantiate(rival: type[Any], params: dict[str, Any]) -> Any:
    """An estimator from a config's parameters, or an InputError with the class's own complaint."""
    if not _is_json(params):
        problem = "a rival's parameters must be finite numbers, text, lists or mappings."
        raise InputError(problem, "For anything else, give `run_experiment` the estimator itself.")
    try:
        estimator = rival(**params)
    except Exception as error:
        raise InputError(str(error)) from error
    check_parameters(estimator)
    return estimator


def check_parameters(estimator: Any) -> None:
    """Make now the check that scikit-learn makes at the start of `fit`."""
    try:
        if hasattr(estimator, "_parameter_constraints"):
            estimator._validate_params()
    except Exception as error:
        raise InputError(str(error)) from error


def fits_in_a_config(rival: type[Any], params: dict[str, Any]) -> bool:
    """Whether a config could name this class and give it these very parameters."""
    is_importable = getattr(sys.modules.get(rival.__module__), rival.__qualname__, None) is rival
    if not is_importable or rival.__module__ == "__main__" or not _is_classifier_class(rival):
        return False
    # A dict may name the data's classes. Each cell translates those, but only for an object.
    if any(isinstance(value, dict) for value in params.values()):
        return False
    return _is_json(params) and json.loads(json.dumps(params)) == params  # a tuple comes back as a list


def _is_json(params: dict[str, Any]) -> bool:
    try:
        json.dumps(params, allow_nan=False)
    except (TypeError, ValueError):
        return False
    return True


def unfitted_copy(estimator: Any) -> Any:
    from sklearn.base import clone

    if hasattr(estimator, "__sklearn_clone__"):
        return clone(estimator)
    return type(estimator)(**deepcopy(parameters_of(estimator)))


def _tags(estimator: Any) -> Any:
    """Its scikit-learn tags, or None for a classifier that is not built on scikit-learn's base class."""
    try:
        return estimator.__sklearn_tags__()
    except AttributeError:
        return None


def input_tag(estimator: Any, name: str) -> bool:
    tags = _tags(estimator)
    return bool(tags and getattr(tags.input_tags, name))


def default_input(estimator: Any) -> RivalInput:
    """The form of table that suits the first estimator to see it."""
    first, _ = _innermost(estimator, _FIRST)
    takes_levels = input_tag(first, "string") or input_tag(first, "categorical")
    is_column_transformer = hasattr(first, "transformers")  # which picks the data's own columns
    if is_column_transformer or (takes_levels and input_tag(first, "allow_nan")):
        return "frame"
    return "unscaled" if input_tag(first, "positive_only") else "numbers"


def weight_argument(estimator: Any) -> str | None:
    """The keyword by which its `fit` takes case weights, such as "svc__sample_weight"; None if it cannot."""
    last, step_names = _innermost(estimator, _LAST)
    parameters = inspect.signature(last.fit).parameters.values()
    if any(p.name == "sample_weight" or p.kind == p.VAR_KEYWORD for p in parameters):
        return "__".join([*filter(None, step_names), "sample_weight"])
    return None


def groups_argument(estimator: Any) -> str | None:
    """The same for the rows' groups, if its `fit` names them. A search would give them to its folds alone."""
    if _derives_from(type(estimator), "BaseSearchCV"):
        return None
    last, step_names = _innermost(estimator, _LAST)
    if "groups" in inspect.signature(last.fit).parameters:
        return "__".join([*filter(None, step_names), "groups"])
    return None


def gets_repeated_rows(data: Dataset) -> bool:
    """Whether a rival gets a row for each case in place of the counts, since not all take weights."""
    return data.units.counts_cases and data.training_weights().sum() * data.X.shape[1] <= MAX_REPEATED_VALUES


def _innermost(estimator: Any, end: int) -> tuple[Any, list[str]]:
    """The first or last estimator within Pipelines and searches, and the names of the steps on the way."""
    step_names = []
    while True:
        steps = [step for step in getattr(estimator, "steps", ()) if step[1] not in (None, "passthrough")]
        if steps:
            name, estimator = steps[end]
            step_names.append(name)
        elif _derives_from(type(estimator), "BaseSearchCV"):
            estimator = estimator.estimator
        else:
            return estimator, step_names
