"""A file's table becomes a `Dataset`: the target is picked and checked, and each column gets its type."""

from dataclasses import replace

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.common.errors import InputError, Message
from c45ens.common.limits import check_limit
from c45ens.common.wording import quoted
from c45ens.datasets import dates, numerals
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.encoding.columns import ID_ROWS, ColumnReader
from c45ens.datasets.encoding.matching import check_complete, encode_table, find_target, target_cells
from c45ens.datasets.encoding.unused import (
    counts_rows,
    idle_columns,
    mark,
    named_like_ids,
    numbered_ids,
    unused_notices,
)
from c45ens.datasets.labels import Label, LabelIndex, in_order
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.raw import Coded, RawColumn, RawTable
from c45ens.datasets.schema import Attribute, Kind, Schema

MOST_GRADES = 12  # a target with fractions, such as half stars, may have this many values
MOST_CODES = 30  # one of whole numbers may have more only if they run on from 0 or 1


def build_dataset(table: RawTable, options: ReadOptions) -> Dataset:
    kinds = {table.position(name): kind for name, kind in options.types.items()}
    ignored = {table.position(name) for name in options.ignore}
    target = _target_position(table, options, ignored)
    name = table.columns[target].name
    if kinds.get(target, "nominal") != "nominal":
        raise InputError(f"{table.source}: the target {name!r} must be nominal, as c45ens only classifies.")
    if len(table.columns) < 2:
        raise InputError(
            f"{table.source}: found only one column, {quoted(name)}. "
            "If there are more, give the character between them with --delimiter."
        )
    table = _labelled(table, target)
    reader = ColumnReader(table, options.decimal, options.dates)
    classes, y = _classes(reader, table.columns[target], insisted=target in kinds)

    if len(classes) < 2 and options.target is None and len(table) > 1:
        raise InputError(
            f"{table.source}: the last column, {name!r}, is {quoted(classes[0])} in every row, so there is "
            "nothing to predict. Name the target with --target."
        )

    attributes, X = _attributes(reader, target, kinds, ignored)
    typed = {table.columns[position].name for position in kinds}
    marked = _mark_unused(reader, attributes, X, typed)
    notices = (
        *table.notices,
        *map(Message, [*reader.notices, *unused_notices([(a.name, a.unused) for a in marked])]),
    )
    if options.target is None and not table.declared:
        notices += (Message(f"Took {name!r} for the target, as none was named."),)
    # C4.5 never splits on a constant either, but counts it when it asks if all attributes are many-valued.
    schema = Schema(tuple(attributes if table.declared else marked), classes, name)
    return Dataset(schema, X, y, table.weights, notices=notices)


def _attributes(
    reader: ColumnReader, target: int, kinds: dict[int, Kind], ignored: set[int]
) -> tuple[list[Attribute], Floats]:
    table = reader.table
    X = np.empty((len(table), len(table.columns) - 1), order="F")
    attributes: list[Attribute] = []
    for position, column in enumerate(table.columns):
        if position == target:
            continue
        unused = "ignored" if position in ignored else column.declared.unused if column.declared else None
        if unused and (position in ignored or position not in kinds):
            attribute, values = Attribute(column.name, "nominal", unused=unused), np.full(len(table), np.nan)
        else:  # a type that the user gives overrules the file's "ignore"
            column = replace(column, declared=None) if unused else column
            attribute, values = reader.infer(column, kinds.get(position))
        X[:, len(attributes)] = values
        attributes.append(attribute)
    return attributes, X


def _mark_unused(
    reader: ColumnReader, attributes: list[Attribute], X: Floats, typed: set[str]
) -> list[Attribute]:
    names = tuple(attribute.name for attribute in attributes)
    idle = idle_columns(X, names, reader.table)
    untyped = [at for at in named_like_ids(names) if names[at] not in typed and not reader.table.declared]
    idle |= dict.fromkeys(numbered_ids(X, attributes, untyped, idle), "id")
    for at, attribute in enumerate(attributes):
        if (
            attribute.kind == "numeric"
            and at not in idle
            and names[at] not in typed
            and counts_rows(X[:, at])
        ):
            reader.notices.append(f"{names[at]!r} counts the rows. If it is an id, use --ignore.")
    return mark(attributes, idle)


