"""A model's explanations, a block of rows at a time."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from c45ens.common.arrays import Floats
from c45ens.common.spreadsheet import beside
from c45ens.common.threads import thread_map
from c45ens.ensembles.rules.rule_set import RuleSet
from c45ens.inspection.explain.classifiers import contributions_of
from c45ens.inspection.explain.contributions import Contributions, propagate
from c45ens.inspection.explain.decision_paths import Reason, TreeReasons
from c45ens.inspection.explain.rules import RuleReasons
from c45ens.models.model import Model

BLOCK_CONTRIBUTIONS = (
    2**18
)  # rows times columns times classes; they stay in the cache from one tree to the next


class Explainer:
    def __init__(self, model: Model) -> None:
        self.model, self._parts_of = model, contributions_of(model.classifier)
        self._reasons_of: Callable[[Floats], list[Reason]] | None = None
        if isinstance(model.classifier, RuleSet):
            self._reasons_of = RuleReasons(model, model.classifier)
        elif model.tree:
            self._reasons_of = TreeReasons(model.tree, model.schema)

    def blocks(self, n_rows: int) -> list[slice]:
        step = (
            BLOCK_CONTRIBUTIONS // (len(self.model.schema.attributes) * len(self.model.schema.classes) + 1)
            + 1
        )
        return [slice(start, start + step) for start in range(0, n_rows or 1, step)]

    def parts(self, X: Floats) -> Contributions:
        """Of the probabilities that users get."""
        decision_policy, parts = self.model.decision_policy, self._parts_of(X)
        given = decision_policy.finish(parts.total.copy(), X)
        if self.model.costs is None:
            return parts.settled(given)  # its ties are broken by a hair
        return propagate(lambda proba: decision_policy.answer(np.maximum(proba, 0))[1], [parts], given)

    def reasons(self, X: Floats) -> list[Reason] | None:
        """None unless the model is one tree or a rule set."""
        return self._reasons_of(X) if self._reasons_of else None

    def frame(self, X: Floats, order: Sequence[int], jobs: int) -> pd.DataFrame:
        """The `lines` of all the rows."""
        blocks, names = self.blocks(len(X)), self.model.schema.names
        shares, ours = np.empty((len(X) * len(order), len(names))), []
        found = thread_map(lambda block: self.lines(X[block], self.parts(X[block]), order), blocks, jobs)
        for block, (some, own) in zip(blocks, found, strict=True):
            shares[block.start * len(order) : block.stop * len(order)] = some
            ours.append(own)
        own = {name: np.concatenate([one[name] for one in ours]) for name in ours[0]}
        return pd.DataFrame(beside(pd.DataFrame(shares, columns=names, copy=False), own), copy=False)

    def lines(self, X: Floats, parts: Contributions, order: Sequence[int]) -> tuple[Floats, dict[str, Any]]:
        """A line per row and class, in that `order`: the parts, and the columns that follow them."""
        n_columns = X.shape[1]
        own: dict[str, Any] = {"base": parts.base.take(order, axis=1).ravel()}
        if (reasons := self.reasons(X)) is not None:
            distinct = {id(reason): reason for reason in reasons}
            texts = {key: "; ".join(map(str, reason)) for key, reason in distinct.items()}
            own["reason"] = np.array([texts[id(reason)] for reason in reasons], dtype=object).repeat(
                len(order)
            )
        return parts.parts.transpose(0, 2, 1).take(order, axis=1).reshape(len(X) * len(order), n_columns), own
