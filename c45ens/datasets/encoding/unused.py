"""Columns that can tell a tree nothing, or nothing true: empty, constant, or a numbering of the rows."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.errors import Option
from c45ens.common.wording import listed_values
from c45ens.datasets.encoding._codes import find_constants, has_infinity
from c45ens.datasets.encoding.context import EncodingContext, as_nominal, with_blank_level
from c45ens.datasets.raw import NumericBlock, RawTable
from c45ens.datasets.schema import Attribute

ID_SHARE, ID_ROWS = 0.9, 10  # values are ids when this share of so many or more cells are distinct
MANY_LEVELS = 40  # with fewer, a small table's states or products could be taken for ticket numbers
MANY_VALUED_SHARE = 0.3  # of the rows: C4.5's own bound on an attribute's levels
FEW_ROWS_PER_LEVEL = 5

_THINGS = "row|case|record|serial|sample|customer|user|patient|client|order|subject|student|account|item|obs"
_ID_NAME = re.compile(
    rf"(?i:(?:.*[\W_])?(?:id|uid|key|no\.?|nr\.?|code number)|(?:{_THINGS})[\W_]?(?:id|no|num|number)?"
    r"|id[\W_].*|index|idx|identifier|name|code|rownames|#|unnamed: \d+)|.*[a-z](?:Id|ID)"
)
_REASONS = {
    "id": "Not used, as (nearly) every row has a value of its own, like an id",
    "many-valued": "Not used, as there are too few rows for so many levels",
    "constant": "Not used, as every row has the same value",
    "empty": "Not used, as no row has a value",
    "nested": "Not used, as each cell holds a list or a table",
}


def are_ids(distinct: Any, known: Any) -> bool:
    return bool(known >= ID_ROWS and distinct >= ID_SHARE * known)


def check_finite(X: Floats, names: list[str], table: RawTable) -> None:
    """Refuses infinity, and copies nothing."""
    if X.flags.forc and not has_infinity(X.ravel("K")):
        return
    low, high = np.fmin.reduce(X, axis=0, initial=np.nan), np.fmax.reduce(X, axis=0, initial=np.nan)
    if (infinite := np.isinf(low) | np.isinf(high)).any():
        column = int(infinite.argmax())
        raise table.mistake(
            int(np.isinf(X[:, column]).argmax()),
            f"column {names[column]!r} holds infinity or a value too large for a float64.",
            "Use a finite number, or NaN for unknown.",
        )


def mark_unused(
    context: EncodingContext, attributes: list[Attribute], names: list[str], X: Floats, typed: Collection[int]
) -> tuple[list[Attribute], Floats]:
    """The attributes with their reasons for being unused, each noted. The user gave the `typed` a type.

    A tick-box column only looks constant, so it gets its second level here, in the X that is returned.
    """
    check_finite(X, names, context.table)
    constants = find_constants(X)
    idle = {at: "empty" if np.isnan(value) else "constant" for at, value in constants.items()}
    if idle and not context.table.origin.declared:
        ticks = [at for at in idle if _is_tick_box(attributes[at], X[:, at], at in typed)]
        if ticks:
            X = (
                X.copy(order="F") if isinstance(context.table.columns, NumericBlock) else X
            )  # the caller's own
            context.note(
                f"Read as tick boxes, with blank as a level: {listed_values([names[at] for at in ticks])}."
            )
        for at in ticks:
            X[:, at] -= constants[at]
            levels = attributes[at].levels or (1,)
            attributes[at] = with_blank_level(Attribute(names[at], "nominal", levels), X[:, at])
            del idle[at]

    def is_open(at: int) -> bool:
        return at not in idle and at not in typed and attributes[at].kind == "numeric"

    if not context.table.origin.declared:
        ids = [
            at for at in _named_like_ids(tuple(names)) if is_open(at) and _are_whole_and_distinct(X[:, at])
        ]
        if ids and len(ids) + len(idle) < len(attributes):  # or nothing would be left
            idle |= dict.fromkeys(ids, "id")
    if len(X) >= ID_ROWS:
        for at in filter(is_open, (X[-1] == X[0] + (len(X) - 1)).nonzero()[0].tolist()):
            if X[0, at] in (0, 1) and (np.diff(X[:, at]) == 1).all():
                fix = "If it is an id, use ", Option("ignore", [names[at]]), "."
                context.note(f"{names[at]!r} counts the rows.", *fix)
    if not idle:
        return attributes, X
    marked = attributes.copy()
    for at, reason in idle.items():
        marked[at] = marked[at] if marked[at].unused else replace(marked[at], unused=reason)
    for reason, text in _REASONS.items():
        if found := [names[at] for at in sorted(idle) if marked[at].unused == reason]:
            way = ("To use one, write ", as_nominal(found[0]), ".") if reason == "many-valued" else ()
            context.note(f"{text}: {listed_values(found)}.", *way)
    # C4.5 never splits on a constant either, but counts it when it asks if all attributes are many-valued.
    return attributes if context.table.origin.declared else marked, X


def _is_tick_box(attribute: Attribute, values: Floats, is_typed: bool) -> bool:
    """Whether a constant column has blanks, and its value could be a tick: its one level, or several 1s."""
    if attribute.kind == "numeric":
        return not is_typed and 1 < int(np.count_nonzero(values == 1)) < len(values)
    return len(attribute.levels) == 1 and 0 < int(np.count_nonzero(values == 0)) < len(values)


@lru_cache(maxsize=8)
def _named_like_ids(names: tuple[str, ...]) -> tuple[int, ...]:
    """Numbers that are all different may be an id or a measurement, and only their name can tell which."""
    return tuple(position for position, name in enumerate(names) if _ID_NAME.fullmatch(name))


def _are_whole_and_distinct(values: Floats) -> bool:
    known = values[~np.isnan(values)]
    return bool((known % 1 == 0).all()) and are_ids(len(np.unique(known)), len(known))
