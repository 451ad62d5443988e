"""Where the table lies among the rows of a text file or a sheet: its header, and the notes around it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

import numpy as np

from c45ens.common.arrays import Bools, Ints
from c45ens.common.errors import InputError, Message, Option
from c45ens.common.wording import quoted
from c45ens.datasets import dates, numerals
from c45ens.datasets.raw import Coded, RawColumn, RawTable, check_names, default_names
from c45ens.datasets.texts import Texts

SAMPLE_ROWS, SAMPLE_CELLS = 200, 10_000
MOST_TITLE_ROWS = 30
_TOTAL = re.compile(r"(?:grand )?totals?:?|sum:?", re.IGNORECASE)


@dataclass(frozen=True)
class Record:
    """A row as it looks, to judge the layout by."""

    line: int  # where it starts, from 1
    start: int  # its offset in the file, or its index in the sheet
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


@dataclass(frozen=True)
class Layout:
    names: list[str]  # "" where the header leaves a column unnamed
    named: bool
    sample: list[Record]  # the first rows of data
    notices: tuple[Message, ...]


def find_layout(
    records: Iterable[Record], source: str, header: int | None, expected: Collection[str]
) -> Layout:
    """`header` is the user's word. Or else a row that holds the `expected` names is the header."""
    rows = _sample(records, header or 1)
    if not rows:
        raise InputError("there are no rows of data.", place=source)
    known = next((at for at, row in enumerate(rows) if expected and set(expected) <= set(row.cells)), None)
    if header is not None:
        first, named = 0, header > 0
    elif known is not None:
        first, named = known, True
    else:
        first = _first_of_table(rows)
        named = _is_header(rows[first], rows[first + 1 :])
    notices = []
    if first and not rows[first - 1].cells[0].startswith("sep="):
        notices.append(Message(f"Took the text above line {rows[first].line} for a title."))
    sample = rows[first + named :]
    if named:  # NumPy writes its header as a comment
        names = [rows[first].cells[0].removeprefix("# "), *rows[first].cells[1:]]
    else:
        names = default_names(Counter(len(row.cells) for row in sample).most_common(1)[0][0])
    if not named and header is None:
        problem = f"Line {sample[0].line} looks like data, so the columns are named x0, x1 and so on."
        notices.append(Message(problem, "If it is the header, give ", Option("header", sample[0].line), "."))
    return Layout(names, named, sample, tuple(notices))


def find_end(
    layout: Layout, last_rows: Iterable[Record], end: int, count_alike: Callable[[Record], int]
) -> tuple[Layout, int]:
    """The layout without totals, notes and blank rows at its end, and where those start.

    `last_rows` go upwards from `end`. `count_alike` tells how many rows have the same first cell as one.
    """
    note, width = "", len(layout.names)
    for row in islice(last_rows, MOST_TITLE_ROWS):
        first, *rest = row.cells
        if row.filled:
            is_prose = ":" in first or first.startswith(("#", "```")) or first.count(" ") > (2 if rest else 0)
            is_note = is_prose and not any(rest) and not _is_value(first) and width > 1 + bool(rest)
            is_total = _TOTAL.fullmatch(first) and any(map(_is_value, rest)) and count_alike(row) == 1
            if not (is_note or is_total):
                break
            note = first
        end = row.start
    notices = layout.notices
    if note:
        notices += (Message(f"Took the last lines, from {quoted(note)} on, for notes or totals."),)
    return replace(layout, sample=[row for row in layout.sample if row.start < end], notices=notices), end


def make_table(
    source: str,
    layout: Layout,
    cells: Sequence[Coded],
    place: Callable[[int], str] = str,
    lengths: Ints | None = None,
) -> RawTable:
    """The cells under each name, without what only fills the file up. `lengths` are those of the rows."""
    names = [name or f"Unnamed: {at}" for at, name in enumerate(layout.names)]
    check_names(names, source)
    if not layout.sample:
        nothing = Coded(np.empty(0, dtype=np.intp), [])
        return RawTable(source, [RawColumn(name, nothing) for name in names], notices=layout.notices)
    # Spreadsheets pad a table with unnamed, empty columns.
    kept = [at for at in range(len(names)) if _is_in_sample(layout, at) or not _holds(cells[at], "").all()]
    columns = [RawColumn(names[at], cells[at]) for at in kept]
    table = RawTable(source, columns, place, notices=layout.notices, named=layout.named)
    if lengths is not None:
        table = replace(table, short_rows=np.flatnonzero(lengths <= kept[-1]))
    filler = _rows_of([(cells[at], "") for at in kept])
    # Files that were joined end to end have their header again.
    if layout.named and len(kept) > 1 and len(again := _rows_of([(cells[at], names[at]) for at in kept])):
        table = replace(table, notices=(*table.notices, Message("Left out rows that repeat the header.")))
        filler = np.append(filler, again)
    return table.take(np.delete(np.arange(len(table)), filler)) if len(filler) else table


def _is_in_sample(layout: Layout, at: int) -> bool:
    """Whether the header or the first rows show that there is such a column."""
    is_named = layout.named and layout.names[at] != ""
    return is_named or any(any(row.cells[at : at + 1]) for row in layout.sample)


