"""Tables 1 to 3: error rates, and wins, losses and ties, for any domains and methods."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from c45ens.analysis.comparison import count_all_wins, surviving_wins, win_frame
from c45ens.analysis.metrics import TIE_TOLERANCE
from c45ens.analysis.ranking import rank_methods
from c45ens.analysis.scores import Score, Scores, error_frame
from c45ens.analysis.significance import LEVEL
from c45ens.common.errors import InputError, Option
from c45ens.common.wording import counted, percent
from c45ens.report import notes
from c45ens.report.table import Strong, Table
from c45ens.report.view import ResultSlice, at_one_rate, table_view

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
    "Each method's error rate, or other metric, on each domain, with its 95% limit.",
    options=("noise", "methods", "balanced", "metric"),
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

    header = ["domain", *methods]
    rows = [
        [notes.domain_name(scores, domain), *_entries(scores, domain, noise, methods)] for domain in domains
    ]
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

    data = error_frame(scores, noise, methods)
    return Table(
        f"Table 1. {scores.metric.title} ± 95% limit, {notes.at_noise(noise)}",
        header,
        rows,
        remarks,
        data.rename(columns={"balanced_error": "error"}) if chosen.request.balanced else data,
        labels=n_labels,
        bold=f"The {scores.metric.best} of each row is in bold." if len(methods) > 1 else "",
    )


def _entries(scores: Scores, domain: str, noise: float, methods: Sequence[str]) -> list[str]:
    row = [scores.get(domain, noise, method) for method in methods]
    pruning_is_chosen = scores.results.config.pruning in ("inner-cv", "best-on-test")
    lowest = min((score.loss for score in row if score), default=0)

    def entry(score: Score) -> str:
        star = "*" if pruning_is_chosen and score.pruned.mean() > 0.5 else ""
        text = f"{star}{score.value:.4f}±{score.limit:.4f}"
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
    counts = {noise: count_all_wins(scores, domains, noise, test) for noise, domains in study.items()}
    corrected = test == "corrected-t"
    survivors = {}
    if not corrected:
        for noise, pairs in counts.items():
            for pair, won in pairs.items():
                survivors[noise, *pair] = surviving_wins(scores, noise, *pair, won.wins)

    def entry(noise: float, method: str, opponent: str) -> str:
        if (won := counts[noise].get((method, opponent))) is None:
            return ""
        if not any(won.counts):
            return notes.GAP
        surviving = "" if corrected else f" ({survivors[noise, method, opponent]})"
        return f"{INCOMPLETE if won.gaps else ''}{won.counts}{surviving}"

    header = ["noise", "method", *methods]
    rows = [
        [percent(noise), method, *(entry(noise, method, opponent) for opponent in methods)]
        for noise in study
        for method in methods
    ]
    if not by_noise:
        header, *rows = (row[1:] for row in (header, *rows))
    found = [won for pairs in counts.values() for won in pairs.values()]
    test_name = notes.name_of_test(scores, chosen.domains, test)
    remarks = [f"Row against column, by the {test_name}, two-sided at {LEVEL}."]
    if not corrected:
        remarks.append(
            f"Of {counted(sum(len(won.wins) for won in found), 'win')}, {sum(survivors.values())} "
            "(in brackets) survive the Nadeau-Bengio correction for overlapping training sets."
        )
    if any(won.gaps and any(won.counts) for won in found):
        remarks.append(f"{INCOMPLETE} Counts fewer domains, since results are missing.")
    remarks += notes.zero_variance_notes(domain for won in found for domain in won.zero_variance)
    remarks += chosen.caveats()
    return Table(title, header, rows, remarks, win_frame(counts), labels=len(header) - len(methods))
