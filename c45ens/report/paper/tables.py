"""The paper's claims beside a run's findings, and the criteria that judge them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from c45ens.analysis.scores import Scores
from c45ens.report import notes
from c45ens.report.notes import Note
from c45ens.report.paper.claims import CLAIMS, Claim
from c45ens.report.paper.criteria import Verdict
from c45ens.report.paper.diagnostics import diagnose
from c45ens.report.paper.evidence import domain_labels, gather, method_labels
from c45ens.report.paper.facts import NOISE, PAPER
from c45ens.report.table import Column, Strong, Table, tabulate
from c45ens.report.view import ResultSlice, table_view

CITATION = (
    "Thomas G. Dietterich (2000). An Experimental Comparison of Three Methods for Constructing Ensembles of "
    "Decision Trees: Bagging, Boosting, and Randomization. Machine Learning 40, 139–157."
)


class Opening(NamedTuple):
    """What a report says first. The claims are rows of the claims table."""

    citation: str
    summary: str
    departures: list[str]
    failed: list[Sequence[str]]
    partly: list[Sequence[str]]


def opening(claims: Table) -> Opening:
    failed, partly = (
        [row for row in claims.rows if row[-1] == one] for one in (Verdict.FAILS, Verdict.PARTLY)
    )
    (summary,) = notes.of_kind(claims.notes, "summary")
    return Opening(CITATION, summary, notes.of_kind(claims.notes, "departure"), failed, partly)


def _summary(verdicts: Counter[str]) -> str:
    if not (tested := verdicts.total() - verdicts[Verdict.NOT_TESTED]):
        return "This run tests none of the claims: they are about the paper's own domains."
    return (
        f"Claims of Dietterich (2000) tested: {tested} of {verdicts.total()}. "
        f"Hold: {verdicts[Verdict.HOLDS]}. Partly hold: {verdicts[Verdict.PARTLY]}. "
        f"Do not hold: {verdicts[Verdict.FAILS]}."
    )


@table_view(
    "claims",
    "Each of the paper's findings beside this run's, with a verdict.",
    options=("test",),
    order=100,
)
def claims_table(chosen: ResultSlice) -> Table:
    evidence = gather(chosen.scores, diagnose(chosen.scores), chosen.test)
    judged = {claim.key: claim.judge(evidence) for claim in CLAIMS}
    columns: list[Column[Claim]] = [
        Column("Id", lambda claim: claim.key),
        Column("Claim", lambda claim: claim.text),
        Column("Paper", lambda claim: claim.paper),
        Column("Ours", lambda claim: judged[claim.key].ours),
        Column("Verdict", lambda claim: str(judged[claim.key].verdict), _bold_if_tested),
        Column(None, lambda claim: claim.statement, field="rule"),
    ]
    remarks = [
        Note(_summary(Counter(judgement.verdict for judgement in judged.values())), "summary"),
        *_design_notes(chosen.scores, chosen.test),
        "Each verdict follows a rule that was fixed beforehand: c45ens table rules lists them.",
    ]
    title = "The findings of Dietterich (2000) beside this run's"
    return tabulate(title, CLAIMS, columns, remarks, prose=True)


def _bold_if_tested(verdict: str) -> str:
    return verdict if verdict == Verdict.NOT_TESTED else Strong(verdict)


def without_untested(claims: Table) -> Table:
    return replace(claims, rows=[row for row in claims.rows if Verdict.NOT_TESTED not in row])


@table_view("rules", "The rules by which the claims table reaches its verdicts.", order=110, folded=True)
def criteria_table(chosen: ResultSlice) -> Table:
    keys: dict[str, list[str]] = {}
    for claim in CLAIMS:
        keys.setdefault(claim.statement, []).append(claim.key)
    rows = [
        [f"{ids[0]} to {ids[-1]}" if len(ids) > 3 else ", ".join(ids), statement]
        for statement, ids in keys.items()
    ]
    note = (
        "A claim that meets neither condition does not hold. One that needs what a run lacks is not tested."
    )
    return Table("The rule behind each verdict", ["Claims", "Rule"], rows, [note], prose=True)


def _design_notes(scores: Scores, test: str) -> list[str]:
    """How the run was made, so that no other design's verdicts are taken for those of the paper's."""
    results = scores.results
    if not (domains := list(domain_labels(results).values())):
        return []
    departures = [
        f"{label} has {size} trees, not {PAPER['ensemble_size'][name]}"
        for name, label in method_labels(scores).items()
        if (size := results.methods[label].size) != PAPER["ensemble_size"].get(name)
    ]
    if results.config.pruning != "best-on-test":
        departures.append(f"pruning is {results.config.pruning}, not best-on-test")
    if test != "paper":
        departures.append(f"the test is {test}")
    tree = results.config.tree
    remarks = [
        f"Estimated by {notes.split_name(scores, domains)}, with {tree.variant} trees and pruning confidence "
        f"{tree.confidence:g}. Wins and losses are by the {notes.name_of_test(scores, domains, test)}."
    ]
    if departures:
        remarks.append(Note(f"Unlike in the paper: {'; '.join(departures)}.", "departure"))
    for note in notes.caveats(scores, domains, [0, NOISE], list(method_labels(scores).values())):
        # No name in this table carries the mark that the note would explain.
        remarks.append(note.removeprefix(f"{notes.STAND_IN} ") if note.kind == "stand-in" else note)
    return remarks
