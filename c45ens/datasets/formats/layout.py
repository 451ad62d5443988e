"""Where the table lies among the rows of a text file or a sheet: its header, and the notes around it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise, tee

import numpy as np

from c45ens.common.arrays import Bools, Ints
from c45ens.common.errors import InputError, Message, Option
from c45ens.common.wording import counted, listed_values, quoted
from c45ens.datasets import dates
from c45ens.datasets.arrow_text import ArrowText
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.parsing import numerals
from c45ens.datasets.raw import CSV, Factorized, Hints, RawColumn, RawTable, check_names, default_names

SAMPLE_ROWS, SAMPLE_FIELDS = 200, 10_000
MOST_TITLE_ROWS, MOST_HEADER_ROWS = 30, 5
_TOTAL = re.compile(r"(?:grand )?totals?:?|sum:?", re.IGNORECASE)


@dataclass(frozen=True)
class Record:
    """A row as it looks, to judge the layout by."""

    line: int  # where it starts, from 1
    start: int  # its offset in the file, or its index in the sheet
    fields: list[str]

    @property
    def filled(self) -> int:
        return len(self.fields) - self.fields.count("")

    @property
    def is_row(self) -> bool:
        """Only a line with neither text nor a separator is none."""
        return len(self.fields) > 1 or any(self.fields)


@dataclass(frozen=True)
class Layout:
    names: list[str]  # "" where the header leaves a column unnamed
    named: bool
    sample: list[Record]  # the first rows of data. Blank ones are left out, but for the very first.
    notices: tuple[Message, ...]


def find_layout(records: Iterable[Record], source: str, options: ReadOptions, hints: Hints) -> Layout:
    """The user's word settles the header. Or else a row that holds the expected names is the header."""
    header, expected = options.header, set(hints.names)
    records, again = tee(row for row in records if row.line >= (header or 1) and row.is_row)
    if not (rows := _sample(records)):
        raise InputError("there are no rows of data.", place=source)
    known = (at for at, row in enumerate(rows) if expected and expected <= set(_distinct(row.fields)))
    if header is not None:
        first, named = 0, header > 0
    elif (first := next(known, -1)) >= 0:
        named = True
    else:
        first = _first_of_table(rows)
        named = _is_header(rows[first], rows[first + 1 :])
    notices, top = [], rows[first]
    if first and not rows[first - 1].fields[0].startswith("sep="):
        if hints.every_row and not named:
            problem = f"the lines above line {top.line} could be a title or rows."
            raise InputError(problem, "If they are rows, give ", Option("header", 0), ".", place=source)
        notices.append(Message(f"Took {counted(first, 'line')} of text above line {top.line} for a title."))
    below = (row for row in again if row.line >= top.line + named or not (named or first))
    sample = list(islice(below, options.skip or 0, (options.skip or 0) + 1))
    sample += _sample(below)
    if named:  # NumPy writes its header as a comment
        names = [top.fields[0].removeprefix("# "), *top.fields[1:]]
    else:
        names = default_names(Counter(len(row.fields) for row in sample or rows).most_common(1)[0][0])
    if not named and header is None:
        problem = f"Line {top.line} looks like data, so the columns are named x0, x1 and so on."
        notices.append(Message(problem, "If it is the header, give ", Option("header", top.line), "."))
    layout = Layout(names, named, sample, tuple(notices))
    if named and options.skip is None:
        _check_under_header(layout, source, options, hints)
    return layout


