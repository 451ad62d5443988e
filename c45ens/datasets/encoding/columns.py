"""One column becomes a column of X: by a type that training infers, and by that same type ever after.

Each function writes the encoded values `into` a contiguous column of X, which the caller has allocated.
A `kind` is the type that the user gave the column, if any.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from c45ens.common.arrays import Floats, Ints
from c45ens.common.errors import Option
from c45ens.common.limits import check_limit
from c45ens.common.wording import quoted
from c45ens.datasets.arrow_text import ArrowText
from c45ens.datasets.encoding._codes import copy_codes
from c45ens.datasets.encoding.context import MARKERS_SHOWN, EncodingContext, without_unknown_words
from c45ens.datasets.encoding.identifiers import ID_ROWS, are_ids, holds_ids
from c45ens.datasets.encoding.levels import collect_levels, encode_levels
from c45ens.datasets.encoding.numeric import is_date, is_number, parse_numeric, settle_century
from c45ens.datasets.encoding.unused import is_many_valued
from c45ens.datasets.parsing import dates, numerals
from c45ens.datasets.parsing.labels import BLANK_LEVEL
from c45ens.datasets.raw import Factorized, RawColumn
from c45ens.datasets.schema import Attribute, Kind

SAMPLED_VALUES = 300  # they show which bulk conversion to try, and the whole column bears it out or not

# Words among numbers or dates are mistakes to stop at if they fill at most this share of the rows...
TYPO_SHARE = 0.05
# ...or if a few different words stand among many different numbers, as markers for unknown would.
FEW_WORDS = 3
MANY_NUMBERS = 20


def infer_column(context: EncodingContext, column: RawColumn, kind: Kind | None, into: Floats) -> Attribute:
    """Settle what a training column is, and encode it."""
    declared = column.declared
    if declared:
        if declared.unused and not declared.keeps_values:
            if not kind:
                return set_aside(column.name, declared.unused, into)
            column = replace(column, declared=None)  # the user's type overrules the file's "ignore"
        elif kind in (None, declared.kind):
            if declared.levels:
                return _from_declared_levels(context, column, declared, kind, into)
            if declared.kind != "nominal":
                return _from_declared_numbers(context, column, declared, into)
    values = column.values
    if not isinstance(values, Factorized) and kind in (None, "numeric"):
        return _from_numbers(context, column.name, values, into)
    if isinstance(values, ArrowText) and (attribute := _from_arrow_text(context, column, values, kind, into)):
        return attribute
    return _from_distinct_values(context, column, kind, into)


def set_aside(name: str, reason: str, into: Floats) -> Attribute:
    """An unused attribute whose values are not kept."""
    into[:] = np.nan
    return Attribute(name, "nominal", unused=reason)


def _from_declared_levels(
    context: EncodingContext, column: RawColumn, declared: Attribute, kind: Kind | None, into: Floats
) -> Attribute:
    """A Categorical, or a column whose file lists its levels."""
    if len(declared.levels) >= ID_ROWS:  # with fewer, neither check is worth its time
        _check_levels(context, column.name, len(declared.levels))
        # A file's declaration is believed, but a Categorical may only be how some text was stored.
        if not kind and not context.table.origin.declared and holds_ids(context.tidy(column)):
            return set_aside(column.name, "id", into)
    encode_levels(context, column, declared, into)
    if BLANK_LEVEL in declared.levels and not context.table.origin.declared and not np.isnan(into).any():
        # `read_data` has spelt out this column's blanks, but new rows will have real ones.
        return replace(declared, blank=BLANK_LEVEL)
    return declared


def _from_declared_numbers(
    context: EncodingContext, column: RawColumn, declared: Attribute, into: Floats
) -> Attribute:
    """A column that its file or dtype declares to hold numbers or dates."""
    encode_column(context, column, declared, into)
    return _with_first_year(context, declared, into) if declared.kind == "date" else declared


def _from_numbers(context: EncodingContext, name: str, numbers: NDArray[Any], into: Floats) -> Attribute:
    """An array of numbers. If a reader converted it from text, the attribute records the decimal mark."""
    into[:] = numbers
    origin = context.table.origin
    if not (origin.typed or origin.declared):
        if origin.decimal == ",":
            return Attribute(name, spelling=",")
        if (np.floor(into) < into).any():  # whole numbers do not show that the mark is a point
            return Attribute(name, spelling=".")
    return _numeric_attribute(name)


@lru_cache(maxsize=4096)
def _numeric_attribute(name: str) -> Attribute:
    """Cached, since making an `Attribute` takes longer than copying a short column."""
    return Attribute(name)


def _from_arrow_text(
    context: EncodingContext, column: RawColumn, text: ArrowText, kind: Kind | None, into: Floats
) -> Attribute | None:
    """Ids and ISO timestamps, found without a Python string for each row. None for any other text."""
    sample = [value for value in text.sample(SAMPLED_VALUES) if value]
    if not kind and not any(is_number(value) or is_date(value) for value in sample):
        # Some of the distinct words may yet turn out to mean "unknown".
        n_distinct = text.fewest_distinct() - len(numerals.UNKNOWN)
        if are_ids(n_distinct, text.count_filled()):
            return set_aside(column.name, "id", into)
    may_be_dates = not column.declared and kind in (None, "date") and all(map(is_date, sample))
    if may_be_dates and (seconds := text.iso_seconds()) is not None:
        into[:] = seconds
        attribute = Attribute(column.name, "date", spelling=context.options.dates)
        return _with_first_year(context, attribute, into)
    return None


def _from_distinct_values(
    context: EncodingContext, column: RawColumn, kind: Kind | None, into: Floats
) -> Attribute:
    """The general case, in which Python looks at each distinct value once."""
    name, values = column.name, context.tidy(column)
    stated = kind or (column.declared.kind if column.declared else None)
    guessed = stated is None
    found = stated or infer_kind(context, name, values)
    if found != "nominal":
        into[:], attribute = parse_numeric(context, values, Attribute(name, found), guessed=guessed)
        return _with_first_year(context, attribute, into) if found == "date" else attribute
    if not kind and len(values.uniques) >= ID_ROWS and holds_ids(values):
        return set_aside(name, "id", into)
    if guessed and is_many_valued(context, name, values):
        return set_aside(name, "many-valued", into)
    _check_levels(context, name, len(values.uniques))
    values = collect_levels(context, name, values, merge_typos=guessed)
    copy_codes(np.ascontiguousarray(values.codes), into)
    return Attribute(name, "nominal", tuple(values.uniques))


def _check_levels(context: EncodingContext, name: str, n_levels: int) -> None:
    check_limit("levels", n_levels, f"{context.table.source}, column {name!r}")


def _with_first_year(context: EncodingContext, attribute: Attribute, seconds: Floats) -> Attribute:
    """A date attribute with the century that a two-digit year will have in later rows."""
    first_year = context.options.first_year or dates.first_year_around(seconds)
    return replace(attribute, first_year=first_year)


def infer_kind(context: EncodingContext, name: str, tidy: Factorized) -> Kind:
    """Whether a column that nobody declared holds numbers, dates or labels.

    A column of numbers with a few typos is still numeric, so that parsing it stops at the first of them.
    """
    values = without_unknown_words(tidy)
    if not values.uniques:  # nothing but words such as "NA" and "None", which are levels if they differ
        return "nominal" if len(tidy.uniques) > 1 else "numeric"
    if all(isinstance(value, str) and value.isalpha() for value in values.uniques):
        return "nominal"  # the common case, settled cheaply
    if dates.are_fiscal_years(values.uniques):
        return "numeric"
    counts = values.counts()
    kind: Kind
    for kind, fits in (("numeric", is_number), ("date", is_date)):
        if (codes := _find_misfits(values.uniques, counts, fits)) is None:
            continue
        words = [str(values.uniques[code]) for code in codes]
        are_rare = counts[codes].sum() <= max(1, TYPO_SHARE * counts.sum())
        are_markers = len(words) <= FEW_WORDS and len(values.uniques) - len(words) > MANY_NUMBERS
        if not (are_rare or are_markers):
            _note_nominal(context, name, words[0], markers=words)
        elif kind == "numeric" and context.table.origin.typed and (code := _lost_spelling(values)):
            _note_nominal(context, name, code, markers=[])
        else:
            return kind
    return "nominal"


def _note_nominal(context: EncodingContext, name: str, example: str, markers: list[str]) -> None:
    """Say why a column of mostly numbers or dates is nominal. `markers` may have been meant as unknown."""
    problem = f"{name!r} is read as nominal, as it has values such as {quoted(example)}."
    if 0 < len(markers) <= MARKERS_SHOWN:
        context.note(problem, "If they mean unknown, use ", Option("unknown", markers), ".")
    else:
        context.note(problem)


def _find_misfits(uniques: list[Any], counts: Ints, fits: Callable[[Any], bool]) -> list[int] | None:
    """The codes of the values that do not fit; None as soon as they are seen to fill half of the rows."""
    misfits = []
    n_rows, n_misfit_rows = int(counts.sum()), 0
    for code, (value, count) in enumerate(zip(uniques, counts.tolist(), strict=True)):
        if not fits(value):
            misfits.append(code)
            n_misfit_rows += count
            if 2 * n_misfit_rows >= n_rows:
                return None
    return misfits


def _lost_spelling(values: Factorized) -> str | None:
    """Text that says more than its number does, if there is any: 007, or 1.10 beside 1.1."""
    texts = [value for value in values.uniques if isinstance(value, str)]
    seen: set[float] = set()
    for text, number in zip(texts, numerals.to_numbers(texts, ".").tolist(), strict=True):
        if number in seen or numerals.ZERO_PADDED.fullmatch(text):
            return text
        seen.add(number)
    return None


def encode_column(context: EncodingContext, column: RawColumn, attribute: Attribute, into: Floats) -> None:
    """Encode a column as an attribute that is already settled."""
    if attribute.kind == "nominal":
        encode_levels(context, column, attribute, into)
        return
    values = column.values
    # An array holds plain numbers, unless it is declared to hold seconds since 1970.
    held = column.declared.kind if column.declared else "numeric"
    if not isinstance(values, Factorized) and held in (attribute.kind, "date"):
        if held != attribute.kind and not np.isnan(values).all():
            problem = f"column {column.name!r} holds dates, but held numbers in training."
            raise context.table.mistake(0, problem)
        if column.short_dates:
            values = settle_century(context, values, column.short_dates, attribute)
        into[:] = values
    elif (
        isinstance(values, ArrowText) and (numbers := _parse_in_bulk(context, values, attribute)) is not None
    ):
        into[:] = numbers
    else:
        into[:] = parse_numeric(context, context.tidy(column), attribute)[0]


def _parse_in_bulk(context: EncodingContext, text: ArrowText, attribute: Attribute) -> Floats | None:
    """ISO timestamps, or plain numbers with the decimal comma that training had. None for other text."""
    if attribute.kind == "date":
        return text.iso_seconds()
    if attribute.spelling == "," and context.options.decimal != "." and attribute.unit != "%":
        return text.numbers(numerals.UNKNOWN, ",")
    return None
