"""A learner as plain data, as model files and the keys of an experiment's cells hold it.

This module does not import `c45ens.ensembles`, so that reading stored results loads no method.
"""

from typing import TYPE_CHECKING, Any, Self

from c45ens.common.options import Options
from c45ens.datasets.schema import Label
from c45ens.datasets.weights import ClassWeight
from c45ens.tree.settings import TreeSettings

if TYPE_CHECKING:
    from c45ens.ensembles import Learner, Method


class LearnerDescription(Options):
    """A learner with every default spelt out. It can be read even if its method is not installed."""

    method: str
    options: dict[str, Any]  # in JSON's types
    tree: TreeSettings
    size: int | None
    class_weight: ClassWeight = None
    costs: tuple[tuple[Label, Label, float], ...] | None = None  # true class, predicted class, cost

    @classmethod
    def of(cls, learner: "Learner", **fields: Any) -> Self:
        """Describe a learner. `fields` replace its own values, or fill in those that a subclass adds."""
        own: dict[str, Any] = {
            "method": learner.method,
            "options": learner.options.model_dump(mode="json"),
            "tree": learner.tree,
            "size": learner.size,
            "class_weight": learner.class_weight,
            "costs": learner.costs,
        }
        return cls.model_construct(**own | fields)  # `make_learner` has checked them

    def as_json(self) -> dict[str, Any]:
        """The fields, for `json.dumps`.

        An optional field is left out while it has its default, so that adding one changes no cell's key.
        """
        described = {}
        for name, field in type(self).model_fields.items():
            if field.is_required() or getattr(self, name) != field.default:
                described[name] = getattr(self, name)
        return described | {"tree": self.tree.model_dump(mode="json")}

    def build(self, method: "Method | None" = None) -> "Learner":
        """The learner that this describes. Give its `method` if that is not in `METHODS`."""
        from c45ens.ensembles import make_learner

        return make_learner(
            method or self.method, self.options, self.tree, self.size, self.class_weight, self.costs
        )
