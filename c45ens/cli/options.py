"""Command-line options made from the fields of a pydantic model, so that each is declared once."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

import click
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from c45ens.cli.messages import as_flag
from c45ens.common.errors import Option
from c45ens.common.options import checked

Command = TypeVar("Command", bound=Callable[..., Any])
Model = TypeVar("Model", bound=BaseModel)


def model_options(model: type[BaseModel], without: Collection[str] = ()) -> Callable[[Command], Command]:
    """Add an option per field. The command gets them by field name, as None where not given."""

    def decorate(command: Command) -> Command:
        for name, field in reversed(model.model_fields.items()):
            if name not in without:
                command = _option(name, field)(command)
        return command

    return decorate


def from_options(model: type[Model], values: Mapping[str, Any]) -> Model:
    """The model that a command's options describe. Values that are not its fields are passed over."""
    given = {name: values[name] for name in model.model_fields if values.get(name) is not None}
    return checked(model, given)


def _option(name: str, field: FieldInfo) -> Callable[[Command], Command]:
    """The click option for a field. It only converts text: the model checks values and gives defaults."""
    kind: Any = field.annotation
    if get_origin(kind) in (Union, UnionType):
        members = [member for member in get_args(kind) if member is not NoneType]
        kind = members[0] if len(members) == 1 else str
    flag = as_flag(Option(name))
    text = field.description or ""
    if get_origin(kind) is dict:
        _key_type, value_type = get_args(kind)
        choices = "|".join(get_args(value_type))  # none, unless it is a Literal
        metavar = f"NAME=[{choices or 'VALUE'}]"
        return click.option(
            flag, name, multiple=True, metavar=metavar, callback=_pairs, help=f"{text} Repeatable."
        )
    if get_origin(kind) in (list, tuple):
        return click.option(flag, name, multiple=True, callback=_items, help=f"{text} Repeatable.")
    if field.default is not None and not field.is_required():
        text = f"{text}  [default: {field.default}]"
    if kind is bool:
        return click.option(f"{flag}/--no-{flag[2:]}", name, default=None, help=text)
    if get_origin(kind) is Literal:
        kind = click.Choice(get_args(kind), case_sensitive=False)
    elif kind is Path:
        kind = click.Path(path_type=Path)
    elif kind not in (int, float):
        kind = str
    return click.option(flag, name, type=kind, default=None, help=text)


def _items(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> list[str] | None:
    """A repeated option's values, or None if it was not given."""
    return list(values) or None


def _pairs(
    _context: click.Context, _option: click.Parameter, values: tuple[str, ...]
) -> dict[str, str] | None:
    """A repeated NAME=VALUE option as a dict, or None if it was not given. A name may hold an equals sign."""
    for value in values:
        if "=" not in value:
            raise click.BadParameter(f"write {value!r} as NAME=VALUE.")
    return dict(value.rsplit("=", 1) for value in values) or None
