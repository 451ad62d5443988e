"""Cells become numbers for the learner: by a type inferred in training, and by that same type ever after."""

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.limits import check_limit
from c45ens.datasets import numerals
from c45ens.datasets.encoding._codes import copy_codes
from c45ens.datasets.encoding.cells import Reading
from c45ens.datasets.encoding.kinds import PROBED_VALUES, is_date, is_number, judge_kind
from c45ens.datasets.encoding.levels import collect_levels, encode_levels
from c45ens.datasets.encoding.measures import measure
from c45ens.datasets.encoding.unused import ID_ROWS, are_ids
from c45ens.datasets.raw import Coded, RawColumn
from c45ens.datasets.schema import Attribute, Kind
from c45ens.datasets.texts import Texts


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
        return declared
    if not isinstance(cells, Coded) and kind in (None, "numeric"):
        into[:] = cells
        return Attribute(name)
    if isinstance(cells, Texts):  # judged without making a string of each cell, where that can settle it
        probed = list(filter(None, cells.probe(PROBED_VALUES)))
        are_words = not kind and not any(is_number(text) or is_date(text) for text in probed)
        if are_words and are_ids(cells.fewest_distinct() - len(numerals.UNKNOWN), cells.count_filled()):
            return set_aside(name, "id", into)
        are_dates = not declared and kind in (None, "date") and all(map(is_date, probed))
        if are_dates and (seconds := cells.iso_seconds()) is not None:
            into[:] = seconds
            return Attribute(name, "date", spelling=reading.options.dates)
    cells, guessed = reading.tidy(column), not kind and not declared
    found = kind or (declared.kind if declared else judge_kind(reading, name, cells))
    if found != "nominal":
        into[:], spelling = measure(reading, cells, Attribute(name, found), guessed=guessed)
        return Attribute(name, found, spelling=spelling)
    if not kind and len(cells.values) >= ID_ROWS and _are_ids(cells):
        return set_aside(name, "id", into)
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
        into[:] = cells
    elif (
        isinstance(cells, Texts) and attribute.kind == "date" and (seconds := cells.iso_seconds()) is not None
    ):
        into[:] = seconds
    else:
        into[:] = measure(reading, reading.tidy(column), attribute)[0]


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
