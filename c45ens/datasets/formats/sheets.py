"""The cells of one sheet of a workbook, by way of openpyxl.

The work is in proportion to the cells that hold something, however far away a merely coloured cell lies.
"""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from c45ens.common.errors import InputError, Option
from c45ens.common.names import find_name
from c45ens.common.wording import listed, suggestion


@dataclass(frozen=True)
class Uncomputed:
    """A formula whose value the workbook does not hold."""

    cell: str  # such as "B3"

    def __str__(self) -> str:
        return "0"  # to the layout, it looks like the number that it most likely is


@dataclass(frozen=True)
class Worksheet:
    """The values of a sheet's cells, with None for an empty one."""

    title: str
    rows: list[list[Any]]  # each without the blanks at its end
    merged: list[tuple[range, range]]  # rows and columns, from 0


class _Parser(WorkSheetParser):  # type: ignore[misc]
    """openpyxl's public reader pads each row out to its last colour, and hides merges and formulas."""

    def parse_cell(self, element: Any) -> tuple[int, Any]:
        """The column and the value. A blank that was written on purpose is "", and so is an error."""
        cell = super().parse_cell(element)
        value, kind = cell["value"], cell["data_type"]
        if value is None and kind != "str" and element.find(FORMULA_TAG) is not None:
            value = Uncomputed(element.get("r", "a cell"))
        elif kind == "e" or (value is None and kind != "n"):
            value = ""
        return cell["column"], value


def read_sheet(path: Path, wanted: str | None) -> Worksheet:
    """The sheet named `wanted`, or else the only visible one that has a table."""
    with warnings.catch_warnings(action="ignore"), path.open("rb") as file:  # about styles and extensions
        sheet = _pick(load_workbook(file, read_only=True, data_only=True).worksheets, wanted, path)
        rows: list[list[Any]] = []
        merged: list[tuple[range, range]] = []
        for number, cells in _rows(sheet, merged):
            rows += [[]] * (number - len(rows))
            rows[number - 1] = cells
        return Worksheet(sheet.title, rows, merged)


def _rows(sheet: Any, merged: list[tuple[range, range]]) -> Iterator[tuple[int, list[Any]]]:
    """The rows that were written to, by number. After the last, the merged ranges are added to `merged`."""
    book = sheet.parent
    with sheet._get_source() as source:
        formats = book._date_formats, book._timedelta_formats
        data_only = True  # the stored values of formulas
        parser = _Parser(source, sheet._shared_strings, data_only, book.epoch, *formats)
        for number, cells in parser.parse():
            if written := {column: value for column, value in cells if value is not None}:
                filled = {column: value for column, value in written.items() if value != ""}
                yield number, list(map(filled.get, range(1, max(filled, default=0) + 1)))
    if parser.merged_cells:
        for area in parser.merged_cells.mergeCell:
            merged.append((range(area.min_row - 1, area.max_row), range(area.min_col - 1, area.max_col)))


def _pick(sheets: Sequence[Any], wanted: str | None, path: Path) -> Any:
    if wanted is not None:
        titles = [sheet.title for sheet in sheets]
        if (position := find_name(wanted, titles)) is None:
            raise InputError(f"there is no sheet {wanted!r}.", suggestion(wanted, titles), place=path)
        return sheets[position]
    with_tables = [sheet for sheet in sheets if sheet.sheet_state == "visible" and _has_table(sheet)]
    if len(with_tables) > 1:
        choices = listed([sheet.title for sheet in with_tables], len(with_tables), last=", ")
        raise InputError(
            "several sheets hold tables.", "Pick one with ", Option("sheet"), f": {choices}.", place=path
        )
    return (with_tables or sheets)[0]


def _has_table(sheet: Any) -> bool:
    """Whether some row has two values. A sheet of notes has at most one in each."""
    return any(len(row) - row.count(None) > 1 for _, row in _rows(sheet, []))
