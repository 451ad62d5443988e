"""A `Method`, ours or a user's, as a competitor.

`c45ens.ensembles` is imported inside the functions that need it, so that reading results loads no method.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar, Self

import pandas as pd
from pydantic import ConfigDict, Field

from c45ens.common.errors import Message
from c45ens.common.wording import counted, listed
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.weights import ClassWeight
from c45ens.experiment.competitors.interface import (
    Competitor,
    FitResult,
    FitSettings,
    check_same_version,
    class_weight_entry,
    sorted_by_class,
)
from c45ens.experiment.external.fingerprint import fingerprint
from c45ens.experiment.external.modules import find_object, not_a_method
from c45ens.experiment.splits import Partition
from c45ens.models.description import LearnerDescription

if TYPE_CHECKING:
    from c45ens.ensembles import Learner, Method


class LearnerSpec(LearnerDescription, Competitor):
    """A learner with every default spelt out, and the version of its code."""

    model_config = ConfigDict(extra="ignore")  # as in the rest of `run.json`

    costs: None = Field(default=None, exclude=True)  # in an experiment, they belong to the domain
    revision: int = 0  # `Method.revision`, when the spec was made
    source: str | None = None  # a digest of its code, if that is not ours

    input: ClassVar[None] = None
    obeys_pruning: ClassVar[bool] = True
    has_stages: ClassVar[bool] = True
    starts_threads: ClassVar[bool] = False

    @classmethod
    def of_learner(cls, learner: "Learner", name: str) -> Self:
        """`name` is the method's key in `METHODS`, or else its import path."""
        return cls.of(learner, method=name, revision=learner.declared.revision, source=_source_of(learner))

    def build(self, method: "Method | None" = None) -> "Learner":
        """The learner. A method that is named by its import path is imported."""
        from c45ens.ensembles import METHODS, Method

        if method is None and self.method not in METHODS and "." in self.method:
            method = find_object(self.method)
            if not isinstance(method, Method):
                raise not_a_method(self.method)
        return super().build(method)

    @property
    def title(self) -> str:
        return self.build().declared.title

    @property
    def is_outdated(self) -> bool:
        from c45ens.ensembles import METHODS

        return self.method in METHODS and METHODS[self.method].revision != self.revision

    @property
    def gives_probabilities(self) -> bool:
        return True

    @property
    def guessed_trees(self) -> int:
        return self.size or 1

    def as_config(self) -> dict[str, Any]:
        entry = class_weight_entry(self.class_weight)
        if self.size:
            entry["ensemble_size"] = self.size
        return entry | {"options": self.options, "tree": self.tree.model_dump(mode="json")}

    def with_class_weight(self, class_weight: ClassWeight) -> Self:
        return self.model_copy(update={"class_weight": sorted_by_class(class_weight)})

    def check(self, data: Dataset) -> None:
        self.build().check(data.schema)

    def check_source(self) -> None:
        check_same_version(self.method, _source_of(self.build()), self.source)

    def fit_and_test(self, partition: Partition, settings: FitSettings) -> FitResult:
        from c45ens.experiment.competitors.learner_fitting import fit_learner

        return fit_learner(self.build(), partition, settings)

    def notices(self, folds: pd.DataFrame) -> Iterator[Message]:
        """Where boosting was asked for an ensemble and gave one tree."""
        from c45ens.ensembles.methods.boosting import EARLY_STOPS

        if (self.size or 1) == 1:
            return
        alone = folds[(folds["members"] == 1) & folds["stop_reason"].isin(EARLY_STOPS)]
        if len(alone):
            n_cells = len(alone.drop_duplicates(["domain", "noise", "repeat", "fold"]))
            where = f"{counted(n_cells, 'cell')} of {listed(list(alone['domain'].unique()))}"
            yield Message(f"It stopped at one tree in {where}.", "It is plain C4.5 there.")


def _source_of(learner: "Learner") -> str | None:
    """A digest of the code of the method and its base learners. None if all of it is ours."""
    from c45ens.ensembles import METHODS, is_built_in

    bases = [METHODS[name] for name in getattr(learner.options, "bases", ()) if name in METHODS]
    users = [method for method in (learner.declared, *bases) if not is_built_in(method)]
    return fingerprint([(method.fitter, method.options) for method in users]) if users else None
