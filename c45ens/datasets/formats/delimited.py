"""CSV, TSV and their kin. Python reads the first and last rows to find the table, and Arrow all the rest."""

import csv
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice

from c45ens.common.errors import InputError, Option
from c45ens.datasets.arrow_text import ArrowText
from c45ens.datasets.formats import quotes
from c45ens.datasets.formats.bulk import Dialect, map_columns, split_rows
from c45ens.datasets.formats.charsets import lines_from
from c45ens.datasets.formats.header import Record
from c45ens.datasets.formats.layout import Layout, find_end, find_layout, make_table, usual_width
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.parsing import numerals
from c45ens.datasets.raw import CSV, Hints, Origin, RawColumn, RawTable, Values, check_size
from c45ens.datasets.schema import Attribute

SNIFFED_BYTES = 20_000
SNIFFED_LINES = 50
SAMPLED_VALUES = 200  # of a column: they show what to try, and the whole column then bears it out or not


def parse_delimited(data: bytes, source: str, options: ReadOptions, hints: Hints) -> RawTable:
    """The table in `data`, which is UTF-8 whose lines end in a newline alone."""
    if len(hints.names) == 1:  # in a lone column, writers put "" for an empty field, to tell it from no row
        data = re.sub(b'(?m)^""$', b"?", data)
    delimiter = options.delimiter or _sniff_delimiter(data, hints.names)
    data = quotes.with_double_quotes(data, delimiter, options.quote)
    layout = find_layout(_records(data, delimiter, source), source, options, hints)
    if has_row_names := _has_row_names(layout, data, delimiter):
        layout = replace(layout, names=["", *layout.names])
    if not layout.sample:
        return make_table(source, layout, [])
    table = _read_rows(data, delimiter, source, layout, options, hints)
    decimal = options.decimal or numerals.decimal_mark(field for row in layout.sample for field in row.fields)
    origin = replace(CSV, decimal=decimal, semicolons=delimiter == ";")
    verbatim, unknown = set(hints.verbatim(table.names)), numerals.UNKNOWN.union(options.unknown)

    def convert(at: int) -> RawColumn:
        column = table.columns[at]
        assert isinstance(column.values, ArrowText)
        if has_row_names and at == 0:
            return replace(column, declared=Attribute(column.name, "nominal", unused="id"))
        return replace(column, values=_converted(column.values, origin, column.name in verbatim, unknown))

    return replace(table, columns=map_columns(convert, len(table.columns), len(table)), origin=origin)


def _sniff_delimiter(data: bytes, expected_names: Collection[str]) -> str:
    from clevercsv import Sniffer  # only delimited files need it

    text = data[:SNIFFED_BYTES].decode(errors="ignore")
    lines = [line for line in text.split("\n") if line.strip()][:SNIFFED_LINES] or [""]
    if len(expected_names) == 1 and lines[0].strip(' "') in expected_names:
        return "\t"  # one column, whose commas and spaces are part of its values
    sample = re.sub(r"['~\\/@]", "_", "\n".join(lines))  # it would try these as quotes and escapes, and tie
    dialect = Sniffer().sniff(sample, delimiters=list(",;\t|"))
    return str(dialect.delimiter) if dialect and dialect.delimiter else " "


def _records(data: bytes, delimiter: str, source: str, start: int = 0, line: int = 1) -> Iterator[Record]:
    """The rows one by one from the offset `start`, which is on `line`, with the blank ones.

    It is slow, so it is only for samples, and for finding the line of a mistake.
    """
    lines, first_line = lines_from(data, start), line
    reader = csv.reader(map(bytes.decode, lines), delimiter=delimiter, skipinitialspace=True)
    try:
        for fields in reader:
            is_padding = delimiter == " " and not data[start : lines.tell()].strip(b" \n")
            yield Record(line, start, [] if is_padding else [field.strip() for field in fields])
            line, start = first_line + reader.line_num, lines.tell()
    except csv.Error as error:
        fix = "Is a closing quote missing? ", *quotes.AS_TEXT
        raise InputError(f"{error}.", *fix, place=f"{source}, line {line}") from error


def _last_records(data: bytes, delimiter: str, after: int) -> Iterator[Record]:
    """The lines from the last one up to the offset `after`, unnumbered, while each is a row of its own."""
    end = len(data)
    while (start := data.rfind(b"\n", after, end) + 1) > after and data.count(b'"', start, end) % 2 == 0:
        fields = data[start:end].decode().split(delimiter)
        yield Record(0, start, [field.strip(' "\t\x1a') for field in fields])  # DOS ends a file with \x1a
        end = start - 1


