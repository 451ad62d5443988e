"""A tree drawn with matplotlib: a column of boxes per depth, so that many branches fit a page's width.

Lengths are in points, and y runs down the page.
"""

from collections.abc import Iterable, Iterator
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, Rectangle

from c45ens.common.pictures import DPI, WIDTH, encode, own_style, short
from c45ens.common.wording import counted
from c45ens.datasets.schema import Schema
from c45ens.inspection.drawing.boxes import PAGE_DEPTH, Box, choose_boxes
from c45ens.inspection.drawing.text_metrics import FONT, Pen
from c45ens.inspection.trees.outline import Outline
from c45ens.tree import Tree

_INCH = 72
_PAGE = WIDTH * _INCH
_MARGIN, _PAD, _BAR, _SWATCH = 4, 3.5, 5, 8
_COLUMN_GAP, _ROW_GAP = 11, 5
_WIDEST_BOX, _THINNEST = 170, 2
_MOST_PIXELS = 40e6
_TITLE, _PLAIN, _STRONG, _QUIET = Pen(11, "bold"), Pen(7.5), Pen(7.5, "bold"), Pen(7, colour="#555555")
# Okabe and Ito's colours, which the colour-blind can tell apart, then three of Tol's.
_COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442"),
    *("#332288", "#999933", "#882255"),
)
_GREYS, _PALE, _LINES = ("#b0b0b0", "#cecece"), "#e8e8e8", "#808080"
_LONGEST_CLASS = 40

Line = tuple[str, Pen]


