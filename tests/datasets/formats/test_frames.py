import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from c45ens.common.errors import InputError
from c45ens.datasets.encoding.decoding import to_frame
from tests.datasets.files import encode, encode_rows, known, told, unused

NAN = pytest.approx(np.nan, nan_ok=True)


@pytest.mark.parametrize("wrap", [np.asarray, np.asfortranarray, pd.DataFrame])
def test_a_table_of_floats_is_not_copied(wrap):
    X = wrap(np.random.default_rng(0).random((20_000, 50)))
    y = np.arange(len(X)) % 2
    tracemalloc.start()
    data = encode(X, y)
    rows = encode_rows(X, data.schema)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.shares_memory(data.X, np.asarray(X)) and np.shares_memory(rows, data.X)
    assert peak < data.X.size  # less than one byte for each value


def test_each_dtype_gets_its_kind():
    frame = pd.DataFrame(
        {
            "nullable": pd.array([1, None], dtype="Int64"),
            "objects": pd.Series([Decimal("1.5"), pd.NA], dtype=object),
            "marked": ["2.5", "?"],
            "span": pd.to_timedelta(["1min", None]),
            "moment": pd.to_datetime(["1970-01-01 01:01+01:00", None]),
            "written": ["1970-01-02", None],
            "text": pd.array(["b", "a"], dtype="string"),
            "codes": ["02", "01"],
            "truth": [True, False],
            "ordered": pd.Categorical(["low", None], categories=["none", "low"]),
        }
    )
    data = encode(frame, ["p", "q"])
    assert [a.kind for a in data.schema.attributes] == ["numeric"] * 4 + ["date"] * 2 + ["nominal"] * 4
    assert data.X[0].tolist() == [1, 1.5, 2.5, 60, 60, 86400, 1, 1, 1, 1]
    assert data.X[1].tolist() == [NAN] * 6 + [0, 0, 0, NAN]


@pytest.mark.parametrize("dtype", [object, str])
def test_arrays_of_objects_and_strings(dtype):
    X = np.array([[1.5, "red"], [2, "blue"]], dtype=dtype)
    data = encode(X, ["p", "q"])
    assert data.X.tolist() == [[1.5, 1], [2, 0]]
    assert encode_rows(X[::-1], data.schema).tolist() == [[2, 0], [1.5, 1]]
    assert encode_rows([[None, "red"]], data.schema).tolist() == [[NAN, 1]]


@pytest.mark.parametrize("value", ["green", None, np.nan, pd.NA])
def test_unseen_and_missing_levels_are_unknown(value):
    schema = encode(pd.DataFrame({"colour": ["red", "blue"]}), ["yes", "no"]).schema
    assert encode_rows(pd.DataFrame({"colour": [value]}), schema).tolist() == [[NAN]]
    assert encode_rows(pd.DataFrame({"colour": [value, "red"]}), schema).tolist() == [[NAN], [1]]


def test_columns_match_by_name_and_levels_by_label():
    schema = encode(pd.DataFrame({"x": [1, 2, 3], "v": pd.Categorical(["a", "b", "c"])}), [0, 1, 0]).schema
    batch = pd.DataFrame({"extra": 0, "v": pd.Categorical(["c", "b"], categories=["c", "b"]), "x": [7, 8]})
    assert encode_rows(batch, schema).tolist() == [[7, 2], [8, 1]]
    assert encode_rows(batch[:1], schema).tolist() == [[7, 2]]
    with pytest.raises(InputError, match="needs the column 'x'"):
        encode_rows(batch[["v"]], schema)


def test_numbered_columns_go_by_position():
    frame = pd.DataFrame([[1.0, 5.0], [2.0, 6.0]])
    schema = encode(frame, [0, 1]).schema
    assert encode_rows(frame[[1, 0]], schema).tolist() == [[5, 1], [6, 2]]


def test_single_rows_encode_as_the_batch_does():
    frame = pd.DataFrame({"x": [1.5, None, 3], "v": pd.Categorical([2, 1, None]), "w": ["a", None, "b"]})
    data = encode(frame.assign(t=[True, False, True]), [0, 1, 0])
    singles = [encode_rows(frame.assign(t=[True, False, True])[i : i + 1], data.schema)[0] for i in range(3)]
    np.testing.assert_array_equal(singles, data.X)


def test_ids_constants_and_empty_columns_are_unused():
    names = [f"n{i}" for i in range(12)]
    frame = pd.DataFrame({"id": range(12), "who": names, "k": 1.0, "none": np.nan, "x": range(12)})
    data = encode(frame.assign(tag=pd.Categorical(names)), [0, 1] * 6)
    assert unused(data) == {"id": "id", "who": "id", "tag": "id", "k": "constant", "none": "empty"}
    assert all(repr(name) in " ".join(told(data)) for name in unused(data))


@pytest.mark.parametrize(
    ("y", "classes", "codes"),
    [
        (np.array([7, 0, 1]), (0, 1, 7), [2, 0, 1]),
        (["NA", "EU", "None"], ("EU", "NA", "None"), [1, 0, 2]),
        (pd.Series([True, False, True]), (False, True), [1, 0, 1]),
        (pd.Series(pd.Categorical(["b", "a", "b"], categories=["c", "b", "a"])), ("b", "a"), [0, 1, 0]),
    ],
)
def test_classes_keep_their_type_and_declared_order(y, classes, codes):
    data = encode(np.eye(3), y)
    assert (data.schema.classes, data.y.tolist()) == (classes, codes)
    assert list(map(type, data.schema.classes)) == list(map(type, classes))


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[1.0], [-np.inf]], [0, 1], "row 1: column 'x0' holds infinity"),
        ([[1.0], [2.0]], [0.5, 1], "continuous"),
        ([[1.0], [2.0]], ["a", None], "row 1 has no label"),
        ([[1.0], [2.0]], [0], "2 rows and y has 1"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), [0], "two columns are named 'a'"),
        (pd.DataFrame({"a": ["1.5", "2", "x3"]}), [0, 1, 0], "row 2: 'x3' .*'a': 'nominal'"),
    ],
)
def test_bad_input_is_refused(X, y, message):
    with pytest.raises(InputError, match=message):
        encode(X, y)


def test_infinity_is_refused_in_rows_to_classify():
    with pytest.raises(InputError, match="infinity"):
        encode_rows(np.array([[np.inf, 0]]), encode(np.eye(2), [0, 1]).schema)


def test_decoding_and_encoding_again_changes_nothing():
    frame = pd.DataFrame(
        {"x": [0.1, None], "d": pd.to_datetime(["2024-01-31 10:00:00.25", None]), "w": ["a", "b"]}
    )
    data = encode(frame, pd.Series(["p", "q"], name="t"))
    assert encode(*to_frame(data)).checksum == data.checksum


@pytest.mark.parametrize("dtype", [int, float, np.float32, object])
def test_masked_is_unknown(dtype):
    X = np.ma.masked_equal(np.array([[1, 5], [-1, 6], [3, -1]]), -1).astype(dtype)
    assert known(encode(X, [0, 1, 0]).X) == [[1, 5], [None, 6], [3, None]]


def test_a_masked_label_is_refused():
    with pytest.raises(InputError, match="row 1 has no label"):
        encode([[1], [2], [3]], np.ma.masked_equal([0, -1, 1], -1))
