"""What the search sees: each value as the number of its bin, and each class's gain on each row."""

import math

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.common.threads import checkpoint
from c45ens.datasets.schema import Schema
from c45ens.ensembles.rules.rounding import short_threshold
from c45ens.ensembles.rules.soft_targets import SoftTargets
from c45ens.tree.conditions import Condition

MAX_BINS = 254  # so that a bin's number is one byte, with those for unknown values and rare levels
MAX_COLUMNS = 200
ABSTAINING_SHARE = 0.8  # what giving a row no answer gains, as a share of the row's weight


class BinnedData:
    """The rows of the soft targets, reduced to the attributes and cuts that the trees use most.

    A *column* is one of the attributes kept; the most used comes first. A numeric column has a bin between
    each two neighbouring cuts, and a nominal one a bin for each of its commonest levels. After a column's n
    bins come bin n for unknown values, and bin n + 1 for the levels that were too rare.

    Attributes
    ----------
    bins : ndarray of uint8, columns x rows
    bin_values : list of ndarray
        For each column, each bin's level or highest number.
    attributes, n_levels : ndarray of int
        For each column. A numeric one has 0 levels.
    column_of : ndarray of int32
        For each attribute, its column, or -1.
    gains : ndarray, (classes + 1) x rows
        The extra class stands for abstaining.
    """

    def __init__(self, targets: SoftTargets, schema: Schema, n_training_rows: int) -> None:
        X = targets.X
        self._schema = schema
        self._training_rows = X[:n_training_rows]
        abstaining = ABSTAINING_SHARE * targets.gains.sum(axis=1)
        self.gains = np.ascontiguousarray(np.vstack([targets.gains.T, abstaining]))

        # An attribute or a cut is used as much as the cases at its tests weigh. A leaf's attribute is -1.
        nodes = [tree.nodes for tree in targets.trees]
        tested, cuts, weights = (
            np.concatenate([each[field] for each in nodes]) for field in ("attribute", "threshold", "weight")
        )
        self.attributes = heaviest(np.bincount(tested + 1, weights)[1:], MAX_COLUMNS)
        self.n_levels = schema.n_levels[self.attributes]
        self.column_of = np.full(len(schema.n_levels), -1, dtype=np.int32)
        self.column_of[self.attributes] = np.arange(len(self.attributes))

        self.bin_values: list[Floats] = []
        self.bins = np.empty((len(self.attributes), len(X)), dtype=np.uint8)
        max_cuts = min(math.isqrt(len(X)), MAX_BINS - 1)
        for column, attribute in enumerate(self.attributes):
            checkpoint()
            if self.n_levels[column]:
                bin_values, bins = _bin_levels(X[:, attribute], int(self.n_levels[column]))
            else:
                own = tested == attribute
                bin_values, bins = _bin_numbers(X[:, attribute], cuts[own], weights[own], max_cuts)
            self.bin_values.append(bin_values)
            self.bins[column] = bins

    def condition(self, column: int, passes: bytes) -> Condition:
        """Decode a condition of the search. `passes` has 1 or 0 for each bin, and last for unknown values."""
        attribute, bin_values = int(self.attributes[column]), self.bin_values[column]
        known, unknown = passes[:-1], bool(passes[-1])
        if self.n_levels[column] or 1 not in known:
            levels = tuple(int(level) for level, passing in zip(bin_values, known, strict=True) if passing)
            return Condition(attribute, levels=levels, unknown=unknown)
        first, last = known.find(1), known.rfind(1)
        above = self._threshold(attribute, bin_values[first - 1]) if first > 0 else -math.inf
        return Condition(attribute, above, self._threshold(attribute, bin_values[last]), unknown=unknown)

    def _threshold(self, attribute: int, cut: float) -> float:
        """A threshold that is short to write, and parts the training rows as the cut does."""
        if cut == math.inf:
            return math.inf
        values = self._training_rows[:, attribute]
        following = values[values > cut].min(initial=math.inf)
        return short_threshold(float(cut), float(following), self._schema, attribute)


def heaviest(weights: Floats | Ints, limit: int) -> Ints:
    """The positions of at most `limit` of the greatest weights above 0, greatest first."""
    return (-weights).argsort(kind="stable")[: min(limit, int(np.count_nonzero(weights)))]


def _bin_levels(values: Floats, n_levels: int) -> tuple[Floats, Ints]:
    """The commonest levels, ascending, and the bin of each value."""
    codes = np.where(np.isnan(values), n_levels, values).astype(np.intp)  # unknown is the last code
    levels = np.sort(heaviest(np.bincount(codes, minlength=n_levels + 1)[:-1], MAX_BINS))
    unknown_bin, rare_bin = len(levels), len(levels) + 1
    bin_of_code = np.full(n_levels + 1, rare_bin)
    bin_of_code[levels] = np.arange(len(levels))
    bin_of_code[-1] = unknown_bin
    return levels.astype(np.float64), bin_of_code[codes]


def _bin_numbers(values: Floats, cuts: Floats, weights: Floats, max_cuts: int) -> tuple[Floats, Ints]:
    """The bins' upper ends, which are the cuts of most weight and infinity, and the bin of each value."""
    distinct, positions = np.unique(cuts, return_inverse=True)
    kept = distinct[heaviest(np.bincount(positions, weights), max_cuts)]
    upper_ends = np.append(np.sort(kept), np.inf)
    return upper_ends, upper_ends.searchsorted(values)  # NaN sorts last, into the bin for unknown values
