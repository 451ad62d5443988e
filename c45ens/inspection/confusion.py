"""How a model's predictions compare with the labels of the rows: the error rate and the confusion matrix."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest
from operator import itemgetter
from string import ascii_lowercase

import numpy as np

from c45ens.common.arrays import Ints
from c45ens.common.wording import printable, spell_cases
from c45ens.datasets.dataset import Dataset
from c45ens.models.model import Model

_MAX_CLASSES = len(ascii_lowercase)  # each has a letter in the matrix; a wider one cannot be read anyway
_MAX_CONFUSIONS = 10  # that are listed in place of a wider matrix
_NOT_YET = -1


class Predictions:
    """A model's classes for the rows of a `Dataset`. A row is classified once, when it is first asked for."""

    def __init__(self, model: Model, data: Dataset) -> None:
        self.model = model
        self.data = data
        self._labels = np.full(len(data), _NOT_YET, dtype=np.int32)

    def of(self, rows: Ints) -> Ints:
        """The predicted class of each of `rows`, as a position in the schema's classes."""
        new = rows[self._labels[rows] == _NOT_YET]
        if len(new):
            for block in self.model.blocks(len(new)):
                self._labels[new[block]] = self.model.decision_policy.predict(self.data.X, new[block])
        return self._labels[rows]

    def report(self, rows: Ints, rows_name: str, error_name: str = "Error") -> str:
        """The `error_report` of these rows."""
        names = np.array([str(label) for label in self.data.schema.classes], dtype=object)
        truth, predicted = names[self.data.y[rows]].tolist(), names[self.of(rows)].tolist()
        if self.data.weights is None:
            return error_report(truth, predicted, names.tolist(), rows_name, error_name)
        weights = self.data.scoring_weights()[rows].tolist()
        counts_cases = self.data.units.counts_cases
        rows_name = rows_name.replace("rows", "cases") if counts_cases else f"weighted {rows_name}"
        return error_report(truth, predicted, names.tolist(), rows_name, error_name, weights)


def error_report(
    truth: Sequence[str],
    predicted: Sequence[str],
    classes: Sequence[str],
    rows_name: str,
    error_name: str = "Error",
    weights: Sequence[float] | None = None,
) -> str:
    """A line such as "Error on 50 test rows: ...", then the confusion matrix, with no final newline.

    The matrix has the labels that occur: first those in `classes`, in that order, and then any others.
    """
    counts: dict[tuple[str, str], float] = defaultdict(float)
    for true, said, weight in zip(truth, predicted, weights or [1] * len(truth), strict=True):
        counts[true, said] += weight
    mistakes = [(count, true, said) for (true, said), count in counts.items() if true != said]
    total, wrong = sum(counts.values()), sum(count for count, _, _ in mistakes)
    lines = [
        f"{error_name} on {spell_cases(total)} {rows_name}: {wrong / total:.2%} ({spell_cases(wrong)} wrong)",
        "",
    ]
    present = {label for pair in counts for label in pair}
    labels = [label for label in classes if label in present] + sorted(present.difference(classes))
    if len(labels) <= _MAX_CLASSES:
        lines += _matrix(counts, labels)
    else:
        lines += [
            f"{spell_cases(count):>9}  {printable(true)} classified as {printable(said)}"
            for count, true, said in nlargest(_MAX_CONFUSIONS, mistakes, key=itemgetter(0))
        ]
    return "\n".join(lines)


def _matrix(counts: dict[tuple[str, str], float], labels: list[str]) -> list[str]:
    """In C4.5's layout: a line per true class, and a column per predicted class, all of one width."""
    keys = [f"({letter})" for letter in ascii_lowercase[: len(labels)]]
    spelt = {pair: spell_cases(count).replace(",", "") for pair, count in counts.items()}
    width = max(*map(len, spelt.values()), len(keys[0])) + 2
    lines = ["".join(key.rjust(width) for key in keys) + "    <- classified as"]
    for key, true in zip(keys, labels, strict=True):
        figures = "".join(spelt.get((true, said), "0").rjust(width) for said in labels)
        lines.append(f"{figures}    {key}: {printable(true)}")
    return lines
