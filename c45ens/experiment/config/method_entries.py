"""The `method` part of a config: each entry becomes one competitor, or a grid of them."""

import inspect
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, get_origin

from c45ens.common.errors import InputError, Option
from c45ens.common.limits import check_limit
from c45ens.common.wording import quoted, suggestion
from c45ens.datasets.weights import ClassWeight
from c45ens.ensembles import METHODS, Method, MethodOptions, make_learner, method_name
from c45ens.ensembles.class_weights import read_class_weight
from c45ens.experiment.competitors.learner_spec import LearnerSpec
from c45ens.experiment.competitors.rival_spec import RivalSpec
from c45ens.experiment.config.document import Document, Place
from c45ens.experiment.config.fields import (
    each,
    read_each,
    read_label,
    read_model,
    read_one,
    read_size,
    with_keys,
)
from c45ens.experiment.design import Spec
from c45ens.experiment.external import rivals
from c45ens.experiment.external.modules import find_object
from c45ens.experiment.spelling import typed
from c45ens.tree.settings import TreeSettings

_KEYS = ("name", "label", "ensemble_size", "tree", "class_weight")
_GROUPS = ("options", "params")  # either may hold the entry's options, which may also stand beside its name
_STEPS_IN_LABEL = 3  # a Pipeline is labelled by its last few steps

# Competitors, each with its label. In a grid, the label ends with a suffix such as "-pool=5".
Variants = list[tuple[str, Spec]]
Trees = list[tuple[str, TreeSettings]]  # each with its suffix


class MethodEntry(NamedTuple):
    """A competitor, and where the config asks for it."""

    place: Place
    spec: Spec


@dataclass(frozen=True)
class SharedSettings:
    """What the top level of a config says of all its methods. An entry may override each."""

    tree: dict[str, Any]  # as the config has them, perhaps in lists
    sizes: tuple[int, ...]  # empty for each method's default
    class_weight: ClassWeight


@dataclass
class _RawEntry:
    """One item of the list of methods, while it is read."""

    document: Document
    place: Place
    name: str  # a key of `METHODS`, an import path, or a mistake
    estimator: Any  # the object, if the entry holds one in place of a name
    label: str | None
    input: object  # the form of a rival's table, if it is given
    values: dict[str, Any]  # the other keys; each is removed when it has been read

    def complain(self, key: str, problem: str, *fix: str | Option) -> None:
        self.document.complain((*self.place, key), problem, *fix)

    def pop_class_weight(self, default: ClassWeight) -> ClassWeight:
        if "class_weight" not in self.values:
            return default
        return read_one(self.document, self.place, self.values.pop("class_weight"), read_class_weight)


def read_methods(
    document: Document, value: object, shared: SharedSettings, base: Path
) -> dict[str, MethodEntry]:
    """The competitors, by label. Modules are looked for in the folder `base` first."""
    methods: dict[str, MethodEntry] = {}
    for place, item in each(document, ("method",), value):
        entry = _read_entry(document, place, item)
        if entry is None:
            continue
        with document.catching(place):
            for label, spec in _variants(entry, shared, base):
                if label in methods:
                    fix = "Give one a `label` of its own."
                    document.complain(place, f"two methods are called {label!r}.", fix)
                methods[label] = MethodEntry(place, spec)
        check_limit("methods", len(methods), document.origin)
    return methods


def _read_entry(document: Document, place: Place, item: object) -> _RawEntry | None:
    """Bring each way to write an entry to one form. None if it names no method."""
    values = with_keys(document, place, item if isinstance(item, dict) else {"name": item}, _KEYS + _GROUPS)
    name, estimator = values.pop("name", None), None
    if hasattr(name, "fit"):  # a config in Python may hold an estimator, or its class
        if inspect.isclass(name):
            name = rivals.import_path(name)
        else:
            estimator = name
            name = rivals.import_path(type(estimator))
    if not isinstance(name, str):
        fix = "Write `bagging`, or `{name: bagging, ensemble_size: 50}`."
        document.complain(place, f"{quoted(item)} names no method.", fix)
        return None
    name = method_name(name.replace("4.5", "45"))  # even in a typo, that dot does not make an import path
    label = read_label(document, (*place, "label"), values.pop("label")) if "label" in values else None
    given_input = values.pop("input", None) if "." in name else None
    _ungroup(document, place, values)
    return _RawEntry(document, place, name, estimator, label, given_input, values)


