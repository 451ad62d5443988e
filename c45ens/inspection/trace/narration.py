"""A trace in words, and C4.5's table of a tree before and after pruning."""

import math
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest

import numpy as np

from c45ens.common.wording import aligned, counted, listed, printable, spell_cases
from c45ens.datasets.schema import Schema
from c45ens.inspection.trace.recording import Choice, Decision, TakenBranch, TracedRating
from c45ens.inspection.trees.outline import Outline, spell_levels, spell_threshold
from c45ens.tree import Tree, TreeSettings

MOST_REPLACEMENTS = 20  # below the traced levels
_MOST_LEVELS = 6  # that are named for one branch


def choices_text(choices: Iterable[Choice], tree: Tree, schema: Schema, settings: TreeSettings) -> str:
    """`tree` is unpruned."""
    outline = Outline(tree, schema)
    rule = (
        "the highest gain"
        if settings.criterion == "gain"
        else "the highest ratio, if its net gain reaches the mean less 0.001"
    )
    lines = [
        "Growing, in bits a case. Net = gain - penalty, and ratio = net / split info.",
        f"A node takes the test with {rule}.",
    ]
    for choice in choices:
        counts = outline.counts([choice.node])
        classes = [f"{spell_cases(counts[c])} {printable(schema.classes[c])}" for c in np.flatnonzero(counts)]
        lines += ["", f"{_place(choice.path, schema)}: {listed(classes, last=', ')}"]
        if choice.ratings:
            lines += _ratings(choice, schema, settings)
        if outline.is_leaf(choice.node):
            lines.append(f"  A leaf: {_why_leaf(choice, len(classes), counts.sum(), settings)}.")
    return "\n".join(lines) + "\n"


def _why_leaf(choice: Choice, n_classes: int, weight: float, settings: TreeSettings) -> str:
    if choice.chosen is not None:
        return "the subtree grown from this test saved no training error"
    if n_classes == 1:
        return "all its cases are of one class"
    if weight < 2 * settings.min_cases:
        return f"too few cases for two branches of {settings.min_cases} (min_cases)"
    return "no test is left"


def _ratings(choice: Choice, schema: Schema, settings: TreeSettings) -> list[str]:
    rows = [["Attribute", "Best test", "Gain", "Penalty", "Net", "Split info", "Ratio", ""]]
    for rating in choice.ratings:
        net = rating.gain - rating.penalty
        ratio = net / rating.split_info if rating.usable and rating.split_info > 0 else math.nan
        figures = rating.gain, rating.penalty or math.nan, net, rating.split_info, ratio
        name, test = printable(schema.names[rating.attribute]), _test(rating, schema)
        spelt = ("-" if math.isnan(figure) else f"{figure:z.4f}" for figure in figures)
        rows.append([name, test, *spelt, _standing(rating, choice, schema, settings)])
    if settings.criterion != "gain" and any(rating.in_mean for rating in choice.ratings):
        rows.append(["Mean gain", "", "", "", f"{choice.mean_gain:z.4f}", "", "", ""])
    return aligned(rows, left=(0, 1, 7))


def _test(rating: TracedRating, schema: Schema) -> str:
    attribute = schema.attributes[rating.attribute]
    if math.isnan(rating.gain):
        return "-"
    if rating.groups:
        return counted(len(rating.groups), "group")
    return (
        counted(len(attribute.levels), "level")
        if attribute.levels
        else f"<= {spell_threshold(rating.threshold, attribute, schema.float32)}"
    )


