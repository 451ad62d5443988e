"""The options that methods share."""

from typing import Literal

from pydantic import Field

from c45ens.common.docstrings import field_entries, fill_docstring
from c45ens.common.errors import Option
from c45ens.common.options import Options
from c45ens.datasets.schema import Schema

SIZE = Option("ensemble_size")
Combiner = Literal["own", "uniform", "accuracy", "performance", "distribution", "bayesian", "likelihood"]
_COMBINER = "How members are combined; own is the method's own vote."


class MethodOptions(Options):
    """The base of every method's options. Each field is a config key, and for our methods a flag."""

    @property
    def needs_two_classes(self) -> bool:
        """Whether the method, so set, takes only data with two classes."""
        return False

    def check(self, schema: Schema) -> None:
        """Raise InputError if the method, so set, does not suit data of this schema."""


class EnsembleOptions(MethodOptions):
    """How the members are combined and how many are kept, whichever way they were made.

    A subclass adds a method's own options as pydantic fields, each with a default and a description.

    Parameters
    ----------
    $fields

    Examples
    --------
    >>> from pydantic import Field
    >>> from c45ens.ensembles import EnsembleOptions
    >>> class WaggingOptions(EnsembleOptions):
    ...     spread: float = Field(default=1.0, gt=0, description="The variance of a case's weight.")
    >>> options = WaggingOptions(spread=2, combiner="uniform")
    >>> options.spread, options.selection
    (2.0, 'all')
    """

    combiner: Combiner = Field(default="own", description=_COMBINER)
    selection: Literal["all", "kappa", "diversity", "out-of-bag"] = Field(
        default="all", description="Which members are kept."
    )
    keep: int = Field(default=20, ge=1, description="How many members kappa or diversity selection keeps.")
    diversity: float = Field(
        default=0.5,
        ge=0,
        le=1e6,
        description="The worth of disagreement beside accuracy in diversity selection.",
    )
    patience: int = Field(
        default=20,
        ge=1,
        description="Out-of-bag selection stops after this many members without a lower error.",
    )

    @property
    def needs_out_of_bag_rows(self) -> bool:
        return self.combiner == "performance" or self.selection == "out-of-bag"


# A decorator would need the fields before the class has them.
fill_docstring(fields=field_entries(EnsembleOptions))(EnsembleOptions)


class AveragingOptions(EnsembleOptions):
    """For independent members with equal votes, whose mean distribution says more than their vote."""

    combiner: Combiner = Field(default="distribution", description=_COMBINER)
