"""The `method` part of a config: declared methods and rivals, each fully resolved."""

import inspect
import math
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import Any, get_origin

from c45ens.common.errors import InputError, Option
from c45ens.common.limits import check_limit
from c45ens.common.names import canonical
from c45ens.common.wording import quoted, suggestion
from c45ens.ensembles import METHODS, Learner, Method, make_learner
from c45ens.experiment.config.document import Document, Place
from c45ens.experiment.config.fields import each, read_each, read_label, read_model, read_size, with_keys
from c45ens.experiment.config.weighing import class_weight_at, has_own_class_weight, weighed
from c45ens.experiment.design import LearnerSpec, MethodInfo
from c45ens.experiment.external.methods import find_method, source_of
from c45ens.experiment.external.modules import find_object
from c45ens.experiment.external.rivals import (
    describe_estimator,
    describe_rival,
    import_path,
    parameter_defaults,
    rival_class,
    takes_value,
)
from c45ens.experiment.spelling import typed
from c45ens.tree.settings import TreeSettings

_KEYS = ("name", "label", "ensemble_size", "tree", "class_weight")
_GROUPS = ("options", "params")  # either may hold the entry's options, which may also stand beside its name

Variants = list[tuple[str, MethodInfo]]  # each with the end of its label


def read_methods(
    document: Document,
    value: object,
    tree: dict[str, Any],
    sizes: tuple[int, ...],
    class_weight: object,
    base: Path,
) -> dict[str, tuple[Place, MethodInfo]]:
    """`tree` holds the shared settings, perhaps in lists. Modules are looked for in `base` first."""
    methods: dict[str, tuple[Place, MethodInfo]] = {}
    shared = class_weight_at(document, (), class_weight)
    for place, item in each(document, ("method",), value):
        entry = item if isinstance(item, dict) else {"name": item}
        entry = with_keys(document, place, entry, _KEYS + _GROUPS)
        name, estimator = entry.pop("name", None), None
        if hasattr(name, "fit"):
            is_class = inspect.isclass(name)
            name, estimator = import_path(name if is_class else type(name)), None if is_class else name
        if not isinstance(name, str):
            fix = "Write `bagging`, or `{name: bagging, ensemble_size: 50}`."
            document.complain(place, f"{quoted(item)} names no method.", fix)
            continue
        name = method_name(name)
        label = read_label(document, (*place, "label"), entry.pop("label")) if "label" in entry else None
        given = entry.pop("input", None) if "." in name else None
        _ungroup(document, place, entry)
        variants: Variants = []
        with document.catching(place):
            found = estimator if estimator is not None else _find(name, base)
            is_class = estimator is None and not isinstance(found, Method)
            weights = None if name == "majority" else shared  # the baseline stays the majority class
            own = entry.get("class_weight")
            if not isinstance(own, dict | None) and is_class and has_own_class_weight(name):
                weights = None  # its own parameter, which may take other words than ours
            elif "class_weight" in entry:
                weights = class_weight_at(document, place, entry.pop("class_weight"))
            if isinstance(found, Method):
                entry |= {} if given is None else {"input": given}
                label = label or (name if name in METHODS else found.name)
                variants = _declared(document, place, name, found, entry, tree, sizes)
            elif is_class:
                variants = _rival(document, place, name, entry, given)
            else:
                for key in entry:
                    document.complain(
                        (*place, key), "does not apply to an estimator.", "Set it on the object."
                    )
                label = label or "+".join(type(step).__name__ for _, step in getattr(found, "steps", [])[-3:])
                variants = [("", describe_estimator(found, given))]
            variants = [(ending, weighed(method, weights)) for ending, method in variants]
        for ending, method in variants:
            if (full := (label or name.rpartition(".")[2]) + ending) in methods:
                document.complain(
                    place, f"two methods are called {full!r}.", "Give one a `label` of its own."
                )
            methods[full] = place, method
        check_limit("methods", len(methods), document.origin)
    return methods


def _find(name: str, base: Path) -> object:
    if name in METHODS:
        return METHODS[name]
    if "." not in name:
        raise InputError(f"there is no method {name!r}.", _method_fix(name))
    return find_object(name, base)


def method_name(spelt: str) -> str:
    return canonical(spelt.replace("4.5", "45"), METHODS)


