"""What the scores on one domain come to, in sentences: the best method, the baseline, and the ties."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from c45ens.analysis.comparison import compare
from c45ens.analysis.metrics import ERROR, Metric
from c45ens.analysis.scores import Score, Scores
from c45ens.common.errors import Option, Spell
from c45ens.common.wording import quoted
from c45ens.report import notes
from c45ens.report.assessment import DomainScores, best_of, having_metric, method_names
from c45ens.report.view import Request, on_first_domain

BEST, AS_GOOD = "*", "="  # the marks beside a method's name


def _in_backticks(option: Option) -> str:
    """A page does not know whether its reader has flags or a config."""
    return f"`{option.name}`"


@dataclass(frozen=True)
class Verdict:
    """All is judged by one metric, which `DomainScores.deciding_metric` picks."""

    found: DomainScores

    @classmethod
    def on(cls, scores: Scores, domain: str | None = None, noise: float | None = None) -> "Verdict":
        """By default, on the first domain at its lowest noise rate."""
        request = Request(noise=noise, domains=[domain] if domain else [])
        return cls(DomainScores.of(on_first_domain(scores, request)))

    @cached_property
    def best(self) -> Score:
        """The best method other than the baseline, unless that is alone."""
        return self.found.best()

    @property
    def metric(self) -> Metric:
        return self.best.metric

    @cached_property
    def better_than_baseline(self) -> list[Score]:
        return self._against_baseline(self.metric)[1]

    @cached_property
    def as_good(self) -> list[Score]:
        """Those, the baseline among them, that are not significantly different from the best."""
        others = [
            score for score in having_metric(self.found.everyone, self.metric) if score is not self.best
        ]
        return _by_outcome(others, self.best)[0]

    @property
    def marks(self) -> dict[str, str]:
        """By label. There are none if the baseline is alone, or is significantly better than every method."""
        baseline = self.found.baseline.by(self.metric)
        if not self.found.methods or _outcome(baseline, self.best) == 1:
            return {}
        return {score.series.method: AS_GOOD for score in self.as_good} | {self.best.series.method: BEST}

    def opening(self, spell: Spell = _in_backticks) -> list[str]:
        """Any warning of a leak, and then the verdict in one sentence."""
        return [*(warning.words(spell) for warning in self.found.info.warnings), self._sentence()]

    def notes(self) -> list[str]:
        """What the marks mean, how the other metrics see it, and by which test."""
        found = self.found
        if not found.methods:
            return []
        remarks = []
        if self.marks:
            remarks.append(
                f"{BEST} Best by {self.metric.noun}. {AS_GOOD} Not significantly different from it."
            )
        remarks.append(f"{found.deciding_metric()[1]}.")
        if self.better_than_baseline:
            remarks += self._not_better_than_baseline()
        remarks += self._other_leaders()
        test = notes.name_of_test(found.chosen.scores, found.chosen.domains, _test(self.best), self.metric)
        return [*remarks, f"Differences are judged by the {test} at 5%, pair by pair."]

    def _sentence(self) -> str:
        baseline, name = self.found.baseline.by(self.metric), self.best.series.method
        answers = baseline.answers()
        label = self.found.classes[np.bincount(answers.prediction, answers.sampling.weights).argmax()]
        always = f"always answering {quoted(label)}"
        article = "an" if self.metric.noun[0] in "Ae" else "a"
        score = f"{article} {self.metric.noun} of {self.best.pooled:.4f}"
        if not self.found.methods:
            return f"The baseline, {always}, has {score}."
        if not self.better_than_baseline:
            lead = f"No method is significantly better than {always}"
            return f"{lead}: the best, {name}, has {score} against that baseline's {baseline.pooled:.4f}."
        sentence = f"{name} is best, with {score} against {baseline.pooled:.4f} for {always}"
        if self.as_good:
            return f"{sentence}; {_are(self.as_good)} not significantly different from it."
        if len(self.found.methods) > 1:
            return f"{sentence}; every other method is significantly worse."
        return f"{sentence}, which is significantly worse."

    def _against_baseline(self, metric: Metric) -> dict[int, list[Score]]:
        return _by_outcome(having_metric(self.found.methods, metric), self.found.baseline.by(metric))

    def _not_better_than_baseline(self) -> Iterator[str]:
        for metric in dict.fromkeys([self.metric, ERROR]):
            outcomes, clauses = self._against_baseline(metric), []
            if outcomes[0]:
                clauses.append(f"{_are(outcomes[0])} not significantly different from the baseline")
            if outcomes[-1]:
                clauses.append(f"{_are(outcomes[-1])} significantly worse than the baseline")
            if clauses:
                yield f"By {metric.noun}, {'; '.join(clauses)}."

    def _other_leaders(self) -> Iterator[str]:
        """The methods that are significantly better than the best by another metric."""
        name, leads = self.best.series.method, []
        for metric in self.found.metrics:
            measured = {score.series.method: score for score in having_metric(self.found.methods, metric)}
            if name in measured and _outcome(leader := best_of(list(measured.values())), measured[name]) == 1:
                leads.append(f"{leader.series.method} by {metric.noun}")
        if leads:
            yield f"Significantly better than {name}: {'; '.join(leads)}."


def _test(score: Score) -> str:
    """The run's own, unless that is McNemar's: that fits only error, and several metrics are judged."""
    test = score.results.config.evaluation.test
    return "corrected-t" if test == "mcnemar" else test


def _outcome(score: Score, opponent: Score) -> int:
    return compare(score, opponent, _test(score)).outcome


def _by_outcome(scores: Sequence[Score], opponent: Score) -> dict[int, list[Score]]:
    """Under 1, those that are significantly better than the opponent; under -1, worse; under 0, the rest."""
    found: dict[int, list[Score]] = {1: [], 0: [], -1: []}
    for score in scores:
        found[_outcome(score, opponent)].append(score)
    return found


def _are(scores: Sequence[Score]) -> str:
    return f"{method_names(scores)} {'is' if len(scores) == 1 else 'are'}"
