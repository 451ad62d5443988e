"""Reading single values from a config. A mistake is noted in the document, and the reading goes on."""

import re
from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal, InvalidOperation
from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError

from c45ens.common.errors import InputError
from c45ens.common.limits import check_limit
from c45ens.common.names import canonical
from c45ens.common.wording import quoted, suggestion
from c45ens.experiment.config.document import Document, Place

Model = TypeVar("Model", bound=BaseModel)

_LONGEST_LABEL = 200


def with_keys(
    document: Document, place: Place, values: dict[str, Any], known: Collection[str]
) -> dict[str, Any]:
    """`values` with keys spelt as in `known`. A key left empty counts as left out."""
    respelt: dict[str, Any] = {}
    for key, value in values.items():
        name = canonical(key, known)
        if name in respelt:
            document.complain((*place, key), f"repeats {name!r}. Keep one.")
        document.rename((*place, key), (*place, name))
        respelt[name] = value
    return {key: value for key, value in respelt.items() if value is not None or key not in known}


def each(document: Document, place: Place, value: object) -> Iterator[tuple[Place, Any]]:
    """The items of a setting that takes one value or a list."""
    if not isinstance(value, list):
        yield place, value
        return
    if not value:
        document.complain(place, "the list is empty. Give at least one value.")
    for index, item in enumerate(value):
        yield (*place, index), item


def read_model(
    document: Document, place: Place, model: type[Model], values: object, beside: Collection[str] = ()
) -> Model:
    """`model` from those of `values` that are right. `beside` are other keys that may stand there."""
    fields = model.model_fields
    if not isinstance(values, dict):
        document.complain(
            place, f"needs keys and values, such as `{next(iter(fields))}: ...`, not {quoted(values)}."
        )
        return model()
    given = with_keys(document, place, values, fields)
    for key, value in given.items():
        if key in fields and isinstance(value, str) and get_origin(fields[key].annotation) is Literal:
            given[key] = canonical(value, list(map(str, get_args(fields[key].annotation))))
    try:
        return model.model_validate(given)
    except ValidationError as error:
        for detail in error.errors():
            document.complain((*place, *detail["loc"][:1]), _explain(detail, [*fields, *beside]))
        wrong = {detail["loc"][0] for detail in error.errors() if detail["loc"]}
    try:
        return model.model_validate({key: value for key, value in given.items() if key not in wrong})
    except ValidationError:
        return model()


def _explain(detail: Mapping[str, Any], known: Collection[str]) -> str:
    if detail["type"] == "extra_forbidden":
        return f"there is no such key here. {suggestion(str(detail['loc'][-1]), known)}"
    message = detail["msg"].removeprefix("Value error, ").removeprefix("Input ").partition(", unable to")[0]
    return f"{message.rstrip('.')}, not {quoted(detail['input'])}." if detail["loc"] else message


def read_noise(document: Document, place: Place, value: object) -> tuple[float, ...]:
    rates = set()
    for spot, item in each(document, place, value):
        text = str(item).strip()
        try:
            rate = Decimal(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
            valid = 0 <= float(rate) < 1
        except (InvalidOperation, ArithmeticError):
            document.complain(spot, f"{quoted(item)} is not a rate. Write a share such as 0.05, or 5%.")
            continue
        if valid:
            rates.add(abs(float(rate)))
        elif rate.is_finite() and 1 <= rate < 100 and "%" not in text:
            document.complain(spot, f"{text} is not a share below 1. Write {text}% or {rate / 100}.")
        else:
            document.complain(spot, f"{text} is out of range. Give a share from 0 to below 1, such as 0.05.")
    return tuple(sorted(rates))


def read_sizes(document: Document, place: Place, value: object) -> tuple[int, ...]:
    sizes = []
    for spot, item in each(document, place, value):
        if not re.fullmatch(r"0*[1-9]\d{0,30}(\.0*)?", str(item).strip()):
            document.complain(spot, f"should be a whole number from 1 up, not {quoted(item)}.")
            continue
        size = int(str(item).partition(".")[0])
        try:
            check_limit("ensemble members", size, "too large")
        except InputError as error:
            document.complain(spot, str(error))
        else:
            sizes.append(size)
    return tuple(dict.fromkeys(sizes))


def read_label(document: Document, place: Place, value: object) -> str:
    label = " ".join(str(value).split())
    if not (
        isinstance(value, str | int | float) and 0 < len(label) <= _LONGEST_LABEL and label.isprintable()
    ):
        document.complain(place, f"a label is text of 1 to {_LONGEST_LABEL} characters, not {quoted(value)}.")
    return label
