"""Small files for the readers' tests, and their contents as plain values."""

import pandas as pd

from c45ens.datasets.encoding import rows
from c45ens.datasets.encoding.decoding import to_frame
from c45ens.datasets.loading import load_dataset
from c45ens.datasets.options import ReadOptions
from c45ens.estimators.validation import as_table, training_data


def write(folder, content, name="table.csv"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def load(folder, content, name="table.csv", **options):
    return load_dataset(write(folder, content, name), ReadOptions(**options))


def decoded(data):
    """Each column's values by name, the target last, with None for unknown."""
    X, y = to_frame(data)
    return {
        name: [None if pd.isna(cell) else cell for cell in cells] for name, cells in (*X.items(), (y.name, y))
    }


def unused(data):
    return {attribute.name: attribute.unused for attribute in data.schema.attributes if attribute.unused}


def told(data):
    """The notices of a data set or of rows, in Python's words."""
    return tuple(map(str, data.notices))


def encode(X, y):
    """As an estimator's `fit` does."""
    return training_data(as_table(X), y)[0]


def encode_rows(X, schema):
    return rows.encode_rows(as_table(X), schema)[0]
