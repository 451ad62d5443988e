"""What the columns and classes of a data set mean."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from c45ens.common.arrays import Ints
from c45ens.datasets.parsing.labels import Label as Label
from c45ens.datasets.parsing.labels import LabelIndex

Kind = Literal["numeric", "nominal", "date"]


@dataclass(frozen=True)
class Attribute:
    """One column. A date is a number to the learner: seconds since 1970, in UTC.

    `spelling`, `unit` and `first_year` record how the training file wrote its values, so that a later batch
    that is too small to show it is read in the same way.
    """

    name: str
    kind: Kind = "numeric"
    levels: tuple[Label, ...] = ()  # nominal only; their order breaks ties
    # Why no tree may test it: "constant", "empty", "ignored", "id", "row number", "group",
    # "many-valued" or "nested".
    unused: str | None = None
    # A date's order, "day-first" or "month-first"; or a number's decimal mark, "." or ",".
    spelling: str | None = field(default=None, compare=False, repr=False)
    # "%", a currency, "fiscal year", "digits" for dates such as 2024, or "" for none.
    # None in a model of version 1, which did not record it.
    unit: str | None = field(default="", compare=False, repr=False)
    # The earliest year that two digits may stand for.
    first_year: int | None = field(default=None, compare=False, repr=False)
    blank: Label | None = field(default=None, repr=False)  # the level that unknown values have, if any

    @property
    def keeps_values(self) -> bool:
        """Whether its values are read and can be decoded, as they are even if it is constant or empty."""
        return self.unused in (None, "constant", "empty")

    @cached_property
    def index(self) -> LabelIndex:
        """Finds a label among the levels."""
        return LabelIndex(self.levels)


@dataclass(frozen=True)
class Schema:
    """What training settled about a table. A model keeps it, to encode new rows in the same way."""

    attributes: tuple[Attribute, ...]
    classes: tuple[Label, ...]  # their order breaks ties
    target: str = "class"
    unknown: tuple[str, ...] = ()  # the user's markers for unknown values
    weight: str | None = None  # the column that held the training rows' weights
    float32: tuple[str, ...] = ()  # the columns that had that type in training

    @cached_property
    def n_levels(self) -> Ints:
        """Per attribute, the number of declared levels; 0 for a number or date."""
        return np.array([len(attribute.levels) for attribute in self.attributes], dtype=np.int32)

    @cached_property
    def used(self) -> Ints:
        """The positions of the attributes that a learner may use."""
        return np.flatnonzero([attribute.unused is None for attribute in self.attributes])

    @cached_property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    @cached_property
    def is_numeric(self) -> bool:
        """Whether all the attributes are plain numbers, with no dates."""
        return all(attribute.kind == "numeric" for attribute in self.attributes)
