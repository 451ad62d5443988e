"""How sensitive a run's findings are: from repeat to repeat, and against a run made another way."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from c45ens.analysis.comparison import compare
from c45ens.analysis.scores import Score, Scores
from c45ens.common.errors import InputError, Option
from c45ens.experiment.folder.results import FoldPredictions, Results


class _OneRepeat(Results):
    """One repeat of a run, as if it were the only one."""

    def __init__(self, whole: Results, repeat: int) -> None:
        super().__init__(whole.folder)
        self._whole, self._repeat = whole, repeat
        # The gaps stay the whole run's, so that every repeat counts the same domains.
        self.folds = whole.folds[whole.folds["repeat"] == repeat].assign(repeat=0)

    def predictions(
        self, domain: str, noise: float, method: str, pruning: str, *, probabilities: bool = False
    ) -> list[FoldPredictions]:
        splits = self._whole.predictions(domain, noise, method, pruning, probabilities=probabilities)
        return [split._replace(repeat=0) for split in splits if split.repeat == self._repeat]


def each_repeat(results: Results, metric: str = "error") -> list[Scores]:
    """Every repeat as a study of its own, with its own choice of pruning."""
    if (repeats := results.config.evaluation.repeats) < 2:
        problem = "a spread needs several repeats, and this run has one."
        raise InputError(problem, "Run with `evaluation: {repeats: 5}`.", place=results.folder)
    return [Scores(_OneRepeat(results, repeat), metric) for repeat in range(repeats)]


@dataclass(frozen=True)
class Match:
    """One method on one domain, in a run and in its baseline."""

    ours: Score
    baseline: Score
    paired: bool  # on the same cases, noise and folds


class Versus:
    """A run beside a baseline, on the domains and noise rates that both have."""

    def __init__(self, run: Scores, baseline: Scores) -> None:
        self.run, self.baseline = run, baseline
        self.matches: dict[float, dict[str, dict[str, Match]]] = {}  # by noise, domain and method
        # The baseline's label for each domain of the run that it has too.
        self.counterparts = {
            domain: counterpart for domain in run.domains() if (counterpart := self._counterpart(domain))
        }
        for noise in run.noises():
            for domain, counterpart in self.counterparts.items():
                for method in run.methods():
                    ours, theirs = run.get(domain, noise, method), baseline.get(counterpart, noise, method)
                    if ours and theirs:
                        by_method = self.matches.setdefault(noise, {}).setdefault(domain, {})
                        by_method[method] = Match(ours, theirs, self._same_splits(domain))
        if not self.matches:
            problem = f"the baseline has no domain, noise rate and method in common with {run.results.name}."
            raise InputError(
                problem, "Name another with ", Option("baseline"), ".", place=baseline.results.folder
            )

    def _counterpart(self, domain: str) -> str | None:
        """The baseline's domain of the same label or, as for a stand-in, the same number in the paper."""
        theirs, index = self.baseline.results.domains, self.run.results.domains[domain].index
        if domain in theirs:
            return domain
        return next((label for label, info in theirs.items() if index and info.index == index), None)

    def _same_splits(self, domain: str) -> bool:
        def splits(results: Results, label: str) -> tuple[object, ...]:
            info, evaluation = results.domains[label], results.config.evaluation
            folds = results.config.seed, evaluation.repeats, results.design.n_folds(label)
            return info.checksum, info.noise_kind, evaluation.test_labels, *folds

        return splits(self.run.results, domain) == splits(self.baseline.results, self.counterparts[domain])

    @property
    def domains(self) -> list[str]:
        return [
            domain for domain in self.counterparts if any(domain in some for some in self.matches.values())
        ]

    @property
    def borrowed(self) -> list[str]:
        """The baseline's methods that the run left out, if they can be tested against the run's own."""
        if not all(self._same_splits(domain) for domain in self.domains):
            return []
        return [method for method in self.baseline.methods() if method not in self.run.methods()]

    def outcomes(self, noise: float, test: str) -> Iterator[tuple[str, str, dict[str, tuple[int, int]]]]:
        """Each method and opponent, with their outcome per domain in the run and in the baseline."""
        borrowed = self.borrowed
        for opponent, method in combinations(self.baseline.methods(noise), 2):
            if method in borrowed and opponent in borrowed:
                continue
            found = {}
            for domain in self.matches[noise]:
                first, second = (self._match(domain, noise, name, borrowed) for name in (method, opponent))
                if first and second:
                    ours = compare(first.ours, second.ours, test)
                    found[domain] = ours.outcome, compare(first.baseline, second.baseline, test).outcome
            if found:
                yield method, opponent, found

    def _match(self, domain: str, noise: float, method: str, borrowed: list[str]) -> Match | None:
        """A method's scores in both runs. The baseline's score of a borrowed method stands for both."""
        if method in borrowed and (score := self.baseline.get(self.counterparts[domain], noise, method)):
            return Match(score, score, paired=True)
        return self.matches[noise][domain].get(method)
