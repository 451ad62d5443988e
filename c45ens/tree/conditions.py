"""What a path in a tree, or a rule, asks of one attribute."""

import math
from typing import NamedTuple


class Condition(NamedTuple):
    """All that a rule asks of one attribute: a number in a range, or one of some levels."""

    attribute: int
    above: float = -math.inf
    at_most: float = math.inf
    levels: tuple[int, ...] | None = None  # empty, for an attribute of any kind, if no known value passes
    unknown: bool = False  # whether an unknown value passes

    @property
    def n_tests(self) -> int:
        """A range with two bounds counts twice."""
        return 1 + (math.isfinite(self.above) and math.isfinite(self.at_most))
