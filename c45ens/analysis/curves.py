"""ROC and calibration curves of one class against the rest."""

from typing import NamedTuple

import numpy as np

from c45ens.common.arrays import Bools, Floats, Ints

BINS = 10


class Roc(NamedTuple):
    false_positives: Floats
    true_positives: Floats
    area: float


class Calibration(NamedTuple):
    """A point for each bin of probability that holds cases."""

    predicted: Floats  # their mean probability
    observed: Floats  # the share of them that are of the class
    cases: Ints


def roc_curve(is_positive: Bools, proba: Floats) -> Roc:
    from sklearn import metrics  # slow to import

    false, true, _ = metrics.roc_curve(is_positive, proba)
    return Roc(false, true, float(metrics.auc(false, true)))


def calibration_curve(is_positive: Bools, proba: Floats) -> Calibration:
    """As scikit-learn's, which does not tell how many cases are behind each point."""
    bins = np.linspace(0, 1, BINS + 1)[1:-1].searchsorted(proba)
    cases, predicted, observed = (np.bincount(bins, weights) for weights in (None, proba, is_positive))
    filled = cases > 0
    return Calibration(predicted[filled] / cases[filled], observed[filled] / cases[filled], cases[filled])
