"""A tree drawn with matplotlib: a column of boxes per depth, so that many branches fit a page's width.

Lengths are in points, and y runs down the page.
"""

from collections.abc import Iterable, Iterator
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, Rectangle

from c45ens.common.pictures import DPI, POINTS_PER_INCH, WIDTH, encode, own_style, short
from c45ens.common.wording import counted
from c45ens.datasets.schema import Schema
from c45ens.inspection.drawing.boxes import PAGE_DEPTH, Box, choose_boxes
from c45ens.inspection.drawing.text_metrics import FONT, TextStyle, missing_letters
from c45ens.inspection.trees.outline import Outline
from c45ens.tree import Tree

_PAGE = WIDTH * POINTS_PER_INCH
_MARGIN = 4  # around the picture
_PAD = 3.5  # inside a box
_BAR = 5  # the height of the bar of a box's class shares
_SWATCH = 8  # the side of a class's square in the legend
_COLUMN_GAP = 11
_ROW_GAP = 5
_WIDEST_BOX = 170
_THINNEST_SHARE = 2  # a class with no colour needs this width to get a piece of a bar to itself
_LINE_WIDTH = 0.8
_BASELINE = 0.95  # its distance below the top of a line of text, as a share of the font's size
_MAX_PIXELS = 40e6  # a larger picture gets a lower resolution
_LONGEST_CLASS = 40  # letters
_LONGEST_TARGET = 120

_TITLE = TextStyle(11, "bold")
_PLAIN = TextStyle(7.5)
_STRONG = TextStyle(7.5, "bold")
_QUIET = TextStyle(7, colour="#555555")
# Okabe and Ito's colours, which the colour-blind can tell apart, then three of Tol's.
_COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442"),
    *("#332288", "#999933", "#882255"),
)
_GREYS = "#b0b0b0", "#cecece"  # by turns, for the classes with no colour
_PALE = "#e8e8e8"  # for those too thin to tell apart
_LINE_COLOUR = "#808080"
_TINT = 0.18  # a leaf is filled with this much of its class's colour,
_WHITE = 0.82  # and this much white
_ROUNDED_TIE = 0.999  # a class with this share of the commonest class's count is taken to tie with it


class _Line(NamedTuple):
    text: str
    style: TextStyle


class _Text(NamedTuple):
    """A line with its top left corner."""

    x: float
    y: float
    line: _Line


class _Swatch(NamedTuple):
    """A filled rectangle: a piece of a bar, or a square of the legend."""

    x: float
    y: float
    width: float
    height: float
    colour: str


class _Frame(NamedTuple):
    """A box's top left corner and height. All boxes have the same width."""

    x: float
    y: float
    height: float