def describe_learner(learner: Learner, name: str | None = None) -> MethodInfo:
    """`name` is the import path, if the method has no place in `METHODS`."""
    name, declared = name or learner.method, learner.declared
    options = learner.options.model_dump(mode="json")
    spec = LearnerSpec(
        name, options, learner.tree, learner.size, revision=declared.revision, source=source_of(learner)
    )
    return MethodInfo(name, declared.title, spec)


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


def _grid(
    document: Document, place: Place, values: dict[str, Any], is_axis: Callable[[str, list[Any]], bool]
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each choice from the lists among `values`, with the end of its label, such as `-pool=5`."""
    axes = {
        key: {_shown(item): item for _, item in each(document, (*place, key), value)}
        for key, value in values.items()
        if isinstance(value, list) and is_axis(key, value)
    }
    check_limit("methods", math.prod(map(len, axes.values())), "")
    for choice in product(*axes.values()):
        pairs = list(zip(axes, choice, strict=True))
        ending = "".join(f"-{key}={shown}" for key, shown in pairs if len(axes[key]) > 1)
        yield ending, values | {key: axes[key][shown] for key, shown in pairs}


def _shown(value: object) -> str:
    text = "+".join(map(_shown, value)) if isinstance(value, list) else str(value)
    return "".join(filter(str.isprintable, text.lower() if isinstance(value, bool) else text))


def read_trees(document: Document, place: Place, values: object) -> list[tuple[str, TreeSettings]]:
    """The tree settings that `values` span, each with the end of a label."""
    if not isinstance(values, dict):
        return [("", read_model(document, place, TreeSettings, values))]
    with document.catching(place):
        choices = _grid(document, place, values, lambda key, items: True)
        return [(ending, read_model(document, place, TreeSettings, choice)) for ending, choice in choices]
    return []


def _declared(
    document: Document,
    place: Place,
    name: str,
    declared: Method,
    entry: dict[str, Any],
    shared_tree: dict[str, Any],
    sizes: tuple[int, ...],
) -> Variants:
    """The method at each of its sizes, options and tree settings."""
    if "ensemble_size" in entry:
        sizes = read_each(document, (*place, "ensemble_size"), entry.pop("ensemble_size"), read_size)
    elif declared.default_size is None:
        sizes = ()
    own_trees = read_trees(document, (*place, "tree"), entry.pop("tree", {}))
    overridden = {key for _, tree in own_trees for key in tree.model_fields_set}
    trees = read_trees(document, ("tree",), {k: v for k, v in shared_tree.items() if k not in overridden})
    if name == "majority":  # it grows no tree
        trees = [("", tree) for _, tree in trees[:1]]
    fields = declared.options.model_fields
    for key in (entry.keys() & TreeSettings.model_fields.keys()) - fields.keys():
        document.complain(
            (*place, key), "is a tree setting.", "Write ", Option(key, typed(entry.pop(key))), "."
        )

    def is_axis(key: str, items: list[Any]) -> bool:
        takes_list = key in fields and get_origin(fields[key].annotation) in (tuple, list)
        return not takes_list or (bool(items) and all(isinstance(item, list) for item in items))

    options = [
        (ending, read_model(document, place, declared.options, choice, beside=_KEYS))
        for ending, choice in _grid(document, place, with_keys(document, place, entry, fields), is_axis)
    ]
    by_size = [(f"-{size}" if len(sizes) > 1 else "", size) for size in sizes or [None]]
    check_limit("methods", len(by_size) * len(options) * len(trees) * len(own_trees), "")
    variants = []
    for (a, size), (b, chosen), (c, tree), (d, own) in product(by_size, options, trees, own_trees):
        tree = tree.model_copy(update=own.model_dump(exclude_unset=True))
        variants.append(
            (a + b + c + d, describe_learner(make_learner(find_method(name), chosen, tree, size), name))
        )
    return variants


def _rival(document: Document, place: Place, name: str, params: dict[str, Any], given: object) -> Variants:
    rival = rival_class(name)
    known, takes_any = parameter_defaults(rival)
    for key in [key for key in params if key not in known and (key in _KEYS or not takes_any)]:
        fix = suggestion(key, known) if known else "It takes none."
        document.complain((*place, key), f"is not a parameter of {rival.__name__}.", fix)
        del params[key]
    choices = _grid(document, place, typed(params), lambda key, items: not takes_value(rival, key, items))
    return [(ending, describe_rival(name, choice, given)) for ending, choice in choices]
