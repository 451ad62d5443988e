"""The methods' ranks over the domains, and the differences between pairs of them."""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from c45ens.analysis.metrics import DIGITS
from c45ens.analysis.ranking import Rankings, rank_methods
from c45ens.common.errors import InputError
from c45ens.common.wording import percent
from c45ens.report import notes
from c45ens.report.table import Column, NumberStyle, Table, tabulate
from c45ens.report.tables.numbered import always, compared_methods
from c45ens.report.view import NUMBER_OPTIONS, ResultSlice, table_view


class _Ranked(NamedTuple):
    noise: float
    method: str
    n_domains: int = 0
    rank: float = np.nan
    mean: float = np.nan
    p: float | None = None  # against the first


class _Pair(NamedTuple):
    noise: float
    rankings: Rankings
    better: int  # the places of the two methods
    worse: int


@table_view(
    "ranks",
    "Each method's mean rank and mean error over the domains, at each noise rate.",
    options=("noise", "methods", "metric", *NUMBER_OPTIONS),
    order=40,
    written_by_run=True,
    is_redundant=always,
)
def ranks_table(chosen: ResultSlice) -> Table:
    metric, style = chosen.scores.metric, chosen.style
    by_noise = _rankings(chosen)
    rows = []
    for noise, found in by_noise.items():
        for at, method in enumerate(found.methods):
            mean = metric.flip(float(found.losses[:, at].mean()))
            p = found.pair_p[0, at] if at and found.testable else None
            rows.append(_Ranked(noise, method, len(found.domains), float(found.mean_ranks[at]), mean, p))
        rows += [_Ranked(noise, method) for method in found.unranked]

    columns: list[Column[_Ranked]] = [
        Column("noise", lambda row: row.noise, percent),
        Column("method", lambda row: row.method),
        Column("domains", lambda row: row.n_domains),
        Column(
            "mean rank", lambda row: row.rank, lambda rank: notes.number_or_gap(rank, NumberStyle(digits=2))
        ),
        Column(
            f"mean {metric.noun}{style.unit}",
            lambda row: row.mean,
            lambda mean: notes.number_or_gap(mean, style),
            field=f"mean_{metric.column}",
        ),
        Column("against the first", lambda row: row.p, _p_if_tested, field=None),
    ]
    remarks = [
        f"Rank 1 is the {metric.best}. Only domains on which every ranked method has results are counted."
    ]
    if any(found.testable for found in by_noise.values()):
        remarks += [
            *_test_notes(by_noise),
            "Against the first: Wilcoxon's signed-rank test, with Holm's adjustment for all pairs. "
            "It counts only where Friedman's test finds a difference.",
        ]
    title = f"Mean rank and mean {metric.noun} over the domains"
    return tabulate(title, rows, columns, [*remarks, *chosen.caveats()], labels=2)


@table_view(
    "pairs",
    "Each pair of methods over the domains: the median difference, and its adjusted p.",
    options=("noise", "methods", "metric", *NUMBER_OPTIONS),
    order=50,
    written_by_run=True,
    folded=True,
)
def pairs_table(chosen: ResultSlice) -> Table:
    metric, style = chosen.scores.metric, chosen.style
    by_noise = _rankings(chosen)
    pairs = [
        _Pair(noise, found, better, worse)
        for noise, found in by_noise.items()
        if found.testable
        for better, worse in combinations(range(len(found.methods)), 2)
    ]
    if not pairs:
        raise InputError("This table needs two methods with results on two domains.", "See `c45ens table 2`.")

    def median_difference(pair: _Pair) -> float:
        losses = pair.rankings.losses
        median = float(np.median(losses[:, pair.better] - losses[:, pair.worse]))
        return round(-median if metric.higher_is_better else median, DIGITS) + 0.0  # never a negative zero

    columns: list[Column[_Pair]] = [
        Column("noise", lambda pair: pair.noise, percent),
        Column("method", lambda pair: pair.rankings.methods[pair.better]),
        Column("opponent", lambda pair: pair.rankings.methods[pair.worse]),
        Column("domains", lambda pair: len(pair.rankings.domains)),
        Column(
            f"median difference{style.unit}",
            median_difference,
            lambda difference: style.number(difference, "+"),
            field="median_difference",
        ),
        Column("adjusted p", lambda pair: pair.rankings.pair_p[pair.better, pair.worse], notes.p_value, "p"),
        Column("differ", _differ, {True: "yes", False: "no", None: "too few domains"}.__getitem__),
    ]
    remarks = [
        f"A difference is the {metric.noun} of the method, which ranks no worse, minus the opponent's.",
        "Each p is by Wilcoxon's signed-rank test, with Holm's adjustment for that rate's pairs. "
        "A pair differs only where Friedman's test finds a difference too.",
        *_test_notes(by_noise),
        *chosen.caveats(),
    ]
    return tabulate(
        f"Each pair's difference in {metric.noun} over the domains", pairs, columns, remarks, labels=3
    )


def _rankings(chosen: ResultSlice) -> dict[float, Rankings]:
    compared_methods(chosen.scores)
    return {noise: rank_methods(chosen.scores, noise, chosen.methods) for noise in chosen.noises}


def _p_if_tested(p: float | None) -> str:
    return "" if p is None else notes.p_value(p)


def _differ(pair: _Pair) -> bool | None:
    return None if notes.too_few_domains(pair.rankings) else pair.rankings.differ(pair.better, pair.worse)


def _test_notes(by_noise: Mapping[float, Rankings]) -> list[str]:
    results = [
        f"{notes.p_value(found.friedman_p)} at {percent(noise)} noise"
        for noise, found in by_noise.items()
        if found.testable
    ]
    too_few = dict.fromkeys(note for found in by_noise.values() for note in notes.too_few_domains(found))
    return [f"Friedman's test that all methods rank alike: {'; '.join(results)}.", *too_few]
