"""The methods' scores on one domain, beside always answering the majority class, and which is best."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from c45ens.analysis.baseline import knows_training_labels, with_baseline
from c45ens.analysis.metrics import DIGITS, ERROR, METRICS, Metric
from c45ens.analysis.scores import Score
from c45ens.common.errors import InputError
from c45ens.common.wording import listed
from c45ens.experiment.design import DomainInfo
from c45ens.report import notes
from c45ens.report.view import ResultSlice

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
        remarks = [f"Estimated by {notes.split_name(scores, self.chosen.domains)}.{noisy}"]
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
        all_have_auc = len(having_metric(self.everyone, METRICS["auc"])) == len(self.everyone)
        metric = METRICS["auc" if all_have_auc else "balanced-error"]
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
