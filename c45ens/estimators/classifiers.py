"""The scikit-learn classifiers: one for each of the main methods, and one that takes any method."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal, Self, cast

import numpy as np
import pandas as pd

from c45ens.common.arrays import Floats, Ints
from c45ens.common.docstrings import field_entries, fill_docstring
from c45ens.common.errors import InputError, Message, Option, warn
from c45ens.datasets.dataset import Dataset
from c45ens.ensembles import EnsembleOptions, RuleSet, out_of_bag
from c45ens.ensembles.options import Combiner
from c45ens.ensembles.robust.suspects import SUSPECTS, recorded_verdicts
from c45ens.estimators import shared_docs
from c45ens.estimators.base import C45Estimator, SeededEstimator, changed_options
from c45ens.inspection.kinds.rule_sets import Rule, rules_of
from c45ens.inspection.summary import suspect_columns, suspect_notices
from c45ens.models.model import Model
from c45ens.tree import Randomization, Tree

_OUT_OF_BAG_ERROR = "out_of_bag_error"  # a key of the model's record, and so stored in its file
_IN_BAG = 1 - 1 / math.e  # the chance that a bootstrap sample holds a plain row
_MOST_UNJUDGED = 0.1  # of the cases, beyond that chance, that an out-of-bag error may leave out in silence
_OPTION_PREFIX = "options__"

_documents_classifier = fill_docstring(
    common_parameters=shared_docs.COMMON_PARAMETERS,
    random_state=shared_docs.RANDOM_STATE,
    combiner=shared_docs.COMBINER,
    randomization=field_entries(Randomization),
    common_attributes=shared_docs.COMMON_ATTRIBUTES,
    ensemble_attributes=shared_docs.ENSEMBLE_ATTRIBUTES,
)


@_documents_classifier
@dataclass(kw_only=True, eq=False, repr=False)
class C45Classifier(C45Estimator):
    """One C4.5 decision tree (Quinlan, 1993).

    Each node tests the column with the best gain ratio: a number against a threshold, or a
    nominal column with a branch for each level. A row whose value is unknown goes down every
    branch, in fractions. The grown tree is then pruned, with no need for held-out rows.

    Parameters
    ----------
    $common_parameters

    Attributes
    ----------
    tree_ : Tree
        The tree as flat arrays. ``tree_.node_count`` is its size.
    $common_attributes

    See Also
    --------
    RuleSetClassifier : A short list of rules.
    RobustC45Classifier : An ensemble that is usually more accurate.

    Examples
    --------
    >>> from c45ens import C45Classifier, load_domain
    >>> X, y = load_domain("iris")
    >>> tree = C45Classifier().fit(X, y)
    >>> tree.tree_.node_count
    9
    >>> tree.predict(X.iloc[[0]]).tolist()
    ['Iris-setosa']
    """

    _method: ClassVar[str] = "c45"

    @property
    def tree_(self) -> Tree:
        """The tree as flat arrays."""
        return self._only_tree()


@dataclass(kw_only=True, eq=False, repr=False)
class EnsembleEstimator(SeededEstimator):
    """The base of the ensembles. Each gives `n_estimators` a default of its own."""

    n_estimators: int | None = None

    @cached_property
    def estimators_(self) -> list[C45Classifier]:
        """The trees, each as a fitted classifier with the ensemble's `classes_`."""
        model = self._fitted()
        settings = model.learner.tree.model_dump()
        return [
            C45Classifier(prune=member.pruned, **settings)._set_model(
                member, named=self._named, originals=self._originals
            )
            for member in model.members()
        ]

    @property
    def n_estimators_(self) -> int:
        """The number of members, which is less than was asked for if the method stopped early."""
        return self._fitted().classifier.n_members

    def _ensemble_size(self) -> int | None:
        return self.n_estimators

    @classmethod
    def _parameters_of(cls, model: Model) -> dict[str, Any]:
        return {**super()._parameters_of(model), "n_estimators": model.learner.size}


