"""Columns that can tell a tree nothing, or nothing true: empty, constant, or a numbering of the rows."""

import re
from collections.abc import Sequence

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.datasets.columns import ID_ROWS, listing
from c45ens.datasets.schema import Attribute
from c45ens.datasets.table import Table

_ID_NAME = re.compile(
    r"(?i:(?:.*[\W_])?(?:id|uid|key)|id[\W_].*|(?:row|case|record|serial|sample)[\W_]?(?:id|no\.?|num|number)?"
    r"|(?:customer|user|patient|client|order)id|index|no\.?|nr\.?|#|unnamed: \d+)|.*[a-z](?:Id|ID)"
)
_REASONS = {
    "id": "Not used, as (nearly) every row has a value of its own, like an id",
    "constant": "Not used, as every row has the same value",
    "empty": "Not used, as no row has a value",
    "nested": "Not used, as each cell holds a list or a table",
}


def finite_range(X: Floats, names: Sequence[str], table: Table) -> tuple[Floats, Floats]:
    """Each column's least and greatest value, NaN if it has none. Refuses infinity, and copies nothing."""
    low, high = np.fmin.reduce(X, axis=0, initial=np.nan), np.fmax.reduce(X, axis=0, initial=np.nan)
    if (infinite := np.isinf(low) | np.isinf(high)).any():
        column = int(infinite.argmax())
        raise table.mistake(
            int(np.isinf(X[:, column]).argmax()),
            f"column {names[column]!r} holds infinity or a value too large for a float64. "
            f"Use a finite number, or {'NaN' if table.in_memory else '?'} for unknown.",
        )
    return low, high


def idle_columns(X: Floats, names: Sequence[str], table: Table) -> dict[int, str]:
    """The positions of the empty and the constant columns, and which each is."""
    low, high = finite_range(X, names, table)
    idle = (~(low < high)).nonzero()[0].tolist()
    return {column: "empty" if np.isnan(low[column]) else "constant" for column in idle}


def numbers_the_rows(name: str, values: Floats) -> bool:
    """Whether numbers count the rows off, or are whole, all different and named like an id."""
    if len(values) < ID_ROWS:
        return False
    if values[0] in (0, 1) and values[-1] == values[0] + len(values) - 1 and (np.diff(values) == 1).all():
        return True
    if not _ID_NAME.fullmatch(name):
        return False
    ordered = np.sort(values)
    return bool((ordered % 1 == 0).all() and (ordered[1:] > ordered[:-1]).all())


def row_numberings(
    X: Floats, attributes: Sequence[Attribute], candidates: list[int], idle: dict[int, str]
) -> list[int]:
    """Those of the `candidates` that number the rows, unless a tree would be left with nothing to test."""
    found = [column for column in candidates if numbers_the_rows(attributes[column].name, X[:, column])]
    if found and any(not a.unused and at not in idle and at not in found for at, a in enumerate(attributes)):
        return found
    return []


def unused_notices(reasons: Sequence[tuple[str, str | None]]) -> list[str]:
    """A notice per reason, from (name, reason) pairs."""
    names = {reason: [name for name, why in reasons if why == reason] for reason in _REASONS}
    return [f"{_REASONS[reason]}: {listing(found)}." for reason, found in names.items() if found]
