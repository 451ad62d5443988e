"""The `method` part of a config: declared methods and rivals, each fully resolved."""

from typing import Any

from c45ens.common.errors import InputError, Option
from c45ens.common.limits import check_limit
from c45ens.common.names import canonical
from c45ens.common.wording import quoted, suggestion
from c45ens.ensembles import METHODS, Learner, make_learner
from c45ens.experiment.config.document import Document, Place
from c45ens.experiment.config.fields import each, read_each, read_label, read_model, read_size, with_keys
from c45ens.experiment.config.rivals import describe_rival, parameter_defaults, rival_class
from c45ens.experiment.config.spelling import typed
from c45ens.experiment.config.weighing import class_weight_at, has_own_class_weight, weighed
from c45ens.experiment.design import LearnerSpec, MethodInfo
from c45ens.tree.settings import TreeSettings

_KEYS = ("name", "label", "ensemble_size", "tree", "class_weight")
_GROUPS = ("options", "params")  # either may hold the entry's options, which may also stand beside its name


def read_methods(
    document: Document, value: object, tree: TreeSettings, sizes: tuple[int, ...], class_weight: object
) -> dict[str, tuple[Place, MethodInfo]]:
    methods: dict[str, tuple[Place, MethodInfo]] = {}
    shared = class_weight_at(document, (), class_weight)
    for place, item in each(document, ("method",), value):
        entry = item if isinstance(item, dict) else {"name": item}
        entry = with_keys(document, place, entry, _KEYS + _GROUPS)
        name = entry.pop("name", None)
        if not isinstance(name, str):
            fix = "Write `bagging`, or `{name: bagging, ensemble_size: 50}`."
            document.complain(place, f"{quoted(item)} names no method.", fix)
            continue
        name = method_name(name)
        label = read_label(document, (*place, "label"), entry.pop("label", name.rpartition(".")[2] or name))
        _ungroup(document, place, entry)
        variants = []
        with document.catching(place):
            weights = None if name == "majority" else shared  # the baseline stays the majority class
            own = entry.get("class_weight")
            if not isinstance(own, dict | None) and "." in name and has_own_class_weight(name):
                weights = None  # its own parameter, which may take other words than ours
            elif "class_weight" in entry:
                weights = class_weight_at(document, place, entry.pop("class_weight"))
            if name in METHODS:
                variants = _declared(document, place, name, entry, tree, sizes)
            elif "." in name:
                variants = [_rival(document, place, name, entry)]
            else:
                raise InputError(f"there is no method {name!r}.", _method_fix(name))
            variants = [weighed(method, weights) for method in variants]
        for method in variants:
            full = f"{label}-{method.size}" if len(variants) > 1 else label
            if full in methods:
                document.complain(
                    place, f"two methods are called {full!r}.", "Give one a `label` of its own."
                )
            methods[full] = place, method
        check_limit("methods", len(methods), document.origin)
    return methods


def method_name(spelt: str) -> str:
    return canonical(spelt.replace("4.5", "45"), METHODS)


def describe_learner(learner: Learner) -> MethodInfo:
    name, options = learner.method, learner.options.model_dump(mode="json")
    spec = LearnerSpec(name, options, learner.tree, learner.size, revision=METHODS[name].revision)
    return MethodInfo(name, METHODS[name].title, spec)


def _method_fix(name: str) -> str:
    if "," in name:
        return f"Put a list in brackets: [{name}]."
    if name.endswith("Classifier"):
        return "Name a rival by its full import path, such as sklearn.ensemble.RandomForestClassifier."
    return suggestion(name, METHODS)


def _ungroup(document: Document, place: Place, entry: dict[str, Any]) -> None:
    for group in _GROUPS:
        options = entry.pop(group, {})
        if not isinstance(options, dict):
            document.complain((*place, group), f"needs keys and values, not {quoted(options)}.")
            continue
        for key, value in options.items():
            if key in entry:
                document.complain((*place, group, key), "is also given beside the name.", "Keep one.")
            document.rename((*place, group, key), (*place, key))
            entry[key] = value


def _declared(
    document: Document,
    place: Place,
    name: str,
    entry: dict[str, Any],
    tree: TreeSettings,
    sizes: tuple[int, ...],
) -> list[MethodInfo]:
    """The method at each of its sizes."""
    declared = METHODS[name]
    if "ensemble_size" in entry:
        sizes = read_each(document, (*place, "ensemble_size"), entry.pop("ensemble_size"), read_size)
    elif declared.default_size is None:
        sizes = ()
    if "tree" in entry:
        own = read_model(document, (*place, "tree"), TreeSettings, entry.pop("tree"))
        tree = tree.model_copy(update=own.model_dump(exclude_unset=True))
    for key in (entry.keys() & TreeSettings.model_fields.keys()) - declared.options.model_fields.keys():
        document.complain(
            (*place, key), "is a tree setting.", "Write ", Option(key, typed(entry.pop(key))), "."
        )
    options = read_model(document, place, declared.options, entry, beside=_KEYS)
    return [describe_learner(make_learner(name, options, tree, size)) for size in sizes or [None]]


def _rival(document: Document, place: Place, name: str, params: dict[str, Any]) -> MethodInfo:
    rival = rival_class(name)
    known, takes_any = parameter_defaults(rival)
    for key in [key for key in params if key not in known and (key in _KEYS or not takes_any)]:
        fix = suggestion(key, known) if known else "It takes none."
        document.complain((*place, key), f"is not a parameter of {rival.__name__}.", fix)
        del params[key]
    return describe_rival(name, typed(params))
