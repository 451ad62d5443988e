"""What an experiment asks of each method that it compares."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, Self

import pandas as pd

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError, Message
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.weights import ClassWeight
from c45ens.experiment.cell import Outcome
from c45ens.experiment.splits import Partition

Pruning = Literal["pruned", "unpruned", "inner-cv", "best-on-test"]


@dataclass(frozen=True)
class FitSettings:
    """What the experiment decides for one fit, whichever competitor makes it."""

    seed: int
    costs: Floats | None  # true class x predicted class
    pruning: Pruning
    inner_folds: int  # by which "inner-cv" chooses a pruning


class FitResult(NamedTuple):
    outcomes: dict[str, Outcome]  # under "pruned", "unpruned" or both
    selected: str | None = None  # the outcome that "inner-cv" chose


class Competitor(ABC):
    """A method with all its settings, as frozen, plain data: a `LearnerSpec` or a `RivalSpec`.

    It is stored in `run.json` and pickled for a cluster's workers. It can be read where its code is not
    installed, because it imports that code only for the questions that need it.

    Attributes
    ----------
    method : str
        The name of a declared method, or the import path of a `Method` or of a rival's class.
    size : int or None
        The most members that it may have. None for a rival, and for a method that takes no size.
    class_weight : ClassWeight
        The class weights that the experiment applies to its training cases.
    input : str or None
        The form of the table that a rival gets. None for our learners, which take the `Dataset`.
    """

    # Whether the experiment's `pruning` applies. If not, that is left out of its cells' keys.
    obeys_pruning: ClassVar[bool]
    # Whether its outcomes hold the errors as it grows, and not only those of the whole.
    has_stages: ClassVar[bool]
    # Whether it may call BLAS or OpenMP, which the runner must then keep to one thread.
    starts_threads: ClassVar[bool]

    @property
    @abstractmethod
    def title(self) -> str:
        """What tables and figures should call it. This needs its code, so a design stores the answer."""

    @property
    @abstractmethod
    def is_outdated(self) -> bool:
        """Whether c45ens has been revised since the spec was made, so that it would give other cells."""

    @property
    @abstractmethod
    def gives_probabilities(self) -> bool:
        """If it does not, its predictions cannot take account of costs."""

    @property
    @abstractmethod
    def guessed_trees(self) -> int:
        """About how many trees one fit costs. The schedule goes by this until it has timed one."""

    @abstractmethod
    def as_json(self) -> dict[str, Any]:
        """Its part of a cell's key: all of its own that decides the predictions."""

    @abstractmethod
    def as_config(self) -> dict[str, Any]:
        """The keys of a config's method entry that give this spec, but for `name` and `label`."""

    @abstractmethod
    def with_class_weight(self, class_weight: ClassWeight) -> Self:
        """The same competitor, trained with these class weights."""

    @abstractmethod
    def check(self, data: Dataset) -> None:
        """Raise InputError if it cannot learn from this data."""

    @abstractmethod
    def check_source(self) -> None:
        """Raise InputError unless the code found here is the code that its cells' keys name.

        The two can differ on a cluster's worker, and when a stored run's cell is computed later.
        """

    @abstractmethod
    def fit_and_test(self, partition: Partition, settings: FitSettings) -> FitResult:
        """Learn from the partition's training rows, and classify its test rows."""

    def versions(self, label: str) -> dict[str, str]:
        """What `provenance.json` should add for it, given its label in the design."""
        return {}

    def notices(self, folds: pd.DataFrame) -> Iterator[Message]:
        """What the user should know of its fits, given its own rows of `folds.csv`."""
        yield from ()


def check_same_version(method: str, here: str | None, stored: str | None) -> None:
    if here != stored:
        raise InputError(f"{method} is version {here} here, not {stored}.")


def sorted_by_class(class_weight: ClassWeight) -> ClassWeight:
    """The same weights in a fixed order, since the order in which they were given must not reach a key."""
    if isinstance(class_weight, tuple):
        return tuple(sorted(class_weight, key=lambda pair: str(pair[0])))
    return class_weight


def class_weight_entry(class_weight: ClassWeight) -> dict[str, Any]:
    """The weights as a key of a config's method entry; nothing if there are none."""
    if not class_weight:
        return {}
    return {"class_weight": class_weight if isinstance(class_weight, str) else dict(class_weight)}
