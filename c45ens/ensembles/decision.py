"""A classifier's answers as users get them: with any costs applied, and the predicted class the likeliest.

With costs, the prediction is the class of least expected cost (see Elkan, 2001). Where classes tie, the
winner's probability is raised a little, so that `predict` is always the argmax of `predict_proba`.
Classifiers inside others, such as stacking's bases, answer without costs, and keep their ties.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.ensembles._tallies import near_ties
from c45ens.ensembles.classifier import TIE, Classifier, HeldOutPredictions, cost_weighted, normalized
from c45ens.ensembles.costs import are_equal, savings

TIE_MARGIN = 1e-10  # a winner's least lead: it outlasts rounding to 12 decimals


class DecisionPolicy:
    """Wraps a classifier, and has its ways to predict. `costs` is true class x predicted class."""

    def __init__(self, classifier: Classifier, costs: Floats | None = None) -> None:
        self.classifier = classifier
        self._savings = None if costs is None or are_equal(costs) else savings(costs)

    def predict(self, X: Floats, rows: Ints | None = None) -> Ints:
        if self._savings is None:
            return self.classifier.predict(X, rows)
        return self._cheapest(self.classifier.predict_proba(X, rows))

    def predict_proba(self, X: Floats, rows: Ints | None = None) -> Floats:
        return self.finish(self.classifier.predict_proba(X, rows), X, rows)

    def finish(self, proba: Floats, X: Floats, rows: Ints | None = None) -> Floats:
        """`predict_proba`, from the classifier's own probabilities for these rows, which it may change."""
        if self._savings is not None:
            return self.answer(proba)[1]
        if len(tied := _tied(proba)):  # only these rows need classifying again
            _lift(proba, tied, self.classifier.predict(X, tied if rows is None else rows[tied]))
        return proba

    def answer(self, proba: Floats, labels: Ints | None = None) -> tuple[Ints, Floats]:
        """The classes and probabilities to give, from the classifier's own. Costs overrule its `labels`."""
        if self._savings is not None:
            proba = cost_weighted(proba, self._savings)
            labels = self.classifier.decide(proba)
        elif labels is None:
            labels = self.classifier.decide(proba)
        return labels, with_winners(proba, labels)

    def staged_predict(self, X: Floats) -> Iterator[Ints]:
        if self._savings is None:
            return self.classifier.staged_predict(X)
        return map(self._cheapest, self.classifier.staged_proba(X))

    def staged_proba(self, X: Floats) -> Iterator[Floats]:
        if self._savings is not None:
            return (self.answer(proba)[1] for proba in self.classifier.staged_proba(X))
        stages = zip(self.classifier.staged_proba(X), self.classifier.staged_predict(X), strict=True)
        return (self.answer(proba, labels)[1] for proba, labels in stages)

    def predict_held_out(self, X: Floats, rows: Ints | None = None) -> HeldOutPredictions:
        """Its probabilities are not weighted by the costs, so that log loss keeps its sense."""
        if self._savings is None:
            held_out = self.classifier.predict_held_out(X, rows)
            return replace(held_out, proba=with_winners(held_out.proba, held_out.prediction))
        held_out = self.classifier.predict_held_out(X, rows, self._cheapest)
        return replace(held_out, prediction=self._cheapest(held_out.proba))

    def _cheapest(self, proba: Floats) -> Ints:
        """The class of least expected cost, with ties broken as the classifier breaks them."""
        assert self._savings is not None
        return self.classifier.decide(cost_weighted(proba, self._savings))


def cheapest(proba: Floats, costs: Floats) -> Ints:
    """The class of least expected cost, for probabilities from elsewhere. The first wins a tie."""
    labels: Ints = cost_weighted(proba, savings(costs)).argmax(axis=1).astype(np.int32)
    return labels


def with_winners(proba: Floats, labels: Ints) -> Floats:
    """`proba` with each tie broken, by `TIE_MARGIN`, towards that row's label."""
    if len(tied := _tied(proba)):
        proba = proba.copy()
        _lift(proba, tied, labels[tied])
    return proba


def _tied(proba: Floats) -> Ints:
    """The rows in which a second class is so near the first that the order for ties may have decided."""
    return near_ties(proba, TIE_MARGIN + TIE * proba.shape[1])


def _lift(proba: Floats, tied: Ints, winners: Ints) -> None:
    """In the `tied` rows, put each winner `TIE_MARGIN` ahead, in place."""
    lifted = proba[tied]
    lifted[np.arange(len(tied)), winners] = lifted.max(axis=1) + TIE_MARGIN
    proba[tied] = normalized(lifted)
