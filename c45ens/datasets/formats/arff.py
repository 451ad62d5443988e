"""Weka's ARFF: dense rows in bulk where they are regular, and any others line by line."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np
import pandas as pd

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError
from c45ens.common.wording import quoted
from c45ens.datasets import dates, numerals
from c45ens.datasets.formats.arff_header import (
    QUOTED,
    Header,
    parse_header,
    split_values,
    unquote,
    without_comment,
)
from c45ens.datasets.formats.bulk import Storage, read_cells, text_storage
from c45ens.datasets.raw import Cells, Coded, RawColumn, RawTable, check_size, code_rows
from c45ens.datasets.schema import Attribute
from c45ens.datasets.texts import Texts

SAMPLE_ROWS = 20  # show how long strings and dates are
_WEIGHT = re.compile(r"\{([^{}'\"]*)\}")
_ENTRY = re.compile(rf"\s*+([0-9]{{1,9}})\s++({QUOTED}|[^,]++)\s*+(?:,|\Z)")


def parse_arff(text: str, source: str) -> RawTable:
    header = parse_header(text, source)
    check_size(header.body.count("\n"), len(header.attributes), source)
    *cells, weights = read_in_bulk(header) or read_by_line(header, source)
    table = RawTable(
        source, [], lambda row: f"line {next(islice(_lines(header), row, None))[0]}", declared=True
    )
    columns = []
    for attribute, found in zip(header.attributes, cells, strict=True):
        if attribute.kind == "date" and isinstance(found, Coded):
            found = _seconds(found, attribute.name, header.date_formats[attribute.name], table)
        columns.append(RawColumn(attribute.name, found, attribute, tidy=True))
    assert isinstance(weights, Coded)
    return replace(table, columns=columns, weights=_weights(weights, table))


def read_in_bulk(header: Header) -> list[Cells] | None:
    """The columns and then the weights, or None if pandas might not read them as `read_by_line` does."""
    body = header.body
    quote = '"' if '"' in body and body.count('"') > body.count("'") else "'"
    if (first := next(_lines(header), (0, "{"))[1]).startswith("{"):
        return None
    storage = _storage(header)
    # pandas does not tell a quoted ? or space from a bare one.
    levels = {str(level) for attribute in header.attributes for level in attribute.levels}
    if any(level in ("?", "") or level != level.strip() for level in levels):
        return None
    has_text = any(a.kind != "numeric" and not a.levels for a in header.attributes)
    if has_text and ("\\" in body or (quote in body and (f"{quote}?{quote}" in body or quote * 2 in body))):
        return None
    has_extra = "{" in body or first.endswith(",")  # a weight, or nothing after a last comma
    if has_extra:
        storage.append("labels")
    try:  # pandas pads a short row with empty cells, which are neither numbers nor regular
        found = read_cells(body, storage, {"?"}, sep=",", quotechar=quote, escapechar="\\", comment="%")
    except pd.errors.ParserError:
        return None
    extra = found.pop() if has_extra else Coded(np.full(len(found[0]), -1), [])
    assert isinstance(extra, Coded)
    columns: list[Cells] = []
    for attribute, column in zip(header.attributes, found, strict=True):
        if (regular := _regular(column, attribute) if isinstance(column, Coded) else column) is None:
            return None
        columns.append(regular)
    weights = {value: _WEIGHT.fullmatch(value.strip()) for value in extra.values}
    if any(value.strip() and not weight for value, weight in weights.items()):
        return None
    return [*columns, extra.respell([weight and weight[1] for weight in weights.values()])]


def _storage(header: Header) -> list[Storage]:
    width = len(header.attributes)
    sample = cache(lambda: [split_values(line, width) for _, line in islice(_lines(header), SAMPLE_ROWS)])

    def choose(at: int, attribute: Attribute) -> Storage:
        if attribute.kind == "numeric":
            return "numbers"
        if attribute.levels:
            return "labels"
        return text_storage(row[at] for row in sample() if at < len(row))

    return [choose(at, attribute) for at, attribute in enumerate(header.attributes)]


def _regular(cells: Coded, attribute: Attribute) -> Coded | None:
    """A bulk column without padding and marks for unknown, or None if a value needs a closer look."""
    if isinstance(cells, Texts) and cells.is_plain(without=b"?'\"{}\n"):
        return cells
    values = list(map(str.strip, cells.values))
    text = "".join(cells.values)
    if attribute.levels:
        is_regular = "\n" not in text and all(value in attribute.index.exact for value in set(values) - {"?"})
    else:
        is_regular = (
            attribute.kind != "numeric" and "" not in values and not any(odd in text for odd in "'\"{}\n")
        )
    if not is_regular:
        return None
    return cells.respell([None if value == "?" else value for value in values] if "?" in values else values)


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


def _weights(cells: Coded, table: RawTable) -> Floats | None:
    if not cells.values:
        return None
    weights = numerals.to_numbers([value.strip() for value in cells.values], ".")
    if (wrong := ~((weights >= 0) & np.isfinite(weights))).any():
        raise table.mistake(cells.first_row(wrong), "a row's weight is a number, 0 or more, such as {5}.")
    return cells.spread(weights, 1.0)


def _seconds(cells: Coded, name: str, pattern: str, table: RawTable) -> Floats:
    seconds = dates.by_java_pattern(cells.values, pattern)
    if (wrong := np.isnan(seconds)).any():
        raise table.mistake(
            cells.first_row(wrong),
            f"{quoted(cells.values[wrong.argmax()])} in column {name!r} is not a date of the declared form, "
            f"{pattern or 'yyyy-MM-ddTHH:mm:ss'}. Correct the one or the other.",
        )
    return cells.spread(seconds)