def _ungroup(document: Document, place: Place, values: dict[str, Any]) -> None:
    """Move what stands under `options` or `params` up beside the name."""
    for group in _GROUPS:
        options = values.pop(group, {})
        if not isinstance(options, dict):
            document.complain((*place, group), f"needs keys and values, not {quoted(options)}.")
            continue
        for key, value in options.items():
            if key in values:
                document.complain((*place, group, key), "is also given beside the name.", "Keep one.")
            document.rename((*place, group, key), (*place, key))
            values[key] = value


def _variants(entry: _RawEntry, shared: SharedSettings, base: Path) -> Variants:
    """Find what the entry names, and read the rest of it accordingly."""
    if entry.estimator is not None:
        return _estimator_variants(entry, shared)
    if entry.name in METHODS:
        return _learner_variants(entry, METHODS[entry.name], shared)
    if "." not in entry.name:
        raise InputError(f"there is no method {entry.name!r}.", _method_fix(entry.name))
    found = find_object(entry.name, base)
    if isinstance(found, Method):
        return _learner_variants(entry, found, shared)
    return _rival_class_variants(entry, shared)


def _method_fix(name: str) -> str:
    if "," in name:
        return f"Put a list in brackets: [{name}]."
    if name.endswith("Classifier"):
        return "Name a rival by its full import path, such as sklearn.ensemble.RandomForestClassifier."
    return suggestion(name, METHODS)


def _learner_variants(entry: _RawEntry, method: Method, shared: SharedSettings) -> Variants:
    """The method at each of its sizes, options and tree settings."""
    # With class weights, the baseline would no longer answer the majority class.
    class_weight = entry.pop_class_weight(None if method.is_baseline else shared.class_weight)
    if entry.input is not None:
        entry.values["input"] = entry.input  # it is no rival, so this is an option or a mistake
    sizes = _sizes(entry, method, shared)
    shared_trees, own_trees = _trees(entry, method, shared)
    options = _options(entry, method)
    check_limit("methods", len(sizes) * len(options) * len(shared_trees) * len(own_trees), "")

    stem = entry.label or (entry.name if entry.name in METHODS else method.name)
    variants: Variants = []
    for choice in product(sizes, options, shared_trees, own_trees):
        (_, size), (_, chosen_options), (_, shared_tree), (_, own_tree) = choice
        tree = shared_tree.model_copy(update=own_tree.model_dump(exclude_unset=True))
        spec = LearnerSpec.of_learner(make_learner(method, chosen_options, tree, size), entry.name)
        label = stem + "".join(suffix for suffix, _ in choice)
        variants.append((label, spec.with_class_weight(class_weight)))
    return variants


def _sizes(entry: _RawEntry, method: Method, shared: SharedSettings) -> list[tuple[str, int | None]]:
    """Each size with its suffix. None stands for the method's default."""
    if "ensemble_size" in entry.values:
        place = (*entry.place, "ensemble_size")
        sizes = read_each(entry.document, place, entry.values.pop("ensemble_size"), read_size)
    else:
        sizes = () if method.default_size is None else shared.sizes
    if len(sizes) > 1:
        return [(f"-{size}", size) for size in sizes]
    return [("", sizes[0] if sizes else None)]


def _trees(entry: _RawEntry, method: Method, shared: SharedSettings) -> tuple[Trees, Trees]:
    """The grid of the shared tree settings that the entry does not override, and the grid of its own."""
    own = read_trees(entry.document, (*entry.place, "tree"), entry.values.pop("tree", {}))
    overridden = {key for _, tree in own for key in tree.model_fields_set}
    kept = {key: value for key, value in shared.tree.items() if key not in overridden}
    inherited = read_trees(entry.document, ("tree",), kept)
    if method.is_baseline:  # it grows no tree, so a grid would only repeat it
        inherited = [("", tree) for _, tree in inherited[:1]]
    return inherited, own


