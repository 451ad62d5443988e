"""Every method's flags and help, read from the declarations, and the learner that the flags ask for."""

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
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.parsing.labels import LabelIndex
from c45ens.datasets.schema import Label, Schema
from c45ens.datasets.weights import ClassWeight
from c45ens.ensembles import METHODS, Learner, make_learner, method_name
from c45ens.ensembles.class_weights import read_class_weight
from c45ens.ensembles.costs import Costs, read_costs
from c45ens.tree import TreeSettings


def _fields_by_option() -> dict[str, dict[str, FieldInfo]]:
    """For the name of each option, the methods that take it, each with its own declaration of it."""
    fields: dict[str, dict[str, FieldInfo]] = defaultdict(dict)
    for method in METHODS.values():
        for name, field in method.options.model_fields.items():
            fields[name][method.name] = field
    return dict(fields)


def _shared_field(fields: Mapping[str, FieldInfo]) -> tuple[Any, Any]:
    """The type and field of the one flag that serves all the methods with an option of some name.

    The flag has no default and no limits, since each method applies its own. Its help has a sentence for each
    distinct meaning and default, followed by the methods that have them.
    """
    methods_by_meaning = defaultdict(list)
    for method, field in fields.items():
        default = ",".join(field.default) if isinstance(field.default, tuple) else field.default
        methods_by_meaning[field.description, default].append(method)
    sentences = []
    for (description, default), methods in methods_by_meaning.items():
        default_note = "" if default is None else f"; default: {default}"
        sentences.append(f"{description} [{', '.join(methods)}{default_note}]")
    types = {field.annotation for field in fields.values()}
    is_list = any(isinstance(field.default, tuple) for field in fields.values())  # typed with commas
    flag_type = str if is_list or len(types) > 1 else types.pop()
    return flag_type, Field(default=None, description=" ".join(sentences))


_FIELDS_BY_OPTION = _fields_by_option()
_SHARED_FIELDS: dict[str, Any] = {name: _shared_field(fields) for name, fields in _FIELDS_BY_OPTION.items()}
# `model_options` makes the flags from this. It validates nothing, so pydantic need not build it.
MethodFlags = create_model("MethodFlags", __config__={"defer_build": True}, **_SHARED_FIELDS)


def learner_from(spelt: str, size: int | None, flags: Mapping[str, Any]) -> Learner:
    """The learner for the method that a user spelt so, with the flags of `MethodFlags` and `TreeSettings`."""
    method = method_name(spelt.lower())
    given = {name: flags[name] for name in _FIELDS_BY_OPTION if flags[name] is not None}
    if method in METHODS and (strays := [name for name in given if method not in _FIELDS_BY_OPTION[name]]):
        raise InputError(_not_an_option(name, method) for name in strays)
    return make_learner(method, given, from_options(TreeSettings, flags), size)


def _not_an_option(name: str, method: str) -> Message:
    fix = "It needs ", Option("method", None), f" {' or '.join(_FIELDS_BY_OPTION[name])}."
    return Message(f"not an option of {method}.", *fix, place=Option(name))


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
    """The class weights that the values of --class-weight give."""
    if [text.lower() for text in texts] == ["balanced"]:
        return "balanced"
    form, place = "CLASS=FACTOR, or balanced alone", Option("class_weight")
    pairs = [_with_number(text, form, place) for text in texts]
    if len(dict(pairs)) < len(pairs):
        raise InputError("one class has two weights.", "Keep one.", place=place)
    return read_class_weight(pairs)


def costs_from(texts: Sequence[str], classes: Sequence[Label]) -> Costs:
    """The costs that the values of --cost give.

    A label may itself hold a colon. So each colon is tried, and the one that names most of `classes` wins.
    """
    form, place = "TRUE:PREDICTED=COST", Option("costs")
    index = LabelIndex(classes)
    triples = []
    for text in texts:
        names, cost = _with_number(text, form, place)
        pairs = [(names[:at], names[at + 1 :]) for at, mark in enumerate(names) if mark == ":"]
        if not pairs:
            raise InputError(f"should be {form}, not {quoted(text)}.", place=place)
        n_known = [sum(index.find(name) >= 0 for name in pair) for pair in pairs]
        if n_known.count(2) > 1:
            fix = "Rename a class, or give the costs in a config."
            raise InputError(f"{quoted(names)} names more than one pair of classes.", fix, place=place)
        true, predicted = pairs[n_known.index(max(n_known))]
        triples.append((true, predicted, cost))
    return read_costs(triples)


def _with_number(text: str, form: str, place: Option) -> tuple[str, float]:
    """Split NAME=NUMBER at its last equals sign. `form` says in the error what was expected."""
    name, _, number = text.rpartition("=")
    with suppress(ValueError):
        if name:
            return name, float(number)
    raise InputError(f"should be {form}, not {quoted(text)}.", place=place)


class MethodCommand(click.Command):
    """A command whose help lists the methods, and sorts its many options under headings."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        headings = {
            **dict.fromkeys(ReadOptions.model_fields, "Reading the data"),
            **dict.fromkeys(TreeSettings.model_fields, "Each tree"),
            **dict.fromkeys(_FIELDS_BY_OPTION, "Options of some methods"),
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
