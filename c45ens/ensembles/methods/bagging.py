"""Bagging (Breiman, 1996): each member learns from a bootstrap sample, and can be judged on the rest."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.weights import ClassWeight
from c45ens.ensembles.assembly import concurrent
from c45ens.ensembles.class_weights import class_factors
from c45ens.ensembles.classifier import Classifier
from c45ens.ensembles.committee import Committee, OutOfBagVotes
from c45ens.ensembles.decision import DecisionPolicy
from c45ens.ensembles.declaration import Method
from c45ens.ensembles.options import AveragingOptions
from c45ens.ensembles.task import Grown, Task, as_cases, as_seed
from c45ens.tree import TreeSettings


def bagging(task: Task, options: AveragingOptions) -> Callable[[int], Grown]:
    return lambda t: task.grow(task.sample(t))


@dataclass(frozen=True, eq=False)
class OutOfBag:
    """The out-of-bag estimate of a bagged ensemble's probabilities and error."""

    proba: Floats  # rows x classes; NaN for a row that is not for training or whose unit is in every bag
    error: float  # by case weight, over the other rows; NaN if there are none
    unjudged: float  # the share of the training weight that has no out-of-bag vote


def out_of_bag(
    bagged: Classifier,
    data: Dataset,
    weights: Floats,
    *,
    seed: int,
    class_weight: ClassWeight = None,
    by_unit: bool = False,
    costs: Floats | None = None,
) -> OutOfBag:
    """Classify each training row by the members that did not train on it.

    A model does not keep its bags, so they are drawn again. The arguments must be those of the fit.
    `by_unit` is whether its options needed out-of-bag cases.
    """
    if not isinstance(bagged, Committee):
        raise TypeError("Only a bagged ensemble has out-of-bag cases.")
    task = Task(data, as_cases(weights, len(data)), TreeSettings(), as_seed(seed), judges_out_of_bag=by_unit)
    # The factors go in and out again, as in the fit. That drops a class of weight 0, and rounds alike.
    factors = class_factors(class_weight, data, task.weights)
    task = task.with_class_factors(factors).plain
    votes = OutOfBagVotes(bagged.starting_scores(len(data)))
    # Selection leaves member t at another place in the committee.
    for place, t in enumerate(bagged.record.get("kept", range(bagged.n_members))):
        cases = task.out_of_bag(task.sample(t))
        votes.add(cases.rows, bagged.member_scores(place, data.X, cases.rows) * task.shares(cases)[:, None])
    scores, judged = votes.scores, votes.has_votes
    labels, proba = DecisionPolicy(bagged, costs).answer(bagged.proba(scores), bagged.decide(scores))
    proba = np.where(judged[:, None], proba, np.nan)
    if not judged.any():
        return OutOfBag(proba, np.nan, 1.0)
    wrong = labels[judged] != data.y[judged]
    error = float(np.average(wrong, weights=task.weights[judged]))
    return OutOfBag(proba, error, float(task.weights[~judged].sum() / task.total))


BAGGING = Method(
    "bagging",
    "Bagged C4.5",
    "Each tree learns from a bootstrap sample.",
    concurrent(bagging, bags=True),
    AveragingOptions,
    default_size=200,
    is_base=True,
)
