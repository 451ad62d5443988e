"""Which parts of a tree a drawing shows, and the true class counts of each."""

from collections import defaultdict, deque
from dataclasses import dataclass, field

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError, Option
from c45ens.common.pictures import short
from c45ens.common.wording import counted, listed
from c45ens.inspection.trees.outline import Outline

PAGE_DEPTH, PAGE_ENDS = 4, 12  # what a page holds
MOST_ENDS = 200  # past this a drawing cannot be read, and takes long
MOST_BRANCHES = 12  # of one test; the lightest of any more share a box
_LEAST_NAMED = 0.25
_LONGEST_NAME, _LONGEST_LIST = 56, 44  # letters


@dataclass(eq=False)
class Box:
    """One node, or several branches of one test."""

    nodes: list[int]
    condition: tuple[str, ...]  # the column and its outcome
    counts: Floats  # per class
    prediction: int | None  # None unless all its cases end here, with this class
    depth: int
    children: list["Box"] = field(default_factory=list)
    has_empty_branch: bool = False

    @property
    def label(self) -> int | None:
        """The class that it names: the predicted one, or else the commonest, unless even that is rare."""
        if self.prediction is not None:
            return self.prediction
        return int(self.counts.argmax()) if self.counts.max() >= _LEAST_NAMED * self.counts.sum() else None

    @property
    def is_cut_off(self) -> bool:
        return self.prediction is None and not self.children


def choose_boxes(outline: Outline, max_depth: int | None) -> list[Box]:
    """Parents before children. With no `max_depth`, the tests with most cases open until a page is full."""
    if max_depth is not None and (not isinstance(max_depth, int | np.integer) or max_depth < 0):
        raise InputError(f"should be a whole number from 0 up, not {max_depth!r}.", place=Option("max_depth"))
    boxes = [_box(outline, [0], ("All cases",), 0)]
    waiting, n_ends = deque(boxes), 1
    while waiting:
        box = waiting[0] if max_depth else max(waiting, key=lambda box: box.counts.sum())
        waiting.remove(box)
        is_test = len(box.nodes) == 1 and box.prediction is None
        if not is_test or box.depth == (PAGE_DEPTH if max_depth is None else max_depth):
            continue
        children = _branches(outline, box)
        if max_depth is None and n_ends + len(children) - 1 > PAGE_ENDS:
            continue
        if (n_ends := n_ends + len(children) - 1) > MOST_ENDS:
            problem = f"A drawing holds at most {MOST_ENDS} leaves."
            raise InputError(problem, "Use ", Option("max_depth", box.depth), ", or the text or DOT format.")
        box.children = children
        box.has_empty_branch = not all(outline.weights[child] for child in outline.children(box.nodes[0]))
        boxes += children
        waiting += children
    return boxes


def _branches(outline: Outline, parent: Box) -> list[Box]:
    """Without the empty ones, and with the leaves of one class in one box."""
    (node,), depth = parent.nodes, parent.depth + 1
    name, weights = short(outline.name(node), _LONGEST_NAME), outline.weights
    if outline.is_cut(node):
        sides = zip(outline.children(node), "≤>", strict=True)
        cut = outline.threshold(node)
        return [_box(outline, [at], (name, f"{sign} {cut}"), depth) for at, sign in sides if weights[at]]

    levels, by_outcome = defaultdict[int, list[int]](list), defaultdict(list)
    for child, taken in zip(outline.children(node), outline.tree.branch_levels(node), strict=True):
        if weights[child]:
            levels[child] += taken
    for child in levels:
        by_outcome[outline.predictions[child] if outline.is_leaf(child) else -child].append(child)
    groups, rest = list(by_outcome.values()), []
    if len(groups) > MOST_BRANCHES:
        groups.sort(key=lambda group: -sum(weights[child] for child in group))
        rest = [child for group in groups[MOST_BRANCHES - 1 :] for child in group]
        del groups[MOST_BRANCHES - 1 :]

    boxes, declared = [], outline.attribute(node).levels
    for group in groups:
        heaviest_first = sorted(group, key=lambda child: -weights[child])
        values = [short(declared[level], _LONGEST_LIST) for at in heaviest_first for level in levels[at]]
        boxes.append(_box(outline, group, (name, f"= {_any_of(values)}"), depth))
    if rest:
        others = counted(sum(len(levels[child]) for child in rest), "other value")
        boxes.append(_box(outline, rest, (f"{name}:", others), depth))
    return boxes


def _any_of(values: list[str]) -> str:
    fitting = max(int(np.searchsorted(np.cumsum([len(value) + 2 for value in values]), _LONGEST_LIST)), 1)
    if fitting + 1 >= len(values):
        return listed(values, len(values), last=" or ")
    return f"{', '.join(values[:fitting])} or {len(values) - fitting:,} more"


def _box(outline: Outline, nodes: list[int], condition: tuple[str, ...], depth: int) -> Box:
    answers = {outline.predictions[node] if outline.is_leaf(node) else None for node in nodes}
    prediction = answers.pop() if len(answers) == 1 else None
    return Box(nodes, condition, outline.counts(nodes), prediction, depth)
