"""What the steps of encoding share: the table in hand, its notices, and which values count as unknown.

A value is made blank in three ways. `without_markers` removes the user's own markers from a whole table.
`EncodingContext.tidy` removes what is unknown in a column of any type, such as "?". `without_unknown_words`
removes words such as "NA", and is only for a column of numbers or dates.
"""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from c45ens.common.errors import InputError, Message, Option
from c45ens.common.wording import quoted
from c45ens.datasets.encoding._codes import mark_present
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.parsing import dates, numerals
from c45ens.datasets.parsing.labels import MIDNIGHT, as_integers_if_whole
from c45ens.datasets.raw import Factorized, RawColumn, RawTable

ALWAYS_UNKNOWN = frozenset(("", "?", *numerals.SPREADSHEET_ERRORS))
MARKERS_SHOWN = 5  # the most values that a message advises calling unknown
_SIGNED_INTEGERS = tuple(map(np.dtype, (np.int8, np.int16, np.int32, np.int64)))
_SMALL_INTEGERS = 256  # integers from 0 to below this are factorized by a lookup table, with no hashing
_MAX_OWN_CODES = 127  # `Factorized` adds 1 to its codes, which must not overflow even an int8


@dataclass(frozen=True)
class UnseenLevels:
    """A column of many rows to classify, none of which has a level that training had."""

    name: str
    found: list[Any]  # the values that it holds
    trained: tuple[Any, ...]  # the levels that it had in training


@dataclass(slots=True)
class EncodingContext:
    """One table on its way to being encoded, with what the steps have found to tell the user."""

    table: RawTable
    options: ReadOptions
    notices: list[Message] = field(default_factory=list)
    # In training, the values settle a column's spelling, unit and century. Later rows must follow those.
    is_training: bool = False
    # It came with its target, as a file does. An estimator's X did not: there a plain count is often meant.
    is_whole_table: bool = False
    unseen_levels: list[UnseenLevels] = field(default_factory=list)

    def note(self, problem: str, *fix: str | Option) -> None:
        self.notices.append(Message(problem, *fix))

    def mistake(
        self, name: str, values: Factorized, value: Any, problem: str, *fix: str | Option
    ) -> InputError:
        """An error at the first row of column `name` that holds `value`, which is `problem`'s subject."""
        row = values.first_row([other == value for other in values.uniques])
        return self.table.mistake(row, f"{quoted(str(value))} in column {name!r} {problem}", *fix)

    def tidy(self, column: RawColumn) -> Factorized:
        """A column factorized, with blanks for what is always unknown. Padding goes, unless it is meant."""
        values = column.values
        if not isinstance(values, Factorized):
            return _factorize_numbers(values)
        if column.tidy:
            return values
        stripped = [value.strip() if isinstance(value, str) else value for value in values.uniques]
        uniques = values.uniques if self.table.origin.as_spelt else stripped
        if not ALWAYS_UNKNOWN.isdisjoint(stripped):
            pairs = zip(uniques, stripped, strict=True)
            uniques = [None if bare in ALWAYS_UNKNOWN else value for value, bare in pairs]
        return values.map_values(uniques)


def as_nominal(name: str) -> Option:
    """The option that has a column's values taken as they are, for a message to advise."""
    return Option("types", {name: "nominal"})


def _factorize_numbers(numbers: Any) -> Factorized:
    if numbers.dtype in _SIGNED_INTEGERS and (present := mark_present(numbers, _SMALL_INTEGERS)) is not None:
        uniques = present.nonzero()[0].tolist()
        # 0, 1, 2... with no gap are their own codes, as class labels often are.
        if uniques[-1] < len(uniques) <= _MAX_OWN_CODES:
            return Factorized(numbers, uniques)
        return Factorized((present.cumsum() - 1).take(numbers), uniques)
    values = Factorized.of(numbers.astype(numbers.dtype.newbyteorder("="), copy=False))
    if values.codes.min(initial=0) < 0:  # NumPy holds integers as floats if some are missing
        return Factorized(values.codes, as_integers_if_whole(values.uniques))
    return values


def without_unknown_words(values: Factorized) -> Factorized:
    """For a column of numbers or dates: with blanks for "NA", "null" and the like, and without padding."""
    stripped = [value.strip() if isinstance(value, str) else value for value in values.uniques]
    return values.map_values([None if value in numerals.UNKNOWN else value for value in stripped])


def without_markers(table: RawTable, markers: Collection[str]) -> RawTable:
    """The table with blanks for the user's markers of unknown values."""
    if not markers:
        return table
    matcher = _Markers(markers, table.origin.decimal or ".")
    return replace(table, columns=[matcher.blank_out(column) for column in table.columns])


class _Markers:
    """Finds markers among values. One that is a number matches however it is written: -999 is -999.0."""

    def __init__(self, markers: Collection[str], decimal: str) -> None:
        self.texts = {marker.strip() for marker in markers}
        self.decimal = decimal
        # The user may write a marker with the file's decimal mark, or with a point.
        self.numbers = {_plain_number(text, mark) for text in self.texts for mark in (decimal, ".")} - {None}

    def matches(self, value: Any) -> bool:
        if isinstance(value, str):
            text = value.strip()
            if text in self.texts:
                return True
            return bool(self.numbers) and _plain_number(text, self.decimal) in self.numbers
        if isinstance(value, numerals.NUMBER_TYPES) and not isinstance(value, bool):
            return value in self.numbers
        return str(value).removesuffix(MIDNIGHT) in self.texts

    def blank_out(self, column: RawColumn) -> RawColumn:
        values, declared = column.values, column.declared
        if isinstance(values, Factorized):
            if declared and declared.levels:
                levels = tuple(level for level in declared.levels if not self.matches(level))
                declared = replace(declared, levels=levels)
            values = values.map_values([None if self.matches(value) else value for value in values.uniques])
            return replace(column, values=values, declared=declared)
        if declared and declared.kind == "date":
            markers = dates.to_seconds([text for text in self.texts if dates.is_date(text)], None)
        else:  # rounded as the column is, so that -99.9 is found among float32 values
            markers = np.array(list(self.numbers), values.dtype if values.dtype.kind == "f" else float)
        found = np.isin(values, markers)
        return replace(column, values=np.where(found, np.nan, values)) if found.any() else column


def _plain_number(text: str, mark: str) -> float | None:
    """None unless `text` is a plain number. With a leading zero it is a code: 099 is not 99."""
    is_plain = numerals.PLAIN[mark].fullmatch(text) and not numerals.ZERO_PADDED.match(text)
    return numerals.to_number(text, mark) if is_plain else None
