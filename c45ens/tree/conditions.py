"""What a path in a tree, or a rule, asks of one attribute, and the number that stands for a threshold."""

import math
from typing import NamedTuple

import numpy as np


class Condition(NamedTuple):
    """All that a rule asks of one attribute: a number in a range, or one of some levels."""

    attribute: int
    above: float = -math.inf
    at_most: float = math.inf
    # None for a range. If it is empty, no known value passes, whatever the attribute's kind.
    levels: tuple[int, ...] | None = None
    unknown: bool = False  # whether an unknown value passes

    @property
    def n_tests(self) -> int:
        """A range with two bounds counts twice."""
        return 2 if math.isfinite(self.above) and math.isfinite(self.at_most) else 1


def shortest_float32(value: float) -> float:
    """The number of fewest decimal digits that rounds to the same float32 as `value`.

    A float32 column holds 0.1 as 0.10000000149011612, which this turns back into 0.1.
    """
    return float(str(np.float32(value)))
