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
from c45ens.datasets.formats.frames import as_doubles
from c45ens.datasets.options import DEFAULTS, ReadOptions
from c45ens.datasets.raw import NumericBlock, RawTable, default_names
from c45ens.datasets.schema import Schema

_FEW_LEVELS = 50  # a column with more may well have only new ones, as a column of customers does
_FEW_ROWS = 100  # with more, the fixed cost of `encode_rows` does not matter
_NAMES_SHOWN = 20
_LARGEST_FLOAT32 = np.finfo(np.float32).max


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
        _refuse_renamed_levels(context, X)
    if (table.float32 or schema.float32) and (table.float32 != schema.float32 or table.names != schema.names):
        X = _match_precision(X, table, positions, schema)
    return X, [*table.notices, *context.notices]


def ready_rows(X: Any, schema: Schema) -> Floats | None:
    """The values of a few rows that `encode_rows` would pass as they are; None for any other X.

    It is a fast path for estimators: going through `encode_rows` takes longer than classifying a row.
    """
    if not schema.is_numeric or schema.unknown or schema.float32 or getattr(X, "ndim", 0) != 2:
        return None
    rows = as_doubles(X, schema.names) if 0 < X.shape[0] <= _FEW_ROWS else None
    return None if rows is None or has_infinity(rows.ravel("K")) else rows


def check_finite(X: Floats, names: list[str], table: RawTable) -> None:
    """Refuse infinity in the encoded values of `table`, without copying them."""
    if X.flags.forc and not has_infinity(X.ravel("K")):  # contiguous in either order, so `ravel` is a view
        return
    low, high = np.fmin.reduce(X, axis=0, initial=np.nan), np.fmax.reduce(X, axis=0, initial=np.nan)
    if (infinite := np.isinf(low) | np.isinf(high)).any():
        column = int(infinite.argmax())
        raise table.mistake(
            int(np.isinf(X[:, column]).argmax()),
            f"column {names[column]!r} holds infinity or a value too large for a float64.",
            "Use a finite number, or NaN for unknown.",
        )


def _refuse_renamed_levels(context: EncodingContext, X: Floats) -> None:
    """Stop at a column that has only unseen levels, if they look like new names for the old ones.

    One new site or many new customers are plausible; "S" and "L" in place of "small" and "large" are not.
    Any such column is refused if nothing at all is known of the rows.
    """
    is_all_unknown = np.isnan(X).all()
    for column in context.unseen_levels:
        n_found = len(column.found)
        looks_renamed = n_found > 1 and len(column.trained) <= min(2 * n_found, _FEW_LEVELS)
        if is_all_unknown or looks_renamed:
            raise InputError(
                f"column {column.name!r} has no value that training had: it holds "
                f"{listed_values(column.found)}, not {listed_values(column.trained)}.",
                "Spell them as in training, or if they are new, use ",
                Option("unknown", column.found if n_found <= _FEW_LEVELS else ...),
                ".",
                place=context.table.source,
            )


def _match_precision(X: Floats, table: RawTable, positions: Sequence[int | None], schema: Schema) -> Floats:
    """A copy of finite rows, in which `value <= threshold` is what it would be with both rounded to float32.

    A float32 0.1 is a little over the double 0.1, so it would fall on the wrong side of a cut there. If
    training had float32, the thresholds are float32, and the new values are rounded likewise. If only the new
    values are float32, each becomes the lowest double that rounds to it.
    """
    names, given, trained = table.names, set(table.float32), set(schema.float32)
    if not trained and len(given) == len(names) and schema.is_numeric:  # all columns in one pass
        X = X.copy("K")
        lower_to_doubles(X.ravel("K"))
        return X
    X = np.array(X, order="F")
    for attribute, position, values in zip(schema.attributes, positions, X.T, strict=True):
        if position is None or attribute.kind != "numeric":
            continue
        if attribute.name in trained:
            values[:] = values.clip(-_LARGEST_FLOAT32, _LARGEST_FLOAT32).astype(np.float32)
        elif names[position] in given:
            lower_to_doubles(values)
    return X


def _find_columns(context: EncodingContext, schema: Schema, in_order: bool) -> Sequence[int | None]:
    """Each attribute's position in the table. An unused one need not be there, and then has None."""
    table, wanted = context.table, schema.names
    if (names := table.names) == wanted:
        return range(len(names))
    if not in_order and _goes_by_name(table, schema):
        positions = _match_names(wanted, names)
        pairs = zip(schema.attributes, positions, strict=True)
        missing = [attribute.name for attribute, at in pairs if at is None and not attribute.unused]
        if not missing:
            return positions
        # Only a model with no names of its own goes on to take the columns in order.
        if not _is_nameless(schema) or any(at is not None for at in positions):
            needed = f"{'column' if len(missing) == 1 else 'columns'} {listed_values(missing)}"
            problem = f"the model needs the {needed}. Found {listed_values(names, _NAMES_SHOWN)}."
            raise InputError(problem, place=table.source)
    if len(names) - len(wanted) not in (0, 1):  # one more is the target
        problem = (
            f"without names, columns are taken in order, so there must be {len(wanted)}, not {len(names)}."
        )
        raise InputError(problem, f"The model's are {listed_values(wanted)}.", place=table.source)
    if table.named:
        context.note("The model was fitted without column names, so the columns were taken in order.")
    elif not _is_nameless(schema):
        context.note(f"For want of names, took the columns to be {listed_values(wanted)}.")
    return range(len(wanted))


def _match_names(wanted: list[str], names: list[str]) -> list[int | None]:
    """Where each wanted name is among `names`, in that or a like spelling; None if it is not there."""
    index, exact = NameIndex(names), set(wanted)
    positions: list[int | None] = []
    for name in wanted:
        at = index.find(name)
        # A column that has one attribute's very name is not another's in a different spelling.
        is_taken = at is not None and names[at] != name and names[at] in exact
        positions.append(None if is_taken else at)
    return positions


def _is_nameless(schema: Schema) -> bool:
    """Whether the model was trained on columns with no names, which were then called x0, x1 and so on."""
    return schema.names == default_names(len(schema.names))


def _goes_by_name(table: RawTable, schema: Schema) -> bool:
    """Whether the table's names can be trusted: they are its own, or the training file got the same ones."""
    if table.named:
        return True
    extras = [{schema.target}] if schema.weight is None else [{schema.weight}, {schema.weight, schema.target}]
    return any(set(table.names) == {*schema.names, *extra} for extra in extras)


def find_target(table: RawTable, schema: Schema) -> int | None:
    """The position of the target among rows to classify or test, or None if they lack it."""
    names = table.names
    if _goes_by_name(table, schema):
        if (position := find_name(schema.target, names)) is not None:
            return None if names[position] in schema.names else position
        if schema.weight in names:
            return None
    # With no name to go by, the target is one extra column after the attributes.
    in_order = not table.named or table.origin.declared or _is_nameless(schema)
    is_extra = names[-1] not in schema.names or not table.named
    return len(schema.names) if in_order and is_extra and len(names) == len(schema.names) + 1 else None
