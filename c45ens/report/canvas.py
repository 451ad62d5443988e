"""What the figures share: their style, their title, legend and notes, and their files."""

import math
import textwrap
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from c45ens.analysis.scores import Scores
from c45ens.common.pictures import POINTS_PER_INCH, WIDTH, encode, own_style, short
from c45ens.common.wording import printable
from c45ens.ensembles import METHODS, Method
from c45ens.report.notes import heading

LINE = 0.2  # inches per line of the title or legend
NOTE_LINE = 0.15
# Okabe and Ito's colours, which the colour-blind can tell apart. Their yellow is too faint on white.
COLOURS = ("#000000", "#009E73", "#0072B2", "#D55E00", "#CC79A7", "#E69F00", "#56B4E9")
BLUE, RED, GREY = COLOURS[2], COLOURS[3], "#767676"
FIXED_STYLES = 4  # the first of `METHODS`, which are the paper's, have the same style in every run
MARKERS = "os^DvP"
DASHES = ("-", "--", ":", "-.")
_STYLE: Mapping[Any, Any] = {
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e8e8e8",
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "lines.markersize": 4.5,
}


def styled() -> AbstractContextManager[None]:
    """Figures are made and saved within this."""
    return own_style(_STYLE)


@dataclass
class Plot:
    """A figure's panels, with the title, notes and legend that are drawn around them."""

    figure: Figure
    title: str
    notes: Sequence[str]
    legend: Mapping[str, Artist] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._panels_height = self.figure.get_figheight()
        title = _wrapped(self.title, FontProperties(size=11, weight="bold"))
        self._frame(title, _wrapped(" ".join(self.notes), FontProperties(size=8)))

    def strip(self) -> None:
        """Drop the title and notes, for a document that has captions of its own."""
        for artist in (*self.figure.texts, *self.figure.legends):
            artist.remove()
        self._frame([], [])

    def _frame(self, title: Sequence[str], notes: Sequence[str]) -> None:
        """Make room above and below the panels, and write the title, legend and notes there."""
        # About 88 letters fit in a row of the legend, and an entry's line and spacing take about 7.
        entry_width = max(map(len, self.legend), default=0) + 7
        columns = max(1, min(len(self.legend), 88 // entry_width))
        margin = 0.15 if title or self.legend else 0.05
        above = LINE * (len(title) + math.ceil(len(self.legend) / columns)) + margin
        below = NOTE_LINE * len(notes) + (0.1 if notes else 0)
        height = self._panels_height + above + below
        self.figure.set_figheight(height)
        self.figure.set_layout_engine(
            "constrained", rect=(0, below / height, 1, 1 - (above + below) / height)
        )
        self.figure.text(0.01, 1 - 0.06 / height, "\n".join(title), va="top", size=11, weight="bold")
        self.figure.text(0.01, 0.05 / height, "\n".join(notes), va="bottom", size=8, color="#444444")
        if self.legend:
            self.figure.legend(
                list(self.legend.values()),
                list(self.legend),
                loc="upper left",
                bbox_to_anchor=(0, 1 - LINE * len(title) / height),
                ncols=columns,
                columnspacing=1.2,
            )

    def encode(self, form: str) -> bytes:
        return encode(self.figure, form)


def _wrapped(text: str, font: FontProperties) -> list[str]:
    """Lines that fit the figure's width. matplotlib's own wrapping would read a pair of $ as mathtext."""
    room = 0.96 * WIDTH * POINTS_PER_INCH
    letters = 112
    while True:
        lines = textwrap.wrap(printable(text), letters, break_on_hyphens=False)
        widest = max(
            text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] for line in lines
        )
        if widest <= room:
            return lines
        letters = int(max(map(len, lines)) * room / widest)


def panels(
    count: int, height: float, x_name: str, y_name: str = "", *, columns: int = 1, **sharing: Any
) -> tuple[Figure, list[Axes]]:
    """`count` axes in a grid, each `height` inches tall, and named along its bottom and left."""
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(WIDTH, height * rows + 0.4))
    axes = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
    for unused in axes[count:]:
        unused.remove()
    for ax in axes[count - columns : count]:
        ax.set_xlabel(x_name)
    for ax in axes[:count:columns]:
        ax.set_ylabel(y_name)
    return figure, axes[:count]


def log_scale(axis: Axis) -> None:
    """Plain numbers on a logarithmic axis, whose own labels would be mathtext."""
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
    axis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    axis.set_minor_formatter(NullFormatter())


def methods_with(scores: Scores, trait: Callable[[Method], bool]) -> list[str]:
    """The run's methods that have a trait. A rival, or a method that is no longer installed, has none."""
    declared = {label: METHODS.get(scores.results.methods[label].name) for label in scores.methods()}
    return [label for label, method in declared.items() if method and trait(method)]


def method_label(scores: Scores, method: str) -> str:
    """Its heading in the tables; shortened, unless another would then read the same."""
    name = heading(scores, method)
    alike = [other for other in scores.results.methods if short(heading(scores, other)) == short(name)]
    return short(name) if len(alike) == 1 else printable(name)


def method_style(scores: Scores, method: str) -> dict[str, Any]:
    """A line's colour, marker and dashes: never told from another by colour alone."""
    at = list(dict.fromkeys([*list(METHODS)[:FIXED_STYLES], *scores.results.methods])).index(method)
    return {
        "color": COLOURS[at % len(COLOURS)],
        "marker": MARKERS[at % len(MARKERS)],
        "linestyle": DASHES[at // len(COLOURS) % len(DASHES)],
    }
