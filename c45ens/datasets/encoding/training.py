"""The one encoder of training rows: each column gets its type, and the labels become classes.

An estimator, which is given X and y apart, calls `encode_training`. A file or a frame that holds its labels
in one of its columns goes through `encode_with_target` first.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError, Message, Option
from c45ens.common.limits import check_limit
from c45ens.common.names import find_name
from c45ens.common.wording import listed_values, quoted
from c45ens.datasets.dataset import Dataset, FoldColumn
from c45ens.datasets.encoding.columns import infer_column, set_aside
from c45ens.datasets.encoding.context import EncodingContext, as_nominal, without_markers
from c45ens.datasets.encoding.identifiers import find_subject_column
from c45ens.datasets.encoding.levels import find_labels, with_blank_level
from c45ens.datasets.encoding.roles import (
    encode_classes,
    find_fold_column,
    find_training_target,
    labelled_rows,
    read_fold_column,
    target_labels,
    with_test_groups,
    with_weights,
)
from c45ens.datasets.encoding.rows import check_finite, encode_rows, find_target
from c45ens.datasets.encoding.unused import mark_unused
from c45ens.datasets.options import DEFAULTS, ReadOptions
from c45ens.datasets.parsing.labels import Label, LabelIndex, as_labels, in_order
from c45ens.datasets.raw import Factorized, NumericBlock, RawColumn, RawTable
from c45ens.datasets.schema import Attribute, Kind, Schema


def encode_training(
    table: RawTable,
    labels: RawColumn,
    options: ReadOptions = DEFAULTS,
    fold_column: FoldColumn | None = None,
    *,
    is_whole_table: bool = False,
) -> Dataset:
    """Encode a table of attributes, each of whose rows has a label.

    If the labels came in the table, as `is_whole_table` says, they must look like classes, and typos in them
    are merged, unless the user gave their type.
    """
    context = EncodingContext(table, options, is_training=True, is_whole_table=is_whole_table)
    names, types = table.names, dict(options.types)
    as_given = not is_whole_table or types.pop(labels.name, None) is not None
    classes, y = encode_classes(context, labels, as_given=as_given)
    kinds = dict(zip(table.positions(types), types.values(), strict=True))
    unused = dict.fromkeys(table.positions(options.ignore), "ignored")
    if fold_column is None and options.units == "auto":
        fold_column = find_subject_column(context, names, y, typed=kinds)
        if fold_column and not table.origin.declared:  # a declared file gives C4.5's own tree
            unused[names.index(fold_column.name)] = "group"
    attributes, X = _encode_attributes(context, names, kinds, unused)
    for at in table.positions(options.unknown_as_level):
        if attributes[at].kind != "nominal":
            problem = f"{names[at]!r} is {attributes[at].kind}, so unknown cannot be one of its levels."
            raise InputError(problem, "Use ", as_nominal(names[at]), " too.", place=table.source)
        if not attributes[at].unused:
            attributes[at] = with_blank_level(attributes[at], X[:, at])
    check_finite(X, names, table)
    attributes, X = mark_unused(context, attributes, names, X, typed=kinds)
    schema = Schema(
        tuple(attributes),
        classes,
        target=labels.name,
        unknown=tuple(options.unknown),
        weight=options.weight,
        float32=table.float32,
    )
    return Dataset(
        schema,
        X,
        y,
        table.weights,
        notices=(*table.notices, *context.notices),
        fold_column=fold_column,
        unit_rule=options.units,
        file_rows=table.file_rows,
    )


def _encode_attributes(
    context: EncodingContext, names: list[str], kinds: Mapping[int, Kind], unused: Mapping[int, str]
) -> tuple[list[Attribute], Floats]:
    """The attributes and X. By position, `kinds` has the user's types, and `unused` reasons to set aside."""
    table = context.table
    if isinstance(table.columns, NumericBlock) and not kinds and not unused:
        return list(_numeric_attributes(tuple(names))), table.columns.values
    X = np.empty((len(table), len(names)), order="F")
    attributes = []
    for at, (column, into) in enumerate(zip(table.columns, X.T, strict=True)):
        if at in unused:
            attributes.append(set_aside(column.name, unused[at], into))
        else:
            attributes.append(infer_column(context, column, kinds.get(at), into))
    return attributes, X


@lru_cache(maxsize=8)
def _numeric_attributes(names: tuple[str, ...]) -> tuple[Attribute, ...]:
    """Cached, since a search or a cross-validation fits the same columns many times."""
    return tuple(map(Attribute, names))


