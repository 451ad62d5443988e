"""Why label noise makes bagging diverse: the question that Dietterich (2000) leaves open.

The paper supposes that it is because each bag leaves out some mislabelled cases. We know which cases those
are, so here the bootstrap is applied to them alone, to the clean ones alone, or to as many clean ones. The
cells, the tables and the figure go to results/noise-diversity.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import click
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from c45ens.analysis.comparison import Count, compare
from c45ens.analysis.diversity import kappa_error
from c45ens.analysis.scores import Score, Scores
from c45ens.common.pictures import WIDTH, write_picture
from c45ens.experiment.cell import PRUNINGS
from c45ens.report import notes
from c45ens.report.canvas import BLUE, GREY, Plot, styled
from c45ens.report.paper.facts import NOISE, NOISE_DOMAINS
from c45ens.report.table import Table
from studies.running import POINTS, RESULTS, paper_config, run, write_tables

FOLDER = RESULTS / "noise-diversity"
NO_NOISE, ONE_TREE = "all, without noise", "none: one tree"

# Which cases are resampled, under noise.
ARMS: Mapping[str, Mapping[str, Any]] = {
    "all": {},
    "the clean": {"cases": "clean"},
    "the mislabelled": {"cases": "mislabelled"},
    "a clean fifth": {"cases": "as many clean"},
    "the mislabelled, only left out": {"cases": "mislabelled", "repeats": False},
    "a clean fifth, only left out": {"cases": "as many clean", "repeats": False},
    "the mislabelled, only repeated": {"cases": "mislabelled", "omits": False},
    "a clean fifth, only repeated": {"cases": "as many clean", "omits": False},
}
# The control of an arm that resamples the mislabelled cases does the same to as many clean ones.
CONTROLS = {arm: arm.replace("the mislabelled", "a clean fifth") for arm in ARMS if "mislabelled" in arm}


class Measured(NamedTuple):
    """One arm on one domain, with one pruning."""

    score: Score
    kappa: float  # the mean over pairs of members, and then over folds


Findings = Mapping[tuple[str, str], list[Measured]]  # by pruning and arm, for each of `NOISE_DOMAINS`


def configs() -> dict[str, dict[str, Any]]:
    """By the name of their result folders. The test labels are clean, so that the errors are true ones."""
    paper = paper_config()
    shared = paper | {"domain": NOISE_DOMAINS, "evaluation": paper["evaluation"] | {"test_labels": "clean"}}
    method = {"name": "studies.partial_bagging.PARTIAL_BAGGING"}
    arms = [{**method, "label": label, **options} for label, options in ARMS.items()]
    return {
        "clean": shared | {"method": [{**method, "label": NO_NOISE}]},
        "noisy": shared | {"method": [*arms, {"name": "c45", "label": ONE_TREE}], "noise": NOISE},
    }


def measure(scores: Scores) -> Findings:
    findings: dict[tuple[str, str], list[Measured]] = {}
    (noise,) = scores.noises()
    for arm in scores.methods():
        for domain in NOISE_DOMAINS:
            cells = scores.results.cells(scores.results.design.cells(scores[domain, noise, arm].series))
            for pruning in PRUNINGS:
                score = scores.get(domain, noise, arm, pruning)
                assert score
                kappas = (
                    kappa_error(cell.outcomes[pruning].member_predictions, cell.truth).kappa.mean()
                    for cell in cells
                )
                kappa = 1.0 if arm == ONE_TREE else fmean(kappas)  # a tree agrees with itself
                findings.setdefault((pruning, arm), []).append(Measured(score, kappa))
    return findings


def arms_of(findings: Findings) -> list[str]:
    return list(dict.fromkeys(arm for _, arm in findings))


def summary_table(findings: Findings, pruning: str) -> Table:
    rows = []
    for arm in arms_of(findings):
        own = findings[pruning, arm]
        row = [
            arm,
            f"{fmean(one.kappa for one in own):.3f}",
            POINTS.number(fmean(one.score.error for one in own)),
        ]
        if arm not in CONTROLS:
            rows.append([*row, "", ""])
            continue
        pairs = list(zip(own, findings[pruning, CONTROLS[arm]], strict=True))
        n_more_diverse = sum(one.kappa < control.kappa for one, control in pairs)
        wins = Count.of([compare(one.score, control.score, "corrected-t").outcome for one, control in pairs])
        rows.append([*row, f"{n_more_diverse} of {len(pairs)}", str(wins)])
    header = ["resampled", "mean kappa", "mean error (%)", "more diverse", "lower error"]
    note = (
        "The last two columns set an arm against its control, the row below it. They give the domains on "
        "which its kappa is lower, and its wins-losses-ties by the corrected t test."
    )
    return Table(f"Bagging of some of the cases, with {pruning} trees", header, rows, [note])


def domain_table(findings: Findings, pruning: str) -> Table:
    rows = [
        [arm, *(f"{one.kappa:.2f} / {POINTS.number(one.score.error)}" for one in findings[pruning, arm])]
        for arm in arms_of(findings)
    ]
    return Table(f"Kappa / error in percent, with {pruning} trees", ["resampled", *NOISE_DOMAINS], rows)


def design_notes(scores: Scores) -> Iterator[str]:
    yield (
        f"200 trees vote. {NOISE:.0%} of the training labels are wrong, and the test labels are clean. "
        f"Estimated by {notes.split_name(scores, NOISE_DOMAINS)}."
    )
    yield "A lower κ is more diverse. A case that is not resampled counts once in every bag."
    yield from map(notes.without_mark, notes.stand_in_notes(scores, NOISE_DOMAINS))


def draw(findings: Findings, remarks: list[str]) -> Plot:
    arms = arms_of(findings)
    figure = Figure(figsize=(WIDTH, 5.8))
    axes = figure.subplots(len(PRUNINGS), 2, sharey=True, sharex="col")
    legend: dict[str, Artist] = {}
    for pruning, row in zip(PRUNINGS, axes, strict=True):
        kappas = np.array([[one.kappa for one in findings[pruning, arm]] for arm in arms])
        errors = np.array([[100 * one.score.error for one in findings[pruning, arm]] for arm in arms])
        for ax, values in zip(row, (kappas, errors), strict=True):
            places = np.arange(len(arms))
            legend["A domain"], *_ = ax.plot(values, places, "o", color=GREY, ms=3, mew=0, zorder=3)
            (legend["Their mean"],) = ax.plot(values.mean(axis=1), places, "D", color=BLUE, ms=5.5)
        row[0].set_title(f"{pruning.capitalize()} trees")
        row[0].set_ylabel("Cases resampled")
    axes[0, 0].set_yticks(range(len(arms)), arms)
    axes[0, 0].invert_yaxis()
    axes[-1, 0].set_xlabel("Members' mean κ")
    axes[-1, 1].set(xlabel="Ensemble's error (%)", xlim=(0, None))
    return Plot(figure, "Bagging under label noise, when only some cases are resampled", remarks, legend)


def write_findings(clean: Scores, noisy: Scores, folder: Path) -> None:
    findings = {**measure(clean), **measure(noisy)}
    tables = [table(findings, pruning) for table in (summary_table, domain_table) for pruning in PRUNINGS]
    write_tables(folder / "tables" / "summary.md", *tables)
    with styled():
        write_picture(folder / "figures" / "diversity.png", draw(findings, list(design_notes(noisy))).encode)


@click.command(help=__doc__)
def main() -> None:
    clean, noisy = (run(config, FOLDER / name) for name, config in configs().items())
    write_findings(clean, noisy, FOLDER)


if __name__ == "__main__":
    main()
