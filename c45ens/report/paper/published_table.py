"""A run's error rates beside a paper's, cell by cell."""

import math
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from c45ens.experiment.design import Series
from c45ens.report import notes
from c45ens.report.paper.agreement import Agreement, BesidePaper, RatePair, beside_paper
from c45ens.report.table import NumberStyle, Strong, Table
from c45ens.report.view import STYLE_OPTIONS, ResultSlice, table_view

OUTSIDE = "!"


@table_view(
    "published",
    "Each error rate beside the one that the paper prints.",
    options=("domains", "methods", "paper", *STYLE_OPTIONS),
    order=95,
)
def published_table(chosen: ResultSlice) -> Table:
    found, scores = beside_paper(chosen), chosen.scores
    style = replace(chosen.style, percent=True)  # two rates and a limit in each entry leave no room for more
    entries = {pair.score.series: _entry(pair, style) for pair in found.everything.pairs}
    rows = [
        [
            notes.domain_name(scores, domain),
            *(entries.get(Series(domain, 0, one), notes.GAP) for one in found.methods),
        ]
        for domain in found.chosen.domains
    ]
    legend = "Before the slash is our rate, and after it the paper's. A gap is an absolute difference."
    if any(pair.by_seed for pair in found.everything.pairs):
        legend += " The rows seed to paper and seed to seed are mean gaps too, over the rates that have both."
    if any(pair.is_outside for pair in found.everything.pairs):
        legend += f" {OUTSIDE} Ours lies outside the paper's ±."
    return Table(
        f"{found.title}, in percent",
        ["domain", *(notes.heading(scores, method) for method in found.methods)],
        [*rows, *_summary_rows(found, style)],
        [found.headline, *found.seed_notes, legend, *found.design_notes],
        pd.DataFrame(map(_record, found.everything.pairs)),
    )


def _entry(pair: RatePair, style: NumberStyle) -> str:
    has_limit = not math.isnan(pair.limit)
    printed = style.with_limit(pair.published, pair.limit) if has_limit else style.number(pair.published)
    text = f"{style.number(pair.score.error)} / {printed}"
    return Strong(OUTSIDE + text) if pair.is_outside else text


def _summary_rows(found: BesidePaper, style: NumberStyle) -> Iterator[list[str]]:
    """What each method's column comes to. A row that no method has a figure for is left out."""
    columns = [_summaries(found, found.everything.of_methods([one]), style) for one in found.methods]
    for name in dict.fromkeys(name for column in columns for name in column):
        yield [name, *(column.get(name, notes.GAP) for column in columns)]


def _summaries(found: BesidePaper, column: Agreement, style: NumberStyle) -> dict[str, str]:
    if not column.pairs:
        return {}
    summaries = {
        "mean": f"{style.number(column.mean_error)} / {style.number(column.mean_published)}",
        "mean gap": style.number(column.mean_gap),
    }
    if not math.isnan(column.mean_gap_between_seeds):
        summaries["seed to paper"] = style.number(column.mean_gap_to_paper)
        summaries["seed to seed"] = style.number(column.mean_gap_between_seeds)
    if not math.isnan(column.correlation):
        summaries["correlation"] = f"{column.correlation:.3f}"
    if found.publication.limit:
        summaries["inside the ±"] = f"{column.n_inside} of {len(column.pairs)}"
    return summaries


def _record(pair: RatePair) -> dict[str, object]:
    return {
        "domain": pair.score.series.domain,
        "method": pair.score.series.method,
        "error": pair.score.error,
        "published": pair.published,
        "published_limit": pair.limit,
        "difference": pair.difference,
        "inside": None if math.isnan(pair.limit) else not pair.is_outside,
        "seed_gap": Agreement([pair]).mean_gap_between_seeds,
    }
