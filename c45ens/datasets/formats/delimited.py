"""CSV, TSV and their kin."""

import re
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from c45ens.common.arrays import Ints
from c45ens.common.errors import InputError, Message
from c45ens.datasets import numerals
from c45ens.datasets.formats.bulk import Storage, read_cells, text_storage
from c45ens.datasets.formats.sniffing import Layout, find_layout, records
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.raw import Cells, Coded, Hints, RawColumn, RawTable, blanks, check_names, check_size


def parse_delimited(text: str, source: str, options: ReadOptions, hints: Hints) -> RawTable:
    if len(hints.names) == 1:  # with one column, CSV writers tell an empty cell from a blank line so
        text = re.sub('(?m)^""$', "?", text)
    layout = find_layout(text, source, options, hints.names)
    check_size(n_lines := layout.body.count("\n"), len(layout.names), source)
    names = [name or f"Unnamed: {at}" for at, name in enumerate(layout.names)]
    check_names(names, source)
    if not layout.sample:
        blank = Coded(np.empty(0, dtype=np.intp), [])
        return RawTable(source, [RawColumn(name, blank) for name in names], notices=layout.notices)
    first_line = layout.sample[0].line

    def place(row: int) -> str:
        found = next(islice(records(layout.body, layout.delimiter, source, first_line), row, None), None)
        return f"line {found.line if found else first_line + n_lines}"

    decimal = options.decimal or numerals.decimal_mark(_sampled(layout))
    given = [name for at, name in enumerate(names) if _is_in_sample(layout, at)]
    as_text = hints.verbatim(given)
    storage = [_storage(layout, at, decimal, name in as_text) for at, name in enumerate(names)]
    cells = _read(layout, storage, decimal, source)

    # Spreadsheets pad a table with unnamed, empty columns.
    kept = [at for at in range(len(names)) if _is_in_sample(layout, at) or not blanks(cells[at]).all()]
    for extra in cells[len(names) :]:
        if not (blank_cells := blanks(extra)).all():
            raise _too_long(f"{source}, {place(int(blank_cells.argmin()))}", layout)
    table = RawTable(
        source,
        [RawColumn(names[at], cells[at]) for at in kept],
        place,
        notices=layout.notices,
        decimal=decimal,
        foreign=layout.delimiter == ";",
        named=layout.named,
        short_rows=_short_rows(layout, cells, kept[-1], source),
    )
    return _without_filler(table, layout)


def _sampled(layout: Layout) -> list[str]:
    return [cell for row in layout.sample for cell in row.cells]


def _is_in_sample(layout: Layout, at: int) -> bool:
    """Whether the header or the first rows show that there is such a column."""
    return bool(layout.named and layout.names[at]) or any(
        any(row.cells[at : at + 1]) for row in layout.sample
    )


def _storage(layout: Layout, at: int, decimal: str | None, as_text: bool) -> Storage:
    cells = {row.cells[at] for row in layout.sample if at < len(row.cells)}
    known = cells - numerals.UNKNOWN
    is_doubtful = decimal is None and layout.delimiter == ";" and any("." in cell for cell in known)
    if (
        known
        and not as_text
        and not is_doubtful
        and all(map(numerals.PLAIN[decimal or "."].fullmatch, known))
    ):
        return "numbers"
    # Many values of one length, such as days, are cheaper to pack than to code block by block.
    is_stamp = len(cells) > len(layout.sample) / 2 and len(set(map(len, known))) == 1
    return text_storage(cells) if is_stamp or len(cells) >= 0.98 * len(layout.sample) else "labels"


def _read(layout: Layout, storage: list[Storage], decimal: str | None, source: str) -> list[Cells]:
    unknown = {"", "?", "NA", "NaN", "nan"} | numerals.UNKNOWN.intersection(_sampled(layout))

    def read(width: int) -> list[Cells]:
        if width > len(storage):
            check_size(layout.body.count("\n"), width, source)
        padding: list[Storage] = ["labels"] * (width - len(storage))
        dialect = {"sep": layout.delimiter, "decimal": decimal or ".", "skip_blank_lines": False}
        return read_cells(layout.body, storage + padding, unknown, **dialect)

    try:
        return read(max(len(row.cells) for row in layout.sample))
    except pd.errors.ParserError:
        width, line = 0, 0
        for row in records(layout.body, layout.delimiter, source, layout.sample[0].line):
            if any(row.cells[len(storage) :]):
                raise _too_long(f"{source}, line {row.line}", layout) from None
            width, line = max(width, len(row.cells)), row.line
    try:
        return read(width)  # some row far down ends in extra separators
    except pd.errors.ParserError as error:
        raise InputError(
            f'{source}, line {line}: a quote (") opens here and never closes. Close it.'
        ) from error


def _too_long(where: str, layout: Layout) -> InputError:
    return InputError(
        f"{where}: this row has more cells than the {len(layout.names)} columns. "
        f'Put quotes (") around a value that contains {layout.delimiter!r}, or give --header or --delimiter.'
    )


def _short_rows(layout: Layout, cells: list[Cells], last: int, source: str) -> Ints:
    """pandas pads these with blanks and says nothing."""
    if not blanks(cells[last]).any():
        return np.empty(0, dtype=np.intp)
    separators = "".join(layout.body.split('"')[::2]).count(layout.delimiter)
    if separators == len(cells[0]) * (len(cells) - 1):
        return np.empty(0, dtype=np.intp)
    rows = records(layout.body, layout.delimiter, source)
    return np.array([at for at, row in enumerate(rows) if len(row.cells) <= last], dtype=np.intp)


def _without_filler(table: RawTable, layout: Layout) -> RawTable:
    """Without blank rows, and without the header where it is repeated, as in files joined end to end."""
    empty = np.ones(len(table), dtype=bool)
    for column in reversed(table.columns):
        if not (empty := empty & blanks(column.cells)).any():
            break
    # Among numbers, ? and NA look blank too, but a row of them is a case to classify.
    if empty.any() and len(lines := layout.body.removesuffix("\n").split("\n")) == len(table):
        rows = np.flatnonzero(empty).tolist()
        empty[rows] = [not lines[row].strip(f'{layout.delimiter}" \t\xa0') for row in rows]
    repeats = np.full(len(table), table.named)
    for column in reversed(table.columns):
        if not repeats.any() or not isinstance(column.cells, Coded) or column.name not in column.cells.values:
            repeats[:] = False
            break
        repeats &= column.cells.codes == column.cells.values.index(column.name)
    if repeats.any() and len(table.columns) > 1:
        table = replace(table, notices=(*table.notices, Message("Left out rows that repeat the header.")))
        empty |= repeats
    return table.take(np.flatnonzero(~empty)) if empty.any() else table
