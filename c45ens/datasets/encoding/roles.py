"""The target column as classes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from c45ens.common.arrays import Bools, Ints
from c45ens.common.errors import InputError, Option
from c45ens.common.limits import check_limit
from c45ens.common.wording import quoted
from c45ens.datasets import dates
from c45ens.datasets.dataset import FoldColumn
from c45ens.datasets.encoding.columns import encode_column, infer_column, is_date, is_number
from c45ens.datasets.encoding.context import EncodingContext, as_nominal, without_unknown_words
from c45ens.datasets.encoding.levels import collect_levels, encode_levels
from c45ens.datasets.encoding.unused import ID_ROWS
from c45ens.datasets.labels import Label
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.parsing import numerals
from c45ens.datasets.raw import Factorized, RawColumn, RawTable
from c45ens.datasets.schema import Attribute, Kind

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


def find_fold_column(table: RawTable, options: ReadOptions) -> int | None:
    if options.fold_column is None:
        return None
    role, name = options.fold_column
    if options.group is not None and options.order is not None:
        either = "Use either ", Option("group", None), " or ", Option("order", None), "."
        raise InputError("folds cannot follow both groups and an order.", *either, place=table.source)
    position = table.position(name)
    if options.target is not None and table.position(options.target) == position:
        fix = "Name another column with ", Option(role), "."
        raise InputError(f"the target cannot also give the {role}.", *fix, place=table.source)
    return position


def read_fold_column(context: EncodingContext, position: int, kind: Kind | None) -> FoldColumn:
    column = context.table.columns[position]
    if context.options.group is not None:
        return FoldColumn("group", column.name, _groups(context, column))
    return FoldColumn("order", column.name, _ranks(context, column, kind))


def _groups(context: EncodingContext, column: RawColumn) -> Ints:
    codes = context.tidy(column).codes
    _check_known(context.table, codes < 0, "group", column.name)
    groups: Ints = pd.factorize(codes)[0]  # numbered as they come, whatever the format
    return groups


def _ranks(context: EncodingContext, column: RawColumn, kind: Kind | None) -> Ints:
    values = np.empty(len(context.table))
    if column.declared and (column.declared.unused or column.declared.kind == "nominal"):
        column = replace(column, declared=None)
    if infer_column(context, column, kind, values).kind == "nominal":
        problem = f"column {column.name!r} holds neither numbers nor dates, so it gives no order."
        raise InputError(problem, "Name another with ", Option("order"), ".", place=context.table.source)
    _check_known(context.table, np.isnan(values), "order", column.name)
    return np.unique(values, return_inverse=True)[1]


def _check_known(table: RawTable, unknown: Bools, role: str, name: str) -> None:
    if unknown.any():
        problem = f"the {role} in column {name!r} is unknown, so the row has no fold."
        raise table.mistake(int(unknown.argmax()), problem, "Fill it in, or remove the row.")


def weighted(context: EncodingContext, position: int) -> RawTable:
    """The table with this column as its weights, times any that its rows had."""
    table = context.table
    column, weights = table.columns[position], np.empty(len(table))
    encode_column(replace(context, is_training=True), column, Attribute(column.name), weights)
    if (wrong := ~(np.isfinite(weights) & (weights >= 0))).any():
        row = int(wrong.argmax())
        found = "unknown" if np.isnan(weights[row]) else f"{weights[row]:g}"
        problem = f"the weight in column {column.name!r} is {found}."
        raise table.mistake(row, problem, "A weight is a finite number; 0 leaves its row out.")
    if not weights.any():
        fix = "Name another column with ", Option("weight"), "."
        raise InputError(f"every weight in column {column.name!r} is 0.", *fix, place=table.source)
    return replace(table, weights=weights if table.weights is None else weights * table.weights)
