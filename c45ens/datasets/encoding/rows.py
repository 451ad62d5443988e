"""The one encoder of rows to classify: columns are matched by name, and levels by label."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError, Message, Option
from c45ens.common.names import NameIndex, find_name
from c45ens.common.wording import listed_values
from c45ens.datasets.encoding._codes import has_infinity, lower_to_doubles
from c45ens.datasets.encoding.columns import encode_column
from c45ens.datasets.encoding.context import EncodingContext, without_markers
from c45ens.datasets.encoding.unused import check_finite
from c45ens.datasets.formats.frames import as_doubles
from c45ens.datasets.options import DEFAULTS, ReadOptions
from c45ens.datasets.raw import NumericBlock, RawTable, default_names
from c45ens.datasets.schema import Schema

_FEW_LEVELS = 50
_FEW_ROWS = 100


def encode_rows(
    table: RawTable, schema: Schema, options: ReadOptions = DEFAULTS, *, in_order: bool = False
) -> tuple[Floats, list[Message]]:
    """The rows as the training rows were encoded, and the notices. `in_order` pays no heed to names."""
    if schema.unknown or options.unknown:
        table = without_markers(table, [*schema.unknown, *options.unknown])
    context, columns = EncodingContext(table, options), table.columns
    positions = _find_columns(context, schema, in_order)
    if isinstance(columns, NumericBlock) and positions == range(len(columns)) and schema.is_numeric:
        X = columns.values
    else:
        X = np.empty((len(table), len(positions)), order="F")
        for attribute, position, into in zip(schema.attributes, positions, X.T, strict=True):
            if position is None or attribute.unused:
                into[:] = np.nan
            else:
                encode_column(context, columns[position], attribute, into)
    check_finite(X, schema.names, table)
    if context.unseen_levels:
        _refuse_other_codes(context, X)
    if (table.float32 or schema.float32) and (table.float32 != schema.float32 or table.names != schema.names):
        X = match_precision(X, table, positions, schema)
    return X, [*table.notices, *context.notices]


def ready_rows(X: Any, schema: Schema) -> Floats | None:
    """A few rows that `encode_rows` would pass as they are. Asking it takes longer than classifying one."""
    if not schema.is_numeric or schema.unknown or schema.float32 or getattr(X, "ndim", 0) != 2:
        return None
    rows = as_doubles(X, schema.names) if 0 < X.shape[0] <= _FEW_ROWS else None
    return None if rows is None or has_infinity(rows.ravel("K")) else rows


def _refuse_other_codes(context: EncodingContext, X: Floats) -> None:
    """One new site or many new customers are plausible. A new name for each of a few levels is not."""
    is_blind = np.isnan(X).all()
    for column in context.unseen_levels:
        n_values, n_levels = len(column.values), len(column.levels)
        if is_blind or (n_values > 1 and n_levels <= min(2 * n_values, _FEW_LEVELS)):
            raise InputError(
                f"column {column.name!r} has no value that training had: it holds "
                f"{listed_values(column.values)}, not {listed_values(column.levels)}.",
                "Spell them as in training, or if they are new, use ",
                Option("unknown", column.values if n_values <= _FEW_LEVELS else ...),
                ".",
                place=context.table.source,
            )


def _find_columns(context: EncodingContext, schema: Schema, in_order: bool) -> Sequence[int | None]:
    """Each attribute's position in the table. An unused one need not be there."""
    table, wanted = context.table, schema.names
    if (names := table.names) == wanted:
        return range(len(names))
    if not in_order and _goes_by_name(table, schema):
        index, own = NameIndex(names), set(wanted)
        found = [index.find(name) for name in wanted]
        # A column that has one attribute's very name is not another's in a different spelling.
        found = [
            None if at is not None and names[at] != name and names[at] in own else at
            for at, name in zip(found, wanted, strict=True)
        ]
        missing = [
            a.name for a, at in zip(schema.attributes, found, strict=True) if at is None and not a.unused
        ]
        if not missing:
            return found
        if not _is_nameless(schema) or found.count(None) < len(found):
            needed = f"{'column' if len(missing) == 1 else 'columns'} {listed_values(missing)}"
            raise InputError(
                f"the model needs the {needed}. Found {listed_values(names, 20)}.", place=table.source
            )
    if len(names) - len(wanted) not in (0, 1):
        problem = (
            f"without names, columns are taken in order, so there must be {len(wanted)}, not {len(names)}."
        )
        raise InputError(problem, f"The model's are {listed_values(wanted)}.", place=table.source)
    if table.named:
        context.note("The model was fitted without column names, so the columns were taken in order.")
    elif not _is_nameless(schema):
        context.note(f"For want of names, took the columns to be {listed_values(wanted)}.")
    return range(len(wanted))


def _is_nameless(schema: Schema) -> bool:
    return schema.names == default_names(len(schema.names))


def _goes_by_name(table: RawTable, schema: Schema) -> bool:
    """Names that we made up also do, if the training file got the same ones."""
    if table.named:
        return True
    others = [{schema.target}] if schema.weight is None else [{schema.weight}, {schema.weight, schema.target}]
    return any(set(table.names) == {*schema.names, *other} for other in others)


def find_target(table: RawTable, schema: Schema) -> int | None:
    names = table.names
    if _goes_by_name(table, schema) and (position := find_name(schema.target, names)) is not None:
        return None if names[position] in schema.names else position
    if _goes_by_name(table, schema) and schema.weight in names:
        return None
    in_order = not table.named or table.origin.declared or _is_nameless(schema)
    is_extra = names[-1] not in schema.names or not table.named
    return len(schema.names) if in_order and is_extra and len(names) == len(schema.names) + 1 else None


def check_complete(table: RawTable) -> None:
    """Refuse a row with too few cells: there is no telling which ones it lacks."""
    if len(table.short_rows):
        problem = f"this row has fewer than {len(table.columns)} cells."
        raise table.mistake(int(table.short_rows[0]), problem, "Write ? for each unknown value.")


_LARGEST = np.finfo(np.float32).max


def match_precision(X: Floats, table: RawTable, positions: Sequence[int | None], schema: Schema) -> Floats:
    """Finite rows, such that `value <= threshold` is what it would be with both rounded to float32."""
    names, given, trained = table.names, set(table.float32), set(schema.float32)
    if not trained and len(given) == len(names) and schema.is_numeric:
        X = X.copy("K")
        lower_to_doubles(X.ravel("K"))
        return X
    X = np.array(X, order="F")  # it may be the caller's own
    for attribute, position, values in zip(schema.attributes, positions, X.T, strict=True):
        if position is None or attribute.kind != "numeric":
            continue
        if attribute.name in trained:
            values[:] = values.clip(-_LARGEST, _LARGEST).astype(np.float32)
        elif names[position] in given:
            lower_to_doubles(values)
    return X
