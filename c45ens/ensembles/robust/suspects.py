"""Which training labels are surprising, by Bayes' rule and a noise rate for each pair of classes.

A label's score would be the chance that it is wrong, if the columns settled the class. But no method can tell
a wrong label from a real outcome that the columns do not predict, so users are told only of surprise.

The noise is taken to be class-conditional: a *noise matrix*, or transition matrix, gives the chance of each
label for each true class. It is estimated from anchor points, which are the rows that most surely belong to a
class (Patrini et al., 2017).
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from c45ens.common.arrays import Floats, Ints, sum_by
from c45ens.ensembles.classifier import normalized
from c45ens.ensembles.declaration import RecordKey, declare_key
from c45ens.ensembles.robust.training_set import TrainingSet

# The keys of a record. Any method may list suspects, with or without verdicts.
SUSPECTS = declare_key("suspects", RecordKey("Surprising labels", holds="detail"))
VERDICTS = declare_key("verdicts", RecordKey("Verdicts on the suspects", holds="detail"))
LISTED = declare_key("listed_shares", RecordKey("Share of each class that is listed", holds="detail"))
NOISE = declare_key("noise_estimate", RecordKey("Mean score of the labels", holds="detail"))

PRIOR_CASES, PRIOR_NOISE = 5, 0.05  # each class gets so many more anchors, with this much even noise
MIN_SCORE = 0.5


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


def record_suspects(record: dict[str, Any], training: TrainingSet, proba: Floats, n_classes: int) -> None:
    """Add the suspects to the record, from the probabilities of each row of `training`.

    `n_classes` counts all the schema's classes, with or without training cases.
    """
    rows, firsts = np.unique(training.task_rows, return_index=True)  # the parts of a count are one row
    y, weights = training.y[firsts], sum_by(training.task_rows, training.cases)[rows]
    # Boosting is less sure of a wrong label that it trained on, so few of those would be anchors.
    held_out = training.held_out_rows
    noise = noise_matrix(proba[held_out], training.y[held_out], training.cases[held_out])
    found = find_suspects(proba[firsts], y, weights, noise)
    verdicts = {
        "label": training.classes[y[found.places]].tolist(),
        "suggested": training.classes[found.suggested].tolist(),
        "score": found.scores.round(4).tolist(),
    }
    labels = training.classes[y]
    listed = np.bincount(labels[found.places], minlength=n_classes)
    record[SUSPECTS], record[VERDICTS] = rows[found.places].tolist(), verdicts
    record[LISTED] = (listed / np.bincount(labels, minlength=n_classes).clip(1)).round(4).tolist()
    record[NOISE] = round(found.noise, 4)


def find_suspects(proba: Floats, y: Ints, weights: Floats, noise: Floats) -> Suspects:
    """From each row's probabilities of the labels as recorded, and the `noise` matrix."""
    # Bayes' rule: P(true class | row, label) is in proportion to P(true class | row) P(label | class). Noise
    # flattens the probabilities, and squaring sharpens them again. Inverting the matrix would be exact, but
    # turns a small error in a probability into a large one.
    truth = normalized(np.square(proba) * noise.T[y])
    truth[np.arange(len(y)), y] = 0  # what is left is the score
    scores, suggested = truth.sum(axis=1), truth.argmax(axis=1)
    places = np.flatnonzero(scores > MIN_SCORE)
    places = places[(-scores[places]).argsort(kind="stable")]
    return Suspects(places, suggested[places], scores[places], float(np.average(scores, weights=weights)))


def noise_matrix(proba: Floats, y: Ints, weights: Floats) -> Floats:
    """True class x label: the labels' shares among the surer half of the rows that the class wins."""
    n_classes, winners = proba.shape[1], proba.argmax(axis=1)
    counts = PRIOR_CASES * ((1 - PRIOR_NOISE) * np.eye(n_classes) + PRIOR_NOISE / n_classes)
    for winner in np.flatnonzero(np.bincount(winners)):
        won = np.flatnonzero(winners == winner)
        anchors = won[proba[won, winner] >= np.median(proba[won, winner])]
        counts[winner] += sum_by(y[anchors], weights[anchors], n_classes)
    return normalized(counts)
