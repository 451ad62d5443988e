"""Values become numbers for the learner: by a type inferred in training, and by that same type ever after."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.common.errors import Option
from c45ens.common.limits import check_limit
from c45ens.common.wording import quoted
from c45ens.datasets import dates
from c45ens.datasets.arrow_text import ArrowText
from c45ens.datasets.encoding._codes import copy_codes
from c45ens.datasets.encoding.context import MARKERS_SHOWN, EncodingContext, without_unknown_words
from c45ens.datasets.encoding.levels import collect_levels, encode_levels
from c45ens.datasets.encoding.numeric import in_century, parse_numeric
from c45ens.datasets.encoding.unused import (
    FEW_ROWS_PER_LEVEL,
    ID_ROWS,
    MANY_LEVELS,
    MANY_VALUED_SHARE,
    are_ids,
)
from c45ens.datasets.labels import BLANK_LEVEL
from c45ens.datasets.parsing import numerals
from c45ens.datasets.raw import Factorized, RawColumn, RawTable
from c45ens.datasets.schema import Attribute, Kind


def copy_few_levels(column: RawColumn, declared: Attribute, into: Floats) -> bool:
    """The usual Categorical, whose codes need no judging and are copied at once. False for any other."""
    values, levels = column.values, declared.levels
    if not (column.tidy and isinstance(values, Factorized) and 0 < len(levels) < ID_ROWS):
        return False
    if (
        declared.unused
        or declared.blank is not None
        or BLANK_LEVEL in levels
        or tuple(values.uniques) != levels
    ):
        return False
    copy_codes(np.ascontiguousarray(values.codes), into)
    return True


def infer_column(context: EncodingContext, column: RawColumn, kind: Kind | None, into: Floats) -> Attribute:
    """What a training column is; its values go `into` a column of X. `kind` is the user's word on that."""
    declared, name, values = column.declared, column.name, column.values
    if declared and kind in (None, declared.kind) and (declared.levels or declared.kind != "nominal"):
        if len(declared.levels) >= ID_ROWS:
            check_limit("levels", len(declared.levels), f"{context.table.source}, column {name!r}")
            # A file's declaration is believed; a Categorical may only be how its text was stored.
            if not kind and not context.table.origin.declared and _are_ids(context.tidy(column)):
                return set_aside(name, "id", into)
        encode_column(context, column, declared, into)
        if BLANK_LEVEL in declared.levels and not context.table.origin.declared and not np.isnan(into).any():
            return replace(declared, blank=BLANK_LEVEL)  # from `read_data`: new rows will have real blanks
        return _dated(context, declared, into) if declared.kind == "date" else declared
    if not isinstance(values, Factorized) and kind in (None, "numeric"):
        into[:] = values
        return Attribute(name, spelling=bulk_spelling(context.table, into))
    if isinstance(values, ArrowText):  # judged without making a string of each cell, where that can settle it
        probed = list(filter(None, values.probe(PROBED_VALUES)))
        are_words = not kind and not any(is_number(text) or is_date(text) for text in probed)
        if are_words and are_ids(values.fewest_distinct() - len(numerals.UNKNOWN), values.count_filled()):
            return set_aside(name, "id", into)
        are_dates = not declared and kind in (None, "date") and all(map(is_date, probed))
        if are_dates and (seconds := values.iso_seconds()) is not None:
            into[:] = seconds
            return _dated(context, Attribute(name, "date", spelling=context.options.dates), into)
    values, guessed = context.tidy(column), not kind and not declared
    found = kind or (declared.kind if declared else infer_kind(context, name, values))
    if found != "nominal":
        into[:], attribute = parse_numeric(context, values, Attribute(name, found), guessed=guessed)
        return _dated(context, attribute, into) if found == "date" else attribute
    if not kind and len(values.uniques) >= ID_ROWS and _are_ids(values):
        return set_aside(name, "id", into)
    if guessed and (n_levels := len(values.uniques)) > MANY_LEVELS:
        if n_levels >= MANY_VALUED_SHARE * len(values):
            return set_aside(name, "many-valued", into)
        if (filled := np.count_nonzero(values.codes >= 0)) < FEW_ROWS_PER_LEVEL * n_levels:
            problem = f"{name!r} has {n_levels:,} levels in {filled:,} rows, which invites chance splits."
            context.note(problem, "To leave it out, use ", Option("ignore", [name]), ".")
    check_limit("levels", len(values.uniques), f"{context.table.source}, column {name!r}")
    values = collect_levels(context, name, values, merge=guessed)
    copy_codes(np.ascontiguousarray(values.codes), into)
    return Attribute(name, "nominal", tuple(values.uniques))


