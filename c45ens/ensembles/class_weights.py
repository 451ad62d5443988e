"""How much each class matters. Class weights are relative: they never change the total weight."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError, Option
from c45ens.common.wording import quoted, suggestion
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.parsing.labels import LabelIndex, as_labels
from c45ens.datasets.schema import Label
from c45ens.datasets.weights import ClassWeight, ratios

_PLACE = Option("class_weight")


def read_class_weight(given: Any) -> ClassWeight:
    """From None, "balanced", or a mapping or pairs of class and weight."""
    if given is None:
        return None
    if isinstance(given, str) and given == "balanced":
        return "balanced"
    try:
        weights = dict(given)
        return tuple(zip(as_labels(list(weights)), map(float, weights.values()), strict=True)) or None
    except (TypeError, ValueError):
        problem = f"should be 'balanced', or a number for each class, not {quoted(given)}."
        raise InputError(problem, place=_PLACE) from None


def class_factors(class_weight: ClassWeight, data: Dataset, cases: Floats) -> Floats | None:
    """Per class, the factor for its cases; None if all are equal."""
    if class_weight is None:
        return None
    totals = np.bincount(data.y, cases, data.n_classes)
    if class_weight == "balanced":
        factors = np.divide(totals[totals > 0].min(), totals, out=np.zeros(len(totals)), where=totals > 0)
    else:
        factors = ratios(_weight_of_each(dict(class_weight), data.schema.classes) * (totals > 0), "class")
    if np.ptp(factors[totals > 0]) == 0:
        return None
    # The classes that keep any weight keep their total.
    scaled: Floats = factors * (totals[factors > 0].sum() / (totals * factors).sum())
    return scaled


def class_positions(labels: Iterable[Label], classes: Sequence[Label], place: Option) -> list[int]:
    """Where the classes that a user names are. Flags and configs spell even numbers as text."""
    index, positions = LabelIndex(classes), []
    for label in labels:
        if (position := index.find(label)) < 0:
            fix = suggestion(str(label), map(str, classes))
            raise InputError(f"{quoted(label)} is not a class.", fix, place=place)
        positions.append(position)
    return positions


def check_class_weight(class_weight: ClassWeight, classes: Sequence[Label]) -> None:
    """Raise InputError unless the weights suit a whole data set: it must have each class they name."""
    if isinstance(class_weight, tuple):
        class_positions(dict(class_weight), classes, _PLACE)
        ratios(_weight_of_each(dict(class_weight), classes), "class")


def _weight_of_each(weights: dict[Label, float], classes: Sequence[Label]) -> Floats:
    """A weight for each of `classes`; 1 where none is given."""
    positions = list(map(LabelIndex(classes).find, weights))
    found = {at: weight for at, weight in zip(positions, weights.values(), strict=True) if at >= 0}
    # A class that one training fold lacks is no mistake, unless another then goes without a weight.
    if len(found) < len(classes):
        class_positions(weights, classes, _PLACE)  # raises for a name that is not a class
    if len(found) + positions.count(-1) < len(positions):
        raise InputError("one class has two weights.", "Keep one.", place=_PLACE)
    return np.array([found.get(at, 1.0) for at in range(len(classes))])
