"""Reading single values from a config. A mistake is noted in the document, and the reading goes on."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError

from c45ens.common.errors import InputError, Option
from c45ens.common.limits import check_limit
from c45ens.common.names import canonical
from c45ens.common.options import mistakes
from c45ens.common.wording import quoted
from c45ens.experiment.config.document import Document, Place

Model = TypeVar("Model", bound=BaseModel)
T = TypeVar("T")

_LONGEST_LABEL = 200


def with_keys(
    document: Document, place: Place, values: dict[str, Any], known: Collection[str]
) -> dict[str, Any]:
    """`values` with keys spelt as in `known`. A key left empty counts as left out."""
    respelt: dict[str, Any] = {}
    for key, value in values.items():
        name = canonical(key, known)
        if name in respelt:
            document.complain((*place, key), f"repeats {name!r}.", "Keep one.")
        document.rename((*place, key), (*place, name))
        respelt[name] = value
    return {key: value for key, value in respelt.items() if value is not None or key not in known}


def each(document: Document, place: Place, value: object) -> Iterator[tuple[Place, Any]]:
    """The items of a setting that takes one value or a list."""
    if not isinstance(value, list):
        yield place, value
        return
    if not value:
        document.complain(place, "the list is empty.", "Give at least one value.")
    for index, item in enumerate(value):
        yield (*place, index), item


def read_model(
    document: Document, place: Place, model: type[Model], values: object, beside: Collection[str] = ()
) -> Model:
    """`model` from those of `values` that are right, and its defaults for the rest.

    `beside` are other keys that may stand there, which are suggested for a misspelt one.
    """
    fields = model.model_fields
    if not isinstance(values, dict):
        example = Option(next(iter(fields)))
        document.complain(place, f"needs keys and values, not {quoted(values)}.", "Write ", example, ".")
        return model()
    given = with_keys(document, place, values, fields)
    for key, value in given.items():
        if key in fields and isinstance(value, str) and get_origin(fields[key].annotation) is Literal:
            given[key] = canonical(value, list(map(str, get_args(fields[key].annotation))))
    try:
        return model.model_validate(given)
    except ValidationError as error:
        with document.catching(place):
            raise InputError(mistakes(error, [*fields, *beside])) from None
        wrong = {detail["loc"][0] for detail in error.errors() if detail["loc"]}
    try:
        return model.model_validate({key: value for key, value in given.items() if key not in wrong})
    except ValidationError:
        return model()


def read_one(document: Document, place: Place, value: object, read: Callable[[object], T | None]) -> T | None:
    """`read(value)`, or None if it refuses the value."""
    with document.catching(place):
        return read(value)
    return None


def read_each(document: Document, place: Place, value: object, read: Callable[[object], T]) -> tuple[T, ...]:
    """The distinct values, in their order, of those items that `read` accepts."""
    found = []
    for item_place, item in each(document, place, value):
        with document.catching(item_place):
            found.append(read(item))
    return tuple(dict.fromkeys(found))


def read_size(value: object) -> int:
    """An ensemble's size, written as 50 or 50.0."""
    if not re.fullmatch(r"0*[1-9]\d{0,30}(\.0*)?", str(value).strip()):
        raise InputError(f"should be a whole number from 1 up, not {quoted(value)}.")
    size = int(str(value).partition(".")[0])
    check_limit("ensemble members", size, "")
    return size


def read_label(document: Document, place: Place, value: object) -> str:
    label = " ".join(str(value).split())
    is_scalar = isinstance(value, str | int | float)
    if not (is_scalar and 0 < len(label) <= _LONGEST_LABEL and label.isprintable()):
        document.complain(place, f"a label is text of 1 to {_LONGEST_LABEL} characters, not {quoted(value)}.")
    return label
