"""What the columns and classes of a data set mean."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from c45ens.common.arrays import Ints
from c45ens.datasets.labels import Label as Label
from c45ens.datasets.labels import LabelIndex

Kind = Literal["numeric", "nominal", "date"]


@dataclass(frozen=True)
class Attribute:
    """One column. A date is a number to the learner: seconds since 1970, in UTC."""

    name: str
    kind: Kind = "numeric"
    levels: tuple[Label, ...] = ()  # nominal only; their order breaks ties
    unused: str | None = None  # why no tree may test it, such as "constant" or "ignored"
    # How the training file wrote it, for batches too small to tell: "day-first", "month-first", "." or ",".
    spelling: str | None = field(default=None, compare=False, repr=False)
    # What its cells were written in: "%", a currency, "fiscal year", "digits" for dates such as 2024, or ""
    # for none. None in a model of version 1, which did not record it.
    unit: str | None = field(default="", compare=False, repr=False)
    first_year: int | None = field(default=None, compare=False, repr=False)  # that two digits may stand for
    blank: Label | None = field(default=None, repr=False)  # the level that unknown cells have, if any

    @cached_property
    def index(self) -> LabelIndex:
        return LabelIndex(self.levels)


@dataclass(frozen=True)
class Schema:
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
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    @cached_property
    def is_numeric(self) -> bool:
        return all(attribute.kind == "numeric" for attribute in self.attributes)
