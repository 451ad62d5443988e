"""The points of early C4.5 and of randomization that the sources leave open, and how we settle them.

They are not options. `studies.interpretations` varies them, to measure how much each choice matters.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Interpretation:
    """The defaults are our choices, which split/_criterion.pxd states."""

    # Early releases asked for a gain of at least 0, which rounding could deny to a test of no gain.
    zero_gain_is_usable: bool = True
    # An attribute keeps only a cut that reaches the mean gain of its cuts. This and the next come from a
    # third party's translation of an early release.
    filters_cuts: bool = True
    highest_cut_wins: bool = True  # on a tie
    # The original computes in single precision, where rounding may decide between attributes that tie.
    draws_tied_attribute: bool = False
    # The mean gain that a split must reach to enter randomization's pool is that of:
    #   "attributes"  each attribute's best test, as when C4.5 chooses;
    #   "splits"      all the node's splits, each cut counting as one;
    #   "own cuts"    for a cut, the cuts of its own attribute; for a nominal test, as under "attributes".
    pool_mean: Literal["attributes", "splits", "own cuts"] = "attributes"
