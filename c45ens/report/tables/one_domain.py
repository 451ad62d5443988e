"""How good each method is on one domain, beside always answering the majority class."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from c45ens.analysis.baseline import guessing, knows_training_labels, with_baseline
from c45ens.analysis.comparison import compare
from c45ens.analysis.metrics import DIGITS, ERROR, METRICS, Metric
from c45ens.analysis.scores import Score, Scores, no_probabilities
from c45ens.common.errors import InputError, Option
from c45ens.common.wording import listed, quoted
from c45ens.report import notes
from c45ens.report.table import Strong, Table

UNEQUAL = 1.5  # from this ratio of the largest class to the smallest, error alone misleads
MAX_NAMED = 30  # methods in one sentence
NONE = "-"


@dataclass(frozen=True)
class DomainScores:
    """The methods that have results on one domain at one noise rate."""

    scores: Scores
    domain: str
    noise: float
    baseline: Score
    methods: list[Score]

    @classmethod
    def of(cls, scores: Scores, domain: str | None, noise: float | None) -> "DomainScores":
        """By default, of the first domain at its lowest noise rate."""
        domain = scores.find_domains([domain])[0] if domain else scores.domains(scores.find_noise(noise))[0]
        noise = scores.find_noise(noise, domain)
        if not (found := with_baseline(scores.by("error"), domain, noise)):
            raise InputError(
                f"No method has results on {domain}.", *notes.gap_notes(scores, [domain], [noise])
            )
        return cls(scores, domain, noise, *found)

    @property
    def everyone(self) -> list[Score]:
        return [self.baseline, *self.methods]

    @property
    def classes(self) -> list[str]:
        return list(map(str, self.scores.results.domains[self.domain].classes))

    @property
    def metrics(self) -> list[Metric]:
        has_costs = self.scores.results.domains[self.domain].costs is not None
        return [metric for metric in METRICS.values() if has_costs or metric.name != "cost"]

    @property
    def place(self) -> str:
        noise = f", {notes.at_noise(self.noise)}" if self.noise else ""
        return f"on {notes.domain_name(self.scores, self.domain)}{noise}"

    @property
    def notes(self) -> list[str]:
        noisy = notes.noisy_too(self.scores, self.noise)
        remarks = [f"The test cases of {notes.split_name(self.scores, [self.domain])} are pooled.{noisy}"]
        if self.baseline.derived and not knows_training_labels(self.baseline):
            remarks.append("The majority class is that of the test cases, which flatters it.")
        return [*remarks, *notes.caveats(self.scores, [self.domain], [self.noise])]

    def criterion(self) -> tuple[Metric, str]:
        """The metric by which the best method is chosen, and why."""
        if METRICS["cost"] in self.metrics:
            return METRICS["cost"], "The run has a cost matrix, so the best method is chosen by cost"
        counts = self.baseline.answers().counts
        if counts.max() < UNEQUAL * counts[counts > 0].min():
            return ERROR, "No tested class is much rarer than another, so the best method is chosen by error"
        metric = METRICS[
            "auc" if all(score.has_probabilities for score in self.methods) else "balanced-error"
        ]
        shares = counts[counts > 0] / counts.sum()
        return metric, (
            f"The classes are unequal, from {shares.min():.1%} to {shares.max():.1%} of the cases, "
            f"so the best method is chosen by {metric.noun}, not by error"
        )

    def best(self) -> Score:
        """By the criterion; the baseline only if it is alone."""
        return _best(_measured(self.methods or [self.baseline], self.criterion()[0]))


def _measured(scores: Sequence[Score], metric: Metric) -> list[Score]:
    """Those of the scores that have the metric."""
    able = (score for score in scores if score.has_probabilities or not metric.needs_probabilities)
    return [found for score in able if not np.isnan((found := score.by(metric)).pooled)]


def _best(scores: Sequence[Score]) -> Score:
    return min(scores, key=lambda score: round(score.metric.flip(score.pooled), DIGITS))


def _figure(score: Score) -> str:
    return f"{score.pooled:.4f}±{score.limit:.4f}"


def _names(scores: Sequence[Score]) -> str:
    return listed([score.series.method for score in scores], MAX_NAMED)


def metrics_table(scores: Scores, domain: str | None = None, noise: float | None = None) -> Table:
    """Every metric of each method on one domain, beside the majority class."""
    found = DomainScores.of(scores, domain, noise)
    labels = list(dict.fromkeys([found.baseline.series.method, *scores.methods(found.noise)]))
    ran = [score.series.method for score in found.everyone]
    rows = {label: [label] for label in labels}
    values, limits = {}, {}
    for metric in found.metrics:
        column = {score.series.method: score for score in _measured(found.everyone, metric)}
        for label, row in rows.items():
            if score := column.get(label):
                leads = len(column) > 1 and abs(score.pooled - _best([*column.values()]).pooled) < 1e-12
                row.append(Strong(_figure(score)) if leads else _figure(score))
            else:
                row.append(NONE if label in ran else notes.GAP)
        values[metric.column] = [column[one].pooled if one in column else np.nan for one in labels]
        limits[f"{metric.column}_ci"] = [column[one].limit if one in column else np.nan for one in labels]
    remarks = [" ".join(note for metric in found.metrics for note in metric.notes)]
    if abs(values["auc"][0] - 0.5) > 0.005:
        remarks.append("The majority's AUC is not 0.5, since the classes' shares differ from fold to fold.")
    if lacking := [score for score in found.methods if not score.has_probabilities]:
        remarks.append(str(no_probabilities(_names(lacking))))
    return Table(
        f"Each metric ± its 95% limit, {found.place}",
        ["method", *(metric.noun for metric in found.metrics)],
        list(rows.values()),
        [*found.notes, *remarks],
        pd.DataFrame({"method": labels, **values, **limits}),
        bold="The best of each column is in bold.",
    )


def classes_table(scores: Scores, domain: str | None = None, noise: float | None = None) -> Table:
    """Each method's recall and precision by class, on one domain."""
    found = DomainScores.of(scores, domain, noise)
    cases = found.baseline.answers().counts // len(found.baseline.errors)  # repeats test them again
    rows = [[label, f"{count:,}"] for label, count in zip(found.classes, cases, strict=True)]
    records = []
    for score in found.everyone:
        confusion = score.answers().confusion
        with np.errstate(invalid="ignore"):
            shares = confusion.diagonal() / [confusion.sum(axis=1), confusion.sum(axis=0)]
        for row, count, pair in zip(rows, cases.tolist(), shares.T.tolist(), strict=True):
            row.append(" / ".join(f"{NONE:>5}" if np.isnan(share) else f"{share:.3f}" for share in pair))
            records.append((found.domain, score.series.method, row[0], count, *pair))
    meaning = (
        "Recall is the share of a class's cases that a method finds. Precision is the share of its answers "
        f"of that class that are right: {NONE} if it gives none."
    )
    return Table(
        f"Recall / precision by class, {found.place}",
        ["class", "cases", *(score.series.method for score in found.everyone)],
        rows,
        [meaning, *found.notes],
        pd.DataFrame(records, columns=["domain", "method", "class", "cases", "recall", "precision"]),
    )


