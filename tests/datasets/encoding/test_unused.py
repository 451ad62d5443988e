"""Constant, empty, id and many-valued columns, and the tick boxes that only look constant."""

import pandas as pd
import pytest

from c45ens import C45Classifier, NoticeWarning, read_data
from tests.datasets.files import (
    encode,
    known,
    load,
    new_rows,
    table,
    told,
    unused,
    write,
)

LABELS = ["a"] * 10 + ["b"] * 10


def test_constant_and_empty_columns_are_unused_and_listed(tmp_path):
    data = load(tmp_path, table(one=[7] * 20, word=["w"] * 20, none=[None] * 20, x=[1, 2] * 10, c=LABELS))
    assert unused(data) == {"one": "constant", "word": "constant", "none": "empty"}
    assert all(repr(name) in " ".join(told(data)) for name in unused(data))


@pytest.mark.parametrize(
    ("name", "values"),
    [("who", [f"C{i}" for i in range(20)]), ("Id", range(1, 21)), ("customerID", range(900, 300, -30))],
)
def test_an_id_column_is_unused_and_named_unless_its_type_is_given(tmp_path, name, values):
    content = table(**{name: values, "x": [1, 2] * 10, "c": LABELS})
    data = load(tmp_path, content)
    assert unused(data) == {name: "id"}
    assert repr(name) in told(data)[0]
    assert not unused(load(tmp_path, content, types={name: "nominal" if name == "who" else "numeric"}))


def test_a_measurement_with_all_different_values_is_kept(tmp_path):
    data = load(tmp_path, table(dose=[7 * n % 20 for n in range(20)], paid=range(0, 2000, 100), c=LABELS))
    assert not unused(data) and not told(data)[:-1]


def test_row_numbers_are_set_aside_with_the_ways_back(tmp_path):
    content = table(year=range(2020, 2000, -1), x=[0.5, 1.5] * 10, c=LABELS)
    assert unused(load(tmp_path, content)) == {"year": "row number"}
    assert "`order='year'`" in told(load(tmp_path, content))[0]
    assert not unused(load(tmp_path, content, types={"year": "numeric"}))


def test_an_id_with_a_repeat_and_a_gap_is_an_id():
    X = pd.DataFrame({"patient_id": [*range(500, 528), 500, None], "x": [1, 2] * 15})
    assert unused(encode(X, [0] * 15 + [1] * 15)) == {"patient_id": "id"}


def test_a_column_with_too_many_levels_for_its_rows_is_set_aside(tmp_path):
    def content(n_levels):
        return table(ticket=[f"T{row % n_levels}" for row in range(300)], x=[1, 2] * 150, c=[*"abc"] * 100)

    assert unused(load(tmp_path, content(90))) == {"ticket": "many-valued"}
    assert not unused(load(tmp_path, content(90), types={"ticket": "nominal"}))
    assert "89 levels in 300 rows" in told(fewer := load(tmp_path, content(89)))[0]
    assert not unused(fewer)


@pytest.mark.parametrize("tick", ["x", "Yes", 1, True])
def test_a_tick_box_has_blank_as_its_other_level(tmp_path, tick):
    X, y = pd.DataFrame({"t": [tick, None] * 6}), ["in", "out"] * 6
    before = X.copy()
    with pytest.warns(NoticeWarning, match="Read as tick boxes"):
        assert C45Classifier().fit(X, y).predict(X).tolist() == y
    pd.testing.assert_frame_equal(X, before)
    assert load(tmp_path, table(**X, c=y)).X[:2].tolist() == [[0], [1]]


def test_a_tick_may_be_in_either_case(tmp_path):
    data = load(tmp_path, "t,c\nx,a\nX,a\nx,a\n,b\n")
    assert data.X[:, 0].tolist() == [0, 0, 0, 1]
    assert new_rows(tmp_path, "t\nX\n", data).X.tolist() == [[0]]


def test_a_declared_attribute_is_no_tick_box(tmp_path):
    arff = "@relation r\n@attribute t {x}\n@attribute c {a,b}\n@data\nx,a\n?,b\n"
    assert known(load(tmp_path, arff, "a.arff").X) == [[0], [None]]


@pytest.mark.filterwarnings("ignore::c45ens.NoticeWarning")
def test_a_tick_box_from_read_data_still_takes_blank_for_a_level(tmp_path):
    X, y = read_data(write(tmp_path, table(box=["x"] * 6 + [""] * 4, c=list("aaaaaabbbb"))))
    new = pd.DataFrame({"box": ["x", None]})
    assert C45Classifier().fit(X, y).predict(new).tolist() == ["a", "b"]