@_documents_classifier
@dataclass(eq=False, repr=False)
class BaggedC45Classifier(EnsembleEstimator):
    """Bagging (Breiman, 1996): C4.5 trees that each learn from a bootstrap sample.

    Parameters
    ----------
    n_estimators : int, default=200
        The number of trees.
    $combiner
    oob_score : bool, default=False
        Whether to estimate the error from the out-of-bag votes: each training row is
        classified by the trees whose samples left out its whole unit.
    $random_state
    $common_parameters

    Attributes
    ----------
    oob_error_ : float
        The out-of-bag error, or NaN if no row was ever left out. Only with `oob_score`.
    oob_score_ : float
        The out-of-bag accuracy, ``1 - oob_error_``. Only with `oob_score`.
    oob_decision_function_ : ndarray of shape (n_samples, n_classes)
        Each training row's out-of-bag probabilities, or NaN if it has no such vote. Only
        with `oob_score`. A model file does not keep it.
    $ensemble_attributes
    $common_attributes

    See Also
    --------
    RandomizedC45Classifier : Varies the tests, and not the rows.

    Examples
    --------
    >>> from c45ens import BaggedC45Classifier, load_domain
    >>> X, y = load_domain("iris")
    >>> bagged = BaggedC45Classifier(25, oob_score=True).fit(X, y)
    >>> round(bagged.oob_score_, 2)
    0.95
    """

    n_estimators: int = 200
    _: KW_ONLY
    combiner: Combiner = "distribution"
    oob_score: bool = False

    _method: ClassVar[str] = "bagging"
    _option_names: ClassVar[tuple[str, ...]] = ("combiner",)

    @property
    def oob_error_(self) -> float:
        """The error on the training rows when only the trees that left a row out vote on it."""
        if _OUT_OF_BAG_ERROR not in self.record_:
            raise AttributeError("The out-of-bag error exists only after fitting with oob_score=True.")
        error = self.record_[_OUT_OF_BAG_ERROR]
        return np.nan if error is None else float(error)

    @property
    def oob_score_(self) -> float:
        """The out-of-bag accuracy."""
        return 1 - self.oob_error_

    def _after_fit(self, X: Any, data: Dataset, weights: Floats) -> None:
        self.__dict__.pop("oob_decision_function_", None)  # left by an earlier fit
        if not self.oob_score:
            return
        model = self.model_
        votes = out_of_bag(
            model.classifier,
            data,
            weights,
            seed=model.seed,
            class_weight=model.learner.class_weight,
            by_unit=cast(EnsembleOptions, model.learner.options).needs_out_of_bag_rows,
            costs=model.costs,
        )
        if votes.unjudged > _MOST_UNJUDGED + _IN_BAG**model.classifier.n_members:
            problem = f"The out-of-bag error leaves out {votes.unjudged:.0%} of the cases."
            cause = "Heavy rows, and rows with many copies, are in every tree's sample."
            fix = (
                "Give copies one label in `groups`, or for separate cases use ",
                Option("units", "rows"),
                ".",
            )
            warn([Message(f"{problem} {cause}", *fix)], stacklevel=3)
        # The record is stored as JSON, which has no NaN.
        self.record_[_OUT_OF_BAG_ERROR] = None if np.isnan(votes.error) else votes.error
        self.oob_decision_function_ = self._sort_columns(votes.proba)

    @classmethod
    def _parameters_of(cls, model: Model) -> dict[str, Any]:
        return {**super()._parameters_of(model), "oob_score": _OUT_OF_BAG_ERROR in model.record}


@_documents_classifier
@dataclass(eq=False, repr=False)
class BoostedC45Classifier(EnsembleEstimator):
    """AdaBoost.M1 (Freund and Schapire, 1996) over C4.5 trees, by weighting.

    Each round gives more weight to the rows that the last tree got wrong. Boosting stops early
    at a tree with no training error, or with an error of one half or more. The rounds depend
    on each other, so threads can only share each tree. They draw nothing at random:
    `random_state` matters only with `costs`, for which inner folds calibrate the vote.

    Parameters
    ----------
    n_estimators : int, default=100
        The most rounds, of one tree each.
    $random_state
    $common_parameters

    Attributes
    ----------
    estimator_weights_ : ndarray of shape (n_estimators_,)
        Each tree's vote, ln((1 - e) / e) for a weighted training error of e. A tree with no
        error counts as missing half a case, and a first tree with e of one half or more gets 1.
    stop_reason_ : str
        "size reached", "no training error" or "error of one half or more".
    $ensemble_attributes
    $common_attributes

    See Also
    --------
    RobustC45Classifier : Suffers less from wrong labels.

    Examples
    --------
    >>> from c45ens import BoostedC45Classifier, load_domain
    >>> X, y = load_domain("sonar")
    >>> boosted = BoostedC45Classifier(5).fit(X, y)
    >>> boosted.n_estimators_, boosted.stop_reason_
    (5, 'size reached')
    """

    n_estimators: int = 100

    _method: ClassVar[str] = "boosting"

    @property
    def stop_reason_(self) -> str:
        """Why boosting ended."""
        return str(self.record_.get("stop_reason"))

    @property
    def estimator_weights_(self) -> Floats:
        """Each tree's vote."""
        return self._fitted().votes


