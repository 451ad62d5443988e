"""Inside the ensembles of one split: kappa-error diagrams (Figures 4-8) and boosting's weights (Figure 9)."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from c45ens.analysis.diversity import KappaErrorPoints, kappa_error
from c45ens.analysis.scores import Score, Scores
from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError, Option
from c45ens.common.wording import counted, listed, spell_cases
from c45ens.experiment.cell import Cell
from c45ens.report import notes
from c45ens.report.canvas import GREY, Plot, method_label, method_style, methods_with, panels
from c45ens.report.paper.facts import PAPER
from c45ens.report.paper.figures import printed_error_axis
from c45ens.report.view import (
    NotApplicable,
    Request,
    ResultSlice,
    example_domain,
    figure_view,
    named_domain,
    on_example_domain,
    once,
    page_domains,
)

MAX_PANELS = 8  # unless the user names more
MAX_MEMBERS = 500  # their pairs already fill the panel


def _few_domains_at_both_ends(scores: Scores) -> Iterator[tuple[str, dict[str, Any]]]:
    for number, domain in enumerate(page_domains(scores), start=1):
        for noise in scores.extreme_noises():
            # The files are numbered, since a domain's label may not be a valid file name.
            yield f"-{number}-{noise:g}", {"domains": [domain], "noise": noise}


@figure_view(
    "kappa",
    "Kappa against error for each pair of an ensemble's members.",
    options=("domains", "noise", "methods", "fold"),
    scope=on_example_domain,
    order=70,
    on_page=_few_domains_at_both_ends,
)
def kappa(chosen: ResultSlice) -> Plot:
    scores, domain, fold = chosen.scores, chosen.domain, chosen.request.fold
    named = bool(chosen.request.methods)
    found = list(chosen.each_score())
    _check_fold(scores, domain, fold)
    ensembles = [score for score in found if score.members[0, fold] > 1]
    if not ensembles:
        message = f"A kappa-error diagram needs an ensemble of two or more members, and {domain} has none"
        raise chosen.refusal(f"{message} among {listed(chosen.methods)}.")
    shown = ensembles if named else ensembles[:MAX_PANELS]
    cells = scores.results.cells((*score.series, 0, fold) for score in shown)
    diagrams = [_points(score, cell, fold) for score, cell in zip(shown, cells, strict=True)]

    remarks = [
        f"A point is a pair of members and the cross is their mean, on the {spell_cases(cells[0].n_test)} "
        f"test cases of {_split(scores, domain, fold)}."
    ]
    if any(score.members[0, fold] > MAX_MEMBERS for score in shown):
        remarks.append(f"Of a large ensemble, at most {MAX_MEMBERS} evenly spaced members are shown.")
    constant = [
        f"{points.n_constant:,} of {len(points.kappa):,} in {score.series.method}"
        for score, points in zip(shown, diagrams, strict=True)
        if points.n_constant
    ]
    if constant:
        remarks.append(
            f"Pairs that give one constant class, drawn at κ = 1: {listed(constant, len(constant))}."
        )
    single = [score.series.method for score in found if score not in ensembles]
    if alone := [method for method in single if named or scores.results.methods[method].size]:
        remarks.append(f"Only one member here, so no pairs: {listed(alone)}.")
    if shown != ensembles:
        remarks.append(f"Not shown: {counted(len(ensembles) - len(shown), 'more ensemble')}.")
    figure = _draw_panels(scores, shown, diagrams, fold)
    if error_axis := printed_error_axis(scores, domain, chosen.noise):
        remarks.append(_use_printed_axes(figure, diagrams, error_axis))
    remarks += chosen.caveats()
    title = f"κ-error diagram for {notes.domain_name(scores, domain)}, {notes.at_noise(chosen.noise)}"
    return Plot(figure, title, remarks)


def _use_printed_axes(figure: Figure, diagrams: Sequence[KappaErrorPoints], error_axis: float) -> str:
    """Give the panels the paper's axes, and return a note on what those leave out."""
    lowest_kappa, _ = PAPER["kappa_axis"]
    figure.axes[0].set(xlim=PAPER["kappa_axis"], ylim=(0, error_axis))
    n_outside = 0
    for ax, points in zip(figure.axes, diagrams, strict=True):
        inside = (points.kappa >= lowest_kappa) & (points.error <= error_axis)
        ax.lines[0].set_data(points.kappa[inside], points.error[inside])
        n_outside += int(np.count_nonzero(~inside))
    if not n_outside:
        return "The axes are the paper's."
    return f"The axes are the paper's, and leave out {counted(n_outside, 'pair')}."


def _points(score: Score, cell: Cell, fold: int) -> KappaErrorPoints:
    predictions = cell.outcomes[score.pruning_at(0, fold)].member_predictions
    return kappa_error(predictions[:: math.ceil(len(predictions) / MAX_MEMBERS)], cell.truth, cell.weights)


