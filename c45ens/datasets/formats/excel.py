"""Excel workbooks. People lay a sheet out as they do a CSV file, but its cells have types, and keep them."""

from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np

from c45ens.common.errors import InputError, Option
from c45ens.common.names import find_name
from c45ens.datasets.formats.layout import Record, find_end, find_layout, make_table
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.raw import EXCEL, Factorized, Hints, RawColumn, RawTable, check_size

_EPOCH = datetime(1970, 1, 1)


def read_excel(path: Path, options: ReadOptions, hints: Hints) -> RawTable:
    try:
        from c45ens.datasets.formats.sheets import Uncomputed, read_sheet
    except ImportError as error:
        fix = "Run: pip install 'c45ens[excel]'"
        raise InputError("reading an Excel workbook needs openpyxl.", fix, place=path) from error
    sheet = read_sheet(path, options.sheet)
    source, width = f"{path}, sheet {sheet.title!r}", max(map(len, sheet.rows), default=0)
    check_size(len(sheet.rows), width, source)
    blank = "?" if width == len(hints.names) == 1 else None  # in a lone column, a gap is a row to classify
    grid = np.full((len(sheet.rows), width), blank, dtype=object)
    for into, row in zip(grid, sheet.rows, strict=True):
        into[: len(row)] = row
    merged = [(rows, columns) for rows, columns in sheet.merged if rows[0] < len(grid) and columns[0] < width]
    for rows, columns in merged:  # only downwards so far, or a title would look like a header
        grid[rows.start : rows.stop, columns[0]] = grid[rows[0], columns[0]]

    def record(at: int) -> Record:
        return Record(at + 1, at, ["" if cell is None else str(cell).strip() for cell in grid[at]])

    layout = find_layout(map(record, range(len(grid))), source, options, hints)
    if not layout.sample:
        return make_table(source, layout, [])
    start, named = layout.sample[0].start, [at for at, name in enumerate(layout.names) if name]

    def count_alike(last: Record) -> int:
        return sum(cell == grid[last.start, 0] for cell in grid[start:, 0])

    layout, end = find_end(
        layout, map(record, range(len(grid) - 1, start, -1)), len(grid), count_alike, hints
    )
    for rows, columns in merged:
        if named[0] not in columns or named[-1] not in columns:  # across the whole table, it is a heading
            grid[rows.start : rows.stop, columns.start : columns.stop] = grid[rows[0], columns[0]]
    cells = list(map(_factorize, grid[start:end].T))
    table = make_table(source, layout, cells, lambda row: f"line {start + row + 1}")
    for column in table.columns:
        assert isinstance(column.values, Factorized)
        formula = next((cell for cell in column.values.uniques if isinstance(cell, Uncomputed)), None)
        if formula and find_name(column.name, options.ignore) is None:
            raise InputError(
                f"the formula in {formula.cell} has no stored value.",
                "Open the workbook in a spreadsheet program and save it, or leave the column out with ",
                *(Option("ignore", [column.name]), "."),
                place=source,
            )
    verbatim = set(hints.verbatim(table.names))
    converted = [_converted(column, column.name in verbatim) for column in table.columns]
    return replace(table, columns=converted, origin=EXCEL)


def _factorize(cells: Any) -> Factorized:
    """To Python, TRUE is 1. Beside numbers it is therefore kept as the word that the sheet shows."""
    types = set(map(type, cells))
    if bool in types and types & {int, float}:
        cells = np.array(
            [str(cell).upper() if isinstance(cell, bool) else cell for cell in cells], dtype=object
        )
    return Factorized.of(cells)


def _converted(column: RawColumn, is_verbatim: bool) -> RawColumn:
    cells = column.values
    assert isinstance(cells, Factorized)
    if not is_verbatim and cells.uniques and set(map(type, cells.uniques)) <= {int, float}:
        return replace(column, values=cells.expand(np.array(cells.uniques, dtype=np.float64)))
    return replace(column, values=cells.map_values([_value(cell, is_verbatim) for cell in cells.uniques]))


def _value(cell: Any, is_verbatim: bool) -> Any:
    if isinstance(cell, timedelta) and not is_verbatim:  # as 1:30:00 is read from text
        return _EPOCH + cell
    return cell.replace("\r", "") if isinstance(cell, str) else cell