@_documents_classifier
@dataclass(eq=False, repr=False)
class RandomizedC45Classifier(EnsembleEstimator):
    """Randomization (Dietterich, 2000): C4.5 trees whose tests are drawn from the best few.

    Every tree learns from all the rows. Each threshold of a numeric column counts as a test of
    its own, so one column may fill the pool.

    Parameters
    ----------
    n_estimators : int, default=200
        The number of trees.
    $randomization
    $combiner
    $random_state
    $common_parameters

    Attributes
    ----------
    $ensemble_attributes
    $common_attributes

    See Also
    --------
    BaggedC45Classifier : Varies the rows, and not the tests.

    Examples
    --------
    >>> from c45ens import RandomizedC45Classifier, load_domain
    >>> X, y = load_domain("iris")
    >>> randomized = RandomizedC45Classifier(3, pool=10).fit(X, y)
    >>> [member.tree_.node_count for member in randomized.estimators_]
    [9, 11, 9]
    """

    n_estimators: int = 200
    _: KW_ONLY
    combiner: Combiner = "distribution"
    pool: int = 20
    mean_gain_filter: bool = True
    draw: Literal["uniform", "gain"] = "uniform"

    _method: ClassVar[str] = "randomization"
    _option_names: ClassVar[tuple[str, ...]] = ("combiner", "pool", "mean_gain_filter", "draw")


@_documents_classifier
@dataclass(eq=False, repr=False)
class RobustC45Classifier(EnsembleEstimator):
    """Gradient-boosted C4.5 trees, blended with a randomized forest. The method to try first.

    Held-out rows decide when boosting stops and how much weight the forest gets, so it needs no
    tuning, and wrong labels do it little harm. Its probabilities are those of the labels as
    recorded. Of the tree settings, only `max_depth` and `min_cases` apply.

    Parameters
    ----------
    n_estimators : int, default=300
        The most rounds of boosting, and the most trees in the forest.
    $random_state
    $common_parameters

    Attributes
    ----------
    suspects_ : DataFrame
        The training rows whose labels surprise the model, the most surprising first, indexed as
        the training frame was. `row` is a position from 0, `suggested` the likeliest class other
        than `label`, and `score` the surprise, from 0 to 1. ``record_["noise_estimate"]`` is the
        mean score of all rows.
    $ensemble_attributes
    $common_attributes

    Notes
    -----
    A surprising label is one to check, not a proven mistake: real outcomes can surprise too.

    A member is a round of boosting, which grows up to five trees. `estimators_` has those and then
    the forest's, to be read: the model adds up scores, so it is not a vote of `estimators_`.

    Examples
    --------
    >>> from c45ens import RobustC45Classifier, load_domain
    >>> X, y = load_domain("iris")
    >>> y.iloc[7] = "Iris-virginica"  # a wrong label
    >>> robust = RobustC45Classifier().fit(X, y)
    >>> robust.suspects_.loc[7, ["row", "label", "suggested"]].to_dict()
    {'row': 7, 'label': 'Iris-virginica', 'suggested': 'Iris-setosa'}
    """

    n_estimators: int = 300

    _method: ClassVar[str] = "robust"

    @property
    def suspects_(self) -> pd.DataFrame:
        """The training rows whose labels surprise the model, the most surprising first."""
        if recorded_verdicts(self.record_) is None:
            raise AttributeError('This older model has only record_["suspects"]. Fit it again for suspects_.')
        warn(suspect_notices(self.model_))
        columns = suspect_columns(self.model_, self._labels)
        return pd.DataFrame(columns, index=getattr(self, "_suspects_index", columns["row"]))

    def _after_fit(self, X: Any, data: Dataset, weights: Floats) -> None:
        index = X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(len(weights))
        self._suspects_index = index.take(self.record_[SUSPECTS])


