"""The scikit-learn classifiers."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal, Self, cast

import numpy as np
import pandas as pd

from c45ens.common.arrays import Floats, Ints
from c45ens.common.errors import InputError
from c45ens.datasets.dataset import Dataset
from c45ens.ensembles import RuleSet, out_of_bag
from c45ens.ensembles.options import Combiner
from c45ens.estimators.base import C45Estimator
from c45ens.inspection.rule_list import Rule, rules_of
from c45ens.inspection.suspects import suspect_columns
from c45ens.tree import Tree

OUT_OF_BAG_ERROR = "out_of_bag_error"
_OPTION_PREFIX = "options__"


@dataclass(kw_only=True, eq=False, repr=False)
class C45Classifier(C45Estimator):
    """One C4.5 decision tree.

    Parameters
    ----------
    variant : how a numeric cut is picked, as in Release 8 or as before it ("classic").
    confidence : the pruning confidence; lower prunes more.
    min_cases : a test needs two branches with at least this many cases.
    min_gap : never cut between values this close or closer.
    max_depth : the most tests from the root to a leaf; None for any number.
    prune : whether to prune.
    subsets : test nominal columns by groups of values.
    criterion : the score by which tests are compared, "gain_ratio" or "gain".
    class_weight : "balanced", or a dict from class to its relative weight.
    costs : {true class: {predicted class: cost}}, or a square array in the order of `classes_`. `predict`
        then gives the class of least expected cost, and `predict_proba` is weighted by the costs.
    weighting : whether `sample_weight` holds "counts" or "relative" weights; "auto" judges by the values.
    n_jobs : threads for a large table, as in scikit-learn. They never change the result.
    """

    _method: ClassVar[str] = "c45"

    @property
    def tree_(self) -> Tree:
        return self._only_tree()


@dataclass(kw_only=True, eq=False, repr=False)
class EnsembleEstimator(C45Estimator):
    random_state: int | np.random.RandomState | None = 0

    @cached_property
    def estimators_(self) -> list[C45Classifier]:
        """The trees, each as a fitted classifier with the ensemble's `classes_`."""
        model = self._fitted()
        settings = {"prune": model.pruned, **model.learner.tree.model_dump()}
        return [
            C45Classifier(**settings)._set_model(member, named=self._named, originals=self._originals)
            for member in model.members()
        ]

    @property
    def n_estimators_(self) -> int:
        """How many members there are, which is fewer than asked for if the method stopped early."""
        return self._fitted().classifier.n_members


@dataclass(eq=False, repr=False)
class BaggedC45Classifier(EnsembleEstimator):
    """`n_estimators` trees, each from a bootstrap sample.

    Their leaves' distributions are averaged; `combiner="own"` gives the plain vote.
    With `oob_score`, fitting also sets `oob_score_`, `oob_error_` and `oob_decision_function_`.
    `n_jobs` threads never change the result. The other parameters are those of `C45Classifier`.
    """

    n_estimators: int = 200
    _: KW_ONLY
    combiner: Combiner = "distribution"
    oob_score: bool = False

    _method: ClassVar[str] = "bagging"
    _option_names: ClassVar[tuple[str, ...]] = ("combiner",)

    @property
    def oob_error_(self) -> float:
        """The error on the training rows when only the trees that did not see a row vote on it."""
        if OUT_OF_BAG_ERROR not in self.record_:
            raise AttributeError("The out-of-bag error exists only after fitting with oob_score=True.")
        error = self.record_[OUT_OF_BAG_ERROR]
        return np.nan if error is None else float(error)

    @property
    def oob_score_(self) -> float:
        return 1 - self.oob_error_

    def _after_fit(self, data: Dataset, weights: Floats) -> None:
        self.__dict__.pop("oob_decision_function_", None)
        if self.oob_score:
            model = self.model_
            votes = out_of_bag(
                model.classifier,
                data,
                weights,
                seed=model.seed,
                class_weight=model.learner.class_weight,
                costs=model.costs,
            )
            self.record_[OUT_OF_BAG_ERROR] = None if np.isnan(votes.error) else votes.error
            self.oob_decision_function_ = self._sort_columns(votes.proba)


@dataclass(eq=False, repr=False)
class BoostedC45Classifier(EnsembleEstimator):
    """AdaBoost.M1 by weighting, for at most `n_estimators` rounds.

    The rounds depend on each other, so `n_jobs` threads share each tree of a large table. They draw
    nothing, so `random_state` has no effect. The other parameters are those of `C45Classifier`.
    """

    n_estimators: int = 100

    _method: ClassVar[str] = "boosting"

    @property
    def stop_reason_(self) -> str:
        return str(self.record_.get("stop_reason"))

    @property
    def estimator_weights_(self) -> Floats:
        """Each tree's vote."""
        return self._fitted().votes


