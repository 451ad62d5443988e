"""How good the probabilities are on one domain: ROC curves and calibration, a panel per class."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from c45ens.analysis.baseline import MAJORITY
from c45ens.analysis.curves import BINS, calibration_curve, roc_curve
from c45ens.analysis.metrics import METRICS
from c45ens.analysis.scores import Scores, no_probabilities
from c45ens.common.arrays import Bools, Floats
from c45ens.common.wording import listed
from c45ens.report import notes
from c45ens.report.figures.canvas import GREY, Plot, method_name, method_style, panels, short
from c45ens.report.figures.choices import NotApplicable, lacking, one_domain, present

MAX_CLASSES = 12
MIN_CASES = 5  # behind a point of a calibration curve


@dataclass(frozen=True)
class _Kind:
    title: str
    axes: tuple[str, str]
    metric: str  # shown in the legend
    note: str
    draw: Callable[[Axes, Bools, Floats, dict[str, object]], None]


def roc(
    scores: Scores, *, domains: Sequence[str] = (), noise: float | None = None, methods: Sequence[str] = ()
) -> Plot:
    """ROC curves: of the rarer of two classes, or of each class against the rest."""
    note = "The dashed diagonal is guessing."
    kind = _Kind("ROC curves", ("False positive rate", "True positive rate"), "auc", note, _draw_roc)
    return _plot(kind, scores, domains, noise, methods)


def calibration(
    scores: Scores, *, domains: Sequence[str] = (), noise: float | None = None, methods: Sequence[str] = ()
) -> Plot:
    """How often a class is the true one, against the probability given to it."""
    note = (
        f"On the dashed diagonal, probabilities are right. A point is one of {BINS} equal ranges of "
        f"probability; it grows with its cases, and needs {MIN_CASES}."
    )
    kind = _Kind("Calibration", ("Probability given", "Share found"), "brier", note, _draw_calibration)
    return _plot(kind, scores, domains, noise, methods)


def _draw_roc(ax: Axes, is_positive: Bools, proba: Floats, style: dict[str, object]) -> None:
    curve = roc_curve(is_positive, proba)
    ax.add_line(Line2D(curve.false_positives, curve.true_positives)).set(**style, lw=1.2, markevery=0.2)


def _draw_calibration(ax: Axes, is_positive: Bools, proba: Floats, style: dict[str, object]) -> None:
    curve = calibration_curve(is_positive, proba)
    said, found, cases = (column[curve.cases >= MIN_CASES] for column in curve)
    ax.add_line(Line2D(said, found)).set(**style | {"marker": ""}, lw=1.2)
    sizes = 6 + 90 * np.sqrt(cases / len(is_positive))
    ax.scatter(said, found, sizes, str(style["color"]), marker=str(style["marker"]), lw=0, zorder=3)


def _plot(
    kind: _Kind, scores: Scores, domains: Sequence[str], noise: float | None, methods: Sequence[str]
) -> Plot:
    domain = one_domain(scores, domains, scores.domains(scores.find_noise(noise)))
    noise = scores.find_noise(noise, domain)
    wanted = [one for one in scores.find_methods(methods) if methods or one not in scores.labels_of(MAJORITY)]
    if not (found := present(scores, domain, noise, wanted)):
        raise lacking(scores, f"No method has results on {domain}.", [domain], noise)
    mute = [score.series.method for score in found if not score.has_probabilities]
    if len(mute) == len(found):
        raise NotApplicable([no_probabilities(listed(mute))])
    labels, said = _classes(domain, found[0].answers().counts.tolist())
    columns = 1 if len(labels) == 1 else 2 if len(labels) in (2, 4) else 3
    height = {1: 4.0, 2: 2.6, 3: 1.9}[columns]
    figure, axes = panels(len(labels), height, *kind.axes, columns=columns)
    for ax, label in zip(axes, labels, strict=True):
        ax.plot([0, 1], [0, 1], "--", color=GREY, lw=0.8)
        ax.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
        ax.set_title(f"Class {short(str(scores.results.domains[domain].classes[label]), 60 // columns)}")
    legend: dict[str, Artist] = {}
    metric = METRICS[kind.metric]
    for score in (score for score in found if score.has_probabilities):
        problems, style = (
            score.answers(proba=True).one_against_rest(),
            method_style(scores, score.series.method),
        )
        for ax, label in zip(axes, labels, strict=True):
            kind.draw(ax, *problems[label], style)
        name = f"{method_name(scores, score.series.method)} ({score.by(metric).pooled:.3f})"
        legend[name] = Line2D([], [], lw=1.2, **style)
    said = [
        f"In brackets: the {metric.noun}{' over all classes' if len(labels) > 1 else ''}.",
        kind.note,
        f"The test cases of {notes.split_name(scores, [domain])} are pooled.",
        *said,
        *([f"No probabilities are stored for {listed(mute)}."] if mute else []),
        *notes.caveats(scores, [domain], [noise], wanted),
    ]
    title = f"{kind.title} on {short(notes.domain_name(scores, domain))}, {notes.at_noise(noise)}"
    return Plot(figure, title, said, legend)


def _classes(domain: str, counts: list[int]) -> tuple[list[int], list[str]]:
    """The classes that get a panel, and a note if some do not."""
    tested = sorted((label for label, count in enumerate(counts) if count), key=lambda label: -counts[label])
    if len(tested) < 2:
        raise NotApplicable(f"The test cases of {domain} are all of one class.")
    if len(counts) == 2:
        return tested[1:], []
    left = f"Only the {MAX_CLASSES} largest of {len(tested):,} classes are shown."
    return sorted(tested[:MAX_CLASSES]), [left] if len(tested) > MAX_CLASSES else []
