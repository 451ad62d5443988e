"""The critical-difference diagram: the methods' mean ranks, and which do not differ significantly."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.optimize import isotonic_regression

from c45ens.analysis.ranking import Rankings, rank_methods
from c45ens.analysis.scores import Scores
from c45ens.common.arrays import Floats
from c45ens.common.wording import counted
from c45ens.report import notes
from c45ens.report.canvas import Plot, method_label, method_style, panels
from c45ens.report.view import ResultSlice, at_one_rate, figure_view

BAR, NAME = 0.14, 0.23  # inches of height for each
BAR_COLOUR = "#333333"


@figure_view(
    "ranks",
    "Mean ranks across the domains, with Friedman's test and Wilcoxon-Holm.",
    options=("noise", "methods", "metric"),
    scope=at_one_rate,
    order=10,
    on_page=lambda scores: [(f"-{noise:g}", {"noise": noise}) for noise in scores.extreme_noises()],
)
def ranks(chosen: ResultSlice) -> Plot:
    scores, noise = chosen.scores, chosen.noise
    found = rank_methods(scores, noise, chosen.methods)
    if not found.testable:
        raise chosen.refusal("Ranking needs at least two methods with results on at least two domains.")
    groups = [] if notes.too_few_domains(found) else found.groups  # a bar would say that a test found nothing
    bars = (
        "A bar joins the methods that have a dot on it. No two of them differ, by that test and then "
        "Wilcoxon's with Holm's adjustment; two that share no bar do."
    )
    every_pair = "Wilcoxon's test with Holm's adjustment tells every pair apart."
    return Plot(
        _diagram(scores, found, groups),
        f"Mean rank{notes.by_metric(scores)} on {counted(len(found.domains), 'domain')}, "
        f"{notes.at_noise(noise)}",
        [
            f"Friedman's test that all rank alike: {notes.p_value(found.friedman_p)}.",
            *(notes.too_few_domains(found) or [bars if groups else every_pair]),
            f"Estimated by {notes.split_name(scores, found.domains)}.",
            *chosen.caveats(),
        ],
    )


def _diagram(scores: Scores, found: Rankings, groups: Sequence[Sequence[int]]) -> Figure:
    """A stem hangs from each mean rank, and turns left or right to its name. Heights are in inches."""
    count = len(found.methods)
    span, half = count - 1, math.ceil(count / 2)
    below_bars = 0.2 + BAR * len(groups)
    depth = below_bars + NAME * half
    figure, (ax,) = panels(1, depth + 0.2, f"Mean rank (1 is the {scores.metric.best})")
    # Stems lean apart where ranks are close or tied, so that a dot is on one stem only.
    steps = np.arange(count) * span * min(0.035, 0.7 / count)
    stems = isotonic_regression(found.mean_ranks - steps).x + steps
    ends = min(1, stems[0]) - 0.03 * span, max(count, stems[-1]) + 0.03 * span
    for at, (method, rank, x) in enumerate(zip(found.methods, found.mean_ranks, stems, strict=True)):
        right = at >= half
        y = below_bars + NAME * (0.5 + (span - at if right else at))
        ax.plot(
            [rank, x, x, ends[right]],
            [0, 0.14, y, y],
            color=method_style(scores, method)["color"],
            lw=1.3,
            clip_on=False,
        )
        name, offset = f"{method_label(scores, method)} ({rank:.2f})", (4 if right else -4, 0)
        align = "left" if right else "right"
        ax.annotate(name, (ends[right], y), offset, textcoords="offset points", ha=align, va="center", size=9)
    for lane, group in enumerate(groups):
        _bar(ax, stems, group, 0.26 + BAR * lane)
    ax.set(xlim=ends, ylim=(depth, 0), xticks=range(1, count + 1, 1 + count // 12), yticks=[])
    ax.xaxis.tick_top()
    ax.xaxis.set_label_position("top")
    ax.spines[["left", "bottom"]].set_visible(False)
    ax.spines["top"].set(visible=True, bounds=(1, count))
    ax.grid(False)
    return figure


def _bar(ax: Axes, stems: Floats, group: Sequence[int], y: float) -> None:
    """Thick between neighbours, and dotted where it passes a method that it does not join."""
    for one, other in pairwise(group):
        style, width = ("-", 3) if other == one + 1 else (":", 1.2)
        ax.plot(stems[[one, other]], [y, y], style, color=BAR_COLOUR, lw=width)
    ax.plot(stems[list(group)], [y] * len(group), "o", color=BAR_COLOUR, ms=5.5, mec="white", mew=0.5)
