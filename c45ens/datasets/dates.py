"""Dates and times become seconds since 1970, in UTC, so that a tree can cut them like any number."""

import re
import warnings
from typing import Any

import numpy as np
import pandas as pd

from c45ens.common.arrays import Floats

_TIME = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?(?:\s?[ap]\.?m\.?)?(?:\s?(?:z|utc|gmt|[-+][0-9:]{2,5}))?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|t?ember|ober)?\.?"
_DAY = r"[0-9]{1,2}(?:st|nd|rd|th)?"
_YEAR = r"(?:[12][0-9]{3}|[0-9]{2})"
_FORMS = (
    r"[12][0-9]{3}[-/.][0-9]{1,2}[-/.][0-9]{1,2}",
    r"[12][0-9]{3}[-/](?:0[1-9]|1[0-2])",
    r"(?:0?[1-9]|1[0-2])/[12][0-9]{3}",
    rf"[0-9]{{1,2}}[-/][0-9]{{1,2}}[-/]{_YEAR}",
    r"[0-9]{1,2}\.[0-9]{1,2}\.[12][0-9]{3}|[0-9]{2}\.[0-9]{2}\.[0-9]{2}",  # but 1.2.10 is a version
    rf"{_DAY}\.?[- /]?{_MONTH}[- /,]{{0,2}}{_YEAR}",
    rf"{_MONTH}[- /]{_DAY}[- /,]{{1,2}}{_YEAR}",
    rf"{_MONTH}[- ][12][0-9]{{3}}",
)
_DATE = re.compile(
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{{0,6}},? )?(?:{'|'.join(_FORMS)})(?:(?:T|,? +){_TIME})?|{_TIME}",
    re.IGNORECASE,
)
_CLOCK = re.compile(_TIME, re.IGNORECASE)
_DAY_AND_MONTH = re.compile(r"([0-9]{1,2})([-/.])([0-9]{1,2})[-/.][0-9]{2}")


def is_date(text: str) -> bool:
    return _DATE.fullmatch(text) is not None


def date_order(texts: list[str]) -> tuple[str | None, str | None]:
    """The order that the dates themselves show, or else a date that could be read both ways."""
    doubtful = None
    dotted = False
    if texts and not _DAY_AND_MONTH.match(texts[0]) and len(set(map(len, texts))) == 1 and len(texts) > 1000:
        return None, None  # written by a program, the year first
    for match in filter(None, map(_DAY_AND_MONTH.match, texts)):
        first, second = int(match[1]), int(match[3])
        if (first > 12) != (second > 12):
            return "day-first" if first > 12 else "month-first", None
        dotted = match[2] == "."
        if first != second and first <= 12:
            doubtful = doubtful or match.string
    return ("day-first", None) if dotted else (None, doubtful)


def to_seconds(texts: list[str], order: str | None) -> Floats:
    """NaN stands for what is no date, or contradicts `order`."""
    cells = np.array(texts, dtype=object)
    seconds = np.full(len(cells), np.nan)
    if texts and texts[0][:4].isdigit():
        seconds = _parse(cells, "ISO8601")
    # Each round takes the commonest spellings in bulk; pandas' "mixed" would swap day and month at will.
    pending = [row for row in np.flatnonzero(np.isnan(seconds)).tolist() if is_date(texts[row])]
    shapes: dict[str, list[int]] = {}
    for row in pending:
        shapes.setdefault(texts[row].translate(_SHAPE), []).append(row)
    for rows in shapes.values():
        seconds[rows] = _parse_alike(cells[rows], order)
    return seconds


_SHAPE = str.maketrans("123456789", "000000000")


def _parse_alike(cells: Any, order: str | None) -> Floats:
    sample = cells[0]
    if _CLOCK.fullmatch(sample):
        return _parse("1970-01-01 " + cells, "mixed")
    if not _DAY_AND_MONTH.match(sample):
        return _parse(cells, "mixed")
    # As year-month-day, the date can be read only one way.
    parts = pd.Series(cells, dtype=object).str.extract(r"([0-9]+)\W([0-9]+)\W([0-9]+),?(.*)")
    day, month = (parts[0], parts[1]) if order == "day-first" else (parts[1], parts[0])
    year = parts[2] if len(parts[2][0]) == 4 else np.where(parts[2] < "69", "20", "19") + parts[2]
    ordered = (year + "-" + month.str.zfill(2) + "-" + day.str.zfill(2) + parts[3]).to_numpy(dtype=object)
    return _parse(ordered, "mixed" if "m" in sample.lower() or sample[-1].isalpha() else "ISO8601", month)


def _parse(cells: Any, form: str, month: Any = None) -> Floats:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        seconds = from_timestamps(pd.to_datetime(cells, format=form, errors="coerce", utc=True))
    if month is not None:
        seconds[month.astype(int).to_numpy() > 12] = np.nan
    return seconds


def from_timestamps(stamps: Any) -> Floats:
    index = pd.DatetimeIndex(stamps)
    moments = (index if index.tz is None else index.tz_convert(None)).to_numpy("datetime64[us]")
    return np.where(np.isnat(moments), np.nan, moments.astype(np.int64) / 1e6)


def to_timestamps(seconds: Floats) -> Any:
    known = ~np.isnan(seconds)
    moments = np.full(len(seconds), np.datetime64("NaT"), dtype="datetime64[us]")
    moments[known] = np.round(seconds[known] * 1e6).astype(np.int64)
    return moments
