"""Arrow's CSV reader splits the rows of delimited and ARFF files into columns of text."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pyarrow as pa
from pyarrow import csv

from c45ens.common.arrays import Ints
from c45ens.common.threads import available_cores, thread_map
from c45ens.datasets.arrow_text import ArrowText
from c45ens.datasets.raw import check_size

Result = TypeVar("Result")

BLOCK = 1 << 20  # bytes that one thread parses at a time
_BLOCK_PER_COLUMN = 4096  # a wide table needs larger blocks, as each must hold whole rows
_LARGEST_BLOCK = 2**31 - 1
_ROWS_FOR_THREADS = 20_000


@dataclass(frozen=True)
class Dialect:
    """How a file writes its fields."""

    delimiter: str
    quote: str = '"'
    escapes: bool = False  # by a backslash
    blank: str = ""  # what an unquoted field with no value holds
    skips_empty_lines: bool = False
    also_blank: tuple[str, ...] = ()  # unless quoted


@dataclass(frozen=True)
class Grid:
    """Rows that have been split into fields."""

    columns: list[ArrowText]  # as many as the longest row has fields; other rows are filled up with blanks
    lengths: Ints  # how many fields each row had
    is_cut_off: bool  # by a quote in the last row that never closes


def split_rows(data: bytes, start: int, end: int, width: int, dialect: Dialect, source: str) -> Grid:
    """The rows between two offsets, most of which have `width` fields. One that is blank has that many."""
    body: bytes | memoryview = memoryview(data)[start:end]
    quote = dialect.quote.encode()
    has_quotes = data.find(quote, start, end) >= 0
    if dialect.delimiter == " ":
        is_padded = body[:1] == b" " or any(data.find(gap, start, end) >= 0 for gap in (b"  ", b"\n "))
    else:
        is_padded = has_quotes and data.find(b" " + quote, start, end) >= 0
    if is_padded:
        body = _without_padding(body, dialect)
    if has_quotes:  # Arrow lets a quote run to the end. A last row of blanks shows whether one did.
        ending = "" if body[-1:] == b"\n" else "\n"
        body = b"".join([body, f"{ending}{dialect.delimiter * (width - 1)}\n".encode()])
    try:
        table = _read(body, width, dialect, has_quotes, block=max(BLOCK, _BLOCK_PER_COLUMN * width))
        lengths = np.full(len(table), width)
    except pa.ArrowInvalid:  # some row has another length
        table, lengths = _read_ragged(body, width, dialect, source)
    columns = table.columns
    is_cut_off = has_quotes and any(column[-1].as_py() for column in columns)
    if has_quotes and not is_cut_off:
        columns, lengths = [column[:-1] for column in columns], lengths[:-1]
    return Grid(list(map(ArrowText, columns)), lengths, is_cut_off)


def map_columns(convert: Callable[[int], Result], n_columns: int, n_rows: int) -> list[Result]:
    """`convert` of each position, on several threads if the columns are long."""
    jobs = available_cores() if n_rows >= _ROWS_FOR_THREADS else 1
    return list(thread_map(convert, range(n_columns), jobs))


def _without_padding(body: bytes | memoryview, dialect: Dialect) -> bytes:
    """Without the spaces that start a field, which would hide a quote from Arrow or count as separators."""
    quote = dialect.quote
    escape = r"\\.|" if dialect.escapes else ""
    quoted = f"{quote}(?:{escape}[^{quote}]|{quote}{quote})*+{quote}"
    pattern = rf"(?<![^\n{re.escape(dialect.delimiter)}])(?: *+({quoted})| +)"
    return re.sub(pattern.encode(), rb"\1", bytes(body))


def _read_ragged(
    body: bytes | memoryview, width: int, dialect: Dialect, source: str
) -> tuple[pa.Table, Ints]:
    """Rows of several lengths, and each one's length.

    Arrow takes only rows of one length, so the others are set aside and read a length at a time.
    """
    odd: dict[int, dict[int, str]] = defaultdict(dict)  # by length, the text of each row

    def set_aside(row: csv.InvalidRow) -> str:
        odd[row.actual_columns][row.number - 1] = row.text + "\n"
        return "skip"

    tables = {width: _read(body, width, dialect, on_odd_row=set_aside)}
    lengths = np.full(len(tables[width]) + sum(map(len, odd.values())), width)
    check_size(len(lengths), max([width, *odd]), source)
    for length, rows in odd.items():
        lengths[list(rows)] = length
        tables[length] = _read("".join(rows.values()).encode(), length, dialect)
    by_length = pa.concat_tables([tables[length] for length in sorted(tables)], promote_options="default")
    positions = lengths.argsort(kind="stable").argsort()  # of each of the file's rows in `by_length`
    return by_length.take(positions), lengths


def _read(
    body: bytes | memoryview,
    width: int,
    dialect: Dialect,
    has_quotes: bool = True,
    block: int = _LARGEST_BLOCK,
    on_odd_row: Callable[[csv.InvalidRow], str] | None = None,
) -> pa.Table:
    """Rows of `width` fields, all as text. One of another length goes to `on_odd_row`, or is an error."""
    names = list(map(str, range(width)))
    use_threads = len(body) > block and not on_odd_row  # threads do not number the rows
    return csv.read_csv(
        pa.BufferReader(body),
        csv.ReadOptions(column_names=names, block_size=block, use_threads=use_threads),
        csv.ParseOptions(
            delimiter=dialect.delimiter,
            quote_char=dialect.quote,
            escape_char="\\" if dialect.escapes else False,
            newlines_in_values=has_quotes,
            ignore_empty_lines=dialect.skips_empty_lines,
            invalid_row_handler=on_odd_row,
        ),
        csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[dialect.blank, *dialect.also_blank],
            strings_can_be_null=True,
            quoted_strings_can_be_null=not (dialect.blank or dialect.also_blank),
            check_utf8=False,
        ),
    )
