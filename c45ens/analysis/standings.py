"""The methods' mean ranks and errors over the domains of one noise rate."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from c45ens.analysis.ranking import Ranking, rank_methods, ranks
from c45ens.analysis.scores import Scores
from c45ens.common.arrays import Floats


@dataclass(frozen=True)
class Standings:
    """Every method is judged on the same domains, so no gap can flatter a mean."""

    noise: float
    methods: list[str]  # best mean rank first
    domains: list[str]
    errors: Floats  # domains x methods
    unranked: list[str]  # methods with no score on any domain
    left_out: list[str]  # domains on which a ranked method has none

    @property
    def mean_ranks(self) -> Floats:
        return np.asarray(ranks(self.errors).mean(axis=0))

    @property
    def testable(self) -> bool:
        return len(self.domains) > 1 and len(self.methods) > 1

    @cached_property
    def ranking(self) -> Ranking:
        return rank_methods(self.errors)


def standings(scores: Scores, noise: float, among: Sequence[str] = ()) -> Standings:
    """Of the methods that a user names in `among`; by default, of all."""
    named = set(map(scores.find_method, among))
    entrants = [method for method in scores.methods(noise) if not named or method in named]
    planned = scores.domains(noise)
    methods = [method for method in entrants if scores.complete(planned, noise, [method])]
    domains = scores.complete(planned, noise, methods) if methods else []
    errors = np.array([[scores[domain, noise, method].error for method in methods] for domain in domains])
    order = np.argsort(ranks(errors).mean(axis=0), kind="stable").tolist() if domains else []
    ranked = [methods[at] for at in order]
    return Standings(
        noise,
        ranked,
        domains,
        errors[:, order] if domains else np.empty((0, 0)),
        unranked=[method for method in entrants if method not in ranked],
        left_out=[domain for domain in planned if domain not in domains],
    )
