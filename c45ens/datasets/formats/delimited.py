"""CSV, TSV and their kin."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice

from c45ens.common.errors import InputError, Option
from c45ens.datasets import numerals
from c45ens.datasets.formats.bulk import Dialect, map_columns, split_rows
from c45ens.datasets.formats.layout import Layout, Record, find_end, find_layout, make_table
from c45ens.datasets.formats.text import lines_from
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.raw import Cells, Hints, RawColumn, RawTable, check_size
from c45ens.datasets.texts import Texts

SNIFFED_BYTES, SNIFFED_LINES = 20_000, 50
SAMPLED_CELLS = 200  # of a column: they show what to try, and the whole column then bears it out or not


def parse_delimited(data: bytes, source: str, options: ReadOptions, hints: Hints) -> RawTable:
    if len(hints.names) == 1:  # with one column, CSV writers tell an empty cell from a blank line so
        data = re.sub(b'(?m)^""$', b"?", data)
    delimiter = options.delimiter or _delimiter(data, hints.names)
    layout = find_layout(_records(data, delimiter, source), source, options.header, hints.names)
    if delimiter != "," and _has_row_numbers(layout):
        layout = replace(layout, names=["", *layout.names])
    if not layout.sample:
        return make_table(source, layout, [])
    table = _read_rows(data, delimiter, source, layout)
    decimal = options.decimal or numerals.decimal_mark(cell for row in layout.sample for cell in row.cells)
    table = replace(table, decimal=decimal, foreign=delimiter == ";")
    verbatim, unknown = set(hints.verbatim(table.names)), numerals.UNKNOWN.union(options.unknown)

    def convert(at: int) -> RawColumn:
        column = table.columns[at]
        assert isinstance(column.cells, Texts)
        return replace(column, cells=_converted(column.cells, table, column.name in verbatim, unknown))

    return replace(table, columns=map_columns(convert, len(table.columns), len(table)))


def _delimiter(data: bytes, expected: Collection[str]) -> str:
    from clevercsv import Sniffer

    text = data[:SNIFFED_BYTES].decode(errors="ignore")
    lines = [line for line in text.split("\n") if line.strip()][:SNIFFED_LINES] or [""]
    if len(expected) == 1 and lines[0].strip(' "') in expected:
        return "\t"  # one column, whose commas and spaces are part of its values
    sample = re.sub(r"['~\\/@]", "_", "\n".join(lines))  # it would try these as quotes and escapes, and tie
    dialect = Sniffer().sniff(sample, delimiters=list(",;\t|"))
    return str((dialect and dialect.delimiter) or " ")


def _records(data: bytes, delimiter: str, source: str, start: int = 0, line: int = 1) -> Iterator[Record]:
    """The rows one by one, blank ones too. Slow: for samples, and for finding the line of a mistake."""
    lines, first_line = lines_from(data, start), line
    reader = csv.reader(map(bytes.decode, lines), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield Record(line, start, [cell.strip() for cell in cells])
            line, start = first_line + reader.line_num, lines.tell()
    except csv.Error as error:
        raise InputError(
            f"{error}.", "Is a closing quote missing?", place=f"{source}, line {line}"
        ) from error


def _last_records(data: bytes, delimiter: str, after: int) -> Iterator[Record]:
    """The lines from the last one up, and unnumbered, for as long as each is a row of its own."""
    end = len(data)
    while (start := data.rfind(b"\n", after, end) + 1) > after and data.count(b'"', start, end) % 2 == 0:
        yield Record(0, start, [cell.strip(' "\t\x1a') for cell in data[start:end].decode().split(delimiter)])
        end = start - 1


def _has_row_numbers(layout: Layout) -> bool:
    """R writes no name above these."""
    return len(layout.sample) > 1 and all(
        layout.named and len(row.cells) == len(layout.names) + 1 and row.cells[-1] and row.cells[0] == str(at)
        for at, row in enumerate(layout.sample, 1)
    )


def _read_rows(data: bytes, delimiter: str, source: str, layout: Layout) -> RawTable:
    """A table whose columns are all `Texts`."""
    first, n_names = layout.sample[0], len(layout.names)

    def count_alike(row: Record) -> int:
        opening = data[row.start : data.index(delimiter.encode(), row.start) + 1]
        return data.count(b"\n" + opening, first.start - 1)

    def place(row: int) -> str:
        rows = islice(_records(data, delimiter, source, first.start, first.line), row + 1)
        return f"line {max(record.line for record in rows)}"

    layout, end = find_end(layout, _last_records(data, delimiter, first.start), len(data), count_alike)
    check_size(data.count(b"\n", first.start, end), n_names, source)
    width = Counter(len(row.cells) for row in layout.sample).most_common(1)[0][0]
    grid = split_rows(data, first.start, end, width, Dialect(delimiter), source)
    if grid.is_cut_off:
        where = f"{source}, {place(len(grid.lengths) - 1)}"
        raise InputError('a quote (") opens here and never closes.', "Close it.", place=where)
    blanks = (extra.holds("") for extra in grid.columns[n_names:])
    if too_long := [blank.argmin() for blank in blanks if not blank.all()]:
        raise InputError(
            f"this row has more cells than the {n_names} columns.",
            f'Put quotes (") around a value that contains {delimiter!r}, or give ',
            *(Option("header"), " or ", Option("delimiter"), "."),
            place=f"{source}, {place(int(min(too_long)))}",
        )
    columns = grid.columns + [Texts.blank(len(grid.lengths))] * (n_names - len(grid.columns))
    return make_table(source, layout, columns[:n_names], place, grid.lengths)


def _converted(cells: Texts, table: RawTable, is_verbatim: bool, unknown: frozenset[str]) -> Cells:
    """Plain numbers become an array, and text that repeats is coded. The rest is the encoder's to judge."""
    sample = cells.probe(SAMPLED_CELLS)
    distinct, decimal = set(sample), table.decimal or "."
    known = distinct - unknown
    if known and not is_verbatim and all(map(numerals.PLAIN[decimal].fullmatch, known)):
        is_doubtful = table.foreign and table.decimal is None and cells.contains(r"\.")
        if not is_doubtful and (numbers := cells.numbers(unknown, decimal)) is not None:
            return numbers
    return cells if 2 * len(distinct) > len(sample) > SAMPLED_CELLS / 2 else cells.coded
