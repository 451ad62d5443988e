"""What the search sees: rows in bins between the trees' cuts, and each class's gain on each row."""

import math

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.common.threads import checkpoint
from c45ens.datasets.schema import Schema
from c45ens.ensembles.rules.soft_targets import Lesson
from c45ens.tree.conditions import Condition, shortest_float32

MOST_BINS = 254  # with those for unknown values and rare levels, a byte
MOST_COLUMNS = 200
NO_ANSWER = 0.8  # what giving none gains, as a share of being right


class Panel:
    """Only the attributes and cuts that the trees use most are kept, and the most frequent levels."""

    def __init__(self, lesson: Lesson, schema: Schema, n_real: int) -> None:
        X, n_levels, nodes = lesson.X, schema.n_levels, [tree.nodes for tree in lesson.trees]
        tested, cuts, weights = (
            np.concatenate([each[field] for each in nodes]) for field in ("attribute", "threshold", "weight")
        )
        self.schema, self.real = schema, X[:n_real]
        self.gains = np.ascontiguousarray(np.vstack([lesson.gains.T, NO_ANSWER * lesson.gains.sum(axis=1)]))
        self.attributes = heaviest(np.bincount(tested + 1, weights)[1:], MOST_COLUMNS)  # one per column
        self.column_of = np.full(len(n_levels), -1, dtype=np.int32)
        self.column_of[self.attributes] = np.arange(len(self.attributes))
        self.n_levels = n_levels[self.attributes]
        self.values: list[Floats] = []  # per column and bin: its level, or its highest number
        self.bins = np.empty((len(self.attributes), len(X)), dtype=np.uint8)
        most_cuts = min(math.isqrt(len(X)), MOST_BINS - 1)
        for column, attribute in enumerate(self.attributes):
            checkpoint()
            if n_levels[attribute]:
                values, self.bins[column] = _by_level(X[:, attribute], int(n_levels[attribute]))
            else:
                own = tested == attribute
                values, self.bins[column] = _by_cut(X[:, attribute], cuts[own], weights[own], most_cuts)
            self.values.append(values)

    def condition(self, column: int, holds: bytes) -> Condition:
        """From a byte per bin, and one for unknown values."""
        attribute, values, unknown = int(self.attributes[column]), self.values[column], bool(holds[-1])
        low, high = holds.find(1, 0, -1), holds.rfind(1, 0, -1)
        if self.n_levels[column] or low < 0:
            levels = tuple(int(level) for level, passes in zip(values, holds, strict=False) if passes)
            return Condition(attribute, levels=levels, unknown=unknown)
        above = self._threshold(attribute, float(values[low - 1])) if low else -math.inf
        return Condition(attribute, above, self._threshold(attribute, float(values[high])), None, unknown)

    def _threshold(self, attribute: int, cut: float) -> float:
        """One that is short to write, and parts the training rows as the cut does."""
        if cut == math.inf:
            return cut
        cells = self.real[:, attribute]
        following = float(cells[cells > cut].min(initial=math.inf))
        if self.schema.names[attribute] in self.schema.float32:  # where 0.2 is held as a little over 0.2
            low, high = (shortest_float32(value) for value in (cut, following))
            rounded = float(np.float32(roundest(low, high))) if low < high else cut
            return rounded if cut <= rounded < following else cut
        if self.schema.attributes[attribute].kind != "date":
            return roundest(cut, following)
        whole = (float(math.ceil(cut / seconds) * seconds) for seconds in (86_400, 60, 1))
        return next((time for time in whole if time < following), round(cut, 6))  # dates print no finer


def roundest(low: float, high: float) -> float:
    """A number of few digits from `low` to below `high`, as near the middle as those allow."""
    if max(-low, high) < 1e300:
        coarsest = -math.ceil(math.log10(high - low))
        for digits in range(coarsest - 1, coarsest + 2):
            for near in (low / 2 + high / 2, low):
                if low <= (rounded := round(near, digits)) < high:
                    return rounded + 0.0  # never -0
    return low


def heaviest(weights: Floats | Ints, most: int) -> Ints:
    """The positions of the greatest weights above 0, greatest first."""
    return (-weights).argsort(kind="stable")[: min(most, int(np.count_nonzero(weights)))]


def _by_level(cells: Floats, n_levels: int) -> tuple[Floats, Ints]:
    codes = np.where(np.isnan(cells), n_levels, cells).astype(np.intp)
    levels = np.sort(heaviest(np.bincount(codes, minlength=n_levels + 1)[:-1], MOST_BINS))
    bins = np.full(n_levels + 1, len(levels) + 1)
    bins[levels], bins[-1] = np.arange(len(levels)), len(levels)
    return levels.astype(np.float64), bins[codes]


def _by_cut(cells: Floats, cuts: Floats, weights: Floats, most: int) -> tuple[Floats, Ints]:
    distinct, which = np.unique(cuts, return_inverse=True)
    tops = np.append(np.sort(distinct[heaviest(np.bincount(which, weights), most)]), np.inf)
    return tops, tops.searchsorted(cells)  # NaN sorts last
