"""Tables of how far the findings move: with the seed, and with the way the study is made."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from statistics import fmean

import pandas as pd

from c45ens.analysis.comparison import Count, compare, count_wins
from c45ens.analysis.metrics import ERROR
from c45ens.analysis.scores import Scores
from c45ens.analysis.sensitivity import Match, Versus, each_repeat
from c45ens.common.errors import InputError
from c45ens.common.wording import listed, percent
from c45ens.experiment.folder.layout import RESULTS
from c45ens.experiment.folder.results import Results
from c45ens.report import notes
from c45ens.report.table import Table
from c45ens.report.tables.numbered import compared_methods

PAPER_RUN = RESULTS / "paper"
_PAIR = ["noise", "domains", "method", "opponent"]


def spread_table(scores: Scores, *, test: str | None = None) -> Table:
    """The range of each win-loss-tie count over a run's repeats."""
    test = test or scores.test
    repeats, lowest = each_repeat(scores.results, scores.metric.name), scores.find_noise(None)
    compared_methods(scores)
    # The counts of Table 2, then those of Table 3.
    settings = [(lowest, scores.domains(lowest))]
    settings += [setting for setting in scores.noise_study().items() if setting not in settings]
    rows, records = [], []
    for noise, domains in settings:
        for opponent, method in combinations(scores.methods(noise), 2):
            counts = [count_wins(one, domains, noise, method, opponent, test).counts for one in repeats]
            size = sum(counts[0])
            ranges = [_range(column) for column in zip(*counts, strict=True)]
            rows.append([percent(noise), str(size), method, opponent, *ranges, *map(str, counts)])
            records += [(noise, size, method, opponent, at, *count) for at, count in enumerate(counts)]
    domains = scores.domains()
    return Table(
        f"Wins-losses-ties{notes.by_metric(scores)}: "
        f"their range over {len(repeats)} repeats, and each repeat's",
        [*_PAIR, *Count._fields, *(f"#{at}" for at in range(len(repeats)))],
        rows,
        [
            "Each repeat is a whole study, with fresh noise, folds and members; a given test set stays "
            f"as it is. Counted by the {notes.name_of_test(scores, domains, test)}.",
            *notes.caveats(scores, domains),
        ],
        pd.DataFrame(records, columns=[*_PAIR, "repeat", *Count._fields]),
        labels=len(_PAIR),
    )


def _range(counts: Sequence[int]) -> str:
    return str(counts[0]) if len(set(counts)) == 1 else f"{min(counts)} to {max(counts)}"


def versus_table(scores: Scores, *, baseline: Path = PAPER_RUN, test: str | None = None) -> Table:
    """Each error rate beside that of a baseline run."""
    test = test or scores.test
    versus = Versus(scores, Scores(Results(baseline), scores.metric.name))
    matched = {method for domains in versus.matches.values() for row in domains.values() for method in row}
    methods = [method for method in scores.methods() if method in matched]
    rows, records = [], []
    for noise, domains in versus.matches.items():
        for domain, matches in domains.items():
            entries = dict.fromkeys(methods, notes.GAP)
            for method, match in matches.items():
                ours, theirs = match.ours.value, match.baseline.value
                found = compare(match.ours, match.baseline, test) if match.paired else None
                entries[method] = f"{'*' if found and found.outcome else ''}{ours:.4f} / {theirs:.4f}"
                records.append((domain, noise, method, ours, theirs, ours - theirs, found and found.p))
            rows.append([percent(noise), notes.domain_name(scores, domain), *entries.values()])
        whole = [matches for matches in domains.values() if len(matches) == len(methods)]
        if len(whole) > 1:
            means = zip(*(_means([matches[method] for matches in whole]) for method in methods), strict=True)
            names = f"mean of {len(whole)}", "difference"
            rows += [[percent(noise), name, *row] for name, row in zip(names, means, strict=True)]
    data = pd.DataFrame(
        records, columns=["domain", "noise", "method", scores.metric.column, "baseline", "difference", "p"]
    )
    tested, untested = (
        data.loc[data["p"].isna() == flag, "domain"].unique().tolist() for flag in (False, True)
    )
    remarks = []
    if tested:
        remarks.append(f"* The runs differ significantly, by the {notes.name_of_test(scores, tested, test)}.")
    if untested:
        remarks.append(f"Not tested, since the runs' cases or folds differ: {listed(untested)}.")
    return Table(
        f"{'Error rates' if scores.metric is ERROR else scores.metric.title}: {_names(versus)}",
        ["noise", "domain", *methods],
        rows,
        [*remarks, *_versus_notes(versus)],
        data,
        labels=2,
    )


def _means(matches: Sequence[Match]) -> tuple[str, str]:
    ours, theirs = fmean(one.ours.value for one in matches), fmean(one.baseline.value for one in matches)
    return f"{ours:.4f} / {theirs:.4f}", f"{ours - theirs:+.4f}"


def versus_wins_table(scores: Scores, *, baseline: Path = PAPER_RUN, test: str | None = None) -> Table:
    """Each win-loss-tie count beside that of a baseline run."""
    test = test or scores.test
    versus = Versus(scores, Scores(Results(baseline), scores.metric.name))
    rows, records = [], []
    for noise in versus.matches:
        for method, opponent, outcomes in versus.outcomes(noise, test):
            ours, theirs = (Count.of(column) for column in zip(*outcomes.values(), strict=True))
            changed = sum(one != other for one, other in outcomes.values())
            pair = len(outcomes), method, opponent
            rows.append([percent(noise), *map(str, pair), f"{ours} / {theirs}", str(changed)])
            records.append((noise, *pair, *ours, *theirs, changed))
    if not rows:
        raise InputError("The two runs have no pair of methods in common.", "See `c45ens table versus`.")
    remarks = [
        f"By the {notes.name_of_test(scores, versus.domains, test)}, on the domains that both runs have."
    ]
    if versus.borrowed:
        remarks.append(f"Taken from the baseline, on the same folds: {listed(versus.borrowed)}.")
    columns = [*_PAIR, *Count._fields, *(f"baseline_{name}" for name in Count._fields), "changed"]
    return Table(
        f"Wins-losses-ties{notes.by_metric(scores)}: {_names(versus)}",
        [*_PAIR, "counts", "domains changed"],
        rows,
        [*remarks, *_versus_notes(versus)],
        pd.DataFrame(records, columns=columns),
        labels=len(_PAIR),
    )


def _names(versus: Versus) -> str:
    return f"{versus.run.results.name} / {versus.baseline.results.name}"


def _versus_notes(versus: Versus) -> list[str]:
    ours, theirs = (
        f"{config.tree.variant} trees, pruning: {config.pruning}"
        for config in (versus.run.results.config, versus.baseline.results.config)
    )
    caveats = notes.caveats(versus.run, versus.domains)
    twins = [versus.twins[domain] for domain in versus.domains]
    return [
        f"Before the slash: this run ({ours}). After it: the baseline ({theirs}).",
        *caveats,
        *(f"Baseline: {note}" for note in notes.caveats(versus.baseline, twins) if note not in caveats),
    ]
