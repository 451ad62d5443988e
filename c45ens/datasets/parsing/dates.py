"""Dates and times become seconds since 1970, in UTC, so that a tree can cut them like any number.

pandas does the parsing. This module decides what counts as a date, and takes from pandas the two guesses that
it would make anew for each value: the order of day and month, and the century of a two-digit year.
"""

import re
import warnings
from datetime import date, datetime, time
from typing import Any

import numpy as np
import pandas as pd

from c45ens.common.arrays import Floats
from c45ens.datasets.parsing.labels import EPOCH

DATE_TYPES = (date, time, np.datetime64)  # of typed values

_ZONE = r"\s?(?:z|utc|gmt|[-+][0-9:]{2,5})"
_TIME = rf"(?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-9]{{2}}(?:[.,][0-9]+)?)?(?:\s?[ap]\.?m\.?)?(?:{_ZONE})?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|t?ember|ober)?\.?"
_DAY = r"[0-9]{1,2}(?:st|nd|rd|th)?"
_YEAR = r"(?:[12][0-9]{3}|[0-9]{2})"
_FORMS = (
    r"[12][0-9]{3}[-/.][0-9]{1,2}[-/.][0-9]{1,2}",  # 2024-01-31
    r"0001-01-01|9999-12-31",  # what databases write for "always" and "never"
    r"[12][0-9]{3}[-/](?:0[1-9]|1[0-2])",  # 2024-01
    r"(?:0?[1-9]|1[0-2])/[12][0-9]{3}",  # 1/2024
    rf"[0-9]{{1,2}}[-/][0-9]{{1,2}}[-/]{_YEAR}",  # 1/31/24
    r"[0-9]{1,2}\.[0-9]{1,2}\.[12][0-9]{3}",  # 31.1.2024
    r"[0-9]{2}\.[0-9]{2}\.[0-9]{2}",  # 31.01.24; but 1.2.10 is a version
    rf"{_DAY}\.?[- /]?{_MONTH}[- /,]{{0,2}}{_YEAR}",  # 31 Jan 2024
    rf"{_MONTH}[- /]{_DAY}[- /,]{{1,2}}{_YEAR}",  # Jan 31, 2024
    rf"{_MONTH}[- ][12][0-9]{{3}}",  # Jan 2024
)
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? "
_DATE = re.compile(rf"(?:{_WEEKDAY})?(?:{'|'.join(_FORMS)})(?:(?:T|,? +){_TIME})?|{_TIME}", re.IGNORECASE)
_CLOCK = re.compile(f"^{_TIME}$", re.IGNORECASE)
# Day and month in either order, with their separator, and the first two digits of the year.
_DAY_AND_MONTH = re.compile(r"([0-9]{1,2})([-/.])([0-9]{1,2})[-/.][0-9]{2}")
# All that comes before a two-digit year, and that year.
_SHORT_YEAR = re.compile(
    rf"([0-9]{{1,2}}[-/.][0-9]{{1,2}}[-/.]|{_DAY}\.?[- /]?{_MONTH}[- /,]{{0,2}}"
    rf"|{_MONTH}[- /]{_DAY}[- /,]{{1,2}})"
    r"([0-9]{2})(?![0-9:])",
    re.IGNORECASE,
)
_FISCAL = re.compile(r"([12][0-9]{3})[-/–]([0-9]{2})")
MAX_FORMATS = 20  # in one column
FIRST_YEAR = 1930  # as in Excel, a two-digit year is one of the hundred from here


def full_year(short: int, first_year: int = FIRST_YEAR) -> int:
    """The year that two digits stand for, however the date is spelt and whenever it is read."""
    return first_year + (short - first_year) % 100


def short_years(texts: list[str]) -> dict[int, str]:
    """The years that are written with two digits, each with a date that has it."""
    return {int(match[2]): match.string for match in map(_SHORT_YEAR.match, texts) if match}


def with_full_years(texts: list[str], first_year: int) -> list[str]:
    """The dates with four digits for each year, so that no library picks the century in its own way."""
    return [
        f"{match[1]}{full_year(int(match[2]), first_year)}{text[match.end() :]}" if match else text
        for text, match in zip(texts, map(_SHORT_YEAR.match, texts), strict=True)
    ]


