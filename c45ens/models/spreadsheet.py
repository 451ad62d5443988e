"""Keeping users' text from being run as a formula when a spreadsheet opens our CSV."""

import re

# A spreadsheet evaluates a cell that starts with one of these, blanks aside.
_FORMULA = re.compile(r"\s*[=+\-@]")
# Signed numbers and bare signs (`+`, `--`, `+/-`) can call nothing and refer to nothing.
_INERT = re.compile(r"\s*(?:[+-](?:\d[\d.,]*|[.,]\d+)(?:[eE][+-]?\d+)?%?|[+-][+\-/]*|[=@])\s*")


def as_text(cell: str) -> str:
    """`cell` unchanged, or with a leading apostrophe if a spreadsheet would evaluate it."""
    return f"'{cell}" if _FORMULA.match(cell) and not _INERT.fullmatch(cell) else cell
