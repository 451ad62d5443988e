"""A trace in words, and C4.5's table of a tree before and after pruning."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from heapq import nlargest

import numpy as np

from c45ens.common.wording import aligned, counted, listed, printable, spell_cases
from c45ens.datasets.schema import Schema
from c45ens.inspection.trace.recording import Choice, Decision, TakenBranch, TracedScore
from c45ens.inspection.trees.outline import Outline, spell_levels, spell_threshold
from c45ens.tree import Tree, TreeSettings

MAX_REPLACEMENTS = 20  # that are told of, below the traced levels
_MAX_LEVELS = 6  # that are named for one branch


def choices_text(choices: Iterable[Choice], tree: Tree, schema: Schema, settings: TreeSettings) -> str:
    """For each node of the unpruned `tree` in `choices`: its cases, and the scores of its tests."""
    outline = Outline(tree, schema)
    if settings.criterion == "gain":
        criterion = "the highest gain"
    else:
        criterion = "the highest ratio, if its net gain reaches the mean less 0.001"
    lines = [
        "Growing, in bits a case. Net = gain - penalty, and ratio = net / split info.",
        f"A node takes the test with {criterion}.",
    ]
    for choice in choices:
        counts = outline.counts([choice.node])
        classes = [f"{spell_cases(counts[c])} {printable(schema.classes[c])}" for c in np.flatnonzero(counts)]
        lines += ["", f"{_spell_path(choice.path, schema)}: {listed(classes, last=', ')}"]
        if choice.scores:
            lines += _score_table(choice, schema, settings)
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


def _score_table(choice: Choice, schema: Schema, settings: TreeSettings) -> list[str]:
    """A line for each attribute's best test at one node. A figure that does not apply is a dash."""
    rows = [["Attribute", "Best test", "Gain", "Penalty", "Net", "Split info", "Ratio", ""]]
    for score in choice.scores:
        net = score.gain - score.penalty
        ratio = net / score.split_info if score.usable and score.split_info > 0 else math.nan
        figures = score.gain, score.penalty or math.nan, net, score.split_info, ratio
        spelt = ("-" if math.isnan(figure) else f"{figure:z.4f}" for figure in figures)
        name = printable(schema.names[score.attribute])
        rows.append([name, _spell_test(score, schema), *spelt, _remark(score, choice, schema, settings)])
    if settings.criterion != "gain" and any(score.in_mean for score in choice.scores):
        rows.append(["Mean gain", "", "", "", f"{choice.mean_gain:z.4f}", "", "", ""])
    return aligned(rows, left=(0, 1, 7))


def _spell_test(score: TracedScore, schema: Schema) -> str:
    attribute = schema.attributes[score.attribute]
    if math.isnan(score.gain):
        return "-"
    if score.groups:
        return counted(len(score.groups), "group")
    if attribute.levels:
        return counted(len(attribute.levels), "level")
    return f"<= {spell_threshold(score.threshold, attribute, schema.float32)}"


def _remark(score: TracedScore, choice: Choice, schema: Schema, settings: TreeSettings) -> str:
    """That the test was chosen, or why it was out of the running. One that merely lost gets no remark."""
    if math.isnan(score.gain):
        n_levels = schema.n_levels[score.attribute]
        if not n_levels:
            return "out: no cut with enough cases on each side"
        grouping = "useful grouping with " if settings.subsets and n_levels > 2 else ""
        return f"out: no {grouping}two branches of {counted(settings.min_cases, 'case')}"
    if not score.usable:
        return "out: no net gain"
    by_ratio = settings.criterion != "gain"
    if score.eligible:
        remark = "chosen" if score.attribute == choice.chosen else ""
    elif by_ratio and score.gain - score.penalty < choice.mean_gain:
        remark = "out: below the mean" if any(other.in_mean for other in choice.scores) else "out: no mean"
    else:
        remark = "out: split info near 0"
    if by_ratio and not score.in_mean:
        return f"{remark} (many levels: not in the mean)".lstrip()
    return remark


def decisions_text(decisions: Sequence[Decision], schema: Schema, depth: int) -> str:
    """The pruner's decisions: all in the top `depth` levels, and the largest replacements below them."""
    if not decisions:
        return "Pruning had no test to judge.\n"
    on_top = [index for index, decision in enumerate(decisions) if len(decision.path) < depth]
    replaced_below = [
        index
        for index, decision in enumerate(decisions)
        if len(decision.path) >= depth and decision.action != "keep"
    ]
    largest_below = nlargest(MAX_REPLACEMENTS, replaced_below, key=lambda index: decisions[index].weight)
    actions = Counter(decision.action for decision in decisions)
    lines = [
        "Pruning, from the leaves up, by estimated errors. The simpler choice wins if it is within 0.1.",
        f"Tests replaced by a leaf: {actions['leaf']:,}; by their largest branch: {actions['raise']:,}.",
    ]
    for index in sorted(on_top + largest_below):
        lines += ["", *_decision_lines(decisions[index], schema)]
    if n_left_out := len(replaced_below) - len(largest_below):
        lines += ["", f"And {counted(n_left_out, 'smaller replacement')} below the traced levels."]
    return "\n".join(lines) + "\n"


def _decision_lines(decision: Decision, schema: Schema) -> list[str]:
    if decision.action == "keep":
        action = "kept"
    elif decision.action == "raise" and decision.largest:
        action = f"now its branch {_spell_branch(decision.largest, schema)}, raised"
    else:
        action = f"now the leaf {printable(schema.classes[decision.label])}"
    errors = f"{decision.as_test:,.2f} as it is, {decision.as_leaf:,.2f} as a leaf"
    if decision.largest:
        errors += f", {decision.as_raised:,.2f} as its largest branch"
    return [
        f"{_spell_path(decision.path, schema)}: {spell_cases(decision.weight)} cases",
        f"  The test of {printable(schema.names[decision.attribute])} is {action}.",
        f"  Errors: {errors}.",
    ]


def _spell_path(path: Sequence[TakenBranch], schema: Schema) -> str:
    return " and ".join(_spell_branch(branch, schema) for branch in path) or "Root"


def _spell_branch(branch: TakenBranch, schema: Schema) -> str:
    attribute = schema.attributes[branch.attribute]
    if attribute.levels:
        levels = [str(attribute.levels[level]) for level in branch.levels[:_MAX_LEVELS]]
        if len(branch.levels) > _MAX_LEVELS:
            levels.append("...")
        outcome = spell_levels(levels)
    else:
        sign = ">" if branch.side else "<="
        outcome = f"{sign} {spell_threshold(branch.threshold, attribute, schema.float32)}"
    return printable(f"{attribute.name} {outcome}")


def pruning_table(rows_name: str, n_rows: int, unpruned: Tree, pruned: Tree, errors: Sequence[int]) -> str:
    """C4.5's table of size and errors, in its layout. `errors` are those of the two trees on the rows."""
    before, after = (
        f"{tree.node_count:4}  {n_wrong:3}({n_wrong / n_rows:5.1%})"
        for tree, n_wrong in zip((unpruned, pruned), errors, strict=True)
    )
    estimate = pruned.nodes["error"][0] / pruned.nodes["weight"][0]
    return (
        f"Evaluation on {rows_name} data ({n_rows} items):\n\n"
        "\t Before Pruning           After Pruning\n"
        "\t----------------   ---------------------------\n"
        "\tSize      Errors   Size      Errors   Estimate\n\n"
        f"\t{before}   {after}    ({estimate:5.1%})   <<\n"
    )
