"""Unknown values: the user's own markers for them, and columns in which they are a level."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.datasets import dates, numerals
from c45ens.datasets.labels import BLANK_LEVEL
from c45ens.datasets.raw import Factorized, RawColumn, RawTable
from c45ens.datasets.schema import Attribute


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
