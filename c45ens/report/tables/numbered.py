"""Tables 1 to 3: error rates, and wins, losses and ties, for any domains and methods.

In the paper's own study, they are laid out as the printed ones are.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from c45ens.analysis.comparison import WinCount, count_all_wins, surviving_wins, win_frame
from c45ens.analysis.metrics import TIE_TOLERANCE
from c45ens.analysis.ranking import rank_methods
from c45ens.analysis.scores import Score, Scores, error_frame
from c45ens.analysis.significance import LEVEL
from c45ens.common.errors import InputError, Option
from c45ens.common.wording import counted, percent
from c45ens.report import notes
from c45ens.report.paper.printed_counts import (
    Contest,
    WinLayout,
    agreement_note,
    printed_counts,
    triangle_layout,
    with_printed_counts,
)
from c45ens.report.paper.publications import DIETTERICH
from c45ens.report.table import Strong, Table
from c45ens.report.view import STYLE_OPTIONS, ResultSlice, at_one_rate, table_view

INCOMPLETE = "‡"
PRUNING_NOTES = {
    "pruned": "C4.5's trees are pruned.",
    "unpruned": "C4.5's trees are not pruned.",
    "inner-cv": "* Pruned trees in most folds, as chosen by a cross-validation within the training data.",
    "best-on-test": "* Pruned trees.",
}


def always(scores: Scores) -> bool:
    """An `is_redundant` for a table that adds nothing to the summary of a run's only domain."""
    return True


@table_view(
    "1",
    "Each method's error rate, or other metric, on each domain, with its 95% confidence interval.",
    options=("noise", "methods", "balanced", "metric", *STYLE_OPTIONS),
    scope=at_one_rate,
    order=10,
    written_by_run=True,
    is_redundant=always,
)
def table_1(chosen: ResultSlice) -> Table:
    if chosen.request.balanced:
        if chosen.scores.metric.name not in ("error", "balanced-error"):
            raise InputError("That is two metrics.", "Leave out ", Option("balanced", None), ".")
        chosen = replace(chosen, scores=chosen.scores.by("balanced-error"))
    scores, noise, domains = chosen.scores, chosen.noise, chosen.domains
    methods = [method for method in chosen.methods if method in scores.methods(noise)]

    header = ["domain", *(notes.heading(scores, method) for method in methods)]
    rows = [[notes.domain_name(scores, domain), *_entries(chosen, domain, methods)] for domain in domains]
    if any(numbers := [scores.results.domains[domain].index for domain in domains]):
        header.insert(0, "#")
        rows = [[str(number or ""), *row] for number, row in zip(numbers, rows, strict=True)]
    n_labels = len(header) - len(methods)

    remarks = [
        f"Estimated by {notes.split_name(scores, domains)}.{notes.noisy_too(scores, noise)}",
        " ".join([PRUNING_NOTES[scores.results.config.pruning], *notes.peek_notes(scores)]),
    ]
    rankings = rank_methods(scores, noise, methods)
    if rankings.testable:
        ranks = {one: f"{rank:.2f}" for one, rank in zip(rankings.methods, rankings.mean_ranks, strict=True)}
        blanks = [""] * (n_labels - 1)
        rows.append([*blanks, "mean rank", *(ranks.get(method, notes.GAP) for method in methods)])
        if rankings.domains != domains:
            count = len(rankings.domains)
            remarks.append(f"Mean ranks are over the {count} domains on which no result is missing.")
    # The note on the pruning has the "peek" warning already.
    remarks += [note for note in chosen.caveats(methods) if note.kind != "peek"]

    data, style = error_frame(scores, noise, methods), chosen.style
    if scores.is_papers_study:
        found = (
            scores.get(domain, noise, method) for domain, method in data[["domain", "method"]].to_numpy()
        )
        data["binomial_ci"] = [score.binomial_limit if score else np.nan for score in found]
        if style.limits:
            remarks.insert(1, "The ± is the paper's binomial limit, which CSV has as binomial_ci.")
    limit = " ± 95% confidence interval" if style.limits else ""
    return Table(
        f"Table 1. {scores.metric.title}{style.unit}{limit}, {notes.at_noise(noise)}",
        header,
        rows,
        remarks,
        data.rename(columns={"balanced_error": "error"}) if chosen.request.balanced else data,
        labels=n_labels,
        bold=f"The {scores.metric.best} of each row is in bold." if len(methods) > 1 else "",
    )


def _entries(chosen: ResultSlice, domain: str, methods: Sequence[str]) -> list[str]:
    scores = chosen.scores
    row = [scores.get(domain, chosen.noise, method) for method in methods]
    pruning_is_chosen = scores.results.config.pruning in ("inner-cv", "best-on-test")
    lowest = min((score.loss for score in row if score), default=0)

    def entry(score: Score) -> str:
        star = "*" if pruning_is_chosen and score.pruned.mean() > 0.5 else ""
        limit = score.binomial_limit if scores.is_papers_study else score.limit
        text = star + chosen.style.with_limit(score.value, limit)
        return Strong(text) if len(row) > 1 and score.loss - lowest < TIE_TOLERANCE else text

    return [entry(score) if score else notes.GAP for score in row]


