"""Excel workbooks. People lay a sheet out as they do a CSV file, but its cells have types, and keep them."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np

from c45ens.common.errors import InputError, Option
from c45ens.common.names import find_name
from c45ens.common.wording import listed, suggestion
from c45ens.datasets.formats.layout import Record, find_end, find_layout, make_table
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.raw import Coded, Hints, RawColumn, RawTable, check_size, code_rows

_EPOCH = datetime(1970, 1, 1)


def read_excel(path: Path, options: ReadOptions, hints: Hints) -> RawTable:
    title, rows = _read_sheet(path, options.sheet)
    source, width = f"{path}, sheet {title!r}", max(map(len, rows), default=0)
    check_size(len(rows), width, source)
    blank = "?" if width == len(hints.names) == 1 else None  # in a lone column, a gap is a row to classify
    rows = [row + [blank] * (width - len(row)) for row in rows]
    while rows and rows[-1].count(None) == width:
        rows.pop()

    def record(at: int) -> Record:
        return Record(at + 1, at, ["" if cell is None else str(cell).strip() for cell in rows[at]])

    layout = find_layout(map(record, range(len(rows))), source, options.header, hints.names)
    if not layout.sample:
        return make_table(source, layout, [])
    start = layout.sample[0].start

    def count_alike(last: Record) -> int:
        return sum(row[0] == rows[last.start][0] for row in rows[start:])

    layout, end = find_end(layout, map(record, range(len(rows) - 1, start, -1)), len(rows), count_alike)
    table = make_table(
        source, layout, code_rows(rows[start:end], width), lambda row: f"line {start + row + 1}"
    )
    verbatim = set(hints.verbatim(table.names))
    columns = [_converted(column, column.name in verbatim) for column in table.columns]
    return replace(table, columns=columns, decimal=".", typed=True)


def _read_sheet(path: Path, wanted: str | None) -> tuple[str, list[list[Any]]]:
    try:
        import openpyxl
    except ImportError as error:
        fix = "Run: pip install 'c45ens[excel]'"
        raise InputError("reading an Excel workbook needs openpyxl.", fix, place=path) from error
    with warnings.catch_warnings(action="ignore"), path.open("rb") as file:  # about styles and extensions
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs record the wrong size
        sheet = _pick_sheet(book.worksheets, wanted, path)
        return sheet.title, list(map(_trimmed, sheet.values))


def _pick_sheet(sheets: Sequence[Any], wanted: str | None, path: Path) -> Any:
    if wanted is not None:
        titles = [sheet.title for sheet in sheets]
        if (position := find_name(wanted, titles)) is None:
            raise InputError(f"there is no sheet {wanted!r}.", suggestion(wanted, titles), place=path)
        return sheets[position]
    with_tables = [
        sheet
        for sheet in sheets
        if sheet.sheet_state == "visible" and any(len(row) - row.count(None) > 1 for row in sheet.values)
    ]
    if len(with_tables) > 1:
        choices = listed([sheet.title for sheet in with_tables], len(with_tables), last=", ")
        raise InputError(
            "several sheets hold tables.", "Pick one with ", Option("sheet"), f": {choices}.", place=path
        )
    return (with_tables or sheets)[0]


def _trimmed(row: Iterable[Any]) -> list[Any]:
    """Without the empty cells at its end, which a mere colour can put thousands of columns out."""
    cells = list(row)
    while cells and cells[-1] is None:
        cells.pop()
    return cells


def _converted(column: RawColumn, is_verbatim: bool) -> RawColumn:
    cells = column.cells
    assert isinstance(cells, Coded)
    if not is_verbatim and cells.values and set(map(type, cells.values)) <= {int, float}:
        return replace(column, cells=cells.spread(np.array(cells.values, dtype=np.float64)))
    return replace(column, cells=cells.respell([_value(cell, is_verbatim) for cell in cells.values]))


def _value(cell: Any, is_verbatim: bool) -> Any:
    if isinstance(cell, timedelta) and not is_verbatim:  # as 1:30:00 is read from text
        return _EPOCH + cell
    return cell.replace("\r", "") if isinstance(cell, str) else cell
