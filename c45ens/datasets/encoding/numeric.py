"""Values become numbers or dates. A typed value is taken as it is; only text is parsed.

The functions of `parsing` read one text in a given way. These settle the way for a whole column (its decimal
mark, unit, order of day and month, and century), and stop where the column leaves it in doubt.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from c45ens.common.arrays import Bools, Floats
from c45ens.common.errors import InputError, Option
from c45ens.datasets.encoding.context import MARKERS_SHOWN, EncodingContext, as_nominal, without_unknown_words
from c45ens.datasets.parsing import dates, java_dates, numerals
from c45ens.datasets.raw import Factorized, ShortDates
from c45ens.datasets.schema import Attribute

# Two values of `Attribute.unit`. Model files hold them.
FISCAL_YEAR = "fiscal year"
DIGITS = "digits"

_POSIX_FIRST_YEAR = 1969  # for a model that stores no first year
_CLOSE_YEARS = 10  # two-digit years that differ by no more than this are not put a century apart
_GIVE_YEAR = "Give the earliest year that is meant with ", Option("first_year"), "."
_ONE_UNIT = "Write all its numbers in one unit."


def is_number(value: Any) -> bool:
    """Whether a value is a number, or is text that spells one."""
    if isinstance(value, str):
        return numerals.is_number(value)
    return isinstance(value, numerals.NUMBER_TYPES) and not isinstance(value, bool)


def is_date(value: Any) -> bool:
    """Whether a value is a date or a time, or is text that spells one."""
    return dates.is_date(value) if isinstance(value, str) else isinstance(value, dates.DATE_TYPES)


def parse_numeric(
    context: EncodingContext, values: Factorized, attribute: Attribute, *, guessed: bool = False
) -> tuple[Floats, Attribute]:
    """Each row's number or seconds since 1970, and the attribute with the spelling and unit that were found.

    `values` are tidy. If the attribute's kind was `guessed`, an error also offers to make it nominal.
    """
    values = without_unknown_words(values)
    parse = _parse_dates if attribute.kind == "date" else _parse_numbers
    parsed, attribute = parse(context, values, attribute)
    if (failed := np.isnan(parsed)).any():
        raise _unreadable(context, values, attribute, failed, guessed)
    return values.expand(parsed), attribute


def _unreadable(
    context: EncodingContext, values: Factorized, attribute: Attribute, failed: Bools, guessed: bool
) -> InputError:
    """The error for the distinct values that `failed` to parse."""
    value = values.uniques[failed.argmax()]
    if attribute.kind == "date":
        expected = f"a {attribute.spelling or 'valid'} date"
    elif isinstance(value, str) and numerals.is_number(value):
        expected = f"a number with {attribute.spelling!r} as its decimal mark"
    else:
        expected = "a number"
    markers = [str(values.uniques[code]) for code in np.flatnonzero(failed)[:MARKERS_SHOWN]]
    fix: list[str | Option] = ["Correct it, or if it means unknown, use ", Option("unknown", markers), "."]
    if guessed:
        fix += [" If the column holds labels, use ", as_nominal(attribute.name), "."]
    return context.mistake(attribute.name, values, value, f"is not {expected}.", *fix)


def _split_by_type(values: Factorized, types: tuple[type, ...]) -> tuple[Bools, list[Any], list[str]]:
    """Which distinct values have one of these types; those values; and the others as text."""
    is_typed = np.array([isinstance(value, types) for value in values.uniques], dtype=bool)
    typed = [value for value in values.uniques if isinstance(value, types)]
    texts = [str(value) for value in values.uniques if not isinstance(value, types)]
    return is_typed, typed, texts


def _parse_dates(
    context: EncodingContext, values: Factorized, attribute: Attribute
) -> tuple[Floats, Attribute]:
    """Seconds for each distinct value, or NaN; and the attribute with its order of day and month."""
    is_typed, moments, as_written = _split_by_type(values, dates.DATE_TYPES)
    texts = dates.without_weekdays(as_written)  # errors must still quote a date as it was written
    evident_order, ambiguous = dates.date_order(texts)
    order = context.options.dates or evident_order or attribute.spelling
    if ambiguous and not order:
        fix = "Use ", Option("dates", "day-first"), " or ", Option("dates", "month-first"), "."
        value = as_written[texts.index(ambiguous)]
        raise context.mistake(attribute.name, values, value, "could have the day or the month first.", *fix)
    unit = _date_unit(context, values, attribute)
    if years := dates.short_years(texts):
        years = {year: as_written[texts.index(text)] for year, text in years.items()}
        texts = dates.with_full_years(texts, _first_year(context, values, attribute, years))
    seconds = np.empty(len(is_typed))
    seconds[is_typed] = dates.from_typed(moments)
    seconds[~is_typed] = dates.to_seconds(texts, order)
    return seconds, replace(attribute, spelling=order, unit=unit)


def _date_unit(context: EncodingContext, values: Factorized, attribute: Attribute) -> str:
    """`DIGITS` if the dates are written as numbers, such as 2024, and were so in training; or else "".

    Among dates that training had in another form, a number is refused unless it is like 20240131.
    """
    for value in values.uniques:
        if isinstance(value, dates.DATE_TYPES) or not numerals.PLAIN["."].fullmatch(text := str(value)):
            continue
        if context.is_training or attribute.unit == DIGITS:
            return DIGITS
        is_compact_date = len(text) == len("20240131") and text.isdigit()
        # A model of version 1 did not record the unit, so text has the benefit of the doubt.
        may_be_as_trained = attribute.unit != "" and isinstance(value, str)
        if not (is_compact_date or may_be_as_trained):
            problem = "is a number, but the column held dates in training."
            fix = "Give dates, or if it means unknown, use ", Option("unknown", [text]), "."
            raise context.mistake(attribute.name, values, value, problem, *fix)
    return ""


def settle_century(
    context: EncodingContext, seconds: Floats, short_dates: ShortDates, attribute: Attribute
) -> Floats:
    """The `seconds` of an ARFF column, with its two-digit years put in a century as any others are."""
    texts, pattern = short_dates
    if not (years := java_dates.short_years(texts.uniques, pattern)):
        return seconds
    first_year = _first_year(context, texts, attribute, years)
    settled = java_dates.by_java_pattern(texts.uniques, pattern, first_year)
    is_written = ~np.isnan(java_dates.by_java_pattern(texts.uniques, pattern))  # a sparse row may omit it
    if (wrong := is_written & np.isnan(settled)).any():  # 1900 had no 29 February
        problem = f"is no date in the hundred years from {first_year}."
        raise context.mistake(attribute.name, texts, texts.uniques[wrong.argmax()], problem, *_GIVE_YEAR)
    # A date that the user's markers made unknown stays so.
    return np.where(texts.expand(is_written, False) & ~np.isnan(seconds), texts.expand(settled), seconds)


def _first_year(
    context: EncodingContext, values: Factorized, attribute: Attribute, years: dict[int, str]
) -> int:
    """The first of the hundred years that two digits stand for. `years` maps each to a date that has it."""
    if settled := context.options.first_year or attribute.first_year:
        return settled
    if not context.is_training:
        return _POSIX_FIRST_YEAR
    full_years = list(map(dates.full_year, years))
    earliest, latest = min(full_years), max(full_years)
    if earliest + 100 - latest <= _CLOSE_YEARS:  # such as 28 and 33, which would be 2028 and 1933
        problem = f"could be in {latest - 100} or {latest}."
        raise context.mistake(attribute.name, values, years[latest % 100], problem, *_GIVE_YEAR)
    if earliest < 2000:
        problem = f"{attribute.name!r}: took the two-digit years for {earliest} to {latest}."
        context.note(problem, "For others, use ", Option("first_year"), ".")
    return dates.FIRST_YEAR


def _parse_numbers(
    context: EncodingContext, values: Factorized, attribute: Attribute
) -> tuple[Floats, Attribute]:
    """The number for each distinct value, or NaN; and the attribute with its decimal mark and unit."""
    is_typed, numbers, texts = _split_by_type(values, numerals.NUMBER_TYPES)
    unit = attribute.unit
    if unit == FISCAL_YEAR or (context.is_training and texts and dates.are_fiscal_years(texts)):
        texts = [dates.fiscal_year(text) or text for text in texts]
        unit = FISCAL_YEAR
    elif unit == "%" or not numerals.are_bare(texts):
        unit = _number_unit(context, values, texts, attribute)
    mark = _decimal_mark(context, values, texts, attribute)
    parsed = np.empty(len(is_typed))
    parsed[is_typed] = numerals.from_typed(numbers)
    parsed[~is_typed] = numerals.to_numbers(texts, mark or ".")
    # Beside the text "12%", a typed 0.15 is a share too, but a typed 15 could be meant either way.
    if unit == "%" and texts and context.is_training and (large := np.abs(parsed[is_typed]) > 1).any():
        problem = "is among percentages, but is not one."
        raise context.mistake(attribute.name, values, numbers[large.argmax()], problem, _ONE_UNIT)
    return parsed, replace(attribute, spelling=mark, unit=unit)


def _number_unit(context: EncodingContext, values: Factorized, texts: list[str], attribute: Attribute) -> str:
    """The one unit of all the numbers, or "" for none. Mixed units are refused."""
    examples: dict[str, str] = {}  # for each unit that occurs, the first number that has it
    for text in texts:
        found = numerals.unit(text)
        # Zero is the same in any unit, so it is no example.
        if found not in examples and (numerals.to_number(text, ".") or numerals.to_number(text, ",")):
            examples[found] = text
    has_percent = "%" in (*examples, attribute.unit)
    if not has_percent and (attribute.unit or len(examples) > 1):
        examples.pop("", None)  # leaving out a currency does not change the number, as leaving out % would
    unit = attribute.unit or next(iter(examples), "")
    if attribute.unit == "" and unit == "%" and not context.is_training:
        unit = ""  # so that percentages are refused where training had plain numbers
    if others := [text for found, text in examples.items() if found != unit]:
        if context.is_training:
            problem = f"is not in the unit of {examples[unit]!r}."
            fix = _ONE_UNIT, " If the column holds labels, use ", as_nominal(attribute.name), "."
            raise context.mistake(attribute.name, values, others[0], problem, *fix)
        problem = f"is not in the unit of the training rows, {unit or 'none'}."
        raise context.mistake(attribute.name, values, others[0], problem, _ONE_UNIT)
    if unit == "%" and attribute.unit is None and not context.is_training:
        context.note(f"{attribute.name!r}: took percentages for shares, so that 12% is 0.12.")
    return unit


def _decimal_mark(
    context: EncodingContext, values: Factorized, texts: list[str], attribute: Attribute
) -> str | None:
    """The user's mark, or else the one that the column, the training rows or the file shows, if any does."""
    origin = context.table.origin
    if context.options.decimal:
        return context.options.decimal
    if origin.declared:
        return "."
    if not (marked := [text for text in texts if "." in text or "," in text]):
        return attribute.spelling
    mark = numerals.decimal_mark(marked) or attribute.spelling or origin.decimal
    could_be_thousands = origin.semicolons or any("," in text for text in marked)
    if mark is None and could_be_thousands and numerals.is_number(marked[0]):
        fix = "Use ", Option("decimal", "."), " or ", Option("decimal", ","), "."
        raise context.mistake(attribute.name, values, marked[0], "could have decimals or thousands.", *fix)
    return mark
