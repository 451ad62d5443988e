"""The table that a rival gets. All that is learnt of its encoding comes from the training rows."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.encoding.decoding import to_frame

MOST_INDICATORS = 256  # per nominal attribute of a dense table; its rarer levels share the last
FEWEST_INDICATORS = 8
MOST_DENSE_CELLS = 2**24  # of indicators: 128 MB


def as_frame(data: Dataset) -> pd.DataFrame:
    """The columns that our own methods may test."""
    frame = to_frame(replace(data, schema=replace(data.schema, float32=())))[0]
    frame = frame[[attribute.name for attribute in data.schema.attributes if not attribute.unused]]
    if not frame.shape[1]:
        frame = frame.assign(nothing=0.0)
    frame.attrs["declared"] = True  # so our estimators do not guess at ids and tick boxes again
    return frame


class _Block(NamedTuple):
    """Adjacent columns, of which each row fills one at most."""

    width: int
    column: Ints  # per row
    value: Floats | Bools


def as_numbers(data: Dataset, train: Bools, *, scaled: bool = True, sparse: bool = False) -> Any:
    """All rows. With `sparse`, a CSR matrix where an array could not give each level a column."""
    counts: dict[int, Ints] = {
        at: np.bincount(values[train & ~np.isnan(values)].astype(np.intp), minlength=len(attribute.levels))
        for at, (attribute, values) in enumerate(zip(data.schema.attributes, data.X.T, strict=True))
        if attribute.kind == "nominal" and not attribute.unused
    }
    n_levels = np.array([np.count_nonzero(count) for count in counts.values()], dtype=np.int64)
    most = MOST_INDICATORS
    while most > FEWEST_INDICATORS and len(data) * np.minimum(n_levels, most).sum() > MOST_DENSE_CELLS:
        most -= 1
    if sparse and (n_levels > most).any():
        return _sparse(list(_blocks(data, train, counts, int(n_levels.max()), scaled)))
    blocks = list(_blocks(data, train, counts, most, scaled))
    X, start = np.zeros((len(data), sum(block.width for block in blocks) or 1)), 0
    for block in blocks:
        X[np.arange(len(data)), start + block.column] = block.value
        start += block.width
    return X


def _blocks(
    data: Dataset, train: Bools, counts: dict[int, Ints], most: int, scaled: bool
) -> Iterator[_Block]:
    first = np.zeros(len(data), np.int32)
    for at, values in enumerate(data.X.T):
        unknown = np.isnan(values)
        known = values[train & ~unknown]
        if data.schema.attributes[at].unused or not len(known):
            continue
        if at in counts:
            levels = np.argsort(-counts[at], kind="stable")[: np.count_nonzero(counts[at])]
            kept = len(levels) if len(levels) <= most else most - 1
            columns = np.full(len(counts[at]) + 1, -1, np.int32)  # the last is for unknown
            columns[np.sort(levels[:kept])], columns[levels[kept:]] = np.arange(kept), kept
            column = columns[np.where(unknown, -1, values).astype(np.intp)]
            yield _Block(min(len(levels), most), np.maximum(column, 0), column >= 0)
        else:
            filled = np.where(unknown, np.median(known), values)
            yield _Block(1, first, _standardized(filled, train) if scaled else filled)
        if unknown[train].any():
            yield _Block(1, first, unknown)


def _standardized(values: Floats, train: Bools) -> Floats:
    values = values / (np.abs(values[train]).max() or 1)  # no square overflows, and a constant is exact
    standard: Floats = (values - values[train].mean()) / (values[train].std() or 1)
    return standard


def _sparse(blocks: list[_Block]) -> Any:
    from scipy.sparse import csr_matrix

    starts = np.cumsum([0, *(block.width for block in blocks)], dtype=np.int32)
    columns = np.column_stack([block.column for block in blocks]) + starts[:-1]
    values = np.column_stack([block.value for block in blocks]).astype(np.float64)
    row_starts = np.arange(len(values) + 1) * len(blocks)
    X = csr_matrix((values.ravel(), columns.ravel(), row_starts), shape=(len(values), starts[-1]))
    X.eliminate_zeros()
    return X
