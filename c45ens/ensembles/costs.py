"""What each kind of mistake costs. Costs change a model's decisions, and none of its trees."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError, Option
from c45ens.common.wording import quoted
from c45ens.datasets.parsing.labels import as_labels
from c45ens.datasets.schema import Label
from c45ens.ensembles.class_weights import class_positions

Costs = tuple[tuple[Label, Label, float], ...] | None  # the true class, the predicted one, and the cost
MAX_COST = 1e100  # keeps every sum of costs finite
_PLACE = Option("costs")


def read_costs(given: Any) -> Costs:
    """From None, {true class: {predicted class: cost}}, or the triples that this returns."""
    if given is None:
        return None
    try:
        triples = given
        if isinstance(given, Mapping):
            triples = [
                (true, predicted, cost) for true, row in given.items() for predicted, cost in row.items()
            ]
        rows = [(true, predicted, float(cost)) for true, predicted, cost in triples]
    except (TypeError, ValueError, AttributeError, OverflowError):
        problem = f"should be {{true class: {{predicted class: cost}}}}, not {quoted(given)}."
        raise InputError(problem, place=_PLACE) from None
    if not rows:
        return None
    truths, predictions, costs = zip(*rows, strict=True)
    for cost in costs:
        if not 0 <= cost <= MAX_COST:
            fix = "To reward a prediction, add the same amount to all the costs of its true class."
            problem = f"a cost is a number from 0 to {MAX_COST:g}, not {cost:g}."
            raise InputError(problem, fix if cost < 0 else "", place=_PLACE)
    # Both are read in one call, so that a class is spelt alike wherever it stands.
    labels = as_labels([*truths, *predictions])
    return tuple(zip(labels[: len(rows)], labels[len(rows) :], costs, strict=True))


def by_true_class(costs: Costs) -> dict[Label, dict[Label, float]] | None:
    """The inverse of `read_costs`."""
    nested: dict[Label, dict[Label, float]] = {}
    for true, predicted, cost in costs or ():
        nested.setdefault(true, {})[predicted] = cost
    return nested or None


def cost_matrix(costs: Costs, classes: Sequence[Label]) -> Floats | None:
    """True class x predicted class. Where no cost is given, a mistake costs 1 and a right answer 0."""
    if not costs:
        return None
    truths, predictions, values = zip(*costs, strict=True)
    rows, columns = (class_positions(labels, classes, _PLACE) for labels in (truths, predictions))
    matrix = np.full((len(classes), len(classes)), np.nan)  # NaN until a cost is given
    for row, column, cost in zip(rows, columns, values, strict=True):
        if not np.isnan(matrix[row, column]):
            problem = f"predicting {classes[column]!r} for {classes[row]!r} has two costs."
            raise InputError(problem, "Keep one.", place=_PLACE)
        matrix[row, column] = cost
    return np.where(np.isnan(matrix), 1 - np.eye(len(classes)), matrix)


def from_matrix(matrix: Floats | None, classes: Sequence[Label]) -> Costs:
    """The inverse of `cost_matrix`."""
    if matrix is None:
        return None
    return tuple((true, predicted, float(cost)) for true, predicted, cost in as_triples(matrix, classes))


def as_triples(matrix: NDArray[Any], classes: Sequence[Label]) -> list[tuple[Label, Label, Any]]:
    """The true class, predicted class and value of each entry. `read_costs` can check them."""
    return [(classes[row], classes[column], cost) for (row, column), cost in np.ndenumerate(matrix)]


def are_equal(matrix: Floats | None) -> bool:
    """Whether every mistake costs 1, as it does without a matrix."""
    return matrix is None or np.array_equal(matrix, 1 - np.eye(len(matrix)))


def savings(matrix: Floats) -> Floats:
    """What each prediction saves against the worst for that true class: the most saved is the least paid."""
    saved: Floats = matrix.max(axis=1, keepdims=True) - matrix
    return saved