def add_test_rows(data: Dataset, table: RawTable, options: ReadOptions) -> Dataset:
    """`data` followed by the rows of a test file, which has no say in types or levels."""
    if (target := find_target(table, data.schema)) is None:
        raise InputError(f"{table.source}: a test file needs the target column, {data.schema.target!r}.")
    table = _labelled(table, target)
    reader = ColumnReader(table, options.decimal, options.dates)
    X = encode_table(reader, data.schema)
    column = table.columns[target]
    if column.declared and column.declared.levels:
        reader.encode(column, column.declared)  # refuses an undeclared class
    cells = target_cells(reader, column)
    known = LabelIndex(data.schema.classes)
    new = in_order(value for value in cells.values if known.find(value) < 0)
    if len(new) == len(cells.values):
        raise InputError(
            f"{table.source}: none of its classes, such as {quoted(new[0])}, is among the training rows', "
            f"such as {quoted(data.schema.classes[0])}. Spell them alike."
        )
    if new:
        reader.notices.append(f"Only the test rows have the class {', '.join(map(quoted, new[:8]))}.")
    classes = LabelIndex((*data.schema.classes, *new))
    check_limit("classes", len(classes.labels), table.source)
    y = cells.spread([classes.find(value) for value in cells.values], -1).astype(np.int32)
    weights = None
    if data.weights is not None or table.weights is not None:
        weights = np.concatenate([_or_ones(data.weights, len(data)), _or_ones(table.weights, len(table))])
    return Dataset(
        replace(data.schema, classes=tuple(classes.labels)),
        np.concatenate([data.X, X]),
        np.concatenate([data.y, y]),
        weights,
        n_test=len(table),
        notices=(
            *data.notices,
            *(notice.at(table.source) for notice in (*table.notices, *map(Message, reader.notices))),
        ),
    )


def _or_ones(weights: Floats | None, count: int) -> Floats:
    return np.ones(count) if weights is None else weights


def _target_position(table: RawTable, options: ReadOptions, ignored: set[int]) -> int:
    if options.target is not None and table.position(options.target) not in ignored:
        return table.position(options.target)
    kept = [position for position in range(len(table.columns)) if position not in ignored]
    if options.target is not None or not kept:
        raise InputError(f"{table.source}: the target cannot be ignored. Take it off the ignored columns.")
    return kept[-1]


def _labelled(table: RawTable, target: int) -> RawTable:
    """The table without the rows that have no label."""
    if not len(table):
        raise InputError(f"{table.source}: there are no rows of data.")
    name = table.columns[target].name
    rows = np.flatnonzero(target_cells(ColumnReader(table), table.columns[target]).codes >= 0)
    if not len(rows):
        raise InputError(f"{table.source}: no row has a value for {name!r}. Name the target with --target.")
    if missing := len(table) - len(rows):
        notice = f"Left out {missing:,} row{'s' * (missing > 1)} with no value for the target {name!r}."
        table = replace(table.take(rows), notices=(*table.notices, Message(notice)))
    check_complete(table)
    return table


def _classes(reader: ColumnReader, column: RawColumn, insisted: bool) -> tuple[tuple[Label, ...], Ints]:
    table = reader.table
    if column.declared and column.declared.levels:
        check_limit("classes", len(column.declared.levels), table.source)
        return column.declared.levels, reader.encode(column, column.declared).astype(np.int32)
    cells = target_cells(reader, column)
    if not insisted and (reason := _unlike_a_class(column, cells)):
        raise InputError(
            f"{table.source}: the target {column.name!r} looks like {reason}. Name the column of classes "
            f"with --target. If it is this one, {table.as_nominal(column.name)}"
        )
    check_limit("classes", len(cells.values), table.source)
    cells = reader.labels(column.name, cells, merge=not insisted)
    classes = LabelIndex(in_order(cells.values))
    y = cells.spread([classes.exact[value] for value in cells.values], -1)
    return tuple(classes.labels), y.astype(np.int32)


def _unlike_a_class(column: RawColumn, cells: Coded) -> str | None:
    distinct, rows = len(cells.values), len(cells)
    texts = [str(value) for value in cells.values[:1000]]
    count = f"{distinct:,} different values in {rows:,} rows, such as {quoted(texts[0])}"
    is_date = (column.declared and column.declared.kind == "date") or all(map(dates.is_date, texts))
    if is_date and distinct > MOST_GRADES:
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
