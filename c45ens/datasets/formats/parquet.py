"""Parquet files, and folders of their parts."""

import re
from pathlib import Path

import pyarrow as pa
from pyarrow import dataset

from c45ens.datasets.formats.frames import to_table
from c45ens.datasets.raw import RawTable, check_size

_NAMELESS_INDEX = re.compile(r"__null_dask_index__|__index_level_[0-9]+__")


def read_parquet(path: Path) -> RawTable:
    """The table in a file or folder. An index that has a name becomes a column; one without is dropped."""
    # In nanoseconds, Spark's and Hive's timestamps would wrap around after the year 2262.
    form = dataset.ParquetFileFormat(coerce_int96_timestamp_unit="us")
    folders = dataset.HivePartitioning.discover(infer_dictionary=True) if path.is_dir() else None
    found = dataset.dataset(path, format=form, partitioning=folders)
    parts = sorted(found.get_fragments(), key=lambda part: _in_numeric_order(part.path))
    # Arrow would take the columns of the first part for those of all.
    schema = pa.unify_schemas(
        [found.schema, *(part.physical_schema for part in parts[1:])], promote_options="permissive"
    )
    check_size(sum(part.metadata.num_rows for part in parts), len(schema), str(path))
    frame = dataset.FileSystemDataset(parts, schema, form, found.filesystem).to_table().to_pandas()
    if named := [name for name in frame.index.names if name is not None]:
        frame = frame.reset_index(named, allow_duplicates=True)
    nameless = [name for name in frame.columns if _NAMELESS_INDEX.fullmatch(str(name))]
    return to_table(frame.drop(columns=nameless), str(path))


def _in_numeric_order(path: str) -> str:
    """A key by which part 10 comes after part 9."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(20), path)