def encode_column(context: EncodingContext, column: RawColumn, attribute: Attribute, into: Floats) -> None:
    """A column's values as `attribute` reads them."""
    values = column.values
    if attribute.kind == "nominal":
        encode_levels(context, column, attribute, into)
    elif not isinstance(values, Factorized) and (holds := (column.declared or _NUMBERS).kind) in (
        attribute.kind,
        "date",
    ):
        if holds != attribute.kind and not np.isnan(values).all():
            raise context.table.mistake(
                0, f"column {column.name!r} holds dates, but held numbers in training."
            )
        short = column.short_dates
        into[:] = in_century(context, values, *short, attribute) if short else values
    elif (
        isinstance(values, ArrowText)
        and attribute.kind == "date"
        and (seconds := values.iso_seconds()) is not None
    ):
        into[:] = seconds
    elif isinstance(values, ArrowText) and (numbers := _with_commas(context, values, attribute)) is not None:
        into[:] = numbers
    else:
        into[:] = parse_numeric(context, context.tidy(column), attribute)[0]


def _with_commas(context: EncodingContext, values: ArrowText, attribute: Attribute) -> Floats | None:
    """Plain numbers with the decimal comma that they had in training."""
    if attribute.spelling != "," or context.options.decimal == "." or attribute.unit == "%":
        return None
    return values.numbers(numerals.UNKNOWN, ",")


def bulk_spelling(table: RawTable, numbers: Floats) -> str | None:
    """The decimal mark of a column that its reader converted. Whole numbers do not show a point."""
    if table.origin.typed or table.origin.declared:
        return None
    return "," if table.origin.decimal == "," else "." if (np.floor(numbers) < numbers).any() else None


def _dated(context: EncodingContext, attribute: Attribute, seconds: Floats) -> Attribute:
    """With what later rows need: the century of a two-digit year, and whether a number can be a date."""
    first_year = context.options.first_year or dates.first_year_around(seconds)
    return replace(attribute, first_year=first_year)


def set_aside(name: str, reason: str, into: Floats) -> Attribute:
    """A column whose cells are not kept."""
    into[:] = np.nan
    return Attribute(name, "nominal", unused=reason)


def _are_ids(values: Factorized) -> bool:
    if not are_ids(len(values.uniques), np.count_nonzero(values.codes >= 0)):
        return False
    counts = values.counts()  # a Categorical lists levels that no row has
    return are_ids(np.count_nonzero(counts), counts.sum())


_NUMBERS = Attribute("")


PROBED_VALUES = 300  # they show which bulk conversion to try, and the whole column bears it out or not
STRAY_SHARE = 0.05  # up to this share of words among numbers or dates are slips, not levels


def is_number(value: Any) -> bool:
    if isinstance(value, str):
        return numerals.is_number(value)
    return isinstance(value, numerals.AMOUNT) and not isinstance(value, bool)


def is_date(value: Any) -> bool:
    return dates.is_date(value) if isinstance(value, str) else isinstance(value, dates.MOMENT)


def infer_kind(context: EncodingContext, name: str, tidy: Factorized) -> Kind:
    values = without_unknown_words(tidy)
    if not values.uniques:
        return "nominal" if len(tidy.uniques) > 1 else "numeric"
    if all(isinstance(value, str) and value.isalpha() for value in values.uniques):
        return "nominal"  # the common case, settled cheaply
    if dates.are_fiscal_years(values.uniques):
        return "numeric"
    counts = values.counts()
    kind: Kind
    for kind, fits in (("numeric", is_number), ("date", is_date)):
        if (codes := _strays(values.uniques, counts, fits)) is None:
            continue
        strays, n_stray = [str(values.uniques[code]) for code in codes], counts[codes].sum()
        fix: tuple[str | Option, ...] = ()
        is_few = len(values.uniques) - len(strays) <= 20
        if n_stray > max(1, STRAY_SHARE * counts.sum()) and (is_few or len(strays) > 3):
            example: str | None = strays[0]
            if len(strays) <= MARKERS_SHOWN:
                fix = "If they mean unknown, use ", Option("unknown", strays), "."
        elif not (kind == "numeric" and context.table.origin.typed and (example := _lost_spelling(values))):
            return kind
        context.note(f"{name!r} is read as nominal, as it has values such as {quoted(str(example))}.", *fix)
    return "nominal"


def _strays(values: list[Any], counts: Ints, fits: Callable[[Any], bool]) -> list[int] | None:
    """The values that do not fit; None as soon as they are seen to fill half of the cells."""
    strays, room = [], int(counts.sum())
    for code, (value, count) in enumerate(zip(values, counts.tolist(), strict=True)):
        if not fits(value):
            strays.append(code)
            if (room := room - 2 * count) <= 0:
                return None
    return strays


def _lost_spelling(values: Factorized) -> str | None:
    """Text that says more than its number does: 007, or 1.10 beside 1.1."""
    texts = [value for value in values.uniques if isinstance(value, str)]
    seen: set[float] = set()
    for text, number in zip(texts, numerals.to_numbers(texts, ".").tolist(), strict=True):
        if number in seen or numerals.PADDED.fullmatch(text):
            return text
        seen.add(number)
    return None
