"""How good the probabilities are on one domain: ROC curves and calibration, a panel per class."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from c45ens.analysis.baseline import MAJORITY
from c45ens.analysis.curves import BINS, calibration_curve, roc_curve
from c45ens.analysis.metrics import METRICS
from c45ens.analysis.sampling import Sampling
from c45ens.analysis.scores import no_probabilities
from c45ens.common.arrays import Bools, Floats
from c45ens.common.pictures import short
from c45ens.common.wording import listed
from c45ens.report import notes
from c45ens.report.canvas import GREY, Plot, method_label, method_style, panels
from c45ens.report.view import NotApplicable, ResultSlice, figure_view, on_example_domain

MAX_CLASSES = 12
MIN_POINT_CASES = 5  # behind a point of a calibration curve


@dataclass(frozen=True)
class _Kind:
    title: str
    axes: tuple[str, str]
    metric: str  # shown in the legend
    note: str
    draw: Callable[[Axes, Bools, Floats, Sampling, dict[str, object]], None]


@figure_view(
    "roc",
    "ROC curves: of the rarer of two classes, or of each class against the rest.",
    options=("domains", "noise", "methods"),
    scope=on_example_domain,
    order=90,
    in_summary=True,
)
def roc(chosen: ResultSlice) -> Plot:
    note = "The dashed diagonal is guessing. A curve is the mean of the folds' own."
    kind = _Kind("ROC curves", ("False positive rate", "True positive rate"), "auc", note, _draw_roc)
    return _plot(kind, chosen)


@figure_view(
    "calibration",
    "How often a class is the true one, against the probability given to it.",
    options=("domains", "noise", "methods"),
    scope=on_example_domain,
    order=100,
    in_summary=True,
)
def calibration(chosen: ResultSlice) -> Plot:
    note = (
        f"On the dashed diagonal, probabilities are right. A point is one of {BINS} equal ranges of "
        f"probability; it grows with its cases, and needs {MIN_POINT_CASES}."
    )
    kind = _Kind("Calibration", ("Probability given", "Share found"), "brier", note, _draw_calibration)
    return _plot(kind, chosen)


def _draw_roc(
    ax: Axes, is_positive: Bools, proba: Floats, sampling: Sampling, style: dict[str, object]
) -> None:
    if curve := roc_curve(is_positive, proba, sampling):
        ax.add_line(Line2D(curve.false_positives, curve.true_positives)).set(**style, lw=1.2, markevery=0.2)


def _draw_calibration(
    ax: Axes, is_positive: Bools, proba: Floats, sampling: Sampling, style: dict[str, object]
) -> None:
    curve = calibration_curve(is_positive, proba, sampling.weights)
    predicted, observed, cases = (column[curve.cases >= MIN_POINT_CASES] for column in curve)
    ax.add_line(Line2D(predicted, observed)).set(**style | {"marker": ""}, lw=1.2)
    sizes = 6 + 90 * np.sqrt(cases / sampling.total)
    ax.scatter(predicted, observed, sizes, str(style["color"]), marker=str(style["marker"]), lw=0, zorder=3)


def _plot(kind: _Kind, chosen: ResultSlice) -> Plot:
    scores, domain = chosen.scores, chosen.domain
    wanted = chosen.methods
    if not chosen.request.methods:  # the baseline's curve would only be the diagonal
        wanted = [method for method in wanted if method not in scores.labels_of(MAJORITY)]
    if not (found := list(chosen.each_score(wanted))):
        raise chosen.refusal(f"No method has results on {domain}.")
    without = [score.series.method for score in found if not score.has_probabilities]
    if len(without) == len(found):
        raise NotApplicable([no_probabilities(listed(without))])
    labels, classes_left_out = _classes(domain, found[0].answers().counts.tolist())
    columns = {1: 1, 2: 2, 4: 2}.get(len(labels), 3)
    height = {1: 4.0, 2: 2.6, 3: 1.9}[columns]
    figure, axes = panels(len(labels), height, *kind.axes, columns=columns)
    for ax, label in zip(axes, labels, strict=True):
        ax.plot([0, 1], [0, 1], "--", color=GREY, lw=0.8)
        ax.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
        ax.set_title(f"Class {short(str(scores.results.domains[domain].classes[label]), 60 // columns)}")
    legend: dict[str, Artist] = {}
    metric = METRICS[kind.metric]
    for score in (score for score in found if score.has_probabilities):
        if np.isnan(score.by(metric).pooled):
            raise NotApplicable(f"Too few folds of {domain} test more than one class.")
        answers = score.answers(proba=True)
        problems = answers.one_against_rest()
        style = method_style(scores, score.series.method)
        for ax, label in zip(axes, labels, strict=True):
            kind.draw(ax, *problems[label], answers.sampling, style)
        name = f"{method_label(scores, score.series.method)} ({score.by(metric).pooled:.3f})"
        legend[name] = Line2D([], [], lw=1.2, **style)
    remarks = [
        f"In brackets: the {metric.noun}{' over all classes' if len(labels) > 1 else ''}.",
        kind.note,
        f"Estimated by {notes.split_name(scores, [domain])}.",
        *classes_left_out,
    ]
    if without:
        remarks.append(f"No probabilities are stored for {listed(without)}.")
    remarks += chosen.caveats(wanted)
    title = f"{kind.title} on {short(notes.domain_name(scores, domain))}, {notes.at_noise(chosen.noise)}"
    return Plot(figure, title, remarks, legend)


def _classes(domain: str, counts: list[float]) -> tuple[list[int], list[str]]:
    """The classes that get a panel, and a note if some do not."""
    tested = sorted((label for label, count in enumerate(counts) if count), key=lambda label: -counts[label])
    if len(tested) < 2:
        raise NotApplicable(f"The test cases of {domain} are all of one class.")
    if len(counts) == 2:
        return tested[1:], []
    left = f"Only the {MAX_CLASSES} largest of {len(tested):,} classes are shown."
    return sorted(tested[:MAX_CLASSES]), [left] if len(tested) > MAX_CLASSES else []
