"""Numbers and dates from cells. A typed cell gives its own value; only text is parsed."""

from typing import Any

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.errors import Option
from c45ens.datasets import dates, numerals
from c45ens.datasets.encoding.cells import Reading, as_nominal, without_unknown_words
from c45ens.datasets.raw import Coded
from c45ens.datasets.schema import Attribute


def measure(
    reading: Reading, cells: Coded, attribute: Attribute, *, guessed: bool = False
) -> tuple[Floats, str | None]:
    """Tidy cells as `attribute` reads them, and how they were spelt. `guessed` is said of its kind."""
    cells, name = without_unknown_words(cells), attribute.name
    values, spelling = (_dates if attribute.kind == "date" else _numbers)(reading, cells, attribute)
    if (wrong := np.isnan(values)).any():
        value = cells.values[wrong.argmax()]
        what = f"a {spelling or 'valid'} date" if attribute.kind == "date" else "a number"
        if attribute.kind == "numeric" and isinstance(value, str) and numerals.is_number(value):
            what = f"a number with {spelling!r} as its decimal mark"
        fix: list[str | Option] = ["Correct it, or write ? for unknown."]
        if guessed:
            fix += [" If the column holds labels, use ", as_nominal(name), "."]
        raise reading.mistake(name, cells, value, f"is not {what}.", *fix)
    return cells.spread(values), spelling


def _parted(cells: Coded, typed: Any) -> tuple[Any, list[Any], list[str]]:
    """Which values are of the class `typed`, those values, and the others as text."""
    is_typed = np.array([isinstance(value, typed) for value in cells.values], dtype=bool)
    own = [value for value in cells.values if isinstance(value, typed)]
    return is_typed, own, [str(value) for value in cells.values if not isinstance(value, typed)]


def _dates(reading: Reading, cells: Coded, attribute: Attribute) -> tuple[Floats, str | None]:
    is_typed, moments, spelt = _parted(cells, dates.MOMENT)
    texts = dates.without_weekdays(spelt)
    shown, doubtful = dates.date_order(texts)
    order = reading.options.dates or shown or attribute.spelling
    if doubtful and not order:
        fix = "Use ", Option("dates", "day-first"), " or ", Option("dates", "month-first"), "."
        value = spelt[texts.index(doubtful)]
        raise reading.mistake(attribute.name, cells, value, "could have the day or the month first.", *fix)
    values = np.empty(len(is_typed))
    values[is_typed], values[~is_typed] = dates.from_moments(moments), dates.to_seconds(texts, order)
    return values, order


def _numbers(reading: Reading, cells: Coded, attribute: Attribute) -> tuple[Floats, str | None]:
    is_typed, numbers, texts = _parted(cells, numerals.AMOUNT)
    mark = _decimal_mark(reading, cells, texts, attribute)
    values = np.empty(len(is_typed))
    values[is_typed] = numerals.from_amounts(numbers)
    values[~is_typed] = numerals.to_numbers(texts, mark or ".")
    return values, mark


def _decimal_mark(reading: Reading, cells: Coded, texts: list[str], attribute: Attribute) -> str | None:
    table, given = reading.table, reading.options.decimal
    if given or table.declared:
        return given or "."
    if not (marked := [text for text in texts if "." in text or "," in text]):
        return attribute.spelling
    mark = numerals.decimal_mark(marked) or attribute.spelling or table.decimal
    could_group = table.foreign or any("," in text for text in marked)
    if mark is None and could_group and numerals.is_number(marked[0]):
        fix = "Use ", Option("decimal", "."), " or ", Option("decimal", ","), "."
        raise reading.mistake(attribute.name, cells, marked[0], "could have decimals or thousands.", *fix)
    return mark
