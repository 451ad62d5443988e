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

    said: Floats  # their mean probability
    found: Floats  # the share of them that are of the class
    cases: Ints


def roc_curve(member: Bools, proba: Floats) -> Roc:
    from sklearn import metrics  # slow to import

    false, true, _ = metrics.roc_curve(member, proba)
    return Roc(false, true, float(metrics.auc(false, true)))


def calibration_curve(member: Bools, proba: Floats) -> Calibration:
    """As scikit-learn's, which does not tell how many cases are behind each point."""
    bins = np.linspace(0, 1, BINS + 1)[1:-1].searchsorted(proba)
    cases, said, found = (np.bincount(bins, weights) for weights in (None, proba, member))
    held = cases > 0
    return Calibration(said[held] / cases[held], found[held] / cases[held], cases[held])
