"""Dates as Java's strict SimpleDateFormat reads them, in English and UTC. ARFF files declare its patterns.

A pattern such as "yyyy-MM-dd" becomes a regular expression with one group for each letter. Arrow applies that
to a whole column, and NumPy puts the fields together.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError
from c45ens.datasets.parsing import dates

# One part of a pattern: text in quotes, a run of one letter (and that letter), or any other character.
_PART = re.compile(r"'((?:[^']|'')+)'|(([A-Za-z])\3*)|'?(.)", re.DOTALL)
_MONTHS = "january february march april may june july august september october november december"
# The letters that stand for numbers.
_RANGES = {
    "y": (1, 9999),
    "M": (1, 12),
    "d": (1, 31),
    "D": (1, 366),  # the day of the year
    "H": (0, 23),
    "k": (1, 24),
    "K": (0, 11),
    "h": (1, 12),
    "m": (0, 59),
    "s": (0, 59),
    "S": (0, 999),  # milliseconds
}
_ZONE = r"(?:GMT|UTC)?[-+]\d\d?(?::?\d\d)?|[A-Z]{1,4}"
# The letters that stand for words: a month, a weekday, AM or PM, and three kinds of time zone.
_WORDS = {"M": "[a-z]+", "E": "[a-z]+", "a": "[ap]m", "z": _ZONE, "Z": _ZONE, "X": _ZONE}
_HOURS_AHEAD = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "est": -5, "edt": -4, "pst": -8, "pdt": -7}


def by_java_pattern(texts: list[str], pattern: str, first_year: int | None = None) -> Floats:
    """Seconds since 1970, and NaN for what does not fit. Without a pattern, dates are ISO 8601."""
    if not pattern:
        return dates.from_timestamps(pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True))
    expression, widths = _expression(pattern)
    found = pc.extract_regex(pa.array(texts, pa.string()), expression)
    fields = {}
    for letter, values in zip(widths, found.flatten(), strict=True):
        if _is_numeric(letter, widths[letter]):
            numbers = values.cast(pa.float64()).to_numpy(zero_copy_only=False)
            if letter == "y" and widths[letter] <= 2:
                is_short = pc.equal(pc.utf8_length(values), 2).fill_null(False).to_numpy(zero_copy_only=False)
                full_years = dates.full_year(numbers, first_year or dates.FIRST_YEAR)
                numbers = np.where(is_short, full_years, numbers)
            low, high = _RANGES[letter]
            fields[letter] = np.where((low <= numbers) & (numbers <= high), numbers, np.nan)
        else:
            fields[letter] = _by_word(values, _MEANINGS.get(letter, _offset))
    return _seconds(fields, len(texts))


def short_years(texts: list[str], pattern: str) -> dict[int, str]:
    """The two-digit years whose century the pattern leaves open, each with a date that has it."""
    if not pattern:
        return {}
    expression, widths = _expression(pattern)
    if widths.get("y", 4) > 2:
        return {}
    years = pc.struct_field(pc.extract_regex(pa.array(texts, pa.string()), expression), "y").to_pylist()
    return {int(year): text for year, text in zip(years, texts, strict=True) if year and len(year) == 2}


def _is_numeric(letter: str, width: int) -> bool:
    """Whether a letter that is repeated `width` times stands for a number. MMM is a month's name."""
    return letter in _RANGES and not (letter == "M" and width > 2)


def _expression(pattern: str) -> tuple[str, dict[str, int]]:
    """A regular expression with a group for each letter, and how often the pattern repeats that letter."""
    parts = _PART.findall(pattern)
    pieces = []
    widths: dict[str, int] = {}
    for (text, run, letter, character), following in zip(parts, [*parts[1:], ("", "", "", "")], strict=True):
        if not run:
            pieces.append(re.escape(text.replace("''", "'") or character))
            continue
        if letter in widths or letter not in _RANGES | _WORDS:
            raise InputError(f"c45ens cannot read the {run!r} in the date pattern {pattern!r}.")
        widths[letter] = len(run)
        _, next_run, next_letter, _ = following
        if not _is_numeric(letter, len(run)):
            field = _WORDS[letter]
        elif _is_numeric(next_letter, len(next_run)):  # only then does the number of letters count
            field = rf"\d{{{len(run)}}}"
        else:
            field = r"\d{1,9}"
        pieces.append(f" *(?P<{letter}>{field})")
    if not widths:
        raise InputError(f"the date pattern {pattern!r} has no fields.")
    return f"(?i)^{''.join(pieces)}$", widths


def _by_word(values: pa.Array, meaning: Callable[[str], float]) -> Floats:
    """The number that each word means, or NaN where the date did not match."""
    codes, words = pd.factorize(values.to_numpy(zero_copy_only=False))
    numbers: Floats = np.array([*(meaning(word.lower()) for word in words), np.nan])[codes]
    return numbers


def _among(names: str) -> Callable[[str], float]:
    """A function that gives a name's place among `names`, from 1. Its first three letters also do."""
    numbers = {form: at for at, name in enumerate(names.split(), 1) for form in (name, name[:3])}
    return lambda word: numbers.get(word, np.nan)


_MEANINGS = {
    "M": _among(_MONTHS),
    "E": _among("monday tuesday wednesday thursday friday saturday sunday"),
    "a": _among("am pm"),
}


def _offset(zone: str) -> float:
    """How many seconds a time zone is ahead of UTC, or NaN if it is not known."""
    if match := re.search(r"([-+])(\d\d?):?(\d\d)?$", zone):
        return int(f"{match[1]}1") * (3600 * int(match[2]) + 60 * int(match[3] or 0))
    return 3600 * _HOURS_AHEAD.get(zone, np.nan)


def _seconds(fields: dict[str, Any], count: int) -> Floats:
    """Seconds from each letter's numbers. What the pattern lacks is as in 1970-01-01 00:00:00."""
    fits = ~np.isnan(sum(fields.values()))
    get = {letter: np.where(fits, values, 1).astype(np.int64) for letter, values in fields.items()}.get
    month = (np.full(count, 12) * (get("y", 1970) - 1970) + get("M", 1) - 1).astype("datetime64[M]")
    if "D" in fields and "d" not in fields:
        day = month.astype("datetime64[Y]").astype("datetime64[D]") + (get("D", 1) - 1)
        fits &= day.astype("datetime64[Y]") == month.astype("datetime64[Y]")
    else:
        day = month.astype("datetime64[D]") + (get("d", 1) - 1)
        fits &= day.astype("datetime64[M]") == month  # 30 February would run on into March
    hour_of_half_day = get("K", get("h", 0)) % 12
    hours_before_half_day = 12 * (get("a", 1) - 1)  # AM is 1 and PM is 2
    hour = get("H", get("k", hours_before_half_day + hour_of_half_day)) % 24
    ahead = get("z", get("Z", get("X", 0)))
    whole = day.astype(np.int64) * 86400 + hour * 3600 + get("m", 0) * 60 + get("s", 0) - ahead
    return np.where(fits, (whole * 1000 + get("S", 0)) / 1000, np.nan)
