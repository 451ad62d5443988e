"""Finding and checking a rival: a scikit-learn-style classifier that a config names or holds."""

import inspect
import json
import sys
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from typing import Any, get_args

from c45ens.common.errors import InputError, Option
from c45ens.common.wording import quoted
from c45ens.experiment.design import RIVAL_REVISION, MethodInfo, RivalInput, RivalSpec
from c45ens.experiment.external.modules import (
    find_object,
    fingerprint,
    library_version,
    not_a_method,
    parameters_of,
)

_METHODS = ("fit", "predict", "get_params", "set_params")


def rival_class(name: str) -> type[Any]:
    """The class at an import path. Nothing is called here, and nothing but a classifier is returned."""
    if not _is_classifier_class(found := find_object(name)):
        raise not_a_method(name)
    return found  # type: ignore[no-any-return]


def _is_classifier_class(candidate: object) -> bool:
    """By the class alone: scikit-learn's own test needs an instance, and so would call it."""
    if not inspect.isclass(candidate):
        return False
    marked = any(base.__name__ == "ClassifierMixin" for base in candidate.__mro__)
    methods = all(hasattr(candidate, name) for name in _METHODS)
    return methods and (marked or getattr(candidate, "_estimator_type", None) == "classifier")


def rival_version(rival: type[Any]) -> str:
    """Its library's version, and a digest of its source: a learner of one's own changes more often."""
    return f"{library_version(rival.__module__)} ({fingerprint(rival)})"


def parameter_defaults(rival: type[Any]) -> tuple[dict[str, Any], bool]:
    """The class's parameters with their defaults, and whether it also takes any other name."""
    parameters = inspect.signature(rival).parameters.values()
    named = {p.name: p.default for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}
    return named, any(p.kind == p.VAR_KEYWORD for p in parameters)


def takes_value(rival: type[Any], name: str, value: object) -> bool:
    """False if the class has scikit-learn's constraints, and they refuse that value."""
    if name not in (constraints := getattr(rival, "_parameter_constraints", {})):
        return True
    from sklearn.utils._param_validation import validate_parameter_constraints

    try:
        validate_parameter_constraints(constraints, {name: value}, rival.__name__)
    except ValueError:
        return False
    return True


def describe_rival(name: str, params: dict[str, Any], given: object = None) -> MethodInfo:
    """Check the parameters as far as the class can before a fit, and drop those that repeat a default."""
    rival = rival_class(name)
    if not _is_plain(params):
        problem = "a rival's parameters must be finite numbers, text, lists or mappings."
        raise InputError(problem, "For anything else, give `run_experiment` the estimator itself.")
    try:
        estimator = rival(**params)
    except Exception as error:
        raise InputError(str(error)) from error
    _validate(estimator)
    changed = _changed(rival, params) | {
        key: params[key] for key in ("random_state", "n_jobs") if key in params
    }
    spec = RivalSpec(dict(sorted(changed.items())), rival_version(rival))
    return _described(name, estimator, spec, given)


def describe_estimator(estimator: Any, given: object = None) -> MethodInfo:
    """An instance. One that a config could have named gets that config's cells."""
    kind = type(estimator)
    tags = _tags(estimator)
    is_classifier = _is_classifier_class(kind) or (tags and tags.estimator_type == "classifier")
    if not (is_classifier and all(hasattr(estimator, name) for name in _METHODS)):
        raise InputError(f"this {kind.__name__} is not a classifier.", "A Pipeline must end with one.")
    path, params = import_path(kind), _changed(kind, parameters_of(estimator))
    is_importable = getattr(sys.modules.get(kind.__module__), kind.__qualname__, None) is kind
    if is_importable and kind.__module__ != "__main__" and _is_classifier_class(kind) and _is_json(params):
        return describe_rival(path, params, given)
    _validate(estimator)
    estimator = _unfitted(estimator)
    version = f"{library_version(kind.__module__)} ({fingerprint(estimator)})"
    return _described(path, estimator, RivalSpec({}, version, is_object=True, estimator=estimator), given)


