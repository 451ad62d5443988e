"""One row's explanation, to be read."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.wording import aligned, counted, printable
from c45ens.datasets.schema import Attribute, Schema
from c45ens.inspection.explain.decision_paths import Reason
from c45ens.inspection.explain.explainer import Explainer
from c45ens.inspection.trees.outline import spell_threshold

MOST_CLASSES, MOST_COLUMNS = 4, 12
_VISIBLE = 5e-4  # a smaller part would be printed as 0


def as_text(explainer: Explainer, X: Floats, numbers: Sequence[int], float32: Sequence[str]) -> Iterator[str]:
    """A paragraph for each row, which is called by its number. The `float32` columns came as that type."""
    schema, parts, reasons = explainer.model.schema, explainer.parts(X), explainer.reasons(X)
    schema = replace(schema, float32=(*schema.float32, *float32))
    what = "probability" if explainer.model.costs is None else "cost-weighted probability"
    for at, number in enumerate(numbers):
        proba = parts.total[at]
        best = int(proba.argmax())
        lines = [f"Row {number}: {printable(schema.classes[best])}, with {what} {proba[best]:.3f}", ""]
        if reasons:
            lines += [*_reason(reasons[at]), ""]
        lines += _table(schema, X[at], parts.base[at], parts.parts[at], proba)
        yield "".join(f"{line}\n" for line in [*lines, ""])


def _reason(ways: Reason) -> Iterator[str]:
    for way in ways:
        lines = [*way.tests, f"-> {way.verdict}"]
        if len(ways) > 1:
            yield f"  {way.share:.1%} of the row:"
        yield from (" " * (2 if len(ways) == 1 else 4) + line for line in lines)


def _table(schema: Schema, values: Floats, base: Floats, parts: Floats, proba: Floats) -> list[str]:
    """The likeliest classes, and the columns with the largest parts in them."""
    classes = np.argsort(-proba, kind="stable")[:MOST_CLASSES]
    sizes = np.abs(parts[:, classes]).max(axis=1)
    order = np.argsort(-sizes, kind="stable")
    shown, rest = np.split(order, [min(int((sizes >= _VISIBLE).sum()), MOST_COLUMNS)])

    def figures(amounts: Floats, sign: str = "") -> list[str]:
        return [f"{amount:{sign}z.3f}" for amount in amounts[classes]]

    rows = [["", *(printable(schema.classes[c]) for c in classes)], ["Base", *figures(base)]]
    rows += [[_cell(schema, schema.attributes[a], float(values[a])), *figures(parts[a], "+")] for a in shown]
    if np.abs((others := parts[rest].sum(axis=0))[classes]).max() >= _VISIBLE:
        rows.append([counted(len(rest), "other column"), *figures(others, "+")])
    rows.append(["Probability", *figures(proba)])
    return aligned(rows)


def _cell(schema: Schema, attribute: Attribute, value: float) -> str:
    if math.isnan(value):
        return printable(f"{attribute.name} unknown")
    spelt = (
        attribute.levels[int(value)]
        if attribute.levels
        else spell_threshold(value, attribute, schema.float32)
    )
    return printable(f"{attribute.name} = {spelt}")
