"""What each other interpretation of randomization, and of early C4.5, does to the paper's study.

It runs each on the paper's folds, keeps the cells in results/interpretations, and writes its tables there.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import click

from c45ens.analysis.comparison import Count, compare
from c45ens.analysis.scores import PAPER_METHODS, Score, Scores
from c45ens.analysis.sensitivity import each_repeat
from c45ens.analysis.significance import Difference
from c45ens.experiment.folder.layout import PAPER_RUN
from c45ens.experiment.folder.results import Results
from c45ens.report.paper.agreement import Agreement, RatePair
from c45ens.report.paper.facts import ALL_DOMAINS, NOISE_DOMAINS, PAPER, triangle
from c45ens.report.paper.publications import DIETTERICH
from c45ens.report.table import Table
from studies.running import POINTS, RESULTS, paper_config, run, write_tables

FOLDER = RESULTS / "interpretations"
NOISES = (0.05, 0.1, 0.2)
GAPS = (("krk", "randomization"), ("letter", "bagging"))  # the two rates that differ most clearly
OURS = "ours"

FindScore = Callable[[str, float, str], Score]  # by domain, noise rate and method


class Alternative(NamedTuple):
    meaning: str
    methods: Sequence[str]  # that it changes
    entry: Mapping[str, Any]  # what it adds to their entries in the config


def _of_pool(meaning: str, **entry: Any) -> Alternative:
    return Alternative(meaning, ["randomization"], entry)


def _of_trees(meaning: str, **entry: Any) -> Alternative:
    return Alternative(meaning, PAPER_METHODS, entry)


ALTERNATIVES = {
    OURS: _of_trees("As in our run of the paper, but with other random draws, which all rows here share"),
    "unfiltered": _of_pool("No mean-gain filter on the 20 best", mean_gain_filter=False),
    "by-gain": _of_pool("The 20 best by gain, with no filter", tree={"criterion": "gain"}),
    "mean-of-splits": _of_pool(
        "The filter's mean is over all splits", interpretation={"pool_mean": "splits"}
    ),
    "own-mean": _of_pool(
        "A cut is filtered by its own attribute's mean", interpretation={"pool_mean": "own cuts"}
    ),
    "distributions": Alternative(
        "Members add up their leaves' distributions, and do not vote",
        ["randomization", "bagging"],
        {"combiner": "distribution"},
    ),
    "release8": _of_trees("Release 8's whole search for a cut", tree={"variant": "release8"}),
    "no-zero-gain": _of_trees(
        "A test of no gain is never used", interpretation={"zero_gain_is_usable": False}
    ),
    "any-cut": _of_trees(
        "An attribute may keep a cut below its mean gain", interpretation={"filters_cuts": False}
    ),
    "lowest-cut": _of_trees("The lowest of tied cuts wins", interpretation={"highest_cut_wins": False}),
    "random-ties": _of_trees(
        "Ties between attributes fall at random", interpretation={"draws_tied_attribute": True}
    ),
}


def method_entries(methods: Sequence[str]) -> Iterator[dict[str, Any]]:
    """Each of these methods under each alternative that changes it."""
    for name, alternative in ALTERNATIVES.items():
        for method in alternative.methods:
            if method in methods:
                vote = {} if method == "c45" else {"combiner": "own"}
                path = f"studies.interpreted_methods.{method.upper()}"
                yield {"name": path, "label": f"{method} {name}", **vote, **alternative.entry}


def configs() -> dict[str, dict[str, Any]]:
    """By the name of their result folders."""
    paper = paper_config()
    noisy = {"domain": NOISE_DOMAINS, "noise": list(NOISES)}
    other_folds = {
        "domain": [domain for domain, _ in GAPS],
        "method": [entry for entry in paper["method"][1:] if entry["name"] != "boosting"],
        "evaluation": paper["evaluation"] | {"repeats": 4},
    }
    return {
        "clean": paper | {"domain": "all", "method": list(method_entries(PAPER_METHODS))},
        "noisy": paper | noisy | {"method": list(method_entries(["c45", "randomization"]))},
        "folds": paper | other_folds,
    }


def score_of(scores: Scores, domain: str, noise: float, method: str, alternative: str) -> Score:
    is_changed = method in ALTERNATIVES[alternative].methods
    return scores[domain, noise, f"{method} {alternative if is_changed else OURS}"]


def beside_table_1(clean: Scores, method: str, alternative: str) -> Agreement:
    scores = {domain: score_of(clean, domain, 0, method, alternative) for domain in ALL_DOMAINS}
    return Agreement([RatePair(score, *DIETTERICH.rate(domain, method)) for domain, score in scores.items()])


def against_c45(find: FindScore, domain: str, noise: float) -> Difference:
    return compare(find(domain, noise, "randomization"), find(domain, noise, "c45"))


def losses_to_c45(find: FindScore) -> str:
    """On how many of the nine domains randomization loses, at each of `NOISES`."""
    outcomes = [[against_c45(find, domain, noise).outcome for domain in NOISE_DOMAINS] for noise in NOISES]
    return ", ".join(str(Count.of(at_rate).losses) for at_rate in outcomes)


def printed_losses() -> str:
    return ", ".join(str(triangle(NOISE_DOMAINS, noise)["randomization", "c45"].losses) for noise in NOISES)


def summary_table(clean: Scores, noisy: Scores) -> Table:
    rows = []
    for name in ALTERNATIVES:
        agreements = {method: beside_table_1(clean, method, name) for method in PAPER_METHODS}
        gaps = [agreements[method].pairs[ALL_DOMAINS.index(domain)].difference for domain, method in GAPS]
        rows.append(
            [
                name,
                *(POINTS.number(agreement.mean_gap) for agreement in agreements.values()),
                str(sum(agreement.n_inside for agreement in agreements.values())),
                *(POINTS.number(gap, "+") for gap in gaps),
                losses_to_c45(partial(score_of, noisy, alternative=name)),
            ]
        )
    return Table(
        "Each interpretation beside the paper, in points",
        ["interpretation", *PAPER_METHODS, "inside", *(domain for domain, _ in GAPS), "losses"],
        rows,
        [
            "Under a method is its mean absolute difference from Table 1, over the 33 domains.",
            "inside: how many of the 132 rates lie within the paper's ±.",
            "krk, letter: ours minus the paper's, for randomization on krk and for bagging on letter.",
            "losses: on how many of the nine domains randomization loses to C4.5 at 5, 10 and 20% noise. "
            f"The paper has {printed_losses()}.",
            *(f"{name}: {alternative.meaning}." for name, alternative in ALTERNATIVES.items()),
        ],
    )


def domain_tables(clean: Scores) -> Iterator[Table]:
    """For each method, every domain under every alternative that changes it."""
    for method in PAPER_METHODS:
        names = [name for name, alternative in ALTERNATIVES.items() if method in alternative.methods]
        columns = [beside_table_1(clean, method, name).pairs for name in names]
        rows = [
            [
                domain,
                POINTS.with_limit(pairs[0].published, pairs[0].limit),
                *(POINTS.number(pair.difference, "+") for pair in pairs),
            ]
            for domain, *pairs in zip(ALL_DOMAINS, *columns, strict=True)
        ]
        title = f"{method}: the paper's error rate in percent, and ours minus it"
        yield Table(title, ["domain", "paper", *names], rows)


def noisy_table(noisy: Scores) -> Table:
    rows = []
    for noise in NOISES:
        for domain in NOISE_DOMAINS:
            found = [
                against_c45(partial(score_of, noisy, alternative=name), domain, noise)
                for name in ALTERNATIVES
            ]
            entries = [f"{'*' if one.outcome else ''}{POINTS.number(one.difference, '+')}" for one in found]
            rows.append([f"{noise:.0%}", domain, *entries])
    title = "Under noise: randomization's error minus C4.5's, in points"
    return Table(
        title, ["noise", "domain", *ALTERNATIVES], rows, ["* Significant by the paper's test."], labels=2
    )


def pruning_table(paper: Scores) -> Table:
    """Under noise, the paper does not say how it chose between pruned and unpruned trees."""

    def chosen(rule: str, domain: str, noise: float, method: str) -> Score:
        marked = "pruned" if method in PAPER["pruned"][domain] else "unpruned"
        pruning = {"the better on the test data": None, "as marked in Table 1": marked}.get(rule, rule)
        score = paper.get(domain, noise, method, pruning)
        assert score
        return score

    rules = "the better on the test data", "pruned", "unpruned", "as marked in Table 1"
    rows = [[rule, losses_to_c45(partial(chosen, rule))] for rule in rules]
    title = "Randomization's losses to C4.5 at 5, 10 and 20% noise in our run of the paper, by the trees used"
    return Table(title, ["trees", "losses"], rows, [f"The paper has {printed_losses()}."])


def folds_table(folds: Results) -> Table:
    repeats = each_repeat(folds)
    rows = []
    for domain, method in GAPS:
        published, _ = DIETTERICH.rate(domain, method)
        gaps = [repeat[domain, 0, method].error - published for repeat in repeats]
        rows.append([f"{method} on {domain}", *(POINTS.number(gap, "+") for gap in [*gaps, fmean(gaps)])])
    header = ["", *(f"#{at}" for at in range(len(repeats))), "mean"]
    return Table("Ours minus the paper's on other folds, in points; #0 is our run of the paper", header, rows)


def write_findings(folder: Path) -> None:
    clean, noisy = (Scores(Results(folder / name)) for name in ("clean", "noisy"))
    paper = Scores(Results(PAPER_RUN))
    write_tables(
        folder / "tables" / "summary.md",
        summary_table(clean, noisy),
        folds_table(Results(folder / "folds")),
        pruning_table(paper),
    )
    write_tables(folder / "tables" / "domains.md", *domain_tables(clean), noisy_table(noisy))


@click.command(help=__doc__)
def main() -> None:
    for name, config in configs().items():
        run(config, FOLDER / name)
    write_findings(FOLDER)


if __name__ == "__main__":
    main()