class Drawing:
    """Laid out when made. `weighted` says that the tree's cases are not plain rows."""

    def __init__(
        self,
        tree: Tree,
        schema: Schema,
        *,
        max_depth: int | None = None,
        weighted: bool = False,
        titled: bool = True,
    ) -> None:
        self.tree, self.schema, self.weighted = tree, schema, weighted
        self.boxes = choose_boxes(Outline(tree, schema), max_depth)
        self.colours = self._choose_colours()
        columns = max(max(box.depth for box in self.boxes), 1)
        self._pitch = min((_PAGE - 2 * _MARGIN) / min(columns, PAGE_DEPTH), _WIDEST_BOX + _COLUMN_GAP)
        self._box_width = self._pitch - _COLUMN_GAP
        self.width = max(_PAGE, columns * self._pitch + 2 * _MARGIN)

        # What `paint` draws: (x, y, line); (x, y, width, height, colour); and each box's (x, y, height).
        self.texts: list[tuple[float, float, Line]] = []
        self._bars: list[tuple[float, float, float, float, str]] = []
        self.places: dict[Box, tuple[float, float, float]] = {}
        title = f"Decision tree for {short(schema.target, 120)}"
        y = self._write(_MARGIN, _MARGIN, _lines(_TITLE, [title], _PAGE - 2 * _MARGIN)) if titled else 0
        y = self._place_boxes(self._place_legend(y + _ROW_GAP) + _ROW_GAP)
        notes = _lines(_QUIET, [" ".join(self._notes())], _PAGE - 2 * _MARGIN)
        self.height = self._write(_MARGIN, y + _ROW_GAP, notes) + _MARGIN

    @property
    def inches(self) -> tuple[float, float]:
        return self.width / _INCH, self.height / _INCH

    def encode(self, form: str) -> bytes:
        """The file's content. An SVG keeps its text as text, which its viewer draws in any script."""
        dpi = min(DPI, (_MOST_PIXELS / np.prod(self.inches)) ** 0.5)
        with own_style({"svg.fonttype": "none", "text.hinting": "none", "savefig.dpi": dpi}):
            figure = Figure(figsize=self.inches)
            self.paint(figure.add_axes((0, 0, 1, 1)))
            return encode(figure, form)

    def paint(self, ax: Axes) -> Axes:
        """Fill the axes, as far as the drawing's shape allows."""
        room = np.array(ax.get_window_extent().size) * _INCH / ax.figure.dpi
        scale = min(room[0] / self.width, room[1] / self.height)
        ax.set(xlim=(0, room[0] / scale), ylim=(room[1] / scale, 0))
        ax.set_axis_off()
        ax.add_collection(LineCollection(list(self._links()), colors=_LINES, linewidths=0.8 * scale))
        for box, (x, y, height) in self.places.items():
            look: dict[str, Any] = {"fc": "white", "ec": _LINES, "ls": "--" if box.is_cut_off else "-"}
            if box.prediction is not None:
                colour = self.colours.get(box.prediction, _LINES)
                look |= {"fc": 0.82 + 0.18 * np.array(to_rgb(colour)), "ec": colour}
            shape = "round,pad=0,rounding_size=3"
            ax.add_artist(FancyBboxPatch((x, y), self._box_width, height, shape, lw=0.8 * scale, **look))
        for x, y, width, height, colour in self._bars:
            ax.add_artist(Rectangle((x, y), width, height, fc=colour, lw=0))
        for x, y, (text, pen) in self.texts:
            font = {"family": FONT, "size": pen.size * scale, "weight": pen.weight, "color": pen.colour}
            # Users' text is never read as mathtext or TeX.
            ax.text(x, y + 0.95 * pen.size, text, font, parse_math=False, usetex=False)
        return ax

    def _choose_colours(self) -> dict[int, str]:
        """For the classes that matter: those predicted for most cases, then those named, then the common."""
        totals = self.boxes[0].counts
        predicted, named = np.zeros((2, len(totals)))
        for box in self.boxes:
            if box.prediction is not None:
                predicted[box.prediction] += box.counts.sum()
            elif box.label is not None:
                named[box.label] += box.counts[box.label]
        ranked = np.lexsort((-totals, -named, -predicted))
        ranked = ranked[(totals + predicted)[ranked] > 0]
        if len(ranked) > len(_COLOURS):
            ranked = ranked[(named + predicted)[ranked] > 0][: len(_COLOURS)]
        return dict(zip(sorted(ranked.tolist()), _COLOURS, strict=False))

    def _class_name(self, label: int) -> str:
        """A bare number would be lost among the counts."""
        name = short(self.schema.classes[label], _LONGEST_CLASS)
        return f"{short(self.schema.target, _LONGEST_CLASS // 2)} {name}" if name.isdigit() else name

    def _place_legend(self, y: float) -> float:
        totals = self.boxes[0].counts
        entries = [(f"{self._class_name(at)} ({_count(totals[at])})", c) for at, c in self.colours.items()]
        if (rest := np.delete(totals, list(self.colours))).any():
            others = counted(int(np.count_nonzero(rest)), "other class", "other classes")
            entries.append((f"{others} ({_count(rest.sum())})", _GREYS[0]))
        step = max(_PLAIN.width(text) for text, _ in entries) + 3 * _SWATCH
        columns = max(int(_PAGE // step), 1)
        for at, (text, colour) in enumerate(entries):
            x, top = _MARGIN + at % columns * step, y + at // columns * (_SWATCH + _PAD)
            self._bars.append((x, top + 0.5, _SWATCH, _SWATCH, colour))
            self._write(x + _SWATCH + _PAD, top, [(text, _PLAIN)])
        return top + _SWATCH + _PAD

    def _place_boxes(self, top: float) -> float:
        """The root heads the first column. Any other box is centred on the band that its subtree takes."""
        captions = {box: self._caption(box) for box in self.boxes}
        heights, bands = {}, dict[Box, float]()
        for box in reversed(self.boxes):
            above, below = captions[box]
            heights[box] = sum(pen.line_height for _, pen in above + below) + _BAR + 3 * _PAD
            bands[box] = max(heights[box] + _ROW_GAP, sum(bands[child] for child in box.children))
        root = self.boxes[0]
        tops = {root: top + heights[root] + _ROW_GAP}
        for box in self.boxes:
            y = tops[box] + (bands[box] - sum(bands[child] for child in box.children)) / 2
            for child in box.children:
                tops[child], y = y, y + bands[child]
            x = _MARGIN + _COLUMN_GAP + (box.depth - 1) * self._pitch
            x, y = (_MARGIN, top) if box is root else (x, tops[box] + (bands[box] - heights[box]) / 2)
            self.places[box] = x, y, heights[box]
            above, below = captions[box]
            y = self._write(x + _PAD, y + _PAD, above) + _PAD / 2
            self._place_shares(box, x + _PAD, y)
            self._write(x + _PAD, y + _BAR + _PAD / 2, below)
        return tops[root] + (bands[root] if root.children else 0)

    def _caption(self, box: Box) -> tuple[list[Line], list[Line]]:
        """The lines above the bar, and those below it."""
        room, total = self._box_width - 2 * _PAD, box.counts.sum()
        above = _lines(_PLAIN, box.condition, room)
        if box.label is None:
            mixture = [f"{_count(total)} cases,", f"{np.count_nonzero(box.counts):,} classes"]
            return above, _lines(_QUIET, mixture, room)
        name, own = self._class_name(box.label), box.counts[box.label]
        share = f"{_count(own)} of {_count(total)} ({_share(own / total)})"
        if box.prediction is None:
            return above, _lines(_QUIET, [f"{name}:", share], room)
        return above, _lines(_STRONG, [f"→ {name}"], room) + _lines(_PLAIN, [share], room)

    def _place_shares(self, box: Box, x: float, y: float) -> None:
        """The classes with a colour, then the others in alternate greys; the thinnest as one pale rest."""
        widths = (self._box_width - 2 * _PAD) * box.counts / box.counts.sum()
        others = np.sort(np.delete(widths, list(self.colours)))[::-1]
        greys = [*zip(others[others >= _THINNEST], cycle(_GREYS)), (others[others < _THINNEST].sum(), _PALE)]
        for width, colour in [*((widths[label], colour) for label, colour in self.colours.items()), *greys]:
            if width:
                self._bars.append((x, y, width, _BAR, colour))
                x += width

    def _write(self, x: float, y: float, lines: list[Line]) -> float:
        for line in lines:
            self.texts.append((x, y, line))
            y += line[1].line_height
        return y

    def _links(self) -> Iterator[list[tuple[float, float]]]:
        for box, (x, y, height) in self.places.items():
            for child in box.children:
                left, top, tall = self.places[child]
                fork, middle = left - _COLUMN_GAP / 2, top + tall / 2
                start = (x + self._box_width, y + height / 2) if box.depth else (fork, y + height)
                yield [start, (fork, start[1]), (fork, middle), (left, middle)]

    def _notes(self) -> Iterator[str]:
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
        if any(box.counts[box.label] < 0.999 * box.counts.max() for box in boxes if box.label is not None):
            yield "Costs make some predictions differ from the commonest class."
        if self.weighted or not _is_whole(boxes[0].counts):
            yield "Cases are weighted, so counts are sums of weights, not rows."
        elif not all(_is_whole(box.counts) for box in boxes):
            yield "Fractions come from weights, or from cases that an unknown value shares among branches."


def _lines(pen: Pen, parts: Iterable[str], room: float) -> list[Line]:
    return [(text, pen) for text in pen.wrap(parts, room)]


def _is_whole(counts: Any) -> bool:
    return bool(np.allclose(counts, np.round(counts), rtol=0, atol=1e-6))


def _count(cases: float) -> str:
    if _is_whole(cases):
        return f"{cases:,.0f}"
    return f"{cases:,.1f}" if cases >= 0.1 else f"{cases:.1g}"


def _share(share: float) -> str:
    """Only all is 100%, and only none is 0%."""
    if not _is_whole(share) and not 0.005 < share < 0.995:
        return "<1%" if share < 0.5 else ">99%"
    return f"{share:.0%}"
