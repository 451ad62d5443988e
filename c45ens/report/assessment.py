"""How good each method is on one domain, beside always answering the majority class, in sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from c45ens.analysis.baseline import guessing, knows_training_labels, with_baseline
from c45ens.analysis.comparison import compare
from c45ens.analysis.metrics import DIGITS, ERROR, METRICS, Metric
from c45ens.analysis.scores import Score, Scores
from c45ens.common.errors import InputError
from c45ens.common.wording import listed, quoted
from c45ens.experiment.design import DomainInfo
from c45ens.report import notes
from c45ens.report.view import Request, ResultSlice, on_first_domain

UNEQUAL = 1.5  # from this ratio of the largest class to the smallest, error alone misleads
MAX_NAMED = 30  # methods in one sentence


@dataclass(frozen=True)
class DomainScores:
    """The methods that have results on one domain at one noise rate."""

    chosen: ResultSlice  # of one domain at one rate
    baseline: Score
    methods: list[Score]

    @classmethod
    def of(cls, chosen: ResultSlice) -> "DomainScores":
        scores, domain, noise = chosen.scores, chosen.domain, chosen.noise
        if not (found := with_baseline(scores.by("error"), domain, noise)):
            gaps = notes.gap_notes(scores, [domain], [noise])
            raise InputError(f"No method has results on {domain}.", *gaps)
        return cls(chosen, *found)

    @property
    def info(self) -> DomainInfo:
        return self.chosen.scores.results.domains[self.chosen.domain]

    @property
    def everyone(self) -> list[Score]:
        return [self.baseline, *self.methods]

    @property
    def classes(self) -> list[str]:
        return list(map(str, self.info.classes))

    @property
    def metrics(self) -> list[Metric]:
        """All but cost, unless the run has a cost matrix."""
        return [metric for metric in METRICS.values() if self.info.costs is not None or metric.name != "cost"]

    @property
    def place(self) -> str:
        """The domain and any noise, for a title."""
        noise = f", {notes.at_noise(self.chosen.noise)}" if self.chosen.noise else ""
        return f"on {notes.domain_name(self.chosen.scores, self.chosen.domain)}{noise}"

    @property
    def notes(self) -> list[str]:
        scores = self.chosen.scores
        noisy = notes.noisy_too(scores, self.chosen.noise)
        remarks = [f"The test cases of {notes.split_name(scores, self.chosen.domains)} are pooled.{noisy}"]
        if self.baseline.derived and not knows_training_labels(self.baseline):
            remarks.append("The majority class is that of the test cases, which flatters it.")
        return [*remarks, *self.chosen.caveats(scores.methods())]

    def deciding_metric(self) -> tuple[Metric, str]:
        """The metric by which the best method is chosen, and why."""
        if METRICS["cost"] in self.metrics:
            return METRICS["cost"], "The run has a cost matrix, so the best method is chosen by cost"
        counts = self.baseline.answers().counts
        if counts.max() < UNEQUAL * counts[counts > 0].min():
            return ERROR, "No tested class is much rarer than another, so the best method is chosen by error"
        all_have_probabilities = all(score.has_probabilities for score in self.methods)
        metric = METRICS["auc" if all_have_probabilities else "balanced-error"]
        shares = counts[counts > 0] / counts.sum()
        return metric, (
            f"The classes are unequal, from {shares.min():.1%} to {shares.max():.1%} of the cases, "
            f"so the best method is chosen by {metric.noun}, not by error"
        )

    def best(self) -> Score:
        """By the deciding metric; the baseline only if it is alone."""
        return best_of(having_metric(self.methods or [self.baseline], self.deciding_metric()[0]))


def having_metric(scores: Sequence[Score], metric: Metric) -> list[Score]:
    """Those of the scores that have the metric, each as a score by that metric."""
    able = (score for score in scores if score.has_probabilities or not metric.needs_probabilities)
    return [found for score in able if not np.isnan((found := score.by(metric)).pooled)]


def best_of(scores: Sequence[Score]) -> Score:
    """The first of those with the lowest loss."""
    return min(scores, key=lambda score: round(score.metric.flip(score.pooled), DIGITS))


def method_names(scores: Sequence[Score]) -> str:
    return listed([score.series.method for score in scores], MAX_NAMED)


def assess(scores: Scores, domain: str | None = None, noise: float | None = None) -> list[str]:
    """Which methods do no better than the majority class, which is best, and which cannot be told from it."""
    request = Request(noise=noise, domains=[domain] if domain else [])
    found = DomainScores.of(on_first_domain(scores, request))
    metric, why = found.deciding_metric()
    answers = found.baseline.answers()
    label = quoted(found.classes[np.bincount(answers.prediction).argmax()])
    which = "cheapest" if metric.name == "cost" and not found.baseline.derived else "majority"
    baseline = f"Always answering the {which} class, {label}, has an error of {answers.wrong.mean():.4f}."
    if not found.methods:
        return [baseline]
    against_baseline = [_on_the_baseline(found, one) for one in dict.fromkeys([ERROR, metric])]
    sentences = [" ".join([baseline, *against_baseline])]
    if len(found.methods) > 1:
        sentences += _on_the_best(found, metric, why)
    test = notes.name_of_test(scores, found.chosen.domains, _test(found.baseline), metric)
    return [*sentences, f"Differences are judged by the {test} at 5%, pair by pair."]


def _test(score: Score) -> str:
    """The run's own, unless that is McNemar's: that fits only error, and several metrics are assessed."""
    test = score.results.config.evaluation.test
    return "corrected-t" if test == "mcnemar" else test


def _by_outcome(scores: Sequence[Score], opponent: Score) -> tuple[list[Score], ...]:
    """Those that are worse than the opponent, that cannot be told from it, and that are better."""
    outcomes = {score: compare(score, opponent, _test(score)).outcome for score in scores}
    return tuple([score for score in scores if outcomes[score] == outcome] for outcome in (-1, 0, 1))


def _are(scores: Sequence[Score]) -> str:
    return f"{method_names(scores)} {'is' if len(scores) == 1 else 'are'}"


def _on_the_best(found: DomainScores, metric: Metric, why: str) -> Iterator[str]:
    contenders = having_metric(found.methods, metric)
    best = best_of(contenders)
    name = best.series.method
    worse, tied, better = _by_outcome([score for score in contenders if score is not best], best)
    tied += better  # a test weighs the folds in its own way, and may favour one whose pooled score is worse
    parts = [f"{why}: it is {name}, with {best.pooled:.4f} ± {best.limit:.4f}."]
    if tied:
        parts.append(f"{method_names(tied)} cannot be told from it.")
    if worse:
        parts.append(f"{_are(worse)} worse.")
    yield " ".join(parts)
    leads = []
    for other in found.metrics:
        measured = {score.series.method: score for score in having_metric(found.methods, other)}
        if (
            name in measured
            and (leader := best_of([measured[name], *measured.values()])) is not measured[name]
        ):
            significant = compare(leader, measured[name], _test(leader)).outcome == 1
            leads.append(
                f"{leader.series.method} has the {other.best}{'' if significant else ' (not significantly)'}"
            )
    if leads:
        yield f"By other metrics {name} is not first: {'; '.join(leads)}."


def _on_the_baseline(found: DomainScores, metric: Metric) -> str:
    baseline = guessing(found.baseline) if metric.name == "auc" else found.baseline
    worse, tied, better = _by_outcome(having_metric(found.methods, metric), baseline.by(metric))
    parts = []
    if worse:
        parts.append(f"{_are(worse)} worse than that")
    if tied:
        parts.append(f"{method_names(tied)} cannot be told from that")
    if len(better) > 1 and not parts:
        parts.append("every method is better")
    elif better:
        parts.append(f"{_are(better)} better")
    return f"By {metric.noun}, {'; '.join(parts)}."
