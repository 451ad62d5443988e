"""A resolved experiment as plain data: its domains, methods and settings, and the cells they span.

`run.json` stores a `Design` field by field, so the names and order of the fields here are part of its format.
"""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field

from c45ens.common.errors import Message, Option
from c45ens.common.options import Options
from c45ens.common.wording import listed_values
from c45ens.datasets.schema import Label
from c45ens.datasets.weights import Meaning
from c45ens.experiment.competitors.interface import Pruning
from c45ens.experiment.competitors.learner_spec import LearnerSpec
from c45ens.experiment.competitors.rival_spec import RivalSpec
from c45ens.experiment.hashing import digest
from c45ens.experiment.splits import NoiseKind
from c45ens.tree.settings import TreeSettings

# Raise this whenever the same data and settings would give other predictions: no stale cell is then served.
ALGORITHM_VERSION = 1

TestName = Literal["corrected-t", "paper", "mcnemar", "5x2cv-t", "5x2cv-f"]
Leak = Literal["giveaway", "row number"]  # why a column makes the scores suspect
Spec = LearnerSpec | RivalSpec  # every kind of `Competitor` that `run.json` can hold


class Evaluation(Options):
    """How methods are scored and compared."""

    folds: int = Field(default=10, ge=2, description="Folds of the stratified cross-validation.")
    repeats: int = Field(default=1, ge=1, description="Repeats, each with fresh noise and folds.")
    inner_folds: int = Field(default=3, ge=2, le=100, description="Folds by which inner-cv picks a pruning.")
    test: TestName = Field(default="corrected-t", description="The test that decides wins and losses.")
    test_labels: Literal["noisy", "clean"] = Field(default="noisy", description="Whether noise reaches them.")


class Settings(Options):
    """What all the cells of an experiment share."""

    pruning: Pruning = "pruned"
    tree: TreeSettings = Field(default_factory=TreeSettings)  # for the report; each learner has its own
    evaluation: Evaluation = Field(default_factory=Evaluation)
    seed: int = Field(default=0, ge=0, lt=2**63)


@dataclass(frozen=True)
class DomainInfo:
    """What results keep of a data set: enough to describe it, and to read it again."""

    index: int | None  # its number in Dietterich (2000), if it is used as it was there
    stand_in: str | None  # how it differs from the paper's data
    design: Literal["cv", "holdout"]  # cross-validation, or a test set of its own
    n_rows: int
    classes: tuple[Label, ...]
    non_majority: int  # training cases outside the largest class, before noise
    checksum: str
    noise: tuple[float, ...] = (0.0,)
    source: dict[str, Any] = field(default_factory=dict)  # name or path, and reading options; {} for a frame
    target: str | None = None  # None for a bundled domain's own, and in a folder of version 1
    group: str | None = None  # the column whose groups the folds keep whole
    order: str | None = None  # the column by which each fold tests only on later rows
    costs: list[list[float]] | None = None  # true class x predicted class, in the order of `classes`
    noise_kind: NoiseKind = "uniform"
    weights: Meaning | None = None  # in the metrics; None if there are none, and before version 3
    leaks: dict[str, Leak] = field(default_factory=dict)  # by column

    @property
    def has_dependent_folds(self) -> bool:
        """Whether a group or an order shapes the folds, so that a repeat brings no new evidence."""
        return self.group is not None or self.order is not None

    @property
    def warnings(self) -> list[Message]:
        """What must be said of its `leaks` before any score."""
        names = list(self.leaks)
        if not names:
            return []
        if "row number" in self.leaks.values():
            problem = f"{names[0]!r} is the only column, and looks like a row number."
            return [Message(problem, "The scores may say only how the rows were sorted.")]
        gives, is_it = ("gives", "Is it") if len(names) == 1 else ("each give", "Are they")
        problem = f"{listed_values(names)} alone {gives} the target away."
        question = f"{is_it} known at the time of prediction? If not, use "
        fix = Option("ignore", names[:1]), ", or for an id ", Option("group", names[0]), "."
        return [Message(problem, question, *fix)]


@dataclass(frozen=True)
class MethodInfo:
    """A competitor, with what results must show of it even where its code is not installed."""

    name: str  # a declared method, or the import path of a `Method` or of a rival's class
    title: str
    settings: Spec

    @classmethod
    def of(cls, spec: Spec) -> Self:
        return cls(spec.method, spec.title, spec)

    @property
    def size(self) -> int | None:
        """The most members that it may have; None for a rival, or a method that takes no size."""
        return self.settings.size


