"""A model's rule set as its user reads it: with names, true counts, and the classes that costs lead to."""

import math
from dataclasses import asdict, dataclass, field
from typing import Any

from c45ens.common.wording import counted
from c45ens.datasets.schema import Label, Schema
from c45ens.ensembles import RuleSet
from c45ens.inspection.trees.leaf_rules import spell_condition, spell_label
from c45ens.models.model import Model
from c45ens.tree.conditions import Condition

LEGEND = (
    "The first rule that a row meets decides. The figures are of the training cases that it decides.\n"
    'An unknown value or unseen level meets only a condition that says "unknown".\n'
)


@dataclass(frozen=True)
class Rule:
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
        cases = f"{self.cases:,.1f}".removesuffix(".0")
        figures = f"coverage {self.coverage:.1%}, accuracy {self.accuracy:.1%}, lift {self.lift:.2f}"
        return f"{test}{spell_label(self.label)} ({cases} case{'s' * (cases != '1')}, {figures})"


def rules_of(model: Model) -> list[Rule]:
    """In the order of `RuleSet.fired`, so with the default last."""
    rule_set, schema = model.classifier, model.schema
    assert isinstance(rule_set, RuleSet)
    labels, _ = model.decision_policy.answer(rule_set.distributions)
    totals, rules = rule_set.counts.sum(axis=0), []
    for premise, label, counts in zip([*rule_set.premises, ()], labels, rule_set.counts, strict=True):
        cases, right, total = float(counts.sum()), float(counts[label]), float(totals.sum())
        rule = Rule(
            conditions=tuple(spell_condition(condition, schema) for condition in premise),
            label=schema.classes[label],
            cases=cases,
            errors=cases - right,
            coverage=cases / total,
            accuracy=right / cases,
            lift=right and right / float(totals[label]) * total / cases,
            distribution=tuple(counts.tolist()),
        )
        rules.append(rule)
    return rules


def rule_text(model: Model) -> str:
    *rules, default = rules_of(model)
    if not rules:
        return f"always {default}\n\nNo rule gained enough. Try it unpruned, or with class weights.\n"
    width = len(str(len(rules)))
    lines = [f"{number:{width}}. {'else ' * (number > 1)}{rule}\n" for number, rule in enumerate(rules, 1)]
    return f"{''.join(lines)}{'':{width}}  else {default}\n\n{LEGEND}"


def rule_size(rule_set: RuleSet) -> str:
    rules, conditions = counted(len(rule_set.premises), "rule"), counted(rule_set.n_tests, "condition")
    return f"{rules} with {conditions}, and a default"


def rule_records(model: Model, rule_set: RuleSet) -> dict[str, Any]:
    """For JSON. Each condition comes as data too."""
    *rules, default = map(asdict, rules_of(model))
    for rule, premise in zip(rules, rule_set.premises, strict=True):
        pairs = zip(rule["conditions"], premise, strict=True)
        rule["conditions"] = [{"text": text, **_as_data(each, model.schema)} for text, each in pairs]
    return {"rules": rules, "default": default}


def _as_data(condition: Condition, schema: Schema) -> dict[str, Any]:
    attribute = schema.attributes[condition.attribute]
    bounds = {"above": condition.above, "at_most": condition.at_most}
    data: dict[str, Any] = {name: bound for name, bound in bounds.items() if math.isfinite(bound)}
    if condition.levels is not None:
        data["values"] = [attribute.levels[level] for level in condition.levels]
    return {"attribute": attribute.name, **data, "unknown": condition.unknown}
