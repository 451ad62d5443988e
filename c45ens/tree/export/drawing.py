"""A tree drawn with matplotlib: the root at the left, one line per leaf, so that no labels collide."""

from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from c45ens.common.errors import InputError
from c45ens.datasets.schema import Schema
from c45ens.tree import Tree
from c45ens.tree.export.outline import Outline

MAX_LINES = 200  # past this a drawing cannot be read, and takes long
DEFAULT_LINES = 50

# Lengths are in points, at the full font size.
_FONT_SIZE = 9
_LINE_HEIGHT = 22
_GAP = 10
_POINTS_PER_INCH = 72
_LONGEST_TEXT = 48
# Okabe and Ito's colour-blind safe hues, lightened to lie behind black text.
_CLASS_COLOURS = ("#b3dbf4", "#f5d58f", "#9fdbca", "#ebc9dc", "#f8f2a8", "#eebf99", "#99bfe0", "#d9d9d9")


def draw(tree: Tree, schema: Schema, *, max_depth: int | None = None, ax: Axes | None = None) -> Axes:
    """Draw the tree down to `max_depth`; by default, as deep as fits on `DEFAULT_LINES` lines."""
    outline = Outline(tree.in_full(), schema)
    levels = _levels(outline, max_depth)
    inner = [node for level in levels[:-1] for node in level if not outline.is_leaf(node)]
    captions = {node: _caption(outline, node) for level in levels for node in level}
    captions.update({node: _cut_short(outline.name(node)) for node in inner})
    outcomes = {
        child: _cut_short(outcome)
        for node in inner
        for child, outcome in zip(outline.children(node), outline.outcomes(node), strict=True)
    }

    # A test's box, then the upright that joins its branches, then their outcomes, then their boxes.
    left, fork = {0: float(_GAP)}, {}
    for node in inner:
        fork[node] = left[node] + _width(captions[node]) + _GAP
        room = max(_width(outcomes[child]) for child in outline.children(node)) + 2 * _GAP
        left.update(dict.fromkeys(outline.children(node), fork[node] + room))
    y = _heights(outline, inner)
    width = max(left[node] + _width(caption) for node, caption in captions.items()) + _GAP
    height = max(y.values()) + _LINE_HEIGHT

    if ax is None:
        figure = plt.figure(figsize=(width / _POINTS_PER_INCH, height / _POINTS_PER_INCH))
        ax = figure.add_axes((0, 0, 1, 1))
    ax.set(xlim=(0, width), ylim=(height, 0))
    ax.set_axis_off()
    box = ax.get_window_extent()
    scale = min(box.width / width, box.height / height) * _POINTS_PER_INCH / ax.figure.dpi
    # Users' text is never read as mathtext or TeX.
    style: dict[str, Any] = {"fontsize": _FONT_SIZE * min(scale, 1.5), "parse_math": False, "usetex": False}

    lines = []
    for node in inner:
        lines.append([(left[node], y[node]), (fork[node], y[node])])
        for child in outline.children(node):
            lines.append([(fork[node], y[node]), (fork[node], y[child]), (left[child], y[child])])
            ax.text(fork[node] + _GAP / 2, y[child] - 1, outcomes[child], va="bottom", color="0.2", **style)
    ax.add_collection(LineCollection(lines, colors="0.55", linewidths=0.8))
    shown = sorted({outline.labels[node] for node in captions if node not in fork})
    colours = dict(zip(shown, cycle(_CLASS_COLOURS)))
    for node, caption in captions.items():
        frame = {
            "boxstyle": "round,pad=0.35",
            "facecolor": "white" if node in fork else colours[outline.labels[node]],
            "edgecolor": "0.4",
            "linestyle": "solid" if node in fork or outline.is_leaf(node) else "dashed",
            "linewidth": 0.8,
        }
        ax.text(left[node], y[node], caption, va="center", bbox=frame, **style)
    return ax


def _levels(outline: Outline, max_depth: int | None) -> list[list[int]]:
    """The nodes to draw, depth by depth."""
    levels, n_lines = [[0]], 1
    while max_depth is None or len(levels) <= max_depth:
        below = [child for node in levels[-1] for child in outline.children(node)]
        n_lines += len(below) - sum(not outline.is_leaf(node) for node in levels[-1])
        if not below or (max_depth is None and n_lines > (DEFAULT_LINES if len(levels) > 1 else MAX_LINES)):
            break
        if n_lines > MAX_LINES:
            raise InputError(
                f"A drawing holds at most {MAX_LINES} leaves. Use max_depth={len(levels) - 1}, "
                "or export the tree as text or DOT."
            )
        levels.append(below)
    return levels


def _heights(outline: Outline, inner: list[int]) -> dict[int, float]:
    """Each end of a branch gets a line of its own, and each test sits midway between its branches."""
    y: dict[int, float] = {}
    opened, stack = set(inner), [0]
    while stack:
        node = stack.pop()
        if node in opened:
            stack += reversed(outline.children(node))
        else:
            y[node] = (len(y) + 1) * _LINE_HEIGHT
    for node in reversed(inner):
        children = outline.children(node)
        y[node] = (y[children[0]] + y[children[-1]]) / 2
    return y


def _caption(outline: Outline, node: int) -> str:
    verdict = f"{_cut_short(outline.label(node))} {outline.cases(node)}"
    return verdict if outline.is_leaf(node) else f"… mostly {verdict}"


def _cut_short(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 1]}…"


def _width(text: str) -> float:
    font = FontProperties(size=_FONT_SIZE)
    return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0])
