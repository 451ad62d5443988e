"""Numbers and dates from cells. A typed cell gives its own value; only text is parsed."""

from dataclasses import replace
from typing import Any

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.errors import Option
from c45ens.datasets import dates
from c45ens.datasets.encoding.context import MARKERS_SHOWN, EncodingContext, as_nominal, without_unknown_words
from c45ens.datasets.parsing import java_dates, numerals
from c45ens.datasets.raw import Factorized
from c45ens.datasets.schema import Attribute

FISCAL = "fiscal year"
_POSIX_FIRST_YEAR = 1969  # for a model that stores none
_CLOSE_YEARS = 10
_GIVE_YEAR = "Give the earliest year that is meant with ", Option("first_year"), "."
_ONE_UNIT = "Write all its numbers in one unit."


def parse_numeric(
    context: EncodingContext, values: Factorized, attribute: Attribute, *, guessed: bool = False
) -> tuple[Floats, Attribute]:
    """Tidy cells as `attribute` reads them, and it with their spelling. `guessed` is said of its kind."""
    values, name = without_unknown_words(values), attribute.name
    parsed, found = (_dates if attribute.kind == "date" else _numbers)(context, values, attribute)
    if (wrong := np.isnan(parsed)).any():
        value = values.uniques[wrong.argmax()]
        what = f"a {found.spelling or 'valid'} date" if attribute.kind == "date" else "a number"
        if attribute.kind == "numeric" and isinstance(value, str) and numerals.is_number(value):
            what = f"a number with {found.spelling!r} as its decimal mark"
        markers = [str(values.uniques[code]) for code in np.flatnonzero(wrong)[:MARKERS_SHOWN]]
        fix: list[str | Option] = [
            "Correct it, or if it means unknown, use ",
            Option("unknown", markers),
            ".",
        ]
        if guessed:
            fix += [" If the column holds labels, use ", as_nominal(name), "."]
        raise context.mistake(name, values, value, f"is not {what}.", *fix)
    return values.expand(parsed), found


def _parted(values: Factorized, typed: Any) -> tuple[Any, list[Any], list[str]]:
    """Which values are of the class `typed`, those values, and the others as text."""
    is_typed = np.array([isinstance(value, typed) for value in values.uniques], dtype=bool)
    own = [value for value in values.uniques if isinstance(value, typed)]
    return is_typed, own, [str(value) for value in values.uniques if not isinstance(value, typed)]


def _dates(context: EncodingContext, values: Factorized, attribute: Attribute) -> tuple[Floats, Attribute]:
    is_typed, moments, spelt = _parted(values, dates.MOMENT)
    texts = dates.without_weekdays(spelt)
    shown, doubtful = dates.date_order(texts)
    order = context.options.dates or shown or attribute.spelling
    if doubtful and not order:
        fix = "Use ", Option("dates", "day-first"), " or ", Option("dates", "month-first"), "."
        value = spelt[texts.index(doubtful)]
        raise context.mistake(attribute.name, values, value, "could have the day or the month first.", *fix)
    unit = _date_unit(context, values, attribute)
    if years := dates.short_years(texts):
        years = {year: spelt[texts.index(text)] for year, text in years.items()}
        texts = dates.with_full_years(texts, _first_year(context, values, attribute, years))
    parsed = np.empty(len(is_typed))
    parsed[is_typed], parsed[~is_typed] = dates.from_moments(moments), dates.to_seconds(texts, order)
    return parsed, replace(attribute, spelling=order, unit=unit)


def in_century(
    context: EncodingContext, seconds: Floats, spelt: Factorized, pattern: str, attribute: Attribute
) -> Floats:
    """An ARFF column's dates, with its two-digit years settled as any others are."""
    if not (years := java_dates.short_years(spelt.uniques, pattern)):
        return seconds
    first_year = _first_year(context, spelt, attribute, years)
    settled = java_dates.by_java_pattern(spelt.uniques, pattern, first_year)
    is_date = ~np.isnan(java_dates.by_java_pattern(spelt.uniques, pattern))  # a sparse row may omit it
    if (wrong := is_date & np.isnan(settled)).any():  # 1900 had no 29 February
        problem = f"is no date in the hundred years from {first_year}."
        raise context.mistake(attribute.name, spelt, spelt.uniques[wrong.argmax()], problem, *_GIVE_YEAR)
    return np.where(spelt.expand(is_date, False) & ~np.isnan(seconds), spelt.expand(settled), seconds)


