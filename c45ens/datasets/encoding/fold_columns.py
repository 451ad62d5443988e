"""The columns that say which rows belong together, or which come later. They shape folds, never trees."""

from dataclasses import replace

import numpy as np
import pandas as pd

from c45ens.common.arrays import Bools, Ints
from c45ens.common.errors import InputError, Option
from c45ens.datasets.dataset import FoldColumn
from c45ens.datasets.encoding.cells import EncodingContext
from c45ens.datasets.encoding.columns import infer_column
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.raw import RawColumn, RawTable
from c45ens.datasets.schema import Kind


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
