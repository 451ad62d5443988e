"""The target column as classes."""

import numpy as np

from c45ens.common.arrays import Ints
from c45ens.common.errors import InputError, Option
from c45ens.common.limits import check_limit
from c45ens.common.wording import quoted
from c45ens.datasets import dates, numerals
from c45ens.datasets.encoding.cells import EncodingContext, as_nominal, without_unknown_words
from c45ens.datasets.encoding.kinds import is_date, is_number
from c45ens.datasets.encoding.levels import collect_levels, encode_levels
from c45ens.datasets.encoding.unused import ID_ROWS
from c45ens.datasets.labels import Label
from c45ens.datasets.raw import Factorized, RawColumn

MOST_GRADES = 12  # a target with fractions, such as half stars, may have this many values
MOST_CODES = 30  # one of whole numbers may have more only if they run on from 0 or 1


def target_labels(context: EncodingContext, column: RawColumn) -> Factorized:
    """The labels, blank where a row has none. Among numbers or truth values, NA is no class."""
    values = context.tidy(column)
    if column.declared and column.declared.kind == "date" and not isinstance(column.values, Factorized):
        return values.map_values(dates.to_timestamps(np.array(values.uniques, dtype=np.float64)).tolist())
    if column.tidy or numerals.UNKNOWN.isdisjoint(values.uniques):
        return values
    known = without_unknown_words(values)
    are_values = all(is_number(value) or str(value).lower() in ("true", "false") for value in known.uniques)
    return known if known.uniques and are_values else values


def encode_classes(
    context: EncodingContext, column: RawColumn, *, insisted: bool
) -> tuple[tuple[Label, ...], Ints]:
    """The classes, and each row's index among them. Every row has a label."""
    source = context.table.source
    if (declared := column.declared) and declared.levels:
        check_limit("classes", len(declared.levels), source)
        encode_levels(context, column, declared, codes := np.empty(len(column.values)))
        return declared.levels, codes.astype(np.int32)
    values = target_labels(context, column)
    if not insisted and (reason := _unlike_a_class(values)):
        fix = "Name the column of classes with ", Option("target"), ". If it is this one, use "
        problem = f"the target {column.name!r} looks like {reason}."
        raise InputError(problem, *fix, as_nominal(column.name), ".", place=source)
    check_limit("classes", len(values.uniques), source)
    values = collect_levels(context, column.name, values, merge=not insisted)
    return tuple(values.uniques), values.codes.astype(np.int32)


def _unlike_a_class(values: Factorized) -> str | None:
    distinct, rows = len(values.uniques), len(values)
    texts = [str(value) for value in values.uniques[:1000]]
    count = f"{distinct:,} different values in {rows:,} rows, such as {quoted(texts[0])}"
    if distinct > MOST_GRADES and all(map(is_date, values.uniques[:1000])):
        return f"a date: it has {count}"
    numbers = numerals.to_numbers(texts, numerals.decimal_mark(texts) or ".")
    numbers = numbers[np.isfinite(numbers)]
    is_numeric = len(numbers) >= 0.9 * len(texts)
    if is_numeric and (numbers % 1).any() and (distinct > MOST_GRADES or distinct > max(4, rows / 2)):
        return f"a measurement: it has {count}"
    if rows >= ID_ROWS and distinct > 0.8 * rows:
        return f"{'an id or a measurement' if is_numeric else 'an id'}: it has {count}"
    if is_numeric and (distinct > MOST_CODES or distinct > max(MOST_GRADES, rows / 2)):
        are_codes = numbers.min() in (0, 1) and np.ptp(numbers) < len(numbers)
        return None if are_codes else f"a measurement: it has {count}"
    return None
