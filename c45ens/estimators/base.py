"""What all the estimators share: scikit-learn's interface as a thin face on a `Model`."""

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
from c45ens.common.errors import InputError, warn
from c45ens.common.options import checked
from c45ens.common.threads import thread_map
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.encoding.rows import encode_rows, ready_rows
from c45ens.datasets.weights import Weighting
from c45ens.ensembles import Learner, make_learner
from c45ens.estimators import validation
from c45ens.estimators.original_labels import OriginalLabels, restore_labels
from c45ens.inspection.summary import as_rules, describe, draw, only_tree
from c45ens.inspection.trees.export import to_dot
from c45ens.models.model import BLOCK_SCORES, Model, fit_model
from c45ens.tree import Tree, TreeSettings

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ROWS_PER_THREAD = 2000  # fewer do not repay the cost of starting one


@dataclass(kw_only=True, eq=False, repr=False)
class C45Estimator(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Its fields are the constructor's parameters; a subclass adds its own."""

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
    n_jobs: int | None = None

    _method: ClassVar[str]
    _option_names: ClassVar[tuple[str, ...]] = ()  # the method's options that are parameters

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from a DataFrame or array. Text and Categoricals are nominal; missing values may stay."""
        if not isinstance(self.prune, bool | np.bool_):
            raise InputError(f"prune must be True or False, not {self.prune!r}.")
        try:
            learner, table = self._learner(), validation.as_table(X)
            data, originals = validation.training_data(table, y)
            if self.costs is not None:
                learner = replace(
                    learner, costs=validation.as_costs(self.costs, data.schema.classes, originals)
                )
        except InputError as error:
            error.spell = validation.as_parameter
            raise
        warn(
            () if table.declared else data.notices, validation.as_parameter
        )  # an experiment has given its own
        weights = validation.case_weights(data, sample_weight, self.weighting)
        seed = validation.draw_seed(getattr(self, "random_state", 0))
        model = fit_model(learner, data, weights, prune=bool(self.prune), seed=seed, jobs=self._jobs())
        self._set_model(model, named=table.named, originals=originals)
        self._after_fit(data, weights)
        warn(model.notices, validation.as_parameter)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The class of each row. A DataFrame's columns are matched by name."""
        decision_policy = self._fitted().decision_policy
        return self._labels.take(self._apply_in_blocks(decision_policy.predict, X))

    def predict_proba(self, X: Any) -> Floats:
        """Rows x classes, in the order of `classes_`. The highest is always that of `predict`'s class."""
        predict_proba = self._fitted().decision_policy.predict_proba
        return self._apply_in_blocks(lambda rows: self._sort_columns(predict_proba(rows)), X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the rows that `predict` gets right."""
        if getattr(self, "_originals", None) is None:
            return float(super().score(X, y, sample_weight))
        # scikit-learn's metrics refuse most such labels.
        return float(np.average(self.predict(X) == np.ravel(y), weights=sample_weight))

    def predict_log_proba(self, X: Any) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def staged_predict(self, X: Any) -> Iterator[NDArray[Any]]:
        """The predictions of the first member, of the first two, and so on."""
        return (
            self._labels[stage] for stage in self._fitted().decision_policy.staged_predict(self._encode(X))
        )

    def staged_predict_proba(self, X: Any) -> Iterator[Floats]:
        return map(self._sort_columns, self._fitted().decision_policy.staged_proba(self._encode(X)))

    def explain(self, X: Any) -> pd.DataFrame:
        """Each column's part in each probability. With `base`, the parts add up to `predict_proba`.

        The index is (row, class), with X's own labels for rows. A tree or rule set also gives a `reason`:
        the tests passed, or the rule that fired.
        """
        from c45ens.inspection.explain.explainer import Explainer

        explainer, rows = Explainer(self._fitted()), self._encode(X)
        labels = X.index.to_flat_index() if isinstance(X, pd.DataFrame) else range(len(rows))
        index = pd.MultiIndex.from_product([labels, self.classes_], names=["row", "class"])
        return explainer.frame(rows, self._class_order, self._jobs()).set_axis(index)

    def export_text(self) -> str:
        """What `c45ens show` prints: a summary, then the tree or the importances."""
        return describe(self._fitted())

    def export_rules(self) -> str:
        """A rule set's rules, or one for each leaf of a tree that has cases."""
        return as_rules(self._fitted(), "estimators_[N]")

    def export_dot(self) -> str:
        """The tree in Graphviz's language."""
        return to_dot(self._only_tree(), self.model_.schema)

    def plot(self, *, max_depth: int | None = None, ax: Axes | None = None) -> Axes:
        """Draw the tree: by default as much as a page holds, on a figure of the size that it needs."""
        drawing = draw(self._fitted(), "estimators_[N]", max_depth)
        if ax is None:
            import matplotlib.pyplot as plt

            ax = plt.figure(figsize=drawing.inches).add_axes((0, 0, 1, 1))
        return drawing.paint(ax)

    def _repr_svg_(self) -> str | None:
        """A fitted single tree's picture, for notebooks."""
        if get_config()["display"] == "diagram" and hasattr(self, "model_") and self.model_.tree:
            return draw(self.model_, "estimators_[N]").encode("svg").decode()
        return None

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, str]:
        bundle: dict[str, str] = super()._repr_mimebundle_(**kwargs)
        if svg := self._repr_svg_():
            # A notebook shows only one form, and prefers HTML.
            source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
            bundle["text/html"] += f'<img alt="The decision tree" src="{source}">'
            bundle["image/svg+xml"] = svg
        return bundle

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of the information gained."""
        return self._fitted().importances()

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        attributes = self._fitted().schema.attributes
        if not self._named:
            raise AttributeError("feature_names_in_ exists only after fitting on columns with names.")
        return np.array([attribute.name for attribute in attributes], dtype=object)

    @feature_names_in_.setter
    def feature_names_in_(self, names: Any) -> None:
        """Renames the columns. None, which shap sets, matches them by position."""
        model = self._fitted()
        if names is not None:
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

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _method_and_options(self) -> tuple[str, Mapping[str, Any] | None]:
        return self._method, {name: getattr(self, name) for name in self._option_names}

    def _learner(self) -> Learner:
        settings = checked(TreeSettings, {name: getattr(self, name) for name in TreeSettings.model_fields})
        return make_learner(
            *self._method_and_options(), settings, getattr(self, "n_estimators", None), self.class_weight
        )

    def _jobs(self) -> int:
        return validation.count_jobs(self.n_jobs)

    def _set_model(self, model: Model, *, named: bool, originals: OriginalLabels | None = None) -> Self:
        # The model keeps the declared order of classes, which breaks ties. Scorers assume the sorted one.
        self._labels, self._class_order = restore_labels(model.schema.classes, originals)
        self._named, self._originals = named, originals
        self.__dict__.pop("estimators_", None)  # cached from the last model
        self.model_ = model
        self.classes_ = self._labels[self._class_order]
        self.n_features_in_ = len(model.schema.attributes)
        return self

    def _after_fit(self, data: Dataset, weights: Floats) -> None:
        """For what can only be computed while the training data is at hand."""

    def _fitted(self) -> Model:
        if not hasattr(self, "model_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        return self.model_

    def _only_tree(self) -> Tree:
        return only_tree(self._fitted(), "estimators_[N]")

    def _encode(self, X: Any, stacklevel: int = 3) -> Floats:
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
        rows = self._encode(X, stacklevel=4)
        if len(rows) < 2 * _ROWS_PER_THREAD and len(rows) * len(self._class_order) <= BLOCK_SCORES:
            return function(rows)
        jobs = max(min(self._jobs(), len(rows) // _ROWS_PER_THREAD), 1)
        if len(blocks := self.model_.blocks(len(rows), jobs)) == 1:
            return function(rows)
        parts = thread_map(lambda block: function(rows[block]), blocks, jobs)
        for block, part in zip(blocks, parts, strict=True):
            if not block.start:
                whole = np.empty((len(rows), *part.shape[1:]), part.dtype)
            whole[block] = part
        return whole

    def _sort_columns(self, proba: Floats) -> Floats:
        return proba.take(self._class_order, axis=1)
