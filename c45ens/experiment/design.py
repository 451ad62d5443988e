"""A resolved experiment as plain data: its domains, methods and settings, and the cells they span."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple

from pydantic import Field

from c45ens.common.options import Options
from c45ens.datasets.schema import Label
from c45ens.datasets.weights import ClassWeight
from c45ens.experiment.hashing import digest as digest
from c45ens.tree.settings import TreeSettings

if TYPE_CHECKING:
    from c45ens.ensembles import Learner

# Raise this whenever the same data and settings would give other predictions: no stale cell is then served.
ALGORITHM_VERSION = 1
RIVAL_REVISION = 1  # the same, for how rivals are fed and what is kept of them

Pruning = Literal["pruned", "unpruned", "inner-cv", "best-on-test"]
NoiseKind = Literal["uniform", "flip", "boundary"]
RivalInput = Literal["frame", "numbers", "unscaled"]
TestName = Literal["corrected-t", "paper", "mcnemar", "5x2cv-t", "5x2cv-f"]


def _if_given(**settings: object) -> dict[str, Any]:
    """A setting enters a key only where it is used, so that other cells keep theirs."""
    return {name: value for name, value in settings.items() if value is not None}


class Evaluation(Options):
    folds: int = Field(default=10, ge=2, description="Folds of the stratified cross-validation.")
    repeats: int = Field(default=1, ge=1, description="Repeats, each with fresh noise and folds.")
    inner_folds: int = Field(default=3, ge=2, le=100, description="Folds by which inner-cv picks a pruning.")
    test: TestName = Field(default="corrected-t", description="The test that decides wins and losses.")
    test_labels: Literal["noisy", "clean"] = Field(default="noisy", description="Whether noise reaches them.")


class Settings(Options):
    """What all the cells of an experiment share."""

    pruning: Pruning = "pruned"
    tree: TreeSettings = Field(default_factory=TreeSettings)
    evaluation: Evaluation = Field(default_factory=Evaluation)
    seed: int = Field(default=0, ge=0, lt=2**63)


@dataclass(frozen=True)
class DomainInfo:
    index: int | None  # its number in the paper
    stand_in: str | None  # how it differs from the paper's data
    design: Literal["cv", "holdout"]
    n_rows: int
    classes: tuple[Label, ...]
    non_majority: int  # training cases outside the largest class, before noise
    checksum: str
    noise: tuple[float, ...] = (0.0,)
    source: dict[str, Any] = field(default_factory=dict)  # name or path, and reading options; {} for a frame
    target: str | None = None  # None for a bundled domain's own, and in version 1
    group: str | None = None  # the column whose groups the folds keep whole
    order: str | None = None  # the column by which each fold tests only on later rows
    costs: list[list[float]] | None = None  # true class x predicted class, in the order of `classes`
    noise_kind: NoiseKind = "uniform"


@dataclass(frozen=True)
class LearnerSpec:
    """One of our methods with every default spelt out. It can be read even if the method is gone."""

    method: str
    options: dict[str, Any]  # in JSON's types
    tree: TreeSettings
    size: int | None
    class_weight: ClassWeight = None
    revision: int = 0  # the method's, when the design was made
    source: str | None = None  # a digest of its code, if that is not ours

    input: ClassVar[None] = None
    obeys_pruning: ClassVar[bool] = True
    has_stages: ClassVar[bool] = True

    @cached_property
    def learner(self) -> "Learner":
        from c45ens.ensembles import make_learner  # reading results needs no learner
        from c45ens.experiment.external.methods import find_method

        return make_learner(find_method(self.method), self.options, self.tree, self.size, self.class_weight)

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value for name, value in vars(self).items() if name != "learner"
        }  # a worker finds its own

    @cached_property
    def as_json(self) -> dict[str, Any]:
        tree = self.tree.model_dump(mode="json")
        described = {"method": self.method, "options": self.options, "tree": tree, "size": self.size}
        return described | _if_given(
            class_weight=self.class_weight, revision=self.revision or None, source=self.source
        )


@dataclass(frozen=True)
class RivalSpec:
    params: dict[str, Any]  # those that differ from its defaults
    version: str
    class_weight: ClassWeight = None  # given to it as case weights
    input: RivalInput = "unscaled"  # "numbers" are standardized; before revision 1, none were
    revision: int = 0
    is_object: bool = False  # given as an estimator that `params` cannot spell; `version` then covers it all
    estimator: Annotated[Any, Field(exclude=True)] = field(default=None, compare=False, repr=False)

    obeys_pruning: ClassVar[bool] = False
    has_stages: ClassVar[bool] = False

    @property
    def as_json(self) -> dict[str, Any]:
        fed = {"input": self.input, "revision": self.revision} if self.revision else {}
        return {"params": self.params, "version": self.version, **fed} | _if_given(
            class_weight=self.class_weight
        )


@dataclass(frozen=True)
class MethodInfo:
    name: str  # a declared method, or the import path of a `Method` or of a rival's class
    title: str
    settings: LearnerSpec | RivalSpec

    @property
    def is_rival(self) -> bool:
        return isinstance(self.settings, RivalSpec)

    @property
    def is_outdated(self) -> bool:
        """Whether its method has been revised since."""
        from c45ens.ensembles import METHODS

        spec, declared = self.settings, METHODS.get(self.name)
        if isinstance(spec, RivalSpec):
            return spec.revision != RIVAL_REVISION
        return declared is not None and declared.revision != spec.revision

    @property
    def size(self) -> int | None:
        """The most members that it may have; None for a rival, or a method that takes no size."""
        return self.settings.size if isinstance(self.settings, LearnerSpec) else None


class Series(NamedTuple):
    """The cells whose errors are averaged into one entry of a table."""

    domain: str
    noise: float
    method: str


class CellId(NamedTuple):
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
        """Names the stored cell. It covers all that decides the predictions, and no label or position."""
        evaluation = self.settings.evaluation
        pruning = None if self.method.is_rival else self.settings.pruning
        kind = self.domain.noise_kind if self.id.noise and self.domain.noise_kind != "uniform" else None
        labels = "clean" if self.id.noise and evaluation.test_labels == "clean" else None
        return digest(
            self.algorithm,
            self.domain.checksum,
            (self.settings.seed, self.id.noise, self.id.repeat, self.id.fold),
            evaluation.folds if self.domain.design == "cv" else None,
            (self.method.name, self.method.settings.as_json),
            (pruning, evaluation.inner_folds if pruning == "inner-cv" else None),
            *_if_given(costs=self.domain.costs, noise_kind=kind, test_labels=labels).items(),
        )[:32]


@dataclass(frozen=True)
class Design:
    name: str
    settings: Settings
    domains: dict[str, DomainInfo]  # by label, in the config's order
    methods: dict[str, MethodInfo]
    algorithm: int = ALGORITHM_VERSION

    def with_paths(self, change: Callable[[str], str]) -> "Design":
        """The same design, with `change` applied to the path of each data file."""

        def moved(domain: DomainInfo) -> DomainInfo:
            paths = {key: change(domain.source[key]) for key in ("path", "test") if key in domain.source}
            return replace(domain, source=domain.source | paths)

        return replace(self, domains={label: moved(domain) for label, domain in self.domains.items()})

    def seen_from(self, folder: Path, base: Path = Path()) -> "Design":
        """With paths, now absolute or relative to `base`, relative to `folder`: safe to send and to move."""
        start, base = folder.resolve(), base.resolve()
        return self.with_paths(lambda path: Path(os.path.relpath(base / path, start)).as_posix())

    def series(self) -> Iterator[Series]:
        """Sorted, so that nothing downstream depends on the config's order."""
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
        return CellSpec(
            cell, self.domains[cell.domain], self.methods[cell.method], self.settings, self.algorithm
        )
