"""The scikit-learn classifier for the `rules` method."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, cast

import numpy as np

from c45ens.common.arrays import Ints
from c45ens.ensembles import RuleSet
from c45ens.estimators.base import C45Estimator
from c45ens.inspection.rule_list import Rule, rules_of


@dataclass(eq=False, repr=False)
class RuleSetClassifier(C45Estimator):
    """A short list of at most `max_rules` rules, and a default class. The first rule met decides.

    A lower `confidence` gives fewer rules, `prune=False` more, and each takes at least `min_cases` cases.
    `n_jobs` threads never change the result. The other parameters are those of `C45Classifier`.
    """

    max_rules: int | None = None
    _: KW_ONLY
    random_state: int | np.random.RandomState | None = 0

    _method: ClassVar[str] = "rules"
    _option_names: ClassVar[tuple[str, ...]] = ("max_rules",)

    @property
    def rules_(self) -> list[Rule]:
        """In order, without the default. Each has `conditions`, `label`, `coverage`, `accuracy`, `lift`..."""
        return rules_of(self._fitted())[:-1]

    @property
    def default_rule_(self) -> Rule:
        """For the rows that meet no rule."""
        return rules_of(self._fitted())[-1]

    def apply(self, X: Any) -> Ints:
        """For each row, the position in `rules_` of the rule that decides; `len(rules_)` for the default."""
        return self._apply(cast(RuleSet, self._fitted().classifier).fired, X)