class Series(NamedTuple):
    """The cells whose errors are averaged into one entry of a table. Domain and method are labels."""

    domain: str
    noise: float
    method: str


class CellId(NamedTuple):
    """One job of an experiment, as its design labels it."""

    domain: str
    noise: float
    method: str
    repeat: int = 0
    fold: int = 0

    @property
    def series(self) -> Series:
        return Series(self.domain, self.noise, self.method)

    def __str__(self) -> str:
        split = f"noise {self.noise:g}, repeat {self.repeat}, fold {self.fold}"
        return f"{self.method} on {self.domain} ({split})"


@dataclass(frozen=True)
class CellSpec:
    """All that a worker needs, beside the data, to compute one cell."""

    id: CellId
    domain: DomainInfo
    method: MethodInfo
    settings: Settings
    algorithm: int = ALGORITHM_VERSION

    @property
    def key(self) -> str:
        """Names the stored cell. It covers all that decides the predictions, and no label or position.

        A setting enters the key only where it has an effect, so that other cells are shared.
        """
        evaluation, competitor = self.settings.evaluation, self.method.settings
        pruning = self.settings.pruning if competitor.obeys_pruning else None
        parts: list[object] = [
            self.algorithm,
            self.domain.checksum,
            (self.settings.seed, self.id.noise, self.id.repeat, self.id.fold),
            evaluation.folds if self.domain.design == "cv" else None,
            (self.method.name, competitor.as_json()),
            (pruning, evaluation.inner_folds if pruning == "inner-cv" else None),
        ]
        # Add a new setting as these are added: only away from its default, so that stored keys stay valid.
        if self.domain.costs is not None:
            parts.append(("costs", self.domain.costs))
        if self.id.noise and self.domain.noise_kind != "uniform":
            parts.append(("noise_kind", self.domain.noise_kind))
        if self.id.noise and evaluation.test_labels == "clean":
            parts.append(("test_labels", "clean"))
        return digest(*parts)[:32]


@dataclass(frozen=True)
class Design:
    """An experiment with every default spelt out, but without its data."""

    name: str
    settings: Settings
    domains: dict[str, DomainInfo]  # by label, in the config's order
    methods: dict[str, MethodInfo]  # likewise
    algorithm: int = ALGORITHM_VERSION

    def with_paths(self, change: Callable[[str], str]) -> "Design":
        """The same design, with `change` applied to the path of each data file."""

        def moved(domain: DomainInfo) -> DomainInfo:
            paths = {key: change(domain.source[key]) for key in ("path", "test") if key in domain.source}
            return replace(domain, source=domain.source | paths)

        return replace(self, domains={label: moved(domain) for label, domain in self.domains.items()})

    def seen_from(self, folder: Path, base: Path = Path()) -> "Design":
        """The same design, with its paths relative to `folder`. They are now absolute or relative to `base`.

        A result folder then gives away no user's directories, and can move with its project.
        """
        start, base = folder.resolve(), base.resolve()
        return self.with_paths(lambda path: Path(os.path.relpath(base / path, start)).as_posix())

    def series(self) -> Iterator[Series]:
        """Every series, sorted, so that nothing downstream depends on the config's order."""
        for domain in sorted(self.domains):
            for noise in sorted(self.domains[domain].noise):
                for method in sorted(self.methods):
                    yield Series(domain, noise, method)

    def n_folds(self, domain: str) -> int:
        return self.settings.evaluation.folds if self.domains[domain].design == "cv" else 1

    def cells(self, series: Series) -> Iterator[CellId]:
        for repeat in range(self.settings.evaluation.repeats):
            for fold in range(self.n_folds(series.domain)):
                yield CellId(*series, repeat, fold)

    @property
    def n_cells(self) -> int:
        splits = sum(len(domain.noise) * self.n_folds(label) for label, domain in self.domains.items())
        return splits * self.settings.evaluation.repeats * len(self.methods)

    def spec(self, cell: CellId) -> CellSpec:
        domain, method = self.domains[cell.domain], self.methods[cell.method]
        return CellSpec(cell, domain, method, self.settings, self.algorithm)
