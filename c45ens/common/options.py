"""Options are pydantic fields, declared once. What pydantic finds wrong with them is worded here."""

from collections.abc import Collection, Mapping
from decimal import Decimal, InvalidOperation
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from c45ens.common.errors import InputError, Message, Option
from c45ens.common.wording import quoted, suggestion

AnyOptions = TypeVar("AnyOptions", bound=BaseModel)


class Options(BaseModel):
    """Checked, immutable settings. A field's description is its help text."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


def checked(model: type[AnyOptions], values: Mapping[str, Any]) -> AnyOptions:
    """`model` from a user's values, or an InputError with a message for each mistake."""
    try:
        return model.model_validate(dict(values))
    except ValidationError as error:
        raise InputError(mistakes(error, model.model_fields)) from None


def mistakes(error: ValidationError, known: Collection[str] = ()) -> list[Message]:
    """One message per wrong option, placed at it. `known` are the names to suggest for an unknown one."""
    found: dict[Option | str, Message] = {}
    for detail in error.errors():
        place = Option(str(detail["loc"][0])) if detail["loc"] else ""
        # From "Input should be a valid integer, unable to parse...", only "should be a valid integer".
        text = detail["msg"].removeprefix("Value error, ").removeprefix("Input ").partition(", unable to")[0]
        if detail["type"] == "extra_forbidden":
            fix = suggestion(str(detail["loc"][-1]), known) if known else "Leave it out."
            message = Message("there is no such option here.", fix, place=place)
        elif detail["type"] == "missing" or not place:
            message = Message(f"{text.rstrip('.')}.", place=place)
        else:
            message = Message(f"{text.rstrip('.')}, not {quoted(detail['input'])}.", place=place)
        found.setdefault(place, message)
    return list(found.values())


def read_rate(value: object) -> float:
    """A share below 1, written as 0.007 or as 0.7%: both give the same double."""
    text = str(value).strip()
    try:
        rate = Decimal(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if 0 <= float(rate) < 1:
            return abs(float(rate))  # -0 becomes 0
    except (InvalidOperation, ArithmeticError):
        raise InputError(f"{quoted(value)} is not a rate.", "Write a share such as 0.05, or 5%.") from None
    if rate.is_finite() and 1 <= rate < 100 and "%" not in text:
        raise InputError(f"{text} is not a share below 1.", f"Write {text}% or {rate / 100}.")
    raise InputError(f"{text} is out of range.", "Give a share from 0 to below 1, such as 0.05.")
