"""Tables 1 to 3: error rates, and wins, losses and ties, for any domains and methods."""

from collections.abc import Mapping, Sequence

from c45ens.analysis.comparison import count_all_wins, surviving_wins, win_frame
from c45ens.analysis.ranking import rank_methods
from c45ens.analysis.scores import Score, Scores, error_frame
from c45ens.analysis.significance import LEVEL
from c45ens.common.errors import InputError, Option
from c45ens.common.wording import counted, percent
from c45ens.report import notes
from c45ens.report.table import Strong, Table

INCOMPLETE = "‡"
PRUNING_NOTES = {
    "pruned": "C4.5's trees are pruned.",
    "unpruned": "C4.5's trees are not pruned.",
    "inner-cv": "* Pruned trees in most folds, as chosen by a cross-validation within the training data.",
    "best-on-test": "* Pruned trees.",
}


def table_1(
    scores: Scores, *, noise: float | None = None, methods: Sequence[str] = (), balanced: bool = False
) -> Table:
    """Each method's error rate, or other metric, on each domain, with its 95% limit."""
    if balanced:
        if scores.metric.name not in ("error", "balanced-error"):
            raise InputError("That is two metrics.", "Leave out ", Option("balanced", None), ".")
        scores = scores.by("balanced-error")
    noise = scores.find_noise(noise)
    domains = scores.domains(noise)
    methods = [method for method in scores.find_methods(methods) if method in scores.methods(noise)]
    header = ["domain", *methods]
    rows = [
        [notes.domain_name(scores, domain), *_entries(scores, domain, noise, methods)] for domain in domains
    ]
    if any(numbers := [scores.results.domains[domain].index for domain in domains]):
        header.insert(0, "#")
        rows = [[str(number or ""), *row] for number, row in zip(numbers, rows, strict=True)]
    found, ranked = rank_methods(scores, noise, methods), []
    if found.testable:
        ranks = {one: f"{rank:.2f}" for one, rank in zip(found.methods, found.mean_ranks, strict=True)}
        lead = [""] * (len(header) - len(methods) - 1)
        rows.append([*lead, "mean rank", *(ranks.get(method, notes.GAP) for method in methods)])
        if found.domains != domains:
            ranked = [f"Mean ranks are over the {len(found.domains)} domains on which no result is missing."]
    data = error_frame(scores, noise, methods)
    return Table(
        f"Table 1. {scores.metric.title} ± 95% limit, {notes.at_noise(noise)}",
        header,
        rows,
        [
            f"Estimated by {notes.split_name(scores, domains)}.{notes.noisy_too(scores, noise)}",
            " ".join([PRUNING_NOTES[scores.results.config.pruning], *notes.peek_notes(scores)]),
            *ranked,
            *(note for note in notes.caveats(scores, domains, [noise], methods) if note != notes.PEEK),
        ],
        data.rename(columns={"balanced_error": "error"}) if balanced else data,
        labels=len(header) - len(methods),
        bold=f"The {scores.metric.best} of each row is in bold." if len(methods) > 1 else "",
    )


def _entries(scores: Scores, domain: str, noise: float, methods: Sequence[str]) -> list[str]:
    row = [scores.get(domain, noise, method) for method in methods]
    chosen = scores.results.config.pruning in ("inner-cv", "best-on-test")
    lowest = min((score.loss for score in row if score), default=0)

    def entry(score: Score) -> str:
        star = "*" if chosen and score.pruned.mean() > 0.5 else ""
        text = f"{star}{score.value:.4f}±{score.limit:.4f}"
        return Strong(text) if len(row) > 1 and score.loss - lowest < 1e-12 else text

    return [entry(score) if score else notes.GAP for score in row]


def table_2(scores: Scores, *, noise: float | None = None, test: str | None = None) -> Table:
    """Wins, losses and ties of each pair of methods, over all domains."""
    noise = scores.find_noise(noise)
    domains = scores.domains(noise)
    place = f"on {counted(len(domains), 'domain')}, {notes.at_noise(noise)}"
    title = f"Table 2. Wins-losses-ties{notes.by_metric(scores)} {place}"
    return _win_table(scores, title, {noise: domains}, test or scores.test)


def table_3(scores: Scores, *, noise: float | None = None, test: str | None = None) -> Table:
    """The same at each noise rate, over the domains that were run at several."""
    study = scores.noise_study()
    if noise is not None:
        noise = scores.find_noise(noise)
        study = {noise: study.get(noise) or scores.domains(noise)}
    count = len({domain for domains in study.values() for domain in domains})
    title = f"Table 3. Wins-losses-ties{notes.by_metric(scores)} on {counted(count, 'domain')}, by noise rate"
    return _win_table(scores, title, study, test or scores.test, by_noise=True)


def compared_methods(scores: Scores) -> list[str]:
    if len(methods := scores.methods()) < 2:
        raise InputError("This table needs two methods, and the run has one.", "See `c45ens table 1`.")
    return methods


def _win_table(
    scores: Scores, title: str, study: Mapping[float, Sequence[str]], test: str, *, by_noise: bool = False
) -> Table:
    methods = compared_methods(scores)
    counts = {noise: count_all_wins(scores, domains, noise, test) for noise, domains in study.items()}
    corrected = test == "corrected-t"
    survivors = {
        (noise, *pair): surviving_wins(scores, noise, *pair, won.wins)
        for noise, pairs in counts.items()
        for pair, won in pairs.items()
        if not corrected
    }

    def entry(noise: float, method: str, opponent: str) -> str:
        if (won := counts[noise].get((method, opponent))) is None:
            return ""
        if not any(won.counts):
            return notes.GAP
        firm = "" if corrected else f" ({survivors[noise, method, opponent]})"
        return f"{INCOMPLETE if won.gaps else ''}{won.counts}{firm}"

    header = ["noise", "method", *methods]
    rows = [
        [percent(noise), method, *(entry(noise, method, opponent) for opponent in methods)]
        for noise in study
        for method in methods
    ]
    if not by_noise:
        header, *rows = (row[1:] for row in (header, *rows))
    domains = [domain for domain in scores.domains() if any(domain in some for some in study.values())]
    found = [won for pairs in counts.values() for won in pairs.values()]
    remarks = [
        f"Row against column, by the {notes.name_of_test(scores, domains, test)}, two-sided at {LEVEL}."
    ]
    if not corrected:
        remarks.append(
            f"Of {counted(sum(len(won.wins) for won in found), 'win')}, {sum(survivors.values())} "
            "(in brackets) survive the Nadeau-Bengio correction for overlapping training sets."
        )
    if any(won.gaps and any(won.counts) for won in found):
        remarks.append(f"{INCOMPLETE} Counts fewer domains, since results are missing.")
    remarks += notes.zero_variance_notes(domain for won in found for domain in won.zero_variance)
    remarks += notes.caveats(scores, domains, study)
    return Table(title, header, rows, remarks, win_frame(counts), labels=len(header) - len(methods))
