"""Columns that can tell a tree nothing, or nothing true: empty, constant, ids, or with too many levels.

A column of words is judged as it is inferred, by `holds_ids` and `is_many_valued`. The rest is found in the
encoded table, by `mark_unused`.
"""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.errors import Option
from c45ens.common.wording import listed_values
from c45ens.datasets.encoding._codes import find_constants
from c45ens.datasets.encoding.context import EncodingContext, as_nominal
from c45ens.datasets.encoding.levels import with_blank_level
from c45ens.datasets.raw import Factorized, NumericBlock
from c45ens.datasets.schema import Attribute

ID_ROWS = 10  # values are ids if at least this many are known...
ID_SHARE = 0.9  # ...and this share of them are distinct
MANY_LEVELS = 40  # with fewer, a small table's states or products could be taken for ticket numbers
MANY_VALUED_SHARE = 0.3  # of the rows: C4.5's own bound on an attribute's levels
FEW_ROWS_PER_LEVEL = 5  # a column with fewer is used, but gets a notice

_THINGS = "row|case|record|serial|sample|customer|user|patient|client|order|subject|student|account|item|obs"
# Such as "id", "order_no", "patient", "ID card", "Unnamed: 0" and "customerId", but not "paid".
_ID_NAME = re.compile(
    rf"(?i:(?:.*[\W_])?(?:id|uid|key|no\.?|nr\.?|code number)|(?:{_THINGS})[\W_]?(?:id|no|num|number)?"
    r"|id[\W_].*|index|idx|identifier|name|code|rownames|#|unnamed: \d+)|.*[a-z](?:Id|ID)"
)
# The notice for each value of `Attribute.unused`. An "ignored" column needs none.
_NOTICES = {
    "id": "Not used, as (nearly) every row has a value of its own, like an id",
    "many-valued": "Not used, as there are too few rows for so many levels",
    "constant": "Not used, as every row has the same value",
    "empty": "Not used, as no row has a value",
    "nested": "Not used, as each cell holds a list or a table",
}


def are_ids(n_distinct: Any, n_known: Any) -> bool:
    return bool(n_known >= ID_ROWS and n_distinct >= ID_SHARE * n_known)


def holds_ids(values: Factorized) -> bool:
    """Whether nearly every row has a value of its own."""
    if not are_ids(len(values.uniques), np.count_nonzero(values.codes >= 0)):
        return False
    counts = values.counts()  # a Categorical lists levels that no row has
    return are_ids(np.count_nonzero(counts), counts.sum())


def is_many_valued(context: EncodingContext, name: str, values: Factorized) -> bool:
    """Whether a column has too many levels for its rows. One that only comes near to that gets a notice."""
    n_levels = len(values.uniques)
    if n_levels <= MANY_LEVELS:
        return False
    if n_levels >= MANY_VALUED_SHARE * len(values):
        return True
    if (n_known := np.count_nonzero(values.codes >= 0)) < FEW_ROWS_PER_LEVEL * n_levels:
        problem = f"{name!r} has {n_levels:,} levels in {n_known:,} rows, which invites chance splits."
        context.note(problem, "To leave it out, use ", Option("ignore", [name]), ".")
    return False


def mark_unused(
    context: EncodingContext, attributes: list[Attribute], names: list[str], X: Floats, typed: Collection[int]
) -> tuple[list[Attribute], Floats]:
    """The attributes with their reasons for being unused, each with a notice; and X.

    `typed` are the positions of the columns that the user gave a type. A tick box only looks constant, so it
    gets its second level here, in `attributes` and in the X that is returned.
    """
    is_declared = context.table.origin.declared
    constants = find_constants(X)
    if constants and not is_declared:
        ticks = [at for at in constants if _is_tick_box(attributes[at], X[:, at], at in typed)]
        if ticks:
            if isinstance(context.table.columns, NumericBlock):
                X = X.copy(order="F")  # it may be the caller's own
            shown = listed_values([names[at] for at in ticks])
            context.note(f"Read as tick boxes, with blank as a level: {shown}.")
        for at in ticks:
            X[:, at] -= constants.pop(at)  # the tick becomes level 0
            levels = attributes[at].levels or (1,)
            attributes[at] = with_blank_level(Attribute(names[at], "nominal", levels), X[:, at])
    # A column that was set aside is all NaN, so it is among these too, and keeps its own reason.
    reasons = {at: "empty" if np.isnan(value) else "constant" for at, value in constants.items()}

    def may_be_id(at: int) -> bool:
        return at not in reasons and at not in typed and attributes[at].kind == "numeric"

    if not is_declared:
        candidates = _named_like_ids(tuple(names))
        ids = [at for at in candidates if may_be_id(at) and _are_whole_and_distinct(X[:, at])]
        if ids and len(ids) + len(reasons) < len(attributes):  # or nothing would be left
            reasons |= dict.fromkeys(ids, "id")
    if len(X) >= ID_ROWS:
        # Comparing the first row with the last rules out nearly every column at once.
        for at in filter(may_be_id, (X[-1] == X[0] + (len(X) - 1)).nonzero()[0].tolist()):
            if X[0, at] in (0, 1) and (np.diff(X[:, at]) == 1).all():
                fix = "If it is an id, use ", Option("ignore", [names[at]]), "."
                context.note(f"{names[at]!r} counts the rows.", *fix)
    if not reasons:
        return attributes, X

    marked = _with_reasons(context, attributes, names, reasons)
    # C4.5 never splits on a constant either, but counts it when it asks if all attributes are many-valued.
    # So a declared one stays in use, and the file gives C4.5's own tree.
    return (attributes if is_declared else marked), X


def _with_reasons(
    context: EncodingContext, attributes: list[Attribute], names: list[str], reasons: dict[int, str]
) -> list[Attribute]:
    """The attributes, with those at the keys of `reasons` unused. One notice is given for each reason."""
    marked = attributes.copy()
    for at, reason in reasons.items():
        if not marked[at].unused:
            marked[at] = replace(marked[at], unused=reason)
    for reason, notice in _NOTICES.items():
        if found := [names[at] for at in sorted(reasons) if marked[at].unused == reason]:
            fix = ("To use one, write ", as_nominal(found[0]), ".") if reason == "many-valued" else ()
            context.note(f"{notice}: {listed_values(found)}.", *fix)
    return marked


def _is_tick_box(attribute: Attribute, encoded: Floats, is_typed: bool) -> bool:
    """Whether a constant column has blanks, and its value could be a tick: its one level, or several 1s."""
    if attribute.kind == "numeric":
        return not is_typed and 1 < int(np.count_nonzero(encoded == 1)) < len(encoded)
    return len(attribute.levels) == 1 and 0 < int(np.count_nonzero(encoded == 0)) < len(encoded)


@lru_cache(maxsize=8)
def _named_like_ids(names: tuple[str, ...]) -> tuple[int, ...]:
    """Numbers that are all different may be an id or a measurement, and only their name can tell which."""
    return tuple(position for position, name in enumerate(names) if _ID_NAME.fullmatch(name))


def _are_whole_and_distinct(encoded: Floats) -> bool:
    known = encoded[~np.isnan(encoded)]
    return bool((known % 1 == 0).all()) and are_ids(len(np.unique(known)), len(known))
