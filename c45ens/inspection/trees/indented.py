"""A tree in the indented layout of Quinlan's C4.5, with its line breaks, so that the two can be compared."""

from collections.abc import Iterator
from typing import NamedTuple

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


class _Branch(NamedTuple):
    text: str  # indented, and up to the colon
    child: int
    depth: int  # of its test, below the root of the subtree that is being printed


def to_text(tree: Tree, schema: Schema) -> str:
    """One line per branch. Parts too deep for the page follow as subtrees, so the text grows linearly."""
    outline = Outline(tree, schema)
    if outline.is_leaf(0):
        return f"{outline.leaf_text(0)}\n"
    roots = [0]
    lines: list[str] = []
    for number, root in enumerate(roots):  # grows as subtrees are postponed
        if number:
            lines += ["", "", f"Subtree [S{number}]", ""]
        lines += _subtree(outline, root, roots)
    return "\n".join(lines) + "\n"


def legend(tree: Tree, pruned: bool, weighted: bool = False) -> str:
    """A line that says what a leaf's two figures mean."""
    errors = "errors among them"
    if not _errors_are_counts(tree):
        measure = "errors" if tree.costs is None else "the cost of errors"
        errors = f"a pessimistic estimate of {measure}, not a count" if pruned else measure
    cases = "weighted training cases" if weighted else "training cases"
    return f"Each leaf: class ({cases}/{errors})"


def _errors_are_counts(tree: Tree) -> bool:
    """Whether the leaves' errors add up to the cases that they misclassify.

    Pruning leaves estimates in their place, and a loss ratio leaves costs. A tree that was then relabelled
    for a cost matrix has counts again.
    """
    # The node that holds each entry of `class_weights`.
    owners = np.repeat(tree.nodes[["attribute", "label"]], tree.nodes["n_classes"])
    is_misclassified = (owners["attribute"] < 0) & (owners["label"] != tree.class_weights["label"])
    recorded = tree.nodes["error"][tree.nodes["attribute"] < 0].sum()
    return bool(np.isclose(recorded, tree.class_weights["weight"][is_misclassified].sum()))


def _subtree(outline: Outline, root: int, postponed: list[int]) -> Iterator[str]:
    """The lines of the subtree at `root`. A test that would not fit the page is added to `postponed`."""
    stack = _branches(outline, root, 0)[::-1]
    while stack:
        text, child, depth = stack.pop()
        if outline.is_leaf(child):
            yield f"{text} {outline.leaf_text(child)}"
        elif _width(outline, child, depth + 1) > _WIDTH:
            yield f"{text}[S{len(postponed)}]"
            postponed.append(child)
        else:
            yield text
            stack += _branches(outline, child, depth + 1)[::-1]


def _branches(outline: Outline, node: int, depth: int) -> list[_Branch]:
    """A test's branches in the order in which C4.5 prints them, which is leaves first."""
    indent, name = _INDENT * depth, outline.name(node)
    if outline.is_cut(node):
        texts = [f"{name} {outcome} :" for outcome in outline.outcomes(node)]
    else:
        texts = [_levels_test(name, levels, indent) for levels in outline.levels(node)]
    pairs = zip(texts, outline.children(node), strict=True)
    branches = [_Branch(indent + text, child, depth) for text, child in pairs]
    return sorted(branches, key=lambda branch: not outline.is_leaf(branch.child))


def _levels_test(name: str, levels: list[str], indent: str) -> str:
    """`name = level:` or `name in {a,b}:`. A long list goes on in further lines, under its first level."""
    if len(levels) == 1:
        return f"{name} = {levels[0]}:"
    margin = len(name) + _NAME_ROOM
    column = margin
    pieces = []
    for level in levels:
        if column > margin and column + len(level) + _WRAP_MARGIN > _WIDTH:
            pieces.append(f"\n{indent}{' ' * margin}{level}")
            column = margin
        else:
            pieces.append(level)
        column += len(level) + len(",")
    return f"{name} in {{{','.join(pieces)}}}:"


def _width(outline: Outline, node: int, depth: int) -> int:
    """C4.5's estimate of this test's longest line."""
    levels = outline.attribute(node).levels
    longest = 0
    for branch, child in enumerate(outline.children(node)):
        # Branch i is measured by level i, even in a subset test, where it has other levels.
        room = len(printable(levels[branch])) if branch < len(levels) else _NUMBER_ROOM
        if outline.is_leaf(child):
            room += len(outline.label(child)) + _CASES_ROOM
        longest = max(longest, room)
    return len(_INDENT) * depth + len(outline.name(node)) + _NAME_ROOM + longest
