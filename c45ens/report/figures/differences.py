"""Two methods' difference on each domain: Kohavi plots (Figures 1 and 2), and against size (Figure 3)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from c45ens.analysis.comparison import ScaledDifference, scaled_difference
from c45ens.analysis.scores import Scores
from c45ens.analysis.significance import find_test
from c45ens.common.errors import InputError, Option
from c45ens.common.pictures import POINTS_PER_INCH, short
from c45ens.common.wording import listed
from c45ens.report import notes
from c45ens.report.canvas import GREY, Plot, log_scale, method_label, method_style, panels
from c45ens.report.paper.facts import PAPER
from c45ens.report.view import NotApplicable, ResultSlice, at_one_rate, figure_view

MAX_NAMED = 12  # beyond this many points, names would collide
TIE = "Tie"  # in the legend


@dataclass(frozen=True)
class _Contrast:
    first: str  # as shown
    second: str
    colours: list[str]
    noise: float
    points: list[ScaledDifference]  # ascending
    measure: str
    notes: list[str]


def _if_several_domains(scores: Scores) -> Iterator[tuple[str, dict[str, Any]]]:
    if len(scores.domains(scores.find_noise(None))) > 1:
        yield "", {}


@figure_view(
    "kohavi",
    "One method's error minus another's on each domain, in ascending order.",
    options=("domains", "noise", "methods", "test", "metric"),
    scope=at_one_rate,
    order=30,
    on_page=_if_several_domains,
)
def kohavi(chosen: ResultSlice) -> Plot:
    scores, found = chosen.scores, _contrast(chosen)
    count = len(found.points)
    figure, (ax,) = panels(1, 3.8, "Domain", found.measure)
    legend = _draw(ax, found, range(count))
    names = [_name(scores, point.domain, numbered=True) for point in found.points]
    upright = count * (max(map(len, names)) + 2) < 70
    ax.set_xticks(range(count), names, rotation=0 if upright else 90, size=min(9, 330 / count))
    ax.set(xlim=(-0.7, count - 0.3))
    if scores.is_papers_study:
        low, high = ax.set_ylim(PAPER["difference_axis"])
        if cut := [point.domain for point in found.points if point.low < low or point.high > high]:
            found.notes.append(
                f"The axis is the paper's, and is too short for the bars of {listed(cut, len(cut))}."
            )
    return Plot(
        figure, f"{found.first} against {found.second}, {notes.at_noise(found.noise)}", found.notes, legend
    )


@figure_view(
    "size",
    "The same difference, against the training cases outside the majority class.",
    options=("domains", "noise", "methods", "test", "metric"),
    scope=at_one_rate,
    order=40,
)
def size(chosen: ResultSlice) -> Plot:
    scores, found = chosen.scores, _contrast(chosen)
    significant = [point for point in found.points if point.outcome]
    if leaves_out_ties := scores.is_papers_study and bool(significant):
        note = "As in the paper, only the domains with a significant difference are shown."
        found = replace(found, points=significant, notes=[note, *found.notes])
    infos = [scores.results.domains[point.domain] for point in found.points]
    sizes = [max(info.non_majority, 1) for info in infos]
    figure, (ax,) = panels(1, 4.6, "Training cases outside the majority class", found.measure)
    legend = _draw(ax, found, sizes)
    if leaves_out_ties:
        del legend[TIE]
    crowded = len(sizes) > MAX_NAMED
    names = [
        f"{info.index}{notes.STAND_IN if info.stand_in else ''}"
        if crowded and info.index
        else _name(scores, point.domain)
        for point, info in zip(found.points, infos, strict=True)
    ]
    ax.set(xscale="log", xlim=(min(sizes) / 2, max(sizes) * 2))
    places = [(x, point.value) for x, point in zip(sizes, found.points, strict=True)]
    _label(ax, places, names, 7 if crowded else 9)
    log_scale(ax.xaxis)
    if crowded and any(info.index for info in infos):
        found.notes.insert(0, "Domains are numbered as in Table 1.")
    title = f"{found.first} against {found.second} by size, {notes.at_noise(found.noise)}"
    return Plot(figure, title, found.notes, legend)


def _label(ax: Axes, places: Sequence[tuple[float, float]], names: Sequence[str], font: float) -> None:
    """Write each name at the nearest spot that no point or earlier name takes."""
    ax.autoscale_view()
    # In points, as the offsets are.
    centres = ax.transData.transform(places) * POINTS_PER_INCH / ax.figure.dpi
    taken = [Bbox.from_bounds(x - 3, y - 3, 6, 6) for x, y in centres]
    for place, (x, y), name in zip(places, centres, names, strict=True):
        width = 0.65 * font * len(name)
        spots = [
            Bbox.from_bounds(x + across, y + up - font / 2, width, font)
            for up in font * np.array([0.5, -0.5, 1.5, -1.5, 2.5, -2.5, 3.5, -3.5])
            for across in (3.5, -3.5 - width)
        ]
        taken.append(spot := min(spots, key=lambda box: box.count_overlaps(taken)))
        up = spot.y0 + font / 2 - y
        leader = {"arrowstyle": "-", "lw": 0.4, "shrinkA": 0, "shrinkB": 2} if abs(up) > font else None
        is_left = spot.x0 < x  # its width is a guess, so it is placed by the end that is nearer the point
        offset, align = ((spot.x1 if is_left else spot.x0) - x, up), "right" if is_left else "left"
        ax.annotate(
            name,
            place,
            offset,
            textcoords="offset points",
            ha=align,
            va="center",
            size=font,
            arrowprops=leader,
        )


def _name(scores: Scores, domain: str, *, numbered: bool = False) -> str:
    index = scores.results.domains[domain].index
    return short(notes.domain_name(scores, domain), 20) + (f" ({index})" if numbered and index else "")


def _pair(scores: Scores, names: Sequence[str]) -> list[str]:
    """By default the pair of Figure 1; else the first two methods, a single tree only if need be."""
    if names:
        pair = scores.find_methods(names)
    else:
        paper = [*scores.labels_of("randomization")[:1], *scores.labels_of("bagging")[:1]]
        trees = scores.labels_of("c45")
        pair = paper if len(paper) == 2 else sorted(scores.methods(), key=lambda method: method in trees)[:2]
    if len(pair) != 2:
        fix = "Run two or more, and give ", Option("methods"), " twice or not at all."
        raise NotApplicable("This figure compares two methods.", *fix)
    return pair


def _contrast(chosen: ResultSlice) -> _Contrast:
    """The first method's loss minus the second's on each domain, over a single tree's if the run has one."""
    scores, noise, wanted, test = chosen.scores, chosen.noise, chosen.domains, chosen.test
    has_bars = find_test(test).has_interval
    if chosen.request.test and not has_bars:
        raise InputError(
            f"{test} gives no interval to draw.", "Use paper or corrected-t.", place=Option("test")
        )
    pair, tree = _pair(scores, chosen.request.methods), scores.reference_tree()
    points, perfect = [], []
    for domain in scores.complete(wanted, noise, [*pair, *tree]):
        scale = scores[domain, noise, tree[0]].loss if tree else 1
        if scale:
            one, other = (scores[domain, noise, method] for method in pair)
            points.append(scaled_difference(one, other, scale, test))
        else:
            perfect.append(domain)
    undefined = []
    if perfect:
        undefined.append(f"Left out, since {listed(tree)} makes no error to scale by: {listed(perfect)}.")
    if not points:
        message = " ".join([f"There is no domain on which to compare {listed(pair)}.", *undefined])
        raise chosen.refusal(message)
    first, second = (method_label(scores, method) for method in pair)
    loss = f"(1 − {scores.metric.noun})" if scores.metric.higher_is_better else scores.metric.noun
    scaled = f", over the {loss} of {method_label(scores, tree[0])}" if tree else ""
    remarks = [
        f"A point is the {loss} of {first} minus that of {second}{scaled}.",
        "Bars are 95% confidence intervals" if has_bars else "Wins are",
        f"by the {notes.name_of_test(scores, wanted, test)},",
        f"from {notes.split_name(scores, wanted)}.",
        *undefined,
        *notes.zero_variance_notes(
            point.domain for point in points if has_bars and point.outcome and point.low == point.high
        ),
        *chosen.caveats([*pair, *tree]),
    ]
    measure = (
        f"Difference, as a share of {method_label(scores, tree[0])}'s {loss}"
        if tree
        else f"Difference in {loss}"
    )
    colours = [method_style(scores, method)["color"] for method in pair]
    points.sort(key=lambda point: point.value)
    return _Contrast(first, second, colours, noise, points, measure, remarks)


def _draw(ax: Axes, found: _Contrast, positions: Sequence[int]) -> dict[str, Artist]:
    legend: dict[str, Artist] = {}
    points = np.column_stack([positions, [(point.value, point.low, point.high) for point in found.points]])
    for outcome, name, colour, marker in (
        (1, f"{found.first} wins", found.colours[0], "v"),
        (0, TIE, GREY, "o"),
        (-1, f"{found.second} wins", found.colours[1], "^"),
    ):
        own = [at for at, point in enumerate(found.points) if point.outcome == outcome]
        x, y, low, high = points[own].T
        ax.vlines(x, low, high, color=colour, lw=1, alpha=0.9 if outcome else 0.45)
        (legend[name],) = ax.plot(x, y, marker, color=colour, ms=6 if outcome else 4)
    ax.axhline(0, color="black", lw=0.8, zorder=1)
    return legend
