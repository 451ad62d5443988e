"""Each method's score on each domain, with the pruning that the run's policy chooses."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45ens.analysis.metrics import DIGITS, ERROR, Answers, Measured, Metric, find_metric
from c45ens.analysis.sampling import Sampling
from c45ens.analysis.significance import NORMAL_QUANTILE, corrected_t, cv_t, units_t
from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.common.errors import InputError, Message
from c45ens.common.names import find_name
from c45ens.common.wording import quoted, suggestion
from c45ens.experiment.design import DomainInfo, Series
from c45ens.experiment.folder.results import FoldPredictions, Results

PAPER_METHODS = ("c45", "randomization", "bagging", "boosting")  # those of Dietterich (2000), in its order
PAPER_PRUNING = "best-on-test"
_COUNTS = ("errors", "n_test", "n_train", "members", "converged_at")


def no_probabilities(whose: str) -> Message:
    return Message(
        f"No probabilities are stored for {whose}, so no AUC, log loss, Brier score, ROC or calibration.",
        "Run the config again to store them; a rival needs `predict_proba`.",
    )


@dataclass(frozen=True, eq=False)
class Score:
    """One method on every split of one domain. Arrays are repeats x folds; train/test is one fold."""

    results: Results = field(repr=False)
    series: Series
    pruned: Bools
    errors: Ints | Floats  # these three count each row by its weight
    n_test: Ints | Floats
    n_train: Ints | Floats
    members: Ints
    converged_at: Ints
    metric: Metric = ERROR
    derived: Answers | None = field(default=None, repr=False)  # of a baseline that was not run

    @property
    def domain(self) -> DomainInfo:
        return self.results.domains[self.series.domain]

    def by(self, metric: Metric) -> "Score":
        """The same results, scored by another metric."""
        if metric not in self._by_metric:
            self._by_metric[metric] = replace(self, metric=metric)
        return self._by_metric[metric]

    @cached_property
    def _by_metric(self) -> dict[Metric, "Score"]:
        return {self.metric: self}

    @property
    def pruning(self) -> str:
        """`pruned` or `unpruned`; `mixed` where an inner cross-validation chose each in some folds."""
        if self.pruned.all():
            return "pruned"
        return "mixed" if self.pruned.any() else "unpruned"

    def pruning_at(self, repeat: int, fold: int) -> str:
        return "pruned" if self.pruned[repeat, fold] else "unpruned"

    @property
    def has_probabilities(self) -> bool:
        return self.derived is not None or self.results.has_probabilities(self.series)

    def splits(self, *, probabilities: bool = False) -> list[FoldPredictions]:
        """Each with the pruning chosen for it, in the same order for every method."""
        found = {
            (split.repeat, split.fold): split
            for pruning in {"pruned" if pruned else "unpruned" for pruned in self.pruned.flat}
            for split in self.results.predictions(*self.series, pruning, probabilities=probabilities)
            if self.pruning_at(split.repeat, split.fold) == pruning
        }
        return [found[key] for key in sorted(found)]

    def answers(self, *, proba: bool = False) -> Answers:
        """The answers on the test cases of all splits, in order; with `proba`, their probabilities too."""
        if self.derived:
            return self.derived
        if not proba:
            return self._answers
        probas = [split.proba for split in self.splits(probabilities=True) if split.proba is not None]
        return replace(self._answers, proba=np.concatenate(probas))

    @cached_property
    def _answers(self) -> Answers:
        splits, domain = self.splits(), self.domain
        truth = np.concatenate([split.truth for split in splits])
        prediction = np.concatenate([split.prediction for split in splits])
        sampling = Sampling.of(splits, truth, domain)
        return Answers(truth, prediction, np.empty(0), len(domain.classes), sampling, domain.costs)

    @cached_property
    def measured(self) -> Measured:
        return self.metric.measure(self.answers(proba=self.metric.needs_probabilities))

    @property
    def pooled(self) -> float:
        """The metric on all the test cases at once."""
        return float(self.errors.sum() / self.n_test.sum()) if self.metric is ERROR else self.measured.value

    @property
    def _even(self) -> bool:
        """Whether the splits' test sets are plain rows, and of one size as near as can be."""
        return self.domain.weights is None and bool(np.ptp(self.n_test) <= 1)

    @property
    def counts_errors(self) -> bool:
        """Whether the score is the paper's: the mean error rate of folds of one size."""
        return self.metric is ERROR and self._even

    @cached_property
    def error(self) -> float:
        """The mean of the splits' error rates, or the pooled rate if their sizes differ."""
        return float(
            (self.errors / self.n_test).mean() if self._even else self.errors.sum() / self.n_test.sum()
        )

    @property
    def value(self) -> float:
        """The score that the tables over many domains show."""
        return self.error if self.metric is ERROR else self.pooled

    @property
    def loss(self) -> float:
        return self.metric.flip(self.value)

    @cached_property
    def by_split(self) -> Floats:
        """Each split's error rate, or else the pooled value shifted by the influence of the split's cases.

        Either way, their mean is `value`.
        """
        if self.counts_errors:
            return np.divide(self.errors, self.n_test, dtype=np.float64)
        pulls = self.answers().sampling.by_split(self.measured.influence)
        return self.pooled + pulls / float(self.n_test.mean())

    @cached_property
    def limit(self) -> float:
        """Half the 95% confidence interval: the widest by the folds, the units and the rule of three."""
        sampling, (_, influence, resolution) = self.answers().sampling, self.measured
        variance = sampling.variance(influence)
        limits = [resolution, NORMAL_QUANTILE * variance**0.5]
        if sampling.units is not None:  # they may be few
            limits.append(units_t(0, variance, sampling.n_units).limit)
        if sampling.n_folds > 1 and self.domain.has_dependent_folds:
            limits.append(corrected_t(self.by_split, self.test_to_train, count_repeats=False).limit)
        elif sampling.n_folds > 1:
            limits.append(cv_t(self.by_split).limit)
        return float(max(limits))

    @property
    def test_to_train(self) -> float:
        return float(self.n_test.sum() / self.n_train.sum())

    @property
    def binomial_limit(self) -> float:
        """Half the normal 95% interval of the error rate, as if one repeat's test cases were one test set."""
        n_cases = self.n_test.sum(axis=1).mean()
        return NORMAL_QUANTILE * float(np.sqrt(self.error * (1 - self.error) / n_cases))


