"""Error rates as lines, a panel per domain: against noise, ensemble size and labels used."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from c45ens.analysis.diversity import staged_error
from c45ens.analysis.scores import Scores
from c45ens.common.wording import listed
from c45ens.ensembles import METHODS
from c45ens.report import notes
from c45ens.report.figures.canvas import Plot, log_scale, method_name, method_style, panels, short
from c45ens.report.figures.choices import NotApplicable, having, lacking, one_domain, present

MAX_PANELS = 36  # unless the user names more


def noise(scores: Scores, *, domains: Sequence[str] = (), methods: Sequence[str] = ()) -> Plot:
    """Error against the rate of label noise."""
    wanted = scores.find_domains(domains) or scores.noise_domains()
    for domain in wanted:
        if len(scores.noises(domain)) < 2:
            raise NotApplicable(
                f"{domain} was run at one noise rate.", "Run several, as in `noise: [0, 0.2]`."
            )
    shown = wanted if domains else wanted[:MAX_PANELS]
    lines = scores.find_methods(methods)
    figure, axes = _grid(scores, shown, "Label noise (%)")
    legend: dict[str, Artist] = {}
    for ax, domain in zip(axes, shown, strict=True):
        rates = scores.noises(domain)
        for method in lines:
            values = [
                score.value if (score := scores.get(domain, rate, method)) else np.nan for rate in rates
            ]
            (legend[method_name(scores, method)],) = ax.plot(
                np.multiply(rates, 100), values, **method_style(scores, method), lw=1.2
            )
        if len(rates) < 6:
            ax.set_xticks(np.multiply(rates, 100), [f"{rate * 100:g}" for rate in rates])
    remarks = [
        f"Estimated by {notes.split_name(scores, shown)}.{notes.noisy_too(scores, max(scores.noises()))}"
    ]
    if shown != wanted:
        remarks.append(f"Not shown: {listed(wanted[len(shown) :])}.")
    remarks += notes.caveats(scores, shown, methods=lines)
    return Plot(figure, f"{scores.metric.title} against label noise", remarks, legend)


def convergence(
    scores: Scores, *, domains: Sequence[str] = (), noise: float | None = None, methods: Sequence[str] = ()
) -> Plot:
    """Error against the size of the ensemble."""
    noise = scores.find_noise(noise)
    shown = scores.find_domains(domains) or [one_domain(scores, (), scores.domains(noise))]
    wanted = scores.find_methods(methods)
    found = [score for domain in shown for score in present(scores, domain, noise, wanted)]
    ensembles = {score.series.method for score in found if score.members.max() > 1}
    # Of a rival's ensemble only the final answer is known.
    growing = [one for one in wanted if one in ensembles and not scores.results.methods[one].is_rival]
    if not growing:
        raise lacking(scores, f"This figure needs an ensemble, and {listed(shown)} has none.", shown, noise)
    figure, axes = _grid(scores, shown, "Members")
    legend = _curves(scores, axes, shown, noise, growing, wanted if methods else scores.single_tree())
    for ax in axes:
        ax.set_xscale("log")
        log_scale(ax.xaxis)
    remarks = [
        f"The mean over {notes.split_name(scores, shown)}.",
        "An ensemble that stopped early keeps its last error.",
        *notes.caveats(scores, shown, [noise], wanted),
    ]
    return Plot(figure, f"Error against ensemble size, {notes.at_noise(noise)}", remarks, legend)


def labels(
    scores: Scores, *, domains: Sequence[str] = (), noise: float | None = None, methods: Sequence[str] = ()
) -> Plot:
    """Error against the labels used, for uncertainty sampling beside random sampling."""
    noise = scores.find_noise(noise)
    shown = scores.find_domains(domains) or scores.domains(noise)[:MAX_PANELS]
    wanted = scores.find_methods(methods)
    samplers = [method for method in wanted if method in having(scores, lambda one: one.asks_labels)]
    if not samplers:
        known = [name for name, method in METHODS.items() if method.asks_labels]
        raise NotApplicable("This figure needs methods that choose what to label.", f"Run {listed(known)}.")
    figure, axes = _grid(scores, shown, "Labels used")
    references = wanted if methods else scores.single_tree()
    legend = _curves(scores, axes, shown, noise, samplers, references)
    remarks = [
        f"The mean over {notes.split_name(scores, shown)}. A level line learns from all the training labels.",
        *notes.caveats(scores, shown, [noise], [*samplers, *references]),
    ]
    return Plot(figure, f"Error against labels used, {notes.at_noise(noise)}", remarks, legend)


def _grid(scores: Scores, domains: Sequence[str], x_name: str) -> tuple[Figure, list[Axes]]:
    columns = 1 if len(domains) == 1 else 2 if len(domains) <= 4 else 3
    height = {1: 3.2, 2: 2.2, 3: 1.8}[columns]
    figure, axes = panels(len(domains), height, x_name, scores.metric.title, columns=columns)
    for ax, domain in zip(axes, domains, strict=True):
        ax.set_title(short(notes.domain_name(scores, domain), 60 // columns))
        ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    return figure, axes


def _curves(
    scores: Scores,
    axes: Sequence[Axes],
    domains: Sequence[str],
    noise: float,
    staged: Sequence[str],
    references: Sequence[str],
) -> dict[str, Artist]:
    """The `staged` methods as curves, and the other `references` as level lines."""
    legend: dict[str, Artist] = {}
    for ax, domain in zip(axes, domains, strict=True):
        scores.find_noise(noise, domain)
        for score in present(scores, domain, noise, list(dict.fromkeys([*references, *staged]))):
            name, style = method_name(scores, score.series.method), method_style(scores, score.series.method)
            if score.series.method in staged:
                cells = scores.results.cells(scores.results.design.cells(score.series))
                stages, errors = staged_error(score, cells)
                every = 0.15 if len(stages) > 12 else 1
                (legend[name],) = ax.plot(stages, errors, **style, lw=1.2, markevery=every)
            else:
                legend[name] = ax.axhline(score.error, color=style["color"], linestyle=":", lw=1.2)
    return legend
