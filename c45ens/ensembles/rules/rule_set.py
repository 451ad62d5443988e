"""An ordered list of rules with a default class. The first rule that a row meets answers for it."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.datasets.schema import Schema
from c45ens.ensembles.classifier import Classifier, State, normalized
from c45ens.ensembles.rules._matching import first_met
from c45ens.ensembles.state import require, stored_floats
from c45ens.tree.conditions import Condition

Premise = tuple[Condition, ...]  # what a row must meet for a rule to fire: one condition for each attribute
MAX_CLASS_FACTOR = 1e100  # in a model file


class Matcher:
    """Finds the first of some premises that each row meets. It keeps them as the arrays of `first_met`."""

    def __init__(self, premises: Sequence[Premise], n_levels: Ints) -> None:
        conditions = [condition for premise in premises for condition in premise]
        self._n_attributes = len(n_levels)
        self._ends = np.cumsum([len(premise) for premise in premises], dtype=np.intp)
        self._tests = np.empty((len(conditions), 4), dtype=np.intp)
        self._bounds = np.empty((len(conditions), 2))
        self._level_passes = np.zeros(sum(int(n_levels[c.attribute]) for c in conditions), dtype=np.uint8)
        first_level = 0
        for c, (attribute, above, at_most, levels, unknown) in enumerate(conditions):
            self._tests[c] = attribute, unknown, n_levels[attribute], first_level
            # A numeric attribute with empty `levels` lets no known value pass, and none is above infinity.
            self._bounds[c] = (above if levels is None else math.inf), at_most
            if levels:
                self._level_passes[first_level:][list(levels)] = True
            first_level += int(n_levels[attribute])

    def __call__(self, X: Floats, rows: Ints | None) -> Ints:
        """For each row, the position of the first premise that it meets, or their number if it meets none."""
        if X.shape[1] != self._n_attributes:
            raise ValueError(f"Expected {self._n_attributes} attributes, not {X.shape[1]}.")
        chosen = np.arange(len(X))
        if rows is not None:
            chosen = chosen[rows]  # this checks their range, which compiled code does not
        return first_met(X, chosen, self._ends, self._tests, self._bounds, self._level_passes)


class RuleSet(Classifier, kind="rules"):
    """A decision list. A rule is a premise and its class counts, from which its class follows.

    Each array that is given per rule has one more entry, the last, for the default.

    Attributes
    ----------
    premises : tuple of Premise
        In the order in which they are tried.
    counts : ndarray of shape (n_rules + 1, n_classes)
        The training cases that each rule is the first to take, without class weights.
    factors : ndarray of shape (n_classes,)
        The class weights.
    n_levels : ndarray of shape (n_attributes,)
        As in the schema: 0 for a numeric attribute.
    """

    noun = "rule set"
    depends_on_pruning = True  # which sets the penalty on its length

    def __init__(self, premises: Sequence[Premise], counts: Floats, factors: Floats, n_levels: Ints) -> None:
        self.premises = tuple(premises)
        self.counts = counts
        self.factors = factors
        self.n_levels = n_levels
        self._matcher = Matcher(premises, n_levels)

    @cached_property
    def distributions(self) -> Floats:
        """Rules x classes: the probabilities that each rule gives.

        They are smoothed by an m-estimate with m = 1: each rule gets one more case, shared by the class
        priors.
        """
        weighted = self.counts * self.factors
        return normalized(weighted + weighted.sum(axis=0) / weighted.sum())

    @property
    def n_tests(self) -> int:
        """The size of the list: its conditions, of which a range with two bounds counts twice."""
        return sum(condition.n_tests for premise in self.premises for condition in premise)

    def fired(self, X: Floats, rows: Ints | None = None) -> Ints:
        """For each row, the position of the rule that answers; `len(premises)` for the default."""
        return self._matcher(X, rows)

    def predict(self, X: Floats, rows: Ints | None = None) -> Ints:
        return self.decide(self.distributions).take(self.fired(X, rows))

    def predict_proba(self, X: Floats, rows: Ints | None = None) -> Floats:
        return self.distributions.take(self.fired(X, rows), axis=0)

    def importances(self, n_attributes: int) -> Floats:
        """The information that each rule gains by taking its cases, shared among its attributes."""
        taken = self.counts * self.factors
        # A rule parts the cases that reach it into those that it takes and those that reach the next.
        reaching = _information(taken[::-1].cumsum(axis=0)[::-1])
        gains = np.maximum(reaching[:-1] - reaching[1:] - _information(taken)[:-1], 0)
        totals = np.zeros(n_attributes)
        for premise, gain in zip(self.premises, gains, strict=True):
            totals[[condition.attribute for condition in premise]] += gain / len(premise)
        return totals

    def state(self) -> State:
        premises = [[_stored(condition) for condition in premise] for premise in self.premises]
        return {"premises": premises, "counts": self.counts, "factors": self.factors}

    @classmethod
    def restore(cls, state: State, schema: Schema) -> Self:
        premises = [tuple(_restored(schema, *stored) for stored in premise) for premise in state["premises"]]
        require(all(0 < len(p) == len({c.attribute for c in p}) for p in premises), "a rule's attributes")
        counts = stored_floats(state, "counts", len(premises) + 1, len(schema.classes), low=0)
        factors = stored_floats(state, "factors", len(schema.classes), low=0, high=MAX_CLASS_FACTOR)
        require(counts.any(axis=1).all() and (counts * factors).any(), "'counts'")
        return cls(premises, counts, factors, schema.n_levels)


def _information(counts: Floats) -> Floats:
    """For each row of class counts, their entropy in bits times their sum."""
    shares = normalized(counts)
    bits: Floats = -(counts * np.log2(shares, out=np.zeros_like(shares), where=shares > 0)).sum(axis=1)
    return bits


def _stored(condition: Condition) -> list[Any]:
    """A condition's fields in JSON's types. JSON has no infinity, so a missing bound is None."""
    attribute, above, at_most, levels, unknown = condition
    return [
        attribute,
        above if math.isfinite(above) else None,
        at_most if math.isfinite(at_most) else None,
        None if levels is None else list(levels),
        unknown,
    ]


def _restored(
    schema: Schema, attribute: Any, above: Any, at_most: Any, levels: Any, unknown: Any
) -> Condition:
    """The inverse of `_stored`, for fields that cannot be trusted."""
    require(type(attribute) is int and 0 <= attribute < len(schema.attributes), "a condition's attribute")
    n_levels = int(schema.n_levels[attribute])
    bounds = [bound for bound in (above, at_most) if bound is not None]
    require(all(type(bound) is float and math.isfinite(bound) for bound in bounds), "a threshold")
    if levels is None:
        excludes_some = bool(bounds) or not unknown
        require(not n_levels and type(unknown) is bool and excludes_some, "a range")
        return Condition(
            attribute,
            above=-math.inf if above is None else above,
            at_most=math.inf if at_most is None else at_most,
            unknown=unknown,
        )
    require(all(type(level) is int and 0 <= level < n_levels for level in levels), "a condition's levels")
    admits_some = bool(levels) or unknown
    require(not bounds and type(unknown) is bool and admits_some, "a condition on levels")
    return Condition(attribute, levels=tuple(levels), unknown=unknown)
