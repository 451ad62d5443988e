"""Parquet files, and folders of their parts."""

from datetime import datetime

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from c45ens.datasets.loading import load_dataset
from c45ens.datasets.options import ReadOptions
from tests.datasets.files import decoded


def test_parquet_as_spark_and_dask_write_it(tmp_path):
    days = [datetime(9999, 12, 31), datetime(2020, 1, 1)]
    table = pa.table({"day": pa.array(days, pa.timestamp("us")), "y": ["p", "q"]})
    parquet.write_table(table, tmp_path / "a.parquet", use_deprecated_int96_timestamps=True)
    assert decoded(load_dataset(tmp_path / "a.parquet"))["day"] == days
    (parts := tmp_path / "b.parquet").mkdir()
    for number, columns in ((9, {"a": [1], "y": ["p"]}), (10, {"a": [2.5], "b": [7], "y": ["q"]})):
        index = pd.Index([number], name="__null_dask_index__")
        pd.DataFrame(columns, index).to_parquet(parts / f"part.{number}.parquet")
    data = load_dataset(parts, ReadOptions(target="y"))
    assert data.schema.names == ["a", "b"]
    assert data.X[:, 0].tolist() == [1, 2.5]
    pd.DataFrame({"k": ["u", "v"], "y": ["p", "q"]}).to_parquet(tmp_path / "c.parquet", partition_cols=["k"])
    assert decoded(load_dataset(tmp_path / "c.parquet", ReadOptions(target="y")))["k"] == ["u", "v"]
