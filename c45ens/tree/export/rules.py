"""A tree as one rule per leaf."""

from collections.abc import Iterator
from typing import NamedTuple

from c45ens.common.wording import printable
from c45ens.datasets.schema import Attribute, Schema
from c45ens.tree import Tree
from c45ens.tree.export.outline import Outline, spell_levels, spell_threshold


class _Condition(NamedTuple):
    """All that a path asks of one attribute."""

    above: float | None = None
    at_most: float | None = None
    levels: tuple[int, ...] | None = None


def to_rules(tree: Tree, schema: Schema) -> str:
    """`if ... then class (cases/errors)` per leaf. Tests of one attribute merge, so deep rules stay short."""
    outline = Outline(tree, schema)
    lines = []
    # Each path maps the attributes tested so far to their condition and its text.
    stack: list[tuple[int, dict[int, tuple[_Condition, str]]]] = [(0, {})]
    while stack:
        node, path = stack.pop()
        if outline.is_leaf(node):
            premise = " and ".join(text for _, text in path.values()) or "true"
            lines.append(f"if {premise} then {outline.verdict(node)}\n")
            continue
        tested, attribute = outline.tested[node], outline.attribute(node)
        so_far = path[tested][0] if tested in path else _Condition()
        branches = list(zip(outline.children(node), _narrowed(outline, node, so_far), strict=True))
        for child, condition in reversed(branches):
            stack.append((child, {**path, tested: (condition, _spell(condition, attribute))}))
    return "".join(lines)


def _narrowed(outline: Outline, node: int, so_far: _Condition) -> Iterator[_Condition]:
    if outline.is_cut(node):
        # A raised subtree can bring along a test that is looser than one above it.
        cut, above, at_most = outline.thresholds[node], so_far.above, so_far.at_most
        yield _Condition(above, cut if at_most is None else min(cut, at_most))
        yield _Condition(cut if above is None else max(cut, above), at_most)
        return
    allowed = None if so_far.levels is None else set(so_far.levels)
    for branch in outline.tree.branch_levels(node):
        yield _Condition(levels=tuple(level for level in branch if allowed is None or level in allowed))


def _spell(condition: _Condition, attribute: Attribute) -> str:
    name = printable(attribute.name)
    if condition.levels is not None:
        return f"{name} {spell_levels([printable(attribute.levels[level]) for level in condition.levels])}"
    bounds = ((">", condition.above), ("<=", condition.at_most))
    return " and ".join(
        f"{name} {sign} {spell_threshold(bound, attribute)}" for sign, bound in bounds if bound is not None
    )
