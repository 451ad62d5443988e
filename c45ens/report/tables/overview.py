"""Tables that the paper lacks: the methods' ranks across domains, and the domains themselves."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from c45ens.analysis.ranking import standings
from c45ens.analysis.scores import Scores
from c45ens.common.wording import percent
from c45ens.report import notes
from c45ens.report.tables.numbered import compared_methods
from c45ens.report.tables.table import Table


def ranks_table(scores: Scores, *, noise: float | None = None, methods: Sequence[str] = ()) -> Table:
    """Each method's mean rank and mean error over the domains, at each noise rate."""
    compared_methods(scores)
    noises = scores.noises() if noise is None else [scores.find_noise(noise)]
    rows, records, said = [], [], []
    metric = scores.metric
    for level in noises:
        found = standings(scores, level, methods)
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
            said.append(f"{notes.p_value(found.friedman_p)} at {rate} noise")
    tests = [
        f"Friedman's test that all methods rank alike: {'; '.join(said)}.",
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
            *(tests if said else []),
            *notes.caveats(scores, domains, noises),
        ],
        pd.DataFrame(records, columns=["noise", "method", "domains", "mean_rank", f"mean_{metric.column}"]),
        labels=2,
    )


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
