"""The flags and help text of every method, read from the declarations."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import click
from pydantic import Field, create_model
from pydantic.fields import FieldInfo

from c45ens.cli.options import from_options
from c45ens.common.errors import InputError, Message, Option
from c45ens.common.wording import quoted
from c45ens.datasets.labels import LabelIndex
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.schema import Label, Schema
from c45ens.ensembles import METHODS, Learner, make_learner
from c45ens.ensembles.class_weights import ClassWeight, read_class_weight
from c45ens.ensembles.costs import Costs, read_costs
from c45ens.tree import TreeSettings

_TAKERS: dict[str, dict[str, FieldInfo]] = defaultdict(dict)  # per option, the methods that declare it
for _method in METHODS.values():
    for _name, _field in _method.options.model_fields.items():
        _TAKERS[_name][_method.name] = _field


def _merged(fields: Mapping[str, FieldInfo]) -> tuple[Any, Any]:
    """One flag for all methods with an option of this name. Each method checks the value itself."""
    meanings = defaultdict(list)
    for method, field in fields.items():
        default = ",".join(field.default) if isinstance(field.default, tuple) else field.default
        meanings[field.description, default].append(method)
    text = " ".join(
        f"{description} [{', '.join(methods)}{'' if default is None else f'; default: {default}'}]"
        for (description, default), methods in meanings.items()
    )
    kinds = {field.annotation for field in fields.values()}
    is_list = any(isinstance(field.default, tuple) for field in fields.values())  # typed with commas
    return str if is_list or len(kinds) > 1 else kinds.pop(), Field(default=None, description=text)


_FLAGS: dict[str, Any] = {name: _merged(fields) for name, fields in _TAKERS.items()}
MethodFlags = create_model("MethodFlags", __config__={"defer_build": True}, **_FLAGS)


def learner_from(method: str, size: int | None, flags: Mapping[str, Any]) -> Learner:
    given = {name: flags[name] for name in _TAKERS if flags[name] is not None}
    if method in METHODS and (strays := [name for name in given if method not in _TAKERS[name]]):
        raise InputError(_stray(name, method) for name in strays)
    return make_learner(method, given, from_options(TreeSettings, flags), size)


def class_options(command: Callable[..., None]) -> Callable[..., None]:
    """The flags that name classes. They are read once the data is, since a label may hold `:` or `=`."""
    weight = click.option(
        "--class-weight",
        multiple=True,
        metavar="balanced|CLASS=FACTOR",
        help="Weigh a class's rows in training. Repeatable.",
    )
    cost = click.option(
        "--cost",
        "costs",
        multiple=True,
        metavar="TRUE:PREDICTED=COST",
        help="Predict the class of least expected cost. Other mistakes cost 1. Repeatable.",
    )
    return weight(cost(command))


def with_classes(learner: Learner, flags: Mapping[str, Any], schema: Schema) -> Learner:
    """The learner with the flags of `class_options`, checked against the data."""
    costs = costs_from(flags["costs"], schema.classes)
    learner = replace(learner, class_weight=class_weight_from(flags["class_weight"]), costs=costs)
    learner.check(schema)
    return learner


def class_weight_from(texts: Sequence[str]) -> ClassWeight:
    if [text.lower() for text in texts] == ["balanced"]:
        return "balanced"
    form, place = "CLASS=FACTOR, or balanced alone", Option("class_weight")
    pairs = [_with_number(text, form, place) for text in texts]
    if len(dict(pairs)) < len(pairs):
        raise InputError("one class has two weights.", "Keep one.", place=place)
    return read_class_weight(pairs)


def costs_from(texts: Sequence[str], classes: Sequence[Label]) -> Costs:
    index, form, place, triples = LabelIndex(classes), "TRUE:PREDICTED=COST", Option("costs"), []
    for text in texts:
        names, cost = _with_number(text, form, place)
        pairs = [(names[:at], names[at + 1 :]) for at, mark in enumerate(names) if mark == ":"]
        if not pairs:
            raise InputError(f"should be {form}, not {quoted(text)}.", place=place)
        known = [sum(index.find(name) >= 0 for name in pair) for pair in pairs]
        if known.count(2) > 1:
            fix = "Rename a class, or give the costs in a config."
            raise InputError(f"{quoted(names)} names more than one pair of classes.", fix, place=place)
        triples.append((*pairs[known.index(max(known))], cost))
    return read_costs(triples)


def _with_number(text: str, form: str, place: Option) -> tuple[str, float]:
    name, _, number = text.rpartition("=")
    with suppress(ValueError):
        if name:
            return name, float(number)
    raise InputError(f"should be {form}, not {quoted(text)}.", place=place)


def _stray(name: str, method: str) -> Message:
    takers = Option("method", None), f" {' or '.join(_TAKERS[name])}."
    return Message(f"not an option of {method}.", "It needs ", *takers, place=Option(name))


class MethodCommand(click.Command):
    """A command whose help lists the methods, and sorts its many options under headings."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        headings = {
            **dict.fromkeys(ReadOptions.model_fields, "Reading the data"),
            **dict.fromkeys(TreeSettings.model_fields, "Each tree"),
            **dict.fromkeys(_TAKERS, "Options of some methods"),
        }
        sections: dict[str, list[tuple[str, str]]] = {"Options": [], "Methods": []}
        for method in METHODS.values():
            size = f" [size: {method.default_size}]" if method.default_size else ""
            sections["Methods"].append((method.name, method.summary + size))
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                sections.setdefault(headings.get(parameter.name or "", "Options"), []).append(record)
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records)
