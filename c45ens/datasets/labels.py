"""When two spellings are one label, and in which order labels come."""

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

_ANSWERS = frozenset("YNTFMyntfm")
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")
_POINT_ZERO = re.compile(r"(-?[0-9]+)[.,]0{1,2}")
_MOMENT = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})[T ]([0-9:.]{8,})")
MIDNIGHT = " 00:00:00"
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # full-width forms of ASCII
_STORABLE = frozenset((str, int, float, bool))
_DECIMAL = re.compile(r"[+-]?[0-9]{1,15}(?:[.,][0-9]{1,2}|\.[0-9]+)?")


class LabelIndex:
    """Finds a label as it is, else as it prints (1 and "1"), else by its meaning ("01", "YES")."""

    def __init__(self, labels: Sequence[Label]) -> None:
        self.labels = labels
        self.exact = {label: position for position, label in enumerate(labels)}

    def find(self, label: Label) -> int:
        """-1 if there is no such label, or more than one."""
        if (position := self.exact.get(label)) is not None:
            return position
        if (position := self._printed.get(str(label).strip())) is not None:
            return position
        position = self._meant.get(meaning := self._meaning(label), -1)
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
        return are_answers(self.labels) or tuple(self.labels[1:]) == (BLANK_LEVEL,)

    def _meaning(self, label: Label) -> Label:
        if isinstance(label, str) and _DECIMAL.fullmatch(label.strip()):
            return float(label.replace(",", "."))
        return fold_case(str(label) if isinstance(label, bool) else label, self._are_answers)


def are_answers(labels: Iterable[Label]) -> bool:
    """Whether the labels are the letters that forms ask for, in which case means nothing."""
    return all(label in _ANSWERS or label == BLANK_LEVEL for label in labels)


def as_labels(values: list[Any]) -> list[Any]:
    """Typed cells as what a model file can hold."""
    if _STORABLE.issuperset(map(type, values)):
        return values
    labels = list(map(_as_label, values))
    moments = [at for at, value in enumerate(values) if isinstance(value, datetime | np.datetime64)]
    if all(str(labels[at]).endswith(MIDNIGHT) for at in moments):  # days, as a CSV file has them
        for at in moments:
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
    if moment := _MOMENT.fullmatch(text):
        return f"{moment[1]} {moment[2]}".removesuffix(MIDNIGHT)
    return whole[1] if (whole := _POINT_ZERO.fullmatch(text)) else text


def fold_case(label: Label, is_answer: bool) -> Label:
    """Plain, in lower case and with no full stop. A code whose case may matter (A, Aa, AaBb) keeps it."""
    if not isinstance(label, str):
        return label
    text = plain_spelling(label if label.isascii() else label.translate(_NARROW))
    if text.endswith(".") and text[-3:-1].isalpha():
        text = text[:-1]
    folded = text.casefold()
    is_word = is_answer or len(text) > 2 or folded in ("no", "ok")
    return folded if is_word and (text.isupper() or text.istitle() or text[1:].islower()) else text


def as_integers_if_whole(labels: list[Label]) -> list[Label]:
    """Whole numbers as integers, if that is what all the labels are and no spelling is lost."""
    if all(
        _WHOLE.fullmatch(x) if isinstance(x, str) else isinstance(x, float) and x % 1 == 0 for x in labels
    ):
        return [int(label) for label in labels]
    return labels


def in_order(labels: Iterable[Label]) -> tuple[Label, ...]:
    """Sorted. Numbers among words go by their spelling, as they do where all cells are text."""
    found = list(labels)
    return tuple(sorted(found, key=str if any(isinstance(label, str) for label in found) else float))
