"""The user's markers for unknown values, and columns in which unknown is a level."""

import pandas as pd
import pytest

from c45ens.common.errors import InputError
from c45ens.datasets.loading import load_dataset
from c45ens.datasets.options import ReadOptions
from tests.datasets.files import (
    decoded,
    encode_rows,
    known,
    load,
    new_rows,
    stored,
    table,
    told,
    write,
)


def test_markers_are_unknown_in_text_and_in_typed_values(tmp_path):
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


def test_the_message_names_the_markers(tmp_path):
    numbers = [str(n) for n in range(40)]
    with pytest.raises(InputError, match=r"line 42: .*`unknown=\['\.z'\]`"):
        load(tmp_path, table(x=[*numbers, ".z"], c=["a", "b"] * 20 + ["a"]))
    assert (
        "`unknown=['.y', '.z']`" in told(load(tmp_path, table(x=[*"12345", ".y", ".z"], c=[*"abababa"])))[0]
    )
