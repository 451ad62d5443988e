"""A tree in the layout of Quinlan's C4.5."""

from collections.abc import Iterator

import numpy as np

from c45ens.common.wording import printable
from c45ens.datasets.schema import Schema
from c45ens.inspection.trees.outline import Outline
from c45ens.tree import Tree

# C4.5's page, and its estimates of the room that the parts of a line take.
_WIDTH = 80
_INDENT = "|   "
_NAME_ROOM = len(" in {")
_NUMBER_ROOM = 4
_CASES_ROOM = 6
_WRAP_MARGIN = 11


def to_text(tree: Tree, schema: Schema) -> str:
    """One line per branch. Parts too deep for the page follow as subtrees, so the text grows linearly."""
    outline = Outline(tree, schema)
    if outline.is_leaf(0):
        return f"{outline.verdict(0)}\n"
    roots = [0]
    lines: list[str] = []
    for number, root in enumerate(roots):  # grows as subtrees are postponed
        if number:
            lines += ["", "", f"Subtree [S{number}]", ""]
        lines += _subtree(outline, root, roots)
    return "\n".join(lines) + "\n"


def legend(tree: Tree, pruned: bool, weighted: bool = False) -> str:
    """What a leaf's figures mean. Pruning leaves estimates in place of counts, unless costs relabel it."""
    owners = np.repeat(tree.nodes[["attribute", "label"]], tree.nodes["n_classes"])
    wrong = tree.class_weights["weight"][
        (owners["attribute"] < 0) & (owners["label"] != tree.class_weights["label"])
    ]
    errors = "errors among them"
    if not np.isclose(tree.nodes["error"][tree.nodes["attribute"] < 0].sum(), wrong.sum()):
        errors = "errors" if tree.costs is None else "the cost of errors"
        errors = f"a pessimistic estimate of {errors}, not a count" if pruned else errors
    return f"Each leaf: class ({'weighted ' if weighted else ''}training cases/{errors})"


def _subtree(outline: Outline, root: int, postponed: list[int]) -> Iterator[str]:
    stack = _branches(outline, root, 0)
    while stack:
        line, child, depth = stack.pop()
        if outline.is_leaf(child):
            yield f"{line} {outline.verdict(child)}"
        elif _width(outline, child, depth + 1) > _WIDTH:
            yield f"{line}[S{len(postponed)}]"
            postponed.append(child)
        else:
            yield line
            stack += _branches(outline, child, depth + 1)


def _branches(outline: Outline, node: int, depth: int) -> list[tuple[str, int, int]]:
    """The text, child and depth of each branch, to be popped: leaves come off first."""
    indent, name = _INDENT * depth, outline.name(node)
    if outline.is_cut(node):
        texts = [f"{name} {outcome} :" for outcome in outline.outcomes(node)]
    else:
        texts = [_levels_test(name, levels, indent) for levels in outline.levels(node)]
    pairs = zip(texts, outline.children(node), strict=True)
    ordered = sorted(pairs, key=lambda pair: not outline.is_leaf(pair[1]))
    return [(indent + text, child, depth) for text, child in reversed(ordered)]


def _levels_test(name: str, levels: list[str], indent: str) -> str:
    if len(levels) == 1:
        return f"{name} = {levels[0]}:"
    margin = len(name) + _NAME_ROOM
    column = margin
    parts: list[str] = []
    for level in levels:
        wrap = column > margin and column + len(level) + _WRAP_MARGIN > _WIDTH
        parts.append(f"\n{indent}{' ' * margin}{level}" if wrap else level)
        column = (margin if wrap else column) + len(level) + 1
    return f"{name} in {{{','.join(parts)}}}:"


def _width(outline: Outline, node: int, depth: int) -> int:
    """C4.5's estimate of this test's longest line."""
    levels = outline.attribute(node).levels
    longest = max(
        (len(printable(levels[branch])) if branch < len(levels) else _NUMBER_ROOM)
        + (len(outline.label(child)) + _CASES_ROOM if outline.is_leaf(child) else 0)
        for branch, child in enumerate(outline.children(node))
    )
    return len(_INDENT) * depth + len(outline.name(node)) + _NAME_ROOM + longest
