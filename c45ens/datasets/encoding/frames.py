"""Data frames and arrays to and from the learner's encoding. Estimators call this for every fit and row."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, time
from functools import lru_cache
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from c45ens.common.arrays import Floats, Ints
from c45ens.common.errors import InputError, Message
from c45ens.common.limits import check_limit
from c45ens.datasets import dates
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.encoding._codes import copy_codes, mark_present
from c45ens.datasets.encoding.columns import ID_ROWS, ColumnReader
from c45ens.datasets.encoding.matching import find_columns
from c45ens.datasets.encoding.unused import (
    finite_range,
    idle_columns,
    mark,
    named_like_ids,
    numbered_ids,
    unused_notices,
)
from c45ens.datasets.labels import Label, in_order
from c45ens.datasets.raw import Coded, RawColumn, RawTable, check_names, check_size, default_names
from c45ens.datasets.schema import Attribute, Schema

_X = RawTable("X", [], place=lambda row: f"row {row}", in_memory=True)
_INDICES = tuple(map(np.dtype, (np.int8, np.int16, np.int32, np.int64)))
_FEW_LEVELS = ID_ROWS - 1  # too few for an id
_SMALL = 4096  # cells; up to here, one pass with a temporary beats two without


def encode(X: Any, y: Any, weights: Floats | None = None) -> Dataset:
    """Training rows. A table of float64 is used where it lies, without a copy."""
    X = _as_table(X)
    check_size(len(X), X.shape[1], "X")
    classes, codes = _encode_labels(y)
    if len(codes) != len(X):
        raise InputError(f"X has {len(X)} rows and y has {len(codes)}: inconsistent numbers of samples.")
    names = _names(X)
    attributes = _numeric_attributes(tuple(names))
    kinds = _dtype_kinds(X)
    reader = ColumnReader(_X)
    if set(kinds) <= set("fiu"):
        values = _as_floats(X)
    else:
        values = np.empty(X.shape, order="F")
        found = list(attributes)
        for at, cells in enumerate(_column_arrays(X)):
            if kinds[at] in "fiu":
                values[:, at] = cells
            elif isinstance(cells, pd.Categorical):
                found[at] = _copy_categorical(names[at], cells, values[:, at])
            else:
                found[at], values[:, at] = _infer(
                    reader, to_column(names[at], cells), isinstance(X, pd.DataFrame)
                )
        attributes = tuple(found)
    idle = idle_columns(values, names, _X)
    idle |= dict.fromkeys(numbered_ids(values, attributes, named_like_ids(tuple(names)), idle), "id")
    attributes = tuple(mark(attributes, idle))
    if unused := [(a.name, a.unused) for a in attributes if a.unused]:
        reader.notices += unused_notices(unused)
    target = getattr(y, "name", None)
    schema = Schema(attributes, classes, "class" if target is None else str(target))
    return Dataset(schema, values, codes, weights, notices=tuple(map(Message, reader.notices)))


def encode_rows(X: Any, schema: Schema) -> Floats:
    """Rows to classify. A frame's columns are matched by name, an array's by position."""
    X = _as_table(X)
    names = _names(X)
    positions: Sequence[int | None] = range(len(names))
    if names != schema.names:
        check_names(names, "X")
        is_numbered = names == _default_names(len(names))
        if isinstance(X, pd.DataFrame) and (not is_numbered or set(schema.names) <= set(names)):
            positions = find_columns(names, schema, True, "X")
        elif len(names) != len(schema.names):
            raise InputError(f"X has {len(names)} features, but the model is expecting {len(schema.names)}.")
    if isinstance(positions, range) and not schema.has_levels and set(_dtype_kinds(X)) <= set("fiu"):
        values = _as_floats(X)
    else:
        values = np.full((len(X), len(positions)), np.nan, order="F")
        arrays = list(_column_arrays(X))
        for at, (attribute, position) in enumerate(zip(schema.attributes, positions, strict=True)):
            if position is not None and not attribute.unused:
                values[:, at] = _encode_cells(arrays[position], attribute)
    if values.size > _SMALL or np.isinf(values).any():
        finite_range(values, schema.names, _X)
    return values


def to_frame(data: Dataset) -> tuple[pd.DataFrame, "pd.Series[Any]"]:
    """The rows decoded, without the columns that were set aside unread or as ids."""
    columns = {
        attribute.name: decode(attribute, data.X[:, at])
        for at, attribute in enumerate(data.schema.attributes)
        if attribute.unused in (None, "constant", "empty")
    }
    target = Attribute(data.schema.target, "nominal", data.schema.classes)
    frame = pd.DataFrame(columns, index=pd.RangeIndex(len(data)))
    return frame, pd.Series(decode(target, data.y), name=target.name)


def decode(attribute: Attribute, values: Any) -> Any:
    if attribute.kind == "nominal":
        codes = np.nan_to_num(values, nan=-1).astype(np.int32)
        return pd.Categorical.from_codes(codes, pd.Index(list(attribute.levels)))
    return dates.to_timestamps(values) if attribute.kind == "date" else values


def to_table(frame: pd.DataFrame, source: str) -> RawTable:
    """A frame that still holds its target, to be read as a file would be."""
    names = [str(name) for name in frame.columns]
    check_names(names, source)
    check_size(*frame.shape, source)
    if not names:
        raise InputError(f"{source}: there are no columns.")
    return RawTable(source, [to_column(*column) for column in zip(names, _column_arrays(frame), strict=True)])


def to_column(name: str, cells: Any) -> RawColumn:
    """A NumPy or pandas array, with what its dtype says about it."""
    kind = cells.dtype.kind
    if isinstance(cells, pd.Categorical):
        levels = _labels(_listed(cells.categories), name)
        return RawColumn(
            name, Coded(cells.codes, levels), Attribute(name, "nominal", tuple(levels)), tidy=True
        )
    if isinstance(cells.dtype, pd.PeriodDtype):
        cells, kind = cells.to_timestamp(), "M"
    if kind == "M":
        return RawColumn(name, dates.from_timestamps(cells), Attribute(name, "date"))
    if kind == "m":
        return RawColumn(name, pd.TimedeltaIndex(cells).total_seconds().to_numpy())
    if kind in "fiu":
        return RawColumn(
            name, cells if isinstance(cells, np.ndarray) else cells.to_numpy(float, na_value=np.nan)
        )
    if cells.dtype == object and pd.api.types.infer_dtype(cells) in (
        "floating",
        "integer",
        "mixed-integer-float",
    ):
        return RawColumn(name, np.where(pd.isna(cells), np.nan, cells).astype(np.float64))
    try:
        coded = Coded.of(cells)
    except (TypeError, NotImplementedError):  # lists or dicts, which cannot be hashed
        coded = Coded.of(np.array([str(cell) for cell in cells], dtype=object))
        return RawColumn(name, coded, Attribute(name, "nominal", unused="nested"))
    return RawColumn(name, coded.respell(_labels(coded.values, name)))


def _infer(reader: ColumnReader, column: RawColumn, in_frame: bool) -> tuple[Attribute, Floats]:
    cells = column.cells
    if column.declared and column.declared.unused:
        return column.declared, np.full(len(cells), np.nan)
    # pandas would have read plain digits as numbers, so in a frame they were made strings on purpose.
    if in_frame and isinstance(cells, Coded) and cells.values and all(map(_is_digits, cells.values)):
        column = replace(column, declared=Attribute(column.name, "nominal"))
    return reader.infer(column)


def _copy_categorical(name: str, cells: pd.Categorical, into: Floats) -> Attribute:
    codes, levels = cells.codes, _listed(cells.dtype.categories)
    has_unknown = copy_codes(np.ascontiguousarray(codes), into)
    if len(levels) <= _FEW_LEVELS:
        return _nominal(name, *levels)
    check_limit("levels", len(levels), f"X, column {name!r}")
    is_id = not has_unknown and len(levels) >= len(codes) >= ID_ROWS and np.bincount(codes).max() == 1
    return Attribute(name, "nominal", tuple(_labels(levels, name)), "id" if is_id else None)


@lru_cache(maxsize=4096, typed=True)  # typed, since the levels 1, 1.0 and True are equal
def _nominal(name: str, *levels: Any) -> Attribute:
    """Cross-validation and searches meet the same columns fit after fit."""
    return Attribute(name, "nominal", tuple(_labels(list(levels), name)))


def _is_digits(value: Label) -> bool:
    return isinstance(value, str) and value.isdigit()


def _encode_cells(cells: Any, attribute: Attribute) -> Any:
    if attribute.kind != "nominal":
        if isinstance(cells, np.ndarray) and cells.dtype.kind in "fiub":
            return cells
    elif len(cells) == 1 and isinstance(value := cells[0], str) and value in attribute.index.exact:
        return attribute.index.exact[value]  # a single row is not worth coding
    return ColumnReader(_X).encode(to_column(attribute.name, cells), attribute)


def _encode_labels(y: Any) -> tuple[tuple[Label, ...], Ints]:
    codes: Any
    cells = y.array if isinstance(y, pd.Series) and not isinstance(y.dtype, np.dtype) else y
    if not isinstance(cells, pd.api.extensions.ExtensionArray):
        cells = np.asarray(cells, dtype=object if isinstance(cells, list | tuple) else None)
    if cells.ndim != 1:
        raise InputError(f"y should be a 1d array of labels, not one of shape {cells.shape}.")
    if isinstance(cells, pd.Categorical):
        classes, codes = tuple(_labels(_listed(cells.categories), "y")), cells.codes
    elif cells.dtype in _INDICES and (present := mark_present(cells, 256)) is not None:
        classes, codes = tuple(np.flatnonzero(present).tolist()), cells
        if len(classes) <= classes[-1]:
            codes = (present.cumsum() - 1).take(cells)
    else:
        coded = Coded.of(cells)
        labels = _labels(coded.values, "y")
        if any(isinstance(label, float) and label % 1 != 0 for label in labels):
            problem = "infinity" if np.inf in labels or -np.inf in labels else "continuous values"
            raise InputError(f"Unknown label type: y contains {problem}, but a classifier needs classes.")
        classes = in_order(labels)
        position = {label: at for at, label in enumerate(classes)}
        codes = coded.spread([position[label] for label in labels], -1)
    if len(codes) and codes.min() < 0:
        raise InputError(f"Input y contains NaN: row {codes.argmin()} has no label. Leave such rows out.")
    check_limit("classes", len(classes), "y")
    return classes, np.array(codes, dtype=np.int32)


def _labels(values: list[Any], name: str) -> list[Any]:
    if set(map(type, values)) <= {str, int, float, bool}:
        return values
    if any(isinstance(value, complex) for value in values):
        raise InputError(f"Complex data not supported: see column {name!r}.")
    return [_label(value) for value in values]


def _label(value: Any) -> Label:
    if isinstance(value, np.generic) and value.dtype.kind not in "mM":
        value = value.item()
    if type(value) in (str, int, float, bool):
        return value  # type: ignore[no-any-return]
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, date | time):
        return value.isoformat()
    return float(value) if isinstance(value, Number) else str(value)  # type: ignore[arg-type]


def _as_table(X: Any) -> Any:
    if isinstance(X, pd.DataFrame):
        return X
    array = np.asarray(X)
    if array.dtype.kind == "U" and not isinstance(X, np.ndarray):
        array = np.asarray(X, dtype=object)  # or the numbers and NaNs of mixed lists would turn into words
    if array.ndim != 2:
        raise InputError(f"X must have rows and columns, but has the shape {array.shape}. Reshape your data.")
    return array


def _names(X: Any) -> list[str]:
    """Columns that are only numbered get the names that those of a file without a header do."""
    if isinstance(X, np.ndarray):
        return _default_names(X.shape[1])
    return [f"x{label}" if type(label) is int else str(label) for label in _listed(X.columns)]


_default_names = lru_cache(maxsize=8)(default_names)


@lru_cache(maxsize=8)
def _numeric_attributes(names: tuple[str, ...]) -> tuple[Attribute, ...]:
    check_names(names, "X")
    return tuple(map(Attribute, names))


def _dtype_kinds(X: Any) -> list[str]:
    """NumPy's letter for each column's dtype; pandas' own dtypes count as objects."""
    if isinstance(X, np.ndarray):
        return [X.dtype.kind] * X.shape[1]
    # X.dtypes builds a Series, which takes longer than classifying a row.
    dtypes = X._mgr.get_dtypes() if hasattr(getattr(X, "_mgr", None), "get_dtypes") else X.dtypes
    return [dtype.kind if isinstance(dtype, np.dtype) else "O" for dtype in dtypes.tolist()]


def _listed(index: Any) -> list[Any]:
    """`tolist`, which for strings held by Arrow is many times slower than asking Arrow."""
    if isinstance(cells := index.array, pd.arrays.ArrowStringArray):
        return cells.__arrow_array__().to_pylist()  # type: ignore[no-any-return]
    return index.tolist()  # type: ignore[no-any-return]


def _as_floats(X: Any) -> Floats:
    values: Floats = X if isinstance(X, np.ndarray) else X.to_numpy(dtype=np.float64)
    return values.astype(np.float64, copy=False)


def _column_arrays(X: Any) -> Iterable[Any]:
    if isinstance(X, np.ndarray):
        return X.T
    # pandas' private iterator is ten times cheaper than making a Series of each column.
    if hasattr(X, "_iter_column_arrays"):
        return X._iter_column_arrays()  # type: ignore[no-any-return]
    return (
        column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array for _, column in X.items()
    )
