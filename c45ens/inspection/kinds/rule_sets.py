"""All that shows a rule set: its rules as text and as data, the rule that fired, and its contributions."""

import math
from dataclasses import asdict, dataclass, field
from typing import Any, cast

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.wording import counted, printable, spell_cases
from c45ens.datasets.schema import Label, Schema
from c45ens.ensembles.classifier import normalized
from c45ens.ensembles.rules.rule_set import Matcher, RuleSet
from c45ens.inspection.explain.contributions import Contributions, Contributor
from c45ens.inspection.explain.decision_paths import DecisionPath, Reasoner
from c45ens.inspection.kinds.generic import (
    contributions_of,
    data_of,
    reasons_of,
    rules_as_text,
    size_of,
    text_of,
)
from c45ens.inspection.trees.leaf_rules import spell_condition, spell_label
from c45ens.models.model import Model
from c45ens.tree.conditions import Condition

_LEGEND = (
    "The first rule that a row meets decides. The figures are of the training cases that it decides.\n"
    'An unknown value or unseen level meets only a condition that says "unknown".\n'
)


@dataclass(frozen=True)
class Rule:
    """A rule as its user reads it: with names, true counts, and the class that any costs lead to."""

    conditions: tuple[str, ...]  # none for the default
    label: Label
    cases: float  # the training cases that meet it and no earlier rule, without class weights
    errors: float  # those of another class
    coverage: float  # their share of all cases
    accuracy: float
    lift: float  # the accuracy over the class's share of all cases
    distribution: tuple[float, ...] = field(repr=False)  # the cases of each of the schema's classes

    def __str__(self) -> str:
        test = f"if {' and '.join(self.conditions)} then " if self.conditions else ""
        cases = spell_cases(self.cases)
        noun = "case" if cases == "1" else "cases"
        figures = f"coverage {self.coverage:.1%}, accuracy {self.accuracy:.1%}, lift {self.lift:.2f}"
        return f"{test}{spell_label(self.label)} ({cases} {noun}, {figures})"


def rules_of(model: Model) -> list[Rule]:
    """The rules of a model that is a rule set, in the order of `RuleSet.fired`: the default is last."""
    rule_set, schema = cast(RuleSet, model.classifier), model.schema
    labels, _ = model.decision_policy.answer(rule_set.distributions)
    class_totals = rule_set.counts.sum(axis=0)
    total = float(class_totals.sum())
    rules = []
    for premise, label, counts in zip([*rule_set.premises, ()], labels, rule_set.counts, strict=True):
        cases, correct = float(counts.sum()), float(counts[label])
        rule = Rule(
            conditions=tuple(spell_condition(condition, schema) for condition in premise),
            label=schema.classes[label],
            cases=cases,
            errors=cases - correct,
            coverage=cases / total,
            accuracy=correct / cases,
            # Costs can lead to a class that has no training case at all.
            lift=correct / float(class_totals[label]) * total / cases if correct else 0.0,
            distribution=tuple(counts.tolist()),
        )
        rules.append(rule)
    return rules


@size_of.register
def _size(rule_set: RuleSet, model: Model) -> str:
    rules, conditions = counted(len(rule_set.premises), "rule"), counted(rule_set.n_tests, "condition")
    return f"{rules} with {conditions}, and a default"


@text_of.register
@rules_as_text.register
def _text(rule_set: RuleSet, model: Model) -> str:
    *rules, default = rules_of(model)
    if not rules:
        return f"always {default}\n\nNo rule gained enough. Try it unpruned, or with class weights.\n"
    width = len(str(len(rules)))
    lines = [f"{1:{width}}. {rules[0]}\n"]
    lines += [f"{number:{width}}. else {rule}\n" for number, rule in enumerate(rules[1:], start=2)]
    lines.append(f"{'':{width}}  else {default}\n")
    return f"{''.join(lines)}\n{_LEGEND}"


@data_of.register
def _data(rule_set: RuleSet, model: Model) -> dict[str, Any]:
    *rules, default = map(asdict, rules_of(model))
    for rule, premise in zip(rules, rule_set.premises, strict=True):
        rule["conditions"] = [
            {"text": text, **_condition_data(condition, model.schema)}
            for text, condition in zip(rule["conditions"], premise, strict=True)
        ]
    return {"rules": rules, "default": default}


def _condition_data(condition: Condition, schema: Schema) -> dict[str, Any]:
    attribute = schema.attributes[condition.attribute]
    bounds = {"above": condition.above, "at_most": condition.at_most}
    data: dict[str, Any] = {name: bound for name, bound in bounds.items() if math.isfinite(bound)}
    if condition.levels is not None:
        data["values"] = [attribute.levels[level] for level in condition.levels]
    return {"attribute": attribute.name, **data, "unknown": condition.unknown}


@reasons_of.register
def _reasons(rule_set: RuleSet, model: Model) -> Reasoner:
    """A row's reason is the rule that fired."""
    reasons = []
    for number, rule in enumerate(rules_of(model), start=1):
        tests = list(rule.conditions) or ["no rule applies"]
        name = f"rule {number}" if rule.conditions else "the default"
        cases = f"{spell_cases(rule.cases - rule.errors)} of {spell_cases(rule.cases)} cases"
        path = DecisionPath(share=1, tests=tests, conclusion=f"{printable(rule.label)} ({name}, {cases})")
        reasons.append((path,))
    return lambda X: [reasons[position] for position in rule_set.fired(X).tolist()]


@contributions_of.register
def _contributions(rule_set: RuleSet) -> Contributor:
    """Path attribution, with the list read as a tree whose tests are the rules.

    Trying a rule changes a row's expected probabilities. If the rule fires, all its columns share that change
    equally. If not, the columns whose conditions failed share it.
    """
    if_fired = rule_set.distributions
    n_classes = if_fired.shape[1]
    cases = (rule_set.counts * rule_set.factors).sum(axis=1, keepdims=True)
    # What is expected of a row that reaches a rule: the mean of that rule and all after it, by their cases.
    if_reached = normalized((cases * if_fired)[::-1].cumsum(axis=0)[::-1])
    matchers = [
        [Matcher([(condition,)], rule_set.n_levels) for condition in premise] for premise in rule_set.premises
    ]

    def contribute(X: Floats) -> Contributions:
        by_column = np.zeros((*X.shape, n_classes))
        fired = rule_set.fired(X)
        for rule, premise in enumerate(rule_set.premises):
            rows = np.flatnonzero(fired >= rule)  # those that reach it
            fires = fired[rows] == rule
            change = np.where(fires[:, None], if_fired[rule], if_reached[rule + 1]) - if_reached[rule]
            # A matcher of one condition gives 0 where it holds, and 1 where it fails.
            is_decisive = np.column_stack([fires | (matcher(X, rows) > 0) for matcher in matchers[rule]])
            shares = normalized(is_decisive.astype(float))  # rows x conditions
            columns = [condition.attribute for condition in premise]
            by_column[rows[:, None], columns] += shares[..., None] * change[:, None]
        base = np.broadcast_to(if_reached[0], (len(X), n_classes))
        return Contributions(base, by_column, total=if_fired[fired])

    return contribute