def first_year_around(seconds: Floats) -> int:
    """The first of a hundred years that hold these dates, with more room after them than before."""
    ends = np.array([np.fmin.reduce(seconds, initial=np.nan), np.fmax.reduce(seconds, initial=np.nan)])
    if np.isnan(ends).any():
        return FIRST_YEAR
    first, last = (ends.astype("M8[s]").astype("M8[Y]").astype(int) + 1970).tolist()
    spare_years = 99 - (last - first)
    return int(first - spare_years // 3) if spare_years >= 0 else FIRST_YEAR


def fiscal_year(value: Any) -> str | None:
    """The first year of a fiscal year: "2011" for "2011-12". None for any other value."""
    match = _FISCAL.fullmatch(value) if isinstance(value, str) else None
    return match[1] if match and (int(match[1]) + 1) % 100 == int(match[2]) else None


def are_fiscal_years(values: list[Any]) -> bool:
    """Whether all these distinct values are fiscal years. 2011-12 alone is taken for a December."""
    return all(map(fiscal_year, values)) and (len(values) > 1 or not all(map(is_date, values)))


def is_date(text: str) -> bool:
    return _DATE.fullmatch(text) is not None


def without_weekdays(texts: list[str]) -> list[str]:
    weekday = re.compile(f"^{_WEEKDAY}", re.IGNORECASE)
    return [text if text[:1].isdigit() else weekday.sub("", text) for text in texts]


def date_order(texts: list[str]) -> tuple[str | None, str | None]:
    """The order of day and month that the dates show, and None; or None, and a date that could have either.

    Both are None if the order makes no difference. Dates with dots are day-first unless they show otherwise.
    """
    ambiguous = None
    is_dotted = False
    for match in filter(None, map(_DAY_AND_MONTH.match, texts)):
        first, second = int(match[1]), int(match[3])
        if first > 12 >= second:
            return "day-first", None
        if second > 12 >= first:
            return "month-first", None
        is_dotted = match[2] == "."
        if first != second and first <= 12:
            ambiguous = ambiguous or match.string
    return ("day-first", None) if is_dotted else (None, ambiguous)


def to_seconds(texts: list[str], order: str | None) -> Floats:
    """Seconds since 1970, with NaN for what is no date, or contradicts `order`."""
    values = np.array(texts, dtype=object)
    seconds = np.full(len(values), np.nan)
    pending = np.arange(len(values))
    # The first date that is left names a format, and all that share it are read in bulk.
    for _ in range(MAX_FORMATS):
        if not len(pending):
            break
        first = values[pending[0]]
        if form := _format(first, order):
            seconds[pending] = _parse(values[pending], form)
        elif is_date(first):  # it has a month's name, or is a time of day, so pandas cannot swap its parts
            rows = [
                row
                for row in pending.tolist()
                if is_date(texts[row]) and not _format_by_order(texts[row], order)
            ]
            seconds[rows] = _parse([_CLOCK.sub(r"1970-01-01 \g<0>", texts[row]) for row in rows], "mixed")
        pending = pending[1:][np.isnan(seconds[pending[1:]])]
    return seconds


def _format(text: str, order: str | None) -> str | None:
    """The format to give pandas for dates like this one, if it is ISO 8601 or starts with day and month."""
    if re.match(r"[0-9]{4}", text) and not np.isnan(_parse([text], "ISO8601")[0]):
        return "ISO8601"
    return _format_by_order(text, order)


def _format_by_order(text: str, order: str | None) -> str | None:
    """The `strptime` format of a date that starts with its day and month as numbers; None for any other.

    It is spelt out because pandas would swap day and month for each date that does not fit.
    """
    if not (match := _DAY_AND_MONTH.match(text)):
        return None
    parts = ["%d", "%m"] if order == "day-first" else ["%m", "%d"]
    rest = text[match.end() :]
    has_century = rest[:2].isdigit()
    if has_century:
        rest = rest[2:]
    hour = "%I" if re.search("[ap]m", rest, re.IGNORECASE) else "%H"
    for pattern, directive in (
        (r"(?i)[ap]m", "%p"),
        (r"[0-9]+:[0-9]+:[0-9]+\.[0-9]+", f"{hour}:%M:%S.%f"),
        (r"[0-9]+:[0-9]+:[0-9]+", f"{hour}:%M:%S"),
        (r"[-+][0-9:]+$|Z$", "%z"),
        (r"[0-9]+:[0-9]+", f"{hour}:%M"),
    ):
        rest = re.sub(pattern, directive, rest)
    return match[2].join([*parts, "%Y" if has_century else "%y"]) + rest


def _parse(values: Any, form: str) -> Floats:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return from_timestamps(
                pd.to_datetime(values, format=form, errors="coerce", utc=True, cache=False)
            )
        except (ValueError, OverflowError, re.error):  # the format itself is unsound
            return np.full(len(values), np.nan)


def from_typed(moments: list[Any]) -> Floats:
    """Seconds for values of `DATE_TYPES`. A time of day is one on the first day of 1970, as it is in text."""
    days = [datetime.combine(EPOCH, x) if isinstance(x, time) else x for x in moments]
    return from_timestamps(pd.to_datetime(days, utc=True)) if days else np.empty(0)


def from_timestamps(stamps: Any) -> Floats:
    """Seconds for an array of NumPy's or pandas' timestamps, with NaN for NaT. One with no zone is in UTC."""
    index = pd.DatetimeIndex(stamps)
    moments = (index if index.tz is None else index.tz_convert(None)).to_numpy("datetime64[us]")
    return np.where(np.isnat(moments), np.nan, moments.astype(np.int64) / 1e6)


def to_timestamps(seconds: Floats) -> Any:
    """The reverse of `from_timestamps`: an array of datetime64, to the microsecond."""
    known = ~np.isnan(seconds)
    moments = np.full(len(seconds), np.datetime64("NaT"), dtype="datetime64[us]")
    moments[known] = np.round(seconds[known] * 1e6).astype(np.int64)
    return moments
