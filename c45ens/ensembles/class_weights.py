"""How much each class matters. Class weights are relative: they never change the total weight."""

from typing import Any, Literal

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError, Option
from c45ens.common.wording import quoted, suggestion
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.labels import as_labels
from c45ens.datasets.schema import Label
from c45ens.datasets.weights import ratios

ClassWeight = tuple[tuple[Label, float], ...] | Literal["balanced"] | None
_PLACE = Option("class_weight")


def read_class_weight(given: Any) -> ClassWeight:
    """From None, "balanced", or a mapping or pairs of class and weight."""
    if given is None or (isinstance(given, str) and given == "balanced"):
        return None if given is None else "balanced"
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
        factors = ratios(_listed(dict(class_weight), data.schema.classes) * (totals > 0), "class")
    if np.ptp(factors[totals > 0]) == 0:
        return None
    scaled: Floats = factors * (totals[factors > 0].sum() / (totals * factors).sum())
    return scaled


def _listed(weights: dict[Label, float], classes: tuple[Label, ...]) -> Floats:
    # A class that one training fold lacks is no mistake, unless another then goes without a weight.
    strangers = [label for label in weights if label not in classes]
    if strangers and any(label not in weights for label in classes):
        fix = suggestion(str(strangers[0]), map(repr, classes))
        raise InputError(f"{strangers[0]!r} is not a class.", fix, place=_PLACE)
    return np.array([weights.get(label, 1.0) for label in classes])
