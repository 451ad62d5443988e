"""The columns that are not attributes: the target, the case weights, and the group or order of the folds."""

from dataclasses import replace

import numpy as np

from c45ens.common.arrays import Bools, Ints
from c45ens.common.errors import InputError, Message, Option
from c45ens.common.limits import check_limit
from c45ens.common.names import find_name
from c45ens.common.wording import counted, quoted
from c45ens.datasets.dataset import FoldColumn
from c45ens.datasets.encoding.columns import encode_column, infer_column
from c45ens.datasets.encoding.context import EncodingContext, as_nominal, without_unknown_words
from c45ens.datasets.encoding.identifiers import ID_ROWS
from c45ens.datasets.encoding.levels import collect_levels, encode_levels
from c45ens.datasets.encoding.numeric import is_date, is_number
from c45ens.datasets.equal_rows import as_groups
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.parsing import dates, numerals
from c45ens.datasets.parsing.labels import Label
from c45ens.datasets.raw import Factorized, RawColumn, RawTable
from c45ens.datasets.schema import Attribute, Kind

# What a target must look like, unless the user gives its type as nominal.
MAX_GRADES = 12  # one with fractions, such as half stars, may have this many values...
FEW_GRADES = 4  # ...and more than this many only if it has two rows for each
MAX_CODES = 30  # one of whole numbers may have more only if they run on from 0 or 1
MAX_DISTINCT_SHARE = 0.8  # of the rows; with more different values it is an id
NUMERIC_SHARE = 0.9  # of its distinct values; with this many numbers among them it is judged as numbers
_JUDGED_VALUES = 1000


def find_training_target(table: RawTable, options: ReadOptions) -> int:
    """The position of the column that the user named, or else of the last that has no other role."""
    taken = set(table.positions(options.ignore))
    if options.weight is not None:
        taken.add(weight := table.position(options.weight))
        if options.target is not None and table.position(options.target) == weight:
            fix = "Name another column with ", Option("weight"), "."
            raise InputError("the target cannot hold the weights.", *fix, place=table.source)
    candidates = range(len(table.columns)) if options.target is None else [table.position(options.target)]
    free = [position for position in candidates if position not in taken]
    if not free:
        fix = "Take it off ", Option("ignore"), "."
        raise InputError("the target cannot be ignored.", *fix, place=table.source)
    if options.target is None and table.origin.declared:
        names = table.names
        _check_class_is_last([names[at] for at in free], table.source)
    return free[-1]


def _check_class_is_last(names: list[str], source: str) -> None:
    """No notice names a declared file's target, so stop if another attribute seems to be meant."""
    *others, last = names
    if last.casefold() == "class":
        return
    for name in others:
        if name.casefold() == "class":
            problem = f"the last attribute is {last!r}, but another is called {name!r}."
            raise InputError(problem, "Name the target, as in ", Option("target", name), ".", place=source)


def target_labels(context: EncodingContext, column: RawColumn) -> Factorized:
    """The labels, blank where a row has none. Among numbers or truth values, NA is no class."""
    values = context.tidy(column)
    if column.declared and column.declared.kind == "date" and not isinstance(column.values, Factorized):
        seconds = np.array(values.uniques, dtype=np.float64)
        return values.map_values(dates.to_timestamps(seconds).tolist())
    if column.tidy or numerals.UNKNOWN.isdisjoint(values.uniques):
        return values
    known = without_unknown_words(values)
    has_no_words = all(is_number(value) or str(value).lower() in ("true", "false") for value in known.uniques)
    return known if known.uniques and has_no_words else values


def labelled_rows(context: EncodingContext, target: int) -> RawTable:
    """The table without the rows that have no label. The others must have all their fields."""
    table = context.table
    if not len(table):
        raise InputError("there are no rows of data.", place=table.source)
    columns = list(table.columns)
    name, labels = columns[target].name, target_labels(context, columns[target])
    rows = np.flatnonzero(labels.codes >= 0)
    if not len(rows):
        fix = "Name the target with ", Option("target"), "."
        raise InputError(f"no row has a value for {name!r}.", *fix, place=table.source)
    if n_unlabelled := len(table) - len(rows):
        notice = Message(f"Left out {counted(n_unlabelled, 'row')} with no value for the target {name!r}.")
        columns[target] = replace(columns[target], values=labels)
        table = replace(table, columns=columns, notices=(*table.notices, notice), file_rows=rows).take(rows)
    table.check_complete()
    return table


