"""Moved to kinds/rule_sets.py. This module goes once the estimators import from there."""

from c45ens.inspection.kinds.rule_sets import Rule, rules_of

__all__ = ["Rule", "rules_of"]
