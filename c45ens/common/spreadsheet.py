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
# Fields are joined as bytes, since Arrow's strings refuse the lone surrogates that Python's may hold.
_BYTES = pa.large_binary()
_KEEP = "surrogatepass"
# Arrow writes a float as Python does if it has a fraction, and its size is in this range.
_MIN_PLAIN, _MAX_PLAIN = 1e-4, 1e9


def as_text(cell: str) -> str:
    """`cell` unchanged, or with a leading apostrophe if a spreadsheet would evaluate it."""
    return f"'{cell}" if _FORMULA.match(cell) and not _INERT.fullmatch(cell) else cell


def _field(text: str) -> str:
    """The text as a field of a CSV file, in quotes if it needs them."""
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    """A few rows as CSV, with their text guarded. None is blank."""
    lines = (("" if value is None else _field(as_text(str(value))) for value in row) for row in rows)
    return "".join(",".join(fields) + "\n" for fields in lines)


def to_csv(
    columns: Mapping[str, Any], *, verbatim: bool = False, header: bool = True
) -> tuple[str, list[str]]:
    """Long columns as CSV, and the distinct values that needed an apostrophe. None and NaN are blank.

    With `verbatim`, no value gets one.
    """
    guarded: list[str] = []
    blank = '""' if len(columns) == 1 else ""  # an empty line would not read back as a row

    def field(value: object) -> str:
        text = str(value)
        if not verbatim and (safe := as_text(text)) != text:
            guarded.append(text)
            text = safe
        return _field(text)

    def spell_each_once(values: Any) -> Any:
        """For labels and votes, which take few distinct values."""
        codes, distinct = pd.factorize(values)
        spelt = [*(field(value) or blank for value in distinct.tolist()), blank]
        codes = codes % len(spelt)  # a missing value's code, -1, becomes that of the blank at the end
        return pa.array([text.encode(errors=_KEEP) for text in spelt], _BYTES).take(codes)

    def spell_column(column: Any) -> Any:
        values = pd.Series(column, copy=False)
        if values.dtype != np.float64:
            return spell_each_once(values)
        # Probabilities take many distinct values, and Arrow writes them far sooner than Python does.
        numbers = values.to_numpy()
        sizes = np.abs(numbers)
        others = ~((sizes >= _MIN_PLAIN) & (sizes < _MAX_PLAIN) & (sizes != np.floor(sizes)))
        fractions = pa.array(numbers, mask=others).cast(pa.large_string()).cast(_BYTES)
        return pc.replace_with_mask(fractions, others, spell_each_once(numbers[others]))

    lines = pc.binary_join_element_wise(*map(spell_column, columns.values()), pa.scalar(b",", _BYTES))
    text = ",".join(map(field, columns)) + "\n" if header else ""
    if len(lines):
        one_list = pa.LargeListArray.from_arrays([0, len(lines)], lines)
        text += pc.binary_join(one_list, pa.scalar(b"\n", _BYTES))[0].as_py().decode(errors=_KEEP) + "\n"
    return text, guarded


def beside(kept: pd.DataFrame, added: Mapping[str, Any]) -> dict[str, Any]:
    """The user's columns and then ours. One of theirs that has the name of one of ours is renamed."""
    joined = {}
    for label, values in kept.items():
        name = str(label)
        while name in added or name in joined:
            name = f"input_{name}"
        joined[name] = values
    return {**joined, **added}