class Drawing:
    """A tree's picture, which is laid out when it is made. `paint` and `encode` then draw it.

    From the top it has a title, a legend of the classes, the boxes and some notes. `weighted` says that the
    tree's cases are not plain rows.
    """

    def __init__(
        self,
        tree: Tree,
        schema: Schema,
        *,
        max_depth: int | None = None,
        weighted: bool = False,
        titled: bool = True,
    ) -> None:
        self.tree = tree
        self.schema = schema
        self.weighted = weighted
        self.boxes = choose_boxes(Outline(tree, schema), max_depth)
        self.colours = self._choose_colours()
        n_columns = max(max(box.depth for box in self.boxes), 1)  # the root stands above the first column
        room = _PAGE - 2 * _MARGIN
        self._column_width = min(room / min(n_columns, PAGE_DEPTH), _WIDEST_BOX + _COLUMN_GAP)
        self._box_width = self._column_width - _COLUMN_GAP
        self.width = max(_PAGE, n_columns * self._column_width + 2 * _MARGIN)

        # What `paint` draws. Each `_place_` method adds to these, and returns the y below what it placed.
        self.texts: list[_Text] = []
        self._swatches: list[_Swatch] = []
        self._frames: dict[Box, _Frame] = {}
        y = 0.0
        if titled:
            title = f"Decision tree for {short(schema.target, _LONGEST_TARGET)}"
            y = self._place_lines(_MARGIN, _MARGIN, _lines(_TITLE, [title], room))
        y = self._place_legend(y + _ROW_GAP)
        y = self._place_boxes(y + _ROW_GAP)
        y = self._place_lines(_MARGIN, y + _ROW_GAP, _lines(_QUIET, [" ".join(self._notes())], room))
        self.height = y + _MARGIN

    @property
    def inches(self) -> tuple[float, float]:
        return self.width / POINTS_PER_INCH, self.height / POINTS_PER_INCH

    def encode(self, form: str) -> bytes:
        """The content of a file of this form: "png", "svg" or "pdf"."""
        dpi = min(DPI, (_MAX_PIXELS / np.prod(self.inches)) ** 0.5)
        with own_style({"svg.fonttype": "none", "text.hinting": "none", "savefig.dpi": dpi}):
            figure = Figure(figsize=self.inches)
            self.paint(figure.add_axes((0, 0, 1, 1)))
            return encode(figure, form)

    def missing_letters(self, form: str) -> list[str]:
        """The letters that `encode` cannot draw. An SVG keeps text as text, for its viewer to draw."""
        if form == "svg":
            return []
        return missing_letters("".join(text.line.text for text in self.texts))

    def paint(self, ax: Axes) -> Axes:
        """Fill the axes, as far as the drawing's shape allows."""
        room = np.array(ax.get_window_extent().size) * POINTS_PER_INCH / ax.figure.dpi
        scale = min(room[0] / self.width, room[1] / self.height)
        ax.set(xlim=(0, room[0] / scale), ylim=(room[1] / scale, 0))
        ax.set_axis_off()
        line_width = _LINE_WIDTH * scale
        ax.add_collection(LineCollection(list(self._links()), colors=_LINE_COLOUR, linewidths=line_width))
        for box, (x, y, height) in self._frames.items():
            shape, look = "round,pad=0,rounding_size=3", self._look(box)
            ax.add_artist(FancyBboxPatch((x, y), self._box_width, height, shape, lw=line_width, **look))
        for x, y, width, height, colour in self._swatches:
            ax.add_artist(Rectangle((x, y), width, height, fc=colour, lw=0))
        for x, y, (text, style) in self.texts:
            font = {"family": FONT, "size": style.size * scale, "weight": style.weight, "color": style.colour}
            # Users' text is never read as mathtext or TeX.
            ax.text(x, y + _BASELINE * style.size, text, font, parse_math=False, usetex=False)
        return ax

    def _look(self, box: Box) -> dict[str, Any]:
        """A leaf has its class's colour. Any other box is white, and dashed if it hides a subtree."""
        if box.prediction is None:
            return {"fc": "white", "ec": _LINE_COLOUR, "ls": "--" if box.is_cut_off else "-"}
        colour = self.colours.get(box.prediction, _LINE_COLOUR)
        return {"fc": _WHITE + _TINT * np.array(to_rgb(colour)), "ec": colour, "ls": "-"}

    def _choose_colours(self) -> dict[int, str]:
        """The colour of each class that gets one.

        If there are too few colours, they go to the classes that are predicted for most cases, and then to
        those that a white box names.
        """
        totals = self.boxes[0].counts
        predicted, named = np.zeros(len(totals)), np.zeros(len(totals))
        for box in self.boxes:
            if box.prediction is not None:
                predicted[box.prediction] += box.counts.sum()
            elif box.label is not None:
                named[box.label] += box.counts[box.label]
        ranked = np.lexsort((-totals, -named, -predicted))  # the last key comes first
        ranked = ranked[(totals + predicted)[ranked] > 0]
        if len(ranked) > len(_COLOURS):
            ranked = ranked[(named + predicted)[ranked] > 0][: len(_COLOURS)]
        return dict(zip(sorted(ranked.tolist()), _COLOURS, strict=False))

    def _class_name(self, label: int) -> str:
        """A class that is a bare number would be lost among the counts, so it follows the target's name."""
        name = short(self.schema.classes[label], _LONGEST_CLASS)
        return f"{short(self.schema.target, _LONGEST_CLASS // 2)} {name}" if name.isdigit() else name

    def _place_legend(self, y: float) -> float:
        totals = self.boxes[0].counts
        entries = [
            (f"{self._class_name(label)} ({_count(totals[label])})", colour)
            for label, colour in self.colours.items()
        ]
        if (rest := np.delete(totals, list(self.colours))).any():
            others = counted(int(np.count_nonzero(rest)), "other class", "other classes")
            entries.append((f"{others} ({_count(rest.sum())})", _GREYS[0]))
        step = max(_PLAIN.width(text) for text, _ in entries) + 3 * _SWATCH
        per_row = max(int(_PAGE // step), 1)
        for index, (text, colour) in enumerate(entries):
            row, column = divmod(index, per_row)
            x, top = _MARGIN + column * step, y + row * (_SWATCH + _PAD)
            self._swatches.append(_Swatch(x, top + 0.5, _SWATCH, _SWATCH, colour))
            self._place_lines(x + _SWATCH + _PAD, top, [_Line(text, _PLAIN)])
        return top + _SWATCH + _PAD

    def _place_boxes(self, top: float) -> float:
        """Give each box a horizontal band, which its children's bands divide, and centre it in that.

        The root is the exception: it stands above its band, at the head of the first column.
        """
        captions = {box: self._caption(box) for box in self.boxes}
        heights: dict[Box, float] = {}
        band_heights: dict[Box, float] = {}
        for box in reversed(self.boxes):  # children before parents
            above, below = captions[box]
            heights[box] = sum(line.style.line_height for line in above + below) + _BAR + 3 * _PAD
            children_height = sum(band_heights[child] for child in box.children)
            band_heights[box] = max(heights[box] + _ROW_GAP, children_height)

        root = self.boxes[0]
        band_tops = {root: top + heights[root] + _ROW_GAP}
        for box in self.boxes:
            children_height = sum(band_heights[child] for child in box.children)
            y = band_tops[box] + (band_heights[box] - children_height) / 2
            for child in box.children:
                band_tops[child] = y
                y += band_heights[child]
            if box is root:
                frame = _Frame(_MARGIN, top, heights[box])
            else:
                x = _MARGIN + _COLUMN_GAP + (box.depth - 1) * self._column_width
                frame = _Frame(x, band_tops[box] + (band_heights[box] - heights[box]) / 2, heights[box])
            self._frames[box] = frame
            above, below = captions[box]
            y = self._place_lines(frame.x + _PAD, frame.y + _PAD, above)
            y = self._place_bar(box, frame.x + _PAD, y + _PAD / 2)
            self._place_lines(frame.x + _PAD, y + _PAD / 2, below)
        return band_tops[root] + (band_heights[root] if root.children else 0)

    def _caption(self, box: Box) -> tuple[list[_Line], list[_Line]]:
        """The lines above the bar, and those below it."""
        room, total = self._box_width - 2 * _PAD, box.counts.sum()
        above = _lines(_PLAIN, box.condition, room)
        if box.label is None:
            mixture = [f"{_count(total)} cases,", f"{np.count_nonzero(box.counts):,} classes"]
            return above, _lines(_QUIET, mixture, room)
        name, count = self._class_name(box.label), box.counts[box.label]
        share = f"{_count(count)} of {_count(total)} ({_share(count / total)})"
        if box.prediction is None:
            return above, _lines(_QUIET, [f"{name}:", share], room)
        return above, _lines(_STRONG, [f"→ {name}"], room) + _lines(_PLAIN, [share], room)

    def _place_bar(self, box: Box, x: float, y: float) -> float:
        """The classes with a colour, then the others in alternate greys, and the thinnest as one piece."""
        widths = (self._box_width - 2 * _PAD) * box.counts / box.counts.sum()
        others = np.sort(np.delete(widths, list(self.colours)))[::-1]
        pieces = [(widths[label], colour) for label, colour in self.colours.items()]
        pieces += zip(others[others >= _THINNEST_SHARE], cycle(_GREYS))
        pieces.append((others[others < _THINNEST_SHARE].sum(), _PALE))
        for width, colour in pieces:
            if width:
                self._swatches.append(_Swatch(x, y, width, _BAR, colour))
                x += width
        return y + _BAR

    def _place_lines(self, x: float, y: float, lines: list[_Line]) -> float:
        for line in lines:
            self.texts.append(_Text(x, y, line))
            y += line.style.line_height
        return y

    def _links(self) -> Iterator[list[tuple[float, float]]]:
        """The corners of a line from each box to each of its children. It forks between their columns."""
        for box, frame in self._frames.items():
            for child in box.children:
                left, top, height = self._frames[child]
                fork_x, end_y = left - _COLUMN_GAP / 2, top + height / 2
                if box.depth == 0:  # from the root's lower edge
                    start_x, start_y = fork_x, frame.y + frame.height
                else:  # from the middle of the right edge
                    start_x, start_y = frame.x + self._box_width, frame.y + frame.height / 2
                yield [(start_x, start_y), (fork_x, start_y), (fork_x, end_y), (left, end_y)]

    def _notes(self) -> Iterator[str]:
        """A sentence for each convention that this picture uses."""
        boxes = self.boxes
        yield "Counts are of the cases that the tree was trained on; a bar shows their classes."
        if any(box.prediction is not None for box in boxes):
            yield "An arrow marks a prediction."
        if any(box.prediction is None for box in boxes):
            unless = ", unless even that is rare" if any(box.label is None for box in boxes) else ""
            yield f"A white box names its commonest class{unless}."
        if any(box.is_cut_off for box in boxes):
            yield f"The tree goes on past a dashed box: it has {self.tree.leaf_count:,} leaves in all."
        if any(box.has_empty_branch for box in boxes):
            yield "Branches with no cases are left out."
        labelled = (box for box in boxes if box.label is not None)
        if any(box.counts[box.label] < _ROUNDED_TIE * box.counts.max() for box in labelled):
            yield "Costs make some predictions differ from the commonest class."
        if self.weighted or not _is_whole(boxes[0].counts):
            yield "Cases are weighted, so counts are sums of weights, not rows."
        elif not all(_is_whole(box.counts) for box in boxes):
            yield "Fractions come from weights, or from cases that an unknown value shares among branches."


def _lines(style: TextStyle, parts: Iterable[str], room: float) -> list[_Line]:
    return [_Line(text, style) for text in style.wrap(parts, room)]


def _is_whole(counts: Any) -> bool:
    return bool(np.allclose(counts, np.round(counts), rtol=0, atol=1e-6))


def _count(cases: float) -> str:
    """With a decimal only if it is fractional, and never rounded to 0."""
    if _is_whole(cases):
        return f"{cases:,.0f}"
    return f"{cases:,.1f}" if cases >= 0.1 else f"{cases:.1g}"


def _share(share: float) -> str:
    """As a percentage. Only all is 100%, and only none is 0%."""
    if not _is_whole(share) and not 0.005 < share < 0.995:
        return "<1%" if share < 0.5 else ">99%"
    return f"{share:.0%}"
