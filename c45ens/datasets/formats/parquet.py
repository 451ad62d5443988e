"""Parquet files, and folders of their parts."""

from pathlib import Path

from pyarrow import parquet

from c45ens.datasets.formats.frames import to_table
from c45ens.datasets.raw import RawTable, check_size


def read_parquet(path: Path) -> RawTable:
    if path.is_file():
        metadata = parquet.read_metadata(path)
        check_size(metadata.num_rows, metadata.num_columns, str(path))
    frame = parquet.read_table(path).to_pandas()
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    return to_table(frame, str(path))
