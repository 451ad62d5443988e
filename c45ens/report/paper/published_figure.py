"""A run's error rates against a paper's, and the size of the gaps beside those between our own seeds."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from c45ens.common.pictures import WIDTH
from c45ens.common.wording import listed
from c45ens.report.canvas import GREY, Plot, method_label, method_style
from c45ens.report.paper.agreement import Agreement, BesidePaper, beside_paper
from c45ens.report.view import ResultSlice, figure_view

TICKS = (0, 1, 2, 5, 10, 20, 30, 40, 60, 80, 100)  # percent


@figure_view(
    "published",
    "Each error rate against the one that the paper prints.",
    options=("domains", "methods", "paper"),
    order=10,
)
def published_figure(chosen: ResultSlice) -> Plot:
    found = beside_paper(chosen)
    figure = Figure(figsize=(WIDTH, 3.9))
    if any(pair.by_seed for pair in found.overall.pairs):
        rates, gaps = figure.subplots(1, 2, width_ratios=(3, 2))
        _draw_gaps(gaps, found.overall)
    else:
        rates = figure.subplots()
    legend = _draw_rates(rates, found)
    remarks = [found.headline, *found.seed_notes, "The axes of the rates have a square-root scale."]
    if found.publication.limit:
        overall = found.overall
        count = f"{overall.n_inside} of {len(overall.pairs)} lie inside\nthe paper's own ±"
        rates.text(0.04, 0.96, count, transform=rates.transAxes, va="top", weight="bold")
        remarks.append("A bar is the paper's ±.")
    if outside := [pair.score.series.domain for pair in found.everything.pairs if pair.is_outside]:
        remarks.append(
            f"The hollow points lie outside it, and are of {listed(list(dict.fromkeys(outside)))}."
        )
    return Plot(figure, found.title, [*remarks, *found.design_notes], legend)


def _draw_rates(ax: Axes, found: BesidePaper) -> dict[str, Artist]:
    scores, pairs = found.chosen.scores, found.everything.pairs
    end = min(1.12 * 100 * max(max(pair.score.error, pair.published) for pair in pairs) + 1, 100)
    # The rates span three orders of magnitude. On a square-root scale, their binomial errors are alike.
    scale = (lambda rate: np.sign(rate) * np.sqrt(np.abs(rate))), (lambda root: root * np.abs(root))
    ax.set_xscale("function", functions=scale)
    ax.set_yscale("function", functions=scale)
    ticks = [tick for tick in TICKS if tick <= end]
    ax.set(xticks=ticks, yticks=ticks, xlim=(0, end), ylim=(0, end))
    ax.set(xlabel="The paper's error rate (%)", ylabel="Our error rate (%)")
    ax.plot([0, end], [0, end], color=GREY, lw=0.8)

    legend: dict[str, Artist] = {}
    for method in found.methods:
        if not (own := found.everything.of_methods([method]).pairs):
            continue
        x, y, limit = 100 * np.array([(pair.published, pair.score.error, pair.limit) for pair in own]).T
        outside = np.array([pair.is_outside for pair in own])
        style = method_style(scores, method)
        style.update(linestyle="", clip_on=False, in_layout=False)
        ax.hlines(y, x - limit, x + limit, color=style["color"], lw=0.7, alpha=0.35)
        (legend[method_label(scores, method)],) = ax.plot(x[~outside], y[~outside], **style, ms=3.5, mew=0)
        ax.plot(x[outside], y[outside], **style, ms=4.5, mfc="white", zorder=3)
    return legend


def _draw_gaps(ax: Axes, agreement: Agreement) -> None:
    """The two cumulative distributions. They coincide if the paper is like one more of our seeds."""
    # In a run with repeats, each counts on its own.
    to_paper = [100 * gap for pair in agreement.pairs for gap in pair.gaps_to_paper]
    between = [100 * gap for pair in agreement.pairs for gap in pair.gaps_between_seeds]
    ax.ecdf(to_paper, color="black", lw=1.4, label="This run to the paper")
    ax.ecdf(between, color=GREY, lw=1.4, linestyle="--", label="One seed to another")
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    ax.set(
        xlabel="Gap (points)", ylabel="Share of the gaps that are no larger", xlim=(0, None), ylim=(0, 1.02)
    )
    ax.legend(loc="lower right", fontsize=8, handlelength=1.6)
