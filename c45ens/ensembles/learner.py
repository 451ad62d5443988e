"""A method with all its settings, and fitting it."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from c45ens.common.arrays import Bools, Floats
from c45ens.common.errors import InputError, Message
from c45ens.common.limits import check_limit
from c45ens.common.options import checked
from c45ens.common.wording import quoted
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.schema import Schema
from c45ens.datasets.weights import ClassWeight
from c45ens.ensembles.calibration import fit_for_costs
from c45ens.ensembles.class_weights import check_class_weight, class_factors, read_class_weight
from c45ens.ensembles.classifier import Classifier
from c45ens.ensembles.costs import Costs, are_equal, cost_matrix, read_costs
from c45ens.ensembles.declaration import METHODS, Method, find_method, method_name
from c45ens.ensembles.options import SIZE, EnsembleOptions, MethodOptions
from c45ens.ensembles.selection import check_comparable
from c45ens.ensembles.task import Task, as_cases, as_seed
from c45ens.tree import TreeSettings


@dataclass(frozen=True)
class Learner:
    """A method with all its settings. Make one with `make_learner`, which checks them."""

    method: str  # its exact name
    options: MethodOptions
    tree: TreeSettings
    size: int | None  # the most members; None if the method takes no size
    class_weight: ClassWeight = None
    costs: Costs = None  # a `DecisionPolicy` applies them to what `fit` returns
    unlisted: Method | None = None  # the method, if it is not in `METHODS`

    @property
    def declared(self) -> Method:
        """Its method's declaration, with the title and traits."""
        return self.unlisted or METHODS[self.method]

    def check(self, schema: Schema) -> None:
        """Raise InputError if this learner does not suit such data."""
        self.options.check(schema)
        check_class_weight(self.class_weight, schema.classes)
        cost_matrix(self.costs, schema.classes)


def make_learner(
    method: str | Method,
    options: Mapping[str, Any] | MethodOptions | None = None,
    tree: TreeSettings | None = None,
    size: int | None = None,
    class_weight: object = None,
    costs: object = None,
) -> Learner:
    """Check a method's settings and fill in the defaults. The InputError has a message for each mistake.

    `method` is a name, in any spelling that `find_method` takes, or a `Method`, which need not be listed.
    """
    if isinstance(method, Method):
        declared, name = method, method.name
    else:
        declared, name = find_method(method), method_name(method)
    unlisted = None if METHODS.get(name) is declared else declared
    wrong = _size_mistakes(declared, size)
    try:
        if not isinstance(options, declared.options):
            options = checked(declared.options, dict(options or {}))
    except InputError as error:
        raise InputError([*wrong, *error.messages]) from None
    if wrong:
        raise InputError(wrong)
    size = declared.default_size if size is None else int(size)
    if size is not None:
        check_limit("ensemble members", size, SIZE)
        if isinstance(options, EnsembleOptions):
            check_comparable(options, size)
    weights = read_class_weight(class_weight)
    return Learner(name, options, tree or TreeSettings(), size, weights, read_costs(costs), unlisted)


def _size_mistakes(method: Method, size: object) -> list[Message]:
    if size is None:
        return []
    if method.default_size is None:
        return [Message(f"{method.name} takes none.", "Leave it out.", place=SIZE)]
    if isinstance(size, bool) or not isinstance(size, Integral) or int(size) < 1:
        return [Message(f"should be a whole number from 1 up, not {quoted(size)}.", place=SIZE)]
    return []


def fit(
    learner: Learner,
    data: Dataset,
    weights: Floats,
    *,
    seed: int,
    prune: bool,
    jobs: int = 1,
    watch: Bools | None = None,
) -> Classifier:
    """Learn from the rows of positive weight. Weights count cases; `jobs` never changes the result.

    `watch` marks the rows whose share of the weight boosting records.
    """
    task = task_for(learner, data, weights, seed, jobs, watch)
    return _fit(learner, task, [prune])[0]


def fit_both(
    learner: Learner, data: Dataset, weights: Floats, *, seed: int, jobs: int = 1, watch: Bools | None = None
) -> tuple[Classifier, Classifier]:
    """The pruned and the unpruned classifier, as from two fits, but growing each tree once where it can."""
    task = task_for(learner, data, weights, seed, jobs, watch)
    pruned, unpruned = _fit(learner, task, [True, False])
    return pruned, unpruned


def _fit(learner: Learner, task: Task, prunings: list[bool]) -> list[Classifier]:
    def fit_variants(task: Task) -> list[Classifier]:
        return learner.declared.fitter(task, learner.options, prunings)

    costs = cost_matrix(learner.costs, task.data.schema.classes)
    return fit_variants(task) if are_equal(costs) else fit_for_costs(task, fit_variants)


def task_for(
    learner: Learner, data: Dataset, weights: Floats, seed: int, jobs: int, watch: Bools | None
) -> Task:
    """The task that `fit` gives the learner's method, with the class weights applied."""
    learner.options.check(data.schema)
    cases = as_cases(weights, len(data))
    if jobs > 1:
        data.rank(jobs)  # ranked here, or each thread would do it
    task = Task(data, cases, learner.tree, as_seed(seed), learner.size or 1, jobs=jobs, watch=watch)
    return task.with_class_factors(class_factors(learner.class_weight, data, cases))
