"""Why a model gives rows their probabilities, as text or as a table. `explain/` describes the method."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from c45ens.common.arrays import Floats, row_blocks
from c45ens.common.spreadsheet import beside
from c45ens.common.threads import thread_map
from c45ens.ensembles.costs import are_equal
from c45ens.inspection.explain.contributions import Contributions, propagate
from c45ens.inspection.explain.decision_paths import Reason
from c45ens.inspection.explain.text import contribution_table, heading, reason_lines
from c45ens.inspection.kinds import contributions_of, reasons_of
from c45ens.models.model import Model

# The rows times columns times classes of a block: few enough to stay in the cache from one tree to the next.
BLOCK_CONTRIBUTIONS = 2**18


class Explainer:
    """A model, prepared to explain any number of rows. `X` is always encoded as `Dataset.X`."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._contributor = contributions_of(model.classifier)
        self._reasoner = reasons_of(model.classifier, model)
        self._is_cost_weighted = not are_equal(model.costs)

    def blocks(self, n_rows: int) -> list[slice]:
        """The runs of rows to explain at a time. `frame` uses them; the other methods take X whole."""
        per_row = len(self.model.schema.attributes) * len(self.model.schema.classes)
        return row_blocks(n_rows, BLOCK_CONTRIBUTIONS // (per_row + 1) + 1)

    def contributions(self, X: Floats) -> Contributions:
        """The contributions to the probabilities that users get, with any costs applied."""
        policy = self.model.decision_policy
        of_classifier = self._contributor(X)
        proba = policy.finish(of_classifier.total.copy(), X)
        if not self._is_cost_weighted:
            return of_classifier.adjusted_to(proba)  # which differs only by the margin that breaks a tie

        def apply_costs(plain: Floats) -> Floats:
            _, weighted = policy.answer(np.maximum(plain, 0))
            return weighted

        return propagate(apply_costs, [of_classifier], proba)

    def reasons(self, X: Floats) -> list[Reason] | None:
        """The tests that each row passes; None if the model has no such reasons, as an ensemble has none."""
        return self._reasoner(X) if self._reasoner else None

    def paragraphs(self, X: Floats, numbers: Sequence[int], float32: Sequence[str]) -> Iterator[str]:
        """A paragraph for each row, headed by its number. The `float32` columns came as that type."""
        schema = replace(self.model.schema, float32=(*self.model.schema.float32, *float32))
        contributions, reasons = self.contributions(X), self.reasons(X)
        for row, number in enumerate(numbers):
            lines = [heading(number, contributions.total[row], schema, self._is_cost_weighted), ""]
            if reasons:
                lines += [*reason_lines(reasons[row]), ""]
            lines += [*contribution_table(contributions, row, X[row], schema), ""]
            yield "".join(f"{line}\n" for line in lines)

    def frame(self, X: Floats, class_order: Sequence[int], jobs: int) -> pd.DataFrame:
        """The `table` of all the rows, computed a block at a time on `jobs` threads."""

        def table_of(block: slice) -> tuple[Floats, dict[str, Any]]:
            return self.table(X[block], self.contributions(X[block]), class_order)

        blocks, names, n_classes = self.blocks(len(X)), self.model.schema.names, len(class_order)
        by_column = np.empty((len(X) * n_classes, len(names)))
        block_extras = []
        for block, (amounts, extras) in zip(blocks, thread_map(table_of, blocks, jobs), strict=True):
            by_column[block.start * n_classes : block.stop * n_classes] = amounts
            block_extras.append(extras)
        joined = {name: np.concatenate([each[name] for each in block_extras]) for name in block_extras[0]}
        return pd.DataFrame(beside(pd.DataFrame(by_column, columns=names, copy=False), joined), copy=False)

    def table(
        self, X: Floats, contributions: Contributions, class_order: Sequence[int]
    ) -> tuple[Floats, dict[str, Any]]:
        """The `contributions` of X, laid out with a line for each row and each class in `class_order`.

        Returns the contributions as lines x columns, and by name the extra columns that follow them: "base",
        and "reason" if the model has reasons.
        """
        n_rows, n_columns = X.shape
        extras: dict[str, Any] = {"base": contributions.base.take(class_order, axis=1).ravel()}
        if (reasons := self.reasons(X)) is not None:
            extras["reason"] = np.array(_spell_reasons(reasons), dtype=object).repeat(len(class_order))
        by_class = contributions.by_column.transpose(0, 2, 1).take(class_order, axis=1)
        return by_class.reshape(n_rows * len(class_order), n_columns), extras


def _spell_reasons(reasons: list[Reason]) -> list[str]:
    """Many rows share one `Reason` object, which is spelt only once."""
    distinct = {id(reason): reason for reason in reasons}
    texts = {key: "; ".join(map(str, reason)) for key, reason in distinct.items()}
    return [texts[id(reason)] for reason in reasons]
