"""Cells become numbers for the learner: by a type inferred in training, and by that same type ever after."""

from dataclasses import replace

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.errors import Option
from c45ens.common.limits import check_limit
from c45ens.datasets import dates, numerals
from c45ens.datasets.encoding._codes import copy_codes
from c45ens.datasets.encoding.cells import Reading
from c45ens.datasets.encoding.kinds import PROBED_VALUES, is_date, is_number, judge_kind
from c45ens.datasets.encoding.levels import collect_levels, encode_levels
from c45ens.datasets.encoding.measures import in_century, measure
from c45ens.datasets.encoding.unused import (
    FEW_ROWS_PER_LEVEL,
    ID_ROWS,
    MANY_LEVELS,
    MANY_VALUED_SHARE,
    are_ids,
)
from c45ens.datasets.labels import BLANK_LEVEL
from c45ens.datasets.raw import Coded, RawColumn, RawTable
from c45ens.datasets.schema import Attribute, Kind
from c45ens.datasets.texts import Texts


def copy_few_levels(column: RawColumn, declared: Attribute, into: Floats) -> bool:
    """The usual Categorical, whose codes need no judging and are copied at once. False for any other."""
    cells, levels = column.cells, declared.levels
    if not (column.tidy and isinstance(cells, Coded) and 0 < len(levels) < ID_ROWS):
        return False
    if (
        declared.unused
        or declared.blank is not None
        or BLANK_LEVEL in levels
        or tuple(cells.values) != levels
    ):
        return False
    copy_codes(np.ascontiguousarray(cells.codes), into)
    return True


def infer_column(reading: Reading, column: RawColumn, kind: Kind | None, into: Floats) -> Attribute:
    """What a training column is; its values go `into` a column of X. `kind` is the user's word on that."""
    declared, name, cells = column.declared, column.name, column.cells
    if declared and kind in (None, declared.kind) and (declared.levels or declared.kind != "nominal"):
        if len(declared.levels) >= ID_ROWS:
            check_limit("levels", len(declared.levels), f"{reading.table.source}, column {name!r}")
            # A file's declaration is believed; a Categorical may only be how its text was stored.
            if not kind and not reading.table.declared and _are_ids(reading.tidy(column)):
                return set_aside(name, "id", into)
        encode_column(reading, column, declared, into)
        if BLANK_LEVEL in declared.levels and not reading.table.declared and not np.isnan(into).any():
            return replace(declared, blank=BLANK_LEVEL)  # from `read_data`: new rows will have real blanks
        return _dated(reading, declared, into) if declared.kind == "date" else declared
    if not isinstance(cells, Coded) and kind in (None, "numeric"):
        into[:] = cells
        return Attribute(name, spelling=bulk_spelling(reading.table, into))
    if isinstance(cells, Texts):  # judged without making a string of each cell, where that can settle it
        probed = list(filter(None, cells.probe(PROBED_VALUES)))
        are_words = not kind and not any(is_number(text) or is_date(text) for text in probed)
        if are_words and are_ids(cells.fewest_distinct() - len(numerals.UNKNOWN), cells.count_filled()):
            return set_aside(name, "id", into)
        are_dates = not declared and kind in (None, "date") and all(map(is_date, probed))
        if are_dates and (seconds := cells.iso_seconds()) is not None:
            into[:] = seconds
            return _dated(reading, Attribute(name, "date", spelling=reading.options.dates), into)
    cells, guessed = reading.tidy(column), not kind and not declared
    found = kind or (declared.kind if declared else judge_kind(reading, name, cells))
    if found != "nominal":
        into[:], attribute = measure(reading, cells, Attribute(name, found), guessed=guessed)
        return _dated(reading, attribute, into) if found == "date" else attribute
    if not kind and len(cells.values) >= ID_ROWS and _are_ids(cells):
        return set_aside(name, "id", into)
    if guessed and (n_levels := len(cells.values)) > MANY_LEVELS:
        if n_levels >= MANY_VALUED_SHARE * len(cells):
            return set_aside(name, "many-valued", into)
        if (filled := np.count_nonzero(cells.codes >= 0)) < FEW_ROWS_PER_LEVEL * n_levels:
            problem = f"{name!r} has {n_levels:,} levels in {filled:,} rows, which invites chance splits."
            reading.note(problem, "To leave it out, use ", Option("ignore", [name]), ".")
    check_limit("levels", len(cells.values), f"{reading.table.source}, column {name!r}")
    cells = collect_levels(reading, name, cells, merge=guessed)
    copy_codes(np.ascontiguousarray(cells.codes), into)
    return Attribute(name, "nominal", tuple(cells.values))


def encode_column(reading: Reading, column: RawColumn, attribute: Attribute, into: Floats) -> None:
    """A column's values as `attribute` reads them."""
    cells = column.cells
    if attribute.kind == "nominal":
        encode_levels(reading, column, attribute, into)
    elif not isinstance(cells, Coded) and (holds := (column.declared or _NUMBERS).kind) in (
        attribute.kind,
        "date",
    ):
        if holds != attribute.kind and not np.isnan(cells).all():
            raise reading.table.mistake(
                0, f"column {column.name!r} holds dates, but held numbers in training."
            )
        short = column.short_dates
        into[:] = in_century(reading, cells, *short, attribute) if short else cells
    elif (
        isinstance(cells, Texts) and attribute.kind == "date" and (seconds := cells.iso_seconds()) is not None
    ):
        into[:] = seconds
    elif isinstance(cells, Texts) and (numbers := _with_commas(reading, cells, attribute)) is not None:
        into[:] = numbers
    else:
        into[:] = measure(reading, reading.tidy(column), attribute)[0]


def _with_commas(reading: Reading, cells: Texts, attribute: Attribute) -> Floats | None:
    """Plain numbers with the decimal comma that they had in training."""
    if attribute.spelling != "," or reading.options.decimal == "." or attribute.unit == "%":
        return None
    return cells.numbers(numerals.UNKNOWN, ",")


def bulk_spelling(table: RawTable, numbers: Floats) -> str | None:
    """The decimal mark of a column that its reader converted. Whole numbers do not show a point."""
    if table.typed or table.declared:
        return None
    return "," if table.decimal == "," else "." if (np.floor(numbers) < numbers).any() else None


def _dated(reading: Reading, attribute: Attribute, seconds: Floats) -> Attribute:
    """With what later rows need: the century of a two-digit year, and whether a number can be a date."""
    first_year = reading.options.first_year or dates.first_year_around(seconds)
    return replace(attribute, first_year=first_year)


def set_aside(name: str, reason: str, into: Floats) -> Attribute:
    """A column whose cells are not kept."""
    into[:] = np.nan
    return Attribute(name, "nominal", unused=reason)


def _are_ids(cells: Coded) -> bool:
    if not are_ids(len(cells.values), np.count_nonzero(cells.codes >= 0)):
        return False
    counts = cells.counts()  # a Categorical lists levels that no row has
    return are_ids(np.count_nonzero(counts), counts.sum())


_NUMBERS = Attribute("")
