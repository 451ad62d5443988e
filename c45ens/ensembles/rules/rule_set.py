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

Premise = tuple[Condition, ...]


class Matcher:
    """Premises laid out for `first_met`."""

    def __init__(self, premises: Sequence[Premise], n_levels: Ints) -> None:
        conditions = [condition for premise in premises for condition in premise]
        self.width = len(n_levels)
        self.ends = np.cumsum([len(premise) for premise in premises], dtype=np.intp)
        self.tests = np.empty((len(conditions), 4), dtype=np.intp)
        self.bounds = np.empty((len(conditions), 2))
        self.levels = np.zeros(sum(int(n_levels[c.attribute]) for c in conditions), dtype=np.uint8)
        start = 0
        for at, (attribute, above, at_most, levels, unknown) in enumerate(conditions):
            self.tests[at] = attribute, unknown, n_levels[attribute], start
            self.bounds[at] = above if levels is None else math.inf, at_most
            if levels:
                self.levels[start:][list(levels)] = True
            start += int(n_levels[attribute])

    def __call__(self, X: Floats, rows: Ints | None) -> Ints:
        if X.shape[1] != self.width:
            raise ValueError(f"Expected {self.width} attributes, not {X.shape[1]}.")
        every = np.arange(len(X))
        return first_met(
            X, every if rows is None else every[rows], self.ends, self.tests, self.bounds, self.levels
        )


class RuleSet(Classifier, kind="rules"):
    """Whatever is given per rule has one more entry, the last, for the default."""

    noun = "rule set"

    def __init__(self, premises: Sequence[Premise], counts: Floats, factors: Floats, n_levels: Ints) -> None:
        self.premises = tuple(premises)
        self.counts = counts  # rules x classes: the training cases that each rule is the first to take
        self.factors = factors  # the class weights, which `counts` are without
        self.n_levels, self._matcher = n_levels, Matcher(premises, n_levels)

    @cached_property
    def distributions(self) -> Floats:
        """Per rule, the probabilities that it gives: its cases, and one more that is shared as all are."""
        weighted = self.counts * self.factors
        return normalized(weighted + weighted.sum(axis=0) / weighted.sum())

    @property
    def n_tests(self) -> int:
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
        left = _information(taken[::-1].cumsum(axis=0)[::-1])
        gains = np.maximum(left[:-1] - left[1:] - _information(taken)[:-1], 0)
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
        factors = stored_floats(state, "factors", len(schema.classes), low=0, high=1e100)
        require(counts.any(axis=1).all() and (counts * factors).any(), "'counts'")
        return cls(premises, counts, factors, schema.n_levels)


def _information(counts: Floats) -> Floats:
    shares = normalized(counts)
    bits: Floats = -(counts * np.log2(shares, out=np.zeros_like(shares), where=shares > 0)).sum(axis=1)
    return bits


def _stored(condition: Condition) -> list[Any]:
    attribute, above, at_most, levels, unknown = condition
    return [
        attribute,
        *(bound if math.isfinite(bound) else None for bound in (above, at_most)),
        levels if levels is None else list(levels),
        unknown,
    ]


def _restored(
    schema: Schema, attribute: Any, above: Any, at_most: Any, levels: Any, unknown: Any
) -> Condition:
    require(type(attribute) is int and 0 <= attribute < len(schema.attributes), "a condition's attribute")
    n_levels, bounds = int(schema.n_levels[attribute]), [b for b in (above, at_most) if b is not None]
    require(all(type(bound) is float and math.isfinite(bound) for bound in bounds), "a threshold")
    if levels is None:
        require(not n_levels and type(unknown) is bool and (bool(bounds) or not unknown), "a range")
        return Condition(
            attribute,
            -math.inf if above is None else above,
            math.inf if at_most is None else at_most,
            None,
            unknown,
        )
    require(all(type(level) is int and 0 <= level < n_levels for level in levels), "a condition's levels")
    require(not bounds and type(unknown) is bool and (bool(levels) or unknown), "a condition on levels")
    return Condition(attribute, levels=tuple(levels), unknown=unknown)
