"""One row's explanation as a paragraph: its class, its reason, and a table of contributions."""

import math

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.wording import aligned, counted, printable
from c45ens.datasets.schema import Attribute, Schema
from c45ens.inspection.explain.contributions import Contributions
from c45ens.inspection.explain.decision_paths import Reason
from c45ens.inspection.trees.outline import spell_threshold

_MAX_CLASSES = 4
_MAX_COLUMNS = 12
_VISIBLE = 5e-4  # a smaller contribution would be printed as 0


def heading(number: int, proba: Floats, schema: Schema, cost_weighted: bool) -> str:
    """The row's number, its class, and the probability of that class."""
    best = int(proba.argmax())
    measure = "cost-weighted probability" if cost_weighted else "probability"
    return f"Row {number}: {printable(schema.classes[best])}, with {measure} {proba[best]:.3f}"


def reason_lines(reason: Reason) -> list[str]:
    """A line per test. If the row takes several paths, each is indented under its share."""
    lines = []
    indent = "  " if len(reason) == 1 else "    "
    for path in reason:
        if len(reason) > 1:
            lines.append(f"  {path.share:.1%} of the row:")
        lines += [f"{indent}{test}" for test in path.tests]
        lines.append(f"{indent}-> {path.conclusion}")
    return lines


def contribution_table(contributions: Contributions, row: int, values: Floats, schema: Schema) -> list[str]:
    """For one `row` with these `values`: its likeliest classes, and the columns that move them most."""
    by_column, proba = contributions.by_column[row], contributions.total[row]
    classes = np.argsort(-proba, kind="stable")[:_MAX_CLASSES]
    magnitudes = np.abs(by_column[:, classes]).max(axis=1)
    n_shown = min(int((magnitudes >= _VISIBLE).sum()), _MAX_COLUMNS)
    shown, others = np.split(np.argsort(-magnitudes, kind="stable"), [n_shown])

    def figures(amounts: Floats, sign: str = "") -> list[str]:
        return [f"{amount:{sign}z.3f}" for amount in amounts[classes]]

    table = [["", *(printable(schema.classes[label]) for label in classes)]]
    table.append(["Base", *figures(contributions.base[row])])
    for column in shown:
        value = _spell_value(schema, schema.attributes[column], float(values[column]))
        table.append([value, *figures(by_column[column], "+")])
    of_others = by_column[others].sum(axis=0)
    if np.abs(of_others[classes]).max() >= _VISIBLE:
        table.append([counted(len(others), "other column"), *figures(of_others, "+")])
    table.append(["Probability", *figures(proba)])
    return aligned(table)


def _spell_value(schema: Schema, attribute: Attribute, value: float) -> str:
    if math.isnan(value):
        return printable(f"{attribute.name} unknown")
    if attribute.levels:
        return printable(f"{attribute.name} = {attribute.levels[int(value)]}")
    return printable(f"{attribute.name} = {spell_threshold(value, attribute, schema.float32)}")
