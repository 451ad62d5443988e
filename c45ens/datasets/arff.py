"""Weka's ARFF: dense rows in bulk where they are regular, and any others line by line."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError
from c45ens.datasets import dates, numerals
from c45ens.datasets.arff_header import QUOTED, Header, parse_header, split_values, unquote, without_comment
from c45ens.datasets.bulk import Storage, read_cells
from c45ens.datasets.schema import Attribute
from c45ens.datasets.table import Cells, Coded, Column, Table, check_size, code_rows, quoted

_WEIGHT = re.compile(r"\{([^{}'\"]*)\}")
_ENTRY = re.compile(rf"\s*+([0-9]{{1,9}})\s++({QUOTED}|[^,]++)\s*+(?:,|\Z)")


def parse_arff(text: str, source: str) -> Table:
    header = parse_header(text, source)
    check_size(header.body.count("\n"), len(header.attributes), source)
    *cells, weights = read_in_bulk(header) or read_by_line(header, source)
    table = Table(source, [], lambda row: f"line {next(islice(_lines(header), row, None))[0]}", declared=True)
    columns = []
    for attribute, found in zip(header.attributes, cells, strict=True):
        if attribute.kind == "date" and isinstance(found, Coded):
            found = _seconds(found, attribute.name, header.date_formats[attribute.name], table)
        columns.append(Column(attribute.name, found, attribute, tidy=True))
    assert isinstance(weights, Coded)
    return replace(table, columns=columns, weights=_weights(weights, table))


def read_in_bulk(header: Header) -> list[Cells] | None:
    """The columns and then the weights, or None if pandas might not read them as `read_by_line` does."""
    body, width = header.body, len(header.attributes)
    quote = '"' if '"' in body and not re.search(r"(?m)^[^%\n']*'", body) else "'"
    if next(_lines(header), (0, "{"))[1].startswith("{"):
        return None
    storage: list[Storage] = [
        "numbers" if a.kind == "numeric" else "labels" if a.levels else "text" for a in header.attributes
    ]
    # A quoted ? is a value, but pandas does not tell it from a bare one.
    if any(not set(a.levels).isdisjoint(("?", "")) or a.unused for a in header.attributes):
        return None
    if "text" in storage and any(odd in body for odd in (f"{quote}?{quote}", quote * 2, "\\")):
        return None
    try:
        cells = read_cells(body, [*storage, "labels"], sep=",", quotechar=quote, escapechar="\\", comment="%")
    except pd.errors.ParserError:
        return None
    columns = []
    for attribute, found in zip((*header.attributes, None), cells, strict=True):
        if isinstance(found, Coded):
            if (values := _regular(found.values, attribute)) is None:
                return None
            found = found.respell(values)
        columns.append(found)
    # pandas pads a short row with blanks, which among numbers look like any other unknown.
    if not isinstance(last := columns[width - 1], Coded) and np.isnan(last).any():
        return None
    return columns


def _regular(values: list[str], attribute: Attribute | None) -> list[str | None] | None:
    """A bulk column's values without padding, or None if any of them needs a closer look."""
    values = [value.strip() for value in values]
    if attribute is None:
        weights = [_WEIGHT.fullmatch(value) for value in values]
        return (
            [w[1] if w else None for w in weights]
            if all(w or not v for w, v in zip(weights, values, strict=True))
            else None
        )
    if attribute.levels:
        is_regular = all(value == "?" or value in attribute.index.exact for value in values)
        is_regular &= all(str(level) == str(level).strip() for level in attribute.levels)
    else:
        is_regular = attribute.kind != "numeric" and all(
            value and value[0] not in "'\"{" and value[-1] != "}" for value in values
        )
    return [None if value == "?" else value for value in values] if is_regular else None


def read_by_line(header: Header, source: str) -> list[Cells]:
    """The columns and then the weights."""
    width = len(header.attributes)
    zeros = [_zero(attribute) for attribute in header.attributes]
    rows = []
    for number, line in _lines(header):
        weight = None
        if (brace := line.rfind("{")) > 0 and (match := _WEIGHT.fullmatch(line, brace)):
            line, weight = line[:brace].rstrip().removesuffix(",").rstrip(), match[1]
        if line.startswith("{"):
            values = _sparse_row(line, zeros, f"{source}, line {number}")
        elif len(values := split_values(line, width)) != width:
            raise InputError(
                f"{source}, line {number}: expected {width} values, but found {len(values)}. "
                "Write ? for an unknown value, and put quotes around one with commas or spaces."
            )
        rows.append([*values, weight])
    columns: list[Cells] = []
    for attribute, cells in zip((*header.attributes, None), code_rows(rows, width + 1), strict=True):
        texts = [None if token in ("?", "") else unquote(token) for token in cells.values]
        if attribute and not attribute.levels:
            texts = [text and text.strip() for text in texts]
        columns.append(cells.respell(texts))
    return columns


def _lines(header: Header) -> Iterator[tuple[int, str]]:
    for number, match in enumerate(re.finditer(r".*\n|.+", header.body), header.first_line):
        if (line := without_comment(match[0])).strip(", \t"):
            yield number, line


def _zero(attribute: Attribute) -> str:
    """What a sparse row means by leaving a value out."""
    if attribute.levels:
        return "'" + str(attribute.levels[0]).replace("\\", "\\\\") + "'"
    return "0" if attribute.kind == "numeric" else "?"


def _sparse_row(line: str, zeros: list[str], where: str) -> list[str]:
    values, entries, at = zeros.copy(), line[1:].removesuffix("}").strip(), 0
    while at < len(entries) or not line.endswith("}"):
        if not (entry := _ENTRY.match(entries, at)) or int(entry[1]) >= len(values):
            raise InputError(
                f"{where}: a sparse row is {{INDEX VALUE, ...}}, with indices from 0 to {len(values) - 1}, "
                f"but found {quoted(entries[at:] or line)}."
            )
        values[int(entry[1])], at = entry[2].strip(), entry.end()
    return values


def _weights(cells: Coded, table: Table) -> Floats | None:
    if not cells.values:
        return None
    weights = numerals.to_numbers([value.strip() for value in cells.values], ".")
    if (wrong := ~((weights >= 0) & np.isfinite(weights))).any():
        raise table.mistake(cells.first_row(wrong), "a row's weight is a number, 0 or more, such as {5}.")
    return cells.spread(weights, 1.0)


def _seconds(cells: Coded, name: str, pattern: str, table: Table) -> Floats:
    seconds = dates.by_java_pattern(cells.values, pattern)
    if (wrong := np.isnan(seconds)).any():
        raise table.mistake(
            cells.first_row(wrong),
            f"{quoted(cells.values[wrong.argmax()])} in column {name!r} is not a date of the declared form, "
            f"{pattern or 'yyyy-MM-ddTHH:mm:ss'}. Correct the one or the other.",
        )
    return cells.spread(seconds)
