"""The rows of Weka's ARFF: dense ones in bulk where they are regular, and any others line by line.

`read_by_line` defines the format. `read_in_bulk` is a fast path that must give the same columns, so it
declines any file where Arrow's CSV reader might differ. Each returns the columns and then the rows' weights.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError, Option
from c45ens.common.names import find_name
from c45ens.common.wording import quoted
from c45ens.datasets.arrow_text import ArrowText
from c45ens.datasets.formats.arff_header import (
    QUOTED,
    Header,
    parse_header,
    split_values,
    unquote,
    without_comment,
)
from c45ens.datasets.formats.bulk import Dialect, Grid, map_columns, split_rows
from c45ens.datasets.formats.charsets import lines_from
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.parsing import numerals
from c45ens.datasets.parsing.java_dates import by_java_pattern, short_years
from c45ens.datasets.raw import (
    ARFF,
    Factorized,
    RawColumn,
    RawTable,
    ShortDates,
    Values,
    check_size,
    factorize_rows,
)
from c45ens.datasets.schema import Attribute

_LINE_WITH_PERCENT = re.compile(rb"(?m)^[^%\n]*+%.*")
# A string that is empty, padded, starts with ?, or holds a quote, brace or newline; in the syntax of RE2.
_IRREGULAR_STRING = r"""^$|^[\s\pZ\pC?]|[\s\pZ\pC]$|['"{}\n]"""
_OMITTED_DATE = "\0"  # stands for a date that a sparse row leaves out, which is the first moment of 1970
_WEIGHT = re.compile(r"\{([^{}'\"]*)\}")  # {5}, at the end of a row
_SPARSE_ENTRY = re.compile(rf"\s*+([0-9]{{1,9}})\s++({QUOTED}|[^,]++)\s*+(?:,|\Z)")  # INDEX VALUE


def parse_arff(data: bytes, source: str, options: ReadOptions) -> RawTable:
    """The table in `data`, which is UTF-8 whose lines end in a newline alone."""
    header = parse_header(data, source)
    check_size(data.count(b"\n", header.start), len(header.attributes), source)
    *column_values, weights = read_in_bulk(header, source) or read_by_line(header, source)

    def place(row: int) -> str:
        number, _line = next(islice(_data_lines(header), row, None))
        return f"line {number}"

    table = RawTable(source, [], ARFF, place)
    columns = []
    for attribute, values in zip(header.attributes, column_values, strict=True):
        name = attribute.name
        column = RawColumn(name, values, attribute, tidy=True)
        # A date column that is ignored stays text, so that a pattern that we cannot read does no harm.
        if attribute.kind == "date" and find_name(name, options.ignore) is None:
            assert isinstance(values, Factorized)
            pattern = header.date_formats[name]
            column.values = _seconds(values, name, pattern, table, options.first_year)
            if short_years(values.uniques, pattern):
                column.short_dates = ShortDates(values, pattern)
        columns.append(column)
    assert isinstance(weights, Factorized)
    return replace(table, columns=columns, weights=_weights(weights, table))


def read_in_bulk(header: Header, source: str) -> list[Values] | None:
    """The columns and then the weights, or None if Arrow might not read them as `read_by_line` does."""
    data, start, attributes = header.data, header.start, header.attributes
    first = next((line for _number, line in _data_lines(header)), None)
    if first is None or first.startswith("{"):  # no rows, or sparse ones
        return None
    if data.find(b"%", start) >= 0:
        data = _LINE_WITH_PERCENT.sub(lambda line: without_comment(line[0].decode()).encode(), data[start:])
        start = 0
    # ARFF has two quotes, and Arrow takes one. A value in the other is irregular.
    quote = '"' if data.find(b'"', start) >= 0 and data.count(b'"', start) > data.count(b"'", start) else "'"
    if _has_doubtful_values(attributes, data, start, quote):
        return None
    width = len(attributes)
    # One field more is a weight, or nothing after a last comma.
    usual_width = width + 1 if first.endswith(("}", ",")) else width
    dialect = Dialect(",", quote, escapes=True, blank="?", skips_empty_lines=True)
    grid = split_rows(data, start, len(data), usual_width, dialect, source)
    if grid.is_cut_off or grid.lengths.min() < width or grid.lengths.max() > width + 1:
        return None
    found = map_columns(
        lambda at: _regular_column(grid.columns[at], attributes[at]), width, len(grid.lengths)
    )
    found.append(_regular_weights(grid, width))
    columns = [column for column in found if column is not None]
    return columns if len(columns) == len(found) else None


def _has_doubtful_values(attributes: list[Attribute], data: bytes, start: int, quote: str) -> bool:
    """Whether a value could look like padding or a mark once it is unquoted, or lose its backslashes."""
    levels = {str(level) for attribute in attributes for level in attribute.levels}
    if any(level in ("?", "") or level != level.strip() or not level.isprintable() for level in levels):
        return True
    if data.find(b"\\", start) >= 0 and re.compile(rb"""\\[^'"%]""").search(data, start):
        return True  # Arrow drops the backslash of \t
    if all(attribute.kind == "numeric" or attribute.levels for attribute in attributes):
        return False  # a value that Arrow misread would be no number or level, and be caught later
    doubtful = ["\\"]
    if data.find(quote.encode(), start) >= 0:
        doubtful += [f"{quote}?{quote}", f"{quote}{quote}"]
    return any(data.find(text.encode(), start) >= 0 for text in doubtful)


def _regular_column(text: ArrowText, attribute: Attribute) -> Values | None:
    """A bulk column without padding and marks for unknown, or None if a value needs a closer look."""
    if attribute.kind == "numeric":
        return text.numbers({"?"})
    if attribute.kind == "nominal" and not attribute.levels and not text.contains(_IRREGULAR_STRING):
        return text
    stripped = list(map(str.strip, text.uniques))
    joined = "".join(text.uniques)
    if attribute.levels:
        are_declared = all(value == "?" or value in attribute.index.exact for value in stripped)
        is_regular = are_declared and "\n" not in joined
    else:
        is_regular = "" not in stripped and not any(character in joined for character in "'\"{}\n")
    if not is_regular:
        return None
    return text.factorized.map_values([None if value == "?" else value for value in stripped])


def _regular_weights(grid: Grid, width: int) -> Factorized | None:
    """The text of the weight after each row's `width` values, or None if some row has anything else there."""
    if len(grid.columns) == width:
        return Factorized(np.full(len(grid.lengths), -1), [])
    extra = grid.columns[width].factorized
    if (grid.lengths[extra.codes < 0] > width).any():  # a ? after the last value
        return None
    weights = []
    for field in map(str.strip, extra.uniques):
        match = _WEIGHT.fullmatch(field)
        if field and not match:
            return None
        weights.append(match[1] if match else None)
    return extra.map_values(weights)


def read_by_line(header: Header, source: str) -> list[Values]:
    """The columns and then the weights."""
    width = len(header.attributes)
    defaults = [_sparse_default(attribute) for attribute in header.attributes]
    rows = []
    for number, line in _data_lines(header):
        weight = None
        if (brace := line.rfind("{")) > 0 and (match := _WEIGHT.fullmatch(line, brace)):
            weight = match[1]
            line = line[:brace].rstrip().removesuffix(",").rstrip()
        if line.startswith("{"):
            tokens = _sparse_row(line, defaults, f"{source}, line {number}")
        elif len(tokens := split_values(line, width)) != width:
            raise InputError(
                f"expected {width} values, but found {len(tokens)}.",
                "Write ? for an unknown value, and put quotes around one with commas or spaces.",
                place=f"{source}, line {number}",
            )
        rows.append([*tokens, weight])
    columns: list[Values] = []
    for attribute, values in zip((*header.attributes, None), factorize_rows(rows, width + 1), strict=True):
        texts = [None if token in ("?", "") else unquote(token) for token in values.uniques]
        if attribute and not attribute.levels:  # only a declared level keeps the padding within its quotes
            texts = [text and text.strip() for text in texts]
        columns.append(values.map_values(texts))
    return columns


def _data_lines(header: Header) -> Iterator[tuple[int, str]]:
    """Each row's line number and text. Commas alone are a row only if they leave a blank for each column."""
    for number, raw in enumerate(lines_from(header.data, header.start), header.first_line):
        line = without_comment(raw.decode())
        if line.strip(", \t") or 0 < line.count(",") == len(header.attributes) - 1:
            yield number, line


def _sparse_default(attribute: Attribute) -> str:
    """What a sparse row means by leaving a value out, spelt as a dense row would have it."""
    if attribute.levels:
        return "'" + str(attribute.levels[0]).replace("\\", "\\\\") + "'"
    return {"numeric": "0", "date": _OMITTED_DATE}.get(attribute.kind, "?")


def _sparse_row(line: str, defaults: list[str], where: str) -> list[str]:
    """The values, still quoted, of a row such as {1 red, 4 2.5}."""
    values = defaults.copy()
    entries = line[1:].removesuffix("}").strip()
    at = 0
    while at < len(entries) or not line.endswith("}"):  # with no closing brace, it runs on into the error
        if not (entry := _SPARSE_ENTRY.match(entries, at)) or int(entry[1]) >= len(values):
            raise InputError(
                f"a sparse row is {{INDEX VALUE, ...}}, with indices from 0 to {len(values) - 1}, "
                f"but found {quoted(entries[at:] or line)}.",
                place=where,
            )
        values[int(entry[1])] = entry[2].strip()
        at = entry.end()
    return values


def _weights(texts: Factorized, table: RawTable) -> Floats | None:
    """Each row's weight, which is 1 if it has none; or None if no row has one."""
    if not texts.uniques:
        return None
    weights = numerals.to_numbers([text.strip() for text in texts.uniques], ".")
    if (wrong := ~((weights >= 0) & np.isfinite(weights))).any():
        raise table.mistake(texts.first_row(wrong), "a row's weight is a number, 0 or more, such as {5}.")
    return texts.expand(weights, 1.0)


def _seconds(texts: Factorized, name: str, pattern: str, table: RawTable, first_year: int | None) -> Floats:
    """A column of dates in Java's `pattern`, as seconds since 1970."""
    fix = "Correct the one or the other, or leave the column out with ", Option("ignore", [name]), "."
    try:
        seconds = by_java_pattern(texts.uniques, pattern, first_year)
    except InputError as error:
        raise InputError(error.messages[0].problem, *fix, place=f"{table.source}, column {name!r}") from error
    if _OMITTED_DATE in texts.uniques:
        seconds[texts.uniques.index(_OMITTED_DATE)] = 0
    if (wrong := np.isnan(seconds)).any():
        text, form = quoted(texts.uniques[wrong.argmax()]), pattern or "yyyy-MM-ddTHH:mm:ss"
        problem = f"{text} in column {name!r} is not a date of the declared form, {form}."
        raise table.mistake(texts.first_row(wrong), problem, *fix)
    return texts.expand(seconds)
