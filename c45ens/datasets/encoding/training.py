"""The one encoder of training rows: each column gets its type, and the labels become classes."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError, Message, Option
from c45ens.common.limits import check_limit
from c45ens.common.names import find_name
from c45ens.common.wording import counted, listed_values, quoted
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.encoding.columns import bulk_spelling, copy_few_levels, infer_column, set_aside
from c45ens.datasets.encoding.context import EncodingContext, as_nominal, with_blank_level, without_markers
from c45ens.datasets.encoding.levels import find_labels
from c45ens.datasets.encoding.roles import (
    encode_classes,
    find_fold_column,
    read_fold_column,
    target_labels,
    weighted,
)
from c45ens.datasets.encoding.rows import check_complete, encode_rows, find_target
from c45ens.datasets.encoding.unused import mark_unused
from c45ens.datasets.labels import LabelIndex, as_labels, in_order
from c45ens.datasets.options import DEFAULTS, ReadOptions
from c45ens.datasets.raw import NumericBlock, RawColumn, RawTable
from c45ens.datasets.schema import Attribute, Kind, Schema


def encode_training(
    table: RawTable, labels: RawColumn, options: ReadOptions = DEFAULTS, *, insisted: bool = True
) -> Dataset:
    """Rows that all have a label. Unless they are `insisted` on, labels must look like classes."""
    context, names = EncodingContext(table, options, is_training=True), table.names
    classes, y = encode_classes(context, labels, insisted=insisted)
    kinds = dict(zip(table.positions(options.types), options.types.values(), strict=True))
    attributes, X = _attributes(context, names, kinds, set(table.positions(options.ignore)))
    for at in table.positions(options.unknown_as_level):
        if attributes[at].kind != "nominal":
            problem = f"{names[at]!r} is {attributes[at].kind}, so unknown cannot be one of its levels."
            raise InputError(problem, "Use ", as_nominal(names[at]), " too.", place=table.source)
        if not attributes[at].unused:
            attributes[at] = with_blank_level(attributes[at], X[:, at])
    attributes, X = mark_unused(context, attributes, names, X, kinds)
    schema = Schema(
        tuple(attributes), classes, labels.name, tuple(options.unknown), options.weight, table.float32
    )
    return Dataset(
        schema, X, y, table.weights, notices=(*table.notices, *context.notices), file_rows=table.file_rows
    )


def _attributes(
    context: EncodingContext, names: list[str], kinds: Mapping[int, Kind], ignored: Collection[int]
) -> tuple[list[Attribute], Floats]:
    table, attributes = context.table, list(_numeric_attributes(tuple(names)))
    if isinstance(table.columns, NumericBlock) and not kinds and not ignored:
        return attributes, table.columns.values
    X = np.empty((len(table), len(names)), order="F")
    for at, (column, into) in enumerate(zip(table.columns, X.T, strict=True)):
        declared, kind = column.declared, kinds.get(at)
        if at in ignored:
            attributes[at] = set_aside(column.name, "ignored", into)
        elif declared is None and kind is None and isinstance(column.values, np.ndarray):
            into[:] = column.values
            if not table.origin.typed and (spelling := bulk_spelling(table, into)):
                attributes[at] = Attribute(column.name, spelling=spelling)
        elif declared and kind is None and copy_few_levels(column, declared, into):
            attributes[at] = declared
        elif not declared or declared.unused in (None, "constant", "empty"):
            attributes[at] = infer_column(context, column, kind, into)
        elif kind:  # a type that the user gives overrules the file's "ignore"
            attributes[at] = infer_column(context, replace(column, declared=None), kind, into)
        else:
            attributes[at] = set_aside(column.name, declared.unused or "", into)
    return attributes, X


@lru_cache(maxsize=8)
def _numeric_attributes(names: tuple[str, ...]) -> tuple[Attribute, ...]:
    return tuple(map(Attribute, names))


def encode_with_target(table: RawTable, options: ReadOptions) -> Dataset:
    """A table that holds its labels in one of its columns."""
    table, names, source = without_markers(table, options.unknown), table.names, table.source
    kinds = dict(
        zip((names[at] for at in table.positions(options.types)), options.types.values(), strict=True)
    )
    weight = None if options.weight is None else names[table.position(options.weight)]
    if (folds_at := find_fold_column(table, options)) is not None:
        options = options.model_copy(update={"ignore": [*options.ignore, names[folds_at]]})
    target = _target_position(table, options)
    name = names[target]
    if kinds.get(name, "nominal") != "nominal":
        raise InputError(f"the target {name!r} must be nominal, as c45ens only classifies.", place=source)
    if len(names) < 2 + (weight is not None):
        fix = "If there are more, give the character between them with ", Option("delimiter"), "."
        raise InputError(f"found only one column, {quoted(name)}.", *fix, place=source)
    table = _labelled(EncodingContext(table, options), target)
    fold_column, context = None, EncodingContext(table, options, is_training=True)
    if folds_at is not None:
        fold_column = read_fold_column(context, folds_at, kinds.get(names[folds_at]))
        table = replace(table, notices=(*table.notices, *context.notices))
    if weight is not None:
        table = weighted(EncodingContext(table, options), names.index(weight))
        kinds.pop(weight, None)
    columns = [column for column in table.columns if column.name not in (name, weight)]
    labels, insisted = table.columns[target], kinds.pop(name, None) is not None
    ignored = [names[at] for at in table.positions(options.ignore) if names[at] != weight]
    options = options.model_copy(update={"types": kinds, "ignore": ignored, "weight": weight})
    data = encode_training(replace(table, columns=columns), labels, options, insisted=insisted)
    data = replace(data, fold_column=fold_column)
    if options.target is not None:
        return data
    if data.n_classes < 2 <= len(data):
        only = quoted(data.schema.classes[0])
        problem = f"the last column, {name!r}, is {only} in every row, so there is nothing to predict."
        raise InputError(problem, "Name the target with ", Option("target"), ".", place=source)
    if table.origin.declared:
        return data
    return replace(
        data, notices=(*data.notices, Message(f"Took {name!r} for the target, as none was named."))
    )


def add_test_rows(data: Dataset, table: RawTable, options: ReadOptions) -> Dataset:
    """`data` followed by test rows, which have no say in types or levels."""
    source, schema = table.source, data.schema
    if data.fold_column:
        fix = "Leave out ", Option(data.fold_column.role, None), "."
        raise InputError("with a test set there are no folds to shape.", *fix, place=source)
    if (target := find_target(table, schema)) is None:
        raise InputError(f"a test file needs the target column, {schema.target!r}.", place=source)
    table = _labelled(EncodingContext(without_markers(table, schema.unknown), options), target)
    if schema.weight is not None and (weight := find_name(schema.weight, table.names)) is not None:
        table = weighted(EncodingContext(table, options), weight)
    X, notices = encode_rows(table, schema, options)
    context, column = EncodingContext(table, options), table.columns[target]
    if column.declared and column.declared.levels:
        encode_classes(context, column, insisted=True)  # refuses an undeclared class
    values = target_labels(context, column)
    labels, known = as_labels(values.uniques), LabelIndex(schema.classes)
    new = in_order(label for label in labels if known.find(label) < 0)
    if len(new) == len(labels):
        theirs, ours = quoted(new[0]), quoted(schema.classes[0])
        problem = f"none of its classes, such as {theirs}, is among the training rows', such as {ours}."
        raise InputError(problem, "Spell them alike.", place=source)
    if new:
        notices.append(Message(f"Only the test rows have the class {listed_values(new)}."))
    classes = (*schema.classes, *new)
    check_limit("classes", len(classes), source)
    y = values.expand(find_labels(LabelIndex(classes), values), -1).astype(np.int32)
    weights = None
    if data.weights is not None or table.weights is not None:
        own = np.ones(len(table)) if table.weights is None else table.weights
        weights = np.concatenate([data.training_weights(), own])
    return Dataset(
        replace(schema, classes=classes),
        np.concatenate([data.X, X]),
        np.concatenate([data.y, y]),
        weights,
        n_test=len(table),
        notices=(*data.notices, *(notice.at("test rows") for notice in notices)),
        file_rows=np.concatenate(
            [data.row_numbers - 1, np.arange(len(table)) if table.file_rows is None else table.file_rows]
        ),
    )


def _target_position(table: RawTable, options: ReadOptions) -> int:
    ignored = set(table.positions(options.ignore))
    if options.weight is not None:
        ignored.add(weight := table.position(options.weight))
        if options.target is not None and table.position(options.target) == weight:
            fix = "Name another column with ", Option("weight"), "."
            raise InputError("the target cannot hold the weights.", *fix, place=table.source)
    wanted = range(len(table.columns)) if options.target is None else [table.position(options.target)]
    if not (kept := [position for position in wanted if position not in ignored]):
        raise InputError(
            "the target cannot be ignored.", "Take it off ", Option("ignore"), ".", place=table.source
        )
    if options.target is None and table.origin.declared:
        names = table.names
        for name in (
            names[at] for at in kept[:-1] if names[at].casefold() == "class" != names[kept[-1]].casefold()
        ):
            problem = f"the last attribute is {names[kept[-1]]!r}, but another is called {name!r}."
            raise InputError(
                problem, "Name the target, as in ", Option("target", name), ".", place=table.source
            )
    return kept[-1]


def _labelled(context: EncodingContext, target: int) -> RawTable:
    """The table without the rows that have no label."""
    table = context.table
    if not len(table):
        raise InputError("there are no rows of data.", place=table.source)
    columns = list(table.columns)
    values, name = target_labels(context, columns[target]), columns[target].name
    if not len(rows := np.flatnonzero(values.codes >= 0)):
        fix = "Name the target with ", Option("target"), "."
        raise InputError(f"no row has a value for {name!r}.", *fix, place=table.source)
    if missing := len(table) - len(rows):
        notice = Message(f"Left out {counted(missing, 'row')} with no value for the target {name!r}.")
        columns[target] = replace(columns[target], values=values)
        table = replace(table, columns=columns, notices=(*table.notices, notice), file_rows=rows).take(rows)
    check_complete(table)
    return table
