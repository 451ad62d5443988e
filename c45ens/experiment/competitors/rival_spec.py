"""A scikit-learn-style classifier as a competitor.

What loads `c45ens.ensembles` is imported inside the functions that need it, so that reading results does not.
"""

from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, ClassVar, Self, get_args

import numpy as np
from pydantic import Field

from c45ens.common.errors import InputError, Option
from c45ens.common.wording import quoted
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.weights import ClassWeight
from c45ens.experiment.cell import Outcome, count_errors
from c45ens.experiment.competitors.interface import (
    Competitor,
    FitResult,
    FitSettings,
    check_same_version,
    class_weight_entry,
    sorted_by_class,
)
from c45ens.experiment.external import rivals
from c45ens.experiment.external.fingerprint import parameters_of
from c45ens.experiment.external.rivals import RivalInput
from c45ens.experiment.splits import Partition

# Raise this whenever rivals are fed differently, or other things are kept of them: their cells are then
# computed again.
RIVAL_REVISION = 1
_GUESSED_TREES = 100  # nothing is known of a rival's cost before it has run, so take it for a forest
# The experiment sets these unless the user has. So they count as given even if they repeat the default.
_SET_BY_US = ("random_state", "n_jobs")


@dataclass(frozen=True)
class RivalSpec(Competitor):
    """A class with its parameters; or an estimator that no config could spell, such as a Pipeline."""

    method: Annotated[str, Field(exclude=True)]  # its class's import path; `run.json` has it as the name
    params: dict[str, Any]  # those that differ from its defaults
    version: str  # its library's, with a digest of the class, or of the whole estimator if it is an object
    class_weight: ClassWeight = None  # given to it as case weights
    input: RivalInput = "unscaled"  # the default is for folders of revision 0, which did not store it
    revision: int = 0  # `RIVAL_REVISION`, when the spec was made
    is_object: bool = False  # whether `estimator` stands in place of `params`
    # Never stored, so it is None in a spec that was read from a folder.
    estimator: Annotated[Any, Field(exclude=True)] = field(default=None, compare=False, repr=False)

    size: ClassVar[None] = None
    obeys_pruning: ClassVar[bool] = False
    has_stages: ClassVar[bool] = False
    starts_threads: ClassVar[bool] = True

    @classmethod
    def of_class(cls, path: str, params: dict[str, Any], given_input: object = None) -> Self:
        """Check the parameters as far as the class can before a fit, and drop those that repeat a default."""
        rival = rivals.rival_class(path)
        estimator = rivals.instantiate(rival, params)
        kept = rivals.changed_parameters(rival, params)
        kept |= {name: params[name] for name in _SET_BY_US if name in params}
        return cls(
            method=path,
            params=dict(sorted(kept.items())),
            version=rivals.version_of(rival),
            input=_read_input(given_input, estimator),
            revision=RIVAL_REVISION,
        )

    @classmethod
    def of_estimator(cls, estimator: Any, given_input: object = None) -> Self:
        """An instance. One that a config could have named gets the same spec, and so the same cells."""
        rivals.check_is_classifier(estimator)
        rival = type(estimator)
        path = rivals.import_path(rival)
        params = rivals.changed_parameters(rival, parameters_of(estimator))
        if rivals.fits_in_a_config(rival, params):
            return cls.of_class(path, params, given_input)
        rivals.check_parameters(estimator)
        estimator = rivals.unfitted_copy(estimator)
        return cls(
            method=path,
            params={},
            version=rivals.version_of(estimator),
            input=_read_input(given_input, estimator),
            revision=RIVAL_REVISION,
            is_object=True,
            estimator=estimator,
        )

    def build(self) -> Any:
        """A new, unfitted estimator."""
        if self.is_object:
            return rivals.unfitted_copy(self.estimator)
        return rivals.rival_class(self.method)(**deepcopy(self.params))

    @property
    def title(self) -> str:
        if self.is_object:
            return self.method.rpartition(".")[2]
        return rivals.rival_class(self.method).__name__

    @property
    def is_outdated(self) -> bool:
        return self.revision != RIVAL_REVISION

    @property
    def gives_probabilities(self) -> bool:
        return hasattr(self.build(), "predict_proba")

    @property
    def guessed_trees(self) -> int:
        return _GUESSED_TREES

    def as_json(self) -> dict[str, Any]:
        described: dict[str, Any] = {"params": self.params, "version": self.version}
        if self.revision:  # the cells of revision 0 must still be found under their keys
            described |= {"input": self.input, "revision": self.revision}
        if self.class_weight is not None:
            described["class_weight"] = self.class_weight
        return described

    def as_config(self) -> dict[str, Any]:
        params = {"object": "given in Python"} if self.is_object else self.params
        return class_weight_entry(self.class_weight) | {"input": self.input, "params": params}

    def with_class_weight(self, class_weight: ClassWeight) -> Self:
        """A class that can balance the classes itself does so. Any other weights become case weights."""
        if class_weight == "balanced" and not self.is_object and rivals.has_own_class_weight(self.method):
            return self.of_class(self.method, self.params | {"class_weight": class_weight}, self.input)
        return replace(self, class_weight=sorted_by_class(class_weight))

    def check(self, data: Dataset) -> None:
        from c45ens.ensembles.class_weights import check_class_weight

        if (data.weights is None or rivals.gets_repeated_rows(data)) and not self.class_weight:
            return
        check_class_weight(self.class_weight, data.schema.classes)
        if rivals.weight_argument(self.build()) is None:
            need = "which `class_weight` needs" if self.class_weight else "and the data has some"
            raise InputError(f"{self.title} takes no case weights, {need}.", "Leave one out.")

    def check_source(self) -> None:
        if not self.is_object:
            check_same_version(self.method, rivals.version_of(rivals.rival_class(self.method)), self.version)
        elif self.estimator is None:
            raise InputError(f"results do not keep a {self.title} object.", "Run the experiment again.")

    def fit_and_test(self, partition: Partition, settings: FitSettings) -> FitResult:
        from c45ens.ensembles.decision import cheapest
        from c45ens.experiment.external.rival_fitting import fit_rival

        prediction, proba, members = fit_rival(
            self.build(),
            partition,
            seed=settings.seed,
            form=self.input,
            class_weight=self.class_weight,
            config_params=None if self.is_object else self.params,
        )
        if settings.costs is not None and proba is not None:
            prediction = cheapest(proba, settings.costs)
        if members is None or len(members) == 1:
            members = prediction[None]
        # We cannot know how it would combine fewer members, so its one stage is the whole.
        outcome = Outcome(
            prediction=prediction,
            member_predictions=members,
            stages=np.array([len(members)]),
            staged_errors=count_errors(prediction[None], partition.truth, partition.test_weights),
            stage_unit="members",
            record={},
            members=len(members),
            proba=proba,
        )
        return FitResult({"unpruned": outcome})  # whatever `settings.pruning` is: the key leaves that out

    def versions(self, label: str) -> dict[str, str]:
        # Two objects of one class have different versions, so the path would not tell them apart.
        return {label if self.is_object else self.method: self.version}


def _read_input(given: object, estimator: Any) -> RivalInput:
    """The form of input that the user gave; by default, the one that the estimator's tags ask for."""
    if given is None:
        return rivals.default_input(estimator)
    forms: tuple[RivalInput, ...] = get_args(RivalInput)
    if given not in forms:
        problem = f"should be 'frame', 'numbers' or 'unscaled', not {quoted(given)}."
        raise InputError(problem, place=Option("input"))
    return forms[forms.index(given)]  # a plain str, which a config's own scalars are not
