"""The printed error rates that a run can be set beside, and how the run differs from the printed protocol."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self

from c45ens.analysis.scores import Scores
from c45ens.common.wording import listed
from c45ens.datasets.domains.catalogue import SPLITS
from c45ens.report.paper.facts import ALL_DOMAINS, PAPER, read_facts


@dataclass(frozen=True)
class Publication:
    """A paper's table of error rates without added noise. Domains and methods have our names."""

    name: str
    table: str  # as the paper numbers it
    methods: Sequence[str]
    error: Mapping[str, Sequence[float]]  # by domain, for each of `methods`
    ensemble_size: Mapping[str, int]
    pruning: str
    tree: Mapping[str, Any]  # the settings that are known
    limit: Mapping[str, Sequence[float]] = field(default_factory=dict)  # the ± of each error, if printed

    @classmethod
    def of(cls, facts: Mapping[str, Any]) -> Self:
        return cls(**{one.name: facts[one.name] for one in fields(cls) if one.name in facts})

    def domain_labels(self, scores: Scores) -> dict[str, str]:
        """The run's label for each of the paper's domains. A user's file is none, whatever its name."""
        labels: dict[str, str] = {}
        for label, domain in scores.results.domains.items():
            if domain.index is not None:
                labels.setdefault(ALL_DOMAINS[domain.index - 1], label)
            elif domain.source in [{"name": name} for name in SPLITS]:  # with no option to change it
                labels.setdefault(domain.source["name"], label)
        return {name: label for name, label in labels.items() if name in self.error}

    def method_labels(self, scores: Scores) -> dict[str, str]:
        """The run's label for each of the paper's methods: its own name if that is one, else the first."""
        found = {name: scores.labels_of(name) for name in self.methods}
        return {name: name if name in labels else labels[0] for name, labels in found.items() if labels}

    def departures(self, scores: Scores, labels: Sequence[str]) -> list[str]:
        """How the run of these methods departs from the paper's protocol, as clauses of a sentence."""
        clauses = []
        affected: dict[str, list[str]] = {}
        for label in labels:
            method = scores.results.methods[label]
            if method.size != (size := self.ensemble_size.get(method.name)):
                clauses.append(f"{label} has {method.size} trees, not {size}")
            for clause in self._other_settings(method.settings.as_config()):
                affected.setdefault(clause, []).append(label)
        for clause, some in affected.items():
            clauses.append(clause if len(some) == len(labels) else f"{clause}, for {listed(some)}")
        if (pruning := scores.results.config.pruning) != self.pruning:
            clauses.append(f"pruning is {pruning}, not {self.pruning}")
        return clauses

    def _other_settings(self, config: Mapping[str, Any]) -> Iterator[str]:
        for name, printed in self.tree.items():
            if config["tree"][name] != printed:
                yield f"{name} is {config['tree'][name]}, not {printed}"
        if (combiner := config["options"].get("combiner", "own")) != "own":
            yield f"combiner is {combiner}, not own"


DIETTERICH = Publication.of(PAPER)
PUBLICATIONS = {
    "dietterich": DIETTERICH,
    "freund-schapire": Publication.of(read_facts("freund-schapire.toml")),
}


def find_publication(scores: Scores, name: str | None = None) -> Publication:
    """The one that is named, or else the one that the run is named after, or else Dietterich's."""
    return PUBLICATIONS.get(name or scores.results.name, DIETTERICH)
