"""Which parts of a tree a drawing shows, and the true class counts of each."""

from collections import defaultdict, deque
from dataclasses import dataclass, field

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError, Option
from c45ens.common.pictures import short
from c45ens.common.wording import counted, listed
from c45ens.inspection.trees.outline import Outline

# What a page holds. An end is a box with no children: a leaf, or a subtree that is cut off.
PAGE_DEPTH = 4
PAGE_ENDS = 12
MAX_ENDS = 200  # past this a drawing cannot be read, and takes long
MAX_BRANCHES = 12  # of one test; the lightest of any more share a box
_MIN_NAMED_SHARE = 0.25  # a box names its commonest class only if that has this share of its cases
_LONGEST_NAME = 56  # letters
_LONGEST_LIST = 44


@dataclass(eq=False)
class Box:
    """One node, or several branches of one test."""

    nodes: list[int]
    condition: tuple[str, ...]  # the column and its outcome
    counts: Floats  # per class
    prediction: int | None  # None unless all its cases end here, with this class
    depth: int
    children: list["Box"] = field(default_factory=list)
    has_empty_branch: bool = False  # its test has a branch with no case, which gets no box

    @property
    def label(self) -> int | None:
        """The class that it names: the predicted one, or else the commonest, unless even that is rare."""
        if self.prediction is not None:
            return self.prediction
        if self.counts.max() >= _MIN_NAMED_SHARE * self.counts.sum():
            return int(self.counts.argmax())
        return None

    @property
    def is_cut_off(self) -> bool:
        """Whether the tree goes on below it, but the drawing does not."""
        return self.prediction is None and not self.children


def choose_boxes(outline: Outline, max_depth: int | None) -> list[Box]:
    """The boxes to draw, with parents before their children.

    With a `max_depth`, every test opens down to that depth, a level at a time. Without one, the tests with
    most cases open until a page is full.
    """
    if max_depth is not None and (not isinstance(max_depth, int | np.integer) or max_depth < 0):
        raise InputError(f"should be a whole number from 0 up, not {max_depth!r}.", place=Option("max_depth"))
    boxes = [_box(outline, [0], ("All cases",), 0)]
    deepest = PAGE_DEPTH if max_depth is None else max_depth
    waiting = deque(boxes)
    n_ends = 1
    while waiting:
        box = waiting[0] if max_depth else max(waiting, key=lambda box: box.counts.sum())
        waiting.remove(box)
        is_test = len(box.nodes) == 1 and box.prediction is None
        if not is_test or box.depth == deepest:
            continue
        children = _branches(outline, box)
        if max_depth is None and n_ends + len(children) - 1 > PAGE_ENDS:
            continue
        n_ends += len(children) - 1
        if n_ends > MAX_ENDS:
            problem = f"A drawing holds at most {MAX_ENDS} leaves."
            raise InputError(problem, "Use ", Option("max_depth", box.depth), ", or the text or DOT format.")
        box.children = children
        box.has_empty_branch = not all(outline.weights[child] for child in outline.children(box.nodes[0]))
        boxes += children
        waiting += children
    return boxes


def _branches(outline: Outline, parent: Box) -> list[Box]:
    """The boxes for the branches of the parent's test, without the empty ones."""
    (node,) = parent.nodes
    name = short(outline.name(node), _LONGEST_NAME)
    if not outline.is_cut(node):
        return _nominal_branches(outline, node, name, parent.depth + 1)
    threshold = outline.threshold(node)
    return [
        _box(outline, [child], (name, f"{sign} {threshold}"), parent.depth + 1)
        for child, sign in zip(outline.children(node), "≤>", strict=True)
        if outline.weights[child]
    ]


def _nominal_branches(outline: Outline, node: int, name: str, depth: int) -> list[Box]:
    """The leaves of one class share a box, and so do the lightest branches of a test that has too many."""
    weights, declared = outline.weights, outline.attribute(node).levels
    levels_by_child: dict[int, list[int]] = defaultdict(list)
    for child, levels in zip(outline.children(node), outline.tree.branch_levels(node), strict=True):
        if weights[child]:
            levels_by_child[child] += levels

    grouped: dict[tuple[str, int], list[int]] = defaultdict(list)
    for child in levels_by_child:
        key = ("class", outline.predictions[child]) if outline.is_leaf(child) else ("subtree", child)
        grouped[key].append(child)
    groups = list(grouped.values())
    rest = []
    if len(groups) > MAX_BRANCHES:
        groups.sort(key=lambda group: -sum(weights[child] for child in group))
        rest = [child for group in groups[MAX_BRANCHES - 1 :] for child in group]
        del groups[MAX_BRANCHES - 1 :]

    boxes = []
    for group in groups:
        heaviest_first = sorted(group, key=lambda child: -weights[child])
        values = [
            short(declared[level], _LONGEST_LIST)
            for child in heaviest_first
            for level in levels_by_child[child]
        ]
        boxes.append(_box(outline, group, (name, f"= {_any_of(values)}"), depth))
    if rest:
        others = counted(sum(len(levels_by_child[child]) for child in rest), "other value")
        boxes.append(_box(outline, rest, (f"{name}:", others), depth))
    return boxes


def _any_of(values: list[str]) -> str:
    """`a, b or c`; or, if they are too long, those that fit and `or 7 more`."""
    ends = np.cumsum([len(value) + len(", ") for value in values])
    fitting = max(int(np.searchsorted(ends, _LONGEST_LIST)), 1)
    if fitting + 1 >= len(values):  # the last value is better than "1 more"
        return listed(values, len(values), last=" or ")
    return f"{', '.join(values[:fitting])} or {len(values) - fitting:,} more"


def _box(outline: Outline, nodes: list[int], condition: tuple[str, ...], depth: int) -> Box:
    answers = {outline.predictions[node] if outline.is_leaf(node) else None for node in nodes}
    prediction = answers.pop() if len(answers) == 1 else None
    return Box(nodes, condition, outline.counts(nodes), prediction, depth)