@_documents_classifier
@dataclass(eq=False, repr=False)
class RuleSetClassifier(SeededEstimator):
    """A short, ordered list of rules, and a default class. The first rule that a row meets decides.

    The rules start as paths of C4.5 trees, which a local search improves and thins out. A lower
    `confidence` gives fewer rules, ``prune=False`` gives more, and each rule takes at least
    `min_cases` cases.

    Parameters
    ----------
    max_rules : int or None, default=None
        The most rules, besides the default class.
    $random_state
    $common_parameters

    Attributes
    ----------
    rules_ : list of Rule
        The rules in order, without the default. Each has its `conditions` as text and its
        `label`. Its `cases`, `errors`, `coverage`, `accuracy` and `lift` count the training
        cases that it decides.
    default_rule_ : Rule
        The rule, without conditions, for the rows that meet no other.
    $common_attributes

    Examples
    --------
    >>> from c45ens import RuleSetClassifier, load_domain
    >>> X, y = load_domain("iris")
    >>> rules = RuleSetClassifier(max_rules=2).fit(X, y)
    >>> for rule in [*rules.rules_, rules.default_rule_]:
    ...     print(rule.conditions, rule.label)
    ('petal width <= 0.8',) Iris-setosa
    ('petal width <= 1.7', 'petal length <= 5') Iris-versicolor
    () Iris-virginica
    """

    max_rules: int | None = None

    _method: ClassVar[str] = "rules"
    _option_names: ClassVar[tuple[str, ...]] = ("max_rules",)

    @property
    def rules_(self) -> list[Rule]:
        """The rules in order, without the default."""
        return rules_of(self._fitted())[:-1]

    @property
    def default_rule_(self) -> Rule:
        """The rule for the rows that meet no other."""
        return rules_of(self._fitted())[-1]

    @fill_docstring(X=shared_docs.ROWS)
    def apply(self, X: Any) -> Ints:
        """Find the rule that decides each row.

        Parameters
        ----------
        $X

        Returns
        -------
        positions : ndarray of shape (n_samples,)
            The rule's position in `rules_`, or ``len(rules_)`` for the default.

        Examples
        --------
        >>> from c45ens import RuleSetClassifier, load_domain
        >>> X, y = load_domain("iris")
        >>> RuleSetClassifier(max_rules=2).fit(X, y).apply(X.iloc[[0, 50, 100]]).tolist()
        [0, 1, 2]
        """
        return self._apply_in_blocks(cast(RuleSet, self._fitted().classifier).fired, X)


@_documents_classifier
@dataclass(eq=False, repr=False)
class EnsembleClassifier(EnsembleEstimator):
    """Any method of c45ens, by its name.

    Parameters
    ----------
    method : str, default="bagging"
        A key of `c45ens.ensembles.METHODS`, such as "subspace", "arc-x4" or "stacking".
        docs/methods.md describes them all.
    options : dict or None, default=None
        The method's own options, as in ``{"share": 0.3}``. `set_params` and parameter searches
        reach one at a time, as ``options__share``.
    n_estimators : int or None, default=None
        The number of members, for a method that has a size. By default, the method's own.
    $random_state
    $common_parameters

    Attributes
    ----------
    $ensemble_attributes
    $common_attributes

    Notes
    -----
    A member need not be one tree, so `n_estimators_` may differ from ``len(estimators_)``. The
    members of stacking and grading are their base learners, and a rule set has no trees.

    Examples
    --------
    >>> from c45ens import EnsembleClassifier, load_domain
    >>> X, y = load_domain("iris")
    >>> subspace = EnsembleClassifier("subspace", {"share": 0.5}, n_estimators=10).fit(X, y)
    >>> subspace.predict(X.iloc[[0]]).tolist()
    ['Iris-setosa']
    """

    method: str = "bagging"
    options: Mapping[str, Any] | None = None

    _takes_any_method: ClassVar[bool] = True

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Get the estimator's parameters.

        Parameters
        ----------
        deep : bool, default=True
            Whether to add each entry of `options`, as ``options__<name>``.

        Returns
        -------
        params : dict
            The parameters by name.

        Examples
        --------
        >>> from c45ens import EnsembleClassifier
        >>> EnsembleClassifier("subspace", {"share": 0.3}).get_params()["options__share"]
        0.3
        """
        params: dict[str, Any] = super().get_params(deep)
        if deep and isinstance(self.options, Mapping):
            params.update({_OPTION_PREFIX + name: value for name, value in self.options.items()})
        return params

    def set_params(self, **params: Any) -> Self:
        """Set some of the estimator's parameters.

        Parameters
        ----------
        **params : dict
            The new values by name. ``options__<name>`` sets one option and keeps the others.

        Returns
        -------
        self : object
            The estimator.

        Examples
        --------
        >>> from c45ens import EnsembleClassifier
        >>> EnsembleClassifier("subspace", {"combiner": "own"}).set_params(options__share=0.3).options
        {'combiner': 'own', 'share': 0.3}
        """
        option_keys = [key for key in params if key.startswith(_OPTION_PREFIX)]
        options = {key.removeprefix(_OPTION_PREFIX): params.pop(key) for key in option_keys}
        super().set_params(**params)
        if options:
            self.options = {**(self.options or {}), **options}  # a new dict: the old one is the caller's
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

    @classmethod
    def _parameters_of(cls, model: Model) -> dict[str, Any]:
        options = changed_options(model.learner) or None
        return {**super()._parameters_of(model), "method": model.learner.method, "options": options}
