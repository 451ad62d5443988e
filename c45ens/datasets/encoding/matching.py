"""New rows are matched to a schema: columns by name, levels by label."""

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError
from c45ens.common.names import find_name
from c45ens.common.wording import listed_values
from c45ens.datasets import numerals
from c45ens.datasets.encoding.columns import ColumnReader
from c45ens.datasets.encoding.unused import finite_range
from c45ens.datasets.raw import Coded, RawColumn, RawTable, default_names
from c45ens.datasets.schema import Schema


def find_columns(names: list[str], schema: Schema, named: bool, source: str) -> list[int | None]:
    """Each attribute's position among `names`; None for an unused one, which need not be there."""
    wanted = schema.names
    exact = {name: position for position, name in enumerate(names)}
    found = [
        None if a.unused else exact[a.name] if a.name in exact else find_name(a.name, names)
        for a in schema.attributes
    ]
    missing = [a.name for a, at in zip(schema.attributes, found, strict=True) if at is None and not a.unused]
    if named and not missing:
        return found
    # Does one side have no names to go by?
    if not named or (wanted == default_names(len(wanted)) and found.count(None) == len(found)):
        if len(names) - len(wanted) in (0, 1):
            return [None if attribute.unused else at for at, attribute in enumerate(schema.attributes)]
        raise InputError(
            f"{source}: without names, columns are taken in order, so there must be {len(wanted)}, "
            f"not {len(names)}. The model's are {listed_values(wanted)}."
        )
    needed = f"column{'s' * (len(missing) > 1)} {listed_values(missing)}"
    raise InputError(f"{source}: the model needs the {needed}. Found {listed_values(names, 20)}.")


def _goes_by_name(table: RawTable, schema: Schema) -> bool:
    """Names that we made up also do, if the training file got the same ones."""
    return table.named or set(table.names) == {*schema.names, schema.target}


def find_target(table: RawTable, schema: Schema) -> int | None:
    names = table.names
    if _goes_by_name(table, schema) and (position := find_name(schema.target, names)) is not None:
        return None if names[position] in schema.names else position
    in_order = not table.named or table.declared or schema.names == default_names(len(schema.names))
    is_extra = names[-1] not in schema.names or not table.named
    return len(schema.names) if in_order and is_extra and len(names) == len(schema.names) + 1 else None


def encode_table(reader: ColumnReader, schema: Schema) -> Floats:
    table = reader.table
    positions = find_columns(table.names, schema, _goes_by_name(table, schema), table.source)
    if not _goes_by_name(table, schema) and table.names != schema.names:
        reader.notices.append(f"For want of a header, took the columns to be {listed_values(schema.names)}.")
    X = np.full((len(table), len(positions)), np.nan, order="F")
    for at, (attribute, position) in enumerate(zip(schema.attributes, positions, strict=True)):
        if position is not None:
            X[:, at] = reader.encode(table.columns[position], attribute)
    finite_range(X, schema.names, table)
    return X


def target_cells(reader: ColumnReader, column: RawColumn) -> Coded:
    """The labels, blank where a row has none. Among numbers or truth values, NA is no class."""
    cells = reader.tidy(column)
    if column.tidy or numerals.UNKNOWN.isdisjoint(cells.values):
        return cells
    others = [str(value) for value in cells.values if value not in numerals.UNKNOWN]
    if others and all(numerals.is_number(x) or x.lower() in ("true", "false") for x in others):
        return cells.respell([None if value in numerals.UNKNOWN else value for value in cells.values])
    return cells


def check_complete(table: RawTable) -> None:
    """Refuse a row with too few cells: there is no telling which ones it lacks."""
    if len(table.short_rows):
        raise table.mistake(
            int(table.short_rows[0]),
            f"this row has fewer than {len(table.columns)} cells. Write ? for each unknown value.",
        )
