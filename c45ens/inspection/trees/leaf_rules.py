"""Conditions in words that read back exactly, and a tree as one rule per leaf."""

import math
import re
from collections.abc import Iterator

from c45ens.common.wording import counted
from c45ens.datasets.schema import Label, Schema
from c45ens.inspection.trees.outline import Outline, spell_levels, spell_threshold
from c45ens.tree import Tree
from c45ens.tree.conditions import Condition

_WORDS = re.compile(r"[\w.+/%-]+(?: [\w.+/%-]+)*")
_KEYWORDS = frozenset(("if", "then", "else", "and", "or", "in", "is", "unknown"))


def spell_label(label: Label) -> str:
    """A name, level or class; as a Python string if it could be taken for part of the rule."""
    text = str(label)
    return text if _WORDS.fullmatch(text) and _KEYWORDS.isdisjoint(text.split()) else repr(text)


def spell_condition(condition: Condition, schema: Schema) -> str:
    """Such as `age > 30 and age <= 40`, `(colour in {red,blue} or unknown)` or `age is known`."""
    attribute = schema.attributes[condition.attribute]
    name = spell_label(attribute.name)
    if condition.levels == ():
        return f"{name} is unknown"
    if condition.levels:
        text = f"{name} {spell_levels([spell_label(attribute.levels[level]) for level in condition.levels])}"
    else:
        text = " and ".join(
            f"{name} {sign} {spell_threshold(bound, attribute, schema.float32)}"
            for sign, bound in ((">", condition.above), ("<=", condition.at_most))
            if math.isfinite(bound)
        )
    if condition.unknown:
        return f"({text} or unknown)"
    return text or f"{name} is known"


def to_rules(tree: Tree, schema: Schema) -> str:
    """`if ... then class (cases/errors)` per leaf that has cases. Tests of one attribute merge."""
    outline = Outline(tree, schema)
    lines = []
    # Each path maps the attributes tested so far to their condition and its text.
    stack: list[tuple[int, dict[int, tuple[Condition, str]]]] = [(0, {})]
    while stack:
        node, path = stack.pop()
        if outline.is_leaf(node):
            premise = " and ".join(text for _, text in path.values()) or "true"
            label = spell_label(schema.classes[outline.labels[node]])
            lines.append(f"if {premise} then {label} {outline.cases(node)}\n")
            continue
        tested = outline.tested[node]
        so_far = path[tested][0] if tested in path else Condition(tested)
        branches = list(zip(outline.children(node), _narrowed(outline, node, so_far), strict=True))
        for child, condition in reversed(branches):
            is_reachable = condition.levels != ()  # the tests above may have ruled out all its levels
            if is_reachable and outline.weights[child] > 0:
                stack.append((child, {**path, tested: (condition, spell_condition(condition, schema))}))
    if n_empty := tree.leaf_count - len(lines):
        lines.append(
            f"\nLeft out: {counted(n_empty, 'rule')} with no training case. "
            "A row that meets no rule gets the class of the last node on its path that has cases.\n"
        )
    return "".join(lines)


def _narrowed(outline: Outline, node: int, so_far: Condition) -> Iterator[Condition]:
    """For each branch of `node`, the condition on its attribute, given what the tests above ask of it."""
    if outline.is_cut(node):
        # A raised subtree can bring along a test that is looser than one above it.
        cut = outline.thresholds[node]
        yield so_far._replace(at_most=min(cut, so_far.at_most))
        yield so_far._replace(above=max(cut, so_far.above))
        return
    allowed = None if so_far.levels is None else set(so_far.levels)
    for branch in outline.tree.branch_levels(node):
        yield so_far._replace(levels=tuple(level for level in branch if allowed is None or level in allowed))
