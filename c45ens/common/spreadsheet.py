"""Writing CSV, in which no user's text is run as a formula when a spreadsheet opens it."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

# A spreadsheet evaluates a cell that starts with one of these, blanks aside.
_FORMULA = re.compile(r"\s*[=+\-@]")
# Signed numbers and bare signs (`+`, `--`, `+/-`) can call nothing and refer to nothing.
_INERT = re.compile(r"\s*(?:[+-](?:\d[\d.,]*|[.,]\d+)(?:[eE][+-]?\d+)?%?|[+-][+\-/]*|[=@])\s*")
# Wider than the csv module's rule: a bare carriage return, tab or semicolon can also start a new cell.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def as_text(cell: str) -> str:
    """`cell` unchanged, or with a leading apostrophe if a spreadsheet would evaluate it."""
    return f"'{cell}" if _FORMULA.match(cell) and not _INERT.fullmatch(cell) else cell


def _field(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    """A few rows as CSV, with their text guarded. None is blank."""
    cells = (("" if cell is None else _field(as_text(str(cell))) for cell in row) for row in rows)
    return "".join(",".join(row) + "\n" for row in cells)


def to_csv(
    columns: Mapping[str, Any], *, verbatim: bool = False, header: bool = True
) -> tuple[str, list[str]]:
    """Long columns as CSV, and the distinct cells that needed an apostrophe. None and NaN are blank."""
    guarded: list[str] = []

    def field(value: object) -> str:
        text = str(value)
        if not verbatim and (safe := as_text(text)) != text:
            guarded.append(text)
            text = safe
        return _field(text)

    # Predictions and votes take few distinct values, so each is spelt once.
    blank = '""' if len(columns) == 1 else ""
    fields = []
    for name, cells in columns.items():
        codes, values = pd.factorize(pd.Series(cells))
        spelt = np.array([*(field(value) or blank for value in values.tolist()), blank], dtype=object)
        fields.append([field(name)] * header + spelt[codes].tolist())
    return "\n".join(map(",".join, zip(*fields, strict=True))) + "\n", guarded
