"""The table that a rival gets. All that is learnt of its encoding comes from the training rows."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.encoding.decoding import to_frame

# A nominal attribute is one-hot encoded, with a 0/1 indicator column for each level. In a dense table it
# gets only so many, and its rarer levels share the last.
MAX_INDICATORS = 256
MIN_INDICATORS = 8  # however large the table
MAX_DENSE_VALUES = 2**24  # in all the indicator columns: 128 MB


def as_frame(data: Dataset) -> pd.DataFrame:
    """All rows, with the columns that our own methods may test. Levels are Categoricals, and unknowns NaN."""
    frame = to_frame(replace(data, schema=replace(data.schema, float32=())))[0]
    frame = frame[[attribute.name for attribute in data.schema.attributes if not attribute.unused]]
    if not frame.shape[1]:  # estimators refuse a table with no column
        frame = frame.assign(nothing=0.0)
    frame.attrs["declared"] = True  # so our estimators do not guess at ids and tick boxes again
    return frame


class _Block(NamedTuple):
    """Adjacent columns of the table, of which each row fills one at most."""

    width: int
    column: Ints  # for each row, the one that it fills, from 0
    value: Floats | Bools  # for each row, what it puts there


def as_numbers(data: Dataset, train: Bools, *, scaled: bool = True, sparse: bool = False) -> Any:
    """All rows, as numbers with no NaN.

    Levels are one-hot encoded. An unknown number becomes the median, and an attribute with unknowns gets a
    column that marks them. With `scaled`, numbers are standardized. With `sparse`, the table is a CSR matrix
    if an array could not give each level a column.
    """
    level_counts: dict[int, Ints] = {  # by nominal attribute, the training rows of each level
        at: np.bincount(values[train & ~np.isnan(values)].astype(np.intp), minlength=len(attribute.levels))
        for at, (attribute, values) in enumerate(zip(data.schema.attributes, data.X.T, strict=True))
        if attribute.kind == "nominal" and not attribute.unused
    }
    n_levels = np.array([np.count_nonzero(counts) for counts in level_counts.values()], dtype=np.int64)
    most = MAX_INDICATORS
    while most > MIN_INDICATORS and len(data) * np.minimum(n_levels, most).sum() > MAX_DENSE_VALUES:
        most -= 1
    if sparse and (n_levels > most).any():
        return _sparse(list(_blocks(data, train, level_counts, int(n_levels.max()), scaled)))
    return _dense(list(_blocks(data, train, level_counts, most, scaled)), len(data))


def _blocks(
    data: Dataset, train: Bools, level_counts: dict[int, Ints], most_indicators: int, scaled: bool
) -> Iterator[_Block]:
    only_column = np.zeros(len(data), np.int32)
    for at, values in enumerate(data.X.T):
        unknown = np.isnan(values)
        known = values[train & ~unknown]
        if data.schema.attributes[at].unused or not len(known):
            continue
        if at in level_counts:
            yield _indicators(values, level_counts[at], most_indicators)
        else:
            filled = np.where(unknown, np.median(known), values)
            yield _Block(1, only_column, _standardized(filled, train) if scaled else filled)
        if unknown[train].any():
            yield _Block(1, only_column, unknown)


def _indicators(values: Floats, counts: Ints, most: int) -> _Block:
    """A nominal attribute in at most `most` columns. An unknown value, or an unseen level, sets none."""
    commonest_first = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    n_alone = len(commonest_first) if len(commonest_first) <= most else most - 1
    column_of_level = np.full(len(counts) + 1, -1, np.int32)  # the extra entry, at -1, is for unknowns
    column_of_level[np.sort(commonest_first[:n_alone])] = np.arange(n_alone)
    column_of_level[commonest_first[n_alone:]] = n_alone
    column = column_of_level[np.where(np.isnan(values), -1, values).astype(np.intp)]
    return _Block(width=min(len(commonest_first), most), column=np.maximum(column, 0), value=column >= 0)


def _standardized(values: Floats, train: Bools) -> Floats:
    # Scaled to [-1, 1] first, so that no square overflows and a constant column's deviation is exactly 0.
    values = values / (np.abs(values[train]).max() or 1)
    standard: Floats = (values - values[train].mean()) / (values[train].std() or 1)
    return standard


def _dense(blocks: list[_Block], n_rows: int) -> Floats:
    X = np.zeros((n_rows, sum(block.width for block in blocks) or 1))
    start = 0
    for block in blocks:
        X[np.arange(n_rows), start + block.column] = block.value
        start += block.width
    return X


def _sparse(blocks: list[_Block]) -> Any:
    from scipy.sparse import csr_matrix

    starts = np.cumsum([0, *(block.width for block in blocks)], dtype=np.int32)
    columns = np.column_stack([block.column for block in blocks]) + starts[:-1]
    values = np.column_stack([block.value for block in blocks]).astype(np.float64)
    row_starts = np.arange(len(values) + 1) * len(blocks)  # each row has one entry for each block
    X = csr_matrix((values.ravel(), columns.ravel(), row_starts), shape=(len(values), starts[-1]))
    X.eliminate_zeros()
    return X
