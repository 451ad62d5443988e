"""The target column as classes."""

import numpy as np

from c45ens.common.arrays import Ints
from c45ens.common.errors import InputError, Option
from c45ens.common.limits import check_limit
from c45ens.common.wording import quoted
from c45ens.datasets import dates, numerals
from c45ens.datasets.encoding.cells import Reading, as_nominal, without_unknown_words
from c45ens.datasets.encoding.kinds import is_date, is_number
from c45ens.datasets.encoding.levels import collect_levels, encode_levels
from c45ens.datasets.encoding.unused import ID_ROWS
from c45ens.datasets.labels import Label
from c45ens.datasets.raw import Coded, RawColumn

MOST_GRADES = 12  # a target with fractions, such as half stars, may have this many values
MOST_CODES = 30  # one of whole numbers may have more only if they run on from 0 or 1


def target_cells(reading: Reading, column: RawColumn) -> Coded:
    """The labels, blank where a row has none. Among numbers or truth values, NA is no class."""
    cells = reading.tidy(column)
    if column.declared and column.declared.kind == "date" and not isinstance(column.cells, Coded):
        return cells.respell(dates.to_timestamps(np.array(cells.values, dtype=np.float64)).tolist())
    if column.tidy or numerals.UNKNOWN.isdisjoint(cells.values):
        return cells
    known = without_unknown_words(cells)
    are_values = all(is_number(value) or str(value).lower() in ("true", "false") for value in known.values)
    return known if known.values and are_values else cells


def encode_classes(reading: Reading, column: RawColumn, *, insisted: bool) -> tuple[tuple[Label, ...], Ints]:
    """The classes, and each row's index among them. Every row has a label."""
    source = reading.table.source
    if (declared := column.declared) and declared.levels:
        check_limit("classes", len(declared.levels), source)
        encode_levels(reading, column, declared, codes := np.empty(len(column.cells)))
        return declared.levels, codes.astype(np.int32)
    cells = target_cells(reading, column)
    if not insisted and (reason := _unlike_a_class(cells)):
        fix = "Name the column of classes with ", Option("target"), ". If it is this one, use "
        problem = f"the target {column.name!r} looks like {reason}."
        raise InputError(problem, *fix, as_nominal(column.name), ".", place=source)
    check_limit("classes", len(cells.values), source)
    cells = collect_levels(reading, column.name, cells, merge=not insisted)
    return tuple(cells.values), cells.codes.astype(np.int32)


def _unlike_a_class(cells: Coded) -> str | None:
    distinct, rows = len(cells.values), len(cells)
    texts = [str(value) for value in cells.values[:1000]]
    count = f"{distinct:,} different values in {rows:,} rows, such as {quoted(texts[0])}"
    if distinct > MOST_GRADES and all(map(is_date, cells.values[:1000])):
        return f"a date: it has {count}"
    numbers = numerals.to_numbers(texts, numerals.decimal_mark(texts) or ".")
    numbers = numbers[np.isfinite(numbers)]
    is_numeric = len(numbers) >= 0.9 * len(texts)
    if is_numeric and (numbers % 1).any() and (distinct > MOST_GRADES or distinct > max(4, rows / 2)):
        return f"a measurement: it has {count}"
    if rows >= ID_ROWS and distinct > 0.8 * rows:
        return f"{'an id or a measurement' if is_numeric else 'an id'}: it has {count}"
    if is_numeric and (distinct > MOST_CODES or distinct > max(MOST_GRADES, rows / 2)):
        are_codes = numbers.min() in (0, 1) and np.ptp(numbers) < len(numbers)
        return None if are_codes else f"a measurement: it has {count}"
    return None