def _rows_of(wanted: list[tuple[Coded, str]]) -> Ints:
    """The rows in which each of these columns holds its text."""
    rows = np.flatnonzero(_holds(*wanted.pop()))
    while wanted and len(rows):
        cells, text = wanted.pop()
        rows = rows[_holds(cells[rows], text)]
    return rows


def _holds(cells: Coded, text: str) -> Bools:
    if isinstance(cells, Texts):
        return cells.holds(text)
    return cells.spread([str(value).strip() == text for value in cells.values], not text) > 0


def _sample(records: Iterable[Record], from_line: int) -> list[Record]:
    rows: list[Record] = []
    cells = 0
    for row in records:
        if row.filled and row.line >= from_line:
            rows.append(row)
            cells += len(row.cells)
        if len(rows) >= SAMPLE_ROWS or (cells > SAMPLE_CELLS and len(rows) >= 20):
            break
    return rows


def _is_value(cell: str) -> bool:
    return numerals.is_number(cell) or dates.is_date(cell)


def _value_columns(rows: list[Record]) -> list[int]:
    """The columns that mostly hold numbers or dates."""
    lead: Counter[int] = Counter()
    for row in rows[-20:]:
        for at, cell in enumerate(row.cells):
            if cell not in numerals.UNKNOWN:
                lead[at] += 1 if _is_value(cell) else -1
    return [at for at, count in lead.items() if count > 0]


def _first_of_table(rows: list[Record]) -> int:
    """How many rows of title or notes come first."""
    lower = rows[len(rows) // 2 :]
    width = len({at for row in lower for at, cell in enumerate(row.cells) if cell})
    value_columns = _value_columns(lower)

    def is_full(row: Record) -> bool:
        return row.filled + (row.cells[0] == "" or width > 2) >= width  # an index often has no name

    # After a gap, a row of words that are like nothing below them starts the table.
    for at, (above, row) in enumerate(pairwise(rows[: min(MOST_TITLE_ROWS, len(rows) - 2)]), 1):
        if row.line > above.line + 1 and row.filled >= width and _has_no_values(row):
            below = rows[at + 1 :]
            is_unlike = not any(_recurs(row, below)) and (value_columns or _has_few_words(row, below))
            if is_unlike and above.cells != row.cells and not any(_recurs(above, below)):
                return at
    # Words above every column of numbers or dates mark the header, unless the rows above are like the rest.
    for at, row in enumerate(rows[:-1][:MOST_TITLE_ROWS] if value_columns else []):
        over = [cell for column in value_columns for cell in row.cells[column : column + 1] if cell]
        has_words = bool(over) and not any(_is_value(cell) or cell in numerals.UNKNOWN for cell in over)
        is_surpassed = row.filled < width or len(row.cells) != len(rows[-1].cells) or row.cells[0][:1] == "#"
        if has_words and is_full(row) and not (is_surpassed and _has_no_values(rows[at + 1])):
            if at == 0 or not any(_recurs(row, rows[at + 1 :])):
                return at
        elif over and not has_words and row.filled >= width > 2:
            break
    for at, row in enumerate(rows[:-1]):
        is_comment = row.cells[0].startswith(("# ", "sep=")) and len(row.cells) != len(rows[-1].cells)
        is_sparse = not is_full(row) and row.filled <= max(1, width // 2) and not _is_value(row.cells[0])
        if not (is_comment or is_sparse):
            return at
    return len(rows) - 1


def _has_no_values(row: Record) -> bool:
    return not any(_is_value(cell) or cell in numerals.UNKNOWN for cell in row.cells if cell)


def _recurs(row: Record, below: list[Record]) -> list[bool]:
    """For each word of the row, whether its column has it again further down."""
    others = [other.cells for other in below if other.cells != row.cells]
    if len(others) < len(below):  # a few copies may be the header again, in files joined end to end
        others += [row.cells] * (len(below) - len(others) > max(1, len(below) // 10))
    return [
        any(cells[at : at + 1] == [cell] for cells in others)
        for at, cell in enumerate(row.cells)
        if cell and not _is_value(cell)
    ]


def _is_header(row: Record, below: list[Record]) -> bool:
    over_values = [cell for at in _value_columns(below) for cell in row.cells[at : at + 1]]
    if any(cell not in numerals.UNKNOWN and not _is_value(cell) for cell in over_values):
        return True
    filled = [cell for cell in row.cells if cell]
    if len(filled) > 2 and filled == [str(number) for number in range(len(filled))]:
        return True  # pandas numbers the columns that have no names
    recurs = _recurs(row, below)
    if not any(map(_is_value, row.cells)):
        return not recurs or sum(recurs) <= (0.5 if recurs[-1] else 0.8) * len(recurs)  # a class would recur
    # Numbers over numbers are names, such as years, if the words beside them are not values either.
    return bool(below) and bool(recurs) and not any(recurs) and _has_few_words(row, below)


def _has_few_words(row: Record, below: list[Record]) -> bool:
    """Whether some column that starts with a word has so few others that a value would have recurred."""
    for at, cell in enumerate(row.cells):
        if cell not in numerals.UNKNOWN and not _is_value(cell):
            column = [other.cells[at] for other in below if at < len(other.cells)]
            if 2 * len(set(column)) <= len(column):
                return True
    return False
