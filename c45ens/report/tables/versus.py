"""A run beside a baseline run that was made another way."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import pandas as pd

from c45ens.analysis.comparison import Count, compare
from c45ens.analysis.metrics import ERROR
from c45ens.analysis.scores import Scores
from c45ens.analysis.sensitivity import Match, Versus
from c45ens.common.errors import InputError
from c45ens.common.wording import listed, percent
from c45ens.experiment.folder.layout import PAPER_RUN
from c45ens.experiment.folder.results import Results
from c45ens.report import notes
from c45ens.report.table import Column, NumberStyle, Table, tabulate
from c45ens.report.view import NUMBER_OPTIONS, ResultSlice, table_view


@table_view(
    "versus",
    "Each error rate beside that of a baseline run.",
    options=("baseline", "test", "metric", *NUMBER_OPTIONS),
    order=130,
)
def versus_table(chosen: ResultSlice) -> Table:
    scores, style, versus = chosen.scores, chosen.style, _versus(chosen)
    matched = {method for domains in versus.matches.values() for row in domains.values() for method in row}
    methods = [method for method in scores.methods() if method in matched]
    rows, records = [], []
    for noise, domains in versus.matches.items():
        for domain, matches in domains.items():
            entries = dict.fromkeys(methods, notes.GAP)
            for method, match in matches.items():
                ours, theirs = match.ours.value, match.baseline.value
                found = compare(match.ours, match.baseline, chosen.test) if match.paired else None
                star = "*" if found and found.outcome else ""
                entries[method] = f"{star}{style.number(ours)} / {style.number(theirs)}"
                records.append((domain, noise, method, ours, theirs, ours - theirs, found and found.p))
            rows.append([percent(noise), notes.domain_name(scores, domain), *entries.values()])
        complete = [matches for matches in domains.values() if len(matches) == len(methods)]
        if len(complete) > 1:
            means = [_means([matches[method] for matches in complete], style) for method in methods]
            rows.append([percent(noise), f"mean of {len(complete)}", *(both for both, _ in means)])
            rows.append([percent(noise), "difference", *(difference for _, difference in means)])
    data = pd.DataFrame(
        records, columns=["domain", "noise", "method", scores.metric.column, "baseline", "difference", "p"]
    )
    remarks = []
    if tested := data.loc[data["p"].notna(), "domain"].unique().tolist():
        test_name = notes.name_of_test(scores, tested, chosen.test)
        remarks.append(f"* The runs differ significantly, by the {test_name}.")
    if untested := data.loc[data["p"].isna(), "domain"].unique().tolist():
        remarks.append(f"Not tested, since the runs' cases or folds differ: {listed(untested)}.")
    return Table(
        f"{'Error rates' if scores.metric is ERROR else scores.metric.title}{style.unit}: {_names(versus)}",
        ["noise", "domain", *methods],
        rows,
        [*remarks, *_versus_notes(versus)],
        data,
        labels=2,
    )


def _means(matches: Sequence[Match], style: NumberStyle) -> tuple[str, str]:
    """Both runs' means, and their difference."""
    ours = fmean(match.ours.value for match in matches)
    theirs = fmean(match.baseline.value for match in matches)
    return f"{style.number(ours)} / {style.number(theirs)}", style.number(ours - theirs, "+")


class _Counts(NamedTuple):
    noise: float
    method: str
    opponent: str
    ours: Count
    theirs: Count
    n_changed: int  # domains on which the outcome differs


@table_view(
    "versus-wins",
    "Each win-loss-tie count beside that of a baseline run.",
    options=("baseline", "test", "metric"),
    order=140,
)
def versus_wins_table(chosen: ResultSlice) -> Table:
    scores, versus = chosen.scores, _versus(chosen)
    rows = []
    for noise in versus.matches:
        for method, opponent, outcomes in versus.outcomes(noise, chosen.test):
            ours, theirs = (Count.of(column) for column in zip(*outcomes.values(), strict=True))
            n_changed = sum(one != other for one, other in outcomes.values())
            rows.append(_Counts(noise, method, opponent, ours, theirs, n_changed))
    if not rows:
        raise InputError("The two runs have no pair of methods in common.", "See `c45ens table versus`.")
    columns: list[Column[_Counts]] = [
        Column("noise", lambda row: row.noise, percent),
        Column("domains", lambda row: sum(row.ours)),
        Column("method", lambda row: row.method),
        Column("opponent", lambda row: row.opponent),
        Column("counts", lambda row: f"{row.ours} / {row.theirs}", field=None),
        Column(None, lambda row: row.ours.wins, field="wins"),
        Column(None, lambda row: row.ours.losses, field="losses"),
        Column(None, lambda row: row.ours.ties, field="ties"),
        Column(None, lambda row: row.theirs.wins, field="baseline_wins"),
        Column(None, lambda row: row.theirs.losses, field="baseline_losses"),
        Column(None, lambda row: row.theirs.ties, field="baseline_ties"),
        Column("domains changed", lambda row: row.n_changed, field="changed"),
    ]
    test_name = notes.name_of_test(scores, versus.domains, chosen.test)
    remarks = [f"By the {test_name}, on the domains that both runs have."]
    if versus.borrowed:
        remarks.append(f"Taken from the baseline, on the same folds: {listed(versus.borrowed)}.")
    title = f"Wins-losses-ties{notes.by_metric(scores)}: {_names(versus)}"
    return tabulate(title, rows, columns, [*remarks, *_versus_notes(versus)], labels=4)


def _versus(chosen: ResultSlice) -> Versus:
    baseline = Results(chosen.request.baseline or PAPER_RUN)
    return Versus(chosen.scores, Scores(baseline, chosen.scores.metric.name))


def _names(versus: Versus) -> str:
    return f"{versus.run.results.name} / {versus.baseline.results.name}"


def _versus_notes(versus: Versus) -> list[str]:
    ours, theirs = (
        f"{config.tree.variant} trees, pruning: {config.pruning}"
        for config in (versus.run.results.config, versus.baseline.results.config)
    )
    caveats = notes.caveats(versus.run, versus.domains)
    counterparts = [versus.counterparts[domain] for domain in versus.domains]
    return [
        f"Before the slash: this run ({ours}). After it: the baseline ({theirs}).",
        *caveats,
        *(
            f"Baseline: {note}"
            for note in notes.caveats(versus.baseline, counterparts)
            if note not in caveats
        ),
    ]
