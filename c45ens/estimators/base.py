"""What all the estimators share: scikit-learn's interface as a thin layer over a `Model`.

An estimator is a dataclass whose fields are its parameters. A subclass names its method in `_method`,
lists in `_option_names` the fields that are options of that method, and adds its own fitted attributes.
"""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn import get_config
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from c45ens.common.arrays import Floats
from c45ens.common.docstrings import fill_docstring
from c45ens.common.errors import InputError, warn
from c45ens.common.options import checked
from c45ens.common.threads import thread_map
from c45ens.datasets.dataset import Dataset, UnitRule
from c45ens.datasets.encoding.rows import encode_rows, ready_rows
from c45ens.datasets.weights import Weighting
from c45ens.ensembles import Learner, make_learner
from c45ens.ensembles.costs import by_true_class
from c45ens.estimators import shared_docs, validation
from c45ens.estimators.original_labels import OriginalLabels, restore_labels
from c45ens.inspection.explainer import Explainer
from c45ens.inspection.summary import as_dot, as_rules, describe, draw, only_tree
from c45ens.models.model import BLOCK_SCORES, Model, fit_model
from c45ens.tree import Tree, TreeSettings

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ROWS_PER_THREAD = 2000  # fewer do not repay the cost of starting one
_ONE_MEMBER = "estimators_[N]"  # how a message tells Python's users to pick one tree of an ensemble

# The class that each method has to itself, if any. A class enters by setting `_method`.
ESTIMATOR_OF_METHOD: dict[str, type[C45Estimator]] = {}

_documents_rows = fill_docstring(X=shared_docs.ROWS)


