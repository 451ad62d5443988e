"""The way back: encoded or raw columns become pandas' columns."""

from typing import Any

import numpy as np
import pandas as pd

from c45ens.datasets.dataset import Dataset
from c45ens.datasets.parsing import dates
from c45ens.datasets.raw import Factorized, RawColumn
from c45ens.datasets.schema import Attribute


def to_frame(data: Dataset) -> tuple[pd.DataFrame, "pd.Series[Any]"]:
    """X and y decoded, without the columns that were ignored, or set aside as ids and the like."""
    columns = {
        attribute.name: _decode(attribute, data.X[:, at])
        for at, attribute in enumerate(data.schema.attributes)
        if attribute.keeps_values
    }
    target = Attribute(data.schema.target, "nominal", data.schema.classes)
    frame = pd.DataFrame(columns, index=pd.RangeIndex(len(data)))
    frame = frame.astype(
        {name: np.float32 for name in data.schema.float32 if name in frame and frame[name].dtype == float}
    )
    return frame, pd.Series(_decode(target, data.y), name=target.name)


def as_spelt(column: RawColumn) -> "pd.Series[Any]":
    """A column's values as its file has them."""
    if isinstance(values := column.values, Factorized):
        return pd.Series(values.expand(np.array(values.uniques, dtype=object), None), dtype=object)
    return pd.Series(_decode(column.declared or Attribute(column.name), values))


def _decode(attribute: Attribute, values: Any) -> Any:
    if attribute.kind == "nominal":
        codes = np.nan_to_num(values, nan=-1).astype(np.int32)
        return pd.Categorical.from_codes(codes, pd.Index(list(attribute.levels)))
    return dates.to_timestamps(values) if attribute.kind == "date" else values
