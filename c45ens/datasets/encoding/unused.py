"""Columns that can tell a tree nothing, or nothing true: empty, constant, ids, or with too many levels.

A column of words is judged as it is inferred, by `holds_ids` and `is_many_valued`. The rest is found in the
encoded table, by `mark_unused`.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.errors import Option
from c45ens.common.wording import listed_values
from c45ens.datasets.encoding._codes import find_constants
from c45ens.datasets.encoding.context import EncodingContext, as_nominal
from c45ens.datasets.encoding.identifiers import are_whole_and_distinct, find_row_numbers, named_like_ids
from c45ens.datasets.encoding.levels import with_blank_level
from c45ens.datasets.raw import Factorized, NumericBlock
from c45ens.datasets.schema import Attribute

MANY_LEVELS = 40  # with fewer, a small table's states or products could be taken for ticket numbers
MANY_VALUED_SHARE = 0.3  # of the rows: C4.5's own bound on an attribute's levels
FEW_ROWS_PER_LEVEL = 5  # a column with fewer is used, but gets a notice

# The notice for each value of `Attribute.unused`. An "ignored" column needs none, and a "group" has its own.
_NOTICES = {
    "id": "Not used, as (nearly) every row has a value of its own, like an id",
    "row number": "Not used, as the values rise or fall with the rows, like row numbers",
    "many-valued": "Not used, as there are too few rows for so many levels",
    "constant": "Not used, as every row has the same value",
    "empty": "Not used, as no row has a value",
    "nested": "Not used, as each cell holds a list or a table",
}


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
        candidates = named_like_ids(tuple(names))
        ids = [at for at in candidates if may_be_id(at) and are_whole_and_distinct(X[:, at])]
        if ids and len(ids) + len(reasons) < len(attributes):  # or nothing would be left
            reasons |= dict.fromkeys(ids, "id")
    numbered = list(filter(may_be_id, find_row_numbers(X)))
    if context.is_whole_table and not is_declared and len(numbered) + len(reasons) < len(attributes):
        reasons |= dict.fromkeys(numbered, "row number")
    else:
        for at in numbered:
            fix = "If it is an id, use ", Option("ignore", [names[at]]), "."
            context.note(f"{names[at]!r} rises or falls with the rows, like a row number.", *fix)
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
            context.note(f"{notice}: {listed_values(found)}.", *_way_back(reason, found[0]))
    return marked


def _way_back(reason: str, name: str) -> tuple[str | Option, ...]:
    """How to use a column after all, where that may well be wanted."""
    if reason == "many-valued":
        return "To use one, write ", as_nominal(name), "."
    if reason == "row number":
        as_numeric = Option("types", {name: "numeric"})
        return "For a time, use ", Option("order", name), "; for a measurement, ", as_numeric, "."
    return ()


def _is_tick_box(attribute: Attribute, encoded: Floats, is_typed: bool) -> bool:
    """Whether a constant column has blanks, and its value could be a tick: its one level, or several 1s."""
    if attribute.kind == "numeric":
        return not is_typed and 1 < int(np.count_nonzero(encoded == 1)) < len(encoded)
    return len(attribute.levels) == 1 and 0 < int(np.count_nonzero(encoded == 0)) < len(encoded)
