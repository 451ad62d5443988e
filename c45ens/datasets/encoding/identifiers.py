"""Columns that say which case a row is, and not what it is like: ids, row numbers and repeating ids.

A tree that tests one learns which rows it has seen, and scores well on those alone.
"""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Any

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.common.errors import Option
from c45ens.datasets.dataset import FoldColumn
from c45ens.datasets.encoding.context import EncodingContext
from c45ens.datasets.equal_rows import as_groups, combined
from c45ens.datasets.parsing import numerals
from c45ens.datasets.raw import Factorized

ID_ROWS = 10  # values are ids if at least this many are known...
ID_SHARE = 0.9  # ...and this share of them are distinct
NUMBERED_ROWS = 20  # fewer whole numbers may rise by chance or design
NUMBERED_SHARE = 0.1  # of their range that row numbers fill, since a subset of a table keeps its numbers
REPEATING_IDS = 10  # with fewer, a column names sites or kinds, not subjects
ONE_CLASS_AGREEMENT = 0.9  # of the way from chance to certainty that the rows of one id agree in class
VALUES_READ = 100  # of a column's distinct values, to tell whether it has fractions

_THINGS = "row|case|record|serial|sample|customer|user|patient|client|order|subject|student|account|item|obs"
# Such as "id", "order_no", "patient", "ID card", "Unnamed: 0", "...1" and "EmployeeNumber", but not "paid".
_ID_NAME = re.compile(
    rf"(?i:(?:.*[\W_])?(?:id|uid|key|no\.?|nr\.?|num|number)|(?:{_THINGS})[\W_]?(?:id|no|num|number)?"
    r"|id[\W_].*|index|idx|identifier|name|code|rownames|#|unnamed: \d+|\.\.\.\d+|level_\d)"
    r"|.*[a-z](?:Id|ID|No|Nr|Num|Number)"
)


def are_ids(n_distinct: Any, n_known: Any) -> bool:
    return bool(n_known >= ID_ROWS and n_distinct >= ID_SHARE * n_known)


def holds_ids(values: Factorized) -> bool:
    """Whether nearly every row has a value of its own."""
    if not are_ids(len(values.uniques), np.count_nonzero(values.codes >= 0)):
        return False
    counts = values.counts()  # a Categorical lists levels that no row has
    return are_ids(np.count_nonzero(counts), counts.sum())


@lru_cache(maxsize=8)
def named_like_ids(names: tuple[str, ...]) -> tuple[int, ...]:
    """Numbers that are all different may be an id or a measurement, and only their name can tell which."""
    return tuple(position for position, name in enumerate(names) if _ID_NAME.fullmatch(name))


def are_whole_and_distinct(encoded: Floats) -> bool:
    known = encoded[~np.isnan(encoded)]
    return bool((known % 1 == 0).all()) and are_ids(len(np.unique(known)), len(known))


def find_row_numbers(X: Floats) -> list[int]:
    """The columns of whole numbers that strictly rise or fall with the rows, and leave no wide gaps."""
    if len(X) < NUMBERED_ROWS:
        return []
    # The first row and the last rule out nearly every column at once. Halves cannot overflow.
    spans = 2 * np.abs(X[-1] / 2 - X[0] / 2).clip(max=2.0**53) + 1
    found = []
    for at in np.flatnonzero((spans >= len(X)) & (spans * NUMBERED_SHARE <= len(X))).tolist():
        column = X[:, at] if X[0, at] < X[-1, at] else X[::-1, at]
        if (column[1:] > column[:-1]).all() and (column % 1 == 0).all():
            found.append(at)
    return found


def find_subject_column(
    context: EncodingContext, names: list[str], y: Ints, typed: Collection[int]
) -> FoldColumn | None:
    """The id, if any, whose rows are those of one subject and share its class, as a group.

    An id that repeats with differing classes may be a subject's or a shop's, so it only gets a notice.
    `typed` are the positions of the columns that the user gave a type.
    """
    table = context.table
    subjects: list[FoldColumn] = []
    others: list[FoldColumn] = []
    for at in named_like_ids(tuple(names)):
        if at in typed:
            continue
        values = context.tidy(table.columns[at])
        if any(map(_is_fraction, values.uniques[:VALUES_READ])):  # a measurement, such as a Mach number
            continue
        codes = as_groups(values.codes)
        if np.count_nonzero(np.bincount(codes) > 1) >= REPEATING_IDS:
            share_class = _agreement(codes, y) >= ONE_CLASS_AGREEMENT
            (subjects if share_class else others).append(FoldColumn("group", names[at], codes))
    if subjects:
        found = min(subjects, key=lambda column: column.codes.max())  # households before their members
        context.note(
            f"{found.name!r} repeats, and its rows share a class, so it is the group: "
            "the rows of one value are held out together.",
            "To split them, use ",
            Option("units", "rows"),
            ".",
        )
        return found
    for column in others[:1]:
        fix = (
            "If its rows are of one subject, and new rows will be of others, use ",
            Option("group", column.name),
        )
        context.note(f"{column.name!r} looks like an id, but repeats.", *fix, ".")
    return None


def _is_fraction(value: Any) -> bool:
    """Whether it is a number that is not whole, with whichever decimal mark it can be read."""
    readings = {numerals.to_number(str(value), mark) for mark in ".,"}
    numbers = [number for number in readings if number is not None]
    return bool(numbers) and not any(number.is_integer() for number in numbers)


def _agreement(codes: Ints, y: Ints) -> float:
    """How often two rows with one code have one class, from 0 for chance to 1 for always."""

    def n_pairs(codes: Ints) -> float:
        sizes = np.bincount(codes).astype(np.float64)
        return float((sizes * (sizes - 1)).sum())

    by_chance = n_pairs(y) / (len(y) * (len(y) - 1))
    observed = n_pairs(combined(codes, y)) / n_pairs(codes)
    return (observed - by_chance) / (1 - by_chance) if by_chance < 1 else 0.0
