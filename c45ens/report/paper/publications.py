"""The printed error rates that a run can be set beside, and how the run differs from the printed protocol."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self

from c45ens.analysis.scores import PAPER_METHODS, PAPER_PRUNING, Scores
from c45ens.common.wording import listed
from c45ens.datasets.domains.catalogue import ORIGINALS
from c45ens.experiment.design import MethodInfo
from c45ens.report.paper.facts import ALL_DOMAINS, PAPER, read_facts

# What both papers do. A setting that is not listed here or by the paper is not known, or has no effect.
FOLDS = 10
USUAL_TREE = {"min_cases": 2, "subsets": False, "criterion": "gain_ratio", "max_depth": None}
USUAL_OPTIONS = {"combiner": "own", "selection": "all"}


def domain_labels(scores: Scores) -> dict[str, str]:
    """The run's label for each of Dietterich's domains that is read, and corrupted, as it was there."""
    labels: dict[str, str] = {}
    for label, domain in scores.results.domains.items():
        if domain.index is not None:
            labels.setdefault(ALL_DOMAINS[domain.index - 1], label)
    return labels


@dataclass(frozen=True)
class Publication:
    """A paper's table of error rates without added noise. Domains and methods have our names."""

    name: str
    table: str  # as the paper numbers it
    methods: Sequence[str]
    error: Mapping[str, Sequence[float]]  # by domain, for each of `methods`
    ensemble_size: Mapping[str, int]
    pruning: str
    tree: Mapping[str, Any]  # besides `USUAL_TREE`
    options: Mapping[str, Any] = field(default_factory=dict)  # besides `USUAL_OPTIONS`
    limit: Mapping[str, Sequence[float]] = field(default_factory=dict)  # the ± of each error, if printed
    averaging: str = ""  # a note, if a printed rate is the mean of several runs

    @classmethod
    def of(cls, facts: Mapping[str, Any]) -> Self:
        return cls(**{one.name: facts[one.name] for one in fields(cls) if one.name in facts})

    def rate(self, domain: str, method: str) -> tuple[float, float]:
        """The printed error rate and its ±, which is NaN if there is none."""
        column = self.methods.index(method)
        return self.error[domain][column], self.limit[domain][column] if self.limit else math.nan

    def domain_names(self, scores: Scores) -> dict[str, str]:
        """By label, the name of each domain that has printed rates, whatever kind of noise the run adds.

        A user's file is none of them, whatever its name, and nor is a domain that a reading option changes.
        """
        labels = domain_labels(scores)
        for label, domain in scores.results.domains.items():
            if set(domain.source) == {"name"}:
                labels.setdefault(ORIGINALS.get(domain.source["name"], domain.source["name"]), label)
        return {label: name for name, label in labels.items() if name in self.error}

    def method_labels(self, scores: Scores) -> dict[str, str]:
        """The run's label for each of the paper's methods: its own name if that is one, else the first."""
        found = {name: scores.labels_of(name) for name in self.methods}
        return {name: name if name in labels else labels[0] for name, labels in found.items() if labels}

    def departures(self, scores: Scores, labels: Sequence[str]) -> list[str]:
        """How the run of these methods departs from the paper's protocol, as clauses of a sentence."""
        results = scores.results
        clauses = []
        affected: dict[str, list[str]] = {}
        for label in labels:
            method = results.methods[label]
            if method.size != (size := self.ensemble_size.get(method.name)):
                clauses.append(f"{label} has {method.size} trees, not {size}")
            for clause in self._other_settings(method):
                affected.setdefault(clause, []).append(label)
        for clause, some in affected.items():
            clauses.append(clause if len(some) == len(labels) else f"{clause}, for {listed(some)}")
        clauses += _differences(
            {"pruning": results.config.pruning, "folds": results.config.evaluation.folds},
            {"pruning": self.pruning, "folds": FOLDS},
        )
        if any(results.domains[label].costs for label in self.domain_names(scores)):
            clauses.append("errors have costs")
        return clauses

    def _other_settings(self, method: MethodInfo) -> Iterator[str]:
        config = method.settings.as_config()
        yield from _differences(config["tree"], {**self.tree, **USUAL_TREE})
        yield from _differences(config["options"], {**self.options, **USUAL_OPTIONS})
        if config.get("class_weight"):
            yield "the classes are weighted"


def _differences(settings: Mapping[str, Any], printed: Mapping[str, Any]) -> Iterator[str]:
    """A method lacks the options of the others, and a tree any setting that is None."""
    for name, value in printed.items():
        if name in settings and settings[name] != value:
            yield f"{name} is {settings[name]}" + ("" if value is None else f", not {value}")


DIETTERICH = Publication.of(PAPER | {"methods": PAPER_METHODS, "pruning": PAPER_PRUNING})
PUBLICATIONS = {
    "dietterich": DIETTERICH,
    "freund-schapire": Publication.of(read_facts("freund-schapire.toml")),
}


def find_publication(scores: Scores, name: str | None = None) -> Publication:
    """The one that is named, or else the one that the run is named after, or else Dietterich's."""
    return PUBLICATIONS.get(name or scores.results.name, DIETTERICH)
