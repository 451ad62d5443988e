"""The evidence behind docs/reproduction.md: how the claims that do not fully hold vary with the seed.

It reads results/paper, results/seeds and results/unfiltered. Kappa needs their cells, and computes any
that are absent.
"""

from itertools import combinations
from pathlib import Path

import click
import numpy as np

from c45ens.analysis.comparison import compare, count_wins
from c45ens.analysis.diversity import kappa_error
from c45ens.analysis.scores import PAPER_METHODS, Scores
from c45ens.analysis.sensitivity import each_repeat
from c45ens.experiment.cell import PRUNINGS
from c45ens.experiment.folder.results import Results
from c45ens.experiment.running.recomputing import recompute
from c45ens.report.paper.facts import ENSEMBLES, PAPER
from c45ens.report.rendering import render
from c45ens.report.table import Table


def single_tree_wins(seeds: list[Scores]) -> Table:
    rows = [
        [str(repeat), method, domain]
        for repeat, scores in enumerate(seeds)
        for method in ENSEMBLES
        for domain in count_wins(scores, scores.domains(0), 0, "c45", method).wins
    ]
    return Table("Where C4.5 beats an ensemble (claim 1)", ["repeat", "ensemble", "domain"], rows, labels=3)


def error_cuts(seeds: list[Scores]) -> Table:
    rows = []
    for domain in ("sonar", "breast-y", "horse-colic", "audiology", "sick", "hypo"):
        for method in ENSEMBLES:
            cuts = [1 - scores[domain, 0, method].error / scores[domain, 0, "c45"].error for scores in seeds]
            rows.append([domain, method, *(f"{cut:.0%}" for cut in cuts)])
    header = ["domain", "ensemble", *(f"#{repeat}" for repeat in range(len(seeds)))]
    return Table("The cut in C4.5's error, by repeat (claims 1 and 5)", header, rows, labels=2)


def pruning_matters(scores: Scores, method: str) -> int:
    """On how many domains the pruned and the unpruned method differ significantly."""
    pairs = ([scores.get(domain, 0, method, pruning) for pruning in PRUNINGS] for domain in scores.domains(0))
    return sum(compare(first, second).outcome != 0 for first, second in pairs if first and second)


def pruning_choices(seeds: list[Scores]) -> Table:
    domains = seeds[0].domains(0)
    rows = []
    for method in PAPER_METHODS:
        theirs = np.array([method in PAPER["pruned"][domain] for domain in domains])
        ours = np.array([[s[domain, 0, method].pruning == "pruned" for domain in domains] for s in seeds])
        counts = [
            [pruning_matters(scores, method) for scores in seeds],
            ours.sum(axis=1),
            (ours == theirs).sum(axis=1),
            [(first == second).sum() for first, second in combinations(ours, 2)],
        ]
        rows.append([method, str(theirs.sum()), *(f"{min(count)} to {max(count)}" for count in counts)])
    return Table(
        f"Pruning on {len(domains)} domains: the range over the repeats (claims 6 and P1 to P4)",
        ["method", "paper prunes", "significant", "we prune", "same as the paper", "same in two repeats"],
        rows,
    )


def late_runs(paper: Scores) -> Table:
    rows = []
    for method in ("bagging", "randomization"):
        size = PAPER["converged_within"][method]
        late = {domain: paper[domain, 0, method].converged_at > size for domain in paper.domains(0)}
        slowest = sum(late[domain].sum() for domain in PAPER["slowest"])
        others = np.concatenate(
            [late[domain] for domain in late if domain not in PAPER["slowest"]], axis=None
        )
        rows.append([method, str(slowest + others.sum()), str(slowest), f"{1 - others.mean():.0%}"])
    header = ["method", "late runs", f"on {' and '.join(PAPER['slowest'])}", "in time elsewhere"]
    return Table("Runs that converge late (claims 7a and 7b)", header, rows)


def members(paper: Results, unfiltered: Results) -> Table:
    rows = []
    for domain in ("splice", "segment", "audiology"):
        for results, method in [*((paper, method) for method in ENSEMBLES), (unfiltered, "randomization")]:
            cells = results.cells(
                (domain, 0, method, 0, fold) for fold in range(results.config.evaluation.folds)
            )
            row = [domain, "unfiltered" if results is unfiltered else method]
            for pruning in PRUNINGS:
                diagrams = [
                    kappa_error(cell.outcomes[pruning].member_predictions, cell.truth) for cell in cells
                ]
                means = np.mean(
                    [(diagram.kappa.mean(), diagram.error.mean()) for diagram in diagrams], axis=0
                )
                row += [f"{mean:.3f}" for mean in means]
            rows.append(row)
    header = [
        "domain",
        "ensemble",
        *(f"{pruning} {what}" for pruning in PRUNINGS for what in ("kappa", "error")),
    ]
    return Table("The members' mean kappa and error (claims 8b and 8c)", header, rows, labels=2)


@click.command(help=__doc__)
def main() -> None:
    paper, repeated, unfiltered = (
        Results(Path("results", name), recompute=recompute) for name in ("paper", "seeds", "unfiltered")
    )
    seeds = each_repeat(repeated)
    for table in (
        single_tree_wins(seeds),
        error_cuts(seeds),
        pruning_choices(seeds),
        late_runs(Scores(paper)),
        members(paper, unfiltered),
    ):
        click.echo(render(table, "text"))


if __name__ == "__main__":
    main()
