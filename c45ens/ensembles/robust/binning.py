"""Every attribute as columns of at most 256 ordered bins, with no unknown value.

A number is binned by quantiles. An unknown number gets a bin below all others, so that a tree can learn from
its absence. A level is binned by its rate of one class, which is called target encoding; so a cut is one of
C4.5's tests on a subset of the levels.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from c45ens.common.arrays import Floats, Ints, sum_by
from c45ens.common.threads import checkpoint
from c45ens.datasets.folds import Folds
from c45ens.datasets.schema import Schema
from c45ens.ensembles.classifier import State, tie_order
from c45ens.ensembles.robust._bins import find_bins
from c45ens.ensembles.state import require, stored_floats, stored_integers
from c45ens.ensembles.task import Task

LAST_BIN = 255
SAMPLE_ROWS = 50_000  # the quantiles come from about so many
RATED_CLASSES = 3  # a nominal attribute has a column for each of the commonest classes, up to this many
PRIOR_CASES = 10  # a level's rate is pulled towards the table's, as if by so many cases
MANY_LEVELS = 32  # with more, a row's own label would show in its level's rate
RATE_DECIMALS = 6  # rounding errors would tell the labels that were left out of a rate


class ColumnBins(NamedTuple):
    attribute: int
    entries: (
        Floats  # for a number, the ascending edges between bins; for a nominal attribute, each level's bin
    )
    unknown_bin: int
    training_bins: Ints | None = None  # if they are not those that new rows would get


@dataclass(frozen=True, eq=False)
class Binning:
    """The fields of each `ColumnBins`, with their entries end to end."""

    attributes: Ints  # int32
    is_nominal: np.typing.NDArray[np.bool_]
    unknown_bins: Ints  # uint8
    sizes: Ints
    entries: Floats

    @classmethod
    def of(cls, columns: Sequence[ColumnBins], schema: Schema) -> Self:
        attributes = np.array([column.attribute for column in columns], np.int32)
        return cls(
            attributes,
            schema.n_levels[attributes] > 0,
            np.array([column.unknown_bin for column in columns], np.uint8),
            np.array([len(column.entries) for column in columns], np.int32),
            np.concatenate([np.empty(0), *(column.entries for column in columns)]),
        )

    def __len__(self) -> int:
        return len(self.attributes)

    @cached_property
    def starts(self) -> Ints:
        """Where each column's entries start, and then where the last one's end."""
        return np.append(0, self.sizes.cumsum(dtype=np.int64))

    def entries_of(self, column: int) -> Floats:
        return self.entries[self.starts[column] : self.starts[column + 1]]

    def table(self, X: Floats, rows: Ints | None = None) -> Floats:
        """Rows x columns: the bins, as trees take them."""
        return find_bins(self, X, rows).T.astype(np.float64)

    def state(self) -> State:
        return {name: getattr(self, name) for name in ("attributes", "unknown_bins", "sizes", "entries")}

    @classmethod
    def restore(cls, state: State, schema: Schema) -> Self:
        attributes = stored_integers(state, "attributes", high=len(schema.attributes) - 1).astype(np.int32)
        unknown_bins = stored_integers(state, "unknown_bins", len(attributes), high=LAST_BIN).astype(np.uint8)
        sizes = stored_integers(state, "sizes", len(attributes), low=1)
        n_levels = schema.n_levels[attributes]
        require(np.where(n_levels > 0, sizes == n_levels, sizes <= LAST_BIN).all(), "the number of bins")
        entries = stored_floats(state, "entries", int(sizes.sum()), low=-np.inf, high=np.finfo(float).max)
        binning = cls(attributes, n_levels > 0, unknown_bins, sizes, entries)
        for column, is_nominal in enumerate(binning.is_nominal):
            own = binning.entries_of(column)
            are_bins = is_nominal and np.isin(own, range(LAST_BIN + 1)).all()
            require(are_bins if is_nominal else (own[:-1] < own[1:]).all(), "a column's bins")
        return binning


def fit_binning(task: Task, cases: Folds, y: Ints) -> tuple[Binning, Ints]:
    """The binning, and the bins of the training `cases`, as columns x cases. Their classes are `y`."""
    X, schema = task.data.X, task.data.schema
    sample = cases.rows
    if len(sample) > SAMPLE_ROWS:
        sample = np.sort(sample.take(task.shuffled(0, len(sample))[:SAMPLE_ROWS]))
    columns: list[ColumnBins] = []
    for attribute in task.attributes.tolist():
        checkpoint()
        if n_levels := int(schema.n_levels[attribute]):
            levels = np.nan_to_num(X[:, attribute][cases.rows], nan=n_levels).astype(np.intp)
            columns += _nominal_columns(attribute, n_levels, levels, cases, y)
        else:
            columns += _numeric_columns(attribute, X[:, attribute][sample])
    binning = Binning.of(columns, schema)
    bins = find_bins(binning, X, cases.rows)
    for own, column in zip(bins, columns, strict=True):
        if column.training_bins is not None:
            own[:] = column.training_bins
    return binning, bins


def quantile_edges(values: Floats) -> Floats:
    """Up to `LAST_BIN - 1` edges, each midway between two neighbouring values."""
    distinct, counts = np.unique(values, return_counts=True)
    below = np.arange(len(distinct) - 1)
    if len(distinct) > LAST_BIN:
        # A common value fills one bin, however common, so that the other values get the rest.
        ends = np.minimum(counts, len(values) // LAST_BIN).cumsum()
        below = np.unique(ends[:-1].searchsorted(np.arange(1, LAST_BIN) * ends[-2] / (LAST_BIN - 1)))
    lower, upper = distinct[below], distinct[below + 1]
    middle = lower / 2 + upper / 2
    return np.where((lower <= middle) & (middle < upper), middle, lower)  # neighbouring floats have no middle


def _numeric_columns(attribute: int, values: Floats) -> Iterator[ColumnBins]:
    """One column, unless all the values are alike."""
    known = values[~np.isnan(values)]
    edges = quantile_edges(known)
    if 0 < len(known) < len(values):
        yield ColumnBins(attribute, np.append(-np.inf, edges), 0)
    elif len(edges):  # nothing is known of unknown values, so they count as the median
        median = np.partition(known, len(known) // 2)[len(known) // 2]
        yield ColumnBins(attribute, edges, int(edges.searchsorted(median)))


def _nominal_columns(
    attribute: int, n_levels: int, levels: Ints, cases: Folds, y: Ints
) -> Iterator[ColumnBins]:
    """Unknown is one more level, `n_levels`. A level with no training case counts as unknown."""
    sizes, by_class = sum_by(levels, cases.weights, n_levels + 1), sum_by(y, cases.weights)
    n_present = np.count_nonzero(sizes)
    rated = tie_order(by_class)[: min(len(by_class) - 1, n_present - 1, RATED_CLASSES)]

    def column(bins: Ints, training_bins: Ints | None = None) -> ColumnBins:
        bins = np.where(sizes > 0, bins, bins[-1])
        return ColumnBins(attribute, bins[:-1].astype(np.float64), int(bins[-1]), training_bins)

    def by_quantiles(of_level: Floats, of_case: Floats) -> ColumnBins:
        edges = quantile_edges(of_case[:: len(of_case) // SAMPLE_ROWS + 1])
        return column(edges.searchsorted(of_level), edges.searchsorted(of_case))

    if n_present <= MANY_LEVELS:
        # Each level has a bin of its own, so that a tree can part even those with equal rates.
        ranked = np.append(np.flatnonzero(sizes[:-1]), n_levels)
        for label in rated:
            hits = sum_by(levels, cases.weights * (y == label), n_levels + 1)
            rates = _rates(hits, sizes, by_class[label] / by_class.sum())
            bins = np.zeros(n_levels + 1, dtype=np.intp)
            bins[ranked[rates[ranked].argsort(kind="stable")]] = np.arange(len(ranked))
            yield column(bins)
        return

    # A training case gets its level's rate in the other folds. A further column says how common the level is.
    cells = levels * (cases.fold.max() + 1) + cases.fold
    other_sizes = sizes[levels] - sum_by(cells, cases.weights)[cells]
    for label in rated:
        weights, prior = cases.weights * (y == label), by_class[label] / by_class.sum()
        hits = sum_by(levels, weights, n_levels + 1)
        other_hits = hits[levels] - sum_by(cells, weights)[cells]
        yield by_quantiles(_rates(hits, sizes, prior), _rates(other_hits, other_sizes, prior))
    counts = np.bincount(levels, minlength=n_levels + 1).astype(np.float64)
    yield by_quantiles(counts, counts[levels] - 1)


def _rates(hits: Floats, sizes: Floats, prior: float) -> Floats:
    return ((hits + PRIOR_CASES * prior) / (sizes + PRIOR_CASES)).round(RATE_DECIMALS)