class Scores:
    """A run's scores by one metric. A method with any cell failed or not run has a gap there."""

    def __init__(self, results: Results, metric: str = "error") -> None:
        self.results, self.metric = results, find_metric(metric)
        self.test: str = results.config.evaluation.test  # unless a user names another
        self.gaps: dict[Series, str] = {}  # the first missing cell's reason
        for missing in results.missing:
            self.gaps.setdefault(missing.cell.series, missing.reason)
        self._by_pruning: dict[Series, dict[str, Score]] = {}
        self._selected: dict[Series, Bools] = {}  # the splits in which the inner cross-validation pruned
        self._read_folds()
        self._chosen = {series: self._choose(series) for series in self._by_pruning}
        self._planned = {*self._by_pruning, *self.gaps}
        if self.metric.needs_probabilities:
            self._drop_unmeasured()

    def by(self, metric: str) -> "Scores":
        return self if metric == self.metric.name else Scores(self.results, metric)

    def _drop_unmeasured(self) -> None:
        """Turn into gaps the scores that a metric of probabilities cannot be computed for."""
        if self._chosen and not any(score.has_probabilities for score in self._chosen.values()):
            raise InputError([no_probabilities("this run").at(self.results.folder)])
        for series, score in list(self._chosen.items()):
            if not score.has_probabilities or np.isnan(score.value):
                reason = "too few folds test two classes" if score.has_probabilities else "no probabilities"
                self.gaps[series] = reason
                del self._chosen[series], self._by_pruning[series]

    def _read_folds(self) -> None:
        """Make a `Score` of each run of rows in folds.csv that shares a series and a pruning."""
        names = [*Series._fields, "pruning"]
        folds = self.results.folds.sort_values([*names, "repeat", "fold"])
        labels = folds[names].to_numpy()
        starts = np.flatnonzero(~folds.duplicated(names).to_numpy()).tolist()
        columns: dict[str, NDArray[Any]] = {
            name: folds[name].to_numpy() for name in (*_COUNTS, "repeat", "selected")
        }
        for start, end in zip(starts, [*starts[1:], len(folds)], strict=False):
            domain, noise, method, pruning = labels[start]
            if (series := Series(domain, float(noise), method)) in self.gaps:
                continue
            shape = int(columns["repeat"][end - 1] - columns["repeat"][start]) + 1, -1
            counts = {name: columns[name][start:end].reshape(shape) for name in _COUNTS}
            pruned = np.full(counts["errors"].shape, pruning == "pruned")
            score = Score(self.results, series, pruned, **counts, metric=self.metric, derived=None)
            self._by_pruning.setdefault(series, {})[pruning] = score
            if pruning == "pruned":
                self._selected[series] = columns["selected"][start:end].reshape(shape) == 1

    def _choose(self, series: Series) -> Score:
        """The score with the pruning that the run's policy asks for."""
        variants, policy = self._by_pruning[series], self.results.config.pruning
        if len(variants) == 1:
            return next(iter(variants.values()))
        pruned, unpruned = variants["pruned"], variants["unpruned"]
        if policy == "best-on-test":
            # The paper asks "whether pruning was needed", so a tie goes to the unpruned trees.
            return pruned if round(pruned.error - unpruned.error, DIGITS) < 0 else unpruned
        if policy == "inner-cv":
            chosen = self._selected[series]
            counts = {
                name: np.where(chosen, getattr(pruned, name), getattr(unpruned, name)) for name in _COUNTS
            }
            return replace(pruned, pruned=chosen, **counts)
        return variants[policy]

    def __getitem__(self, series: tuple[str, float, str]) -> Score:
        return self._chosen[Series(*series)]

    def get(self, domain: str, noise: float, method: str, pruning: str | None = None) -> Score | None:
        """The chosen score, or the one that `pruning` names. None at a gap, or if never planned."""
        series = Series(domain, noise, method)
        return self._chosen.get(series) if pruning is None else self._by_pruning.get(series, {}).get(pruning)

    def planned(self, domain: str, noise: float, method: str) -> bool:
        """Whether the run was to have these results, even if it lacks them."""
        return (domain, noise, method) in self._planned

    def noises(self, domain: str | None = None) -> list[float]:
        """The noise rates of a domain, or of any, ascending."""
        return sorted({series.noise for series in self._planned if domain in (None, series.domain)})

    def extreme_noises(self) -> list[float]:
        """The lowest rate and, if it is another, the highest."""
        rates = self.noises()
        return sorted({rates[0], rates[-1]})

    def domains(self, noise: float | None = None) -> list[str]:
        """In the config's order."""
        present = {series.domain for series in self._planned if noise in (None, series.noise)}
        return [domain for domain in self.results.domains if domain in present]

    def methods(self, noise: float | None = None) -> list[str]:
        """In the config's order."""
        present = {series.method for series in self._planned if noise in (None, series.noise)}
        return [method for method in self.results.methods if method in present]

    def labels_of(self, name: str) -> list[str]:
        """The labels under which a declared method was run."""
        return [label for label in self.methods() if self.results.methods[label].name == name]

    @cached_property
    def is_papers_study(self) -> bool:
        """Whether these are errors of the paper's four methods on its domains, pruned and tested its way.

        Tables and figures then take the layout of the printed ones.
        """
        results = self.results
        return (
            self.metric is ERROR
            and (results.config.pruning, self.test) == (PAPER_PRUNING, "paper")
            and sorted(method.name for method in results.methods.values()) == sorted(PAPER_METHODS)
            and all(domain.index for domain in results.domains.values())
        )

    def reference_tree(self) -> list[str]:
        """The label of the plain C4.5 that other methods are measured against, if the run has one."""
        return self.labels_of("c45")[:1]

    def noise_study(self) -> dict[float, list[str]]:
        """The noise domains that were run at each rate."""
        chosen = set(self.noise_domains())
        study = {noise: [one for one in self.domains(noise) if one in chosen] for noise in self.noises()}
        return {noise: domains for noise, domains in study.items() if domains}

    def noise_domains(self) -> list[str]:
        """The domains that were run at several noise rates, as the paper's nine; all, if none was."""
        return [domain for domain in self.domains() if len(self.noises(domain)) > 1] or self.domains()

    def complete(self, domains: Sequence[str], noise: float, methods: Sequence[str]) -> list[str]:
        """Those of `domains` on which all of `methods` have a score: the only fair basis for a mean."""
        return [domain for domain in domains if all(self.get(domain, noise, method) for method in methods)]

    def find_noise(self, noise: float | None, domain: str | None = None) -> float:
        """The run's rate that a user means by `noise`; the lowest by default."""
        rates = self.noises(domain)
        if not rates:
            raise InputError("no results yet.", "Make some with `c45ens run`.", place=self.results.folder)
        for rate in rates:
            if noise is None or abs(rate - noise) < 1e-9:
                return rate
        choices = ", ".join(f"{rate:g}" for rate in rates)
        problem = f"{domain or 'This run'} has no results at noise {noise:g}."
        raise InputError(problem, f"Choose from: {choices}.")

    def find_domains(self, names: Sequence[str]) -> list[str]:
        return _find("domain", names, self.domains())

    def find_methods(self, names: Sequence[str]) -> list[str]:
        """All the run's methods, if none is named."""
        return _find("method", names, self.methods()) or self.methods()


def error_frame(scores: Scores, noise: float, methods: Sequence[str] = ()) -> pd.DataFrame:
    """Table 1 as plain numbers. A gap is a row whose values are missing."""
    rows = []
    for domain, method in product(scores.domains(noise), methods or scores.methods(noise)):
        if score := scores.get(domain, noise, method):
            rows.append((domain, method, score.pruning, score.value, score.limit))
        else:
            rows.append((domain, method, "", np.nan, np.nan))
    return pd.DataFrame(rows, columns=["domain", "method", "pruning", scores.metric.column, "ci"])


def _find(kind: str, names: Sequence[str], labels: list[str]) -> list[str]:
    """The labels that a user means by `names`, each once."""
    found = []
    for name in names:
        if (at := find_name(name, labels)) is None:
            raise InputError(f"This run has no {kind} {quoted(name)}.", suggestion(name, labels))
        found.append(labels[at])
    return list(dict.fromkeys(found))
