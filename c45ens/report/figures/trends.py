"""Error rates as lines, a panel per domain: against noise, ensemble size and labels used."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from c45ens.analysis.diversity import staged_error
from c45ens.analysis.scores import Scores
from c45ens.common.pictures import short
from c45ens.common.wording import listed
from c45ens.ensembles import METHODS
from c45ens.report import notes
from c45ens.report.canvas import Plot, log_scale, method_label, method_style, methods_with, panels
from c45ens.report.view import (
    NotApplicable,
    ResultSlice,
    at_one_rate,
    example_domain,
    figure_view,
    once,
    page_domains,
)

MAX_PANELS = 36  # unless the user names more


@figure_view(
    "noise",
    "Error against the rate of label noise.",
    options=("domains", "methods", "metric"),
    order=20,
    on_page=once,
)
def against_noise(chosen: ResultSlice) -> Plot:
    scores = chosen.scores
    wanted = chosen.domains if chosen.request.domains else scores.noise_domains()
    for domain in wanted:
        if len(scores.noises(domain)) < 2:
            raise NotApplicable(
                f"{domain} was run at one noise rate.", "Run several, as in `noise: [0, 0.2]`."
            )
    shown = wanted if chosen.request.domains else wanted[:MAX_PANELS]
    figure, axes = _grid(scores, shown, "Label noise (%)")
    legend: dict[str, Artist] = {}
    for ax, domain in zip(axes, shown, strict=True):
        rates = scores.noises(domain)
        for method in chosen.methods:
            values = [
                score.value if (score := scores.get(domain, rate, method)) else np.nan for rate in rates
            ]
            (legend[method_label(scores, method)],) = ax.plot(
                np.multiply(rates, 100), values, **method_style(scores, method), lw=1.2
            )
        if len(rates) < 6:
            ax.set_xticks(np.multiply(rates, 100), [f"{rate * 100:g}" for rate in rates])
    remarks = [
        f"Estimated by {notes.split_name(scores, shown)}.{notes.noisy_too(scores, max(scores.noises()))}"
    ]
    if shown != wanted:
        remarks.append(f"Not shown: {listed(wanted[len(shown) :])}.")
    remarks += replace(chosen, domains=shown).caveats()
    return Plot(figure, f"{scores.metric.title} against label noise", remarks, legend)


def _few_domains(scores: Scores) -> Iterator[tuple[str, dict[str, Any]]]:
    at_lowest_rate = scores.domains(scores.find_noise(None))
    yield "", {"domains": [domain for domain in page_domains(scores) if domain in at_lowest_rate]}


@figure_view(
    "convergence",
    "Error against the size of the ensemble.",
    options=("domains", "noise", "methods"),
    scope=at_one_rate,
    order=60,
    on_page=_few_domains,
)
def convergence(chosen: ResultSlice) -> Plot:
    if not chosen.request.domains:
        chosen = replace(chosen, domains=[example_domain(chosen.domains)])
    scores, shown, wanted = chosen.scores, chosen.domains, chosen.methods
    ensembles = {score.series.method for score in chosen.each_score() if score.members.max() > 1}
    # Of a rival's ensemble only the final answer is known.
    growing = [one for one in wanted if one in ensembles and scores.results.methods[one].settings.has_stages]
    if not growing:
        raise chosen.refusal(f"This figure needs an ensemble, and {listed(shown)} has none.")
    figure, axes = _grid(scores, shown, "Members")
    legend = _curves(chosen, axes, growing)
    for ax in axes:
        ax.set_xscale("log")
        log_scale(ax.xaxis)
    remarks = [
        f"The mean over {notes.split_name(scores, shown)}.",
        "An ensemble that stopped early keeps its last error.",
        *chosen.caveats(),
    ]
    return Plot(figure, f"Error against ensemble size, {notes.at_noise(chosen.noise)}", remarks, legend)


@figure_view(
    "labels",
    "Error against the labels used, for uncertainty sampling beside random sampling.",
    options=("domains", "noise", "methods"),
    scope=at_one_rate,
    order=50,
    on_page=once,
)
def labels(chosen: ResultSlice) -> Plot:
    if not chosen.request.domains:
        chosen = replace(chosen, domains=chosen.domains[:MAX_PANELS])
    scores, shown = chosen.scores, chosen.domains
    asking = methods_with(scores, lambda method: method.asks_labels)
    samplers = [method for method in chosen.methods if method in asking]
    if not samplers:
        known = [name for name, method in METHODS.items() if method.asks_labels]
        raise NotApplicable("This figure needs methods that choose what to label.", f"Run {listed(known)}.")
    figure, axes = _grid(scores, shown, "Labels used")
    legend = _curves(chosen, axes, samplers)
    remarks = [
        f"The mean over {notes.split_name(scores, shown)}. A level line learns from all the training labels.",
        *chosen.caveats([*samplers, *_references(chosen)]),
    ]
    return Plot(figure, f"Error against labels used, {notes.at_noise(chosen.noise)}", remarks, legend)


def _grid(scores: Scores, domains: Sequence[str], x_name: str) -> tuple[Figure, list[Axes]]:
    """A titled panel for each domain."""
    columns = min(len(domains), 2) if len(domains) <= 4 else 3
    height = {1: 3.2, 2: 2.2, 3: 1.8}[columns]
    figure, axes = panels(len(domains), height, x_name, scores.metric.title, columns=columns)
    for ax, domain in zip(axes, domains, strict=True):
        ax.set_title(short(notes.domain_name(scores, domain), 60 // columns))
        ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    return figure, axes


def _references(chosen: ResultSlice) -> list[str]:
    """The methods that the curves are set against: all that the user named, or else a single tree."""
    return chosen.methods if chosen.request.methods else chosen.scores.reference_tree()


def _curves(chosen: ResultSlice, axes: Sequence[Axes], staged: Sequence[str]) -> dict[str, Artist]:
    """Draw the `staged` methods as curves, and the other references as level lines. Returns the legend."""
    scores = chosen.scores
    methods = list(dict.fromkeys([*_references(chosen), *staged]))
    legend: dict[str, Artist] = {}
    for ax, domain in zip(axes, chosen.domains, strict=True):
        for score in replace(chosen, domains=[domain]).each_score(methods):
            name = method_label(scores, score.series.method)
            style = method_style(scores, score.series.method)
            if score.series.method in staged:
                cells = scores.results.cells(scores.results.design.cells(score.series))
                stages, errors = staged_error(score, cells)
                every = 0.15 if len(stages) > 12 else 1
                (legend[name],) = ax.plot(stages, errors, **style, lw=1.2, markevery=every)
            else:
                legend[name] = ax.axhline(score.error, color=style["color"], linestyle=":", lw=1.2)
    return legend
