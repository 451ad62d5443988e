"""What the steps of encoding share: the table in hand, its notices, and its cells made tidy."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError, Message, Option
from c45ens.common.wording import quoted
from c45ens.datasets import dates
from c45ens.datasets.encoding._codes import mark_present
from c45ens.datasets.labels import BLANK_LEVEL, natural
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.parsing import numerals
from c45ens.datasets.raw import Factorized, RawColumn, RawTable
from c45ens.datasets.schema import Attribute

BLANK = frozenset(("", "?", *numerals.ERRORS))  # unknown in a column of any type
MARKERS_SHOWN = 5  # in the advice to call them unknown
_INDICES = tuple(map(np.dtype, (np.int8, np.int16, np.int32, np.int64)))
_SMALL_CODES = 256


@dataclass(slots=True)
class EncodingContext:
    """One table on its way to being encoded."""

    table: RawTable
    options: ReadOptions
    notices: list[Message] = field(default_factory=list)
    is_training: bool = False  # so that what the cells show is settled now, not taken from the attribute
    unseen_levels: list["UnseenLevels"] = field(default_factory=list)

    def note(self, problem: str, *fix: str | Option) -> None:
        self.notices.append(Message(problem, *fix))

    def mistake(
        self, name: str, values: Factorized, value: Any, problem: str, *fix: str | Option
    ) -> InputError:
        """An error at the first cell that holds `value`."""
        row = values.first_row([other == value for other in values.uniques])
        shown = quoted(str(value))
        return self.table.mistake(row, f"{shown} in column {name!r} {problem}", *fix)

    def tidy(self, column: RawColumn) -> Factorized:
        """The cells by value, with marks for "unknown" as blanks, and without what only pads them."""
        values = column.values
        if not isinstance(values, Factorized):
            return _factorize_numbers(values)
        if column.tidy:
            return values
        stripped = [value.strip() if isinstance(value, str) else value for value in values.uniques]
        uniques = values.uniques if self.table.origin.as_spelt else stripped
        if not BLANK.isdisjoint(stripped):
            uniques = [
                None if bare in BLANK else value for value, bare in zip(uniques, stripped, strict=True)
            ]
        return values.map_values(uniques)


@dataclass(frozen=True)
class UnseenLevels:
    """A column to classify with many cells, none of them a level that training had."""

    name: str
    values: list[Any]
    levels: tuple[Any, ...]


def as_nominal(name: str) -> Option:
    """The way to have a column's values taken as they are."""
    return Option("types", {name: "nominal"})


def without_unknown_words(values: Factorized) -> Factorized:
    """For a column of numbers or dates, where NA and its kin are no values."""
    stripped = [value.strip() if isinstance(value, str) else value for value in values.uniques]
    return values.map_values([None if value in numerals.UNKNOWN else value for value in stripped])


def _factorize_numbers(numbers: Any) -> Factorized:
    if numbers.dtype in _INDICES and (present := mark_present(numbers, _SMALL_CODES)) is not None:
        uniques = present.nonzero()[0].tolist()
        return Factorized(
            numbers if len(uniques) > uniques[-1] else (present.cumsum() - 1).take(numbers), uniques
        )
    values = Factorized.of(numbers.astype(numbers.dtype.newbyteorder("="), copy=False))
    # Floats are how integers with gaps are held.
    return Factorized(values.codes, natural(values.uniques)) if values.codes.min(initial=0) < 0 else values


def without_markers(table: RawTable, markers: Collection[str]) -> RawTable:
    """The table with blanks for the markers. One that is a number stands for it however it is written."""
    if not markers:
        return table
    texts, mark = {marker.strip() for marker in markers}, table.origin.decimal or "."
    numbers = {_number(text, mark) for text in texts} | {_number(text, ".") for text in texts}
    numbers.discard(None)

    def is_marker(value: Any) -> bool:
        if isinstance(value, str):
            return value.strip() in texts or bool(numbers and _number(value.strip(), mark) in numbers)
        if isinstance(value, numerals.AMOUNT) and not isinstance(value, bool):
            return value in numbers
        return str(value).removesuffix(" 00:00:00") in texts

    def blanked(column: RawColumn) -> RawColumn:
        values, declared = column.values, column.declared
        if isinstance(values, Factorized):
            if declared and declared.levels:
                declared = replace(declared, levels=tuple(x for x in declared.levels if not is_marker(x)))
            values = values.map_values([None if is_marker(value) else value for value in values.uniques])
            return replace(column, values=values, declared=declared)
        if declared and declared.kind == "date":
            days = [text for text in texts if dates.is_date(text)]
            found = np.isin(values, dates.to_seconds(days, None))
        else:
            found = np.isin(
                values, np.array(list(numbers), values.dtype if values.dtype.kind == "f" else float)
            )
        return replace(column, values=np.where(found, np.nan, values)) if found.any() else column

    return replace(table, columns=list(map(blanked, table.columns)))


def _number(text: str, mark: str) -> float | None:
    """099 is a code of its own."""
    is_plain = numerals.PLAIN[mark].fullmatch(text) and not numerals.PADDED.match(text)
    return numerals.to_number(text, mark) if is_plain else None


def with_blank_level(attribute: Attribute, values: Floats) -> Attribute:
    """A nominal attribute whose unknown values are a level. Its `values` are changed to match."""
    levels = tuple(dict.fromkeys((*attribute.levels, BLANK_LEVEL)))
    values[np.isnan(values)] = levels.index(BLANK_LEVEL)
    return replace(attribute, levels=levels, blank=BLANK_LEVEL)
