"""The wins, losses and ties that Tables 2 and 3 of the paper print, under a run's labels."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from c45ens.analysis.comparison import Count
from c45ens.analysis.scores import Scores
from c45ens.report.paper.facts import ENSEMBLES, triangle
from c45ens.report.paper.publications import DIETTERICH

COLUMNS = ("c45", "boosting", "bagging")
Contest = tuple[float, str, str]  # a noise rate, and the labels of a method and its opponent


class WinLayout(NamedTuple):
    """The labels of a table's rows and columns, and the pairs of them that get an entry."""

    rows: Sequence[str]
    columns: Sequence[str]
    pairs: Sequence[tuple[str, str]]


def triangle_layout(scores: Scores) -> WinLayout:
    """The printed layout, for a run of the paper's study."""
    labels = DIETTERICH.method_labels(scores)
    rows, columns = [labels[name] for name in ENSEMBLES], [labels[name] for name in COLUMNS]
    pairs = [(row, column) for at, row in enumerate(rows) for column in columns[: len(columns) - at]]
    return WinLayout(rows, columns, pairs)


def printed_counts(scores: Scores, study: Mapping[float, Sequence[str]]) -> dict[Contest, Count]:
    """Both ways round, at each noise rate of `study` where the paper counts just that rate's domains."""
    names = DIETTERICH.domain_names(scores)
    labels = DIETTERICH.method_labels(scores)
    return {
        (noise, labels[method], labels[opponent]): count
        for noise, domains in study.items()
        for (method, opponent), count in triangle([names.get(one, "") for one in domains], noise).items()
    }


def with_printed_counts(wins: pd.DataFrame, printed: Mapping[Contest, Count]) -> pd.DataFrame:
    """A `win_frame` with the paper's counts in three more columns."""
    keys = ["noise", "method", "opponent"]
    columns = [*keys, *(f"published_{name}" for name in Count._fields)]
    theirs = pd.DataFrame([(*key, *count) for key, count in printed.items()], columns=columns)
    return wins.merge(theirs, how="left", on=keys)


def agreement_note(counts: Sequence[tuple[Count, Count]]) -> str:
    """How near some of our counts are to the printed ones."""
    distances = [
        max(abs(ours.wins - printed.wins), abs(ours.losses - printed.losses)) for ours, printed in counts
    ]
    return (
        f"After the slash is the paper's count. Equal to it: {distances.count(0)} of {len(distances)}. "
        f"Within one win and one loss of it: {sum(distance <= 1 for distance in distances)}."
    )
