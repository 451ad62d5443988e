"""A whole training table: its options, its test file and its limits."""

import pandas as pd
import pytest

from c45ens.common import limits
from c45ens.common.errors import InputError
from c45ens.datasets.loading import load_dataset
from c45ens.datasets.options import ReadOptions
from tests.datasets.files import decoded, load, unused, write

LABELS = ["a"] * 10 + ["b"] * 10


def test_target_types_and_ignored_columns_are_found_in_any_case(tmp_path):
    content = "Left,Zip Code,Day,Note\na,01,20240131,x\nb,02,20240201,y\n"
    data = load(
        tmp_path, content, target="left", types={"zip_code": "nominal", "day": "date"}, ignore=["note"]
    )
    assert decoded(data) == {
        "Zip Code": ["01", "02"],
        "Day": [pd.Timestamp("2024-01-31"), pd.Timestamp("2024-02-01")],
        "Left": ["a", "b"],
    }
    assert unused(data) == {"Note": "ignored"}
    with pytest.raises(InputError, match=r"no column 'lefft'\. Did you mean 'Left'"):
        load(tmp_path, content, target="lefft")


def test_a_test_file_follows_the_training_rows_and_has_no_say_in_the_schema(tmp_path):
    test = write(tmp_path, "c;k;x;colour\nb;5;3,5;green\nnew;6;4;red\n;7;5;red\n", "test.csv")
    data = load(tmp_path, "x,k,colour,c\n1,0,red,a\n2,0,blue,b\n", test=test)
    assert data.n_test == 2
    assert unused(data) == {"k": "constant"}
    assert decoded(data)["x"] == [1, 2, 3.5, 4]
    assert decoded(data)["colour"] == ["red", "blue", None, "red"]
    assert decoded(data)["c"] == ["a", "b", "b", "new"]


@pytest.mark.parametrize(
    ("test", "message"), [("x\n1\n", "needs the target"), ("x,c\n1,0\n", "Spell them alike")]
)
def test_a_test_file_must_have_the_same_classes(tmp_path, test, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, "x,c\n1,a\n2,b\n", test=write(tmp_path, test, "test.csv"))


@pytest.mark.parametrize("what", ["rows", "columns", "table cells", "levels", "classes"])
def test_limits_are_enforced(tmp_path, monkeypatch, what):
    monkeypatch.setitem(limits.LIMITS, what, 2)
    with pytest.raises(InputError, match=f"{what} is past the limit of 2"):
        load(tmp_path, "x,w,c\n1,p,a\n2,q,b\n3,r,c\n4,r,c\n")


def test_a_frame_is_read_as_its_file_would_be(tmp_path):
    frame = pd.DataFrame({"c": [1, 0, None, 1], "x": [1.5, 2, 3, None], "w": ["p", "q", "r", None]})
    options = ReadOptions(target="c")
    from_file = load_dataset(write(tmp_path, frame.astype({"c": "Int64"}).to_csv(index=False)), options)
    assert load_dataset(frame, options).checksum == from_file.checksum