def encode_with_target(table: RawTable, options: ReadOptions) -> Dataset:
    """Encode a table that holds its labels, and perhaps its weights, groups or order, among its columns."""
    table = without_markers(table, options.unknown)
    names = table.names

    # Find the columns that the options name. From here on they are spelt as the table spells them.
    typed = [names[at] for at in table.positions(options.types)]
    kinds = dict(zip(typed, options.types.values(), strict=True))
    weight = None if options.weight is None else names[table.position(options.weight)]
    if (folds_at := find_fold_column(table, options)) is not None:
        options = options.model_copy(update={"ignore": [*options.ignore, names[folds_at]]})
    target_at = find_training_target(table, options)
    target = names[target_at]
    if kinds.get(target, "nominal") != "nominal":
        problem = f"the target {target!r} must be nominal, as c45ens only classifies."
        raise InputError(problem, place=table.source)
    attribute_names = set(names) - {target, weight}
    if not attribute_names:
        fix = "If there are more, give the character between them with ", Option("delimiter"), "."
        raise InputError(f"found only one column, {quoted(target)}.", *fix, place=table.source)

    # Read the columns that are not attributes.
    table = labelled_rows(EncodingContext(table, options), target_at)
    fold_column = None
    if folds_at is not None:
        context = EncodingContext(table, options, is_training=True)
        fold_column = read_fold_column(context, folds_at, kinds.get(names[folds_at]))
        table = replace(table, notices=(*table.notices, *context.notices))
    if weight is not None:
        table = with_weights(table, options, names.index(weight))

    # Encode the others, with the options that concern them.
    attribute_options = {
        "types": {name: kind for name, kind in kinds.items() if name != weight},
        "ignore": [names[at] for at in table.positions(options.ignore) if names[at] != weight],
        "weight": weight,
    }
    data = encode_training(
        replace(table, columns=[column for column in table.columns if column.name in attribute_names]),
        table.columns[target_at],
        options.model_copy(update=attribute_options),
        fold_column,
        is_whole_table=True,
    )
    return _with_default_target(data, table) if options.target is None else data


def _with_default_target(data: Dataset, table: RawTable) -> Dataset:
    """Check a target that the user did not name, and say which it is, unless the format settles that."""
    target = data.schema.target
    if data.n_classes < 2 <= len(data):
        only = quoted(data.schema.classes[0])
        problem = f"the last column, {target!r}, is {only} in every row, so there is nothing to predict."
        raise InputError(problem, "Name the target with ", Option("target"), ".", place=table.source)
    if table.origin.declared:
        return data
    notice = Message(f"Took {target!r} for the target, as none was named.")
    return replace(data, notices=(*data.notices, notice))


def add_test_rows(data: Dataset, table: RawTable, options: ReadOptions) -> Dataset:
    """`data` followed by test rows, which have no say in types or levels, but may add classes."""
    source, schema = table.source, data.schema
    if data.order:
        fix = "Leave out ", Option("order", None), "."
        raise InputError("with a test set there are no folds to shape.", *fix, place=source)
    if (target_at := find_target(table, schema)) is None:
        raise InputError(f"a test file needs the target column, {schema.target!r}.", place=source)
    table = labelled_rows(EncodingContext(without_markers(table, schema.unknown), options), target_at)
    if schema.weight is not None and (weight_at := find_name(schema.weight, table.names)) is not None:
        table = with_weights(table, options, weight_at)
    X, notices = encode_rows(table, schema, options)

    context, column = EncodingContext(table, options), table.columns[target_at]
    if column.declared and column.declared.levels:
        encode_classes(context, column, as_given=True)  # only to refuse an undeclared class
    labels = target_labels(context, column)
    if unseen := _unseen_classes(labels, schema, source):
        notices.append(Message(f"Only the test rows have the class {listed_values(unseen)}."))
    classes = (*schema.classes, *unseen)
    check_limit("classes", len(classes), source)

    weights = None
    if data.weights is not None or table.weights is not None:
        test_weights = np.ones(len(table)) if table.weights is None else table.weights
        weights = np.concatenate([data.row_weights, test_weights])
    test_file_rows = np.arange(len(table)) if table.file_rows is None else table.file_rows
    return Dataset(
        replace(schema, classes=classes),
        X=np.concatenate([data.X, X]),
        y=np.concatenate([data.y, find_labels(classes, labels)]),
        weights=weights,
        n_test=len(table),
        notices=(*data.notices, *(notice.at("test rows") for notice in notices)),
        fold_column=data.group and with_test_groups(data.group, context),
        unit_rule=data.unit_rule,
        file_rows=np.concatenate([data.row_numbers - 1, test_file_rows]),
    )


def _unseen_classes(test_labels: Factorized, schema: Schema, source: str) -> tuple[Label, ...]:
    """The classes that only the test rows have. If that is all of theirs, they are spelt another way."""
    labels, known = as_labels(test_labels.uniques), LabelIndex(schema.classes)
    unseen = in_order(label for label in labels if known.find(label) < 0)
    if len(unseen) == len(labels):
        theirs, ours = quoted(unseen[0]), quoted(schema.classes[0])
        problem = f"none of its classes, such as {theirs}, is among the training rows', such as {ours}."
        raise InputError(problem, "Spell them alike.", place=source)
    return unseen
