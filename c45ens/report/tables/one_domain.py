"""The tables of one domain: each method's metrics, its recall and precision by class, and its confusions."""

from dataclasses import replace

import numpy as np
import pandas as pd

from c45ens.analysis.metrics import TIE_TOLERANCE
from c45ens.analysis.scores import Score, no_probabilities
from c45ens.common.arrays import Floats, Ints
from c45ens.common.errors import InputError, Option
from c45ens.common.wording import spell_cases
from c45ens.report import notes
from c45ens.report.assessment import DomainScores, best_of, having_metric, method_names
from c45ens.report.table import NumberStyle, Strong, Table
from c45ens.report.verdict import Verdict
from c45ens.report.view import NUMBER_OPTIONS, STYLE_OPTIONS, ResultSlice, on_first_domain, table_view

NONE = "-"


@table_view(
    "metrics",
    "Every metric of each method on one domain, beside the majority class.",
    options=("domains", "noise", *STYLE_OPTIONS),
    scope=on_first_domain,
    order=60,
)
def metrics_table(chosen: ResultSlice) -> Table:
    found = DomainScores.of(chosen)
    labels = list(dict.fromkeys([found.baseline.series.method, *chosen.scores.methods(chosen.noise)]))
    ran = [score.series.method for score in found.everyone]
    verdict = Verdict(found)
    marks = verdict.marks
    rows = {label: [f"{label} {marks[label]}" if label in marks else label] for label in labels}
    values, limits = {}, {}
    styles = {
        one: replace(chosen.style, percent=chosen.style.percent and one.is_share) for one in found.metrics
    }
    for metric, style in styles.items():
        column = {score.series.method: score for score in having_metric(found.everyone, metric)}
        for label, row in rows.items():
            if label in column:
                row.append(_entry(column[label], list(column.values()), style))
            else:
                row.append(NONE if label in ran else notes.GAP)
        values[metric.column] = [column[one].pooled if one in column else np.nan for one in labels]
        limits[f"{metric.column}_ci"] = [column[one].limit if one in column else np.nan for one in labels]
    remarks = [" ".join(note for metric in found.metrics for note in metric.notes)]
    if found.baseline.has_probabilities and np.isnan(values["auc"][0]):
        remarks.append("There is no AUC, since too few folds test more than one class.")
    if lacking := [score for score in found.methods if not score.has_probabilities]:
        remarks.append(str(no_probabilities(method_names(lacking))))
    return Table(
        f"Each metric{' ± its 95% confidence interval' if chosen.style.limits else ''}, {found.place}",
        ["method", *(metric.noun + style.unit for metric, style in styles.items())],
        list(rows.values()),
        [*verdict.notes(), *found.notes, *remarks],
        pd.DataFrame({"method": labels, **values, **limits}),
        bold="The best of each column is in bold.",
    )


def _entry(score: Score, column: list[Score], style: NumberStyle) -> str:
    text = style.with_limit(score.pooled, score.limit)
    leads = len(column) > 1 and abs(score.pooled - best_of(column).pooled) < TIE_TOLERANCE
    return Strong(text) if leads else text


@table_view(
    "classes",
    "Each method's recall and precision by class, on one domain.",
    options=("domains", "noise", *NUMBER_OPTIONS),
    scope=on_first_domain,
    order=70,
)
def classes_table(chosen: ResultSlice) -> Table:
    found = DomainScores.of(chosen)
    cases = _as_cases(
        found, found.baseline.answers().counts / len(found.baseline.errors)
    )  # repeats test them again
    rows = [[label, spell_cases(count)] for label, count in zip(found.classes, cases, strict=True)]
    records = []
    for score in found.everyone:
        confusion = score.answers().confusion
        with np.errstate(invalid="ignore"):
            shares = confusion.diagonal() / [confusion.sum(axis=1), confusion.sum(axis=0)]
        for row, count, pair in zip(rows, cases.tolist(), shares.T.tolist(), strict=True):
            row.append(" / ".join(_share(share, chosen.style) for share in pair))
            records.append((chosen.domain, score.series.method, row[0], count, *pair))
    meaning = (
        "Recall is the share of a class's cases that a method finds. Precision is the share of its answers "
        f"of that class that are right: {NONE} if it gives none."
    )
    return Table(
        f"Recall / precision by class{chosen.style.unit}, {found.place}",
        ["class", "cases", *(score.series.method for score in found.everyone)],
        rows,
        [meaning, *found.notes],
        pd.DataFrame(records, columns=["domain", "method", "class", "cases", "recall", "precision"]),
    )


def _as_cases(found: DomainScores, totals: Floats) -> Floats | Ints:
    """Whole numbers, unless the rows have relative weights."""
    return totals if found.info.weights == "relative" else totals.astype(np.int64)


def _share(share: float, style: NumberStyle) -> str:
    """Always of one width, so that the slashes line up."""
    width = len(style.number(1, usual_digits=3))
    return (NONE if np.isnan(share) else style.number(share, usual_digits=3)).rjust(width)


@table_view(
    "confusion",
    "The confusion matrix of one method on one domain; by default, of the best.",
    options=("domains", "noise", "methods"),
    scope=on_first_domain,
    order=80,
)
def confusion_table(chosen: ResultSlice) -> Table:
    found = DomainScores.of(chosen)
    score = _shown_method(chosen, found)
    counts = list(zip(found.classes, _as_cases(found, score.answers().confusion).tolist(), strict=True))
    records = [
        (label, answer, count)
        for label, row in counts
        for answer, count in zip(found.classes, row, strict=True)
    ]
    return Table(
        f"Confusion matrix of {score.series.method}, {found.place}",
        ["class", *(f"as {label}" for label in found.classes)],
        [[label, *map(spell_cases, row)] for label, row in counts],
        ["A row is a true class, and a column the method's answer.", *found.notes],
        pd.DataFrame(records, columns=["label", "prediction", "cases"]),
    )


def _shown_method(chosen: ResultSlice, found: DomainScores) -> Score:
    named = chosen.request.methods
    if not named:
        return found.best()
    if len(named) > 1:
        raise InputError("This table shows one method at a time.", "Give ", Option("methods"), " once.")
    by_label = {score.series.method: score for score in found.everyone}
    # A baseline that was derived from the labels is not among the run's methods.
    method = named[0] if named[0] in by_label else chosen.methods[0]
    if method not in by_label:
        gaps = notes.gap_notes(chosen.scores, chosen.domains, chosen.noises, [method])
        raise InputError(f"{method} has no results {found.place}.", *gaps)
    return by_label[method]
