"""Excel workbooks. People lay a sheet out as they do a CSV file, but its cells have types, and keep them."""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from c45ens.common.errors import InputError, Option
from c45ens.common.names import find_name
from c45ens.datasets.formats.header import Record
from c45ens.datasets.formats.layout import find_end, find_layout, make_table
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.parsing.labels import EPOCH
from c45ens.datasets.raw import EXCEL, Factorized, Hints, RawColumn, RawTable, Values, check_size


def read_excel(path: Path, options: ReadOptions, hints: Hints) -> RawTable:
    """The table on the sheet that the options name, or else on the only sheet that has one."""
    try:
        from c45ens.datasets.formats.sheets import Uncomputed, read_sheet
    except ImportError as error:
        fix = "Run: pip install 'c45ens[excel]'"
        raise InputError("reading an Excel workbook needs openpyxl.", fix, place=path) from error
    sheet = read_sheet(path, options.sheet)
    source = f"{path}, sheet {sheet.title!r}"
    width = max(map(len, sheet.rows), default=0)
    check_size(len(sheet.rows), width, source)
    blank = "?" if width == len(hints.names) == 1 else None  # in a lone column, a gap is a row to classify
    grid = np.full((len(sheet.rows), width), blank, dtype=object)
    for into, row in zip(grid, sheet.rows, strict=True):
        into[: len(row)] = row
    merged = [(rows, columns) for rows, columns in sheet.merged if rows[0] < len(grid) and columns[0] < width]
    table = _find_table(grid, merged, source, options, hints)

    verbatim = set(hints.verbatim(table.names))
    columns = []
    for column in table.columns:
        assert isinstance(column.values, Factorized)
        formula = next((cell for cell in column.values.uniques if isinstance(cell, Uncomputed)), None)
        if formula and find_name(column.name, options.ignore) is None:
            advice = "Open the workbook in a spreadsheet program and save it, or leave the column out with "
            problem = f"the formula in {formula.cell} has no stored value."
            raise InputError(problem, advice, Option("ignore", [column.name]), ".", place=source)
        columns.append(RawColumn(column.name, _converted(column.values, column.name in verbatim)))
    return replace(table, columns=columns, origin=EXCEL)


def _find_table(
    grid: NDArray[Any], merged: list[tuple[range, range]], source: str, options: ReadOptions, hints: Hints
) -> RawTable:
    """The table among the cells of `grid`, which is changed so that merged cells share their value."""
    # Only downwards until the header is found, or a title across the table would look like one.
    for rows, columns in merged:
        grid[rows.start : rows.stop, columns[0]] = grid[rows[0], columns[0]]

    def record(at: int) -> Record:
        return Record(at + 1, at, ["" if cell is None else str(cell).strip() for cell in grid[at]])

    layout = find_layout(map(record, range(len(grid))), source, options, hints)
    if not layout.sample:
        return make_table(source, layout, [])
    start = layout.sample[0].start

    def count_alike(last: Record) -> int:
        return sum(cell == grid[last.start, 0] for cell in grid[start:, 0])

    last_rows = map(record, range(len(grid) - 1, start, -1))
    layout, end = find_end(layout, last_rows, len(grid), count_alike, hints)
    named = [at for at, name in enumerate(layout.names) if name]
    for rows, columns in merged:
        is_heading = named[0] in columns and named[-1] in columns  # it runs across the whole table
        if not is_heading:
            grid[rows.start : rows.stop, columns.start : columns.stop] = grid[rows[0], columns[0]]
    values = list(map(_factorize, grid[start:end].T))
    return make_table(source, layout, values, lambda row: f"line {start + row + 1}")


def _factorize(cells: NDArray[Any]) -> Factorized:
    """To Python, TRUE is 1. Beside numbers it is therefore kept as the word that the sheet shows."""
    types = set(map(type, cells))
    if bool in types and types & {int, float}:
        shown = [str(cell).upper() if isinstance(cell, bool) else cell for cell in cells]
        cells = np.array(shown, dtype=object)
    return Factorized.of(cells)


def _converted(values: Factorized, is_verbatim: bool) -> Values:
    """Numbers become an array, unless they are labels. Any other column stays factorized."""
    if not is_verbatim and values.uniques and set(map(type, values.uniques)) <= {int, float}:
        return values.expand(np.array(values.uniques, dtype=np.float64))
    return values.map_values([_cell_value(cell, is_verbatim) for cell in values.uniques])


def _cell_value(cell: Any, is_verbatim: bool) -> Any:
    if isinstance(cell, timedelta) and not is_verbatim:  # a time in 1970, as 1:30:00 is when read from text
        return EPOCH + cell
    return cell.replace("\r", "") if isinstance(cell, str) else cell
