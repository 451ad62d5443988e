"""Data frames and arrays as raw tables.

Estimators call this for every fit and every row to classify, where pandas' public accessors would take longer
than the tree does. So it reads pandas' private blocks, and falls back on the public way if there are none.
"""

import weakref
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from c45ens.common.arrays import Floats
from c45ens.common.errors import InputError
from c45ens.datasets.parsing import dates
from c45ens.datasets.parsing.labels import as_labels
from c45ens.datasets.raw import (
    FRAME,
    Factorized,
    NumericBlock,
    Origin,
    RawColumn,
    RawTable,
    check_names,
    check_size,
    default_names,
)
from c45ens.datasets.schema import Attribute

# What `_declared_by` has found, by the dtype's id and the column's name.
_DECLARATIONS: dict[tuple[int, str], tuple[Attribute, list[Any]]] = {}
_DOUBLE = np.dtype(np.float64)
_NUMBER_KINDS = frozenset("fiu")  # of `dtype.kind`
# Of `dtype.char`: all real numbers; and float64 and int64.
_NUMBER_CODES = frozenset(np.typecodes["AllInteger"] + np.typecodes["Float"])
_WIDE_CODES = frozenset("dlq")


def to_table(frame: pd.DataFrame, source: str) -> RawTable:
    """A frame that stands for a file: each column's label is its name, and rows are counted from 1."""
    return named_table(frame, list(map(str, listed_index(frame.columns))), source, first_row=1)


def named_table(
    X: Any, names: list[str] | None, source: str, first_row: int, origin: Origin = FRAME
) -> RawTable:
    """A DataFrame or a 2-D array, whose columns may have no names. Floats are used without a copy.

    Messages call the table `source`, and number its rows from `first_row`.
    """
    n_rows, width = X.shape
    check_size(n_rows, width, source)
    if not width:
        raise InputError("there are no columns.", place=source)
    named = names is not None
    names = names or default_names(width)
    check_names(names, source)
    columns: NumericBlock | list[RawColumn]
    if _NUMBER_CODES.issuperset(codes := _dtype_codes(X)):
        columns = NumericBlock(names, _doubles(X), X)
    else:
        columns = list(map(to_column, names, _column_arrays(X)))
    table = RawTable(source, columns, origin, lambda row: f"row {row + first_row}", named=named)
    if isinstance(X, np.ndarray):
        table.float32 = tuple(names) if codes == ["f"] else ()
    elif "f" in codes or "Of" in codes:
        table.float32 = tuple(name for name, code in zip(names, codes, strict=True) if code[-1] == "f")
    return table


def as_doubles(X: Any, names: list[str]) -> Floats | None:
    """The values of an array of float64, or of a frame of float64 and int64, with just these column names.

    Any other X gives None.
    """
    if type(X) is np.ndarray:
        return X if X.dtype == _DOUBLE and default_names(X.shape[1]) == names else None
    if type(X) is pd.DataFrame and listed_index(X.columns) == names:
        return _doubles(X) if _WIDE_CODES.issuperset(_dtype_codes(X)) else None
    return None


def unmasked(values: Any) -> Any:
    """A masked array as a plain one, with NumPy's own blank where it is masked."""
    if not np.ma.is_masked(values):
        return np.asarray(values)
    if values.dtype.kind in _NUMBER_KINDS:
        return (values if values.dtype.kind == "f" else values.astype(np.float64)).filled(np.nan)
    if values.dtype.kind in "mM":
        return values.filled(np.array("NaT", values.dtype))
    return np.where(values.mask, None, values.data.astype(object))