def _check_under_header(layout: Layout, source: str, options: ReadOptions, hints: Hints) -> None:
    """Stop at units or questions under the names: rows of words that are like nothing further down."""
    rows, count, unknown = layout.sample, 0, numerals.UNKNOWN.union(options.unknown)
    tail = rows[min(MOST_HEADER_ROWS, len(rows) // 2) :]
    for at, row in enumerate(rows[: len(rows) - len(tail)]):
        if not row.filled:
            continue
        words = {column: field for column, field in enumerate(row.fields) if field not in unknown}
        if any(map(_is_value, words.values())):
            break
        # A word may well recur within the header, as "kg" does beside "kg", but not among the data.
        if any(other.fields[column : column + 1] == [words[column]] for other in tail for column in words):
            break
        if sum(_oddness(column, tail) for column in words) < (1 if count else 2):
            break
        count = at + 1
    target = layout.names.index(options.target) if options.target in layout.names else len(layout.names) - 1
    # Training leaves out, and counts, the rows that have no label.
    if count and (hints.every_row or any(any(row.fields[target : target + 1]) for row in rows[:count])):
        row = next(row for row in rows if row.filled)
        raise InputError(
            f"this looks like more of the header: {listed_values([*filter(None, row.fields)])}.",
            *("Give ", Option("skip", count), f" to pass over {counted(count, 'row')} under the names, or "),
            *(Option("skip", 0), " if all are data."),
            place=f"{source}, line {row.line}",
        )


def _oddness(column: int, rows: list[Record]) -> int:
    """How odd a new word is above these rows: 2 over numbers or dates, 1 over a few levels that all recur."""
    fields = [
        field for row in rows for field in row.fields[column : column + 1] if field not in numerals.UNKNOWN
    ]
    counts = Counter(fields)
    if len(fields) > 1 and all(map(_is_value, counts)):
        return 2
    return len(fields) >= 8 and len(counts) > 1 and 10 * list(counts.values()).count(1) < len(fields)


def find_end(
    layout: Layout, last_rows: Iterable[Record], end: int, count_alike: Callable[[Record], int], hints: Hints
) -> tuple[Layout, int]:
    """The layout without totals and notes at its end, and where those start.

    `last_rows` go upwards from `end`. `count_alike` tells how many rows have the same first cell as one.
    """
    notes, width, notices = [], len(layout.names), layout.notices
    for row in islice((row for row in last_rows if row.filled), MOST_TITLE_ROWS):
        first, *rest = row.fields
        is_prose = ":" in first or first.startswith(("#", "```")) or first.count(" ") > (2 if rest else 0)
        is_note = is_prose and not any(rest) and not _is_value(first) and width > 1 + bool(rest)
        is_total = _TOTAL.fullmatch(first) and any(map(_is_value, rest)) and count_alike(row) == 1
        if not (is_note or is_total) or first in numerals.UNKNOWN:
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


def make_table(
    source: str,
    layout: Layout,
    by_name: Sequence[Factorized],
    place: Callable[[int], str] = str,
    lengths: Ints | None = None,
) -> RawTable:
    """The cells under each name, without what only fills the file up. `lengths` are those of the rows."""
    names, notices = _distinct(layout.names), layout.notices
    check_names(names, source)
    if renamed := [name for name, own in zip(names, layout.names, strict=True) if own not in ("", name)]:
        notices += (Message(f"Numbered the columns whose names repeat: {listed_values(renamed)}."),)
    if not layout.sample:
        nothing = Factorized(np.empty(0, dtype=np.intp), [])
        return RawTable(source, [RawColumn(name, nothing) for name in names], CSV, notices=notices)
    # Spreadsheets pad a table with unnamed, empty columns.
    kept = [at for at in range(len(names)) if _is_in_sample(layout, at) or not _holds(by_name[at], "").all()]
    kept = kept or list(range(len(names)))
    columns = [RawColumn(names[at], by_name[at]) for at in kept]
    table = RawTable(source, columns, CSV, place, notices=notices, named=layout.named)
    filler = np.empty(0, dtype=np.intp)
    if lengths is not None:
        odd = np.flatnonzero(lengths <= max(1, kept[-1]))
        blank = _rows_of([(by_name[at], "") for at in kept], odd)
        filler = blank[lengths[blank] == 1]  # a line with no separator is no row
        table = replace(table, short_rows=np.setdiff1d(odd[lengths[odd] <= kept[-1]], blank))
    # Files that were joined end to end have their header again.
    if (
        layout.named
        and len(kept) > 1
        and len(again := _rows_of([(by_name[at], layout.names[at]) for at in kept]))
    ):
        notice = Message(f"Left out {counted(len(again), 'line')} where the header is repeated.")
        table, filler = replace(table, notices=(*notices, notice)), np.append(filler, again)
    return table.take(np.delete(np.arange(len(table)), filler)) if len(filler) else table


def _distinct(header: list[str]) -> list[str]:
    """A name for each column, as pandas makes them: "Unnamed: 2" for none, and "a.1" for a second "a"."""
    names = [name or f"Unnamed: {at}" for at, name in enumerate(header)]
    taken, copies = set(names), dict.fromkeys(names, 0)
    for at, name in enumerate(names):
        while copies[name] and names[at] in taken:
            names[at] = f"{name}.{copies[name]}"
            copies[name] += 1
        taken.add(names[at])
        copies[name] = copies[name] or 1
    return names


def _is_in_sample(layout: Layout, at: int) -> bool:
    """Whether the header or the first rows show that there is such a column."""
    is_named = layout.named and layout.names[at] != ""
    return is_named or any(any(row.fields[at : at + 1]) for row in layout.sample)


def _rows_of(wanted: list[tuple[Factorized, str]], among: Ints | None = None) -> Ints:
    """The rows in which each of these columns holds its text."""
    rows = np.flatnonzero(_holds(*wanted.pop())) if among is None else among
    while wanted and len(rows):
        values, text = wanted.pop()
        rows = rows[_holds(values[rows], text)]
    return rows


def _holds(values: Factorized, text: str) -> Bools:
    if isinstance(values, ArrowText):
        return values.holds(text)
    return values.expand([str(value).strip() == text for value in values.uniques], not text) > 0


def _sample(records: Iterable[Record]) -> list[Record]:
    rows: list[Record] = []
    n_fields = 0
    for row in records:
        if row.filled:
            rows.append(row)
            n_fields += len(row.fields)
        if len(rows) >= SAMPLE_ROWS or (n_fields > SAMPLE_FIELDS and len(rows) >= 20):
            break
    return rows


def _is_value(field: str) -> bool:
    return numerals.is_number(field) or dates.is_date(field)


def _value_columns(rows: list[Record]) -> list[int]:
    """The columns that mostly hold numbers or dates."""
    lead: Counter[int] = Counter()
    for row in rows[-20:]:
        for at, field in enumerate(row.fields):
            if field not in numerals.UNKNOWN:
                lead[at] += 1 if _is_value(field) else -1
    return [at for at, count in lead.items() if count > 0]


def _first_of_table(rows: list[Record]) -> int:
    """How many rows of title or notes come first."""
    lower = rows[len(rows) // 2 :]
    width = len({at for row in lower for at, field in enumerate(row.fields) if field})
    value_columns = _value_columns(lower)

    def is_full(row: Record) -> bool:
        return row.filled + (row.fields[0] == "" or width > 2) >= width  # an index often has no name

    # After a gap, a row of words that are like nothing below them starts the table.
    for at, (above, row) in enumerate(pairwise(rows[: min(MOST_TITLE_ROWS, len(rows) - 2)]), 1):
        if row.line > above.line + 1 and row.filled >= width and _has_no_values(row):
            below = rows[at + 1 :]
            is_unlike = not any(_recurs(row, below)) and (value_columns or _has_few_words(row, below))
            if is_unlike and above.fields != row.fields and not any(_recurs(above, below)):
                return at
    # Words above every column of numbers or dates mark the header, unless the rows above are like the rest.
    for at, row in enumerate(rows[:-1][:MOST_TITLE_ROWS] if value_columns else []):
        over = [field for column in value_columns for field in row.fields[column : column + 1] if field]
        has_words = bool(over) and not any(_is_value(field) or field in numerals.UNKNOWN for field in over)
        is_surpassed = (
            row.filled < width or len(row.fields) != len(rows[-1].fields) or row.fields[0][:1] == "#"
        )
        if has_words and is_full(row) and not (is_surpassed and _has_no_values(rows[at + 1])):
            if at == 0 or not any(_recurs(row, rows[at + 1 :])):
                return at
        elif over and not has_words and row.filled >= width > 2:
            break
    for at, row in enumerate(rows[:-1]):
        is_comment = row.fields[0].startswith(("# ", "sep=")) and len(row.fields) != len(rows[-1].fields)
        is_sparse = not is_full(row) and row.filled <= max(1, width // 2) and not _is_value(row.fields[0])
        if not (is_comment or is_sparse):
            return at
    return len(rows) - 1


def _has_no_values(row: Record) -> bool:
    return not any(_is_value(field) or field in numerals.UNKNOWN for field in row.fields if field)


def _recurs(row: Record, below: list[Record]) -> list[bool]:
    """For each word of the row, whether its column has it again further down."""
    others = [other.fields for other in below if other.fields != row.fields]
    if len(others) < len(below):  # a few copies may be the header again, in files joined end to end
        others += [row.fields] * (len(below) - len(others) > max(1, len(below) // 10))
    return [
        any(fields[at : at + 1] == [field] for fields in others)
        for at, field in enumerate(row.fields)
        if field and not _is_value(field)
    ]


def _is_header(row: Record, below: list[Record]) -> bool:
    over_values = [field for at in _value_columns(below) for field in row.fields[at : at + 1]]
    if any(field not in numerals.UNKNOWN and not _is_value(field) for field in over_values):
        return True
    filled = [field for field in row.fields if field]
    if len(filled) > 2 and filled == [str(number) for number in range(len(filled))]:
        return True  # pandas numbers the columns that have no names
    recurs = _recurs(row, below)
    if not any(map(_is_value, row.fields)):
        return not recurs or sum(recurs) <= (0.5 if recurs[-1] else 0.8) * len(recurs)  # a class would recur
    # Numbers over numbers are names, such as years, if the words beside them are not values either.
    return bool(below) and bool(recurs) and not any(recurs) and _has_few_words(row, below)


def _has_few_words(row: Record, below: list[Record]) -> bool:
    """Whether some column that starts with a word has so few others that a value would have recurred."""
    for at, field in enumerate(row.fields):
        if field not in numerals.UNKNOWN and not _is_value(field):
            column = [other.fields[at] for other in below if at < len(other.fields)]
            if 2 * len(set(column)) <= len(column):
                return True
    return False
