"""The two sides of a claim: the paper's figures, and the same quantities from a run."""

import tomllib
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, TypeVar

from c45ens.analysis.diagnostics import Members

PAPER: dict[str, Any] = tomllib.loads(files(__package__).joinpath("paper.toml").read_text("utf-8"))
ALL_DOMAINS: list[str] = list(PAPER["pruned"])
NOISE_DOMAINS: list[str] = PAPER["noise_domains"]
NOISE: float = PAPER["noise"]
ENSEMBLES = ("randomization", "bagging", "boosting")
PAPER_METHODS = ("c45", *ENSEMBLES)

Key = TypeVar("Key")
Value = TypeVar("Value")


class NotTested(LookupError):
    """The run lacks something that a claim is about."""


class Facts(dict[Key, Value]):
    """A dict in which a missing key ends the claim that asked for it."""

    def __init__(self, needs: str = "") -> None:
        super().__init__()
        self.needs = needs  # what, beside being run, every key takes
        self.withheld: dict[Key, str] = {}  # and what some keys take

    def __missing__(self, key: Key) -> Value:
        match key:
            case (domain, noise, *methods):
                place = f"{' and '.join(methods)} on {domain}" + (f" at {noise:.0%} noise" if noise else "")
            case _:
                place = str(key)
        raise NotTested(f"needs {place}{self.withheld.get(key, self.needs)}")


Place = tuple[str, float, str]  # domain, noise, method


@dataclass(frozen=True)
class Evidence:
    """What a run says, under the paper's names for domains and methods."""

    error: Facts[Place, float] = field(default_factory=Facts)
    outcome: Facts[tuple[str, float, str, str], int] = field(default_factory=Facts)  # 1 win, -1 loss, 0 tie
    non_majority: Facts[str, int] = field(default_factory=Facts)
    pruned: Facts[Place, bool] = field(default_factory=lambda: Facts(", with pruning: best-on-test"))
    pruning_matters: Facts[Place, bool] = field(default_factory=lambda: Facts(", pruned and unpruned"))
    converged_at: Facts[Place, list[int]] = field(default_factory=lambda: Facts(", at the paper's size"))
    members: Facts[Place, Members] = field(default_factory=Facts)
