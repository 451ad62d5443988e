"""One C4.5 tree, with equal costs or with a loss ratio; and the baseline, a tree of one leaf.

C4.5 is Quinlan's (1993), and its loss ratio is that of Lewis and Catlett (1994).
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError, Option
from c45ens.common.wording import counted
from c45ens.datasets.schema import Label, Schema
from c45ens.ensembles.class_weights import class_positions
from c45ens.ensembles.classifier import Classifier, SingleTree
from c45ens.ensembles.declaration import Method
from c45ens.ensembles.options import MethodOptions
from c45ens.ensembles.task import Task


class CostOptions(MethodOptions):
    """A loss ratio. Unlike the `costs` that any learner takes, it changes how a tree is pruned."""

    loss_ratio: float = Field(
        default=1.0,
        ge=1e-9,
        le=1e9,
        description="The cost of a false positive over that of a false negative.",
    )
    positive: Label | None = Field(default=None, description="The positive class; by default the second.")

    @property
    def needs_two_classes(self) -> bool:
        return self.loss_ratio != 1 or self.positive is not None

    def check(self, schema: Schema) -> None:
        if self.needs_two_classes:
            self.positive_index(schema)

    def positive_index(self, schema: Schema) -> int:
        """The position of the positive class. Raises InputError unless there are two classes."""
        if len(schema.classes) != 2:
            raise InputError(
                f"A loss ratio needs two classes, and "
                f"{schema.target!r} has {counted(len(schema.classes), 'class', 'classes')}.",
                "Only binary classification is supported. ",  # scikit-learn looks for these words
                "Use another method, or merge the classes into two.",
            )
        if self.positive is None:
            return 1
        return class_positions([self.positive], schema.classes, Option("positive"))[0]

    def costs(self, schema: Schema) -> Floats | None:
        """Per class, the cost of misclassifying one of its cases; None if they are equal."""
        if self.loss_ratio == 1:
            return None
        return np.where(np.arange(2) == self.positive_index(schema), 1.0, self.loss_ratio)


class LossRatioOptions(CostOptions):
    @property
    def needs_two_classes(self) -> bool:
        return True


def c45(task: Task, options: MethodOptions, prunings: Sequence[bool]) -> list[Classifier]:
    costs = options.costs(task.data.schema) if isinstance(options, CostOptions) else None
    if task.prunings != tuple(prunings):  # a small fit would feel the cost of a needless copy
        task = replace(task, prunings=tuple(prunings))
    return [SingleTree(tree) for tree in task.grow(costs=costs).trees]


def majority(task: Task, options: MethodOptions, prunings: Sequence[bool]) -> list[Classifier]:
    """A tree that may test no attribute is one leaf, with the shares of the classes."""
    return [SingleTree(task.tree(attributes=task.attributes[:0])) for _ in prunings]


MAJORITY = Method(
    "majority", "Majority", "The baseline: always the most frequent class.", majority, is_baseline=True
)
C45 = Method("c45", "C4.5", "One tree.", c45, is_base=True, is_one_tree=True)
LOSS_RATIO = Method(
    "loss-ratio",
    "Loss-ratio C4.5",
    "One tree for two classes with unequal costs.",
    c45,
    LossRatioOptions,
    is_one_tree=True,
)
