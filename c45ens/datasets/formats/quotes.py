"""Quotes in delimited text: single ones, stray ones, and what R means by leaving them out."""

import re

from c45ens.common.errors import InputError, Option
from c45ens.datasets import dates
from c45ens.datasets.parsing import numerals

AS_TEXT = "If quotes are only text in this file, give ", Option("quote", "none"), "."
_DOUBLE = r'"(?:[^"]++|"")*+"'
_SINGLE = r"'(?:[^'\\\n]++|\\.|'')*+'"
_NOT_WORDS = numerals.UNKNOWN | {"TRUE", "FALSE"}


def with_double_quotes(data: bytes, delimiter: str, quote: str | None) -> bytes:
    """The same cells in standard CSV. Single quotes count if each that opens a cell also closes it."""
    mark = re.escape(delimiter)
    opening = rf"(?<![^\n{mark}]) *+"
    if quote == "none":
        return re.sub(rf'{opening}("[^\n{mark}]*)'.encode(), lambda field: _quoted(field[1]), data)
    if quote == '"' or b"'" not in data:
        return data
    if not any(f"{before}'".encode() in data for before in ("\n", delimiter, f"{delimiter} ")):
        return data
    unclosed = []

    def requote(field: re.Match[bytes]) -> bytes:
        if field[2]:
            unclosed.append(field.start())
        return _quoted(re.sub(rb"\\(['\\\"%])|'(')", rb"\1\2", field[1][1:-1])) if field[1] else field[0]

    pattern = rf"{opening}(?:{_DOUBLE}|({_SINGLE})(?= *(?:[\n{mark}]|\Z))|('))"
    requoted = re.sub(pattern.encode(), requote, data)
    return data if unclosed and not quote else requoted


def _quoted(text: bytes) -> bytes:
    return b'"' + text.replace(b'"', b'""') + b'"'


def quotes_all_words(header: bytes, rows: bytes, delimiter: str) -> bool:
    """Whether the writer quotes words that need no quotes, and leaves none bare. Its bare NA is no word."""
    mark = re.escape(delimiter)
    if not re.search(rf'(?<![^\n{mark}])"[^"\n{mark}]+"(?![^\n{mark}])'.encode(), header + rows):
        return False
    bare = {field.strip() for field in re.split(rf"{_DOUBLE}|[\n{mark}]", rows.decode())} - _NOT_WORDS
    return all(numerals.is_number(field) or dates.is_date(field) for field in bare)


def check_strays(data: bytes, start: int, end: int, delimiter: str, width: int, source: str) -> None:
    """Stop at a cell of several lines whose quote closes mid-cell, or if all such cells look like rows."""
    mark = re.escape(delimiter)
    on_one_line = rf'(?: *+"(?:[^"\n]++|"")*+"|(?! *"))[^\n{mark}]*+[\n{mark}]'
    next_long = re.compile(rf"(?:{on_one_line})*+ *+({_DOUBLE})([^\n{mark}]*+)[\n{mark}]?".encode())
    stray, are_rows = None, True
    while (field := next_long.match(data, start, end)) and b"\n" in field[1]:
        if field[2].strip():
            stray = field
            break
        if are_rows:
            first, last = data.rfind(b"\n", 0, field.start(1)) + 1, data.find(b"\n", field.end(1))
            lines = [*filter(None, data[first : last if last >= 0 else end].split(b"\n"))]
            are_rows = sum(line.count(delimiter.encode()) == width - 1 for line in lines) > 0.75 * len(lines)
            stray = (stray or field) if are_rows else None
        start = field.end()
    if stray:
        opens, closes = (data.count(b"\n", 0, at) + 1 for at in stray.span(1))
        raise InputError(
            f'a quote (") opens here, and makes one cell of all up to line {closes}.',
            *(*AS_TEXT, " If that is meant, give ", Option("quote", '"'), "."),
            place=f"{source}, line {opens}",
        )
