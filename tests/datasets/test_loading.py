import numpy as np
import pandas as pd
import pytest

from c45ens import NoticeWarning
from c45ens.common.errors import InputError
from c45ens.datasets.loading import load_dataset, load_domain, read_data, read_rows
from c45ens.datasets.options import ReadOptions
from tests.datasets.files import encode, encode_rows, load, told, unused, write

NAN = pytest.approx(np.nan, nan_ok=True)


def rows_of(folder, content, schema, name="new.csv", **options):
    return read_rows(write(folder, content, name), schema, ReadOptions(**options), keep=None)


def test_columns_are_matched_by_name_and_labels_kept_as_spelt(tmp_path):
    schema = load(tmp_path, "x,colour,c\n1,red,01\n2,blue,02\n").schema
    rows = rows_of(tmp_path, "C,note,Colour,x\n02,007,red,1.50\n,,green,NA\n03,b,BLUE,3\n", schema)
    assert rows.X.tolist() == [[1.5, 1], [NAN, NAN], [3, 0]]
    assert rows.labels.tolist() == ["02", None, "03"]
    assert rows.y.tolist() == [1, -1, -1]
    assert rows.kept.iloc[0].tolist() == ["02", "007", "red", "1.50"]
    assert "'green'" in told(rows)[0]


def test_the_target_and_unused_columns_may_be_absent_but_no_other(tmp_path):
    schema = load(tmp_path, "x,k,w,c\n1,0,p,a\n2,0,q,b\n").schema
    assert rows_of(tmp_path, "w,x\nq,5\n", schema).labels is None
    assert rows_of(tmp_path, "x,k,w,c\n5,0,q\n", schema).labels.tolist() == [None]
    with pytest.raises(InputError, match="needs the column 'w'"):
        rows_of(tmp_path, "x,k\n5,0\n", schema)


def test_no_row_to_classify_is_lost(tmp_path):
    schema = load(tmp_path, "x,town,c\n1,New York,a\n2,Oslo,b\n").schema
    rows = rows_of(tmp_path, "town,x,c\n?,?,?\n,NA,\nNew York,,\n", schema)
    assert rows.X.tolist() == [[NAN, NAN], [NAN, NAN], [NAN, 0]]
    assert len(rows.kept) == 3
    single = load(tmp_path, "town,c\nNew York,a\nOslo,b\n").schema
    assert rows_of(tmp_path, "town\nOslo\nNew York\n", single).X.tolist() == [[1], [0]]
    written = pd.DataFrame({"town": [None, "Oslo", None, "Oslo", None]}).to_csv(index=False)
    assert rows_of(tmp_path, written, single).X.tolist() == [[NAN], [1], [NAN], [1], [NAN]]


def test_a_small_batch_is_read_as_the_training_file_was(tmp_path):
    training = "day;price;code;c\n25/01/2024;1.234,5;01;a\n01/02/2024;7,5;1;b\n03/02/2024;8;x;b\n"
    data = load(tmp_path, training, types={"code": "nominal"})
    rows = rows_of(tmp_path, "day;price;code\n01/02/2024;1.234;1\n", data.schema)
    assert rows.X.tolist() == [[data.X[1, 0], 1234, 1]]


def test_arff_levels_are_matched_by_label_not_by_position(tmp_path):
    schema = load(tmp_path, "@attribute v {a,b,c}\n@attribute t {p,q}\n@data\na,p\nb,q\n", "a.arff").schema
    rows = rows_of(tmp_path, "@attribute v {c,b}\n@attribute t {q,p}\n@data\nc,q\nb,p\n", schema, "b.arff")
    assert (rows.X.tolist(), rows.y.tolist()) == ([[2], [1]], [1, 0])


def test_a_model_from_a_frame_reads_a_file_and_the_reverse(tmp_path):
    frame = pd.DataFrame(
        {
            "grade": pd.Categorical([3, 1, None]),
            "member": [True, False, True],
            "day": pd.to_datetime(["2024-01-31", None, "2024-02-01"]),
            "x": [0.1, 0.2, None],
        }
    )
    content = "grade,member,day,x,c\n3.0,TRUE,2024-01-31,0.1,1\n1,false,,0.2,0\n,True,2024-02-01,,1\n"
    from_frame = encode(frame, pd.Series([1, 0, 1], name="c"))
    rows = rows_of(tmp_path, content, from_frame.schema)
    np.testing.assert_array_equal(rows.X, from_frame.X)
    assert rows.y.tolist() == from_frame.y.tolist()
    from_file = load(tmp_path, content, types={"grade": "nominal"})
    np.testing.assert_array_equal(encode_rows(frame, from_file.schema), from_file.X)


def test_without_names_columns_are_taken_in_order(tmp_path):
    schema = load(tmp_path, "a,b,c\n1,2,p\n3,4,q\n").schema
    rows = rows_of(tmp_path, "5,6,q\n7,8,q\n", schema)
    assert (rows.X.tolist(), rows.y.tolist()) == ([[5, 6], [7, 8]], [1, 1])
    assert rows_of(tmp_path, "u,v\n5,6\n", encode(np.eye(2), [0, 1]).schema).X.tolist() == [[5, 6]]
    class_first = load(tmp_path, "p,1,2\nq,3,4\n", target="x0", header=0).schema
    rows = rows_of(tmp_path, "q,5,6\n", class_first)
    assert (rows.X.tolist(), rows.y.tolist()) == ([[5, 6]], [1])
    rows = rows_of(tmp_path, "5,6\n", class_first)
    assert (rows.X.tolist(), rows.labels) == ([[5, 6]], None)


def test_read_data_gives_what_the_commands_train_on(tmp_path):
    path = write(tmp_path, "c,x,w,note\nb,1,p,u\na,2,q,v\n")
    X, y = read_data(path, "c", ignore=["note"])
    assert X.dtypes.astype(str).to_dict() == {"x": "float64", "w": "category"}
    assert (y.name, y.tolist()) == ("c", ["b", "a"])
    with pytest.raises(InputError, match="targt"):
        read_data(path, targt="c")


def test_domains_load_by_name_and_take_options():
    X, y = load_domain("iris")
    assert (X.shape, y.nunique()) == ((150, 4), 3)
    assert unused(load_dataset("iris", ReadOptions(ignore=[X.columns[0]]))) == {X.columns[0]: "ignored"}
    with pytest.raises(InputError, match=r"no such file or domain\. Did you mean 'sonar'"):
        load_dataset("sonr")


def test_a_misspelt_option_of_read_data_gets_a_suggestion():
    with pytest.raises(InputError, match=r"taget: there is no such option here\. Did you mean 'target'"):
        read_data("table.csv", taget="y")


def test_read_data_returns_the_weights(tmp_path):
    arff = "@relation r\n@attribute x real\n@attribute c {a,b}\n@data\n1,a,{3}\n2,b\n"
    with pytest.warns(NoticeWarning, match="sample_weight"):
        assert read_data(write(tmp_path, arff, "a.arff"))[0].attrs["weights"] == [3, 1]


def test_reading_a_domain_as_a_file_points_to_load_domain(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"iris: there is no such file\..*`load_domain`"):
        read_data("iris")
