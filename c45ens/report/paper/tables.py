"""The paper's findings beside a run's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from c45ens.analysis.scores import Scores
from c45ens.report import notes
from c45ens.report.paper.claims import CLAIMS
from c45ens.report.paper.criteria import Verdict
from c45ens.report.paper.diagnostics import diagnose
from c45ens.report.paper.evidence import domain_labels, gather, method_labels
from c45ens.report.paper.facts import NOISE, PAPER
from c45ens.report.table import Strong, Table

_UNLIKE = "Unlike in the paper"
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
    departures = [note for note in claims.notes if note.startswith(_UNLIKE)]
    return Opening(CITATION, claims.notes[0], departures, failed, partly)


def _summary(verdicts: Counter[str]) -> str:
    if not (tested := verdicts.total() - verdicts[Verdict.NOT_TESTED]):
        return "This run tests none of the claims: they are about the paper's own domains."
    return (
        f"Claims of Dietterich (2000) tested: {tested} of {verdicts.total()}. "
        f"Hold: {verdicts[Verdict.HOLDS]}. Partly hold: {verdicts[Verdict.PARTLY]}. "
        f"Do not hold: {verdicts[Verdict.FAILS]}."
    )


def claims_table(scores: Scores, *, test: str | None = None) -> Table:
    """Each of the paper's findings beside this run's, with a verdict."""
    test = test or scores.test
    evidence = gather(scores, diagnose(scores), test)
    rows = [[claim.key, claim.text, claim.paper, *map(str, claim.judge(evidence))] for claim in CLAIMS]
    data = pd.DataFrame(rows, columns=["id", "claim", "paper", "ours", "verdict"])
    return Table(
        "The findings of Dietterich (2000) beside this run's",
        ["Id", "Claim", "Paper", "Ours", "Verdict"],
        [[*row[:-1], row[-1] if row[-1] == Verdict.NOT_TESTED else Strong(row[-1])] for row in rows],
        [
            _summary(Counter(row[-1] for row in rows)),
            *_design_notes(scores, test),
            "Each verdict follows a rule that was fixed beforehand: c45ens table rules lists them.",
        ],
        data.assign(rule=[claim.statement for claim in CLAIMS]),
        prose=True,
    )


def without_untested(claims: Table) -> Table:
    return replace(claims, rows=[row for row in claims.rows if Verdict.NOT_TESTED not in row])


def rules_table(scores: Scores) -> Table:
    """The rules by which the claims table reaches its verdicts."""
    keys: dict[str, list[str]] = {}
    for claim in CLAIMS:
        keys.setdefault(claim.statement, []).append(claim.key)
    rows = [
        [f"{ids[0]} to {ids[-1]}" if len(ids) > 3 else ", ".join(ids), rule] for rule, ids in keys.items()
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
    return [
        f"Estimated by {notes.split_name(scores, domains)}, with {tree.variant} trees and pruning confidence "
        f"{tree.confidence:g}. Wins and losses are by the {notes.name_of_test(scores, domains, test)}.",
        *([f"{_UNLIKE}: {'; '.join(departures)}."] if departures else []),
        *(
            note.removeprefix(f"{notes.STAND_IN} ")
            for note in notes.caveats(scores, domains, [0, NOISE], list(method_labels(scores).values()))
        ),
    ]