@dataclass(eq=False, repr=False)
class RandomizedC45Classifier(EnsembleEstimator):
    """`n_estimators` trees whose tests are each drawn from the `pool` best.

    `mean_gain_filter` leaves out splits of less than the mean gain, as C4.5 does. `draw` is "uniform", or
    "gain" to draw in proportion to gain. The other parameters are those of `BaggedC45Classifier`.
    """

    n_estimators: int = 200
    _: KW_ONLY
    combiner: Combiner = "distribution"
    pool: int = 20
    mean_gain_filter: bool = True
    draw: Literal["uniform", "gain"] = "uniform"

    _method: ClassVar[str] = "randomization"
    _option_names: ClassVar[tuple[str, ...]] = ("combiner", "pool", "mean_gain_filter", "draw")


@dataclass(eq=False, repr=False)
class RobustC45Classifier(EnsembleEstimator):
    """`n_estimators` randomized trees that attend to hard cases but not to wrong labels.

    Its probabilities are calibrated on the votes of trees that did not see a row. That takes 20 trees, as
    does `suspects_`. `n_jobs` threads never change the result. The other parameters are those of
    `C45Classifier`.
    """

    n_estimators: int = 150

    _method: ClassVar[str] = "robust"

    @property
    def suspects_(self) -> pd.DataFrame:
        """The training rows whose labels look wrong, the most suspect first.

        `row` is a position from 0, `suggested` the likeliest class other than `label`, and `score` the
        chance that the label is wrong.
        """
        if "verdicts" not in self.record_:
            raise AttributeError('This older model has only record_["suspects"]. Fit it again for suspects_.')
        return pd.DataFrame(suspect_columns(self.model_, self._labels))


@dataclass(eq=False, repr=False)
class RuleSetClassifier(C45Estimator):
    """A short list of at most `max_rules` rules, and a default class. The first rule met decides.

    A lower `confidence` gives fewer rules, `prune=False` more, and each takes at least `min_cases` cases.
    `n_jobs` threads never change the result. The other parameters are those of `C45Classifier`.
    """

    max_rules: int | None = None
    _: KW_ONLY
    random_state: int | np.random.RandomState | None = 0

    _method: ClassVar[str] = "rules"
    _option_names: ClassVar[tuple[str, ...]] = ("max_rules",)

    @property
    def rules_(self) -> list[Rule]:
        """In order, without the default. Each has `conditions`, `label`, `coverage`, `accuracy`, `lift`..."""
        return rules_of(self._fitted())[:-1]

    @property
    def default_rule_(self) -> Rule:
        """For the rows that meet no rule."""
        return rules_of(self._fitted())[-1]

    def apply(self, X: Any) -> Ints:
        """For each row, the position in `rules_` of the rule that decides; `len(rules_)` for the default."""
        return self._apply_in_blocks(cast(RuleSet, self._fitted().classifier).fired, X)


@dataclass(eq=False, repr=False)
class EnsembleClassifier(EnsembleEstimator):
    """Any method of docs/methods.md, with a dict of its `options`.

    `n_estimators` is by default the method's own. The other parameters are those of `C45Classifier`.
    """

    method: str = "bagging"
    options: Mapping[str, Any] | None = None
    _: KW_ONLY
    n_estimators: int | None = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        nested = self.options if deep and isinstance(self.options, Mapping) else {}
        return {
            **super().get_params(deep),
            **{_OPTION_PREFIX + name: value for name, value in nested.items()},
        }

    def set_params(self, **params: Any) -> Self:
        """Also takes one option at a time, as in `options__share=0.5`."""
        nested = {
            key.removeprefix(_OPTION_PREFIX): params.pop(key)
            for key in list(params)
            if key.startswith(_OPTION_PREFIX)
        }
        super().set_params(**params)
        if nested:
            self.options = {**(self.options or {}), **nested}
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        with suppress(InputError):  # mistakes are for `fit` to report
            tags.classifier_tags.multi_class = not self._learner().options.needs_two_classes
        return tags

    def _method_and_options(self) -> tuple[str, Mapping[str, Any] | None]:
        if not isinstance(self.options, Mapping | None):
            raise InputError(f"options must be a dict or None, not {self.options!r}.")
        return self.method, self.options
