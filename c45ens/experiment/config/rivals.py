"""Finding and checking a rival: any installed scikit-learn-style classifier that a config names."""

import hashlib
import inspect
import json
import sys
from functools import cache
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

from c45ens.common.errors import InputError
from c45ens.common.wording import suggestion
from c45ens.experiment.design import MethodInfo, RivalSpec


def rival_class(name: str) -> type[Any]:
    """The class at an import path. Nothing is called here, and nothing but a classifier is returned."""
    module_name, _, class_name = name.rpartition(".")
    parts = name.split(".")
    fix = "Name one, such as sklearn.ensemble.RandomForestClassifier."
    refusal = InputError(f"{name!r} is not a classifier class.", fix)
    # Some modules act when imported. The standard library and packages' programs hold no classifier.
    if (
        not all(map(str.isidentifier, parts))
        or parts[0] in sys.stdlib_module_names
        or "__main__" in parts[1:]
    ):
        raise refusal
    try:
        module = import_module(module_name)
    except Exception as error:
        fix = "Install it, or put its folder on PYTHONPATH."
        raise InputError(f"cannot import {module_name!r} ({error}).", fix) from error
    if not hasattr(module, class_name):
        classes = [key for key in dir(module) if key[0].isupper()]
        raise InputError(f"{module_name} has no {class_name!r}.", suggestion(class_name, classes))
    found = getattr(module, class_name)
    if not _is_classifier_class(found):
        raise refusal
    return found  # type: ignore[no-any-return]


def _is_classifier_class(candidate: object) -> bool:
    """By the class alone: scikit-learn's own test needs an instance, and so would call it."""
    if not inspect.isclass(candidate):
        return False
    marked = any(base.__name__ == "ClassifierMixin" for base in candidate.__mro__)
    methods = all(hasattr(candidate, name) for name in ("fit", "predict", "get_params", "set_params"))
    return methods and (marked or getattr(candidate, "_estimator_type", None) == "classifier")


@cache
def _installed_version(package: str) -> str:
    distributions = metadata.packages_distributions().get(package, [])
    return ", ".join(map(metadata.version, distributions)) or "unversioned"


def rival_version(rival: type[Any]) -> str:
    """Its library's version, and a digest of its source file: a learner of one's own changes more often."""
    package = rival.__module__.partition(".")[0]
    version = getattr(sys.modules.get(package), "__version__", None) or _installed_version(package)
    if source := getattr(sys.modules[rival.__module__], "__file__", None):
        return f"{version} ({hashlib.sha256(Path(source).read_bytes()).hexdigest()[:12]})"
    raise InputError(f"{rival.__name__} has no source file to tell versions apart.", "Put it in a module.")


def parameter_defaults(rival: type[Any]) -> tuple[dict[str, Any], bool]:
    """The class's parameters with their defaults, and whether it also takes any other name."""
    parameters = inspect.signature(rival).parameters.values()
    named = {p.name: p.default for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}
    return named, any(p.kind == p.VAR_KEYWORD for p in parameters)


def describe_rival(name: str, params: dict[str, Any]) -> MethodInfo:
    """Check the parameters as far as the class can before a fit, and drop those that repeat a default."""
    rival = rival_class(name)
    try:
        json.dumps(params, allow_nan=False)
    except (TypeError, ValueError) as error:
        problem = "a rival's parameters must be finite numbers, text, lists or mappings."
        raise InputError(problem, "Wrap anything else in a classifier class of your own.") from error
    try:
        estimator = rival(**params)
        if hasattr(estimator, "_parameter_constraints"):
            estimator._validate_params()
    except Exception as error:
        raise InputError(str(error)) from error
    defaults, _ = parameter_defaults(rival)
    changed = {
        key: value
        for key, value in sorted(params.items())
        if key in ("random_state", "n_jobs") or key not in defaults or repr(value) != repr(defaults[key])
    }
    return MethodInfo(name, rival.__name__, RivalSpec(changed, rival_version(rival)))


def check_takes_weights(method: MethodInfo) -> None:
    parameters = inspect.signature(rival_class(method.name).fit).parameters.values()
    if not any(p.name == "sample_weight" or p.kind == p.VAR_KEYWORD for p in parameters):
        need = "which `class_weight` needs" if method.settings.class_weight else "and the data has some"
        raise InputError(f"{method.title} takes no case weights, {need}.", "Leave one out.")


def gives_probabilities(method: MethodInfo) -> bool:
    spec = method.settings
    return not isinstance(spec, RivalSpec) or hasattr(
        rival_class(method.name)(**spec.params), "predict_proba"
    )
