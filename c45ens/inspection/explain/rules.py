"""A rule set's parts and reasons."""

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.wording import printable, spell_cases
from c45ens.ensembles.classifier import normalized
from c45ens.ensembles.rules.rule_set import Matcher, RuleSet
from c45ens.inspection.explain.contributions import Contributions, Contributor
from c45ens.inspection.explain.decision_paths import DecisionPath, Reason
from c45ens.inspection.rule_list import rules_of
from c45ens.models.model import Model


def apportion_rules(rules: RuleSet) -> Contributor:
    """As in a tree whose tests are the rules.

    All of a rule's columns share the change if it fires. If not, those share it whose conditions failed.
    """
    own, cases = rules.distributions, (rules.counts * rules.factors).sum(axis=1, keepdims=True)
    ahead = normalized((cases * own)[::-1].cumsum(axis=0)[::-1])  # the mean of a rule and all after it
    matchers = [[Matcher([(one,)], rules.n_levels) for one in premise] for premise in rules.premises]

    def parts_of(X: Floats) -> Contributions:
        parts, fired = np.zeros((*X.shape, own.shape[1])), rules.fired(X)
        for at, premise in enumerate(rules.premises):
            rows = np.flatnonzero(fired >= at)
            fires = fired[rows] == at
            decisive = np.column_stack([fires | (matcher(X, rows) > 0) for matcher in matchers[at]])
            change = np.where(fires[:, None], own[at], ahead[at + 1]) - ahead[at]
            columns = [condition.attribute for condition in premise]
            parts[rows[:, None], columns] += normalized(decisive.astype(float))[..., None] * change[:, None]
        return Contributions(np.broadcast_to(ahead[0], (len(X), own.shape[1])), parts, own[fired])

    return parts_of


class RuleReasons:
    def __init__(self, model: Model, rules: RuleSet) -> None:
        self._fired, self._reasons = rules.fired, []
        for number, rule in enumerate(rules_of(model), 1):
            tests = list(rule.conditions) or ["no rule applies"]
            cases = f"{spell_cases(rule.cases - rule.errors)} of {spell_cases(rule.cases)} cases"
            name = f"rule {number}" if rule.conditions else "the default"
            self._reasons.append((DecisionPath(1, tests, f"{printable(rule.label)} ({name}, {cases})"),))

    def __call__(self, X: Floats) -> list[Reason]:
        return [self._reasons[at] for at in self._fired(X).tolist()]
