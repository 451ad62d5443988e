"""How far the scores, and the wins and losses, move from one repeat of a run to the next."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from c45ens.analysis.comparison import Count, count_wins
from c45ens.analysis.sensitivity import each_repeat
from c45ens.common.wording import percent
from c45ens.experiment.design import Series
from c45ens.report import notes
from c45ens.report.table import Table
from c45ens.report.tables.numbered import compared_methods
from c45ens.report.view import NUMBER_OPTIONS, ResultSlice, table_view

_LABELS = ["noise", "domains", "method", "opponent"]
_FRESH = "Each repeat is a whole study, with fresh noise, folds and members; a given test set stays as it is."


@table_view(
    "spread",
    "The range of each win-loss-tie count over a run's repeats.",
    options=("test", "metric"),
    order=120,
)
def spread_table(chosen: ResultSlice) -> Table:
    scores, test = chosen.scores, chosen.test
    repeats = each_repeat(scores.results, scores.metric.name)
    lowest = scores.find_noise(None)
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
    return Table(
        f"Wins-losses-ties{notes.by_metric(scores)}: "
        f"their range over {len(repeats)} repeats, and each repeat's",
        [*_LABELS, *Count._fields, *(f"#{at}" for at in range(len(repeats)))],
        rows,
        [
            f"{_FRESH} Counted by the {notes.name_of_test(scores, chosen.domains, test)}.",
            *chosen.caveats(),
        ],
        pd.DataFrame(records, columns=[*_LABELS, "repeat", *Count._fields]),
        labels=len(_LABELS),
    )


@table_view(
    "repeats",
    "Each method's error rate, or other metric, in each of a run's repeats.",
    options=("noise", "methods", "metric", *NUMBER_OPTIONS),
    order=125,
)
def repeats_table(chosen: ResultSlice) -> Table:
    scores, style = chosen.scores, chosen.style
    repeats = each_repeat(scores.results, scores.metric.name)
    rows, records = [], []
    for score in chosen.each_score():
        domain, noise, method = score.series
        values = [one.value if (one := repeat.get(*score.series)) else np.nan for repeat in repeats]
        entries = [notes.number_or_gap(value, style) for value in values]
        rows.append([percent(noise), notes.domain_name(scores, domain), method, *entries])
        records += [(*score.series, at, value) for at, value in enumerate(values)]
    return Table(
        f"{scores.metric.title}{style.unit} in each of {len(repeats)} repeats",
        ["noise", "domain", "method", *(f"#{at}" for at in range(len(repeats)))],
        rows,
        [_FRESH, *chosen.caveats()],
        pd.DataFrame(records, columns=[*Series._fields, "repeat", scores.metric.column]),
        labels=3,
    )


def _range(counts: Sequence[int]) -> str:
    return str(counts[0]) if len(set(counts)) == 1 else f"{min(counts)} to {max(counts)}"