def _described(name: str, estimator: Any, spec: RivalSpec, given: Any) -> MethodInfo:
    if given not in (None, *get_args(RivalInput)):
        problem = f"should be 'frame', 'numbers' or 'unscaled', not {quoted(given)}."
        raise InputError(problem, place=Option("input"))
    spec = replace(spec, input=str(given or _declared_input(estimator)), revision=RIVAL_REVISION)  # type: ignore[arg-type]
    return MethodInfo(name, type(estimator).__name__, spec)


def import_path(kind: type[Any]) -> str:
    """The shortest, which is the public one."""
    parts = kind.__module__.split(".")
    modules = (".".join(parts[:end]) for end in range(1, len(parts)))
    found = (name for name in modules if getattr(sys.modules.get(name), kind.__name__, None) is kind)
    return f"{next(found, kind.__module__)}.{kind.__name__}"


def _changed(rival: type[Any], params: dict[str, Any]) -> dict[str, Any]:
    defaults, _ = parameter_defaults(rival)
    return {k: value for k, value in params.items() if k not in defaults or repr(value) != repr(defaults[k])}


def _is_plain(params: dict[str, Any]) -> bool:
    try:
        return bool(json.dumps(params, allow_nan=False))
    except (TypeError, ValueError):
        return False


def _is_json(params: dict[str, Any]) -> bool:
    """Whether a config could hold them. A dict may name classes, which only a cell can encode."""
    has_dict = any(isinstance(value, dict) for value in params.values())
    return not has_dict and _is_plain(params) and json.loads(json.dumps(params)) == params


def _validate(estimator: Any) -> None:
    try:
        if hasattr(estimator, "_parameter_constraints"):
            estimator._validate_params()
    except Exception as error:
        raise InputError(str(error)) from error


def _unfitted(estimator: Any) -> Any:
    from sklearn.base import clone

    if hasattr(estimator, "__sklearn_clone__"):
        return clone(estimator)
    return type(estimator)(**deepcopy(parameters_of(estimator)))


def new_estimator(method: MethodInfo) -> Any:
    spec = method.settings
    assert isinstance(spec, RivalSpec)
    return _unfitted(spec.estimator) if spec.is_object else rival_class(method.name)(**deepcopy(spec.params))


def _tags(estimator: Any) -> Any:
    """scikit-learn's, or None for a classifier that is not built on its base class."""
    with suppress(AttributeError):
        return estimator.__sklearn_tags__()


def input_tag(estimator: Any, name: str) -> bool:
    return bool((tags := _tags(estimator)) and getattr(tags.input_tags, name))


def _within(estimator: Any, end: int) -> list[tuple[str, Any]]:
    """The way through Pipelines and searches to their first (0) or last (-1) estimator, with steps' names."""
    steps = [step for step in getattr(estimator, "steps", ()) if step[1] not in (None, "passthrough")]
    if steps:
        return [steps[end], *_within(steps[end][1], end)]
    if any(base.__name__ == "BaseSearchCV" for base in type(estimator).__mro__):
        return [("", estimator.estimator), *_within(estimator.estimator, end)]
    return []


def _declared_input(estimator: Any) -> RivalInput:
    first = [("", estimator), *_within(estimator, 0)][-1][1]
    takes_levels = input_tag(first, "string") or input_tag(first, "categorical")
    # A ColumnTransformer picks the data's own columns.
    if hasattr(first, "transformers") or (takes_levels and input_tag(first, "allow_nan")):
        return "frame"
    return "unscaled" if input_tag(first, "positive_only") else "numbers"


def weight_argument(estimator: Any) -> str | None:
    """The keyword by which its `fit` takes case weights, if it does."""
    way = [("", estimator), *_within(estimator, -1)]
    parameters = inspect.signature(way[-1][1].fit).parameters.values()
    if any(p.name == "sample_weight" or p.kind == p.VAR_KEYWORD for p in parameters):
        return "__".join([*(name for name, _ in way if name), "sample_weight"])
    return None


def check_takes_weights(method: MethodInfo) -> None:
    if weight_argument(new_estimator(method)) is None:
        need = "which `class_weight` needs" if method.settings.class_weight else "and the data has some"
        raise InputError(f"{method.title} takes no case weights, {need}.", "Leave one out.")


def gives_probabilities(method: MethodInfo) -> bool:
    return not method.is_rival or hasattr(new_estimator(method), "predict_proba")