def _date_unit(context: EncodingContext, values: Factorized, attribute: Attribute) -> str:
    """A number is a date only if it is like 20240131, or if the training rows had such dates."""
    for value in values.uniques:
        if isinstance(value, dates.MOMENT) or not numerals.PLAIN["."].fullmatch(text := str(value)):
            continue
        if context.is_training or attribute.unit == "digits":
            return "digits"
        if not (len(text) == 8 and text.isdigit()) and (attribute.unit == "" or not isinstance(value, str)):
            problem = "is a number, but the column held dates in training."
            fix = "Give dates, or if it means unknown, use ", Option("unknown", [text]), "."
            raise context.mistake(attribute.name, values, value, problem, *fix)
    return ""


def _first_year(
    context: EncodingContext, values: Factorized, attribute: Attribute, years: dict[int, str]
) -> int:
    """The first of the hundred years that two digits stand for. Close years are never torn apart."""
    if settled := context.options.first_year or attribute.first_year:
        return settled
    if not context.is_training:
        return _POSIX_FIRST_YEAR
    full = sorted(map(dates.full_year, years))
    if full[0] + 100 - full[-1] <= _CLOSE_YEARS:
        problem = f"could be in {full[-1] - 100} or {full[-1]}."
        raise context.mistake(attribute.name, values, years[full[-1] % 100], problem, *_GIVE_YEAR)
    if full[0] < 2000:
        problem = f"{attribute.name!r}: took the two-digit years for {full[0]} to {full[-1]}."
        context.note(problem, "For others, use ", Option("first_year"), ".")
    return dates.FIRST_YEAR


def _numbers(context: EncodingContext, values: Factorized, attribute: Attribute) -> tuple[Floats, Attribute]:
    is_typed, numbers, texts = _parted(values, numerals.AMOUNT)
    unit = attribute.unit
    if unit == FISCAL or (context.is_training and texts and dates.are_fiscal_years(texts)):
        texts, unit = [dates.fiscal_year(text) or text for text in texts], FISCAL
    elif unit == "%" or not numerals.are_bare(texts):
        unit = _unit(context, values, texts, attribute)
    mark = _decimal_mark(context, values, texts, attribute)
    parsed = np.empty(len(is_typed))
    parsed[is_typed] = numerals.from_amounts(numbers)
    parsed[~is_typed] = numerals.to_numbers(texts, mark or ".")
    if unit == "%" and texts and context.is_training and (large := np.abs(parsed[is_typed]) > 1).any():
        problem = "is among percentages, but is not one."
        raise context.mistake(attribute.name, values, numbers[large.argmax()], problem, _ONE_UNIT)
    return parsed, replace(attribute, spelling=mark, unit=unit)


def _unit(context: EncodingContext, values: Factorized, texts: list[str], attribute: Attribute) -> str:
    """The one unit of all the numbers. A currency may be left out, and 0 needs no unit."""
    examples: dict[str, str] = {}
    for text in texts:
        found = numerals.unit(text)
        if found not in examples and (numerals.to_number(text, ".") or numerals.to_number(text, ",")):
            examples[found] = text
    if "%" not in (*examples, attribute.unit) and (attribute.unit or len(examples) > 1):
        examples.pop("", None)
    unit = attribute.unit or next(iter(examples), "")
    if attribute.unit == "" and unit == "%" and not context.is_training:
        unit = ""
    for text in (text for found, text in examples.items() if found != unit):
        if not context.is_training:
            problem = f"is not in the unit of the training rows, {unit or 'none'}."
            raise context.mistake(attribute.name, values, text, problem, _ONE_UNIT)
        fix = _ONE_UNIT, " If the column holds labels, use ", as_nominal(attribute.name), "."
        raise context.mistake(
            attribute.name, values, text, f"is not in the unit of {examples[unit]!r}.", *fix
        )
    if unit == "%" and attribute.unit is None and not context.is_training:
        context.note(f"{attribute.name!r}: took percentages for shares, so that 12% is 0.12.")
    return unit


def _decimal_mark(
    context: EncodingContext, values: Factorized, texts: list[str], attribute: Attribute
) -> str | None:
    table, given = context.table, context.options.decimal
    if given or table.origin.declared:
        return given or "."
    if not (marked := [text for text in texts if "." in text or "," in text]):
        return attribute.spelling
    mark = numerals.decimal_mark(marked) or attribute.spelling or table.origin.decimal
    could_group = table.origin.semicolons or any("," in text for text in marked)
    if mark is None and could_group and numerals.is_number(marked[0]):
        fix = "Use ", Option("decimal", "."), " or ", Option("decimal", ","), "."
        raise context.mistake(attribute.name, values, marked[0], "could have decimals or thousands.", *fix)
    return mark
