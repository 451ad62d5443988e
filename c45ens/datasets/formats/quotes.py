"""Quotes in delimited text: single ones, stray ones, and what R means by leaving them out."""

import re

from c45ens.common.errors import InputError, Option
from c45ens.datasets.formats.header import is_numeric
from c45ens.datasets.parsing import numerals

AS_TEXT = "If quotes are only text in this file, give ", Option("quote", "none"), "."
# A quoted field. The quantifiers ++ and *+ never backtrack, so a quote that does not close costs one pass.
_DOUBLE_QUOTED = r'"(?:[^"]++|"")*+"'
_SINGLE_QUOTED = r"'(?:[^'\\\n]++|\\.|'')*+'"
_NOT_WORDS = numerals.UNKNOWN | {"TRUE", "FALSE"}
_ROW_LIKE_SHARE = 0.75  # of the lines of a quoted field; if more are as wide as the table, they were rows


def with_double_quotes(data: bytes, delimiter: str, quote: str | None) -> bytes:
    """The same fields in standard CSV. `quote` is the user's option.

    Without it, single quotes count as quotes if each that opens a field also closes it, unlike that of '90s.
    """
    mark = re.escape(delimiter)
    field_start = rf"(?<![^\n{mark}]) *+"
    if quote == "none":
        return re.sub(rf'{field_start}("[^\n{mark}]*)'.encode(), lambda field: _quoted(field[1]), data)
    if quote == '"' or b"'" not in data:
        return data
    if not any(f"{before}'".encode() in data for before in ("\n", delimiter, f"{delimiter} ")):
        return data
    has_unclosed = False

    def requote(field: re.Match[bytes]) -> bytes:
        nonlocal has_unclosed
        if field["single"]:
            unescaped = re.sub(rb"\\(['\\\"%])|'(')", rb"\1\2", field["single"][1:-1])
            return _quoted(unescaped)
        if field["unclosed"]:
            has_unclosed = True
        return field[0]

    field_end = rf"(?= *(?:[\n{mark}]|\Z))"
    pattern = rf"{field_start}(?:{_DOUBLE_QUOTED}|(?P<single>{_SINGLE_QUOTED}){field_end}|(?P<unclosed>'))"
    requoted = re.sub(pattern.encode(), requote, data)
    return data if has_unclosed and not quote else requoted


def _quoted(text: bytes) -> bytes:
    return b'"' + text.replace(b'"', b'""') + b'"'


def quotes_all_words(header: bytes, rows: bytes, delimiter: str) -> bool:
    """Whether the writer quotes words that need no quotes, and leaves none bare. Its bare NA is no word."""
    mark = re.escape(delimiter)
    needlessly_quoted = rf'(?<![^\n{mark}])"[^"\n{mark}]+"(?![^\n{mark}])'
    if not re.search(needlessly_quoted.encode(), header + rows):
        return False
    bare = {field.strip() for field in re.split(rf"{_DOUBLE_QUOTED}|[\n{mark}]", rows.decode())}
    return all(is_numeric(field) for field in bare - _NOT_WORDS)


def check_stray_quotes(data: bytes, start: int, end: int, delimiter: str, width: int, source: str) -> None:
    """Stop where a quote that was meant as text swallows rows of a table of `width` columns.

    A quoted field of several lines is suspect if text follows its closing quote, or if the lines of all such
    fields look like rows.
    """
    mark = re.escape(delimiter)
    one_line_field = rf'(?: *+"(?:[^"\n]++|"")*+"|(?! *"))[^\n{mark}]*+[\n{mark}]'
    long_field = rf" *+(?P<quoted>{_DOUBLE_QUOTED})(?P<after>[^\n{mark}]*+)[\n{mark}]?"
    next_long_field = re.compile(rf"(?:{one_line_field})*+{long_field}".encode())
    stray, all_look_like_rows = None, True
    while (field := next_long_field.match(data, start, end)) and b"\n" in field["quoted"]:
        if field["after"].strip():
            stray = field
            break
        all_look_like_rows = all_look_like_rows and _looks_like_rows(field, end, delimiter, width)
        stray = (stray or field) if all_look_like_rows else None
        start = field.end()
    if stray:
        opens, closes = (data.count(b"\n", 0, at) + 1 for at in stray.span("quoted"))
        problem = f'a quote (") opens here, and makes one cell of all up to line {closes}.'
        fix = *AS_TEXT, " If that is meant, give ", Option("quote", '"'), "."
        raise InputError(problem, *fix, place=f"{source}, line {opens}")


def _looks_like_rows(field: re.Match[bytes], end: int, delimiter: str, width: int) -> bool:
    """Whether most of the lines that a quoted field touches have as many delimiters as a row."""
    data = field.string
    first = data.rfind(b"\n", 0, field.start("quoted")) + 1
    last = data.find(b"\n", field.end("quoted"))
    lines = [line for line in data[first : last if last >= 0 else end].split(b"\n") if line]
    n_rows = sum(line.count(delimiter.encode()) == width - 1 for line in lines)
    return n_rows > _ROW_LIKE_SHARE * len(lines)
