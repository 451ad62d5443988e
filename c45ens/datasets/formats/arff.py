"""Weka's ARFF: dense rows in bulk where they are regular, and any others line by line."""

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
from c45ens.datasets.formats.bulk import Dialect, map_columns, split_rows
from c45ens.datasets.formats.text import lines_from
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

_COMMENTED = re.compile(rb"(?m)^[^%\n]*+%.*")
_UNTIDY = r"""^$|^[\s\pZ\pC?]|[\s\pZ\pC]$|['"{}\n]"""  # in the syntax of Arrow's RE2
_OMITTED = "\0"  # a date that a sparse row leaves out, which is the first moment of 1970
_WEIGHT = re.compile(r"\{([^{}'\"]*)\}")
_ENTRY = re.compile(rf"\s*+([0-9]{{1,9}})\s++({QUOTED}|[^,]++)\s*+(?:,|\Z)")


def parse_arff(data: bytes, source: str, options: ReadOptions) -> RawTable:
    header = parse_header(data, source)
    check_size(data.count(b"\n", header.start), len(header.attributes), source)
    *values, weights = read_in_bulk(header, source) or read_by_line(header, source)

    def place(row: int) -> str:
        return f"line {next(islice(_lines(header), row, None))[0]}"

    table = RawTable(source, [], ARFF, place)
    columns = []
    for attribute, found in zip(header.attributes, values, strict=True):
        short = None
        if (
            attribute.kind == "date"
            and isinstance(found, Factorized)
            and find_name(attribute.name, options.ignore) is None
        ):
            spelt, pattern = found, header.date_formats[attribute.name]
            found = _seconds(spelt, attribute.name, pattern, table, options.first_year)
            short = ShortDates(spelt, pattern) if short_years(spelt.uniques, pattern) else None
        columns.append(RawColumn(attribute.name, found, attribute, tidy=True, short_dates=short))
    assert isinstance(weights, Factorized)
    return replace(table, columns=columns, weights=_weights(weights, table))


def read_in_bulk(header: Header, source: str) -> list[Values] | None:
    """The columns and then the weights, or None if Arrow might not read them as `read_by_line` does."""
    data, start, attributes = header.data, header.start, header.attributes
    if (first := next(_lines(header), (0, "{"))[1]).startswith("{"):
        return None
    if data.find(b"%", start) >= 0:
        data, start = _COMMENTED.sub(lambda line: without_comment(line[0].decode()).encode(), data[start:]), 0
    quote = '"' if data.find(b'"', start) >= 0 and data.count(b'"', start) > data.count(b"'", start) else "'"
    if _has_doubtful_values(attributes, data, start, quote):
        return None
    width = len(attributes)
    dialect = Dialect(",", quote, escapes=True, blank="?", skips_empty_lines=True)
    # One cell more is a weight, or nothing after a last comma.
    grid = split_rows(data, start, len(data), width + first.endswith(("}", ",")), dialect, source)
    if grid.is_cut_off or grid.lengths.min() < width or grid.lengths.max() > width + 1:
        return None
    found = map_columns(lambda at: _regular(grid.columns[at], attributes[at]), width, len(grid.lengths))
    columns = [column for column in found if column is not None]
    extra = (
        grid.columns[width].factorized
        if grid.columns[width:]
        else Factorized(np.full(len(grid.lengths), -1), [])
    )
    weights = {value: _WEIGHT.fullmatch(value.strip()) for value in extra.uniques}
    has_stray = any(value.strip() and not weight for value, weight in weights.items())
    if len(columns) < width or has_stray or (grid.lengths[extra.codes < 0] > width).any():
        return None
    return [*columns, extra.map_values([weight and weight[1] for weight in weights.values()])]


def _has_doubtful_values(attributes: list[Attribute], data: bytes, start: int, quote: str) -> bool:
    """Whether a value could look like padding or a mark once it is unquoted, or lose its backslashes."""
    levels = {str(level) for attribute in attributes for level in attribute.levels}
    if any(level in ("?", "") or level != level.strip() or not level.isprintable() for level in levels):
        return True
    if data.find(b"\\", start) >= 0 and re.compile(rb"""\\[^'"%]""").search(data, start):
        return True  # Arrow drops the backslash of \t
    if all(attribute.kind == "numeric" or attribute.levels for attribute in attributes):
        return False
    doubtful = ["\\", f"{quote}?{quote}", quote * 2] if data.find(quote.encode(), start) >= 0 else ["\\"]
    return any(data.find(text.encode(), start) >= 0 for text in doubtful)


