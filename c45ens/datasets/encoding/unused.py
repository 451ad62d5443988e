"""Columns that can tell a tree nothing, or nothing true: empty, constant, or a numbering of the rows."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.wording import listed_values
from c45ens.datasets.encoding.columns import ID_ROWS
from c45ens.datasets.raw import RawTable
from c45ens.datasets.schema import Attribute

_THINGS = "row|case|record|serial|sample|customer|user|patient|client|order|subject|student|account|item|obs"
_ID_NAME = re.compile(
    rf"(?i:(?:.*[\W_])?(?:id|uid|key|no\.?|nr\.?|code number)|(?:{_THINGS})[\W_]?(?:id|no|num|number)?"
    r"|id[\W_].*|index|idx|identifier|name|code|rownames|#|unnamed: \d+)|.*[a-z](?:Id|ID)"
)
_REASONS = {
    "id": "Not used, as (nearly) every row has a value of its own, like an id",
    "constant": "Not used, as every row has the same value",
    "empty": "Not used, as no row has a value",
    "nested": "Not used, as each cell holds a list or a table",
}


def finite_range(X: Floats, names: Sequence[str], table: RawTable) -> tuple[Floats, Floats]:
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


def idle_columns(X: Floats, names: Sequence[str], table: RawTable) -> dict[int, str]:
    """The positions of the empty and the constant columns, and which each is."""
    low, high = finite_range(X, names, table)
    idle = (~(low < high)).nonzero()[0].tolist()
    return {column: "empty" if np.isnan(low[column]) else "constant" for column in idle}


@lru_cache(maxsize=8)
def named_like_ids(names: tuple[str, ...]) -> tuple[int, ...]:
    """Numbers that are all different may be an id or a measurement, and only their name can tell which."""
    return tuple(position for position, name in enumerate(names) if _ID_NAME.fullmatch(name))


def numbered_ids(
    X: Floats, attributes: Sequence[Attribute], candidates: Iterable[int], idle: dict[int, str]
) -> list[int]:
    """The `candidates` whose numbers are whole and all different, unless nothing else would be left."""
    found = [
        at for at in candidates if attributes[at].kind == "numeric" and _are_whole_and_distinct(X[:, at])
    ]
    if found and any(not a.unused and at not in idle and at not in found for at, a in enumerate(attributes)):
        return found
    return []


def counts_rows(values: Floats) -> bool:
    if len(values) < ID_ROWS or values[-1] - values[0] != len(values) - 1 or values[0] not in (0, 1):
        return False
    return bool((np.diff(values) == 1).all())


def _are_whole_and_distinct(values: Floats) -> bool:
    ordered = np.sort(values)
    return len(values) >= ID_ROWS and bool((ordered % 1 == 0).all() and (ordered[1:] > ordered[:-1]).all())


def mark(attributes: Sequence[Attribute], idle: dict[int, str]) -> list[Attribute]:
    marked = list(attributes)
    for at, reason in idle.items():
        marked[at] = marked[at] if marked[at].unused else replace(marked[at], unused=reason)
    return marked


def unused_notices(reasons: Sequence[tuple[str, str | None]]) -> list[str]:
    """A notice per reason, from (name, reason) pairs."""
    names = {reason: [name for name, why in reasons if why == reason] for reason in _REASONS}
    return [f"{_REASONS[reason]}: {listed_values(found)}." for reason, found in names.items() if found]