@table_view(
    "2",
    "Wins, losses and ties of each pair of methods, over all domains.",
    options=("noise", "test", "metric"),
    scope=at_one_rate,
    order=20,
    written_by_run=True,
    is_redundant=always,
)
def table_2(chosen: ResultSlice) -> Table:
    place = f"on {counted(len(chosen.domains), 'domain')}, {notes.at_noise(chosen.noise)}"
    title = f"Table 2. Wins-losses-ties{notes.by_metric(chosen.scores)} {place}"
    return _win_table(chosen, title, {chosen.noise: chosen.domains})


@table_view(
    "3",
    "The same at each noise rate, over the domains that were run at several.",
    options=("noise", "test", "metric"),
    order=30,
    written_by_run=True,
    is_redundant=lambda scores: len(scores.noises()) == 1,
)
def table_3(chosen: ResultSlice) -> Table:
    scores = chosen.scores
    study = scores.noise_study()
    if chosen.request.noise is not None:
        study = {chosen.noise: study.get(chosen.noise) or list(chosen.domains)}
    domains = [domain for domain in chosen.domains if any(domain in some for some in study.values())]
    place = f"on {counted(len(domains), 'domain')}, by noise rate"
    title = f"Table 3. Wins-losses-ties{notes.by_metric(scores)} {place}"
    return _win_table(replace(chosen, noises=list(study), domains=domains), title, study, by_noise=True)


def compared_methods(scores: Scores) -> list[str]:
    """The run's methods. Raises InputError unless there are two to compare."""
    if len(methods := scores.methods()) < 2:
        raise InputError("This table needs two methods, and the run has one.", "See `c45ens table 1`.")
    return methods


def _win_table(
    chosen: ResultSlice, title: str, study: Mapping[float, Sequence[str]], *, by_noise: bool = False
) -> Table:
    """A matrix of methods by methods for each noise rate of `study`, which gives that rate's domains."""
    scores, test = chosen.scores, chosen.test
    methods = compared_methods(scores)
    layout = WinLayout(methods, methods, list(permutations(methods, 2)))
    if scores.is_papers_study:
        layout = triangle_layout(scores)
    counts = {noise: count_all_wins(scores, domains, noise, test) for noise, domains in study.items()}
    # These three are by noise rate, method and opponent.
    found = {(noise, *pair): won for noise, pairs in counts.items() for pair, won in pairs.items()}
    survivors, printed = {}, {}
    if test != "corrected-t":
        survivors = {key: surviving_wins(scores, *key, won.wins) for key, won in found.items()}
    if scores.is_papers_study and test == "paper":
        printed = printed_counts(scores, study)

    def entry(noise: float, method: str, opponent: str) -> str:
        key = noise, method, opponent
        if (method, opponent) not in layout.pairs or key not in found:
            return ""
        if not any(found[key].counts):
            return notes.GAP
        text = f"{INCOMPLETE if found[key].gaps else ''}{found[key].counts}"
        if key in survivors:
            text += f" ({survivors[key]})"
        if key in printed:
            text += f" / {printed[key]}"
        return text

    header = ["noise", "method", *(notes.heading(scores, opponent) for opponent in layout.columns)]
    rows = [
        [
            percent(noise),
            notes.heading(scores, method),
            *(entry(noise, method, one) for one in layout.columns),
        ]
        for noise in study
        for method in layout.rows
    ]
    if not by_noise:
        header, *rows = (row[1:] for row in (header, *rows))
    test_name = notes.name_of_test(scores, chosen.domains, test)
    remarks = [f"Row against column, by the {test_name}, two-sided at {LEVEL}."]
    data = win_frame(counts)
    if printed:
        remarks.append(
            agreement_note(
                [(found[key].counts, count) for key, count in printed.items() if key[1:] in layout.pairs]
            )
        )
        remarks += notes.departure_notes(DIETTERICH.departures(scores, methods))
        data = with_printed_counts(data, printed)
    if survivors:
        remarks.append(_survivors_note(found, survivors, layout))
    if any(won.gaps and any(won.counts) for won in found.values()):
        remarks.append(f"{INCOMPLETE} Counts fewer domains, since results are missing.")
    remarks += notes.zero_variance_notes(domain for won in found.values() for domain in won.zero_variance)
    remarks += chosen.caveats()
    return Table(title, header, rows, remarks, data, labels=len(header) - len(layout.columns))


def _survivors_note(
    found: Mapping[Contest, WinCount], survivors: Mapping[Contest, int], layout: WinLayout
) -> str:
    correction = "the Nadeau-Bengio correction for overlapping training sets"
    wins = counted(sum(len(won.wins) for won in found.values()), "win")
    n_left = sum(survivors.values())
    survive = "survives" if n_left == 1 else "survive"
    if all(key[1:] in layout.pairs for key in found):
        return f"Of {wins}, {n_left} (in brackets) {survive} {correction}."
    # A triangle shows a column's wins as the row's losses, with no brackets of their own.
    return (
        f"Of {wins}, {n_left} {survive} {correction}. That counts the wins of rows and of "
        "columns; the brackets hold the row's that survive."
    )
