"""Where the table lies in a delimited file: its separator, its header, and the notes above and below it."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

from c45ens.common.errors import InputError, Message
from c45ens.common.wording import quoted
from c45ens.datasets import dates, numerals
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.raw import default_names

SAMPLE_ROWS, SAMPLE_CELLS = 200, 10_000
MOST_TITLE_ROWS = 30
SNIFFED_CHARACTERS = 20_000
_LINE = re.compile(r".*\n|.+")
_TOTAL = re.compile(r"(?:grand )?totals?:?|sum:?", re.IGNORECASE)


@dataclass(frozen=True)
class Record:
    line: int  # where it starts, from 1
    start: int  # its offset in the text
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


@dataclass(frozen=True)
class Layout:
    delimiter: str
    names: list[str]  # "" where the header leaves a column unnamed
    named: bool
    sample: list[Record]  # the first rows of data
    body: str  # the text of all of them
    notices: tuple[Message, ...]


def records(text: str, delimiter: str, source: str, first_line: int = 1) -> Iterator[Record]:
    """The rows one by one, blank ones too. Slow: for samples, and for finding the line of a mistake."""
    end = 0

    def lines() -> Iterator[str]:
        nonlocal end
        for match in _LINE.finditer(text):
            end = match.end()
            yield match[0]

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True)
    line, start = first_line, 0
    try:
        for cells in reader:
            yield Record(line, start, [cell.strip() for cell in cells])
            line, start = first_line + reader.line_num, end
    except csv.Error as error:
        raise InputError(f"{source}, line {line}: {error}. Is a closing quote missing?") from error


def find_layout(text: str, source: str, options: ReadOptions, expected: Collection[str] = ()) -> Layout:
    """A row that holds the `expected` names is the header, whatever it looks like."""
    delimiter = options.delimiter or _delimiter(text, expected)
    rows = _sample(text, delimiter, source, options.header or 1)
    if not rows:
        raise InputError(f"{source}: there are no rows of data.")
    known = next((at for at, row in enumerate(rows) if expected and set(expected) <= set(row.cells)), None)
    if options.header is not None:
        first, named = 0, options.header > 0
    elif known is not None:
        first, named = known, True
    else:
        first = _first_of_table(rows)
        named = _is_header(rows[first], rows[first + 1 :])
    notices = []
    if first and not rows[first - 1].cells[0].startswith("sep="):
        notices.append(f"Took the text above line {rows[first].line} for a title.")
    sample = rows[first + named :]
    if named:
        names = _names(rows[first], sample, delimiter)
    else:
        names = default_names(Counter(len(row.cells) for row in sample).most_common(1)[0][0])
    if not named and options.header is None:
        notices.append(
            f"Line {sample[0].line} looks like data, so the columns are named x0, x1 and so on. "
            f"If it is the header, give --header {sample[0].line}."
        )
    start = sample[0].start if sample else len(text)
    end, note = _end_of_table(text, start, delimiter, len(names))
    if note:
        notices.append(f"Took the last lines, from {quoted(note)} on, for notes or totals.")
    sample = [row for row in sample if row.start < end]
    return Layout(delimiter, names, named, sample, text[start:end], tuple(map(Message, notices)))


def _names(header: Record, sample: list[Record], delimiter: str) -> list[str]:
    names = [header.cells[0].removeprefix("# "), *header.cells[1:]]  # NumPy writes its header as a comment
    # R writes no name above its row numbers.
    has_row_numbers = all(
        len(row.cells) == len(names) + 1 and row.cells[-1] and row.cells[0] == str(number)
        for number, row in enumerate(sample, 1)
    )
    return ["", *names] if len(sample) > 1 and delimiter != "," and has_row_numbers else names


def _sample(text: str, delimiter: str, source: str, from_line: int) -> list[Record]:
    rows: list[Record] = []
    cells = 0
    for row in records(text, delimiter, source):
        if row.filled and row.line >= from_line:
            rows.append(row)
            cells += len(row.cells)
        if len(rows) >= SAMPLE_ROWS or (cells > SAMPLE_CELLS and len(rows) >= 20):
            break
    return rows


def _delimiter(text: str, expected: Collection[str]) -> str:
    lines = [line for line in text[:SNIFFED_CHARACTERS].split("\n") if line.strip()][:50] or [""]
    if len(expected) == 1 and lines[0].strip(' "') in expected:
        return "\t"  # one column, whose commas and spaces are part of its values
    sample = "\n".join(lines)
    present = [delimiter for delimiter in ",;\t|" if delimiter in sample]
    if len(present) > 1:
        from clevercsv import Sniffer

        if (dialect := Sniffer().sniff(sample, delimiters=present)) and dialect.delimiter:
            return str(dialect.delimiter)
    return max(present, key=lambda delimiter: sum(delimiter in line for line in lines), default=" ")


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


def _end_of_table(text: str, start: int, delimiter: str, width: int) -> tuple[int, str]:
    """The offset at which totals, notes or blank lines begin, and the first words of the former."""
    cut, end, note = len(text), len(text), ""
    for _ in range(MOST_TITLE_ROWS):
        line_start = text.rfind("\n", start, end) + 1
        if line_start <= start or text.count('"', line_start, end) % 2:
            break
        raw = text[line_start:end].split(delimiter)
        first, *rest = (cell.strip(' "\t\x1a') for cell in raw)
        if first or any(rest):
            is_prose = ":" in first or first.startswith(("#", "```")) or first.count(" ") > (2 if rest else 0)
            is_note = is_prose and not any(rest) and not _is_value(first) and width > 1 + bool(rest)
            is_total = _TOTAL.fullmatch(first) and any(map(_is_value, rest))
            is_total = is_total and text.count(f"\n{raw[0]}{delimiter}", start - 1) == 1
            if not (is_note or is_total):
                break
            note = first
        cut, end = line_start, line_start - 1
    return cut, note