def _has_row_names(layout: Layout, data: bytes, delimiter: str) -> bool:
    """Whether each row starts with a name of its own, above which the header has nothing, as R writes it."""
    rows = layout.sample
    if not (layout.named and rows and all(len(row.fields) == len(layout.names) + 1 for row in rows)):
        return False
    are_distinct = len({row.fields[0] for row in rows} - {""}) == len(rows)
    has_last_column = any(row.fields[-1] for row in rows)  # or else each row only ends in a delimiter
    # Between commas, an extra field that is not quoted could be half of a number such as 1,5.
    are_quoted = all(data.startswith(b'"', row.start) for row in rows)
    return are_distinct and has_last_column and (are_quoted or (delimiter != "," and len(rows) > 1))


def _read_rows(
    data: bytes, delimiter: str, source: str, layout: Layout, options: ReadOptions, hints: Hints
) -> RawTable:
    """The rows from the layout's first to the end of the table. Its columns are all `ArrowText`."""
    first, n_names = layout.sample[0], len(layout.names)

    def count_alike(row: Record) -> int:
        opening = data[row.start : data.index(delimiter.encode(), row.start) + 1]
        return data.count(b"\n" + opening, first.start - 1)

    last_rows = _last_records(data, delimiter, first.start)
    layout, end = find_end(layout, last_rows, len(data), count_alike, hints)
    n_lines = data.count(b"\n", first.start, end - 1) + 1
    check_size(n_lines, n_names, source)
    width = usual_width(layout.sample)

    def place(row: int) -> str:
        records = _records(data, delimiter, source, first.start, first.line)
        rows = islice((record for record in records if record.fields or width == 1), row + 1)
        return f"line {max(record.line for record in rows)}"

    # R quotes every word, so its bare NA is unknown even in a column of words.
    sampled = data[first.start : data.find(b"\n", layout.sample[-1].start) + 1 or end]
    has_na = quotes.quotes_all_words(data[: first.start], sampled, delimiter) and b"NA" in data
    if has_na and width == 1:  # a blank would be no row; the replacement is as long, so no offset moves
        data = re.sub(b"(?m)^NA$", b" ?", data)
    dialect = Dialect(delimiter, skips_empty_lines=width > 1, also_blank=("NA",) if has_na else ())
    grid = split_rows(data, first.start, end, width, dialect, source)

    n_rows = len(grid.lengths)
    if n_rows < n_lines and not options.quote and data.find(b'"', first.start, end) >= 0:
        quotes.check_stray_quotes(data, first.start, end, delimiter, n_names, source)
    if grid.is_cut_off:
        where = f"{source}, {place(n_rows - 1)}"
        raise InputError('a quote (") opens here and never closes.', *quotes.AS_TEXT, place=where)
    blanks = (extra.holds("") for extra in grid.columns[n_names:])
    if too_long := [blank.argmin() for blank in blanks if not blank.all()]:
        problem = f"this row has more cells than the {n_names} columns."
        advice = f'Put quotes (") around a value that contains {delimiter!r}, or give '
        fix = advice, Option("header"), " or ", Option("delimiter"), "."
        raise InputError(problem, *fix, place=f"{source}, {place(int(min(too_long)))}")
    columns = grid.columns[:n_names]
    columns += [ArrowText.blank(n_rows)] * (n_names - len(columns))
    return make_table(source, layout, columns, place, grid.lengths)


def _converted(text: ArrowText, origin: Origin, is_verbatim: bool, unknown: frozenset[str]) -> Values:
    """Plain numbers become an array, and text that repeats is factorized. The encoder judges the rest."""
    sample = text.sample(SAMPLED_VALUES)
    distinct, decimal = set(sample), origin.decimal or "."
    known = distinct - unknown
    if known and not is_verbatim and all(map(numerals.PLAIN[decimal].fullmatch, known)):
        may_have_thousands = origin.semicolons and origin.decimal is None and text.contains(r"\.")
        if not may_have_thousands and (numbers := text.numbers(unknown, decimal)) is not None:
            return numbers
    # A long column of mostly different values may be ids or timestamps, which need no Python strings.
    is_mostly_distinct = len(sample) > SAMPLED_VALUES / 2 and 2 * len(distinct) > len(sample)
    return text if is_mostly_distinct else text.factorized