def _standing(rating: TracedRating, choice: Choice, schema: Schema, settings: TreeSettings) -> str:
    if math.isnan(rating.gain):
        n_levels = schema.n_levels[rating.attribute]
        if not n_levels:
            return "out: no cut with enough cases on each side"
        useful = "useful grouping with " if settings.subsets and n_levels > 2 else ""
        return f"out: no {useful}two branches of {counted(settings.min_cases, 'case')}"
    if not rating.usable:
        return "out: no net gain"
    by_ratio = settings.criterion != "gain"
    if rating.eligible:
        standing = "chosen" if rating.attribute == choice.chosen else ""
    elif by_ratio and rating.gain - rating.penalty < choice.mean_gain:
        standing = "out: below the mean" if any(other.in_mean for other in choice.ratings) else "out: no mean"
    else:
        standing = "out: split info near 0"
    return (
        f"{standing} (many levels: not in the mean)".lstrip() if by_ratio and not rating.in_mean else standing
    )


def decisions_text(decisions: Sequence[Decision], schema: Schema, depth: int) -> str:
    """All those in the top `depth` levels, and the replacements below them that have the most cases."""
    if not decisions:
        return "Pruning had no test to judge.\n"
    deeper = [at for at, one in enumerate(decisions) if len(one.path) >= depth and one.action != "keep"]
    left_out = set(deeper).difference(
        nlargest(MOST_REPLACEMENTS, deeper, key=lambda at: decisions[at].weight)
    )
    leaves, raised = (sum(one.action == action for one in decisions) for action in ("leaf", "raise"))
    lines = [
        "Pruning, from the leaves up, by estimated errors. The simpler choice wins if it is within 0.1.",
        f"Tests replaced by a leaf: {leaves:,}; by their largest branch: {raised:,}.",
    ]
    for at, decision in enumerate(decisions):
        if at not in left_out and (len(decision.path) < depth or decision.action != "keep"):
            lines += _decision(decision, schema)
    if left_out:
        lines += ["", f"And {counted(len(left_out), 'smaller replacement')} below the traced levels."]
    return "\n".join(lines) + "\n"


def _decision(decision: Decision, schema: Schema) -> Iterator[str]:
    errors = f"{decision.as_test:,.2f} as it is, {decision.as_leaf:,.2f} as a leaf"
    action = (
        "kept" if decision.action == "keep" else f"now the leaf {printable(schema.classes[decision.label])}"
    )
    if decision.largest:
        errors += f", {decision.as_raised:,.2f} as its largest branch"
        if decision.action == "raise":
            action = f"now its branch {_branch(decision.largest, schema)}, raised"
    yield ""
    yield f"{_place(decision.path, schema)}: {spell_cases(decision.weight)} cases"
    yield f"  The test of {printable(schema.names[decision.attribute])} is {action}."
    yield f"  Errors: {errors}."


def _place(path: Sequence[TakenBranch], schema: Schema) -> str:
    return " and ".join(_branch(branch, schema) for branch in path) or "Root"


def _branch(branch: TakenBranch, schema: Schema) -> str:
    attribute = schema.attributes[branch.attribute]
    if attribute.levels:
        levels = [str(attribute.levels[level]) for level in branch.levels[:_MOST_LEVELS]]
        outcome = spell_levels(levels + ["..."] * (len(branch.levels) > _MOST_LEVELS))
    else:
        outcome = (
            f"{'>' if branch.side else '<='} {spell_threshold(branch.threshold, attribute, schema.float32)}"
        )
    return printable(f"{attribute.name} {outcome}")


def pruning_table(what: str, n_rows: int, unpruned: Tree, pruned: Tree, errors: Sequence[int]) -> str:
    """In C4.5's layout. `errors` are those of the two trees on the rows."""
    before, after = (
        f"{tree.node_count:4}  {wrong:3}({wrong / n_rows:5.1%})"
        for tree, wrong in zip((unpruned, pruned), errors, strict=True)
    )
    estimate = pruned.nodes["error"][0] / pruned.nodes["weight"][0]
    return (
        f"Evaluation on {what} data ({n_rows} items):\n\n"
        "\t Before Pruning           After Pruning\n"
        "\t----------------   ---------------------------\n"
        "\tSize      Errors   Size      Errors   Estimate\n\n"
        f"\t{before}   {after}    ({estimate:5.1%})   <<\n"
    )
