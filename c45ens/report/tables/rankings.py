"""Tables that the paper lacks: the methods' ranks and differences, and the domains themselves."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from c45ens.analysis.metrics import DIGITS
from c45ens.analysis.ranking import rank_methods
from c45ens.analysis.scores import Scores
from c45ens.common.errors import InputError
from c45ens.common.wording import percent
from c45ens.report import notes
from c45ens.report.table import Table
from c45ens.report.tables.numbered import compared_methods


def ranks_table(scores: Scores, *, noise: float | None = None, methods: Sequence[str] = ()) -> Table:
    """Each method's mean rank and mean error over the domains, at each noise rate."""
    compared_methods(scores)
    noises = scores.noises() if noise is None else [scores.find_noise(noise)]
    rows, records, remarks = [], [], {}
    metric = scores.metric
    for level in noises:
        found = rank_methods(scores, level, methods)
        rate, count = percent(level), len(found.domains)
        for at, (method, losses) in enumerate(zip(found.methods, found.losses.T, strict=True)):
            rank, mean = float(found.mean_ranks[at]), metric.flip(float(losses.mean()))
            p = notes.p_value(found.pair_p[0, at]) if at and found.testable else ""
            rows.append([rate, method, str(count), f"{rank:.2f}", f"{mean:.4f}", p])
            records.append((level, method, count, rank, mean))
        for method in found.unranked:
            rows.append([rate, method, "0", notes.GAP, notes.GAP, ""])
            records.append((level, method, 0, np.nan, np.nan))
        if found.testable:
            remarks[level] = found.friedman_p
    tests = [
        _friedman_note(remarks),
        "Against the first: Wilcoxon's signed-rank test, with Holm's adjustment for all pairs. "
        "It counts only where Friedman's test finds a difference.",
    ]
    domains = scores.domains(None if noise is None else noises[0])
    return Table(
        f"Mean rank and mean {metric.noun} over the domains",
        ["noise", "method", "domains", "mean rank", f"mean {metric.noun}", "against the first"],
        rows,
        [
            f"Rank 1 is the {metric.best}. "
            "Only domains on which every ranked method has results are counted.",
            *(tests if remarks else []),
            *notes.caveats(scores, domains, noises, scores.find_methods(methods)),
        ],
        pd.DataFrame(records, columns=["noise", "method", "domains", "mean_rank", f"mean_{metric.column}"]),
        labels=2,
    )


def pairs_table(scores: Scores, *, noise: float | None = None, methods: Sequence[str] = ()) -> Table:
    """Each pair of methods over the domains: the median difference, and its adjusted p."""
    compared_methods(scores)
    noises = scores.noises() if noise is None else [scores.find_noise(noise)]
    rows, records, remarks = [], [], {}
    metric = scores.metric
    for level in noises:
        if not (found := rank_methods(scores, level, methods)).testable:
            continue
        remarks[level] = found.friedman_p
        for (better, worse), p in found.pair_p.items():
            gap = float(np.median(found.losses[:, better] - found.losses[:, worse]))
            gap = round(-gap if metric.higher_is_better else gap, DIGITS) + 0.0  # never a negative zero
            pair, differ = (found.methods[better], found.methods[worse]), found.differ(better, worse)
            figures = str(len(found.domains)), f"{gap:+.4f}", notes.p_value(p), "yes" if differ else "no"
            rows.append([percent(level), *pair, *figures])
            records.append((level, *pair, len(found.domains), gap, p, differ))
    if not rows:
        raise InputError("This table needs two methods with results on two domains.", "See `c45ens table 2`.")
    names = ["noise", "method", "opponent", "domains"]
    return Table(
        f"Each pair's difference in {metric.noun} over the domains",
        [*names, "median difference", "adjusted p", "differ"],
        rows,
        [
            f"A difference is the {metric.noun} of the method, which ranks no worse, minus the opponent's.",
            "Each p is by Wilcoxon's signed-rank test, with Holm's adjustment for that rate's pairs. "
            "A pair differs only where Friedman's test finds a difference too.",
            _friedman_note(remarks),
            *notes.caveats(
                scores,
                scores.domains(None if noise is None else noises[0]),
                noises,
                scores.find_methods(methods),
            ),
        ],
        pd.DataFrame(records, columns=[*names, "median_difference", "p", "differ"]),
        labels=3,
    )


def _friedman_note(p_by_noise: Mapping[float, float]) -> str:
    found = (f"{notes.p_value(p)} at {percent(noise)} noise" for noise, p in p_by_noise.items())
    return f"Friedman's test that all methods rank alike: {'; '.join(found)}."


def domains_table(scores: Scores) -> Table:
    """The size of each domain, how it was split, and whether it stands in for the paper's."""
    infos = {domain: scores.results.domains[domain] for domain in scores.domains()}
    records = [
        (domain, info.n_rows, len(info.classes), info.non_majority, info.design, info.stand_in or "")
        for domain, info in infos.items()
    ]
    return Table(
        "The domains",
        ["domain", "rows", "classes", "non-majority", "split"],
        [
            [notes.domain_name(scores, domain), *(f"{count:,}" for count in counts), design]
            for domain, *counts, design, _ in records
        ],
        [
            "Non-majority counts the training cases outside the largest class.",
            *(f"The target of {name} is {info.target!r}." for name, info in infos.items() if info.target),
            *(f"{notes.STAND_IN} {name}: {info.stand_in}" for name, info in infos.items() if info.stand_in),
        ],
        pd.DataFrame(records, columns=["domain", "rows", "classes", "non_majority", "split", "stand_in"]),
    )