def to_column(name: str, values: Any) -> RawColumn:
    """A NumPy or pandas array, with what its dtype says about it."""
    if isinstance(values, pd.Categorical):
        declared, levels = _declared_by(values.dtype, name)
        tidy = True  # given by position, since a keyword costs a few percent of classifying one row
        return RawColumn(name, Factorized(values.codes, levels), declared, tidy)
    kind = values.dtype.kind
    if kind in _NUMBER_KINDS:
        return RawColumn(name, values if isinstance(values, np.ndarray) else _filled(values))
    if isinstance(values.dtype, pd.PeriodDtype):
        values, kind = values.to_timestamp(), "M"
    if kind == "M":  # dates
        return RawColumn(name, dates.from_timestamps(values), Attribute(name, "date"))
    if kind == "m":  # spans of time
        return RawColumn(name, pd.TimedeltaIndex(values).total_seconds().to_numpy())
    if len(values) == 1 and isinstance(value := values[0], str):  # a single row is not worth factorizing
        return RawColumn(name, Factorized(np.zeros(1, dtype=np.intp), [str(value)]))
    if values.dtype == object and pd.api.types.infer_dtype(values) in ("floating", "mixed-integer-float"):
        return RawColumn(name, np.where(pd.isna(values), np.nan, values).astype(np.float64))
    try:
        factorized = Factorized.of(values)
    except (TypeError, NotImplementedError):  # lists or dicts, which cannot be hashed
        factorized = Factorized.of(np.array([str(value) for value in values], dtype=object))
        return RawColumn(name, factorized, Attribute(name, "nominal", unused="nested"))
    if any(isinstance(value, complex) for value in factorized.uniques):
        raise InputError(f"Complex data not supported: see column {name!r}.")
    return RawColumn(name, factorized)


def _filled(values: Any) -> Any:
    """One of pandas' arrays of numbers. Whole ones stay so, unless some are missing."""
    return values.to_numpy(float, na_value=np.nan) if values.isna().any() else np.asarray(values)


def _declared_by(dtype: pd.CategoricalDtype, name: str) -> tuple[Attribute, list[Any]]:
    """The attribute that a Categorical declares, and its levels as a list.

    Folds and batches share their frame's dtypes, so each is read once, and forgotten when it goes.
    """
    if (key := (id(dtype), name)) not in _DECLARATIONS:
        levels = as_labels(listed_index(dtype.categories))
        _DECLARATIONS[key] = Attribute(name, "nominal", tuple(levels)), levels
        weakref.finalize(dtype, _DECLARATIONS.pop, key, None)
    return _DECLARATIONS[key]


def _dtype_codes(X: Any) -> list[str]:
    """NumPy's letter for the dtype of each column of a frame, or just one for a whole array.

    pandas' own dtypes are "O", or "Of" if they hold float32.
    """
    if isinstance(X, np.ndarray):
        return [X.dtype.char]
    # X.dtypes builds a Series, which takes longer than classifying a row.
    dtypes = X._mgr.get_dtypes() if hasattr(getattr(X, "_mgr", None), "get_dtypes") else X.dtypes
    codes: list[str] = []
    for dtype in dtypes.tolist():
        if isinstance(dtype, np.dtype):
            codes.append(dtype.char)
        else:
            codes.append("Of" if dtype.kind == "f" and dtype.itemsize == 4 else "O")
    return codes


def listed_index(index: Any) -> list[Any]:
    """`index.tolist()`, but many times faster for strings that Arrow holds."""
    if isinstance(values := index.array, pd.arrays.ArrowStringArray):
        return values.__arrow_array__().to_pylist()  # type: ignore[no-any-return]
    return index.tolist()  # type: ignore[no-any-return]


def _blocks(X: pd.DataFrame) -> Any:
    """The arrays in which pandas privately keeps a frame's columns."""
    return getattr(getattr(X, "_mgr", None), "blocks", ())


def _doubles(X: Any) -> Floats:
    """A table of numbers as one array of float64, with no copy if it is one already."""
    if isinstance(X, np.ndarray):
        return X.astype(_DOUBLE, copy=False)
    if len(_blocks(X)) > 1 + X.shape[1] // 4:  # `to_numpy` takes microseconds for each block
        return np.array(_column_arrays(X), _DOUBLE).T
    return X.to_numpy(_DOUBLE)  # type: ignore[no-any-return]


def _column_arrays(X: Any) -> Iterable[Any]:
    """Each column as an array of NumPy's or pandas'."""
    if isinstance(X, np.ndarray):
        return X.T
    if arrays := [block.values for block in _blocks(X)]:  # far cheaper than making a Series of each column
        # A block holds either one column of a pandas dtype, or several of a NumPy dtype as its rows.
        places = zip(X._mgr.blknos.tolist(), X._mgr.blklocs.tolist(), strict=True)
        return [arrays[block] if arrays[block].ndim == 1 else arrays[block][at] for block, at in places]
    return [
        column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array for _, column in X.items()
    ]
