"""Which training labels are surprising, by Bayes' rule and a noise rate for each pair of classes.

A label's score would be the chance that it is wrong, if the columns settled the class. But no method can tell
a wrong label from a real outcome that the columns do not predict, so users are told only of surprise.

The noise is taken to be class-conditional: a *noise matrix*, or transition matrix, gives the chance of each
label for each true class. It is estimated from anchor points, which are the rows that most surely belong to a
class. The calibrator is then fitted again through that matrix, which is called forward correction. Patrini et
al. (2017) describe both.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from c45ens.common.arrays import Floats, Ints, sum_by
from c45ens.ensembles.calibration import fit_calibrator
from c45ens.ensembles.classifier import normalized
from c45ens.ensembles.declaration import RecordKey, declare_key
from c45ens.ensembles.robust.training_set import TrainingSet
from c45ens.ensembles.task import Task

# The keys of a record. Any method may list suspects, with or without verdicts.
SUSPECTS = declare_key("suspects", RecordKey("Surprising labels", holds="detail"))
VERDICTS = declare_key("verdicts", RecordKey("Verdicts on the suspects", holds="detail"))
LISTED = declare_key("listed_shares", RecordKey("Share of each class that is listed", holds="detail"))
NOISE = declare_key("noise_estimate", RecordKey("Mean score of the labels", holds="detail"))

SAMPLE_ROWS = 10_000  # enough to estimate the noise
SUREST = 0.25  # of the rows that a class wins, this share is taken to belong to it
PRIOR_ROWS = 5  # the weight, beside those rows, of noise that is spread evenly
MIN_SCORE = 0.4  # under a half, since a label is cheaper to check than to miss
MIN_COUNT = 1e-6  # added to each entry of the noise matrix, so that no label is impossible


class Suspects(NamedTuple):
    """The most suspect first."""

    places: Ints  # among the rows that were given
    suggested: Ints  # the likeliest class other than the label
    scores: Floats  # from 0 to 1
    noise: float  # the mean score of all rows


class Verdicts(NamedTuple):
    """What a record says of each of its suspect rows, in their order."""

    label: Ints  # the class that the row has
    suggested: Ints  # the likeliest other class
    score: Floats  # how surprising the label is, from 0 to 1


def suspect_rows(record: Mapping[str, Any]) -> Ints | None:
    """The training rows whose labels are surprising; None if the method does not look for them."""
    return np.array(record[SUSPECTS], dtype=np.intp) if SUSPECTS in record else None


def recorded_verdicts(record: Mapping[str, Any]) -> Verdicts | None:
    """None if the record has only the rows, as that of an older model has."""
    if VERDICTS not in record:
        return None
    stored = record[VERDICTS]
    return Verdicts(
        label=np.array(stored["label"], dtype=np.intp),
        suggested=np.array(stored["suggested"], dtype=np.intp),
        score=np.array(stored["score"], dtype=np.float64),
    )


def record_suspects(record: dict[str, Any], training: TrainingSet, proba: Floats, task: Task) -> None:
    """Add the suspects to the record, from the probabilities of each row of `training`."""
    rows, firsts = np.unique(training.task_rows, return_index=True)  # the parts of a count are one row
    y, weights = training.y[firsts], sum_by(training.task_rows, training.cases)[rows]
    sample = np.sort(task.shuffled(0, len(rows))[:SAMPLE_ROWS])
    found = find_suspects(proba[firsts], y, weights, sample)
    verdicts = {
        "label": training.classes[y[found.places]].tolist(),
        "suggested": training.classes[found.suggested].tolist(),
        "score": found.scores.round(4).tolist(),
    }
    labels, n_classes = training.classes[y], task.data.n_classes
    listed = np.bincount(labels[found.places], minlength=n_classes)
    record[SUSPECTS], record[VERDICTS] = rows[found.places].tolist(), verdicts
    record[LISTED] = (listed / np.bincount(labels, minlength=n_classes).clip(1)).round(4).tolist()
    record[NOISE] = round(found.noise, 4)


def find_suspects(proba: Floats, y: Ints, weights: Floats, sample: Ints) -> Suspects:
    """From each row's probabilities of the recorded labels. The noise is estimated on a `sample` of rows."""
    calibrator = fit_calibrator(proba[sample], y[sample], weights[sample])
    noise = noise_matrix(calibrator.clean(proba[sample]), y[sample], calibrator.floor)
    calibrator = fit_calibrator(proba[sample], y[sample], weights[sample], noise)
    # Bayes' rule: P(true class | row, label) is in proportion to P(true class | row) P(label | class).
    truth = normalized(calibrator.clean(proba) * noise.T[y])
    truth[np.arange(len(y)), y] = 0  # what is left is the chance that the label is wrong
    scores, suggested = truth.sum(axis=1), truth.argmax(axis=1)
    places = np.flatnonzero(scores > MIN_SCORE)
    places = places[(-scores[places]).argsort(kind="stable")]
    return Suspects(places, suggested[places], scores[places], float(np.average(scores, weights=weights)))


def noise_matrix(proba: Floats, y: Ints, floor: float) -> Floats:
    """True class x label: the labels' shares among the rows that most surely are of that class."""
    n_classes, winners = proba.shape[1], proba.argmax(axis=1)
    counts = PRIOR_ROWS * ((1 - floor) * np.eye(n_classes) + floor / n_classes) + MIN_COUNT
    for winner in np.unique(winners):
        won = np.flatnonzero(winners == winner)
        surest = won[proba[won, winner] >= np.quantile(proba[won, winner], 1 - SUREST, method="lower")]
        counts[winner] += np.bincount(y[surest], minlength=n_classes)
    return normalized(counts)
