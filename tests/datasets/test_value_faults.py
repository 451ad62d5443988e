"""Cells and columns that are easily misread, each with its right value."""

import numpy as np
import pandas as pd
import pytest

from c45ens import load_model
from c45ens.common.errors import InputError
from c45ens.datasets.loading import load_dataset, read_rows
from c45ens.datasets.options import ReadOptions
from c45ens.experiment.config.plan import load_plan
from tests.datasets.files import decoded, encode_rows, load, write
from tests.models.tables import c45ens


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


def test_markers_are_unknown_in_text_and_in_typed_cells(tmp_path):
    frame = pd.DataFrame(
        {
            "n": [1, -999, 3, 4],
            "t": ["1.5", ".a", "-999.0", "2"],
            "w": ["p", "q", ".a", "p"],
            "c": [*"abb", ".a"],
        }
    )
    options = ReadOptions(unknown=[".a", -999])
    frame.to_excel(tmp_path / "a.xlsx", index=False)
    for source in (
        frame,
        tmp_path / "a.xlsx",
        write(tmp_path, table(**frame)),
        frame.astype({"w": "category"}),
    ):
        expected = {"n": [1, None, 3], "t": [1.5, None, None], "w": ["p", "q", None], "c": [*"abb"]}
        assert decoded(load_dataset(source, options)) == expected


def test_markers_and_the_blank_level_are_stored_with_the_model(tmp_path):
    content = "x,w,c\n1,p,a\n-9,q,b\n3,,b\n"
    model = stored(tmp_path, content, "--unknown", "-9", "--unknown-as-level", "w")
    assert model.schema.attributes[1].levels == ("p", "q", "(blank)")
    expected = [[None, 2], [2, 2], [2, None]]
    assert known(new_rows(tmp_path, "x,w\n-9,\n2,-9\n2,r\n", model).X) == expected
    assert (
        known(encode_rows(pd.DataFrame({"x": [-9, 2, 2], "w": [None, "-9", "r"]}), model.schema)) == expected
    )
    with pytest.raises(InputError, match=r"'x' is numeric.*'x': 'nominal'"):
        load(tmp_path, content, unknown_as_level="x")


def test_a_weight_column_is_no_attribute_and_no_target(tmp_path):
    test = write(tmp_path, "n,x,c\n7,1,a\n", "test.csv")
    data = load(tmp_path, "x,c,n\n1,a,2\n5,,\n2,b,0.5\n", weight="N", test=test)
    assert (data.schema.names, data.schema.target, data.weights.tolist()) == (["x"], "c", [2, 0.5, 7])
    rows = new_rows(tmp_path, "x,n\n4,oops\n", data)
    assert (rows.X.tolist(), rows.labels) == ([[4]], None)
    config = {
        "domain": {"path": str(tmp_path / "table.csv"), "weight": "n", "test": str(test)},
        "method": "c45",
    }
    assert load_plan(config).datasets["table"].checksum == data.checksum


@pytest.mark.parametrize("weight", ["-1", "", "heavy", "inf"])
def test_a_bad_weight_is_named_with_its_line(tmp_path, weight):
    with pytest.raises(InputError, match=r"line 3: .*column 'n'"):
        load(tmp_path, f"x,n,c\n1,1,a\n2,{weight},b\n3,1,b\n", weight="n")