def encode_classes(
    context: EncodingContext, column: RawColumn, *, as_given: bool
) -> tuple[tuple[Label, ...], Ints]:
    """The classes, and each row's index among them. Every row must have a label.

    Unless the labels are to be taken `as_given`, they must look like classes, and typos in them are merged.
    """
    source, declared = context.table.source, column.declared
    if declared and declared.levels:
        check_limit("classes", len(declared.levels), source)
        codes = np.empty(len(column.values))
        encode_levels(context, column, declared, codes)
        return declared.levels, codes.astype(np.int32)
    labels = target_labels(context, column)
    if not as_given and (likeness := _looks_like(labels)):
        example = quoted(str(labels.uniques[0]))
        problem = (
            f"the target {column.name!r} looks like {likeness}: "
            f"it has {len(labels.uniques):,} different values in {len(labels):,} rows, such as {example}."
        )
        fix = "Name the column of classes with ", Option("target"), ". If it is this one, use "
        raise InputError(problem, *fix, as_nominal(column.name), ".", place=source)
    check_limit("classes", len(labels.uniques), source)
    labels = collect_levels(context, column.name, labels, merge_typos=not as_given)
    return tuple(labels.uniques), labels.codes.astype(np.int32)


def _looks_like(labels: Factorized) -> str | None:
    """What a target seems to be, such as "a date"; None if it looks like classes."""
    n_distinct, n_rows = len(labels.uniques), len(labels)
    judged = labels.uniques[:_JUDGED_VALUES]
    if n_distinct > MAX_GRADES and all(map(is_date, judged)):
        return "a date"
    texts = list(map(str, judged))
    numbers = numerals.to_numbers(texts, numerals.decimal_mark(texts) or ".")
    numbers = numbers[np.isfinite(numbers)]
    is_numeric = len(numbers) >= NUMERIC_SHARE * len(texts)
    has_fractions = is_numeric and (numbers % 1).any()
    if has_fractions and (n_distinct > MAX_GRADES or n_distinct > max(FEW_GRADES, n_rows / 2)):
        return "a measurement"
    if n_rows >= ID_ROWS and n_distinct > MAX_DISTINCT_SHARE * n_rows:
        return "an id or a measurement" if is_numeric else "an id"
    if is_numeric and (n_distinct > MAX_CODES or n_distinct > max(MAX_GRADES, n_rows / 2)):
        are_consecutive = numbers.min() in (0, 1) and np.ptp(numbers) < len(numbers)
        return None if are_consecutive else "a measurement"
    return None


def with_weights(table: RawTable, options: ReadOptions, position: int) -> RawTable:
    """The table with the column at `position` as its weights, times any that its rows had."""
    column, weights = table.columns[position], np.empty(len(table))
    # No attribute records how weights are spelt, so even a test file's are read as in training.
    encode_column(EncodingContext(table, options, is_training=True), column, Attribute(column.name), weights)
    if (wrong := ~(np.isfinite(weights) & (weights >= 0))).any():
        row = int(wrong.argmax())
        found = "unknown" if np.isnan(weights[row]) else f"{weights[row]:g}"
        problem = f"the weight in column {column.name!r} is {found}."
        raise table.mistake(row, problem, "A weight is a finite number; 0 leaves its row out.")
    if not weights.any():
        fix = "Name another column with ", Option("weight"), "."
        raise InputError(f"every weight in column {column.name!r} is 0.", *fix, place=table.source)
    return replace(table, weights=weights if table.weights is None else weights * table.weights)


def find_fold_column(table: RawTable, options: ReadOptions) -> int | None:
    """The position of the column that the option `group` or `order` names, if either is given."""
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


def with_test_groups(groups: FoldColumn, context: EncodingContext) -> FoldColumn:
    """`groups`, followed by those of the test rows, which are other groups. A row with none stands alone."""
    table, n_groups = context.table, groups.codes.max() + 1
    position = find_name(groups.name, table.names)
    codes = np.full(len(table), -1) if position is None else context.tidy(table.columns[position]).codes
    return groups._replace(codes=np.concatenate([groups.codes, n_groups + as_groups(codes)]))


def read_fold_column(context: EncodingContext, position: int, kind: Kind | None) -> FoldColumn:
    """Each row's group, or its rank in the order. `kind` is the type that the user gave the column."""
    column = context.table.columns[position]
    if context.options.group is not None:
        return FoldColumn("group", column.name, _groups(context, column))
    return FoldColumn("order", column.name, _ranks(context, column, kind))


def _groups(context: EncodingContext, column: RawColumn) -> Ints:
    codes = context.tidy(column).codes
    _check_known(context.table, codes < 0, "group", column.name)
    return as_groups(codes)


def _ranks(context: EncodingContext, column: RawColumn, kind: Kind | None) -> Ints:
    encoded = np.empty(len(context.table))
    if column.declared and (column.declared.unused or column.declared.kind == "nominal"):
        column = replace(column, declared=None)  # its labels may still be numbers or dates
    if infer_column(context, column, kind, encoded).kind == "nominal":
        problem = f"column {column.name!r} holds neither numbers nor dates, so it gives no order."
        raise InputError(problem, "Name another with ", Option("order"), ".", place=context.table.source)
    _check_known(context.table, np.isnan(encoded), "order", column.name)
    return np.unique(encoded, return_inverse=True)[1]


def _check_known(table: RawTable, unknown: Bools, role: str, name: str) -> None:
    if unknown.any():
        problem = f"the {role} in column {name!r} is unknown, so the row has no fold."
        raise table.mistake(int(unknown.argmax()), problem, "Fill it in, or remove the row.")