def _regular(values: ArrowText, attribute: Attribute) -> Values | None:
    """A bulk column without padding and marks for unknown, or None if a value needs a closer look."""
    if attribute.kind == "numeric":
        return values.numbers({"?"})
    if attribute.kind == "nominal" and not attribute.levels and not values.contains(_UNTIDY):
        return values
    stripped = list(map(str.strip, values.uniques))
    text = "".join(values.uniques)
    if attribute.levels:
        is_regular = "\n" not in text and all(
            value in attribute.index.exact for value in set(stripped) - {"?"}
        )
    else:
        is_regular = "" not in stripped and not any(odd in text for odd in "'\"{}\n")
    if not is_regular:
        return None
    return values.factorized.map_values([None if value == "?" else value for value in stripped])


def read_by_line(header: Header, source: str) -> list[Values]:
    """The columns and then the weights."""
    width = len(header.attributes)
    zeros = [_zero(attribute) for attribute in header.attributes]
    rows = []
    for number, line in _lines(header):
        weight = None
        if (brace := line.rfind("{")) > 0 and (match := _WEIGHT.fullmatch(line, brace)):
            line, weight = line[:brace].rstrip().removesuffix(",").rstrip(), match[1]
        if line.startswith("{"):
            tokens = _sparse_row(line, zeros, f"{source}, line {number}")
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
        if attribute and not attribute.levels:
            texts = [text and text.strip() for text in texts]
        columns.append(values.map_values(texts))
    return columns


def _lines(header: Header) -> Iterator[tuple[int, str]]:
    for number, raw in enumerate(lines_from(header.data, header.start), header.first_line):
        line = without_comment(raw.decode())
        if line.strip(", \t") or 0 < line.count(",") == len(header.attributes) - 1:
            yield number, line


def _zero(attribute: Attribute) -> str:
    """What a sparse row means by leaving a value out."""
    if attribute.levels:
        return "'" + str(attribute.levels[0]).replace("\\", "\\\\") + "'"
    return {"numeric": "0", "date": _OMITTED}.get(attribute.kind, "?")


def _sparse_row(line: str, zeros: list[str], where: str) -> list[str]:
    values, entries, at = zeros.copy(), line[1:].removesuffix("}").strip(), 0
    while at < len(entries) or not line.endswith("}"):
        if not (entry := _ENTRY.match(entries, at)) or int(entry[1]) >= len(values):
            raise InputError(
                f"a sparse row is {{INDEX VALUE, ...}}, with indices from 0 to {len(values) - 1}, "
                f"but found {quoted(entries[at:] or line)}.",
                place=where,
            )
        values[int(entry[1])], at = entry[2].strip(), entry.end()
    return values


def _weights(values: Factorized, table: RawTable) -> Floats | None:
    if not values.uniques:
        return None
    weights = numerals.to_numbers([value.strip() for value in values.uniques], ".")
    if (wrong := ~((weights >= 0) & np.isfinite(weights))).any():
        raise table.mistake(values.first_row(wrong), "a row's weight is a number, 0 or more, such as {5}.")
    return values.expand(weights, 1.0)


def _seconds(values: Factorized, name: str, pattern: str, table: RawTable, first_year: int | None) -> Floats:
    fix = "Correct the one or the other, or leave the column out with ", Option("ignore", [name]), "."
    try:
        seconds = by_java_pattern(values.uniques, pattern, first_year)
    except InputError as error:
        raise InputError(error.messages[0].problem, *fix, place=f"{table.source}, column {name!r}") from error
    if _OMITTED in values.uniques:
        seconds[values.uniques.index(_OMITTED)] = 0
    if (wrong := np.isnan(seconds)).any():
        text, form = quoted(values.uniques[wrong.argmax()]), pattern or "yyyy-MM-ddTHH:mm:ss"
        problem = f"{text} in column {name!r} is not a date of the declared form, {form}."
        raise table.mistake(values.first_row(wrong), problem, *fix)
    return values.expand(seconds)
