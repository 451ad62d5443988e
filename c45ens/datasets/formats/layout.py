"""Where the table lies among the rows of a text file or a sheet, between its header and any notes below.

A reader calls `find_layout` on the first rows and `find_end` on the last, reads what lies between in bulk,
and hands the columns to `make_table`. The guesses about the first rows are in `header`.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, tee

import numpy as np

from c45ens.common.arrays import Ints
from c45ens.common.errors import InputError, Message, Option
from c45ens.common.wording import counted, listed_values, quoted
from c45ens.datasets.formats.header import (
    MAX_TITLE_ROWS,
    Record,
    count_subheader_rows,
    count_title_rows,
    is_header,
    is_numeric,
)
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.parsing import numerals
from c45ens.datasets.raw import CSV, Factorized, Hints, RawColumn, RawTable, check_names, default_names

# A sample ends at this many rows; or, in a wide table, at this many fields, once it has the fewest rows.
SAMPLE_ROWS = 200
SAMPLE_FIELDS = 10_000
MIN_SAMPLE_ROWS = 20
_TOTAL = re.compile(r"(?:grand )?totals?:?|sum:?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """What the first and last rows show of a table."""

    names: list[str]  # "" where the header leaves a column unnamed
    named: bool  # False if there is no header, and the names are ours
    sample: list[Record]  # the first rows of data. Blank ones are left out, but for the very first.
    notices: tuple[Message, ...]


def find_layout(records: Iterable[Record], source: str, options: ReadOptions, hints: Hints) -> Layout:
    """Find the header and the first rows of data. Only as many `records` are read as that takes."""
    records, again = tee(row for row in records if row.line >= (options.header or 1) and row.is_row)
    if not (rows := _sample(records)):
        raise InputError("there are no rows of data.", place=source)
    n_titles, named = _find_top(rows, options, hints)
    top = rows[n_titles]
    notices = []
    if n_titles and not rows[n_titles - 1].fields[0].startswith("sep="):  # Excel's way to name a delimiter
        if hints.every_row and not named:
            problem = f"the lines above line {top.line} could be a title or rows."
            raise InputError(problem, "If they are rows, give ", Option("header", 0), ".", place=source)
        notices.append(
            Message(f"Took {counted(n_titles, 'line')} of text above line {top.line} for a title.")
        )

    if named:
        first_line = top.line + 1
    elif n_titles:
        first_line = top.line
    else:
        first_line = 1  # with nothing above the data, even a blank row at the start is a row
    data_rows = islice((row for row in again if row.line >= first_line), options.skip or 0, None)
    sample = list(islice(data_rows, 1))
    sample += _sample(data_rows)

    if named:
        names = [top.fields[0].removeprefix("# "), *top.fields[1:]]  # NumPy writes its header as a comment
    else:
        names = default_names(usual_width(sample or rows))
    if not named and options.header is None:
        problem = f"Line {top.line} looks like data, so the columns are named x0, x1 and so on."
        notices.append(Message(problem, "If it is the header, give ", Option("header", top.line), "."))
    layout = Layout(names, named, sample, tuple(notices))
    if named and options.skip is None:
        _check_under_header(layout, source, options, hints)
    return layout


def usual_width(rows: list[Record]) -> int:
    """The number of fields that most of these rows have."""
    return Counter(len(row.fields) for row in rows).most_common(1)[0][0]


def _sample(records: Iterable[Record]) -> list[Record]:
    """The next rows that are not blank."""
    rows: list[Record] = []
    n_fields = 0
    for row in records:
        if row.n_filled:
            rows.append(row)
            n_fields += len(row.fields)
        if len(rows) >= SAMPLE_ROWS or (n_fields > SAMPLE_FIELDS and len(rows) >= MIN_SAMPLE_ROWS):
            break
    return rows


def _find_top(rows: list[Record], options: ReadOptions, hints: Hints) -> tuple[int, bool]:
    """Which of the `rows` starts the table, and whether it is a header.

    The user's word settles that. Next comes a row with the names that a model expects, and then a guess.
    """
    if options.header is not None:
        return 0, options.header > 0
    if expected := set(hints.names):
        for at, row in enumerate(rows):
            if expected <= set(_distinct_names(row.fields)):
                return at, True
    at = count_title_rows(rows)
    return at, is_header(rows[at], rows[at + 1 :])


def _check_under_header(layout: Layout, source: str, options: ReadOptions, hints: Hints) -> None:
    """Stop at units or questions under the names, which would otherwise be read as data."""
    rows = layout.sample
    count = count_subheader_rows(rows, numerals.UNKNOWN.union(options.unknown))
    if not count:
        return
    target = layout.names.index(options.target) if options.target in layout.names else len(layout.names) - 1
    if not hints.every_row and not any(row.field(target) for row in rows[:count]):
        return  # training leaves out, and counts, the rows that have no label
    first = next(row for row in rows if row.n_filled)
    problem = f"this looks like more of the header: {listed_values([*filter(None, first.fields)])}."
    if_header = "Give ", Option("skip", count), f" to pass over {counted(count, 'row')} under the names, or "
    if_data = Option("skip", 0), " if all are data."
    raise InputError(problem, *if_header, *if_data, place=f"{source}, line {first.line}")


def find_end(
    layout: Layout, last_rows: Iterable[Record], end: int, count_alike: Callable[[Record], int], hints: Hints
) -> tuple[Layout, int]:
    """The layout without totals and notes at its end, and where those start.

    `last_rows` go upwards from `end`. `count_alike` tells how many rows have the same first field as one.
    """
    notes, notices = [], layout.notices
    for row in islice((row for row in last_rows if row.n_filled), MAX_TITLE_ROWS):
        first, *rest = row.fields
        # If other rows start with "Total" too, it is a level.
        is_total = _TOTAL.fullmatch(first) and any(map(is_numeric, rest)) and count_alike(row) == 1
        if not (_is_note(row, len(layout.names)) or is_total) or first in numerals.UNKNOWN:
            break
        if hints.every_row and (rest or len(hints.names) == 1):
            notices += (Message(f"The row {quoted(first)} may be a note or a total, but is kept."),)
            break
        notes.append(first)
        end = row.start
    if notes:
        lines = counted(len(notes), "line")
        notices += (Message(f"Took {lines} at the end, from {quoted(notes[-1])} on, for notes or totals."),)
    return replace(layout, sample=[row for row in layout.sample if row.start < end], notices=notices), end


def _is_note(row: Record, width: int) -> bool:
    """Whether a row below a table of `width` columns is prose, such as "Source: our books", and no more."""
    first, *rest = row.fields
    if any(rest) or is_numeric(first):
        return False
    # With separators after it, it could be a row whose other values are unknown, so it takes more to tell.
    fewest_words, fewest_columns = (4, 3) if rest else (2, 2)
    n_words = first.count(" ") + 1
    is_prose = ":" in first or first.startswith(("#", "```")) or n_words >= fewest_words
    return is_prose and width >= fewest_columns


def make_table(
    source: str,
    layout: Layout,
    columns: Sequence[Factorized],
    place: Callable[[int], str] = str,
    lengths: Ints | None = None,
) -> RawTable:
    """A table of one column for each of the layout's names, without rows and columns that only pad the file.

    `lengths` says how many fields each row had, if rows can differ in that. `place` is as in `RawTable`.
    """
    names, notices = _distinct_names(layout.names), layout.notices
    check_names(names, source)
    if renamed := [name for name, own in zip(names, layout.names, strict=True) if own not in ("", name)]:
        notices += (Message(f"Numbered the columns whose names repeat: {listed_values(renamed)}."),)
    if not layout.sample:
        nothing = Factorized(np.empty(0, dtype=np.intp), [])
        return RawTable(source, [RawColumn(name, nothing) for name in names], CSV, notices=notices)

    # Spreadsheets pad a table with unnamed, empty columns.
    kept = [at for at in range(len(names)) if _is_in_sample(layout, at) or not columns[at].holds("").all()]
    kept = kept or list(range(len(names)))
    raw_columns = [RawColumn(names[at], columns[at]) for at in kept]
    table = RawTable(source, raw_columns, CSV, place, notices=notices, named=layout.named)

    dropped = np.empty(0, dtype=np.intp)
    if lengths is not None:
        width = kept[-1] + 1
        candidates = np.flatnonzero((lengths < width) | (lengths <= 1))
        blank = _rows_holding([(columns[at], "") for at in kept], among=candidates)
        dropped = blank[lengths[blank] == 1]  # a blank line with no separator is no row
        table = replace(table, short_rows=np.setdiff1d(np.flatnonzero(lengths < width), blank))
    if layout.named and len(kept) > 1:
        # Files that were joined end to end have their header again.
        headers = _rows_holding([(columns[at], layout.names[at]) for at in kept])
        if len(headers):
            notice = Message(f"Left out {counted(len(headers), 'line')} where the header is repeated.")
            table = replace(table, notices=(*notices, notice))
            dropped = np.append(dropped, headers)
    return table.take(np.delete(np.arange(len(table)), dropped)) if len(dropped) else table


def _distinct_names(header: list[str]) -> list[str]:
    """A name for each column, as pandas makes them: "Unnamed: 2" for none, and "a.1" for a second "a"."""
    names = [name or f"Unnamed: {at}" for at, name in enumerate(header)]
    taken = set(names)
    next_number: dict[str, int] = {}  # for each name that has been met
    for at, name in enumerate(names):
        if name not in next_number:
            next_number[name] = 1
            continue
        while names[at] in taken:
            names[at] = f"{name}.{next_number[name]}"
            next_number[name] += 1
        taken.add(names[at])
    return names


def _is_in_sample(layout: Layout, column: int) -> bool:
    """Whether the header or the first rows show that there is such a column."""
    is_named = layout.named and layout.names[column] != ""
    return is_named or any(row.field(column) for row in layout.sample)


def _rows_holding(wanted: list[tuple[Factorized, str]], among: Ints | None = None) -> Ints:
    """The rows in which each of these columns holds its text. Only the last is searched in full."""
    rows = among
    for values, text in reversed(wanted):
        if rows is None:
            rows = np.flatnonzero(values.holds(text))
        elif len(rows):
            rows = rows[values[rows].holds(text)]
    assert rows is not None
    return rows
