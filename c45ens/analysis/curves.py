"""ROC and calibration curves of one class against the rest."""

from typing import NamedTuple

import numpy as np

from c45ens.analysis.metrics import fold_weights
from c45ens.analysis.sampling import Sampling
from c45ens.common.arrays import Bools, Floats, sum_by

BINS = 10
ROC_POINTS = 1001


class Roc(NamedTuple):
    false_positives: Floats
    true_positives: Floats


class Calibration(NamedTuple):
    """A point for each bin of probability that holds cases."""

    predicted: Floats  # their mean probability
    observed: Floats  # the share of them that are of the class
    cases: Floats  # their weight


def roc_curve(is_positive: Bools, proba: Floats, sampling: Sampling) -> Roc | None:
    """The vertical average of the splits' curves, whose area is the AUC. None if there is no AUC."""
    from sklearn import metrics  # slow to import

    weights = fold_weights(is_positive, sampling)
    if not weights.any():
        return None
    grid, total = np.linspace(0, 1, ROC_POINTS), np.zeros(ROC_POINTS)
    for split in np.flatnonzero(weights):
        own = slice(*sampling.split.searchsorted([split, split + 1]))
        false, true, _ = metrics.roc_curve(is_positive[own], proba[own], sample_weight=sampling.weights[own])
        total += weights[split] * np.interp(grid, false, true)
    return Roc(np.append(0, grid), np.append(0, total / weights.sum()))


def calibration_curve(is_positive: Bools, proba: Floats, weights: Floats) -> Calibration:
    """As scikit-learn's, which takes no weights and does not tell how many cases are behind each point."""
    bins = np.linspace(0, 1, BINS + 1)[1:-1].searchsorted(proba)
    cases, predicted, observed = (sum_by(bins, weights * values) for values in (1, proba, is_positive))
    filled = cases > 0
    return Calibration(predicted[filled] / cases[filled], observed[filled] / cases[filled], cases[filled])