def _draw_panels(
    scores: Scores, shown: Sequence[Score], diagrams: Sequence[KappaErrorPoints], fold: int
) -> Figure:
    columns = 1 if len(shown) <= 4 else 2
    height = 1.9 if len(shown) > 1 else 3.4
    names = "κ (lower is more diverse)", "Pair's mean error"
    figure, axes = panels(len(shown), height, *names, columns=columns, sharex=True, sharey=True)
    dense = max(score.members[0, fold] for score in shown) > 30
    dots: dict[str, Any] = {"ms": 2.2, "alpha": 0.35} if dense else {"ms": 4, "alpha": 0.6}
    for ax, score, points in zip(axes, shown, diagrams, strict=True):
        method = score.series.method
        has_pruning = scores.results.methods[method].settings.obeys_pruning
        members = f"{score.pruning_at(0, fold)} members" if has_pruning else "members"
        colour = method_style(scores, method)["color"]
        ax.plot(points.kappa, points.error, "o", mew=0, color=colour, rasterized=True, clip_on=False, **dots)
        ax.plot(
            points.kappa.mean(), points.error.mean(), "X", ms=8, color="black", mec="white", clip_on=False
        )
        separator = " " if columns == 1 else "\n"
        ax.set_title(f"{method_label(scores, method)}:{separator}{score.members[0, fold]:,} {members}")
        ax.tick_params(labelbottom=True)
    axes[0].xaxis.set_major_locator(MaxNLocator(10 // columns, steps=[1, 2, 5, 10]))
    axes[0].set(xlim=(min(axes[0].get_xlim()[0], 0), 1.01), ylim=(0, 1.08 * axes[0].get_ylim()[1]))
    return figure


def _on_noisy_domain(scores: Scores, request: Request) -> ResultSlice:
    """One domain that has noise, at its highest rate."""
    candidates = [domain for domain in scores.domains() if max(scores.noises(domain))]
    if not candidates or request.noise == 0:
        raise NotApplicable("This figure needs corrupted labels.", "Run with noise, such as `noise: 0.2`.")
    if request.noise is not None:
        candidates = scores.domains(scores.find_noise(request.noise))
    domain = named_domain(scores, request) or example_domain(candidates)
    noise = scores.find_noise(request.noise or max(scores.noises(domain)), domain)
    return ResultSlice(scores, request, [noise], [domain])


@figure_view(
    "weights",
    "Boosting's weight on the cases whose labels were corrupted.",
    options=("domains", "noise", "methods", "fold"),
    scope=_on_noisy_domain,
    order=80,
    on_page=once,
)
def weights(chosen: ResultSlice) -> Plot:
    scores, domain, noise, fold = chosen.scores, chosen.domain, chosen.noise, chosen.request.fold
    if len(chosen.request.methods) > 1:
        raise InputError("This figure shows one method at a time.", "Give ", Option("methods"), " once.")
    _check_fold(scores, domain, fold)
    wanted = chosen.methods if chosen.request.methods else methods_with(scores, lambda one: one.reweights)
    if not (score := next(chosen.each_score(wanted), None)):
        raise chosen.refusal(f"This figure needs results of boosting on {domain}.")
    cell = scores.results.cell(*score.series, 0, fold)
    share = _corrupted_share(cell, score, fold)
    corrupted, clean = cell.n_corrupted, cell.n_train - cell.n_corrupted

    figure, (top, bottom) = panels(2, 2.1, "Round", sharex=True)
    rounds = np.arange(1, len(share) + 1)
    colour = method_style(scores, score.series.method)["color"]
    marker = "o" if len(share) < 25 else ""
    (corrupted_line,) = top.plot(rounds, share * cell.n_train / corrupted, color=colour, marker=marker)
    (clean_line,) = top.plot(rounds, (1 - share) * cell.n_train / clean, "--", color=GREY, marker=marker)
    top.set(ylabel="Mean weight per case", ylim=(0, None))
    bottom.plot(rounds, share, color=colour, marker=marker)
    equal_line = bottom.axhline(corrupted / cell.n_train, color=GREY, linestyle=":")
    bottom.set(ylabel="Share of all the weight", ylim=(0, 1), yticks=np.linspace(0, 1, 5))
    bottom.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    return Plot(
        figure,
        f"Weight on corrupted cases in {notes.domain_name(scores, domain)}, {notes.at_noise(noise)}",
        [
            f"By {method_label(scores, score.series.method)} with {score.pruning_at(0, fold)} trees, "
            f"on the training cases of {_split(scores, domain, fold)}. Weights average 1.",
            *notes.peek_notes(scores),
            *notes.noise_notes(scores, [domain], [noise]),
            *notes.stand_in_notes(scores, [domain]),
        ],
        {
            f"{spell_cases(corrupted)} corrupted": corrupted_line,
            f"{spell_cases(clean)} uncorrupted": clean_line,
            "Share at equal weights": equal_line,
        },
    )


def _corrupted_share(cell: Cell, score: Score, fold: int) -> Floats:
    """The share of all the weight that the corrupted cases had in each round."""
    domain, noise, method = score.series
    if not 0 < cell.n_corrupted < cell.n_train:
        some, total = spell_cases(cell.n_corrupted), spell_cases(cell.n_train)
        corrupted = f"{some} of {domain}'s {total} training cases are corrupted"
        fix = "Choose another ", Option("domains"), " or ", Option("noise"), "."
        raise InputError(f"At noise {noise:g}, {corrupted}, so there is nothing to compare.", *fix)
    if not (share := cell.outcomes[score.pruning_at(0, fold)].record.get("watched_weight")):
        raise InputError(
            f"{method} does not reweight its cases.", "Choose boosting with ", Option("methods"), "."
        )
    return np.array(share)


def _check_fold(scores: Scores, domain: str, fold: int) -> None:
    if not 0 <= fold < (count := scores.results.design.n_folds(domain)):
        raise InputError(
            f"{domain} has no fold {fold}.", "Choose a ", Option("fold"), f" from 0 to {count - 1}."
        )


def _split(scores: Scores, domain: str, fold: int) -> str:
    """Which split a figure shows, in words."""
    evaluation = scores.results.config.evaluation
    repeat = " (first repeat)" if evaluation.repeats > 1 else ""
    if scores.results.domains[domain].design == "holdout":
        return f"its train/test split{repeat}"
    return f"fold {fold} of the {evaluation.folds}-fold cross-validation{repeat}"
