"""Numbers as people write them: 1234.5, 1.234,5, $1,234.50, 12%."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from c45ens.common.arrays import Floats

NUMBER_TYPES = (int, float, Real, Decimal, timedelta)  # of typed values

# What spreadsheets show for a formula that failed, in English, German, French and Spanish.
_ERRORS = """
    #N/A #DIV/0! #VALUE! #NUM! #NULL! #REF! #NAME? #SPILL! #CALC! #FIELD! #BLOCKED! #CONNECT! #BUSY!
    #UNKNOWN! #GETTING_DATA #ERROR! #NV #WERT! #ZAHL! #BEZUG! #VALEUR! #NOMBRE! #NOM? #N/D #¡DIV/0!
    #¡VALOR! #¡NUM! #¡REF! #¿NOMBRE? Err:502 Err:504 Err:508 Err:511 Err:522
"""
SPREADSHEET_ERRORS = _ERRORS.split()
# Among numbers or dates these mean "unknown". Among words they are words: NA may be North America.
_UNKNOWN = ["NA", "N/A", "n.a.", "NaN", "-nan", "NaT", "<NA>", "NULL", "None", "nil", "missing", "unknown"]
_UNKNOWN += ["", "?", ".", "..", "-", "--", "–", "—", "\\N", *SPREADSHEET_ERRORS]
UNKNOWN = frozenset(form for word in _UNKNOWN for form in (word, word.lower(), word.upper(), word.title()))

# For each decimal mark, a number as a program writes it: -1.5e3.
PLAIN = {
    mark: re.compile(rf"[-+]?(?:[0-9]+(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?")
    for mark in ".,"
}
ZERO_PADDED = re.compile(r"0[0-9]+")

_CURRENCY = r"(?:[$€£¥₹]|[A-Z]{1,2}\$|USD|EUR|GBP|CHF)"
_UNIT = re.compile(f"%|{_CURRENCY}")
_CURRENCY_SIGNS = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£"}
# A number as a spreadsheet formats it: -$1,234.50, $-5, 12 %, or an accountant's negative (7.50).
_FORMATTED = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+−–])?(?:{_CURRENCY}\s?)?(?P<late_sign>[-−])?"
    r"(?P<digits>[0-9.,](?:[0-9.,'’\s]{0,400}[0-9.])?)(?:[eE](?P<power>[-+]?[0-9]{1,4}))?"
    rf"(?:\s?(?:(?P<percent>%)|{_CURRENCY}))?(?(open)\))"
)
# For each decimal mark, the digits of such a number.
_DIGITS = {
    mark: re.compile(
        r"(?=.*[0-9])(?P<whole>[0-9]*"
        rf"|[1-9][0-9]{{0,2}}(?:[{other}'’\s][0-9]{{3}})+"  # in threes: 1,234,567 or 1'234'567
        r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})"  # as in India: 12,34,567
        rf"(?:[{mark}](?P<fraction>[0-9]*))?"
    )
    for mark, other in ((".", ","), (",", "."))
}
_MINUS_LAST = re.compile(r"[0-9][0-9.,]*[.,][0-9]+-")  # as ledgers print it; but "65-" is a range
_BARE = re.compile(r"[0-9.eE+-]*")
_INFINITY = re.compile(r"[-+]?inf(?:inity)?", re.IGNORECASE)
_DECISIVE_LEAD = 50  # once this many more numbers have one decimal mark than the other, it is settled


def to_number(text: str, mark: str) -> float | None:
    """The nearest double to what `text` says with this decimal mark; None if it is no number."""
    if PLAIN[mark].fullmatch(text) or _INFINITY.fullmatch(text):
        return float(text.replace(",", "."))
    if _MINUS_LAST.fullmatch(text):
        text = f"-{text[:-1]}"
    if not (formatted := _FORMATTED.fullmatch(text)):
        return None
    if not (digits := _DIGITS[mark].fullmatch(formatted["digits"])):
        return None
    is_negative = formatted["open"] or formatted["late_sign"] or formatted["sign"] not in (None, "+")
    whole = re.sub("[^0-9]", "", digits["whole"])
    power = int(formatted["power"] or 0)
    if formatted["percent"]:
        power -= 2  # dividing by 100 afterwards would round twice
    return float(f"{'-' if is_negative else ''}0{whole}.{digits['fraction'] or 0}e{power}")


def unit(text: str) -> str:
    """The percent sign or currency that a number is written with, if any."""
    return _CURRENCY_SIGNS.get(found[0], found[0]) if (found := _UNIT.search(text)) else ""


def are_bare(texts: list[str]) -> bool:
    """Whether the texts hold only digits, points, signs and exponents, and so no unit or separator."""
    return _BARE.fullmatch("".join(texts)) is not None


def is_number(text: str) -> bool:
    """Whether `text` is a number with either decimal mark."""
    return to_number(text, ".") is not None or to_number(text, ",") is not None


def to_numbers(texts: list[str], mark: str) -> Floats:
    """`to_number` of each text, with NaN for what is no number."""
    if mark == "." and are_bare(texts):
        with suppress(ValueError):
            return np.array(list(map(float, texts)))
    return np.array([to_number(text, mark) for text in texts], dtype=np.float64)


def from_typed(amounts: list[Any]) -> Floats:
    """Values of `NUMBER_TYPES` as doubles. A span of time is in seconds."""
    return np.array([x.total_seconds() if isinstance(x, timedelta) else x for x in amounts], dtype=np.float64)


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The mark of most numbers that can be read only one way, if there are any."""
    lead_of_point = 0
    for text in texts:
        if "." not in text and "," not in text:
            continue
        if to_number(text, ".") is not None:
            lead_of_point += 1
        if to_number(text, ",") is not None:
            lead_of_point -= 1
        if abs(lead_of_point) >= _DECISIVE_LEAD:
            break
    if lead_of_point == 0:
        return None
    return "." if lead_of_point > 0 else ","
