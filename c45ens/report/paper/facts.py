"""What a claim is judged on: the paper's numbers, and the same quantities from a run."""

import tomllib
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, TypeVar

from c45ens.analysis.comparison import Count
from c45ens.analysis.scores import PAPER_METHODS
from c45ens.common.wording import listed
from c45ens.report.notes import series_name


def read_facts(file: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(file).read_text("utf-8"))


PAPER = read_facts("paper.toml")
ALL_DOMAINS: list[str] = list(PAPER["pruned"])
NOISE_DOMAINS: list[str] = PAPER["noise_domains"]
NOISE: float = PAPER["noise"]
DOMAIN_SETS = {"all": ALL_DOMAINS, "nine": NOISE_DOMAINS}  # as paper.toml calls them
ENSEMBLES = PAPER_METHODS[1:]

Value = TypeVar("Value")


def triangle(domains: Collection[str], noise: float) -> dict[tuple[str, str], Count]:
    """The paper's counts on just these domains, by method and opponent, both ways round. It may have none."""
    counts = {}
    for printed in PAPER["triangles"]:
        if printed["noise"] == noise and set(DOMAIN_SETS[printed["domains"]]) == set(domains):
            for method, row in printed["counts"].items():
                for opponent, (wins, losses, ties) in row.items():
                    counts[method, opponent] = Count(wins, losses, ties)
                    counts[opponent, method] = Count(losses, wins, ties)
    return counts


class NotTested(LookupError):
    """The run lacks something that a claim is about."""


class Facts(dict[Hashable, Value]):
    """A dict that raises `NotTested` for a missing key, with a message on what the run would need."""

    def __init__(self, needs: str = "") -> None:
        super().__init__()
        self.needs = needs  # ends the message for a missing key, as in ", at the paper's size"
        self.withheld: dict[Hashable, str] = {}  # another ending, for a key that was left out on purpose

    def __missing__(self, key: Hashable) -> Value:
        match key:
            case (str(domain), float(noise) | int(noise), *methods):
                place = series_name(domain, noise, listed(methods))
            case _:
                place = str(key)
        raise NotTested(f"needs {place}{self.withheld.get(key, self.needs)}")


@dataclass(frozen=True)
class MemberStats:
    """An ensemble's members on the test cases, averaged over the folds of the first repeat."""

    kappa: float  # the mean over pairs
    error: float
    negative_pairs: float = 0.0  # the share of pairs with kappa below 0
    early_weight: float = 0.0  # boosting's mean share of weight on corrupted cases, in rounds 11 to 20
    late_weight: float = 0.0  # and after round 20


@dataclass(frozen=True)
class Evidence:
    """What a run says of each series, under the paper's names for domains and methods."""

    error: Facts[float] = field(default_factory=Facts)
    outcome: Facts[int] = field(default_factory=Facts)  # by series and opponent: 1 win, -1 loss, 0 tie
    non_majority: Facts[int] = field(default_factory=Facts)  # by domain
    pruned: Facts[bool] = field(default_factory=lambda: Facts(", with pruning: best-on-test"))
    pruning_matters: Facts[bool] = field(default_factory=lambda: Facts(", pruned and unpruned"))
    converged_at: Facts[list[int]] = field(default_factory=lambda: Facts(", at the paper's size"))
    # The same for the pruned and for the unpruned trees, whichever were chosen.
    converged_by_pruning: Facts[tuple[list[int], list[int]]] = field(
        default_factory=lambda: Facts(", pruned and unpruned, at the paper's size")
    )
    members: Facts[MemberStats] = field(default_factory=Facts)