def confusion_table(
    scores: Scores, domain: str | None = None, noise: float | None = None, method: str | None = None
) -> Table:
    """How often a method takes each class for each other; by default, the best method."""
    found = DomainScores.of(scores, domain, noise)
    by_label = {score.series.method: score for score in found.everyone}
    if method is None:
        method = found.best().series.method
    elif method not in by_label and (method := scores.find_methods([method])[0]) not in by_label:
        gaps = notes.gap_notes(scores, [found.domain], [found.noise], [method])
        raise InputError(f"{method} has no results {found.place}.", *gaps)
    counts = list(zip(found.classes, by_label[method].answers().confusion.tolist(), strict=True))
    records = [
        (label, answer, count)
        for label, row in counts
        for answer, count in zip(found.classes, row, strict=True)
    ]
    return Table(
        f"Confusion matrix of {method}, {found.place}",
        ["class", *(f"as {label}" for label in found.classes)],
        [[label, *(f"{count:,}" for count in row)] for label, row in counts],
        ["A row is a true class, and a column the method's answer.", *found.notes],
        pd.DataFrame(records, columns=["label", "prediction", "cases"]),
    )


def chosen_confusion(
    scores: Scores, *, domain: str | None = None, noise: float | None = None, methods: Sequence[str] = ()
) -> Table:
    """The confusion matrix of one method on one domain; by default, of the best."""
    if len(methods) > 1:
        raise InputError("This table shows one method at a time.", "Give ", Option("methods"), " once.")
    return confusion_table(scores, domain, noise, *methods)


