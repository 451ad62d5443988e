"""Small files for the readers' tests, and their contents as plain values."""

import numpy as np
import openpyxl
import pandas as pd
from openpyxl.styles import PatternFill

from c45ens import load_model
from c45ens.datasets.encoding import rows
from c45ens.datasets.encoding.decoding import to_frame
from c45ens.datasets.loading import load_dataset, read_rows
from c45ens.datasets.options import ReadOptions
from c45ens.estimators.validation import as_table, training_data
from tests.samples import c45ens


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
        name: [None if pd.isna(value) else value for value in values]
        for name, values in (*X.items(), (y.name, y))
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


TRAINING = "who,n,y\n" + "ann,1,p\nbob,2,q\n" * 3


def table(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


def new_rows(folder, content, data):
    return read_rows(write(folder, content, "new.csv"), data.schema)


def known(X):
    return [[None if np.isnan(value) else value for value in row] for row in X.tolist()]


def stored(folder, content, *flags):
    """The model that the command fits, as its file has it."""
    c45ens("fit", write(folder, content), "-o", folder / "model", *flags)
    return load_model(folder / "model").model_


def workbook(folder, rows, merged=(), coloured=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for area in merged:
        book.active.merge_cells(area)
    for cell in coloured:
        book.active[cell].fill = PatternFill("solid", fgColor="FF0000")
    book.save(folder / "a.xlsx")
    return folder / "a.xlsx"
