"""What the page says first of a run that tests the paper: its title, its main findings and the verdicts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from c45ens.analysis.scores import Scores
from c45ens.report import notes
from c45ens.report.paper.criteria import ClaimVerdict
from c45ens.report.paper.facts import PAPER
from c45ens.report.paper.publications import DIETTERICH, find_publication
from c45ens.report.paper.published_table import published_table
from c45ens.report.table import Table
from c45ens.report.view import FigureSpec, TableView

# Each with the claims that make it up. The first of those gives the evidence.
MAIN_FINDINGS = {
    "Without label noise, boosting is best, and randomization is level with bagging or slightly ahead.": (
        "2a",
        "2b",
    ),
    "With much label noise, bagging is best, and boosting is the worst ensemble.": ("3a", "3c"),
}
OUTCOMES = {
    ClaimVerdict.FAILS: "does not hold",
    ClaimVerdict.PARTLY: "partly holds",
    ClaimVerdict.HOLDS: "holds",
}  # worst first


class Finding(NamedTuple):
    text: str
    verdict: ClaimVerdict  # the worst of its claims'
    evidence: str

    @property
    def outcome(self) -> str:
        return OUTCOMES[self.verdict]


class Opening(NamedTuple):
    """`failed` and `partly` are rows of the claims table."""

    title: str
    source: str
    is_whole_page: bool  # the run is the paper's study, so the page bears the paper's title
    findings: list[Finding]
    summary: str
    departures: list[str]
    failed: list[Sequence[str]]
    partly: list[Sequence[str]]


def opening(scores: Scores, tested: Table) -> Opening:
    """`tested` is the claims table, without the claims that the run does not test."""
    (summary,) = notes.of_kind(tested.notes, "summary")
    return Opening(
        title=PAPER["title"],
        source=f"{PAPER['author']}, {PAPER['journal']}",
        is_whole_page=scores.is_papers_study,
        findings=list(_findings(tested)),
        summary=summary,
        departures=notes.of_kind(tested.notes, "departure"),
        failed=[row for row in tested.rows if row[-1] == ClaimVerdict.FAILS],
        partly=[row for row in tested.rows if row[-1] == ClaimVerdict.PARTLY],
    )


def _findings(tested: Table) -> Iterator[Finding]:
    ours = {key: text for key, _, _, text, _ in tested.rows}
    verdicts = {key: verdict for key, *_, verdict in tested.rows}
    for text, keys in MAIN_FINDINGS.items():
        if all(key in verdicts for key in keys):
            worst = next(one for one in OUTCOMES if one in [verdicts[key] for key in keys])
            yield Finding(text, worst, f"Our {ours[keys[0]]} (wins-losses-ties).")


def published_views(scores: Scores, tested: Table) -> tuple[list[TableView], list[FigureSpec]]:
    """The table and the figure that set a run beside a paper, if the run tests its claims or repeats it."""
    if tested.rows or find_publication(scores) is not DIETTERICH:
        return [published_table], [FigureSpec("published", "published", {})]
    return [], []
