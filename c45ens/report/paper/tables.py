"""The paper's claims beside a run's findings, and the criteria that judge them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from c45ens.analysis.scores import Scores
from c45ens.common.wording import listed
from c45ens.report import notes
from c45ens.report.notes import Note
from c45ens.report.paper.claims import CLAIMS, Claim
from c45ens.report.paper.criteria import ClaimVerdict, Judgement
from c45ens.report.paper.diagnostics import diagnose
from c45ens.report.paper.evidence import gather
from c45ens.report.paper.facts import NOISE
from c45ens.report.paper.publications import DIETTERICH, domain_labels
from c45ens.report.table import Column, Strong, Table, tabulate
from c45ens.report.view import ResultSlice, table_view


def _summary(judged: Mapping[str, Judgement]) -> str:
    """The count of each verdict. The claims whose rules came late are kept out of it."""
    verdicts = Counter(judged[claim.key].verdict for claim in CLAIMS if not claim.is_late)
    late = [
        f"{claim.key} ({judged[claim.key].verdict})"
        for claim in CLAIMS
        if claim.is_late and judged[claim.key].verdict != ClaimVerdict.NOT_TESTED
    ]
    if not (tested := verdicts.total() - verdicts[ClaimVerdict.NOT_TESTED]):
        return "This run tests none of the claims: they are about the paper's own domains."
    summary = (
        f"Claims of Dietterich (2000) tested: {tested} of {verdicts.total()}. "
        f"Hold: {verdicts[ClaimVerdict.HOLDS]}. Partly hold: {verdicts[ClaimVerdict.PARTLY]}. "
        f"Do not hold: {verdicts[ClaimVerdict.FAILS]}."
    )
    if late:
        summary += f" Not counted, since their rules were written after the run: {listed(late)}."
    return summary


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
        Column("Claim", lambda claim: claim.shown_text),
        Column("Paper", lambda claim: claim.paper),
        Column("Ours", lambda claim: judged[claim.key].ours),
        Column("Verdict", lambda claim: str(judged[claim.key].verdict), _bold_if_tested),
        Column(None, lambda claim: claim.statement, field="rule"),
    ]
    remarks = [
        Note(_summary(judged), "summary"),
        *_design_notes(chosen.scores, chosen.test),
        "Each verdict follows a rule that was fixed beforehand, unless its claim says otherwise: "
        "c45ens table rules lists them.",
    ]
    title = "The findings of Dietterich (2000) beside this run's"
    return tabulate(title, CLAIMS, columns, remarks, prose=True)


def _bold_if_tested(verdict: str) -> str:
    return verdict if verdict == ClaimVerdict.NOT_TESTED else Strong(verdict)


def without_untested(claims: Table) -> Table:
    return replace(claims, rows=[row for row in claims.rows if ClaimVerdict.NOT_TESTED not in row])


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
    if not (domains := list(domain_labels(scores).values())):
        return []
    methods = list(DIETTERICH.method_labels(scores).values())
    departures = DIETTERICH.departures(scores, methods)
    if test != "paper":
        departures.append(f"the test is {test}")
    tree = results.config.tree
    remarks = [
        f"Estimated by {notes.split_name(scores, domains)}, with {tree.variant} trees and pruning confidence "
        f"{tree.confidence:g}. Wins and losses are by the {notes.name_of_test(scores, domains, test)}."
    ]
    remarks += notes.departure_notes(departures)
    for note in notes.caveats(scores, domains, [0, NOISE], methods):
        remarks.append(notes.without_mark(note) if note.kind == "stand-in" else note)
    return remarks
