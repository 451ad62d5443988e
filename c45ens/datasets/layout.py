"""Where the table lies in a delimited file: its separator, its header, and the notes above and below it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from c45ens.common.errors import InputError
from c45ens.datasets import dates, numerals
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.table import default_names

SAMPLE_ROWS, SAMPLE_CELLS = 200, 10_000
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
    notices: tuple[str, ...]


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


def find_layout(text: str, source: str, options: ReadOptions) -> Layout:
    delimiter = options.delimiter or _delimiter(text)
    rows = _sample(text, delimiter, source, options.header or 1)
    if not rows:
        raise InputError(f"{source}: there are no rows of data.")
    first = _first_of_table(rows) if options.header is None else 0
    notices = []
    if first and not rows[first - 1].cells[0].startswith("sep="):
        notices.append(f"Took the text above line {rows[first].line} for a title.")
    header, sample = rows[first], rows[first + 1 :]
    named = _is_header(header, sample) if options.header is None else options.header > 0
    if named:
        names = [header.cells[0].removeprefix("# "), *header.cells[1:]]
        if sample and all(len(row.cells) == len(names) + 1 and row.cells[-1] for row in sample):
            # R leaves out the name of its row names, but a decimal comma also makes one cell too many.
            if [row.cells[0] for row in sample] == [str(number + 1) for number in range(len(sample))]:
                names.insert(0, "")
    else:
        sample.insert(0, header)
        names = default_names(Counter(len(row.cells) for row in sample).most_common(1)[0][0])
        if options.header is None:
            notices.append(
                f"Line {header.line} looks like data, so the columns are named x0, x1 and so on. "
                f"If it is the header, give --header {header.line}."
            )
    body = (
        text[sample[0].start : _end_of_table(text, sample[0].start, delimiter, names, notices)]
        if sample
        else ""
    )
    return Layout(
        delimiter,
        names,
        named,
        [r for r in sample if r.start - sample[0].start < len(body)],
        body,
        tuple(notices),
    )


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


def _delimiter(text: str) -> str:
    """The separator that splits the most rows into one and the same number of cells."""

    def agreeing_rows(delimiter: str) -> tuple[int, int]:
        try:
            rows = filter(lambda row: row.filled, records(text, delimiter, ""))
            widths = Counter(len(row.cells) for row in islice(rows, 50))
        except InputError:
            return 0, 0
        width, count = widths.most_common(1)[0] if widths else (1, 0)
        return (count if width > 1 else 0), delimiter != ","  # commas also occur within numbers

    best = max("\t;|,", key=agreeing_rows)
    return (
        best
        if agreeing_rows(best)[0]
        else " "
        if agreeing_rows(" ")[0] >= max(2, min(50, text.count("\n")) - 1)
        else ","
    )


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
    used = len({at for row in lower for at, cell in enumerate(row.cells) if cell})
    for at, (row, below) in enumerate(zip(rows, rows[1:], strict=False)):
        is_comment = row.cells[0].startswith(("#", "sep="))
        if row.filled >= used and not is_comment:
            return at
        is_sparse = row.filled <= max(1, used // 2) and row.filled < below.filled and row.cells[0] != ""
        is_outdone = (is_comment or row.filled <= below.filled) and _has_only_names(below, rows[at + 2 :])
        is_short = len(row.cells) < used - 1 and at < len(rows) // 2
        if not (
            is_outdone
            or is_short
            or (row.filled == 1 < used and (used > 2 or row.cells[0]))
            or (is_sparse and not _is_value(row.cells[0]))
        ):
            return at
    return len(rows) - 1


def _has_only_names(row: Record, below: list[Record]) -> bool:
    """Whether words stand above the columns of numbers, or above other words that never repeat them."""
    if not below or any(map(_is_value, row.cells)):
        return False
    if columns := _value_columns(below):
        return any(cell not in numerals.UNKNOWN for at in columns for cell in row.cells[at : at + 1])
    return not any(_recurs(row, below))


def _recurs(row: Record, below: list[Record]) -> list[bool]:
    """For each word of the row, whether its column has it again further down."""
    others = [other.cells for other in below if other.cells != row.cells]
    again = len(others) < len(below) and len(below) - len(others) > 1
    return [
        again or any(cells[at : at + 1] == [cell] for cells in others)
        for at, cell in enumerate(row.cells)
        if cell and not _is_value(cell)
    ]


def _is_header(row: Record, below: list[Record]) -> bool:
    values = [cell for at in _value_columns(below) for cell in row.cells[at : at + 1]]
    if any(cell not in numerals.UNKNOWN and not _is_value(cell) for cell in values):
        return True
    if len(row.cells) > 2 and [cell for cell in row.cells if cell][:3] == ["0", "1", "2"]:
        if all(cell.isdigit() for cell in values if cell) and len(set(row.cells)) == len(row.cells):
            if all(_is_value(cell) for cell in row.cells if cell):
                return True  # pandas numbers the columns that have no names
    recurs = _recurs(row, below)
    if not any(map(_is_value, row.cells)):
        return not recurs or sum(recurs) <= len(recurs) / 2
    # Numbers over numbers: years or wavelengths if the words beside them are not values as well.
    return bool(below) and bool(recurs) and not any(recurs) and _has_few_words(row, below)


def _has_few_words(row: Record, below: list[Record]) -> bool:
    """Whether some column that starts with a word has so few others that a value would have recurred."""
    for at, cell in enumerate(row.cells):
        if cell not in numerals.UNKNOWN and not _is_value(cell):
            column = [other.cells[at] for other in below if at < len(other.cells)]
            if 2 * len(set(column)) <= len(column):
                return True
    return False


def _end_of_table(text: str, start: int, delimiter: str, names: list[str], notices: list[str]) -> int:
    """The offset at which a total or closing notes begin."""
    end = cut = len(text)
    kept = ""
    for _ in range(30):
        line_start = text.rfind("\n", start, end) + 1
        if line_start <= start or text.count('"', line_start, end) % 2:
            break
        line, end = text[line_start:end], line_start - 1
        cells = [cell.strip(' "\t\x1a') for cell in line.split(delimiter)]
        if not any(cells):
            cut = line_start
            continue
        is_note = (
            len(names) > 1
            and not _is_value(cells[0])
            and not any(cells[1:])
            and (len(cells) == 1 or " " in cells[0])
        )
        is_total = (
            _TOTAL.fullmatch(cells[0])
            and text.count(f"\n{line.split(delimiter)[0]}{delimiter}", start - 1) == 1
        )
        if not (is_note or is_total or line.startswith("# ")):
            break
        cut, kept = line_start, line
    if kept:
        notices.append(
            f"Left out the last lines, from {kept.strip(delimiter)[:40]!r} on, as notes or totals."
        )
    return cut
