"""A column of case weights, which is never an attribute."""

from dataclasses import replace

import numpy as np

from c45ens.common.errors import InputError, Option
from c45ens.datasets.encoding.cells import EncodingContext
from c45ens.datasets.encoding.columns import encode_column
from c45ens.datasets.raw import RawTable
from c45ens.datasets.schema import Attribute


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