@dataclass(kw_only=True, eq=False, repr=False)
class C45Estimator(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The base of all the classifiers. Its fields are the parameters that they share."""

    variant: Literal["release8", "classic"] = "release8"
    confidence: float = 0.25
    min_cases: int = 2
    min_gap: float = 0.0
    max_depth: int | None = None
    prune: bool = True
    subsets: bool = False
    criterion: Literal["gain_ratio", "gain"] = "gain_ratio"
    class_weight: Mapping[Any, float] | str | None = None
    costs: Mapping[Any, Mapping[Any, float]] | ArrayLike | None = None
    weighting: Weighting = "auto"
    units: UnitRule = "auto"
    n_jobs: int | None = None

    _method: ClassVar[str]
    _option_names: ClassVar[tuple[str, ...]] = ()  # the method's options that are parameters
    _takes_any_method: ClassVar[bool] = False

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "_method" in vars(cls):
            ESTIMATOR_OF_METHOD.setdefault(cls._method, cls)

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn from a table and its class labels.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_samples, n_features)
            The training rows, with no encoding or imputation. Text and Categoricals are
            nominal, and NaN, None and `pandas.NA` are unknown values. Sparse matrices are
            refused.
        y : array-like of shape (n_samples,)
            The class labels, of which none may be missing. Ties between classes follow a
            Categorical's own order.
        sample_weight : array-like of shape (n_samples,), float or None, default=None
            Each row's weight, in the sense that `weighting` gives it. No tree learns
            from a row of weight 0, but it still counts towards `classes_` and the columns' types.
        groups : array-like of shape (n_samples,) or None, default=None
            A label for each row's subject, such as a patient. Wherever the method holds rows
            out or draws a bootstrap sample, the rows of one group stay together.

        Returns
        -------
        self : object
            The fitted estimator.

        Raises
        ------
        InputError
            If a parameter or the data is wrong.
        ValueError, TypeError
            From scikit-learn's own checks, as for an `X` that is 1-D or sparse.

        Warns
        -----
        NoticeWarning
            For what was decided or left out, such as a column of ids.

        Examples
        --------
        >>> import pandas as pd
        >>> from c45ens import C45Classifier
        >>> X = pd.DataFrame({"sky": ["sunny", "sunny", "rainy", "rainy", None]})
        >>> tree = C45Classifier().fit(X, ["play", "play", "stay", "stay", "play"])
        >>> tree.classes_.tolist()
        ['play', 'stay']
        """
        if not isinstance(self.prune, bool | np.bool_):
            raise InputError(f"prune must be True or False, not {self.prune!r}.")
        try:
            learner = self._learner()
            table = validation.as_table(X)
            data, originals = validation.training_data(table, y, groups, self.units)
            if self.costs is not None:
                costs = validation.as_costs(self.costs, data.schema.classes, originals)
                learner = replace(learner, costs=costs)
        except InputError as error:
            error.spell = validation.as_parameter
            raise
        if not table.origin.declared:  # if it is, an experiment has given the notices already
            warn(data.notices, validation.as_parameter)
        data = validation.with_weights(data, sample_weight, self.weighting)
        weights = data.training_weights()
        model = fit_model(
            learner, data, weights, prune=bool(self.prune), seed=self._seed(), jobs=self._jobs()
        )
        self._set_model(model, named=table.named, originals=originals)
        self._after_fit(X, data, weights)
        warn(model.notices, validation.as_parameter)
        return self

    @_documents_rows
    def predict(self, X: Any) -> NDArray[Any]:
        """Predict the class of each row.

        Parameters
        ----------
        $X

        Returns
        -------
        y : ndarray of shape (n_samples,)
            The likeliest class, or with `costs` the class of least expected cost.

        Examples
        --------
        >>> from c45ens import C45Classifier, load_domain
        >>> X, y = load_domain("iris")
        >>> C45Classifier().fit(X, y).predict(X.iloc[[0, 50]]).tolist()
        ['Iris-setosa', 'Iris-versicolor']
        """
        decision_policy = self._fitted().decision_policy
        return self._labels.take(self._apply_in_blocks(decision_policy.predict, X))

    @_documents_rows
    def predict_proba(self, X: Any) -> Floats:
        """Predict each row's class probabilities.

        Parameters
        ----------
        $X

        Returns
        -------
        proba : ndarray of shape (n_samples, n_classes)
            In the order of `classes_`. A row's highest is always that of `predict`'s class.

        Examples
        --------
        >>> from c45ens import C45Classifier, load_domain
        >>> X, y = load_domain("iris")
        >>> C45Classifier().fit(X, y).predict_proba(X.iloc[[50]]).round(2)
        array([[0.  , 0.98, 0.02]])
        """
        predict_proba = self._fitted().decision_policy.predict_proba
        return self._apply_in_blocks(lambda rows: self._sort_columns(predict_proba(rows)), X)

    @_documents_rows
    def predict_log_proba(self, X: Any) -> Floats:
        """Predict the natural logarithms of each row's class probabilities.

        Parameters
        ----------
        $X

        Returns
        -------
        log_proba : ndarray of shape (n_samples, n_classes)
            In the order of `classes_`. A probability of 0 gives minus infinity.

        Examples
        --------
        >>> from c45ens import C45Classifier, load_domain
        >>> X, y = load_domain("iris")
        >>> C45Classifier().fit(X, y).predict_log_proba(X.iloc[[0]])
        array([[  0., -inf, -inf]])
        """
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    @_documents_rows
    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Measure the accuracy of `predict`.

        Parameters
        ----------
        $X
        y : array-like of shape (n_samples,)
            The true classes.
        sample_weight : array-like of shape (n_samples,) or None, default=None
            Each row's weight.

        Returns
        -------
        accuracy : float
            The share of the rows, by weight, that `predict` gets right.

        Examples
        --------
        >>> from c45ens import C45Classifier, load_domain
        >>> X, y = load_domain("iris")
        >>> C45Classifier().fit(X, y).score(X, y)
        0.98
        """
        if getattr(self, "_originals", None) is None:
            return float(super().score(X, y, sample_weight))
        # scikit-learn's metrics refuse most labels that are not numbers or text.
        return float(np.average(self.predict(X) == np.ravel(y), weights=sample_weight))

    @_documents_rows
    def staged_predict(self, X: Any) -> Iterator[NDArray[Any]]:
        """Predict the classes with the first member, with the first two, and so on.

        Parameters
        ----------
        $X

        Returns
        -------
        stages : iterator of ndarray of shape (n_samples,)
            The classes at each stage. A model that does not add trees one by one, such as a single
            tree or a stack, has one stage. The stages of active learning are the trees from more
            and more labels.

        Examples
        --------
        >>> from c45ens import BoostedC45Classifier, load_domain
        >>> X, y = load_domain("sonar")
        >>> boosted = BoostedC45Classifier(3).fit(X, y)
        >>> [int((stage != y).sum()) for stage in boosted.staged_predict(X)]
        [4, 4, 0]
        """
        stages = self._fitted().decision_policy.staged_predict(self._encode(X))
        return (self._labels[stage] for stage in stages)

    @_documents_rows
    def staged_predict_proba(self, X: Any) -> Iterator[Floats]:
        """Predict the probabilities with the first member, with the first two, and so on.

        Parameters
        ----------
        $X

        Returns
        -------
        stages : iterator of ndarray of shape (n_samples, n_classes)
            The probabilities at each stage, in the order of `classes_`.

        Examples
        --------
        >>> from c45ens import BaggedC45Classifier, load_domain
        >>> X, y = load_domain("iris")
        >>> [stage.shape for stage in BaggedC45Classifier(2).fit(X, y).staged_predict_proba(X)]
        [(150, 3), (150, 3)]
        """
        return map(self._sort_columns, self._fitted().decision_policy.staged_proba(self._encode(X)))

    @_documents_rows
    def explain(self, X: Any) -> pd.DataFrame:
        """Split each predicted probability into a base and a part for each column.

        In a tree, each test on a row's path credits its column with the change in the
        probability. The parts describe the model, not causes.

        Parameters
        ----------
        $X

        Returns
        -------
        parts : DataFrame of n_samples * n_classes rows
            Indexed by (row, class), with X's own labels for rows. It has a column for each
            column seen in `fit`, and `base`; together they add up to `predict_proba`. A tree
            or a rule set also gives a `reason`: the tests passed, or the rule that fired.

        Examples
        --------
        >>> from c45ens import C45Classifier, load_domain
        >>> X, y = load_domain("iris")
        >>> parts = C45Classifier().fit(X, y).explain(X.iloc[[0]])
        >>> parts[["petal width", "base"]].round(2)
                             petal width  base
        row class
        0   Iris-setosa             0.67  0.33
            Iris-versicolor        -0.33  0.33
            Iris-virginica         -0.33  0.33
        """
        explainer = Explainer(self._fitted())
        rows = self._encode(X)
        row_labels = X.index.to_flat_index() if isinstance(X, pd.DataFrame) else range(len(rows))
        index = pd.MultiIndex.from_product([row_labels, self.classes_], names=["row", "class"])
        return explainer.frame(rows, self._class_order, self._jobs()).set_axis(index)

    def export_text(self) -> str:
        """Describe the fitted model, as `c45ens show` does.

        Returns
        -------
        text : str
            A summary, and then the tree, the rules or an ensemble's importances.

        Examples
        --------
        >>> from c45ens import C45Classifier, load_domain
        >>> print(C45Classifier(max_depth=2).fit(*load_domain("iris")).export_text())
        Method:     C4.5 (pruned, max_depth=2)
        Target:     class (Iris-setosa, Iris-versicolor, Iris-virginica)
        Trained on: 150 rows, 4 columns
        Size:       5 nodes, 3 of them leaves; depth 2
        <BLANKLINE>
        Each leaf: class (training cases/a pessimistic estimate of errors, not a count)
        <BLANKLINE>
        petal width <= 0.6 : Iris-setosa (50.0/1.4)
        petal width > 0.6 :
        |   petal width <= 1.7 : Iris-versicolor (54.0/7.2)
        |   petal width > 1.7 : Iris-virginica (46.0/2.6)
        """
        return describe(self._fitted())

    def export_rules(self) -> str:
        """Write a tree or a rule set as rules.

        Returns
        -------
        text : str
            A rule set's rules, or a rule for each leaf of a tree that has cases.

        Raises
        ------
        InputError
            If the model has several trees. Call this on one of its `estimators_`.

        Examples
        --------
        >>> from c45ens import C45Classifier, load_domain
        >>> print(C45Classifier(max_depth=2).fit(*load_domain("iris")).export_rules())
        if petal width <= 0.6 then Iris-setosa (50.0/1.4)
        if petal width > 0.6 and petal width <= 1.7 then Iris-versicolor (54.0/7.2)
        if petal width > 1.7 then Iris-virginica (46.0/2.6)
        """
        return as_rules(self._fitted(), _ONE_MEMBER)

    def export_dot(self) -> str:
        """Write the tree in Graphviz's language.

        Returns
        -------
        dot : str
            The source of a directed graph.

        Raises
        ------
        InputError
            If the model is not one tree. For an ensemble, call this on one of its `estimators_`.

        Examples
        --------
        >>> from c45ens import C45Classifier, load_domain
        >>> print(C45Classifier().fit(*load_domain("iris")).export_dot())
        digraph ...
        """
        return as_dot(self._fitted(), _ONE_MEMBER)

    def plot(self, *, max_depth: int | None = None, ax: Axes | None = None) -> Axes:
        """Draw the tree with matplotlib.

        Parameters
        ----------
        max_depth : int or None, default=None
            The most tests to draw from the root down. By default, as many as a page holds.
        ax : matplotlib Axes or None, default=None
            Where to draw. By default, on a new figure of the size that the tree needs.

        Returns
        -------
        ax : matplotlib Axes
            The axes with the drawing.

        Raises
        ------
        InputError
            If the model is not one tree. For an ensemble, call this on one of its `estimators_`.

        Examples
        --------
        >>> from c45ens import C45Classifier, load_domain
        >>> tree = C45Classifier().fit(*load_domain("iris"))
        >>> tree.plot(max_depth=2).figure.savefig("tree.png")
        """
        drawing = draw(self._fitted(), _ONE_MEMBER, max_depth)
        if ax is None:
            import matplotlib.pyplot as plt

            ax = plt.figure(figsize=drawing.inches).add_axes((0, 0, 1, 1))
        return drawing.paint(ax)

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of the information gained."""
        return self._fitted().importances()

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        """The names of the columns seen in `fit`. Setting it renames them."""
        attributes = self._fitted().schema.attributes
        if not self._named:
            raise AttributeError("feature_names_in_ exists only after fitting on columns with names.")
        return np.array([attribute.name for attribute in attributes], dtype=object)

    @feature_names_in_.setter
    def feature_names_in_(self, names: Any) -> None:
        model = self._fitted()
        if names is not None:  # shap sets None, to have the columns matched by position
            if not len(names) == len(set(names)) == self.n_features_in_:
                raise InputError(f"feature_names_in_ takes {self.n_features_in_} different names.")
            pairs = zip(model.schema.attributes, names, strict=True)
            attributes = tuple(replace(attribute, name=str(name)) for attribute, name in pairs)
            model = replace(model, schema=replace(model.schema, attributes=attributes))
        self._set_model(model, named=names is not None, originals=self._originals)

    @property
    def unused_features_(self) -> dict[str, str]:
        """The columns that no tree was allowed to test, each with the reason."""
        return self._fitted().unused()

    @property
    def record_(self) -> dict[str, Any]:
        """What the method noted in training, such as "stop_reason" or "suspects"."""
        return self._fitted().record

    # What scikit-learn and notebooks ask of an estimator.

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags

    def _repr_svg_(self) -> str | None:
        """A fitted single tree's picture, for notebooks."""
        if get_config()["display"] == "diagram" and hasattr(self, "model_") and self.model_.tree:
            return draw(self.model_, _ONE_MEMBER).encode("svg").decode()
        return None

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, str]:
        bundle: dict[str, str] = super()._repr_mimebundle_(**kwargs)
        if svg := self._repr_svg_():
            # A notebook shows only one form, and prefers HTML.
            source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
            bundle["text/html"] += f'<img alt="The decision tree" src="{source}">'
            bundle["image/svg+xml"] = svg
        return bundle

    # From the parameters to a model.

    def _learner(self) -> Learner:
        settings = checked(TreeSettings, {name: getattr(self, name) for name in TreeSettings.model_fields})
        method, options = self._method_and_options()
        return make_learner(method, options, settings, self._ensemble_size(), self.class_weight)

    def _method_and_options(self) -> tuple[str, Mapping[str, Any] | None]:
        return self._method, {name: getattr(self, name) for name in self._option_names}

    def _ensemble_size(self) -> int | None:
        return None

    def _seed(self) -> int:
        return 0

    def _jobs(self) -> int:
        return validation.count_jobs(self.n_jobs)

    def _set_model(self, model: Model, *, named: bool, originals: OriginalLabels | None = None) -> Self:
        """Become the fitted estimator of `model`. `named` says whether its columns had names of their own."""
        # The model keeps the declared order of classes, which breaks ties, and so does `_labels`.
        # scikit-learn's scorers assume the sorted order, which `_class_order` gives.
        self._labels, self._class_order = restore_labels(model.schema.classes, originals)
        self._named = named
        self._originals = originals
        self.__dict__.pop("estimators_", None)  # cached from the last model
        self.model_ = model
        self.classes_ = self._labels[self._class_order]
        self.n_features_in_ = len(model.schema.attributes)
        return self

    def _after_fit(self, X: Any, data: Dataset, weights: Floats) -> None:
        """A hook for what can only be computed while the training data is at hand."""

    # From a model back to the parameters, for `load_model`.

    @classmethod
    def _can_express(cls, learner: Learner) -> bool:
        """Whether the class has a parameter for every option that `learner` changes from its default."""
        return changed_options(learner).keys() <= set(cls._option_names)

    @classmethod
    def _parameters_of(cls, model: Model) -> dict[str, Any]:
        """The parameters that `model` records. A subclass adds those of its own that are not options."""
        learner = model.learner
        options = {
            name: value for name, value in changed_options(learner).items() if name in cls._option_names
        }
        return {
            **learner.tree.model_dump(),
            **options,
            "prune": model.pruned,
            "costs": by_true_class(learner.costs),
        }

    # Applying the model.

    def _fitted(self) -> Model:
        if not hasattr(self, "model_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        return self.model_

    def _only_tree(self) -> Tree:
        return only_tree(self._fitted(), _ONE_MEMBER)

    def _encode(self, X: Any, stacklevel: int = 3) -> Floats:
        """X as the model's numbers. `stacklevel` counts from here to the user's call, for warnings."""
        schema = self._fitted().schema
        if (ready := ready_rows(X, schema)) is not None:
            return ready
        table = validation.as_table(X)
        by_position = not (table.named and self._named)
        if by_position and len(table.columns) != self.n_features_in_:
            raise InputError(
                f"X has {len(table.columns)} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        try:
            rows, notices = encode_rows(table, schema, in_order=by_position)
        except InputError as error:
            error.spell = validation.as_parameter
            raise
        warn(notices, validation.as_parameter, stacklevel)
        return rows

    def _apply_in_blocks(self, function: Callable[[Floats], NDArray[Any]], X: Any) -> NDArray[Any]:
        """`function` of the encoded rows. Many rows go in blocks, to bound memory and to use threads."""
        rows = self._encode(X, stacklevel=4)
        # A small batch skips even the counting of threads, which would show in the time of one row.
        if len(rows) < 2 * _ROWS_PER_THREAD and len(rows) * len(self._class_order) <= BLOCK_SCORES:
            return function(rows)
        jobs = max(min(self._jobs(), len(rows) // _ROWS_PER_THREAD), 1)
        blocks = self.model_.blocks(len(rows), jobs)
        if len(blocks) == 1:
            return function(rows)
        answers = thread_map(lambda block: function(rows[block]), blocks, jobs)
        for block, answer in zip(blocks, answers, strict=True):
            if block.start == 0:  # only the first answer tells the shape and the type
                whole = np.empty((len(rows), *answer.shape[1:]), answer.dtype)
            whole[block] = answer
        return whole

    def _sort_columns(self, proba: Floats) -> Floats:
        """From the model's order of classes to that of `classes_`."""
        return proba.take(self._class_order, axis=1)


@dataclass(kw_only=True, eq=False, repr=False)
class SeededEstimator(C45Estimator):
    """The base of the classifiers that take a `random_state`."""

    random_state: int | np.random.RandomState | None = 0

    def _seed(self) -> int:
        return validation.draw_seed(self.random_state)

    @classmethod
    def _parameters_of(cls, model: Model) -> dict[str, Any]:
        return {**super()._parameters_of(model), "random_state": model.seed}


def changed_options(learner: Learner) -> dict[str, Any]:
    """The options of the learner's method that differ from their defaults."""
    return learner.options.model_dump(exclude_defaults=True)
