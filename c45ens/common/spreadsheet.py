"""Writing CSV, in which no user's text is run as a formula when a spreadsheet opens it."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

# A spreadsheet evaluates a cell that starts with one of these, blanks aside.
_FORMULA = re.compile(r"\s*[=+\-@]")
# Signed numbers and bare signs (`+`, `--`, `+/-`) can call nothing and refer to nothing.
_INERT = re.compile(r"\s*(?:[+-](?:\d[\d.,]*|[.,]\d+)(?:[eE][+-]?\d+)?%?|[+-][+\-/]*|[=@])\s*")
# Wider than the csv module's rule: a bare carriage return, tab or semicolon can also start a new cell.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
_BYTES, _KEEP = pa.large_binary(), "surrogatepass"  # Arrow's strings refuse some of Python's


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

    blank = '""' if len(columns) == 1 else ""

    def spell(cells: Any) -> Any:
        """Labels and votes take few distinct values, so each is spelt once."""
        codes, values = pd.factorize(cells)
        spelt = [*(field(value) or blank for value in values.tolist()), blank]
        return pa.array([text.encode(errors=_KEEP) for text in spelt], _BYTES).take(codes % len(spelt))

    fields = []
    for cells in columns.values():
        cells = pd.Series(cells, copy=False)
        if cells.dtype != np.float64:
            fields.append(spell(cells))
            continue
        # Probabilities take many. Arrow writes plain fractions as Python does, and far sooner.
        sizes = np.abs(numbers := cells.to_numpy())
        others = ~((sizes >= 1e-4) & (sizes < 1e9) & (sizes != np.floor(sizes)))
        fractions = pa.array(numbers, mask=others).cast(pa.large_string()).cast(_BYTES)
        fields.append(pc.replace_with_mask(fractions, others, spell(numbers[others])))
    lines = pc.binary_join_element_wise(*fields, pa.scalar(b",", _BYTES))
    body = pc.binary_join(pa.LargeListArray.from_arrays([0, len(lines)], lines), pa.scalar(b"\n", _BYTES))
    first = ",".join(map(field, columns)) + "\n" if header else ""
    return first + (body[0].as_py().decode(errors=_KEEP) + "\n" if len(lines) else ""), guarded


def beside(kept: pd.DataFrame, added: Mapping[str, Any]) -> dict[str, Any]:
    """The user's columns and then ours. One of theirs that has the name of one of ours is renamed."""
    joined = {}
    for label, cells in kept.items():
        name = str(label)
        while name in added or name in joined:
            name = f"input_{name}"
        joined[name] = cells
    return {**joined, **added}