def verdicts(scores: Scores, domain: str | None = None, noise: float | None = None) -> list[str]:
    """Which methods do no better than the majority class, which is best, and which cannot be told from it."""
    found = DomainScores.of(scores, domain, noise)
    metric, why = found.criterion()
    answers = found.baseline.answers()
    label = quoted(found.classes[np.bincount(answers.prediction).argmax()])
    which = "cheapest" if metric.name == "cost" and not found.baseline.derived else "majority"
    baseline = f"Always answering the {which} class, {label}, has an error of {answers.wrong.mean():.4f}."
    if not found.methods:
        return [baseline]
    test = notes.name_of_test(scores, [found.domain], _test(found.baseline), metric)
    return [
        " ".join([baseline, *(_on_the_baseline(found, one) for one in dict.fromkeys([ERROR, metric]))]),
        *(_on_the_best(found, metric, why) if len(found.methods) > 1 else []),
        f"Differences are judged by the {test} at 5%, pair by pair.",
    ]


def _test(score: Score) -> str:
    """The run's own, unless that is McNemar's: the verdicts weigh several metrics, and it fits only error."""
    test = score.results.config.evaluation.test
    return "corrected-t" if test == "mcnemar" else test


def _by_outcome(scores: Sequence[Score], opponent: Score) -> tuple[list[Score], ...]:
    """Those that are worse than the opponent, that cannot be told from it, and that are better."""
    outcomes = {score: compare(score, opponent, _test(score)).outcome for score in scores}
    return tuple([score for score in scores if outcomes[score] == outcome] for outcome in (-1, 0, 1))


def _are(scores: Sequence[Score]) -> str:
    return f"{_names(scores)} {'is' if len(scores) == 1 else 'are'}"


def _on_the_best(found: DomainScores, metric: Metric, why: str) -> Iterator[str]:
    contenders = _measured(found.methods, metric)
    best = _best(contenders)
    name = best.series.method
    worse, *level = _by_outcome([score for score in contenders if score is not best], best)
    parts = [f"{why}: it is {name}, with {best.pooled:.4f} ± {best.limit:.4f}."]
    if tied := [score for some in level for score in some]:
        parts.append(f"{_names(tied)} cannot be told from it.")
    if worse:
        parts.append(f"{_are(worse)} worse.")
    yield " ".join(parts)
    leads = []
    for other in found.metrics:
        measured = {score.series.method: score for score in _measured(found.methods, other)}
        if name in measured and (leader := _best([measured[name], *measured.values()])) is not measured[name]:
            firm = compare(leader, measured[name], _test(leader)).outcome == 1
            leads.append(
                f"{leader.series.method} has the {other.best}{'' if firm else ' (not significantly)'}"
            )
    if leads:
        yield f"By other metrics {name} is not first: {'; '.join(leads)}."


def _on_the_baseline(found: DomainScores, metric: Metric) -> str:
    baseline = guessing(found.baseline) if metric.name == "auc" else found.baseline
    worse, tied, better = _by_outcome(_measured(found.methods, metric), baseline.by(metric))
    parts = [
        worse and f"{_are(worse)} worse than that",
        tied and f"{_names(tied)} cannot be told from that",
        better
        and (f"{_are(better)} better" if worse or tied or len(better) == 1 else "every method is better"),
    ]
    return f"By {metric.noun}, {'; '.join(part for part in parts if part)}."
