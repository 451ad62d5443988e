"""When two spellings are one label, and in which order labels come. A label is a level or a class."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from enum import Enum
from functools import cached_property
from numbers import Real
from typing import Any
from unicodedata import normalize

import numpy as np

from c45ens.datasets.parsing.numerals import ZERO_PADDED

Label = str | int | float | bool
BLANK_LEVEL = "(blank)"  # of a column whose unknown values are a level

EPOCH = datetime(1970, 1, 1)  # a date is encoded as the seconds since this moment
MIDNIGHT = " 00:00:00"  # what a date prints after its day, if it is held as a timestamp

_ANSWERS = frozenset("YNTFMyntfm")  # yes or no, true or false, male or female
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")  # fits an int64, and prints as it is spelt
_POINT_ZERO = re.compile(r"(-?[0-9]+)[.,]0{1,2}")  # 1.0 or 1,00; but 1.000 may be a thousand
_DECIMAL = re.compile(r"[+-]?[0-9]{1,15}(?:[.,][0-9]{1,2}|\.[0-9]+)?")
_TIMESTAMP = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})[T ]([0-9:.]{8,})")
_FULL_WIDTH_TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_STORABLE = frozenset((str, int, float, bool))


class LabelIndex:
    """Finds a label as it is, else as it prints (1 and "1"), else by its meaning ("01", "YES")."""

    def __init__(self, labels: Sequence[Label]) -> None:
        self.labels = labels
        self.exact = {label: position for position, label in enumerate(labels)}

    def find(self, label: Label) -> int:
        """The label's position; -1 if there is no such label, or more than one."""
        if (position := self.exact.get(label)) is not None:
            return position
        if (position := self._printed.get(str(label).strip())) is not None:
            return position
        meaning = self._meaning(label)
        position = self._meant.get(meaning, -1)
        if position >= 0 and isinstance(label, str) and isinstance(meaning, float) and self._are_codes:
            return position if plain_spelling(label) == plain_spelling(self.labels[position]) else -1
        return position

    @cached_property
    def _are_codes(self) -> bool:
        """Among labels such as 042 or V27, digits are spelling: 0042 is not 042, nor is 250.10 250.1."""
        texts = [label.strip() for label in self.labels if isinstance(label, str) and label != BLANK_LEVEL]
        return any(ZERO_PADDED.match(text) or not _DECIMAL.fullmatch(text) for text in texts)

    @cached_property
    def _printed(self) -> dict[str, int]:
        return {str(label).strip(): position for position, label in enumerate(self.labels)}

    @cached_property
    def _meant(self) -> dict[Label, int]:
        positions: dict[Label, int] = {}
        for position, meaning in enumerate(map(self._meaning, self.labels)):
            positions[meaning] = -1 if meaning in positions else position
        return positions

    @cached_property
    def _are_answers(self) -> bool:
        is_tick_box = tuple(self.labels[1:]) == (BLANK_LEVEL,)
        return is_tick_box or are_answers(self.labels)

    def _meaning(self, label: Label) -> Label:
        """What is left of a label without its spelling: a float for a number, and folded text for a word."""
        if isinstance(label, str) and _DECIMAL.fullmatch(label.strip()):
            return float(label.replace(",", "."))
        return fold_case(str(label) if isinstance(label, bool) else label, self._are_answers)


def are_answers(labels: Iterable[Label]) -> bool:
    """Whether the labels are the letters that forms ask for, in which case means nothing."""
    return all(label in _ANSWERS or label == BLANK_LEVEL for label in labels)


def as_labels(values: list[Any]) -> list[Any]:
    """Typed values as the types that a model file can hold: str, int, float and bool."""
    if _STORABLE.issuperset(map(type, values)):
        return values
    labels = list(map(_as_label, values))
    timestamps = [at for at, value in enumerate(values) if isinstance(value, datetime | np.datetime64)]
    if all(str(labels[at]).endswith(MIDNIGHT) for at in timestamps):  # days, as a CSV file has them
        for at in timestamps:
            labels[at] = labels[at].removesuffix(MIDNIGHT)
    return labels


def _as_label(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.astype("M8[us]").item() if value.dtype.kind == "M" else value.item()
    if type(value) in _STORABLE:
        return value
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return float(value) if isinstance(value, Real | Decimal) and not isinstance(value, Enum) else str(value)


def plain_spelling(label: Label) -> str:
    """With plain spaces, 1 for 1.0, and a date for its midnight."""
    text = normalize("NFC", " ".join(str(label).split()))
    if timestamp := _TIMESTAMP.fullmatch(text):
        return f"{timestamp[1]} {timestamp[2]}".removesuffix(MIDNIGHT)
    return whole[1] if (whole := _POINT_ZERO.fullmatch(text)) else text


def fold_case(label: Label, is_answer: bool) -> Label:
    """A word in its plain spelling, in lower case and with no full stop.

    A code whose case may matter (A, Aa, AaBb) keeps its case, unless it `is_answer`, as Y and N are.
    """
    if not isinstance(label, str):
        return label
    text = plain_spelling(label if label.isascii() else label.translate(_FULL_WIDTH_TO_ASCII))
    if text.endswith(".") and text[-3:-1].isalpha():
        text = text[:-1]
    folded = text.casefold()
    is_word = is_answer or len(text) > 2 or folded in ("no", "ok")
    has_usual_case = text.isupper() or text.istitle() or text[1:].islower()
    return folded if is_word and has_usual_case else text


def as_integers_if_whole(labels: list[Label]) -> list[Label]:
    """The labels as integers, if all are whole numbers and no spelling is lost; or else as they are."""
    return [int(label) for label in labels] if all(map(_is_whole, labels)) else labels


def _is_whole(label: Label) -> bool:
    if isinstance(label, str):
        return _WHOLE.fullmatch(label) is not None
    return isinstance(label, float) and label % 1 == 0


def in_order(labels: Iterable[Label]) -> tuple[Label, ...]:
    """Sorted. Numbers among words go by their spelling, as they do where all values are text."""
    found = list(labels)
    return tuple(sorted(found, key=str if any(isinstance(label, str) for label in found) else float))