def _options(entry: _RawEntry, method: Method) -> list[tuple[str, MethodOptions]]:
    """The grid of the method's options, from the keys that are left."""
    document, place, fields = entry.document, entry.place, method.options.model_fields
    for key in (entry.values.keys() & TreeSettings.model_fields.keys()) - fields.keys():
        entry.complain(key, "is a tree setting.", "Write ", Option(key, typed(entry.values.pop(key))), ".")

    def is_axis(key: str, items: list[Any]) -> bool:
        """For an option that takes a list, only a list of lists is a grid."""
        takes_list = key in fields and get_origin(fields[key].annotation) in (tuple, list)
        return not takes_list or (bool(items) and all(isinstance(item, list) for item in items))

    choices = _grid(document, place, with_keys(document, place, entry.values, fields), is_axis)
    return [
        (suffix, read_model(document, place, method.options, choice, beside=_KEYS))
        for suffix, choice in choices
    ]


def _rival_class_variants(entry: _RawEntry, shared: SharedSettings) -> Variants:
    """The class with each choice of its parameters. A list is a grid unless the parameter takes it whole."""
    given_weights = entry.values.get("class_weight")
    if not isinstance(given_weights, dict | None) and rivals.has_own_class_weight(entry.name):
        class_weight = None  # it stays the class's own parameter, which may take other words than ours
    else:
        class_weight = entry.pop_class_weight(shared.class_weight)

    rival = rivals.rival_class(entry.name)
    known, takes_any = rivals.parameter_defaults(rival), rivals.takes_any_parameter(rival)
    params = {}
    for key, value in entry.values.items():
        if key in known or (takes_any and key not in _KEYS):
            params[key] = typed(value)
        else:
            fix = suggestion(key, known) if known else "It takes none."
            entry.complain(key, f"is not a parameter of {rival.__name__}.", fix)

    def is_axis(key: str, items: list[Any]) -> bool:
        return not rivals.takes_value(rival, key, items)

    stem = entry.label or entry.name.rpartition(".")[2]
    return [
        (stem + suffix, RivalSpec.of_class(entry.name, choice, entry.input).with_class_weight(class_weight))
        for suffix, choice in _grid(entry.document, entry.place, params, is_axis)
    ]


def _estimator_variants(entry: _RawEntry, shared: SharedSettings) -> Variants:
    """The object as it is, which makes no grid. Its own class weights come before the shared ones."""
    is_shared = "class_weight" not in entry.values
    class_weight = entry.pop_class_weight(shared.class_weight)
    for key in entry.values:
        entry.complain(key, "does not apply to an estimator.", "Set it on the object.")
    steps = getattr(entry.estimator, "steps", [])[-_STEPS_IN_LABEL:]
    label = entry.label or "+".join(type(step).__name__ for _, step in steps) or entry.name.rpartition(".")[2]
    spec = RivalSpec.of_estimator(entry.estimator, entry.input)
    if is_shared and rivals.weighs_classes(entry.estimator):
        return [(label, spec)]
    return [(label, spec.with_class_weight(class_weight))]


def read_trees(document: Document, place: Place, values: object) -> Trees:
    """The grid of tree settings that `values` span."""
    if not isinstance(values, dict):
        return [("", read_model(document, place, TreeSettings, values))]  # which names the mistake
    with document.catching(place):
        choices = _grid(document, place, values, is_axis=lambda key, items: True)
        return [(suffix, read_model(document, place, TreeSettings, choice)) for suffix, choice in choices]
    return []


def _grid(
    document: Document, place: Place, values: dict[str, Any], is_axis: Callable[[str, list[Any]], bool]
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each way to choose one item from each list among `values` that `is_axis`, with its label's suffix."""
    axes = {
        key: {_as_label(item): item for _, item in each(document, (*place, key), value)}
        for key, value in values.items()
        if isinstance(value, list) and is_axis(key, value)
    }
    check_limit("methods", math.prod(map(len, axes.values())), "")
    for texts in product(*axes.values()):
        chosen = dict(zip(axes, texts, strict=True))
        suffix = "".join(f"-{key}={text}" for key, text in chosen.items() if len(axes[key]) > 1)
        yield suffix, values | {key: axes[key][text] for key, text in chosen.items()}


def _as_label(value: object) -> str:
    if isinstance(value, list):
        return "+".join(map(_as_label, value))
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return "".join(filter(str.isprintable, text))
